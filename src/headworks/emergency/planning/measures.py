"""An event's control measures, best for the note first, and what else their entries say."""

from collections.abc import Sequence
from dataclasses import dataclass

from headworks.emergency.controls import Control, link
from headworks.emergency.kinds import RIVER, work_kinds
from headworks.emergency.lexicon import hazards_named, parts_in
from headworks.emergency.patrol.gazetteer import Work
from headworks.emergency.planning.events import EventFit
from headworks.emergency.planning.matching import Choice
from headworks.emergency.planning.plan import Measure
from headworks.emergency.planning.risks import Manuals
from headworks.graph.model import Fact
from headworks.text.folding import name_key

_FOR_EACH_PLACE_DOWN = 0.02


@dataclass(frozen=True)
class Handling:
    """A statement that says how to handle an event. `subject` picks the event's own facts out of a risk entry."""

    scope: str
    control: Control
    basis: str
    subject: str | None = None

    def facts(self, manuals: Manuals, relation: str) -> list[Fact]:
        return manuals.within(self.scope, relation, self.subject)


def _suitability(handling: Handling, work: Work, fit: EventFit) -> float:
    control, said = handling.control, fit.trouble.parts
    narrower = hazards_named(control.subtype)
    own_parts = parts_in(control.subtype)
    kinds = work_kinds().generic.labels_in(fit.trouble.said) | {work.kind}
    by_hazard = fit.of_hazards(control.hazards) + 0.6 * fit.of_hazards(narrower or control.hazards) * (
        1 if narrower else 0.8
    )
    by_part = 0.25 * len(own_parts & said) / max(len(own_parts), 1) + 0.1 * bool(control.subject & said)
    by_kind = 0.0 if not control.works or control.kinds & kinds else -0.6
    by_wording = 0.1 * fit.wording(f"{control.name} {control.subtype}") + 0.3 * fit.share_named(
        control.subtype or control.name
    )
    by_hazard -= 0.05 * len(narrower)
    return by_hazard + by_part + by_kind + by_wording - 0.3 * (handling.basis == "nearest")


def handlings(manuals: Manuals, work: Work, choice: Choice, fit: EventFit) -> list[Handling]:
    """From the work's own office's manual, and from rescue plans that serve every office; never another office's."""
    rows = manuals.control_rows(work.office_id)
    by_id = {row.id: row for row in rows}
    found: list[Handling] = []
    if risk := choice.risk:
        found.append(Handling(risk.entry, Control(choice.event), "name", risk.event.id))
        for fact in manuals.within(risk.entry, "handled_as", risk.event.id):
            found.append(Handling(fact.object.id, by_id[fact.object.id].control, fact.attributes["basis"]))
    groups = [manuals.general_rows] if risk else [[row for row in rows if not row.general], manuals.general_rows]
    for group in groups if work.kind != RIVER else ():
        links = link(choice.event, work.kind, (), [row.control for row in group])
        found += [Handling(group[row].id, group[row].control, basis) for row, basis in links]
    # A row under another name of the same event.
    aliases = set(map(name_key, fit.names_of(choice.event)[1:]))
    named = (row for row in rows if name_key(row.control.name) in aliases)
    found += [Handling(r.id, r.control, "name") for r in named if not r.control.works or work.kind in r.control.kinds]
    if any(handling.basis != "nearest" and handling.facts(manuals, "controlled_by") for handling in found):
        found = [h for h in found if h.basis != "nearest" or h.scope not in {row.id for row in manuals.general_rows}]
    distinct = list({handling.scope: handling for handling in reversed(found)}.values())[::-1]
    return sorted(distinct, key=lambda h: _FOR_EACH_PLACE_DOWN * distinct.index(h) - _suitability(h, work, fit))


def measures(manuals: Manuals, found: Sequence[Handling]) -> tuple[Measure, ...]:
    kept: dict[str, Measure] = {}
    for handling in found:
        control = handling.control
        when = " / ".join(dict.fromkeys(filter(None, (control.works, control.name, control.subtype))))
        for fact in handling.facts(manuals, "controlled_by"):
            kept.setdefault(fact.object.id, Measure(fact.source.quote, when, handling.basis, fact.source))
    return tuple(kept.values())
