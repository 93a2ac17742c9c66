"""The verdicts of a rule on a value: one for each part and load case that the report has a value for."""

from dataclasses import replace
from fractions import Fraction

from headworks.compliance.judging.applicability import Applicability
from headworks.compliance.judging.arithmetic import MOST_READINGS, Arithmetic, Worked, meets
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.judging.traits import is_a_case
from headworks.compliance.matching.lookup import SURE, Found, Lookup
from headworks.compliance.matching.sought import addend_of, subject_of
from headworks.compliance.report.statements import Statements
from headworks.compliance.report.values import Value
from headworks.compliance.rules import Rule
from headworks.compliance.terms import wording
from headworks.conditions.logic import AllOf, Operator, Trait, Truth, agreed, any_of, leaves
from headworks.conditions.wording import Described
from headworks.messages import Message
from headworks.text.quantities import in_unit, unit_called

_DENIED = {"≥": "<", ">": "≤", "≤": ">", "<": "≥", "=": "≠"}
# Below this chance, a value is shown to a person, and is not judged.
_DOUBT = {"pass": 0.45, "fail": 0.55}
# Nor does a value fail if another is this much more likely to be the one meant.
_LEAD = 0.2
# A value that is not taken, but has this chance and would fail, keeps the others from passing unseen.
_SUSPECT = 0.2
# A value of an unknown load case, with this chance, is kept if it would fail.
_LIKELY_ENOUGH = 0.6


