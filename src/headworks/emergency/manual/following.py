"""What follows from a correction to a manual: a value's level, a measure's supplies, an event's measures, and a
factor's prevention."""

from collections.abc import Iterable
from decimal import Decimal

from headworks.emergency.controls import control_from, link
from headworks.emergency.kinds import RIVER
from headworks.emergency.lexicon import hazards_named
from headworks.emergency.manual.levels import Level, default_scale, scale_from
from headworks.emergency.supplies import supplies_in
from headworks.graph.corrections import End, Extracted, Row
from headworks.graph.mending import Change, Draft
from headworks.graph.model import FOLLOWS


def scale_of(manual: Extracted) -> list[Level]:
    """Return the scale that a manual prints; or the usual one, if its values are on that; or else none."""
    for office in manual.of_kind("office"):
        if printed := manual.attributes_of(office).get("scale"):
            return scale_from(printed)
    usual, values = default_scale(), [Decimal(manual.ends[own].name) for own in manual.of_kind("risk_value")]
    fitting = [value for value in values if any(level.holds(value) for level in usual)]
    # A manual may have a stray value, and still use the usual scale.
    return usual if 2 * len(fitting) >= len(values) else []


def _derived(cause: Row, subject: str, relation: str, target: str, **attributes: object) -> Row:
    row = Row(0, subject, relation, target, cause.scope, "{}", cause.evidence)
    return row.marked(**attributes, **{FOLLOWS: cause.get("correction")})


def _borrow(draft: Draft, rows: Iterable[Row], cause: Row, **attributes: object) -> None:
    """Repeat, in a corrected fact's own statement, what the manual says elsewhere."""
    for row in rows:
        draft.append(row._replace(scope=cause.scope).marked(**attributes, **{FOLLOWS: cause.get("correction")}))


def _level(draft: Draft, before: Row | None, value: Row | None) -> None:
    about = value or before
    assert about is not None
    levels = draft.within(about.scope, "has_level", about.subject)
    if any(row.get("by") == "person" for row in levels):
        return
    # A level that the manual states in a column of its own outlives a rejected value.
    for row in (own for own in levels if value or own.get("description") or own.get("default_scale")):
        draft.drop(row)
    if value is None:
        return
    is_printed = any("scale" in draft.read.attributes_of(own) for own in draft.read.of_kind("office"))
    for level in [own for own in scale_of(draft.read) if own.holds(Decimal(draft.end(value.object).name))][:1]:
        target = draft.entity(End("risk_level", level.name), value.evidence)
        details = {"description": level.description or None, "default_scale": None if is_printed else True}
        draft.append(_derived(value, value.subject, "has_level", target, **details))


def _supplies(draft: Draft, before: Row | None, measure: Row) -> None:
    """One that a person struck from the measure's old words does not come back with the new."""
    struck = {
        row.object for row in draft.struck if before and (row.scope, row.subject) == (before.scope, before.object)
    }
    for supply in supplies_in(draft.end(measure.object).name):
        target = draft.entity(End(supply.kind, supply.name), measure.evidence)
        if target not in struck:
            draft.append(_derived(measure, measure.object, f"needs_{supply.kind}", target))


def _prevention(draft: Draft, factor: Row) -> None:
    """Take that of the prevention tables; or where the manual has none, that of another entry with this factor."""
    if any(
        row.get("event") in (None, factor.subject) for row in draft.within(factor.scope, "prevented_by", factor.object)
    ):
        return
    rows = [row for row in draft.everywhere("prevented_by") if row.subject == factor.object]
    listed = [row for row in rows if draft.end(row.scope).kind == "prevention_table"] or rows
    _borrow(draft, (row for row in listed if row.scope == listed[0].scope), factor, event=factor.subject)


def _measures_of_another_entry(draft: Draft, event: Row) -> list[Row]:
    """Return the measures that another risk entry has for the event in its own rows, with what those need."""
    rows = (row for row in draft.everywhere("controlled_by") if row.subject == event.object)
    scope = next((row.scope for row in rows if draft.end(row.scope).kind == "risk_entry"), None)
    if scope is None:
        return []
    measures = draft.within(scope, "controlled_by", event.object)
    subjects = {event.object, *(row.object for row in measures)}
    needs = [row for row in draft.within(scope) if row.relation.startswith("needs_") and row.subject in subjects]
    kept = [row for row in draft.within(scope) if row.subject in {own.object for own in needs}]
    return [*measures, *needs, *kept]


def _measures(draft: Draft, before: Row | None, event: Row) -> None:
    """Link an event to the manual's measures for it. A renamed event keeps its old links as well."""
    manual, name = draft.read, draft.end(event.object).name
    kind = manual.attributes_of(event.subject).get("type", "")
    if kind == RIVER or draft.within(event.scope, "controlled_by", event.object):
        return
    kept, entries = draft.within(event.scope, "handled_as", event.object), manual.of_kind("control_entry")
    section = manual.attributes_of(event.scope).get("section", ())
    links = link(name, kind, section, [control_from(manual.attributes_of(own)) for own in entries])
    is_another_hazard = before is None or hazards_named(name).isdisjoint(hazards_named(draft.end(before.object).name))
    if kept:
        links = [own for own in links if own.basis == "name" or (own.basis == "hazard" and is_another_hazard)]
    elif borrowed := _measures_of_another_entry(draft, event):
        _borrow(draft, borrowed, event)
        return
    if links and is_another_hazard and {row.object for row in kept}.isdisjoint(entries[own.row] for own in links):
        for row in kept:
            draft.put(row.marked(basis="nearest"))
    for order, (number, basis) in enumerate(links):
        row = _derived(event, event.object, "handled_as", entries[number], order=order, basis=basis)
        draft.append(row._replace(evidence=manual.evidence_of(entries[number])))


def follow(draft: Draft, change: Change) -> None:
    _, before, after = change
    if "has_value" in (row.relation for row in (before, after) if row):
        _level(draft, before, after)
    elif after and after.relation == "controlled_by":
        _supplies(draft, before, after)
    elif after and after.relation == "has_factor":
        _prevention(draft, after)
    elif after and after.relation == "has_event":
        _measures(draft, before, after)
