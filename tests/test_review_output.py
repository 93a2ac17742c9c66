import re
from pathlib import Path

import docx
import openpyxl
import pytest

from headworks import examples

ROOT = Path(__file__).parents[1]
STANDARD = examples.documents("zh") / "青岚渠闸站设计规定.md"
REPORT = examples.report("zh")


@pytest.fixture
def reviewer(headworks):
    assert headworks("ingest", STANDARD).status == 0
    return headworks


def test_a_review_as_json_has_the_documented_fields_and_exits_1_on_a_failure(reviewer):
    done = reviewer("review", REPORT, "--json")
    failed = [f for f in done.json["findings"] if f["verdict"] == "fail"]
    assert done.status == 1
    assert [(f["clause"], f["severity"], f["required"], f["found"]) for f in failed] == [
        ("1.0.2", "required", "≥ 113.2 m", "113.1 m"),
        ("3.0.1", "mandatory", "≥ 1.32", "1.29"),
    ]
    page = (ROOT / "docs/review.md").read_text(encoding="utf-8")
    assert [field for field in (*done.json, *failed[0]) if f"`{field}`" not in page] == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("本工程的渡槽位于某县。", "Review: nothing could be checked"),
        ("今日食堂菜单：米饭、青菜。", "does not seem to be a design report"),
        (STANDARD.read_text(encoding="utf-8"), "does not seem to be a design report"),
    ],
    ids=["no values", "a menu", "the standard itself"],
)
def test_a_review_that_could_check_nothing_says_so_and_exits_1(reviewer, text, words):
    Path("a.md").write_text(text, encoding="utf-8")
    done = reviewer("--lang", "en", "review", "a.md")
    assert (done.status, words in done.out) == (1, True)


def test_a_report_in_two_files_cites_each(reviewer):
    Path("a.txt").write_text("消力池长20m。", encoding="utf-8")
    Path("b.txt").write_text("海漫长25m。", encoding="utf-8")
    (failure,) = (
        own for own in reviewer("review", "a.txt", "b.txt", "--json").json["findings"] if own["verdict"] == "fail"
    )
    assert [own["document"] for own in (failure["source"], *failure["sources"])][:2] == ["b.txt", "a.txt"]
    assert failure["grounds"][0]["text"].startswith("报告：") and "20" in failure["grounds"][0]["text"]


def test_a_long_review_lists_forty_items_to_check_and_has_no_long_comment(headworks):
    clauses = [f"1.0.{n} {n}号闸门{'宜' if n < 30 else '必须'}设置{n}型锁定装置。" for n in range(1, 61)]
    Path("s.md").write_text("# 规定\n\n" + "\n\n".join(clauses), encoding="utf-8")
    headworks("ingest", "s.md", "--as", "standard")
    report = docx.Document()
    report.add_paragraph("闸室长20m。")
    report.save("a.docx")
    made = headworks("review", "a.docx", "--json").json
    severities = {own["id"]: own["severity"] for own in made["findings"]}
    listed = [severities[key] for key in made["to_check"]]
    assert (len(listed), listed.count("recommended"), listed[-1]) == (40, 9, "recommended")
    headworks("review", "a.docx", "-o", "b.docx")
    comments = list(docx.Document("b.docx").comments)
    assert (len(comments), {len(own.paragraphs) for own in comments}) == (41, {1})
    assert max(len(own.text) for own in comments) <= 400


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["review", "empty.docx"], "no text"),
        (["review", "absent.docx"], "no such file"),
        (["review", REPORT, "--standard", "别的"], "No standard is called"),
        (["review", "empty.docx", "-o", "empty.docx"], "may not replace"),
        (["rules", "-o", "a.pdf"], "cannot be written as"),
    ],
)
def test_an_unusable_review_ends_with_status_2_and_its_cause(reviewer, arguments, words):
    docx.Document().save("empty.docx")
    done = reviewer("--lang", "en", *arguments)
    assert (done.status, words in done.err) == (2, True)


