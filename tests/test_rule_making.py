"""From a sentence's marks to its rules, and the self-checks that make a rule a draft. Every clause is fictional."""

from dataclasses import replace

import pytest

from headworks.compliance.standard.clauses import read_standard
from headworks.compliance.standard.preconditions import precondition
from headworks.compliance.standard.reading import rules_by_clause
from headworks.conditions.logic import leaves
from headworks.conditions.wording import described
from headworks.documents.reading import read_document
from tests.marked_clauses import Given, read_marked, rules_in
from training.clauses.notation import parse


@pytest.mark.parametrize(
    ("words", "condition"),
    [
        ("2级渠道和挖深不小于7m的3级渠道", "级别 = 2级 或 (挖深 ≥ 7 m 且 级别 = 3级)"),
        ("高速公路、一级公路", "高速公路 或 一级公路"),
        ("二级及以上公路", "高速公路 或 一级公路 或 二级公路"),
        ("3级及3级以下", "级别 ≥ 3级"),
        ("1~3级水闸", "级别 = 1～3级"),
        ("安全等级为一级", "安全等级 = 1级"),
        ("Ⅲ、Ⅳ类场地", "场地类别 = 3类 或 场地类别 = 4类"),
        ("Ⅱ类环境", "环境类别 = 2类"),
        ("设计烈度为8度及以上", "地震烈度 ≥ 8度"),
        ("3级中、低坝", "级别 = 3级 且 (坝高 = 30～70 m 或 坝高 < 30 m)"),
        ("跨径大于20m、不大于50m", "跨径 > 20 m 且 跨径 ≤ 50 m"),
        ("除岩基外", "非 岩基"),
        ("陡峻和破碎山坡上的渠段", "陡峻和破碎山坡上的渠段"),
        ("挠度超过跨径的1/900", "挠度超过跨径的1/900"),
        ("同一类型的支座", "同一类型的支座"),
    ],
)
def test_a_condition_is_read_whole(words, condition):
    assert described(precondition(words), "zh") == condition


@pytest.mark.parametrize(
    ("marked", "rules"),
    [
        ("{海漫|o}{长度|p}{不应小于|m}{池长的1.5倍|v}。", ["海漫长度 ≥ 1.5 × 池长"]),
        ("{管顶|o}{应低于|m}{冲刷线|r}{至少|m}{0.9m|v}。", ["管顶 ≤ 冲刷线 − 0.9 m"]),
        ("{闸顶|o}{高程|p}{不应低于|m}{洪水位|r}加{0.9m|v}。", ["闸顶高程 ≥ 洪水位 + 0.9 m"]),
        ("{槛顶|o}{高程|p}{不应高于|m}{最低水位|r}减{0.9m|v}。", ["槛顶高程 ≤ 最低水位 − 0.9 m"]),
        ("{设有防浪墙|c}时,其{厚度|p}{不应小于|m}{0.3m|v}。", ["当 设有防浪墙：防浪墙厚度 ≥ 0.3 m"]),
        ("{梁底|o}{应高出|m}{最高水位|r}{0.6m以上|v}。", ["梁底 ≥ 最高水位 + 0.6 m"]),
        ("{管顶|o}{应低于|m}{冲刷线|r}{1.2m以上|v}。", ["管顶 ≤ 冲刷线 − 1.2 m"]),
        ("{暗沟|o}至{坡脚|r}的{距离|p}{不宜大于|m}{底宽的1/3|v}。", ["暗沟至坡脚的距离 ≤ 1/3 × 底宽"]),
        ("{涵洞|o}{设计洪水频率|p}{应为|m}{1/30|v}。", ["涵洞设计洪水频率 ≥ 30年一遇"]),
        ("{钢筋|o}{锚固长度|p}{不应小于|m}{35d|v}。", ["钢筋锚固长度 ≥ 35 × 直径"]),
        ("{养护时间|p}{不应少于|m}{35d|v}。", ["养护时间 ≥ 35 d"]),
        ("{缝宽|p}{不应小于|m}{20mm和墙厚的1/40中的较大值|v}。", ["缝宽 ≥ 20 mm", "缝宽 ≥ 1/40 × 墙厚"]),
        ("{缝宽|p}{不应小于|m}{20mm和墙厚的1/40中的较小值|v}。", ["缝宽 ≥ 20 mm 或 1/40 × 墙厚"]),
        ("{D15/d85|p}{不应大于|m}{6|v}。", ["D15 ≤ 6 × d85"]),
        ("{护坡|o}{不应陡于|m}{1:3|v}。", ["护坡坡度 ≤ 1:3"]),
        ("{墙后|o}{严禁采用|m}{冻土、垃圾|f}回填。", ["墙后回填 不得有 冻土 或 垃圾"]),
        ("{盖梁|o}{应设|m1}{箍筋|f1},其{直径|p2}{不应小于|m2}{9mm|v2}。", ["盖梁 须有 箍筋", "盖梁箍筋直径 ≥ 9 mm"]),
        (
            "{埋深|p}{不应小于|m1}{1m|v1},{岩基|c2}上{可减至|m2}{0.4m|v2}。",
            ["当 非 岩基：埋深 ≥ 1 m", "当 岩基：埋深 ≥ 0.4 m"],
        ),
        ("{埋深|p}{不应小于|m1}{1m|v1},{岩基|c2}上{不受此限|x2}。", ["当 非 岩基：埋深 ≥ 1 m"]),
        (
            "{顶宽|p},{1级|c1}{不应小于|m1}{7m|v1},{其他|c2}{不应小于|m2}{4m|v2}。",
            ["当 级别 = 1级：顶宽 ≥ 7 m", "当 非 级别 = 1级：顶宽 ≥ 4 m"],
        ),
        ("{岩基|c}上的{闸址|o}{应经比选确定|j}。", ["当 岩基：需人工审查"]),
    ],
)
def test_marks_give_rules(marked, rules):
    assert rules_in(f"1.0.1 D {marked}") == rules


