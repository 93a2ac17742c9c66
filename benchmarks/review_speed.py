"""The time and memory of `review`, for a long report and one a tenth as long, against 2,000 rules.

uv run python -m benchmarks.review_speed

The standards are the fictional ones under training/reviews. A page is 700 Chinese characters, or 1,800 letters.
The report strings together reports of every trade and both languages, so that every standard applies to it and few
sentences come twice. No real report is so dense in values.
"""

import json
import random
import re
import statistics
import subprocess
import tempfile
import time
from itertools import cycle
from pathlib import Path

from fastapi.testclient import TestClient

from benchmarks.measuring import HEADWORKS, measured, medians
from headworks.web.app import create_app

FOLDERS = sorted((Path(__file__).parents[1] / "training/reviews").glob("*/"))
PAGES, RULES, ROUNDS = 300, 2000, 3


def report(pages):
    texts = [path.read_text(encoding="utf-8") for folder in FOLDERS for path in sorted(folder.glob("report-*.md"))]
    random.Random(1).shuffle(texts)
    parts, filled = [], 0
    for n, text in enumerate(cycle(texts)):
        parts.append(re.sub(r"(?<=\.\d)\d", lambda digit, n=n: str((int(digit[0]) + n // len(texts)) % 10), text))
        filled += len(re.sub(r"[\s|#-]", "", text)) / (1800 if text[:200].isascii() else 700)
        if filled >= pages:
            return "\n\n".join(parts)
    return ""


def correction_seconds(store, path):
    """The time from a corrected grade to the review's page, in a workbench that has shown the review already."""
    with TestClient(create_app(store), base_url="http://127.0.0.1") as client:
        address = client.post("/api/review", files={"file": (path.name, path.read_bytes())}).headers["location"]
        seconds = []
        for grade in range(1, ROUNDS + 1):
            start = time.perf_counter()
            client.put(f"{address}/profile", json={"answers": {"级别": f"{grade}级"}}).raise_for_status()
            client.get(address.removeprefix("/api")).raise_for_status()
            seconds.append(time.perf_counter() - start)
        return statistics.median(seconds)


def main():
    with tempfile.TemporaryDirectory() as folder:
        store, rules = Path(folder, "store"), 0
        command = [*HEADWORKS, "--store", str(store)]
        for case in FOLDERS:
            if rules < RULES:
                (standard := Path(folder, f"{case.name}.md")).write_bytes((case / "standard.md").read_bytes())
                measured(*command, "ingest", standard, "--as", "standard")
                rules = json.loads(subprocess.check_output([*command, "status", "--json"]))["entities"]["rule"]
        print(f"{rules} rules")
        long, short, rounds = Path(folder, "long.md"), Path(folder, "short.md"), []
        long.write_text(report(PAGES), encoding="utf-8")
        short.write_text(report(PAGES // 10), encoding="utf-8")
        for _ in range(ROUNDS):
            (seconds, memory), (tenth, _) = (measured(*command, "review", path, "--json") for path in (long, short))
            rounds.append({"300 pages, s": seconds, "MB": memory, "30 pages, s": tenth, "ratio": seconds / tenth})
        figures = medians(rounds) | {"a correction, s": correction_seconds(store, long)}
        print({figure: round(value, 1) for figure, value in figures.items()})


if __name__ == "__main__":
    main()
