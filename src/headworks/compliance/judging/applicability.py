"""Whether a rule applies. An unknown condition is never taken for a false one."""

from dataclasses import dataclass, replace

from headworks.compliance.judging.lookup import distinct
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.judging.project import Answer, Project, is_a_case, is_a_part, is_of_a_known_kind
from headworks.compliance.report.values import Value
from headworks.compliance.rules import Rule
from headworks.compliance.terms import vocabulary, wording
from headworks.conditions.logic import (
    AllOf,
    Comparison,
    Condition,
    Not,
    Trait,
    Truth,
    all_of,
    conjuncts,
    evaluate,
    leaves,
)
from headworks.conditions.wording import Described
from headworks.graph.model import Evidence
from headworks.messages import Message


@dataclass(frozen=True)
class Applies:
    """`open` are the conditions that are unknown, and `false` the first that fails."""

    truth: Truth
    open: tuple[Condition, ...] = ()
    false: Condition | None = None
    evidence: tuple[Evidence, ...] = ()
    has_cases: bool = False

    def not_applicable(self) -> Outcome:
        return Outcome(
            "not_applicable",
            Message.of("review.does_not_hold", condition=Described(self.false or AllOf())),
            evidence=self.evidence,
        )

    def applied(self, outcome: Outcome) -> Outcome:
        """A verdict stands if the rule applies. It also stands as a pass where only a loosely worded condition is open."""
        outcome = replace(outcome, evidence=(*outcome.evidence, *self.evidence))
        if self.truth or outcome.verdict == "missing":
            return outcome
        unknown = [leaf for condition in self.open for leaf in leaves(condition)]
        if any(isinstance(leaf, Trait) and is_a_case(leaf) for leaf in unknown):
            return replace(
                outcome,
                verdict="missing",
                reason=Message.of("review.which_case", condition=Described(AllOf(self.open))),
            )
        if outcome.verdict == "pass" and not any(map(is_of_a_known_kind, unknown)):
            return replace(outcome, reason=Message.of("review.either_way", condition=Described(AllOf(self.open))))
        return replace(
            outcome, verdict="missing", reason=Message.of("review.unknown", condition=Described(AllOf(self.open)))
        )


class Applicability:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.asked: dict[Comparison | Trait, Answer] = {}

    @staticmethod
    def is_asked(leaf: Comparison | Trait) -> bool:
        """Whether a condition is one of the project, and not of each value's own case or part."""
        return isinstance(leaf, Comparison) or not (is_a_case(leaf) or is_a_part(leaf))

    def _of_project(self, leaf: Comparison | Trait) -> Answer:
        if not self.is_asked(leaf):
            return Answer(None)
        self.asked[leaf] = self._project.answer(leaf)
        return self.asked[leaf]

    def _judged(self, rule: Rule, value: Value | None) -> Applies:
        evidence: list[Evidence] = []
        # One crest must meet the limit of every water level, so the case is the limit's and not the value's.
        is_in_the_limit = any(
            a.name and (h := wording(a.name).head) and h.name.endswith("_level") for limit in rule.limits for a in limit
        )

        def truth_of(leaf: Comparison | Trait) -> Truth:
            answer = self._of_project(leaf)
            is_given = answer.truth is not None and answer.evidence is None
            own = self._project.of_value(leaf, value) if value and not is_given else None
            if (
                isinstance(leaf, Trait)
                and is_a_case(leaf)
                and (is_in_the_limit or (own is None and not leaf.rivals and not wording(leaf.name).choices))
            ):
                return True  # 在设计流量下 is so unless the report says otherwise.
            evidence.extend(filter(None, [answer.evidence] if own is None else []))
            return answer.truth if own is None else own

        parts = conjuncts(rule.when)
        truths = []
        for part in parts:
            truth = evaluate(part, truth_of)
            # An exception holds only where the report claims it.
            truths.append(True if truth is None and isinstance(part, Not) else truth)
            if truths[-1] is False:
                return Applies(False, false=part, evidence=tuple(evidence[-1:]))
        unknown = tuple(part for part, truth in zip(parts, truths, strict=True) if truth is None)
        has_cases = any(isinstance(leaf, Trait) and is_a_case(leaf) for leaf in leaves(rule.when))
        return Applies(all_of(truths), unknown, evidence=tuple(dict.fromkeys(evidence)), has_cases=has_cases)

    def to_value(self, rule: Rule, value: Value) -> Applies:
        return self._judged(rule, value)

    def to_project(self, rule: Rule) -> Applies:
        return self._judged(rule, None)

    def absent(self, rule: Rule) -> Outcome | None:
        """A rule on something that the report says there is none of: 不设排水井."""
        for thing in distinct(wording(rule.measure()).things):
            remarks = (
                [r for r in self._project.remarks_with(wording(thing)) if r.role != "existing"]
                if len(thing) > 1
                else []
            )
            terms = [(remark, term) for remark in remarks for term in remark.said.terms if term.name == thing]
            if (
                terms
                and all(term.denied and remark.role == "design" for remark, term in terms)
                and vocabulary().classes.get(thing) == "structures"
            ):
                return Outcome(
                    "not_applicable", Message.of("review.none", name=thing), evidence=(terms[0][0].evidence,)
                )
        return None