@pytest.mark.parametrize(
    ("marked", "rules"),
    [
        ("The {stem|o} {shall be at least|m} {14 in|v} {thick|p}.", ["stem thickness ≥ 14 in"]),
        ("{No|m} {pier|o} {shall be less than|m} {2 m|v} {wide|p}.", ["pier width ≥ 2 m"]),
        ("{Peat|f} {shall not be used|m} as {backfill|o}.", ["backfill must not have peat"]),
        ("The {soffit|o} {shall be at least|m} {1 m|v} above the {flood level|r}.", ["soffit ≥ flood level + 1 m"]),
    ],
)
def test_english_marks_give_rules(marked, rules):
    assert rules_in(f"1.1 D {marked}", "en") == rules


def test_a_formula_names_its_parameters_as_the_clause_explains_them():
    clause = "1.0.1 D {拉杆|o}{应符合下式|l}:\n\nD {σt|p}{<=|m}{0.55fyk|v}\n\n"
    clause += "式中:σt——拉应力;\n\nfyk——屈服强度标准值。"
    assert rules_in(clause) == ["拉杆拉应力 ≤ 0.55 × 屈服强度标准值"]


def test_items_take_their_lead_in_s_subject_and_conditions_and_lose_their_numbers():
    clause = "1.0.1 D {1级|c}{铺盖|o}{应符合下列规定|l}:\n\n1 D {厚度|p}{不应小于|m}{0.7m|v};\n\n2 D {应设|m}{止水|f}。"
    assert rules_in(clause) == ["当 级别 = 1级：铺盖厚度 ≥ 0.7 m", "当 级别 = 1级：铺盖 须有 止水"]


def test_items_that_are_cases_become_alternatives():
    clause = "1.0.1 D 在{下列情况|c}下{应设|m}{减压井|f}:\n\n1 C {水头大于9m|c};\n\n2 C {土基|c}。"
    assert rules_in(clause) == ["当 水头 > 9 m 或 土基：须有 减压井"]


def test_a_rule_names_its_structure_its_parameter_and_each_kind_of_grade_from_the_catalogue():
    (read,) = read_marked("1.0.1 D {三级公路|c}上的{2级|c}{涵洞|o},{土基|c}上{埋深|p}{不应小于|m}{1m|v}。")
    rule = read.rules[0].rule
    assert (rule.structure, rule.parameter) == ("涵洞", "depth")
    assert [leaf.term for leaf in leaves(rule.when)] == ["road_class", "works", "foundation"]


@pytest.mark.parametrize(
    ("marked", "doubt"),
    [
        ("跨径大于9m的{梁|o}{高度|p}{不应小于|m}{1m|v}。", "number"),
        ("挡水时,{墙|o}{厚度|p}{不应小于|m}{1m|v}。", "unread"),
        ("{墙|o}{厚度|p}不应{小于|m}{1m|v}。", "unread"),
        ("{1级|c}和{2级|c}{堤顶|o}{宽度|p}{不应小于|m}{6m|v}。", "impossible"),
        ("{岩基|c}、{9级|c}{堤顶|o}{宽度|p}{不应小于|m}{6m|v}。", "impossible"),
        ("{墙|o}{厚度|p}{不应小于|m}{3MPa|v}。", "unit"),
        ("{墙|o}{厚度|p}{不应小于|m}{2|v}。", "unit"),
        ("{抗滑安全系数|p}{不应小于|m}{125|v}。", "range"),
        ("{墙|o}{不应小于|m}{300mm|v}。", "unnamed"),
        ("{钢筋|o}{面积|p}{不应小于|m}{0.003bh0|v}。", "number"),
    ],
)
def test_a_rule_that_fails_a_self_check_is_a_draft(marked, doubt):
    (read,) = read_marked(f"1.0.1 D {marked}")
    assert [own.doubts[:1] for own in read.rules] == [(doubt,)]


