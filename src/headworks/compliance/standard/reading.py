"""A standard's clauses with their rules, once every table that they refer to has been looked up."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from headworks.compliance.rules import Addend, Rule
from headworks.compliance.standard import limit_tables, limits
from headworks.compliance.standard.clauses import Clause, Standard
from headworks.compliance.standard.limit_tables import TableLimit
from headworks.compliance.standard.preconditions import joined, precondition
from headworks.compliance.standard.rulemaking import Draft, RuleMaker, definitions
from headworks.compliance.standard.statements import sentences
from headworks.compliance.terms import Wording, set_of, wording
from headworks.conditions.logic import AllOf, AnyOf, Condition, Not, Trait, leaves
from headworks.documents.model import Table
from headworks.graph.model import Evidence
from headworks.learning.tagging import Tagger

# 对工厂预制的构件，…可将表中相应数值减小5mm
_ADJUSTMENT = re.compile(r"(?:对于?|当|采用)([^,;]{2,20}?)(?:的[^,;]*|时)?,([^;]*?(?:表中|表值|表列)[^;,]*)")
# What only says how a table is used, beside the rules that use it: 并应按…分别核算
_HOW_TO_USE = re.compile(r"同时满足|分别(?:核算|计算|验算)|查表")


@dataclass(frozen=True)
class CitedRule:
    """`evidence` is the clause's words, and `cell` the table's, where a table gave the limit."""

    rule: Rule
    evidence: Evidence
    sentence: str
    cell: Evidence | None = None


def _same_measure(first: Wording, second: Wording) -> bool:
    return first.head is not None and second.head is not None and first.head.name == second.head.name


class _Resolver:
    def __init__(self, standard: Standard, tagger: Tagger) -> None:
        self._standard = standard
        self._defined = definitions(standard.clauses)
        self._drafts = {clause.number: RuleMaker(clause, tagger).drafts() for clause in standard.clauses}
        self._notes = [
            s for c in standard.clauses for line in c.lines for s in sentences(line.quote) if not _is_normative(s)
        ]
        self._notes = [note for note in self._notes if re.search("用于|指| (?:are|is) .*(?:cases?|conditions?)", note)][
            :200
        ]
        explained = limit_tables.Notes(self._notes).aliases.items()
        self._cases = {name: aliases for name, aliases in explained if "combination" in wording(name).choices}
        self._cells: dict[int, list[TableLimit]] = {}

    def _limits(self, clause: Clause, table: Table) -> list[TableLimit]:
        if id(table) not in self._cells:
            own = [sentence for line in clause.lines for sentence in sentences(line.quote)]
            cells = list(limit_tables.limits_of(table, [*self._notes, *own]))
            for case, change in (found for sentence in own for found in _ADJUSTMENT.findall(sentence)):
                cells = [changed for cell in cells for changed in _adjusted(cell, case, change)]
            self._cells[id(table)] = cells
        return self._cells[id(table)]

    def _from_table(self, draft: Draft, clause: Clause) -> Iterator[CitedRule]:
        rule, found = draft.rule, self._standard.table(draft.table)
        if draft.table in ("表中", "表列") and clause.tables:
            found, draft = (clause, clause.tables[0]), replace(draft, table=clause.tables[0].locator.label)
        owner, table = found or (clause, None)
        for cell in self._limits(owner, table) if table else ():
            named, own = wording(cell.measure), wording(rule.measure())
            if (
                named.head
                and own.head
                and not _same_measure(named, own)
                and any(_same_measure(wording(c.measure), own) for c in self._limits(owner, table))
            ):  # type: ignore[arg-type]
                continue
            if any(name in own.choices and not chosen & own.choices[name] for name, chosen in named.choices.items()):
                continue
            topic = limit_tables.topic(table) if table else ""
            glue = " " * cell.measure.isascii()
            name = (
                rule.property
                if _same_measure(named, own) and not named.words
                else cell.measure
                if named.head
                else (cell.measure + glue + (rule.property if own.head else topic)).strip()
            )
            if named.choices and not named.head:
                # The column's 抗滑 stands in for the clause's 抗滑和抗倾.
                others = [
                    own_term
                    for own_term in wording(rule.property).terms
                    if own_term.kind == "choice" and set_of(own_term.name) in named.choices
                ]
                base = wording(rule.property).text
                name = name if not others else cell.measure + glue + base[: others[0].start] + base[others[-1].end :]
            operator = cell.operator or (rule.operator if rule.operator != "=" else None)
            operator = operator or limit_tables.direction(rule.measure() + (table.caption if table else ""))
            operator = (
                "in"
                if cell.value.high and not operator
                else operator or _DIRECTIONS.get(head.name if (head := wording(name).head) else "")
            )
            if operator:
                when, limit = joined(AllOf, [rule.when, cell.when]), ((Addend(cell.value),),)
                made = replace(rule, property=name, operator=operator, limits=limit, when=when, table=draft.table)
                yield CitedRule(made, draft.evidence, draft.sentence, cell.evidence)

    def _with_tabled_addends(self, cited: CitedRule, clause: Clause) -> Iterator[CitedRule]:
        """水位 + 安全加高, where the standard has a table of 安全加高: a rule for each cell that is of that 水位."""
        rule = cited.rule
        tables = (
            [(c, t) for c in (clause, *self._standard.clauses) for t in c.tables]
            if len(rule.limits) == 1 and len(rule.limits[0]) > 1
            else []
        )
        for n, addend in enumerate(rule.limits[0] if tables else ()):
            for owner, table in tables:
                topic = wording(limit_tables.topic(table))
                cells = [
                    c
                    for c in self._limits(owner, table)
                    if _same_measure(wording(addend.name), wording(c.measure) if c.measure else topic)
                ]
                if cells and (owner is clause or wording(addend.name).head.name == "safety_allowance"):  # type: ignore[union-attr]
                    for cell in cells:
                        if made := _substituted(rule, n, cell, table.locator.label):
                            yield replace(cited, rule=made, cell=cell.evidence)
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

    def rules(self, clause: Clause) -> list[CitedRule]:
        found: list[CitedRule] = []
        for draft in self._drafts[clause.number]:
            if draft.table:
                manual = CitedRule(
                    Rule(draft.rule.subject, when=draft.rule.when, severity=draft.rule.severity),
                    draft.evidence,
                    draft.sentence,
                )
                found += list(self._from_table(draft, clause)) or [manual]
            else:
                found += self._with_tabled_addends(
                    CitedRule(self._spelt_out(draft.rule), draft.evidence, draft.sentence), clause
                )
        return _without_repeats(found) or [CitedRule(Rule(), clause.lines[0], clause.lines[0].quote)]


# Which way a table's values bound a property, where neither the clause nor the caption says.
_DIRECTIONS = dict.fromkeys(
    ("safety_factor", "safety_allowance", "freeboard", "compaction", "return_period", "cover"), "≥"
)


def _is_normative(sentence: str) -> bool:
    return re.search("[应宜]|shall|should", sentence) is not None


def _adjusted(cell: TableLimit, case: str, change: str) -> list[TableLimit]:
    value = limits.adjusted(cell.value, change)
    if value is None:
        return [cell]
    condition = precondition(case)
    usual = replace(cell, when=joined(AllOf, [cell.when, Not(condition)]))
    return [usual, replace(cell, value=value, when=joined(AllOf, [cell.when, condition]))]


def _substituted(rule: Rule, n: int, cell: TableLimit, label: str) -> Rule | None:
    """None if the cell is for another water level or another case than the rule's."""
    addends = list(rule.limits[0])
    addends[n] = Addend(cell.value, label=addends[n].name)
    for key in map(wording, cell.keys):
        if key.head and key.head.name.endswith("_level"):
            levels = [
                m for m, a in enumerate(addends) if (head := wording(a.name).head) and head.name.endswith("_level")
            ]
            for m in levels:
                if wording(addends[m].name).head.name not in (key.head.name, "water_level"):  # type: ignore[union-attr]
                    return None
                addends[m] = replace(addends[m], name=key.text)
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
