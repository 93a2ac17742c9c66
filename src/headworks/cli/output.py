"""A result to the terminal, as JSON, or to the file that `-o` names."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from headworks.cli.context import Call, write
from headworks.files.writing import check_is_no_store
from headworks.messages import HeadworksError
from headworks.reports.saving import Result, check_format, reports, save
from headworks.workspace import Workspace
from headworks.workspace.outcomes import Notice, Outcome


def notice_lines(call: Call, notices: Iterable[Notice]) -> Iterator[str]:
    for notice in notices:
        parts = notice.locator.text(call.language), notice.message.text(call.language)
        yield "    " + call.say("report.colon").join(filter(None, parts))


def say_what_is_left_out(call: Call, file: Path, notices: Sequence[Notice]) -> None:
    """It goes to standard error, so that each line of the output is still one note's."""
    if notices:
        write("\n".join((call.say("cli.left_out", file=file), *notice_lines(call, notices))), aside=True)


def say_remarks(call: Call, outcome: Outcome) -> None:
    """What became of its other editions and their corrections goes to standard error, where a script shows it too."""
    for remark in outcome.remarks:
        write(call.say("error.in_file", file=outcome.file, cause=remark.text(call.language)), aside=True)


def check_output(call: Call, workspace: Workspace | None, kind: str, *inputs: Path | None) -> None:
    """Before any work is done."""
    if output := call.options.output:
        check_format(output, kind)
        check_is_no_store(output)
        is_an_input = output.exists() and any(path and path.exists() and path.samefile(output) for path in inputs)
        if is_an_input or (workspace and workspace.holds_file(output)):
            raise HeadworksError("error.would_overwrite", path=output)


def to_file(call: Call, result: Result) -> None:
    save(result, call.options.output, call.language)
    write(call.say("cli.written", path=call.options.output), aside=call.as_json)


def to_terminal(call: Call, result: Result) -> None:
    from headworks.reports.terminal import render

    write(*map(render, reports(result, call.language)))


def present(call: Call, result: Result) -> None:
    if call.options.output:
        to_file(call, result)
    if call.as_json:
        call.print_json(result)
    elif not call.options.output:
        to_terminal(call, result)
