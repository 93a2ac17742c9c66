"""How often a second file is rightly taken for a new edition, an old one, or another document.

python -m benchmarks.edition_accuracy benchmarks/editions/held-out [-v]
"""

import json
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from headworks.workspace import Workspace


def found(case, kind):
    """Return "first" or "second" for the one that is current, or else "asked" or "both"."""
    with TemporaryDirectory() as folder, Workspace(Path(folder, "store")) as workspace:
        for name in ("first", "second"):
            workspace.ingest(case / name, kind)
        first, second = workspace.editions().all()
        if first.superseded_by or second.superseded_by:
            return "second" if first.superseded_by else "first"
        return "asked" if workspace.editions().doubts() else "both"


def verdict(label, answer):
    if label["relation"] == "different":
        return {"both": "right", "asked": "asked needlessly"}.get(answer, "set aside wrongly")
    if answer == "both":
        return "missed"
    if answer == "asked":
        return "right" if label["current"] == "unknowable" else "asked where it could have decided"
    return "right" if answer == label["current"] else "set aside wrongly"


def main(folder, *options):
    counts = Counter()
    for case in sorted(path.parent for path in Path(folder).glob("*/label.json")):
        label = json.loads((case / "label.json").read_text(encoding="utf-8"))
        counts[own := verdict(label, answer := found(case, label["kind"]))] += 1
        if own != "right" and "-v" in options:
            print(case.name, own, answer, label, sep="  ")
    print(json.dumps(dict(counts.most_common())))


if __name__ == "__main__":
    main(*sys.argv[1:])
