"""Ranking events against a trouble: by its hazard, its part, and its wording."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from headworks.emergency.lexicon import answers, event_names, hazards_named, lexicon, subjects_by_hazard
from headworks.emergency.patrol.troubles import Trouble
from headworks.text.folding import name_key
from headworks.text.similarity import jaccard, units

# Above 1, this spreads the reader's probabilities, which are too sure of wordings that it has not seen.
_TEMPERATURE = 1.5
# How much less often a hazard befalls a work that the manual lists nothing like it for.
_RARITY_IF_UNLISTED = 0.12
_WEIGHT_OF_WORDING, _WEIGHT_OF_THE_NAME = 0.06, 0.5
_IF_NO_PART_IS_SAID, _IF_ANOTHER_PART = 0.85, 0.72


def _normalised(weights: Mapping[str, float]) -> dict[str, float]:
    total = sum(weights.values())
    return {name: weight / total for name, weight in weights.items() if weight > total / 1000}


@lru_cache(maxsize=4096)
def _answered(weights: tuple[tuple[str, float], ...]) -> dict[str, float]:
    """How well an event answers each hazard, given the weight of each hazard that it names."""
    return {hazard: max(answers(hazard, {named}) * w for named, w in weights) for hazard in lexicon().hazards}


@lru_cache(maxsize=4096)
def _pieces(name: str) -> list[tuple[str, float]]:
    return [(name_key(piece), 0.5 + 0.5 * len(piece) / len(name)) for piece in event_names(name)]


class EventFit:
    """How well events answer one trouble, from 0 to about 1."""

    def __init__(self, trouble: Trouble, synonyms: Mapping[str, Sequence[str]]) -> None:
        self.trouble, self._synonyms = trouble, synonyms
        self._hazards = _normalised({h: p ** (1 / _TEMPERATURE) for h, p in trouble.hazards.items()})
        self._units, self._key = frozenset(units(trouble.said)), name_key(trouble.said)
        self._fits: dict[tuple[str, str], float] = {}

    def given(self, listed: Iterable[str]) -> "EventFit":
        """The fit once the work is known, when the hazards of its own events become the likelier."""
        named = frozenset(hazard for event in listed for name in self.names_of(event) for hazard in hazards_named(name))
        known = EventFit(self.trouble, self._synonyms)
        known._hazards = _normalised(
            {h: p * max(answers(h, named), _RARITY_IF_UNLISTED) for h, p in self._hazards.items()}
        )
        return known

    def wording(self, text: str) -> float:
        """Jaccard on characters."""
        return jaccard(self._units, frozenset(units(text)))

    def names_of(self, event: str) -> list[str]:
        """Its own first, and then its aliases."""
        return list(dict.fromkeys((event, *self._synonyms.get(name_key(event), ())))) if self._synonyms else [event]

    def share_named(self, event: str) -> float:
        """How much of an event's name the note uses: all of it, or the longest of its listed halves."""
        shares = (share for name in self.names_of(event) for key, share in _pieces(name) if key in self._key)
        return max(shares, default=0.0)

    def of_hazards(self, hazards: frozenset[str]) -> float:
        return sum(p * answers(hazard, hazards) for hazard, p in self._hazards.items())

    def _of_hazards_and_parts(self, event: str) -> float:
        subjects, said = subjects_by_hazard(event), self.trouble.parts
        if not subjects:
            # An event that the lexicon has never heard of can be known only by its words.
            own = frozenset(units(event))
            return max(len(own & self._units) / max(len(own), 1) - 0.3, 0.0)
        first, weights = next(iter(subjects)), {}
        for named, parts in subjects.items():
            by_part = 1.0 if parts & said else 0.92 if not parts else _IF_ANOTHER_PART if said else _IF_NO_PART_IS_SAID
            # 坡面渗水、坡面变形 is about seepage first.
            weights[named] = by_part * (1.0 if answers(first, {named}) >= 0.5 else 0.88)
        answered = _answered(tuple(weights.items()))
        return sum(p * answered[hazard] for hazard, p in self._hazards.items())

    def __call__(self, event: str, sign: str = "") -> float:
        """`sign` is how the manual itself describes the event, where it does."""
        if (event, sign) not in self._fits:
            by_name = _WEIGHT_OF_THE_NAME * self.share_named(event) * min(len(event) / 4, 1.5)
            fit = max(map(self._of_hazards_and_parts, self.names_of(event))) + by_name
            self._fits[event, sign] = fit + _WEIGHT_OF_WORDING * self.wording(f"{event} {sign}")
        return self._fits[event, sign]
