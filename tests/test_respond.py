import json
import sqlite3
from contextlib import closing

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from headworks import examples
from headworks.documents.reading import read_document
from headworks.messages import HeadworksError
from headworks.reports.saving import save
from headworks.workspace import routing
from headworks.workspace.models import Models

ACTIONS = "\n5 应急处置\n省应急厅负责组织抢险救援队伍。\n"


def plan_text(title, body):
    return f"{title}\n1 总则\n1.1 适用范围\n本预案适用于本行政区域。\n{body}{ACTIONS}"


def graded(*criteria, title="湖北省防汛应急预案"):
    """From level IV upwards."""
    sections = (
        f"4.{n} {level}级响应\n出现下列情况之一的，启动{level}级响应：\n（1）{criterion}。\n"
        for n, (level, criterion) in enumerate(zip("ⅣⅢⅡⅠ", criteria, strict=False), 1)
    )
    return plan_text(title, "4 应急响应\n" + "".join(sections))


@pytest.fixture
def shelve(workspace, tmp_path):
    def ingest(*texts, suffix=".txt"):
        for text in texts:
            (tmp_path / f"{text.splitlines()[0].strip('# ')}{suffix}").write_text(text, encoding="utf-8")
        outcomes = workspace.ingest(sorted(tmp_path.glob(f"*{suffix}")))
        assert [outcome.document.kind for outcome in outcomes] == ["response-plan"] * len(texts)
        return outcomes

    return ingest


def level(workspace, text):
    return workspace.respond(text).plans[0].level


@given(st.text("0123456789.万亿多~至以上下人死亡（含）级，。或且水库险情湖北", max_size=60))
def test_no_description_is_an_error(canal, text):
    assert all(plan.level in (None, "I", "II", "III", "IV") for plan in canal.respond(text).plans)


PIECES = "|".join(
    (
        "4.1 |（1）|一、|附件 |Ⅰ级响应|Ⅱ级响应|重大事件|下列情形之一"
        "|：|，|；|。|\n|或|且|（含）|～|0|3|万|人|个|座|以上|以下",
        "死亡|中型水库|险情|电网|启动|发生|预警| ",
    )
).split("|")


@given(st.lists(st.lists(st.sampled_from([*PIECES, "|"]), max_size=14).map("".join), min_size=2, max_size=4))
def test_no_wording_of_a_criterion_breaks_the_reader(criteria):
    document = read_document("plan.txt", graded(*criteria).encode())
    assert routing.extract(document, "id", "response-plan", Models())[0] == "response-plan"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("死亡2人", None),
        ("死亡3人", "IV"),
        ("9人遇难", "IV"),
        ("死亡七人，另有3人失踪", "III"),
        ("死亡30人", "III"),
        ("死了三十多人", "II"),
        ("2人死亡，40人受伤", None),
        ("出动300人抢险，已有人死亡", None),
        ("死亡人数从40人修正为4人", "IV"),
    ],
)
def test_the_level_is_the_highest_whose_bound_is_met(workspace, shelve, text, expected):
    shelve(graded("死亡、失踪3人以上、10人以下", "死亡、失踪十人以上、三十人以下", "死亡、失踪超过30人"))
    assert level(workspace, f"宜昌发洪水，{text}") == expected


def test_a_shared_endpoint_belongs_to_the_range_that_includes_it(workspace, shelve):
    shelve(graded("受灾面积2～3万（含3万）亩", "受灾面积3～6万（含6万）亩"))
    assert [level(workspace, f"湖北洪水受灾面积{area}") for area in ("3万亩", "2000公顷", "30001亩")] == [
        "IV",
        "IV",
        "III",
    ]


def test_a_plan_may_say_that_below_includes_its_number(workspace, shelve):
    shelve(graded("死亡3人以下", "死亡超过3人") + "本预案所称“以下”含本数。")
    assert level(workspace, "湖北洪水死亡3人") == "IV"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("一座中型水库出现较大险情", "III"),
        ("一座小型水库出现较大险情", "IV"),
        ("一座中型水库垮坝了", "II"),
        ("一座中型水库出现较大险情，有可能垮坝", "III"),
        ("一座中型水库涨水，没有出现险情", None),
    ],
)
def test_a_category_needs_both_its_size_and_its_danger(workspace, shelve, text, expected):
    shelve(graded("小型水库出现较大险情", "中型水库出现较大险情", "中型水库垮坝"))
    assert level(workspace, f"湖北{text}") == expected


