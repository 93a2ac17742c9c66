"""A fictional canal's documents in each language, which the demo reads as it would any others."""

from pathlib import Path

from headworks.messages import Language


def documents(language: Language) -> Path:
    return Path(__file__).parent / language


def notes(language: Language) -> Path:
    return Path(__file__).parent / f"notes-{language}.txt"


def report(language: Language) -> Path:
    return Path(__file__).parent / f"report-{language}.md"


def project(language: Language) -> Path:
    return Path(__file__).parent / f"project-{language}.toml"
