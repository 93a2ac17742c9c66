"""Whether a document calls itself a construction scheme. Every file is asked, so this loads little."""

import re

from headworks.documents.model import Document
from headworks.schemes.vocabulary import wordings
from headworks.text.folding import fold

_CASES = re.compile("施工方法|工法|跨径|span|method")


def is_titled_a_scheme(document: Document) -> bool:
    opening = [paragraph.text for paragraph in document.paragraphs[:40]]
    titles = [text for text in (document.name, *opening[:4]) if len(text) < 80 and "。" not in text]
    labels = set[str]().union(*(wordings("words").labels_in(title) for title in titles))
    return "title" in labels and "not_title" not in labels and bool(wordings("words", "bridge").find(" ".join(opening)))


def may_list_cases(document: Document) -> bool:
    cells = (cell for table in document.tables for cell in table.cells[:100])
    return len(document.paragraphs) < 5 and any(_CASES.search(fold(cell.text)) for cell in cells)
