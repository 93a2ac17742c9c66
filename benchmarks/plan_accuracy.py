"""How often `plan` is right on notes about the real manuals, beside the paper's matcher.

uv run --extra papers python -m benchmarks.plan_accuracy MANUALS [CASES.jsonl ...]
"""

import json
import os
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from headworks.text.chainage import Chainage, find_chainages
from headworks.text.folding import name_key
from headworks.workspace import Workspace

NOTES = Path(__file__).parent / "notes"


def holds(text, *parts):
    return any(name_key(part) in name_key(text or "") for part in parts)


def is_the_work(case, work):
    if work is None or not holds(work.office, case["office"]):
        return False
    if case["work"]:
        return holds(work.name, case["work"])
    reach, points = Chainage.parse(work.chainage or ""), [found.chainage for found in find_chainages(case["note"])]
    return reach is not None and (not points or any(reach.within(point) for point in points if point))


def figures(workspace, file, papers_top_five=None):
    """The share of cases for which each check held, and the count of hazards that were called clear."""
    checks, called_clear = defaultdict(list), 0
    for case in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        plan = workspace.plan(case["note"])
        if case["status"] != "ok":
            checks["abstains"].append(plan.status == case["status"])
            continue
        held = {"work": is_the_work(case, plan.work), "event": holds(plan.event, *case["event"])}
        if "risk_value" in case:
            held["risk value"] = plan.risk_value is not None and float(plan.risk_value) == case["risk_value"]
        if "measure" in case:
            held["measure"] = holds("".join(measure.text for measure in plan.measures[:3]), *case["measure"])
        held["whole plan"] = plan.status == "ok" and all(held.values())
        held["top five"] = any(holds(candidate.event, *case["event"]) for candidate in plan.candidates)
        if papers_top_five:
            paper = [holds(event, *case["event"]) for event in papers_top_five(plan)]
            held |= {"paper: event": paper[0], "paper: top five": any(paper)}
        for name, right in held.items():
            checks[name].append(right)
        called_clear += plan.status == "all_clear"
    return {name: round(sum(held) / len(held), 3) for name, held in checks.items()} | {"false all-clear": called_clear}


def main(manuals, *files):
    from benchmarks.paper_matcher import top_five, word2vec

    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder, "store")) as workspace:
        workspace.ingest(manuals, processes=os.cpu_count())
        events = sorted({r["name"] for r in workspace.export() if r.get("kind") == "event"})
        papers = partial(top_five, events=events, vectors=word2vec(Path(folder, "store")))
        for file in map(Path, files or sorted(NOTES.glob("*.jsonl"))):
            print(file.stem, figures(workspace, file, papers))


if __name__ == "__main__":
    main(*sys.argv[1:])
