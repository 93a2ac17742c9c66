"""Results to a file, in the format that its extension names."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from headworks.compliance.review import Review
from headworks.documents.formats import format_of
from headworks.files.writing import write_file
from headworks.messages import HeadworksError, Language
from headworks.reports.data import to_json
from headworks.reports.model import Report

if TYPE_CHECKING:
    from headworks.compliance.in_force import Rulebook
    from headworks.emergency.planning.plan import Plan
    from headworks.emergency.response.response import Response
    from headworks.learning.scoring import Evaluation
    from headworks.schemes.carbon.account import Account
    from headworks.schemes.case import Case
    from headworks.schemes.comparison import Comparison
    from headworks.schemes.library import Shelf
    from headworks.workspace.teaching import Training

Result: TypeAlias = (
    "Sequence[Plan] | Sequence[Response] | Review | Rulebook | Account | Shelf | Comparison | Evaluation | Training"
)
_FORMATS = (".html", ".htm", ".docx", ".xlsx", ".json")
# For each kind of result, the functions that make its report and its sheets. They are imported when first needed.
_MAKERS = {
    "Plan": ("plan_report.plan_report", ""),
    "Response": ("response_report.response_report", ""),
    "Evaluation": ("training_report.evaluation_report", ""),
    "Training": ("training_report.training_report", ""),
    "Review": ("review_report.review_report", "review_sheets.review_sheets"),
    "Rulebook": ("rules_report.rules_report", ""),
    "Account": ("account_report.account_report", "account_report.account_sheets"),
    "Shelf": ("scheme_report.shelf_report", ""),
    "Comparison": ("comparison_report.comparison_report", "comparison_report.comparison_sheets"),
}


def _kind(result: Result) -> str:
    if isinstance(result, Sequence):
        return type(result[0]).__name__ if result else "Plan"
    return type(result).__name__


def _maker(name: str) -> Any:
    module, function = name.split(".")
    return getattr(import_module(f"headworks.reports.{module}"), function)


def _check(path: Path, formats: Sequence[str]) -> None:
    if path.suffix.lower() not in formats:
        raise HeadworksError("error.report_format", extension=path.suffix or path.name, choices=" ".join(formats))


def check_format(path: Path, kind: str) -> None:
    """`kind` is the name of the result's class."""
    _check(path, (*_FORMATS, *[".jsonl"] * (kind in ("Plan", "Response"))))


def reports(result: Result, language: Language) -> list[Report]:
    make = _maker(_MAKERS[_kind(result)][0])
    return [make(one, language) for one in (result if isinstance(result, Sequence) else [result])]


def rendered(result: Result, extension: str, language: Language) -> bytes:
    if extension == ".json":
        one = result[0] if isinstance(result, Sequence) and len(result) == 1 else result
        return (to_json(one, language, indent=2) + "\n").encode(errors="replace")
    if isinstance(result, Sequence) and extension == ".jsonl":
        return "".join(to_json(plan, language) + "\n" for plan in result).encode(errors="replace")
    if extension == ".xlsx":
        from headworks.reports import flat, workbook

        own = _MAKERS[_kind(result)][1]
        return workbook.render(_maker(own)(result, language) if own else flat.flat_sheets(reports(result, language)))
    if isinstance(result, Review) and extension == ".docx" and format_of(result.report, result.original) == "word":
        from headworks.reports.comments import commented

        return commented(result, language)
    from headworks.reports import html, word

    return (word if extension == ".docx" else html).render(reports(result, language))  # type: ignore[no-any-return]


def save(result: Result, path: Path | str, language: Language = "zh") -> None:
    """Write any result; plans and responses go in a list. As Word, the review of a Word report is a commented copy."""
    path = Path(path)
    check_format(path, _kind(result))
    write_file(path, rendered(result, path.suffix.lower(), language))


def save_case(case: "Case", path: Path | str, language: Language = "zh") -> None:
    """Write a scheme as a workbook to edit and ingest. It never replaces a file."""
    from headworks.reports import scheme_report, workbook

    _check(Path(path), (".xlsx",))
    write_file(Path(path), workbook.render(scheme_report.case_sheets(case, language)), may_replace=False)


def save_card(training: "Training", folder: Path, language: Language = "zh") -> None:
    """Write a model's card, for people and for programs, and the plot of its loss."""
    from headworks.reports.training_report import loss_plot

    for name in ("card.html", "card.json"):
        save(training, folder / name, language)
    write_file(folder / "loss.svg", loss_plot(training.card.history, language).encode())
