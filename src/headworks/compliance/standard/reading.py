"""A standard's clauses with their rules. Whatever a clause says is in a rule, or else in a draft."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from headworks.compliance.naming import parameter_key, typed
from headworks.compliance.rules import ONE, Addend, ClauseSort, Doubt, Rule
from headworks.compliance.standard import easings
from headworks.compliance.standard.branches import with_cases, with_exceptions, with_rivals
from headworks.compliance.standard.checks import doubts_of
from headworks.compliance.standard.cited import CitedRule
from headworks.compliance.standard.clauses import MODAL, TABLE_NAME, Clause, Standard, table_numbers
from headworks.compliance.standard.glossary import Glossary, glossary_of
from headworks.compliance.standard.grammar import parse
from headworks.compliance.standard.limit_tables import topic
from headworks.compliance.standard.marks import Marking
from headworks.compliance.standard.passages import Passage, passages
from headworks.compliance.standard.requirements import (
    asks_for_a_place,
    bases_of,
    from_a_datum,
    is_an_offset,
    only_permits,
    operator_in,
    rules_of,
)
from headworks.compliance.standard.sentence_checks import asks_more, chosen, omissions, with_agreement
from headworks.compliance.standard.statements import POINTS_TO_THE_ITEMS, SentenceReader, Statement
from headworks.compliance.standard.tabled import MARGINS, from_table, with_terms_filled_in
from headworks.compliance.standard.tagger import Marker, tags_of
from headworks.compliance.terms import wording
from headworks.conditions.logic import AllOf, AnyOf, Comparison, Condition, Trait, joined, with_leaves
from headworks.documents.model import Table
from headworks.documents.notices import GAP
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold

LONGEST_SENTENCE, MOST_RULES = 500, 2000
# The least chance at which the tagger is sure of a requirement, and of a clause that is no matter for a design
SURE, _SURE_OF_A_SORT = 0.5, 0.9
_DEFERS = re.compile(r"(?:符合|满足|按|遵守)(?:本[规标][范准])?第?(\d+(?:\.\d+)+)条[^,;]{0,8}$")
_ITS_OWN_TABLE = re.compile(r"^(?:下|本)?表[中列内]?(?:的?数?值|规定)?$|table below")
# 最大水位差与表5所列倍数的乘积
_TIMES_A_TABLE = re.compile(rf"(.+?)(?:与|和|乘以){TABLE_NAME.pattern}.{{0,10}}[倍系]数(?:的乘积|之积)?")
# In 不应小于梁高的2倍,…不应小于1.5倍, the second is of the same thing.
_OF_THE_SAME = re.compile(r"([\d.~]+(?:倍| times))(?: that(?: \w+)?)?")
# What only says how to apply the limit beside it: 应根据…确定, 并应按…分别核算
_GUIDES_A_LIMIT = re.compile(
    r"同时满足|均应满足|分别(?:核算|计算|验算)|查表|(?:根据|按|经|由|结合).*(?:确定|选[用取定])$"
)
_A_FIGURE = re.compile(r"(?:[大小高低多少]于|超过|[<>≥≤]|[为取]|least|than|exceed)[^,;。]{0,12}\d")


class ReadClause(NamedTuple):
    clause: Clause
    rules: list[CitedRule]
    sort: ClauseSort


class _Sentence(NamedTuple):
    passage: Passage
    marking: Marking
    statements: list[Statement]
    doubts: tuple[Doubt, ...]


class _ClauseReader:
    def __init__(self, standard: Standard, clause: Clause, glossary: Glossary, tagger: Marker) -> None:
        self._standard, self._clause, self._tagger = standard, clause, tagger
        self._glossary = glossary.within(clause)
        self._sentences: dict[Passage, _Sentence] = {}
        self._found: list[CitedRule] = []

    def _lead_in(self, passage: Passage) -> Statement | None:
        """Return what a lead-in says of all its items."""
        lead = self._sentences[passage.lead_in] if passage.lead_in else None
        if lead is None:
            return None
        pointing = [own for own in lead.statements if own.role == "lead"]
        if not pointing:
            return self._lead_in(lead.passage)
        own = pointing[-1]
        names_a_thing = not re.search("规定|要求|原则|条件|following$", own.value) or operator_in(own.verb) is not None
        own = replace(own, verb=own.verb if names_a_thing else "", chance=0.0 if lead.doubts else own.chance)
        # 下列情况 stands for the items themselves.
        return replace(
            own, when=with_leaves(own.when, lambda leaf: AllOf() if POINTS_TO_THE_ITEMS.search(leaf.name) else leaf)
        )

    def _mark(self, passage: Passage, earlier: Statement | None) -> _Sentence:
        text, lead_in = passage.text, self._lead_in(passage)
        if len(text) > LONGEST_SENTENCE:
            return _Sentence(passage, Marking("design"), [], ("unread",))
        reader = SentenceReader(text, self._glossary, lead_in, earlier)
        markings = self._tagger.markings(text, passage.lead_in.text if passage.lead_in else "")
        read = [(own, reader.statements(own)) for own in markings]
        marking = chosen(markings, lambda own: not any(omissions(text, own)) and parse(text, tags_of(own)) is not None)
        statements = with_agreement(next(own for other, own in read if other is marking), read)
        if lead_in:
            statements = [replace(own, chance=min(own.chance, lead_in.chance)) for own in statements]
        return _Sentence(passage, marking, statements, tuple(dict.fromkeys(omissions(text, marking))))

    def _with_its_cases(self, sentence: _Sentence, statement: Statement) -> Statement:
        """在下列情况下应设置…: the items are the cases, of which any will do unless the lead-in asks for all."""
        items = [own for own in self._sentences.values() if own.passage.lead_in is sentence.passage]
        cases = [own for own in items if own.marking.sort == "case" and own.statements]

        def filled(leaf: Comparison | Trait) -> Condition:
            if not POINTS_TO_THE_ITEMS.search(leaf.name) or not cases or len(cases) < len(items):
                return leaf
            are_all_needed = re.search("同时|全部|各项|all of", sentence.passage.text)
            return joined(AllOf if are_all_needed else AnyOf, (own.statements[0].when for own in cases))

        when = with_leaves(statement.when, filled)
        chance = (
            min(statement.chance, *(own.statements[0].chance for own in cases), 1)
            if when != statement.when
            else statement.chance
        )
        return replace(statement, when=when, chance=chance)

    def _tables(self, statement: Statement) -> list[Table] | None:
        """Return None unless a table gives the whole limit, or its factor."""
        words = fold(statement.value)
        if _ITS_OWN_TABLE.search(words):
            return self._clause.tables[:1]
        is_whole = (
            len(
                re.sub(
                    rf"{TABLE_NAME.pattern}|本[规标][范准]|规定|所列|数?值|[的中、和及 ]|the|values?|in|given",
                    "",
                    words,
                )
            )
            < 2
        )
        if not table_numbers(words) or not (is_whole or _TIMES_A_TABLE.fullmatch(words)):
            return None
        return [table for number in table_numbers(words) for _, table in self._standard.tables(number)]

    def _from_tables(self, statement: Statement, cited: CitedRule, tables: Sequence[Table]) -> Iterator[CitedRule]:
        factor = _TIMES_A_TABLE.fullmatch(fold(statement.value))
        limits = ((Addend(ONE, factor[1]),),) if factor else ()
        # A table's own keys may tell apart the subjects that its sentence lists.
        keys = "".join(cell.text for table in tables for cell in table.cells)
        if len(statement.subjects) > 1 and any(subject[-2:] in keys for subject in statement.subjects):
            statement = replace(statement, subjects=())
        for base in bases_of(statement):
            rule = replace(base, operator=operator_in(statement.verb), limits=limits)
            if statement.datum and is_an_offset(statement, base.property):
                # The table's cells are then taken in as the term of a sum.
                yield replace(
                    cited, rule=from_a_datum(replace(rule, limits=((Addend(ONE, topic(tables[0])),),)), statement)
                )
                continue
            own = replace(cited, rule=from_a_datum(rule, statement) if statement.datum else rule)
            for table in tables:
                yield from from_table(own, table, self._glossary, is_one_of_several=len(statement.properties) > 1)

    def _limited(self, statement: Statement, cited: CitedRule) -> list[CitedRule] | None:
        """Return all the clause's rules with this limit among them, or None if it is not understood."""
        if (tables := self._tables(statement)) is not None:
            return None if not tables else [*self._found, *self._from_tables(statement, cited, tables)]
        if easings.changes_a_value(statement):
            return easings.with_a_change(self._found, statement)
        if easings.eases(statement, self._found):
            return easings.with_an_easing(self._found, statement, cited, self._glossary)
        names = [
            addend.name for own in self._found[-1:] for limit in own.rule.limits for addend in limit if addend.name
        ]
        if names and (bare := _OF_THE_SAME.fullmatch(statement.value)):
            statement = replace(statement, value=f"{bare[1]}{' ' if names[-1].isascii() else ''}{names[-1]}")
        rules = rules_of(statement, self._glossary)
        return [*self._found, *(replace(cited, rule=rule) for rule in rules)] if rules else None

    def _is_judged_elsewhere(self, statement: Statement) -> bool:
        """净距应符合第9.3.3条规定 asks nothing that 9.3.3 does not."""
        found = _DEFERS.search(statement.value)
        return found is not None and self._standard.clause(found[1]) is not None

    def _take(self, sentence: _Sentence, statement: Statement) -> None:
        statement, passage = self._with_its_cases(sentence, statement), sentence.passage
        by_hand = Rule(
            "、".join(statement.subjects),
            "、".join(statement.properties),
            when=statement.when,
            severity=statement.severity,
        )
        cited = CitedRule(by_hand, passage.line, passage.text, None, sentence.doubts, statement.chance)
        if statement.is_otherwise:
            when = easings.otherwise(statement, self._found)
            statement, cited = (
                replace(statement, when=when or statement.when),
                cited if when else cited.doubted("unread"),
            )
            cited = replace(cited, rule=replace(by_hand, when=statement.when))
        if statement.role == "limit":
            self._found = self._limited(statement, cited) or [
                *self._found,
                cited.doubted("number" if find_quantities(statement.value) else "unread"),
            ]
        elif statement.role == "waiver":
            self._found = easings.with_a_waiver(self._found, statement)
        elif asks_for_a_place(statement):
            self._found += [] if only_permits(statement) else [cited]
        elif statement.role == "feature" and not only_permits(statement):
            self._found += [replace(cited, rule=rule) for rule in rules_of(statement, self._glossary)] or [
                cited.doubted("number")
            ]
        elif (
            statement.role == "judgement"
            and not self._is_judged_elsewhere(statement)
            and not _only_guides(statement, sentence)
        ):
            self._found.append(
                cited.doubted("number") if _A_FIGURE.search(TABLE_NAME.sub("", statement.value)) else cited
            )

    def _account_for(self, sentence: _Sentence) -> None:
        """Add a rule for a person, if a sentence asks for something that no other rule stands for."""
        passage, marking = sentence.passage, sentence.marking
        has_items = any(own.lead_in is passage for own in self._sentences)
        leads_nowhere = not has_items and any(own.role == "lead" and own.value for own in sentence.statements)
        has_a_limit = bool(sentence.doubts) and (
            marking.sort == "design" or passage.is_a_note or bool(MODAL.search(passage.text))
        )
        is_asking = asks_more(passage.text, marking) and (
            bool(MODAL.search(passage.text)) and not (has_items and not marking.demands())
        )
        is_in_a_draft = any(own.doubts and own.sentence == passage.text for own in self._found)
        if (leads_nowhere or has_a_limit or is_asking) and not is_in_a_draft and marking.sort != "case":
            lead_in = self._lead_in(passage) or Statement()
            rule = Rule(
                when=lead_in.when,
                severity="recommended" if "宜" in passage.text and "应" not in passage.text else "required",
            )
            doubts = sentence.doubts or (("unread",) if marking.sort == "design" else ())
            self._found.append(CitedRule(rule, passage.line, passage.text, None, doubts))

    def _leftover_cells(self) -> Iterator[CitedRule]:
        """Yield rules for the cells of the clause's own tables that no sentence has taken."""
        taken = {own.cell.locator for own in self._found if own.cell}
        first = next(iter(self._sentences), None)
        cited = CitedRule(Rule(), self._clause.lines[0], first.text if first else self._clause.lines[0].quote)
        for table in (own for own in self._clause.tables if own.locator not in taken):
            rules = from_table(replace(cited, rule=Rule(property=topic(table))), table, self._glossary)
            is_partly_taken = any(locator.table == table.locator.table for locator in taken)
            # Nothing says that such a table is a limit, nor when it holds.
            yield from (
                own.doubted("cell")
                for own in rules
                if own.cell
                and own.cell.locator not in taken
                and not (is_partly_taken and own.cell.locator == table.locator)
            )

    def _sort(self) -> ClauseSort:
        markings = [own.marking for own in self._sentences.values() if own.marking.sort != "case"]
        is_unsure = any(own.sort == "design" or own.design_chance > 1 - _SURE_OF_A_SORT for own in markings)
        if is_unsure or not markings or self._clause.mandatory or self._clause.has_a_gap:
            return "design"
        sorts = Counter(own.sort for own in markings)
        if sorts["builder"]:
            return "builder"
        has_limits = any(own.rule.limits and not own.doubts for own in self._found)
        return "design" if has_limits else "method" if sorts["method"] else "definition"

    def read(self, margins: Sequence[CitedRule]) -> ReadClause:
        earlier: Statement | None = None
        for passage in passages(self._clause):
            is_same_paragraph = bool(self._sentences) and next(reversed(self._sentences)).line is passage.line
            self._sentences[passage] = own = self._mark(passage, earlier if is_same_paragraph else None)
            earlier = own.statements[-1] if own.statements else earlier if is_same_paragraph else None
        for sentence in self._sentences.values():
            for statement in sentence.statements if sentence.marking.sort != "case" else ():
                self._take(sentence, statement)
                if len(self._found) > MOST_RULES:
                    whole = CitedRule(Rule(), self._clause.lines[0], sentence.passage.text, doubts=("unread",))
                    return ReadClause(self._clause, self._checked([whole]), "design")
            self._account_for(sentence)
        leftovers = list(self._leftover_cells())
        # A table that only gives the term of a sum is accounted for by that sum.
        as_terms = {replace(own, doubts=()): own for own in leftovers if own.rule.limits}
        filled = with_terms_filled_in([*self._found, *as_terms], margins)
        unused = {
            as_terms[own].cell and as_terms[own].cell.locator.table: as_terms[own]
            for own in reversed(filled)
            if own in as_terms
        }
        self._found = [own for own in filled if own not in as_terms]
        self._found += [replace(own, rule=Rule(property=own.rule.property)) for own in unused.values()]
        self._found += [own for own in leftovers if not own.rule.limits and not own.rule.table]
        self._found = self._checked(self._found)
        return ReadClause(self._clause, self._found, self._sort())

    def _checked(self, found: Sequence[CitedRule]) -> list[CitedRule]:
        clause, rules = self._clause, with_exceptions([own.rule for own in found], [own.sentence for own in found])
        rules = with_rivals([with_cases(rule, self._glossary.cases) for rule in rules])
        kept: dict[object, CitedRule] = {}
        for cited, rule in zip(found, map(typed, rules), strict=True):
            rule = replace(rule, subject="") if rule.property.startswith(rule.subject) else rule
            rule = replace(rule, severity="mandatory") if clause.mandatory else rule
            own = replace(cited, rule=rule).doubted(*doubts_of(rule))
            own = own.doubted("unsure") if own.chance < SURE else own
            if not _rests_on_a_gap(own, clause):
                kept.setdefault((rule, own.sentence if rule.type() == "manual" else ""), own)
        whole = Rule(severity="mandatory" if clause.mandatory else "required")
        by_hand = [CitedRule(whole, clause.lines[0], clause.lines[0].quote)] if clause.has_a_gap or not kept else []
        return [*kept.values(), *by_hand]


