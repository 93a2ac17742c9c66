"""A fictional canal's documents in each language, which the demo reads as it would any others."""

from collections.abc import Collection
from pathlib import Path
from typing import get_args

from headworks.messages import Language

INCIDENTS = {
    "zh": "连降暴雨，青岚渠渠堤出现较大险情，已转移群众一千二百人",
    "en": "Heavy rain has flooded Harrow County, and 1,200 people have been evacuated",
}


def documents(language: Language) -> Path:
    return Path(__file__).parent / language


def notes(language: Language) -> Path:
    return Path(__file__).parent / f"notes-{language}.txt"


def report(language: Language) -> Path:
    return Path(__file__).parent / f"report-{language}.md"


def bill(language: Language) -> Path:
    return Path(__file__).parent / f"bill-{language}.csv"


def project(language: Language) -> Path:
    return Path(__file__).parent / f"project-{language}.toml"


def held_in(names: Collection[str]) -> list[Language]:
    """The languages whose examples are among some documents."""
    return [own for own in get_args(Language) if any(path.name in names for path in documents(own).iterdir())]
