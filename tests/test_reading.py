"""One table of cases for each way to read."""

import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from headworks.documents.reading import read_document
from headworks.reading.bounds import Endpoints, bounds_in
from headworks.reading.headers import HeaderWords
from headworks.reading.numbers import find_quantities
from headworks.reading.outline import read_lines
from headworks.reading.places import is_listed, places_in
from headworks.reading.reader import read
from headworks.reading.sentences import clauses, sentences, statements
from headworks.reading.stance import plain_assertions, plain_denials


@pytest.mark.parametrize(
    ("cut", "text", "parts"),
    [
        (sentences, "水位3.5米。正常！\n是吗？", ["水位3.5米。", "正常！", "是吗？"]),
        (sentences, "Gate No. 3 is at El. 45.2. It leaks.", ["Gate No. 3 is at El. 45.2.", "It leaks."]),
        (sentences, "他说：“正常。”随后离开", ["他说：“正常。”", "随后离开"]),
        (sentences, " \n ", []),
        (statements, "死亡3人；转移5人，受伤1人。", ["死亡3人；", "转移5人，受伤1人。"]),
        (clauses, "转移1,200人,受伤3,死亡2", ["转移1,200人,", "受伤3,", "死亡2"]),
        (clauses, "堤脚渗水 外坡正常", ["堤脚渗水", "外坡正常"]),
        (clauses, "no leaks, no cracks", ["no leaks,", "no cracks"]),
    ],
)
def test_a_text_is_cut_where_a_person_would_cut_it(cut, text, parts):
    assert [part.text for part in cut(text)] == parts


@given(st.text("水。，；,.1a \n”", max_size=30), st.sampled_from([sentences, statements, clauses]))
def test_the_parts_of_a_text_point_into_it_and_lose_nothing(text, cut):
    parts = cut(text)
    assert [text[part.start : part.end] for part in parts] == [part.text for part in parts]
    assert "".join("".join(part.text for part in parts).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("宽度为一点五米", [("1.5", "1.5")]),
        ("堤长廿八米", [("28", "28")]),
        ("一百零五点二米", [("105.2", "105.2")]),
        ("一米五高", [("1.5", "1.5")]),
        ("宽1米85，", [("1.85", "1.85")]),
        ("三米半", [("3.5", "3.5")]),
        ("半米", [("0.5", "0.5")]),
        ("间距5米一般可行", [("5", "5")]),
        ("两万五千米", [("25000", "25000")]),
        ("5万6千人", [("56000", "56000")]),
        ("一万二千人", [("12000", "12000")]),
        ("3千人", [("3000", "3000")]),
        ("贰亿肆仟万元", [("240000000", "240000000")]),
        ("三百千瓦", [("300", "300")]),
        ("十几米", [("11", "19")]),
        ("四五米", [("4", "5")]),
        ("七八十人", [("70", "80")]),
        ("20多米", [("20", "30")]),
        ("30多万人", [("300000", "400000")]),
        ("三至五米", [("3", "5")]),
        ("3～6万人", [("30000", "60000")]),
        ("5000～1万人", [("5000", "10000")]),
        ("2万～3万人", [("20000", "30000")]),
        ("三分之一倍", [("1/3", "1/3")]),
        ("百分之三十", [("0.3", "0.3")]),
        ("三成五", [("0.35", "0.35")]),
        ("零下五度", [("-5", "-5")]),
        ("一个半小时", [("5400", "5400")]),
        ("twenty-five metres", [("25", "25")]),
        ("one point five metres", [("1.5", "1.5")]),
        ("two hundred and fifty m", [("250", "250")]),
        ("3 million yuan", [("3000000", "3000000")]),
        ("一方面，十分一般，万一", []),
        ("十百十百米", []),
    ],
)
def test_a_numeral_is_read_whole_or_not_at_all(text, ends):
    assert [found.quantity.ends for found in find_quantities(text)] == [tuple(map(Fraction, own)) for own in ends]


def in_words(number):
    digits, powers = str(number), ("", *"十百千万")
    parts = [
        "零" if digit == "0" else "零一二三四五六七八九"[int(digit)] + powers[len(digits) - 1 - place]
        for place, digit in enumerate(digits)
    ]
    return "".join(own for n, own in enumerate(parts) if own != "零" or parts[n - 1] != "零").rstrip("零")


@given(st.integers(1, 99_999), st.text("0123456789", max_size=3))
def test_a_chinese_numeral_is_its_number(whole, places):
    decimals = "".join("零一二三四五六七八九"[int(digit)] for digit in places)
    text = f"宽{in_words(whole)}点{decimals}米" if places else f"宽{in_words(whole)}米"
    assert [found.quantity.value for found in find_quantities(text)] == [Fraction(f"{whole}.{places or 0}")]


