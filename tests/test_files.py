"""Output files, backups, and who can read a store's file."""

import io
import json
import lzma
import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing, redirect_stdout
from pathlib import Path

import pytest

from headworks import cli, examples
from headworks.cli.streams import is_read_by_windows_powershell
from headworks.files.scratch import scratch_folder
from headworks.workspace import HeadworksError, Workspace, restore
from headworks.workspace.jobs import Announced
from tests import samples
from tests.test_faults import started

ZH = examples.documents("zh")
MARKER = "独一无二的办法"


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


@pytest.fixture
def filled(workspace, tmp_path):
    workspace.ingest(samples.manual(tmp_path, samples.RISKS, [samples.CONTROLS[0], ["槽身渗漏", MARKER]]))
    return workspace


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def released_store(path):
    path.write_bytes(lzma.decompress((Path(__file__).parent / "stores/format-4.db.xz").read_bytes()))
    return path


def as_a_plain_user(*arguments):
    """Root may write anywhere, unless it gives that up."""
    limited = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-dac_override"]
    command = [
        *(limited if os.getuid() == 0 else []),
        sys.executable,
        "-m",
        "headworks",
        "--json",
        *map(str, arguments),
    ]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("target", ["backup.json", "hard.json", "soft.json", "store.db-wal", "柳林管理处.html"])
def test_an_output_never_replaces_a_store_a_backup_or_a_document(filled, headworks, target):
    filled.back_up("backup.json")
    os.link("store.db", "hard.json")
    Path("soft.json").symlink_to("store.db")
    before = Path("backup.json").read_bytes(), list(filled.export())
    for command in (["export"], ["plan", "柳河渡槽漏水"]):
        assert headworks("--store", "store.db", *command, "-o", target).status == 2
    assert (Path("backup.json").read_bytes(), list(filled.export())) == before


def test_an_output_never_replaces_the_factors_that_a_project_names(headworks):
    headworks("ingest", ZH / "青岚渠跨渠桥案例.csv")
    Path("f.xlsx").write_bytes(factors := samples.xlsx([["名称", "因子", "单位"], ["钢筋", "2000", "kgCO2e/t"]]))
    Path("p.toml").write_text('span_m = 100\nfactors = "f.xlsx"', encoding="utf-8")
    done = headworks("schemes", "recommend", "p.toml", "-o", "f.xlsx", "--json")
    assert (done.json["error"]["code"], Path("f.xlsx").read_bytes()) == ("would_overwrite", factors)


@pytest.mark.parametrize(("command", "name"), [(["plan", "柳河渡槽漏水"], "a.docx"), (["export"], "a.graphml")])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(filled, tmp_path, command, name):
    (folder := tmp_path / "out").mkdir()
    (folder / name).write_bytes(b"good")
    (process := started(tmp_path / "store.db", *command, "-o", folder / name, FSIZE=9000)).communicate()
    assert (process.returncode, {own.name: own.read_bytes() for own in folder.iterdir()}) == (2, {name: b"good"})


def test_an_output_keeps_the_link_and_the_mode_of_the_file_that_it_replaces(filled, headworks):
    Path("real.html").touch(0o640)
    Path("real.html").write_bytes(b"\n")
    Path("link.html").symlink_to("real.html")
    headworks("--store", "store.db", "plan", "柳河渡槽漏水", "-o", "link.html")
    assert (Path("link.html").is_symlink(), mode("real.html")) == (True, 0o640)
    assert MARKER in Path("real.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", [["export"], ["status"], ["--json", "status"], ["--json", "show", "没有"]])
def test_a_full_standard_output_is_one_line_and_a_failure(filled, tmp_path, command):
    with Path("/dev/full").open("w") as full:
        arguments = [sys.executable, "-m", "headworks", "--store", tmp_path / "store.db", *command]
        done = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n"), done.stderr[:3]) == (2, 1, "错误：")


def test_json_loses_nothing_in_the_code_page_that_windows_powershell_reads(filled, tmp_path):
    launchers, shell = (
        [["python.exe", "headworks.exe", "status"], ["headworks.exe", "status"]],
        [r"C:\W\PowerShell.exe"],
    )
    assert is_read_by_windows_powershell([*launchers, shell], ["status"])
    for between in (["pwsh.exe"], ["python.exe", "script.py"]):
        assert not is_read_by_windows_powershell([*launchers, between, shell], ["status"])
    for command in (["plan", "柳河渡槽漏水😀", "--json"], ["export"]):
        with redirect_stdout(out := io.TextIOWrapper(io.BytesIO(), "cp437", "replace")):
            cli.run(["--store", str(tmp_path / "store.db"), *command])
        lines = out.buffer.getvalue().decode("ascii")
        assert MARKER in str(json.loads(lines) if "--json" in command else list(map(json.loads, lines.splitlines())))


