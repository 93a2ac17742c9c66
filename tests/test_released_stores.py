"""A store that a released version wrote keeps its documents, its decisions and their effects.

The expected values are that version's own answers. `stores/write_format_4.py` recorded them, and wrote the store.
"""

import json
import lzma
from pathlib import Path

import pytest

from headworks.workspace import Workspace, restore
from tests.stores.answers import answers

STORES = Path(__file__).parent / "stores"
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
