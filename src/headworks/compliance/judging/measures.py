"""The verdicts of a rule on a value: one for each part and load case that the structure has a value for."""

import re
from dataclasses import replace
from fractions import Fraction

from headworks.compliance.judging.applicability import Applicability, is_of_the_profile
from headworks.compliance.judging.arithmetic import MOST_READINGS, Arithmetic, Worked, are_of_several_cases, meets
from headworks.compliance.judging.lookup import CERTAIN, Found, Lookup
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.judging.phrases import coverage, keys_of, parts_of
from headworks.compliance.judging.query import addend_of, subject_of
from headworks.compliance.judging.traits import is_a_case
from headworks.compliance.parameters import LEVELS
from headworks.compliance.rules import ONE, Addend, Rule
from headworks.compliance.sheet.entries import Value
from headworks.compliance.sheet.marks import Standing
from headworks.compliance.terms import wording
from headworks.conditions.logic import AllOf, Operator, Trait, Truth, agreed, any_of, leaves
from headworks.conditions.wording import Described
from headworks.messages import Message
from headworks.text.folding import fold
from headworks.text.quantities import NUMBER, Quantity, in_unit, unit_called

_DENIED = {"≥": "<", ">": "≤", "≤": ">", "<": "≥", "=": "≠"}
# A verdict needs this fit of every value that it rests on. With less, it is shown to a person.
_NEEDED = {"pass": CERTAIN, "fail": 0.62}
# Nor does a value fail if another fits this much better.
_LEAD = 0.12
# A value that is not taken, but fits this well and would fail, keeps the others from passing unseen.
_SUSPECT = 0.55
_SAME_BASE = 0.7
_QUOTING = re.compile(r"规范|规程|[上下]限|限值|\b(?:code|standard|specification|limits?|target)\b")
_DOUBTFUL = Message.of("review.doubtful")


def _as_the_limit_has_it(amount: Quantity, rule: Rule) -> Quantity:
    constants = [addend.amount for limit in rule.limits for addend in limit if not addend.name]
    if any(own.unit == "%" for own in constants) and not amount.unit and amount.value > 1:
        return in_unit(amount, unit_called("%"))
    is_counted = {amount.dimension, *(own.dimension for own in constants)} <= {NUMBER, "count", "times"}
    return replace(amount, dimension=constants[0].dimension) if constants and is_counted else amount


def _is_open(outcome: Outcome) -> bool:
    is_unusable = outcome.reason is not None and outcome.reason.key in ("review.which_case", "review.not_comparable")
    return outcome.verdict == "missing" and (outcome.value is None or is_unusable)


def _only_repeats_the_limit(value: Value, outcome: Outcome) -> bool:
    """A bound that is the limit itself, in a sentence that speaks of the standard, would pass against itself."""
    is_the_limit = outcome.limit is not None and outcome.limit.value == value.quantity.value
    return bool(value.bound) and is_the_limit and value.given_by is None and bool(_QUOTING.search(fold(value.sentence)))


