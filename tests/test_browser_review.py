import io

import openpyxl
import pytest

from headworks.workspace import Workspace
from tests.browsing import cells_of, downloaded, expect, save
from tests.test_review_corrections import DAMS, REPORT


@pytest.fixture
def report(page, tmp_path):
    (path := tmp_path / "规范.md").write_text(DAMS, encoding="utf-8")
    with Workspace(tmp_path / "store.db") as store:
        store.ingest(path, "standard")
        return store.reviews().add("报告.md", REPORT.encode())


def failures(page):
    return page.locator(".finding.fail .structure")


def test_a_reviewer_confirms_a_profile_and_downloads_what_the_filters_show(page, report):
    page.goto(f"/review/{report}")
    expect(failures(page)).to_have_text(["主坝", "副坝"])
    page.locator(".profile[open]").get_by_label("地基").select_option("岩基")
    page.locator(".profile[open] .primary").click()
    expect(page.locator(".profile .badge")).to_have_text(["已确认", "待确认"])
    expect(failures(page)).to_have_text(["主坝", "主坝", "副坝"])
    page.click(".chip.fail")
    page.get_by_role("link", name="副坝", exact=True).click()
    expect(failures(page)).to_have_text(["副坝"])
    content = downloaded(page, "Excel")
    _, *rows = openpyxl.load_workbook(io.BytesIO(content)).worksheets[0].values
    assert [(row[0], row[2], row[-1]) for row in rows] == [("不符合", "1.0.3", "副坝")]
    assert "人工指定的条件：主坝/地基 = 岩基" in cells_of(content)


def test_a_reviewer_points_at_a_number_marks_a_misreading_and_adds_a_file(page, report, tmp_path):
    page.goto(f"/review/{report}")
    page.locator(".finding.fail", has_text="1.0.1").get_by_role("link", name="指认数字").click()
    page.fill("[name=words]", "甲项")
    page.get_by_role("button", name="在报告中查找").click()
    page.get_by_role("button", name="8.5").click()
    expect(failures(page)).to_have_text(["副坝"])
    page.locator(".finding.fail").get_by_role("button", name="误读").click()
    expect(page.locator(".chip.fail")).to_have_text("不符合 0")
    (part := tmp_path / "计算书.md").write_text("副坝坝顶宽6m。", encoding="utf-8")
    page.get_by_role("button", name="加入文件").click()
    page.set_input_files("dialog[open] [type=file]", part)
    save(page)
    expect(page.locator("#remarks li")).to_contain_text("7m 和 6m")
    page.get_by_role("link", name="数据表").click()
    page.locator("tr", has_text="6 m").get_by_role("button", name="修正").click()
    page.select_option("dialog[open] [name=standing]", "existing")
    save(page)
    expect(page.locator("tr", has_text="6 m")).to_contain_text("现状值")
    page.goto(f"/review/{report}")
    expect(page.locator("#remarks")).to_have_count(0)
    page.get_by_role("button", name="依据的标准").click()
    page.uncheck("dialog[open] [type=checkbox]")
    save(page)
    expect(page.locator("h1")).to_contain_text("没有依据标准")
