"""A correction keeps its links, says whose it is, is checked, and is never lost to another."""

import io
import threading
from decimal import Decimal

import docx
import openpyxl
import pytest

from headworks import examples
from headworks.reports.saving import rendered
from headworks.workspace import HeadworksError, Workspace, carbon
from tests import samples

ZH = examples.documents("zh")
MANUAL = (ZH / "青岚管理处风险手册.md").read_text(encoding="utf-8")
LEAK, WHO = "芦花河渡槽槽身漏水", {"author": "王工", "reason": "汛前复核"}


@pytest.fixture
def canal(workspace):
    workspace.ingest(ZH)
    return workspace


def fact(workspace, subject, relation, name=None):
    facts = (own for own in workspace.show(subject).facts if own.relation == relation)
    return next(own for own in facts if name is None or name in own.object.name)


def texts(items):
    return [getattr(own, "text", None) or own.name for own in items]


def what_to_do(plan):
    return texts(plan.measures), texts(plan.materials), [(own.name, texts(own.prevention)) for own in plan.factors]


@pytest.mark.parametrize("name", ["槽身渗水", "槽身渗露", "蛙鸣失调"])
def test_a_renamed_event_keeps_its_measures_and_its_factors_and_is_undone_exactly(canal, name):
    before, graph = what_to_do(canal.plan(LEAK)), list(canal.export())
    made = canal.corrections().change(fact(canal, "芦花河渡槽", "has_event", "槽身渗漏").id, name, **WHO)
    for _ in range(2):
        assert (what_to_do(canal.plan(LEAK, event=name)), canal.status().defects) == (before, ())
        canal.reread()
    canal.corrections().undo(made.id)
    assert list(canal.export()) == graph


def test_renaming_one_work_s_event_leaves_the_other_works_of_its_row_as_they_were(canal):
    before = what_to_do(canal.plan("鹤鸣沟节制闸卡阻"))
    canal.corrections().change(fact(canal, "芦花河节制闸", "has_event", "卡阻").id, "闸门卡死", **WHO)
    renamed, other = canal.plan("芦花河节制闸闸门卡死"), canal.plan("鹤鸣沟节制闸卡阻")
    assert (renamed.event, what_to_do(renamed), other.event, what_to_do(other)) == ("闸门卡死", before, "卡阻", before)


def test_an_event_changed_to_another_hazard_leads_with_that_hazard_s_measures(canal):
    canal.corrections().change(fact(canal, "芦花河渡槽", "has_event", "槽身渗漏").id, "车辆坠渠", **WHO)
    measures = canal.plan("芦花河渡槽有车辆坠渠").measures
    assert [(own.text[:3], own.basis) for own in measures] == [("先救人", "name"), ("在漏点", "nearest")]


def test_an_event_or_a_factor_added_by_the_manual_s_own_name_has_the_manual_s_measures(canal):
    canal.corrections().add("芦花河渡槽", "has_event", "车辆坠渠", **WHO)
    canal.corrections().add("车辆坠渠", "has_factor", "护栏缺损", within="芦花河渡槽", **WHO)
    plan = canal.plan("芦花河渡槽有车辆坠渠")
    assert (plan.event_listed, what_to_do(plan)) == (True, what_to_do(canal.plan("杏坪东公路桥有车辆坠渠")))
    assert canal.status().defects == ()


def test_an_added_event_takes_the_measures_that_stand_in_another_row_of_the_risk_table(workspace, tmp_path):
    rows = [["建筑物名称", "桩号", "风险事件", "控制措施"], ["柳河渡槽", "K1+100", "槽身渗漏", "用水泵抽排"]]
    workspace.ingest(samples.manual(tmp_path, [*rows, ["杨河渡槽", "K9+100", "槽墩冲刷", "抛块石"]]))
    workspace.corrections().add("杨河渡槽", "has_event", "槽身渗漏", **WHO)
    plan = workspace.plan("杨河渡槽槽身漏水")
    assert (texts(plan.measures), texts(plan.equipment)) == (["用水泵抽排"], ["水泵"])


