"""Whether a document calls itself a construction scheme. Every file is asked, so this loads little."""

import re

from headworks.documents.model import Document
from headworks.schemes.vocabulary import wordings
from headworks.text.folding import fold

_CASES = re.compile("施工方法|工法|跨径|span|method")


def _title_words(document: Document) -> frozenset[str]:
    titles = (document.name, *(paragraph.text for paragraph in document.paragraphs[:4]))
    return wordings("words").labels_in("\n".join(text for text in titles if len(text) < 80 and "。" not in text))


def is_titled_a_scheme(document: Document) -> bool:
    opening = " ".join(paragraph.text[:500] for paragraph in document.paragraphs[:40])
    is_of_a_bridge = bool(wordings("words", "bridge").find(opening))
    return is_of_a_bridge and _title_words(document) & {"title", "not_title"} == {"title"}


def may_be_a_scheme(document: Document) -> bool:
    """Its title names a bridge, or its table may list cases."""
    cells = (cell for table in document.tables for cell in table.cells[:100])
    may_list_cases = len(document.paragraphs) < 5 and any(_CASES.search(fold(cell.text)) for cell in cells)
    return may_list_cases or _title_words(document) & {"bridge", "not_title"} == {"bridge"}
