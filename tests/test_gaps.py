"""Nothing that a gap bears on is passed, called complete, or answered without a caution."""

from pathlib import Path

import openpyxl
import pytest

from headworks import examples
from headworks.reports.review_wording import headline
from headworks.workspace import HeadworksError, carbon, read_conditions
from tests import samples
from tests.word_xml import PICTURE, embedded, entry, p, package, referring, table

FLOOR = "1.0.1 消力池底板厚度不应小于0.6m。"
EQUATION = embedded("Equation.3")
BILL = [["名称", "单位", "数量"], ["钢筋", "t", "100"]]


@pytest.fixture
def verdicts(workspace, tmp_path):
    """Reviews a Word report against a Word standard."""

    def run(clauses, report, standard_parts=None, **parts):
        (tmp_path / "s.docx").write_bytes(package(*clauses, **standard_parts or {}))
        (tmp_path / "r.docx").write_bytes(package(*report, **parts))
        workspace.ingest(tmp_path / "s.docx", "standard")
        return {(own.clause, own.verdict) for own in workspace.review(tmp_path / "r.docx").findings}

    return run


@pytest.mark.parametrize(
    ("more", "verdict"),
    [
        (p("下游段消力池底板厚", EQUATION, "m。"), "manual"),
        (p("下游段消力池底板厚度按下式计算：") + p(EQUATION), "manual"),
        (p("主要尺寸如下。") + p(embedded("Excel.Sheet.8")), "manual"),
        (p("表2 主要尺寸") + p(PICTURE), "manual"),
        (table(["项目", "数值"], ["消力池底板厚度", "#REF!"]), "manual"),
        (p("表2 主要尺寸") + p("单位：m") + p(PICTURE), "manual"),
        (p("下游消力池底板厚度按下式计算：") + p(PICTURE) + p("计算简图"), "manual"),
        (p("下游消力池底板厚度为错误!未找到引用源。m。"), "manual"),
        (p("启闭机的功率为", EQUATION, "。"), "pass"),
        (p(PICTURE) + p("图1 消力池剖面"), "pass"),
    ],
)
def test_a_report_s_gap_takes_away_the_passes_that_it_may_bear_on(verdicts, more, verdict):
    assert verdicts([p(FLOOR)], [p("消力池底板厚0.8m。"), more]) == {("1.0.1", verdict)}


def test_a_failure_stands_beside_a_gap_but_not_with_one_in_its_own_words(verdicts):
    assert verdicts([p(FLOOR)], [p("消力池底板厚0.4m。"), p(embedded("Package"))]) == {("1.0.1", "fail")}
    assert verdicts([p(FLOOR)], [p("消力池底板厚", EQUATION, "0.4m。")]) == {("1.0.1", "manual")}


@pytest.mark.parametrize(
    ("note", "found"),
    [("下游段消力池底板厚0.5m。", {"pass", "fail"}), ("局部为0.4m。", {"manual"}), ("见附图3。", {"pass"})],
)
def test_a_report_s_footnote_is_judged_with_its_sentence(verdicts, note, found):
    judged = verdicts([p(FLOOR)], [p("消力池底板厚0.8m。", referring("footnote"))], footnotes=entry("footnote", note))
    assert {verdict for _, verdict in judged} == found


def test_so_is_a_footnote_in_markdown(review):
    assert [own.verdict for own in review(FLOOR, "消力池底板厚0.8m[^1]。\n\n[^1]: 局部为0.4m。").findings] == ["manual"]


def test_a_standard_s_footnote_may_raise_its_limit(verdicts):
    notes = {"footnotes": entry("footnote", "1级堤防的堤顶宽度不应小于8m。")}
    clause = p("3.1.1 堤顶宽度不应小于6m。", referring("footnote"))
    assert ("3.1.1", "fail") in verdicts([clause], [p("本工程为1级堤防。堤顶宽度为7m。")], notes)


@pytest.mark.parametrize("clause", [p(FLOOR) + p(EQUATION), p(FLOOR, "且不应小于", EQUATION, "。")])
def test_a_clause_with_a_gap_gives_no_pass_and_its_neighbour_does(verdicts, clause):
    found = verdicts([clause, p("1.0.2 堤顶宽度不应小于6m。")], [p("消力池底板厚0.8m。"), p("堤顶宽度为7m。")])
    assert found == {("1.0.1", "manual"), ("1.0.2", "pass")}