def test_a_renamed_factor_keeps_its_prevention_under_a_renamed_event_in_either_order(canal):
    corrections = canal.corrections()
    corrections.change(fact(canal, "槽身渗漏", "has_factor").id, "止水带老化", **WHO)
    event = corrections.change(fact(canal, "芦花河渡槽", "has_event", "槽身渗漏").id, "槽身渗水", **WHO)
    corrections.change(fact(canal, "止水带老化", "prevented_by").id, "每月查看。", **WHO)
    corrections.add("槽身渗水", "has_factor", "冻融", **WHO)
    expected = [("止水带老化", ["每月查看。"]), ("冻融", [])]
    assert what_to_do(canal.plan(LEAK))[2] == expected
    corrections.change(fact(canal, "芦花河渡槽", "has_event", "槽身渗水").id, "槽体渗水", **WHO)
    assert what_to_do(canal.plan(LEAK))[2] == expected
    corrections.undo(event.id)
    assert what_to_do(canal.plan(LEAK))[2] == expected


def test_equipment_follows_the_words_of_a_measure_and_what_a_column_lists_stays(workspace, tmp_path):
    controls = [["风险事件", "控制措施", "抢险设备"], ["槽身渗漏", "用挖掘机和起重机抛块石", "起重机、发电机"]]
    workspace.ingest(samples.manual(tmp_path, samples.RISKS, controls))
    workspace.corrections().change(fact(workspace, "槽身渗漏", "controlled_by").id, "用水泵抽排，再压砂袋", **WHO)
    plan = workspace.plan("柳河渡槽槽身漏水")
    assert (sorted(texts(plan.equipment)), texts(plan.materials)) == (sorted(["起重机", "发电机", "水泵"]), ["砂袋"])
    workspace.corrections().reject(fact(workspace, "水泵", "needs_equipment").id, **WHO)
    assert "水泵" not in texts(workspace.plan("柳河渡槽槽身漏水").equipment)


def test_a_level_follows_its_value_on_the_manual_s_own_scale_until_it_is_corrected_itself(workspace, tmp_path):
    text = MANUAL.replace("| [1,4] | (4,9] | (9,15] | (15,25] |", "| [1,20] | (20,70] | (70,160] | (160,320] |")
    (tmp_path / "手册.md").write_text(text, encoding="utf-8")
    workspace.ingest(tmp_path / "手册.md")

    def change(relation, to):
        workspace.corrections().change(fact(workspace, "芦花河渡槽", relation).id, to, **WHO)
        return (plan := workspace.plan(LEAK)).risk_level, plan.risk_level_meaning

    assert (change("has_value", "165"), workspace.status().defects) == (("IV", "重大风险"), ())
    assert fact(workspace, "芦花河渡槽", "has_level").object.name == "IV"
    assert change("has_level", "Ⅱ级") == change("has_value", "100") == ("II", None)


def readable(result, extension):
    content = rendered(result, extension, "zh")
    if extension == ".docx":
        return "".join(own.text or "" for own in docx.Document(io.BytesIO(content)).element.body.iter("{*}t"))
    if extension == ".xlsx":
        return str([list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content))])
    return content.decode()


@pytest.mark.parametrize("extension", [".html", ".docx", ".xlsx"])
def test_what_a_person_wrote_is_marked_where_it_stands_with_who_and_why(canal, extension):
    canal.corrections().change(fact(canal, "槽身渗漏", "controlled_by").id, "先停水。", **WHO)
    canal.correct_rule(
        {"clause": "1.0.4", "replaces": "all", "subject": "海漫", "property": "长度", "limit": "≥ 30 m", **WHO}
    )
    canal.correct_rule({"clause": "2.0.5", "replaces": "all", **WHO})
    plan, review = readable([canal.plan(LEAK)], extension), readable(canal.review(examples.report("zh")), extension)
    assert ("先停水。【人工更正 王工: 汛前复核】" in plan, "措施均为手册原文" in plan) == (True, False)
    assert "海漫长度 ≥ 30 m【人工修正，非标准原文 王工: 汛前复核】" in review
    assert "第 2.0.5 条有规则被人工删去（王工: 汛前复核）" in review
    assert "人工修正 王工: 汛前复核" in readable(canal.rules(), extension)
    assert "措施均为手册原文" in readable([canal.plan("芦花河节制闸卡阻")], extension)


