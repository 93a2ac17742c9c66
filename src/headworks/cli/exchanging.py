"""`export`, `neo4j push`, `cypher`, `backup` and `restore`."""

import json
import sys
from typing import IO

from headworks.cli.context import Call, write
from headworks.cli.documents import progress_bar
from headworks.cli.streams import for_standard_output, is_utf8
from headworks.files.writing import written
from headworks.messages import HeadworksError
from headworks.reports.data import to_json
from headworks.reports.terminal import grid, plain
from headworks.workspace import Workspace
from headworks.workspace import restore as restore_store


def _write_graph(workspace: Workspace, form: str, file: IO[bytes]) -> None:
    """As bytes, so that line ends are the same on every system."""
    if form == "jsonl":
        file.writelines(f"{to_json(record, 'zh')}\n".encode() for record in workspace.export())
    elif form == "graphml":
        workspace.exchange().write_graphml(file)
    else:
        workspace.exchange().write_turtle(file)


def _to_standard_output(workspace: Workspace, form: str) -> None:
    if is_utf8():
        _write_graph(workspace, form, sys.stdout.buffer)
    elif form == "jsonl":
        sys.stdout.writelines(f"{for_standard_output(to_json(record, 'zh'))}\n" for record in workspace.export())
    else:
        raise HeadworksError("error.needs_output")


def export(call: Call) -> None:
    output = call.options.output
    by_name = output.suffix.lower()[1:] if output else ""
    form = call.options.format or (by_name if by_name in ("csv", "graphml", "ttl") else "jsonl")
    with call.open() as workspace:
        if form == "csv":
            if not output:
                raise HeadworksError("error.needs_folder")
            nodes, edges = map(str, workspace.exchange().write_csv(output))
            files = {"nodes": nodes, "relationships": edges}
            call.print_json(files) if call.as_json else write(call.say("exchange.csv", **files))
        elif not output:
            _to_standard_output(workspace, form)
        elif workspace.holds_file(output):
            raise HeadworksError("error.would_overwrite", path=output)
        else:
            with written(output) as file:
                _write_graph(workspace, form, file)
            call.print_json({"path": str(output)}) if call.as_json else write(call.say("cli.written", path=output))


def neo4j(call: Call) -> None:
    with call.open() as workspace, progress_bar(call, "exchange.sending") as progress:
        pushed = workspace.exchange().push(replace=call.options.replace, progress=progress)
    call.print_json(pushed) if call.as_json else write(call.say("exchange.pushed", **vars(pushed)))


def cypher(call: Call) -> None:
    options = call.options
    with call.open() as workspace:
        found = workspace.exchange().cypher(options.query, dict(options.param), embedded=options.embedded)
    if call.as_json:
        call.print_json(found)
        return
    table = grid(*found.columns)
    for row in found.rows[: options.limit]:
        table.add_row(*(plain(own if isinstance(own, str) else json.dumps(own, ensure_ascii=False)) for own in row))
    write(table, call.say("exchange.rows", count=len(found.rows), engine=found.engine))
    if len(found.rows) > options.limit:
        write(call.say("cli.shown", total=len(found.rows), count=options.limit))


def backup(call: Call) -> None:
    with call.open() as workspace:
        workspace.back_up(call.options.file)
    path = str(call.options.file)
    call.print_json({"path": path}) if call.as_json else write(call.say("cli.written", path=path))


def restore(call: Call) -> None:
    kept = restore_store(call.options.file, call.store)
    if call.as_json:
        call.print_json({"restored": str(call.store), "kept": kept and str(kept)})
    else:
        write(call.say("exchange.restored", path=call.store) + (call.say("exchange.kept", path=kept) if kept else ""))
    if not kept:
        with call.open() as workspace:
            if names := [user.name for user in workspace.accounts().all()]:
                write(call.say("exchange.accounts", names=call.say("report.list").join(names)), aside=True)
