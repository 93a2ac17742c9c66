"""How well schemes are read and recommended, and how often a bill's carbon is right.

uv run python -m benchmarks.bridge_accuracy [FOLDER]

The folder holds `schemes` and `carbon`, each with its expected.json. The default is the held-out cases.
"""

import json
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from headworks.schemes.library import terms_of
from headworks.text.folding import name_key
from headworks.workspace import HeadworksError, Workspace, carbon


def holds(text, *parts):
    return any(name_key(part) in name_key(text) for part in parts)


def read(case, expected):
    """Each check, with whether it held. A name is found if a short entry holds it."""
    yield "method", holds("".join(case.names("method")), *expected["method"])
    if expected.get("span_m"):
        yield "span", float(case.figures.get("span_m", 0)) == expected["span_m"]
    for field in ("machinery", "members", "risks", "environment"):
        found = terms_of(case, field)
        for name in expected[field]:
            yield "recall", any(holds(entry, name) and len(entry) <= 2 * len(name) + 16 for entry in found)
        yield from (("precision", holds(entry, *expected[field])) for entry in found)
    for line in expected["materials"]:
        named = (item for item in case.materials if holds(item.title, line["name"]))
        yield "quantities", any(float(item.quantity or 0) == line["quantity"] for item in named)


def schemes(folder):
    expected, checks = json.loads((folder / "expected.json").read_text(encoding="utf-8")), defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, Workspace(Path(scratch, "store")) as workspace:
        workspace.ingest(folder / name for name in expected["documents"])
        for name, own in expected["documents"].items():
            for check, held in read(workspace.schemes(name).cases[0][0], own):
                checks[check].append(held)
        for query in expected["queries"]:
            first = [own.document for own in workspace.recommend(folder / query["project"]).recommendations[:1]]
            checks["first"].append(first[0] in query["top"] if first else not query["top"])
    return {check: f"{sum(held)}/{len(held)}" for check, held in checks.items()}


def outcome(path, expected):
    try:
        account = carbon(path, factors=expected.get("factors") and path.with_name(expected["factors"]))
    except HeadworksError:
        return "refused"
    is_near = abs(account.total_tco2e - expected["total_tco2e"]) <= abs(expected["total_tco2e"]) / 10_000
    if is_near and account.complete == expected["complete"]:
        return "right"
    return "wrong, and called complete" if account.complete else "wrong, but called incomplete"


def main(folder=Path(__file__).parent / "bridges"):
    print(schemes(Path(folder, "schemes")))
    bills = json.loads(Path(folder, "carbon/expected.json").read_text(encoding="utf-8"))
    print(dict(Counter(outcome(Path(folder, "carbon", name), own) for name, own in bills.items())))


if __name__ == "__main__":
    main(*sys.argv[1:])
