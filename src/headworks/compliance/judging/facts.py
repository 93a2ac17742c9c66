"""Whether a condition holds of a structure: as a person says, or else as the report does."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

from headworks.compliance.catalogue import Grade, catalogue
from headworks.compliance.judging import fields, traits
from headworks.compliance.judging.lookup import CERTAIN, Lookup
from headworks.compliance.judging.mentions import PLAIN, Mention, Mentions, is_temporary
from headworks.compliance.judging.phrases import are_alike
from headworks.compliance.judging.query import condition_of
from headworks.compliance.judging.scope import Scope
from headworks.compliance.sheet.entries import SURE, Entry, Feature, Quote, Value
from headworks.compliance.standard.preconditions import is_a_threshold_in_words
from headworks.compliance.terms import Wording, role_of, set_of, vocabulary, wording
from headworks.conditions.logic import Comparison, Trait, Truth, agreed, compare
from headworks.text.folding import fold
from headworks.text.quantities import CLASSES, NUMBER, Quantity, in_unit, unit_called

# These are so of a whole site, whichever structure the report says them of.
_OF_THE_SITE = (
    "project_rank",
    "intensity",
    "site",
    "environment",
    "road",
    "load",
    "climate",
    "terrain",
    "waters",
    "scale",
)
_OF_THE_MAIN_WORKS = re.compile("主要|主体|永久|级别|main|principal")


@dataclass(frozen=True)
class Answer:
    """`found` is the value or the choice that it rests on. `quote` is None where a person gave it, or nothing did.

    It `is_shaky` if it holds of some of the structure's values only, or was said of no one structure among several.
    """

    truth: Truth
    quote: Quote | None = None
    found: str = ""
    is_given: bool = False
    is_shaky: bool = False


def _holds_in_part(leaf: Comparison, amount: Quantity) -> bool:
    return any(compare(replace(amount, value=end, high=None), leaf.operator, leaf.limit) for end in amount.ends)


def grade_in(value: Value) -> Grade | None:
    """Return the kind of grade that a value is. The reader's words for it come before those of its clause."""
    unit = value.quantity.dimension if value.quantity.dimension in CLASSES else "级"
    if value.parameter == "intensity":
        return catalogue().grades["intensity"]
    if value.quantity.dimension not in CLASSES and not (
        value.parameter == "grade" and value.quantity.dimension == NUMBER
    ):
        return None
    clause, start = fold(value.clause), max(value.clause.find(value.written), 0)
    near = clause[max(start - 8, 0) : start + len(value.written) + 3]
    own = catalogue().grade_in(value.said.text, unit)
    is_plain = own is None or own == catalogue().usual_grade(unit)
    return (
        (catalogue().grade_in(near, unit, min(start, 8), min(start, 8) + len(value.written)) if is_plain else None)
        or own
        or catalogue().usual_grade(unit)
    )


def _is_of_the_grade(value: Value, grade: Grade) -> bool:
    """A bare 类 may be of any kind."""
    own = grade_in(value)
    is_any_class = own is not None and own.unit == grade.unit == "类" and catalogue().usual_grade("类") in (own, grade)
    return (own == grade or is_any_class) and value.quantity.value in grade.numbers and not value.base


def _as_a_grade(value: Value, leaf: Comparison) -> Quantity:
    return in_unit(Quantity(value.quantity.value, high=value.quantity.high), unit_called(leaf.limit.unit))


class _Weight(NamedTuple):
    """How much an entry counts. `nearness` is 2 if its clause is on the matter, and 1 if only its sentence is."""

    nearness: int
    names_its_structure: bool
    is_a_feature: bool


