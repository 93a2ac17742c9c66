"""Fusion's precision and recall on model-labelled pairs of the real manuals' entities, beside its parts alone.

uv run python -m benchmarks.fusion_accuracy MANUALS
"""

import os
import sys
import tempfile
from collections import namedtuple
from contextlib import closing
from pathlib import Path

from headworks.graph.names import bar
from headworks.graph.store import Store
from headworks.learning.fusion import LEAST_SCORE, Ranker, full_names, likeness
from headworks.learning.scoring import Score
from headworks.workspace import Workspace

# Two ids and a label on each line. Every other pair is for tuning, and the rest for scoring.
PAIRS = Path(__file__).parent / "labels/pairs.txt"
Pair = namedtuple("Pair", "first second is_same ids")


def score(pairs, guesses):
    right = sum(guess and pair.is_same for pair, guess in zip(pairs, guesses, strict=True))
    return Score.of(right, sum(guesses), sum(pair.is_same for pair in pairs))


def main(merges, vectors):
    labels = {(a, b): same == "1" for a, b, same in map(str.split, PAIRS.read_text().splitlines())}
    unasked = {(first.id, second.id) for first, second in merges.variants}
    print(f"{len(unasked)} merged unasked, of which wrong: {sum(not labels[pair] for pair in unasked)}")
    full, written, pairs = full_names(merges), {}, []
    for (a, b), is_same in labels.items():
        if (a, b) not in unasked:
            pairs.append(pair := Pair(full[a], full[b], is_same, (a, b)))
            written[pair] = likeness(merges.entities[a].name, merges.entities[b].name, vectors)
    tuning, test = pairs[::2], pairs[1::2]

    def above(feature, least, pairs):
        return [getattr(written[pair], feature) >= least for pair in pairs]

    def proposed(decided):
        scores = Ranker(vectors, decided).scores([likeness(pair.first, pair.second, vectors) for pair in test])
        barred = (bar(*map(merges.entities.get, pair.ids)) for pair in test)
        return [score > LEAST_SCORE and not cause for score, cause in zip(scores, barred, strict=True)]

    guesses = {"as shipped": proposed([]), "after the tuning pairs are decided": proposed(tuning)}
    for feature in ("jaccard", "word2vec"):
        least = max((n / 100 for n in range(101)), key=lambda n: score(tuning, above(feature, n, tuning)).f1)
        guesses[f"{feature} from {least}"] = above(feature, least, test)
    for name, own in ((name, score(test, own)) for name, own in guesses.items()):
        print(f"{name}: P {own.precision:.3f} R {own.recall:.3f} F1 {own.f1:.3f}; {own.support} of {len(test)} are one")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder, "store")) as workspace:
        workspace.ingest(sys.argv[1], processes=os.cpu_count())
        with closing(Store(Path(folder, "store"))) as store:
            main(store.graph.merges, workspace.word_vectors())
