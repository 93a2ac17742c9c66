"""`plan`."""

from collections.abc import Iterator, Sequence

from headworks.cli.context import Call
from headworks.cli.output import check_output, say_what_is_left_out, to_file, to_terminal
from headworks.messages import HeadworksError
from headworks.workspace import Plan, Workspace, read_notes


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


def plan(call: Call) -> int:
    words, file, output = call.options.note, call.options.file, call.options.output
    if bool(words) == bool(file):
        raise HeadworksError("error.note_or_file")
    refused: list[str] = []
    with call.open() as workspace:
        check_output(call, workspace, "Plan", file)
        log = read_notes(file) if file else None
        plans = _plans(call, workspace, log or [" ".join(words)], refused if file else None)
        if output:
            to_file(call, made := list(plans))
            plans = iter(made)
        for answer in plans:
            if call.as_json:
                call.print_json(answer, indent=None if file else 2)
            elif not output or answer.status in ("ambiguous", "no_match"):
                to_terminal(call, [answer])
    if log:
        say_what_is_left_out(call, file, log.notices)
    return int(bool(refused or (log and log.has_a_gap)))
