"""Whether a fact is of the works, the river, the tier and the extent that a criterion asks for."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from headworks.conditions.logic import Truth
from headworks.emergency.response.criteria import BETWEEN_KINDS
from headworks.emergency.response.facts import Fact
from headworks.emergency.response.incident import Incident
from headworks.emergency.response.likeness import likeness
from headworks.emergency.response.parts import Part
from headworks.emergency.response.terms import COUNTS, WORKS, Term
from headworks.emergency.response.vocabulary import great_rivers, phrases, steps_in
from headworks.reading.bounds import Bounds
from headworks.reading.numbers import find_quantities
from headworks.reading.places import in_english, rank_of
from headworks.text.folding import fold, is_chinese

_PROVINCIAL_TIER, _A_DAY = 4, 86400
_MOSTLY, _IN_PART = 0.75, 0.45
_DEPTHS = {"provinces": 1, "cities": 2, "counties": 3}


class Check(NamedTuple):
    """One thing that a criterion asks, and whether the incident gives it."""

    term: Term
    truth: Truth


def within(value: Fraction, bounds: Bounds) -> bool:
    """Whether a value reaches a range. One above the range does too, since the next level starts from its top."""
    if bounds.low:
        return value >= bounds.low.value if bounds.low.is_included else value > bounds.low.value
    if bounds.high is None or value <= 0:
        return False
    return value <= bounds.high.value if bounds.high.is_included else value < bounds.high.value


def inside(value: Fraction, bounds: Bounds) -> bool:
    """Whether a value is between both ends. Of a measure with no label, such as a store of water, less may be worse."""
    is_past_the_low = bounds.low is None or within(value, bounds)
    high = bounds.high
    return is_past_the_low and (high is None or (value <= high.value if high.is_included else value < high.value))


def is_named_in(name: str, text: str) -> bool:
    """Whether a text has a river's or a gauge's name. Two characters tell them apart: 兰州城区段 is 兰州站."""
    name, text = fold(name), fold(text)
    if not is_chinese(name):
        return name.removeprefix("the ").removeprefix("river ").split()[0] in text
    if is_chinese(text):
        return name[:2] in text
    return any(spelling in text for spelling in in_english(name[:2]))


def _works(wanted: Term, fact: Fact) -> Truth:
    given = next(iter(fact.having(*WORKS)), None)
    kind = given.works if given else fact.head.works
    if kind != wanted.works:
        return False if kind else None
    if given and (own := steps_in(given.words)) and own < steps_in(wanted.words):
        return False
    if wanted.rank <= 1:
        return True
    return given.rank >= wanted.rank if given and given.rank else None


def _river(wanted: Term, fact: Fact, *, is_listed: bool) -> Truth:
    """A river that the criterion names is of the class that it gives, unless the incident says otherwise."""
    if given := fact.having("river"):
        return given[0].rank >= wanted.rank
    is_great = any(is_named_in(name, water.words) for water in fact.having("water") for name in great_rivers())
    return True if is_listed or is_great or wanted.rank == 1 else None


def _named(wanted: Sequence[Term], fact: Fact, incident: Incident) -> Truth:
    """Whether the fact is of any of these rivers, or of these gauges."""
    given = fact.having(wanted[0].sort)
    texts = [term.words for term in given] or [incident.text]
    if any(is_named_in(term.words, text) for term in wanted for text in texts):
        return True
    return False if given else None


def _count(wanted: Term, fact: Fact, incident: Incident) -> Truth:
    """A description that gives no number is of as many places or rivers as it names."""
    if wanted.bounds is None:
        return None
    given = [term.value for term in fact.having(wanted.sort) if term.value is not None]
    if wanted.sort == "works":
        given += [own.quantity.value for own in find_quantities(fact.head.words) if own.quantity.dimension == "count"]
    named = {term.words for term in fact.having("water")} if wanted.sort == "rivers" else set()
    if depth := _DEPTHS.get(wanted.sort):
        named = {"".join(own.place[:depth]) for own in incident.places if len(own.place) >= depth}
    return within(max([*given, Fraction(len(named)), Fraction(1)]), wanted.bounds)


def _tier(wanted: Term, fact: Fact, incident: Incident) -> Truth:
    """A number with no tier of its own is that of the place named: a city's grid, for a city."""
    given = [
        term for term in fact.having("tier") if "tier" in phrases("cues").labels_in(term.words) or not incident.places
    ]
    is_a_municipality = any(rank_of(named.place[:1]) == "直辖市" for named in incident.places)
    if given and not (is_a_municipality and given[0].rank == _PROVINCIAL_TIER - 1):
        return given[0].rank >= wanted.rank
    if incident.places and fact.head.sort != "intake_stopped":
        return _PROVINCIAL_TIER + 1 - max(len(named.place) for named in incident.places) >= wanted.rank
    return True if wanted.rank == 1 else None