def test_with_no_standard_a_report_is_checked_against_itself_and_exits_1(headworks):
    Path("a.txt").write_text("消力池底板厚0.6m。\n\n消力池底板厚0.8m。", encoding="utf-8")
    done = headworks("review", "a.txt", "--json")
    assert (done.status, [own["message"]["code"] for own in done.json["remarks"]]) == (1, ["two_values"])
    assert [own["code"] for own in done.json["cautions"]] == ["no_standard"]


def test_rules_shows_each_clause_and_the_share_understood(reviewer):
    assert "11 条条文中，9 条（82%）全部转成可信的规则" in reviewer("rules").out


def test_the_documented_corrections_work(reviewer):
    example = re.search(r"```toml\n(.*?)```", (ROOT / "docs/rules.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    Path("a.toml").write_text(example, encoding="utf-8")
    clauses = reviewer("rules", "--correct", "a.toml", "--json").json["clauses"]
    corrected = [rule["rule"] for clause in clauses for rule in clause["rules"] if rule["corrected"]]
    assert corrected == ["闸室 须有 检修门槽", "当 级别 ≤ 3级 且 土基：消力池底板厚度 ≥ 0.8 m"]


def commented_text(document, comment):
    start = document.element.xpath(f'//w:commentRangeStart[@w:id="{comment.comment_id}"]')[0]
    return start.xpath("string(following-sibling::*[local-name()='r'][1])")


def test_a_word_report_gets_a_comment_at_the_sentence_or_cell_and_keeps_its_text(reviewer):
    report = docx.Document()
    report.add_paragraph("设计报告")
    report.add_paragraph("")
    paragraph = report.add_paragraph("主要建筑物为3级。")
    paragraph.add_run("消力池底板厚0.4m。")
    table = report.add_table(2, 3)
    table.cell(1, 0).merge(table.cell(1, 1)).text, table.cell(1, 2).text = "护坡坡比", "1:1.5"
    table.cell(0, 0).merge(table.cell(0, 1)).text, table.cell(0, 2).text = "项目", "数值"
    report.save("a.docx")
    reviewer("review", "a.docx", "-o", "b.docx")
    copy = docx.Document("b.docx")
    failures = {commented_text(copy, comment) for comment in copy.comments if "【不符合】" in comment.text}
    assert failures == {"消力池底板厚0.4m。", "1:1.5"}
    assert next(iter(copy.comments)).text.startswith("审查结果：2 项不符合")
    assert [p.text for p in copy.paragraphs] == [p.text for p in report.paragraphs]


def test_the_list_of_findings_leads_with_failures_and_holds_no_formula(reviewer):
    Path("a.txt").write_text("=HYPERLINK(A1)消力池底板厚0.4m。", encoding="utf-8")
    reviewer("review", "a.txt", "-o", "a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    first = [cell.value for cell in book.worksheets[0][2]]
    assert (first[0], first[2], "=HYPERLINK(A1)消力池底板厚0.4m" in first) == ("不符合", "2.0.1", True)
    assert [cell.value for cell in book["数据表"][2]][2:4] == ["厚度", "0.4 m"]
    assert "f" not in {cell.data_type for sheet in book for row in sheet.rows for cell in row}


def test_the_page_leads_with_failures_and_shows_a_report_s_markup_as_text(reviewer, browser, tmp_path):
    Path("a.txt").write_text("<b>墙</b>后：翼墙墙后回填膨胀土<img src=x>。", encoding="utf-8")
    reviewer("review", "a.txt", "-o", "a.html")
    page = browser.new_page()
    page.goto((tmp_path / "a.html").as_uri())
    assert page.locator("h2").all_inner_texts()[:2] == ["概要", "不符合（1 项）"]
    assert (page.locator("img").count(), "<img src=x>" in page.inner_text("body")) == (0, True)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_the_demo_s_review_finds_the_two_failures_written_into_it(headworks, language):
    review = headworks("--lang", language, "demo", "--only", "review", "--json").json
    assert (review["counts"]["fail"], len(review["remarks"]) >= 2) == (2, True)
