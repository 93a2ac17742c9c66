"""A standard's clauses with their rules, once every table that they refer to has been looked up."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

from headworks.compliance.rules import EASING, Addend, Rule
from headworks.compliance.standard import definitions, limit_tables, limits
from headworks.compliance.standard.clauses import MODAL, Clause, Standard
from headworks.compliance.standard.context import glued
from headworks.compliance.standard.limit_tables import TableLimit
from headworks.compliance.standard.preconditions import joined, precondition
from headworks.compliance.standard.requirements import rearranged
from headworks.compliance.standard.rulemaking import ADJUSTMENT, LONGEST_SENTENCE, Draft, RuleMaker
from headworks.compliance.standard.statements import sentences
from headworks.compliance.terms import Wording, set_of, wording
from headworks.conditions.logic import AllOf, AnyOf, Condition, Not, Operator, Trait, leaves
from headworks.documents.model import Table
from headworks.documents.notices import GAP
from headworks.graph.model import Evidence
from headworks.learning.tagging import Tagger
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold
from headworks.text.quantities import Quantity

# What only says how a table is used, beside the rules that use it: 并应按…分别核算
_HOW_TO_USE = re.compile(
    r"同时满足|分别(?:核算|计算|验算)|查表|[应宜](?:根据|按)[^,;]{2,20}(?:确定|选[用取定]),[^;]*表"
)
_DEFERS = re.compile(r"(?:应|宜)(?:符合|满足|按)(?:本[规标][范准])?第?(\d+(?:\.\d+)+)条[^,;]{0,8}$")
_EXPLAINS_A_CASE = re.compile("用于|指| (?:are|is) .*(?:cases?|conditions?)")
_MOST_NOTES = 200
_MARGINS = frozenset(("freeboard", "safety_allowance"))
# 安全超高[对1～3级船闸取0.95m]
_GIVEN = re.compile(r"(?:对于?|当)?([^,;]*?)时?[取为](\d[^,;]*)")
_LEVEL_AT = {"design_flow": "设计流量时的水位", "greatest_flow": "加大水位"}
# Properties that a table bounds from below, where neither the clause nor the caption says which way.
_MORE_IS_SAFER = ("safety_factor", "safety_allowance", "freeboard", "compaction", "return_period", "cover")


@dataclass(frozen=True)
class CitedRule:
    """`evidence` is the clause's words, and `cell` the table's, where a table gave the limit."""

    rule: Rule
    evidence: Evidence
    sentence: str
    cell: Evidence | None = None


def _same_measure(first: Wording, second: Wording) -> bool:
    if first.head is None or second.head is None:
        return bool(first.words) and first.letters <= second.letters
    return first.head.name == second.head.name or {first.head.name, second.head.name} == _MARGINS


class _Resolver:
    def __init__(self, standard: Standard, tagger: Tagger) -> None:
        self._standard = standard
        self._defined, self._symbols = definitions.terms(standard.clauses), definitions.symbols(standard.clauses)
        self._tagger, self._numbers = tagger, {clause.number for clause in standard.clauses}
        notes = (s for c in standard.clauses for line in c.lines for s in sentences(line.quote) if not MODAL.search(s))
        self._notes = list(islice(filter(_EXPLAINS_A_CASE.search, notes), _MOST_NOTES))
        explained = limit_tables.Notes(self._notes).aliases.items()
        self._cases = {name: aliases for name, aliases in explained if "combination" in wording(name).choices}
        self._cells: dict[int, list[TableLimit]] = {}

    def _limits(self, clause: Clause, table: Table) -> list[TableLimit]:
        if id(table) not in self._cells:
            own = [sentence[:LONGEST_SENTENCE] for line in clause.lines for sentence in sentences(line.quote)]
            cells = list(limit_tables.limits_of(table, [*self._notes, *own]))
            for sentence in own:
                for found in ADJUSTMENT.finditer(sentence):
                    things = set(wording(sentence[: found.start()].partition("的")[0]).things)
                    cells = [changed for cell in cells for changed in _adjusted(cell, things, *found.groups())]
            self._cells[id(table)] = cells
        return self._cells[id(table)]

    def _addend(self, cell: TableLimit) -> Addend:
        """45d is 45 times whatever d is."""
        if cell.multiple_of:
            return Addend(cell.value, cell.multiple_of)
        value = cell.value
        meaning = self._symbols.get(value.unit)
        return (
            Addend(Quantity(Fraction(str(value).split()[0])), meaning) if meaning and not value.high else Addend(value)
        )

    def _from_table(self, draft: Draft, clause: Clause) -> Iterator[CitedRule]:
        rule, own = draft.rule, wording(draft.rule.measure())
        is_its_own = draft.table in ("表中", "表列") and clause.tables
        found = (clause, clause.tables[0]) if is_its_own else self._standard.table(draft.table)
        if found is None:
            return
        table, cells = found[1], self._limits(*found)
        margin = wording(limit_tables.topic(table)).head
        if own.head and own.head.name == "elevation" and margin and margin.name in _MARGINS:
            return  # The level that the margin is added to was not understood.
        is_one_of_its_measures = any(_same_measure(wording(cell.measure), own) for cell in cells)
        for cell in cells:
            named = wording(cell.measure)
            if named.head and is_one_of_its_measures and not _same_measure(named, own):
                continue
            if any(name in own.choices and not chosen & own.choices[name] for name, chosen in named.choices.items()):
                continue
            name = rule.property if rule.limits else _property(rule, cell.measure, limit_tables.topic(table))
            if operator := _operator(rule, cell, table, name):
                when, limit = joined(AllOf, [rule.when, cell.when]), ((self._addend(cell),),)
                limit = ((replace(rule.limits[0][0], amount=cell.value),),) if rule.limits else limit
                label = fold(table.locator.label)
                made = rearranged(replace(rule, property=name, operator=operator, limits=limit, when=when, table=label))
                yield CitedRule(made, draft.evidence, draft.sentence, cell.evidence)

    def _with_tabled_addends(self, cited: CitedRule, clause: Clause) -> Iterator[CitedRule]:
        """水位 + 安全加高, where the standard has a table of 安全加高: a rule for each cell that is of that 水位."""
        rule = cited.rule
        is_a_sum = len(rule.limits) == 1 and len(rule.limits[0]) > 1
        # Of 船队长度 and 富余长度, a table's is the one that its caption names.
        captions = "".join(fold(table.caption) for table in clause.tables)
        for n, addend in sorted(enumerate(rule.limits[0] if is_a_sum else ()), key=lambda a: a[1].name not in captions):
            name = wording(addend.name)
            if given := [(_substituted(rule, n, c, ""), c.evidence) for c in _given_in_words(addend.name, clause)]:
                yield from (replace(cited, rule=rule, cell=where) for rule, where in given if rule)
                return
            is_tabled_elsewhere = name.head is not None and name.head.name in _MARGINS
            for owner in (clause, *(self._standard.clauses if is_tabled_elsewhere else ())):
                for table in owner.tables:
                    topic = limit_tables.topic(table)
                    cells = [c for c in self._limits(owner, table) if _same_measure(name, wording(c.measure or topic))]
                    made = [(_substituted(rule, n, cell, fold(table.locator.label)), cell.evidence) for cell in cells]
                    if found := [replace(cited, rule=rule, cell=cell) for rule, cell in made if rule]:
                        yield from found
                        return
        yield cited

    def _with_aliases(self, condition: Condition) -> Condition:
        """The 基本组合 of a sentence is the 基本组合 that a table's note explains."""
        if isinstance(condition, AllOf | AnyOf):
            return replace(condition, parts=tuple(map(self._with_aliases, condition.parts)))
        if not isinstance(condition, Trait) or condition.rivals or not self._cases:
            return condition
        said = wording(condition.name).features
        same = [name for name in self._cases if said and said <= wording(name).features]
        rivals = tuple(Trait(name, aliases=aliases) for name, aliases in self._cases.items() if name not in same)
        aliases = tuple(alias for name in same for alias in self._cases[name])
        return replace(condition, aliases=aliases, rivals=rivals) if same else condition

    def _spelt_out(self, rule: Rule) -> Rule:
        def meant(name: str) -> str:
            return next((name.replace(term, meaning) for term, meaning in self._defined.items() if term in name), name)

        rule = replace(rule, when=self._with_aliases(rule.when))
        return replace(
            rule, limits=tuple(tuple(replace(a, name=meant(a.name)) for a in limit) for limit in rule.limits)
        )

    def _is_judged_elsewhere(self, draft: Draft) -> bool:
        """净距应符合第9.3.3条规定 asks nothing that 9.3.3 does not."""
        found = _DEFERS.search(draft.words)
        return draft.rule.type() == "manual" and found is not None and found[1] in self._numbers

    def rules(self, clause: Clause) -> list[CitedRule]:
        found: list[CitedRule] = []
        drafts = RuleMaker(clause, self._tagger, self._symbols | definitions.symbols([clause])).drafts()
        for draft in [draft for draft in drafts if not self._is_judged_elsewhere(draft)] or drafts:
            rule = draft.rule
            if draft.table:
                manual = Rule(rule.subject, when=rule.when, severity=rule.severity)
                found += list(self._from_table(draft, clause)) or [CitedRule(manual, draft.evidence, draft.sentence)]
            else:
                found += self._with_tabled_addends(
                    CitedRule(self._spelt_out(rule), draft.evidence, draft.sentence), clause
                )
        whole = Rule(severity="mandatory" if clause.mandatory else "required")
        by_hand = CitedRule(whole, clause.lines[0], clause.lines[0].quote)
        if clause.has_a_gap:
            found = [*(cited for cited in found if not _rests_on_a_gap(cited, clause)), by_hand]
        return _without_repeats(found) or [by_hand]


