"""A Word file is read as its author sees it, and what is not read is said."""

import docx
import pytest

from headworks.documents.model import Heading
from headworks.documents.reading import read_document
from headworks.reports.saving import save
from tests.samples import seen
from tests.word_xml import (
    PICTURE,
    converted,
    embedded,
    entry,
    field,
    needs_libreoffice,
    p,
    package,
    r,
    referring,
    table,
)

STYLES = (
    '<w:style w:styleId="gone"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="child"><w:basedOn w:val="gone"/></w:style>'
    '<w:style w:styleId="white"><w:rPr><w:color w:val="FFFFFF"/></w:rPr></w:style>'
    '<w:style w:styleId="old"><w:rPr><w:strike/></w:rPr></w:style>'
    '<w:style w:styleId="greek"><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr></w:style>'
    '<w:style w:styleId="2"><w:name w:val="heading 2"/></w:style>'
    '<w:style w:styleId="own"><w:name w:val="节"/><w:basedOn w:val="2"/></w:style>'
)
SYMBOL, WHITE = '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>', '<w:color w:val="FFFFFF"/>'


def read(*blocks, **parts):
    return seen(read_document("a.docx", package(*blocks, styles=STYLES, **parts)))


def math(xml):
    return f"<m:oMath>{xml}</m:oMath>"


def part(name, text):
    return f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>"


def strict(_, content):
    for old, new in (("/2006/main", "/main"), ("/2006/math", "/math"), ("/2006/relationships", "/relationships")):
        for group in ("wordprocessingml", "officeDocument"):
            content = content.replace(f"schemas.openxmlformats.org/{group}{old}", f"purl.oclc.org/ooxml/{group}{new}")
    return content


@pytest.mark.parametrize(
    ("looks", "kind"),
    [
        ("<w:strike/>", "struck"),
        ('<w:dstrike w:val="true"/>', "struck"),
        ('<w:rStyle w:val="old"/>', "struck"),
        ("<w:vanish/>", "hidden"),
        ('<w:rStyle w:val="child"/>', "hidden"),
        (WHITE, "hidden"),
        ('<w:rStyle w:val="white"/>', "hidden"),
    ],
)
def test_text_that_is_struck_or_hidden_is_left_out_and_said(looks, kind):
    assert read(p("厚", r("6", looks), r("5", looks), "400mm")) == (["厚400mm"], [(kind, "65")])


@pytest.mark.parametrize(
    "paragraph",
    [
        p(r("厚0.4m", '<w:vanish w:val="off"/>')),
        p(r("厚0.4m", '<w:rStyle w:val="gone"/><w:vanish w:val="0"/>')),
        p(r("厚0.4m", '<w:rStyle w:val="old"/>'), settings='<w:pStyle w:val="old"/>'),
        p("厚0.4m", settings="<w:rPr><w:strike/></w:rPr>"),
        p(r("厚0.4m", WHITE), settings='<w:shd w:fill="003366"/>'),
    ],
)
def test_text_that_only_seems_to_be_hidden_is_read(paragraph):
    assert read(paragraph) == (["厚0.4m"], [])


def test_a_paragraph_s_style_may_strike_it_and_a_struck_row_has_one_notice():
    struck = [p(text, settings='<w:pStyle w:val="old"/>') for text in ("钢筋", "900")]
    assert read(table(["钢筋", "100"], struck)) == (["钢筋", "100"], [("struck", "钢筋 | 900")])


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        ((r("\uf0b3", SYMBOL), "0.95"), "≥0.95"),
        ((r("£", SYMBOL), "0.95"), "≤0.95"),
        (("80", r("m", '<w:rStyle w:val="greek"/>'), "m"), "80μm"),
        ((field("SYMBOL 179 \\f Symbol"), "0.95"), "≥0.95"),
        (('<w:r><w:sym w:font="Wingdings 2" w:char="0052"/></w:r>', "有"), "☑有"),
        ((r("C", '<w:rFonts w:ascii="SJQY"/>'), "25"), "Φ25"),
        ((math(f"<m:rad>{part('deg', 3)}{part('e', 8)}</m:rad>"),), "∛8"),
        (("1", math(f"<m:f>{part('num', 1)}{part('den', 2)}</m:f>"), "m"), "1 1/2m"),
        ((math(f"<m:sSup>{part('e', 2)}{part('sup', 3)}</m:sSup>"),), "2^3"),
        ((math(f"<m:d><m:dPr><m:begChr m:val='['/><m:endChr m:val=']'/></m:dPr>{part('e', 'σ')}</m:d>"),), "[σ]"),
        (("坡度", field("EQ \\f(1,500)")), "坡度1/500"),
        (("3×10", '<w:fldSimple w:instr="eq \\s\\up4(4)"/>'), "3×10⁴"),
        (("5", r("1", '<w:vertAlign w:val="subscript"/>'), "m"), "5₁m"),
        ((field("XE 闸"), "闸"), "闸"),
    ],
)
def test_signs_formulas_and_fields_are_read_as_they_are_drawn(runs, text):
    assert read(p(*runs)) == ([text], [])


