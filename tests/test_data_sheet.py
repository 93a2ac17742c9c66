import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headworks.compliance.sheet.amounts import amounts_in
from headworks.compliance.sheet.data_sheet import read_sheet
from headworks.compliance.sheet.structures import Roster, names_in
from headworks.compliance.sheet.windows import windows
from headworks.documents.reading import read_document
from headworks.reading.tokens import tokens


def sheet_of(*texts):
    return read_sheet([read_document(f"{n}.md", text.encode()) for n, text in enumerate(texts)])


def rows(text, *fields):
    return [(str(own.quantity), *(getattr(own, field) for field in fields)) for own in sheet_of(text).values]


def table(*lines):
    header, *body = (f"| {line.replace(',', ' | ')} |" for line in lines)
    return "\n".join((header, "|---" * (lines[0].count(",") + 1) + "|", *body)) + "\n\n"


TWO_DAMS = "## 1 主坝\n\n主坝最大坝高62.5m。\n\n## 2 副坝\n\n副坝最大坝高18m。\n\n## 3 成果\n\n"


def test_each_value_of_the_prose_has_its_structure_parameter_and_standing():
    text = "主坝坝顶宽8.0m，副坝坝顶宽5.5m。\n\n原消力池宽12m。\n\n副坝抗滑稳定安全系数为1.35，大于允许值1.30。"
    assert rows(text, "structure", "parameter", "is_adopted") == [
        ("8 m", "主坝", "width", True),
        ("5.5 m", "副坝", "width", True),
        ("12 m", "", "width", False),
        ("1.35", "副坝", "safety_factor", True),
        ("1.3", "副坝", "safety_factor", False),
    ]


def test_a_row_that_heads_a_group_gives_its_structure_and_grade_to_the_rows_under_it():
    text = TWO_DAMS + table(
        "序号,名称,单位,数量,备注", "一,主坝,,,2级", "1,坝顶宽度,m,8,", "二,副坝,,,3级", "1,坝顶宽度,m,6,"
    )
    assert rows(text, "structure", "parameter")[2:] == [
        ("2级", "主坝", "grade"),
        ("8 m", "主坝", "width"),
        ("3级", "副坝", "grade"),
        ("6 m", "副坝", "width"),
    ]


@pytest.mark.parametrize(
    "continued",
    ["续表1\n\n" + table("坝别,工况,上游坡K", "副坝,地震,1.18"), "表1（续）\n\n" + table("副坝,地震,1.18")],
)
def test_a_continued_table_has_the_caption_and_the_headers_of_its_first_part(continued):
    text = TWO_DAMS + "表1 坝坡抗滑稳定计算成果\n\n" + table("坝别,工况,上游坡K", "主坝,施工期,1.52") + continued
    assert rows(text, "structure", "parameter", "case", "standing")[2:] == [
        ("1.52", "主坝", "safety_factor", "施工期", "computed"),
        ("1.18", "副坝", "safety_factor", "地震", "computed"),
    ]


def test_a_table_of_allowable_values_is_not_the_design():
    text = "表2 抗滑稳定安全系数允许值\n\n" + table("荷载组合,2级", "基本组合,1.30")
    assert rows(text, "standing", "case") == [("1.3", "allowable", "基本组合")]


@pytest.mark.parametrize("choice", ["经比较，推荐方案二。", "经比较，选定面板坝。"])
def test_the_options_that_a_report_does_not_choose_are_rejected(choice):
    text = "表3 坝型比较\n\n" + table("项目,方案一：心墙坝,方案二：面板坝", "坝顶宽度（m）,8,7") + choice
    assert rows(text, "standing") == [("8 m", "rejected"), ("7 m", "design")]


def test_options_of_which_none_is_chosen_are_not_sure():
    text = "表3 坝型比较\n\n" + table("项目,方案一,方案二", "坝顶宽度（m）,8,7")
    assert [own.certainty < 0.6 for own in sheet_of(text).values] == [True, True]


def test_a_column_for_a_material_is_of_the_part_that_it_is_used_in():
    text = TWO_DAMS + table("项目,单位,甲料场,乙料场", "用途,,主坝心墙,不采用", "渗透系数,cm/s,2×10⁻⁶,5×10⁻⁴")
    assert rows(text, "structure", "owners", "standing")[2:] == [
        ("0.000002 cm/s", "主坝", ("心墙",), "design"),
        ("0.0005 cm/s", "", (), "rejected"),
    ]


def test_the_shorthand_of_a_cell_is_spelt_out():
    text = table("位置,截面（mm）,纵筋,箍筋", "中柱,500×600,12Φ22,Φ10@100")
    assert rows(text, "parameter") == [
        ("500 mm", "width"),
        ("600 mm", "height"),
        ("12", "count"),
        ("22 mm", "diameter"),
        ("10 mm", "diameter"),
        ("100 mm", "spacing"),
    ]


def test_the_files_of_a_report_share_their_structures():
    sheet = sheet_of(TWO_DAMS, table("坝别,坝顶宽度/m", "副坝,6"))
    assert [(own.place.file, own.structure, str(own.quantity)) for own in sheet.values][-1] == (1, "副坝", "6 m")


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("左、右岸堤防", ("左岸堤防", "右岸堤防")),
        ("1、2号桥", ("1号桥", "2号桥")),
        ("1 号副坝", ("1号副坝",)),
        ("鹿鸣水库大坝", ("大坝",)),
        ("the new east levee", ("east levee",)),
        ("老桥", ()),
    ],
)
def test_the_names_in_a_list_are_spelt_out(words, names):
    assert names_in(words) == names


def test_a_short_name_is_the_one_structure_that_it_fits_and_a_number_keeps_two_apart():
    roster = Roster({"进场交通桥": 5, "交通桥": 3, "1号坝": 4, "11号坝": 2, "大坝": 9})
    assert roster.types == {"进场交通桥": "bridge", "1号坝": "dam", "11号坝": "dam"}
    assert (roster.meant_by("本桥"), roster.meant_by("大坝"), roster.meant_by("大坝", ["11号坝"])) == (
        ["进场交通桥"],
        [],
        ["11号坝"],
    )
    assert roster.meant_by("两坝") == ["1号坝", "11号坝"]


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from(["底板厚0.5m", "，", "。", "；", "crest ", "3×16m", "、", "\n", "Φ12@150"]), max_size=400)
)
def test_every_token_of_a_paragraph_is_read_in_exactly_one_window(pieces):
    text = "".join(pieces)
    found = list(windows(text, ["1 主坝"]))
    assert [token for own in found for token in own.tokens[own.first :]] == tokens(text)
    assert all(len(own.tokens) < 300 for own in found)


@settings(max_examples=20)
@given(st.text("坝顶宽高程厚不设主副，。、为0123456789.m:×@Φ%|-\n#", max_size=120))
def test_every_value_is_a_number_that_the_text_has(text):
    for value in sheet_of(f"报告\n\n{text}").values:
        assert value.written in value.quote.words
        assert amounts_in(value.written) or value.parameter in ("grade", "类", "等")
