"""What keeps a failure from being sure. A false failure costs a reviewer's trust, so it is left to check instead."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from headworks.compliance.in_force import StandardClause, StandardRule
from headworks.compliance.judging.fitting import other_owner, rings_of
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.judging.phrases import Keys, Part, Rings, coverage, keys_of, only, parts_of
from headworks.compliance.judging.query import subject_of
from headworks.compliance.judging.scope import Scope
from headworks.compliance.parameters import LEVELS
from headworks.compliance.rules import Rule
from headworks.compliance.sheet.entries import Entry, Value
from headworks.compliance.terms import Term, role_of, set_of, vocabulary, wording
from headworks.conditions.logic import leaves
from headworks.messages import Message

# The share of a rule's subject that must stand around the value, for a rule that was checked and for one that was not.
_NAMED = {True: 0.6, False: 0.72}
_OF_A_THING, _OF_ANOTHER_OWNER = 0.55, 0.65
# The same for the words with which a clause opens, and for those of its section's heading in the whole report.
_OF_THE_OPENING, _OF_A_HEADING = 0.45, 0.8
# How many times a value may be off its limit. One that is near it needs fewer of the rule's words.
_NEAR, _FAR_OFF, _OUT_OF_ALL_PROPORTION, _NAMED_IF_NEAR = 1.3, 1.45, 6, 0.7
# A passing value that has this much more of the rule's words is the one meant: the 根部 of a flange, and not its 端部.
_BETTER_NAMED = 0.08
# Nearly any other value would fail an equality, so it needs a better fit.
_OF_AN_EQUALITY = 0.85
_OPENING = re.compile(r"^[^,。;]{2,30}?(?=,|不?[应宜得须]|严禁| shall| should| must)")
# Words of a heading or an opening that narrow nothing.
_OF_ANY_CLAUSE = re.compile(
    r"[\d.]+ ?[a-z级%]*|不?[大小高低少多]于|等于|超过|以[上下]|[当除外]|"
    r"一般|基本|规定|要求|构造|措施|设计|计算|要点|验算|分析|其他|总则|结构|构件|房屋|建筑物?|布置|配置|设置|处理|材料|抗震|下列|"
    r"\b(?:general|requirements?|design|scope|and|other)\b"
)


@lru_cache(maxsize=1 << 12)
def _narrowing(words: str) -> tuple[Part, ...]:
    return parts_of(wording(_OF_ANY_CLAUSE.sub(",", wording(words).text)))


def _in_the_rule(rule: Rule) -> Keys:
    return keys_of(",".join((rule.measure(), *rule.features, *(leaf.name for leaf in leaves(rule.when)))))


def _all_around(entry: Entry) -> Rings:
    """Return an entry's rings, with the farthest counting as much as its own words."""
    return [(keys, 1.0) for keys, _ in rings_of(entry)]


def is_named(rule: Rule, value: Value, scope: Scope, *, is_checked: bool) -> bool:
    """Return whether the rule's words for its subject stand around a value, and those for its property beside it."""
    query, rings, least = subject_of(rule), rings_of(value), _NAMED[is_checked]
    subject, name = wording(rule.subject), wording(rule.property)
    is_listed = query.parameter in vocabulary().known

    def goes_unsaid(term: Term) -> bool:
        is_an_end = set_of(term.name) == "end" and (not query.is_general or bool(value.base))
        is_a_kind = (
            term.kind == "choice" and role_of(term.name) in ("project", "kind") and (is_checked or bool(subject.things))
        )
        return term.name in scope.things or set_of(term.name) == "extreme" or is_an_end or is_a_kind

    of_the_subject = parts_of(
        subject, [term for term in subject.terms if goes_unsaid(term) or term.name == query.parameter]
    )
    of_the_name = parts_of(
        name, [term for term in name.terms if goes_unsaid(term) or (is_listed and term == name.head)]
    )
    things = [
        term
        for term in query.said.terms
        if term.kind == "thing" and term.name in vocabulary().classes and not goes_unsaid(term)
    ]
    anywhere = _all_around(value)
    return (
        (is_listed or len(query.said.letters) > 1)
        and _is_mostly_there(of_the_subject, anywhere, least)
        and _is_mostly_there(of_the_name, [*anywhere[:2], *rings[2:]] if value.is_in_a_table else anywhere[:2], least)
        and all(coverage(only(query.said, [thing]), anywhere) > _OF_A_THING for thing in things[-2:])
        and other_owner(query, value, scope) <= (_OF_ANOTHER_OWNER if query.things or rule.subject else 1)
    )


