"""Rebuild the symptom classifier from the model-written notes beside this file.

uv run python training/train_symptoms.py
"""

import random
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from headworks.emergency.lexicon import lexicon
from headworks.emergency.patrol.clauses import clauses
from headworks.emergency.patrol.symptoms import BENIGN, MODEL_FILE, features
from headworks.learning.linear import LinearClassifier
from headworks.text import knowledge
from headworks.text.phrases import expand

NOTES = Path(__file__).parent / "notes"
MODEL = Path(__file__).parents[1] / "src/headworks/emergency/data" / MODEL_FILE
# A feature none of whose weights reaches this share of the largest changes no answer, and is left out.
SMALLEST_WEIGHT = 0.02


def examples(chance: random.Random) -> list[tuple[str, str]]:
    """Each note alone, and again amid the chatter and the names of works that real notes have."""
    kinds = knowledge.load("headworks.emergency", "works")["kinds"].values()
    kind_words = [word for kind in kinds for entry in knowledge.words(kind["ends"]) for word in expand(entry)]
    parts = knowledge.load("headworks.emergency", "words")["parts"].values()
    part_words = [word for entries in parts for entry in knowledge.words(entries) for word in expand(entry)]
    found = [(word, "routine") for word in part_words for _ in range(2)]
    for folder in sorted(NOTES.iterdir()):
        lines = {file.stem: file.read_text(encoding="utf-8").splitlines() for file in sorted(folder.glob("*.txt"))}
        places = [word for word in kind_words if word.isascii() == (folder.name == "en")]
        found += [(place, "routine") for place in places]
        for label, notes in lines.items():
            for note in filter(None, notes):
                mixed = chance.sample([note, chance.choice(lines["routine"])], 2)
                found += [(note, label), (f"{chance.choice(places)} {note}", label)]
                found += [(", ".join(mixed), label)] if label not in BENIGN[1:] else []
    return found


def main() -> None:
    known = {*lexicon().hazards, *BENIGN, "other_trouble"}
    rows, labels = [], []
    for note, label in examples(random.Random(1)):
        assert label in known, f"{label}.txt is not a hazard of hazards.toml"
        if row := dict(features(clauses(note))):
            rows.append(row)
            labels.append(label)
    vectorizer = DictVectorizer(dtype=np.float32)
    model = LogisticRegression(C=12, max_iter=120).fit(vectorizer.fit_transform(rows), labels)
    weights = model.coef_.T
    scale = float(max(np.abs(weights).max(), np.abs(model.intercept_).max())) / 127
    kept = np.abs(weights).max(axis=1) >= SMALLEST_WEIGHT * 127 * scale
    table = np.round(np.vstack([weights[kept], model.intercept_]) / scale).astype(np.int8)
    with MODEL.open("wb") as file:
        LinearClassifier(model.classes_.tolist(), vectorizer.get_feature_names_out()[kept], table, scale).save(file)
    print(f"{len(rows)} examples of {len(Counter(labels))} labels; {kept.sum()} of {len(kept)} features kept")


if __name__ == "__main__":
    main()