@pytest.mark.parametrize("opening", ["1.0.2 闸顶高程", "1.2 闸顶高程", "1.0.2"])
def test_a_clause_that_has_nothing_but_a_gap_is_left_to_a_person(verdicts, opening):
    found = verdicts([p(FLOOR), p(opening), p(PICTURE)], [p("消力池底板厚0.8m。")])
    assert found == {("1.0.1", "pass"), (opening.split()[0], "manual")}


@pytest.mark.parametrize(
    "form",
    [
        "<table><caption>{}</caption><tr><td>a</td><td>b</td></tr></table>",
        "{}\n\n<table><tr><td>a</td><td>b</td></tr></table>",
    ],
)
def test_a_caption_s_gap_is_said_once_and_its_footnote_is_read(review, form):
    made = review(FLOOR, "消力池底板厚0.8m。\n\n" + form.format("表1 尺寸（#REF!）"))
    assert [own.message.key for own in made.remarks] == ["notice.error_cell"]
    made = review(FLOOR, form.format("表1 尺寸[^1]") + "\n\n[^1]: 下游段消力池底板厚0.4m。")
    assert [own.verdict for own in made.findings] == ["fail"]


def test_a_rule_that_a_person_wrote_for_such_a_clause_can_be_passed(verdicts, workspace, tmp_path):
    verdicts([p("1.0.1 消力池底板厚度不应小于", EQUATION, "。")], [p("消力池底板厚0.8m。")])
    workspace.correct_rule({"clause": "1.0.1", "replaces": "all", "subject": "消力池底板厚度", "limit": "≥ 0.6 m"})
    assert [own.verdict for own in workspace.review(tmp_path / "r.docx").findings] == ["pass"]


def test_a_review_with_any_gap_does_not_say_that_all_is_met(review):
    made = review(FLOOR, "消力池底板厚0.8m。\n\n启闭机功率为![](a.png)。")
    assert headline(made, "en") == "Review: no failure was found, but 1 could not be checked"


def test_converter_formulas_are_judged_and_quoted_as_written(review):
    clause, report = r"消力池底板厚度不应小于 $0.6\mathrm{m}$ 。", r"消力池底板厚 $4 5 0 \mathrm { m m }$"
    (finding,) = review(f"1.0.1 {clause}", f"{report} 。").findings
    assert (finding.verdict, finding.found, finding.source.quote, finding.clause_source.quote) == (
        "fail",
        "450 mm",
        report,
        clause,
    )


def test_a_value_in_a_numbered_line_is_not_lost_as_a_heading(review):
    made = review(FLOOR, "消力池底板厚0.8m。\n\n2 下游消力池底板厚0.5m")
    assert [own.verdict for own in made.findings] == [
        "pass",
        "fail",
    ]


