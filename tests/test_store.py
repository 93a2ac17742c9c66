import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headworks.emergency.manual import extractor
from headworks.graph import schema, store
from headworks.workspace import HeadworksError, Workspace
from tests.samples import CONTROLS, PREVENTION, RISKS, manual

OFFICES = ("柳林管理处", "杨林管理处", "松林管理处")


def edition(folder, office, number):
    """Editions share their events, factors and most measures, so that documents overlap in the graph."""
    return manual(folder, RISKS, PREVENTION, [*CONTROLS[:2], ["槽身渗漏", f"第{number}版的办法"]], office=office)


def results(outcomes):
    return [outcome.result for outcome in outcomes]


def cause(action):
    with pytest.raises(HeadworksError) as raised:
        action()
    return raised.value.message.key


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(OFFICES), st.sampled_from([1, 2, "remove", "reread"])), max_size=8))
def test_the_graph_depends_on_the_documents_and_not_on_how_they_came(steps):
    with (
        tempfile.TemporaryDirectory() as name,
        Workspace(f"{name}/a.db") as long_way,
        Workspace(f"{name}/b.db") as direct,
    ):
        held = {}
        for office, step in steps:
            if step == "reread":
                long_way.reread()
            elif step != "remove":
                long_way.ingest(edition(Path(name), office, step))
                held[office] = step
            elif held.pop(office, None):
                long_way.remove(f"{office}.html")
        direct.ingest([edition(Path(name, "elsewhere"), office, held[office]) for office in sorted(held)])
        assert list(long_way.export()) == list(direct.export())
        assert long_way.status() == direct.status()
        if held:
            assert long_way.plan("柳河渡槽槽身漏水") == direct.plan("柳河渡槽槽身漏水")


def test_a_changed_file_replaces_its_older_self(workspace, tmp_path):
    seen = [workspace.ingest(edition(tmp_path, OFFICES[0], number))[0].result for number in (1, 1, 2)]
    assert seen == ["added", "unchanged", "replaced"]
    assert [measure.text for measure in workspace.plan("柳河渡槽槽身漏水").measures] == ["第2版的办法"]


def test_a_file_that_has_become_unreadable_leaves_its_older_self(workspace, tmp_path):
    workspace.ingest(path := manual(tmp_path))
    before = list(workspace.export())
    path.write_bytes(b"")
    assert results(workspace.ingest(path)) == ["refused"]
    assert list(workspace.export()) == before


def test_two_files_of_one_name_are_both_kept_and_removed_apart(workspace, tmp_path):
    paths = [manual(tmp_path / office, office=office, name="手册.html") for office in OFFICES[:2]]
    assert results(workspace.ingest(paths)) == ["added", "added"]
    assert cause(lambda: workspace.remove("手册.html")) == "error.several_documents"
    workspace.remove(paths[0])
    assert workspace.plan("柳河渡槽槽身漏水").work.office == OFFICES[1]


@pytest.mark.parametrize("processes", [1, 2])
def test_bad_files_are_named_and_the_others_go_in(workspace, tmp_path, processes):
    folder = tmp_path / "in"
    manual(folder / "deeper")
    for name, content in {"a.docx": b"junk", "b.txt": b"", "c.dwg": b"x", "d.txt": b"hello", "~$e.docx": b"x"}.items():
        (folder / name).write_bytes(content)
    outcomes = workspace.ingest([folder, tmp_path / "absent.docx"], processes=processes)
    assert {Path(o.file).name: o.cause and o.cause.key for o in outcomes} == {
        "a.docx": "error.not_its_type",
        "b.txt": "error.empty",
        "c.dwg": "error.unsupported",
        "d.txt": "error.unrecognised",
        "柳林管理处.html": None,
        "absent.docx": "error.no_file",
    }
    assert [entry.document.name for entry in workspace.status().documents] == ["柳林管理处.html"]


def test_a_failure_while_storing_leaves_the_older_self_whole(workspace, tmp_path, monkeypatch):
    workspace.ingest(edition(tmp_path, OFFICES[0], 1))
    before, rows = list(workspace.export()), store._rows
    monkeypatch.setattr(store, "_rows", lambda extraction: rows(extraction) | {"notices": [(None,) * 4]})
    assert cause(lambda: workspace.ingest(edition(tmp_path, OFFICES[0], 2))) == "error.store"
    assert list(workspace.export()) == before


def test_reread_needs_only_the_store_and_brings_documents_up_to_date(workspace, tmp_path, monkeypatch):
    (outcome,) = workspace.ingest(path := manual(tmp_path))
    assert workspace.original(outcome.document.id) == path.read_bytes()
    path.unlink()
    monkeypatch.setattr(extractor, "_REVISION", 10**6)
    assert workspace.status().documents[0].outdated
    assert results(workspace.reread()) == ["reread"]
    assert not workspace.status().documents[0].outdated


def test_a_decision_outlives_an_edit_and_a_removal(workspace, tmp_path):
    workspace.ingest(edition(tmp_path, OFFICES[0], 1))
    workspace.alias("杨河渡槽", "老鹰嘴渡槽", author="值班员")
    workspace.remove(f"{OFFICES[0]}.html")
    workspace.ingest(edition(tmp_path, OFFICES[0], 2))
    assert workspace.plan("老鹰嘴渡槽漏水").work.name == workspace.search("老鹰嘴")[0].name == "杨河渡槽"


def test_an_open_workspace_sees_what_another_has_written(workspace, tmp_path):
    workspace.ingest(edition(tmp_path, OFFICES[0], 1))
    workspace.plan("柳河渡槽槽身漏水")
    with Workspace(tmp_path / "store.db") as other:
        other.ingest(edition(tmp_path, OFFICES[0], 2))
    assert workspace.plan("柳河渡槽槽身漏水").measures[0].text == "第2版的办法"


def test_another_program_s_file_is_refused_and_untouched(tmp_path):
    (tmp_path / "text").write_text("not a database, though it is long enough to be taken for one " * 9)
    with closing(sqlite3.connect(tmp_path / "other")) as other:
        other.execute("CREATE TABLE theirs (x)")
    for path in (tmp_path / "text", tmp_path / "other"):
        before = path.read_bytes()
        assert cause(lambda path=path: Workspace(path)) == "error.not_a_store"
        assert path.read_bytes() == before


def test_a_migration_keeps_the_data_or_else_changes_nothing(workspace, tmp_path):
    workspace.ingest(manual(tmp_path))
    version = len(schema.MIGRATIONS)
    good = schema.Migration("remarks", ("ALTER TABLE documents ADD COLUMN remark TEXT",))
    with closing(sqlite3.connect(tmp_path / "store.db", isolation_level=None)) as connection:
        with pytest.raises(sqlite3.OperationalError):
            schema.migrate(connection, "", (*schema.MIGRATIONS, good, schema.Migration("bad", ("NOT SQL",))))
        assert schema.format_version(connection) == version
        schema.migrate(connection, "", (*schema.MIGRATIONS, good))
        assert connection.execute("SELECT name, remark FROM documents").fetchall() == [("柳林管理处.html", None)]
        assert connection.execute("SELECT max(version), name FROM migrations").fetchone() == (version + 1, "remarks")
    assert cause(lambda: Workspace(tmp_path / "store.db")) == "error.newer_store"