def _extent(wanted: Term, fact: Fact) -> Truth:
    given = next((term.value for term in fact.having(wanted.sort) if term.value is not None), None)
    if wanted.bounds is None or (limit := wanted.bounds.high or wanted.bounds.low) is None:
        return None
    if wanted.sort == "protected":
        return None if given is None else within(given, wanted.bounds)
    if given is not None:
        return given <= limit.value
    # A storm with no time given is taken to be at hand, and rain to have fallen within a day.
    return True if wanted.sort == "lead_time" or limit.value >= _A_DAY else None


def kind_truth(wanted: Term, incident: Incident) -> Truth:
    if steps := steps_in(wanted.words):
        scale, rank = min(steps)
        given = [own for own_scale, own in steps_in(incident.text) if own_scale == scale]
        return max(given) >= rank if given else None
    if any(f"{wanted.words}{outside}" in incident.text for outside in ("外", "以外", "之外")):
        return False
    places = sorted(incident.places, key=lambda named: len(named.place))[-1:]
    said = " ".join((incident.text, *(rank_of(named.place) for named in places)))
    choices = re.split("|".join(BETWEEN_KINDS), fold(wanted.words))
    return True if any(likeness(own, said) > _MOSTLY or own in incident.text for own in choices) else None


def _is_only_words(term: Term, part: Part) -> bool:
    """Where a part is known by its words, they have already been compared, unless they give a size or a step."""
    is_graded = term.rank or steps_in(term.words)
    return part.head.sort in ("amount", "event") and term.sort in ("kind", *WORKS) and not is_graded


def checks(part: Part, fact: Fact, incident: Incident) -> Iterator[Check]:
    waters, stations = part.having("water"), part.having("station")
    at_the_gauge = _named(stations, fact, incident) if stations else None
    on_the_river = at_the_gauge or (_named(waters, fact, incident) if waters else None)
    if stations:
        yield Check(stations[0], at_the_gauge)
    if waters:
        yield Check(waters[0], on_the_river)
    if part.head.sort in ("event", "ill") and steps_in(part.text):
        yield Check(part.head, kind_truth(Term("kind", 0, part.text), incident))
    if part.head.sort == "danger" and part.head.works and not part.having(*WORKS):
        yield Check(part.head, _works(Term(part.head.works, 0, part.head.words), fact))
    for term in (term for term in part.qualifiers if not _is_only_words(term, part)):
        if term.works == "structure" and part.head.sort == "danger":
            # A sluice is no aqueduct, so the name must fit.
            yield Check(term, True if likeness(term.words, incident.text) >= _IN_PART else None)
        elif term.sort in WORKS:
            # The level of a lake's dikes is the lake's level, so only a danger must be to the same kind of works.
            is_asked = part.head.sort == "danger" or (term.sort == "reservoir" and not at_the_gauge)
            yield Check(term, _works(term, fact) if is_asked else True)
        elif term.sort == "key":
            yield Check(term, True if fact.having("key") or part.head.sort != "danger" else None)
        elif term.sort == "river":
            yield Check(term, _river(term, fact, is_listed=bool(on_the_river)))
        elif term.sort in COUNTS:
            yield Check(term, _count(term, fact, incident))
        elif term.sort == "tier" and not part.having(*COUNTS):
            yield Check(term, _tier(min(part.having("tier"), key=lambda own: own.rank), fact, incident))
        elif term.sort in ("protected", "lead_time") or (term.sort == "window" and part.head.sort == "rainfall"):
            yield Check(term, _extent(term, fact))
        elif term.sort == "kind":
            yield Check(term, kind_truth(term, incident))