def from_markings(*markings):
    """Return the rules of a sentence that has these markings, each with its chance."""
    text = parse(markings[0][0])[0]
    given = Given({text: [replace(parse(marked)[1], chance=chance) for marked, chance in markings]})
    standard = read_standard(read_document("s.md", f"1.0.1 {text}".encode()))
    return [(own.rule.sentence("zh"), own.doubts) for own in next(rules_by_clause(standard, given)).rules]


def test_a_rule_that_the_tagger_is_not_sure_of_is_a_draft():
    rival = "D {闸墩|c}{厚度|p}{不应小于|m}{1m|v}。", 0.3
    assert from_markings(("D {闸墩|o}{厚度|p}{不应小于|m}{1m|v}。", 0.35), rival) == [("闸墩厚度 ≥ 1 m", ("unsure",))]


def test_markings_that_differ_only_in_where_a_name_is_cut_add_up():
    twin = "D {闸墩厚度|p}{不应小于|m}{1m|v}。", 0.45
    assert from_markings(("D {闸墩|o}{厚度|p}{不应小于|m}{1m|v}。", 0.45), twin) == [("闸墩厚度 ≥ 1 m", ())]


def test_the_best_marking_gives_way_to_one_that_accounts_for_every_number():
    worse, better = "D 3级{闸墩|o}{厚度|p}{不应小于|m}{1m|v}。", "D {3级|c}{闸墩|o}{厚度|p}{不应小于|m}{1m|v}。"
    assert from_markings((worse, 0.5), (better, 0.45))[0][0] == "当 级别 = 3级：闸墩厚度 ≥ 1 m"


@pytest.mark.parametrize(
    ("marked", "sort"),
    [
        ("T 堤高指堤顶至地面的高度。", "definition"),
        ("M 弯矩按简支梁计算。", "method"),
        ("B {模板|o}{应刷|m}{脱模剂|f}。", "builder"),
    ],
)
def test_a_clause_that_asks_nothing_of_the_design_is_classed_so(marked, sort):
    assert read_marked(f"1.0.1 {marked}")[0].sort == sort


def table(sentence, caption, *rows):
    header, *body = rows
    lines = [header, "|".join(["---"] * len(header.split("|"))), *body]
    return f"2.0.1 D {sentence}\n\n表2.0.1 {caption}\n\n" + "\n".join(f"|{line}|" for line in lines)


def test_every_cell_of_a_table_gives_a_rule_and_one_of_words_asks_for_a_person():
    clause = table(
        "{裂缝宽度|p}{不应超过|m}{表2.0.1|v}的限值。",
        "裂缝宽度限值(mm)",
        "环境类别|板|墩",
        "I类—干燥|0.31|0.26",
        "Ⅱ类—潮湿|0.21|禁止使用",
    )
    assert rules_in(clause) == [
        "当 环境类别 = 1类 且 板：裂缝宽度 ≤ 0.31 mm",
        "当 环境类别 = 1类 且 墩：裂缝宽度 ≤ 0.26 mm",
        "当 环境类别 = 2类 且 板：裂缝宽度 ≤ 0.21 mm",
        "当 环境类别 = 2类 且 墩：需人工审查",
    ]


@pytest.mark.parametrize(
    "rows",
    [("设计流量(m³/s)|≥40|<40且≥8|<8", "渠道级别|2|3|4"), ("渠道级别|设计流量(m³/s)", "2|≥40", "3|<40且≥8", "4|<8")],
)
def test_a_lookup_gives_a_grade_whichever_way_its_table_runs(rows):
    clause = table("{级别|p}{应按|m}{表2.0.1|v}确定。", "渠道级别", *rows)
    assert [rule.partition("：")[0] for rule in rules_in(clause)] == [
        "当 设计流量 ≥ 40 m3/s",
        "当 设计流量 < 40 m3/s 且 设计流量 ≥ 8 m3/s",
        "当 设计流量 < 8 m3/s",
    ]
    assert [(own.rule.type(), own.rule.requirement("zh")) for own in read_marked(clause)[0].rules] == [
        ("lookup", f"= {grade}级") for grade in (2, 3, 4)
    ]


