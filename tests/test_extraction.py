from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from headworks.emergency.manual.stacks import split_values
from headworks.emergency.manual.stock import parse_quantity
from tests import samples
from tests.samples import CONTROLS, PREVENTION, RISKS, manual

HEADER = RISKS[0]


def triples(workspace, relation):
    records = list(workspace.export())
    names = {record["id"]: record["name"] for record in records if record["type"] == "entity"}
    return {(names[r["subject"]], names[r["object"]]) for r in records if r.get("relation") == relation}


def notices(outcomes):
    return [notice.message.key.removeprefix("notice.") for notice in outcomes[0].notices]


@pytest.mark.parametrize(
    ("extension", "build"),
    [
        ("docx", samples.word),
        ("html", samples.html),
        ("md", samples.markdown),
        ("xlsx", samples.xlsx),
        ("xls", samples.xls),
        ("csv", samples.comma_separated),
    ],
)
def test_one_manual_gives_one_plan_in_every_format(workspace, tmp_path, extension, build):
    (path := tmp_path / f"柳林管理处.{extension}").write_bytes(build(RISKS, PREVENTION, CONTROLS))
    (outcome,) = workspace.ingest(path)
    assert (outcome.document.rows, outcome.document.rows_used) == (8, 8)
    plan = workspace.plan("杨河渡槽墩子脚下冲出个大坑")
    assert (plan.work.office, plan.work.chainage, plan.risk_value) == ("柳林管理处", "K2+100～K2+300", Decimal("9.5"))
    assert [(f.name, f.prevention[0].text) for f in plan.factors] == [
        ("河道洪水", "汛后量测河床"),
        ("河道采砂", "劝离采砂船"),
    ]
    assert [measure.text for measure in plan.measures] == ["用挖掘机抛块石"]
    assert ([s.name for s in plan.equipment], [s.name for s in plan.materials]) == (["挖掘机"], ["块石"])


def test_columns_are_known_by_their_headers_and_not_their_order(workspace, tmp_path):
    headers = ["对应措施编号", "主要风险因子\n（按重要性排序）", "风险事件", "风险值", "里程", "工程名称"]
    workspace.ingest(manual(tmp_path, CONTROLS, [headers] + [row[::-1] for row in RISKS[1:]], PREVENTION))
    assert triples(workspace, "has_value") == {("柳河渡槽", "6.5"), ("杨河渡槽", "9.5")}
    assert workspace.plan("柳河渡槽槽身漏水").factors[0].prevention[0].text == "逐缝查看"


@pytest.mark.parametrize("which", ["canal", "english_canal"])
def test_the_example_fills_the_whole_ontology_with_nothing_left_over(request, which):
    status = request.getfixturevalue(which).status()
    assert [name for name, count in (status.entities | status.facts).items() if not count] == []
    assert {entry.notices for entry in status.documents} == {()}


def test_every_quote_stands_in_its_document(canal):
    originals = {
        e.document.id: canal.original(e.document.id).decode().replace("<br>", "\n") for e in canal.status().documents
    }
    sources = [s for record in canal.export() for s in record.get("sources", [record.get("source")]) if s]
    assert len(sources) > 200
    assert [source for source in sources if source["quote"] not in originals[source["document_id"]]] == []


def one_row(names, chainages, values):
    return [HEADER, [names, chainages, values, "槽身渗漏", "止水老化", "1-3"]]


def test_one_value_stands_for_a_whole_stack(workspace, tmp_path):
    workspace.ingest(manual(tmp_path, one_row("甲河渡槽\n乙河渡槽", "K1+100\nK2+100", "7"), PREVENTION, CONTROLS))
    assert triples(workspace, "has_value") == {("甲河渡槽", "7"), ("乙河渡槽", "7")}


