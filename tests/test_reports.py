import io
from itertools import pairwise

import docx
import pytest
from rich.console import Console

from headworks.reports import terminal
from headworks.reports.plan_report import plan_report
from headworks.reports.saving import save
from tests.samples import CONTROLS, PREVENTION, RISKS, manual

NOTE = "青岚K15+500堤脚冒浑水"
PARTS = ["一、工程概况", "二、风险分析", "三、抢险方案", "四、备料点与存放地点", "相关应急预案", "知识子图", "出处"]
MARKUP = "<img src=x onerror=\"document.title='run'\">[red]{{7*7}}&"


def opened(browser, path, width=900):
    page = browser.new_page(viewport={"width": width, "height": 700})
    page.goto(path.as_uri())
    return page


@pytest.fixture
def plan_with_markup(workspace, tmp_path):
    workspace.ingest(manual(tmp_path, RISKS, PREVENTION, [*CONTROLS[:2], ["槽身渗漏", MARKUP]]))
    return workspace.plan(f"柳河渡槽槽身漏水，{MARKUP}\x1b[2J")


def test_the_page_shows_four_parts_and_leads_from_a_measure_to_its_cell(browser, canal, tmp_path):
    save([canal.plan(NOTE)], path := tmp_path / "plan.html")
    page = opened(browser, path, width=380)
    assert page.locator("h2").all_inner_texts()[1:] == PARTS
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    page.locator(".step a").first.click()
    assert page.locator(":target").inner_text() == "青岚管理处风险手册.md，表3-4（全文第5张表），第2行，第3列"


def test_in_the_picture_no_boxes_overlap_and_each_holds_its_words(browser, canal, tmp_path):
    save([canal.plan(NOTE)], path := tmp_path / "plan.html")
    script = (
        "gs => gs.map(g => [g.querySelector('rect').getBBox(), g.getBBox()].map(b => [b.x, b.y, b.width, b.height]))"
    )
    drawn = opened(browser, path).locator("svg g").evaluate_all(script)
    assert len(drawn) > 15
    assert [(box, whole) for box, whole in drawn if whole[2] > box[2] + 0.5] == []
    boxes = sorted(box for box, _ in drawn)
    assert [(a, b) for a, b in pairwise(boxes) if a[0] == b[0] and a[1] + a[3] > b[1]] == []


def test_users_text_stays_text_on_the_page(browser, plan_with_markup, tmp_path):
    save([plan_with_markup], path := tmp_path / "plan.html")
    page = opened(browser, path)
    assert (page.locator("img").count(), page.locator(".step p").inner_text().startswith(MARKUP)) == (0, True)


def test_users_text_stays_text_in_word_and_in_the_terminal(plan_with_markup, tmp_path):
    save([plan_with_markup], path := tmp_path / "plan.docx")
    assert any(paragraph.text.startswith(MARKUP) for paragraph in docx.Document(path).paragraphs)
    Console(file=(out := io.StringIO()), width=200).print(terminal.render(plan_report(plan_with_markup, "zh")))
    assert (MARKUP in out.getvalue(), "\x1b" in out.getvalue()) == (True, False)


def test_the_word_report_has_four_parts_and_a_picture_for_each_plan(canal, tmp_path):
    save([canal.plan(NOTE), canal.plan("芦花河渡槽正常")], path := tmp_path / "plan.docx")
    paragraphs = docx.Document(path).paragraphs
    assert [p.text for p in paragraphs if p.style.name == "Title"] == ["应急预案：渗流破坏", "未见异常"]
    assert [p.text for p in paragraphs if p.style.name == "Heading 1"][1:8] == PARTS
    in_the_picture = [box.xpath("string()") for box in docx.Document(path).element.xpath("//w:txbxContent")]
    assert {"存在风险事件", "兽穴蚁道"} <= set(in_the_picture)


def test_an_answer_that_is_not_understood_does_not_look_like_an_all_clear(canal):
    reports = [plan_report(canal.plan(note), "en") for note in ("芦花河渡槽正常", "芦花河渡槽")]
    assert [(report.title, report.tone) for report in reports] == [
        ("Nothing is wrong", "clear"),
        ("Not understood", "ask"),
    ]
