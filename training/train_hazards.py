"""Rebuild the classifier of incidents from the fictional, model-written lines beside this file.

uv run python training/train_hazards.py
"""

import random
from pathlib import Path

from regression import fit_and_save

from headworks.emergency.response.amounts import plain
from headworks.emergency.response.hazards import BIAS, MODEL_FILE, NONE, features
from headworks.emergency.response.vocabulary import data, hazards_named
from headworks.text import knowledge
from headworks.text.phrases import expand

MODEL = Path(__file__).parents[1] / "src/headworks/emergency/response/data" / MODEL_FILE


def examples(label: str, lines: list[str], chance: random.Random) -> list[str]:
    """Reports are long and chatter is short. So that length tells nothing, chatter is joined and reports are cut."""
    if label == NONE:
        return lines + [f"{line},{chance.choice(lines)}" for line in lines[::2]]
    clauses = [clause for line in lines for clause in line.split(",") if label in hazards_named(clause)]
    names = [name for entry in knowledge.words(data()["hazards"][label]["names"]) for name in expand(entry)]
    return lines + clauses + [chance.choice(("{}", "{}了", "发生{}", "这里{}很严重")).format(name) for name in names]


def main() -> None:
    rows, labels, chance = [], [], random.Random(1)
    for file in sorted((Path(__file__).parent / "incidents").glob("*.txt")):
        assert file.stem in (*data()["hazards"], NONE), f"{file.name} is not a hazard of incidents.toml"
        for text in examples(file.stem, list(map(plain, file.read_text(encoding="utf-8").split())), chance):
            if row := {name: value for names, value in features(text) for name in names}:
                rows.append(row)
                labels.append(file.stem)
    fit_and_save(rows, labels, MODEL, BIAS, 40)


if __name__ == "__main__":
    main()