def test_a_folder_that_may_not_be_written_to_is_refused_at_the_first_try(filled, tmp_path, monkeypatch):
    tries = []

    def refuse(path, *_):
        tries.append(path)
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "mkdir", refuse)
    # On Windows, `tempfile` takes this for a name that is in use, and tries two thousand million others.
    monkeypatch.delattr("tempfile.mkdtemp")
    with pytest.raises(HeadworksError, match="Access is denied"):
        filled.back_up(tmp_path / "backup")
    assert len(tries) == 1


def test_what_a_killed_process_left_is_removed_by_the_next_and_a_live_one_s_is_not(tmp_path):
    script = (
        "import sys, pathlib, headworks.files.scratch as s\nwith s.scratch_folder(pathlib.Path()): print(); input()"
    )
    with subprocess.Popen([sys.executable, "-uc", script], cwd=tmp_path, stdin=-1, stdout=-1) as other:
        other.stdout.readline()
        with scratch_folder(tmp_path):
            assert len(list(tmp_path.iterdir())) == 2
        other.kill()
        other.wait()
    assert len(list(tmp_path.iterdir())) == 1
    with scratch_folder(tmp_path) as own:
        assert list(tmp_path.iterdir()) == [own]


def test_a_store_its_log_and_its_backups_are_for_their_owner_alone(usual_umask, tmp_path):
    with Workspace(tmp_path / "new.db") as workspace, Workspace(released_store(tmp_path / "old.db")):
        workspace.accounts().token("program")
        workspace.back_up(tmp_path / "backup")
        restore(tmp_path / "backup", tmp_path / "new.db")
        restore(tmp_path / "backup", tmp_path / "restored.db")
        modes = {own.name: mode(own) for own in tmp_path.iterdir()}
    assert ({"new.db-wal", "new.db.before-restore-1"} <= modes.keys(), set(modes.values())) == (True, {0o600})


def test_a_removed_document_is_in_no_file_even_where_sqlite_would_keep_it(tmp_path, monkeypatch):
    connect = sqlite3.connect

    def as_most_builds_do(*arguments, **options):
        (connection := connect(*arguments, **options)).execute("PRAGMA secure_delete = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", as_most_builds_do)
    with Workspace(tmp_path / "kept/store.db") as workspace:
        for words in (MARKER, f"{MARKER}之二"):
            workspace.ingest(
                path := samples.manual(tmp_path, samples.RISKS, [samples.CONTROLS[0], ["槽身渗漏", words]])
            )
        assert MARKER.encode() in (tmp_path / "kept/store.db").read_bytes()
        workspace.remove(path)
        workspace.back_up(tmp_path / "kept/backup")
        held = b"".join(own.read_bytes() for own in (tmp_path / "kept").iterdir())
    assert [text for text in (MARKER, "柳河渡槽") if text.encode() in held] == []


@pytest.mark.parametrize("is_released", [False, True])
def test_reading_a_read_only_store_leaves_no_trace(tmp_path, is_released):
    (folder := tmp_path / "kept").mkdir()
    if is_released:
        released_store(folder / "store.db")
    else:
        with Workspace(folder / "store.db") as workspace:
            workspace.ingest(ZH)
    (store := folder / "store.db").chmod(0o444)
    before = store.read_bytes()
    assert json.loads(as_a_plain_user("--store", store, "plan", "芦花河渡槽槽身漏水").stdout)["status"] == "ok"
    assert as_a_plain_user("--store", store, "accounts", "token", "x").returncode == 2
    assert (list(folder.iterdir()), store.read_bytes()) == ([store], before)
    store.chmod(0o644)
    # An earlier release left such a file.
    Path(f"{store}-shm").touch(0o444)
    assert as_a_plain_user("--store", store, "accounts", "token", "x").returncode == 0


