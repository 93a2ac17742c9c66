"""Plans to a file, in the format that its extension names."""

from collections.abc import Sequence
from pathlib import Path

from headworks.emergency.planning.plan import Plan
from headworks.messages import HeadworksError, Language
from headworks.reports.data import to_json
from headworks.reports.plan_report import plan_report

FORMATS = (".html", ".htm", ".docx", ".json", ".jsonl")


def check_format(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise HeadworksError("error.report_format", extension=path.suffix or path.name, choices=" ".join(FORMATS))


def _content(plans: Sequence[Plan], extension: str, language: Language) -> bytes:
    if extension == ".json":
        return (to_json(plans[0] if len(plans) == 1 else plans, language, indent=2) + "\n").encode(errors="replace")
    if extension == ".jsonl":
        return "".join(to_json(plan, language) + "\n" for plan in plans).encode(errors="replace")
    from headworks.reports import html, word

    reports = [plan_report(plan, language) for plan in plans]
    return word.render(reports) if extension == ".docx" else html.render(reports)


def save(plans: Sequence[Plan], path: Path | str, language: Language = "zh") -> None:
    """Write one plan, or several one after another."""
    path = Path(path)
    check_format(path)
    content = _content(plans, path.suffix.lower(), language)
    try:
        path.write_bytes(content)
    except OSError as error:
        raise HeadworksError("error.unwritable", path=path, cause=error.strerror) from error
