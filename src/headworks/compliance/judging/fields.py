"""The fields of a structure's profile, and what a person's answers in them say of a rule's conditions."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from headworks.compliance.catalogue import Grade, catalogue
from headworks.compliance.parameters import head_of
from headworks.compliance.rules import ONE
from headworks.compliance.terms import role_of, vocabulary, wording
from headworks.conditions.logic import Comparison, Trait, Truth, agreed, compare
from headworks.messages import HeadworksError
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold, name_key
from headworks.text.quantities import CLASSES, NUMBER, Quantity, in_unit, unit_called

Given = Mapping[str, str | bool]
# 主坝/级别 is a field of that structure alone.
OF_A_STRUCTURE = "/"

# A name that lacks these words may be mistyped, and sets no grade.
_OF_A_GRADE = re.compile(r"级别|等级|等别|类别|烈度|[级类]$|grade|class|category")


class Field(NamedTuple):
    """Conditions that exclude each other share one. It has no `options` if it takes a number, or yes and no."""

    key: str
    name: str
    options: tuple[str, ...] = ()
    is_yes_or_no: bool = False


def grade_named(words: str, unit: str) -> Grade:
    """Return the kind of grade that some words give. With no cue, it is the works' own."""
    return catalogue().grade_in(fold(words), unit) or catalogue().usual_grade(unit)


def grade_of(leaf: Comparison) -> Grade | None:
    if grade := catalogue().grades.get(leaf.term):
        return grade
    if leaf.limit.dimension == NUMBER and "class" in leaf.name.lower():
        return catalogue().usual_grade("级")
    return grade_named(leaf.name, leaf.limit.dimension) if leaf.limit.dimension in CLASSES else None


@lru_cache(maxsize=1 << 13)
def choice_set_of(trait: Trait) -> str:
    """Return the set that a trait is a choice from. 壤土地基 is of the foundation, and 黏性土筑堤 of the fill."""
    said, sets = wording(trait.name), vocabulary().sets
    names = [name for name, chosen in said.choices.items() if role_of(min(chosen)) == "project"]
    about = [name for name in names if (cue := sets[name].about) is None or cue.search(f"{trait.axis} {said.text}")]
    spans = {term[2:4] for term in said.terms if term.kind == "choice"}
    # In 砂砾石层灌浆, the soil only qualifies another thing, and the foundation does not decide it.
    is_more = len(said.words) > 1 or any(
        t.kind == "thing" and t[2:4] not in spans and len(t.name) > 1 for t in said.terms
    )
    if is_more and not said.text.isascii() and not (about and len(said.words) < 3 and not said.things[1:]):
        return ""
    return next(iter(sorted(about or names, key=lambda name: -len(sets[name].options))), "")


def _in_the_language(names: Iterable[str], like: str) -> str:
    return min(names, key=lambda name: name.isascii() != like.isascii())


def option_names(choices: str, like: str) -> tuple[str, ...]:
    return tuple(_in_the_language(names, like) for names in catalogue().choices[choices].values)


@lru_cache(maxsize=1 << 13)
def field_of(leaf: Comparison | Trait) -> Field:
    if isinstance(leaf, Comparison):
        if grade := grade_of(leaf):
            unit = "" if leaf.name.isascii() else grade.unit
            options = tuple(grade.values.get(number, f"{number}{unit}") for number in grade.numbers)
            return Field(f"grade {grade.key}", leaf.name if leaf.name.isascii() else grade.name, options)
        return Field(name_key(leaf.name), leaf.name)
    if choices := choice_set_of(leaf):
        options = option_names(choices, leaf.name)
        names = catalogue().choices[choices].names
        return Field(
            f"choice {choices}", _in_the_language(names, leaf.name) if names else " or ".join(options), options
        )
    return Field(name_key(leaf.name), leaf.name, is_yes_or_no=True)


def _grade_given(name: str, value: str) -> Grade | None:
    amounts = [own.quantity for own in find_quantities(value)]
    if called := catalogue().grade_called(name):
        return called
    if amounts and amounts[0].dimension in CLASSES:
        return grade_named(name, amounts[0].dimension) if _OF_A_GRADE.search(fold(name)) else None
    return grade_named(name, "级") if head_of(wording(name), ONE) == "grade" else None


