"""A standard's clauses with their rules. Whatever a clause says is in a rule, or else in a draft."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from headworks.compliance.naming import names_a_size, parameter_key, typed
from headworks.compliance.rules import ONE, Addend, ClauseSort, Rule
from headworks.compliance.standard import easings
from headworks.compliance.standard.branches import with_cases, with_exceptions, with_rivals
from headworks.compliance.standard.checks import doubts_of
from headworks.compliance.standard.cited import CitedRule
from headworks.compliance.standard.clauses import MODAL, TABLE_NAME, Clause, Standard, table_numbers
from headworks.compliance.standard.datums import from_a_datum, is_an_offset
from headworks.compliance.standard.glossary import Glossary, glossary_of
from headworks.compliance.standard.limit_tables import topic
from headworks.compliance.standard.requirements import bases_of, names_no_thing, only_permits, rules_of
from headworks.compliance.standard.sentence_checks import asks_more
from headworks.compliance.standard.sentences import Sentence, Sentences
from headworks.compliance.standard.statements import Statement
from headworks.compliance.standard.tabled import MARGINS, caption_of, from_table, with_terms_filled_in
from headworks.compliance.standard.tagger import Marker
from headworks.compliance.standard.verbs import operator_in
from headworks.conditions.logic import AllOf, AnyOf, conjuncts, joined
from headworks.documents.model import Table
from headworks.documents.notices import GAP
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold

MOST_RULES = 2000
# The least chance at which the tagger is sure of a requirement, and of a clause that is no matter for a design
SURE, _SURE_OF_A_SORT = 0.5, 0.9
_DEFERS = re.compile(
    r"(?:符合|满足|按|遵守)(?:本[规标][范准])?第?(\d+(?:\.\d+)+)条的?(?:[有相]关|相应)?(?:规定|要求)?(?:执行|采用|确定|设置)?$"
)
_ITS_OWN_TABLE = re.compile(r"^(?:下|本)?表(?:[中列内]\D{0,6}|的?数?值|规定)?$|table below")
# 最大水位差与表5所列倍数的乘积
_TIMES_A_TABLE = re.compile(rf"(.+?)(?:与|和|乘以){TABLE_NAME.pattern}.{{0,10}}[倍系]数(?:的乘积|之积)?")
# In 不应小于梁高的2倍,…不应小于1.5倍, the second is of the same thing.
_OF_THE_SAME = re.compile(r"([\d.~]+(?:倍| times))(?: that(?: \w+)?)?")
_A_SHARE = re.compile(r"[\d.~]+%|1/\d+")
# What only says how to apply the limit beside it: 应根据…确定, 并应按…分别核算
_GUIDES_A_LIMIT = re.compile(
    r"同时满足|均应满足|分别(?:核算|计算|验算)|查表|(?:根据|按|经|由|结合).*(?:确定|选[用取定])$"
)
_A_FIGURE = re.compile(r"(?:[大小高低多少]于|超过|[<>≥≤]|[为取]|least|than|exceed)[^,;。]{0,12}\d")


class ReadClause(NamedTuple):
    clause: Clause
    rules: list[CitedRule]
    sort: ClauseSort


class _ClauseReader:
    def __init__(self, standard: Standard, clause: Clause, glossary: Glossary, tagger: Marker) -> None:
        self._standard, self._clause = standard, clause
        self._glossary = glossary.within(clause)
        self._sentences = Sentences(clause, self._glossary, tagger)
        self._found: list[CitedRule] = []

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
        elif names and _A_SHARE.fullmatch(statement.value) and self._found[-1].rule.property in statement.properties:
            statement = replace(statement, value=f"{names[-1]}{' ' if names[-1].isascii() else '的'}{statement.value}")
        rules = rules_of(statement, self._glossary)
        return [*self._found, *(replace(cited, rule=rule) for rule in rules)] if rules else None

    def _is_judged_elsewhere(self, statement: Statement) -> bool:
        """净距应符合第9.3.3条规定 asks nothing that 9.3.3 does not."""
        found = _DEFERS.search(statement.value)
        return found is not None and self._standard.clause(found[1]) is not None

    def _take(self, sentence: Sentence, statement: Statement) -> None:
        statement, passage = self._sentences.with_its_cases(sentence, statement), sentence.passage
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
        elif names_no_thing(statement):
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

    def _account_for(self, sentence: Sentence) -> None:
        """Add a rule for a person, if a sentence asks for something that no other rule stands for."""
        passage, marking = sentence.passage, sentence.marking
        has_items = bool(self._sentences.items[passage])
        leads_nowhere = not has_items and any(own.role == "lead" and own.value for own in sentence.statements)
        has_a_limit = bool(sentence.doubts) and (
            marking.sort == "design" or passage.is_a_note or bool(MODAL.search(passage.text))
        )
        is_asking = asks_more(passage.text, marking) and (
            bool(MODAL.search(passage.text)) and not (has_items and not marking.demands())
        )
        is_in_a_draft = any(own.doubts and own.sentence == passage.text for own in self._found)
        if (leads_nowhere or has_a_limit or is_asking) and not is_in_a_draft and marking.sort != "case":
            lead_in = self._sentences.lead_in(passage) or Statement()
            rule = Rule(
                when=lead_in.when,
                severity="recommended" if "宜" in passage.text and "应" not in passage.text else "required",
            )
            doubts = sentence.doubts or (("unread",) if marking.sort == "design" else ())
            self._found.append(CitedRule(rule, passage.line, passage.text, None, doubts))

    def _with_its_tables(self, margins: Sequence[CitedRule]) -> list[CitedRule]:
        """Return the rules with the terms of their sums filled in, and a draft for each table that has cells left."""
        taken = {own.cell.locator for own in self._found if own.cell}
        first = CitedRule(Rule(), self._clause.lines[0], self._clause.lines[0].quote)
        leftovers: dict[CitedRule, Table] = {}
        for table in (own for own in self._clause.tables if own.locator not in taken):
            is_partly_taken = any(locator.table == table.locator.table for locator in taken)
            # A table headed 安全加高与堤顶宽度 gives each of the two.
            listed = re.split("[与和及]", topic(table))
            names = listed if all(map(names_a_size, listed)) else [topic(table)]
            cells = (from_table(replace(first, rule=Rule(property=name)), table, self._glossary) for name in names)
            for own in chain.from_iterable(cells):
                if own.cell and own.cell.locator not in taken and (own.rule.table or not is_partly_taken):
                    leftovers[own] = table
        filled = with_terms_filled_in([*self._found, *leftovers], margins)
        # No sentence says that those cells are limits, nor when they hold.
        tables = {leftovers[own].locator: leftovers[own] for own in filled if own in leftovers}.values()
        used = {own.cell.locator.table for own in filled if own.cell and own not in leftovers}
        unread = (own for own in tables if not (own.locator.table in used and self._standard.is_shared(own)))
        drafts = (replace(first, sentence=own.caption or first.sentence, cell=caption_of(own)) for own in unread)
        return [*(own for own in filled if own not in leftovers), *(own.doubted("cell") for own in drafts)]

    def _sort(self) -> ClauseSort:
        markings = [own.marking for own in self._sentences.by_passage.values() if own.marking.sort != "case"]
        is_unsure = any(own.sort == "design" or own.design_chance > 1 - _SURE_OF_A_SORT for own in markings)
        if is_unsure or not markings or self._clause.mandatory or self._clause.has_a_gap:
            return "design"
        sorts = Counter(own.sort for own in markings)
        if sorts["builder"]:
            return "builder"
        has_limits = any(own.rule.limits and not own.doubts for own in self._found)
        return "design" if has_limits else "method" if sorts["method"] else "definition"

    def read(self, margins: Sequence[CitedRule]) -> ReadClause:
        for sentence in self._sentences.by_passage.values():
            for statement in sentence.statements if sentence.marking.sort != "case" else ():
                self._take(sentence, statement)
                if len(self._found) > MOST_RULES:
                    whole = CitedRule(Rule(), self._clause.lines[0], sentence.passage.text, doubts=("unread",))
                    return ReadClause(self._clause, self._checked([whole]), "design")
            self._account_for(sentence)
        self._found = self._checked(self._with_its_tables(margins))
        return ReadClause(self._clause, self._found, self._sort())

    def _checked(self, found: Sequence[CitedRule]) -> list[CitedRule]:
        clause, rules = self._clause, with_exceptions([own.rule for own in found], [own.sentence for own in found])
        rules = with_rivals([with_cases(rule, self._glossary.cases) for rule in rules])
        kept: dict[object, CitedRule] = {}
        for cited, rule in zip(found, map(typed, rules), strict=True):
            rule = _said_once(rule)
            rule = replace(rule, severity="mandatory") if clause.mandatory else rule
            own = replace(cited, rule=rule).doubted(*doubts_of(rule))
            own = own.doubted("unsure") if own.chance < SURE else own
            if not _rests_on_a_gap(own, clause):
                kept.setdefault((rule, own.sentence if rule.type() == "manual" else ""), own)
        whole = Rule(severity="mandatory" if clause.mandatory else "required")
        by_hand = [CitedRule(whole, clause.lines[0], clause.lines[0].quote)] if clause.has_a_gap or not kept else []
        return [*kept.values(), *by_hand]


def _said_once(rule: Rule) -> Rule:
    """Return a rule without the words that its property repeats of its subject, or one condition of another."""
    subject, parts = rule.subject, conjuncts(rule.when)
    repeated = (subject[n:] for n in range(len(subject)) if rule.property.startswith(subject[n:]))
    overlap = next((own for own in repeated if own == subject or (len(own) > 1 and not own.isascii())), "")
    ways = {part: set(part.parts) if isinstance(part, AnyOf) else {part} for part in parts}
    kept = [part for part in parts if not any(other < ways[part] for other in ways.values())]
    return replace(rule, subject=subject.removesuffix(overlap), when=joined(AllOf, kept))


def _only_guides(statement: Statement, sentence: Sentence) -> bool:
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
