from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headworks.workspace import HeadworksError
from tests.samples import CONTROLS, PREVENTION, RISKS, manual


def cautions(plan):
    return {caution.key.partition(".")[2] for caution in plan.cautions}


def test_a_plan_has_all_four_parts_and_cites_its_cells(canal):
    plan = canal.plan("青岚K15+500堤脚冒浑水带砂")
    assert (plan.work.name, plan.work.chainage, plan.work.address.text) == ("高填方渠道", "K15+000～K16+300", "云溪县")
    assert (plan.event, plan.risk_value, plan.risk_level, plan.risk_level_meaning) == (
        "渗流破坏",
        Decimal("9.6"),
        "III",
        "较大风险",
    )
    assert [factor.name for factor in plan.factors] == ["防渗层破损", "兽穴蚁道"]
    assert [c.text for c in plan.consequences] == ["堤身被掏空而塌陷", "渠水外泄淹没农田"]
    assert plan.measures[0].source.locator.text("zh") == "表3-4（全文第5张表），第2行，第3列"
    assert {s.name: s.stored_in[0].text for s in plan.equipment} == {"装载机": "管理处车库", "发电机": "管理处车库"}
    assert [(p.name, p.distance_m) for p in plan.material_points] == [
        ("2号备料点", 1200),
        ("3号备料点", 4400),
        ("1号备料点", 11500),
    ]


@pytest.mark.parametrize(
    ("seen", "first"), [("堤脚翻砂冒浑水", "渗流破坏 / 管涌"), ("背水坡洇湿了一大片", "渗流破坏 / 散浸")]
)
def test_the_measure_for_what_was_seen_comes_first(canal, seen, first):
    assert canal.plan(f"K15+500{seen}").measures[0].when == first


@pytest.mark.parametrize(
    ("note", "work", "event"),
    [
        ("k9＋200板子鼓起来了", "深挖方渠道", "衬砌板隆起、开裂"),
        ("桩号三加八百外坡滑下去一块", "高填方渠道", "渠坡失稳"),
        ("芦花河节制闸闸门提到一半不动了", "芦花河节制闸", "卡阻"),
        ("鹤鸣闸点了三次一点反应都没有", "鹤鸣沟节制闸", "无法动作"),
        ("卢花河渡槽墩子脚下被掏出个大坑", "芦花河渡槽", "槽墩冲刷破坏"),
        ("杏坪东桥有车掉下去了，在渠里漂着", "杏坪东公路桥", "车辆坠渠"),
        ("K13+690桥上一辆货车翻进渠里", "杏坪西公路桥", "车辆坠渠"),
        ("芦花河渡槽进口的节制闸卡住了", "芦花河节制闸", "卡阻"),
        ("K3+500没发现渗水，但是外坡有滑动", "高填方渠道", "渠坡失稳"),
        ("K3+500不是滑坡是渠水快漫过堤顶了", "高填方渠道", "渠堤漫顶"),
        ("先看了芦花河渡槽，都正常。走到K15+300，堤脚往外渗水。午饭在闸站吃。", "高填方渠道", "渗流破坏"),
        ("芦花河渡槽正常。发现堤脚冒浑水，位置在K4+100", "高填方渠道", "渗流破坏"),
        ("防汛演练时发现鹤鸣沟节制闸卡住了", "鹤鸣沟节制闸", "卡阻"),
    ],
)
def test_everyday_words_find_the_work_and_its_event(canal, note, work, event):
    plan = canal.plan(note)
    assert (plan.status, plan.work.name, plan.event, plan.event_listed) == ("ok", work, event, True)


@pytest.mark.parametrize(
    ("note", "status", "event"),
    [
        ("K15+500: muddy water is welling up at the toe. No cracks on the slope.", "ok", "Seepage failure"),
        ("Alder Brook gate stopped halfway and won't go further", "ok", "Jamming"),
        ("A van has gone off Milfield bridge into the water", "ok", "Vehicle in the canal"),
        ("Slabs have lifted at K9+100", "ok", "Lining heave"),
        ("Checked Alder Brook Aqueduct: no leaks or cracks, all normal", "all_clear", None),
        ("K15+500 no cracks, seepage or slips", "all_clear", None),
        ("K15+500 no cracks but piping", "ok", "Seepage failure"),
        ("Alder Brook Aqueduct scour", "ok", "Pier scour"),
        ("K15+500 is dry. Could not inspect, no access", "no_match", None),
        ("Who is bringing lunch tomorrow?", "no_match", None),
    ],
)
def test_english_notes_work_on_an_english_manual(english_canal, note, status, event):
    plan = english_canal.plan(note)
    assert (plan.status, plan.event, [own.event for own in plan.hazards if own.listed]) == (status, event, [])


