"""How often `respond` is right, beside BM25 and plain mutual information; and what was read of each plan.

uv run python -m benchmarks.respond_accuracy PLANS [CASES ...]

CASES is a folder with respond.jsonl, and perhaps a folder `plans` to add to PLANS.
"""

import json
import math
import os
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import rjieba

from headworks.documents.reading import open_document
from headworks.emergency.response.incident import read_incident
from headworks.emergency.response.levels import LEVELS
from headworks.emergency.response.plans import load_plans
from headworks.emergency.response.ranking import Shelf
from headworks.workspace import Workspace
from headworks.workspace.topic import open_store

CASES = Path(__file__).parent / "incidents"


def bm25(files, k=1.5, b=0.75):
    texts = {f.name: Counter(rjieba.cut("\n".join(p.text for p in open_document(f)[0].paragraphs))) for f in files}
    spread = Counter(word for words in texts.values() for word in words)
    lengths = {
        name: words.total() * len(texts) / sum(map(Counter.total, texts.values())) for name, words in texts.items()
    }

    def score(name, word):
        rarity, count = math.log(1 + (len(texts) - spread[word] + 0.5) / (spread[word] + 0.5)), texts[name][word]
        return rarity * count * (k + 1) / (count + k * (1 - b + b * lengths[name]))

    return lambda text: ranked((sum(score(name, word) for word in rjieba.cut(text)), name) for name in texts)


def mutual_information(plans):
    shelf = Shelf(plans)

    def rank(text):
        terms = shelf.terms(read_incident(text))
        return ranked((shelf.mutual_information(plan, terms), plan.source.document) for plan in plans)

    return rank


def ranked(scored):
    return list(dict.fromkeys(name for score, name in sorted(scored, reverse=True) if score > 0))


def figures(cases, rank):
    checks = defaultdict(list)
    for case in cases:
        names, wanted = rank(case["text"]), set(case["document"])
        held = {"top1": wanted & set(names[:1]), "top3": wanted & set(names[:3])} if wanted else {"abstains": not names}
        for name, right in held.items():
            checks[name].append(bool(right))
    return {name: round(sum(held) / len(held), 3) for name, held in sorted(checks.items())}


def levels(cases, workspace):
    """How often the level is right, is not given, is too low and is too high."""
    order, counts = [*LEVELS, None], Counter()
    for case in (case for case in cases if "level" in case and case["document"]):
        given = [plan.level for plan in workspace.respond(case["text"]).plans if plan.document in case["document"]]
        if given[:1] == [case["level"]]:
            counts["right"] += 1
        elif not given or given[0] is None:
            counts["none"] += 1
        else:
            counts["too high" if order.index(given[0]) < order.index(case["level"]) else "too low"] += 1
    return {"level": round(counts["right"] / counts.total(), 3), **counts}


def loaded(folders, scratch):
    workspace = Workspace(Path(scratch, "store"))
    workspace.ingest(folders, processes=os.cpu_count())
    return workspace, load_plans(open_store(Path(scratch, "store")).graph)


def main(real, *folders):
    with tempfile.TemporaryDirectory() as scratch:
        for plan in loaded([real], scratch)[1]:
            criteria = Counter(fact.subject.name for fact in plan.facts["triggered_by"])
            counts = (map(len, plan.actions.values()), (criteria[level] for level in LEVELS))
            print("|", plan.entity.name, *("| " + " / ".join(map(str, own)) for own in counts), "|")
    for folder in map(Path, folders or sorted(CASES.iterdir())):
        cases = [json.loads(line) for line in (folder / "respond.jsonl").read_text(encoding="utf-8").splitlines()]
        sources = [path for path in (Path(real), folder / "plans") if path.exists()]
        with tempfile.TemporaryDirectory() as scratch:
            workspace, plans = loaded(sources, scratch)
            own = figures(cases, lambda text, w=workspace: [plan.document for plan in w.respond(text).plans])
            print(folder.name, "Headworks", own | levels(cases, workspace))
            print(folder.name, "mutual information", figures(cases, mutual_information(plans)))
            print(folder.name, "BM25", figures(cases, bm25([file for path in sources for file in path.iterdir()])))


if __name__ == "__main__":
    main(*sys.argv[1:])
