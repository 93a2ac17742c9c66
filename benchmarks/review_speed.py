"""The time and memory of `review`, for a long report and one a tenth as long, against 2,000 rules.

uv run python -m benchmarks.review_speed

The standards are the fictional ones under training/reviews. A page is 700 Chinese characters, or 1,800 letters.
"One trade" repeats the eight reports on sluices and levees with other numbers. "Mixed" strings together reports of
every trade and both languages, so that no sentence comes twice; no real report is so dense in values.
"""

import json
import random
import re
import subprocess
import tempfile
from itertools import cycle
from pathlib import Path

from benchmarks.measuring import HEADWORKS, measured, medians

FOLDERS = sorted((Path(__file__).parents[1] / "training/reviews").glob("*/"))
PAGES, RULES, ROUNDS = 300, 2000, 3


ONE_TRADE = ("intake-sluice", "tidal-gate", "flood-levee", "river-levee")


def report(pages, folders=FOLDERS):
    texts = [path.read_text(encoding="utf-8") for folder in folders for path in sorted(folder.glob("report-*.md"))]
    random.Random(1).shuffle(texts)
    parts, filled = [], 0
    for n, text in enumerate(cycle(texts)):
        parts.append(re.sub(r"(?<=\.\d)\d", lambda digit, n=n: str((int(digit[0]) + n // len(texts)) % 10), text))
        filled += len(re.sub(r"[\s|#-]", "", text)) / (1800 if text[:200].isascii() else 700)
        if filled >= pages:
            return "\n\n".join(parts)
    return ""


def main():
    with tempfile.TemporaryDirectory() as folder:
        command, rules = [*HEADWORKS, "--store", str(Path(folder, "store"))], 0
        for case in FOLDERS:
            if rules < RULES:
                (standard := Path(folder, f"{case.name}.md")).write_bytes((case / "standard.md").read_bytes())
                measured(*command, "ingest", standard, "--as", "standard")
                rules = json.loads(subprocess.check_output([*command, "status", "--json"]))["entities"]["rule"]
        print(f"{rules} rules")
        for name, folders in (("one trade", [f for f in FOLDERS if f.name in ONE_TRADE]), ("mixed", FOLDERS)):
            long, short, rounds = Path(folder, "long.md"), Path(folder, "short.md"), []
            long.write_text(report(PAGES, folders), encoding="utf-8")
            short.write_text(report(PAGES // 10, folders), encoding="utf-8")
            for _ in range(ROUNDS):
                (seconds, memory), (tenth, _) = (measured(*command, "review", path, "--json") for path in (long, short))
                rounds.append({"300 pages, s": seconds, "MB": memory, "30 pages, s": tenth, "ratio": seconds / tenth})
            print(name, {figure: round(value, 1) for figure, value in medians(rounds).items()})


if __name__ == "__main__":
    main()
