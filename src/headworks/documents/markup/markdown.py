"""Markdown, as HTML that knows its lines."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from headworks.documents.decoding import decode
from headworks.documents.limits import MAX_NESTING, check_paragraphs, check_size, check_text
from headworks.documents.marks import mark
from headworks.documents.markup.reading import A_PICTURE, NOTE_LABEL, SOURCE_LINE, read_markup
from headworks.documents.outline import Outline
from headworks.documents.respelling import LATEX, formula_in
from headworks.messages import HeadworksError

# The stars of 3*4*5m multiply.
_ARITHMETIC = re.compile(r"(?<=[\dm)])\*(?=[\d(])")
_TILDES = re.compile(r"(?<=[\dm%])~~(?=\d)")
_A_FOOTNOTE = re.compile(r"^(\[\^[^\]\s]{1,30}\]):(.*)", re.MULTILINE)


def _range_sign(state: StateInline) -> re.Match[str] | None:
    """The tildes of 4~~5m give a range, unless they close what is struck out, as in ~~6~~400mm."""
    found = _TILDES.match(state.src, state.pos)
    return None if found and len([own for own in state.delimiters[-200:] if own.marker == ord("~")]) % 2 else found


def _footnotes(text: str) -> tuple[str, dict[str, str]]:
    """Return the text without the footnotes that it refers to, and those. Every line keeps its number."""
    labels = set(NOTE_LABEL.findall(text))
    notes = {found[1]: found[2] for found in _A_FOOTNOTE.finditer(text) if found[1] in labels}
    return _A_FOOTNOTE.sub(lambda found: "" if notes.get(found[1]) == found[2] else found[0], text), notes


def _as_typed(state: StateInline, silent: bool) -> bool:
    """Keep a formula or a product from being taken for emphasis and escapes."""
    formula = LATEX.match(state.src, state.pos, state.posMax) if state.src[state.pos] in "$\\" else None
    found = formula if formula and formula_in(formula) else _ARITHMETIC.match(state.src, state.pos)
    if found := found or _range_sign(state):
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return found is not None


def _mark_extra_cells(tokens: list[Token], lines: list[str]) -> None:
    """Markdown drops the cells of a row that has more than its header."""
    written: list[str] = []
    cells: list[Token] = []
    for token in tokens:
        if token.type == "tr_open" and token.map:
            written, cells = escapedSplit(lines[token.map[0]].strip("> \t").removeprefix("|")), []
        elif token.type == "inline":
            cells.append(token)
        elif token.type == "tr_close" and (extra := " ".join(written[len(cells) :]).strip()):
            cells[-1].children = [*(cells[-1].children or ()), Token("text", "", 0, content=mark("extra_cells", extra))]


def read_markdown(content: bytes, outline: Outline) -> None:
    # Lists are left as text: their numbers are part of the quote, and "1. 工程概况" may be a heading. So are the
    # definitions of links, which a note such as "[1]: 下游段为0.4m" looks like.
    markdown = MarkdownIt("commonmark", {"breaks": True, "maxNesting": MAX_NESTING + 1})
    markdown.enable(["table", "strikethrough"]).disable(["list", "code", "reference"])
    markdown.inline.ruler.before("escape", "as_typed", _as_typed)
    # Parsing is slow, so the limits are tried first; but not on pictures, nor on tables that are written as HTML.
    text, notes = _footnotes(A_PICTURE.sub("", decode(content)))
    check_text(text.replace("<", "\n"))
    check_paragraphs(len(re.findall(r"\n\r?\n(?=\S)", text)))
    check_size(text.count("|") // 2)
    try:
        tokens = markdown.parse(text)
    except RecursionError as error:
        raise HeadworksError("error.too_deep", limit=MAX_NESTING) from error
    _mark_extra_cells(tokens, re.split(r"\r\n?|\n", text))
    for token in tokens:
        if token.map and token.type in ("paragraph_open", "heading_open"):
            token.attrSet(SOURCE_LINE, str(token.map[0] + 1))
    read_markup(markdown.renderer.render(tokens, markdown.options, {}), outline, notes)
