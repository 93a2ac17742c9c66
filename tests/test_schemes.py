from fractions import Fraction

import pytest

from headworks import examples
from tests.samples import word


@pytest.fixture
def scheme(workspace, tmp_path):
    """Ingests some sections as a scheme, and returns its case."""

    def ingest(*sections, title="# 柳河大桥施工方案"):
        path = tmp_path / "a.md"
        path.write_text("\n\n".join((title, "## 材料", "钢筋10t。", *sections)), encoding="utf-8-sig")
        (outcome,) = workspace.ingest(path)
        assert outcome.document.kind == "scheme"
        return workspace.schemes("a.md").cases[0][0]

    return ingest


@pytest.mark.parametrize(
    ("text", "adopted", "rejected"),
    [
        ("顶推须封路，不予采用。主梁采用挂篮悬浇。", "cantilever_casting", ["顶推"]),
        ("原设计采用满堂支架，现改为移动模架。", "movable_scaffold", ["满堂支架（支架现浇）"]),
        ("主梁采用转体，而非顶推。", "rotation", ["顶推"]),
        ("曾考虑浮吊。该方案已被否决。", "", ["浮吊吊装"]),
        ("方案一为顶推，方案二为转体。经比选推荐方案二。", "rotation", ["顶推"]),
        ("| 方案 | 结论 |\n|---|---|\n| 顶推 | 推荐 |\n| 浮吊 | 不推荐 |", "launching", ["浮吊吊装"]),
        ("冲击钻：便于造壁，确定为本桥的工艺。\n\n人工挖孔：禁止采用。", "percussion_piles", ["人工挖孔桩"]),
        ("塔区先用浮吊起步。其余均由桥面吊机悬拼。", "cantilever_erection", []),
        ("引桥采用架桥机架设。主桥采用顶推。", "launching", []),
        ("Falsework was ruled out. Incremental launching was chosen.", "launching", ["casting on falsework"]),
    ],
)
def test_a_method_that_was_rejected_is_not_the_scheme_s(scheme, text, adopted, rejected):
    case = scheme("## 施工工艺", text)
    assert (case.key("method"), case.names("rejected_methods")) == (adopted, rejected)


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("主桥为(60+110+60)m连续梁，全长846m。", 110),
        ("孔跨布置为5×40m+4×30m，承台平面18m×52m。", 40),
        ("起讫桩号K12+310～K12+480，跨径组合为48+5×60+48（单位：m）。", 60),
        ("本桥为3×35m箱梁；相邻的(70+120+70)m连续梁另行编制方案。", 35),
        ("主跨一百二十米，墩高136m。", 120),
        ("The deck is 600 m long, in spans of 12 × 50 m.", 50),
        ("桥长300m，宽12m。", None),
    ],
)
def test_the_span_is_the_largest_that_the_scheme_builds(scheme, text, span):
    assert scheme("## 工程概况", text).figures.get("span_m") == span


def test_a_figure_is_the_scheme_s_own_total(scheme):
    text = "每个节段工期10天，总工期1年半。项目总投资5.6亿元，本方案造价3800万元。共封航3次，每次2天。"
    assert scheme("## 概况", text).figures == {"duration_days": Fraction("547.5"), "cost_yuan": 38e6, "closure_days": 6}


def test_an_area_is_derived_only_for_one_deck(scheme):
    method = ("## 施工工艺", "采用顶推。")
    assert scheme("## 概况", "跨径3×40m，桥宽12.5m。", *method).figures["deck_area_m2"] == 1500
    assert "deck_area_m2" not in scheme("## 概况", "跨径3×40m，单幅桥宽12.5m。", *method).figures


def test_names_that_no_list_holds_are_found_by_their_place(scheme):
    case = scheme(
        *("## 施工方法", "本桥采用冰轨滑运法。", "## 机械设备", "另备磁吸翻转架2台、雪橇拖斗3辆。"),
        *("## 人员", "| 工种 | 人数 |\n|---|---|\n| 冰面瞭望哨 | 2 |\n| 合计 | 2 |"),
        *("## 风险", "| 风险 | 措施 |\n|---|---|\n| 冰轨融化 | 防止高处坠落 |"),
    )
    found = [case.names(name) for name in ("method", "machinery", "members", "risks")]
    assert found == [["冰轨滑运法"], ["磁吸翻转架", "雪橇拖斗"], ["冰面瞭望哨"], ["冰轨融化"]]


