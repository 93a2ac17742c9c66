"""From the seven semantic labels to a rule tree, by a context-free grammar.

sobj and obj name what is checked, and prop its property. cmp compares that with a requirement (Rprop) or with a
precondition (ARprop), either of which may be of another object (Robj).
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from lark import Lark, Token, Tree
from lark.exceptions import LarkError
from lark.lexer import Lexer

from headworks.learning.tagging import Tag

LABELS = ("sobj", "obj", "prop", "cmp", "Rprop", "ARprop", "Robj")

# Labels that a list joins (甲、乙和丙) are one token. HEAD is a prop that follows its value: 不低于1.5m的[围栏].
_GRAMMAR = """
start: (SOBJ | OBJ | check)*
check: path test HEAD?                  -> plain
     | path ROBJ_FIRST? HAS path test HEAD  -> has_with_test
     | path ROBJ_FIRST? HAS THING       -> has
     | path ROBJ_FIRST test HEAD?       -> plain
     | path END                         -> unfinished
path: PROP*
test: CMP? ROBJ* (RPROP | ARPROP) ROBJ_LAST?
%declare SOBJ OBJ PROP HEAD THING END CMP HAS ROBJ ROBJ_FIRST ROBJ_LAST RPROP ARPROP
"""
_AND = re.compile(
    r"\s{0,9}(?:等|[（(].*[)）])?\s{0,9}(?:[、/,，]?(?:以及|或者|[和及或与])(?:其[他它])?|[、/]|,? (?:and|or) )\s*|,\s"
)
_HAS = re.compile(r"设置?$|设有|有$|留有|具备|铺设|配置|安装$|无$|provided|have")
_END_OF_PHRASE = re.compile(r"[，,；;。：:]|时")
_START_OF_A_CONDITION = re.compile(r"[：:当]|^在.$|^，其|，[如若]")
_START_OF_A_BARE_CONDITION = re.compile(r"[：:当，,]|^在.?$")
_GOES_ON = re.compile("[且并即或]")
_IS_AN_AMOUNT = re.compile(r"[度限级积径距量宽高长厚力数能]$")
_IS_A_VERB = re.compile("测试|配置|设置|布置|计算")
_VALUES = ("Rprop", "ARprop")


_Path = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Check:
    """A leaf of the tree. `path` runs from the outermost property in; each step, like `values`, lists alternatives."""

    path: _Path
    comparison: str
    values: tuple[str, ...]
    of: tuple[str, ...] = ()
    is_condition: bool = False


@dataclass(frozen=True)
class RuleTree:
    """`objects` run from the outermost in. `unfinished` is a property whose requirement is yet to come."""

    objects: _Path
    checks: tuple[Check, ...]
    unfinished: _Path = ()


class _Group(NamedTuple):
    label: str
    words: tuple[str, ...]
    start: int
    end: int


class _Given(Lexer):
    """The tokens are made already."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, tokens: Sequence[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer=_Given)


def _groups(text: str, tags: Sequence[Tag]) -> list[_Group]:
    groups: list[_Group] = []
    for start, end, label in tags:
        last = groups[-1] if groups else None
        between = text[last.end : start] if last else ""
        listed = _AND.fullmatch(between) or (label in _VALUES and re.search("[、或]", between) and "时" not in between)
        if last and last.label == label != "cmp" and listed:
            groups[-1] = _Group(label, (*last.words, text[start:end]), last.start, end)
        else:
            groups.append(_Group(label, (text[start:end],), start, end))
    return groups


