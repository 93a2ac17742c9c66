"""Nobody's work is lost in the browser: uploads, editions, two editors, and a session that ends."""

import pytest

from headworks import examples
from headworks.workspace import Workspace
from tests.browsing import ZH, ask, expect, upload
from tests.test_editions import FLOOD, plan_text
from tests.test_jobs import BILL, manual

SENDING = "**/api/jobs/*/files/*"
# A file is a path and a text, or a path and a size. A path with a slash lies in a folder that was dropped.
DROP = """files => {
    const entry = ([path, content]) => ({
        name: path.split("/").pop(), fullPath: `/${path}`, isFile: true,
        file: (found) => found(new File([typeof content === "number" ? new Uint8Array(content) : content], "unused")),
    });
    const items = files.map((own) => ({ webkitGetAsEntry: () => entry(own) }));
    document.dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: { items } }));
}"""


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text if isinstance(text, bytes) else text.encode()}


@pytest.fixture
def store(tmp_path):
    with Workspace(tmp_path / "store.db") as workspace:
        yield workspace


def test_namesakes_from_two_folders_both_go_in_beside_a_file_that_is_oversize_and_one_that_is_empty(page):
    page.goto("/documents")
    files = [[f"{n}处/手册.html", manual(n).decode()] for n in (1, 2)]
    page.evaluate(DROP, [*files, ["大.pdf", 201 << 20], ["空.txt", ""]])
    expect(page.locator(".outcomes h2")).to_contain_text("已读取 2 份，未能读取 2 份")
    page.goto("/patrol")
    page.goto("/documents")
    expect(page.locator(".outcomes .error")).to_have_text(
        ["大.pdf：文件超过 200 MB 的上限。", "空.txt：文件是空的，没有可读的文字。"]
    )
    expect(page.get_by_role("link", name="手册.html")).to_have_count(2)
    page.get_by_role("button", name="知道了").click()
    expect(page.locator(".outcomes")).to_have_count(0)


def test_an_upload_goes_on_after_the_network_blinks_and_from_the_next_page_that_the_user_opens(page):
    page.expected.append("net::ERR_")
    page.goto("/documents")
    page.route(SENDING, lambda route: route.continue_() if route.request.url.endswith("/0") else route.abort())
    page.set_input_files("input[type=file]", [file(f"{n}.html", manual(n)) for n in (1, 2, 3)])
    expect(page.locator("#toast")).to_contain_text("正在重试")
    page.goto("/documents")
    expect(page.locator("[data-awaited]")).to_contain_text("2.html、3.html")
    page.unroute(SENDING)
    expect(page.locator(".outcomes h2")).to_contain_text("已读取 3 份，未能读取 0 份")


def test_an_upload_goes_on_after_the_server_restarts(page, serving, tmp_path):
    page.expected.append("net::ERR_")
    page.goto("/documents")
    page.client.server.kill()
    page.set_input_files("input[type=file]", [file(f"{n}.html", manual(n)) for n in (1, 2)])
    expect(page.locator("#toast")).to_contain_text("正在重试")
    with serving(tmp_path / "store.db", "--port", str(page.client.base_url.port)):
        expect(page.locator(".outcomes h2")).to_contain_text("已读取 2 份，未能读取 0 份")


def test_two_bills_dropped_at_once_are_both_kept_and_a_third_file_is_explained(page):
    page.goto("/carbon")
    page.evaluate(DROP, [["甲.csv", BILL.decode()], ["乙.csv", BILL.decode() + "钢筋,t,1"], ["菜单.txt", "米饭"]])
    expect(page.locator(".outcomes .error")).to_have_text("菜单.txt：没有找到工程量。表格需要有名称、数量和单位。")
    expect(page.locator("td a")).to_have_text(["乙.csv", "甲.csv"])


