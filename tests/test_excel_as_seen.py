"""A workbook is read as its sheets show it, and what is not read is said."""

import io
import zipfile
from fractions import Fraction

import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill

from headworks.documents.excel.number_formats import shown
from headworks.documents.reading import read_document
from tests.samples import saved, seen

FORMATS = [
    (2.5, '"1:"0.0', "1:2.5"),
    (0.4, 'General"m"', "0.4m"),
    (0.4, "0.0\\m", "0.4m"),
    (3, '0.0"‰"', "3‰"),
    (25, "Φ0", "Φ25"),
    (0.95, '"≥"0.00', "≥0.95"),
    (120000, "0.0,", "120"),
    (1234567, '#,##0.0,,"M"', "1.234567M"),
    (123456, '0\\.0,"万"', "12.3456万"),
    (15040, '"K"0"+"000', "K15+040"),
    (40, '"K"0+000.00', "K0+040"),
    (0.925, "0.0%", "92.5%"),
    (92.5, '0.0"%"', "92.5%"),
    (-5, "#,##0.00_);[Red](#,##0.00)", "-5"),
    (-5, '0"m";-0"m"', "-5m"),
    (0, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"??_);_(@_)', "0"),
    (1, '[=1]"有";[=0]"无";General', "有"),
    (1200.5, '"¥"#,##0.00', "1200.5"),
    (100, "#,##0.-", "100"),
    (100, "[Red]", "100"),
    (0.5, "# ?/?", "0.5"),
    (35000, "0.0E+00", "35000"),
    ("30", '"C"@', "C30"),
]


def strict(content):
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(buffer := io.BytesIO(), "w") as new:
        for name in old.namelist():
            xml = old.read(name).replace(
                b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"
            )
            new.writestr(
                name,
                xml.replace(b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"),
            )
    return buffer.getvalue()


def bill():
    book = openpyxl.Workbook()
    for row in (["钢筋", 100], ["型钢", 900]):
        book.active.append(row)
    return book, book.active


def old_bill(style=""):
    book = xlwt.Workbook()
    sheet = book.add_sheet("表")
    for column, (first, second) in enumerate((("钢筋", "型钢"), (100, 900))):
        sheet.write(0, column, first)
        sheet.write(1, column, second, xlwt.easyxf(style))
    return book, sheet


def read(book):
    return seen(read_document("a.xlsx", saved(book.save)))


@pytest.mark.parametrize("kind", ["xlsx", "strict", "xls"])
def test_a_format_that_carries_meaning_is_read(kind):
    book = xlwt.Workbook() if kind == "xls" else openpyxl.Workbook()
    sheet = book.add_sheet("表") if kind == "xls" else book.active
    for row, (value, pattern, _) in enumerate(FORMATS):
        if kind == "xls":
            sheet.write(row, 0, value, xlwt.easyxf(num_format_str=pattern))
        else:
            sheet.cell(row + 1, 1, value).number_format = pattern
    content = strict(saved(book.save)) if kind == "strict" else saved(book.save)
    assert seen(read_document("a.xlsx", content)) == ([text for _, _, text in FORMATS], [])


@given(
    st.decimals(-(10**9), 10**9, places=4),
    st.sampled_from(["0", "#,##0.00", "0.0_ ", "0.00;[Red]-0.00", "General"]),
    st.integers(0, 2),
)
def test_no_format_of_digits_loses_a_stored_digit_and_each_last_comma_divides_by_a_thousand(number, pattern, commas):
    assert Fraction(shown(float(number), pattern)) == Fraction(number)
    assert Fraction(shown(float(number), "#,##0.0" + "," * commas)) == Fraction(number) / 1000**commas


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        (lambda sheet: setattr(sheet.row_dimensions[2], "hidden", True), "hidden"),
        (lambda sheet: [setattr(cell, "font", Font(strike=True)) for cell in sheet[2]], "struck"),
        (lambda sheet: [setattr(cell, "font", Font(color="FFFFFF")) for cell in sheet[2]], "hidden"),
        (lambda sheet: [setattr(cell, "number_format", ";;;") for cell in sheet[2]], "hidden"),
    ],
)
def test_a_row_that_is_hidden_or_struck_is_left_out_and_said(change, kind):
    book, sheet = bill()
    change(sheet)
    assert read(book) == (["钢筋", "100"], [(kind, "型钢 | 900")])


def test_so_it_is_in_an_old_workbook():
    hidden, sheet = old_bill()
    sheet.row(1).hidden = True
    assert [read(hidden), read(old_bill("font: struck_out on")[0])] == [
        (["钢筋", "100"], [(kind, "型钢 | 900")]) for kind in ("hidden", "struck")
    ]


def test_a_hidden_column_and_a_hidden_sheet_are_left_out_and_said():
    book, sheet = bill()
    sheet.column_dimensions["B"].hidden = True
    book.create_sheet("旧").append(["中厚板", 7])
    book["旧"].sheet_state = "veryHidden"
    assert read(book) == (["钢筋", "型钢"], [("hidden", "100 | 900"), ("hidden_sheet", "中厚板 7")])


def test_a_row_that_a_filter_hides_is_a_gap():
    book, sheet = bill()
    sheet.auto_filter.ref, sheet.row_dimensions[2].hidden = "A1:B2", True
    sheet.auto_filter.add_filter_column(0, ["钢筋"])
    assert [gap.locator.row for gap in read_document("a.xlsx", saved(book.save)).gaps] == [2]


def test_a_merged_cell_stays_in_view_when_its_first_row_is_hidden():
    book, sheet = bill()
    sheet.merge_cells("A1:A2")
    sheet.row_dimensions[1].hidden = True
    assert read(book) == (["钢筋", "900"], [("hidden", "100")])


def test_part_of_a_cell_may_be_struck_raised_or_in_the_symbol_font():
    book, sheet = bill()
    sheet["B1"] = CellRichText(TextBlock(InlineFont(strike=True), "9"), "100")
    sheet["B2"] = CellRichText("80", TextBlock(InlineFont(rFont="Symbol"), "m"), "m")
    old, old_sheet = old_bill()
    old_sheet.write_rich_text(
        2, 0, [("9", xlwt.easyfont("struck_out on")), "3×10", ("4", xlwt.easyfont("escapement superscript"))]
    )
    assert (read(book), read(old)[0][-1]) == ((["钢筋", "100", "型钢", "80μm"], [("struck", "9")]), "3×10⁴")


def test_white_letters_on_a_shaded_cell_are_read():
    book, sheet = bill()
    sheet["A1"].font, sheet["A1"].fill = Font(color="FFFFFF"), PatternFill("solid", fgColor="003366")
    assert read(book) == (["钢筋", "100", "型钢", "900"], [])


def test_an_error_is_a_gap_in_its_cell_and_a_comment_and_a_header_are_said():
    book, sheet = bill()
    sheet["B2"], sheet["B1"].comment = "#REF!", Comment("仅左幅", "")
    sheet.oddHeader.center.text, sheet.oddFooter.center.text = "作废版", "第 &P 页"
    document = read_document("a.xlsx", saved(book.save))
    assert seen(document)[1] == [("error_cell", "#REF!"), ("margin", "作废版"), ("comment", "仅左幅")]
    assert [gap.locator.text("en") for gap in document.gaps] == ["sheet “Sheet” B2"]
