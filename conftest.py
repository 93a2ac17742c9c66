"""Settings for the doctests as well as the tests."""

import os
from importlib.util import find_spec

import pytest

# Doctests import every module, and some need an extra.
_NEEDS = {
    "torch": [f"learning/{name}" for name in ("crf", "decoding", "encoders", "export", "loop", "masking", "network")]
    + [f"learning/{name}" for name in ("pairs", "runs", "runtime", "training", "trials")],
    "tokenizers": ["learning/linking", "learning/windows"],
    "rapidocr": ["documents/pdf/scan"],
}
collect_ignore = [
    f"src/headworks/{name}.py" for extra, names in _NEEDS.items() if not find_spec(extra) for name in names
]


@pytest.fixture(autouse=True)
def _away_from_the_source(request, tmp_path_factory, monkeypatch):
    if request.node.path.suffix == ".md":
        monkeypatch.chdir(tmp_path_factory.mktemp("manual"))


def pytest_sessionfinish(session):
    """Where everything is installed, a skipped test is a fault."""
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped", [])
    if os.environ.get("HEADWORKS_NO_SKIPS") and any("HEADWORKS_SHARED" not in str(own.longrepr) for own in skipped):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
