"""`plan` and `demo`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from headworks.cli.context import Context, show
from headworks.messages import HeadworksError
from headworks.reports.saving import check_format, save
from headworks.workspace import Plan, Workspace, read_notes


def _deliver(context: Context, plans: Iterable[Plan], output: Path | None, as_json: bool, indent: int | None) -> None:
    if output:
        plans = list(plans)
        save(plans, output, context.language)
        show(context.say("cli.written", path=output), aside=as_json)
    for plan in plans:
        if as_json:
            context.print_json(plan, indent)
        elif not output or plan.status in ("ambiguous", "no_match"):
            from headworks.reports.plan_report import plan_report
            from headworks.reports.terminal import render

            show(render(plan_report(plan, context.language)))


def _check_output(workspace: Workspace, output: Path | None, file: Path | None = None) -> None:
    if output:
        check_format(output)
        if workspace.holds_file(output) or (file and file.resolve() == output.resolve()):
            raise HeadworksError("error.would_overwrite", path=output)


def plan(
    context: Context,
    note: str | None,
    file: Path | None,
    settled: Mapping[str, str | None],
    output: Path | None,
    as_json: bool,
) -> int:
    """Returns the exit status: 1 if a note of the file was refused."""
    if (note is None) == (file is None):
        raise HeadworksError("error.note_or_file")
    refused = []

    def plans(workspace: Workspace, notes: Iterable[str]) -> Iterator[Plan]:
        """A note that is too long still has its line, so that answers and notes stay in step."""
        for text in notes:
            try:
                yield workspace.plan(text, **settled)
            except HeadworksError as error:
                if file is None or error.message.key != "error.long_note":
                    raise
                refused.append(text)
                yield Plan(text, "no_match", error.message)

    with context.open() as workspace:
        _check_output(workspace, output, file)
        _deliver(
            context, plans(workspace, read_notes(file) if file else [note or ""]), output, as_json, None if file else 2
        )
    return int(bool(refused))


def demo(context: Context, note: str | None, output: Path | None, as_json: bool) -> None:
    from tempfile import TemporaryDirectory

    from headworks import examples
    from headworks.cli.documents import report_outcomes

    notes = read_notes(examples.notes(context.language))
    with TemporaryDirectory() as folder, Workspace(Path(folder, "demo.db")) as workspace:
        _check_output(workspace, output)
        outcomes = workspace.ingest(examples.documents(context.language))
        if not as_json:
            show(context.say("cli.demo"), "")
            report_outcomes(context, [replace(outcome, file=Path(outcome.file).name) for outcome in outcomes], False)
            show("")
        _deliver(context, [workspace.plan(notes[0] if note is None else note)], output, as_json, 2)
    if not as_json and note is None:
        show(context.say("cli.demo_next", note=notes[1]))
