"""A structure's profile: the few conditions that most of its verdicts turn on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from headworks.compliance.judging import fields
from headworks.compliance.judging.applicability import Leaf
from headworks.compliance.judging.facts import Answer
from headworks.compliance.judging.outcome import Outcome
from headworks.conditions.logic import leaves

MOST_FIELDS = 12
# A field counts once for each rule that asks for it, and this much more for each failure that waits on it or needs it.
_OF_A_FAILURE, _OF_A_CHOICE = 8, 3


class Filled(NamedTuple):
    """`value` is None if it is unknown."""

    field: fields.Field
    value: str | bool | None
    answer: Answer


def _filled(field: fields.Field, answers: Sequence[Answer]) -> Filled:
    best = max(answers, key=lambda own: (own.is_given, bool(own.found), own.truth is not None))
    if field.is_yes_or_no:
        return Filled(field, best.truth, best)
    return Filled(field, best.found or None, best if best.found or best.is_given else Answer(None))


def profile_of(asked: Sequence[tuple[Leaf, Answer]], outcomes: Sequence[Outcome]) -> Iterator[Filled]:
    """Yield those that a person gave, and then the weightiest of the others."""
    weights, answers, found = Counter[str](), dict[str, list[Answer]](), dict[str, fields.Field]()
    for leaf, answer in asked:
        field = fields.field_of(leaf)
        found.setdefault(field.key, field)
        answers.setdefault(field.key, []).append(answer)
        weights[field.key] += _OF_A_CHOICE if field.options and answer.truth is not None else 1
    for outcome in (own for own in outcomes if own.failed):
        for key in {fields.field_of(leaf).key for part in outcome.open for leaf in leaves(part)} & found.keys():
            weights[key] += _OF_A_FAILURE
    given = [key for key in found if any(own.is_given for own in answers[key])]
    others = [key for key, _ in weights.most_common() if key not in given][: max(MOST_FIELDS - len(given), 0)]
    for key in sorted((*given, *others), key=lambda own: (not found[own].options, found[own].is_yes_or_no)):
        yield _filled(found[key], answers[key])
