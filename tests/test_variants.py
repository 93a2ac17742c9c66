"""The same documents, as other people and programs save them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from opencc import OpenCC
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from headworks import examples
from headworks.documents.reading import read_document
from headworks.messages import HeadworksError
from headworks.text.folding import fold
from headworks.workspace import Workspace, carbon
from tests import samples

NOTE = "青岚K15+500堤脚冒浑水"
WIDE = str.maketrans("0123456789.+%()KCm", "０１２３４５６７８９．＋％（）ＫＣｍ")
ROWS = [["名称", "单位", "数量"], ["钢筋", "t", "10"]]


def answers(folder, spelt=str, encoding="utf-8"):
    def saved(path):
        (folder / path.name).write_text(spelt(path.read_text(encoding="utf-8")), encoding=encoding, newline="\r\n")
        return folder / path.name

    folder.mkdir()
    with Workspace(folder / "store.db") as workspace:
        workspace.ingest([saved(path) for path in examples.documents("zh").iterdir()])
        plan, facts = workspace.plan(spelt(NOTE)), [own for own in workspace.export() if own["type"] == "fact"]
        lines = {path.name: path.read_text(encoding=encoding) for path in folder.glob("*.md")}
        return (
            (fold(plan.event), plan.risk_value, [fold(own.text) for own in plan.measures], workspace.status().facts),
            [own.level for own in workspace.respond(spelt(examples.INCIDENTS["zh"])).plans],
            [own.verdict for own in workspace.review(saved(examples.report("zh"))).findings],
            [own.carbon_tco2e for own in workspace.recommend(examples.project("zh")).recommendations],
            carbon(saved(examples.bill("zh"))).total_tco2e,
            # Whatever the spelling, a quote is the file's own.
            all(
                s["quote"].split("\n")[0] in lines.get(s["document"], s["quote"]) for s in (f["source"] for f in facts)
            ),
        )


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return answers(tmp_path_factory.mktemp("plain") / "in")


@pytest.mark.parametrize(
    ("spelt", "encoding"),
    [
        (str, "gb18030"),
        (str, "utf-16"),
        (OpenCC("s2t").convert, "utf-8-sig"),
        (lambda text: text.translate(WIDE), "utf-8"),
    ],
    ids=["gbk", "utf-16", "traditional", "full-width"],
)
def test_every_question_has_the_same_answer_in_another_encoding_or_spelling(plain, tmp_path, spelt, encoding):
    assert (answers(tmp_path / "in", spelt, encoding), plain[-1]) == (plain, True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xls", samples.xlsx(ROWS)),
        ("a.xlsx", samples.xls(ROWS)),
        ("a.et", samples.xls(ROWS)),
        ("a.csv", samples.xlsx(ROWS)),
        ("a.doc", samples.word(ROWS)),
        ("a", samples.word(ROWS)),
        ("a.xls", samples.html(ROWS)),
        ("a.xls", "名称\t单位\t数量\n钢筋\tt\t10\n".encode("utf-16")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_with_the_wrong_extension_is_read_as_what_it_is(name, content):
    assert [[c.text for c in row.values()] for row in read_document(name, content).tables[0].grid.values()] == ROWS


@pytest.mark.parametrize(("content", "real"), [(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "png"), (b"Rar!\x1a\x07\0\0", "rar")])
def test_any_other_file_has_its_real_type_named(content, real):
    with pytest.raises(HeadworksError, match=f"really a .{real} file"):
        read_document("a.pdf", content)


def test_a_workbook_s_cell_is_read_as_it_is_shown_and_a_formula_with_no_result_is_said():
    book = openpyxl.Workbook()
    raised = CellRichText("3.5×10", TextBlock(InlineFont(vertAlign="superscript"), "4"))
    book.active.append([15040, 0.925, 3, 1234.5678, raised, "=A1"])
    for cell, pattern in zip(book.active[1], ('"K"0"+"000', "0%", '0"级"', "#,##0.00"), strict=False):
        cell.number_format = pattern
    document = read_document("a.xlsx", samples.saved(book.save))
    assert [cell.text for cell in document.tables[0].cells] == ["K15+040", "92.5%", "3级", "1234.5678", "3.5×10⁴"]
    assert [own.message.key for own in document.gaps] == ["notice.unworked_formulas"]


@pytest.mark.parametrize("locale", ["C", "zh_CN.GBK"])
def test_chinese_paths_and_words_work_under_another_locale(tmp_path, locale):
    encoding = "utf-8" if locale == "C" else "gbk"
    if locale != "C":
        if not Path("/usr/share/i18n/locales/zh_CN").exists():
            pytest.skip("the system has no source for a Chinese locale")
        subprocess.run(["localedef", "-i", "zh_CN", "-f", "GBK", tmp_path / locale], check=True)
    settings = {"LC_ALL": locale, "LOCPATH": str(tmp_path), "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    def run(*arguments):
        command = [
            sys.executable,
            "-m",
            "headworks",
            *(own.encode(encoding) for own in ("--store", "库.db", *arguments)),
        ]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | settings, capture_output=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    (folder := tmp_path / os.fsdecode("手册".encode(encoding))).mkdir()
    shutil.copy(examples.documents("zh") / "青岚管理处风险手册.md", folder / os.fsdecode("青岚.md".encode(encoding)))
    assert "青岚.md" in run("ingest", "手册")
    plan = json.loads(run("plan", NOTE, "--office", "青岚", "--json", "-o", "预案.docx"))
    assert (plan["event"], plan["measures"][0]["source"]["document"]) == ("渗流破坏", "青岚.md")
    assert "青岚.md" in run("remove", "手册/青岚.md")
    assert "预案.docx".encode(encoding) in os.listdir(bytes(tmp_path))  # noqa: PTH208
