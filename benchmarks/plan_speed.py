"""The speed of `ingest` and `plan`, as ratios to only unzipping and parsing the same manuals.

uv run python -m benchmarks.plan_speed MANUALS
"""

import json
import os
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from lxml import etree

from benchmarks.measuring import HEADWORKS, measured, medians

ROUNDS = 5
NOTES = Path(__file__).parent / "notes" / "tuning-1.jsonl"


def bare_parse(manuals):
    start = time.perf_counter()
    for path in Path(manuals).glob("*.docx"):
        with zipfile.ZipFile(path) as package:
            etree.fromstring(package.read("word/document.xml"))
    return time.perf_counter() - start


def one_round(manuals, notes):
    with tempfile.TemporaryDirectory() as folder:
        command, batch = [*HEADWORKS, "--store", Path(folder, "store")], Path(folder, "notes.txt")
        batch.write_text("\n".join(notes), encoding="utf-8")
        bare = bare_parse(manuals)
        ingest, megabytes = measured(*command, "ingest", manuals)
        cold, _ = measured(*command, "plan", "邓州K15+500堤脚冒浑水")
        whole_batch, _ = measured(*command, "plan", "--from", batch, "--json")
    return {
        "bare parse, s": bare,
        "ingest, s": ingest,
        "ingest / bare parse": ingest / bare,
        "ingest, MB at most (largest process × processes)": megabytes * (1 + os.cpu_count()),
        "cold plan, s": cold,
        "cold plan / bare parse": cold / bare,
        "a note in a batch, start included, ms": 1000 * whole_batch / len(notes),
    }


def main(manuals):
    notes = [json.loads(line)["note"] for line in NOTES.read_text(encoding="utf-8").splitlines()]
    for name, value in medians([one_round(manuals, notes) for _ in range(ROUNDS)]).items():
        print(f"{name}: {value:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