def test_a_number_counts_only_in_its_own_series(workspace, shelve):
    limits = [(100, 8000), (500, 15000), (1000, 50000), (10000, 100000)]
    shelve(
        graded(
            *(f"受害森林面积{a}公顷以上，或受害草原面积{b}公顷以上" for a, b in limits),
            title="国家森林草原火灾应急预案",
        )
    )
    assert [level(workspace, f"{land}火灾，过火9000公顷") for land in ("森林", "草原")] == ["II", "IV"]


def test_a_warning_level_is_no_response_level(workspace, shelve):
    warnings = (
        "3 监测预警\n3.1 Ⅰ级预警\n出现下列情况之一的，发布Ⅰ级预警：\n（1）24小时降雨量100毫米以上。\n4 应急响应\n"
    )
    shelve(graded("转移100人以上", "转移500人以上").replace("4 应急响应\n", warnings))
    assert level(workspace, "湖北暴雨，24小时降雨量200毫米") is None


@pytest.mark.parametrize(
    "body",
    [
        "4 事件分级\n（一）重大事件：死亡10人以上。\n（二）较大事件：死亡3人以上。\n",
        "4 应急响应\n造成10人以上死亡的，启动二级响应；造成3人以上死亡的，启动三级响应。\n",
        "附件 响应启动条件\n一、二级响应\n1．死亡10人以上。\n二、三级响应\n1．死亡3人以上。\n",
        "4 应急响应\n\n| 级别 | 死亡人数 | 转移人数 |\n|---|---|---|\n"
        "| Ⅱ级 | 10人以上 | 9万人以上 |\n| Ⅲ级 | 3～9人 | 5万人以上 |\n",
        "4 应急响应\n\n| 指标 | Ⅱ级 | Ⅲ级 |\n|---|---|---|\n| 死亡人数 | 10人以上 | 3～9人 |\n",
        "4 应急响应\n\n| 指标 | 二级 | 三级 |\n|---|---|---|\n| 死亡人数（万人） | ≥0.001 | 0.0003（含）～0.001 |\n",
        "# 4 应急响应\n## 4.1 Ⅱ级响应\n符合以下任何一条：①死亡10人。\n## 4.2 Ⅲ级响应\n符合以下任何一条：①死亡3人。\n",
        "4 响应分级\nⅡ级响应\n——死亡10人以上；\nⅢ级响应\n——死亡3人以上；\n",
        "4 应急响应\n（一）三级响应。死亡3人以上；或转移1万人以上。\n（二）二级响应。死亡10人以上。\n",
        "4 应急响应 4.1 Ⅱ级响应 下列情形之一：（1）死亡10人。4.2 Ⅲ级响应 下列情形之一：（1）死亡3人。\n",
    ],
)
@pytest.mark.parametrize("suffix", [".txt", ".md"])
def test_criteria_are_read_however_they_are_laid_out(workspace, shelve, body, suffix):
    shelve(plan_text("湖北省防汛应急预案", body), suffix=suffix)
    assert [level(workspace, f"湖北洪水死亡{n}人") for n in (2, 3, 10)] == [None, "III", "II"]


def test_a_declared_grade_gives_its_level(workspace, shelve):
    sections = "4.1 Ⅲ级响应\n发生较大水旱灾害时，省防办组织会商。\n4.2 Ⅱ级响应\n发生重大水旱灾害时，省防指组织会商。\n"
    shelve(plan_text("湖北省防汛应急预案", f"4 应急响应\n{sections}"))
    assert [level(workspace, f"湖北的洪水{words}") for words in ("初判为重大水旱灾害", "很大")] == ["II", None]


def test_levels_with_no_criteria_are_reported_at_ingest(workspace, shelve):
    (outcome,) = shelve(plan_text("湖北省防汛应急预案", "4 应急响应\n分为Ⅰ级响应至Ⅳ级响应，条件见附件。"))
    assert [notice.message.key for notice in outcome.notices] == ["notice.no_criteria"]
    assert workspace.respond("湖北洪水死亡50人").plans[0].graded is False


