import re
from fractions import Fraction
from pathlib import Path

import docx
import openpyxl
import pytest

from headworks import examples
from headworks.workspace import HeadworksError

ROOT = Path(__file__).parents[1]
HEADER = "方案名称,施工方法,跨径,桥面面积,封航天数,施工环境,机械设备,材料\n"
# For a square metre of deck: 1170 kg, 585 kg, and 234 kg with the strand left out.
LAUNCH = "甲,顶推,100,200,20,航道、汛期,千斤顶,钢筋100t\n"
FLOAT = "乙,浮吊,80,4000,95,航道,浮吊,钢筋1000t\n"
PARTIAL = "丙,挂篮,50,1000,,航道,挂篮,钢筋100t；钢绞线50t\n"
RIVER = {"span_m": 100, "environment": ["通航"]}


@pytest.fixture
def library(workspace, tmp_path):
    def ingest(*rows, name="cases.csv"):
        (path := tmp_path / name).write_text(HEADER + "".join(rows), encoding="utf-8-sig")
        workspace.ingest(path)
        return workspace.recommend

    return ingest


def ranked(comparison):
    return [(own.name, own.similarity) for own in comparison.recommendations]


def reasons(comparison):
    return {own.name: [reason.key.split(".")[1] for reason in own.reasons] for own in comparison.excluded}


def test_a_cap_excludes_by_the_square_metre_and_not_by_the_total(library):
    recommend = library(LAUNCH, FLOAT)
    # (3 × 1 + 1.5 × 80/100) ÷ 4.5
    assert ranked(recommend(RIVER)) == [("甲", 1), ("乙", 0.9333)]
    capped = recommend(RIVER | {"max_carbon_kg_m2": 1000, "deck_area_m2": 2000})
    (only,) = capped.recommendations
    assert (only.name, only.carbon_tco2e, only.carbon_kg_m2, only.scaled_tco2e, only.cap) == (
        "乙",
        2340,
        585,
        1170,
        "within",
    )
    assert (reasons(capped), capped.cautions[0].key) == ({"甲": ["over_cap"]}, "compare.cap_decides")
    assert len(recommend(RIVER | {"max_carbon_kg_m2": 1170}).recommendations) == 2


def test_an_incomplete_total_is_unknown_below_the_cap_and_excluded_above_it(library):
    recommend = library(PARTIAL)
    (own,) = recommend(RIVER | {"max_carbon_kg_m2": 300}).recommendations
    assert (own.cap, own.carbon_complete, own.carbon_kg_m2) == ("unknown", False, 234)
    assert reasons(recommend(RIVER | {"max_carbon_kg_m2": 200})) == {"丙": ["already_over_cap"]}


def test_a_weight_on_carbon_changes_the_order_and_an_incomplete_total_earns_nothing(library):
    comparison = library(LAUNCH, FLOAT, PARTIAL)(RIVER | {"weights": {"carbon": 1.5}})
    # (3 + 1.2 + 1.5) ÷ 6; (3 + 1.5 + 1.5 × 585/1170) ÷ 6; (3 + 0.75 + 0) ÷ 6
    assert ranked(comparison) == [("乙", 0.95), ("甲", 0.875), ("丙", 0.625)]
    assert comparison.least_carbon is None


def test_a_user_s_factor_completes_a_case(library, tmp_path):
    (tmp_path / "f.csv").write_text("name,value,unit\nstrand,2,tCO2e/t")
    (project := tmp_path / "p.toml").write_text('span_m = 50\nfactors = "f.csv"\nmax_carbon_kg_m2 = 400')
    recommend = library(PARTIAL)
    assert not recommend(RIVER).recommendations[0].carbon_complete
    assert [(own.carbon_kg_m2, own.cap) for own in recommend(project).recommendations] == [(334, "within")]


