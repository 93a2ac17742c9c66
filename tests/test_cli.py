import json
import os
import re
import string
import subprocess
import sys
from pathlib import Path

import pytest

from headworks import examples
from headworks.cli.arguments import parser
from headworks.messages import catalogue
from tests import samples

ROOT = Path(__file__).parents[1]
NOTE = "青岚K15+500堤脚冒浑水"


@pytest.fixture
def ingested(headworks):
    assert headworks("ingest", examples.documents("zh")).status == 0
    return headworks


def in_a_process(*arguments, **settings):
    command = [sys.executable, "-m", "headworks", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | settings, check=False)


@pytest.mark.parametrize(
    ("language", "words"),
    [("zh", ["应急预案：渗流破坏", "虚构"]), ("en", ["Emergency plan: Seepage failure", "fictional"])],
)
def test_the_demo_shows_a_plan_and_leaves_nothing_behind(headworks, tmp_path, language, words):
    done = headworks("--lang", language, "demo")
    assert (done.status, [word for word in words if word not in done.out], list(tmp_path.iterdir())) == (0, [], [])


def test_a_plan_as_json_has_the_documented_fields(ingested):
    plan = ingested("plan", NOTE, "--json").json
    assert (plan["status"], plan["event"], plan["risk_value"], plan["risk_level"]) == ("ok", "渗流破坏", 9.6, "III")
    assert plan["mentions"][0] == {"type": "office", "text": "青岚", "start": 0, "end": 2}
    source = plan["measures"][0]["source"]
    assert (source["document"], source["locator"]) == ("青岚管理处风险手册.md", "表3-4（全文第5张表），第2行，第3列")
    assert [field for field in plan if f"`{field}`" not in (ROOT / "docs/plan.md").read_text(encoding="utf-8")] == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "青岚K15+500，堤脚冒浑水\r\n\r\n芦花河渡槽正常\r\n".encode("gbk")),
        ("a.csv", "青岚K15+500，堤脚冒浑水\n芦花河渡槽正常\n".encode()),
        ("a.csv", "巡查记录\n青岚K15+500，堤脚冒浑水\n芦花河渡槽，一切正常\n".encode()),
        ("a.csv", "巡查记录\n日期;桩号;巡查情况\n7月1日;K15+500;堤脚冒浑水\n;;\n7月2日;K5+200;正常\n".encode("utf-16")),
        ("a.csv", "日期,位置,巡查情况,备注\n7月1日,K15+500,,堤脚冒浑水\n7月2日,K5+200,正常,\n".encode()),
        ("a.xlsx", samples.xlsx([["巡查记录"], ["K15+500堤脚冒浑水"], ["芦花河渡槽正常"]])),
    ],
    ids=["lines", "bare", "headed", "columns", "remarks", "sheet"],
)
def test_a_file_of_notes_gives_a_line_for_each(ingested, name, content):
    Path(name).write_bytes(content)
    lines = ingested("plan", "--from", name, "--json").out.splitlines()
    assert [json.loads(line)["status"] for line in lines] == ["ok", "all_clear"]


def test_an_overlong_note_in_a_batch_keeps_its_line(ingested):
    Path("a.txt").write_text(f"{'长' * 2001}\n{NOTE}\n", encoding="utf-8")
    done = ingested("plan", "--from", "a.txt", "--json")
    first, second = map(json.loads, done.out.splitlines())
    assert (done.status, first["reason"]["code"], second["status"]) == (1, "long_note", "ok")


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["plan"], "note_or_file"),
        (["plan", " "], "empty_note"),
        (["plan", NOTE, "--office", "别处"], "no_office"),
        (["plan", NOTE, "--work", "别处"], "no_work"),
        (["plan", NOTE, "-o", "plan.pdf"], "report_format"),
        (["plan", NOTE, "-o", "absent/plan.html"], "unwritable"),
        (["plan", "--from", "absent.txt"], "in_file"),
        (["remove", "absent.docx"], "no_document"),
        (["show", "别处"], "no_entity"),
        (["show", "高填方渠道"], "several_entities"),
        (["--store", "absent.db", "status"], "no_store"),
        (["--store", ".", "status"], "store"),
    ],
)
def test_an_unusable_call_ends_with_status_2_and_its_cause(ingested, arguments, code):
    done = ingested(*arguments, "--json")
    assert (done.status, done.json["error"]["code"], done.err) == (2, code, f"错误：{done.json['error']['text']}\n")


def test_a_report_never_replaces_a_document(headworks, tmp_path):
    headworks("ingest", path := samples.manual(tmp_path))
    before = path.read_bytes()
    assert (headworks("plan", "柳河渡槽漏水", "-o", path).status, path.read_bytes()) == (2, before)


