"""How often `review` gives a clause the expected verdict.

uv run python -m benchmarks.review_accuracy [FOLDER ...]

Each folder holds case folders, with a standard, reports and expected.json. The default is the held-out cases.
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from headworks.compliance.review import WORST_FIRST
from headworks.workspace import Workspace


def verdicts(case):
    """The expected verdict and ours, for each labelled clause of each report."""
    expected = json.loads((case / "expected.json").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder, "store")) as workspace:
        workspace.ingest(case / expected["standard"], "standard")
        for report, clauses in expected["reports"].items():
            findings = workspace.review(case / report).findings
            for number, label in clauses.items():
                own = [finding.verdict for finding in findings if finding.clause == number]
                yield label["verdict"], min(own, key=WORST_FIRST.index, default=None)


def figures(pairs):
    counts = Counter(pairs)
    violations = sum(n for (expected, _), n in counts.items() if expected == "fail")
    alarms = sum(n for (expected, ours), n in counts.items() if ours == "fail" != expected)
    cleared = sum(counts[expected, ours] for expected in ("fail", "missing") for ours in ("pass", "not_applicable"))
    return {
        "clauses": len(pairs),
        "right": round(sum(expected == ours for expected, ours in pairs) / len(pairs), 3),
        "violations found": round(counts["fail", "fail"] / violations, 3),
        "no false alarm": round(1 - alarms / (len(pairs) - violations), 3),
        "false passes": cleared,
    }


def main(*folders):
    for folder in map(Path, folders or [Path(__file__).parent / "reviews/held-out"]):
        cases = {case.name: list(verdicts(case)) for case in sorted(folder.glob("*/"))}
        for name, pairs in (*cases.items(), ("all", [pair for own in cases.values() for pair in own])):
            print(name, figures(pairs))


if __name__ == "__main__":
    main(*sys.argv[1:])
