"""Editions: which is current, the questions that are open, and people's answers."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from headworks.graph.editions import CHOSEN, DISTINCT, Doubt, Edition
from headworks.graph.model import Decision, StoredDocument
from headworks.graph.store import Store
from headworks.messages import HeadworksError, Message
from headworks.text.folding import mended, printable
from headworks.workspace.browsing import is_its_id
from headworks.workspace.outcomes import Outcome
from headworks.workspace.topic import AnyPath, Topic

if TYPE_CHECKING:
    from headworks.workspace.extracting import Read
    from headworks.workspace.placing import Before

__all__ = ["Doubt", "Edition", "Editions", "Removal", "cautions_on_editions", "question"]
_MOST_CAUTIONS = 3


@dataclass(frozen=True)
class Removal:
    """`revived` is the earlier edition that is now the current one, if there is one."""

    document: StoredDocument
    revived: Outcome | None


def _labels(doubt: Doubt) -> dict[str, str]:
    """Namesakes are told apart by their ids."""
    pair = sorted((doubt.first, doubt.second), key=lambda own: (own.name, own.id))
    names = (f"{own.name} ({own.id[:8]})" if pair[0].name == pair[1].name else own.name for own in pair)
    return dict(zip(("first", "second"), names, strict=True))


def question(doubt: Doubt) -> Message:
    return Message.of("edition.unsettled", **_labels(doubt))


def cautions_on_editions(store: Store, kinds: Collection[str], first: Collection[str] = ()) -> list[Message]:
    """Return the open questions on documents of some kinds. Those on the documents with the `first` ids lead."""
    with store.reading():
        doubts = [own for own in store.lines.doubts() if own.first.kind in kinds]
    doubts.sort(key=lambda own: (own.first.id not in first and own.second.id not in first, *_labels(own).values()))
    more = [Message.of("edition.more", count=len(doubts) - _MOST_CAUTIONS)] if len(doubts) > _MOST_CAUTIONS else []
    return [*map(question, doubts[:_MOST_CAUTIONS]), *more]


class Editions(Topic):
    def all(self) -> list[Edition]:
        """Every document, current or not, in the order in which they were added."""
        with self._store.reading():
            return self._store.lines.all()

    def doubts(self) -> list[Doubt]:
        """The pairs that may be editions of one document. Both answer, with a caution, until someone says."""
        with self._store.reading():
            return self._store.lines.doubts()

    def line(self, document_id: str) -> list[Edition]:
        """Every edition of a document: the current one, and then the others from the last added."""
        with self._store.reading():
            current_of = self._store.lines.current_of
            line = [own for own in self.all()[::-1] if current_of(own.id) == current_of(document_id)]
        return sorted(line, key=lambda own: bool(own.superseded_by))

    def older_selves(self, document_id: str) -> list[Edition]:
        """The editions that it replaced under its own name, and that are removed with it."""
        with self._store.reading():
            editions, with_a_path = self.all(), {own for _, own in self._store.origins()}
        selves = [own for own in editions if own.id == document_id]
        for later in selves:
            earlier = (own for own in editions if own.superseded_by == later.id)
            selves += (own for own in earlier if own.name == later.name and own.id not in with_a_path)
        return selves[1:]

    def _find(self, document: AnyPath) -> Edition:
        """By its id, its name, or the path that it was read from."""
        name, editions, origins = os.fspath(document), self.all(), self._store.origins()
        at_path = {document_id for path, document_id in origins if path == Path(name).resolve()}
        named = [own for own in editions if own.name == mended(name)]
        hidden = {older.id for own in named for older in self.older_selves(own.id)}
        found = [own for own in editions if is_its_id(name, own.id)] or [own for own in named if own.id not in hidden]
        found = found or [own for own in editions if own.id in at_path]
        if not found:
            raise HeadworksError("error.no_document", name=name)
        if len(found) > 1:
            paths = {document_id: path for path, document_id in origins}
            choices = "".join(f"\n  {own.id}  {paths.get(own.id, own.added_at)}" for own in found)
            raise HeadworksError("error.several_documents", name=name, choices=choices)
        return found[0]

    def _pair(self, document: AnyPath, other: AnyPath | None) -> tuple[Edition, Edition]:
        """With no `other`, it is the edition that superseded the document, or the one that it may be an edition of."""
        with self._store.reading():
            own = self._find(document)
            pairs = ((doubt.first, doubt.second) for doubt in self.doubts())
            rivals = [rival for pair in pairs if own in pair for rival in pair if rival != own]
            if other is not None:
                rivals = [self._find(other)]
            elif own.superseded_by or (own.supersedes and not rivals):
                rivals = [self._find(self._store.lines.current_of(own.id) if own.superseded_by else own.supersedes)]
        if len(rivals) != 1 or rivals[0] == own:
            raise HeadworksError("error.which_other_edition", name=own.name)
        if rivals[0].kind != own.kind:
            raise HeadworksError("error.editions_of_two_kinds", first=own.name, second=rivals[0].name)
        return own, rivals[0]

    def _read(self, edition: Edition) -> "Read | None":
        """Reading takes a while, so it is done before the store is locked."""
        from headworks.workspace.extracting import read_again

        return read_again(self._store, edition.id) if edition.superseded_by else None

    def _check_are_as_seen(self, seen: Sequence[Edition]) -> None:
        self._store.decisions.check_is_fresh(
            Decision(action, own.id, "", "", "") for own in seen for action in (CHOSEN, DISTINCT)
        )
        if not set(seen) <= set(self.all()):
            raise HeadworksError("error.editions_changed")

    def _before(self, displaced: Collection[str] = ()) -> "Before":
        from headworks.workspace.placing import Before

        return Before.of(self._store, displaced)

    def _settled(self, document_id: str, before: "Before") -> Outcome:
        """Bring the rest of the store into line with a document that has been made current, and say how it stands."""
        from headworks.workspace import placing

        document = self._store.document(document_id)
        assert document is not None
        if self._store.lines.imprints(document.kind)[document_id]:
            placing.recognise(self._store, document, may_win=False, may_lose=False)
        self._store.apply_corrections()
        self._store.summarise()
        return Outcome(document.name, "reread", document, remarks=placing.remarks_on(self._store, document, before))

    def use(self, document: AnyPath, over: AnyPath | None = None, *, author: str = "", reason: str = "") -> Outcome:
        """Make a document the current edition, and keep the other. The corrections go with the choice."""
        own, other = self._pair(document, over)
        read = self._read(own)
        with self._store.writing():
            self._check_are_as_seen((own, other))
            displaced = {self._store.lines.current_of(one.id) for one in (own, other)} - {own.id}
            before = self._before(displaced)
            if read:
                read.put(self._store)
            for earlier in displaced:
                self._store.lines.supersede(earlier, own.id)
            who = printable(author), printable(reason)
            self._store.decisions.record(Decision(CHOSEN, earlier, own.id, *who) for earlier in displaced)
            return self._settled(own.id, before)

    def separate(self, first: AnyPath, second: AnyPath | None = None, *, author: str = "", reason: str = "") -> Outcome:
        """Say that two documents are not editions of one. Both then answer, and neither is asked about again."""
        # Of two in one line, it is a superseded one that leaves it.
        own, other = sorted(self._pair(first, second), key=lambda one: (not one.superseded_by, one.added_at))
        is_of_its_line = other in self.line(own.id)
        read = self._read(own) if is_of_its_line else None
        with self._store.writing():
            self._check_are_as_seen((own, other))
            if read:
                read.put(self._store)
            pair = [self._store.lines.current_of(one.id) for one in (own, other)]
            self._store.lines.set_doubt(pair[0], pair[1], is_open=False)
            self._store.decisions.change(
                [], [Decision(DISTINCT, min(pair), max(pair), printable(author), printable(reason))]
            )
            return self._settled(pair[0], self._before())

    def remove(self, document: AnyPath) -> Removal:
        """Remove one with its older selves. If it was current and has another edition, that takes its place."""
        with self._store.reading():
            own = self._find(document)
            gone, removed = [own, *self.older_selves(own.id)], self._store.document(own.id)
            left = [] if own.superseded_by else [one for one in self.line(own.id) if one not in gone]
        assert removed is not None
        nearest = [one for one in left if one.superseded_by in {edition.id for edition in gone}]
        read = self._read(max(nearest, key=lambda one: one.date)) if left else None
        with self._store.writing():
            self._check_are_as_seen(gone)
            before = self._before()
            if read:
                read.put(self._store)
                self._store.lines.supersede(own.id, read.document.id)
            for edition in gone:
                self._store.remove(edition.id)
            revived = self._settled(read.document.id, before) if read else None
            self._store.apply_corrections()
            self._store.summarise()
        self._store.forget_copies()
        return Removal(removed, revived and replace(revived, remarks=(Message.of("edition.revived"), *revived.remarks)))