def _is_mostly_there(parts: Sequence[Part], rings: Rings, least: float) -> bool:
    """One character may always be missing."""
    weight, found = sum(part.weight for part in parts), coverage(parts, rings)
    return found >= least or (1 - found) * weight <= 1


def _times_off(outcome: Outcome) -> Fraction:
    """Return how many times a value is its limit, or the limit the value. A level has no such measure, and gets 1."""
    value, limit = outcome.value, outcome.limit
    if not value or not limit or value.base or value.parameter in ("permeability", "elevation", *LEVELS):
        return Fraction(1)
    nearest = min(limit.ends, key=lambda end: abs(end - value.quantity.value))
    smaller, larger = sorted((abs(value.quantity.value), abs(nearest)))
    return larger / smaller if smaller else Fraction(1)


def _is_of_something_else(
    rule: Rule, outcome: Outcome, others: Sequence[Outcome], scope: Scope, *, is_checked: bool
) -> bool:
    """Designs mostly fail by a little. A value that is far off, where another passes, is more likely misplaced."""
    value, times = outcome.value, _times_off(outcome)
    if value is None:
        subject = parts_of(wording(rule.subject), [t for t in wording(rule.subject).terms if t.name in scope.things])
        around = _all_around(outcome.entry) if outcome.entry else []
        return bool(around) and not is_checked and not _is_mostly_there(subject, around, _OF_A_THING)
    words = parts_of(subject_of(rule).said)
    passing = [coverage(words, _all_around(own.value)[:2]) for own in others if own.value and not own.failed]
    if max(passing, default=0) > coverage(words, _all_around(value)[:2]) + _BETTER_NAMED:
        return True
    if times > _OUT_OF_ALL_PROPORTION or (times > _FAR_OFF and any(own.verdict == "pass" for own in others)):
        return True
    has_a_sound_neighbour = any(
        own.value and not own.failed and (own.value.place[:2], own.value.name) == (value.place[:2], value.name)
        for own in others
    )
    named = coverage(words, _all_around(value))
    if has_a_sound_neighbour and times <= _NEAR and named >= _NAMED_IF_NEAR:
        return False
    return not is_named(rule, value, scope, is_checked=is_checked)


def _is_a_range(outcome: Outcome) -> bool:
    return outcome.limit is not None and outcome.limit.high is not None


def _is_only_rounded(rule: Rule, outcome: Outcome) -> bool:
    """540 mm is two thirds of 800 mm as nearly as anyone builds."""
    if not outcome.value or not outcome.limit or rule.operator != "=" or not outcome.used:
        return False
    return abs(outcome.value.quantity.value - outcome.limit.value) <= Fraction(1, 50) * abs(outcome.limit.value)


def _is_in_its_scope(clause: StandardClause, rule: Rule, outcome: Outcome, scope: Scope) -> bool:
    """A rule that nobody has checked may have lost the scope that its headings or its clause's opening give it."""
    own = _in_the_rule(rule) | keys_of(clause.standard)
    if any(
        coverage(_narrowing(heading), [(own, 1.0), (scope.keys, 1.0)]) < _OF_A_HEADING for heading in clause.headings
    ):
        return False
    opening = _OPENING.match(wording(clause.text[:80]).text)
    own |= scope.things
    parts = [part for part in _narrowing(opening[0]) if coverage([part], [(own, 1.0)]) < 1] if opening else []
    return len(parts) < 3 or outcome.entry is None or coverage(parts, rings_of(outcome.entry)) >= _OF_THE_OPENING


def doubt_about(
    clause: StandardClause, entry: StandardRule, outcome: Outcome, others: Sequence[Outcome], scope: Scope
) -> Message | None:
    """Return why a failure is not sure, if it is not. `others` are the clause's comparisons of the same measure."""
    rule = entry.rule
    is_checked = clause.check is not None or entry.corrected or scope.is_in_an_excerpt
    is_pointed_at = outcome.value is not None and outcome.value.given_by is not None
    if not is_pointed_at and _is_of_something_else(rule, outcome, others, scope, is_checked=is_checked):
        return Message.of("review.doubtful")
    if outcome.is_shaky:
        return Message.of("review.shaky_condition")
    if _is_only_rounded(rule, outcome):
        return Message.of("review.rounded")
    if is_pointed_at:
        return None
    # Where a standard gives a coefficient, or the intensity of a county, a tagger reads an equality.
    is_a_datum = rule.operator == "=" and outcome.value is not None and not _is_a_range(outcome)
    if is_checked:
        return Message.of("review.doubtful") if is_a_datum and outcome.fit < _OF_AN_EQUALITY else None
    if is_a_datum or not _is_in_its_scope(clause, rule, outcome, scope):
        return Message.of("review.other_scope")
    return None
