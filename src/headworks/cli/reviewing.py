"""`rules` and `review`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from headworks.cli.context import Call, write
from headworks.cli.output import check_output, present
from headworks.workspace import Workspace, read_conditions


def _change_rules(call: Call, workspace: Workspace) -> None:
    options = call.options
    if options.remove_pack:
        workspace.remove_pack(options.remove_pack)
        write(call.say("pack.removed", name=options.remove_pack), aside=True)
    if options.import_pack:
        write(workspace.import_pack(options.import_pack).text(call.language), aside=True)
    if options.correct:
        write(call.say("cli.corrected", count=workspace.correct_rules(options.correct, options.standard)), aside=True)
    for clause in options.confirm:
        workspace.confirm_rules(clause, options.standard)
        write(call.say("cli.confirmed", clause=clause), aside=True)
    for clause in options.unconfirm:
        workspace.unconfirm_rules(clause, options.standard)


def rules(call: Call) -> None:
    options = call.options
    with call.open() as workspace:
        check_output(call, workspace, "Rulebook", options.correct, options.import_pack)
        _change_rules(call, workspace)
        if options.export_pack:
            write(
                *(own.text(call.language) for own in workspace.export_pack(options.export_pack, options.standard)),
                aside=True,
            )
        # After a change to some clauses or packs, thousands of lines would hide what was said of it.
        is_a_change = (
            options.export_pack or options.import_pack or options.remove_pack or options.confirm or options.unconfirm
        )
        if not is_a_change or call.as_json or options.output:
            present(call, workspace.rules(options.standard))


@contextmanager
def _store_or_none(call: Call) -> Iterator[Workspace]:
    """A report can be checked against itself before there is any store, and that should leave none behind."""
    if call.store.exists():
        with call.open() as workspace:
            yield workspace
    else:
        with TemporaryDirectory() as folder, Workspace(Path(folder, "empty.db")) as workspace:
            yield workspace


def review(call: Call) -> int:
    reports: list[Path] = call.options.report
    file: Path | None = call.options.conditions
    with _store_or_none(call) as workspace:
        check_output(call, workspace, "Review", *reports, file)
        made = workspace.review(
            reports,
            standard=call.options.standard,
            conditions=read_conditions(file) if file else {},
            all_clauses=call.options.all_clauses,
        )
    present(call, made)
    if not call.as_json:
        from headworks.reports.review_wording import headline, provisos, summary

        # A long review has scrolled its own summary away.
        counted = [summary(made, call.language)] if made.standards else []
        write(headline(made, call.language), *counted, *provisos(made, call.language))
    return 1 if made.counts["fail"] or made.discrepancies() or not made.has_checked_something() else 0
