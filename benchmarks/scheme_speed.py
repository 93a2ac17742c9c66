"""The time of one recommendation over 10,000 generated cases, once they are loaded, beside CBRkit.

    uv run --isolated --python 3.13 --with cbrkit python -m benchmarks.scheme_speed

Both use the paper's measures on the same cases, and must give the same five best scores. CBRkit is handed ready-made
sets and a plain function for equation 7, since its own `jaccard` is 1 ÷ (1 + distance).
"""

import csv
import random
import statistics
import tempfile
import time
from pathlib import Path

import cbrkit

from headworks.schemes.project import SETS
from headworks.text import knowledge
from headworks.text.phrases import expand
from headworks.workspace import Workspace

CASES, QUERIES = 10_000, 15
METHODS = ("顶推", "挂篮悬浇", "转体", "浮吊吊装", "缆索吊装", "悬臂拼装")
MATERIALS = ("C30混凝土", "C40混凝土", "C50混凝土", "钢筋", "钢板", "H型钢", "水泥", "碎石", "柴油", "钢绞线")


def vocabulary():
    concepts = knowledge.load("headworks.schemes", "concepts")
    names = {"materials": MATERIALS, "organizations": [f"示例第{n}工程公司" for n in range(300)]}
    for name in SETS:
        entries = (entry for family in concepts[name].values() for entry in family.values())
        words = (word for entry in entries for choice in knowledge.words(entry) for word in expand(choice))
        names.setdefault(name, sorted({word for word in words if not word.isascii() and len(word) > 1}))
    return names


def described(chance, names, most):
    sets = {
        name: set(chance.sample(names[name], 1 if name == "organizations" else chance.randint(2, most)))
        for name in SETS
    }
    return sets | {"span_m": chance.randint(50, 200)}


def write(path, cases, chance):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["name", "method", "span_m", "deck_area_m2", *SETS])
        for n, case in cases.items():
            amounts = [
                f"{name} {chance.randint(50, 3000)}{'m3' if '混凝土' in name else 't'}"
                for name in sorted(case["materials"])
            ]
            lists = ["、".join(amounts if name == "materials" else sorted(case[name])) for name in SETS]
            sheet.writerow([f"案例{n}", chance.choice(METHODS), case["span_m"], chance.randint(2000, 9000), *lists])


def with_cbrkit(cases, query):
    largest = max(abs(case["span_m"] - query["span_m"]) for case in cases.values())
    measures = dict.fromkeys(SETS, lambda x, y: len(x & y) / len(x | y)) | {
        "span_m": cbrkit.sim.numbers.linear(largest)
    }
    retriever = cbrkit.retrieval.dropout(cbrkit.retrieval.build(cbrkit.sim.attribute_value(measures)), limit=5)
    result = cbrkit.retrieval.apply_query(cases, query, retriever)
    return [result.similarities[key].value for key in result.ranking]


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return 1000 * (time.perf_counter() - start), result


def main():
    chance, names = random.Random(1), vocabulary()
    cases = {n: described(chance, names, 8) for n in range(CASES)}
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder, "store")) as workspace:
        write(Path(folder, "cases.csv"), cases, chance)
        print(f"ingest, s: {timed(workspace.ingest, Path(folder, 'cases.csv'))[0] / 1000:.1f}")
        print(f"load, s: {timed(workspace.recommend, {'span_m': 100})[0] / 1000:.1f}")
        times = {"default": [], "paper": [], "CBRkit": []}
        for _ in range(QUERIES):
            # Every method suits these spans, so none of the cases is excluded.
            query = described(chance, names, 4) | {"span_m": chance.randint(50, 200)}
            project = {name: sorted(query[name]) for name in SETS} | {"span_m": query["span_m"], "threshold": 0}
            times["default"].append(timed(workspace.recommend, project | {"weights": {"carbon": 1}})[0])
            (ours, comparison), (theirs, scores) = (
                timed(workspace.recommend, project | {"measure": "paper"}),
                timed(with_cbrkit, cases, query),
            )
            assert all(
                abs(own.similarity - score) < 1e-4
                for own, score in zip(comparison.recommendations, scores, strict=True)
            )
            times["paper"].append(ours)
            times["CBRkit"].append(theirs)
    medians = {name: statistics.median(own) for name, own in times.items()}
    print(*(f"{name}, ms: {median:.1f}" for name, median in medians.items()), sep="\n")
    print(f"CBRkit ÷ paper: {medians['CBRkit'] / medians['paper']:.1f}")


if __name__ == "__main__":
    main()
