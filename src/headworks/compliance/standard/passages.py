"""A clause cut into the sentences that the tagger reads, each knowing the sentence that leads into its list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from headworks.compliance.standard.clauses import ITEM, Clause
from headworks.graph.model import Evidence
from headworks.reading.sentences import sentences
from headworks.text.folding import fold, narrowed, one_line, plain_english

# Remarks that change nothing: (修订), (见图9.2.9), (图 9.1.8), and the number of a formula
_ASIDE = re.compile(
    r"本条[为是]强制性条文。?|【强制性条文】| ?[(\[](?:修订|新增|强制性?(?:条文)?|mandatory"
    r"|(?:参?见|see )?(?:图|第|figure|clause)[^()\[\]]{0,30}(?:\)(?=\]))?)[)\]]"
    r"|(?<![式表]) ?\((?:[a-z]|\d+)(?:\.\d+){1,3}(?:-\d+)?\)$"
)
# An item whose number has lost the space after it, as in 4混凝土. In 4级 or 3层, the number is part of the text.
_BARE_ITEM = re.compile(r"\d{1,2}(?=[一-鿿“])(?![级等类度层个根道排倍孔跨米年月天号种次片台间及或至和])")
_NOTE = re.compile(r"注(?![浆水入意])|notes?\b")
# 式中：fpk——预应力钢筋抗拉强度标准值
EXPLAINS_A_SYMBOL = re.compile(
    r"(?:式中|where)? ?:? ?(?P<symbols>[^一-鿿—:]{1,40}?) ?(?:—+|--+|一{2,}|─+) ?(?P<meaning>\D.*)"
)
_SHORTEST_WRAPPED_LINE = 25


@dataclass(frozen=True, eq=False)
class Passage:
    """One sentence. Its `text` has half-width signs, but keeps its capitals, since D and d are different symbols.

    `line` is its paragraph. It `is_a_note` if it stands under a table.
    """

    text: str
    line: Evidence
    lead_in: "Passage | None" = None
    is_a_note: bool = False


def tidy(text: str) -> str:
    """Return text on one line, with half-width signs.

    >>> tidy("D15／d85 不应大于４（见图2）。")
    'D15/d85不应大于4。'
    """
    text = narrowed(one_line(text).replace("∶", ":"))
    for aside in reversed(list(_ASIDE.finditer(fold(text)))):
        text = text[: aside.start()] + text[aside.end() :]
    return plain_english(text).strip()


def _marker(text: str) -> str:
    found = ITEM.match(fold(text)) or _BARE_ITEM.match(text)
    return found[0] if found else ""


def _style(marker: str) -> str:
    """The items of one list are numbered alike: 1 and 2, or 1) and 2)."""
    return re.sub("[一二三四五六七八九十]", "一", re.sub("[a-z]", "a", re.sub(r"\d+", "1", marker))).strip()


def _lines(clause: Clause) -> Iterator[tuple[Evidence, str]]:
    """Converters cut a sentence in two where a page ends."""
    waiting: tuple[Evidence, str] | None = None
    for line in clause.lines:
        # The space after an item's number would be lost beside a Chinese character.
        item = ITEM.match(fold(line.quote))
        text = fold(item[0]) + tidy(line.quote[item.end() :]) if item else tidy(line.quote)
        if waiting:
            is_wrapped = len(waiting[1]) >= _SHORTEST_WRAPPED_LINE and re.search("[一-鿿,、]$", waiting[1])
            if is_wrapped and re.match("[一-鿿]", text) and not _marker(text) and not text.startswith("式中"):
                waiting = waiting[0], waiting[1] + text
                continue
            yield waiting
        waiting = line, text
    if waiting:
        yield waiting


@dataclass
class _OpenList:
    lead_in: Passage
    style: str | None = None


def passages(clause: Clause) -> list[Passage]:
    """Return a clause's sentences without their items' numbers. Lines that only explain a symbol are left out."""
    found: list[Passage] = []
    lists: list[_OpenList] = []
    is_a_note, note_number = False, 0
    for line, text in _lines(clause):
        if EXPLAINS_A_SYMBOL.match(text) or text.rstrip(": ") == "式中":
            continue
        marker = _marker(text)
        style, starts_a_list = _style(marker), bool(re.fullmatch(r"\(?[1a一][).、 ]*", marker))
        if _NOTE.match(marker):
            is_a_note, note_number = True, 1
        elif is_a_note:
            note_number += 1
            is_a_note = marker.strip("().、 ") == str(note_number)
        if found and starts_a_list and not is_a_note and not (lists and lists[-1].style is None):
            lists.append(_OpenList(found[-1]))
        if not is_a_note and lists:
            if lists[-1].style is None:
                lists[-1].style = style
            while style and lists[-1].style != style and any(own.style == style for own in lists):
                lists.pop()
        body = text[len(marker) :].strip()
        leads_in = body.endswith(":") and not is_a_note
        if leads_in and len(lists) > 1 and not style and not lists[-1].style:
            lists.pop()  # With no numbers to go by, one inner list ends where the next is led in.
        lead_in = lists[-1].lead_in if lists and not is_a_note else None
        found += [Passage(own.text, line, lead_in, is_a_note) for own in sentences(body) if len(own.text) > 1]
        if leads_in and found:
            lists.append(_OpenList(found[-1]))
    return found
