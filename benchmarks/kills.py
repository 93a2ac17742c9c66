"""Kill an ingest at random moments, and check the store after each.

uv run python -m benchmarks.kills MANUALS

A round reads five manuals over their older editions, or into a new store. After the kill, each must be there whole,
in its old edition or its new one; what was there before must not be lost; and the next run must finish the job.
"""

import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from benchmarks.measuring import HEADWORKS, measured
from headworks.workspace import Workspace

KILLS, MANUALS = 50, 5


def held(store):
    """Each document's file and its facts. Their ends are left out: which spelling stands for a thing depends on all."""
    with closing(sqlite3.connect(store)) as file:
        assert file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with Workspace(store) as workspace:
        found = {own.document.id: [workspace.file(own.document.id)] for own in workspace.documents()}
        for fact in workspace._store.graph.facts():
            found[fact.source.document_id].append((fact.relation, fact.source))
        return found


def main(manuals):
    chance, outcomes = random.Random(1), Counter()
    with tempfile.TemporaryDirectory() as name:
        folder, older, newer = Path(name, "in"), Path(name, "older"), Path(name, "newer")
        folder.mkdir()
        files = [Path(shutil.copyfile(own, folder / own.name)) for own in sorted(Path(manuals).iterdir())[:MANUALS]]
        measured(*HEADWORKS, "--store", older, "ingest", folder)
        for file in files:
            file.write_bytes(file.read_bytes() + b"\0")
        seconds, _ = measured(*HEADWORKS, "--store", newer, "ingest", folder)
        old, new = held(older), held(newer)
        while outcomes.total() < KILLS:
            store, is_new = Path(name, str(chance.random())), outcomes.total() % 2
            if not is_new:
                shutil.copyfile(older, store)
            command = [*HEADWORKS, "--store", store, "ingest", folder]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
                time.sleep(chance.uniform(0, seconds))
                process.kill()
                process.communicate()
            if process.returncode < 0:
                found = held(store)
                assert all(facts == (old | new)[key] for key, facts in found.items())
                assert is_new or sorted(facts[0][0] for facts in found.values()) == [file.name for file in files]
                outcomes[len(found.keys() & new.keys())] += 1
                measured(*command)
                assert held(store) == new
    print(f"{KILLS} kills, nothing lost. New documents in at the kill, and how often: {sorted(outcomes.items())}")


if __name__ == "__main__":
    main(*sys.argv[1:])
