"""What each number of a clause counts: 死亡2人重伤55人, or 2人死亡55人重伤."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from headworks.emergency.response.amounts import Amount
from headworks.emergency.response.vocabulary import phrases
from headworks.text.quantities import Quantity

EXTENTS = ("provinces", "cities", "counties", "basins", "stations", "works", "rivers")
PEOPLE = {"deaths", "missing", "serious", "injured", "poisoned", "ill", "evacuated", "relieved", "trapped"}
PEOPLE |= {"threatened", "affected", "thirsty"}
_COUNTED_IN = {
    "people": PEOPLE,
    "money": {"loss", "potential_loss"},
    "rooms": {"houses"},
    "time": {"stoppage", "dry"},
    "share": {"relieved", "thirsty"},
}
# 24小时降雨, 未来48小时内, 3月5日: these say when, and measure nothing.
_WHEN_BEFORE = re.compile(r"(?:未来|过去|今后|最近|每|\d月|within |next |past )$")
_WHEN_AFTER = re.compile("内|之内|前|后|的?(?:累计|面|平均)*(?:降?雨|降水)|[上下]午|凌晨|晚|号")


def _is_a_time(text: str, amount: Amount) -> bool:
    is_a_window = _WHEN_BEFORE.search(text[: amount.start]) or _WHEN_AFTER.match(text, amount.end)
    return amount.dimension == "time" and bool(is_a_window)


def measured(text: str, amounts: Sequence[Amount]) -> Iterator[tuple[Amount, frozenset[str]]]:
    """Each amount with its measures; none if no list knows what it is of."""
    words = phrases("measures").find_longest_first(text)
    marks = [0, *(found.end() for found in re.finditer("[,;。!?]", text)), len(text) + 1]
    amounts = [amount for amount in amounts if not _is_a_time(text, amount)]
    for amount in amounts:
        is_vague = amount.dimension in ("bare", "count")
        fitting = _COUNTED_IN.get("people" if is_vague else amount.dimension, set())
        start, end = max(m for m in marks if m <= amount.start), min(m for m in marks if m > amount.start)
        alike = [a for a in amounts if start <= a.start < end and (a is amount or _is_alike(a, amount))]
        own = [word for word in words if start <= word.start < end and word.labels & fitting]
        n = alike.index(amount)
        before = [w for w in own if (alike[n - 1].end if n else start) <= w.start < amount.start]
        after = [w for w in own if amount.end <= w.start < (alike[n + 1].start if n + 1 < len(alike) else end)]
        # Which side a name stands on shows at the ends of the clause.
        names_lead = (
            bool(own) and own[0].start < alike[0].start and not (len(alike) > 1 and own[-1].start >= alike[-1].end)
        )
        is_adjacent = bool(after) and after[0].start - amount.end < 2 and len(alike) == 1
        chosen = (
            (after if is_adjacent or not names_lead else before)
            or (before if n == 0 else [])
            or (after if len(alike) == 1 else [])
        )
        keys = frozenset(label for word in chosen for label in word.labels & fitting)
        if is_vague and (keys or re.match("学生|群众|居民|村民|乘客|工人|游客|孩子|老?百姓|旅客", text[amount.end :])):
            amount = replace(
                amount, dimension="people", unit=Quantity(amount.unit.value, "people", "人" * (not text.isascii()))
            )
        if amount.dimension != "bare":
            yield amount, keys


def _is_alike(first: Amount, second: Amount) -> bool:
    kinds = {"people" if own.dimension in ("bare", "count") else own.dimension for own in (first, second)}
    return len(kinds) == 1
