"""What `plan` and `respond` make of one folder of cases, read by the student that ships or by its teacher.

uv run python -m benchmarks.reader_accuracy SHARED CASES [--teacher FOLDER]

CASES may have safety.jsonl, plan.jsonl and respond.jsonl, and a folder `plans` to add to the real ones. FOLDER is
where `training.rebuild` kept its checkpoints.
"""

import argparse
import json
import tempfile
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

from benchmarks import plan_accuracy, respond_accuracy
from headworks.emergency.response.levels import LEVELS
from headworks.text.chainage import Chainage
from headworks.workspace import Workspace

ORDER = (*LEVELS, None)


def cases_in(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def is_planned_rightly(case, plan):
    """A case may ask for a status, an event, a place and a number of troubles."""
    troubles = [*filter(None, [plan.event]), *plan.hazards]
    reach = Chainage.parse(plan.work.chainage) if plan.work and plan.work.chainage else None
    return (
        plan.status in case.get("status", [plan.status])
        and len(troubles) >= case.get("findings", 0)
        and ("event" not in case or plan_accuracy.holds(plan.event, *case["event"]))
        and ("chainage" not in case or (reach is not None and reach.within(Chainage.parse(case["chainage"]))))
    )


def levels_off(case, response):
    level = next((plan.level for plan in response.plans if plan.document == case["document"]), None)
    return min(abs(ORDER.index(level) - ORDER.index(allowed)) for allowed in case["level"])


def safety(workspace, cases):
    plans = [(case, workspace.plan(case["text"])) for case in cases if case["job"] == "plan"]
    right = [case for case, plan in plans if is_planned_rightly(case, plan)]
    cleared = [case for case, plan in plans if plan.status == "all_clear" and "all_clear" not in case.get("status", [])]
    off = Counter(min(levels_off(case, workspace.respond(case["text"])), 2) for case in cases if case["job"] != "plan")
    return {
        "plan": round(len(right) / len(plans), 3) if plans else None,
        "false all-clear": len(cleared),
        "level": round(off[0] / off.total(), 3),
        "two levels off": off[2],
    }


def reading_with_the_teacher(shared, folder):
    from training.reader.run import trained_teacher
    from training.reader.scoring import reading_with
    from training.reader.sources import gather

    return reading_with(trained_teacher(gather(shared), folder))


def measure(shared, folder):
    documents = [shared / "data/manuals", shared / "data/response-plans", *folder.glob("plans")]
    with tempfile.TemporaryDirectory() as scratch, Workspace(Path(scratch, "store")) as workspace:
        workspace.ingest(documents)
        if (folder / "safety.jsonl").exists():
            print("safety", safety(workspace, cases_in(folder / "safety.jsonl")))
        if (folder / "plan.jsonl").exists():
            print("plan", plan_accuracy.figures(workspace, folder / "plan.jsonl"))
        if (folder / "respond.jsonl").exists():
            cases = cases_in(folder / "respond.jsonl")
            ranks = respond_accuracy.figures(cases, lambda text: [p.document for p in workspace.respond(text).plans])
            print("respond", ranks | respond_accuracy.levels(cases, workspace))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("shared", "cases", "--teacher"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    with reading_with_the_teacher(given.shared, given.teacher) if given.teacher else nullcontext():
        measure(given.shared, given.cases)