def test_the_most_local_plan_comes_first_and_each_has_its_own_level(workspace, shelve):
    titles = {"国家": 1000, "湖北省": 100, "宜昌市": 10, "湖南省": 10, "青岚县": 10}
    shelve(
        *(graded(f"转移{n}人以上", f"转移{n * 10}人以上", title=f"{place}防汛应急预案") for place, n in titles.items())
    )

    def found(text):
        return [(plan.title.removesuffix("防汛应急预案"), plan.level) for plan in workspace.respond(text).plans]

    assert found("秭归发洪水，转移200人") == [("宜昌市", "III"), ("湖北省", "IV"), ("国家", None)]
    assert found("青岚县发洪水，转移20人") == [("青岚县", "IV"), ("国家", None)]
    assert found("西安发洪水，转移200人") == found("发洪水，转移200人") == [("国家", None)]
    assert workspace.respond("发洪水，转移200人").cautions[0].key == "respond.say_where"
    assert [(lead.kind, lead.text) for lead in workspace.respond("秭归发洪水").plans[1].entities] == [
        ("hazard", "发洪水"),
        ("place", "秭归"),
    ]


def test_the_answer_quotes_its_criterion_and_says_what_would_raise_it(canal):
    (plan,) = canal.respond(examples.INCIDENTS["zh"]).plans
    assert (plan.level, [met.text for met in plan.criteria]) == ("II", ["需转移群众一千人以上、五千人以下；"])
    assert ("I", "死亡人数+失踪人数 ≥ 3人") in [(unknown.level, unknown.fact) for unknown in plan.would_raise]
    assert [action.body for action in plan.stages["response"]] == ["防汛指挥部", "后勤部"]
    assert [len(plan.stages[stage]) for stage in ("warning", "handling", "recovery")] == [1, 2, 1]
    assert [deadline.minutes for deadline in plan.deadlines] == [30]
    text = canal.original(plan.source.document_id).decode()
    cited = (*plan.criteria, *plan.would_raise, *plan.entities, *(a for own in plan.stages.values() for a in own))
    assert [item for item in cited if item.source.quote not in text] == []


def test_an_english_plan_is_graded_too(english_canal):
    texts = (
        "Floods in Harrow: 600 people evacuated",
        "Two people are dead in the Harrow flood",
        "The printer is jammed",
    )
    assert [[plan.level for plan in english_canal.respond(text).plans] for text in texts] == [["III"], ["II"], []]


@pytest.mark.parametrize(
    "text", ["", "  ", "食堂今天吃什么", "下周防汛演练，假设死亡5人", "青岚发生5级地震", "订单像洪水一样涌来"]
)
def test_no_plan_fits_what_is_empty_unrelated_or_pretended(canal, text):
    response = canal.respond(text)
    assert response.plans == ()
    assert "没有适用的预案" in response.reason.text("zh")


def test_a_patrol_plan_points_to_the_response_plans(canal):
    assert [(own.title, own.level) for own in canal.plan("青岚K15+500渠堤决口").response_plans] == [
        ("青岚管理处防汛应急预案", "I")
    ]
    assert [own.level for own in canal.plan("青岚K15+500堤脚冒浑水").response_plans] == [None]
    assert canal.plan("芦花河节制闸提到一半不动了").response_plans == ()


def test_a_store_with_no_plan_and_a_long_text_are_refused(workspace, canal):
    with pytest.raises(HeadworksError, match="ingest"):
        workspace.respond("洪水")
    with pytest.raises(HeadworksError, match="2000"):
        canal.respond("洪" * 2001)


def test_the_command_answers_a_file_line_for_line(headworks, tmp_path):
    headworks("ingest", examples.documents("zh"))
    (tmp_path / "in.txt").write_bytes(f"青岚洪水，转移600人\n{'长' * 2001}\n吃饭\n".encode("gbk"))
    done = headworks("respond", "--from", "in.txt", "--json")
    assert [[plan["level"] for plan in json.loads(line)["plans"]] for line in done.out.splitlines()] == [
        ["III"],
        [],
        [],
    ]
    assert done.status == 1
    assert "Ⅲ级响应" in headworks("respond", "青岚洪水，转移600人").out
    assert (headworks("respond", "").status, headworks("respond").status) == (0, 2)


