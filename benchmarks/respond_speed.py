"""The time that `respond` takes for an incident once loaded, and with ten times the plans.

uv run python -m benchmarks.respond_speed PLANS
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import medians
from headworks.documents.reading import open_document
from headworks.workspace import Workspace

CASES = Path(__file__).parent / "incidents" / "tuning" / "respond.jsonl"
ROUNDS = 5


def with_copies(plans, copies, scratch):
    """Every copy has its original's hazards and place, which is the worst case: all are candidates together."""
    (folder := Path(scratch, str(copies))).mkdir()
    for file in Path(plans).iterdir():
        text = "\n".join(paragraph.text for paragraph in open_document(file)[0].paragraphs)
        for copy in range(copies):
            (folder / f"{file.stem}-{copy}.txt").write_text(f"{text}\n{copy}", encoding="utf-8")
    workspace = Workspace(folder.with_suffix(".db"))
    workspace.ingest(folder, "response-plan", processes=os.cpu_count())
    return workspace


def milliseconds(workspace, texts):
    start = time.perf_counter()
    for text in texts:
        workspace.respond(text)
    return 1000 * (time.perf_counter() - start) / len(texts)


def main(plans):
    texts = [json.loads(line)["text"] for line in CASES.read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as scratch:
        stores = {copies: with_copies(plans, copies, scratch) for copies in (1, 10)}
        for copies, workspace in stores.items():
            print(f"plans × {copies}, loading and the first incident, ms: {milliseconds(workspace, texts[:1]):.0f}")
        times = medians([{n: milliseconds(workspace, texts) for n, workspace in stores.items()} for _ in range(ROUNDS)])
    print(f"an incident, ms: {times[1]:.1f}; with ten times the plans: {times[10] / times[1]:.1f} times that")


if __name__ == "__main__":
    main(*sys.argv[1:])
