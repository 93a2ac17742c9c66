"""The structures of a report, which it calls by several names: 大坝, 主坝, 主、副坝, 本桥."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cache, lru_cache

from headworks.compliance.catalogue import any_of, catalogue
from headworks.compliance.terms import role_of, set_of, wording
from headworks.text.folding import fold

_LONGEST_NAME, _MOST_STRUCTURES = 40, 60
# What stands before a name and is no part of it: 本桥, 拟建泵站, 某水库大坝, "the new culvert"
_BEFORE_A_NAME = re.compile(
    r"^(?:.*(?:水库|枢纽|电站|工程)(?=.{2})|本次?|该|此|全|新[建设增]?|[拟重改]?建(?!筑)|其中"
    r"|(?:(?:the|this|an?|new|proposed) )+)+"
)
# What stands after it. The second 坝 of 主坝坝顶 begins a part's name.
_AFTER_A_NAME = re.compile(r"(?:\([^()]*\)|工程|结构|设计|(?<=([坝闸桥堤渠楼]))\1[体身]?)+$")
_SEVERAL = re.compile(r"^(?:[两各][座条个栋]?|[二三四][座条个栋]|所有|全部|其余|both |all |each )")
_A_SPACE = re.compile(r"(?<=[一-鿿]) +| +(?=[一-鿿])")
_OF_THE_PAST = re.compile(r"[老原旧]|现状|既有|old |existing ")
# The 主 of 主、副坝
_SHORT_FOR_A_NAME = re.compile(r"[主副引左右东西南北上下进出a-z甲乙丙][岸游侧口]?|\d+[号#]|[一二三]期")
_LISTED = re.compile(r"[、和及与]| and |, ")
# Words of a name that say what kind of structure it is, and not which one.
_OF_A_KIND = re.compile(
    r"最?大|土|石|堆|拦河|挡水|混凝土|碾压|双曲|连续|简支|框架|梁|水|防洪|式|型|主体|earth|flood|\W"
)
# These choices do tell one structure from another.
_TELLING_SETS = ("side", "opening", "sluice", "pumping", "face")
_NUMBERS = re.compile(
    r"\d+|[一二三四五六七八九十Ⅰ-Ⅹ甲乙丙丁](?=[号期#段])|(?<![a-z])[a-z](?![a-z])|[主副引左右东西南北]"
)


@cache
def _endings() -> list[tuple[str, re.Pattern[str]]]:
    return [(key, any_of(names)) for key, names in catalogue().works.items()]


@lru_cache(maxsize=1 << 14)
def works_in(words: str) -> tuple[tuple[int, int, str], ...]:
    """Return the start, the end and the type of each word for a type of works in a folded text."""
    found = [(*own.span(), key) for key, pattern in _endings() for own in pattern.finditer(words)]
    longest = (own for own in found if not any(o != own and o[0] <= own[0] and own[1] <= o[1] for o in found))
    return tuple(sorted(longest))


@lru_cache(maxsize=1 << 13)
def works_named(words: str) -> frozenset[str]:
    return frozenset(works for _, _, works in works_in(fold(words)))


def works_of_a_standard(title: str) -> frozenset[str]:
    """Return the types of works that a standard's title names. A 公路桥涵 standard is for bridges, not roads."""
    named = works_named(title) - {"road"} or works_named(title)
    return named | {"building"} if "建筑" in title and "建筑物" not in title else named


def works_of(name: str) -> str:
    """Return the type of works that a name ends in. An English name may go on with a number: "Culvert C2"."""
    found = works_in(name := fold(name))
    rest = name[found[-1][1] :] if found else name
    is_its_end = re.fullmatch(
        r"s?(?: (?:no\. ?)?[a-z]{0,2}[-\d#]*)?" if name.isascii() else "(?:[a-z1-9][区座栋])?", rest
    )
    return found[-1][2] if found and is_its_end else ""


def _is_generic(name: str) -> bool:
    """Return whether a name would fit any structure of its kind, as 黏土心墙坝 would."""
    said = wording(name)
    choices = [term for term in said.terms if term.kind == "choice"]
    if any(set_of(term.name) in _TELLING_SETS for term in choices) or not works_in(said.text):
        return False
    start, end, _ = works_in(said.text)[-1]
    kinds = [(term.start, term.end) for term in choices if role_of(term.name) in ("project", "kind")]
    covered = {at for first, last in (*kinds, (start, end)) for at in range(first, last)}
    return not _OF_A_KIND.sub("", "".join(own for at, own in enumerate(said.text) if at not in covered)).strip("s")


def closed_up(words: str) -> str:
    """Return words folded, and with no spaces beside Chinese characters: 1 号副坝 is 1号副坝."""
    return _A_SPACE.sub("", fold(words))


def _shown(name: str) -> str:
    return name if name.isascii() else name.upper()


@lru_cache(maxsize=1 << 14)
def names_in(words: str) -> tuple[str, ...]:
    """Return the names of works in a list, folded. Those that leave out their ending are given it.

    >>> names_in("主、副坝"), names_in("拟建1号桥"), names_in("消力池")
    (('主坝', '副坝'), ('1号桥',), ())
    """
    pieces = [_AFTER_A_NAME.sub("", own.strip()) for own in _LISTED.split(closed_up(words))]
    pieces = [_BEFORE_A_NAME.sub("", own) for own in pieces if own]
    if not pieces or not works_of(last := pieces[-1]):
        return tuple(own for own in pieces if works_of(own))

    def completed(piece: str) -> str:
        if piece.isdecimal():
            return re.sub(r"\d+", piece, last, count=1)
        if not _SHORT_FOR_A_NAME.fullmatch(piece):
            return ""
        return piece + last[1 if len(piece) == 1 else min(len(piece), works_in(last)[-1][0]) :]

    names = (own if works_of(own) else completed(own) for own in pieces)
    return tuple(
        own
        for own in dict.fromkeys(names)
        if works_of(own) and len(own) <= _LONGEST_NAME and not _OF_THE_PAST.match(own)
    )


