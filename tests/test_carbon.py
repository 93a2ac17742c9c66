import random
import re
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headworks.schemes.amounts import amount_of
from headworks.workspace import HeadworksError, carbon
from tests.samples import comma_separated, xlsx

ROOT = Path(__file__).parents[1]
HEADER = "名称,单位,数量"
STAGED = """名称,单位,数量,周转次数,运距(km),运输方式,台班能耗
钢筋,t,100,,200,柴油货车 30t,
支架用H型钢,t,60,5,50,柴油货车 18t,
C30混凝土,10m3,20,,10,柴油货车 30t,
履带吊,台班,40,,,,柴油 50kg
电,万kWh,2,,,,
人工,工日,1000,,,,
"""


@pytest.fixture
def account(tmp_path):
    def count(text, factors=None, **options):
        path = tmp_path / ("bill.csv" if isinstance(text, str) else "bill.xlsx")
        path.write_bytes(text.encode("utf-8-sig") if isinstance(text, str) else text)
        if factors:
            (tmp_path / "factors.csv").write_text(factors, encoding="utf-8-sig")
        return carbon(path, factors=factors and tmp_path / "factors.csv", **options)

    return count


def rows(text):
    return [line.split(",") for line in text.splitlines()]


@pytest.mark.parametrize(("column", "total"), [("launching", "2752.925"), ("Floating Crane", "2467.675")])
def test_the_paper_s_table_5_comes_out_exactly(account, column, total):
    table = rows("Main Supplies,Quantities,<,Unit\n^,Incremental Launching,Floating Crane,^")
    table += rows("Concrete,1245,1483,m3\nSteel,1124,970,t")
    factors = "name,value,unit\nConcrete,225,kgCO2e/m3\nSteel,2.2,tCO2e/t"
    made = account(xlsx(table), factors, column=column)
    assert (made.total_tco2e, made.complete, made.estimated) == (Fraction(total), True, False)
    with pytest.raises(HeadworksError, match=r"Incremental Launching \| Floating Crane"):
        account(xlsx(table), factors)


def test_all_three_stages_with_reuse(account):
    made = account(STAGED, "name,value,unit\n人工,0.5,kgCO2e/工日")
    assert made.by_stage == {
        # 100 × 2.34 + 60 × 2.35 ÷ 5 + 200 × 0.295
        "production": Fraction("321.2"),
        # 100 × 200 × 0.078 + 60 × 50 × 0.129 + 200 × 2.4 × 10 × 0.078, in kg: the whole falsework is hauled
        "transport": Fraction("2.3214"),
        # 40 × 0.05 × 3.0959 + 20,000 × 0.0005306 + 1000 × 0.0005
        "construction": Fraction("17.3038"),
    }
    assert (made.total_tco2e, made.complete) == (Fraction("340.8252"), True)
    assert [(line.name, line.stage) for line in made.lines if line.estimate] == [("C30混凝土", "transport")]
    assert made.lines[2].working == "60 t × 2350 kg/t ÷ 5"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("橡胶支座,个,12", "no_factor"),
        ("C30混凝土面层,m2,860", "unit_differs"),
        ("混凝土,m3,10", "no_grade"),
        ("C80混凝土,m3,10", "no_such_grade"),
        ("C30/C50混凝土,m3,10", "no_such_grade"),
        ("碎石,m3,10", "unit_differs"),
        ("钢筋,t,待定", "quantity_unreadable"),
        ("钢筋,t,", "no_quantity"),
        ("钢筋,t,500kg", "two_units"),
        ("水泥,捆,3", "unit_unknown"),
        ("挖掘机,台班,3", "no_energy"),
        *(
            (f"{name},t,3", "no_factor")
            for name in ("水泥砂浆", "电焊条", "钢筋套筒", "不锈钢板", "钢板桩", "柴油发电机", "污水")
        ),
        *((f"{name},m3,3", "no_factor") for name in ("沥青混凝土", "凿除C30混凝土", "C30混凝土泵送费")),
        ("C30混凝土（利用原有）,m3,3", "not_new"),
        (",t,3", "unnamed"),
        ("光伏发电,kWh,3", "no_factor"),
    ],
)
def test_a_line_that_cannot_be_counted_is_listed_and_makes_the_total_incomplete(account, line, reason):
    made = account(f"{HEADER}\n水泥,t,10\n{line}")
    assert (made.total_tco2e, made.complete) == (Fraction("7.35"), False)
    assert [(own.reason.key, own.source.locator.row) for own in made.unmatched] == [(f"carbon.{reason}", 3)]