class MeasureJudge:
    def __init__(self, lookup: Lookup, arithmetic: Arithmetic, applicability: Applicability) -> None:
        self._lookup, self._arithmetic, self._applies = lookup, arithmetic, applicability

    def _compared(self, rule: Rule, operator: Operator, value: Value, amount: Quantity) -> Outcome:
        amount = _as_the_limit_has_it(amount, rule)
        found = f"{value.bound or ''}{amount}"
        shown = Outcome("missing", found=found, quotes=(value.quote,), entry=value)
        results: list[tuple[Truth, Worked]] = []
        for limit in rule.limits:
            readings, lacking = self._arithmetic.readings(limit, value)
            if lacking:
                return replace(shown, reason=Message.of("review.lacks", name="、".join(lacking)))
            truths = [meets(amount, value.bound, operator, reading.total) for reading in readings]
            if len(readings) <= MOST_READINGS and are_of_several_cases(readings, value) and False in truths:
                # One crest must meet the limit of every load case.
                readings, truths = [own for own, truth in zip(readings, truths, strict=True) if truth is False], [False]
            if len(readings) > MOST_READINGS or len(set(truths)) > 1:
                used = [own.cited for reading in readings for own in reading.used][:MOST_READINGS]
                reason = Message.of("review.several", name="、".join(addend.name for addend in limit if addend.name))
                return replace(
                    shown, verdict="manual", reason=reason, quotes=(value.quote, *used), failed=False in truths
                )
            # Of several readings that agree, the one that leaves the least margin is shown.
            nearest = sorted(readings, key=lambda own: abs(own.total.value - amount.value))
            results += [(agreed(truths), nearest[0])] if readings else []
        truth = any_of(truth for truth, _ in results) if results else None
        if truth is None:
            return replace(shown, reason=Message.of("review.not_comparable"))
        worked = next(worked for result, worked in results if result == truth)
        sign = "=" if operator == "in" else operator
        is_a_range = sign == "=" and worked.total.high is not None
        said = ("∈" if truth else "∉") if is_a_range else sign if truth else _DENIED[sign]
        sum_shown = "" if worked.text == str(worked.total) else f"{worked.text} = "
        return replace(
            shown,
            verdict="pass" if truth else "fail",
            required=f"{sign} {worked.total}",
            working=f"{found} {said} {sum_shown}{worked.total}",
            quotes=(value.quote, *(used.cited for used in worked.used)),
            limit=worked.total,
            used=worked.used,
            fit=worked.fit,
            failed=not truth,
        )

    def _relative(self, rule: Rule, operator: Operator, value: Value) -> Outcome:
        """A height above the very level that the rule names needs no level. Any other is first made absolute."""
        limit, amount = rule.limits[0], value.quantity
        named, constants = [own for own in limit if own.name], tuple(own for own in limit if not own.name)
        base = wording(named[0].name) if len(named) == 1 else None
        parts = parts_of(base, [term for term in base.terms if term.name == "elevation"]) if base else ()
        is_from_the_same = bool(parts) and coverage(parts, [(keys_of(value.base), 1.0)]) >= _SAME_BASE
        if is_from_the_same and amount.dimension == "length" and named[0].amount == ONE:
            nought = (Addend(replace(amount, value=Fraction(0), high=None)),)
            return self._compared(replace(rule, limits=(constants or nought,)), operator, value, amount)
        if is_from_the_same and amount.dimension != "length" and not constants:
            factor = replace(named[0].amount, dimension=amount.dimension, unit=amount.unit)
            return self._compared(replace(rule, limits=((Addend(factor),),)), operator, value, amount)
        query = subject_of(rule)
        if (
            not named
            and query.parameter not in ("elevation", *LEVELS)
            and constants[0].amount.dimension == amount.dimension
        ):
            return self._compared(rule, operator, value, amount.times(Fraction(-1 if amount.value < 0 else 1)))
        if absolute := self._arithmetic.absolute(value):
            outcome = self._compared(rule, operator, value, absolute.value.quantity)
            return replace(outcome, fit=min(outcome.fit, absolute.fit))
        return Outcome("missing", Message.of("review.lacks", name=value.base), quotes=(value.quote,))

    def _once_compared(self, rule: Rule, operator: Operator, value: Value) -> Outcome:
        """No condition bears on the arithmetic, so the lookup keeps it through a reviewer's corrections."""
        if (key := (rule.measure(), operator, rule.limits, value)) not in self._lookup.compared:
            self._lookup.compared[key] = (
                self._relative(rule, operator, value)
                if value.base
                else self._compared(rule, operator, value, value.quantity)
            )
        return self._lookup.compared[key]

    def _judged(self, rule: Rule, operator: Operator, value: Value, named: Found) -> Outcome | None:
        applies = self._applies.to(rule, value)
        if applies.truth is False:
            return None
        compared = self._once_compared(rule, operator, value)
        if _only_repeats_the_limit(value, compared):
            return replace(
                compared, verdict="missing", reason=Message.of("review.only_allowable", value=value.quantity)
            )
        outcome = applies.applied(compared)
        outcome = replace(outcome, fit=min(named.fits[value], outcome.fit))
        is_second_best = named.fits[value] < max(named.fits.values()) - _LEAD
        if (outcome.verdict == "fail" and is_second_best) or outcome.fit < _NEEDED.get(outcome.verdict, 0):
            return replace(outcome, verdict="manual", reason=_DOUBTFUL)
        return outcome

    def _is_an_addend(self, rule: Rule, value: Value, named: Found) -> bool:
        """Where a rule sets one width against another, a value is taken for the side that it fits better."""
        addends = (addend_of(addend, value.quantity) for limit in rule.limits for addend in limit if addend.name)
        return not value.base and any(self._lookup.find(own).fits.get(value, 0) > named.fits[value] for own in addends)

    def _weighed(self, rule: Rule, operator: Operator, named: Found) -> list[Outcome]:
        values = [value for value in named.values if not self._is_an_addend(rule, value, named)]
        judged = [outcome for value in values if (outcome := self._judged(rule, operator, value, named))]
        if judged and all(outcome.limit and not outcome.failed for outcome in judged):
            suspects = (
                own for own in named.also if named.fits[own] >= _SUSPECT and not self._is_an_addend(rule, own, named)
            )
            outcomes = (self._judged(rule, operator, value, named) for value in suspects)
            judged += [
                replace(o, verdict="manual", reason=_DOUBTFUL) for o in outcomes if o and o.failed and not o.open
            ]
        if operator == "=" and any(outcome.verdict == "pass" for outcome in judged):
            # One thing cannot equal two values, so the others are most likely of something else.
            judged = [replace(o, verdict="manual", reason=_DOUBTFUL) if o.verdict == "fail" else o for o in judged]
        # A value that cannot be used gives way to one that can.
        usable = [own for own in judged if not _is_open(own) or (own.failed and own.fit >= CERTAIN)] or judged
        if any(outcome.verdict in ("pass", "fail") for outcome in usable):
            usable = [
                own
                for own in usable
                if own.verdict in ("pass", "fail") or own.failed or (own.fit >= _NEEDED["fail"] and own.open)
            ]
        return usable

    def outcomes(self, rule: Rule, operator: Operator) -> list[Outcome]:
        named = self._lookup.find(subject_of(rule))
        usable = self._weighed(rule, operator, named)
        # A value that the report repeats is one finding.
        distinct = {
            (
                o.verdict,
                o.working,
                o.found,
                o.value
                and (
                    o.value.owned_by.things[-1:],
                    o.value.case,
                    o.value.row if o.value.case or o.value.qualifiers else "",
                ),
            ): o
            for o in reversed(usable)
        }
        if distinct:
            reason = Message.of("review.lacks", name=rule.measure())
            gaps = dict.fromkeys(gap for outcome in usable if outcome.value for gap in outcome.value.gaps)
            return [*reversed(distinct.values()), *(Outcome("missing", reason, quotes=(gap,)) for gap in gaps)]
        whole = self._applies.to(rule)
        if whole.truth is False:
            return [whole.not_applicable()]
        has_cases = any(isinstance(leaf, Trait) and is_a_case(leaf) for leaf in leaves(rule.when))
        sure = [
            own for own in named.values if named.fits[own] >= CERTAIN and self._applies.to(rule, own).truth is False
        ]
        if sure and not has_cases:
            return [Outcome("not_applicable", Message.of("review.other_kind"), quotes=(sure[0].quote,))]
        unknown = tuple(part for part in whole.open if any(map(is_of_the_profile, leaves(part))))
        return [self._applies.absent(rule) or replace(self._missing(rule, named), open=unknown)]

    def _missing(self, rule: Rule, named: Found) -> Outcome:
        """Say so if all that the report has is the old value, or the limit."""
        if named.values and rule.when != AllOf():
            reason = Message.of("review.lacks_case", name=rule.measure(), condition=Described(rule.when))
            return Outcome("missing", reason)
        standings: tuple[Standing, ...] = ("deferred", "existing", "allowable", "rejected")
        for standing in standings:
            other = self._lookup.find(subject_of(rule), (standing,))
            if values := [own for own in other.values if other.fits[own] >= CERTAIN]:
                reason = Message.of(f"review.only_{standing}", value=values[0].quantity)
                return Outcome("missing", reason, quotes=(values[0].quote,))
        return Outcome("missing", Message.of("review.lacks", name=rule.measure()), is_silent=True)
