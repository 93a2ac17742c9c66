"""`ingest`, `reread`, `remove` and `status`."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from headworks.cli.context import Context, show
from headworks.graph import ontology
from headworks.graph.model import Notice
from headworks.reports.terminal import grid, plain
from headworks.workspace.ingestion import DocumentKind, Outcome

# Windows allows a pool no more than this.
_CORES = min(os.cpu_count() or 1, 61)


@contextmanager
def _progress_bar(context: Context) -> Iterator[Callable[[int, int], None]]:
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
    # With no thread to redraw it, the bar is safe to have open while worker processes are forked.
    bar = Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True, disable=not sys.stderr.isatty()
    )
    with bar:
        task = bar.add_task(context.say("cli.reading"))
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)


def _notice_lines(context: Context, notices: Iterable[Notice]) -> Iterator[str]:
    for notice in notices:
        parts = notice.locator.text(context.language), notice.message.text(context.language)
        yield "    " + context.say("report.colon").join(filter(None, parts))


def report_outcomes(context: Context, outcomes: Sequence[Outcome], as_json: bool) -> int:
    """Refusals come last, where they are seen. Returns the exit status."""
    refused = [outcome for outcome in outcomes if outcome.cause]
    stored = [outcome.document for outcome in outcomes if outcome.document]
    rows, used = sum(document.rows for document in stored), sum(document.rows_used for document in stored)
    if as_json:
        context.print_json({"files": outcomes, "refused": len(refused), "rows": rows, "rows_used": used})
    lines = []
    for outcome in () if as_json else outcomes:
        if document := outcome.document:
            counts = context.say("cli.rows", rows=document.rows, used=document.rows_used) if document.rows else ""
            lines.append(f"{context.say(f'cli.{outcome.result}')}  {outcome.file}  {counts}".rstrip())
            lines += _notice_lines(context, outcome.notices)
    if not as_json:
        counted = {"files": len(outcomes), "refused": len(refused), "notices": sum(len(o.notices) for o in outcomes)}
        show("\n".join([*lines, context.say("cli.totals", rows=rows, used=used, **counted)]))
    for outcome in refused:
        cause = outcome.cause.text(context.language) if outcome.cause else ""
        show(
            f"{context.say('cli.refused')}  {context.say('error.in_file', file=outcome.file, cause=cause)}", aside=True
        )
    return 0 if not refused else 1 if stored else 2


def ingest(context: Context, paths: Sequence[Path], kind: DocumentKind | None, as_json: bool) -> int:
    with context.open(create=True) as workspace, _progress_bar(context) as progress:
        outcomes = workspace.ingest(paths, kind, processes=_CORES, progress=progress)
    return report_outcomes(context, outcomes, as_json)


def reread(context: Context, as_json: bool) -> int:
    with context.open() as workspace, _progress_bar(context) as progress:
        outcomes = workspace.reread(processes=_CORES, progress=progress)
    return report_outcomes(context, outcomes, as_json)


def remove(context: Context, name: str, as_json: bool) -> None:
    with context.open() as workspace:
        document = workspace.remove(name)
    if as_json:
        context.print_json({"removed": document})
    else:
        show(context.say("cli.removed", name=document.name))


def status(context: Context, with_notices: bool, as_json: bool) -> None:
    with context.open() as workspace:
        state = workspace.status()
    if as_json:
        context.print_json(state)
        return
    say, language = context.say, context.language
    table = grid(*map(say, ("cli.document", "report.id", "report.kind", "cli.rows_used", "cli.notices")))
    for entry in state.documents:
        document = entry.document
        cells = document.name, document.id, say(f"cli.{document.kind}"), f"{document.rows_used}/{document.rows}"
        table.add_row(*map(plain, (*cells, str(len(entry.notices)))))
    entities = (f"{ontology.kind_label(kind, language)} {count}" for kind, count in state.entities.items())
    facts = (f"{ontology.relation_label(relation, language)} {count}" for relation, count in state.facts.items())
    show(table)
    for label, counts in (("cli.entities", entities), ("cli.facts", facts)):
        show(plain(f"\n{say(label)}", "bold") + plain(say("report.colon") + say("report.list").join(counts)))
    noticed = [entry for entry in state.documents if entry.notices]
    if with_notices:
        show(*("\n".join([f"\n{entry.document.name}", *_notice_lines(context, entry.notices)]) for entry in noticed))
    elif noticed:
        show(f"\n{say('cli.see_notices')}")
    if outdated := sum(entry.outdated for entry in state.documents):
        show(plain(say("cli.outdated", count=outdated), "yellow"))
