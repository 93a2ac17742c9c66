"""Each quantity once: no row is counted beside the rows that it sums, whether or not it says that it does."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice, takewhile

from headworks.graph.model import Evidence
from headworks.schemes.amounts import Amount, converted
from headworks.schemes.carbon.items import Item
from headworks.schemes.carbon.materials import bill_words, is_only_a_place, marks, materials_named
from headworks.text.folding import name_key

_ERECTED = re.compile("(?<!制作)(?<!制作[、及与])安装$|架设$|吊装$")
_MOST_SUMMED = 400


@dataclass
class Entry:
    """A row. `style` is its numbering's, such as "9.9"; `filled` counts the cells that describe it.

    `is_part` if it begins with 其中. `is_wider` if it is of the whole bridge, or a quarter.
    `is_named` if its name has a cell of its own.
    """

    item: Item
    style: str
    filled: int
    is_heading: bool = False
    is_part: bool = False
    is_wider: bool = False
    is_named: bool = True
    depth: int = 0


def _adding_up(whole: Item, rows: Iterable[Entry]) -> list[Entry]:
    """The rows, from the first, that make the whole; none if none do."""
    total, parts = Fraction(0), []
    for row in islice(rows, _MOST_SUMMED):
        part = row.item
        if not whole.quantity or not part.quantity or abs(total) > 2 * abs(whole.quantity):
            break
        share = converted(Amount(part.quantity, part.unit or whole.unit), whole.unit or part.unit)
        if share is None:
            break
        total += share
        parts.append(row)
        # Each part may have been rounded.
        if abs(total - whole.quantity) <= min(abs(whole.quantity) / 2000, Fraction(len(parts), 2)):
            return parts
    return []


def _nest(entries: list[Entry]) -> None:
    """A style of numbering that is not yet open lies within the open ones. A row with none lies within any."""
    styles: list[str] = []
    for entry in entries:
        style = entry.style or "heading" * entry.is_heading
        if style in styles:
            del styles[styles.index(style) + 1 :]
        elif style:
            is_outer = style in ("一", "heading") and not {"一", "heading"} & set(styles)
            styles = [style] if is_outer else [*styles, style]
        entry.depth = len(styles) + (not style)


def _under(whole: Item, part: Entry) -> Item:
    return replace(part.item, headings=(whole.title,))


def _is_broken_down(whole: Entry, parts: list[Entry]) -> bool:
    """With no numbering, 100 above 60 and 40 may be chance, unless the words agree."""
    own, name = whole.item.material, name_key(whole.item.title)
    if own is None or not own.key:
        return False
    within = [_under(whole.item, part).material for part in parts]
    is_of_it = all(m and own.key in (m.key, "steel") and own.grade in ("", m.grade) for m in within)

    def says_more(part: Entry) -> bool:
        title = name_key(part.item.title)
        material = part.item.material
        is_finer = material and ((material.grade and not own.grade) or (marks(title) and not marks(name)))
        return bool(part.filled > whole.filled or material is None or is_finer or (name in title and name != title))

    return is_of_it and (parts[0].is_part or (len(parts) > 1 and all(map(says_more, parts))))


def _is_a_bare_subtotal(entry: Entry, before: list[Entry]) -> bool:
    if entry.is_wider:
        material = entry.item.material
        alike = (row for row in islice(reversed(before), _MOST_SUMMED) if row.item.material == material)
        if len(_adding_up(entry.item, alike)) > 1:
            return True
    parts = _adding_up(entry.item, reversed(before))
    return len(parts) > entry.is_named and all(part.filled > entry.filled for part in parts)


def _is_an_item(heading: Entry, item: Item, children: list[Entry]) -> bool:
    """A row with no quantity heads nothing, and so is an item that lacks one."""
    own, below = materials_named(item.name), children[0].item.material if children else None
    is_alone = not children or bool(not heading.style and own and below and below.key not in own)
    return is_alone and heading.is_named and bool(own or heading.style)


def _only_sums(entry: Entry, item: Item, children: list[Entry]) -> bool:
    if not children:
        return False
    is_numbered = bool(entry.style and children[0].style)
    if len(_adding_up(item, children)) == len(children):
        return is_numbered or item.material is None or _is_broken_down(entry, children)
    # 1 桩基 24根, above its concrete and its steel.
    return is_numbered and not children[0].is_part and not (item.material and item.material.key and item.quantity)


def _following(entries: list[Entry], n: int) -> Iterator[Entry]:
    return (entries[k] for k in range(n + 1, len(entries)))


def _children(entries: list[Entry], n: int) -> list[Entry]:
    entry = entries[n]
    below = list(takewhile(lambda other: other.depth > entry.depth, _following(entries, n)))
    if below:
        return [child for child in below if child.depth == below[0].depth]
    parts = _adding_up(entry.item, _following(entries, n))
    if not parts or not _is_broken_down(entry, parts):
        return []
    for part in parts:
        part.depth = entry.depth + 1
    return parts


def _may_be_part(whole: Item, child: Entry) -> bool:
    """A numbered row within another of its material; or the resource below a norm, which adds only its waste."""
    is_same = _under(whole, child).material == whole.material
    share = converted(Amount(child.item.quantity or Fraction(0), child.item.unit), whole.unit)
    is_with_waste = is_same and share and whole.quantity and 1 < share / whole.quantity < Fraction(11, 10)
    return bool(is_with_waste or (child.style and (is_same or is_only_a_place(child.item.name))))


def _in_context(item: Item, above: list[Entry], before: list[Entry]) -> Item:
    """Under 扣减 it is a deduction, and under 拆除 no new material; nor is a beam that is erected after it was made."""
    headings = " ".join(heading.item.name for heading in above)
    alike = (
        row.item for row in before[-20:] if row.item.quantity == item.quantity and row.item.material == item.material
    )
    is_erected = _ERECTED.search(item.name) and any(not _ERECTED.search(made.name) for made in alike)
    if bill_words()["not_new"].find(headings) or is_erected:
        return replace(item, doubt="not_new")
    return (
        replace(item, quantity=-abs(item.quantity))
        if item.quantity and bill_words()["deduction"].find(headings)
        else item
    )


def once_each(entries: list[Entry], titles: tuple[str, ...]) -> Iterator[Item | Evidence]:
    """Each item, under its headings, and the place of each row that only repeats others."""
    _nest(entries)
    counted: list[Entry] = []
    above: list[Entry] = []
    for n, entry in enumerate(entries):
        above = [heading for heading in above if heading.depth < entry.depth]
        headings = (f"{heading.item.name} {heading.item.spec}".strip() for heading in reversed(above))
        item = replace(entry.item, headings=(*entry.item.headings, *headings, *titles))
        children = _children(entries, n)
        if entry.is_heading and not _is_an_item(entry, item, children):
            above.append(entry)
        elif entry.is_part or _is_a_bare_subtotal(entry, counted):
            yield item.evidence
        elif not entry.is_heading and _only_sums(entry, item, children):
            above.append(entry)
            for child in children:
                child.is_part = False
            yield item.evidence
        else:
            for child in children if entry.style and item.material and item.quantity else ():
                if _may_be_part(item, child):
                    child.item = replace(child.item, doubt="maybe_part")
            yield _in_context(item, above, counted)
            counted.append(entry)