def _kinds(text: str, groups: Sequence[_Group]) -> list[str]:
    """The terminal of each group. Where a label alone leaves two readings, what follows in its phrase decides."""
    kinds = [group.label.upper() for group in groups]
    checked = [n for n, group in enumerate(groups) if group.label not in ("sobj", "obj")]
    for at, n in enumerate(checked):
        group, after = groups[n], list[str]()
        for a, b in pairwise(checked[at:]):
            if _END_OF_PHRASE.search(text, groups[a].end, groups[b].start):
                break
            after.append(groups[b].label)
        is_joined = at > 0 and not _END_OF_PHRASE.search(text, groups[checked[at - 1]].end, group.start)
        before = kinds[checked[at - 1]] if is_joined else ""
        ends_there = (
            text[group.end : group.end + 1] in ("和", "的")
            or text.startswith("下", group.end)
            or "条件" in text[group.end :][:2]
        )
        if group.label == "prop" and before == "RPROP" and (not {"cmp", *_VALUES} & set(after[:2]) or ends_there):
            kinds[n] = "HEAD"
        elif group.label == "prop" and before == "ARPROP" and checked[at - 1] == n - 1 and (not after or ends_there):
            is_the_object_s = checked[at + 1 :] and not after and not re.match("[时的]", text[group.end :])
            kinds[n] = (
                "PROP"
                if is_the_object_s
                or (text.startswith("的", group.end) and groups[n + 1 : n + 2] and groups[n + 1].label == "prop")
                else "HEAD"
            )
        elif group.label == "prop" and before == "HAS" and not after:
            kinds[n] = "THING"
        elif group.label == "Rprop" and before in ("RPROP", "HEAD") and text[group.start - 1] == "的" and not after:
            kinds[n] = "HEAD" if before == "RPROP" else "RPROP"
        elif group.label == "cmp" and after[:1] in (["cmp"], ["prop"]) and (after[0] == "cmp" or _is_verb(group)):
            ends_in_a_head = any(a in _VALUES and b in ("prop", "Rprop") for a, b in pairwise(after))
            kinds[n] = "HAS" if ends_in_a_head or after == ["prop"] else "SKIP"
        elif group.label == "Robj" and after[:1] not in (["Rprop"], ["ARprop"], ["Robj"]):
            kinds[n] = "ROBJ_FIRST" if after[:1] == ["cmp"] else "ROBJ_LAST" if before == "RPROP" else "SKIP"
        elif group.label == "cmp" and not after:
            kinds[n] = "SKIP"
    return kinds


def _is_verb(group: _Group) -> bool:
    return not re.search("[于过]", group.words[0])


def _tokens(kinds: Sequence[str]) -> list[Token]:
    """Objects may stand anywhere in a sentence, so they are taken out first."""
    tokens = [Token(kind, str(n)) for n, kind in enumerate(kinds) if kind != "SKIP"]
    tokens.sort(key=lambda token: token.type not in ("SOBJ", "OBJ"))
    return [*tokens, Token("END", "")] if tokens and tokens[-1].type == "PROP" else tokens


