"""The one rule: text that is put into any part of a file is in the document, or in one of its notices."""

import re

import openpyxl
import xlwt
from hypothesis import given, note, settings
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font

from headworks.documents.reading import read_document
from tests import pdf_pages
from tests.samples import saved, seen
from tests.word_xml import entry, field, p, package, r, referring, table

RUNS = [
    r,
    *(lambda text, looks=looks: r(text, f"<w:{looks}/>") for looks in ("strike", "vanish", "color w:val='FFFFFF'")),
    lambda text: f"<m:oMath><m:f><m:num><m:r><m:t>{text}</m:t></m:r></m:num></m:f></m:oMath>",
    lambda text: f"<w:r><w:ruby><w:rt>{r(text)}</w:rt></w:ruby></w:r>",
    lambda text: f"<w:r><w:pict><v:textpath string='{text}'/></w:pict></w:r>",
    lambda text: f"<w:r><w:drawing><a:t>{text}</a:t></w:drawing></w:r>",
    lambda text: f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{r(text)}</w:sdtContent></w:sdt>",
    *(lambda text, code=code: field(code.format(text)) for code in ("EQ \\f({},2)", "EQ \\x({})", "MACROBUTTON No {}")),
]
AROUND_RUNS = [
    "{}",
    *(f"<w:{name}>{{}}</w:{name}>" for name in ("hyperlink", "ins", "smartTag", "fldSimple", "bdo")),
    "<w:r><w:pict><w:txbxContent><w:p>{}</w:p></w:txbxContent></w:pict></w:r>",
    "<w:r><w:rPr><w:vanish/></w:rPr><w:pict><w:txbxContent><w:p>{}</w:p></w:txbxContent></w:pict></w:r>",
]
AROUND_BLOCKS = [
    "{}",
    table(["甲", "<!---->{}" + p()]),
    table(["<!---->{}" + p()]),
    "<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>",
    "<mc:AlternateContent><mc:Choice>{}</mc:Choice></mc:AlternateContent>",
    "<w:unheardOf>{}</w:unheardOf>",
]
NOTES = ("footnote", "endnote", "comment")


def assert_accounted_for(name, content, count):
    texts, notices = seen(read_document(name, content))
    note((texts, notices))
    assert set(re.findall(r"W\d+X", " ".join((*texts, *(words for _, words in notices))))) == set(
        map(word, range(count))
    )


def word(number):
    return f"W{number}X"


def some(*parts):
    return st.lists(st.tuples(*parts), min_size=1, max_size=5)


@settings(max_examples=150)
@given(
    some(
        st.sampled_from(RUNS),
        st.lists(st.sampled_from(AROUND_RUNS), max_size=2),
        st.lists(st.sampled_from(AROUND_BLOCKS), max_size=2),
        st.sampled_from(["body", "body", "header", "footer", *NOTES]),
        st.booleans(),
    )
)
def test_in_a_word_file(placings):
    parts = {"body": p("正文")}
    for number, (run, around_runs, around_blocks, part, is_referred_to) in enumerate(placings):
        xml = run(word(number))
        for wrapper in (*around_runs, "<w:p>{}</w:p>", *around_blocks):
            xml = wrapper.replace("{}", xml)
        if part in NOTES:
            parts["body"] += p("见注", referring(part, number)) if is_referred_to else ""
            part, xml = f"{part}s", entry(part, "{}", number).replace(p("{}"), xml)
        parts[part] = parts.get(part, "") + xml
    assert_accounted_for("a.docx", package(parts.pop("body"), **parts), len(placings))


def _add_header(cell):
    header = cell.parent.oddHeader.center
    header.text, cell.value = f"{header.text or ''} {cell.value}", None


def _add_comment(cell):
    cell.comment, cell.value = Comment(cell.value, ""), None


