import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headworks.workspace import HeadworksError, read_conditions

FLOOR = "1.0.1 消力池底板厚度不应小于0.5m。"
BURIED = "1.0.1 管顶高程应低于设计冲刷线高程，其差值不应小于1.5m。"
CREST = "1.0.1 渠顶高程不应低于设计水位，再加0.6m。"
SLIDING = (
    "1.0.1 闸室抗滑稳定安全系数不应小于表1的规定。\n\n表1 抗滑稳定安全系数的允许值\n\n"
    "| 荷载组合 | 1级 | 2、3级 |\n|---|---|---|\n| 基本组合 | 1.40 | 1.30 |\n| 特殊组合 | 1.20 | 1.10 |"
)
RESULTS = (
    "表2 闸室抗滑稳定安全系数\n\n| 荷载组合 | 计算值 | 允许值 |\n|---|---|---|\n"
    "| 基本组合 | 1.35 | 1.30 |\n| 特殊组合 | 1.25 | 1.10 |\n\n"
    "各组合均满足规范要求。"
)


def verdicts(review):
    return [finding.verdict for finding in review.findings]


@pytest.mark.parametrize(
    ("clause", "report", "verdict"),
    [
        (FLOOR, "消力池长20m，底板厚500mm。", "pass"),
        (FLOOR, "消力池长20m，底板厚49cm。", "fail"),
        (FLOOR, "原消力池底板厚0.3m。新建消力池底板厚0.6m。", "pass"),
        (FLOOR, "原消力池底板厚0.6m，已开裂。", "missing"),
        (FLOOR, "规范规定消力池底板厚度不应小于0.5m。", "missing"),
        (FLOOR, "| 项目 | 可研阶段 | 本阶段 |\n|---|---|---|\n| 消力池底板厚度（m） | 0.4 | 0.6 |", "pass"),
        ("1.0.1 护坡坡度不应陡于1:2.5。", "护坡坡比1:2。", "fail"),
        ("1.0.1 护坡坡度不应陡于1:2.5。", "护坡坡比1:3。围堰边坡1:1.5。", "pass"),
        ("1.0.1 闸墩混凝土强度等级不应低于C30。", "闸墩采用C25混凝土，交通桥采用C40。", "fail"),
        ("1.0.1 闸室抗浮稳定安全系数不应小于1.1。", "闸室抗滑稳定安全系数为1.5。", "missing"),
        ("1.0.1 护底下应设置垫层。", "护底厚30cm，下铺碎石垫层。", "pass"),
        ("1.0.1 护底下应设置垫层。", "护底厚30cm，不设垫层。", "fail"),
        ("1.0.1 护底下应设置垫层。", "护底厚30cm。", "missing"),
        ("1.0.1 墙后严禁采用膨胀土回填。", "墙后采用膨胀土回填。", "fail"),
        ("1.0.1 墙后严禁采用膨胀土回填。", "墙后回填砂砾石。", "pass"),
        ("1.0.1 岩基上的闸室分段长度不宜超过20m。", "闸基持力层为壤土。闸室分段长度25m。", "not_applicable"),
        ("1.0.1 岩基上的闸室分段长度不宜超过20m。", "闸室分段长度25m。", "missing"),
        (BURIED, "设计冲刷线高程30.0m，管顶高程29.0m。", "fail"),
        (BURIED, "设计冲刷线高程30.0m，管顶高程28.4m。", "pass"),
        (CREST, "设计水位30.0m，渠顶高程30.5m。", "fail"),
        (CREST, "设计水位30.0m，渠顶高程30.6m。", "pass"),
        (CREST, "| 断面 | 设计水位 | 渠顶高程 |\n|---|---|---|\n| 甲 | 30.0 | 30.5 |", "fail"),
        (FLOOR, "表1 消力池（均为新建，单位：cm）\n\n| 名称 | 底板厚 |\n|---|---|\n| 消力池 | 45 |", "fail"),
        (FLOOR, "| 构件 | 项目 | 尺寸 |\n|---|---|---|\n| 消力池 | 底板厚（m） | 0.4 |", "fail"),
        ("1.0.1 排水管直径不应小于300mm。", "排水管采用DN200。", "fail"),
        ("1.0.1 边沟底宽不应小于0.4m。", "边沟为梯形，底宽与沟深均为350mm。", "fail"),
        ("1.0.1 泄槽流速不应大于25m/s。", "泄槽最大流速出现在末端，为29m/s。", "fail"),
        ("1.0.1 最冷月平均气温低于-4℃时，闸门应设防冰设施。", "多年平均气温12℃。", "missing"),
        ("1.0.1 外墙保温材料的燃烧性能应为A级。", "外墙保温材料的燃烧性能为B1级。", "manual"),
        ("1.0.1 闸址应经比选确定。", "闸址经比选确定。", "manual"),
        ("1.1 The crest width shall be at least 3 m.", "The crest will be 10 ft wide.", "pass"),
        ("1.1 The crest width shall be at least 3.05 m.", "The crest will be 10 ft wide.", "fail"),
    ],
)
def test_a_clause_gets_its_verdict(review, clause, report, verdict):
    assert verdicts(review(clause, report)) == [verdict]