def _only_guides(statement: Statement, sentence: _Sentence) -> bool:
    limits = (own for own in sentence.statements if own.role == "limit" and own.when == statement.when)
    is_of_the_same = any(
        all(any(name[-2:] in other for other in own.properties) for name in statement.properties) for own in limits
    )
    return is_of_the_same and bool(_GUIDES_A_LIMIT.search(statement.value))


def _rests_on_a_gap(cited: CitedRule, clause: Clause) -> bool:
    """Return whether a rule's sentence, its cell or the sentence that leads into its list could not be read whole."""
    first = fold(clause.lines[0].quote).rstrip()
    texts = cited.sentence, cited.cell.quote if cited.cell else "", first if first.endswith(":") else ""
    return any(GAP in text for text in texts)


def _margins(standard: Standard, glossary: Glossary) -> list[CitedRule]:
    """Return the cells of the standard's table of safety margins, if it has just one."""
    tables = [
        (clause, table)
        for clause in standard.clauses
        for table in clause.tables
        if parameter_key(topic(table)) in MARGINS
    ]
    if len(tables) != 1:
        return []
    ((clause, table),) = tables
    return from_table(CitedRule(Rule(property=topic(table)), clause.lines[0], ""), table, glossary)


def rules_by_clause(standard: Standard, tagger: Marker) -> Iterator[ReadClause]:
    """Every clause has at least one rule, if only one that asks for a person."""
    glossary = glossary_of(standard.clauses)
    margins = _margins(standard, glossary)
    return (_ClauseReader(standard, clause, glossary, tagger).read(margins) for clause in standard.clauses)
