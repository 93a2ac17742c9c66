"""What an incident's description says: its hazards, its places, its numbers and its steps on the scales."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from headworks.emergency.response.amounts import amounts_in, plain
from headworks.emergency.response.hazards import hazards_in
from headworks.emergency.response.measures import PEOPLE, measured
from headworks.emergency.response.places import Named, places_in, rank_of
from headworks.emergency.response.steps import GREAT_RIVERS, Step, steps_in, waters_in, with_colours
from headworks.emergency.response.vocabulary import content_words, data, phrases

# 从5人升到12人 and 其中3人 give no further people.
_SUPERSEDED = re.compile(r"(?:从|由|原[来先报]?|之前|此前|先前|早上|昨天)[^,;。\d]{0,6}$")
_OF_WHICH = re.compile(r"(?:其中|含|包括|of whom|including)[^;。]*$")
_NOBODY = re.compile(
    r"(?:没有?|无|未)(?:造成|发生|出现|发现)?人?员?(伤亡|死亡|受伤|失踪)|没死人|no (?:casualties|deaths)"
)
_PHYSICAL = ("period", "magnitude", "area", "depth", "length", "mass")
_EVERYDAY = ("metro", "railway", "aviation", "telecom")
_NOT_FOUND = re.compile(
    "(?:没有?|未|无)(?:发现|发生|出现|造成|引起|影响)[^,;。]*|[跟像如][^,;。]{1,6}(?:一样|似的|一般)[^;。]*|(?:简直|堪比|好比)[^,;。]*|《[^》]*(?<!预案)》"
)


class Count(NamedTuple):
    """A number in its dimension's own unit. `words` are those of its clause."""

    dimension: str
    value: Fraction
    keys: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    is_a_part: bool = False


@dataclass(frozen=True)
class Incident:
    """`text` is folded, and lacks what the description denies or only likens to.

    The next three fields are those of `Hazards`.
    """

    text: str
    hazards: Mapping[str, float]
    said: Mapping[str, tuple[str, ...]]
    idleness: float
    places: tuple[Named, ...]
    counts: tuple[Count, ...]
    steps: tuple[Step, ...]
    words: frozenset[str]
    waters: frozenset[str]
    cues: frozenset[str]


def _keys_nearby(before: str, after: str) -> frozenset[str]:
    """For people whose own clause does not say what befell them: 组织疏散，共5000人; 两人落井，都没救过来."""
    earlier = re.search(r"([^,;。\d]*),[^,;。\d]{0,6}(?:共|计|是|人数|约)[有达]?$", before)
    later = re.search(r"^[^。\d]*?,(?:都|均|全部?)([^,;。\d]*)", after)
    found = earlier or later
    return phrases("measures").labels_in(found[1]) & PEOPLE if found else frozenset()


def _counts(text: str) -> Iterator[Count]:
    for amount, keys in measured(text, list(amounts_in(text))):
        before = text[: amount.start]
        keys = keys or (_keys_nearby(before, text[amount.end :]) if amount.dimension == "people" else keys)
        clause = re.split("[,;。]", before)[-1] + re.split("[,;。]", text[amount.start :])[0]
        is_superseded = _SUPERSEDED.search(before) and re.search(
            r"(?:[升增涨加]|更新|修正|现在|目前)[^;。]*\d", text[amount.end :]
        )
        if not is_superseded:
            yield Count(amount.dimension, amount.reported, keys, content_words(clause), bool(_OF_WHICH.search(before)))
    for found in _NOBODY.finditer(text):
        spared = {"受伤": {"injured", "serious"}, "失踪": {"missing"}, "伤亡": {"deaths", "injured", "serious"}}.get(
            found[1], {"deaths"}
        )
        yield from (Count("people", Fraction(0), frozenset((key,))) for key in spared)


def _implied(counts: list[Count], places: list[Named], waters: frozenset[str]) -> Iterator[Count]:
    """Places that are named are counted too."""
    for dimension, depth in (("provinces", 1), ("cities", 2), ("counties", 3)):
        if (number := len({named.place[:depth] for named in places if len(named.place) >= depth})) > 1:
            yield Count(dimension, Fraction(number))
    yield from (Count(dimension, Fraction(len(waters))) for dimension in ("basins", "rivers") if len(waters) > 1)


def _implied_steps(text: str, steps: list[Step], counts: list[Count], waters: frozenset[str]) -> Iterator[Step]:
    scales = {step.scale for step in steps}
    if "river" not in scales and waters & GREAT_RIVERS:
        yield Step("river", 3, "", 0, 0)
    forces = [count.value for count in counts if count.dimension == "magnitude"]
    if "cyclone" in scales and forces:
        yield Step(
            "cyclone", sum(max(forces) >= force for force in data()["scales"]["cyclone"]["forces"]) - 1, "", 0, 0
        )
    periods = [count.value for count in counts if count.dimension == "period"]
    if "flood" not in scales and periods:
        yield Step("flood", sum(max(periods) >= least for least in data()["scales"]["flood"]["periods"]) - 1, "", 0, 0)
    tiers = {"provinces": 3, "cities": 2, "counties": 1}
    yield from (
        Step("tier", tiers[c.dimension], "", 0, 0) for c in counts if c.dimension in tiers and "tier" not in scales
    )


def _measured_hazards(text: str, counts: list[Count]) -> Iterator[str]:
    """A flow or a gauge's reading is of a flood, though no word says so."""
    for count in counts:
        is_a_reading = count.dimension == "length" and re.search("水位|[江河湖淀].{0,4}站", text)
        is_rain = count.dimension == "depth" and re.search("雨|小时", text) and "雪" not in text
        if (
            is_a_reading
            or is_rain
            or count.dimension == "period"
            or (count.dimension == "flow" and re.search("[江河峰洪库站]|秒", text))
        ):
            yield "flood"
        elif count.keys & {"dry"}:
            yield "drought"


def read_incident(original: str) -> Incident:
    text = with_colours(plain(original))
    places, waters, counts, steps = places_in(text), waters_in(text), list(_counts(text)), list(steps_in(text))
    counts += _implied(counts, places, waters)
    implied = list(_implied_steps(text, steps, counts, waters))
    # In everyday words 台风 is any named storm. Its class is that of its wind, or the one that it is said to have.
    if not re.search("(?<!因)为台风|台风(?:级|强度)|是台风", text):
        steps = [step._replace(rank=1) if (step.scale, step.rank) == ("cyclone", 3) else step for step in steps]
    has_force = any(step.scale == "cyclone" for step in implied)
    steps = [step for step in steps if not (has_force and (step.scale, step.rank) == ("cyclone", 1))] + implied
    asserted = _NOT_FOUND.sub("", text)
    words = content_words(asserted).union(
        *(content_words(rank_of(named.place)) for named in sorted(places, key=lambda n: len(n.place))[-1:])
    )
    cues = phrases("cues").labels_in(text)
    weights, said, idleness = hazards_in(asserted)
    for hazard in _measured_hazards(text, counts):
        weights[hazard], said[hazard] = max(weights.get(hazard, 0), 1), said.get(hazard, ())
    # A measurement, a step on a scale or a term of art is no chance use of a word.
    is_earnest = any(c.keys or c.dimension in _PHYSICAL for c in counts) or any(
        s.scale not in ("cyclone", "tier") and s.rank for s in steps
    )
    is_earnest |= any(len(word) > 2 for hazard, words in said.items() for word in words if hazard not in _EVERYDAY)
    return Incident(
        asserted,
        weights,
        said,
        0 if is_earnest else idleness,
        tuple(places),
        tuple(counts),
        tuple(steps),
        words,
        waters,
        cues,
    )
