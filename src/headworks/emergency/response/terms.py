"""The reader's marks with their numbers worked out. Criteria and incidents are both made of these."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from string import digits
from typing import Any

from headworks.emergency.response.vocabulary import data, phrases, ranks_spelt
from headworks.reading.bounds import USUAL_ENDPOINTS, Bounds, Endpoints, bounds_in
from headworks.reading.numbers import find_quantities
from headworks.reading.reader import Mark, Marked
from headworks.reading.stance import Stance
from headworks.text.folding import fold
from headworks.text.quantities import unit_called

WORKS = ("reservoir", "dike", "structure")
COUNTS = ("provinces", "cities", "counties", "towns", "rivers", "works", "stations")
_AREA, _LONGEST_NOUN, _SURE = "area", 7, 0.9
# The first numeral of 一个万亩堤垸 counts the dike, and not its land.
_ARTICLE = re.compile("一[个座处条省市县](?![半多以或至到])")
_FRACTIONS = ("半", "分之", "half")
_NUMERAL = re.compile(r"[\d.,两一二三四五六七八九十百千万亿多余几来 ]+")


@dataclass(frozen=True)
class Term:
    """The reader's label "danger3" is the `sort` "danger" with the `rank` 3. A sort with no steps has the rank 0."""

    sort: str
    rank: int
    words: str
    stance: Stance = "stated"
    bounds: Bounds | None = None
    start: int = 0
    end: int = 0

    @property
    def is_a_measure(self) -> bool:
        return self.sort in data()["measures"]

    @property
    def is_a_head(self) -> bool:
        """Whether it says what has happened, and not only to what or how widely."""
        return self.is_a_measure or self.sort in data()["events"]

    @property
    def entry(self) -> dict[str, Any]:
        """What incidents.toml says of its sort."""
        tables = (data()[name] for name in ("measures", "extents", "events"))
        return next((table[self.sort] for table in tables if self.sort in table), {})

    @property
    def value(self) -> Fraction | None:
        """The number as an incident means it: 五万多 is just past 50,000, and 近百 is just short of 100."""
        if self.bounds is None or (limit := self.bounds.low or self.bounds.high) is None:
            return None
        a_little = 0 if limit.is_included else Fraction(1, 10**6)
        return limit.value + a_little if self.bounds.low else limit.value - a_little

    @property
    def names_a_class(self) -> bool:
        """Whether it is a class of danger, as 较大险情 is, and not one that is named, such as 管涌."""
        return self.sort == "danger" and any(word in fold(self.words) for word in ("险", "danger"))

    @property
    def is_a_share(self) -> bool:
        """Whether it is a percentage, or a fraction in words: 一半, 三分之一."""
        if self.bounds is None:
            return False
        return self.bounds.unit.unit == "%" or (not self.bounds.unit.unit and any(w in self.words for w in _FRACTIONS))

    def value_for(self, wanted: Bounds) -> Fraction:
        """A number with no unit is in the criterion's: the 120 of 雨下了120 is in millimetres."""
        value, unit = self.value or Fraction(0), unit_called(wanted.unit.unit.lstrip("万亿"))
        is_bare = self.bounds is not None and not self.bounds.unit.unit and not self.is_a_share
        return value * unit.value if is_bare and unit else value

    @property
    def works(self) -> str:
        """The kind of works that it is, or that its words speak of: 垮坝 is of a reservoir."""
        found = phrases("works").find_longest_first(self.words) if self.sort != "reservoir" else []
        return min(found[0].labels) if found else self.sort if self.sort in WORKS else ""


def _by_its_unit(sort: str, words: str, bounds: Bounds | None) -> str:
    """Return what a number can measure. Sheep and acres are no number of people, and people are no river's flow."""
    if sort not in data()["measures"] or bounds is None:
        return sort
    is_of_people = data()["measures"][sort].get("people", False)
    if is_of_people and bounds.unit.dimension == _AREA:
        return "area"
    numeral = _NUMERAL.search(words)
    noun = phrases("counted").find(words[numeral.end() :])[:1] if numeral else []
    counted = {label for own in noun if own.start == 0 for label in own.labels}
    return "amount" if ("things" if is_of_people else "people") in counted else sort


def _is_outweighed(mark: Mark, marks: Sequence[Mark]) -> bool:
    """Whether it is a doubtful number of people beside a sure one of the same measure: 车上600人，重伤12人."""
    if not data()["measures"].get(mark.label, {}).get("people") or mark.chances[mark.label] >= _SURE:
        return False
    return any(
        (own.label, own.stance) == (mark.label, mark.stance) and own.chances[own.label] >= _SURE for own in marks
    )


def terms_of(marked: Marked, endpoints: Endpoints = USUAL_ENDPOINTS) -> Iterator[Term]:
    """Yield a term for each mark, checked against its words.

    A mark that takes in only a part of a numeral is widened to all of it, and one that names its step has that step.
    """
    numbers = find_quantities(marked.text, is_a_number=True)
    marks = marked.marks()
    for mark in (mark for mark in marks if not _is_outweighed(mark, marks)):
        sort, start, end, bounds = mark.label.rstrip(digits), mark.start, mark.end, None
        rank, spelt = int(mark.label[len(sort) :] or 0), ranks_spelt(sort, mark.text)
        if sort in data()["measures"] or sort in data()["extents"]:
            touched = [number for number in numbers if number.start < end and start < number.end]
            # In "from 40 to 86", two marks show that it is no range.
            touched = [own for own in touched if len([m for m in marks if m.start < own.end and own.start < m.end]) < 2]
            if len(touched) > 1 and _ARTICLE.match(marked.text, start):
                start, touched = touched[1].start, touched[1:]
            start, end = min([start, *(own.start for own in touched)]), max([end, *(own.end for own in touched)])
            bounds = bounds_in(marked.text, start, end, endpoints)
            sort = _by_its_unit(sort, marked.text[start : end + _LONGEST_NOUN], bounds)
        if spelt and rank not in spelt:
            rank = min(spelt)
        yield Term(sort, rank, marked.text[start:end], mark.stance, bounds, start, end)