class Reading:
    """What the report says of one structure. It does not change with what people answer, and so is worked out once."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.lookup, self.mentions = scope, Lookup(scope), Mentions(scope)
        self._comparison, self._of_a_trait, self.kind = cache(self._compared), cache(self._trait), cache(self._kind)
        self._chosen, self._graded = cache(self._choice_in), cache(self._grades)

    def with_values(self, pointed: Sequence[Value]) -> "Reading":
        """Return a reading that has people's values too. It shares all that they do not bear on."""
        other = copy(self)
        other.lookup = Lookup(self.scope, pointed, self.lookup)
        other._comparison = cache(other._compared)
        return other

    @cached_property
    def _all_grades(self) -> list[Value]:
        return [own for own in self.scope.sheet.values if own.is_adopted and own.certainty >= SURE and grade_in(own)]

    def _grades(self, key: str) -> list[Value]:
        """Return the structure's own grade; or else the project's; or else, of a site, that of any structure."""
        scope, grade = self.scope, catalogue().grades[key]
        found = [value for value in self._all_grades if _is_of_the_grade(value, grade)]
        if key == "works":
            classes = vocabulary().classes
            found = [
                v
                for v in found
                if not any(t in classes and t not in scope.things for t in v.said.things) or v.structure
            ]
        if key == "intensity":
            found = [value for value in found if re.search("设[计防]|design", value.name)] or found
        own = [value for value in found if value.structure == scope.structure]
        own = [value for value in own if not value.owned_by.things] or own
        shared = [value for value in found if not value.structure]
        of_the_host = [value for value in found if scope.host and value.structure == scope.host.structure]
        # A structure that the report gives no grade of has that of the others, if they all have the same.
        others = [value for value in found if key in _OF_THE_SITE or value.structure in scope.siblings]
        others = others if key in _OF_THE_SITE and len({value.quantity for value in others}) == 1 else []
        found = own or shared or of_the_host or others
        main = [value for value in found if _OF_THE_MAIN_WORKS.search(value.said.text)] if key == "works" else []
        return found if grade.unit == "类" else (main or found)[:1]

    def beside(self, leaf: Comparison, value: Value) -> Truth:
        """Return what a value's own row or sentence says of a comparison, or the row of that name in another table."""
        if grade := fields.grade_of(leaf):
            line = self.scope.sheet.by_line.get(value.place, ())
            own = [
                v
                for v in line
                if v is not value and v.is_adopted and v.structure == value.structure and _is_of_the_grade(v, grade)
            ]
            own = [
                v for v in own if value.is_in_a_table or v.clause == value.clause or set(v.owners) & set(value.owners)
            ]
            keyed = [
                found.quantity
                for found in traits.grades_among(value)
                if found.quantity.dimension == leaf.limit.dimension
                and fields.grade_named(found.words, grade.unit) in (grade, catalogue().usual_grade("类"))
            ]
            return agreed(
                compare(amount, leaf.operator, leaf.limit) for amount in keyed or [_as_a_grade(v, leaf) for v in own]
            )
        values = [own for own in self.lookup.find(condition_of(leaf)).values if not own.base]
        near = [own for own in values if own.place == value.place]
        near = [own for own in near if set(own.qualifiers) & set(value.qualifiers)] or near
        near = near or [own for own in values if own.qualifiers and own.qualifiers == value.qualifiers]
        return agreed(_holds_in_part(leaf, own.quantity) for own in near)

    def _compared(self, leaf: Comparison) -> Answer:
        """Of several values, any may meet it. It is false only on values that are surely the ones meant."""
        if fields.choice_set_of(Trait(leaf.name)) and (kind := self._trait(Trait(leaf.name))).truth is False:
            return kind
        if grade := fields.grade_of(leaf):
            amounts = [(value, _as_a_grade(value, leaf)) for value in self._graded(grade.key)]
        else:
            named = self.lookup.find(condition_of(leaf))
            amounts = [(own, own.quantity) for own in named.values if not own.base and named.fits[own] >= CERTAIN]
            # The height of a dam is its greatest.
            greatest = [pair for pair in amounts if "最大" in pair[0].name and "最" not in leaf.name]
            amounts = greatest or amounts
        meeting = [pair for pair in amounts if _holds_in_part(leaf, pair[1])]
        first = next(iter(meeting or amounts), None)
        is_mixed = (0 < len(meeting) < len(amounts) and leaf.limit.dimension != "length") or 0 < len(meeting) < len(
            amounts
        ) / 2
        return Answer(bool(meeting), first[0].cited, str(first[1]), is_shaky=is_mixed) if first else Answer(None)

    def _naming(self, option: str, choices: str, scope: Scope) -> Iterator[tuple[_Weight, Entry]]:
        """Yield each entry that names a choice, with how much it counts."""
        about = vocabulary().sets[choices].about
        entries: Sequence[Entry] = (*scope.features.having([option]), *scope.clauses.having([option]))
        for entry in (own for own in entries if own.is_adopted and own.certainty >= SURE and not is_temporary(own)):
            is_a_feature = isinstance(entry, Feature)
            words = entry.words if isinstance(entry, Feature) else entry.clause
            if option in wording(words).choices.get(choices, ()) and (not isinstance(entry, Feature) or entry.is_there):
                near = fold(",".join((*entry.owners, entry.clause)))
                rank = 2 if about is None or about.search(near) else 1 if about.search(fold(entry.sentence)) else 0
                is_the_title = entry is scope.sheet.title and not scope.siblings
                yield _Weight(rank, bool(entry.structure) or is_the_title, is_a_feature or is_the_title), entry

    def _choice_in(self, choices: str, is_about_it: bool) -> dict[str, Entry]:
        """Return the choices that the entries which count most make, each with its first entry."""
        options, scope = vocabulary().sets[choices].options, self.scope
        scopes = [scope, *([scope.host] if scope.host else [])]
        scopes += scope.neighbours() if choices in _OF_THE_SITE else []
        for own in scopes:
            named = [(rank, option, entry) for option in options for rank, entry in self._naming(option, choices, own)]
            named = [one for one in named if one[0].nearness or not is_about_it]
            top = max((rank for rank, _, _ in named), default=None)
            counts = Counter(option for rank, option, _ in named if rank == top)
            if counts:
                return {
                    o: entry
                    for rank, o, entry in reversed(named)
                    if rank == top and 3 * counts[o] > max(counts.values())
                }
        return {}

    def _kind(self, choice: str, thing: str) -> Answer:
        """Return whether the structure's thing is of a kind: 矩形[槽身], [槽身]为矩形."""
        said: dict[bool, Entry] = {}
        is_the_structure = any(are_alike(own, thing) for own in self.scope.things)
        if is_the_structure and choice in wording(self.scope.structure).features:
            return Answer(True)
        for option in vocabulary().sets[set_of(choice)].options:
            for feature in self.scope.features.having([option]):
                # In 护坡采用混凝土板, the slab is the 护坡.
                things = (*feature.said.things[-1:], *feature.owned_by.things[-1:])
                things = things or (tuple(self.scope.things) if option == choice else ())
                is_stated = feature.is_adopted and feature.is_there and feature.certainty >= SURE
                if is_stated and option in feature.said.features and any(are_alike(own, thing) for own in things):
                    said.setdefault(option == choice, feature)
        return Answer(True in said, said[True in said].quote) if said else Answer(None)

    def _choice(self, trait: Trait, choices: str) -> Answer:
        about, mine = vocabulary().sets[choices].about, wording(trait.name).choices[choices]
        chosen = self._chosen(
            choices, bool(about and (about.search(f"{trait.axis} {trait.name}") or choices == "cohesion"))
        )
        if not chosen:
            return Answer(None)
        is_mixed = not chosen.keys() <= mine and bool(chosen.keys() & mine) and choices in ("foundation", "climate")
        first = min(chosen, key=lambda option: option not in mine)
        found = "、".join(
            fields.option_names(choices, trait.name)[int(own.partition(":")[2])] for own in sorted(chosen)
        )
        return Answer(None if is_mixed else first in mine, chosen[first].quote, found)

    def _mentioned(self, wanted: Wording) -> Answer:
        """A feature outweighs a mention in passing. A thing that was only weighed and dropped is not there."""
        is_negative = any(term.denied for term in wanted.terms)
        sure = [own for own in self.mentions.features(wanted) if own.is_sure and not is_temporary(own.entry)]
        current = [own for own in sure if own.entry.is_adopted]
        current = [own for own in current if self.scope.is_its_own(own.entry)] or current
        passing = [own for own in self.mentions.clauses(wanted) if own.is_sure and own.entry.is_adopted]
        dropped = [Mention(own.entry, is_negative, own.fit) for own in sure if own.entry.standing == "rejected"]
        best = max(current, key=lambda own: own.is_there != is_negative, default=None)
        best = best or next(iter([own for own in passing if own.is_there != is_negative] or dropped), None)
        is_shaky = best is not None and not self.scope.is_its_own(best.entry)
        return Answer(best.is_there, best.entry.quote, is_shaky=is_shaky) if best else Answer(None)

    def _trait(self, trait: Trait) -> Answer:
        if is_a_threshold_in_words(trait):
            return Answer(None)
        choices = fields.choice_set_of(trait)
        if choices and ((answer := self._choice(trait, choices)).quote or vocabulary().sets[choices].about):
            return answer if answer.quote else self._denial(trait)
        own = self._mentioned(traits.core(trait))
        others = (self._mentioned(traits.core(other)) for other in trait.rivals)
        rival = next((answer for answer in others if answer.truth), None)
        if own.truth and self._has_other_kinds(trait):
            own = replace(own, is_shaky=True)
        if rival and own.truth is not False:
            return Answer(None if own.truth else False, None if own.truth else rival.quote)
        return own

    def _has_other_kinds(self, trait: Trait) -> bool:
        """A bridge may have both reinforced and prestressed members."""
        chosen = wording(trait.name).choices
        sets = (
            name for name, own in chosen.items() if role_of(min(own)) == "kind" and name not in ("material", "masonry")
        )
        others = [option for name in sets for option in vocabulary().sets[name].options if option not in chosen[name]]
        return (
            len(wording(trait.name).things) < 2
            and not wording(trait.name).words
            and any(own.is_adopted and own.is_there for own in self.scope.features.having(others))
        )

    def _denial(self, trait: Trait) -> Answer:
        found = (own for own in self.mentions.features(traits.core(trait)) if own.fit >= PLAIN and own.entry.is_adopted)
        return next((Answer(False, own.entry.quote) for own in found if not own.is_there), Answer(None))

    def answer(self, leaf: Comparison | Trait) -> Answer:
        return self._comparison(leaf) if isinstance(leaf, Comparison) else self._of_a_trait(leaf)


class Facts:
    """`given` are people's answers for this structure. Where two bear on one condition, the first holds.

    `answered` lists every answer that has been given out.
    """

    def __init__(self, reading: Reading, given: Sequence[tuple[str, str | bool]]) -> None:
        self.reading, self._given = reading, given
        self._answers = cache(self._answer)
        self.answered: list[tuple[Comparison | Trait, Answer]] = []

    def answer(self, leaf: Comparison | Trait) -> Answer:
        self.answered.append((leaf, answer := self._answers(leaf)))
        return answer

    def _answer(self, leaf: Comparison | Trait) -> Answer:
        for name, value in self._given:
            if (truth := fields.truth_given(name, value, leaf)) is not None:
                amounts = fields.amounts_given(name, value, leaf) if isinstance(leaf, Comparison) else []
                shown = str(amounts[0]) if amounts else value if isinstance(value, str) else name if value else ""
                return Answer(truth, found=shown, is_given=True)
        return self.reading.answer(leaf)
