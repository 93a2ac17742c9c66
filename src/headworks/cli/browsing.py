"""`search` and `show`."""

from headworks.cli.context import Call, write
from headworks.reports.layout import shortened
from headworks.reports.model import citation
from headworks.reports.terminal import grid, plain
from headworks.workspace.vocabulary import kind_label, relation_label

_LONGEST_NAME = 80


def brief(name: str) -> str:
    return shortened(" ".join(name.split()), _LONGEST_NAME)


def say_if_cut(call: Call, total: int, limit: int) -> None:
    if total > limit:
        write(call.say("cli.shown", total=total, count=limit))


def search(call: Call) -> None:
    text, limit = " ".join(call.options.text), call.options.limit
    with call.open() as workspace:
        hits = workspace.search(text)
    if call.as_json:
        call.print_json({"entities": hits})
        return
    table = grid(*map(call.say, ("report.id", "report.kind", "report.name", "cli.where")))
    table.columns[0].no_wrap = True
    for hit in hits[:limit]:
        table.add_row(*map(plain, (hit.id, kind_label(hit.kind, call.language), brief(hit.name), hit.where)))
    write(table if hits else call.say("cli.nothing_found", text=text))
    say_if_cut(call, len(hits), limit)


def show(call: Call) -> None:
    name, limit = call.options.entity, call.options.limit
    with call.open() as workspace:
        found = workspace.show(name)
    if call.as_json:
        call.print_json(found)
        return
    entity, language = found.entity, call.language
    write(
        plain(entity.name, "bold"),
        "  ".join(filter(None, (kind_label(entity.kind, language), entity.id, entity.where))),
    )
    if found.aliases:
        write(call.say("cli.aliases") + call.say("report.colon") + call.say("report.list").join(found.aliases))
    write(*(plain(citation(source, language), "dim") for source in found.sources[:limit]), "")
    for fact in found.facts[:limit]:
        ends = [plain(brief(end.name), "dim" if end.id == entity.id else "bold") for end in (fact.subject, fact.object)]
        scope = f"{brief(found.scopes[fact.scope])} · " if fact.scope and fact.subject.kind != "work" else ""
        relation = fact.attributes.get("comparison") or relation_label(fact.relation, language)
        write(plain(f" ─{relation}→ ").join(ends))
        scope += (
            f"{call.say('case.by_model')} {fact.attributes.get('confidence', '')}".strip() + " · "
            if fact.by_model
            else ""
        )
        write(plain(f"    {fact.id}  {scope}{citation(fact.source, language)}", "dim"))
    say_if_cut(call, len(found.facts), limit)
