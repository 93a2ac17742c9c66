"""The rules of a clause against one report."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from headworks.compliance.in_force import StandardRule
from headworks.compliance.judging.applicability import Applicability
from headworks.compliance.judging.features import FeatureJudge
from headworks.compliance.judging.measures import MeasureJudge
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.judging.passages import Passages
from headworks.compliance.judging.project import Project
from headworks.compliance.judging.traits import is_a_part
from headworks.compliance.matching.lookup import SURE, Lookup
from headworks.compliance.report.statements import Statements
from headworks.compliance.rules import Rule
from headworks.conditions.logic import Comparison, Condition, Trait, conjuncts, leaves
from headworks.messages import Message

Judged = tuple[StandardRule, Outcome]
_OF_ANOTHER_KIND = Message.of("review.other_kind")


class Judge:
    def __init__(self, report: Statements, standards: Iterable[str], given: Mapping[str, str | bool]) -> None:
        whole = report.whole_under(standards)
        self.lookup = Lookup(report, whole)
        self.applicability = Applicability(Project(report, self.lookup, given))
        self._measures = MeasureJudge(report, self.lookup, self.applicability)
        self._passages = Passages(report)
        self._features = FeatureJudge(report, self.applicability, whole)

    def _outcomes(self, rule: Rule) -> list[Outcome]:
        if rule.operator and rule.limits:
            return self._measures.outcomes(rule, rule.operator)
        if (whole := self.applicability.to(rule)).truth is False:
            return [whole.not_applicable()]
        if rule.features:
            return [whole.applied(self._features.outcome(rule))]
        return [self.applicability.absent(rule) or Outcome("manual", Message.of("review.manual"))]

    def outcomes(self, rules: Sequence[StandardRule]) -> list[Judged]:
        """The cells of a table, like the branches of a sentence, are settled together."""
        branches: dict[object, list[Judged]] = defaultdict(list)
        for entry in (own for own in rules if not own.draft):
            rule = entry.rule
            has_rivals = any(isinstance(leaf, Trait) and leaf.rivals for leaf in leaves(rule.when))
            key = (rule.table or entry.words, rule.measure()) if rule.table or has_rivals else entry.id
            branches[key] += [(entry, outcome) for outcome in self._outcomes(rule)]
        tables: dict[object, list[Judged]] = defaultdict(list)
        for group, judged in branches.items():
            tables[judged[0][0].rule.table or group] += _settled(judged) if isinstance(group, tuple) else judged
        settled = _without_other_branches([pair for judged in tables.values() for pair in _to_the_point(judged)])
        drafts = {own.words: own for own in reversed(rules) if own.draft}
        return [*settled, *((entry, self._beside_the_report(entry)) for entry in reversed(drafts.values()))]

    def _beside_the_report(self, draft: StandardRule) -> Outcome:
        """A draft gives no verdict, since not even its conditions can be trusted."""
        passage = self._passages.likeliest(draft.words)
        reason = Message.of("review.draft", doubt=Message.of(f"doubt.{draft.doubts[0]}"))
        return Outcome("manual", reason, evidence=(passage,) if passage else ())


def _without_other_branches(judged: list[Judged]) -> list[Judged]:
    """对于单根…；对于多根…: where the report meets one, and has nothing of the other, that is not its case."""
    taken: dict[str, set[Condition]] = defaultdict(set)
    for entry, outcome in judged:
        if outcome.verdict in ("pass", "fail") and not entry.rule.table:
            taken[entry.words] |= {part for part in conjuncts(entry.rule.when) if isinstance(part, Trait)}

    def is_another(entry: StandardRule, outcome: Outcome) -> bool:
        is_unsaid = (
            outcome.verdict == "missing" and outcome.value is None and any(isinstance(c, Trait) for c in outcome.open)
        )
        others = taken[entry.words] - set(conjuncts(entry.rule.when))
        return is_unsaid and bool(others) and taken[entry.words].isdisjoint(outcome.open) and not entry.rule.table

    return [(e, Outcome("not_applicable", _OF_ANOTHER_KIND) if is_another(e, o) else o) for e, o in judged]


def _to_the_point(judged: list[Judged]) -> list[Judged]:
    """The cells that are for other grades, or for parts that the report has not, are no findings."""

    def is_for_an_absent_part(rule: Rule, outcome: Outcome) -> bool:
        return outcome.value is None and any(isinstance(leaf, Trait) and is_a_part(leaf) for leaf in leaves(rule.when))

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


def _settled(judged: list[Judged]) -> Iterator[Judged]:
    """A value that is sure of one branch is not left open for the others."""
    placed = {outcome.value for _, outcome in judged if outcome.value and not outcome.open}
    unsure: dict[object, list[Judged]] = defaultdict(list)
    verdicts: dict[object, set[str]] = defaultdict(set)
    for entry, outcome in judged:
        verdicts[outcome.value, _names(entry.rule), entry.rule.operator].add(outcome.verdict)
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
    if len(judged) > 1 and all(outcome.failed and outcome.chance >= SURE for outcome in outcomes):
        return entry, replace(first, verdict="fail", reason=Message.of("review.fails_anyway"))
    # A report that does not give the works' grade lacks it, whatever follows.
    open_ones = (leaf for outcome in outcomes for part in outcome.open for leaf in leaves(part))
    is_graded = not any(isinstance(leaf, Comparison) and leaf.limit.dimension == "级" for leaf in open_ones)
    if len(judged) > 1 and is_graded and all(outcome.limit and not outcome.failed for outcome in outcomes):
        return entry, replace(first, verdict="pass", reason=Message.of("review.passes_anyway"))
    return entry, replace(first, required="", working="")
