from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from headworks.text.chainage import Chainage, find_chainages
from headworks.text.folding import fold
from headworks.text.phrases import Phrases

WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


@pytest.mark.parametrize(
    ("text", "route", "start", "end"),
    [
        ("K005+300", "", 5300, 5300),
        ("k634+856", "", 634856, 634856),
        ("K 448+388", "", 448388, 448388),
        ("桩号1117+333处", "", 1117333, 1117333),
        ("XW2+92.50~XW2+107.5", "XW", "2092.5", "2107.5"),
        ("K15+125至16+140", "", 15125, 16140),
        ("K666.2公里处", "", 666200, 666200),
        ("15公里500米", "", 15500, 15500),
        ("桩号五三一加六百", "", 531600, 531600),
        ("K十五加六百五", "", 15650, 15650),
        ("一百零五加零五零", "", 105050, 105050),
    ],
)
def test_a_chainage_is_read_however_it_is_spelt(text, route, start, end):
    assert [found.chainage for found in find_chainages(text)] == [Chainage(route, Decimal(start), Decimal(end))]


@pytest.mark.parametrize("text", ["3+2个人", "一加一", "2018年8月", "走了三公里"])
def test_sums_and_distances_are_not_chainages(text):
    assert find_chainages(text) == []


@pytest.mark.parametrize("text", ["K3+1250", "K3+100～XW3+200"])
def test_an_impossible_chainage_is_found_but_has_no_value(text):
    assert [found.chainage for found in find_chainages(text)] == [None]


@given(st.integers(0, 1_400_000), st.integers(0, 1_400_000), st.sampled_from("～~-—至到"), st.booleans())
def test_any_stretch_reads_back_with_its_offsets(first, second, until, wide):
    written = f"K{first // 1000}+{first % 1000:03d}{until}K{second // 1000}+{second % 1000:03d}"
    written = written.translate(WIDE) if wide else written
    (found,) = find_chainages(f"巡到{written}处")
    assert (found.start, found.end) == (2, 2 + len(written))
    assert (found.chainage.start, found.chainage.end) == (min(first, second), max(first, second))
    assert found.is_reversed == (first > second)
    assert Chainage.parse(str(found.chainage)) == found.chainage


@given(st.lists(st.integers(0, 60), min_size=4, max_size=4))
def test_the_distance_between_stretches_is_that_of_their_nearest_points(ends):
    a, b = sorted(ends[:2]), sorted(ends[2:])
    nearest = min(abs(x - y) for x in range(a[0], a[1] + 1) for y in range(b[0], b[1] + 1))
    assert Chainage("", *map(Decimal, a)).distance(Chainage("", *map(Decimal, b))) == nearest
    assert Chainage("XW", *map(Decimal, a)).distance(Chainage("", *map(Decimal, b))) is None


@given(st.text())
def test_folding_keeps_every_offset(text):
    assert len(fold(text)) == len(text)


def test_a_phrase_never_cuts_a_latin_word():
    assert [found[:2] for found in Phrases({"dust": ["ash"]}).find("washed Ash")] == [(7, 10)]


def test_the_longer_of_two_overlapping_phrases_can_win_though_it_starts_later():
    phrases = Phrases({"wrong": ["点反"], "dead": ["反应都没有"]})
    assert [found.labels for found in phrases.find_longest_first("一点反应都没有")] == [{"dead"}]
