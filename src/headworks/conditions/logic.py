"""Conditions as immutable values, and their truth in three values: True, False, and None for unknown."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from headworks.text.quantities import Quantity

Truth = bool | None
Operator = Literal["≥", ">", "≤", "<", "=", "in"]


@dataclass(frozen=True)
class Comparison:
    """A named quantity against a limit. With "in", the limit is a range that holds both its ends.

    `term` is what a catalogue calls the thing that it is about, if one has it.
    """

    name: str
    operator: Operator
    limit: Quantity
    term: str = field(default="", compare=False)


@dataclass(frozen=True)
class Trait:
    """Something that is so or not. If one of its `rivals` is so, it is not. `axis` says what they are choices of."""

    name: str
    rivals: tuple["Trait", ...] = ()
    axis: str = ""
    aliases: tuple[str, ...] = ()
    term: str = field(default="", compare=False)


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Condition", ...] = ()


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class Not:
    part: "Condition"


Condition = Comparison | Trait | AllOf | AnyOf | Not


def all_of(truths: Iterable[Truth]) -> Truth:
    seen = set(truths)
    return False if False in seen else None if None in seen else True


def any_of(truths: Iterable[Truth]) -> Truth:
    seen = set(truths)
    return True if True in seen else None if None in seen else False


def agreed(truths: Iterable[Truth]) -> Truth:
    """What they all say, if they all say the same."""
    seen = set(truths)
    return seen.pop() if len(seen) == 1 else None


def compare(value: Quantity, operator: Operator, limit: Quantity) -> Truth:
    """Exactly. A range holds only if all of it does. Quantities of different kinds cannot be compared."""
    if value.dimension != limit.dimension:
        return None
    (low, high), (least, most) = value.ends, limit.ends
    return {
        "≥": low >= least,
        ">": low > least,
        "≤": high <= most,
        "<": high < most,
        "=": least <= low and high <= most,
        "in": least <= low and high <= most,
    }[operator]


def evaluate(condition: Condition, truth_of: Callable[[Comparison | Trait], Truth]) -> Truth:
    """`truth_of` knows the facts."""
    match condition:
        case AllOf(parts):
            return all_of(evaluate(part, truth_of) for part in parts)
        case AnyOf(parts):
            return any_of(evaluate(part, truth_of) for part in parts)
        case Not(part):
            truth = evaluate(part, truth_of)
            return None if truth is None else not truth
        case _:
            return truth_of(condition)


def conjuncts(condition: Condition) -> list[Condition]:
    """The conditions that must all hold."""
    if isinstance(condition, AllOf):
        return [inner for part in condition.parts for inner in conjuncts(part)]
    return [condition]


def joined(kind: type[AllOf] | type[AnyOf], parts: Iterable[Condition]) -> Condition:
    """Return the parts as one condition, with none said twice."""
    flat = [inner for part in parts for inner in (part.parts if isinstance(part, kind) else (part,))]
    return flat[0] if len(set(flat)) == 1 else kind(tuple(dict.fromkeys(flat)))


def denied(condition: Condition) -> Condition:
    return condition.part if isinstance(condition, Not) else Not(condition)


def with_leaves(condition: Condition, changed: Callable[[Comparison | Trait], Condition]) -> Condition:
    match condition:
        case AllOf(parts) | AnyOf(parts):
            return joined(type(condition), (with_leaves(part, changed) for part in parts))
        case Not(part):
            return Not(with_leaves(part, changed))
        case _:
            return changed(condition)


def leaves(condition: Condition) -> Iterator[Comparison | Trait]:
    match condition:
        case AllOf(parts) | AnyOf(parts):
            yield from (leaf for part in parts for leaf in leaves(part))
        case Not(part):
            yield from leaves(part)
        case _:
            yield condition