# Each is 100 m³ of C30 and 10 t of reinforcement: 29.5 + 23.4.
@pytest.mark.parametrize(
    "text",
    [
        '某桥材料表,,\n\n数量,品名,单位\n１００,Ｃ３０砼,ｍ３\n"10,000",螺纹钢,公斤\n制表：某,,',
        "C30混凝土,100,方\nHRB400,10,吨",
        "名称;数量\nC30混凝土;99,5 m3\nC30混凝土;0,5 m3\n钢筋;10 t",
        "项目名称,项目特征,计量单位,工程量,单价,合计\n承台,混凝土强度等级：C30,10m3,10,5,50\n钢筋制安,,t,10,6,60\n合计,,,,,110",
        f"序号,{HEADER}\n一,C30混凝土,m3,100\n1,桩基,m3,60\n2,承台,m3,40\n二,钢筋,t,10",
        f"{HEADER}\nC30混凝土,m3,60\nC30混凝土,m3,40\n,m3,100\n钢筋,t,10\n其中：HRB400,t,7",
        f"{HEADER}\nC30混凝土,m3,50\nC30混凝土,m3,30\nC30混凝土,m3,20\n钢筋,t,10",
        f"{HEADER}\nC30混凝土,m3,115\n扣除C30混凝土,m3,10\n同上,m3,(5)\n钢筋,t,10",
        f"{HEADER}\nC30混凝土面层（厚20cm）,m2,500\n钢筋,t,10",
        "部位,C30混凝土(m3),钢筋(kg)\n墩身,60,4000\n承台,40,6000\n合计,100,10000",
        "材料,单位,左幅,右幅\nC30混凝土,m3,50,50\n钢筋,t,5,5",
        "材料,单位,1号桥,2号桥\nC30混凝土,m3,—,100\n钢筋,t,5,5",
        "材料,单位,1月,2月,一季度,4月\nC30混凝土,m3,30,30,60,40\n钢筋,t,1,2,3,7",
        "材料,单位,数量,累计\nC30混凝土,m3,60,60\nC30混凝土,m3,40,100\n钢筋,t,10,",
        "部位,名称,单位,数量\n上部,钢筋,t,4\n下部,C30混凝土,m3,100\n下部,钢筋,t,6\n全桥,钢筋,t,10",
        f"上部\n{HEADER}\n钢筋,t,10\n下部\n{HEADER}\nC30砼,m3,100\n汇总\n{HEADER}\n钢筋,t,10\nC30砼,m3,100",
        f"{HEADER}\n钢筋,t,10\nHPB300,t,4\nHRB400,t,6\nC30混凝土 宽7m 厚20cm,m2,500",
        f"{HEADER}\nC30混凝土,m3,100\n钢筋,t,12\n二、扣减部分,,\n钢筋,t,2",
        "部位,标号,混凝土(m3),钢筋(t),其中HRB400钢筋(t)\n墩身,C30,100,10,8",
        "名称,数量,名称,数量\nC30混凝土,100m3,钢筋,10t",
        "Item,Description,Qty,Unit,Rate,Amount\n1,Concrete C30 in piers,100,cu.m,2,200\n2,Rebar to piers,10,tonne,3,30",
    ],
)
def test_a_bill_gives_one_total_however_it_is_laid_out(account, text):
    made = account(text)
    assert (made.total_tco2e, made.complete) == (Fraction("52.9"), True)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(range(4)), st.integers(1, 10**7)), min_size=1, max_size=8), st.randoms())
def test_the_total_is_exact_in_any_units_and_any_order_of_columns(tmp_path_factory, lines, chance: random.Random):
    # Each with its kg for one of the first unit, and the sizes of its units.
    known = [("C50混凝土", 385, {"m3": 1, "10m³": 10}), ("钢筋", 2340, {"t": 1, "kg": Fraction(1, 1000)})]
    known += [("水泥", 735, {"吨": 1}), ("用电", Fraction("0.5306"), {"度": 1, "万kWh": 10**4})]
    table, total, order = [HEADER.split(",")], 0, chance.sample(range(3), 3)
    for kind, hundredths in lines:
        name, factor, units = known[kind]
        unit = chance.choice(sorted(units))
        table.append([name, unit, f"{hundredths // 100:,}.{hundredths % 100:02}"])
        total += Fraction(hundredths, 100) * units[unit] * factor / 1000
    path = tmp_path_factory.mktemp("bill") / "bill.csv"
    path.write_bytes(comma_separated([[row[n] for n in order] for row in table], encoding="utf-8-sig"))
    assert carbon(path).total_tco2e == total


@given(st.text("0123456789,.()-万tm³e ", max_size=12))
def test_any_cell_is_an_amount_or_none(text):
    amount = amount_of(text)
    assert amount is None or (amount.value >= 0 or re.search(r"[-(]", text))


def sheets(path, **tables):
    book = openpyxl.Workbook()
    for name, text in tables.items():
        sheet = book.create_sheet(name)
        for row in rows(f"{HEADER}\n{text}"):
            sheet.append(row)
    book.save(path)
    return path