def test_many_notices_of_one_kind_are_counted_and_not_listed(review):
    remarks = review(FLOOR, "\n\n".join(f"第{n}段~~旧{n}~~。" for n in range(25))).remarks
    assert (len(remarks), remarks[-1].message.text("en")) == (11, "15 more place(s) are like the last")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xlsx", samples.xlsx([["部位", "钢筋（t）"], ["1号墩", 100], ["2号墩", "#REF!"]])),
        ("a.csv", samples.comma_separated(BILL) + "钢筋,t,1,200".encode()),
        ("a.csv", "名称,单位,数量,备注\n钢筋,t,100,\n钢筋,t,1,200".encode()),
        ("a.xlsx", samples.xlsx([*BILL, ["注：另有钢筋50t未列入上表。", "", ""]])),
        ("a.docx", package(table(*BILL), p(embedded("Excel.Sheet.12")))),
        ("a.docx", package(table(*BILL), p("注", referring("footnote")), footnotes=entry("footnote", "另有50t。"))),
    ],
    ids=["error", "comma", "comma before remarks", "note", "object", "footnote"],
)
def test_a_bill_with_a_gap_is_incomplete_and_says_so_once(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    account = carbon(tmp_path / name)
    assert (account.total_tco2e, account.complete, len(account.unmatched)) == (234, False, 1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "名称,单位,数量,单价\n钢筋,t,100,400,".encode()),
        ("a.csv", "名称;单位;数量\n钢筋;t;98,8\n钢筋;t;1,2".encode()),
        ("a.csv", samples.comma_separated([["名称", "规格", "单位", "数量"], ["钢筋", "8 10", "t", "100"]])),
        (
            "a.docx",
            package(p('<w:r><w:drawing><a:extent cx="900000" cy="900000"/><a:blip/></w:drawing></w:r>'), table(*BILL)),
        ),
    ],
    ids=["trailing comma", "decimal commas", "two sizes", "logo"],
)
def test_a_bill_that_only_seems_to_have_a_gap_is_complete(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    account = carbon(tmp_path / name)
    assert (account.total_tco2e, account.complete) == (234, True)


def test_a_hidden_row_is_not_counted_and_a_gap_on_a_sheet_that_was_not_chosen_does_no_harm(tmp_path):
    book = openpyxl.Workbook()
    for row in (*BILL, ["钢筋", "t", 900]):
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.create_sheet("草稿").append(["钢筋", "#REF!"])
    book.save(tmp_path / "a.xlsx")
    account = carbon(tmp_path / "a.xlsx", sheets=["Sheet"])
    assert (account.total_tco2e, account.complete, account.notices[-1].words) == (234, True, "钢筋 | t | 900")


def test_a_scheme_with_a_gap_among_its_materials_has_an_incomplete_account(workspace, tmp_path):
    for name, more in (("甲", ""), ("乙", p(embedded("Excel.Sheet.12")))):
        (tmp_path / f"{name}.docx").write_bytes(
            package(p(f"{name}河大桥施工方案"), p("主要材料用量"), table(*BILL), more)
        )
        workspace.ingest(tmp_path / f"{name}.docx")
    assert {case.name[0]: own.complete for case, own in workspace.schemes().cases} == {"甲": True, "乙": False}


def test_a_plan_and_a_response_say_when_their_document_has_a_gap(workspace, tmp_path):
    for path in examples.documents("zh").glob("青岚管理处*.md"):
        (tmp_path / path.name).write_text(path.read_text(encoding="utf-8") + "\n\n<iframe></iframe>", encoding="utf-8")
        workspace.ingest(tmp_path / path.name)
    for answer in (workspace.plan("青岚K15+500堤脚冒浑水"), workspace.respond(examples.INCIDENTS["zh"])):
        assert answer.cautions[-1].key == "notice.rests_on_a_gap"


def test_a_footnote_does_not_cut_a_plan_s_list_of_criteria(workspace, tmp_path):
    criteria = p("（1）因洪水死亡30人以上；", referring("footnote")), p("（2）转移群众1万人以上。")
    blocks = p("柳林县防汛应急预案"), p("4 应急响应"), p("4.1 Ⅰ级响应"), p("出现下列情况之一，启动Ⅰ级响应："), *criteria
    second = p("4.2 Ⅱ级响应"), p("出现下列情况之一，启动Ⅱ级响应："), p("（1）因洪水死亡10人以上。")
    (tmp_path / "a.docx").write_bytes(package(*blocks, *second, footnotes=entry("footnote", "含失踪人员")))
    (outcome,) = workspace.ingest(tmp_path / "a.docx")
    assert ([own.words for own in outcome.notices], workspace.status().facts["triggered_by"]) == (["含失踪人员"], 3)


def test_a_factor_in_words_is_refused_and_not_taken_for_a_header(tmp_path):
    rows = [["名称", "数值", "单位"], ["水泥", "700", "kgCO2e/t"], ["钢筋", "待厂家提供", "kgCO2e/t"]]
    (tmp_path / "f.csv").write_bytes(samples.comma_separated(rows))
    with pytest.raises(HeadworksError, match="“待厂家提供” of “钢筋” is not a number"):
        carbon(examples.bill("zh"), factors=tmp_path / "f.csv")


def test_a_factor_file_s_unused_rows_and_columns_are_said(tmp_path):
    rows = [["名称", "因子", "单位", "回收率"], ["钢筋", "2000", "kgCO2e/t", "30%"], ["钢绞线"]]
    (tmp_path / "f.csv").write_bytes(samples.comma_separated(rows))
    (tmp_path / "a.csv").write_bytes(samples.comma_separated(BILL))
    account = carbon(tmp_path / "a.csv", factors=tmp_path / "f.csv")
    assert (account.total_tco2e, [own.message.text("en") for own in account.notices]) == (
        200,
        [
            "f.csv table 1 of the file, row 3: “钢绞线” has no part in any factor",
            "f.csv table 1 of the file, row 2, column 4: “回收率 | 30%” has no part in any factor",
        ],
    )


@pytest.mark.parametrize(
    ("rows", "conditions", "said"),
    [
        ([["坝高", "35", "m"]], {"坝高": "35m"}, []),
        ([["序号", "条件", "取值", "备注"], ["1", "级别", "3级", "下游为1级"]], {"级别": "3级"}, ["1 | 下游为1级"]),
        ([["条件", "取值", "条件", "取值"], ["级别", "3级", "严寒地区", "是"]], {"级别": "3级", "严寒地区": True}, []),
        ([["级别", "3级"], ["名称", "柳林闸"]], {"级别": "3级", "名称": "柳林闸"}, []),
    ],
)
def test_no_cell_of_a_file_of_conditions_is_passed_over_unsaid(tmp_path, rows, conditions, said):
    (tmp_path / "c.csv").write_bytes(samples.comma_separated(rows))
    found = read_conditions(tmp_path / "c.csv")
    assert (found, [own.text("en").split("“")[1].partition("”")[0] for own in found.remarks]) == (conditions, said)


def test_a_review_repeats_what_its_conditions_left_out_and_refuses_those_with_a_gap(workspace, standard, tmp_path):
    standard("1.0.1 1级堤防的堤顶宽度不应小于8m。")
    (tmp_path / "r.txt").write_text("堤顶宽度为7m。", encoding="utf-8")
    (path := tmp_path / "c.csv").write_text("级别,3级,下游为1级", encoding="utf-8")
    assert "下游为1级" in workspace.review(tmp_path / "r.txt", conditions=read_conditions(path)).remarks[
        0
    ].message.text("en")
    path.write_text("级别,#N/A", encoding="utf-8")
    with pytest.raises(HeadworksError, match="#N/A"):
        read_conditions(path)


def test_ingest_names_each_kind_and_asks_about_a_report_that_reads_like_a_standard(headworks):
    Path("a.md").write_text(f"# 柳林闸初步设计报告 第一册\n\n{FLOOR}", encoding="utf-8")
    Path("b.md").write_text(f"# 水闸设计规定\n\n{FLOOR}", encoding="utf-8")
    done = headworks("--lang", "en", "ingest", "a.md", "b.md")
    assert (
        done.status,
        "b.md  (read as: standard)" in done.out,
        "Is it one? If so, add --as standard" in done.err,
    ) == (1, True, True)
    assert headworks("ingest", "a.md", "--as", "standard").status == 0


def test_a_real_operating_plan_and_a_long_report_are_not_taken_for_bridge_schemes(workspace, shared):
    files = [*shared.glob("data/operators/*调度运用计划.md"), shared / "cases/reports/earth-dam/report.md"]
    assert [outcome.cause.key for outcome in workspace.ingest(files)] == ["error.unsure_kind"] * 2


def test_a_linked_folder_is_named_unless_it_is_read_anyway(workspace, tmp_path):
    samples.manual(tmp_path / "in/own")
    samples.manual(tmp_path / "other", office="杨林管理处")
    (tmp_path / "in/link").symlink_to("../other")
    (tmp_path / "in/loop").symlink_to(".")
    found = {Path(own.file).name: own.cause and own.cause.key for own in workspace.ingest(tmp_path / "in")}
    assert found == {"link": "error.linked_folder", "柳林管理处.html": None}
    assert [own.result for own in workspace.ingest(tmp_path / "in/link")] == ["added"]
