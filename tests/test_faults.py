"""Whatever befalls it, a store stays whole; and input past a limit is refused quickly, in little memory."""

import io
import json
import random
import signal
import sqlite3
import subprocess
import sys
import time
import zipfile
from contextlib import closing

import openpyxl
import pytest

from headworks.workspace import HeadworksError, Workspace
from tests import samples

resource = pytest.importorskip("resource", reason="limits are set as POSIX sets them")


def started(store, *arguments, **limits):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        for name, value in limits.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (value, value))

    command = [sys.executable, "-m", "headworks", "--lang", "en", "--json", "--store", store, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=limit)


def by_document(store):
    with closing(sqlite3.connect(store)) as file:
        assert (
            file.execute("PRAGMA integrity_check").fetchall(),
            file.execute("PRAGMA foreign_key_check").fetchall(),
        ) == ([("ok",)], [])
    with Workspace(store) as workspace:
        facts = {own.document.id: [] for own in workspace.documents()}
        for record in (own for own in workspace.export() if own["type"] == "fact"):
            facts[record["source"]["document_id"]].append(record)
        return facts


@pytest.fixture(scope="module")
def manuals(tmp_path_factory):
    """A folder of them, and the facts of each."""
    folder = tmp_path_factory.mktemp("manuals")
    for n in range(24):
        rows = [["建筑物名称", "桩号", "风险事件"], *([f"{m}号渡槽", f"K{n}+{m:03}", "槽身渗漏"] for m in range(60))]
        samples.manual(folder / "in" / "ab"[n % 2], rows, office=f"柳{chr(0x6797 + n)}管理处")
    with Workspace(folder / "whole.db") as workspace:
        workspace.ingest(folder / "in")
    return folder / "in", by_document(folder / "whole.db")


def test_after_a_kill_each_document_is_in_or_out_and_the_next_run_finishes(manuals, tmp_path):
    (folder, whole), chance, counts = manuals, random.Random(1), []
    with Workspace(store := tmp_path / "store.db") as watching:
        for least in (1, 6, 12):
            with started(store, "ingest", folder) as process:
                while process.poll() is None and sum(watching.kinds().values()) < least:
                    time.sleep(0.002)
                time.sleep(chance.random() / 100)
                process.kill()
                # It ends only once its workers have let go of the pipes too.
                process.communicate(timeout=60)
            found = by_document(store)
            assert found == {key: whole[key] for key in found}
            counts.append(len(found))
        watching.ingest(folder)
    assert (counts[0] < len(whole), by_document(store)) == (True, whole)


def test_a_full_disk_is_one_clear_line_and_keeps_what_was_stored(manuals, tmp_path):
    (folder, whole), store = manuals, tmp_path / "store.db"
    _, said = (process := started(store, "ingest", folder, FSIZE=900_000)).communicate()
    found = by_document(store)
    assert (process.returncode, said.count("\n"), "disk" in said, "full" in said) == (2, 1, True, True)
    assert (0 < len(found) < len(whole), found) == (True, {key: whole[key] for key in found})


def test_two_writers_at_once_both_finish_even_on_a_new_store(manuals, tmp_path):
    (folder, whole), store = manuals, tmp_path / "store.db"
    processes = [started(store, "ingest", own) for own in (folder / "a", folder / "b", folder)]
    assert [(process.communicate()[1], process.returncode) for process in processes] == [("", 0)] * 3
    assert by_document(store) == whole


def test_a_writer_that_never_lets_go_is_named_and_does_not_stop_readers(workspace, tmp_path, monkeypatch):
    workspace.ingest(samples.manual(tmp_path))
    monkeypatch.setattr("headworks.graph.connecting.SECONDS_TO_WAIT_FOR_A_WRITER", 0.1)
    with closing(sqlite3.connect(tmp_path / "store.db")) as other, Workspace(tmp_path / "store.db") as waiting:
        other.execute("BEGIN IMMEDIATE")
        assert waiting.plan("柳河渡槽漏水").status == "ok"
        with pytest.raises(HeadworksError, match="Another program is writing"):
            waiting.remove("柳林管理处.html")


@pytest.mark.parametrize("command", [("status",), ("ingest", "."), ("serve",)])
def test_a_newer_store_or_another_file_is_refused_and_untouched(headworks, tmp_path, command):
    Workspace(newer := tmp_path / "newer.db").close()
    with closing(sqlite3.connect(newer)) as file:
        file.execute("PRAGMA user_version = 999")
    (other := tmp_path / "other.db").write_bytes(samples.word("不是库"))
    for path, code in ((newer, "newer_store"), (other, "not_a_store")):
        before, done = path.read_bytes(), headworks("--json", "--store", path, *command)
        assert (done.status, done.json["error"]["code"], path.read_bytes()) == (2, code, before)


def word(body):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        names = b'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
        package.writestr("word/document.xml", b"<w:document %b><w:body>%b</w:body></w:document>" % (names, body))
    return buffer.getvalue()


def far_apart():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    return samples.saved(book.save)


PAST_A_LIMIT = {
    "unzipped.docx": (lambda: word(b" " * (201 << 20)), "too_large_unzipped"),
    "elements.docx": (lambda: word(b"<w:p/>" * 7_000_000), "too_many_elements"),
    "nested.docx": (lambda: word(b"<w:tbl><w:tr><w:tc>" * 500 + b"</w:tc></w:tr></w:tbl>" * 500), "too_deep"),
    "span.docx": (
        lambda: word(b'<w:tbl><w:tr><w:tc><w:gridSpan w:val="99999999"/></w:tc></w:tr></w:tbl>'),
        "too_many_cells",
    ),
    "sparse.xlsx": (far_apart, "too_many_cells"),
    "cells.csv": (lambda: b"1,2,3\n" * 1_000_000, "too_many_cells"),
    "nested.html": (lambda: b"<p>a</p>" + b"<div>" * 5000 + b"b", "too_deep"),
    "nested.md": (lambda: b"a\n\n" + b">" * 5000 + b" b", "too_deep"),
    "nested.json": (lambda: b"[" * 100_000, "too_deep"),
    "sentence.txt": (lambda: b"1" * 5_000_000, "long_sentence"),
    "sentence.md": (lambda: b"[" * 5_000_000, "long_sentence"),
    "paragraphs.txt": (lambda: b"a\n" * 3_000_000, "too_many_paragraphs"),
    "paragraphs.md": (lambda: b"a\n\n" * 3_000_000, "too_many_paragraphs"),
    "letters.txt": (lambda: b"Some words. " * 5_000_000, "too_many_letters"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_within_a_gigabyte_and_twenty_seconds(tmp_path, name):
    build, code = PAST_A_LIMIT[name]
    (tmp_path / name).write_bytes(build())
    said, _ = started(tmp_path / "store.db", "ingest", tmp_path / name, DATA=1 << 30, CPU=20).communicate()
    assert json.loads(said)["files"][0]["cause"]["code"] == code


def test_a_file_past_the_limit_is_refused_unread(workspace, tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(201 << 20)
    assert workspace.ingest(tmp_path / "a.txt")[0].cause.key == "error.too_large"