def test_a_summary_sheet_counts_once_and_one_that_disagrees_is_refused(tmp_path):
    parts = {"上部": "钢筋,t,6", "下部": "钢筋,t,4"}
    assert carbon(sheets(tmp_path / "a.xlsx", **parts)).total_tco2e == Fraction("23.4")
    assert carbon(sheets(tmp_path / "b.xlsx", 汇总="钢筋,t,10", **parts)).total_tco2e == Fraction("23.4")
    path = sheets(tmp_path / "c.xlsx", 汇总="钢筋,t,20", **parts)
    with pytest.raises(HeadworksError, match="--sheet"):
        carbon(path)
    assert carbon(path, sheets=["汇总"]).total_tco2e == Fraction("46.8")


def test_a_grade_that_the_standard_lacks_is_a_marked_estimate(account):
    made = account(f"{HEADER}\nC40混凝土,m3,100")
    assert (made.total_tco2e, made.estimated, made.lines[0].factor.year) == (34, True, 2019)


@pytest.mark.parametrize(
    ("options", "total"), [({}, "5.306"), ({"region": "四川省"}, "1.564"), ({"region": "henan", "year": 2022}, "6.058")]
)
def test_the_grid_is_the_newest_national_one_unless_another_is_asked_for(account, options, total):
    assert account(f"{HEADER}\n电,万度,1", **options).total_tco2e == Fraction(total)


def test_a_user_s_closest_factor_overrides_the_built_in_one(account):
    factors = "材料,单位,因子（kgCO2e）\n混凝土,m3,100\nC50混凝土,m3,200\nHRB500钢筋,kg,1\n柴油,L,3\n支座,个,10"
    bill = f"{HEADER}\nC30砼,m3,1\nC50砼,m3,1\nHRB500螺纹钢,t,1\nHRB400钢筋,t,1\n板式橡胶支座,个,1\n柴油,t,1"
    made = account(bill, factors)
    assert [1000 * line.tco2e for line in made.lines] == [100, 200, 1000, 2340, 10]
    assert [own.name for own in made.unmatched] == ["柴油"]


@pytest.mark.parametrize(
    ("factors", "options", "words"),
    [
        ("name,value,unit\n钢筋,约两吨,tCO2e/t", {}, "row 2.*not a number"),
        ("name,value,unit\n钢筋,2.3,t", {}, "unit of the factor"),
        ("name,value,unit\n钢筋,2,tCO2e/t\n钢筋,3,kgCO2e/kg", {}, "two different factors"),
        (None, {"region": "火星"}, "Beijing"),
        (None, {"year": 2021}, "2022, 2023"),
        (None, {"column": "审核量"}, "no column"),
    ],
)
def test_a_factor_or_an_option_that_cannot_be_used_is_named(account, factors, options, words):
    with pytest.raises(HeadworksError, match=words):
        account(f"{HEADER}\n钢筋,t,1", factors, **options)


def test_the_command_needs_no_store_and_its_json_is_as_documented(headworks):
    Path("bill.csv").write_text(STAGED, encoding="gbk")
    done = headworks("carbon", "bill.csv", "--json", "-o", "out.xlsx")
    page = (ROOT / "docs/carbon.md").read_text(encoding="utf-8")
    fields = (*done.json, *done.json["lines"][0], *done.json["unmatched"][0])
    assert [field for field in fields if f"`{field}`" not in page] == []
    assert (done.status, done.json["total_tco2e"], Path("headworks.db").exists()) == (0, 340.3252, False)
    assert openpyxl.load_workbook("out.xlsx")["未计入的项目"]["A2"].value == "人工"
    assert "Incomplete: 340.325 tCO2e counted, and 1 " in headworks("--lang", "en", "carbon", "bill.csv").out
    assert headworks("carbon", "out.xlsx", "-o", "out.xlsx").status == 2


def test_a_factor_that_fitted_no_line_is_listed(account):
    made = account(f"{HEADER}\nHRB400钢筋,t,1", "name,value,unit\n热轧带肋钢筋（甲厂）,1,tCO2e/t\n水尼,1,tCO2e/t")
    assert (made.total_tco2e, made.unused_factors) == (1, ("水尼",))


def test_rival_columns_are_not_added_for_being_lettered(account):
    with pytest.raises(HeadworksError, match=r"合同量 \| 审核量"):
        account(xlsx(rows("名称,单位,工程量,<\n^,^,合同量,审核量\n^,^,A,B\n钢筋,t,10,9")))


def test_the_real_bills_name_their_doubt_or_are_incomplete(shared):
    folder = shared / "data/quantities"
    with pytest.raises(HeadworksError, match=r"合同工程量 \| 送审工程量 \| 审核工程量"):
        carbon(folder / "cn_complex_building.xlsx")
    assert not carbon(folder / "cn_complex_building.xlsx", column="审核工程量").complete
    with pytest.raises(HeadworksError, match="sheet of measurements"):
        carbon(folder / "in_sisarama_bridge.xls")