def test_a_doubtful_edition_is_asked_about_chosen_and_then_reversed(page):
    upload(page, file("预案.md", plan_text(10)), file("预案-新.md", plan_text(3)))
    ask(page, "/respond", FLOOD)
    expect(page.locator("main .alert")).to_contain_text("可能是同一文档的两个版本")
    page.goto("/documents")
    with page.expect_navigation():
        page.locator(".doubt .columns > div", has_text="预案-新.md").get_by_role("button", name="以这份为准").click()
    ask(page, "/respond", FLOOD)
    expect(page.locator(".grade")).to_have_text("Ⅰ级响应")
    expect(page.locator("main .alert")).to_have_count(0)
    page.goto("/documents")
    page.get_by_role("link", name="预案-新.md").click()
    page.get_by_role("button", name="以这份为准").click()
    expect(page.locator("h1")).to_have_text("预案.md")
    ask(page, "/respond", FLOOD)
    expect(page.locator(".grade")).to_have_text("Ⅱ级响应")


def test_the_second_editor_is_told_keeps_what_was_typed_and_the_next_dialog_is_clean(page, store):
    page.expected.append("status of 409")
    store.ingest(ZH)
    report = store.reviews().add("r.md", examples.report("zh").read_bytes())
    page.goto(f"/review/{report}")
    store.reviews().set_condition(report, "级别", "1级", author="李工")
    opener, dialog = page.get_by_role("button", name="其他条件").first, page.locator("dialog[open]")
    opener.click()
    page.fill("dialog[open] [name=name]", "级别")
    page.fill("dialog[open] [name=value]", "4级")
    page.click("dialog[open] .primary")
    expect(dialog.locator("output")).to_contain_text("李工 已于")
    expect(dialog.locator("[name=value]")).to_have_value("4级")
    page.keyboard.press("Escape")
    opener.click()
    expect(dialog.locator("output")).to_be_hidden()
    assert store.reviews().conditions(report) == {"级别": "1级"}


def test_a_form_sent_after_the_session_has_ended_is_saved_once_the_user_signs_in_again(page, store):
    page.expected.append("status of 401")
    store.accounts().add("审查员", "correct horse", "editor")
    page.goto("/carbon")
    page.fill("[name=name]", "审查员")
    page.fill("[name=password]", "correct horse")
    page.click("button")
    page.get_by_role("button", name="添加").click()
    for name, value in {"name": "钢绞线", "kgco2e": "2500", "per": "t", "source": "虚构"}.items():
        page.fill(f"dialog[open] [name={name}]", value)
    page.context.clear_cookies()
    page.click("dialog[open] .primary")
    for password in ("wrong", "correct horse"):
        page.fill("#sign-in [name=secret]", password)
        page.click("#sign-in .primary")
        if password == "wrong":
            expect(page.locator("#sign-in output")).to_have_text("账号或密码不对。")
    expect(page.locator("td").first).to_have_text("钢绞线")
    page.context.clear_cookies()
    page.get_by_role("button", name="退出").click()
    expect(page.locator("[name=password]")).to_be_visible()


def test_a_search_has_pages_labels_stay_legible_and_a_merge_is_named_and_undone_at_once(page, store, tmp_path):
    (tmp_path / "多.html").write_bytes(manual(1, 70))
    store.ingest([ZH / "青岚管理处风险手册.md", tmp_path / "多.html"])
    page.goto("/graph?text=号渡槽&kind=work")
    page.get_by_role("link", name="下一页").first.click()
    expect(page.locator(".hits .chip")).to_have_count(10)
    page.wait_for_load_state()
    for kind in ("office", "event", "factor"):
        expect(page.locator("#canvas")).not_to_have_attribute("aria-busy", "true")
        page.evaluate(f"void canvas.graph.$('[kind=\"{kind}\"]').last().emit('tap')")
    expect(page.locator("#canvas")).not_to_have_attribute("aria-busy", "true")
    sizes = page.evaluate("canvas.graph.elements().map(own => parseFloat(own.renderedStyle('font-size')))")
    assert (len(sizes) > 30, round(min(sizes))) == (True, 11)
    page.goto("/graph/fusion?kind=event")
    page.locator(".pair > div").filter(has=page.get_by_text("槽墩冲刷破坏")).get_by_role("button").click()
    expect(page.locator(".just")).to_contain_text("槽墩冲刷")
    assert store.show("槽墩冲刷").entity.name == "槽墩冲刷破坏"
    page.locator(".just").get_by_role("button", name="撤销").click()
    expect(page.locator(".just")).to_have_count(0)
    assert store.fusion().verdicts() == []