def numbered_name(clause: str) -> str:
    """Return the 2号闸 of 2号闸闸高12m."""
    text = closed_up(clause)
    number, works = re.match(r"\d+[号#]", text), works_in(text)
    return text[: works[0][1]] if number and works and works[0][0] <= number.end() + 2 else ""


def _is_short_for(short: str, full: str) -> bool:
    """交通桥 may be short for 进场交通桥, but 1号桥 is not for 11号桥, nor 坝 for 副坝."""
    rest = iter(full)
    has_its_letters = short in full or (not short.isascii() and all(letter in rest for letter in short))
    return short != full and has_its_letters and set(_NUMBERS.findall(short)) <= set(_NUMBERS.findall(full))


class Roster:
    """`counts` say how often each name was read. One that stands in the `title` is of the project as a whole.

    Those that are `listed` beside others of their type, in one table, are structures of their own however generic.
    """

    def __init__(self, counts: Mapping[str, int], title: str = "", listed: Set[str] = frozenset()) -> None:
        self._listed = listed
        by_type: dict[str, Counter[str]] = defaultdict(Counter)
        for name, count in counts.items():
            by_type[works_of(name)][_SEVERAL.sub("", name) if works_of(_SEVERAL.sub("", name)) else name] += count
        self._meant: dict[str, list[str]] = {}
        self.of_type = {works: self._distinct(names, fold(title)) for works, names in by_type.items()}
        self.types = {name: works for works, names in self.of_type.items() for name in names}
        spelt = sorted(self._meant, key=len, reverse=True)
        ends = {own: r"(?![\da-z])" if own.isascii() else "" for own in spelt}
        self._pattern = re.compile(
            "|".join(rf"(?<![\da-z]){re.escape(own)}{end}" for own, end in ends.items()) or "(?!)"
        )

    def _distinct(self, counts: Counter[str], title: str) -> list[str]:
        names = [name for name, _ in counts.most_common(_MOST_STRUCTURES)]
        specific = [name for name in names if name in self._listed or not _is_generic(name)]
        specific = [name for name in specific if name not in title or _NUMBERS.search(name)] or specific
        if not specific:
            name = next((own for own in names if len(own) > 1), names[0])
            self._meant |= {name: [_shown(name)]} if len(name) > 1 else {}
            return [_shown(name)]
        for name in specific:
            fuller = [own for own in specific if _is_short_for(name, own)]
            longest = [own for own in fuller if not any(_is_short_for(own, other) for other in fuller)]
            self._meant[name] = list(map(_shown, longest or [name]))
        distinct = list(dict.fromkeys(own for name in specific for own in self._meant[name]))
        # 大桥 is the one structure whose name ends so.
        endings = Counter(ending := [own[-2:] for own in distinct if not own.isascii() and works_of(own[-2:])])
        for name in (own for own in distinct if own[-2:] in ending and endings[own[-2:]] == 1):
            self._meant.setdefault(name[-2:], [name])
        return distinct

    def meant_by(self, words: str, in_force: Iterable[str] = ()) -> list[str]:
        """Return the structures that some words name. A generic name is the one `in_force`, or the only one."""
        found, in_force = [], list(in_force)
        for name in names_in(words):
            alike = self.of_type.get(works_of(name), [])
            if name in self._meant:
                # 引桥 is the approach that is being spoken of, or else both.
                found += [own for own in self._meant[name] if own in in_force] or self._meant[name]
            elif _SEVERAL.match(name) or len(alike) == 1:
                found += alike
            else:
                found += [own for own in in_force if own in alike]
        return list(dict.fromkeys(found))

    def _lists_in(self, text: str) -> Iterator[re.Match[str]]:
        """Yield each name, with the shortened ones that may stand before it: 主、副坝."""
        for found in self._pattern.finditer(text):
            listed = re.compile(rf"(?:(?:[主副引左右东西南北]|[上下]游?|\d+[号#]?)[、和及])*{re.escape(found[0])}$")
            yield listed.search(text, max(found.start() - 12, 0), found.end()) or found

    def opening(self, clause: str) -> list[str]:
        """Return the structure whose name a clause opens with, if there is one."""
        found = self._pattern.match(closed_up(clause))
        return self.meant_by(found[0]) if found else []

    def split(self, words: str) -> tuple[list[str], str]:
        """Return the structures that a phrase names, and the rest of it: 主坝 and 心墙 for 主坝心墙."""
        text, names = closed_up(words), list[str]()
        for found in reversed(list(self._lists_in(text))):
            names[:0] = self.meant_by(found[0])
            text = text[: found.start()] + text[found.end() :]
        text = "" if re.fullmatch(r"[^()]*(?:水库|枢纽|电站|工程)\(\)", text) else text.replace("()", "")
        return list(dict.fromkeys(names)), text.strip(" 、和及与的") if names else words