class MeasureJudge:
    def __init__(self, report: Statements, lookup: Lookup, applicability: Applicability) -> None:
        self._lookup, self._applies, self._arithmetic = lookup, applicability, Arithmetic(report, lookup)
        self._report = report

    def _compared(self, rule: Rule, operator: Operator, value: Value) -> Outcome:
        is_a_percentage = any(a.amount.unit == "%" and not a.name for limit in rule.limits for a in limit)
        if is_a_percentage and not value.quantity.unit and value.quantity.value > 1:
            value = replace(value, quantity=in_unit(value.quantity, unit_called("%")))
        found = f"{value.bound or ''}{value.quantity}"
        shown = Outcome("missing", found=found, case=value.case, evidence=(value.evidence,), value=value)
        results: list[tuple[Truth, Worked]] = []
        for limit in rule.limits:
            readings, lacking = self._arithmetic.readings(limit, value)
            if len(readings) > MOST_READINGS:
                return replace(
                    shown, reason=Message.of("review.several", name="、".join(a.name for a in limit if a.name))
                )
            if lacking:
                return replace(shown, reason=Message.of("review.lacks", name="、".join(lacking)))
            truths = [meets(value.quantity, value.bound, operator, reading.total) for reading in readings]
            if len(set(truths)) > 1:
                used = tuple(v.evidence for reading in readings for v in reading.used)
                reason = Message.of("review.several", name="、".join(a.name for a in limit if a.name))
                return replace(shown, reason=reason, evidence=(value.evidence, *used))
            results += [(agreed(truths), readings[0])] if readings else []
        truth = any_of(truth for truth, _ in results) if results else None
        if truth is None:
            return replace(shown, reason=Message.of("review.not_comparable"))
        worked = next(worked for result, worked in results if result == truth)
        sign = "=" if operator == "in" else operator
        is_a_range = sign == "=" and worked.total.high is not None
        said = ("∈" if truth else "∉") if is_a_range else sign if truth else _DENIED[sign]
        sum_shown = f"{worked.text} = " * (worked.text != str(worked.total))
        return replace(
            shown,
            verdict="pass" if truth else "fail",
            required=f"{sign} {worked.total}",
            working=f"{found} {said} {sum_shown}{worked.total}",
            evidence=(value.evidence, *(used.evidence for used in worked.used)),
            limit=worked.total,
            used=worked.used,
            chance=worked.chance,
            failed=not truth,
        )

    def _offset(self, rule: Rule, operator: Operator, value: Value) -> Outcome:
        """A height above the very level that the rule names needs no level; any other is first made absolute."""
        limit = rule.limits[0]
        names = [wording(addend.name).features - {"elevation"} for addend in limit if addend.name]
        is_from_the_same = names == [wording(value.base).features - {"elevation"}]
        if is_from_the_same and len(limit) == 2 and value.quantity.dimension == "length":
            return self._compared(replace(rule, limits=(tuple(a for a in limit if not a.name),)), operator, value)
        is_a_height = not names and not subject_of(rule).head.endswith(("elevation", "_level"))
        if is_a_height and value.quantity.dimension == "length":
            return self._compared(rule, operator, replace(value, quantity=value.quantity.times(_sign(value))))
        if absolute := self._arithmetic.absolute(value):
            return self._compared(rule, operator, absolute)
        return Outcome("missing", Message.of("review.lacks", name=value.base), evidence=(value.evidence,))

    def _judged(self, rule: Rule, operator: Operator, value: Value, named: Found) -> Outcome | None:
        applies = self._applies.to(rule, value)
        if applies.truth is False:
            return None
        outcome = applies.applied((self._offset if value.base else self._compared)(rule, operator, value))
        outcome = replace(outcome, chance=min(named.chances[value], outcome.chance))
        is_second_best = outcome.verdict == "fail" and named.chances[value] < named.best - _LEAD
        if is_second_best or outcome.chance < _DOUBT.get(outcome.verdict, 0):
            return replace(outcome, verdict="manual", reason=Message.of("review.doubtful"))
        return outcome

    def _is_an_addend(self, rule: Rule, value: Value, named: Found) -> bool:
        """Where a rule sets one width against another, a value is taken for the side that it fits better."""
        addends = (addend_of(addend, value.quantity) for limit in rule.limits for addend in limit if addend.name)
        return any(self._lookup.find(sought).chances.get(value, 0) > named.chances[value] for sought in addends)

    def _suspects(self, rule: Rule, taken: list[Value], named: Found) -> list[Value]:
        """Return the values that were not taken, and may be meant all the same.

        Where those that were taken do not name the rule's subject, any likely value of their paragraphs may be.
        """
        things = set(wording(rule.measure()).things)
        are_named = not things or any(things.intersection(value.said.things) for value in taken)
        near = set() if are_named else {value.group[0] for value in taken if not value.evidence.locator.table}
        others = self._report.without_repeats(named.also)
        return [own for own in others if named.chances[own] >= _SUSPECT or own.group[0] in near]

    def outcomes(self, rule: Rule, operator: Operator) -> list[Outcome]:
        named = self._lookup.find(subject_of(rule))
        values = [v for v in self._report.without_repeats(named.values) if not self._is_an_addend(rule, v, named)]
        judged = [outcome for value in values if (outcome := self._judged(rule, operator, value, named))]
        if judged and all(outcome.limit and not outcome.failed for outcome in judged):
            suspects = (self._judged(rule, operator, v, named) for v in self._suspects(rule, values, named))
            doubt = Message.of("review.doubtful")
            judged += [
                replace(o, verdict="manual", reason=doubt) for o in suspects if o and o.failed and not _is_open(o)
            ]
        if operator == "=" and any(outcome.verdict == "pass" for outcome in judged):
            # One thing cannot equal two values, so the others are most likely of something else.
            doubt = Message.of("review.doubtful")
            judged = [replace(o, verdict="manual", reason=doubt) if o.verdict == "fail" else o for o in judged]
        # A value that cannot be used gives way to one that can; and one that the report repeats is one finding.
        sure = [o for o in judged if not _is_open(o) or (o.failed and o.chance >= _LIKELY_ENOUGH)] or judged
        if any(outcome.verdict in ("pass", "fail") for outcome in sure):
            sure = [outcome for outcome in sure if outcome.verdict != "manual" or outcome.failed]
        distinct = {(o.verdict, o.working, o.found, o.value and o.value.owners[-1:], o.case): o for o in reversed(sure)}
        gaps = dict.fromkeys(gap for outcome in sure if outcome.value for gap in outcome.value.gaps)
        if distinct:
            reason = Message.of("review.lacks", name=rule.measure())
            return [*reversed(distinct.values()), *(Outcome("missing", reason, evidence=(gap,)) for gap in gaps)]
        whole = self._applies.to(rule)
        if whole.truth is False:
            return [whole.not_applicable()]
        has_cases = any(isinstance(leaf, Trait) and is_a_case(leaf) for leaf in leaves(rule.when))
        if any(named.chances[value] >= SURE for value in values) and not has_cases:
            return [Outcome("not_applicable", Message.of("review.other_kind"), evidence=(named.values[0].evidence,))]
        unknown = tuple(part for part in whole.open if any(map(self._applies.is_asked, leaves(part))))
        return [self._applies.absent(rule) or replace(self._missing(rule), open=unknown)]

    def _missing(self, rule: Rule) -> Outcome:
        """Say so if all that the report has is the old value, or the limit."""
        if self._lookup.find(subject_of(rule)).values and rule.when != AllOf():
            return Outcome(
                "missing", Message.of("review.lacks_case", name=rule.measure(), condition=Described(rule.when))
            )
        for role in ("existing", "quoted"):
            if values := self._lookup.find(subject_of(rule), role).values:
                reason = Message.of(f"review.only_{role}", value=values[0].quantity)
                return Outcome("missing", reason, evidence=(values[0].evidence,))
        return Outcome("missing", Message.of("review.lacks", name=rule.measure()))


def _sign(value: Value) -> Fraction:
    return Fraction(-1 if value.quantity.value < 0 else 1)


def _is_open(outcome: Outcome) -> bool:
    keys = ("review.which_case", "review.not_comparable")
    return outcome.verdict == "missing" and (
        outcome.value is None or (outcome.reason is not None and outcome.reason.key in keys)
    )
