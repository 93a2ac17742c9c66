"""Rules whose limits a table gives, whole or as one term of a sum."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from headworks.compliance.naming import constant_of, parameter_key
from headworks.compliance.rules import Addend, Rule
from headworks.compliance.standard.cited import CitedRule
from headworks.compliance.standard.clauses import table_number
from headworks.compliance.standard.glossary import Glossary
from headworks.compliance.standard.limit_tables import TableLimit, TableReader, topic
from headworks.compliance.standard.requirements import in_usual_terms, rearranged
from headworks.compliance.standard.statements import glued
from headworks.compliance.standard.verbs import bound_by_its_kind, direction
from headworks.compliance.terms import set_of, wording
from headworks.conditions.logic import AllOf, Operator, Trait, conjuncts, joined, leaves
from headworks.documents.model import Table
from headworks.graph.model import Evidence
from headworks.text.folding import is_chinese
from headworks.text.quantities import CLASSES

MARGINS = frozenset(("freeboard", "safety_allowance"))
_LEVEL_AT = {"design_flow": "设计流量时的水位", "greatest_flow": "加大水位"}


def same_measure(first: str, second: str) -> bool:
    one, other = wording(first), wording(second)
    if one.head is None or other.head is None:
        return bool(one.words) and one.letters <= other.letters
    return one.head.name == other.head.name or {one.head.name, other.head.name} == MARGINS


def label_of(table: Table) -> str:
    number = table_number(table).upper() or f"({table.locator.table})"
    return f"表{number}" if is_chinese(table.caption) or not table.caption else f"Table {number}"


def caption_of(table: Table) -> Evidence:
    return Evidence(table.locator, table.caption or next((cell.text for cell in table.cells if cell.text), ""))


def _property(rule: Rule, measure: str, caption: str) -> str:
    """Return what a cell is a limit of, from the clause's words, its keys' and the caption's."""
    named, own, said = wording(measure), wording(rule.measure()), wording(rule.property)
    # The column's 抗滑 stands in for the clause's 抗滑和抗倾.
    others = [term for term in said.terms if term.kind == "choice" and set_of(term.name) in named.choices]
    if others and not named.head:
        return said.text[: others[0].start] + measure + said.text[others[-1].end :]
    if measure and (measure in rule.property or measure in caption):
        is_one_of_several = re.search("[和及、]", rule.property) or not own.head
        return measure if is_one_of_several and named.head else rule.property or caption
    if named.head:
        is_only_the_head = same_measure(measure, rule.measure()) and len(named.terms) == 1
        return rule.property if is_only_the_head else measure
    return glued(measure, rule.property if own.head or wording(caption).features <= own.features else caption)


def _operator(rule: Rule, cell: TableLimit, table: Table, name: str) -> Operator | None:
    """Return None for an allowed value that may be a least or a most."""
    amount = cell.limit[0].amount
    stated = rule.operator if rule.operator != "=" else None
    if amount.dimension in CLASSES:
        return "in" if amount.high else "≤" if stated == "≥" else "="
    if operator := cell.operator or stated or direction(rule.property) or direction(table.caption):
        return operator
    if amount.high:
        return "in"
    is_a_bound = re.search("[允容]许|限值|allow|limit|permi", table.caption + rule.property + cell.measure, re.I)
    return bound_by_its_kind(name) or (None if is_a_bound else "=")


def _is_for(cell: TableLimit, rule: Rule, cells: Sequence[TableLimit]) -> bool:
    """A table may give several things, of which a sentence speaks of one."""
    named, own = wording(cell.measure), wording(rule.measure())
    if any(key in own.choices and not chosen & own.choices[key] for key, chosen in named.choices.items()):
        return False
    is_one_of_them = any(other.measure and same_measure(other.measure, rule.measure()) for other in cells)
    return not (named.head and is_one_of_them) or same_measure(cell.measure, rule.measure())


