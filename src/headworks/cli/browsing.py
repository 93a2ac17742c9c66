"""`search`, `show` and `export`."""

import sys

from headworks.cli.context import Context, show
from headworks.graph.ontology import kind_label, relation_label
from headworks.reports.data import to_json
from headworks.reports.layout import shortened
from headworks.reports.model import citation
from headworks.reports.terminal import grid, plain

_LONGEST_NAME = 80


def _brief(name: str) -> str:
    return shortened(" ".join(name.split()), _LONGEST_NAME)


def _say_if_cut(context: Context, total: int, limit: int) -> None:
    if total > limit:
        show(context.say("cli.shown", total=total, count=limit))


def search(context: Context, text: str, limit: int, as_json: bool) -> None:
    with context.open() as workspace:
        hits = workspace.search(text)
    if as_json:
        context.print_json({"entities": hits})
        return
    table = grid(*map(context.say, ("report.id", "report.kind", "report.name", "cli.where")))
    table.columns[0].no_wrap = True
    for hit in hits[:limit]:
        table.add_row(*map(plain, (hit.id, kind_label(hit.kind, context.language), _brief(hit.name), hit.where)))
    show(table if hits else context.say("cli.nothing_found", text=text))
    _say_if_cut(context, len(hits), limit)


def details(context: Context, name: str, limit: int, as_json: bool) -> None:
    with context.open() as workspace:
        found = workspace.show(name)
    if as_json:
        context.print_json(found)
        return
    entity, language = found.entity, context.language
    show(
        plain(entity.name, "bold"),
        "  ".join(filter(None, (kind_label(entity.kind, language), entity.id, entity.where))),
    )
    if found.aliases:
        show(context.say("cli.aliases") + context.say("report.colon") + context.say("report.list").join(found.aliases))
    show(*(plain(citation(source, language), "dim") for source in found.sources[:limit]), "")
    for fact in found.facts[:limit]:
        ends = [
            plain(_brief(end.name), "dim" if end.id == entity.id else "bold") for end in (fact.subject, fact.object)
        ]
        scope = f"{_brief(found.scopes[fact.scope])} · " if fact.scope and fact.subject.kind != "work" else ""
        show(plain(f" ─{relation_label(fact.relation, language)}→ ").join(ends))
        show(plain(f"    {scope}{citation(fact.source, language)}", "dim"))
    _say_if_cut(context, len(found.facts), limit)


def export(context: Context) -> None:
    with context.open() as workspace:
        # As bytes, so that line ends are the same on every system.
        sys.stdout.buffer.writelines(f"{to_json(record, 'zh')}\n".encode() for record in workspace.export())