def test_the_page_and_the_word_file_hold_the_actions_and_keep_text_as_text(canal, browser, tmp_path):
    response = canal.respond("青岚洪水，转移600人<script>document.title='run'</script>")
    for name in ("r.html", "r.docx"):
        save([response], tmp_path / name)
    page = browser.new_page()
    page.goto((tmp_path / "r.html").as_uri())
    assert "Ⅲ级响应" in page.title()
    assert all(words in page.inner_text("body") for words in ("<script>", "制订抢护方案"))
    cells = [
        cell.text for table in docx.Document(tmp_path / "r.docx").tables for row in table.rows for cell in row.cells
    ]
    assert [words for words in ("制订抢护方案", "发布动员令") if words in "".join(cells)] == ["制订抢护方案"]


def test_the_real_plans_meet_their_targets(shared, tmp_path):
    from benchmarks.respond_accuracy import figures, levels, loaded

    workspace, plans = loaded([shared / "data/response-plans"], tmp_path)
    cases = [json.loads(line) for line in (shared / "cases/respond.jsonl").read_text(encoding="utf-8").splitlines()]
    assert min(figures(cases, lambda text: [plan.document for plan in workspace.respond(text).plans]).values()) >= 0.96
    assert levels(cases, workspace)["level"] >= 0.9
    assert sum(bool(plan.facts["triggered_by"]) for plan in plans) >= 23


TOLLS = ("死亡3人以上、10人以下", "死亡10人以上、30人以下", "死亡30人以上")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("截至19时死亡2人", None),
        ("一名72岁老人死亡", None),
        ("死亡4人，死亡家禽500只", "IV"),
        ("死亡4人，去年同期死亡41人", "IV"),
        ("网传死亡40人，尚未核实", None),
        ("如果溃堤可能死亡40人，目前无人伤亡", None),
        ("死亡15人有误，核实为4人", "IV"),
        ("一座水库出险，截至18时死亡12人有误，核实为4人，网传死亡60人", "IV"),
        ("原报死亡4人，更正为35人", "II"),
        ("甲乡死亡6人，乙乡死亡7人", "III"),
        ("死亡的80只都是羊", None),
    ],
)
def test_a_number_counts_only_for_what_it_measures_and_only_if_it_is_a_fact(workspace, shelve, text, expected):
    shelve(graded(*TOLLS))
    assert level(workspace, f"宜昌发洪水，{text}") == expected


def test_every_output_shows_the_facts_that_were_read(workspace, shelve, tmp_path):
    shelve(graded(*TOLLS))
    response = workspace.respond("宜昌发洪水，死亡15人有误，核实为两人")
    assert [(fact.kind, fact.value.text("en"), fact.stance) for fact in response.facts] == [
        ("dead", "15", "corrected"),
        ("dead", "2", "stated"),
    ]
    assert [response.text[fact.start : fact.end] for fact in response.facts] == ["15人", "两人"]
    save([response], tmp_path / "r.html", "en")
    save([response], tmp_path / "r.docx", "en")
    paragraphs = "\n".join(paragraph.text for paragraph in docx.Document(tmp_path / "r.docx").paragraphs)
    for shown in (paragraphs, (tmp_path / "r.html").read_text(encoding="utf-8")):
        assert "dead: 15 (corrected, not counted)" in shown
        assert "dead: 2" in shown


def test_a_criterion_needs_all_its_parts_and_asks_for_the_one_that_is_not_given(workspace, shelve):
    shelve(graded("死亡3人以上", "清江高坝站流量达到8000立方米每秒，且柳港站超过警戒水位"))
    flow = "湖北汛情：清江高坝站流量9000立方米每秒"
    met, unmet, open_ = (
        workspace.respond(flow + more).plans[0] for more in ("，柳港站已超警戒水位", "，柳港站低于警戒水位", "")
    )
    assert [(plan.level, plan.may_reach) for plan in (met, unmet)] == [("III", None), (None, None)]
    assert (open_.level, open_.may_reach.level) == (None, "III")
    assert open_.may_reach.question.text("zh") == "是否同时有“柳港站超过警戒水位”？"