def _rests_on_a_gap(cited: CitedRule, clause: Clause) -> bool:
    """Return whether a rule's sentence, its cell or the sentence that leads into its list could not be read whole."""
    first = fold(clause.lines[0].quote).rstrip()
    texts = cited.sentence, cited.cell.quote if cited.cell else "", first if first.endswith(":") else ""
    return any(GAP in text for text in texts)


def _given_in_words(name: str, clause: Clause) -> Iterator[TableLimit]:
    """The values that a sentence of its own gives to a term of a sum."""
    for line in clause.lines if name else ():
        for sentence in sentences(line.quote):
            is_about_it = sentence.startswith(name) and not MODAL.search(sentence)
            for case, amount in _GIVEN.findall(sentence.removeprefix(name)) if is_about_it else ():
                if len(found := find_quantities(amount)) == 1:
                    yield TableLimit(found[0].quantity, None, precondition(case), "", (), line)


def _property(rule: Rule, measure: str, topic: str) -> str:
    """What a cell is a limit of, from the clause's words, its keys' and the caption's."""
    named, own, said = wording(measure), wording(rule.measure()), wording(rule.property)
    if named.head:
        return rule.property if _same_measure(named, own) and not named.words else measure
    # The column's 抗滑 stands in for the clause's 抗滑和抗倾.
    others = [term for term in said.terms if term.kind == "choice" and set_of(term.name) in named.choices]
    if others:
        return said.text[: others[0].start] + measure + said.text[others[-1].end :]
    return glued(measure, rule.property if own.head else "" if wording(topic).features <= own.features else topic)


