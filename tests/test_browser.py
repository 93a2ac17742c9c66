"""The workbench as people use it: in Chromium, against a real server."""

import pytest

from headworks import examples
from headworks.workspace import Workspace
from tests import samples
from tests.browsing import PHONE, ZH, ask, cells_of, downloaded, expect, marked_source, save, upload, words_of


def test_a_patrol_note_on_a_phone_goes_from_upload_to_evidence_to_download(page):
    page.set_viewport_size(PHONE)
    upload(page, ZH / "青岚管理处风险手册.md")
    ask(page, "/patrol", "高填方渠道堤脚冒浑水")
    page.locator(".choices .button", has_text="K15+000").click()
    expect(page.locator(".banner")).to_contain_text("渗流破坏")
    expect(page.locator(".marked mark.part")).to_have_text("堤脚")
    expect(page.locator(".strip .chosen")).to_have_class("risk-III chosen")
    expect(marked_source(page, page.locator(".standing .fact"))).to_have_text("9.6")
    page.click("#drawer .close")
    expect(marked_source(page, page.locator(".rescue .fact").first)).to_contain_text("用砂袋把冒水点围成一圈")
    page.keyboard.press("Escape")
    assert "用砂袋把冒水点围成一圈" in words_of(downloaded(page, "Word"))
    assert "9.6" in cells_of(downloaded(page, "Excel"))
    page.locator(".chip", has_text="渠堤漫顶").click()
    expect(page.locator(".rescue")).to_contain_text("码砂袋加高")
    assert "应急预案：渠堤漫顶" in page.client.get(page.url).text


def test_an_incident_goes_from_upload_to_its_criterion_to_download(page):
    upload(page, ZH / "青岚管理处防汛应急预案.md")
    ask(page, "/respond", examples.INCIDENTS["zh"])
    expect(page.locator(".grade")).to_have_text("Ⅱ级响应")
    expect(marked_source(page, page.locator(".step .fact").first)).to_contain_text("需转移群众一千人以上")
    action = page.get_by_role("link", name="后勤部负责开放避险安置点")
    action.click()
    expect(page.locator(".paper mark")).to_have_text(action.inner_text())
    assert "Ⅱ级响应" in downloaded(page, "HTML").decode()


def test_a_review_follows_a_corrected_condition_an_accepted_departure_and_a_corrected_rule(page):
    upload(page, ZH / "青岚渠闸站设计规定.md")
    page.goto("/review")
    page.set_input_files("input[type=file]", examples.report("zh"))
    page.click(".chip.fail")
    expect(page.locator(".finding strong")).to_have_text(["3.0.1", "1.0.2"])
    page.locator(".finding", has_text="1.0.2").locator(".found a").click()
    expect(page.locator(".pane .cited")).to_have_text("113.10")
    # The first is a mandatory provision, and has no such button.
    page.get_by_role("button", name="接受偏离").click()
    save(page, reason="另设防浪墙")
    expect(page.locator(".finding.accepted")).to_contain_text("另设防浪墙")
    assert any("另设防浪墙" in str(cell) for cell in cells_of(downloaded(page, "Excel")))
    page.locator(".profile[open]").get_by_label("级别").select_option("4级")
    page.locator(".profile[open] .primary").click()
    expect(page.locator(".chip.fail")).to_have_text("不符合 0")
    review = page.url
    page.goto("/rules?text=海漫")
    page.fill(".rule [name=value]", "≥ 30 m")
    page.get_by_role("button", name="保存").click()
    expect(page.locator(".rule .badge.manual")).to_be_visible()
    page.goto(review)
    expect(page.locator(".finding .found")).to_contain_text("25 m < 30 m")