def test_all_eight_kinds_of_mention_are_found(canal):
    plan = canal.plan("青岚管理处云溪县K15+500高填方渠道，风险量值9.6，连续降雨后堤脚出现渗流破坏")
    assert [(mention.type, mention.text) for mention in plan.mentions] == [
        ("office", "青岚管理处"),
        ("address", "云溪县"),
        ("chainage", "K15+500"),
        ("work", "高填方渠道"),
        ("risk_value", "9.6"),
        ("factor", "连续降雨"),
        ("part", "堤脚"),
        ("event", "渗流破坏"),
    ]


@pytest.mark.parametrize(
    "note",
    [
        "K15+500巡查完毕，一切正常",
        "一切正常",
        "芦花河渡槽无渗水、裂缝，槽墩未见冲刷",
        "鹤鸣沟节制闸试机，启闭顺畅，没有卡阻",
        "芦花河渡槽：裂缝 无；渗漏 无",
        "K9+000开裂、隆起、渗水逐项排查，均未见。",
        "群众说芦花河渡槽漏水，查了一遍，不漏",
    ],
)
def test_a_note_that_says_nothing_is_wrong_is_all_clear(canal, note):
    plan = canal.plan(note)
    assert (plan.status, plan.event, plan.measures) == ("all_clear", None, ())


@pytest.mark.parametrize(
    "note",
    [
        "鹤鸣沟节制闸供电正常，闸门没有提起来",
        "鹤鸣沟节制闸在没有任何指令的情况下自己落了，水位正常",
        "芦花河渡槽除了有点漏水，其他都正常",
        "芦花河渡槽渗水量稳定",
        "K15+500堤脚不干燥",
        "K15+500水位不正常",
        "K15+500边坡完好，有人掉渠里了",
        "K15+500发现裂缝、渗水，其他均未见",
        "芦花河渡槽正常吗？",
        "芦花河渡槽",
        "食堂饭菜正常",
        "K15+500无裂缝有管涌",
        "K15+500不排除管涌",
        "K15+500无法确认是否渗水，水位正常",
        "K15+500未发现渗水以外的问题",
        "K15+500为防止管涌扩大已堆沙袋",
        "鹤鸣沟节制闸闸门不能正常关闭",
        "鹤鸣沟节制闸闸门未恢复正常",
        "鹤鸣沟节制闸昨天正常，今天不行",
        "K15+500隐患未处理",
        "K15+500无裂缝，有獾洞",
        "鹤鸣沟节制闸除3号孔以外都正常",
        "K15+500堤身完好，水位一小时涨了半米",
        "K15+500没找到漏洞的进口",
        "K15+500堤身暂未滑塌",
    ],
)
def test_nothing_else_is_all_clear(canal, note):
    assert canal.plan(note).status != "all_clear"


@pytest.mark.parametrize("note", ["明天中午吃饺子", "下周组织管涌抢险演练", "注意防止K15+500滑坡"])
def test_chat_exercises_and_warnings_get_no_plan(canal, note):
    assert canal.plan(note).status == "no_match"


def test_a_note_that_is_not_understood_shows_the_work_s_events_and_is_not_called_safe(canal):
    plan = canal.plan("芦花河渡槽那边请派人来一趟")
    assert (plan.status, [known.event for known in plan.known_events]) == ("no_match", ["槽墩冲刷破坏", "槽身渗漏"])
    assert "does not mean that it is safe" in plan.reason.text("en")


@pytest.mark.parametrize(
    ("note", "reason"), [("K900+100堤脚冒浑水", "unknown_chainage"), ("K15+5000堤脚冒浑水", "impossible_chainage")]
)
def test_a_place_off_the_map_is_not_moved_onto_it(canal, note, reason):
    plan = canal.plan(note)
    assert (plan.status, plan.work, plan.reason.key) == ("no_match", None, f"plan.{reason}")


@pytest.mark.parametrize("note", ["杏坪南公路桥有车掉渠里了", "马家湾公路桥有车掉渠里了", "太平河渡槽槽墩冲出深坑"])
def test_an_unknown_name_is_not_taken_for_a_known_one(canal, note):
    assert canal.plan(note).status == "ambiguous"


