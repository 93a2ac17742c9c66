"""`editions` and `history`."""

from headworks.cli.browsing import say_if_cut
from headworks.cli.context import Call, write
from headworks.cli.output import say_remarks
from headworks.reports.terminal import grid, plain
from headworks.workspace.editions import Doubt, Edition, question


def edition_table(call: Call, editions: list[Edition]) -> None:
    names = {own.id: own.name for own in editions}
    headers = "cli.document", "report.id", "edition.date", "edition.number", "edition.added", "edition.standing"
    table = grid(*map(call.say, headers))
    table.columns[1].no_wrap = True
    for own in editions:
        standing = (
            call.say("edition.earlier", name=names[own.superseded_by])
            if own.superseded_by
            else call.say("edition.current")
        )
        added = f"{own.uploader} {own.added_at[:10]}".strip()
        table.add_row(*map(plain, (own.name, own.id[:8], own.date, own.number, added, standing)))
    write(table)


def say_doubts(call: Call, doubts: list[Doubt]) -> None:
    for doubt in doubts:
        write(plain(question(doubt).text(call.language), "yellow"))


def editions(call: Call) -> None:
    options = call.options
    with call.open() as workspace:
        own = workspace.editions()
        if options.action in ("use", "separate"):
            choose = own.use if options.action == "use" else own.separate
            outcome = choose(options.document, options.other, author=call.author, reason=options.reason or "")
            write(call.say(f"edition.did_{options.action}", name=outcome.file), aside=call.as_json)
            say_remarks(call, outcome)
        listed, doubts = own.all(), own.doubts()
    if call.as_json:
        call.print_json({"editions": listed, "doubts": doubts})
    elif options.action in (None, "list"):
        edition_table(call, listed)
        say_doubts(call, doubts)


def history(call: Call) -> None:
    with call.open() as workspace:
        entries = workspace.history().all()
    if call.as_json:
        call.print_json({"history": entries})
        return
    for entry in entries[: call.options.limit]:
        undone = call.say("correct.undone") if entry.is_withdrawal else ""
        about = " · ".join(filter(None, (entry.author, f"{entry.made_at} UTC", entry.reason)))
        write(undone + entry.what.text(call.language), plain(f"    {about}", "dim"))
    if not entries:
        write(call.say("correct.none"))
    say_if_cut(call, len(entries), call.options.limit)
