"""Results to a file, in the format that its extension names."""

from collections.abc import Sequence
from pathlib import Path

from headworks.compliance.review import Review
from headworks.compliance.rulebook import Rulebook
from headworks.emergency.planning.plan import Plan
from headworks.messages import HeadworksError, Language
from headworks.reports.data import to_json
from headworks.reports.model import Report

Result = Sequence[Plan] | Review | Rulebook
_FORMATS = (".html", ".htm", ".docx", ".json")
_MORE_FORMATS: dict[type, tuple[str, ...]] = {Plan: (".jsonl",), Review: (".xlsx",), Rulebook: ()}


def check_format(path: Path, kind: type) -> None:
    if path.suffix.lower() not in (formats := (*_FORMATS, *_MORE_FORMATS[kind])):
        raise HeadworksError("error.report_format", extension=path.suffix or path.name, choices=" ".join(formats))


def reports(result: Result, language: Language) -> list[Report]:
    from headworks.reports.plan_report import plan_report
    from headworks.reports.review_report import review_report
    from headworks.reports.rules_report import rules_report

    match result:
        case Review():
            return [review_report(result, language)]
        case Rulebook():
            return [rules_report(result, language)]
        case _:
            return [plan_report(plan, language) for plan in result]


def _content(result: Result, extension: str, language: Language) -> bytes:
    if extension == ".json":
        one = result[0] if isinstance(result, Sequence) and len(result) == 1 else result
        return (to_json(one, language, indent=2) + "\n").encode(errors="replace")
    if isinstance(result, Sequence) and extension == ".jsonl":
        return "".join(to_json(plan, language) + "\n" for plan in result).encode(errors="replace")
    if isinstance(result, Review) and extension == ".xlsx":
        from headworks.reports import review_sheets, workbook

        return workbook.render(review_sheets.review_sheets(result, language))
    if isinstance(result, Review) and extension == ".docx" and result.report.lower().endswith(".docx"):
        from headworks.reports.comments import commented

        return commented(result, language)
    from headworks.reports import html, word

    return (word if extension == ".docx" else html).render(reports(result, language))  # type: ignore[no-any-return]


def save(result: Result, path: Path | str, language: Language = "zh") -> None:
    """Write a review, a rulebook, or a list of plans. As Word, the review of a Word report is a commented copy."""
    path = Path(path)
    check_format(path, Plan if isinstance(result, Sequence) else type(result))
    content = _content(result, path.suffix.lower(), language)
    try:
        path.write_bytes(content)
    except OSError as error:
        raise HeadworksError("error.unwritable", path=path, cause=error.strerror) from error
