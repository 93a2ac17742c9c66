"""The values of a structure that a rule's words mean. A value of something else is worse than no value."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from headworks.compliance.judging.fitting import fit_of
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.judging.phrases import search_keys
from headworks.compliance.judging.query import Query
from headworks.compliance.judging.scope import Scope
from headworks.compliance.sheet.entries import SURE, Value
from headworks.compliance.sheet.marks import Standing
from headworks.compliance.terms import vocabulary
from headworks.text.folding import name_key

# The fit from which a value may be the one meant, and from which it surely is.
POSSIBLE, CERTAIN = 0.3, 0.6
# Values that fit this much worse than the best are of something else.
_LEAD = 0.2


@dataclass(frozen=True)
class Found:
    """`values` are meant, and `also` may be. `fits` has both."""

    values: tuple[Value, ...]
    also: tuple[Value, ...]
    fits: Mapping[Value, float]


@lru_cache(maxsize=1 << 12)
def _keys(query: Query) -> set[str]:
    known = vocabulary()
    if query.parameter in known.known and not query.symbol:
        relatives = ("elevation", "distance") if query.parameter in ("depth", "height", "freeboard") else ()
        return {query.parameter, *known.akin.get(query.parameter, ()), *relatives}
    return {query.symbol} if query.symbol else {query.parameter, *search_keys(query.ending)} - {""}


class Lookup:
    """`pointed` are the values that people have pointed at. Each takes the place of what was read of its number."""

    def __init__(self, scope: Scope, pointed: Sequence[Value] = (), read: "Lookup | None" = None) -> None:
        self.scope, self.find = scope, cache(self._find)
        self._fits: Callable[[Query, tuple[Standing, ...]], dict[Value, float]] = (
            read._fits if read else cache(self._fits_of)
        )
        self.compared: dict[object, Outcome] = {}
        self._pointed = [own for own in pointed if own.structure in ("", scope.structure)]
        self._struck = {(own.quote[:2], own.place[:2], own.start) for own in pointed}

    def _fits_of(self, query: Query, standings: tuple[Standing, ...]) -> dict[Value, float]:
        scope = self.scope
        candidates = (own for own in scope.values.having(_keys(query)) if own.standing in standings)
        fits = {own: fit for own in candidates if (fit := fit_of(query, own, scope)) >= POSSIBLE}
        if any(scope.is_its_own(own) and fit >= CERTAIN for own, fit in fits.items()):
            return {own: fit for own, fit in fits.items() if scope.is_its_own(own) or (scope.has(own) and own.owners)}
        return fits

    def _corrected(self, query: Query, standings: tuple[Standing, ...]) -> dict[Value, float]:
        """A value that was given under the rule's very words stands for all that were read for its load case."""
        pointed = [own for own in self._pointed if own.standing in standings]
        names = name_key(query.phrase), name_key(re.sub(" (?:高程|elevation)$", "", query.phrase))
        given = [own for own in pointed if name_key(own.name) in names]
        read = {
            own: fit
            for own, fit in self._fits(query, standings).items()
            if (own.quote[:2], own.place[:2], own.start) not in self._struck
            and all(one.case and own.case != one.case for one in given)
        }
        others = {own: fit for own in pointed if (fit := fit_of(query, own, self.scope)) >= POSSIBLE}
        return read | others | dict.fromkeys(given, 1.0)

    def _find(self, query: Query, standings: tuple[Standing, ...] = ()) -> Found:
        """With `standings`, return the values that would be meant but for being, say, existing ones."""
        fits = (self._corrected if self._struck else self._fits)(query, standings or query.standings)
        least = max((fit for own, fit in fits.items() if own.given_by is None or not own.case), default=0) - _LEAD
        taken = tuple(own for own, fit in fits.items() if fit >= least)
        fits = {own: fit if own.certainty >= SURE else min(fit, CERTAIN - 0.01) for own, fit in fits.items()}
        return Found(taken, tuple(own for own in fits if own not in taken), fits)
