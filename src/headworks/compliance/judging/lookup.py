"""The values of a structure that a rule's words mean. A value of something else is worse than no value.

A value's fit is the product of how well its parameter, its owner and its other words agree with the rule's. The figures
below are the project's own, set on its tuning cases.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from headworks.compliance.judging.phrases import Keys, are_alike, contradicts, coverage, keys_of, parts_of
from headworks.compliance.judging.query import Query
from headworks.compliance.judging.scope import Scope
from headworks.compliance.parameters import LEVELS, OF_THE_SITE, SLOPES
from headworks.compliance.sheet.entries import SURE, Value
from headworks.compliance.sheet.marks import Standing
from headworks.compliance.sheet.table_words import symbol_in
from headworks.compliance.terms import is_a, is_a_measure_of, role_of, set_of, vocabulary, wording
from headworks.text.folding import name_key
from headworks.text.quantities import NUMBER

# The fit from which a value may be the one meant, and from which it surely is.
POSSIBLE, CERTAIN = 0.3, 0.6
# Values that fit this much worse than the best are of something else.
_LEAD = 0.2
# Things that are named beside the one that a value is of: the 板 of a lining, the 钢筋 of a cover.
_SEE_THROUGH = ("板", "墙", "槽", "筋", "坡", "地面", "水面", "管", "层")


@dataclass(frozen=True)
class Found:
    """`values` are meant, and `also` may be. `fits` has both."""

    values: tuple[Value, ...]
    also: tuple[Value, ...]
    fits: Mapping[Value, float]


def _rings(value: Value) -> list[tuple[Keys, float]]:
    own = keys_of(value.said.text) | keys_of(f"{value.case},{value.structure},{value.base}")
    sentence, topic = keys_of(value.sentence), keys_of(value.topic.rpartition("\n")[2])
    return [(own, 1.0), (keys_of(value.clause), 0.9), (sentence, 0.75), (topic, 0.7), (keys_of(value.topic), 0.4)]


def _is_of_the_kind(query: Query, value: Value) -> bool:
    amount, like = value.quantity, query.like
    if value.base:
        return like is None or like.dimension in ("length", amount.dimension) or amount.dimension != "length"
    if like is None:
        return is_a_measure_of(query.parameter, amount)
    if amount.unit == ":" and query.parameter in vocabulary().known and query.parameter not in SLOPES:
        return False
    is_bare = like.dimension == NUMBER and (query.parameter == "count" or like.unit != ":")
    return amount.dimension == like.dimension or (is_bare and amount.dimension in ("count", "times"))


def _parameter_fit(query: Query, value: Value, rings: Sequence[tuple[Keys, float]]) -> float:
    known, wanted = vocabulary(), query.parameter
    if query.symbol:
        return 1.0 if symbol_in(value.name) == query.symbol else 0.0
    if wanted == value.parameter and wanted:
        return 1.0
    if wanted in value.other_parameters:
        return 0.85
    if value.base and value.quantity.dimension == "length" and wanted in ("elevation", "depth", "height", "freeboard"):
        return 0.8
    if wanted in known.known:
        if value.parameter in known.akin.get(wanted, ()):
            return 0.8 if wanted in rings[1][0] or wanted in (*SLOPES, *LEVELS) else 0.62
        return 0.6 if value.parameter not in known.known and wanted in rings[0][0] else 0.0
    # A property that the catalogue lacks is known by its words alone.
    head = parts_of(query.said, [query.said.head] if query.said.head else query.said.terms[-2:])
    found = coverage(head, rings[:2])
    return found * (0.7 if value.parameter in known.known and value.named.head else 1.0) if found > 0.35 else 0.0


def _is_another_choice(query: Query, value: Value) -> bool:
    """抗滑 is no 抗浮, nor 上游 下游. An underside must be called one."""
    for name, wanted in query.said.choices.items():
        if role_of(min(wanted)) not in ("name", "value") or (name == "extreme" and query.parameter != "stress"):
            continue
        is_far_reaching = name == "mode"
        texts = (
            value.named,
            value.said,
            *(map(wording, (value.clause, value.sentence, value.topic)) if is_far_reaching else ()),
        )
        own = next(filter(None, (said.choices.get(name) for said in texts)), None)
        if own and own.isdisjoint(wanted):
            return True
    total = wording("总").choices["extent"]
    return value.named.choices.get("extent") == total and "孔" in query.phrase and "总" not in query.phrase


def _things(things: Sequence[str], scope: Scope) -> list[str]:
    return [thing for thing in things if thing not in scope.things]


def _owner_fit(query: Query, value: Value, scope: Scope, rings: Sequence[tuple[Keys, float]]) -> float:
    classes = vocabulary().classes
    wanted, own = _things(query.things, scope), _things(value.said.things, scope)
    if any(classes.get(thing) == "temporary" for thing in own) and not any(
        classes.get(t) == "temporary" for t in wanted
    ):
        return 0.0
    if query.parameter in OF_THE_SITE or (query.parameter in LEVELS and not wanted):
        return 1.0
    telling = [thing for thing in own if thing not in _SEE_THROUGH or any(are_alike(thing, t) for t in wanted)]
    others = [thing for thing in telling if not any(are_alike(thing, t) or t in keys_of(thing) for t in wanted)]
    has_another_structure = any(classes.get(thing) == "structures" for thing in others)
    if not wanted:
        if not others or (not query.things and not query.is_general):
            return 1.0 if not others else 0.85
        if not query.things:
            return 0.75
        return 0.2 if query.is_general or has_another_structure else 0.6
    inner = [thing for thing in wanted if thing not in _SEE_THROUGH][-1:] or wanted[-1:]
    near = coverage(parts_of(wording(inner[0])), rings)
    outer = coverage([part for thing in wanted if thing != inner[0] for part in parts_of(wording(thing))], rings)
    is_named = inner[0] in rings[0][0] or any(is_a(inner[0], thing) for thing in own) or near > 0.95
    if is_named:
        is_of_a_part = bool(others) and telling[-1] == others[-1] and classes.get(others[-1]) is not None
        is_its_whole = (
            classes.get(inner[0]) == "structures" and classes.get(telling[-1]) == "parts" if telling else False
        )
        fit = 1.0 if not is_of_a_part else 0.75 if not query.is_general else 0.5 if is_its_whole else 0.25
        return fit * (1.0 if outer > 0.6 else 0.35 if has_another_structure else 0.6 + 0.4 * outer)
    is_another_s = any(thing in classes for thing in others) and inner[0] in classes
    if query.is_general:
        return near * (0.35 if is_another_s else 0.7 if others else 0.9) * (0.7 + 0.3 * outer)
    return (0.62 + 0.38 * near) * (0.5 if is_another_s and near < 0.7 else 1.0)


def _words_fit(query: Query, value: Value, rings: Sequence[tuple[Keys, float]]) -> float:
    asked = coverage(query.modifiers, rings)
    # The more words a rule spends on its subject, the fewer of them a report repeats.
    floor = 0.7 if not query.is_general else 0.45 if query.things else 0.25
    fit = floor + (1 - floor) * min(1.0, asked * (1 + 0.04 * len(query.modifiers)))
    if not query.things and query.kinds:
        fit *= 0.75 + 0.25 * coverage(query.kinds, rings)
    for name, wanted in query.said.choices.items():
        if role_of(min(wanted)) == "name" and not any(
            wanted & keys for keys, _ in rings[:2] + rings[2:] * (name == "mode")
        ):
            fit *= 0.8 if name == "mode" or value.base else 0.7
    wanted_keys = [(keys_of(query.phrase), 1.0)]
    terms = [
        t
        for t in value.named.terms
        if (t.kind in ("word", "property") and t != value.named.head and not t.name.isascii())
        or (t.kind == "choice" and set_of(t.name) in ("extent", "end"))
    ]
    unasked = parts_of(value.named, terms)
    weight = sum(part.weight for part in unasked) * (1 - coverage(unasked, wanted_keys))
    return fit * max(0.6, 1 - 0.09 * weight)


def fit_of(query: Query, value: Value, scope: Scope) -> float:
    """Return how surely a value is the one that a query means, from 0 to 1."""
    if not _is_of_the_kind(query, value) or _is_another_choice(query, value):
        return 0.0
    rings = _rings(value)
    fit = _parameter_fit(query, value, rings)
    fit = fit and fit * _owner_fit(query, value, scope, rings)
    fit = fit and fit * _words_fit(query, value, rings)
    if contradicts(query.said, value.said, ["kind"]):
        fit *= 0.8
    return fit if scope.has(value) else 0.85 * fit


@lru_cache(maxsize=1 << 12)
def _keys(query: Query) -> set[str]:
    known = vocabulary()
    if query.parameter in known.known and not query.symbol:
        relatives = ("elevation", "distance") if query.parameter in ("depth", "height", "freeboard") else ()
        return {query.parameter, *known.akin.get(query.parameter, ()), *relatives}
    last = wording(query.said.text[-4:])
    return {query.parameter, query.symbol[:1], "grain_size" if query.symbol else "", *last.pairs, *last.features} - {""}


class Lookup:
    """`pointed` are the values that people have pointed at. Each takes the place of what was read of its number."""

    def __init__(self, scope: Scope, pointed: Sequence[Value] = (), read: "Lookup | None" = None) -> None:
        self.scope, self.find = scope, cache(self._find)
        self._fits: Callable[[Query, tuple[Standing, ...]], dict[Value, float]] = (
            read._fits if read else cache(self._fits_of)
        )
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