def test_ingest_exits_1_if_some_files_are_refused_and_2_if_all_are(headworks, tmp_path):
    Path("broken.docx").write_bytes(b"junk")
    done = headworks("--lang", "en", "ingest", "broken.docx", samples.manual(tmp_path))
    assert (done.status, "8 of 8 rows used" in done.out, "broken.docx: It is no sound .docx" in done.err) == (
        1,
        True,
        True,
    )
    assert headworks("ingest", "broken.docx").status == 2


def test_status_search_show_remove_and_reread_tell_one_story(ingested):
    assert re.search(r"青岚管理处风险手册.md +\w{16} +风险手册 +35/35", ingested("status").out)
    (hit,) = (e for e in ingested("search", "芦花 渡槽", "--json").json["entities"] if e["kind"] == "work")
    assert hit["where"] in ingested("search", "芦花河").out
    assert "芦花河渡槽 ─风险量值→ 8.1" in ingested("show", hit["id"]).out
    assert ingested("show", "芦花河渡槽", "--json").json["entity"] == hit
    assert ingested("remove", "青岚管理处风险手册.md").status == 0
    assert [file["result"] for file in ingested("reread", "--json").json["files"]] == ["reread"] * 6
    assert ingested("plan", NOTE, "--json").json["error"]["code"] == "no_manual"


def test_equal_graphs_export_equal_bytes_from_other_processes(tmp_path):
    files, exports = sorted(examples.documents("zh").iterdir()), []
    for seed, order in (("1", files), ("2", files[::-1])):
        settings = {"HEADWORKS_STORE": str(tmp_path / seed), "PYTHONHASHSEED": seed, "PYTHONIOENCODING": "gbk"}
        in_a_process("ingest", *order, **settings)
        exports.append(in_a_process("export", "--format", "jsonl", **settings).stdout)
    assert exports[0] == exports[1]
    assert {json.loads(line)["type"] for line in exports[0].splitlines()} == {"document", "entity", "fact"}


def test_a_user_s_own_headers_and_words_extend_the_built_in_ones(tmp_path):
    (knowledge := tmp_path / "knowledge").mkdir()
    (knowledge / "headers.toml").write_text('[exactly]\ncontrol = ["怎么办"]', encoding="utf-8")
    (knowledge / "words.toml").write_text('[signs]\nleak = ["尿裤子"]', encoding="utf-8")
    path = samples.manual(tmp_path, samples.RISKS, [["风险事件", "怎么办"], *samples.CONTROLS[1:]])
    settings = {"HEADWORKS_STORE": str(tmp_path / "s"), "HEADWORKS_KNOWLEDGE": str(knowledge)}
    in_a_process("ingest", path, **settings)
    plan = json.loads(in_a_process("plan", "柳河渡槽尿裤子了", "--json", **settings).stdout)
    assert plan["measures"][0]["text"] == "降低水位后贴土工膜"


def test_every_command_and_option_is_in_both_guides():
    commands = next(action.choices for action in parser("en")._actions if action.dest == "command")
    words = {f"headworks {name}" for name in commands}
    below = (action.choices for c in commands.values() for action in c._actions if action.dest == "action")
    commands = commands | {id(own): own for choices in below for own in choices.values()}
    words |= {action.option_strings[0] for c in commands.values() for action in c._actions[1:] if action.option_strings}
    for guide in ("docs/commands.md", "docs/guide.zh.md"):
        assert sorted(word for word in words if word not in (ROOT / guide).read_text(encoding="utf-8")) == []


def test_every_public_function_is_in_the_library_s_manual():
    from headworks import workspace
    from headworks.workspace import accounts, bills, correcting, editions, exchanging, fusing, history, reviews

    kinds = workspace.Workspace, accounts.Accounts, bills.Bills, correcting.Corrections, exchanging.Exchange
    kinds += editions.Editions, fusing.Fusion, history.History, reviews.Reviews
    # These two are the workspace's own `export` and `review`.
    names = {name for kind in kinds for name in vars(kind) if name[0] != "_"} - {"records", "review_file"}
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert sorted(name for name in names | {*workspace.__all__} if not re.search(rf"\b{name}\b", manual)) == []


def test_every_message_has_both_languages_with_the_same_blanks():
    def blanks(text):
        return {name for _, name, _, _ in string.Formatter().parse(text) if name}

    every = catalogue() | catalogue("web")
    assert [key for key, texts in every.items() if blanks(texts["zh"]) != blanks(texts["en"])] == []


def test_every_message_that_the_source_names_is_in_the_catalogue():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "src").rglob("*.py"))
    named = set(re.findall(r'"((?:error|plan|cli|report|notice|locator)\.[a-z_]+)"', source)) - {"report.html"}
    named |= {f"notice.{key}" for key in re.findall(r'notice\(\s*"([a-z_]+)"', source)}
    assert len(named) > 80
    assert named - {*catalogue(), *catalogue("web")} == set()


def test_onnx_runtime_s_telemetry_is_off_before_any_part_of_the_package_can_import_it():
    program = "import headworks, os, sys; print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment, text=True) == "1 False\n"
