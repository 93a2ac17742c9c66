"""Who decided what, when and why; and changes that are refused because someone else was first."""

import json
from contextlib import AbstractContextManager
from dataclasses import dataclass

from headworks.compliance import amendments
from headworks.graph.corrections import CORRECTION
from headworks.graph.editions import CHOSEN, DISTINCT
from headworks.graph.merges import DIFFERENT, GOES_BY, SAME
from headworks.graph.model import Decision
from headworks.messages import Message
from headworks.workspace.correcting import shown
from headworks.workspace.report_files import CONDITION, DEPARTURE, MISREAD, NUMBER, PART, PROFILE, STANDARDS
from headworks.workspace.topic import Topic

_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Entry:
    """One decision as it was made, or its withdrawal. `revision` numbers the entries from 1."""

    revision: int
    action: str
    what: Message
    is_withdrawal: bool
    author: str
    reason: str
    made_at: str


class History(Topic):
    def revision(self) -> int:
        """That of the latest entry."""
        with self._store.reading():
            return self._store.decisions.revision()

    def editing(self, author: str, seen: int | None = None) -> AbstractContextManager[None]:
        """Within it, withdrawals are this author's, and whatever has been decided since `seen` cannot be changed."""
        return self._store.decisions.made_by(author, seen)

    def all(self) -> list[Entry]:
        """The newest first."""
        with self._store.reading():
            files = {own.id: own.name for own in self._store.lines.all()}
            files |= {own.id: own.name for own in self._store.files.all("report")}
            return [
                Entry(number, own.action, self._what(own, files), is_withdrawal, own.author, own.reason, own.made_at)
                for number, is_withdrawal, own in self._store.decisions.history()
            ]

    def _what(self, own: Decision, files: dict[str, str]) -> Message:
        """What has since been removed goes by its id."""

        def named(key: str) -> str:
            return files.get(key) or self._graph.own_name(key) or key[:8]

        if own.action == CORRECTION:
            return shown(own, applies=True).summary()
        if own.action == amendments.CORRECTION:
            return amendments.Amendment(own).shown(applies=True).summary()
        if own.action == amendments.CONFIRMATION:
            basis = amendments.Amendment(own).basis
            return Message.of("history.rules_confirmed", document=basis.document, clause=basis.clause)
        if own.action == amendments.PACK:
            return Message.of("history.pack", name=own.basis)
        if own.action in (SAME, DIFFERENT, CHOSEN, DISTINCT):
            return Message.of(f"history.{own.action}", first=named(own.subject), second=named(own.value))
        if own.action == GOES_BY:
            return Message.of("history.goes_by", name=named(own.value))
        if own.action == "alias":
            return Message.of("history.alias", name=named(own.subject), value=own.value)
        report, _, about = own.subject.partition(" ")
        if own.action == DEPARTURE:
            return Message.of("history.departure", report=named(report), clause=own.basis or about[:8])
        if own.action in (PART, PROFILE):
            return Message.of(f"history.{own.action}", report=named(report), name=own.basis or about or "—")
        value = json.loads(own.value)
        if own.action == STANDARDS:
            return Message.of("history.report_standards", report=named(report), names="、".join(value.values()) or "—")
        if own.action in (NUMBER, MISREAD):
            seen = json.loads(own.basis)
            words = seen["text"][seen["start"] : seen["end"]][:_LONGEST_QUOTE]
            return Message.of(f"history.{own.action}", report=named(report), words=words, name=value["name"])
        if own.action == CONDITION:
            said = value if isinstance(value, str) else Message.of(f"review.{str(value).lower()}_value")
            return Message.of("history.condition", report=named(report), name=about, value=said)
        if own.action == "factor":
            return Message.of("history.factor", name=value[0], value=value[1], per=value[2])
        return Message.of("history.labels", text=value[0])