def test_schemes_are_compared_and_an_unmatched_line_is_given_a_factor(page):
    upload(page, ZH / "白苇港大桥浮吊方案.md", ZH / "芦花河大桥顶推方案.md")
    page.goto("/schemes")
    for name, value in {"span_m": "105", "environment": "通航河道、汛期", "max_carbon_kg_m2": "1400"}.items():
        page.fill(f"[name={name}]", value)
    page.click("#weights summary")
    page.fill("[name=weight_environment]", "5")
    page.get_by_role("button", name="比选方案").click()
    expect(page.locator(".banner h2")).to_contain_text("白苇港")
    expect(page.locator("#result")).to_contain_text("权重 5")
    expect(page.locator(".chart svg")).to_contain_text("1,207.0")
    expect(marked_source(page, page.get_by_role("link", name="5,200"))).to_contain_text("5200")
    assert 1207 in cells_of(downloaded(page, "Excel"))
    page.goto("/carbon")
    page.set_input_files("input[type=file]", examples.bill("zh"))
    expect(page.locator(".banner")).to_contain_text("不完整：已计 2,595.141")
    expect(marked_source(page, page.get_by_role("link", name="钢绞线"))).to_have_text("72")
    page.get_by_role("button", name="填写因子").click()
    save(page, kgco2e="2500", source="虚构的厂家声明")
    # 72 t × 2.5 more.
    expect(page.locator(".banner h2")).to_have_text("碳排放：2,775.141 tCO2e（估算）")
    assert "虚构的厂家声明" in words_of(downloaded(page, "Word"))


def test_the_graph_is_explored_merged_corrected_and_its_labels_checked(page, tmp_path):
    upload(page, ZH / "青岚管理处风险手册.md")
    page.goto("/graph?text=芦花河渡槽")
    nodes = "canvas.graph.nodes().not('.hidden').map(node => node.data('name'))"
    expect(page.locator("#entity > h2")).to_have_text("芦花河渡槽")
    page.get_by_role("checkbox", name="风险量值").uncheck()
    assert ("槽身渗漏" in page.evaluate(nodes), "8.1" in page.evaluate(nodes)) == (True, False)
    page.locator("#entity li", has_text="风险量值").get_by_role("button", name="修正").click()
    save(page, to="12", reason="复核")
    expect(page.locator("#entity")).to_contain_text("风险量值 → 12")
    expect(page.get_by_role("checkbox", name="管理处")).to_be_visible()
    page.click("#canvas", position=page.evaluate("canvas.graph.$('[kind=\"office\"]').renderedPosition()"))
    expect(page.locator("#entity > h2")).to_have_text("青岚管理处")
    expect(page.locator("#canvas")).not_to_have_attribute("aria-busy", "true")
    assert "芦花河节制闸" in page.evaluate(nodes)
    page.goto("/graph/corrections")
    page.get_by_role("button", name="撤销").click()
    expect(page.locator("main")).to_contain_text("还没有修正")
    page.goto("/graph/fusion")
    page.get_by_role("button", name="合并为此名").first.click()
    expect(page.locator(".plain li")).to_contain_text("槽墩冲刷")
    page.goto("/graph/labels")
    example = page.locator(".example").first
    text = example.locator(".marked").text_content()
    example.locator(".marked").select_text()
    page.locator(".palette button", has_text="地点").click()
    example.get_by_role("button", name="确认").click()
    expect(example.get_by_role("button", name="已核对")).to_be_disabled()
    with Workspace(tmp_path / "store.db") as workspace:
        assert {e.tags for e in workspace.label("patrol") if e.text == text} == {((0, len(text), "address"),)}
        page.goto("/graph/labels?checked=true")
        with page.expect_navigation():
            page.get_by_role("button", name="取消核对").click()
        assert workspace.checked_labels("patrol") == []


