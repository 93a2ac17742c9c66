"""Which of the options that a report compares is the one that it adopts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from headworks.compliance.sheet.entries import Entry
from headworks.compliance.sheet.table_words import OPTION, standing_in
from headworks.text.folding import fold

Own = TypeVar("Own", bound=Entry)
_RECOMMENDS = re.compile(
    r"(?<![不未予])(?:推荐|选定|选择|最终|确定采用|故[选采]用)"
    r"|\b(?<!not )(?:recommended|preferred|selected|adopted|chosen)\b"
)
# A recommendation more than this many blocks away is of another comparison.
_REACH = 12
_UNDECIDED = 0.5


def _key(option: str) -> str:
    """Return the 方案二 of 方案二：面板坝, or else the option's name."""
    numbered = OPTION.search(text := fold(option))
    return (numbered[0] if numbered else re.sub(r"\(.*|方案", "", text)).replace(" ", "")


def _names(option: str) -> list[str]:
    """Return the words by which an option may be chosen: both 方案二 and 面板坝."""
    described = re.sub(r"[\W_]", "", OPTION.sub("", fold(option))) if OPTION.search(fold(option)) else ""
    return [own for own in (_key(option), described) if len(own) > 1]


class Options:
    def __init__(self, clauses: Sequence[Entry]) -> None:
        self._recommending = [own for own in clauses if _RECOMMENDS.search(fold(own.clause)) and not own.is_in_a_table]

    def _is_adopted(self, entry: Entry, rivals: set[str]) -> bool | None:
        if _RECOMMENDS.search(fold(entry.option)) or standing_in(entry.option) == "design":
            return True
        file, block, _ = entry.place
        near = [own for own in self._recommending if own.place.file == file and abs(own.place.block - block) <= _REACH]
        near.sort(key=lambda own: (own.place.block < block, abs(own.place.block - block)))
        for clause in (*near, *(self._recommending if OPTION.search(fold(entry.option)) else ())):
            text = fold(clause.clause).replace(" ", "")
            numbered = {own.replace(" ", "") for own in OPTION.findall(fold(clause.clause))}
            keys = {_key(own) for own in rivals if any(name in text for name in _names(own))} or numbered
            if keys:
                key = _key(entry.option)
                return key in keys and not any(key in other and other != key for other in keys)
        return None

    def applied(self, entries: Sequence[Own], others: Sequence[Entry]) -> list[Own]:
        """Return the entries with those of options that lost as rejected. `others` are all that have an option."""
        rivals: dict[tuple[int, int], set[str]] = {}
        lost: dict[tuple[int, int], set[str]] = {}
        marked: set[tuple[int, int]] = set()
        for own in others:
            rivals.setdefault(own.place[:2], set()).add(own.option)
            lost.setdefault(own.place[:2], set()).update([_key(own.option)] if own.standing == "rejected" else [])
            marked |= {own.place[:2]} if _RECOMMENDS.search(fold(own.option)) else set()
        decided: dict[object, bool | None] = {}

        def settled(entry: Own) -> Own:
            if not entry.option or entry.standing not in ("design", "computed", "rejected"):
                return entry
            if (key := (entry.place[:2], entry.option)) not in decided:
                is_adopted = self._is_adopted(entry, rivals[entry.place[:2]])
                decided[key] = False if is_adopted is None and entry.place[:2] in marked else is_adopted
            if decided[key] is None:
                is_one_of_several = (
                    entry.is_adopted and len(set(map(_key, rivals[entry.place[:2]])) - lost[entry.place[:2]]) > 1
                )
                return replace(entry, certainty=min(entry.certainty, _UNDECIDED)) if is_one_of_several else entry
            if decided[key]:
                return entry if entry.is_adopted else replace(entry, standing="design")
            return replace(entry, standing="rejected", certainty=1.0)

        return list(map(settled, entries))