def test_a_value_stands_when_a_later_change_is_of_another_place(review):
    found = review("1.0.1 护坡坡度不应陡于1:2.5。", "护坡坡比为1:2，沿溪浸水部分放缓到1:3。")
    assert "fail" in verdicts(found)


@settings(max_examples=15)
@given(st.integers(1000, 9000), st.integers(10, 150), st.integers(-1, 1))
def test_a_sum_is_exact_to_the_centimetre(review, level, wave, spare):
    crest = level + wave + 30 + spare
    report = f"设计洪水位{level / 100:.2f}m，波浪爬高{wave}cm。堤顶高程{crest / 100:.2f}m。"
    clause = "1.0.1 堤顶高程不应低于设计洪水位、波浪爬高与0.3m之和。"
    assert verdicts(review(clause, report)) == ["fail" if spare < 0 else "pass"]


def test_each_load_case_has_a_finding_with_every_source_that_it_used(review):
    basic, special = review(SLIDING, f"主要建筑物为1级，临时建筑物为3级。\n\n{RESULTS}").findings
    assert (basic.verdict, basic.working, basic.case, special.verdict) == ("fail", "1.35 < 1.4", "基本组合", "pass")
    quotes = [source.quote for source in (basic.source, *basic.sources)]
    assert quotes == [
        "1.35",
        "主要建筑物为1级，临时建筑物为3级",
        "1.40",
    ]


def test_an_unknown_grade_is_missing_until_the_user_gives_it(review):
    assert set(verdicts(review(SLIDING, RESULTS))) == {"missing"}
    given = review(SLIDING, f"主要建筑物为1级。\n\n{RESULTS}", 级别="3")
    assert verdicts(given) == ["pass", "pass"]
    assert [(c.name, c.value, c.given) for c in given.conditions] == [("级别", "3级", True)]


def test_a_condition_that_no_rule_can_use_is_refused(review):
    with pytest.raises(HeadworksError, match="级另"):
        review(SLIDING, RESULTS, 级另="3级")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "# 条件\r\n级别 ＝ 3级\r\n\r\n严寒地区：是".encode("gbk")),
        ("a.toml", '"级别" = "3级"\n"严寒地区" = true  # 北方'.encode()),
        ("a.csv", "工程条件\n条件;取值\n级别;3级\n;\n严寒地区;是".encode("utf-16")),
    ],
)
def test_conditions_are_read_as_people_type_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_conditions(tmp_path / name) == {"级别": "3级", "严寒地区": True}


def test_a_misquoted_limit_and_a_false_claim_are_remarked_on_only_when_they_are_so(review):
    assert review(SLIDING, f"主要建筑物为2级。\n\n{RESULTS}").remarks == ()
    remarks = review(SLIDING, f"主要建筑物为1级。\n\n{RESULTS}").remarks
    assert [(remark.message.key, remark.source.quote) for remark in remarks] == [
        ("remark.misquoted", "1.30"),
        ("remark.misquoted", "1.10"),
        ("remark.false_claim", "各组合均满足规范要求"),
    ]


@pytest.mark.parametrize(("second", "count"), [("0.8m", 1), ("600mm", 0)])
def test_two_values_for_one_thing_are_remarked_on(review, second, count):
    remarks = review(FLOOR, f"消力池底板厚0.6m。\n\n交通桥宽7m。\n\n消力池底板厚度为{second}。").remarks
    assert [remark.message.key for remark in remarks] == ["remark.two_values"] * count


GRADED = "1.0.1 1级、2级水闸的闸顶宽度不应小于6m，3级及以下水闸不应小于4m。"
EXCEPTED = "1.0.1 除岩基上的水闸外，闸室底板厚度不应小于1.0m。"
FILTER = "1.0.1 护坡下应设置反滤层。"
RAISED = (
    "1.0.1 保护层厚度不应小于表1的规定。\n\n表1 保护层最小厚度\n\n单位：mm\n\n| 构件 | 一类 | 二类 |\n|---|---|---|\n"
    "| 梁 | 25 | 35 |\n\n注：有抗冲耐磨要求时，表中数值应增加10mm。"
)