def from_table(
    cited: CitedRule, table: Table, glossary: Glossary, *, is_one_of_several: bool = False
) -> list[CitedRule]:
    """Return a rule for each cell; or a draft, if the table is not understood.

    The rule that is given has no limit yet. If it has one, then the table gives a factor for that.
    If its property `is_one_of_several` that the sentence lists, each cell must say which it is of.
    """
    base = cited.rule
    cells = TableReader(table, "" if base.limits else base.property or base.subject, glossary).limits()
    found = []
    for cell in (own for own in cells if base.limits or _is_for(own, base, cells)):
        name = base.property if base.limits else _property(base, cell.measure, topic(table))
        rule = replace(base, property=name, when=joined(AllOf, [base.when, cell.when]), table=label_of(table))
        own = replace(cited, rule=replace(rule, operator=None, limits=()), cell=cell.evidence)
        if cell.limit and (operator := _operator(base, cell, table, name)):
            limit = (replace(base.limits[0][0], amount=cell.limit[0].amount),) if base.limits else cell.limit
            own = replace(
                own, rule=in_usual_terms(rearranged(replace(rule, operator=operator, limits=(limit,)), glossary))
            )
        elif cell.limit or any(map(str.isdecimal, cell.evidence.quote)):
            own = own.doubted("cell")
        found.append(own.doubted("cell") if cell.remark or (is_one_of_several and not cell.measure) else own)
    if not any(own.rule.limits for own in found) or _has_twins(found):
        return [replace(cited, rule=replace(base, operator=None, limits=()), cell=caption_of(table)).doubted("cell")]
    return found


def _has_twins(found: Sequence[CitedRule]) -> bool:
    """Two cells with one name and one condition show that a header was missed."""
    limits: dict[object, set[object]] = {}
    for rule in (own.rule for own in found):
        limits.setdefault((rule.measure(), rule.when, rule.operator), set()).add(rule.limits)
    return any(len(own) > 1 for own in limits.values())


def _substituted(rule: Rule, n: int, term: Rule) -> Rule | None:
    """Return None if the term is for another water level or another case than the rule's."""
    addends, amount = list(rule.limits[0]), constant_of(term)
    if amount is None:
        return None
    addends[n] = Addend(amount, label=addends[n].name)
    keys = [wording(leaf.name) for leaf in leaves(term.when) if isinstance(leaf, Trait)]
    for key in keys:
        if key.head and key.head.name.endswith("_level"):
            for m, head in enumerate(wording(addend.name).head for addend in addends):
                if head and head.name.endswith("_level"):
                    if head.name not in (key.head.name, "water_level"):
                        return None
                    addends[m] = replace(addends[m], name=key.text)
        elif key.head and key.head.name in _LEVEL_AT:
            addends = [replace(a, name=_LEVEL_AT[key.head.name]) if a.name.endswith("水位") else a for a in addends]
    own = [wording(leaf.name) for leaf in leaves(rule.when) if isinstance(leaf, Trait)]
    pairs = ((said.choices.get(name), chosen) for said in own for key in keys for name, chosen in key.choices.items())
    if any(mine and not mine & theirs for mine, theirs in pairs):
        return None
    # What the sum itself names is no further condition.
    named = wording(" ".join((*(addend.name for addend in addends), *(key.text for key in own)))).features
    further = [
        part for part in conjuncts(term.when) if not (isinstance(part, Trait) and wording(part.name).features <= named)
    ]
    return replace(rule, limits=(tuple(addends),), when=joined(AllOf, [rule.when, *further]), table=term.table)


def _sums_with(cited: CitedRule, terms: Sequence[CitedRule]) -> Iterator[tuple[CitedRule, CitedRule]]:
    """Yield a sum with one of its terms filled in, and the rule that gave the term."""
    rule = cited.rule
    for n, addend in enumerate(rule.limits[0] if len(rule.limits) == 1 and len(rule.limits[0]) > 1 else ()):
        is_a_margin = parameter_key(addend.name) in MARGINS
        giving = [
            own
            for own in terms
            if addend.name
            and (
                own.rule.measure().endswith(addend.name)
                or (is_a_margin and parameter_key(own.rule.measure()) in MARGINS)
            )
        ]
        made = [(_substituted(rule, n, own.rule), own) for own in giving if own.rule.operator in ("=", "≥")]
        if any(summed for summed, _ in made):
            for summed, own in made:
                if summed:
                    yield (
                        replace(cited, rule=summed, cell=own.cell, chance=min(cited.chance, own.chance)).doubted(
                            *own.doubts
                        ),
                        own,
                    )
            return


def with_terms_filled_in(found: Sequence[CitedRule], margins: Sequence[CitedRule]) -> list[CitedRule]:
    """水位 + 安全加高, where the clause gives the 安全加高, or else the standard's `margins` do.

    A rule that a sum has taken in is then no rule of its own.
    """
    kept, used = [], set()
    for cited in found:
        sums = list(_sums_with(cited, found)) or list(_sums_with(cited, margins))
        kept += [summed for summed, _ in sums] or [cited]
        used |= {term for _, term in sums}
    return [own for own in kept if own not in used]
