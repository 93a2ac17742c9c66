"""The captions of tables, and what the words around a picture say that it is."""

import re
from collections.abc import Sequence

from headworks.documents.model import Block, Paragraph
from headworks.text.folding import fold

# "表3.1-5  控制措施", "Table 4: Stock"
TABLE_LABEL = re.compile(r"(?:[续附]?表|table) ?[a-z]?\d{1,3}(?:[.\-—]\d{1,3}){0,4}")
# "图3-1 横断面", "照片2", "Figure 4", "渠道横断面图"
_FIGURE_LABEL = re.compile(r"(?:[附插]?图|照片|figure|fig\.|photo) ?[a-z一二三四五六七八九十]?[.\d ]|.{2,40}图$")
_LEADS_TO_A_TABLE = re.compile(r"(?:下表|table below|following table)[^。]{0,8}。?$")
_LEADS_TO_A_FORMULA = re.compile(r"(?:下列?公?式|formula|equation)[^。]{0,12}。?$")
_UNIT_LINE = re.compile(r"\(?(?:单位|units?) ?:")
_LONGEST_CAPTION, _LINES_OF_A_KEY, _MOST_FOOTNOTES = 100, 4, 6


def caption_after(blocks: Sequence[Block]) -> str:
    """Return the last paragraph, if it is short. 单位：mm may stand between a caption and its table."""
    *_, before, above = None, None, *(block for block in blocks[-_MOST_FOOTNOTES - 2 :] if not block.locator.aside)
    if not isinstance(above, Paragraph) or len(above.text) > _LONGEST_CAPTION:
        return ""
    is_of_units = _UNIT_LINE.match(fold(above.text))
    return f"{before.text} {above.text}" if is_of_units and isinstance(before, Paragraph) else above.text


def is_a_table_expected(blocks: Sequence[Block]) -> bool:
    """Return whether these blocks end in a table's caption, or in words such as 见下表."""
    caption = fold(caption_after(blocks))
    return bool((TABLE_LABEL.match(caption) and "。" not in caption) or _LEADS_TO_A_TABLE.search(caption))


def is_a_figure_s_caption(text: str) -> bool:
    return len(text) <= _LONGEST_CAPTION and "。" not in text and _FIGURE_LABEL.match(fold(text)) is not None


def is_a_figure_after(number: int, blocks: Sequence[Block]) -> bool:
    """Return whether a picture after the block of that index has a caption above it, or below it and its key."""
    above = blocks[number] if number >= 0 else None
    if isinstance(above, Paragraph) and _LEADS_TO_A_FORMULA.search(fold(above.text)):
        return False
    if isinstance(above, Paragraph) and is_a_figure_s_caption(above.text):
        return True
    for block in blocks[number + 1 : number + 1 + _LINES_OF_A_KEY]:
        if not isinstance(block, Paragraph) or len(block.text) > _LONGEST_CAPTION or "。" in block.text:
            return False
        if is_a_figure_s_caption(block.text):
            return True
    return False