@given(st.integers(1, 9999))
def test_areas_compare_exactly_across_units(n):
    texts = (f"{n}平方公里", f"{n * 100}公顷", f"{n * 1500}亩")
    assert {bounds_in(text).low.value for text in texts} == {n * 10**6}


@given(st.text("0125.万亿千百十几多余点一两五零分之成半米个人~至以上下（不含）", max_size=24))
def test_no_jumble_of_numerals_is_an_error(text):
    edges = [edge for found in find_quantities(text, is_a_number=True) for edge in found[:2]]
    assert edges == sorted(edges)
    bounds = bounds_in(text)
    assert bounds is None or bounds.low or bounds.high


def as_an_interval(bounds):
    low = f"{'[' if bounds.low.is_included else '('}{bounds.low.value}" if bounds.low else "("
    return low + (f",{bounds.high.value}{']' if bounds.high.is_included else ')'}" if bounds.high else ",)")


@pytest.mark.parametrize(
    ("words", "interval"),
    [
        ("10人", "[10,)"),
        ("10人以上、30人以下", "[10,30)"),
        ("3人（含）以上、10人（含）以下", "[3,10]"),
        ("300户（不含）～1000户", "(300,1000]"),
        ("5000—6000（不含6000）立方米每秒", "[5000,6000)"),
        ("超过30人", "(30,)"),
        ("达到或超过30人", "[30,)"),
        ("不低于5人但不足9人", "[5,9)"),
        ("2万人及以上、不满3万人", "[20000,30000)"),
        ("3人及以下", "(,3]"),
        ("五十多人", "(50,60]"),
        ("近百人", "(,100)"),
        ("多个", "[2,)"),
        ("12户38人", "[38,)"),
        ("100 or more", "[100,)"),
        ("between 5 and 9", "[5,9]"),
        ("fewer than ten", "(,10)"),
    ],
)
def test_the_words_of_a_number_give_its_range(words, interval):
    assert as_an_interval(bounds_in(words)) == interval


def test_a_document_may_say_what_its_own_above_and_below_mean():
    own = Endpoints(below_includes=True, above_includes=False)
    assert as_an_interval(bounds_in("10人以上30人以下", endpoints=own)) == "(10,30]"


def test_what_is_on_its_third_day_has_lasted_three():
    assert bounds_in("第三天") == bounds_in("三天") is not None


def test_a_header_s_unit_is_that_of_the_number_after_it():
    assert as_an_interval(bounds_in("转移人口（万人） 2～8", start=9)) == "[20000,80000]"


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("1 总则\n1.1 目的\n为了防汛。", ["总则", "目的"]),
        ("1 总则 1.1 目的 为了做好防汛工作。", ["总则", "目的"]),
        ("第一章 总则\n第二章 响应\n第一节 条件\n为了防汛。", ["响应", "条件"]),
        ("一、总则\n（一）目的\n二、响应\n（一）条件\n为了防汛。", ["响应", "条件"]),
        ("4 应急响应\n4.1 条件\n2.3座水厂停产。", ["应急响应", "条件"]),
        ("4 应急响应\n附件1 分级标准\n死亡三人。", ["分级标准"]),
        ("2. 分级响应\n2.1. I级响应\n条件如下：A. 死亡3人；B. 失踪5人。", ["分级响应", "i级响应"]),
        ("第二部分 响应\n一、Ⅳ级\n【启动条件】\n①死亡1人；\n【响应行动】每日会商。", ["响应", "Ⅳ级", "响应行动"]),
        ("一、Ⅳ级\n（1）死亡1人。\n处置：每日会商。\n二、Ⅲ级\n（1）死亡3人。", ["Ⅲ级"]),
        ("第三节 分级\nⅠ级响应\n——死亡10人；\nⅡ级（重大）\n——死亡3人；", ["分级", "Ⅱ级(重大)"]),
        ("# Response\n## Criteria\nTwo people are dead.", ["response", "criteria"]),
    ],
)
def test_a_line_stands_under_its_headings(text, titles):
    assert read_lines(read_document("plan.txt", text.encode()))[-1].titles == titles


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("名称,数量\n砂,3", (1, {1: "name", 2: "quantity"})),
        ("物资表,\n,\n材料名称*,数 量（t）\n砂,3", (3, {1: "name", 2: "quantity"})),
        ("QUANTITY;Item_Name\n3;sand", (1, {1: "quantity", 2: "name"})),
        ("这句话只是提到了名称而已,数量\n砂,3", None),
    ],
)
def test_a_header_is_found_by_what_its_cells_mean(text, header):
    words = HeaderWords({"quantity": ["数量", "quantity"]}, {"name": ["名称", "name"]})
    (table,) = read_document("table.csv", text.encode()).tables
    assert words.find(table, lambda meanings: meanings == {"name", "quantity"}) == header


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("怀化发洪水", ["湖南省怀化市"]),
        ("粤北暴雨", ["广东省"]),
        ("南京路积水", []),
        ("黄河涨水", []),
        ("时间是北京时间八点", []),
        ("Flood in Pingjiang County, Yueyang", ["湖南省岳阳市平江县", "湖南省岳阳市"]),
        ("Shaanxi and Shanxi", ["陕西省", "山西省"]),
        ("typhoon near xiamen", ["福建省厦门市"]),
        ("Xi'an and Inner Mongolia", ["陕西省西安市", "内蒙古自治区"]),
        ("Dean walked a mile", []),
    ],
)
def test_a_place_is_known_with_those_that_it_is_in(text, places):
    assert ["".join(named.place) for named in places_in(text)] == places