def _operator(rule: Rule, cell: TableLimit, table: Table, name: str) -> Operator | None:
    stated = rule.operator if rule.operator != "=" else None
    if operator := cell.operator or stated or limit_tables.direction(rule.measure() + table.caption):
        return operator
    head = wording(name).head
    return "in" if cell.value.high else "≥" if head and head.name in _MORE_IS_SAFER else None


def _as_an_easing(condition: Condition) -> Condition:
    if isinstance(condition, AllOf | AnyOf):
        return replace(condition, parts=tuple(map(_as_an_easing, condition.parts)))
    return replace(condition, axis=EASING) if isinstance(condition, Trait) else condition


def _adjusted(cell: TableLimit, things: set[str], case: str, change: str) -> list[TableLimit]:
    """`things` are those that the note is about, if it is not about all."""
    value = limits.adjusted(cell.value, change)
    if value is None or value == cell.value or (things and things.isdisjoint(wording(" ".join(cell.keys)).things)):
        return [cell]
    condition = precondition(case)
    condition = _as_an_easing(condition) if value.value < cell.value.value else condition
    usual = replace(cell, when=joined(AllOf, [cell.when, Not(condition)]))
    return [usual, replace(cell, value=value, when=joined(AllOf, [cell.when, condition]))]


def _substituted(rule: Rule, n: int, cell: TableLimit, label: str) -> Rule | None:
    """None if the cell is for another water level or another case than the rule's."""
    addends = list(rule.limits[0])
    addends[n] = Addend(cell.value, label=addends[n].name)
    for key in map(wording, cell.keys):
        if key.head and key.head.name.endswith("_level"):
            for m, head in enumerate(wording(addend.name).head for addend in addends):
                if head and head.name.endswith("_level"):
                    if head.name not in (key.head.name, "water_level"):
                        return None
                    addends[m] = replace(addends[m], name=key.text)
        elif key.head and key.head.name in _LEVEL_AT:
            addends = [replace(a, name=_LEVEL_AT[key.head.name]) if a.name.endswith("水位") else a for a in addends]
    own = [wording(leaf.name) for leaf in leaves(rule.when) if isinstance(leaf, Trait)]
    for key in map(wording, cell.keys):
        if any(
            name in said.choices and not chosen & said.choices[name]
            for said in own
            for name, chosen in key.choices.items()
        ):
            return None
    # What the sum itself names is no further condition.
    said = wording(" ".join((*(addend.name for addend in addends), *(key.text for key in own)))).features
    parts = cell.when.parts if isinstance(cell.when, AllOf) else (cell.when,)
    keys = [part for part in parts if not (isinstance(part, Trait) and wording(part.name).features <= said)]
    return replace(rule, limits=(tuple(addends),), when=joined(AllOf, [rule.when, *keys]), table=label)


def _without_repeats(found: Sequence[CitedRule]) -> list[CitedRule]:
    """A table that a sum has taken in is no rule of its own; nor are the words that only say how to use it."""
    summed = {c.rule.table for c in found if c.rule.table and len(c.rule.limits[0]) > 1}
    labels = {re.sub(r"\s", "", label).lower() for label in summed}
    has_rules = any(c.rule.type() != "manual" for c in found)
    kept: dict[tuple[Rule, str], CitedRule] = {}
    for cited in found:
        rule = cited.rule
        is_summed = rule.table.replace(" ", "") in labels and len(rule.limits[0]) == 1
        is_guidance = has_rules and rule.type() == "manual" and _HOW_TO_USE.search(cited.sentence)
        if not is_summed and not is_guidance:
            kept.setdefault((rule, cited.sentence if rule.type() == "manual" else ""), cited)
    return list(kept.values())


def rules_by_clause(standard: Standard, tagger: Tagger) -> Iterator[tuple[Clause, list[CitedRule]]]:
    """Every clause has at least one rule, if only one that asks for a person."""
    resolver = _Resolver(standard, tagger)
    return ((clause, resolver.rules(clause)) for clause in standard.clauses)
