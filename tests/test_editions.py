"""Editions: recognising them, choosing among them, and what becomes of corrections."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headworks import examples
from headworks.documents.reading import read_document
from headworks.reading.imprints import imprint_of
from headworks.workspace import HeadworksError, Workspace
from headworks.workspace.outcomes import Upload

MANUAL = (examples.documents("zh") / "青岚管理处风险手册.md").read_text(encoding="utf-8")
FLOOD, LEAK, WHO = "青岚管理处发洪水，死亡5人", "芦花河渡槽槽身漏水", {"author": "值班员", "reason": "复核"}


def plan_text(deaths, cover="", office="青岚管理处", title=None):
    """Five deaths are level I if `deaths` is 3, and level II if it is 10."""
    return (
        f"# {title or office + '防汛应急预案'}\n\n{cover}\n\n"
        f"## 1 适用范围\n\n本预案适用于{office}辖区内洪涝灾害的应对。\n\n"
        f"## 2 应急响应\n\n### 2.1 Ⅱ级响应\n\n出现下列情况之一的，启动Ⅱ级响应：\n\n"
        f"（1）死亡1人以上、{deaths}人以下。\n\n"
        f"### 2.2 Ⅰ级响应\n\n出现下列情况之一的，启动Ⅰ级响应：\n\n（1）死亡{deaths}人以上。\n"
    )


def standard_text(limit="0.6m", cover="# 水闸设计规定\n\nQL 7-2020", number="1.0.1", table="0.5"):
    return (
        f"{cover}\n\n{number} 消力池底板厚度不应小于{limit}。\n\n2.0.1 闸室应设置检修门槽，并应便于吊运闸门。\n\n"
        f"2.0.2 安全加高应符合表2.0.2的规定。\n\n表2.0.2 安全加高下限值（m）\n\n"
        f"|建筑物级别|1级|\n|-|-|\n|安全加高|{table}|\n"
    )


@pytest.fixture
def add(workspace, tmp_path):
    def ingest(name, text, kind=None):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        (outcome,) = workspace.ingest(path, kind, uploader="资料员")
        assert outcome.cause is None
        return outcome

    return ingest


def answer(workspace):
    response = workspace.respond(FLOOD)
    return [(own.document, own.level) for own in response.plans], [own.key for own in response.cautions]


def said(outcome):
    return [own.key.partition(".")[2] for own in outcome.remarks]


def fact(workspace, subject, relation):
    return next(own.id for own in workspace.show(subject).facts if own.relation == relation)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (("预案2025.md", ""), ("预案2026.md", "")),
        (("最新.md", "2019年6月"), ("scan.md", "二〇二四年三月")),
        (("b.md", "青办发〔2024〕3号"), ("a.md", "青办发〔2024〕17号")),
        (("b.md", "第2版"), ("a.md", "第三版")),
        (("b.md", "Version 1.9"), ("a.md", "Version 1.10")),
        (("b.md", "（征求意见稿）"), ("a.md", "")),
        (("预案.md", ""), ("预案（修订）.md", "")),
    ],
)
@pytest.mark.parametrize("is_old_first", [True, False])
def test_only_the_later_edition_answers_whatever_the_names_and_the_order(workspace, add, old, new, is_old_first):
    files = [(old[0], plan_text(10, old[1])), (new[0], plan_text(3, new[1]))]
    outcomes = [add(*file) for file in (files if is_old_first else files[::-1])]
    assert said(outcomes[1]) == ["supersedes" if is_old_first else "set_aside"]
    assert answer(workspace) == ([(new[0], "I")], [])
    (earlier,) = workspace.status().earlier_editions
    assert workspace.original(earlier.id) == files[0][1].encode()


def test_an_edition_has_its_date_its_uploader_and_the_one_that_it_supersedes(workspace, add):
    old = add("a.md", plan_text(10, "2019年6月")).document
    add("b.md", plan_text(3, "青办发〔2024〕17号\n\n2024年3月5日"))
    edition = workspace.documents()[0].edition
    assert (edition.date, edition.number, edition.uploader) == ("2024-03-05", "青办发〔2024〕17号", "资料员")
    assert (edition.supersedes, edition.title, edition.added_at[:2]) == (old.id, "青岚管理处防汛应急预案", "20")


@pytest.mark.parametrize(
    "second",
    [
        plan_text(3),
        plan_text(3, "2026年1月\n\n（征求意见稿）"),
        plan_text(3, "本预案自2099年1月1日起施行。"),
        plan_text(3, "2026年1月", title="青岚管理处防汛抢险应急预案"),
    ],
    ids=["undated", "a draft", "not yet in force", "retitled"],
)
def test_where_it_is_unsure_it_asks_and_cautions_until_it_is_told(workspace, add, second):
    add("a.md", plan_text(10, "2020年1月"))
    assert said(add("b.md", second)) == ["unsettled"]
    assert answer(workspace) == ([("b.md", "I"), ("a.md", "II")], ["edition.unsettled"])
    workspace.reread()
    assert len(workspace.editions().doubts()) == 1
    workspace.editions().use("b.md")
    assert answer(workspace) == ([("b.md", "I")], [])


def test_every_kind_of_answer_has_the_caution(workspace, add, tmp_path):
    for file in examples.documents("zh").iterdir():
        text = file.read_text(encoding="utf-8")
        add(file.name, text)
        add(f"另存{file.name}", text.replace("0", "1", 1))
    answers = workspace.plan(LEAK), workspace.rules(), workspace.review(examples.report("zh")), workspace.schemes()
    for own in (*answers, workspace.recommend({"span_m": 105})):
        assert "edition.unsettled" in [caution.key for caution in own.cautions]


@pytest.mark.parametrize(
    "other",
    [
        plan_text(3, "2026年1月", office="白沙管理处"),
        plan_text(3, "2026年1月").replace("防汛", "抗旱").replace("洪涝", "干旱"),
    ],
    ids=["another office", "another hazard"],
)
def test_a_document_from_the_same_template_is_no_edition(workspace, add, other):
    add("预案2025.md", plan_text(10, "2020年1月"))
    assert said(add("预案2026.md", other)) == []
    assert (len(workspace.documents()), workspace.editions().doubts()) == (2, [])


@pytest.mark.parametrize(("office", "remarks"), [("青岚管理所", ["unsettled"]), ("白沙管理处", [])])
def test_a_manual_of_the_same_works_is_asked_about_only_if_its_office_may_have_been_renamed(add, office, remarks):
    add("a.md", MANUAL)
    assert said(add("b.md", MANUAL.replace("青岚管理处", office))) == remarks


def test_a_bare_title_over_another_office_s_text_is_never_superseded_unasked(workspace, add):
    add("a.md", plan_text(10, "2020年1月", title="水库防洪抢险应急预案"))
    add("b.md", plan_text(3, "2026年1月", office="白沙管理处", title="水库防洪抢险应急预案"))
    assert len(workspace.documents()) == 2


@pytest.mark.parametrize(
    ("cover", "is_superseded"),
    [
        ("# 水闸设计规定\n\nQL 7—2024", True),
        ("# 灌区闸站技术标准\n\nQL 31-2024\n\n代替 QL 7-2020", True),
        ("# 灌区闸站技术标准\n\nQL 31-2024\n\n本标准不代替QL 7-2020。", False),
        ("# 灌区闸站技术标准\n\nQL 31-2024\n\nQL 7-2020第1.0.1条同时废止。", False),
        ("# 泵站设计规定\n\nQL 8-2024", False),
    ],
)
def test_a_standard_is_known_by_its_number_or_by_what_it_replaces(workspace, add, cover, is_superseded):
    add("a.md", standard_text(), "standard")
    add("b.md", standard_text("1.0m", cover), "standard")
    assert [own.document.name for own in workspace.documents()] == (["b.md"] if is_superseded else ["a.md", "b.md"])


@pytest.mark.parametrize(
    ("cover", "date"),
    [
        ("2026.3.1", (2026, 3, 1)),
        ("二○二五年十二月", (2025, 12)),
        ("Adopted 3rd February 2024\n\nNext review: May 2029", (2024, 2, 3)),
        ("28/02/2024", (2024, 2, 28)),
        ("01/02/2024", (2024,)),
        ("2025年第三季度", (2025, 9)),
        ("SL 265-2016\n\n代替 SL 265-2001", (2016,)),
        ("库容2000m3", ()),
    ],
)
def test_a_date_is_read_only_as_far_as_it_is_sure(cover, date):
    assert imprint_of(read_document("a.md", plan_text(3, cover).encode())).printed.date == date


def test_the_choice_is_reversed_and_outlives_ingesting_rereading_and_an_edit(workspace, add, tmp_path):
    add("in/预案2025.md", plan_text(10))
    add("in/预案2026.md", plan_text(3))
    workspace.editions().use("预案2025.md", **WHO)
    assert [said(own) for own in workspace.ingest(tmp_path / "in")] == [[], ["set_aside"]]
    workspace.reread()
    assert answer(workspace) == ([("预案2025.md", "II")], [])
    assert said(add("in/预案2026.md", plan_text(4))) == ["unsettled"]
    assert workspace.history().all()[0].what.text("en") == "made “预案2025.md” supersede “预案2026.md”"


def test_two_that_are_told_apart_both_answer_in_every_later_edition(workspace, add):
    add("预案2025.md", plan_text(10))
    add("预案2026.md", plan_text(3))
    workspace.editions().separate("预案2025.md")
    add("预案2026.md", plan_text(4))
    workspace.reread()
    assert answer(workspace) == ([("预案2025.md", "II"), ("预案2026.md", "I")], [])


def test_removing_the_current_edition_brings_back_another_file_and_not_an_older_self(workspace, add):
    add("预案2025.md", plan_text(10))
    add("预案2026.md", plan_text(3))
    add("预案2026.md", plan_text(4))
    assert said(workspace.editions().remove("预案2026.md").revived) == ["revived"]
    assert ([own.name for own in workspace.editions().all()], answer(workspace)) == (
        ["预案2025.md"],
        ([("预案2025.md", "II")], []),
    )


def test_an_upload_replaces_no_namesake_of_another_office_and_no_manual_with_its_own_stock(workspace, tmp_path):
    (first := tmp_path / "a").write_text(MANUAL, encoding="utf-8")
    (second := tmp_path / "b").write_text(MANUAL.replace("青岚", "白沙").replace("芦花河", "柳河"), encoding="utf-8")
    outcomes = workspace.ingest([Upload("手册.md", first, True), Upload("手册.md", second, True)])
    (again,) = workspace.ingest([Upload("手册.md", first)], "table")
    assert ([own.result for own in outcomes], again.cause.key) == (["added"] * 2, "error.held_as_another_kind")
    assert workspace.kinds() == {"manual": 2}


def test_a_new_edition_carries_corrections_over_and_lists_those_that_lapsed(workspace, add):
    add("手册2025.md", MANUAL)
    corrections = workspace.corrections()
    value = corrections.change(fact(workspace, "芦花河渡槽", "has_value"), "12", **WHO)
    corrections.change(fact(workspace, "槽身渗漏", "controlled_by"), "先停水。", **WHO)
    outcome = add("手册2026.md", MANUAL.replace("| 8.1 |", "| 7.5 |"))
    assert said(outcome) == ["supersedes", "carried", "lapsed"]
    assert value.id in outcome.remarks[2].text("zh")
    assert ((plan := workspace.plan(LEAK)).risk_value, plan.measures[0].text) == (7.5, "先停水。")
    workspace.remove("手册2025.md")
    assert workspace.plan(LEAK).measures[0].text == "先停水。"


def test_a_value_that_a_person_supplied_gives_way_to_the_new_edition_s_own(workspace, add):
    add("手册.md", MANUAL.replace("| 8.1 |", "| / |"))
    workspace.corrections().add("芦花河渡槽", "has_value", "12", **WHO)
    assert workspace.plan(LEAK).risk_level == "III"
    assert (said(add("手册.md", MANUAL)), float(workspace.plan(LEAK).risk_value)) == (["lapsed"], 8.1)


def rules_of(workspace, number):
    return [own.rule.sentence("zh") for c in workspace.rules().clauses if c.number == number for own in c.rules]


def test_a_rule_correction_follows_its_wording_to_another_title_and_number(workspace, add):
    add("a.md", standard_text(), "standard")
    replaced = workspace.rules().clauses[0].rules[0].id
    workspace.correct_rule({"clause": "1.0.1", "replaces": replaced, "property": "厚度", "limit": "≥ 0.7 m"})
    outcome = add("b.md", standard_text(cover="# 水闸设计规定（2024年版）\n\nQL 7-2024", number="1.0.5"), "standard")
    assert (said(outcome), rules_of(workspace, "1.0.5")) == (["supersedes", "carried"], ["厚度 ≥ 0.7 m"])
    workspace.correct_rule({"clause": "1.0.5", "restore": True})
    assert (rules_of(workspace, "1.0.5"), workspace.corrections().to_rules()) == (["消力池底板厚度 ≥ 0.6 m"], [])


@pytest.mark.parametrize(("clause", "change"), [("1.0.1", {"limit": "1.0m"}), ("2.0.2", {"table": "0.9"})])
def test_a_rule_correction_lapses_once_its_clause_or_its_table_changes(workspace, add, tmp_path, clause, change):
    add("a.md", standard_text(), "standard")
    workspace.correct_rule({"clause": clause, "replaces": "all", "property": "高度", "limit": "≥ 0.1 m", **WHO})
    assert said(add("a.md", standard_text(**change), "standard")) == ["lapsed"]
    (tmp_path / "r.md").write_text("消力池底板厚0.7m。", encoding="utf-8")
    assert "高度 ≥ 0.1 m" not in rules_of(workspace, clause)
    assert [own.key for own in workspace.review(tmp_path / "r.md").cautions] == ["review.lapsed_rule"]
    assert [own.clause for own in workspace.status().stale_rule_corrections] == [clause]
    add("a.md", standard_text(), "standard")
    assert rules_of(workspace, clause) == ["高度 ≥ 0.1 m"]


STEPS = st.tuples(st.sampled_from(["add", "edit", "use", "separate", "remove"]), st.sampled_from([2020, 2023, 2026]))


@settings(max_examples=25)
@given(st.lists(STEPS, max_size=7))
def test_whatever_is_chosen_each_line_has_one_current_edition_and_only_that_gives_facts(steps):
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder, "store.db")) as workspace:
        editions = workspace.editions()
        for n, (step, year) in enumerate(steps):
            path = Path(folder, f"预案{year}.md")
            if step in ("add", "edit"):
                path.write_text(plan_text(year - 2010 + (n if step == "edit" else 0)), encoding="utf-8")
                workspace.ingest(path)
                continue
            try:
                getattr(editions, step)(path)
            except HeadworksError as error:
                assert error.message.key in ("error.no_document", "error.which_other_edition")
        current = {own.document.id for own in workspace.documents()}
        for own in editions.all():
            assert [one.id in current for one in editions.line(own.id)].count(True) == 1
            assert workspace.original(own.id)
        assert {own["source"]["document_id"] for own in workspace.export() if own["type"] == "fact"} == current


def test_the_commands_ask_choose_and_list(headworks):
    for name, deaths in (("甲.md", 10), ("乙.md", 3)):
        Path(name).write_text(plan_text(deaths), encoding="utf-8")
    assert "可能是同一文档的两个版本" in headworks("ingest", "甲.md", "乙.md", "--by", "资料员").err
    assert "可能是同一文档的两个版本" in headworks("status").out
    chosen = headworks("editions", "use", "乙.md", "--by", "主任", "--reason", "已印发", "--json").json
    assert (chosen["doubts"], [own["uploader"] for own in chosen["editions"]]) == ([], ["资料员"] * 2)
    assert "已被 乙.md 取代" in headworks("editions").out
    assert "主任" in headworks("history").out
    assert "重新成为现行版本" in headworks("remove", "乙.md").err


@pytest.mark.parametrize(
    ("cover", "end"),
    [
        ("（本版发布后旧版作废）", ""),
        ("", "本预案自印发之日起施行，原预案（自2016年5月1日起施行）同时废止。"),
        ("（修订版）", "《中华人民共和国突发事件应对法》自2007年11月1日起施行。"),
        ("（2016年6月发布，根据2025年3月局务会议决定修订）", ""),
    ],
)
def test_what_is_said_of_another_document_does_not_set_this_one_aside(workspace, add, cover, end):
    add("a.md", plan_text(10, "2020年5月"))
    add("b.md", f"{plan_text(3, cover)}\n## 3 附则\n\n{end}\n")
    assert answer(workspace)[0][0] == ("b.md", "I")


@pytest.mark.parametrize(
    ("names", "covers"),
    [
        (("a.md", "b.md"), ("工程名称：东王庄水库", "工程名称：西王庄水库")),
        (("东王庄水库.md", "西王庄水库.md"), ("", "")),
        (("a.md", "b.md"), ("（船舶撞击）", "（雨雪冰冻）")),
        (("a.md", "b.md"), ("汶水管理局", "沂西灌区服务中心")),
        (("a.md", "b.md"), ("（防汛分册）", "（超标准洪水分册）")),
    ],
)
def test_two_that_are_labelled_as_for_different_things_both_stay(workspace, add, names, covers):
    for name, cover, year in zip(names, covers, (2024, 2025), strict=True):
        add(name, plan_text(year - 2020, f"{cover}\n\n{year}年3月"))
    assert len(workspace.documents()) == 2


def test_a_list_of_other_items_at_the_same_points_is_no_edition(workspace, add):
    for name, item in (("表2025-03.csv", "砂袋"), ("表2025-06.csv", "水泵")):
        add(name, f"青岚管理处防汛物资设备表\n备料点,桩号,物资名称,数量\n1号备料点,K2+100,{item},20\n")
    assert len(workspace.documents()) == 2


def test_an_older_file_that_replaces_a_newer_one_is_remarked_on(add):
    add("预案.md", plan_text(3, "2026年1月"))
    assert said(add("预案.md", plan_text(10, "2019年1月"))) == ["seems_earlier"]


def test_an_alias_that_goes_with_the_old_edition_is_listed(workspace, add):
    add("手册2025.md", MANUAL)
    workspace.alias("芦花河渡槽", "老龙槽", **WHO)
    outcome = add("手册2026.md", MANUAL.replace("K5+100～K5+420", "K5+100～K5+425"))
    assert (said(outcome), "老龙槽" in outcome.remarks[1].text("zh")) == (["supersedes", "names_parted"], True)


def test_what_was_added_under_a_new_name_lapses_with_the_renaming(workspace, add):
    add("手册2025.md", MANUAL)
    (event,) = (own for own in workspace.show("芦花河渡槽").facts if own.object.name == "槽身渗漏")
    workspace.corrections().change(event.id, "槽身渗水", **WHO)
    workspace.corrections().add("槽身渗水", "has_factor", "冻融", **WHO)
    assert said(add("手册2026.md", MANUAL.replace("槽身渗漏", "槽体渗漏"))) == ["supersedes", "lapsed", "lapsed"]


def test_a_rule_correction_does_not_move_to_another_clause_that_always_had_its_wording(workspace, add):
    twin = "\n3.0.1 消力池底板厚度不应小于0.6m。\n"
    add("a.md", standard_text() + twin, "standard")
    workspace.correct_rule({"clause": "1.0.1", "replaces": "all", "property": "厚度", "limit": "≥ 0.7 m"})
    assert said(add("a.md", standard_text("1.0m") + twin, "standard")) == ["lapsed"]
    assert rules_of(workspace, "3.0.1") == ["消力池底板厚度 ≥ 0.6 m"]


def test_correcting_one_edition_s_clause_leaves_the_other_s_correction(workspace, add):
    for name, year, limit in (("a.md", 2020, "0.7"), ("b.md", 2024, "0.9")):
        add(name, standard_text(f"{year}mm", f"# 水闸设计规定\n\nQL 7-{year}"), "standard")
        workspace.correct_rule({"clause": "1.0.1", "replaces": "all", "property": "厚度", "limit": f"≥ {limit} m"})
    workspace.editions().use("a.md")
    assert rules_of(workspace, "1.0.1") == ["厚度 ≥ 0.7 m"]