@pytest.mark.parametrize(
    ("genre", "text", "words", "label", "stance"),
    [
        ("incident", "截至21时洪水造成4人死亡", "4人", "dead", "stated"),
        ("incident", "这次没有发生垮坝", "垮坝", "danger5", "denied"),
        ("incident", "预计明天洪峰流量6000立方米每秒", "6000", "flow", "forecast"),
        ("incident", "假如溃堤，需要转移3万人", "3万人", "evacuated", "supposed"),
        ("incident", "暴雨橙色预警刚刚解除", "橙色预警", "warning3", "lifted"),
        ("incident", "先前说的死亡15人不准，实际是4人", "15人", "dead", "corrected"),
        ("incident", "先前说的死亡15人不准，实际是4人", "4人", "dead", "stated"),
        ("incident", "网上传死了40人，还没核实", "40人", "dead", "quoted"),
        ("incident", "前年那场洪水死亡33人", "33人", "dead", "past"),
        ("incident", "No one is dead, but 300 people were evacuated", "300", "evacuated", "stated"),
        ("note", "K5+200未见管涌", "管涌", "piping", "denied"),
        ("note", "柳河节制闸关不上", "关不上", "stuck_open", "stated"),
        ("criterion", "预报强台风将登陆", "强台风", "cyclone5", "forecast"),
    ],
)
def test_the_reader_marks_what_words_mean_and_how_they_are_meant(genre, text, words, label, stance):
    start = text.index(words)
    marks = [mark for mark in read(genre, text).marks() if mark.start < start + len(words) and start < mark.end]
    assert [(mark.label, mark.stance) for mark in marks] == [(label, stance)]


@pytest.mark.parametrize(
    ("text", "denied"),
    [
        ("未见渗水、隆起及滑坡等现象。", ["未见渗水、隆起及滑坡"]),
        ("槽身不漏水，坡脚渗水", ["不漏水"]),
        ("渗水、滑坡均未发现", ["渗水、滑坡均未发现"]),
        ("No seepage, a slide", ["No seepage"]),
        ("未见渗水的来源", []),
        ("滑坡处无渗水", []),
        ("并非无渗水", []),
        ("不断渗水", []),
        ("无法止住渗水", []),
        ("没走多远就看见渗水", []),
        ("无人值守的闸站渗水", []),
        ("无裂缝但有渗水", []),
        ("No slide but seepage", []),
    ],
)
def test_a_clause_that_only_denies_named_things_is_a_plain_denial(text, denied):
    names = [found.span() for found in re.finditer("渗水|漏水|滑坡|裂缝|seepage|slide", text)]
    assert [text[start:end] for start, end in plain_denials(text, names)] == denied


@pytest.mark.parametrize(
    ("text", "is_asserted"),
    [
        ("无裂缝有渗水", True),
        ("no cracks but seepage", True),
        ("演练时发现坡脚渗水", True),
        ("没有渗水", False),
        ("未发现有渗水", False),
        ("没有发现渗水", False),
        ("一旦发现渗水就上报", False),
        ("看看是否有渗水", False),
    ],
)
def test_a_thing_that_is_said_outright_to_be_there_is_a_plain_assertion(text, is_asserted):
    name = re.search("渗水|seepage", text).span()
    assert list(plain_assertions(text, [name])) == ([name] if is_asserted else [])


def test_a_province_is_listed_and_a_name_across_two_words_is_none():
    assert (is_listed(("山东省",)), is_listed(("青岚管理处",))) == (True, False)
    assert [named.text for named in places_in("银川贺兰山东麓暴雨")] == ["银川"]


@pytest.mark.parametrize("repeats", [0, 13, 14, 20, 27, 150])
def test_a_long_text_is_read_to_its_end(repeats):
    marked = read("incident", "各单位继续做好值班工作。" * repeats + "洪水造成4人死亡")
    assert len(marked.edges) == len(marked.tokens)
    assert [mark.text for mark in marked.marks() if mark.label == "dead"] == ["4人"]
