"""Chainages (桩号): a point or a stretch along a route, in exact metres."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from headworks.text.folding import fold
from headworks.text.numerals import IN_WORDS, number_in_words

# K15+500, k 448+388, XW2+92.50, 1117+333, K15加500, 15公里500米; and K1 5+5 00, with stray spaces
_POINT = re.compile(
    r"(?:(?<![a-z])(?:(?:km|kk?|ch\.?|sta\.?) ?|(?P<route>[a-z]{1,3}?)k?)|(?<![a-z\d.]))"
    r"(?P<km>(?<=k)\d{1,3} \d{1,2}|\d{1,5}) ?(?:\+|加|(?:公里|km)[+加零]?) ?"
    r"(?P<m>(?:\d \d ?\d|\d\d \d)(?![\d.+]|[a-z]| ?[米处个条])|\d{1,6}(?:\.\d{1,3})?)(?!\d)"
)
# As dictation writes it: 五三一加六百, K十五加五百
_SPOKEN_POINT = re.compile(rf"(?P<k>k)?(?<!{IN_WORDS})(?P<km>{IN_WORDS}{{1,7}})(?:加|公里加?)(?P<m>{IN_WORDS}{{1,5}})")
# K15.5, 桩号15.5公里
_DECIMAL_POINT = re.compile(
    r"(?:(?<![a-z])(?:km ?|k)|(?<=桩号)"
    r"|(?<![\d.游约离])(?=[\d.]{3,9}公里处))(?P<km>\d{1,5})\.(?P<m>\d{1,3})(?![\d+]|\.\d)"
)
# What joins the two ends of a stretch: ～, ~~, -, 至, 到, to
_UNTIL = re.compile(r"[米m]? {0,3}(?:[~\-—–]{1,3}|至|到|to) {0,3}")


@dataclass(frozen=True, order=True)
class Chainage:
    """A stretch of a route; a point has equal ends. The main route's name is empty."""

    route: str
    start: Decimal
    end: Decimal

    @staticmethod
    def parse(text: str) -> "Chainage | None":
        """The first chainage in a text, if it has one that can exist."""
        return next((found.chainage for found in find_chainages(text)), None)

    @property
    def length(self) -> Decimal:
        return self.end - self.start

    def distance(self, other: "Chainage") -> Decimal | None:
        """Metres between the nearest ends: 0 where they touch, None on different routes."""
        if self.route != other.route:
            return None
        return max(self.start - other.end, other.start - self.end, Decimal(0))

    def within(self, other: "Chainage", metres: int = 0) -> bool:
        distance = self.distance(other)
        return distance is not None and distance <= metres

    def __str__(self) -> str:
        ends = (self.start, self.end) if self.length else (self.start,)
        return "～".join(self._point(end) for end in ends)

    def _point(self, metres: Decimal) -> str:
        whole, _, fraction = f"{metres % 1000:f}".partition(".")
        decimals = f".{fraction}".rstrip("0").rstrip(".")
        return f"{self.route or 'K'}{int(metres // 1000)}+{int(whole):03d}{decimals}"


class WrittenChainage(NamedTuple):
    """A chainage as it stands in a text. `chainage` is None where it cannot exist, as K3+1250 cannot."""

    start: int
    end: int
    chainage: Chainage | None
    is_reversed: bool = False


class _Point(NamedTuple):
    """`route` is None where no letter stands before the number."""

    start: int
    end: int
    route: str | None
    km: int
    metres: Decimal


def _points(folded: str) -> list[_Point]:
    points = []
    for match in _POINT.finditer(folded):
        lettered = match.start() < match.start("km")
        # Without a letter, "3+2" is a sum: only three-digit metres make it a chainage.
        if lettered or len(match["m"].partition(".")[0]) >= 3 or folded.endswith("桩号", 0, match.start()):
            route = (match["route"] or "").upper() if lettered else None
            km, m = (match[part].replace(" ", "") for part in ("km", "m"))
            points.append(_Point(*match.span(), route, int(km), Decimal(m)))
    for match in _DECIMAL_POINT.finditer(folded):
        points.append(_Point(*match.span(), "", int(match["km"]), Decimal(match["m"].ljust(3, "0"))))
    for match in _SPOKEN_POINT.finditer(folded):
        kilometres, metres = number_in_words(match["km"]), number_in_words(match["m"])
        is_a_chainage = match["k"] or len(match["m"]) >= 3 or "百" in match["m"]
        if is_a_chainage and kilometres is not None and metres is not None:
            points.append(_Point(*match.span(), "", kilometres, Decimal(metres)))
    return sorted(points, key=lambda point: point.start)


def _stretch(first: _Point, last: _Point) -> WrittenChainage:
    route = first.route or ""
    start, end = (1000 * point.km + point.metres for point in (first, last))
    possible = last.route in (None, route) and first.metres < 1000 and last.metres < 1000
    chainage = Chainage(route, min(start, end), max(start, end)) if possible else None
    return WrittenChainage(first.start, last.end, chainage, start > end)


def find_chainages(text: str) -> list[WrittenChainage]:
    """Every point and stretch in a text.

    >>> [str(found.chainage) for found in find_chainages("k005＋300至5+900、XW2+92.50、五三一加六百")]
    ['K5+300～K5+900', 'XW2+092.5', 'K531+600']
    """
    folded = fold(text)
    points = _points(folded)
    found, at = [], 0
    while at < len(points):
        first = points[at]
        joined = at + 1 < len(points) and _UNTIL.fullmatch(folded, first.end, points[at + 1].start)
        found.append(_stretch(first, points[at + 1] if joined else first))
        at += 2 if joined else 1
    return found
