"""How well `review` does on long reports, in which every violation and discrepancy is known.

uv run python -m benchmarks.report_accuracy SHARED [FOLDER]

FOLDER holds case folders, each with report.md and expected.json. The default is the held-out cases. Their standards
are real ones, in SHARED/data/standards.
"""

import json
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from headworks.workspace import Workspace

_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def _numbers(text):
    return {float(own) for own in _NUMBER.findall(text.replace(",", ""))}


def checks(review, expected):
    """Each figure's name, with whether one of the things that it counts is so."""
    verdicts = defaultdict(set)
    for finding in review.findings:
        verdicts[finding.clause].add(finding.verdict)
    for clause in [clause for clause, own in verdicts.items() if "fail" in own]:
        yield "true failures", clause in expected["violations"]
    to_check = {own.clause for own in review.findings if own.id in review.to_check}
    for clause in expected["violations"]:
        own = verdicts[clause]
        yield "violations found", "fail" in own
        yield "found or listed to check", "fail" in own or clause in to_check
        yield "false passes", bool(own) and own <= {"pass", "not_applicable"}
    for clause in expected["complies"]:
        yield "compliance found", "pass" in verdicts[clause] and "fail" not in verdicts[clause]
    planted = [_numbers(" ".join(own["values"])) for own in expected["discrepancies"]]
    remarks = [(own.clause, _numbers(own.message.text("zh"))) for own in review.remarks]
    for values in planted:
        yield "discrepancies found", any(values <= said for _, said in remarks)
    for clause, said in remarks:
        yield "true remarks", clause in expected["violations"] or any(values <= said for values in planted)


def _shares(results):
    names = sorted({name for name, _ in results})
    return {name: f"{results.count((name, True))}/{[own for own, _ in results].count(name)}" for name in names}


def main(shared, folder=Path(__file__).parent / "reports/held-out"):
    results = []
    with tempfile.TemporaryDirectory() as stores:
        for key in sorted(Path(folder).glob("*/expected.json")):
            expected = json.loads(key.read_text(encoding="utf-8"))
            with Workspace(Path(stores, expected["standard"] + ".db")) as workspace:
                if not workspace.documents():
                    workspace.ingest(Path(shared, "data/standards", expected["standard"]), "standard")
                own = list(checks(workspace.review(key.with_name("report.md")), expected))
            print(key.parent.name, _shares(own))
            results += own
    print("all", _shares(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
