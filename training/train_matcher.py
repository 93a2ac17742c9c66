"""Train the model that tells which of a report's values a rule means.

uv run --extra papers python -m training.train_matcher [FOLDER...]

Each folder under training/reviews has a fictional standard, its reports, and values.json, which says where each
report gives each quantity. All of it is model-written and model-labelled.
"""

import json
import re
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from headworks.compliance.matching.candidates import NAMES, Candidates
from headworks.compliance.matching.sought import Sought, addend_of, condition_of, subject_of
from headworks.compliance.report.statements import Statements
from headworks.compliance.standard.clauses import read_standard
from headworks.compliance.standard.reading import rules_by_clause
from headworks.compliance.standard.tagger import ClauseTagger
from headworks.compliance.terms import wording
from headworks.conditions.logic import Comparison, leaves
from headworks.documents.reading import read_document
from headworks.reading.numbers import find_quantities
from headworks.text.folding import name_key
from headworks.text.quantities import CLASSES, Quantity

ROOT = Path(__file__).parents[1]
FOLDERS = sorted((ROOT / "training/reviews").glob("*/"))
MODEL = ROOT / "src/headworks/compliance/data/matcher.json"
DEPTH, TREES = 5, 360
# Clues that can only count one way. Saying so keeps the model from learning the quirks of these few documents.
FOR = re.compile("^same|^thing i|agrees$|^(letters|pairs|tail) in|its$")
AGAINST = re.compile("best$|not asked for|^other|^temporary")


def read(path):
    return read_document(path.name, path.read_bytes())


def bare(text):
    return re.sub(r"[|*]|<br>", "", name_key(text))


def labelled(document, report, places):
    """The values that stand at the labelled places."""
    found = set()
    for place in places:
        amounts, quote = find_quantities(place["number"]), bare(place["quote"])
        numbers = set(re.findall(r"[\d.]+", str(amounts[0].quantity))) if amounts else None
        for value in report.values:
            block, where = document.blocks[value.group[0]], value.evidence.locator
            if set(re.findall(r"[\d.]+", str(value.quantity))) != numbers:
                continue
            if where.table:
                cells = [cell.text for column, cell in block.grid[where.row].items() if column <= where.column]
                is_there = bare("".join(cells)).startswith(quote) and len(quote) > len(bare("".join(cells[:-1])))
            else:
                is_there = quote in bare(block.text) and (quote[-8:].strip("。.") in bare(value.evidence.quote))
            found |= {value} if is_there else set()
    return found


def sought_by(rule):
    """Everything that judging a rule may look for."""
    if rule.limits:
        yield (subject := subject_of(rule))
        like = subject.like or Quantity(1)
        yield from (addend_of(addend, like) for limit in rule.limits for addend in limit if addend.name)
    conditions = (leaf for leaf in leaves(rule.when) if isinstance(leaf, Comparison))
    yield from (condition_of(c) for c in conditions if c.limit.dimension not in CLASSES)


def likeness(first, second):
    first, second = (wording(text).letters | wording(text).features for text in (first, second))
    return len(first & second) / (len(first | second) or 1)


def examples(folder):
    """Rows of clues, whether each is meant, and a weight that gives each thing sought an equal say."""
    standard = read_standard(read(folder / "standard.md"))
    rules = {own.clause.number: own.rules for own in rules_by_clause(standard, ClauseTagger())}
    for name, clauses in json.loads((folder / "values.json").read_text(encoding="utf-8")).items():
        report = Statements(document := read(folder / name))
        candidates, asked = Candidates(report, report.whole_under([standard.title])), {}
        for number, entries in clauses.items():
            meant = {entry["name"]: labelled(document, report, entry["found"]) for entry in entries}
            is_read = {entry["name"]: bool(meant[entry["name"]]) or not entry["found"] for entry in entries}
            for sought in (s for cited in rules.get(number, ()) for s in sought_by(cited.rule)) if meant else ():
                best = max(meant, key=lambda label, sought=sought: likeness(label, sought.phrase))
                if likeness(best, sought.phrase) >= 0.5 and is_read[best]:
                    asked[sought] = meant[best]
            for label, values in meant.items():
                dimensions = {value.quantity.dimension for value in values}
                if is_read[label] and dimensions.isdisjoint(CLASSES):
                    asked.setdefault(Sought(label, Quantity(1, min(dimensions)) if values else None), values)
        # A clause often says more of its subject than any report repeats.
        subjects = [cited.rule.subject for own in rules.values() for cited in own]
        padding = sorted(
            {"".join(t.name for t in wording(s).terms if t.kind == "word") for s in subjects if not s.isascii()}
        )
        for n, (sought, values) in enumerate(list(asked.items())):
            if padding and not sought.phrase.isascii() and n % 3 == 0:
                asked.setdefault(replace(sought, phrase=f"{padding[n % len(padding)]}的{sought.phrase}"), values)
        for sought, values in asked.items():
            groups, rows = candidates.of(sought)
            is_meant = [not values.isdisjoint(group) for group in groups]
            yield rows, is_meant, [1 / max(sum(is_meant), 1) ** 0.5 if meant else 1 for meant in is_meant]


def as_heaps(model):
    """Each tree filled out to the full depth: below a leaf, every row goes left."""
    columns, thresholds, values = [], [], []
    for (tree,) in model._predictors:
        level, own = [0], []
        for _ in range(DEPTH):
            own += [tree.nodes[n] for n in level]
            level = [
                n if tree.nodes[n]["is_leaf"] else tree.nodes[n][side] for n in level for side in ("left", "right")
            ]
        columns.append([int(node["feature_idx"]) for node in own])
        thresholds.append([round(float(node["num_threshold"]), 4) for node in own])
        start = float(model._baseline_prediction[0, 0]) * (not values)
        values.append([round(float(tree.nodes[n]["value"]) + start, 3) for n in level])
    return {"names": NAMES, "columns": columns, "thresholds": thresholds, "leaves": values}


def trained(batches):
    rows, meant, weights = (np.concatenate([batch[n] for batch in batches]) for n in range(3))
    settings = {"learning_rate": 0.04, "min_samples_leaf": 20, "l2_regularization": 3, "max_features": 0.15}
    settings["monotonic_cst"] = [-1 if AGAINST.search(name) else 1 if FOR.search(name) else 0 for name in NAMES]
    model = HistGradientBoostingClassifier(
        max_iter=TREES, max_depth=DEPTH, early_stopping=False, random_state=1, **settings
    )
    return as_heaps(model.fit(rows, meant.astype(bool), sample_weight=weights))


def main(*folders):
    data = [batch for folder in map(Path, folders or FOLDERS) for batch in examples(folder)]
    MODEL.write_text(json.dumps(trained(data), separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"{len(data)} things sought, {sum(sum(batch[1]) for batch in data)} values meant")


if __name__ == "__main__":
    main(*sys.argv[1:])
