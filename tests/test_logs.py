"""Patrol logs as offices keep them."""

import json
from pathlib import Path

import openpyxl
import pytest
from openpyxl.comments import Comment

from headworks import examples
from headworks.workspace import HeadworksError, read_notes
from tests import samples
from tests.word_xml import PICTURE, embedded, entry, p, package, referring, table

HEADER = ["桩号", "渗水", "管涌", "巡查情况"]


@pytest.fixture
def log(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content)
        return read_notes(tmp_path / name)

    return read


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        ([HEADER, ["K15+500", "有", "无", "其余正常"]], "K15+500，渗水：有。无管涌。其余正常"),
        ([HEADER, ["K15+500", "轻微", "/", ""]], "K15+500，渗水：轻微"),
        ([HEADER, ["K15+500", "☑有 ☐无", "有☐ 无☑", ""]], "K15+500，渗水：有。无管涌。"),
        ([["桩号", "是否渗水", "闸门是否完好"], ["K15+500", "是", "否"]], "K15+500，渗水：有。闸门不完好。"),
        (
            [["桩号", "渗水", "<", "管涌", "<"], ["^", "有", "无", "有", "无"], ["K15+500", "√", "", "", "√"]],
            "K15+500，渗水：有。无管涌。",
        ),
        ([["桩号", "险情", "<"], ["^", "渗水", "管涌"], ["K15+500", "无", "有"]], "K15+500，无渗水。管涌：有。"),
        ([["桩号", "检查项目", "检查结果"], ["K15+500", "渗水", "有"]], "K15+500，渗水：有。"),
        ([["桩号", "巡查情况", "备注"], ["K15+500", "堤脚渗水", "无"]], "K15+500，堤脚渗水，无"),
        ([HEADER, ["K15+500", "否", "是", "正常"]], "K15+500，无渗水。管涌：有。正常"),
        ([["位置", "无渗水", "无管涌"], ["K15+500", "是", "否"]], "K15+500，无渗水。无管涌：否。"),
        (
            [["桩号", "渗水是否已处理", "水位", "是否正常"], ["K15+500", "否", "3.5", "√"]],
            "K15+500，渗水是否已处理：否。水位3.5，正常。",
        ),
        ([["Chainage", "Seepage", "Cracks"], ["K15+500", "Yes", "No"]], "K15+500，Seepage: yes。no Cracks。"),
    ],
)
@pytest.mark.parametrize(("name", "build"), [("a.csv", samples.comma_separated), ("a.docx", samples.word)])
def test_a_checklist_s_answers_are_read_with_their_headers(log, rows, note, name, build):
    assert log(name, build(rows)) == [note]


@pytest.mark.parametrize(
    ("answers", "status"),
    [(("有", "有"), "ok"), (("无", "无"), "all_clear"), (("正常", "否"), "all_clear"), (("√", "无"), "ok")],
)
@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.txt", "\t"), ("a.txt", ",")])
def test_a_checklist_is_all_clear_only_if_it_denies_each_trouble(canal, log, answers, status, name, separator):
    (note,) = log(name, samples.comma_separated([HEADER, ["青岚K15+500", *answers, "其余正常"]], separator=separator))
    assert canal.plan(note).status == status


@pytest.mark.parametrize("said", ["有，有", "闸门：×", "闸门完好：否", "☑ ☐", "\ufffd", "won¡¯t"])
def test_an_answer_with_no_question_or_a_gap_bars_an_all_clear(canal, said):
    assert canal.plan(f"青岚K15+500，{said}，其余正常").status != "all_clear"


def test_a_word_log_keeps_its_paragraphs_beside_a_table_and_says_what_is_no_note(log):
    blocks = "# 巡查日志", "K15+500堤脚冒浑水", "2 启闭机电机烧了", [["巡查人", "甲"]]
    notes = log("a.docx", samples.word(*blocks))
    assert (notes, [own.words for own in notes.notices]) == (list(blocks[1:3]), ["巡查日志", "巡查人，甲"])


def test_a_row_above_the_header_is_a_note_and_the_columns_that_are_no_part_of_one_are_said(log):
    rows = [["K15+100有裂缝"], ["序号", "桩号", "巡查情况", "巡查人"], ["1", "K15+500", "正常", "甲"]]
    notes = log("a.csv", samples.comma_separated(rows))
    assert (notes, [own.words for own in notes.notices]) == (["K15+100有裂缝", "K15+500，正常"], ["序号 | 巡查人"])


def test_a_note_that_ends_as_a_title_does_is_a_note(log):
    assert log("a.docx", samples.word("K15+500发现管涌已记入台账")) == ["K15+500发现管涌已记入台账"]


def test_a_second_form_on_a_sheet_has_its_own_header(log):
    rows = [["桩号", "渗水"], ["K15+500", "无"], ["桩号", "管涌"], ["K15+800", "有"]]
    assert log("a.csv", samples.comma_separated(rows)) == ["K15+500，无渗水。", "K15+800，管涌：有。"]


def test_a_note_takes_in_its_footnote_and_its_comment(log):
    book = openpyxl.Workbook()
    for row in (["桩号", "巡查情况"], ["K15+500", "正常"]):
        book.active.append(row)
    book.active["B2"].comment = Comment("堤脚渗水", "")
    word = package(p("K15+500，正常", referring("footnote")), footnotes=entry("footnote", "堤脚渗水"))
    assert log("a.xlsx", samples.saved(book.save)) == log("a.docx", word) == ["K15+500，正常，堤脚渗水"]


def test_a_note_with_a_gap_is_not_all_clear_and_the_command_says_why(headworks):
    headworks("ingest", examples.documents("zh"))
    Path("a.docx").write_bytes(package(p("K15+500一切正常"), p(PICTURE), p("K15+800一切正常")))
    done = headworks("--lang", "en", "plan", "--from", "a.docx", "--json")
    assert [json.loads(line)["status"] for line in done.out.splitlines()] == ["no_match", "all_clear"]
    assert (done.status, "paragraph 1: a picture" in done.err) == (1, True)


def test_a_log_with_a_gap_that_may_hold_anything_is_refused(log):
    with pytest.raises(HeadworksError, match="embedded"):
        log("a.docx", package(table(["K15+500", "正常"]), p(embedded("Excel.Sheet.12"))))


@pytest.mark.parametrize("note", ["Seepage. No cracks.", "Seepage, no cracks.", "Debris: yes. No cracks."])
def test_the_denial_of_one_trouble_does_not_clear_the_one_before_it(english_canal, note):
    assert english_canal.plan(f"K15+500 {note} Otherwise normal").status != "all_clear"
