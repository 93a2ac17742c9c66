"""The clues that a value is the one sought, as numbers. None names a word, so they hold for any trade."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from itertools import accumulate

from headworks.compliance.matching.sought import Sought
from headworks.compliance.report.values import OF_THE_SITE, Value, is_deferred, role_in
from headworks.compliance.terms import Wording, is_a, role_of, vocabulary, wording
from headworks.text.folding import fold

Keys = frozenset[str]
# A value's surroundings. Each holds the one before it.
_RINGS = ("label", "clause", "lead_in", "sentence", "title", "everything")
_PARTS = ("letters", "pairs", "words", "things", "head", "tail")
_SETS = ("end", "mode", "extreme", "side", "opening", "direction", "face")
_NOWHERE = len(_RINGS)
_NOTHING_SOUGHT = [-1.0] * len(_RINGS)

_OF_THE_PAIR = (
    *(f"{part} in {ring}" for part in _PARTS for ring in _RINGS),
    *("same head", "akin head", "other listed head", "other head", "head is in its own clause"),
    *("label not asked for", "modifiers not asked for", "modifiers borne out", "things not asked for"),
    *("thing is the owner", "thing is an owner", "thing in label", "owner is alike", "outer things are owners"),
    *("other owner", "other structure", "other structure in label", "other part in sentence", "owner is the whole"),
    *(f"{name} agrees" for name in _SETS),
    *(
        "choice not asked for",
        "kind agrees",
        "case agrees",
        "same role",
        "same role in clause",
        "times the limit",
        "plainly its",
    ),
)
_OF_THE_VALUE = ("no head", "temporary", "in a table", "bound", "relative", "quoted", "deferred", "label length")
_OF_THE_SOUGHT = ("general", "of the site", "unlisted head", "things", "words", "is the whole", "english", "kind known")
NAMES = (*_OF_THE_PAIR, *_OF_THE_VALUE, *_OF_THE_SOUGHT)


def _modifiers(said: Wording) -> Keys:
    """The unlisted words that stand just before the property: the 直线 of 直线段长度."""
    reach = 12 if said.text.isascii() else 2
    words = (term for term in said.terms if term.kind == "word")
    return frozenset(term.name for term in words if said.head and 0 <= said.head.start - term.end <= reach)


def _also_called(things: Iterable[str]) -> Iterator[str]:
    """A 箱梁 is a 主梁."""
    return (kind for thing in things for kind, members in vocabulary().members.items() if thing in members)


def _structure(owners: Iterable[str]) -> str | None:
    classes = vocabulary().classes
    return next((thing for thing in reversed(list(owners)) if classes.get(thing) in ("structures", "temporary")), None)


class Surroundings:
    """What stands around a value, worked out when it is first a candidate."""

    def __init__(self, value: Value) -> None:
        self.value = value
        headings, _, title = value.wider.rpartition("\n")
        sentence = value.around if value.evidence.locator.table else value.evidence.quote[:300]
        self._texts = value.label, value.clause, value.lead_in, sentence, title, f"{value.earlier} {headings}"

    @cached_property
    def rings(self) -> dict[str, int]:
        """The innermost ring that has each key."""
        rings = dict.fromkeys(self.value.owners, len(_RINGS) - 1)
        for n, text in reversed(list(enumerate(self._texts))):
            for clause in re.split("[,;]", fold(text)):
                rings |= dict.fromkeys((*(said := wording(clause)).keys, *_also_called(said.things)), n)
        return rings

    @cached_property
    def letters(self) -> list[tuple[str, str]]:
        """Those of the label, each with its term."""
        said = self.value.said
        return sorted({key: t.name for t in said.terms for key in wording(said.text[t.start : t.end]).letters}.items())

    @cached_property
    def modifiers(self) -> Keys:
        return _modifiers(self.value.said)

    @cached_property
    def structure(self) -> str | None:
        return _structure(self.value.owners)

    @cached_property
    def spoken_of(self) -> tuple[str, ...]:
        return (*wording(self.value.lead_in).things, *wording(self.value.clause).things)

    @cached_property
    def choices(self) -> list[dict[str, Keys]]:
        value = self.value
        return [dict(wording(text).choices) for text in (value.label, value.around, value.lead_in, self._texts[4])]

    @cached_property
    def own(self) -> list[float]:
        value = self.value
        return [
            *(not value.head, value.is_temporary, bool(value.evidence.locator.table), bool(value.bound)),
            *(bool(value.base), role_in(value.clause) == "quoted", is_deferred(self._texts[3]), len(value.said.terms)),
        ]


class Clues:
    """For one thing sought. `weight` says how telling a key is, and `whole` is what the project as a whole is."""

    def __init__(self, sought: Sought, weight: Callable[[str], float], whole: Keys) -> None:
        self._sought, self._whole, self._weight = sought, whole, weight
        said, known = sought.said, vocabulary()
        head = wording(said.text[said.head.start : said.head.end]).letters if said.head else frozenset()
        parts = said.letters, said.pairs, said.words, frozenset(sought.things) - whole, head, sought.tail.letters
        totals = [sum(map(weight, sorted(part))) for part in parts]
        # The letters of a listed word are also there wherever one of its synonyms is.
        listed = {
            key: t.name for t in said.terms for key in wording(said.text[t.start : t.end]).keys if t.kind != "word"
        }
        self._parts = [
            [(key, listed.get(key, key), weight(key) / total) for key in sorted(part)]
            for part, total in zip(parts, totals, strict=True)
        ]
        self._is_asked_for = cache(self._is_asked_for_afresh)
        self._sets = [
            [n for n, chosen in said.choices.items() if role_of(min(chosen)) == role] for role in ("kind", "case")
        ]
        self._modifiers, self._akin = _modifiers(said), known.akin.get(sought.head, ())
        self._own = [
            *(
                sought.head in known.general,
                sought.head.endswith(("_level", *OF_THE_SITE)),
                sought.head not in known.known,
            ),
            *(len(sought.things), len(said.words), set(sought.things) <= whole, said.text.isascii(), bool(sought.like)),
        ]

    def _coverage(self, rings: dict[str, int]) -> list[float]:
        found: list[float] = []
        for part in self._parts:
            shares = [0.0] * (len(_RINGS) + 1)
            for key, name, share in part:
                shares[min(rings.get(key, _NOWHERE), rings.get(name, _NOWHERE))] += share
            found += accumulate(shares[:-1]) if part else _NOTHING_SOUGHT
        return found

    def _naming(self, near: Surroundings) -> Iterator[float]:
        sought, value = self._sought, near.value
        is_other = bool(value.head) and value.head != sought.head and value.head not in self._akin
        yield from (value.head == sought.head, value.head in self._akin)
        yield from (is_other and {value.head, sought.head} <= vocabulary().known, is_other)
        yield value.head in wording(value.clause).features
        own = [
            (self._weight(key), key in sought.said.letters or name in sought.said.features)
            for key, name in near.letters
        ]
        yield sum(weight for weight, is_asked in own if not is_asked) / (sum(weight for weight, _ in own) or 1)
        yield len(near.modifiers - sought.said.letters)
        yield (
            sum(near.rings.get(word, _NOWHERE) <= 2 for word in self._modifiers) / len(self._modifiers)
            if self._modifiers
            else -1
        )
        yield sum(not self._is_asked_for(thing) for thing in value.said.things)

    def _is_asked_for_afresh(self, thing: str) -> bool:
        return thing in self._whole or any(is_a(thing, t) or is_a(t, thing) for t in self._sought.things)

    def _ownership(self, near: Surroundings) -> Iterator[float]:
        owners, things = near.value.owners, self._sought.things
        owner, thing = owners[-1] if owners else "", things[-1] if things else ""
        if things:
            yield from (is_a(owner, thing), any(is_a(other, thing) for other in owners[-3:]))
            yield from (any(is_a(other, thing) for other in near.value.said.things), bool(set(owner) & set(thing)))
        else:
            yield from (-1, -1, -1, -1)
        outer = [other for other in things[:-1] if other not in self._whole]
        yield sum(any(is_a(o, other) for o in owners[-3:]) for other in outer) / len(outer) if outer else -1
        yield bool(owner) and not self._is_asked_for(owner)
        is_foreign = near.structure is not None and not self._is_asked_for(near.structure)
        yield from (is_foreign, is_foreign and near.structure in near.value.said.things)
        yield len(owners) > 1 and owners[-2] in near.spoken_of and not self._is_asked_for(owners[-2])
        yield owner in self._whole

    def _agreement(self, name: str, near: Surroundings) -> float:
        """From -2, where the label has another choice, to 2, where it has this one; 0 if none is asked for."""
        wanted = self._sought.said.choices.get(name)
        for n, choices in enumerate(near.choices if wanted else ()):
            if wanted and name in choices:
                return (1 if wanted & choices[name] else -1) * (1 if n else 2)
        return -0.5 if wanted else 0

    def _choosing(self, near: Surroundings) -> Iterator[float]:
        sought, value = self._sought, near.value
        yield from [self._agreement(name, near) if name in sought.said.choices else 0 for name in _SETS]
        yield sum(name in _SETS[:3] and name not in sought.said.choices for name in value.said.choices)
        yield from (min([self._agreement(name, near) for name in names], default=0) for names in self._sets)

    def of(self, near: Surroundings) -> list[float]:
        sought, value = self._sought, near.value
        size, limit = (
            abs(float(value.quantity.value)),
            float(sought.like.value) if sought.like and sought.is_near else 0,
        )
        # Only a value of quite another size is suspect: a violation is seldom threefold.
        times = int(abs(math.log(size / limit, 3))) if size and limit and not value.base else -1
        owner, thing = (names[-1] if names else "" for names in (value.owners, sought.things))
        is_its = is_a(owner, thing) if thing else not owner or owner in self._whole
        is_plain = value.head == sought.head and is_its and near.modifiers <= sought.said.letters
        roles = value.role == sought.role, (role_in(value.clause) or value.role) == sought.role
        return [
            *(*self._coverage(near.rings), *self._naming(near), *self._ownership(near), *self._choosing(near)),
            *(*roles, times, is_plain, *near.own, *self._own),
        ]