def test_a_corrected_rule_is_marked_in_json_and_in_word_s_comments(canal, tmp_path):
    canal.correct_rule(
        {"clause": "1.0.4", "replaces": "all", "subject": "海漫", "property": "长度", "limit": "≥ 30 m", **WHO}
    )
    (tmp_path / "r.docx").write_bytes(samples.word("海漫长25m。"))
    review = canal.review(tmp_path / "r.docx")
    comments = docx.Document(io.BytesIO(rendered(review, ".docx", "en"))).comments
    assert any("[not the standard's own: corrected by 王工: 汛前复核]" in own.text for own in comments)
    assert '"author": "王工"' in readable(review, ".json")


def refusal(action):
    with pytest.raises(HeadworksError) as raised:
        action()
    return raised.value.message.text("zh")


@pytest.mark.parametrize("value", ["165", "0", "-3", "高", "8.1m"])
def test_a_risk_value_off_the_scale_is_refused_by_its_label(canal, value):
    corrections = canal.corrections()
    assert refusal(lambda: corrections.change(fact(canal, "芦花河渡槽", "has_value").id, value, **WHO)).startswith(
        "风险量值"
    )
    assert refusal(lambda: corrections.add("芦花河渡槽", "has_value", value, **WHO)).startswith("风险量值")
    assert corrections.all() == []


@pytest.mark.parametrize(
    ("named", "limit", "cause"),
    [
        ("厚度", "≥ 0.8", "缺少单位"),
        ("厚度", "≥ 0.8 kPa", "单位不对"),
        ("厚度", "≥ 5%", "单位不对"),
        ("顶高程", "≥ 设计洪水位 + 0.5", "缺少单位"),
        ("安全系数", "≥ 1.3 m", "不带单位"),
        ("混凝土强度等级", "≥ 30 m", "单位不对"),
    ],
)
def test_a_limit_with_no_unit_or_the_wrong_one_is_refused_by_its_label(canal, named, limit, cause):
    said = refusal(
        lambda: canal.correct_rule({"clause": "2.0.1", "subject": "消力池底板", "property": named, "limit": limit})
    )
    assert (said.startswith("限值"), cause in said) == (True, True)


def test_a_limit_in_any_unit_of_the_right_kind_is_taken(canal):
    limits = {
        "厚度": "≥ 800 mm",
        "安全系数": "≥ 1.3",
        "坡度": "≤ 1:2",
        "混凝土强度": "≥ C35",
        "压实度": "≥ 95%",
        "数量": "≥ 2",
    }
    for named, limit in limits.items():
        canal.correct_rule({"clause": "2.0.1", "subject": "消力池底板", "property": named, "limit": limit})
    assert len(canal.corrections().to_rules()) == len(limits)


def test_a_negative_factor_is_refused_whether_it_is_entered_or_in_a_file(workspace, tmp_path):
    (tmp_path / "f.csv").write_text("名称,因子,单位\n钢筋,-2340,kgCO2e/t", encoding="utf-8")
    assert "排放因子不能为负数" in refusal(lambda: workspace.bills().enter_factor("钢筋", "-2340", "t", source="虚构"))
    assert "排放因子不能为负数" in refusal(lambda: carbon(examples.bill("zh"), factors=tmp_path / "f.csv"))


