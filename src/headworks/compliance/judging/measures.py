"""The verdicts of a rule on a value: one for each part and load case that the report has a value for."""

from dataclasses import replace

from headworks.compliance.judging.applicability import Applicability
from headworks.compliance.judging.arithmetic import Arithmetic, Worked, meets
from headworks.compliance.judging.lookup import Lookup
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.report.values import Value
from headworks.compliance.rules import ONE, Rule
from headworks.compliance.terms import wording
from headworks.conditions.logic import Operator, Truth, agreed, any_of
from headworks.messages import Message
from headworks.text.quantities import Quantity


def amount_like(rule: Rule) -> Quantity | None:
    """An amount of the kind that the rule is about, if its limit shows one."""
    constant = next((addend.amount for addend in rule.limits[0] if not addend.name), None)
    return constant and Quantity(
        ONE.value, constant.dimension, constant.unit if constant.unit in (":", "年一遇") else ""
    )


def phrase_of(rule: Rule) -> str:
    """衬砌顶应高出水位 is about the top's elevation, though it does not say so."""
    names = [wording(addend.name) for addend in rule.limits[0] if addend.name]
    is_a_level = any(
        name.head.name.endswith(("_level", "elevation")) if name.head else "end" in name.choices for name in names
    )
    if wording(rule.measure()).head or not names:
        return rule.measure()
    return f"{rule.measure()} 高程" if is_a_level else rule.measure()


class MeasureJudge:
    def __init__(self, lookup: Lookup, applicability: Applicability) -> None:
        self._lookup, self._applies, self._arithmetic = lookup, applicability, Arithmetic(lookup)

    def _compared(self, rule: Rule, operator: Operator, value: Value) -> Outcome:
        shown = Outcome(
            "missing",
            found=f"{value.bound or ''}{value.quantity}",
            case=" ".join(value.around.split()) * bool(value.evidence.locator.table),
            evidence=(value.evidence,),
            value=value,
        )
        results: list[tuple[Truth, Worked]] = []
        for limit in rule.limits:
            readings, lacking = self._arithmetic.readings(limit, value)
            if lacking:
                return replace(shown, reason=Message.of("review.lacks", name="、".join(lacking)))
            truths = [meets(value.quantity, value.bound, operator, reading.total) for reading in readings]
            if len(set(truths)) > 1:
                used = tuple(v.evidence for reading in readings for v in reading.used)
                return replace(
                    shown,
                    reason=Message.of("review.several", name="、".join(a.name for a in limit if a.name)),
                    evidence=(value.evidence, *used),
                )
            results += [(agreed(truths), readings[0])] if readings else []
        truth = any_of(truth for truth, _ in results) if results else None
        if truth is None:
            return replace(shown, reason=Message.of("review.not_comparable"))
        worked = next(worked for result, worked in results if result == truth)
        sign = "=" if operator == "in" else operator
        sum_shown = f"{worked.text} = " * (worked.text != str(worked.total))
        return replace(
            shown,
            verdict="pass" if truth else "fail",
            required=f"{sign} {worked.total}",
            working=f"{shown.found} {sign if truth else _DENIED[sign]} {sum_shown}{worked.total}",
            evidence=(value.evidence, *(used.evidence for used in worked.used)),
            limit=worked.total,
            used=worked.used,
            failed=not truth,
        )

    def outcomes(self, rule: Rule, operator: Operator) -> list[Outcome]:
        named = self._lookup.find(phrase_of(rule), amount_like(rule))
        values, of_other_kinds = (
            [v for v in named.values if v not in named.doubtful] or named.values,
            named.of_other_kinds,
        )
        names = [wording(addend.name).features - {"elevation"} for addend in rule.limits[0] if addend.name]
        stated = [value for value in values if not value.base or wording(value.base).features - {"elevation"} in names]
        found: dict[object, Outcome] = {}
        for value in stated or values:
            verdict = self._applies.to_value(rule, value)
            if verdict.truth is False:
                continue
            outcome = self._offset(rule, operator, value) if value.base else self._compared(rule, operator, value)
            outcome = verdict.applied(outcome)
            if value in named.doubtful and outcome.verdict in ("pass", "fail"):
                outcome = replace(outcome, verdict="manual", reason=Message.of("review.doubtful"))
            # A value that the report repeats is one finding.
            found.setdefault(
                (outcome.verdict, outcome.working, outcome.found, value.owners[-1:], outcome.case), outcome
            )
        sure = [
            outcome for outcome in found.values() if outcome.reason is None or outcome.reason.key != "review.which_case"
        ]
        if found:
            return sure or list(found.values())
        whole = self._applies.to_project(rule)
        if whole.truth is False:
            return [whole.not_applicable()]
        if of_other_kinds or (values and whole.truth is None and not whole.has_cases):
            other = (of_other_kinds or values)[0]
            return [Outcome("not_applicable", Message.of("review.other_kind"), evidence=(other.evidence,))]
        return [self._applies.absent(rule) or self._missing(rule)]

    def _offset(self, rule: Rule, operator: Operator, value: Value) -> Outcome:
        """A height above the very level that the rule names needs no level; any other is first made absolute."""
        limit = rule.limits[0]
        names = [wording(addend.name) for addend in limit if addend.name]
        base = wording(value.base)
        if len(names) == 1 and len(limit) == 2 and names[0].features - {"elevation"} == base.features - {"elevation"}:
            return self._compared(replace(rule, limits=(tuple(a for a in limit if not a.name),)), operator, value)
        absolute = self._arithmetic.absolute(value)
        return (
            self._compared(rule, operator, absolute)
            if absolute
            else Outcome("missing", Message.of("review.lacks", name=value.base), evidence=(value.evidence,))
        )

    def _missing(self, rule: Rule) -> Outcome:
        """Say so if all that the report has is the old value, or the limit."""
        for role in ("existing", "quoted"):
            if values := self._lookup.find(phrase_of(rule), amount_like(rule), role).values:
                return Outcome(
                    "missing",
                    Message.of(f"review.only_{role}", value=values[0].quantity),
                    evidence=(values[0].evidence,),
                )
        return Outcome("missing", Message.of("review.lacks", name=rule.measure()))


_DENIED = {"≥": "<", ">": "≤", "≤": ">", "<": "≥", "=": "≠"}
