"""Every rule against one report."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from headworks.compliance.judging.applicability import Applicability
from headworks.compliance.judging.features import FeatureJudge
from headworks.compliance.judging.lookup import Lookup
from headworks.compliance.judging.measures import MeasureJudge
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.judging.project import Project, is_a_part
from headworks.compliance.report.statements import Statements
from headworks.compliance.rulebook import StandardRule
from headworks.compliance.rules import Rule
from headworks.compliance.terms import wording
from headworks.conditions.logic import Trait, leaves
from headworks.messages import Message


class Judge:
    def __init__(self, report: Statements, standards: Iterable[str], given: Mapping[str, str | bool]) -> None:
        whole = frozenset(thing for title in standards for thing in wording(title).things if thing in report.by_feature)
        self.lookup = Lookup(report, whole)
        self.project = Project(report, self.lookup, given)
        self.applicability = Applicability(self.project)
        self._measures = MeasureJudge(self.lookup, self.applicability)
        self._features = FeatureJudge(self.project, self.applicability, whole | report.whole)

    def _outcomes(self, rule: Rule) -> list[Outcome]:
        if rule.operator and rule.limits:
            return self._measures.outcomes(rule, rule.operator)
        if rule.features:
            return [self._features.outcome(rule)]
        whole = self.applicability.to_project(rule)
        return [whole.not_applicable() if whole.truth is False else Outcome("manual", Message.of("review.manual"))]

    def outcomes(self, rules: Sequence[StandardRule]) -> list[tuple[StandardRule, Outcome]]:
        """For the rules of one clause."""
        found = []
        for table, group in groupby(rules, key=lambda entry: entry.rule.table):
            judged = [(entry, outcome) for entry in group for outcome in self._outcomes(entry.rule)]
            found += _of_one_table(judged) if table else judged
        return found


def _of_one_table(judged: list[tuple[StandardRule, Outcome]]) -> list[tuple[StandardRule, Outcome]]:
    """The cells that are for other grades, or for parts that the report has not, are no findings."""

    def is_beside_the_point(rule: Rule, outcome: Outcome) -> bool:
        for_a_part = any(isinstance(leaf, Trait) and is_a_part(leaf) for leaf in leaves(rule.when))
        return outcome.verdict == "not_applicable" or (for_a_part and outcome.value is None)

    kept = [(rule, outcome) for rule, outcome in judged if not is_beside_the_point(rule.rule, outcome)]
    kept = (
        kept or [(rule, outcome) for rule, outcome in judged if outcome.verdict != "not_applicable"][:1] or judged[:1]
    )
    # While the grade is unknown, a value fails for certain only if it fails under every grade that is left.
    open_ones: dict[object, list[tuple[StandardRule, Outcome]]] = {}
    for n, (rule, outcome) in enumerate(kept):
        is_open = outcome.reason is not None and outcome.reason.key in ("review.unknown", "review.which_case")
        names = tuple(addend.name for limit in rule.rule.limits for addend in limit)
        open_ones.setdefault((outcome.value, names) if is_open else n, []).append((rule, outcome))
    return [(group[0][0], _whatever_holds([outcome for _, outcome in group])) for group in open_ones.values()]


def _whatever_holds(outcomes: list[Outcome]) -> Outcome:
    if len(outcomes) > 1 and all(outcome.failed for outcome in outcomes):
        return replace(outcomes[-1], verdict="fail", reason=Message.of("review.fails_anyway"))
    return outcomes[0] if outcomes[0].verdict != "missing" else replace(outcomes[0], required="", working="")
