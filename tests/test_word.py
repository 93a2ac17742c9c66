"""Word files as people really have them."""

import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import docx
import pytest

from headworks.documents.reading import read_document
from headworks.messages import HeadworksError
from headworks.reading.numbers import find_quantities
from headworks.reports.saving import save
from tests import samples
from tests.word_xml import (
    RAISED,
    converted,
    grids,
    level,
    needs_libreoffice,
    numbered,
    p,
    package,
    pattern,
    r,
    table,
    texts,
)


def test_automatic_clause_numbers_count_restart_and_keep_their_parents():
    levels = level(0, "chineseCounting", "第%1章", start=4), level(1, "decimal", "%1.%2", "<w:isLgl/>")
    numbering = pattern(*levels, level(2, "decimal", "%1.%2.%3", "<w:isLgl/>"), level(3, "bullet", "•"))
    found = texts(*(numbered("文", depth) for depth in (0, 1, 1, 2, 3, 2, 0, 2)), numbering=numbering)
    assert found == ["第四章 文", "4.1 文", "4.2 文", "4.2.1 文", "文", "4.2.2 文", "第五章 文", "5.1.1 文"]


def test_articles_count_on_through_chapters_by_their_style_and_a_list_may_start_again():
    again = '<w:lvlOverride w:ilvl="1"><w:startOverride w:val="1"/></w:lvlOverride>'
    numbering = pattern(
        level(0, "upperRoman", "%1."),
        level(1, "chineseCountingThousand", "第%2条", '<w:lvlRestart w:val="0"/><w:pStyle w:val="条"/>', start=10),
        more=f'<w:num w:numId="2"><w:abstractNumId w:val="0"/>{again}</w:num>',
    )
    styles = '<w:style w:styleId="条"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    article = p("文", settings='<w:pStyle w:val="条"/>')
    blocks = numbered("甲", 0), article, numbered("乙", 0), article, numbered("文", 1, 2), numbered("文", 1, 2)
    found = texts(*blocks, numbered("无", 0, 0), numbering=numbering, styles=styles)
    assert found == ["I. 甲", "第十条 文", "II. 乙", "第十一条 文", "第一条 文", "第二条 文", "无"]


def test_tracked_changes_are_read_as_accepted_and_said(workspace, tmp_path):
    gone = "<w:del><w:r><w:delText>0.4</w:delText><w:tab/></w:r></w:del>"
    unmarked = "<w:rPr><w:del w:id='1'/></w:rPr>"
    rows = table(["甲", "1"], ["乙", "2"]).replace("<w:tr>", "<w:tr><w:trPr><w:del w:id='2'/></w:trPr>", 1)
    blocks = (
        p(gone, settings=f'<w:numPr><w:numId w:val="1"/></w:numPr>{unmarked}'),
        p(f"<w:moveFrom>{r('旧')}</w:moveFrom>", "厚度应大于", gone, settings=unmarked),
        numbered(f"<w:ins>{r('0.6m。')}</w:ins>", 0),
        rows,
    )
    numbering = pattern(level(0, "decimal", "1.0.%1"))
    assert (texts(*blocks, numbering=numbering), grids(*blocks)) == (["1.0.1 厚度应大于0.6m。"], [[["乙", "2"]]])
    (tmp_path / "a.docx").write_bytes(package(*blocks, numbering=numbering))
    assert [n.message.key for n in workspace.ingest(tmp_path / "a.docx", "standard")[0].notices] == [
        "notice.tracked_changes"
    ]


def test_a_text_box_is_read_once_and_apart_from_the_paragraph_that_it_hangs_on():
    box = f"<w:txbxContent>{p('5号闸')}</w:txbxContent>"
    twice = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    both = f"<w:r><mc:AlternateContent>{twice}</mc:AlternateContent></w:r>"
    assert texts(p("厚1", both, "2m")) == ["厚12m", "5号闸"]


def test_a_content_control_gives_its_value_and_not_its_prompt_and_hidden_text_is_left_out():
    def control(content, settings=""):
        return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"

    inner = p("厚", control(r("0.6m")), control(r("单击输入"), "<w:showingPlcHdr/>"), r("5", "<w:vanish/>"))
    assert texts(control(inner)) == ["厚0.6m"]


def test_a_nested_table_is_a_table_of_its_own_and_stays_in_its_cell_unless_that_is_only_a_frame():
    inner, rows = table(["名称", "数量"], ["块石", "80"]), [["名称", "数量"], ["块石", "80"]]
    assert grids(table(["物资", inner + p()])) == [[["物资", "名称  数量\n块石  80"]], rows]
    assert (grids(table([p("表1") + inner])), texts(table([p("表1") + inner]))) == ([rows], ["表1"])


def test_equal_neighbours_are_no_merge():
    (own,) = read_document("a.docx", package(table(["6.1", "6.1"], ["6.1", "6.1"]))).tables
    assert [(cell.rows, cell.columns) for cell in own.cells] == [(1, 1)] * 4