def test_several_hazards_are_each_placed_and_answered(canal):
    plan = canal.plan("K15+500堤脚冒浑水，外坡也滑下去一块；芦花河节制闸卡住了")
    found = {(plan.work.name, plan.event)} | {(hazard.work.name, hazard.event) for hazard in plan.hazards}
    assert found == {("高填方渠道", "渗流破坏"), ("高填方渠道", "渠坡失稳"), ("芦花河节制闸", "卡阻")}
    assert all(hazard.measures for hazard in plan.hazards)


def test_hazards_listed_in_one_breath_are_all_answered(canal):
    plan = canal.plan("K15+500滑坡、管涌和漫顶，还有人落水")
    assert {plan.event, *(own.event for own in plan.hazards if own.listed)} == {"渠坡失稳", "渗流破坏", "渠堤漫顶"}
    assert ["落水" in own.text for own in plan.hazards if not own.listed] == [True]
    assert plan.cautions[0].key == "plan.people"


def test_the_gravest_trouble_leads_wherever_it_stands(canal):
    troubles = ["K9+100衬砌板鼓起来一块", "K15+500渠水漫过堤顶了"]
    for note in ("，".join(troubles), "，".join(reversed(troubles))):
        plan = canal.plan(note)
        assert (plan.event, plan.work.name) == ("渠堤漫顶", "高填方渠道")
        assert [(own.event, own.work.name) for own in plan.hazards] == [("衬砌板隆起、开裂", "深挖方渠道")]


def test_one_trouble_at_two_places_is_reported_at_both(canal):
    plan = canal.plan("K3+500和K15+500堤脚都在冒浑水")
    found = [(own.work.chainage.split("+")[0], own.event) for own in (plan, *plan.hazards)]
    assert [event for _, event in found] == ["渗流破坏"] * 2
    assert len({place for place, _ in found}) == 2


@pytest.mark.parametrize(
    ("note", "work", "event"),
    [
        ("K9+100外坡滑塌，桩号报错了，应该是K15+500", "高填方渠道", "渠坡失稳"),
        ("芦花河节制闸卡住了，更正，是鹤鸣沟节制闸", "鹤鸣沟节制闸", "卡阻"),
        ("K15+500漫顶，说错了，是堤脚管涌", "高填方渠道", "渗流破坏"),
    ],
)
def test_a_note_s_own_correction_counts(canal, note, work, event):
    plan = canal.plan(note)
    assert (plan.work.name, plan.event, plan.hazards) == (work, event, ())


def test_another_river_s_chainage_is_not_this_canal_s(canal):
    plan = canal.plan("赣江大堤K15+500堤脚冒浑水")
    assert (plan.status, plan.work, plan.reason.key) == ("no_match", None, "plan.other_works")
    assert canal.plan(plan.note, work="芦花河渡槽").work.name == "芦花河渡槽"


def test_choosing_a_work_settles_only_the_trouble_that_was_asked_about(canal):
    note = "杏坪桥有辆货车掉渠里了；芦花河节制闸卡住了"
    assert canal.plan(note).status == "ambiguous"
    plan = canal.plan(note, work="杏坪西公路桥")
    assert [(own.work.name, own.event) for own in (plan, *plan.hazards)] == [
        ("杏坪西公路桥", "车辆坠渠"),
        ("芦花河节制闸", "卡阻"),
    ]


@pytest.mark.parametrize("note", ["K9+000堤脚渗水", "芦花河渡槽槽墩有裂缝", "K9+000水面全是绿藻", "K15+500外坡滑塌"])
def test_every_event_on_offer_becomes_the_plan_s_when_it_is_chosen(canal, note):
    offered = [candidate.event for candidate in canal.plan(note).candidates]
    assert len(offered) > 1
    assert [canal.plan(note, event=event).event for event in offered] == offered


def test_a_chainage_far_from_the_named_work_is_pointed_out(canal):
    assert "place_disagrees" in cautions(canal.plan("芦花河渡槽K200+000槽墩冲刷"))


def test_of_two_editions_the_higher_risk_is_used_and_the_other_is_named(workspace, tmp_path):
    higher = [[text.replace("6.5", "16") for text in row] for row in RISKS]
    workspace.ingest([manual(tmp_path / "old"), manual(tmp_path / "new", higher, PREVENTION, CONTROLS)])
    plan = workspace.plan("柳河渡槽槽身漏水")
    assert (plan.risk_value, "several_manuals" in cautions(plan)) == (16, True)