def test_schemes_of_one_method_are_told_apart_by_site_and_span(library):
    rows = ("山,挂篮,160,,,峡谷、溶洞,塔吊,\n", "江,挂篮,150,,,航道,塔吊,\n", "沟,挂篮,100,,,冲沟、溶洞,塔吊,\n")
    project = {"span_m": 150, "environment": ["深谷"], "geology": ["岩溶"], "machinery": ["塔式起重机"]}
    # (3 + 2 + 1.5 × 150/160) ÷ 6.5; (3 + 2 + 1) ÷ 6.5; (0 + 2 + 1.5) ÷ 6.5
    assert ranked(library(*rows)(project)) == [("山", 0.9856), ("沟", 0.9231), ("江", 0.5385)]


def test_a_denial_matches_a_denial_and_not_what_it_denies(library):
    recommend = library(LAUNCH, "丁,顶推,100,,,无通航要求,,\n", "戊,顶推,100,,,山区,,\n")
    assert ranked(recommend({"environment": ["不通航"], "threshold": 0})) == [("丁", 1), ("戊", 0.5), ("甲", 0)]
    assert ranked(recommend({"environment": ["通航"]})) == [("甲", 1)]


def test_an_unrelated_case_moves_no_score_and_nothing_like_the_project_gives_nothing(library):
    project = RIVER | {"weights": {"carbon": 1}}
    before = ranked(library(LAUNCH, FLOAT)(project))
    recommend = library("己,沉井,1800,9000,,沙漠,吸泥机,钢筋1t\n", name="more.csv")
    assert ranked(recommend(project)) == before
    assert recommend({"span_m": 100, "environment": ["月球表面"]}).recommendations == ()


def test_the_paper_s_equations_are_exact(library):
    project = {"measure": "paper", "span_m": 90, "environment": ["航道", "深水"], "method": "顶推", "threshold": 0}
    scores = {own.name: own.by_dimension for own in library(LAUNCH, FLOAT, PARTIAL)(project).recommendations}
    empty = {"organizations": 1, "members": 1, "risks": 1, "machinery": 0, "materials": 0}
    # One name shared of three; and 1 − 10/40.
    assert scores["甲"] == empty | {"environment": 0.3333, "span": 0.75, "method": 1}
    assert scores["丙"] == empty | {"environment": 0.5, "span": 0, "method": 0}


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({"max_closure_days": 30}, {"乙": ["over_limit"]}),
        ({"span_m": 300}, {"甲": ["span_outside"]}),
        ({"exclude_methods": ["incremental launching"]}, {"甲": ["excluded_method"]}),
        ({"part": "基础"}, {name: ["other_part"] for name in "甲乙丙"}),
    ],
)
def test_an_excluded_case_says_why(library, limits, expected):
    assert reasons(library(LAUNCH, FLOAT, PARTIAL)(RIVER | limits)) == expected


def test_a_limit_that_a_case_has_no_figure_for_is_unchecked(library):
    (own,) = library(PARTIAL)(RIVER | {"max_closure_days": 0}).recommendations
    assert own.cautions[0].text("en") == "Closure (days) is unknown, and could not be checked"


