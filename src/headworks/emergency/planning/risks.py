"""What the manuals say of works and events, asked of the graph once and then remembered."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from headworks.emergency.controls import Control, control_from
from headworks.emergency.kinds import work_kinds
from headworks.emergency.patrol.gazetteer import Work
from headworks.emergency.supplies import as_supply
from headworks.graph.model import Entity, Fact, Source
from headworks.graph.queries import Graph
from headworks.text.folding import name_key


@dataclass(frozen=True)
class Risk:
    """An event as one work's manual lists it. `entry` is the statement that scopes all that is said of it."""

    work: Work
    event: Entity
    entry: str
    sign: str
    source: Source
    value: Fact | None
    level: Fact | None

    @property
    def risk_value(self) -> Decimal | None:
        return Decimal(self.value.object.name) if self.value else None

    @property
    def risk_level(self) -> str | None:
        return self.level.object.name if self.level else None


@dataclass(frozen=True)
class ControlRow:
    """A control entry: a row of a control table, or a passage."""

    id: str
    control: Control
    general: bool
    source: Source


class Manuals:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._risks: dict[str, list[Risk]] = {}
        self._statements: dict[str, list[Fact]] = {}
        self._rows: dict[str, list[ControlRow]] = {}
        self._events: dict[str, dict[str, frozenset[str]]] = {}

    def risks(self, work: Work) -> list[Risk]:
        if work.id not in self._risks:
            facts = list(self.graph.facts(subject=work.id))
            last = sorted(facts, key=lambda fact: fact.by_person)
            values, levels = ({f.scope: f for f in last if f.relation == r} for r in ("has_value", "has_level"))
            self._risks[work.id] = [
                Risk(
                    work,
                    f.object,
                    f.scope,
                    f.attributes.get("sign", ""),
                    f.source,
                    values.get(f.scope),
                    levels.get(f.scope),
                )
                for f in facts
                if f.relation == "has_event"
            ]
        return self._risks[work.id]

    def within(self, scope: str, relation: str, subject: str | None = None) -> list[Fact]:
        """The facts of one statement."""
        if scope not in self._statements:
            self._statements[scope] = list(self.graph.facts(scope=scope))
        return [f for f in self._statements[scope] if f.relation == relation and subject in (None, f.subject.id)]

    def documents_of(self, office_id: str) -> list[str]:
        """The documents that are this office's manuals."""
        return [source.document_id for _, source in self.graph.mentions(office_id)]

    def events_of(self, office_id: str) -> dict[str, frozenset[str]]:
        """Each event that an office can look up, with the families of work that its manuals list it for."""
        if office_id not in self._events:
            events = dict.fromkeys((row.control.name for row in self.control_rows(office_id)), frozenset[str]())
            for document in self.documents_of(office_id):
                for kind, event in self.graph.pairs("has_event", "type", document):
                    events[event] = events.get(event, frozenset()) | {work_kinds().family(kind)}
            self._events[office_id] = events
        return self._events[office_id]

    def control_rows(self, office_id: str) -> list[ControlRow]:
        """An office's own rows, and then those that serve every office."""
        if office_id not in self._rows:
            found = (self.graph.mentions(kind="control_entry", document=d) for d in self.documents_of(office_id))
            own = sorted((_row(*mention) for mentions in found for mention in mentions), key=_in_order)
            self._rows[office_id] = [row for row in own if not row.general] + self.general_rows
        return self._rows[office_id]

    @cached_property
    def _supplies(self) -> dict[str, list[str]]:
        return self.graph.synonyms("equipment", "material")

    def supply(self, name: str) -> str:
        """What all names for one thing in stock share."""
        return as_supply(self._supplies.get(name_key(name), [name])[0]).identity

    @cached_property
    def general_rows(self) -> list[ControlRow]:
        return sorted((_row(*m) for m in self.graph.mentions(kind="control_entry", marked="general")), key=_in_order)


def _in_order(row: ControlRow) -> tuple[object, ...]:
    where = row.source.locator
    return row.source.document_id, where.table, where.row, where.section, where.paragraph, where.file_line


def _row(entry: Entity, source: Source) -> ControlRow:
    return ControlRow(entry.id, control_from(entry.attributes), entry.attributes["general"], source)
