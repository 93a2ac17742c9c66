"""Chainages (桩号): a point or a stretch along a route, in exact metres."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from headworks.text.folding import fold

# K15+500, k 448+388, XW2+92.50, 1117+333, K15加500, 15公里500米
_POINT = re.compile(
    r"(?:(?<![a-z])(?:(?:km|kk?|ch\.?|sta\.?) ?|(?P<route>[a-z]{1,3}?)k?)|(?<![a-z\d.]))"
    r"(?P<km>\d{1,5}) ?(?:\+|加|(?:公里|km)[+加零]?) ?(?P<m>\d{1,6}(?:\.\d{1,3})?)(?!\d)"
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


def _is_chainage(match: re.Match[str]) -> bool:
    # Without a letter, "3+2" is a sum: only three-digit metres make it a chainage.
    return match.start() < match.start("km") or len(match["m"].partition(".")[0]) >= 3


def _stretch(first: re.Match[str], last: re.Match[str]) -> WrittenChainage:
    route = (first["route"] or "").upper()
    start, end = (1000 * int(match["km"]) + Decimal(match["m"]) for match in (first, last))
    one_route = last.start() == last.start("km") or (last["route"] or "").upper() == route
    possible = one_route and all(Decimal(match["m"]) < 1000 for match in (first, last))
    chainage = Chainage(route, min(start, end), max(start, end)) if possible else None
    return WrittenChainage(first.start(), last.end(), chainage, start > end)


def find_chainages(text: str) -> list[WrittenChainage]:
    """Every point and stretch in a text.

    >>> [str(found.chainage) for found in find_chainages("k005＋300至5+900、XW2+92.50")]
    ['K5+300～K5+900', 'XW2+092.5']
    """
    folded = fold(text)
    points = [match for match in _POINT.finditer(folded) if _is_chainage(match)]
    found, at = [], 0
    while at < len(points):
        first = points[at]
        joined = at + 1 < len(points) and _UNTIL.fullmatch(folded, first.end(), points[at + 1].start())
        found.append(_stretch(first, points[at + 1] if joined else first))
        at += 2 if joined else 1
    return found