def test_a_site_keeps_its_denials_and_its_geology_apart(scheme):
    case = scheme("## 环境与地质", "桥位地处峡谷，无通航要求。下伏中风化灰岩。")
    assert (case.names("environment"), case.names("geology")) == (["峡谷", "无通航要求"], ["中风化灰岩"])


def test_one_word_table_may_hold_every_resource(workspace, tmp_path):
    table = [["类别", "名称", "规格", "数量"], ["人员", "焊工", "持证", "6人"], ["设备", "浮吊", "800t", "1艘"]]
    table += [["材料", "混凝土", "C55", "1,200m³"], ["^", "钢筋", "HRB400", "96.5t"]]
    (path := tmp_path / "a.docx").write_bytes(word("柳河大桥施工方案", "1 资源配置", table))
    workspace.ingest(path)
    ((case, _),) = workspace.schemes().cases
    assert [(v.text, v.detail) for name in ("members", "machinery") for v in case.values[name]] == [
        ("焊工", "6人"),
        ("浮吊", "1艘"),
    ]
    assert [(item.title, item.quantity, item.evidence.locator.row) for item in case.materials] == [
        ("混凝土 C55", 1200, 4),
        ("钢筋 HRB400", Fraction("96.5"), 5),
    ]


def test_the_example_is_read_whole(canal):
    ((case, carbon),) = canal.schemes("芦花河").cases
    assert case.figures == {
        "span_m": 110,
        "deck_area_m2": 4600,
        "duration_days": 180,
        "closure_days": 20,
        "cost_yuan": 43_000_000,
    }
    assert (case.key("bridge_type"), case.names("organizations")) == ("steel_girder", ["示例青岚路桥有限公司"])
    assert (len(case.names("steps")), case.names("risks")) == (4, ["梁体倾覆", "临时墩失稳", "船舶撞击"])
    assert [(v.text, v.detail) for v in case.values["tolerances"]][1] == ("梁底高程", "±10 mm; 水准仪，每墩测2处")
    # 5520 + 781.2 + 368.75 made, 71.76 + 3.8688 hauled, and 418,400 kWh
    assert carbon.tco2e == Fraction("6967.58184")


def test_the_calculation_and_its_result_are_linked_to_the_scheme(canal):
    facts = canal.show(canal.schemes("芦花河").cases[0][0].id).facts
    linked = {(fact.subject.name, fact.relation, fact.object.name) for fact in facts}
    assert linked >= {
        ("芦花河大桥钢箱梁顶推施工方案", "results_in", "6967.582 tCO2e"),
        ("排放因子法", "based_on", "GB/T 51366-2019 表D.0.1"),
        ("Q355D钢板用量", "has_emission_factor", "热轧碳钢中厚板 2400 kgCO2e/t"),
    }


def test_a_sheet_of_cases_reports_what_it_could_not_use(workspace, tmp_path):
    text = "方案名称,工法,跨径,工期(月),颜色\n甲,顶推,40+70+40,3,红\n乙,转体,很大,4,蓝\n,顶推,50,5,绿"
    (path := tmp_path / "cases.csv").write_text(text, encoding="gbk")
    (outcome,) = workspace.ingest(path)
    assert [notice.message.key[7:] for notice in outcome.notices] == [
        "quantity_unreadable",
        "case_without_name",
        "column_unused",
    ]
    assert [dict(case.figures) for case, _ in workspace.schemes().cases] == [
        {"span_m": 70, "duration_days": 90},
        {"duration_days": 120},
    ]


def test_a_design_report_is_no_scheme(workspace):
    (outcome,) = workspace.ingest(examples.report("zh"))
    assert outcome.cause.key == "error.unrecognised"
