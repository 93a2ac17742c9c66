"""The words that name a number's property and owner, where the reader's marks leave a choice."""

import re
from collections.abc import Sequence
from itertools import pairwise

from headworks.compliance.sheet.marks import Link, Mark
from headworks.compliance.terms import wording
from headworks.reading.sentences import Stretch

BETWEEN_ALIKE = re.compile(r"[、和及与/]|以及|,? and |, ")
_TIMES = "[×xX*]"
_NAMES_OF_SIZES = re.compile(rf"(?:净?[长宽高深厚]度?{_TIMES}){{1,2}}净?[长宽高深厚]度?")
_SIZES = re.compile(rf"[\d.]+ ?[cm]?m?(?: ?{_TIMES} ?[\d.]+ ?[cm]?m?){{1,2}}")


def are_listed(text: str, before: Link, after: Link) -> bool:
    """Return whether only "and" or a comma stands between two links."""
    return 0 <= before.start < after.start and bool(
        BETWEEN_ALIKE.fullmatch(text[before.start + len(before.words) : after.start])
    )


def _of_a_product(mark: Mark, clause: Stretch) -> str:
    """Return the 深 of 8m×12m×0.4m（长×宽×深）, for its last number."""
    at, names = mark.start - clause.start, _NAMES_OF_SIZES.search(clause.text)
    sizes = next((own for own in _SIZES.finditer(clause.text) if own.start() <= at < own.end()), None)
    if not names or not sizes or len(listed := re.split(_TIMES, names[0])) != len(re.split(_TIMES, sizes[0])):
        return ""
    return listed[len(re.findall(_TIMES, clause.text[sizes.start() : at]))]


def property_names(text: str, mark: Mark, clause: Stretch) -> list[str]:
    """Return the name of each property that a number is of: 底宽与沟深均为350mm is of two.

    Of two that are not so listed, one has strayed from a neighbouring number, and the nearer is kept.
    """
    if name := _of_a_product(mark, clause):
        return [name]
    links = mark.links.get("property", ())
    headed = [own for own in links if wording(own.words).head and own.start >= 0]
    if len({head.name for own in headed if (head := wording(own.words).head)}) < 2:
        return [" ".join(mark.words("property"))]
    if all(are_listed(text, *pair) for pair in pairwise(headed)):
        return [own.words for own in headed]
    inside = [own for own in headed if clause.start <= own.start < clause.end] or headed
    nearest = min(inside, key=lambda own: max(mark.start - own.start - len(own.words), own.start - mark.end))
    return [" ".join(dict.fromkeys(own.words for own in links if own == nearest or own not in headed))]


def owner_links(mark: Mark, clause: Stretch) -> Sequence[Link]:
    """A clause that opens with its own subject does not carry on the last one's: 闸墩用C25，交通桥用C40."""
    owners = mark.links.get("owner", ())
    is_a_new_subject = any(own.start == clause.start for own in (*mark.links.get("structure", ()), *owners))
    is_named = bool(mark.links.get("property"))
    return [own for own in owners if not 0 <= own.start < clause.start] if is_a_new_subject and not is_named else owners
