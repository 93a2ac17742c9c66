"""Equipment and materials, as measures and stock lists name them."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from headworks.text import knowledge
from headworks.text.folding import name_key
from headworks.text.phrases import Phrases

# 编织袋[500条], 块石[（粒径30cm）]
_REMARK_OR_AMOUNT = re.compile(r"(?<=.) ?(?:[（(].*|[×x]? ?\d[\d.]*万? ?[^\d\s]{0,3}[23]?$|若干$)")
KINDS = ("equipment", "material")


class NamedSupply(NamedTuple):
    """`name` is the text's own word; `identity` is shared by all the words for one thing."""

    kind: str
    name: str
    identity: str


@cache
def _phrases() -> Phrases:
    data = knowledge.load("headworks.emergency", "supplies")
    entries = {f"{kind}:{n}": knowledge.words(entry) for kind in KINDS for n, entry in enumerate(data[kind])}
    return Phrases(entries | {"": knowledge.words(data["not_supplies"])})


@lru_cache(maxsize=4096)
def supplies_in(text: str) -> tuple[NamedSupply, ...]:
    """Each thing once, in order.

    >>> [(supply.kind, supply.name) for supply in supplies_in("用水泵抽排，再以砂袋、土袋压脚")]
    [('equipment', '水泵'), ('material', '砂袋')]
    """
    found: dict[str, NamedSupply] = {}
    for start, end, labels in _phrases().find(text):
        if identity := min(labels):
            found.setdefault(identity, NamedSupply(identity.partition(":")[0], text[start:end], identity))
    return tuple(found.values())


def as_supply(name: str, kind: str = "material") -> NamedSupply:
    """An item of a list. Its last known word says what it is: 柴油发电机 is a generator, but 水泵配件 is no pump."""
    known = supplies_in(name)
    bare = _REMARK_OR_AMOUNT.sub("", name)
    head = next((supply for supply in reversed(known) if bare.endswith(supply.name)), None)
    return NamedSupply(head.kind, name, head.identity) if head else NamedSupply(kind, name, name_key(bare))
