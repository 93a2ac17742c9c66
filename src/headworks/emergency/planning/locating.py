"""The works that a finding may be at, each with how surely the note points to it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from headworks.emergency.kinds import CANAL, RIVER, work_kinds
from headworks.emergency.patrol.gazetteer import Gazetteer, Work
from headworks.emergency.patrol.names import Basis, NameMatch
from headworks.emergency.patrol.note import NOWHERE, Finding, Reading
from headworks.text.chainage import Chainage

# A work named only to say where something else is: 李庄桥[下游]两百米
_LANDMARK = re.compile(r"的?(?:[上下]游|附近|旁|一带|以?[东南西北][侧边面]|[往向以][东南西北上下]|[左右]岸)")
_BEFORE_A_LANDMARK = re.compile(r"(?:near|stream of|beside|past) (?:the )?$", re.IGNORECASE)
# How far from its chainage a work may be, if the note says what kind it is and if it does not.
_METRES_FOR_A_KIND, _METRES = 300, 60
# A name and a chainage are of one work if they lie this close.
_METRES_APART = 500
_ELSEWHERE_IN_THE_NOTE = 0.3


@dataclass(frozen=True)
class Site:
    """`span` is the work's name in the note, and `at` the chainage that the note gives for it."""

    work: Work
    quality: float
    basis: Basis
    span: tuple[int, int] | None = None
    at: Chainage | None = None


def _overlaps(start: int, end: int, place: tuple[int, int]) -> bool:
    return place == NOWHERE or (start < place[1] and place[0] < end)


def _by_chainage(point: Chainage, kinds: frozenset[str], parts: frozenset[str], gazetteer: Gazetteer) -> Iterator[Site]:
    families = set(map(work_kinds().family, kinds))
    for work in gazetteer.works_near(point, _METRES_FOR_A_KIND):
        if (own := work.chainage) is None:
            continue
        metres = float(own.distance(point) or 0)
        spoken_of = 0.06 if work.kind in kinds else 0.04 if work.family in families else 0.0
        if work.is_reach:
            spoken_of = 0.1 * (work.kind in kinds and work.kind != CANAL) + 0.04 * bool(
                parts & work_kinds().parts(work.kind)
            )
        if own == point and own.length:
            quality = 1.0
        elif own.length and not metres:
            covered = float(min(own.end, point.end) - max(own.start, point.start))
            # A reach that only touches a stretch of the note's at one end is its neighbour.
            quality = 0.9 + spoken_of - (0.3 * (1 - covered / float(point.length)) if point.length else 0)
        elif not work.is_reach and metres <= (_METRES_FOR_A_KIND if spoken_of else _METRES):
            quality = (0.92 + spoken_of if spoken_of else 0.78) - 0.03 * bool(metres) - metres / 2000
        else:
            continue
        yield Site(work, quality - 0.25 * work.doubtful - 0.05 * (work.kind == RIVER), "chainage", at=point)


def _by_name(match: NameMatch, points: Sequence[Chainage], note: str, gazetteer: Gazetteer) -> Iterator[Site]:
    work, span = match.work, (match.start, match.end)
    site = Site(work, match.quality, match.basis, span)
    if work.chainage is None:
        yield site
    elif agreeing := [point for point in points if work.chainage.within(point, _METRES_APART)]:
        metres = float(work.chainage.distance(agreeing[0]) or 0)
        yield replace(site, quality=site.quality + 0.12 - metres / 4000, at=agreeing[0])
    else:
        yield replace(site, quality=site.quality - (0.15 if points and not work.doubtful else 0))
    is_landmark = _LANDMARK.match(note, match.end) or _BEFORE_A_LANDMARK.search(note[: match.start])
    if is_landmark and work.chainage and match.is_sure and not points:
        for reach in gazetteer.works_near(work.chainage, _METRES):
            if reach.is_reach and reach.office_id == work.office_id:
                yield Site(reach, match.quality - 0.2 - 0.25 * reach.doubtful, "landmark", span, work.chainage)


def sites(reading: Reading, finding: Finding, gazetteer: Gazetteer) -> list[Site]:
    """Each work once, by its best reading."""
    note, place = reading.note, finding.place
    written = [found for found in reading.chainages if _overlaps(found.start, found.end, place)]
    points = [found.chainage for found in written if found.chainage]
    kinds = work_kinds().generic.labels_in(f"{note[max(place[0] - 8, 0) : place[1] + 8]} {finding.trouble.said}") - {""}
    found = [site for point in points for site in _by_chainage(point, kinds, finding.trouble.parts, gazetteer)]
    for match in reading.names:
        here = _overlaps(match.start, match.end, place)
        # A loose name that stands by itself may be where the trouble is; a sure one has its own finding.
        if here or not match.is_sure:
            cost = 0.0 if here else _ELSEWHERE_IN_THE_NOTE
            found += [replace(s, quality=s.quality - cost) for s in _by_name(match, points, note, gazetteer)]
    best = {site.work.id: site for site in sorted(found, key=lambda site: site.quality)}
    return [site for site in best.values() if site.quality > 0.45]


def offices_named(reading: Reading) -> frozenset[str]:
    """The offices that a note names, or else those of its addresses."""
    named = frozenset(office for found in reading.offices for office in found.labels)
    return named or frozenset(office for found in reading.addresses for office in found.labels if office)
