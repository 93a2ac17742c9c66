"""PDFs that a real browser has printed."""

import io
import shutil
from importlib.util import find_spec

import pypdfium2
import pytest
from markdown_it import MarkdownIt

from headworks import examples
from headworks.documents.model import Heading
from headworks.documents.pdf import reading
from headworks.documents.reading import read_document
from headworks.messages import HeadworksError
from headworks.reports.review_wording import explanation
from headworks.workspace import Workspace, carbon

RULED = "table { border-collapse: collapse } td, th { border: 1px solid; padding: 2px 6px }"
FOOT = "<div style='font-size: 9px; margin: auto'>第 <span class=pageNumber></span> 页</div>"


@pytest.fixture(scope="module")
def printed(browser):
    def run(body, style=RULED, height="297mm"):
        page = browser.new_page()
        page.set_content(
            f"<meta charset=utf-8><style>body {{ font: 15px/1.6 'Noto Sans CJK SC' }} {style}</style>{body}"
        )
        running = {
            "header_template": "<div style='font-size: 9px; margin: auto'>柳林管理处汇编</div>",
            "footer_template": FOOT,
        }
        margins = dict.fromkeys(("top", "bottom", "left", "right"), "20mm")
        content = page.pdf(width="210mm", height=height, margin=margins, display_header_footer=True, **running)
        page.close()
        return content

    return run


def row(*cells, tag="td"):
    return f"<tr>{''.join(cell if cell.startswith('<t') else f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"


def texts(table):
    return [[cell.text for cell in own.values()] for own in table.grid.values()]


def test_paragraphs_and_headings_come_back_whole_with_their_pages_and_no_running_lines(printed):
    paragraphs = [
        f"第{n}段写明渠堤的巡查要求，" + "汛期每天巡查两次并记录渗水位置，" * 9 + "库容3.5×10⁴m³。" for n in range(12)
    ]
    body = "".join(f"<p>{text.replace('⁴', '<sup>4</sup>')}</p>" for text in paragraphs)
    document = read_document("a.pdf", printed(f"<h2>巡查</h2>{body}", height="150mm"))
    assert [own.text for own in document.blocks] == ["巡查", *paragraphs]
    assert (isinstance(document.blocks[0], Heading), document.blocks[-1].locator.text("en")) == (
        True,
        "page 4, 巡查, paragraph 12",
    )


@pytest.mark.parametrize("height", ["130mm", "137mm", "144mm", "151mm"])
def test_a_table_goes_on_over_pages_with_its_merges_and_with_cells_that_were_cut(printed, height):
    measure = "".join(f"（{n}）在渗水处铺设土工膜并压砂袋，安排专人观察水色和水量。<br>" for n in range(1, 15))
    places = [f"K{n}+100～K{n}+900" for n in range(11, 23)]
    stack = f"<td rowspan=2 width=90>{'<br>'.join(places)}</td>"
    body = (
        row("桩号", "风险事件", "控制措施", tag="th"),
        row(stack, "渗漏", measure),
        row("滑坡", "削坡减载。"),
        row("K30+000", "漫顶", "加高。"),
    )
    document = read_document(
        "a.pdf", printed(f"<table><thead>{body[0]}</thead>{''.join(body[1:])}</table>", height=height)
    )
    (table,), whole = document.blocks, "\n".join(places)
    assert texts(table) == [
        ["桩号", "风险事件", "控制措施"],
        [whole, "渗漏", measure.replace("<br>", "\n").strip()],
        [whole, "滑坡", "削坡减载。"],
        ["K30+000", "漫顶", "加高。"],
    ]
    assert (table.locate(2, 1, 1).page, table.locate(2, 1, 12).page > 1) == (1, True)


@pytest.mark.parametrize("width", [52, 58, 66, 74])
def test_stacked_chainages_that_wrap_in_a_narrow_cell_stay_whole_and_apart(printed, width):
    places = [f"K4{n}+129.9" for n in range(10, 16)]
    stack = f"<td><div style='width: {width}px; word-break: break-all'>{'<br>'.join(places)}</div></td>"
    page = f"<table>{row('桩号', '风险事件', tag='th')}{row(stack, '渗漏')}</table>"
    (table,) = read_document("a.pdf", printed(page)).tables
    assert list(table.grid[2][1].lines) == places


def test_a_table_with_only_level_rules_is_read_by_its_columns_and_said_to_be(printed):
    rows = [["部位", "厚度（m）", "强度等级"], ["底板", "0.6", "C30"], ["闸墩", "1.25", "C35"]]
    body = f"<p>表1 尺寸</p><table width=500>{''.join(row(*own) for own in rows)}</table><p>以上均为设计值。</p>"
    document = read_document("a.pdf", printed(body, "table { border-block: 1px solid }"))
    assert (texts(document.tables[0]), [own.message.key for own in document.notices]) == (
        rows,
        ["notice.unruled_table"],
    )


def test_two_columns_are_read_one_after_the_other(printed):
    paragraphs = [f"第{n}段，" + "渠堤每天巡查两次并记录渗水的位置" * 7 + "。" for n in range(6)]
    content = printed("".join(f"<p>{text}</p>" for text in paragraphs), "body { columns: 2; column-gap: 30px }")
    assert "".join(own.text for own in read_document("a.pdf", content).blocks[1:]) == "".join(paragraphs)


