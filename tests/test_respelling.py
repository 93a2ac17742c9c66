"""Numbers and formulas as people type them and converters leave them."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headworks.documents.notices import GAP
from headworks.documents.reading import read_document
from headworks.documents.respelling import Respelt, plain_text
from headworks.reading.numbers import find_quantities
from headworks.text.chainage import Chainage
from tests.samples import comma_separated


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("厚度为0. 8m", "厚度为0.8m"),
        ("底板厚1 .2m的一段", "底板厚1.2m的一段"),
        ("厚度为0。8m。", "厚度为0.8m。"),
        ("厚度为4 50mm，", "厚度为450mm，"),
        ("底板6 00mm厚", "底板600mm厚"),
        ("厚度为4\u200b50mm的板", "厚度为450mm的板"),
        ("强度 1 860 MPa", "强度 1860 MPa"),
        ("人口5\u2009200人", "人口5200人"),
        ("厚度为400 m m", "厚度为400 mm"),
        ("厚0,45m的板", "厚0.45m的板"),
        ("宽度为6,5m。", "宽度为6.5m。"),
        ("The floor is 2,5 m thick.", "The floor is 2.5 m thick."),
        ("厚度为1，200mm。", "厚度为1200mm。"),
        ("转移12，000人", "转移12000人"),
        ("钢筋1.200,5t", "钢筋1200.5t"),
        ("厚度为∛8m", "厚度为2m"),
        ("厚度为1 1/2m", "厚度为1.5m"),
        ("厚1½m", "厚1.5m"),
        ("压实度\uf0b30.95", "压实度≥0.95"),
        (r"不应小于 $0.8\mathrm{m}$ 。", "不应小于0.8m。"),
        ("$1 8 6 0 M P a$", "1860MPa"),
        (r"\(3\times 10^{4}\mathrm{~m}^{3}\)", "3×10⁴m³"),
        (r"$\leqslant \frac{1}{500}$", "≤1/500"),
        (r"$-3^{\circ}\mathrm{C}$", "-3°C"),
        (r"厚0.8\mathrm{m}。", "厚0.8m。"),
        (r"$80\mu\mathrm{m}$", "80μm"),
    ],
)
def test_a_number_that_has_one_reading_is_spelt_plainly_and_quoted_as_written(written, plain):
    own = plain_text(written)
    assert (own.text, own.marks, own.as_written(plain)) == (plain, [], written)


@pytest.mark.parametrize(
    "written",
    [
        "1 200mm厚的板应配筋",
        "1. 3孔闸；2. 5孔闸",
        "表1 20m跨径的梁",
        "C30 200m3",
        "K1+100，200m范围内",
        "安全系数为1.25，300mm厚的板",
        "适用于3,4级堤防",
        "8度时取2，7度时取1",
        "It was built in 2018. 5 m of it failed.",
        "It costs $5 and then $10.",
        "2026. 5. 3",
    ],
)
def test_numbers_that_only_stand_side_by_side_are_left_apart(written):
    assert plain_text(written).text == written


@pytest.mark.parametrize(
    "written",
    [
        "方案1 25m",
        "厚度为40 50cm。",
        r"厚度为$40\ 50$cm。",
        "直径为16,12mm。",
        "厚度分别为40，150mm。",
        "K15+500 ©ˮ",
        "孔数为3，200mm厚",
        "间距为150,200mm",
        "厚√2m",
        "厚$2^{3}$m",
        r"厚$\unknown{8}$m",
        "压实度¡Ý0.95",
        "厚\ue123m",
    ],
)
def test_what_has_two_readings_or_none_is_a_gap(written):
    own = plain_text(written)
    assert (own.text.count(GAP), len(own.marks)) == (1, 1)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (["数量", "1,250", "3.5"], ["1250", "3.5"]),
        (["数量", "1,250", "12,5", "1.250"], ["1.250", "12.5", "1250"]),
        (["数量", "1 250", "12 5", "#N/A"], ["1250", GAP, GAP]),
        (["直径", "16,12", "20，25", "40，150"], [GAP, "20，25", GAP]),
        (["高度", "8 1/2", "8 2/3"], ["8.5", GAP]),
        (["级别", "1,3", "4"], ["1,3", "4"]),
        (["措施", "10,11", "144, 112"], ["10,11", "144, 112"]),
    ],
)
def test_a_cell_is_read_by_the_habit_of_its_column(written, plain):
    table = Respelt(read_document("a.csv", comma_separated([["甲", own] for own in written]))).document.tables[0]
    assert [row[2].text for row in table.grid.values()][1:] == plain


@settings(max_examples=300)
@given(st.decimals("0.01", 99999, places=2), st.data())
def test_stray_spaces_never_give_another_number(number, data):
    digits = f"{number.normalize():f}"
    written = "".join(digit + data.draw(st.sampled_from(["", "", " "])) for digit in digits)
    plain = plain_text(f"底板厚度为{written}mm。").text
    found = [own.quantity.value * 1000 for own in find_quantities(plain)]
    assert found == ([] if GAP in plain else [Fraction(number)])


@given(
    st.lists(
        st.sampled_from(["厚", "为0. 8m", "，", r" $1 2\mathrm{t}$ ", "1,200mm", "。", "∛8m"]), min_size=1, max_size=8
    ),
    st.data(),
)
def test_any_stretch_of_the_plain_text_leads_back_to_one_of_the_written(pieces, data):
    own = plain_text("".join(pieces))
    start = data.draw(st.integers(0, len(own.text) - 1))
    first, last = own.written_at(start, data.draw(st.integers(start + 1, len(own.text))))
    assert 0 <= first < last <= len(own.written)
    assert own.text[start] not in "厚，。" or own.written[first] == own.text[start]


def test_a_typed_incident_is_respelt_and_its_facts_point_at_what_was_typed(canal):
    text = "青岚24小时降雨量达120,5毫米，转移1 200人"
    facts = [(own.value.zh, own.text, text[own.start : own.end]) for own in canal.respond(text).facts]
    assert facts == [("120.5毫米", "120,5毫米", "120,5毫米"), ("1200人", "1 200人", "1 200人")]


@pytest.mark.parametrize(
    ("text", "caution"),
    [("青岚暴雨，群众1 25人被困", "notice.number"), ("青岚暴雨死亡3人。目前共死亡3人", "respond.added_up")],
)
def test_an_incident_s_number_that_may_be_misread_has_a_caution(canal, text, caution):
    assert [own.key for own in canal.respond(text).cautions] == [caution]


@pytest.mark.parametrize("written", ["K1 5+550", "K15+5 50", "K15+55 0", "K15 + 5 5 0"])
def test_a_stray_space_does_not_move_a_chainage(written):
    assert str(Chainage.parse(f"{written}堤脚渗水")) == "K15+550"