def test_stacks_of_unequal_length_are_reported_and_never_paired(workspace, tmp_path):
    table = one_row("甲河渡槽\n乙河渡槽\n丙河渡槽", "K1+100\nK2+100", "7\n8")
    outcomes = workspace.ingest(manual(tmp_path, table, PREVENTION, CONTROLS))
    assert notices(outcomes) == ["misaligned_chainages", "misaligned_values"]
    plan = workspace.plan("乙河渡槽槽身漏水")
    assert (plan.event, plan.work.chainage, plan.risk_value) == ("槽身渗漏", None, None)


@pytest.mark.parametrize(
    ("chainage", "notice"),
    [("K3+1250", "chainage_impossible"), ("K3+900～K3+100", "chainage_reversed"), ("村东", "chainage_unreadable")],
)
def test_a_faulty_chainage_is_reported_with_its_cell(workspace, tmp_path, chainage, notice):
    (outcome,) = workspace.ingest(manual(tmp_path, one_row("甲河渡槽", chainage, "7"), PREVENTION, CONTROLS))
    assert (notices([outcome])[0], outcome.notices[0].locator.position()) == (
        notice,
        {"table": 1, "row": 2, "column": 2},
    )


def test_a_code_that_leads_nowhere_an_unknown_table_and_an_empty_row_are_reported(workspace, tmp_path):
    blocks = RISKS, PREVENTION[:3], [*CONTROLS, ["冰塞", "/"]], [["姓名", "电话"], ["值班室", "100"]]
    outcomes = workspace.ingest(manual(tmp_path, *blocks))
    assert sorted(notices(outcomes)) == ["dangling_code", "default_scale", "row_without_measure", "table_unused"]
    assert (outcomes[0].document.rows, outcomes[0].document.rows_used) == (8, 7)


def test_lists_side_by_side_are_not_paired_by_row(workspace, tmp_path):
    table = [
        HEADER,
        ["甲河渡槽", "K1+100", "6", "槽墩冲刷破坏", "河道洪水", "1-1"],
        ["乙河渡槽", "K2+100", "7", "^", "河道采砂", "1-2"],
        ["丙河渡槽", "K3+100", "8", "槽身渗漏", "止水老化", "1-3"],
    ]
    assert "side_by_side" in notices(workspace.ingest(manual(tmp_path, table, PREVENTION, CONTROLS)))
    assert triples(workspace, "has_event") == {
        (f"{w}河渡槽", e) for w in "甲乙丙" for e in ("槽墩冲刷破坏", "槽身渗漏")
    }


def test_a_measure_that_only_refers_to_another_brings_it_along(workspace, tmp_path):
    controls = [CONTROLS[0], ["槽墩冲刷", "用挖掘机抛块石"], ["槽身渗漏", "参见槽墩冲刷"]]
    workspace.ingest(manual(tmp_path, RISKS, PREVENTION, controls))
    assert {measure.text for measure in workspace.plan("柳河渡槽槽身漏水").measures} == {
        "用挖掘机抛块石",
        "参见槽墩冲刷",
    }


@pytest.mark.parametrize(("value", "level"), [("4", "I"), ("4.1", "II"), ("9", "II"), ("15", "III"), ("15.1", "IV")])
def test_a_value_on_a_boundary_takes_the_lower_level(workspace, tmp_path, value, level):
    workspace.ingest(manual(tmp_path, one_row("甲河渡槽", "K1+100", value), PREVENTION, CONTROLS))
    assert triples(workspace, "has_level") == {("甲河渡槽", level)}


def test_a_manual_s_own_scale_comes_before_the_built_in_one(workspace, tmp_path):
    scale = [["风险等级", "甲", "乙"], ["风险量值", "[1,7]", "(7,25]"]]
    workspace.ingest(manual(tmp_path, scale, RISKS, PREVENTION, CONTROLS))
    assert triples(workspace, "has_level") == {("柳河渡槽", "甲"), ("杨河渡槽", "乙")}