def as_html(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".csv":
        return f"<table>{''.join(row(*line.split(',')) for line in text.splitlines() if ',' in line)}</table>"
    return MarkdownIt("commonmark", {"breaks": True}).enable("table").disable("list").render(text)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_every_question_has_the_same_answer_from_pdfs(printed, tmp_path, language):
    def as_pdf(path):
        if path.suffix == ".csv" and path.parent.name == language:
            return shutil.copy(path, tmp_path)
        (pdf := tmp_path / f"{path.stem}.pdf").write_bytes(printed(as_html(path)))
        return pdf

    def answers(convert, store):
        with Workspace(tmp_path / store) as workspace:
            workspace.ingest([convert(path) for path in examples.documents(language).iterdir()])
            plan = workspace.plan(examples.notes(language).read_text(encoding="utf-8").splitlines()[0])
            return (
                (plan.event, plan.risk_value, ["".join(measure.text.split()) for measure in plan.measures]),
                [own.level for own in workspace.respond(examples.INCIDENTS[language]).plans],
                [(own.clause, own.verdict) for own in workspace.review(convert(examples.report(language))).findings],
                [
                    (own.name, own.carbon_tco2e)
                    for own in workspace.recommend(examples.project(language)).recommendations
                ],
                carbon(convert(examples.bill(language))).total_tco2e,
            )

    assert answers(as_pdf, "pdf.db") == answers(lambda path: path, "own.db")


def with_a_scan(text, scanned):
    """The pages of one PDF, and then a picture of the first page of another, a little askew."""
    image = pypdfium2.PdfDocument(scanned)[0].render(scale=2.5, grayscale=True).to_pil().rotate(1, 2, fillcolor=255)
    image.save(picture := io.BytesIO(), "PDF", resolution=180)
    whole = pypdfium2.PdfDocument(text) if text else pypdfium2.PdfDocument.new()
    whole.import_pages(pypdfium2.PdfDocument(picture.getvalue()))
    whole.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.skipif(not find_spec("rapidocr"), reason="the ocr extra is not installed")
def test_a_scan_is_read_and_each_of_its_values_is_marked(printed, workspace, standard, tmp_path, monkeypatch):
    standard("1.0.1 消力池底板厚度不应小于0.6m。")
    table = f"<table width=400>{row('项目', '单位', '数值')}{row('消力池底板厚度', 'm', '0.45')}</table>"
    content = with_a_scan(None, printed(f"<p>表1 主要尺寸</p>{table}", height="90mm"))
    report = workspace.reviews().add("a.pdf", content)
    (finding,) = workspace.reviews().review(report).findings
    assert (finding.verdict, finding.source.quote, finding.source.locator.ocr) == ("fail", "0.45", True)
    assert "OCR" in explanation(finding, "en")
    # Showing its source must not mean reading it again.
    monkeypatch.setattr("headworks.workspace.readings._read", None)
    assert workspace.excerpt(report, finding.source.locator).is_found


def test_without_ocr_a_scanned_page_is_reported_by_every_command(printed, workspace, standard, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "find_spec", lambda _: None)
    scan = printed("<p>另有钢绞线72t。</p>")
    with pytest.raises(HeadworksError, match=r"only scans.*\[ocr\]"):
        read_document("a.pdf", with_a_scan(None, scan))
    bill = f"<table>{row('名称', '单位', '数量')}{row('钢筋', 't', '10')}</table>"
    (path := tmp_path / "a.pdf").write_bytes(with_a_scan(printed(f"<p>1.0.1 厚度应大于1m。</p>{bill}"), scan))
    account, (outcome,) = carbon(path), workspace.ingest(path, "standard")
    said = account.unmatched[0].reason, outcome.notices[0].message, workspace.review(path).remarks[0].message
    assert ({own.key for own in said}, outcome.notices[0].locator.page) == ({"notice.page_unread"}, 2)
    assert (float(account.total_tco2e), account.complete) == (23.4, False)


def test_a_damaged_pdf_and_one_of_too_many_pages_are_refused():
    whole = pypdfium2.PdfDocument.new()
    for _ in range(reading.MAX_PAGES + 1):
        whole.new_page(10, 10)
    whole.save(buffer := io.BytesIO())
    for content, cause in ((b"%PDF-1.7 junk", "Not a sound PDF"), (buffer.getvalue(), "3,000 pages")):
        with pytest.raises(HeadworksError, match=cause):
            read_document("a.pdf", content)


@pytest.mark.parametrize(("end", "blocks"), [("的流程图", 2), ("的可见图", 1)])
def test_a_number_after_a_full_line_starts_a_clause_unless_the_line_leads_to_it(printed, end, blocks):
    body = f"<p style='width: 30em'>{'巡渠记录' * 21}如下{end}<br>2.4.7巡渠人员两人同行。</p>"
    assert sum("巡渠" in own.text for own in read_document("a.pdf", printed(body)).blocks) == blocks