def test_a_store_whose_document_has_rotted_gives_no_backup(tmp_path):
    with Workspace(store := tmp_path / "store.db") as workspace:
        workspace.ingest(samples.manual(tmp_path))
    store.write_bytes(store.read_bytes().replace(b"<table>", b"<tab1e>"))
    with (
        Workspace(store) as workspace,
        pytest.raises(HeadworksError, match=r"柳林管理处\.html.*no longer as it was stored"),
    ):
        workspace.back_up(tmp_path / "backup")
    assert sorted(own.name for own in tmp_path.iterdir()) == ["store.db", "柳林管理处.html"]


def test_restoring_keeps_the_live_accounts_and_names_those_that_a_new_store_gets(filled, headworks):
    filled.back_up("open.db")
    filled.accounts().token("leaver")
    filled.back_up("earlier.db")
    filled.accounts().remove("leaver")
    filled.accounts().token("boss", "editor")
    live = filled.accounts().all()
    for backup in ("earlier.db", "open.db"):
        assert (headworks("--store", "store.db", "restore", backup).status, filled.accounts().all()) == (0, live)
    Workspace("blank.db").close()
    for store in ("new.db", "blank.db"):
        assert "leaver" in headworks("--store", store, "restore", "earlier.db").err


def test_restoring_over_a_damaged_store_works_and_keeps_an_upload_that_is_still_to_be_read(tmp_path):
    with Workspace(store := tmp_path / "store.db") as workspace:
        workspace.ingest(ZH)
        workspace.back_up(tmp_path / "backup")
        job = workspace.jobs().upload("documents", [(Announced("a.html"), samples.manual(tmp_path))], "甲")
    with closing(sqlite3.connect(store)) as file:
        (page,) = file.execute("SELECT rootpage FROM sqlite_master WHERE name = 'facts'").fetchone()
    with store.open("rb+") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))
    restore(tmp_path / "backup", store)
    with Workspace(store) as workspace:
        workspace.jobs().run(job.id)
        assert (workspace.plan("芦花河渡槽漏水").status, len(workspace.documents())) == ("ok", 8)


def test_a_backup_that_is_opened_as_a_store_can_be_written_while_it_is_read(filled, tmp_path, monkeypatch):
    monkeypatch.setattr("headworks.graph.connecting.SECONDS_TO_WAIT_FOR_A_WRITER", 0.1)
    filled.back_up(tmp_path / "backup")
    with Workspace(tmp_path / "backup") as reader, Workspace(tmp_path / "backup") as writer:
        reader.hold()
        writer.alias("柳河渡槽", "老渡槽")
        assert (len(reader.search("老渡槽")), len(writer.search("老渡槽"))) == (0, 1)


def test_a_read_only_view_refuses_to_answer_once_the_store_has_changed(tmp_path, monkeypatch):
    Workspace(store := tmp_path / "store.db").close()
    monkeypatch.setattr("headworks.graph.connecting.is_read_only", lambda _: True)
    with Workspace(store) as reader:
        assert (reader.accounts().all(), started(store, "accounts", "token", "x").wait()) == ([], 0)
        with pytest.raises(HeadworksError, match="has changed it since"):
            reader.accounts().all()


def test_a_copy_of_the_file_alone_is_whole_while_the_store_is_open(filled, tmp_path):
    filled.alias("柳河渡槽", "老渡槽")
    shutil.copy(tmp_path / "store.db", tmp_path / "copy.db")
    with Workspace(tmp_path / "copy.db") as copy:
        assert list(copy.export()) == list(filled.export())


def test_an_old_sqlite_is_named_with_the_least_that_will_do(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(HeadworksError, match=r"3\.35 or later"):
        Workspace(tmp_path / "store.db")
    assert list(tmp_path.iterdir()) == []


def test_two_documents_of_one_title_in_a_released_store_are_asked_about(tmp_path):
    copied = {
        "originals": "content",
        "evidence": "number, locator, quote",
        "entities": "id, kind, name, attributes, evidence",
    }
    with closing(sqlite3.connect(store := released_store(tmp_path / "store.db"))) as old, old:
        number, name = old.execute("SELECT number, name FROM documents WHERE kind = 'response-plan'").fetchone()
        old.execute("INSERT INTO documents VALUES (99, 'another', 'b.md', 'response-plan', '', 0, 0)")
        for table, columns in copied.items():
            old.execute(f"INSERT INTO {table} SELECT 99, {columns} FROM {table} WHERE document = ?", (number,))
    with Workspace(store) as workspace:
        (doubt,) = workspace.editions().doubts()
        workspace.editions().use(name)
        assert (doubt.second.name, [own.name for own in workspace.status().earlier_editions]) == ("b.md", ["b.md"])