def test_a_rescue_plan_of_passages_serves_every_office(workspace, tmp_path):
    passage = (
        "风险事件：渗漏\n抢险措施：先引流再封堵\n抢险设备：水泵、发电机\n存放地点：水泵存放在北库\n风险后果：地基软化"
    )
    (path := tmp_path / "总体方案.txt").write_text(passage, encoding="utf-8")
    workspace.ingest([manual(tmp_path), path])
    plan = workspace.plan("柳河渡槽槽身漏水")
    assert {measure.text for measure in plan.measures} == {"降低水位后贴土工膜", "先引流再封堵"}
    assert {s.name: [place.text for place in s.stored_in] for s in plan.equipment} == {"水泵": ["北库"], "发电机": []}
    assert [consequence.text for consequence in plan.consequences] == ["地基软化"]


def test_stock_whose_quantity_is_unclear_is_unknown_and_not_zero(workspace, tmp_path):
    rows = [
        ["备料点", "桩号", "物资", "数量"],
        ["一号点", "K1+000", "块石", "若干"],
        ["", "", "砂袋", "1.5万条"],
        ["合计", "", "", "9"],
    ]
    (path := tmp_path / "物资.csv").write_bytes(samples.comma_separated(rows))
    assert notices(workspace.ingest([path, manual(tmp_path)])) == ["quantity_unreadable"]
    (point,) = workspace.plan("柳河渡槽槽墩冲刷破坏").material_points
    assert [(s.item, s.quantity, s.unit, s.needed) for s in point.stock] == [
        ("块石", None, "", True),
        ("砂袋", 15000, "条", False),
    ]


@given(st.lists(st.decimals("1.0", "9.9", places=1), min_size=1, max_size=5), st.sampled_from(["", " ", "、", "，"]))
def test_values_on_one_line_are_read_right_or_not_at_all(values, between):
    read = split_values(between.join(map(str, values)))
    assert read == values or (read is None and not between)


@given(st.integers(0, 10**9), st.sampled_from(["", "条", " m³"]))
def test_a_quantity_reads_alike_with_or_without_thousands_separators(number, unit):
    assert parse_quantity(f"{number:,}{unit}") == parse_quantity(f"{number}{unit}") == (number, unit.strip())


@pytest.mark.parametrize("text", ["1,5", "1.234,5", "3~5", "-", "3.000", "3千条", "200余条"])
def test_an_ambiguous_quantity_is_not_guessed(text):
    assert parse_quantity(text) is None


def test_a_quantity_in_a_spreadsheet_s_exponent_form_keeps_its_size():
    assert parse_quantity("2E+03") == (2000, "")


def test_no_line_of_a_passage_is_lost_in_silence(workspace, tmp_path):
    lines = [
        "风险事件：渗漏",
        "抢险措施：",
        "1. 先引流",
        "注意：严禁直接封堵。",
        "2. 派人值守",
        "抢险物资：编织袋500条",
        "另有附图。",
    ]
    lines += ["风险事件：冲刷；应对措施：抛石", "【风险事件】漫顶【抢险措施】筑子堤"]
    (path := tmp_path / "方案.txt").write_text("\n".join(lines), encoding="utf-8")
    assert notices(workspace.ingest(path)) == ["passage_unused"]
    steps = {("渗漏", step) for step in lines[2:5]}
    assert triples(workspace, "controlled_by") == steps | {("冲刷", "抛石"), ("漫顶", "筑子堤")}


def test_a_register_keeps_its_offices_apart_and_reads_ditto_marks(workspace, tmp_path):
    rows = [
        ["管理处", "工程名称", "风险事件", "处置措施"],
        ["甲河管理处", "红旗闸", "卡阻", "停机"],
        ["〃", "〃", "漫顶", "同上"],
        ["乙河管理处", "青石闸", "管涌", ""],
        ["", "青石渡槽", "", "补漏"],
    ]
    (path := tmp_path / "台账.xlsx").write_bytes(samples.xlsx(rows))
    assert notices(workspace.ingest(path)) == ["event_without_control", "row_without_event"]
    assert triples(workspace, "belongs_to") == {
        ("红旗闸", "甲河管理处"),
        ("青石闸", "乙河管理处"),
        ("青石渡槽", "乙河管理处"),
    }
    assert triples(workspace, "controlled_by") == {("卡阻", "停机"), ("漫顶", "停机")}
