"""`plan` and `demo`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from headworks.cli.context import Call, write
from headworks.emergency.planning.plan import Plan
from headworks.messages import HeadworksError
from headworks.reports.saving import check_format, save
from headworks.workspace import Workspace, read_notes


def _plans(call: Call, workspace: Workspace, notes: Sequence[str], refused: list[str] | None) -> Iterator[Plan]:
    """In a batch, a note that is too long is put in `refused` and still has its line, to keep the answers in step."""
    options = call.options
    for note in notes:
        try:
            yield workspace.plan(note, office=options.office, event=options.event, work=options.work)
        except HeadworksError as error:
            if refused is None or error.message.key != "error.long_note":
                raise
            refused.append(note)
            yield Plan(note, "no_match", error.message)


def _answer(call: Call, workspace: Workspace, notes: Sequence[str], file: Path | None = None) -> int:
    output, refused = call.options.output, list[str]()
    plans = _plans(call, workspace, notes, refused if file else None)
    if output:
        check_format(output)
        if workspace.holds_file(output) or (file and file.resolve() == output.resolve()):
            raise HeadworksError("error.would_overwrite", path=output)
        made = list(plans)
        save(made, output, call.language)
        write(call.say("cli.written", path=output), aside=call.as_json)
        plans = iter(made)
    for answer in plans:
        if call.as_json:
            call.print_json(answer, indent=None if file else 2)
        elif not output or answer.status in ("ambiguous", "no_match"):
            from headworks.reports.plan_report import plan_report
            from headworks.reports.terminal import render

            write(render(plan_report(answer, call.language)))
    return int(bool(refused))


def plan(call: Call) -> int:
    words, file = call.options.note, call.options.file
    if bool(words) == bool(file):
        raise HeadworksError("error.note_or_file")
    with call.open() as workspace:
        return _answer(call, workspace, read_notes(file) if file else [" ".join(words)], file)


def demo(call: Call) -> None:
    from tempfile import TemporaryDirectory

    from headworks import examples
    from headworks.cli.documents import report_outcomes

    words, notes = call.options.note, read_notes(examples.notes(call.language))
    with TemporaryDirectory() as folder, Workspace(Path(folder, "demo.db")) as workspace:
        outcomes = workspace.ingest(examples.documents(call.language))
        if not call.as_json:
            write(call.say("cli.demo"), "")
            report_outcomes(call, [replace(outcome, file=Path(outcome.file).name) for outcome in outcomes])
            write("")
        _answer(call, workspace, [" ".join(words) or notes[0]])
    if not call.as_json and not words:
        write(call.say("cli.demo_next", note=notes[1]))
