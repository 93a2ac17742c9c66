"""`respond`."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from headworks.cli.context import Call, write
from headworks.cli.output import check_output, say_what_is_left_out, to_file, to_terminal
from headworks.messages import HeadworksError
from headworks.reports.response_report import in_brief
from headworks.workspace import read_notes
from headworks.workspace.results import Response

_TOO_LONG = "error.long_incident"


def _batch(respond_to: Callable[[str], Response], texts: Sequence[str]) -> Iterator[Response]:
    """A description that is too long still has its line, to keep the answers in step."""
    for text in texts:
        try:
            yield respond_to(text)
        except HeadworksError as error:
            if error.message.key != _TOO_LONG:
                raise
            yield Response(text, reason=error.message)


def respond(call: Call) -> int:
    words, file, output = call.options.incident, call.options.file, call.options.output
    if bool(words) == bool(file):
        raise HeadworksError("error.text_or_file")
    with call.open() as workspace:
        check_output(call, workspace, "Response", file)
        respond_to = partial(workspace.respond, place=call.options.place, event=call.options.event)
        log = read_notes(file) if file else None
        responses = list(_batch(respond_to, log)) if log else [respond_to(" ".join(words))]
    if output:
        to_file(call, responses)
    for response in responses:
        if call.as_json:
            call.print_json(response, indent=None if file else 2)
        elif not output or not response.plans:
            to_terminal(call, [in_brief(response)])
    if not (call.as_json or output) and any(in_brief(response) != response for response in responses):
        write(call.say("respond.in_brief"))
    if log:
        say_what_is_left_out(call, file, log.notices)
    is_too_long = any(response.reason and response.reason.key == _TOO_LONG for response in responses)
    return int(is_too_long or bool(log and log.has_a_gap))