class _Builder:
    """Gives each check its whole path, which Chinese leaves out wherever it has just been said."""

    def __init__(self, text: str, groups: Sequence[_Group]) -> None:
        self._text, self._groups = text, groups
        self.checks: list[Check] = []
        self._introduced: _Path = ()
        self.waiting: _Path = ()
        self._last: _Path = ()
        self._reached = 0

    def _all(self, node: Tree[Token], *kinds: str) -> list[_Group]:
        return [self._groups[int(t)] for t in node.children if isinstance(t, Token) and t.type in kinds]

    def _test(self, node: Tree[Token], test: Tree[Token]) -> Check:
        value = self._all(test, "RPROP", "ARPROP")[0]
        comparison = "".join(group.words[0] for group in self._all(test, "CMP"))
        of = (*self._all(node, "ROBJ_FIRST"), *self._all(test, "ROBJ", "ROBJ_LAST"))
        return Check(
            (), comparison, value.words, tuple(w for group in of for w in group.words), value.label == "ARprop"
        )

    def add(self, node: Tree[Token]) -> None:
        inner = [child for child in node.children if isinstance(child, Tree)]
        props, heads = self._all(inner[0], "PROP"), _path(self._all(node, "HEAD", "THING"))
        if verb := self._all(node, "HAS"):
            test = self._test(node, inner[2]) if node.data == "has_with_test" else None
            if _HAS.search(verb[0].words[0]):
                self.checks.append(
                    Check(_path(props), verb[0].words[0], heads[0], is_condition=bool(test and test.is_condition))
                )
            self._introduced = (*_path(props), *heads)
            if test:
                self.checks.append(replace(test, path=(*self._introduced, *_path(self._all(inner[1], "PROP")))))
        elif node.data == "plain":
            check, said = self._test(node, inner[1]), self._all(inner[1], "CMP", "ROBJ", "RPROP", "ARPROP")
            add = self._add_condition if check.is_condition else self._add_requirement
            add(check, props, heads, said[0].start)
            self._reached = said[-1].end
        else:
            self.waiting += _path(props)

    def _add_condition(self, check: Check, props: Sequence[_Group], heads: _Path, start: int) -> None:
        """In 其[防火封堵]应符合下列规定：当[缝宽]…时, the first property waits for its requirement."""
        apart = _START_OF_A_CONDITION if check.comparison else _START_OF_A_BARE_CONDITION
        near = [group for group in props if not apart.search(self._text[group.end : start + 1])]
        self.waiting += _path([group for group in props if group not in near])
        self.checks.append(replace(check, path=_around(_path(near), heads)))

    def _add_requirement(self, check: Check, props: Sequence[_Group], heads: _Path, start: int) -> None:
        is_close = bool(props) and not _END_OF_PHRASE.search(self._text, props[-1].end, start)
        path = (*self.waiting, *(_around(_path(props), heads) if is_close else (*_path(props), *heads)))
        lead_in = self._text[self._reached : props[0].start if props else start]
        if not check.comparison and lead_in == "或" and self.checks:
            check = replace(check, comparison=self.checks[-1].comparison)
        if not path and (_GOES_ON.search(lead_in) or ("于" in check.comparison and not self._introduced)):
            path = self._last
        elif (
            props
            and path[0] not in self._introduced
            and (
                lead_in.endswith("其")
                or (
                    len(path) == 1
                    and _IS_AN_AMOUNT.search(path[0][0])
                    and not re.search("[和及]|[^，且并]{4}$", lead_in[-4:])
                )
            )
        ):
            path = (*self._introduced, *path)
        path = tuple(step for step, _ in groupby(path) if step != ("其",))
        self.waiting, self._last = (), path
        if _HAS.search(check.comparison) and not heads:
            self._introduced = (*path, check.values)
        elif path[: len(self._introduced)] != self._introduced:
            self._introduced = ()
        self.checks.append(replace(check, path=path))


def _path(groups: Sequence[_Group]) -> _Path:
    return tuple(group.words for group in groups)


def _around(path: _Path, heads: _Path) -> _Path:
    """[耐火极限]不低于2h的[隔墙] is the wall's rating, but [地面]应采用不低于B1级的[材料] is the floor's material."""
    return (
        (*path[:-1], *heads, path[-1])
        if heads and path and _IS_AN_AMOUNT.search(path[-1][0]) and not _IS_A_VERB.fullmatch(heads[0][0])
        else (*path, *heads)
    )


def parse(text: str, tags: Sequence[Tag]) -> RuleTree | None:
    """None if the labels make no sentence of the grammar.

    >>> tags = [Tag(0, 3, "obj"), Tag(4, 6, "prop"), Tag(6, 10, "cmp"), Tag(10, 14, "Rprop")]
    >>> parse("消力池的深度不应小于0.5m", tags).checks[0].path
    (('深度',),)
    """
    groups = _groups(text, tags)
    try:
        tree = _parser().parse(_tokens(_kinds(text, groups)))
    except LarkError:
        return None
    builder = _Builder(text, groups)
    for node in tree.children:
        if isinstance(node, Tree):
            builder.add(node)
    objects: list[tuple[str, ...]] = []
    for group in sorted((g for g in groups if g.label in ("sobj", "obj")), key=lambda group: group.label == "obj"):
        # 消火栓 after 室内消火栓 is the same one again.
        new = tuple(word for word in group.words if not any(known.endswith(word) for step in objects for known in step))
        objects += [new] if new else []
    return RuleTree(tuple(objects), tuple(builder.checks), builder.waiting)