def test_another_gauge_s_reading_does_not_count(workspace, shelve):
    shelve(graded("清江高坝站流量达到5000立方米每秒", "清江高坝站流量达到8000立方米每秒"))
    assert level(workspace, "湖北汛情：清江高坝站流量6000立方米每秒，汉江仙桃站流量9000立方米每秒") == "IV"


def test_a_failure_of_unstated_size_has_the_lowest_level_that_any_size_gives(workspace, shelve):
    shelve(graded("死亡3人以上", "中型水库垮坝", "大型水库垮坝"))
    unsized, small = (workspace.respond(f"湖北一座{size}水库垮坝").plans[0] for size in ("", "小型"))
    assert (unsized.level, unsized.at_least, unsized.may_reach.level) == ("III", True, "II")
    assert "大型水库" in unsized.may_reach.question.text("zh")
    assert (small.level, small.may_reach) == (None, None)


def test_a_failure_of_unstated_size_is_asked_about_if_only_the_largest_is_graded(workspace, shelve):
    shelve(graded("死亡1人以上", "死亡3人以上", "死亡10人以上", "大型水库垮坝"))
    (plan,) = workspace.respond("湖北一座水库垮坝").plans
    assert (plan.level, plan.may_reach.level) == (None, "I")


def test_a_forecast_counts_only_where_the_criterion_goes_by_forecasts(workspace, shelve):
    shelve(graded("预报洪峰流量将超过5000立方米每秒", "死亡10人以上"))
    plan = workspace.respond("湖北洪水，预报洪峰流量6000立方米每秒，预计可能造成20人死亡").plans[0]
    assert (plan.level, plan.may_reach.level, plan.may_reach.question.key) == ("IV", "III", "respond.is_it_so")


def test_a_lifted_warning_gives_no_level(workspace, shelve):
    shelve(graded("省气象台发布暴雨橙色预警", "省气象台发布暴雨红色预警"))
    texts = ("湖北发布暴雨红色预警", "湖北暴雨红色预警降为橙色预警", "湖北暴雨红色预警已解除")
    assert [level(workspace, text) for text in texts] == ["III", "IV", None]
    assert level(workspace, "湖北昨晚挂了暴雨红色预警，现在没有任何预警") is None


def test_an_english_description_finds_a_chinese_province_s_plan(workspace, shelve):
    shelve(graded(*TOLLS), graded(*TOLLS, title="湖南省防汛应急预案"))
    (plan,) = workspace.respond("Flooding in Yichang has left 14 people dead").plans
    assert (plan.title, plan.level) == ("湖北省防汛应急预案", "III")


def test_criteria_are_parsed_at_ingest_and_not_again(workspace, shelve, monkeypatch):
    shelve(graded(*TOLLS))
    monkeypatch.setattr("headworks.emergency.response.criteria.read", None)
    assert level(workspace, "湖北洪水死亡12人") == "III"


def test_criteria_that_were_stored_unparsed_still_give_their_level(workspace, shelve, tmp_path):
    """That is how a store of format 4 from the first release has them."""
    shelve(graded(*TOLLS))
    with closing(sqlite3.connect(workspace._store.path)) as store, store:
        changed = store.execute(
            "UPDATE facts SET attributes = json_remove(attributes, '$.ways', '$.read_from') "
            "WHERE attributes LIKE '%ways%'"
        )
        assert changed.rowcount == 3
    assert level(workspace, "湖北洪水死亡12人") == "III"


def test_respond_agrees_with_a_patrol_plan_when_given_its_place_and_event(canal):
    plan = canal.plan("K15+500堤脚冒浑水")
    response = canal.respond(plan.note, place=plan.work.whereabouts, event=plan.event)
    assert [(own.title, own.level) for own in response.plans] == [("青岚管理处防汛应急预案", None)]
    assert [(own.title, own.level) for own in plan.response_plans] == [("青岚管理处防汛应急预案", None)]