def test_an_event_that_is_not_listed_for_the_work_is_answered_and_marked(canal):
    plan = canal.plan("K9+000堤脚翻砂冒浑水")
    assert (plan.status, plan.work.name, plan.event, plan.event_listed) == ("ok", "深挖方渠道", "渗流破坏", False)
    assert (plan.risk_value, plan.measures[0].when, cautions(plan)) == (None, "渗流破坏 / 管涌", {"unlisted"})


def test_a_hazard_that_the_manual_lacks_is_named_and_gets_no_other_hazard_s_measures(canal):
    plan = canal.plan("K9+000水面全是绿藻")
    assert (plan.event, plan.measures, cautions(plan)) == ("藻类", (), {"unlisted", "no_measures"})


def test_a_typo_is_owned_up_to(canal):
    plan = canal.plan("卢花河渡槽槽身漏水")
    assert (plan.work.found_by, cautions(plan)) == ("typo", {"by_typo"})


def test_a_place_with_two_bridges_is_ambiguous_until_one_is_chosen(canal):
    plan = canal.plan("杏坪桥有辆货车掉渠里了")
    assert (plan.status, plan.work, {work.name for work in plan.works}) == (
        "ambiguous",
        None,
        {"杏坪东公路桥", "杏坪西公路桥"},
    )
    assert canal.plan(plan.note, work=plan.works[1].id).work.name == plan.works[1].name


def test_the_event_can_be_chosen_by_its_name_or_a_part_of_it(canal):
    assert canal.plan("K15+500堤脚冒浑水", event="漫顶").measures[0].when == "渠堤漫顶"
    assert canal.plan("K15+500", event="管涌").event == "渗流破坏"
    assert canal.plan("芦花河渡槽", event="槽身渗漏").status == "ok"
    with pytest.raises(HeadworksError, match=r"Choose from: .*渗流破坏"):
        canal.plan("K15+500堤脚冒浑水", event="地震")


@pytest.fixture
def two_offices(workspace, tmp_path):
    further = [[text.replace("K1+", "K51+").replace("K2+", "K52+") for text in row] for row in RISKS]
    controls = [*CONTROLS[:2], ["槽身渗漏", "杨林的办法"], ["冰塞", "破冰"]]
    workspace.ingest([manual(tmp_path), manual(tmp_path, further, PREVENTION, controls, office="杨林管理处")])
    return workspace


def test_namesakes_in_two_offices_are_settled_by_office_or_chainage(two_offices):
    assert {work.office for work in two_offices.plan("柳河渡槽漏水").works} == {"柳林管理处", "杨林管理处"}
    plans = [
        two_offices.plan("柳河渡槽漏水", office="杨林"),
        *map(two_offices.plan, ("杨林柳河渡槽漏水", "柳河渡槽K51+200漏水")),
    ]
    assert [[measure.text for measure in plan.measures] for plan in plans] == [["杨林的办法"]] * 3


def test_one_office_never_gets_another_s_measures(two_offices):
    plan = two_offices.plan("柳林柳河渡槽发生冰塞")
    assert (plan.event, plan.measures) == ("冰塞", ())


def test_an_office_that_contradicts_the_chainage_is_questioned(two_offices):
    plan = two_offices.plan("柳林K51+200槽身漏水")
    assert (plan.status, plan.reason.key) == ("ambiguous", "plan.other_office")


def test_an_event_that_the_lexicon_lacks_is_known_by_its_name(workspace, tmp_path):
    risks = [*RISKS, ["^", "^", "^", "白蚁侵蚀", "止水老化", "1-3"]]
    workspace.ingest(manual(tmp_path, risks, PREVENTION, [*CONTROLS, ["白蚁侵蚀", "挖巢"]]))
    assert [measure.text for measure in workspace.plan("柳河渡槽发现白蚁侵蚀").measures] == ["挖巢"]
    assert workspace.plan("柳河渡槽未发现白蚁侵蚀").status == "all_clear"


PIECES = [
    "芦花河",
    "渡槽",
    "节制闸",
    "杏坪",
    "桥",
    "青岚",
    "K15+500",
    "～",
    "没有",
    "不",
    "渗水",
    "卡",
    "正常",
    "，",
    "。",
    "、",
    " ",
    "十",
    "(",
    "风险值9",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), min_size=1, max_size=12).map("".join).filter(str.strip))
def test_any_note_gets_an_answer_whose_mentions_point_into_it(canal, note):
    plan = canal.plan(note)
    assert [note[m.start : m.end] for m in plan.mentions] == [m.text for m in plan.mentions]
    assert all(a.end <= b.start for a, b in zip(plan.mentions, plan.mentions[1:], strict=False))
    assert plan.status != "ok" or (plan.work and plan.event)
