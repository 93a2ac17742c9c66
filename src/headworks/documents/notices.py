"""The kinds of thing that a reader says of a file. Each has a message of its name."""

from typing import Literal, get_args

from headworks.messages import Message

GAP = "\ufffd"
"""This stands in a text for what could not be read there."""
WideGap = Literal[
    "page_unread", "embedded_part", "table_picture", "filtered_rows", "formats_unread", "vertical_writing"
]
"""A gap that may hold anything, and so bears on the whole document."""
NarrowGap = Literal[
    "picture", "equation", "field", "sign", "number", "split_number", "error_cell", "unworked_formulas", "cell_clipped",
    "extra_cells", "aside_with_a_number",
]  # fmt: skip
"""A gap that bears on the words around it."""
Gap = WideGap | NarrowGap
LeftOut = Literal["struck", "hidden", "hidden_sheet", "prompt", "watermark", "margin", "comment", "ruby", "aside"]
"""Text that could be read, but that its author withdrew, hid or set aside."""
NoticeKind = Gap | LeftOut | Literal["tracked_changes", "page_ocr", "unruled_table", "outer_styles", "figure"]
GAPS, LEFT_OUT = (*get_args(WideGap), *get_args(NarrowGap)), get_args(LeftOut)
WIDE_KEYS, GAP_KEYS = ({f"notice.{kind}" for kind in kinds} for kinds in (get_args(WideGap), GAPS))
_LONGEST_QUOTE = 200


def notice_of(kind: str, text: str = "") -> Message:
    """Return what to say of some content, which is quoted as far as a notice has room."""
    words = " ".join(text[: 4 * _LONGEST_QUOTE].split())
    return Message.of(f"notice.{kind}", text=words if len(words) <= _LONGEST_QUOTE else f"{words[:_LONGEST_QUOTE]}…")
