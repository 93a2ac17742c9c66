"""The time and memory of `review`, for a long report and one a tenth as long, against 2,000 rules.

uv run python -m benchmarks.review_speed [long] [one-trade] [mixed]

The standards are the fictional ones under training/reviews. A page is 700 Chinese characters, or 1,800 letters.
"Long" strings together the long tuning reports. "One-trade" repeats the eight short reports on sluices and levees with
other numbers, and "mixed" strings together short reports of every trade, with about a hundred structures. Every
standard is named, so that none is left out as unfit.
"""

import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from fastapi.testclient import TestClient

from benchmarks.measuring import HEADWORKS, measured, medians
from headworks.web.app import create_app
from headworks.workspace import Workspace

FOLDERS = sorted((Path(__file__).parents[1] / "training/reviews").glob("*/"))
PAGES, RULES, ROUNDS = 300, 2000, 3
ONE_TRADE = [own for own in FOLDERS if own.name in ("intake-sluice", "tidal-gate", "flood-levee", "river-levee")]

KINDS = {"long": sorted(Path(__file__).parent.glob("reports/tuning/*/")), "one-trade": ONE_TRADE, "mixed": FOLDERS}


def report(pages, folders):
    texts = [path.read_text(encoding="utf-8") for folder in folders for path in sorted(folder.glob("report*.md"))]
    random.Random(1).shuffle(texts)
    parts, filled = [], 0
    for n, text in enumerate(cycle(texts)):
        parts.append(re.sub(r"(?<=\.\d)\d", lambda digit, n=n: str((int(digit[0]) + n // len(texts)) % 10), text))
        filled += len(re.sub(r"[\s|#-]", "", text)) / (1800 if text[:200].isascii() else 700)
        if filled >= pages:
            return "\n\n".join(parts)
    return ""


def correction_seconds(store, path, standards):
    """The time from a corrected grade to the review's page, in a workbench that has shown the review already."""
    with TestClient(create_app(store), base_url="http://127.0.0.1") as client:
        address = client.post("/api/review", files={"file": (path.name, path.read_bytes())}).headers["location"]
        client.put(f"{address}/standards", json={"standards": standards}).raise_for_status()
        client.get(address.removeprefix("/api")).raise_for_status()
        seconds = []
        for grade in range(1, ROUNDS + 1):
            start = time.perf_counter()
            client.put(f"{address}/profile", json={"answers": {"级别": f"{grade}级"}}).raise_for_status()
            client.get(address.removeprefix("/api")).raise_for_status()
            seconds.append(time.perf_counter() - start)
        return statistics.median(seconds)


def main(*kinds):
    with tempfile.TemporaryDirectory() as folder:
        store, rules = Path(folder, "store"), 0
        command = [*HEADWORKS, "--store", str(store)]
        for case in FOLDERS:
            if rules < RULES:
                (standard := Path(folder, f"{case.name}.md")).write_bytes((case / "standard.md").read_bytes())
                measured(*command, "ingest", standard, "--as", "standard")
                rules = json.loads(subprocess.check_output([*command, "status", "--json"]))["entities"]["rule"]
        print(f"{rules} rules")
        with Workspace(store) as workspace:
            names = [own.document.id for own in workspace.documents()]
        review = [*command, "review", "--json", *(word for name in names for word in ("--standard", name)), "--"]
        for name in kinds or KINDS:
            folders = KINDS[name]
            long, short, rounds = Path(folder, "long.md"), Path(folder, "short.md"), []
            long.write_text(report(PAGES, folders), encoding="utf-8")
            short.write_text(report(PAGES // 10, folders), encoding="utf-8")
            for _ in range(ROUNDS):
                (seconds, memory), (tenth, _) = (measured(*review, path) for path in (long, short))
                rounds.append({"300 pages, s": seconds, "MB": memory, "30 pages, s": tenth, "ratio": seconds / tenth})
            figures = medians(rounds) | {"a correction, s": correction_seconds(store, long, names)}
            print(name, {figure: round(value, 1) for figure, value in figures.items()}, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
