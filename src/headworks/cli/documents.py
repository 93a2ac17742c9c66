"""`ingest`, `reread`, `remove` and `status`."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from headworks.cli.context import Call, write
from headworks.cli.editions import say_doubts
from headworks.cli.output import notice_lines, say_remarks
from headworks.reports.model import citation
from headworks.reports.terminal import grid, plain
from headworks.workspace import Workspace, vocabulary
from headworks.workspace.outcomes import Outcome
from headworks.workspace.processes import CORES

if TYPE_CHECKING:
    from headworks.workspace.correcting import Corrected, RuleCorrection
    from headworks.workspace.status import StoreStatus

_DEFECTS_SHOWN = 5


@contextmanager
def progress_bar(call: Call, label: str = "cli.reading") -> Iterator[Callable[[int, int], None]]:
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
    # With no thread to redraw it, the bar is safe to have open while worker processes are forked.
    bar = Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True, disable=not sys.stderr.isatty()
    )
    with bar:
        task = bar.add_task(call.say(label))
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)


def report_outcomes(call: Call, outcomes: Sequence[Outcome]) -> int:
    """Refusals come last, where they are seen. Returns the exit status."""
    refused = [outcome for outcome in outcomes if outcome.cause]
    stored = [outcome.document for outcome in outcomes if outcome.document]
    rows, used = sum(document.rows for document in stored), sum(document.rows_used for document in stored)
    if call.as_json:
        call.print_json({"files": outcomes, "refused": len(refused), "rows": rows, "rows_used": used})
    lines = []
    for outcome in () if call.as_json else outcomes:
        if document := outcome.document:
            counts = call.say("cli.rows", rows=document.rows, used=document.rows_used) if document.rows else ""
            kind = call.say("cli.read_as", kind=call.say(f"cli.{document.kind}"))
            lines.append(f"{call.say(f'cli.{outcome.result}')}  {outcome.file}  {kind}  {counts}".rstrip())
            lines += notice_lines(call, outcome.notices)
    if not call.as_json:
        counted = {"files": len(outcomes), "refused": len(refused), "notices": sum(len(o.notices) for o in outcomes)}
        write("\n".join([*lines, call.say("cli.totals", rows=rows, used=used, **counted)]))
    for outcome in outcomes:
        say_remarks(call, outcome)
    for outcome in refused:
        cause = outcome.cause.text(call.language) if outcome.cause else ""
        write(f"{call.say('cli.refused')}  {call.say('error.in_file', file=outcome.file, cause=cause)}", aside=True)
    return 0 if not refused else 1 if stored else 2


def _expanded(path: Path) -> list[Path]:
    return (sorted(path.parent.glob(re.sub(r"\*+", "*", path.name))) if "*" in path.name else []) or [path]


def _say_if_stale(call: Call, workspace: Workspace) -> None:
    if stale := workspace.corrections().lapsed():
        write(plain(call.say("correct.some_stale", count=len(stale)), "yellow"), aside=True)


def ingest(call: Call) -> int:
    # Windows leaves 手册/*.docx for the program to expand.
    paths = [found for path in call.options.paths for found in _expanded(path)]
    with call.open(create=True) as workspace, progress_bar(call) as progress:
        outcomes = workspace.ingest(paths, call.options.kind, processes=CORES, progress=progress, uploader=call.author)
        _say_if_stale(call, workspace)
    return report_outcomes(call, outcomes)


def reread(call: Call) -> int:
    with call.open() as workspace, progress_bar(call) as progress:
        outcomes = workspace.reread(processes=CORES, progress=progress)
        _say_if_stale(call, workspace)
    return report_outcomes(call, outcomes)


def remove(call: Call) -> None:
    with call.open() as workspace:
        removal = workspace.editions().remove(call.options.document)
    if call.as_json:
        call.print_json({"removed": removal.document, "revived": removal.revived and removal.revived.document})
    else:
        write(call.say("cli.removed", name=removal.document.name))
    if removal.revived:
        say_remarks(call, removal.revived)


def _defects(call: Call, state: "StoreStatus") -> None:
    """A few of each kind; all of them with --notices."""
    from headworks.cli.curating import correction_lines

    for kind in dict.fromkeys(defect.kind for defect in state.defects):
        own = [defect for defect in state.defects if defect.kind == kind]
        write(plain(f"\n{call.say(f'defect.{kind}')} ({len(own)})", "bold"))
        for defect in own if call.options.notices else own[:_DEFECTS_SHOWN]:
            where = "  ".join((*defect.facts, citation(defect.source, call.language)))
            write(f"  {defect.message.text(call.language)}", plain(f"    {where}", "dim"))
    stale: list[Corrected | RuleCorrection] = [*state.stale_corrections, *state.stale_rule_corrections]
    if stale:
        write(plain("\n" + call.say("correct.some_stale", count=len(stale)), "yellow"))
        write(*(line for own in stale for line in correction_lines(call, own)))


def status(call: Call) -> None:
    with call.open() as workspace:
        state = workspace.status()
    if call.as_json:
        call.print_json(state)
        return
    say, language = call.say, call.language
    table = grid(*map(say, ("cli.document", "report.id", "report.kind", "cli.rows_used", "cli.notices")))
    for entry in state.documents:
        document = entry.document
        cells = document.name, document.id, say(f"cli.{document.kind}"), f"{document.rows_used}/{document.rows}"
        table.add_row(*map(plain, (*cells, str(len(entry.notices)))))
    entities = (f"{vocabulary.kind_label(kind, language)} {count}" for kind, count in state.entities.items() if count)
    facts = (
        f"{vocabulary.relation_label(relation, language)} {count}" for relation, count in state.facts.items() if count
    )
    write(table)
    for label, counts in (("cli.entities", entities), ("cli.facts", facts)):
        write(plain(f"\n{say(label)}", "bold") + plain(say("report.colon") + say("report.list").join(counts)))
    for model in state.models:
        write(say("train.in_use", task=model.task, language=model.language, id=model.id))
    _defects(call, state)
    if state.earlier_editions:
        write("\n" + say("edition.kept", count=len(state.earlier_editions)))
    say_doubts(call, list(state.doubts))
    noticed = [entry for entry in state.documents if entry.notices]
    if call.options.notices:
        write(*("\n".join([f"\n{entry.document.name}", *notice_lines(call, entry.notices)]) for entry in noticed))
    elif noticed or state.defects:
        write(f"\n{say('cli.see_notices')}")
    if outdated := sum(entry.outdated for entry in state.documents):
        write(plain(say("cli.outdated", count=outdated), "yellow"))
