import json
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headworks.documents.model import Document, Heading, Locator, Notice, Paragraph
from headworks.documents.notices import notice_of
from headworks.documents.packing import packed, unpacked
from headworks.documents.reading import read_document
from headworks.messages import HeadworksError, catalogue
from tests import samples

MERGING = {"docx": samples.word, "html": samples.html, "xlsx": samples.xlsx, "xls": samples.xls}
TABLE = [["甲", "<", "乙"], ["丙\n丁", "戊", "^"], ["^", "己", "己"]]


def refusal(name, content):
    with pytest.raises(HeadworksError) as raised:
        read_document(name, content)
    return raised.value.message.key


@pytest.mark.parametrize("extension", MERGING)
def test_a_merged_cell_is_stored_once_with_its_extent_and_its_lines(extension):
    (table,) = read_document(f"a.{extension}", MERGING[extension](TABLE)).tables
    assert [(c.row, c.column, c.rows, c.columns, c.lines) for c in table.cells] == [
        (1, 1, 1, 2, ["甲"]),
        (1, 3, 2, 1, ["乙"]),
        (2, 1, 2, 1, ["丙", "丁"]),
        (2, 2, 1, 1, ["戊"]),
        (3, 2, 1, 1, ["己"]),
        (3, 3, 1, 1, ["己"]),
    ]
    assert table.grid[3][1].text == "丙\n丁"


@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from(["甲", "乙\n丙", "a<b", "^"]), min_size=3, max_size=3), max_size=4))
def test_every_format_gives_the_same_cells(rows):
    rows = [["一", "二", "三"], *rows]
    expected = [(r + 1, c + 1, last - r + 1, text) for r, c, last, _, text in samples.merges(rows)]
    for extension, build in MERGING.items():
        (table,) = read_document(f"a.{extension}", build(rows)).tables
        assert [(cell.row, cell.column, cell.rows, cell.text) for cell in table.cells] == expected


@pytest.mark.parametrize(
    ("extension", "build"), [("docx", samples.word), ("html", samples.html), ("md", samples.markdown)]
)
def test_headings_paragraphs_and_captions_are_told_apart(extension, build):
    document = read_document(f"a.{extension}", build("# 总则", "第一段。", "3.1 渠道", "表3-5 措施", [["甲"], ["乙"]]))
    assert [(b.text, b.level) for b in document.blocks if isinstance(b, Heading)] == [("总则", 1), ("3.1 渠道", 2)]
    assert document.paragraphs[1].locator.section == "总则"
    assert document.tables[0].locate(2, 1).text("zh") == "表3-5（全文第1张表），第2行，第1列"


def test_a_sheet_is_cited_by_its_own_cell_names():
    (table,) = read_document("a.xlsx", samples.xlsx([["", ""], ["", "甲"]])).tables
    assert table.locate(*next((c.row, c.column) for c in table.cells)).text("en") == "sheet “表1” B2"


def test_plain_text_is_cited_by_line_and_pasted_tables_are_tables():
    document = read_document("a.txt", "标题\r\n\r\n正文\r\n甲\t乙\r\n丙\t丁\r\n".encode("gbk"))
    assert [(p.text, p.locator.file_line) for p in document.paragraphs] == [("标题", 1), ("正文", 3)]
    assert document.tables[0].grid[2][2].text == "丁"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("separator", ",;\t")
def test_csv_reads_alike_in_any_encoding_and_separator_under_a_title(encoding, separator):
    rows = [["储备表"], ["物资", "数量"], ["块石，大", "80"], ["砂袋\n麻袋", "1,200"]]
    content = samples.comma_separated(rows, separator=separator, encoding=encoding)
    assert [[c.text for c in row.values()] for row in read_document("A.CSV", content).tables[0].grid.values()] == rows


def test_scripts_and_styles_are_not_text():
    page = b"<style>p{}</style><p>one<script>two()</script></p>"
    assert [p.text for p in read_document("a.html", page).paragraphs] == ["one"]


@pytest.mark.parametrize(
    ("name", "content", "key"),
    [
        ("a.docx", b"", "error.empty"),
        ("a.txt", b" \n", "error.empty"),
        ("a.docx", samples.word(), "error.empty"),
        ("a.docx", b"not a zip", "error.not_its_type"),
        ("a.docx", samples.word("a")[:-30], "error.corrupt"),
        ("a.xlsx", b"not a zip", "error.not_its_type"),
        ("a.csv", b'a,b\n"open,c\n', "error.corrupt"),
        ("a.dwg", b"x", "error.unsupported"),
        ("a.html", b'<table><tr><td colspan="999999999">x', "error.too_many_cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_refused_with_its_cause(name, content, key):
    assert refusal(name, content) == key


WHOLE = {extension: build(TABLE) for extension, build in MERGING.items()}


@settings(max_examples=200)
@given(st.sampled_from(sorted(WHOLE)), st.floats(0, 1), st.binary(max_size=8), st.booleans())
def test_a_damaged_file_is_read_or_refused_and_never_crashes(extension, share, junk, cut):
    at = int(share * len(WHOLE[extension]))
    content = WHOLE[extension][:at] + junk + (b"" if cut else WHOLE[extension][at + len(junk) :])
    try:
        assert read_document(f"a.{extension}", content).blocks
    except HeadworksError as error:
        assert error.message.key in catalogue()


def test_what_ocr_read_is_kept_with_its_gaps_and_opens_from_a_store_of_format_4():
    place = [*Locator(paragraph=1, page=2, ocr=True)][:12]
    notices = [["notice.page_ocr", place], ["notice.page_unread", place]]
    old = unpacked(zlib.compress(json.dumps(["a.pdf", [{"text": "厚1m", "locator": place}], notices]).encode()))
    assert (old.blocks, [gap.locator.page for gap in old.gaps]) == ((Paragraph("厚1m", Locator(*place)),), [2])
    new = Document(old.name, old.blocks, (*old.notices, Notice(notice_of("sign", "厚"), Locator(page=2), 0)))
    again = unpacked(packed(new))
    assert (again, again.gaps[-1].block) == (new, 0)
