"""The checks of a report against itself. The store has no standard in any of these."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.test_data_sheet import TWO_DAMS, table


@pytest.fixture
def remarks(workspace, tmp_path):
    def of(text):
        (path := tmp_path / "report.md").write_text(text, encoding="utf-8")
        return [(own.message.key.partition(".")[2], own.message.text("zh")) for own in workspace.review(path).remarks]

    return of


SUMMARY = table("建筑物,坝顶宽度（m）", "主坝,8.0", "副坝,6.5")
SLIDING = (
    "表1 抗滑稳定安全系数允许值\n\n"
    + table("荷载组合,允许值", "基本组合,3.00", "特殊组合,2.50")
    + "表2 抗滑稳定计算成果\n\n"
)


@pytest.mark.parametrize(
    ("text", "kind", "both"),
    [
        (TWO_DAMS + SUMMARY + "副坝坝顶宽5.5m。", "two_values", ("6.5", "5.5")),
        ("边梁最大裂缝宽度计算值为0.23mm，限值为0.20mm，满足要求。", "over_its_limit", ("0.23", "0.20")),
        (SLIDING + table("荷载组合,K", "基本组合,2.86", "特殊组合,2.95"), "under_its_limit", ("2.86", "3.00")),
        (table("位置,桩顶轴力（kN）,容许承载力（kN）", "1号墩,6940,6720"), "over_its_limit", ("6940", "6720")),
        (
            table("部位,限值,设计值", "屋面,0.40,0.31", "外墙,0.50,0.54", "外窗,1.9,1.8"),
            "over_its_limit",
            ("0.54", "0.50"),
        ),
        ("经计算，闸室抗浮稳定不满足规范要求。", "admitted", ("不满足",)),
        (table("部位,混凝土（m³）", "底板,3260", "闸墩,1390", "合计,4560"), "wrong_total", ("4560", "4650")),
        ("设计洪水位464.10m。\n\n坝顶高程467.50m，比设计洪水位高3.60m。", "wrong_difference", ("3.60", "3.4")),
        (table("测点,沉降（mm）", "甲,29", "乙,35", "丙,46") + "沉降为29～41mm。", "wrong_range", ("41", "46")),
        (table("名称,单位,数量", "设计流量,m³,120"), "wrong_unit", ("120",)),
        ("消力池底板厚0.8mm。", "implausible", ("0.8mm",)),
        ("依据SL 253—2018。\n\n按《溢洪道设计规范》（SL253-2000）计算。", "two_editions", ("2018", "2000")),
        (
            "《桥涵地基规范》（JTG 3363—2019）。\n\n按《桥涵地基规范》JTG D63-2007计算。",
            "two_editions",
            ("2019", "2007"),
        ),
    ],
)
def test_a_discrepancy_is_remarked_on_once_with_its_values(remarks, text, kind, both):
    ((found, message),) = remarks(text)
    assert (found, [own for own in both if own not in message]) == (kind, [])


@pytest.mark.parametrize(
    "text",
    [
        TWO_DAMS + SUMMARY + "副坝坝顶宽6500mm。",
        TWO_DAMS + SUMMARY + "原副坝坝顶宽4.5m。",
        "1号闸闸高8m。\n\n2号闸闸高12m。",
        "主坝坝顶长386.4m。\n\n主坝坝顶长约386m。",
        SLIDING + table("荷载组合,K", "基本组合,3.12", "特殊组合,2.63"),
        "原闸室抗浮稳定不满足规范要求。",
        table("部位,投资（万元）", "底板,32.6", "闸墩,13.9", "合计,46.6"),
        "设计洪水位464.10m。\n\n坝顶高程467.50m，比设计洪水位高3.40m。",
        "依据SL 253—2018。\n\n原设计按SL 253—2000计算。",
    ],
)
def test_a_report_that_agrees_with_itself_has_no_remark(remarks, text):
    assert remarks(text) == []


@settings(max_examples=12)
@given(st.lists(st.integers(100, 900), min_size=2, max_size=6), st.sampled_from([0, 9, -20]))
def test_a_total_is_wrong_exactly_when_it_is_not_the_sum(remarks, parts, error):
    lines = (f"{n}号墩,{own}" for n, own in enumerate(parts, 1))
    found = remarks(table("部位,混凝土（m³）", *lines, f"合计,{sum(parts) + error}"))
    assert [kind for kind, _ in found] == (["wrong_total"] if error else [])


def test_another_edition_than_the_store_s_is_remarked_on(review):
    made = review("# 水闸设计规范\n\nSL 265-2016\n\n1.0.1 闸顶宽度不应小于4m。", "依据SL 265—2001。闸顶宽度5m。")
    (remark,) = made.remarks
    assert ("2001" in remark.message.text("en"), "2016" in remark.message.text("en")) == (True, True)
