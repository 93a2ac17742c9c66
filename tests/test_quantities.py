from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from headworks.conditions.logic import AllOf, AnyOf, Not, Trait, compare, evaluate
from headworks.conditions.wording import described
from headworks.reading.comparisons import comparisons
from headworks.reading.numbers import find_quantities


def amount(text):
    (found,) = find_quantities(text)
    return found.quantity


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("厚700mm", "0.7"),
        ("３．５ｍ", "3.5"),
        ("3.5×10⁴m³", "35000"),
        ("10³t", "1000"),
        ("1.2万m³", "12000"),
        ("1,250 mm", "1.25"),
        ("9 ft 6 in", "2.8956"),
        ("three feet", "0.9144"),
        ("1:2.5", "0.4"),
        ("2.5H:1V", "0.4"),
        ("1V:2.5H", "0.4"),
        ("5‰", "0.005"),
        ("低于-4℃", "-4"),
        ("Ⅲ级", "3"),
    ],
)
def test_a_quantity_is_read_exactly(text, value):
    assert amount(text).value == Fraction(value)


@pytest.mark.parametrize("text", ["见表4.2-1", "第9.3.3条", "K1+150", "GB 50016", "3号孔"])
def test_a_number_that_only_names_something_is_no_quantity(text):
    assert find_quantities(text) == []


@given(st.integers(1, 10**6), st.integers(1, 10**6))
def test_millimetres_and_metres_compare_as_their_integers_do(first, second):
    in_metres = amount(f"{second // 1000}.{second % 1000:03}m")
    results = [compare(amount(f"{first}mm"), operator, in_metres) for operator in ("≥", ">", "≤", "<", "=")]
    assert results == [first >= second, first > second, first <= second, first < second, first == second]


@given(st.text("0123456789.,:/~-×mkPa%级一二十CF⁴ ", max_size=30))
def test_quantities_lie_in_order_within_any_text(text):
    edges = [edge for found in find_quantities(text) for edge in (found.start, found.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)


def test_amounts_of_different_kinds_cannot_be_compared():
    assert [compare(amount(a), "≥", amount(b)) for a, b in (("3m", "3kPa"), ("C30", "F30"))] == [None, None]


def test_a_condition_is_unknown_exactly_when_its_unknown_parts_could_turn_it():
    a, b, c = map(Trait, "abc")
    condition = AllOf((AnyOf((a, Not(b))), c))
    for truths in product((True, False, None), repeat=3):
        worlds = product(*([truth] if truth is not None else [True, False] for truth in truths))
        results = {(x or not y) and z for x, y, z in worlds}
        facts = dict(zip((a, b, c), truths, strict=True))
        assert evaluate(condition, facts.get) == (results.pop() if len(results) == 1 else None)


@pytest.mark.parametrize(
    ("words", "meaning"),
    [
        ("堤高6m以上", "堤高 ≥ 6 m"),
        ("堤高6m以下", "堤高 < 6 m"),
        ("堤高6m及以下", "堤高 ≤ 6 m"),
        ("堤高超过6m", "堤高 > 6 m"),
        ("级别3级及以上", "级别 ≤ 3级"),
    ],
)
def test_the_words_around_a_number_say_whether_it_is_included(words, meaning):
    assert described(comparisons(words), "zh") == meaning
