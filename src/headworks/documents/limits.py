"""How much a file may hold. Past a limit, it is refused at once."""

import re

from headworks.messages import HeadworksError

MAX_CELLS, MAX_PARAGRAPHS, MAX_LETTERS, MAX_SENTENCE = 2_000_000, 200_000, 10_000_000, 10_000
# That of the XML and HTML parser
MAX_NESTING = 255
_SENTENCE_END = re.compile(r"[。；！？\n]|[.;!?] ")


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise HeadworksError("error.too_many_cells", limit=f"{MAX_CELLS:,}")


def check_text(text: str, letters_before: int = 0) -> None:
    if letters_before + len(text) > MAX_LETTERS:
        raise HeadworksError("error.too_many_letters", limit=f"{MAX_LETTERS:,}")
    if len(text) > MAX_SENTENCE and len(longest := max(_SENTENCE_END.split(text), key=len)) > MAX_SENTENCE:
        raise HeadworksError("error.long_sentence", limit=f"{MAX_SENTENCE:,}", text=longest[:20])


def check_paragraphs(count: int) -> None:
    if count > MAX_PARAGRAPHS:
        raise HeadworksError("error.too_many_paragraphs", limit=f"{MAX_PARAGRAPHS:,}")