def test_markup_in_a_document_its_name_or_a_note_is_shown_as_text(page):
    script = "<script>alert(1)</script><img src=x onerror=alert(2)>"
    content = samples.word("柳林管理处风险手册", samples.RISKS, [samples.CONTROLS[0], ["槽身渗漏", script]])
    upload(page, {"name": "柳河管理处<img src=x>.docx", "mimeType": "text/html", "buffer": content})
    page.get_by_role("link", name="柳河管理处<img src=x>.docx").click()
    expect(page.locator("main")).to_contain_text(script)
    ask(page, "/patrol", f"柳河渡槽漏水</textarea>{script}")
    expect(marked_source(page, page.locator(".rescue .passage"))).to_have_text(script)
    page.goto("/graph?text=<script>")
    expect(page.locator("#entity > h2")).to_have_text(script)
    assert page.locator("main img, main script").count() == 0


@pytest.mark.parametrize("language", ["zh", "en"])
def test_on_the_examples_every_page_fits_a_phone_and_every_fact_opens_its_quote(page, language):
    page.set_viewport_size(PHONE)
    page.goto(f"/?lang={language}")
    page.click(".empty .primary")
    expect(page.locator(".outcomes")).to_be_visible()
    links = set()
    for address, *clicks in (
        ("/",),
        ("/documents", "td a"),
        ("/patrol", ".chip"),
        ("/respond", ".chip"),
        ("/review", "td a"),
        ("/rules",),
        ("/schemes", ".empty a"),
        ("/schemes/cases", "td a"),
        ("/carbon", "td a"),
        ("/graph?text=1",),
        ("/graph/fusion",),
        ("/graph/corrections",),
        ("/graph/history",),
        ("/graph/labels?task=clauses",),
    ):
        page.goto(address)
        for click in (*clicks, None):
            assert (page.url, page.evaluate("document.documentElement.scrollWidth")) == (page.url, PHONE["width"])
            assert ("文档" in page.inner_text(".side")) == (language == "zh")
            links |= set(page.locator("[data-source]").evaluate_all("all => all.map(a => a.getAttribute('href'))"))
            if click:
                with page.expect_navigation():
                    page.locator(click).first.click()
    assert len(links) > 100
    assert [link for link in links if "<mark>" not in page.client.get(link).text] == []
    page.goto("/documents")
    page.click("form.alert button")
    expect(page.locator(".empty")).to_be_visible()


def test_a_shared_link_leads_through_signing_in(page, tmp_path):
    with Workspace(tmp_path / "store.db") as workspace:
        workspace.ingest(ZH / "青岚管理处风险手册.md")
        workspace.accounts().add("巡查员", "correct horse")
    page.goto("/patrol?note=K15%2B500堤脚冒浑水")
    page.fill("[name=name]", "巡查员")
    page.fill("[name=password]", "correct horse")
    page.click("button")
    expect(page.locator(".banner")).to_contain_text("渗流破坏")
    page.goto("/documents")
    assert page.locator("main button, main input").count() == 0
    page.get_by_role("button", name="退出").click()
    page.goto("/documents")
    expect(page.locator("[name=password]")).to_be_visible()


def test_a_note_with_no_place_is_settled_by_a_picker_and_respond_agrees_with_its_plan(page):
    upload(page, *(file for file in sorted(ZH.iterdir()) if "管理处" in file.name))
    ask(page, "/patrol", "堤脚冒浑水")
    (value,) = page.locator("select[name=work] option", has_text="K15+000").evaluate_all("all => all.map(o => o.value)")
    page.select_option("select[name=work]", value)
    page.get_by_role("button", name="确定").click()
    expect(page.locator(".banner")).to_contain_text("渗流破坏")
    expect(page.locator(".banner .standing")).to_contain_text("该工程平时的风险评级")
    page.get_by_role("link", name="应急响应 →").click()
    expect(page.locator(".banner")).to_contain_text("青岚管理处防汛应急预案")
    page.fill("textarea", "堤脚冒浑水，转移600人")
    page.press("textarea", "Enter")
    expect(page.locator(".facts")).to_contain_text("转移人数：600人")
    expect(page.locator(".banner")).to_contain_text("Ⅲ级响应")
