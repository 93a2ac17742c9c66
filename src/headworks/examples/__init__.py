"""A fictional canal's documents in each language, which the demo reads as it would any others."""

from pathlib import Path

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


def project(language: Language) -> Path:
    return Path(__file__).parent / f"project-{language}.toml"