@pytest.mark.parametrize(
    ("run", "kind"),
    [
        (embedded("Equation.DSMT4"), "equation"),
        (embedded("Excel.Sheet.12"), "embedded_part"),
        (field("EQ \\a\\co2(1,2,3,4)"), "equation"),
        (field("REF 厚度"), "field"),
        (PICTURE, "picture"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F021"/></w:r>', "sign"),
    ],
)
def test_what_cannot_be_read_is_a_gap_at_its_place(run, kind):
    document = read_document("a.docx", package(p("甲"), p("厚1", run, "2m")))
    (gap,) = document.gaps
    assert (document.blocks[1].text, gap.message.key, gap.locator.paragraph) == ("厚1\ufffd2m", f"notice.{kind}", 2)


def test_an_embedded_file_in_a_cell_is_a_gap_in_that_cell():
    (gap,) = read_document("a.docx", package(table(["甲", "乙"], ["丙", "<w:altChunk/>" + p()]))).gaps
    assert (gap.message.key, gap.locator.row, gap.locator.column) == ("notice.embedded_part", 2, 2)


@pytest.mark.parametrize(
    ("blocks", "kind"),
    [
        ((p("见下图。"), p(PICTURE), p("图3-1 横断面")), "figures"),
        ((p("按下式计算。"), p(PICTURE), p("式中各项如下。")), "picture"),
        ((p("表2 主要尺寸"), p(PICTURE)), "table_picture"),
    ],
)
def test_a_picture_is_a_gap_unless_it_has_a_figure_s_caption(blocks, kind):
    assert read(*blocks)[1] == [(kind, "")]


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_a_note_follows_what_refers_to_it_and_is_cited_by_that_place(kind):
    notes = {f"{kind}s": entry(kind, "下游为0.4m") + entry(kind, "净值", 3)}
    blocks = p("厚0.8m", referring(kind)), table(["甲", p("1", referring(kind, 3))]), p("完")
    document = read_document("a.docx", package(*blocks, **notes))
    assert [(own.text, own.locator.text("en")) for own in document.paragraphs] == [
        ("厚0.8m", "paragraph 1"),
        ("下游为0.4m", "paragraph 1, footnote, endnote or text box"),
        ("净值", "table 1 of the file, row 1, column 2, footnote, endnote or text box"),
        ("完", "paragraph 2"),
    ]


def test_comments_and_running_text_are_said_and_page_numbers_are_not():
    parts = {"comments": entry("comment", "改为0.4m"), "header": p("作废版"), "footer": p("第3页")}
    said = [("comment", "改为0.4m"), ("margin", "作废版")]
    assert read(p("厚0.8m", referring("comment")), **parts) == (["厚0.8m"], said)


def test_an_outline_level_or_a_derived_style_makes_a_heading_but_not_of_a_sentence():
    outlined = '<w:outlineLvl w:val="0"/>'
    blocks = (
        p("总则", settings=outlined),
        p("消力池", settings='<w:pStyle w:val="own"/>'),
        p("厚1m。", settings=outlined),
    )
    document = read_document("a.docx", package(*blocks, styles=STYLES))
    assert [(own.text, own.level) for own in document.blocks if isinstance(own, Heading)] == [
        ("总则", 1),
        ("消力池", 2),
    ]


def test_a_strict_report_has_its_formulas_read_and_gets_its_comments(workspace, standard, tmp_path):
    standard("1.0.1 消力池底板厚度不应小于0.6m。")
    paragraph = p("消力池底板厚度为", math("<m:r><m:t>0.4</m:t></m:r>"), "m。")
    (tmp_path / "a.docx").write_bytes(package(paragraph, changed=strict))
    save(workspace.review(tmp_path / "a.docx"), tmp_path / "b.docx")
    assert any("0.4 m < 0.6 m" in comment.text for comment in docx.Document(tmp_path / "b.docx").comments)


@needs_libreoffice
@pytest.mark.parametrize("extension", ["doc", "rtf"])
def test_an_older_format_keeps_its_signs_and_its_strikings_out(tmp_path, extension):
    content = package(p("压实度", r("\uf0b3", SYMBOL), r("1", "<w:strike/>"), "0.95"))
    document = read_document(f"a.{extension}", converted(tmp_path, content, extension))
    assert seen(document) == (["压实度≥0.95"], [("struck", "1")])
