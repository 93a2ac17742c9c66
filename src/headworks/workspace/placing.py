"""Where a document that has just been stored stands among its other editions, and what to say of that."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from headworks.compliance.rulebook import rule_corrections
from headworks.graph.editions import DISTINCT, last_of_line
from headworks.graph.model import StoredDocument
from headworks.graph.store import Store
from headworks.messages import Message
from headworks.workspace.correcting import Corrections
from headworks.workspace.editions import question
from headworks.workspace.kinship import Kinship, is_another_subject, kinship, order
from headworks.workspace.profiles import Profile, profile_from, shared_text

_MOST_QUESTIONS = 3


class _Relative(NamedTuple):
    id: str
    kinship: Kinship
    profile: Profile


class Before(NamedTuple):
    """The documents that were current before a change, and the aliases and merges that held."""

    current: frozenset[str] = frozenset()
    joined_names: frozenset[tuple[str, str]] = frozenset()

    @classmethod
    def of(cls, store: Store, current: Iterable[str]) -> Self:
        return cls(frozenset(current), frozenset(store.decisions.joined_names()))


def _profiles(store: Store, kind: str) -> dict[str, Profile]:
    return {own: profile_from(text) for own, text in store.lines.imprints(kind).items() if text}


def _kept_apart(store: Store, document_id: str) -> set[str]:
    """Return the current documents that a person has told from this one, in any of their editions."""
    successors = store.graph.successors()
    decided = store.graph.decisions(DISTINCT)
    pairs = ({last_of_line(successors, own.subject), last_of_line(successors, own.value)} for own in decided)
    return {other for pair in pairs if document_id in pair for other in pair}


def namesake_to_replace(store: Store, document: StoredDocument) -> str | None:
    """Return the one current document of its name, kind and subject, if there is just one."""
    profiles = _profiles(store, document.kind)
    alike = (own.id for own in store.documents() if (own.name, own.kind) == (document.name, document.kind))
    others = [own for own in alike if own != document.id]
    others = [
        own
        for own in others
        if own not in profiles or not is_another_subject(profiles[document.id], profiles[own], document.kind)
    ]
    return others[0] if len(others) == 1 else None


def recognise(store: Store, document: StoredDocument, *, may_win: bool, may_lose: bool) -> None:
    """Compare a current document with the others of its kind. Where it is not sure, or may not decide, it asks."""
    profiles, apart = _profiles(store, document.kind), _kept_apart(store, document.id) | {document.id}
    own, places = profiles[document.id], {key: place for place, key in enumerate(profiles)}
    for doubt in store.lines.doubts():
        if document.id in (pair := (doubt.first.id, doubt.second.id)) and set(pair) <= profiles.keys():
            store.lines.set_doubt(*pair, is_open=False)
    # One that an earlier release stored, and that can no longer be read, cannot be compared.
    for unread in set(store.lines.unread_namesakes(document.id)) - apart:
        store.lines.set_doubt(unread, document.id, is_open=True)
    compared = (
        _Relative(key, kinship(own, other, document.kind), other) for key, other in profiles.items() if key not in apart
    )
    relatives = [relative for relative in compared if relative.kinship != "unrelated"]
    sure = [relative for relative in relatives if relative.kinship != "unsure"]
    if len(sure) == 1 and sure[0].kinship == "earlier" and may_lose:
        store.lines.supersede(document.id, sure[0].id)
        return
    if len(sure) == 1 and sure[0].kinship == "later" and may_win:
        store.lines.supersede(sure[0].id, document.id)
        apart = _kept_apart(store, document.id) | {sure[0].id}
    unsettled = (relative for relative in relatives if relative.id not in apart)
    for other in sorted(unsettled, key=lambda relative: -shared_text(own, relative.profile))[:_MOST_QUESTIONS]:
        sign = order(own.imprint, other.profile.imprint) or places[document.id] - places[other.id]
        store.lines.set_doubt(*((other.id, document.id) if sign > 0 else (document.id, other.id)), is_open=True)


def _of_corrections(store: Store, document: StoredDocument) -> Iterator[Message]:
    """Yield how many were carried over from its other editions, and then each that has lapsed."""
    successors = store.graph.successors()
    made = rule_corrections(store.graph) if document.kind == "standard" else Corrections(store).all()
    of_others = (own for own in made if own.document_id != document.id)
    inherited = [own for own in of_others if last_of_line(successors, own.document_id) == document.id]
    if carried := [own for own in inherited if own.applies]:
        yield Message.of("edition.carried", count=len(carried))
    for own in inherited:
        if not own.applies:
            yield Message.of("edition.lapsed", id=own.id, what=own.summary(), who=own.signature())


def remarks_on(store: Store, document: StoredDocument, before: Before) -> tuple[Message, ...]:
    if (current := store.lines.current_of(document.id)) != document.id:
        return (Message.of("edition.set_aside", name=store.lines.all([current])[0].name, id=document.id),)
    superseded = [key for key, later in store.graph.successors().items() if later == document.id]
    earlier = store.lines.all(before.current.intersection(superseded))
    doubts = (own for own in store.lines.doubts() if document.id in (own.first.id, own.second.id))
    parted = sorted(before.joined_names - store.decisions.joined_names()) if superseded else []
    return (
        *(Message.of("edition.supersedes", name=own.name, id=own.id) for own in earlier),
        *map(question, doubts),
        *(_of_corrections(store, document) if superseded else ()),
        *(Message.of("edition.names_parted", first=first, second=second) for first, second in parted),
    )


def remarks_on_replacing(store: Store, document: StoredDocument, replaced: str) -> list[Message]:
    """A file replaces another because the user says so. If it is plainly the earlier of the two, they are told."""
    profiles = _profiles(store, document.kind)
    if replaced in profiles and order(profiles[document.id].imprint, profiles[replaced].imprint) < 0:
        return [Message.of("edition.seems_earlier", id=replaced)]
    return []
