"""A fictional canal's documents in each language, which the demo reads as it would any others."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import get_args

from headworks.graph.model import content_id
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


@cache
def ids() -> dict[str, Language]:
    """Those that a store gives the examples, the report and the bill, each with its language."""
    files = ((own, path) for own in get_args(Language) for path in (*documents(own).iterdir(), report(own), bill(own)))
    return {content_id(path.name, path.read_bytes()): language for language, path in files}


def language_among(documents: Iterable[str]) -> Language | None:
    """That of the examples, if some of these ids are theirs."""
    return next((ids()[own] for own in documents if own in ids()), None)