@pytest.mark.parametrize(
    ("runs", "quantity"),
    [
        (("3.5×10", r("4", RAISED), "m", r("3", RAISED)), "35000 m3"),
        (("3.5×10", r("4", '<w:rStyle w:val="up"/>'), "m3"), "35000 m3"),
        (("3.5×10", r("4", '<w:position w:val="8"/>'), "m3"), "35000 m3"),
        (
            ("3.5×", "<m:oMath><m:sSup><m:e><m:t>10</m:t></m:e><m:sup><m:t>4</m:t></m:sup></m:sSup></m:oMath>", "m3"),
            "35000 m3",
        ),
        (("3.5", '<w:r><w:sym w:font="Symbol" w:char="F0B4"/></w:r>', "10", r("4", RAISED), "m3"), "35000 m3"),
        (("厚3", r("1", RAISED), "m"), "3 m"),
        (("厚3", r("[2]", RAISED), "m"), "3 m"),
        (("<m:oMath><m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>500</m:t></m:den></m:f></m:oMath>",), "1/500"),
    ],
)
def test_what_is_raised_is_a_power_or_a_note_and_never_another_digit(runs, quantity):
    (text,) = texts(p(*runs), styles=f'<w:style w:styleId="up"><w:rPr>{RAISED}</w:rPr></w:style>')
    assert [str(found.quantity) for found in find_quantities(text)] == [quantity]


def test_a_report_with_a_dangling_link_and_a_text_box_gets_its_comments(workspace, standard, tmp_path):
    def dangling(name, content):
        link = '<Relationship Id="x" Type="http://schemas.openxmlformats.org/image" Target="../NULL"/></Relationships>'
        return content.replace("</Relationships>", link) if name.endswith("document.xml.rels") else content

    standard("1.0.1 消力池底板厚度不应小于0.6m。")
    box = f"<w:r><w:pict><w:txbxContent>{p('消力池底板厚度为0.4m。')}</w:txbxContent></w:pict></w:r>"
    (tmp_path / "a.docx").write_bytes(package(p("报告"), p("如图", box), changed=dangling))
    save(workspace.review(tmp_path / "a.docx"), tmp_path / "b.docx")
    assert any("0.4 m < 0.6 m" in comment.text for comment in docx.Document(tmp_path / "b.docx").comments)


def test_a_lock_file_in_a_folder_is_passed_over(workspace, tmp_path):
    samples.manual(tmp_path / "in")
    (tmp_path / "in/~$手册.docx").write_bytes(b"\x05owner")
    assert [outcome.result for outcome in workspace.ingest(tmp_path / "in")] == ["added"]


@needs_libreoffice
def test_an_old_word_file_gives_what_its_docx_gives_under_either_extension(tmp_path):
    def cells(name, content):
        return [(c.row, c.column, c.rows, c.columns, c.text) for c in read_document(name, content).tables[0].cells]

    old = converted(tmp_path, new := samples.word("柳林管理处", samples.CONTROLS, "完"), "doc")
    assert cells("a.wps", old) == cells("a.docx", new)


def test_without_libreoffice_an_old_file_says_what_to_do(monkeypatch):
    monkeypatch.setenv("HEADWORKS_SOFFICE", "absent")
    with pytest.raises(HeadworksError, match=r"needs LibreOffice.*save the file as \.docx"):
        read_document("a.doc", b"{\\rtf1 text}")


@pytest.fixture
def bait(tmp_path):
    """The address of a server, the requests that it has had, and a file that no document may show."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def parse_request(self):
            requests.append(self.raw_requestline)
            return False

    (secret := tmp_path / "secret.txt").write_text("SECRET", encoding="utf-8")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/a", requests, secret.as_uri()
        server.shutdown()


def linking(kind, address, file):
    if kind == "html":
        return (
            f'<link href="{address}" rel=stylesheet><p>text<img src="{address}"><iframe src="{file}"></iframe>'.encode()
        )
    if kind == "docx":
        entities = f'<!DOCTYPE d [<!ENTITY a SYSTEM "{address}"><!ENTITY b SYSTEM "{file}">]><w:document'
        return package(p("text&a;&b;"), changed=lambda _, content: content.replace("<w:document", entities, 1))
    if kind == "rtf":
        fields = (f'INCLUDEPICTURE "{address}" \\\\d', f'INCLUDETEXT "{file}"', f'INCLUDETEXT "{address}"')
        return (
            "{\\rtf1 text" + "".join(f"{{\\field{{\\*\\fldinst {own}}}{{\\fldrslt }}}}" for own in fields) + "}"
        ).encode()
    names = " ".join(f'xmlns:{own}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for own, name in ODF.items())
    source = '<t:section t:name="{0}"><t:section-source x:href="{0}" t:filter-name="Text"/><t:p/></t:section>'.format
    body = f'<t:p>text<d:frame><d:image x:href="{address}"/></d:frame></t:p>{source(file)}{source(address)}'
    media = "application/vnd.oasis.opendocument.text"
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as new:
        new.writestr("mimetype", media)
        root = f'<o:document-content {names} xmlns:x="http://www.w3.org/1999/xlink">'
        new.writestr("content.xml", f"{root}<o:body><o:text>{body}</o:text></o:body></o:document-content>")
        entry = f'<m:file-entry m:full-path="/" m:media-type="{media}"/>'
        new.writestr("META-INF/manifest.xml", f"<m:manifest {names}>{entry}</m:manifest>")
    return buffer.getvalue()


ODF = {"o": "office", "t": "text", "d": "drawing", "m": "manifest"}


@pytest.mark.parametrize(
    "kind", ["html", "docx", *(pytest.param(own, marks=needs_libreoffice) for own in ("rtf", "odt"))]
)
def test_no_document_fetches_an_address_or_reads_another_file(bait, kind):
    address, requests, file = bait
    try:
        said = " ".join(own.text for own in read_document(f"a.{kind}", linking(kind, address, file)).paragraphs)
    except HeadworksError as error:
        said = str(error)
    assert (requests, "SECRET" in said, "DOCTYPE" in said if kind == "docx" else said.startswith("text")) == (
        [],
        False,
        True,
    )
