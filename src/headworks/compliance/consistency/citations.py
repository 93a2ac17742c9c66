"""The standards that a report cites, and their editions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from headworks.compliance.consistency.faults import Fault
from headworks.compliance.sheet.entries import Quote
from headworks.documents.model import Document, Paragraph
from headworks.messages import Message
from headworks.reading.sentences import sentences
from headworks.text.folding import name_key

# SL 274—2001, GB/T 50662-2011, JTG D60-2015, SL 203-97, BS EN 1992:2004
_CITED = re.compile(
    r"(?<![A-Za-z\d])(?P<number>(?:BS EN |[A-Z]{2,5})(?:\d{2}(?=/))?(?: ?/ ?[A-Z]{1,3})? ?[A-Z]?\d{1,5}(?:\.\d\d?)?)"
    r" ?[-—–－一:]{1,2} ?(?P<year>(?:19|20)\d\d|[789]\d)(?![\d.])"
)
_TITLE_BEFORE = re.compile(r"《([^《》]{4,40})》[ （(]*$")
_TITLE_AFTER = re.compile(r" ?《([^《》]{4,40})》")
# An edition that is named as the one that an earlier design used, or that was replaced, is no mistake.
_OF_THE_PAST = re.compile(
    r"原设计|当时|旧版|[已被]\S{0,12}(?:代替|替代|废止|作废)|代替|建设时|\b(?:supersede[ds]|original|withdrawn)\b"
)


class Citation(NamedTuple):
    """`key` is its number without the edition. `title` is empty unless it stands just before the number."""

    key: str
    year: int
    title: str
    written: str
    quote: Quote


def edition_of(text: str) -> tuple[str, int] | None:
    found = _CITED.search(text.upper().replace("_", "/"))
    return (_key(found["number"]), _year(found["year"])) if found else None


def _key(number: str) -> str:
    """GB/T 50662 may once have been GB 50662."""
    return re.sub(r"/ ?[TZ]| ", "", number)


def _year(written: str) -> int:
    return int(written) + (1900 if len(written) == 2 else 0)


def passages_of(documents: Sequence[Document]) -> Iterator[Quote]:
    for file, document in enumerate(documents):
        for block in document.blocks:
            if isinstance(block, Paragraph):
                yield from (Quote(file, block.locator, own.text) for own in sentences(block.text))
            else:
                yield from (Quote(file, block.locate(cell.row, cell.column), cell.text) for cell in block.cells)


def citations_in(documents: Sequence[Document]) -> list[Citation]:
    found = []
    for quote in (own for own in passages_of(documents) if not _OF_THE_PAST.search(own.words)):
        for cited in _CITED.finditer(quote.words):
            title = _TITLE_BEFORE.search(quote.words, max(cited.start() - 48, 0), cited.start())
            title = title or _TITLE_AFTER.match(quote.words, cited.end())
            found.append(
                Citation(
                    _key(cited["number"]), _year(cited["year"]), name_key(title[1]) if title else "", cited[0], quote
                )
            )
    return found


def wrong_editions(citations: Sequence[Citation], in_the_store: Iterable[str]) -> Iterator[Fault]:
    """`in_the_store` are the numbers of the standards that the report is reviewed against."""
    editions: dict[str, dict[int, Citation]] = defaultdict(dict)
    by_title: dict[str, str] = {}
    for own in citations:
        # A standard may have been renumbered: JTG D62-2004 became JTG 3362-2018. One of another issuer is another.
        key = by_title.setdefault(f"{own.key[:2]} {own.title}", own.key) if own.title else own.key
        editions[key].setdefault(own.year, own)
    for first, *others in (list(own.values()) for own in editions.values()):
        for other in others:
            yield Fault(
                Message.of("remark.two_editions", first=first.written, second=other.written), (other.quote, first.quote)
            )
    for number in in_the_store:
        key, year = edition_of(number) or ("", 0)
        if len(cited := editions.get(key, {})) == 1 and year not in cited:
            (own,) = cited.values()
            yield Fault(Message.of("remark.other_edition", cited=own.written, kept=number), (own.quote,))
