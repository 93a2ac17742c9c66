import io
import json
import os
import shutil
import string
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from hypothesis import HealthCheck, settings

from headworks import cli, examples
from headworks.workspace import Workspace

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_settings(monkeypatch):
    for name in ("HEADWORKS_STORE", "HEADWORKS_LANG", "HEADWORKS_KNOWLEDGE", "NEO4J_URI", "NEO4J_DATABASE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def workspace(tmp_path):
    with Workspace(tmp_path / "store.db") as opened:
        yield opened


@pytest.fixture(scope="session")
def canal(tmp_path_factory):
    """The fictional canal, in Chinese. Tests must not change it."""
    with Workspace(tmp_path_factory.mktemp("zh") / "store.db") as opened:
        opened.ingest(examples.documents("zh"))
        yield opened


@pytest.fixture(scope="session")
def english_canal(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("en") / "store.db") as opened:
        opened.ingest(examples.documents("en"))
        yield opened


@pytest.fixture(scope="session")
def shared():
    """The folder of real documents, where there is one."""
    if not (folder := os.environ.get("HEADWORKS_SHARED")):
        pytest.skip("HEADWORKS_SHARED is not set")
    return Path(folder)


@dataclass
class Done:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def headworks(tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments):
        out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
        with redirect_stdout(out), redirect_stderr(err):
            try:
                status = cli.run([str(argument) for argument in arguments])
            except SystemExit as stopped:
                status = stopped.code
        return Done(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    return run


@pytest.fixture
def standard(workspace, tmp_path):
    """Ingests clauses as a standard, and returns its rulebook."""

    def ingest(text, name="standard.md"):
        (path := tmp_path / name).write_text(text, encoding="utf-8")
        (outcome,) = workspace.ingest(path, "standard")
        assert outcome.cause is None
        return workspace.rules()

    return ingest


@pytest.fixture
def review(workspace, standard, tmp_path):
    """Reviews a report's text against clauses."""

    def run(clauses, text, **conditions):
        standard(clauses)
        (path := tmp_path / "report.md").write_text(text, encoding="utf-8")
        return workspace.review(path, conditions=conditions)

    return run


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("HEADWORKS_BROWSER") or next(
        filter(None, map(shutil.which, ("chromium", "google-chrome"))), None
    )
    if program is None:
        pytest.skip("no Chromium on the PATH, and HEADWORKS_BROWSER is not set")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, serving, tmp_path):
    from tests.browsing import watched_page

    with watched_page(browser, serving, tmp_path) as opened:
        yield opened


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """Tiny, and randomly started."""
    torch = pytest.importorskip("torch", reason="the train extra is not installed")
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("encoder")
    letters = [*string.ascii_lowercase, *string.digits]
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    words += [*string.punctuation, *map(chr, range(0x4E00, 0x9FA6))]
    transformers.BertTokenizer(vocab={word: n for n, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(1)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2, "max_position_embeddings": 64}
    config = transformers.BertConfig(vocab_size=len(words), num_hidden_layers=1, initializer_range=0.2, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def serving():
    """Starts `headworks serve` on a free port of loopback, in a process of its own, and gives a client for it."""

    @contextmanager
    def serve(store, *options, verify=True):
        command = [sys.executable, "-m", "headworks", "--store", store, "--json", "serve", "--port", "0", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            try:
                address = json.loads(process.stdout.readline())["url"]
                with httpx.Client(base_url=address, timeout=120, trust_env=False, verify=verify) as client:
                    client.server = process
                    yield client
            finally:
                process.terminate()

    return serve