def test_an_item_of_only_words_is_a_criterion_and_the_actions_after_it_are_not(workspace, shelve):
    items = "（1）死亡{}人以上。\n（2）转移{}人以上。\n（3）{}。\n响应措施：关闭跨江大桥。\n"
    levels = f"一、Ⅳ级响应\n{items.format(1, 500, '洪水进入学校')}二、Ⅲ级响应\n{items.format(3, 900, '洪水进入医院')}"
    shelve(plan_text("湖北省防汛应急预案", f"4 应急响应\n{levels}"))
    texts = ("洪水进了镇上的学校", "洪水进了县医院", "洪水没有进入医院", "发洪水，已关闭跨江大桥")
    assert [level(workspace, f"宜昌{text}") for text in texts] == ["IV", "III", None, None]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("全省水库蓄水率只剩50%", "IV"),
        ("全省水库蓄水率降到三成", "III"),
        ("全省水库蓄水率还有80%", None),
        ("水库蓄水率50%，去年同期只有30%", "IV"),
        ("30%的机井已检修", None),
    ],
)
def test_a_measure_with_no_label_is_known_by_its_unit_and_words_and_less_may_be_worse(
    workspace, shelve, text, expected
):
    shelve(graded("水库蓄水率40%以上、60%以下", "水库蓄水率低于40%", title="湖北省抗旱应急预案"))
    assert level(workspace, f"湖北持续干旱，{text}") == expected


def test_a_number_goes_to_the_measure_whose_words_it_has(workspace, shelve):
    shelve(graded("河道冰塞长度2公里以上", "堤防裂缝长度1公里以上"))
    assert level(workspace, "湖北凌汛，河道冰塞长度已有3公里") == "IV"


def test_one_named_danger_is_not_another(workspace, shelve):
    shelve(graded("水库坝体出现渗水", "水库坝体出现裂缝"))
    assert [level(workspace, f"湖北一座水库坝体{text}") for text in ("渗水", "有裂缝")] == ["IV", "III"]


def test_a_plan_may_say_once_that_the_dead_include_the_missing(workspace, shelve):
    shelve(graded("死亡（含失踪，下同）3人以上", "死亡10人以上"))
    assert level(workspace, "湖北洪水，8人死亡，4人失踪") == "III"


def test_fields_in_drought_meet_no_criterion_on_floods(workspace, shelve):
    shelve(graded("干旱造成农田受灾100万亩以上", "洪涝造成农田受灾50万亩以上", title="湖北省防汛抗旱应急预案"))
    assert level(workspace, "湖北大旱，农田受灾200万亩") == "IV"


def test_a_bare_dam_is_that_of_the_reservoir_that_its_criterion_names(workspace, shelve):
    shelve(graded("小型水库出现重大险情", "大型水库超过设计水位，或大坝出现重大险情"))
    assert [level(workspace, f"湖北一座{size}水库出现重大险情") for size in ("小型", "大型")] == ["IV", "III"]


def test_a_plan_for_a_hazard_that_no_list_has_is_found_by_its_title(workspace, shelve):
    shelve(graded("受伤3人以上", "受伤10人以上", title="湖北省胡蜂袭人应急预案"))
    assert [plan.title for plan in workspace.respond("宜昌有胡蜂袭人").plans] == ["湖北省胡蜂袭人应急预案"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("洪灾，廿八人遇难", "II"),
        ("洪灾，70人受伤，其中重伤12人", "III"),
        ("洪灾，死亡12人的消息不是谣言，已经证实", "III"),
        ("洪灾，网传死亡12人", None),
        ("洪灾，外面有人说死了12人", None),
        ("洪灾，冲走的人里有21个没救过来", "II"),
        ("洪灾，被困的21人中有2人没救过来", None),
        ("防汛推演：假定遇百年一遇洪水，死亡40人", None),
        ("汛情：清江水位仍在警戒水位以下", None),
    ],
)
def test_the_form_of_the_words_settles_a_toll_or_a_stance(workspace, shelve, text, expected):
    shelve(graded("清江超过警戒水位", "死亡10人以上，或重伤10人以上", "死亡20人以上"))
    assert next((plan.level for plan in workspace.respond(f"湖北{text}").plans), None) == expected


def test_days_without_rain_are_read_from_plain_speech(workspace, shelve):
    criteria = "连续2天发布干旱黄色预警", "发生中度干旱，且未来1周无有效降雨"
    shelve(graded(*criteria, title="湖北省抗旱应急预案"))
    dry = ("往后十天没有有效降雨", "往后三天没有有效降雨")
    assert [level(workspace, f"湖北已是中度干旱，{text}") for text in dry] == ["III", None]