def test_the_second_editor_of_a_fact_is_refused_and_the_history_keeps_every_value(canal):
    corrections, seen = canal.corrections(), fact(canal, "芦花河渡槽", "has_value").id
    corrections.change(seen, "12", **WHO)
    assert "王工 已于" in refusal(lambda: corrections.change(seen, "16", author="李工", reason="另测"))
    assert canal.plan(LEAK).risk_value == Decimal(12)
    made = corrections.change(fact(canal, "芦花河渡槽", "has_value").id, "16", author="李工", reason="另测")
    with canal.history().editing("主任"):
        corrections.undo(made.id)
    assert [(own.author, own.is_withdrawal, own.what.text("en")[-2:]) for own in canal.history().all()] == [
        ("主任", True, "16"),
        ("李工", False, "16"),
        ("王工", False, "12"),
    ]


def test_a_change_to_anything_that_was_decided_since_the_editor_looked_is_refused(canal):
    reviews = canal.reviews()
    report = reviews.add("r.md", examples.report("zh").read_bytes())
    failure = next(own for own in reviews.review(report).findings if own.clause == "1.0.2")
    example = canal.label("clauses")[0]
    changes = [
        lambda n: reviews.accept(report, failure.id, author="甲", reason=f"理由{n}"),
        lambda n: reviews.set_condition(report, "建筑物级别", f"{n}级"),
        lambda n: canal.bills().enter_factor("钢绞线", f"{n}000", "t", source="虚构"),
        lambda n: canal.correct_rule({"clause": "1.0.1", "subject": "闸室", "needs": f"{n}号门槽"}),
        lambda n: (canal.fusion().accept if n == 2 else canal.fusion().reject)("渠坡失稳", "边坡塌滑"),
        lambda n: canal.check_labels("clauses", example._replace(tags=example.tags[: n - 2])),
    ]
    seen = canal.history().revision()
    for change in changes:
        with canal.history().editing("甲", seen):
            change(2)
        with canal.history().editing("乙", seen), pytest.raises(HeadworksError, match="your change was not saved"):
            change(3)
    # The history also has the standards that the report was first reviewed with.
    assert len([own.what.text("zh") for own in canal.history().all()]) == len(changes) + 1


def test_editors_of_one_clause_at_once_lose_nothing_and_only_one_replaces_a_rule(canal, tmp_path):
    replaced, refused = next(c for c in canal.rules().clauses if c.number == "1.0.4").rules[0].id, []

    def edit(n):
        with Workspace(tmp_path / "store.db") as own:
            own.correct_rule({"clause": "1.0.4", "subject": "海漫", "needs": f"{n}号防冲槽"})
            try:
                own.correct_rule(
                    {"clause": "1.0.4", "replaces": replaced, "property": "长度", "limit": f"≥ {20 + n} m"}
                )
            except HeadworksError as error:
                refused.append(error.message.key)

    threads = [threading.Thread(target=edit, args=[n]) for n in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert (len(canal.corrections().to_rules()), refused) == (5, ["error.already_corrected"] * 3)


def test_what_is_kept_for_a_report_s_bytes_gives_one_answer_under_any_name(canal, tmp_path):
    reviews, content = canal.reviews(), examples.report("zh").read_bytes()
    report = reviews.add("报告.md", content)
    reviews.set_condition(report, "建筑物级别", "1级")
    failure = next(own for own in reviews.review(report).findings if own.clause == "1.0.2")
    reviews.accept(report, failure.id, **WHO)
    (copy := tmp_path / "副本.md").write_bytes(content)

    def verdicts(review):
        return [(own.id, own.verdict, own.departure) for own in review.findings]

    assert failure.required == "≥ 113.5 m"
    assert (
        verdicts(canal.review(copy))
        == verdicts(reviews.review(report))
        == verdicts(reviews.review(reviews.add("乙.md", content)))
    )
    overridden = canal.review(copy, conditions={"级别": "4级"})
    assert (overridden.counts["fail"], [own.key for own in overridden.cautions]) == (0, ["review.lapsed_departure"])


def test_a_merged_pair_goes_by_the_chosen_name_until_the_merge_is_undone(canal, headworks):
    graph = list(canal.export())
    for name, other in (("渠坡失稳", "边坡塌滑"), ("边坡塌滑", "渠坡失稳")):
        headworks("--store", "store.db", "fuse", "accept", "渠坡失稳", "边坡塌滑", "--name", name)
        assert ((found := canal.show(other)).entity.name, found.aliases) == (name, (other,))
    canal.fusion().undo("渠坡失稳", "边坡塌滑")
    assert list(canal.export()) == graph


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("K15+000", "K15+000～K16+300"),
        ("k15＋500", "K15+000～K16+300"),
        ("青岚 芦花河渡槽", "K5+100～K5+420"),
        ("节制闸 桩号19+800", "K19+800"),
    ],
)
def test_a_work_is_found_by_its_office_or_by_a_chainage_within_it(canal, text, first):
    assert canal.search(text)[0].where == f"青岚管理处 {first}"
    assert canal.search(f"白沙 {text}") == []


