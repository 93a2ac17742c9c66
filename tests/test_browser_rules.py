"""Checking a standard on the Rules page: in Chromium, against a real server."""

from pathlib import Path

import pytest

from headworks.workspace import Workspace
from tests.browsing import PHONE, expect

STANDARD = "\n\n".join(
    [
        "# 白沙渠水闸设计规定（虚构）",
        "其中，第1.0.3条为强制性条文。",
        "## 1 构造",
        "1.0.1 闸位应结合渠线、地质和交通条件比选确定。",
        "1.0.2 铺盖厚度不应小于0.4m。",
        "1.0.3 消力池底板厚度不应小于0.6m。",
        "## 2 护坦",
        *(f"2.0.{n} 护坦长度不应小于{n + 10}m。" for n in range(1, 26)),
    ]
)


@pytest.fixture
def store(page, tmp_path):
    path = tmp_path / "白沙渠水闸设计规定.md"
    path.write_text(STANDARD, encoding="utf-8")
    with Workspace(tmp_path / "store.db") as workspace:
        workspace.ingest(path)
        yield workspace


def clause(page, number):
    return page.locator(f".clause[data-clause='{number}']")


def confirmed(store):
    return {own.number: own.sort for own in store.rules().clauses if own.check}


def sentences(store, number):
    return [entry.rule.sentence("zh") for own in store.rules().clauses if own.number == number for entry in own.rules]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_keys_confirm_clause_after_clause_and_the_result_travels_in_a_pack(page, store):
    page.expected.append("status of 409")
    page.goto("/rules")
    page.evaluate("window.isTheSamePage = true")
    current = page.locator(".clause[aria-current] strong")
    expect(current).to_have_text("1.0.3")
    expect(page.locator(".clause")).to_have_count(25)
    press(page, "Enter", "c", "Enter", "k", "u", "j")
    clause(page, "2.0.2").locator("[name=sort]").select_option("builder")
    clause(page, "2.0.2").get_by_role("button", name="确认").click()
    expect(page.locator("[data-count=left_out]")).to_have_text("1")
    expect(clause(page, "2.0.2").locator(".badge.pass")).to_be_visible()
    assert confirmed(store) == {"1.0.3": "design", "1.0.2": "design", "2.0.2": "builder"}
    expect(page.locator("#progress")).to_contain_text("已核对 2 / 27")

    store.correct_rule({"clause": "2.0.3", "replaces": "all", "subject": "护坦", "property": "长度", "limit": "≥ 9 m"})
    press(page, "Enter")
    expect(clause(page, "2.0.3").locator("header output")).to_contain_text("被改过")
    expect(clause(page, "2.0.3").locator("[name=value]")).to_have_value("≥ 9 m")
    assert "2.0.3" not in confirmed(store)

    clause(page, "2.0.23").focus()
    press(page, "j")
    expect(current).to_have_text("2.0.24")
    assert page.evaluate("window.isTheSamePage")

    page.click("#packs summary")
    with page.expect_download() as started:
        page.get_by_role("button", name="下载规则包").click()
    expect(page.locator("#packs [role=status]")).to_contain_text("4 条条文")
    pack = Path(started.value.path()).read_bytes().replace(b'"person"', b'"model"')
    store.unconfirm_rules("1.0.2")
    page.set_input_files("#packs [type=file]", {"name": "a.toml", "mimeType": "text/plain", "buffer": pack})
    expect(clause(page, "1.0.2")).to_contain_text("由模型核对")
    expect(page.locator("#packs [role=status]")).to_contain_text("已导入")

    report = store.reviews().add("报告.md", "# 报告\n\n铺盖厚度为0.3m。".encode())
    page.goto(f"/review/{report}?verdict=fail")
    expect(page.locator(".finding header")).to_contain_text("规则由模型核对")
    page.get_by_role("link", name="查看规则").click()
    expect(current).to_have_text("1.0.2")
    expect(clause(page, "1.0.2").locator(".linked")).to_be_in_viewport()
    page.locator(".imported button").click()
    expect(page.locator(".imported")).to_have_count(0)
    assert store.packs() == []


def test_on_a_phone_a_rule_is_edited_twice_and_nothing_typed_is_lost(page, store):
    page.expected += ["status of 400", "status of 409"]
    page.set_viewport_size(PHONE)
    page.goto("/rules?text=铺盖")
    rules, value = page.locator(".rule"), page.locator(".rule [name=value]").first
    expect(value).to_have_value("≥ 0.4 m")
    value.fill("≥ 0.5")
    press(page, "Enter")
    expect(rules.locator("output")).to_contain_text("限值“≥ 0.5”缺少单位")
    page.get_by_role("button", name="确认").click()
    expect(page.locator(".clause header output")).to_contain_text("未保存")
    value.focus()
    page.keyboard.type(" cm")
    expect(value).to_have_value("≥ 0.5 cm")
    assert confirmed(store) == {}

    page.get_by_role("button", name="添加规则").click()
    page.keyboard.type("<b>铺盖")
    value.fill("≥ 0.5 m")
    rules.first.locator("[name=when]").fill("级别 ≤ 3级；土基")
    rules.first.locator("[name=reason]").fill("<i>局部修订</i>")
    press(page, "Enter")
    expect(rules.first.locator(".badge.manual")).to_contain_text("<i>局部修订</i>")
    expect(rules.last.locator("[name=subject]")).to_have_value("<b>铺盖")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    rules.last.locator("[name=subject]").fill("铺盖")
    rules.last.locator("[name=kind]").select_option("needs")
    rules.last.locator("[name=value]").fill("止水")
    press(page, "Enter")
    expect(page.locator(".saving")).to_have_count(0)
    value.fill("≥ 0.7 m")
    press(page, "Enter")
    expect(page.locator(".saving")).to_have_count(0)
    feature, limit = sentences(store, "1.0.2")
    assert (feature, "土基" in limit, limit.partition("：")[2]) == ("铺盖 须有 止水", True, "铺盖厚度 ≥ 0.7 m")

    rules.first.get_by_role("button", name="删去").click()
    expect(rules).to_have_count(1)
    page.get_by_role("button", name="撤销").click()
    expect(value).to_have_value("≥ 0.4 m")

    value.fill("≥ 0.8 m")
    store.correct_rule({"clause": "1.0.2", "replaces": "all", "subject": "铺盖", "property": "厚度", "limit": "≥ 1 m"})
    press(page, "Enter")
    expect(page.locator(".clause")).to_contain_text("被改过")
    assert [own.input_value() for own in rules.locator("[name=value]").all()] == ["≥ 1 m", "≥ 0.8 m"]

    reader = {"Authorization": f"Bearer {store.accounts().token('访客', 'reader')}"}
    shown = page.client.get("/rules?text=铺盖", headers=reader).text
    assert "铺盖厚度 ≥ 1 m" in shown
    assert [own for own in ("data-do", "<textarea", 'type="file"') if own in shown] == []
