"""Fusion's precision and recall on model-labelled pairs of the real manuals' entities, beside its parts alone.

uv run --extra papers python -m benchmarks.fusion_accuracy MANUALS
"""

import os
import sys
import tempfile
from collections import namedtuple
from contextlib import closing
from dataclasses import astuple
from pathlib import Path

from sklearn.svm import SVC

from benchmarks.paper_matcher import word2vec
from headworks.graph.names import bar
from headworks.learning.fusion import LEAST_SCORE, Ranker, full_names, likeness, training_set
from headworks.learning.scoring import Score
from headworks.workspace import Workspace
from headworks.workspace.topic import open_store

# Two ids and a label on each line. Every other pair is for tuning, and the rest for scoring.
PAIRS = Path(__file__).parent / "labels/pairs.txt"
Pair = namedtuple("Pair", "first second is_same ids")


def score(pairs, guesses):
    right = sum(guess and pair.is_same for pair, guess in zip(pairs, guesses, strict=True))
    return Score.of(right, sum(guesses), sum(pair.is_same for pair in pairs))


class PapersRanker:
    def __init__(self, vectors, decisions):
        pairs, answers, weights = training_set(vectors, decisions)
        self._svm = SVC(C=3).fit(list(map(astuple, pairs)), answers, weights)

    def scores(self, pairs):
        return self._svm.decision_function(list(map(astuple, pairs)))


def main(merges, vectors, papers_vectors):
    labels = {(a, b): same == "1" for a, b, same in map(str.split, PAIRS.read_text().splitlines())}
    unasked = {(first.id, second.id) for first, second in merges.variants}
    print(f"{len(unasked)} merged unasked, of which wrong: {sum(not labels[pair] for pair in unasked)}")
    full, written, pairs = full_names(merges), {}, []
    for (a, b), is_same in labels.items():
        if (a, b) not in unasked:
            pairs.append(pair := Pair(full[a], full[b], is_same, (a, b)))
            written[pair] = likeness(merges.entities[a].name, merges.entities[b].name, papers_vectors)
    tuning, test = pairs[::2], pairs[1::2]

    def above(feature, least, pairs):
        return [getattr(written[pair], feature) >= least for pair in pairs]

    def proposed(decided, ranker=Ranker, vectors=vectors, least=LEAST_SCORE):
        scores = ranker(vectors, decided).scores([likeness(pair.first, pair.second, vectors) for pair in test])
        barred = (bar(*map(merges.entities.get, pair.ids)) for pair in test)
        return [score > least and not cause for score, cause in zip(scores, barred, strict=True)]

    guesses = {"as shipped": proposed([]), "after the tuning pairs are decided": proposed(tuning)}
    guesses["the paper's Word2Vec and SVM"] = proposed([], PapersRanker, papers_vectors, -0.25)
    for feature in ("jaccard", "word2vec"):
        least = max((n / 100 for n in range(101)), key=lambda n: score(tuning, above(feature, n, tuning)).f1)
        guesses[f"{feature} from {least}"] = above(feature, least, test)
    for name, own in ((name, score(test, own)) for name, own in guesses.items()):
        print(f"{name}: P {own.precision:.3f} R {own.recall:.3f} F1 {own.f1:.3f}; {own.support} of {len(test)} are one")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder, "store")) as workspace:
        workspace.ingest(sys.argv[1], processes=os.cpu_count())
        with closing(open_store(Path(folder, "store"))) as store:
            main(store.graph.merges, workspace.word_vectors(), word2vec(store.path))
