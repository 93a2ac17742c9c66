"""The cells of a table, like the branches of a sentence, are settled together: only one of them is a value's own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from headworks.compliance.in_force import StandardRule
from headworks.compliance.judging.lookup import CERTAIN
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.judging.traits import is_a_part
from headworks.compliance.rules import Rule
from headworks.conditions.logic import Comparison, Condition, Trait, conjuncts, leaves
from headworks.messages import Message

Judged = tuple[StandardRule, Outcome]
_OF_ANOTHER_KIND = Message.of("review.other_kind")


def settled(judged: Sequence[Judged]) -> list[Judged]:
    """Return the outcomes of one clause for one structure, without those of branches that are not its own."""
    branches: dict[object, list[Judged]] = defaultdict(list)
    for entry, outcome in judged:
        rule = entry.rule
        has_rivals = any(isinstance(leaf, Trait) and leaf.rivals for leaf in leaves(rule.when))
        key = (rule.table or entry.words, rule.measure()) if rule.table or has_rivals else entry.id
        branches[key].append((entry, outcome))
    tables: dict[object, list[Judged]] = defaultdict(list)
    for group, own in branches.items():
        tables[own[0][0].rule.table or group] += _of_one_measure(own) if isinstance(group, tuple) else own
    return _without_other_branches([pair for own in tables.values() for pair in _to_the_point(own)])


def _without_other_branches(judged: list[Judged]) -> list[Judged]:
    """对于单根…；对于多根…: where the report meets one, and has nothing of the other, that is not its case."""
    taken: dict[str, set[Condition]] = defaultdict(set)
    for entry, outcome in judged:
        if outcome.verdict in ("pass", "fail") and not entry.rule.table:
            taken[entry.words] |= {part for part in conjuncts(entry.rule.when) if isinstance(part, Trait)}

    def is_another(entry: StandardRule, outcome: Outcome) -> bool:
        is_unsaid = (
            outcome.verdict == "missing" and outcome.entry is None and any(isinstance(c, Trait) for c in outcome.open)
        )
        others = taken[entry.words] - set(conjuncts(entry.rule.when))
        return is_unsaid and bool(others) and taken[entry.words].isdisjoint(outcome.open) and not entry.rule.table

    return [(e, Outcome("not_applicable", _OF_ANOTHER_KIND) if is_another(e, o) else o) for e, o in judged]


def _to_the_point(judged: list[Judged]) -> list[Judged]:
    """The cells that are for other grades, or for parts that the report has not, are no findings."""

    def is_for_an_absent_part(rule: Rule, outcome: Outcome) -> bool:
        return outcome.entry is None and any(isinstance(leaf, Trait) and is_a_part(leaf) for leaf in leaves(rule.when))

    unplaced = [(e, replace(o, verdict="missing")) for e, o in judged if e.rule.table and o.reason == _OF_ANOTHER_KIND]
    applying = [(entry, outcome) for entry, outcome in judged if outcome.verdict != "not_applicable"]
    return (
        [pair for pair in applying if not is_for_an_absent_part(pair[0].rule, pair[1])]
        or applying[:1]
        or unplaced[:1]
        or judged[:1]
    )


def _names(rule: Rule) -> tuple[str, ...]:
    return tuple(addend.name for limit in rule.limits for addend in limit)


def _of_one_measure(judged: list[Judged]) -> Iterator[Judged]:
    """A value that is sure of one branch is not left open for the others."""
    placed = {outcome.value for _, outcome in judged if outcome.value and not outcome.open}
    unsure: dict[object, list[Judged]] = defaultdict(list)
    verdicts: dict[object, set[str]] = defaultdict(set)
    for entry, outcome in judged:
        verdicts[outcome.value, _names(entry.rule), entry.rule.operator].add("" if outcome.open else outcome.verdict)
    for entry, outcome in judged:
        names = _names(entry.rule)
        if outcome.verdict == "fail" and "pass" in verdicts[outcome.value, names, entry.rule.operator]:
            # Two branches cannot both hold, so their conditions were not understood.
            yield entry, replace(outcome, verdict="manual", reason=Message.of("review.which_branch"))
        elif outcome.verdict != "missing" or not outcome.open:
            yield entry, outcome
        elif outcome.value not in placed and (outcome.value or not placed):
            unsure[outcome.value, names].append((entry, outcome))
    yield from (_whatever_holds(group) for group in unsure.values())


def _whatever_holds(judged: list[Judged]) -> Judged:
    """While the branch is unknown, a verdict stands only if each that is left gives it."""
    entry, first = judged[0]
    outcomes = [outcome for _, outcome in judged]
    # A value that equals none of the branches that are left is more likely of one that was ruled out in error.
    if (
        len(judged) > 1
        and entry.rule.operator != "="
        and all(outcome.failed and outcome.fit >= CERTAIN for outcome in outcomes)
    ):
        return entry, replace(first, verdict="fail", reason=Message.of("review.fails_anyway"))
    # A report that does not give the works' grade lacks it, whatever follows.
    open_ones = (leaf for outcome in outcomes for part in outcome.open for leaf in leaves(part))
    is_graded = not any(isinstance(leaf, Comparison) and leaf.limit.dimension == "级" for leaf in open_ones)
    if (
        len(judged) > 1
        and is_graded
        and all(outcome.limit and not outcome.failed and outcome.fit >= CERTAIN for outcome in outcomes)
    ):
        return entry, replace(first, verdict="pass", reason=Message.of("review.passes_anyway"))
    return entry, replace(first, required="", working="")