def key_of(name: str, value: str | bool) -> str:
    """Return the key of the field that a person's answer is for."""
    if isinstance(value, str) and (grade := _grade_given(name, value)):
        return f"grade {grade.key}"
    named = (key for key, own in catalogue().choices.items() if name_key(name) in map(name_key, own.names))
    choices = next(named, "") or choice_set_of(Trait(name if isinstance(value, bool) else value, axis=name))
    return f"choice {choices}" if choices else name_key(name)


def amounts_given(name: str, value: str | bool, leaf: Comparison) -> list[Quantity]:
    """Return the amounts that an answer gives for a comparison, if it is about the same thing."""
    if isinstance(value, bool):
        return []
    amounts = [found.quantity for found in find_quantities(value)]
    if grade := grade_of(leaf):
        named = [Fraction(number) for number, words in grade.values.items() if words == value]
        numbers = named or [own.value for own in amounts]
        is_meant = _grade_given(name, value) == grade or name_key(name) == name_key(leaf.name)
        own = (Quantity(ONE.value * number) for number in numbers if is_meant and number in grade.numbers)
        return [in_unit(amount, unit_called(leaf.limit.unit)) for amount in own]
    return (
        amounts
        if name_key(name) == name_key(leaf.name) or wording(name).features == wording(leaf.name).features
        else []
    )


def truth_given(name: str, value: str | bool, leaf: Comparison | Trait) -> Truth:
    """Return what a person's answer says of one of a rule's conditions, if it bears on it."""
    if isinstance(leaf, Comparison):
        return agreed(compare(amount, leaf.operator, leaf.limit) for amount in amounts_given(name, value, leaf))
    is_named = name_key(name) == name_key(leaf.name)
    if isinstance(value, bool) and (is_named or not value):
        return value if is_named else None
    said, mine, choices = wording(name if isinstance(value, bool) else value), wording(leaf.name), choice_set_of(leaf)
    if choices in said.choices:
        return bool(said.choices[choices] & mine.choices[choices])
    rivals = [wording(rival.name).text for rival in leaf.rivals]
    return said.text == mine.text if said.text in (mine.text, *rivals) else None


def split(name: str, structures: Iterable[str]) -> tuple[str, str]:
    """Return the structure that an answer is for, if it names one, and its field's name."""
    structure, _, rest = name.partition(OF_A_STRUCTURE)
    known = next((own for own in structures if name_key(own) == name_key(structure)), "")
    return (known, rest.strip()) if known and rest else ("", name)


def for_a_structure(given: Given, structure: str, structures: Iterable[str]) -> list[tuple[str, str | bool]]:
    """Return the answers that hold for a structure, its own before those for the whole project."""
    known = list(structures)
    answers = [(*split(name, known), value) for name, value in given.items()]
    answers.sort(key=lambda own: not own[0])
    return [(name, value) for own, name, value in answers if own in ("", structure)]


def rivals_of(name: str, value: str | bool | None, earlier: Given, structures: Iterable[str]) -> list[str]:
    """Return the names of the earlier answers that a new one takes the place of: 岩基 for 土基.

    That it is not one choice leaves standing that it is not another.
    """
    known = list(structures)
    structure, own = split(name, known)
    key = key_of(own, "" if value is None else value)

    def is_a_rival(other_name: str, other: str | bool) -> bool:
        is_of_the_field = split(other_name, known)[0] == structure and key_of(split(other_name, known)[1], other) == key
        return is_of_the_field and not (
            value is False and (other is False or truth_given(other_name, other, Trait(own)) is False)
        )

    return [other_name for other_name, other in earlier.items() if is_a_rival(other_name, other)]


def check_agree(given: Given) -> None:
    """Refuse two answers that make different choices in one field."""
    chosen: dict[tuple[str, str], tuple[str, object]] = {}
    for whole_name, value in given.items():
        structure, _, name = whole_name.rpartition(OF_A_STRUCTURE)
        key = key_of(name, value)
        kind, _, choices = key.partition(" ")
        if value is not False and kind in ("choice", "grade"):
            words = name if value is True else value
            made = (
                wording(words).choices.get(choices)
                if kind == "choice"
                else [own.quantity.ends for own in find_quantities(words)]
            )
            first, earlier = chosen.setdefault((name_key(structure), key), (whole_name, made))
            if earlier != made:
                raise HeadworksError("error.conditions_disagree", first=first, second=whole_name)
