"""What a document says of itself: its title, its number, its date and its edition."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise, takewhile
from pathlib import PurePath

from headworks.documents.model import Block, Document, Paragraph, own_cells
from headworks.text import knowledge
from headworks.text.folding import fold, is_chinese, one_line

_LINES_OF_A_COVER, _LINES_OF_A_SIGNATURE, _LONGEST_TITLE, _LONGEST_BARE_TITLE = 16, 4, 110, 6
_FIGURES = str.maketrans("〇○零o一二三四五六七八九", "0000123456789")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_YEAR, _MONTH = r"(?P<year>(?:19[5-9]|20\d)\d)", rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DATES = tuple(
    map(
        re.compile,
        (
            # 2026年3月1日, 2026-03, 2026.3.1
            rf"(?<!\d){_YEAR} ?[年\-—./_] ?(?P<month>1[0-2]|0?[1-9])(?![\d号])"
            r"(?: ?[月\-—./_] ?(?P<day>\d\d?)(?!\d))?[月日]?",
            # 20260301
            rf"(?<!\d){_YEAR}(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)?(?!\d)",
            # 1 March 2026; March 1, 2026
            rf"(?<![a-z\d])(?:(?P<day>\d\d?)(?:st|nd|rd|th)? )?{_MONTH}[ ,]+(?:\d\d?(?:st|nd|rd|th)?,? )?{_YEAR}",
            # 28/02/2026 and 02/28/2026
            rf"(?<![\d.])(?P<day>1[3-9]|[23]\d)[/.](?P<month>1[0-2]|0?[1-9])[/.]{_YEAR}",
            rf"(?<![\d.])(?P<month>1[0-2]|0?[1-9])[/.](?P<day>1[3-9]|[23]\d)[/.]{_YEAR}",
            # 2026年第一季度, 2026 Q1
            rf"(?<!\d){_YEAR}[年 -]*(?:第?(?=.季度)|q)(?P<quarter>[1-4一二三四])(?:季度)?",
            # The winter of 2025/26
            rf"(?<![\d.]){_YEAR}[/-][2-9]\d(?!\d)",
            # In 01/03/2026 only the year is sure.
            rf"(?<![\d.])(?:\d\d?[/.]\d\d?[/.])?{_YEAR}(?![\d号+m米]|\.\d)(?:年度?)?",
        ),
    )
)
# 二〇二六年三月, 二○二五年十二月
_DATE_IN_WORDS = re.compile("([一二][〇○零o一二三四五六七八九]{3})年(?:(十[一二]?|[一二三四五六七八九])月)?")
# SL 265-2016, GB/T 50662—2011, Q/QL 03.1-2024
_STANDARD_NUMBER = re.compile(
    rf"(?<![a-z])(?!(?:v|ver|rev|no|issue|part|{'|'.join(_MONTHS)}|march|april|june|july)[ _-]?\d)"
    rf"([a-z]{{1,5}}\d{{0,4}}(?:[/_][a-z]{{1,6}})?[ _-]?[a-z]?\d{{1,5}}(?:[.-]\d\d?)?)"
    rf" ?[-—–_:] ?{_YEAR}(?!\d)"
)
# 青水发〔2026〕12号
_OFFICIAL_NUMBER = re.compile(rf"[一-鿿]{{1,8}}[〔\[(【]{_YEAR}[〕\])】] ?第?(\d{{1,4}}) ?号")
# 第2版, 第二次修订, V2.1, Rev B, Issue 3, second edition
_VERSION = re.compile(
    r"第([\d一二三四五六七八九]{1,2})(?:版|次(?:修[订改]|[报送]审))"
    r"|(?<![a-z])(?:v|ver|version|rev|revision|issue|edition|版本号?|版次)[ .:_|-]*(?:no\.? ?)?"
    r"(\d\d?(?:\.\d\d?)*(?!\d)|(?<=[ .:_|-])[a-h](?![a-z]))"
    rf"|\b({'|'.join(_ORDINALS)}|\d\d?(?:st|nd|rd|th)) (?:edition|revision)"
)
# 本预案自2026年3月1日起施行; "comes into force on 1 March 2026"
_TAKES_EFFECT = re.compile(
    r"自([^,。;]{4,16})起?(?:施行|实施|执行|生效)"
    r"|(?:effective|takes? effect|in(?:to)? force|applies)(?: date:?| from| on| as of)+ ([^.;]{4,22})"
)
# What a sentence is about: this document (本预案), a former one (原预案), or one that it names.
_SPOKEN_OF = re.compile(r"(?P<own>本|\bthis\b)|(?:原|\b(?:previous|former)\b)[^,]*|《(?P<title>[^《》]+)》")
# 根据2025年3月局务会议决定修订 dates the edition, though it begins as a reference does.
_REVISED_UNDER = re.compile("(?:根据|依据)(?=.*修[订正改])")
# 关于印发《青岚县防汛预案》的通知, which may be broken over lines
_ISSUED = re.compile("关于(?:印发|发布)《?([^《》。]{4,60}?)》?(?:[(（][^()（）]*[)）])?的(?:通知|公告)")
# A sentence, or an entry such as 编制单位：… or "Issued by: …"
_NO_TITLE = re.compile(r"[。；]|[a-z]\.$|^(?:[一-鿿]{1,5}|\S+(?: \S+)?)(?:：|: )")
# 不代替…, or …第3.1.2条同时废止: the other document stays in force.
_ONLY_IN_PART = re.compile(r"不[得能可]?(?:代替|替代|取代)|\bnot\b|\d条|条文|条款|\bclauses?\b|部分(?:代替|替代|废止)")
# 1 总则, 一、工程概况, 第一章
_FIRST_SECTION = re.compile(r"\d\d?(?:\.\d+)*[ .、]+[^\d ]|1(?:总则|\.\d)|一、|第[一1][章条]")
# The last two characters of a name with its kind (青岚县, 芦花河大桥), a numbered work (2号闸), or "Alder Reservoir"
_NAME = r"(?:[一-鿿]{{2}}|\d{{1,2}}[号#])({chinese})|\b[A-Z][a-z]+ ({english})\b"


@cache
def _words(name: str) -> str:
    """Return one of the word lists as a pattern."""
    listed = sorted(knowledge.words(knowledge.load("headworks.reading", "imprints")[name]), key=len, reverse=True)
    return "|".join(rf"(?<![a-z]){re.escape(own)}(?![a-z])" if own.isascii() else re.escape(own) for own in listed)


@dataclass(frozen=True)
class Dating:
    """What tells an edition from the next, as a cover or a file's name has it.

    `date` is a year, and perhaps a month and a day. `serial` is an official number's year and count.
    """

    date: tuple[int, ...] = ()
    version: tuple[int, ...] = ()
    serial: tuple[int, ...] = ()
    is_revised: bool = False
    is_draft: bool = False
    is_void: bool = False


@dataclass(frozen=True)
class Imprint:
    """`key` is what the titles of all its editions share. It comes from the file's name if there is no `title`.

    `series` is a standard's number without the year. `replaces` has the keys of what it says it supersedes.
    `entries` are what its cover and its file's name say it is for, each as a label, a colon and a name.
    """

    title: str
    key: str
    number: str
    series: str
    replaces: tuple[str, ...]
    entries: tuple[str, ...]
    printed: Dating
    filed: Dating


def number_key(number: str) -> str:
    return re.sub(r"[\W_]", "", fold(number))


def _in_figures(found: re.Match[str]) -> str:
    month = (found[2] or "").replace("十", "1", 1) + ("0" if found[2] == "十" else "")
    return f"{found[1]}年{month}".translate(_FIGURES) + ("月" if month else "")


def _dates(text: str) -> Iterator[tuple[int, ...]]:
    """
    >>> list(_dates("二〇二五年十月 | 3 march 2026 | 2024版"))
    [(2025, 10), (2026, 3, 3), (2024,)]
    """
    text = _DATE_IN_WORDS.sub(_in_figures, text)
    for pattern in _DATES:
        for found in pattern.finditer(text):
            said = found.groupdict()
            if "quarter" in said:
                said["month"] = str(3 * int(said["quarter"].translate(_FIGURES)))
            parts = takewhile(bool, (said.get(name) for name in ("year", "month", "day")))
            yield tuple(_MONTHS.index(own) + 1 if own in _MONTHS else int(own or 0) for own in parts)
        text = pattern.sub(" ", text)


def _version(found: re.Match[str]) -> tuple[int, ...]:
    said = next(filter(None, found.groups()))
    if said in _ORDINALS:
        return (_ORDINALS.index(said) + 1,)
    return tuple(map(int, re.findall(r"\d+", said.translate(_FIGURES)))) or (ord(said[0]) - ord("a") + 1,)


def _dating(text: str, takes_effect: str = "") -> Dating:
    years = [(int(found["year"]),) for own in (_STANDARD_NUMBER, _OFFICIAL_NUMBER) for found in own.finditer(text)]
    official = _OFFICIAL_NUMBER.search(text)
    words = _OFFICIAL_NUMBER.sub(" ", _STANDARD_NUMBER.sub(" ", text))
    return Dating(
        max((*_dates(words), *years, *_dates(takes_effect)), default=()),
        max(map(_version, _VERSION.finditer(words)), default=()),
        (int(official[1]), int(official[2])) if official else (),
        re.search(_words("revised"), words) is not None,
        re.search(_words("draft"), words) is not None,
        # In 本版发布后旧版作废 the word is no stamp on this document.
        re.search(rf"(?<![一-鿿])(?<![a-z] )已?(?:{_words('void')})(?![一-鿿])", words) is not None,
    )


def _key(title: str) -> str:
    """
    >>> _key("03-青岚县2026年度防汛预案（修订版）")
    '青岚县防汛预案'
    """
    text = _DATE_IN_WORDS.sub(" ", re.sub(r"^\d{1,3}[-_.、 ]|\(\d\)$", "", fold(title)))
    for pattern in (_STANDARD_NUMBER, _OFFICIAL_NUMBER, _VERSION, *_DATES):
        text = pattern.sub(" ", text)
    return re.sub(r"[\W_]", "", re.sub("|".join(map(_words, ("revised", "draft", "void", "of_an_edition"))), "", text))


def _lines(block: Block) -> list[str]:
    """A row of one or two cells is a title or a labelled entry, and any wider one is data."""
    if isinstance(block, Paragraph):
        return block.text.splitlines()
    rows = [own_cells(row) for row in block.grid.values()]
    return [block.caption, *(" ".join(one_line(cell.text) for cell in row) for row in rows if len(row) <= 2)]


def _may_be_a_title(line: str) -> bool:
    is_a_sentence = _NO_TITLE.search(line)
    key = _key(re.sub(r"[(（][^()（）]*[)）]", "", line))
    return bool(key) and not is_a_sentence and not re.fullmatch(f".{{0,10}}(?:{_words('not_titles')})", key)


def _title(cover: list[str]) -> str:
    """A notice of issue names the title. One as bare as 应急预案 ends a title that begins on the line above."""
    if issued := _ISSUED.search("".join(cover)):
        return issued[1]
    for above, line in pairwise(["", *cover]):
        title = quoted[1] if (quoted := re.match("《(.+?)》", line)) else line
        if _may_be_a_title(title) and re.search(_words("titles"), fold(title)):
            is_bare = len(_key(title)) <= _LONGEST_BARE_TITLE and is_chinese(title)
            return above + title if is_bare and _may_be_a_title(above) else title
    return next((line for line in cover[:1] if _may_be_a_title(line)), "")


def _replaced(prose: str) -> Iterator[str]:
    """Yield the key of each number and each title in a sentence that withdraws some document."""
    for sentence in re.split(r"[。;\n]|\. ", prose):
        if re.search(_words("replaces"), sentence) and not _ONLY_IN_PART.search(sentence):
            numbers = (found for kind in (_STANDARD_NUMBER, _OFFICIAL_NUMBER) for found in kind.finditer(sentence))
            yield from (number_key(found[0]) for found in numbers)
            yield from map(_key, re.findall("《(.+?)》", sentence))


def _takes_effect(prose: str, key: str) -> Iterator[str]:
    """Yield each date on which the document itself comes into force."""
    for sentence in re.split(r"[。;\n]|\. (?!\d)", prose):
        for found in _TAKES_EFFECT.finditer(sentence):
            last = next(reversed(list(_SPOKEN_OF.finditer(sentence[: found.start()]))), None)
            if last is None or last["own"] or (last["title"] and _key(last["title"]) == key):
                yield found[1] or found[2]


def _entries(cover: list[str], signature: list[str], stem: str) -> Iterator[str]:
    """
    >>> list(_entries(["工程名称：东王庄公路桥", "（船舶撞击）"], ["青岚管理局"], "2025东王庄水库预案"))
    ['工程名称:东王庄公路桥', 'subtitle:船舶撞击', 'body:青岚管理局', 'file:东王庄水库']
    """
    for line in map(fold, cover):
        if entry := re.fullmatch(rf"({_words('entries')})[: ]+(.+)", line):
            yield f"{entry[1]}:{_key(entry[2])}"
        elif re.fullmatch(r"\([^()]+\)|[-—]+.+", line) and not re.search(_words("of_another"), line) and _key(line):
            yield f"subtitle:{_key(line)}"
    for line in (fold(own) for own in (*cover, *signature) if _may_be_a_title(own)):
        if re.search(rf"(?:{_words('bodies')})$", line):
            yield f"body:{_key(line)}"
    key = _key(stem)
    if names := [name for name, _ in names_in(key)]:
        yield f"file:{key[: key.rindex(names[-1]) + len(names[-1])]}"


def imprint_of(document: Document) -> Imprint:
    def filled(blocks: tuple[Block, ...]) -> list[str]:
        return [line.strip() for block in blocks for line in _lines(block) if line.strip()]

    top = filled(document.blocks[:_LINES_OF_A_COVER])[:_LINES_OF_A_COVER]
    cover = [
        own for own in takewhile(lambda line: not _FIRST_SECTION.match(fold(line)), top) if len(own) < _LONGEST_TITLE
    ]
    signature = [
        own for own in filled(document.blocks[-_LINES_OF_A_SIGNATURE:])[-_LINES_OF_A_SIGNATURE:] if len(own) < 30
    ]
    prose = fold("\n".join(own.text for own in document.paragraphs))
    # From such a word on, a line speaks of another edition or another time.
    labels = [
        re.split(_words("of_another"), _REVISED_UNDER.sub("", fold(line)))[0]
        for line in cover
        if not line.endswith("。")
    ]
    signed = [fold(line) for line in signature if not _key(re.sub(".*[:：]", "", line))]
    labels += [line for line in signed if not re.search(_words("of_another"), line)]
    stem, title, printed = PurePath(document.name).stem, _title(cover), " | ".join(labels)
    number = _STANDARD_NUMBER.search(printed) or _OFFICIAL_NUMBER.search(printed) or _STANDARD_NUMBER.search(fold(stem))
    volume = rf"\(?(?:{_words('parts')}|[一-鿿]{{1,12}}(?:{_words('named_parts')})\)?$)"
    parts = (line for line in cover if line != title and re.match(volume, fold(line)))
    return Imprint(
        title,
        _key(title or stem) + _key(next(parts, "")),
        number[0].upper() if number else "",
        number_key(number[1]) if number and number.re is _STANDARD_NUMBER else "",
        tuple(dict.fromkeys(_replaced(prose))),
        tuple(_entries(cover, signature, stem)),
        _dating(printed, " | ".join(_takes_effect(prose, _key(title)))),
        replace(_dating(fold(stem)), is_void=re.search(_words("void"), fold(stem)) is not None),
    )


def names_in(text: str) -> Iterator[tuple[str, str]]:
    """Yield what looks like the name of a place, an office or a work, with its kind.

    >>> list(names_in("适用于青岚县2号闸"))
    [('青岚县', '县'), ('2号闸', '闸')]
    """
    kinds = knowledge.words(knowledge.load("headworks.reading", "imprints")["named_things"])
    chinese, english = ("|".join(own for own in kinds if own.isascii() == is_ascii) for is_ascii in (False, True))
    for found in re.finditer(_NAME.format(chinese=chinese, english=english), text):
        if not re.search(_words("not_in_names"), found[0][:2]):
            yield found[0], found[1] or found[2]
