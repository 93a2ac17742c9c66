"""`demo`: each question, answered from fictional documents in a store of its own."""

from dataclasses import replace
from pathlib import Path

from headworks import examples
from headworks.cli.context import Call, write
from headworks.cli.documents import report_outcomes
from headworks.cli.output import to_file, to_terminal
from headworks.files.scratch import scratch_folder
from headworks.reports.saving import Result
from headworks.workspace import Workspace, read_notes


def demo(call: Call) -> None:
    options, language = call.options, call.language
    notes, typed = read_notes(examples.notes(language)), " ".join(options.note)
    only = options.only or ("plan" if options.note or options.output else None)
    with scratch_folder() as folder, Workspace(folder / "demo.db") as workspace:
        outcomes = workspace.ingest(examples.documents(language))
        settled = {"office": options.office, "event": options.event, "work": options.work}
        plan = workspace.plan(typed or notes[0], **settled)
        response = workspace.respond(typed if typed and only == "respond" else examples.INCIDENTS[language])
        answers: dict[str, Result] = {"plan": [plan], "respond": [response]}
        answers["review"] = workspace.review(examples.report(language))
        answers["schemes"] = workspace.recommend(examples.project(language))
    if not call.as_json:
        write(call.say("cli.demo"), "")
        report_outcomes(call, [replace(outcome, file=Path(outcome.file).name) for outcome in outcomes])
    if only and options.output:
        to_file(call, answers[only])
    if call.as_json:
        values = answers | {"plan": plan, "respond": response}
        call.print_json(values[only] if only else values)
        return
    for name, answer in answers.items():
        if only in (None, name) and not options.output:
            write("")
            to_terminal(call, answer)
    if not options.note and only in (None, "plan"):
        write(call.say("cli.demo_next", note=notes[1]))