def test_an_order_that_a_fifth_of_one_factor_would_upset_is_not_called_stable(library):
    assert library(LAUNCH, FLOAT)(RIVER).sensitivity.stable
    # 590 kg of concrete beside 585 of steel.
    close = library(FLOAT, "庚,挂篮,80,1000,,航道,,C30混凝土2000m3\n")(RIVER).sensitivity
    assert (close.stable, "rcing bar +20%" in close.upset.text("en")) == (False, True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("spann = 3", "“spann” is unknown.*span_m, .*environment"),
        ("span_m = 3\n[weights]\ncarbon = -1", r"weights.carbon cannot be negative \(-1\)"),
        ("span_m = 3\n[weights]\ncolour = 1", "weights.colour.*environment"),
        ("[weights]\ncarbon = 1\nrisks = 1\ntop = 3", r"“top” stands below \[weights\]"),
        ('span_m = "很大"', "“很大” is no usable number for span_m"),
        ("span_m = nan", "no usable number"),
        ("span_m = 120m", "“span_m = 120m” is not valid TOML"),
        ("environment = [1]", "list of texts"),
        ('part = "屋顶"', "superstructure, substructure"),
        ("top = 3", "nothing to compare"),
    ],
)
def test_a_fault_in_a_project_file_is_named(library, tmp_path, text, words):
    (path := tmp_path / "p.toml").write_text(text, encoding="utf-8-sig")
    with pytest.raises(HeadworksError, match=words):
        library(LAUNCH)(path)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_an_adopted_scheme_is_edited_and_kept_as_a_new_case(headworks, language):
    headworks("ingest", examples.documents(language))
    name = {"zh": "芦花河", "en": "Reed River"}[language]
    before = headworks("schemes", "show", name, "--json").json
    assert headworks("--lang", language, "schemes", "adopt", name, "-o", "new.xlsx").status == 0
    book = openpyxl.load_workbook("new.xlsx")
    book.worksheets[0]["A2"], book.worksheets[1]["D4"] = "新桥", 250
    book.save("new.xlsx")
    assert headworks("schemes", "adopt", name, "-o", "new.xlsx", "--json").json["error"]["code"] == "exists"
    assert headworks("ingest", "new.xlsx", "--json").json["files"][0]["notices"] == []
    after = headworks("schemes", "show", "新桥", "--json").json
    kept = (
        "method",
        "part",
        "span_m",
        "deck_area_m2",
        "closure_days",
        "cost_yuan",
        "environment",
        "machinery",
        "steps",
    )
    assert [after[field] for field in kept] == [before[field] for field in kept]
    # 1,000 m³ less of C30.
    assert Fraction(str(before["carbon_tco2e"])) - Fraction(str(after["carbon_tco2e"])) == 295


def test_the_demo_s_cap_changes_the_winner_and_its_json_is_as_documented(headworks):
    comparison = headworks("demo", "--only", "schemes", "--json").json
    first, page = comparison["recommendations"][0], (ROOT / "docs/schemes.md").read_text(encoding="utf-8")
    assert "浮吊" in first["method"]
    assert re.match("若没有碳排放上限.*顶推", comparison["cautions"][0]["text"])
    assert [field for field in (*comparison, *first) if f"`{field}`" not in page] == []


def test_a_project_may_be_typed_with_chinese_punctuation(library, tmp_path):
    (path := tmp_path / "p.toml").write_text("environment ＝ 【“航道”，“汛期”】\r\nspan_m = 100", encoding="gbk")
    assert ranked(library(LAUNCH)(path)) == [("甲", 1)]


def test_the_documented_project_files_are_valid(canal, tmp_path):
    for page in ("schemes.md", "guide.zh.md"):
        text = re.search(r"```toml\n(part.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)[1]
        (path := tmp_path / "p.toml").write_text(text, encoding="utf-8")
        assert canal.recommend(path).project.weights["carbon"] == 2


def test_the_comparison_has_its_chart_in_each_format_and_a_name_stays_text(headworks, browser):
    name = "=1+1<script>"
    Path("cases.csv").write_text(HEADER + LAUNCH.replace("甲", name) + PARTIAL, encoding="utf-8-sig")
    Path("p.toml").write_text('environment = ["航道"]', encoding="utf-8-sig")
    headworks("ingest", "cases.csv")
    assert {
        headworks("schemes", "recommend", "p.toml", "-o", f"t.{kind}").status for kind in ("html", "docx", "xlsx")
    } == {0}
    page = browser.new_page()
    page.goto(Path("t.html").resolve().as_uri())
    widths = [page.locator(f"g:has(title:text('生产 {kg}')) rect").bounding_box()["width"] for kg in ("1,170", "234")]
    assert (round(widths[0] / widths[1]), name in page.inner_text("h1")) == (5, True)
    assert "234.0（不完整）" in [cell.text for row in docx.Document("t.docx").tables[0].rows for cell in row.cells]
    book = openpyxl.load_workbook("t.xlsx")
    assert (book.worksheets[0]["B2"].value, book.worksheets[0]["B2"].data_type) == (name, "s")
    assert len(book["碳排放"]._charts) == 1