@pytest.mark.parametrize(
    ("clause", "report"),
    [
        (GRADED, "水闸级别由3级提高为2级。闸顶宽度5m。"),
        (GRADED, "# 水闸设计报告\n\n所在堤防级别为4级，水闸级别为2级。闸顶宽度5m。"),
        (EXCEPTED, "本闸地基不是岩基。闸室底板厚0.8m。"),
        ("1.1 A filter shall be provided under the revetment.", "No filter is provided under the revetment."),
        ("1.1 A filter shall be provided under the revetment.", "The revetment won't have a filter."),
        ("1.0.1 闸室应设置工作桥。", "闸室不设工作桥。"),
        (FILTER, "护坡下以素土代替反滤层。"),
        (FILTER, "| 项目 | 单位 | 数量 |\n|---|---|---|\n| 护坡下反滤层 | m³ | 0 |"),
        ("1.0.1 当闸高大于10m时，闸墩厚度不应小于1.2m。", "闸高8～12m，闸墩厚1.0m。"),
        (RAISED, "环境类别为二类，有抗冲耐磨要求。梁保护层厚度40mm。"),
        ("1.0.1 消力池深度不应小于0.5m。", "消力池尺寸（长×宽×深）为8m×12m×0.4m。"),
        ("1.0.1 闸室沉降量不应超过150mm。", "闸室沉降量为-180mm。"),
        ("1.0.1 闸顶宽度不应小于4m。", "根据《水闸设计规范》，闸顶宽度取3m。"),
        ("1.0.1 闸墩厚度不应小于\n1.2 m。", "闸墩厚1.0m。"),
        ("1.0.1 抗滑稳定安全系数不应小于1.25。", "抗滑稳定安全系数Kc=1.20<[Kc]=1.25。"),
    ],
)
def test_a_violation_is_found_however_it_is_put(review, clause, report):
    assert set(verdicts(review(clause, report))) - {"not_applicable"} == {"fail"}


@pytest.mark.parametrize(
    ("clause", "report", "verdict"),
    [
        ("1.1 Peat shall not be used as backfill.", "Peat is not used as backfill.", "pass"),
        (FLOOR, "消力池底板计算厚度为0.42m，设计取0.6m。", "pass"),
        (FLOOR, "方案一消力池底板厚0.6m，方案二消力池底板厚0.4m。推荐方案一。", "pass"),
        (FLOOR, "类似工程西河闸消力池底板厚0.6m。", "missing"),
        (FILTER, "护坡下反滤层已损坏。", "missing"),
        (FILTER, "反滤料由下游料场供应。", "missing"),
        ("1.0.1 非机动车道宽度不应小于2.5m。", "机动车道宽3.5m。", "missing"),
        ("1.0.1 道路纵坡不应小于0.3%。", "路面横坡为2%。", "missing"),
        ("1.0.1 抗滑稳定安全系数不应小于1.25。", "(1) 抗滑稳定按抗剪公式计算。", "missing"),
    ],
)
def test_what_is_not_the_design_s_own_is_not_judged(review, clause, report, verdict):
    assert verdicts(review(clause, report)) == [verdict]


@pytest.mark.parametrize(
    ("clause", "report"),
    [
        (FLOOR, "闸室底板厚1.2m。"),
        (EXCEPTED, "若为岩基可减薄底板。闸室底板厚0.8m。"),
        ("1.0.1 闸孔净宽不应小于8m。", "本闸共3孔，闸孔总净宽18m。"),
        ("1.0.1 墙后严禁采用膨胀土回填。", "墙后回填开挖的膨胀土。"),
        ("1.0.1 墙后回填土严禁采用淤泥。", "墙后回填土采用未经处理的淤泥。"),
        ("1.0.1 护坡坡度不应陡于1:3。", "护坡边坡系数m=2.5。"),
    ],
)
def test_what_is_not_surely_read_is_left_to_check_beside_its_passage(review, clause, report):
    assert [(own.verdict, own.source.quote in report) for own in review(clause, report).findings] == [("manual", True)]


def test_a_value_far_off_its_limit_beside_one_that_passes_is_left_to_check(review):
    made = review(FLOOR, "消力池底板厚0.8m。\n\n下游消力池底板厚0.2m。")
    assert [(own.verdict, own.found) for own in made.findings if own.id in made.to_check] == [("manual", "0.2 m")]


def test_an_exception_that_begins_like_a_load_case_holds_only_if_it_is_claimed(review):
    assert verdicts(review("1.0.1 除有特殊要求外，坝顶宽度不应小于5m。", "坝顶宽度4m。")) == ["fail"]


def test_a_limit_that_is_misquoted_in_another_sentence_is_remarked_on(review):
    (remark,) = review("1.0.1 闸顶宽度不应小于4m。", "规范要求闸顶宽度不小于3m。本工程闸顶宽度5m。").remarks
    assert remark.message.text("en") == "The report takes the limit as 3 m, but clause 1.0.1 gives 4 m"