IN_A_WORKBOOK = [
    lambda cell: setattr(cell.parent.row_dimensions[cell.row], "hidden", True),
    lambda cell: setattr(cell.parent.column_dimensions[cell.column_letter], "hidden", True),
    lambda cell: setattr(cell.parent, "sheet_state", "hidden"),
    lambda cell: setattr(cell, "font", Font(strike=True)),
    lambda cell: setattr(cell, "font", Font(color="FFFFFF")),
    lambda cell: setattr(cell, "number_format", ";;;"),
    lambda cell: cell.parent.merged_cells.add(f"A{cell.row}:{cell.coordinate}"),
]
AS_A_VALUE = [
    lambda cell: None,
    lambda cell: setattr(cell, "value", CellRichText("旧", TextBlock(InlineFont(strike=True), cell.value))),
    lambda cell: setattr(cell, "value", f'="{cell.value}"'),
    _add_header,
    _add_comment,
]


@settings(max_examples=150)
@given(some(st.integers(1, 2), st.sampled_from(AS_A_VALUE), st.lists(st.sampled_from(IN_A_WORKBOOK), max_size=2)))
def test_in_a_workbook(placings):
    book = openpyxl.Workbook()
    book.active["A1"], sheets = "正文", {number: book.create_sheet() for number in (1, 2)}
    for number, (sheet, put, changes) in enumerate(placings):
        cell = sheets[sheet].cell(number + 1, number + 2, word(number))
        for change in (put, *changes):
            change(cell)
    assert_accounted_for("a.xlsx", saved(book.save), len(placings))


@settings(max_examples=50)
@given(
    some(
        st.sampled_from(["", "font: struck_out on", "font: colour white"]),
        st.sampled_from(["", "row", "column", "sheet", "header"]),
    )
)
def test_in_an_old_workbook(placings):
    book = xlwt.Workbook()
    book.add_sheet("正文").write(0, 0, "正文")
    for number, (style, hidden) in enumerate(placings):
        sheet = book.add_sheet(f"表{number}")
        sheet.write(1, 1, "" if hidden == "header" else word(number), xlwt.easyxf(style))
        sheet.header_str = (word(number) if hidden == "header" else "").encode()
        sheet.row(1).hidden, sheet.col(1).hidden, sheet.visibility = (
            hidden == "row",
            hidden == "column",
            int(hidden == "sheet"),
        )
    assert_accounted_for("a.xls", saved(book.save), len(placings))


@settings(max_examples=100)
@given(
    some(
        st.sampled_from(["", "1 g", "0.85 g", "3 Tr", "/Thin gs", "0 0 9 9 re W n", "1 0 0 1 500 0 cm"]),
        st.sampled_from(["1 0 0 1", "0 1 -1 0", "-1 0 0 -1", "0.7 0.7 -0.7 0.7"]),
        st.sampled_from([0.5, 11, 30]),
        st.sampled_from(["{}", "/OC /Off BDC {} EMC", "covered", "struck", "FreeText", "Text", "Widget"]),
    )
)
def test_in_a_pdf(placings):
    drawn, annotations = [pdf_pages.text("The body of the page stands here.", y=800)], ""
    for number, (before, turn, size, way) in enumerate(placings):
        x, y = 120 + 60 * number, 700 - 140 * number
        own = pdf_pages.text(word(number), x, y, size, before, turn=turn)
        if way in ("FreeText", "Text", "Widget"):
            annotations += (
                f"<</Subtype/{way}/Rect [{x} {y} {x + 50} {y + 14}]/Contents ({word(number)})/V ({word(number)})>>"
            )
        elif way == "covered":
            drawn.append(f"{own} q 1 g {x - 75} {y - 40} 150 120 re f Q")
        else:
            drawn.append(f"{own} {pdf_pages.line(x, y + 3.5, x + 24, y + 3.5)}" if way == "struck" else way.format(own))
    assert_accounted_for("a.pdf", pdf_pages.pdf(*drawn, annotations=annotations), len(placings))