def test_a_table_that_is_not_understood_is_one_draft_and_never_some_of_its_rows():
    clause = table("{厚度|p}{应符合|m}{表2.0.1|v}的规定。", "厚度(mm)", "部位|甲|乙", "顶板|200|见图", "顶板|250|同上")
    assert rules_in(clause) == ["cell? 需人工审查"]


def test_a_table_that_no_sentence_speaks_of_is_a_draft():
    clause = table("{池深|p}{不应小于|m}{1m|v}。", "厚度(mm)", "部位|厚度", "顶板|200")
    assert rules_in(clause) == ["池深 ≥ 1 m", "cell? 需人工审查"]


def test_a_note_changes_the_table_s_values_for_its_own_case():
    clause = table("{保护层|p}{不应小于|m}{表2.0.1|v}的规定。", "保护层(mm)", "级别|保护层", "1|45")
    clause += "\n\n注:D {预制构件|c}{可减小|m}{5mm|v}。"
    assert rules_in(clause) == [
        "当 级别 = 1级 且 非 预制构件：保护层 ≥ 45 mm",
        "当 级别 = 1级 且 预制构件：保护层 ≥ 40 mm",
    ]


def test_a_table_may_give_one_term_of_a_sum():
    clause = table(
        "{闸顶|o}{高程|p}{不应低于|m}{设计水位与表2.0.1所列安全加高之和|v}。",
        "安全加高(m)",
        "级别|1|2",
        "安全加高|0.9|0.6",
    )
    assert rules_in(clause) == [
        "当 级别 = 1级：闸顶高程 ≥ 设计水位 + 安全加高 0.9 m",
        "当 级别 = 2级：闸顶高程 ≥ 设计水位 + 安全加高 0.6 m",
    ]


def clauses_of(text):
    standard = read_standard(read_document("s.md", text.encode()))
    return [(clause.number, [line.quote for line in clause.lines]) for clause in standard.clauses]


def test_a_commentary_that_has_lost_its_title_is_left_out():
    numbers = ("1.0.1", "1.0.2", "1.0.3", "2.0.1", "2.0.2")
    text = "\n\n".join([*(f"{own} 应设护栏。" for own in numbers), *(f"{own} 原规范应为2m。" for own in numbers[:4])])
    assert clauses_of(text) == [(own, ["应设护栏。"]) for own in numbers]


def test_a_clause_that_a_converter_ran_on_from_the_last_is_its_own():
    assert clauses_of("1.0.1 应设护栏。\n1.0.2 应设踏步。") == [("1.0.1", ["应设护栏。"]), ("1.0.2", ["应设踏步。"])]


def test_a_table_s_keys_may_bound_a_symbol_on_both_sides():
    table = "表1 间距\n\n| 管径D(mm) | 间距(m) |\n|---|---|\n| D≤500 | 60 |\n| 500<D≤900 | 90 |\n"
    assert rules_in("1.0.1 D {检查井|o}{间距|p}{不应大于|m}{表1|v}的规定。\n\n" + table) == [
        "当 管径 ≤ 500 mm：检查井间距 ≤ 60 m",
        "当 管径 > 500 mm 且 管径 ≤ 900 mm：检查井间距 ≤ 90 m",
    ]


@pytest.mark.parametrize(
    "marked",
    [
        "{宽度|p}{不应小于|m}{2m|v}。",
        "{走道|o}{宽度|p}应按{每100人|c}{不小于|m}{0.6m|v}。",
        "{板端|o}{搁置长度|p}{不应小于|m}{80mm|v}或{采用|m}{焊接|f}。",
        "{伸缩缝|o}{宽度|p}{应取|m}{两侧最大位移之和|v}。",
    ],
)
def test_a_limit_that_is_only_a_part_of_what_the_sentence_says_is_a_draft(marked):
    assert "? " in rules_in(f"1.0.1 D {marked}")[0]


@pytest.mark.parametrize("condition", ["墙面平行于水流和岸线", "设置排水孔和反滤包", "墙高或跨度接近限值"])
def test_a_condition_whose_pieces_share_their_words_stays_whole(condition):
    assert rules_in(f"1.0.1 D {{{condition}|c}}时,{{墙顶|o}}{{宽度|p}}{{不应小于|m}}{{2m|v}}。") == [
        f"当 {condition}：墙顶宽度 ≥ 2 m"
    ]
