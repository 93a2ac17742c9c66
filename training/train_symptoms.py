"""Rebuild the symptom classifier from the model-written notes beside this file.

uv run python training/train_symptoms.py
"""

import random
from pathlib import Path

from regression import fit_and_save

from headworks.emergency.lexicon import lexicon
from headworks.emergency.patrol.clauses import clauses
from headworks.emergency.patrol.symptoms import BENIGN, BIAS, MODEL_FILE, features
from headworks.text import knowledge
from headworks.text.phrases import expand

NOTES = Path(__file__).parent / "notes"
MODEL = Path(__file__).parents[1] / "src/headworks/emergency/data" / MODEL_FILE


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
        if row := {name: value for names, value in features(clauses(note)) for name in names if name != BIAS}:
            rows.append(row)
            labels.append(label)
    fit_and_save(rows, labels, MODEL, BIAS, 12)


if __name__ == "__main__":
    main()
