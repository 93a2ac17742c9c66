"""When a rule holds, from the words of a precondition or a table's key."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from headworks.compliance.standard.statements import PLACE
from headworks.compliance.terms import role_of, wording
from headworks.conditions.logic import AllOf, AnyOf, Comparison, Condition, Not, Trait, leaves
from headworks.reading.comparisons import comparisons
from headworks.text.quantities import CLASSES, Quantity

_WHATEVER = re.compile(r"不论|无论|任何情况|各种|regardless")
_EXCEPT = re.compile(
    r"^(?:但|而)?(?:除了?|unless |except (?:where |when |for |in )?)(.+?)(?:者|的|情况)?[以之]?外?$"
    r"|^但?(.+?)[的者时]?(?:除外|不受.*)$"
)
_FRAME = re.compile(
    r"^(?:但|而|and |but )?(?:当|若|如果?|对于?|凡|在|(?:where|when|if|for|in|on"
    r"|under|during|that|which|whose)\b) ?|(?:时|的|者|情况下|条件下|(?<!以)[上下中内])+$"
)
_AND = re.compile(r"且|并且?| and (?=the |its |a )")
_OR = re.compile(r"或者?|、|(?<!饱)和|及(?!以)| or | and ")
# Of the world at large, and not of the works: 在施工期, "within 100 feet of a bridge"
_NEAR = re.compile(r"within .{1,20} of ")


def joined(kind: type[AllOf] | type[AnyOf], parts: Sequence[Condition]) -> Condition:
    flat = [inner for part in parts for inner in (part.parts if isinstance(part, kind) else (part,))]
    return flat[0] if len(set(flat)) == 1 else kind(tuple(dict.fromkeys(flat)))


def _traits(text: str) -> Condition:
    """In 采用混凝土护坡或砌石护坡, the verb is of both."""
    first, *others = (piece.strip().removesuffix("时") for piece in _OR.split(text) if piece.strip())
    verb = re.match(r".*(?:设有|采用|[设为有])", first)
    has_its_own = re.compile("设有|采用|[为有]|位于")
    shared = (other if not verb or has_its_own.search(other) else verb[0] + other for other in others)
    return joined(AnyOf, [Trait(first), *(Trait(other.removesuffix("时")) for other in shared)])


def precondition(text: str, name: str = "", unit: Quantity | None = None) -> Condition:
    """`name` and `unit` are for numbers that do not say what they are of.

    >>> precondition("除岩基外")
    Not(part=Trait(name='岩基', rivals=(), axis='', aliases=()))
    """
    text = text.strip()
    if _WHATEVER.search(text):
        return AllOf()
    if excepted := _EXCEPT.match(text):
        return Not(precondition(excepted[1] or excepted[2], name, unit))
    parts: list[Condition] = []
    for piece in filter(None, (_FRAME.sub("", piece.strip()) for piece in _AND.split(text))):
        numeric = (
            None
            if _NEAR.match(piece) or PLACE.search(f"{piece}内")
            else comparisons(piece, name or "级别" * bool(re.search("级(?:及?以[上下])?$", piece)), unit)
        )
        is_measured = numeric and all(_is_measurable(leaf) for leaf in leaves(numeric))
        if isinstance(numeric, Comparison) and numeric.limit.dimension == "类" and "环境" in numeric.name:
            parts.append(replace(numeric, name="环境类别"))
        elif numeric and is_measured:
            parts.append(numeric)
        elif wording(piece).terms and piece not in ("一侧", "两侧"):
            parts.append(_traits(_NEAR.sub("near ", piece)))
    return joined(AllOf, parts)


def _is_measurable(leaf: Comparison | Trait) -> bool:
    """The 1 of 1×7钢绞线 or 特殊组合1 is part of a name."""
    if not isinstance(leaf, Comparison):
        return False
    return (
        leaf.limit.dimension in CLASSES
        or leaf.operator != "="
        or wording(leaf.name).head is not None
        or leaf.limit.dimension == "years"
    )


def family(condition: Condition) -> object:
    """What a condition is about. Within a sentence, a later one replaces an earlier one of its family."""
    leaf = next(leaves(condition), None)
    if isinstance(leaf, Comparison):
        return leaf.limit.dimension
    sets = (
        [name for name, chosen in wording(leaf.name).choices.items() if role_of(min(chosen)) in ("project", "case")]
        if leaf
        else []
    )
    return "not" if isinstance(condition, Not) else sets[0] if sets else "trait"


def together(conditions: Sequence[Condition]) -> list[Condition]:
    """All must hold; but of two choices of one set, which cannot both hold, either will do: 节制闸和泄洪闸."""
    groups: dict[object, list[Condition]] = defaultdict(list)
    for n, condition in enumerate(conditions):
        is_a_choice = isinstance(next(leaves(condition), None), Trait) and family(condition) not in ("trait", "not")
        groups[family(condition) if is_a_choice else n].append(condition)
    return [joined(AnyOf, group) for group in groups.values()]
