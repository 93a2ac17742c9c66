"""Which of a report's values a rule's words mean. A value of something else is worse than no value."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from headworks.compliance.report.statements import Statements
from headworks.compliance.report.values import SLOPES, Role, Value, head_of
from headworks.compliance.terms import Wording, is_a, role_of, share, vocabulary, wording
from headworks.text.quantities import Quantity

# Values that score within this of the best are all meant.
_MARGIN = 0.3
_LEAST_SHARE_OF_WORDS = 0.5
# Properties that are easily given under a plainer name.
_ALSO_CALLED = {
    "bed_slope": ("slope",),
    "cross_slope": ("slope",),
    "lift": ("thickness",),
    "inner_diameter": ("diameter",),
    "diameter": ("inner_diameter", "span"),
    "span": ("diameter", "inner_diameter"),
    "freeboard": ("safety_allowance",),
    "design_flow": ("flow",),
    "clearance": ("distance", "headroom"),
    "distance": ("clearance", "spacing"),
    "water_level": ("elevation",),
    "design_flood_level": ("water_level",),
    "headroom": ("clearance",),
    "height": ("depth",),
}
# Of what these are does not matter: there is one at the site, wherever it is mentioned.
_OF_THE_SITE = (
    "_level",
    "bearing",
    "intensity",
    "allowable_gradient",
    "wave_height",
    "run_up",
    "set_up",
    "design_flow",
    "greatest_flow",
    "temperature",
    "life",
)


@dataclass(frozen=True)
class Found:
    """`values` fit best, and `doubtful` are those of them that may well be of something else.

    `also` fit less well. `of_other_kinds` would be meant, but for being of another material or make.
    """

    values: tuple[Value, ...] = ()
    doubtful: frozenset[Value] = frozenset()
    also: tuple[Value, ...] = ()
    of_other_kinds: tuple[Value, ...] = ()


def distinct(things: Sequence[str]) -> list[str]:
    """人行道板…预制板 is one thing."""
    return [thing for n, thing in enumerate(things) if not any(other.endswith(thing) for other in things[:n])]


def _modifiers(said: Wording) -> list[str]:
    """The unlisted words that stand just before the property: the 直线 of 直线段长度."""
    reach = 10 if said.text.isascii() else 2
    return [t.name for t in said.terms if t.kind == "word" and said.head and 0 <= said.head.start - t.end <= reach]


class Lookup:
    def __init__(self, report: Statements, whole: frozenset[str]) -> None:
        self._report, self._whole = report, whole | report.whole
        self.find = cache(self._find)
        # Like values are judged once, however many times a long report has them.
        self._alike: dict[str, dict[object, list[Value]]] = defaultdict(lambda: defaultdict(list))
        for value in report.values:
            self._alike[value.head][
                value.label,
                value.owners,
                value.around,
                value.lead_in,
                value.role,
                value.wider,
                value.quantity.dimension,
            ].append(value)
        self._by_owner: dict[tuple[str, str], list[list[Value]]] = defaultdict(list)
        for head, groups in self._alike.items():
            for group in groups.values():
                for key in {owner[-1] for owner in group[0].owners}:
                    self._by_owner[head, key].append(group)

    def _is_structure(self, thing: str) -> bool:
        return vocabulary().classes.get(thing) in ("structures", "temporary")

    def _owners(self, wanted: Sequence[str], value: Value) -> list[str]:
        """A lining's 板 is the lining, and the cover of a slab's 主筋 is the slab's."""
        owners = list(value.owners)
        while (
            len(owners) > 1
            and owners[-1] not in wanted
            and (owners[-1] in _SEE_THROUGH or (value.head == "cover" and owners[-1].endswith("筋")))
        ):
            owners.pop()
        return owners

    def _is_it(self, wanted: Sequence[str], owners: Sequence[str], head: str) -> bool:
        *outer, thing = wanted
        if not owners:
            return False
        if is_a(owners[-1], thing) or {owners[-1], thing} == {"坡", "护坡"} and head == "slope":
            return True
        # 管 for 井管, where the well has just been spoken of
        return is_a(thing, owners[-1]) and (
            len(owners) < 2 or any(other in (*outer, *self._whole) or thing[0] in other for other in owners[-2:-1])
        )

    def _ownership(self, wanted: Sequence[str], value: Value, is_general: bool) -> float | None:
        """How surely a value is of the things that a rule names; None if it is of another."""
        owners, own = self._owners(wanted, value), value.said.things
        parent = next((thing for thing in reversed(owners) if self._is_structure(thing)), None)
        is_of_the_whole, is_foreign = (
            parent is None or parent in self._whole,
            parent not in (None, *wanted, *self._whole),
        )
        if not wanted or (len(wanted) == 1 and wanted[0] in self._whole):
            if owners and owners[-1] in (*wanted, *self._whole):
                return 1.0 if len(owners) < 2 or owners[-1] in own or not is_general else 0.9
            if is_general and (value.head in _SIZES or is_foreign):
                return None if owners else 0.8
            return 0.8 if is_of_the_whole or not wanted else None if parent in own else 0.3
        *outer, thing = wanted
        score = 1.0
        if not self._is_it(wanted, owners, value.head):
            is_a_part_of_it = parent is not None and is_a(parent, thing) and value.head not in _SIZES
            if is_general and not is_a_part_of_it:
                return None
            if not is_a_part_of_it:
                names_another = any(
                    t not in (*wanted, *self._whole) and not any(is_a(t, w) for w in wanted) for t in own[-1:]
                )
                is_near = thing in owners or thing in value.near or thing in wording(value.wider).things
                return (
                    0.8
                    if is_near
                    else None
                    if names_another and (is_foreign or self._is_structure(thing))
                    else 0.3
                    if is_foreign or names_another
                    else 0.6
                )
            score = 0.8
        for named in outer:
            is_named = any(is_a(owner, named) or is_a(named, owner) for owner in (*owners[:-1], *own))
            if is_named and (not is_foreign or not self._is_structure(named)):
                continue
            if (
                self._is_structure(thing)
                or (named in self._whole and is_of_the_whole)
                or (named in wording(value.wider).things and is_of_the_whole)
            ):
                score -= 0.1
            elif not is_foreign and (
                not self._is_structure(named) or vocabulary().classes.get(thing) != "parts" or not is_general
            ):
                score -= 0.25
            elif is_general:
                return None
            else:
                score -= 0.35
        return score

    def _choices(self, wanted: Wording, value: Value, head: str) -> tuple[float | None, bool]:
        """How well the value's side, extreme and so on agree with the rule's; and whether it is only of another kind."""
        score, own, around = 0.0, value.said.choices, wording(value.around).choices
        for name in {*wanted.choices, *own}:
            theirs, role = own.get(name), role_of(min(wanted.choices.get(name) or own[name]))
            if name not in wanted.choices:
                if (
                    role == "name"
                    and head in ("elevation", "width", "safety_factor")
                    and (name != "mode" or wanted.words)
                ):
                    return None, False
            elif role in ("name", "value"):
                theirs = (
                    theirs
                    or (around.get(name) if name != "end" else None)
                    or (wording(value.wider.rpartition("\n")[2]).choices.get(name) if name == "mode" else None)
                )
                if theirs and not theirs & wanted.choices[name]:
                    return None, name in ("material", "making") and name in own
                if (
                    not theirs
                    and role == "name"
                    and (name == "mode" or head in ("elevation", "width"))
                    and not (name == "mode" and value.said.things != () and "坡" in value.said.things)
                ):
                    return (None, False) if name == "end" or self._has_modes else (score - 0.2, False)
                score -= (
                    0.0
                    if theirs or name in ("material", "making")
                    else 0.35
                    if name in ("side", "opening", "direction") or head == "stress"
                    else 0.05
                )
        return score, False

    @property
    def _has_modes(self) -> bool:
        return any("mode" in group[0].said.choices for group in self._alike["safety_factor"].values())

    def _score(self, wanted: Wording, head: str, value: Value) -> tuple[float | None, bool]:
        things = distinct(wanted.things)
        if value.is_temporary and not any(vocabulary().classes.get(thing) == "temporary" for thing in things):
            return None, False
        is_general = head in vocabulary().general or value.head in vocabulary().general
        is_of_the_site = head.endswith(_OF_THE_SITE) and head != "water_level"
        words = share(wanted.words, value.near | wording(value.wider.rpartition("\n")[2]).features)
        own_words = share(wanted.words, value.said.features) if wanted.words else 0.0
        # 扩散角 and 黏粒含量 are known by their words, whatever thing was last spoken of.
        owned = (
            1.0
            if is_of_the_site
            else self._ownership(things, value, is_general and not (own_words > 0.7 and len(wanted.words) > 1))
        )
        chosen, is_another_kind = self._choices(wanted, value, head)
        if owned is None or chosen is None:
            return None, is_another_kind and owned is not None
        needed = _modifiers(wanted) if wanted.head else list(wanted.words)
        needs_words = not wanted.head or is_general or head in _KNOWN_BY_THEIR_WORDS or head not in vocabulary().known
        is_plainly_its = (
            owned >= 0.9
            and bool(things)
            and not _modifiers(value.said)
            and (len(needed) < 2 or head not in ("length", "height"))
        )
        if needs_words and share(needed, value.near) < _LEAST_SHARE_OF_WORDS and not (is_plainly_its and wanted.head):
            return None, False
        # 分段长度 is another length than 长度.
        extra = [word for word in _modifiers(value.said) if word not in wanted.words]
        if head.endswith("_level") and "side" not in wanted.choices and value.said.choices.get("side") == {"side:1"}:
            chosen -= 0.4
        by_words = (
            0.3 * words * bool(wanted.words) + 0.2 * own_words - (0.16 if needs_words else 0.08) * min(len(extra), 3)
        )
        return owned + chosen + by_words - 0.35 * (value.head != head), False

    def _candidates(self, wanted: Wording, head: str) -> Iterable[list[Value]]:
        heads = (head, *_ALSO_CALLED.get(head, ())) if head else tuple(self._alike)
        things = [thing for thing in distinct(wanted.things)[-1:] if thing not in self._whole]
        for name in heads:
            if things and name in vocabulary().general and len(wanted.words) < 2:
                yield from self._by_owner.get((name, things[0][-1]), ())
            else:
                yield from self._alike.get(name, {}).values()

    def _find(self, phrase: str, like: Quantity | None = None, role: Role = "design") -> Found:
        """`like` is an amount of the kind that is wanted, where that is known."""
        wanted = wording(phrase)
        head = (
            head_of(wanted, like)
            if like
            else wanted.head.name
            if wanted.head
            else "elevation"
            if "end" in wanted.choices
            else ""
        )
        scored, others = [], []
        for group in self._candidates(wanted, head):
            value = group[0]
            if (
                value.role == role
                and (value.head not in SLOPES or head in SLOPES)
                and (like is None or value.base or like.dimension == value.quantity.dimension)
            ):
                score, is_another_kind = self._score(wanted, head, value)
                scored += [(score, group)] if score is not None else []
                others += group * is_another_kind
        best = max((score for score, _ in scored), default=0.0)
        kept = [group for score, group in scored if score > best - _MARGIN]
        doubtful = frozenset(value for group in kept if self._is_doubtful(wanted, group[0]) for value in group)
        also = tuple(value for score, group in scored if score <= best - _MARGIN for value in group)
        return Found(tuple(value for group in kept for value in group), doubtful, also, tuple(others))

    def _is_doubtful(self, wanted: Wording, value: Value) -> bool:
        """The rule says more of what it means than the report bears out, and the report says something else."""
        own = value.said.words - wanted.words
        is_of_another = any(thing not in (*wanted.things, *self._whole) for thing in value.owners[-1:])
        is_unconfirmed = len(wanted.words) > 2 and share(wanted.words, value.near) < 0.3
        return (
            is_unconfirmed
            and (is_of_another or len(own) > 2)
            and not any(t in value.owners[-1:] for t in wanted.things if t not in self._whole)
        )


_SEE_THROUGH = ("板", "墙", "槽")
_KNOWN_BY_THEIR_WORDS = ("content", "water_level", "grade", "power", "loss", "volume")
_SIZES = (
    "thickness",
    "width",
    "length",
    "height",
    "depth",
    "diameter",
    "inner_diameter",
    "spacing",
    "elevation",
    "slope",
    "count",
)