def test_what_a_person_added_keeps_its_links_when_it_is_renamed(canal):
    corrections = canal.corrections()
    corrections.add("芦花河渡槽", "has_event", "车辆坠渠", **WHO)
    corrections.add("槽身渗漏", "has_factor", "供电中断", within="芦花河渡槽", **WHO)
    measures, prevention = canal.plan(LEAK, event="车辆坠渠").measures, canal.plan(LEAK).factors[1].prevention
    corrections.change(fact(canal, "芦花河渡槽", "has_event", "车辆坠渠").id, "蛙鸣失调", **WHO)
    corrections.change(fact(canal, "槽身渗漏", "has_factor", "供电中断").id, "供电间断", **WHO)
    assert texts(canal.plan(LEAK, event="蛙鸣失调").measures) == texts(measures) != []
    assert texts(canal.plan(LEAK).factors[1].prevention) == texts(prevention) != []


def test_undoing_a_renaming_takes_nothing_from_the_event_whose_name_it_took(canal):
    corrections = canal.corrections()
    corrections.add("槽墩冲刷破坏", "has_factor", "采砂", **WHO)
    corrections.undo(
        corrections.change(fact(canal, "芦花河渡槽", "has_event", "槽身渗漏").id, "槽墩冲刷破坏", **WHO).id
    )
    assert "采砂" in texts(canal.plan(LEAK, event="槽墩冲刷破坏").factors)
    assert "采砂" not in texts(canal.plan(LEAK).factors)


def test_rejected_equipment_stays_out_when_its_measure_is_reworded(canal):
    (crane,) = (own for own in canal.show("起重机").facts if "吊放" in own.subject.name)
    canal.corrections().reject(crane.id, **WHO)
    canal.corrections().change(fact(canal, "槽墩冲刷", "controlled_by").id, "用起重机和水泵处置。", **WHO)
    assert texts(canal.plan("芦花河渡槽槽墩冲刷").equipment) == ["水泵"]


@pytest.mark.parametrize("note", [f"{LEAK}；芦花河节制闸卡阻", "芦花河节制闸有人唱歌"])
def test_a_corrected_value_is_marked_for_a_further_hazard_and_among_the_known_events(canal, note):
    canal.corrections().change(fact(canal, "芦花河节制闸", "has_value").id, "21", **WHO)
    assert "21【人工更正 王工" in rendered([canal.plan(note)], ".html", "zh").decode()


def test_a_rule_may_be_replaced_by_two_bounds_or_by_limits_for_two_things(canal):
    for subject, limit in (("底板", "≥ 0.8 m"), ("底板", "≤ 2 m"), ("海漫", "≥ 0.4 m")):
        canal.correct_rule(
            {"clause": "2.0.1", "replaces": "all", "subject": subject, "property": "厚度", "limit": limit}
        )
    assert [len(own.rules) for own in canal.rules().clauses if own.number == "2.0.1"] == [3]


def test_removing_one_copy_of_a_report_leaves_its_conditions_with_the_other(canal):
    reviews = canal.reviews()
    first, second = (reviews.add(name, examples.report("zh").read_bytes()) for name in ("甲.md", "乙.md"))
    reviews.set_condition(first, "建筑物级别", "1级")
    reviews.remove(first)
    assert reviews.conditions(second) == {"建筑物级别": "1级"}
