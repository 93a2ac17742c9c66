"""A store that a released version wrote keeps its documents, its decisions and their effects.

The expected values are that version's own answers. `stores/write_format_4.py` recorded them, and wrote the store.
"""

import json
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from headworks.workspace import Workspace, restore
from tests.stores.answers import answers

STORES = Path(__file__).parent / "stores"
STANDARD = "青岚渠闸站设计规定.md"
RELEASED = json.loads((STORES / "format-4.json").read_text("utf-8"))


@pytest.fixture(scope="module", params=["opened", "reread", "restored"])
def store(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    released = folder / "released.db"
    released.write_bytes(lzma.decompress((STORES / "format-4.db.xz").read_bytes()))
    if request.param == "restored":
        restore(released, folder / "restored.db")
        return folder / "restored.db"
    if request.param == "reread":
        with Workspace(released, create=False) as workspace:
            assert [outcome.result for outcome in workspace.reread()] == ["reread"] * 7
    return released


@pytest.fixture(scope="module")
def answered(store):
    with Workspace(store, create=False) as workspace:
        return answers(workspace)


@pytest.mark.parametrize("topic", RELEASED["answers"])
def test_it_answers_as_the_released_version_did(answered, topic):
    assert answered[topic] == RELEASED["answers"][topic]


def test_the_renamed_event_still_applies(answered):
    (renaming,) = (own for own in answered["corrections"] if own["relation"] == "has_event")
    assert (renaming["old"][1], renaming["new"][1], renaming["applies"]) == ("无法动作", "启闭机失灵", True)


def test_its_password_and_its_token_still_sign_in(store, serving):
    """The library only lists accounts, so the workbench is asked."""
    with serving(store) as client:
        assert client.get("/api/documents").status_code == 401
        assert client.get("/api/documents", headers={"Authorization": f"Bearer {RELEASED['token']}"}).status_code == 200
        client.post("/sign-in", data={"name": "工程师甲", "password": RELEASED["password"]})
        assert client.get("/api/documents").status_code == 200


@pytest.fixture
def released(tmp_path):
    (path := tmp_path / "released.db").write_bytes(lzma.decompress((STORES / "format-4.db.xz").read_bytes()))
    return path


def test_a_new_edition_is_recognised_without_a_reread(released, tmp_path):
    with Workspace(released, create=False) as workspace:
        (earlier,) = (own.document for own in workspace.documents() if own.document.name == STANDARD)
        (path := tmp_path / "修订.md").write_bytes(workspace.original(earlier.id) + "\n9.0.1 应设置护栏。\n".encode())
        assert [own.key for own in workspace.ingest(path)[0].remarks] == ["edition.supersedes", "edition.carried"]


def test_a_rule_correction_finds_a_standard_that_was_out_of_the_store_at_the_upgrade(released, tmp_path):
    with closing(sqlite3.connect(released)) as db, db:
        db.execute("PRAGMA foreign_keys = ON")
        query = "SELECT content FROM originals JOIN documents ON number = document WHERE name = ?"
        (tmp_path / STANDARD).write_bytes(db.execute(query, (STANDARD,)).fetchone()[0])
        db.execute("DELETE FROM documents WHERE name = ?", (STANDARD,))
    with Workspace(released, create=False) as workspace:
        assert {own.applies for own in workspace.corrections().to_rules()} == {False}
        workspace.ingest(tmp_path / STANDARD)
        assert {own.applies for own in workspace.corrections().to_rules()} == {True}


def test_a_rule_correction_lapses_if_the_rule_that_it_replaced_was_gone_before_the_upgrade(released):
    with closing(sqlite3.connect(released)) as db, db:
        db.execute("""UPDATE decisions SET value = json_set(value, '$.replaces', json('["0a0a0a"]'))
            WHERE action = 'rule' AND subject IN (SELECT id FROM entities WHERE name = '2.0.1')""")
    with Workspace(released, create=False) as workspace:
        assert [own.clause for own in workspace.corrections().lapsed()] == ["2.0.1"]


def test_a_new_edition_of_a_document_that_can_no_longer_be_read_is_asked_about(released, tmp_path):
    with closing(sqlite3.connect(released)) as db, db:
        number = "(SELECT number FROM documents WHERE name = ?)"
        (content,) = db.execute(f"SELECT content FROM originals WHERE document = {number}", (STANDARD,)).fetchone()
        db.execute(f"UPDATE originals SET content = x'' WHERE document = {number}", (STANDARD,))
    (path := tmp_path / "修订.md").write_bytes(content + "\n9.0.1 应设置护栏。\n".encode())
    with Workspace(released, create=False) as workspace:
        assert [own.key for own in workspace.ingest(path)[0].remarks] == ["edition.unsettled"]
