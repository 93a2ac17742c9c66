"""Proposals that two entities are one thing, and people's decisions on them."""

from collections.abc import Callable
from dataclasses import dataclass

from headworks.graph.merges import DIFFERENT, SAME, pair_of
from headworks.graph.model import Decision, Source
from headworks.graph.names import Named, fusable_kinds
from headworks.graph.store import Store
from headworks.learning.fusion import LEAST_SCORE, Likeness, Ranker, candidates, decided, expanded, full_names, likeness
from headworks.learning.vectors import WordVectors
from headworks.messages import HeadworksError, Message
from headworks.text.folding import name_key
from headworks.workspace.browsing import Hit, is_its_id, only


@dataclass(frozen=True)
class Side:
    """`expanded` is the name as it was compared."""

    entity: Hit
    expanded: str
    documents: int
    source: Source


@dataclass(frozen=True)
class Proposal:
    """`score` is the SVM's margin; it ranks, and is no probability."""

    first: Side
    second: Side
    score: float
    likeness: Likeness


@dataclass(frozen=True)
class Verdict:
    """`action` is "same", "different", or "spelling" for a merge made unasked. It is `in_force` while both exist."""

    action: str
    first: Hit
    second: Hit
    in_force: bool
    author: str = ""
    reason: str = ""
    made_at: str = ""


class Fusion:
    def __init__(self, store: Store, vectors: Callable[[], WordVectors]) -> None:
        self._store, self._graph, self._vectors = store, store.graph, vectors

    def _hit(self, entity: Named) -> Hit:
        office = [own.name for own in self._graph.entities(entity_id=entity.office)] if entity.office else []
        return Hit(entity.id, entity.kind, entity.name, " ".join(filter(None, (*office, entity.chainage))))

    def _side(self, entity: Named, name: str) -> Side:
        return Side(self._hit(entity), expanded(name), entity.documents, next(self._graph.mentions(entity.id))[1])

    def proposals(self, kind: str | None = None) -> list[Proposal]:
        """The likeliest first."""
        kinds = fusable_kinds()
        if kind and kind not in kinds:
            raise HeadworksError("error.not_fusable", name=kind, choices=", ".join(kinds))
        with self._store.reading():
            merges, vectors = self._graph.merges, self._vectors()
            names = full_names(merges)
            pairs = list(candidates(merges, names, [kind] if kind else kinds))
            alike = [likeness(names[first.id], names[second.id], vectors) for first, second in pairs]
            scored = zip(pairs, Ranker(vectors, decided(merges, names)).scores(alike), alike, strict=True)
            found = [
                Proposal(self._side(a, names[a.id]), self._side(b, names[b.id]), round(score, 3), own)
                for (a, b), score, own in scored
                if score > LEAST_SCORE
            ]
        return sorted(found, key=lambda own: (-own.score, own.first.entity.id, own.second.entity.id))

    def verdicts(self) -> list[Verdict]:
        with self._store.reading():
            merges, found = self._graph.merges, []
            for pair, own in merges.decided.items():
                first, second = (merges.entities.get(one, Named(one, "", "")) for one in pair)
                holds = bool(first.kind and second.kind) and merges.are_one(first, second) == (own.action == SAME)
                found.append(
                    Verdict(own.action, self._hit(first), self._hit(second), holds, own.author, own.reason, own.made_at)
                )
            unasked = (
                pair for pair in merges.variants if merges.are_one(*pair) and pair_of(*pair) not in merges.decided
            )
            return [*found, *(Verdict("spelling", self._hit(a), self._hit(b), True) for a, b in unasked)]

    def _pair(self, *names: str) -> tuple[Named, Named]:
        """Of namesakes, those of a kind that the other name has too."""
        entities = self._graph.merges.entities.values()
        found = [[e for e in entities if is_its_id(n, e.id) or name_key(n) == name_key(e.name)] for n in names]
        kinds = {entity.kind for entity in found[0]} & {entity.kind for entity in found[1]}
        first, second = (
            self._graph.merges.entities[only(name, [self._hit(e) for e in own if e.kind in kinds or not kinds]).id]
            for name, own in zip(names, found, strict=True)
        )
        if first == second:
            raise HeadworksError("error.one_entity", name=first.name)
        return first, second

    def _decide(self, action: str, names: tuple[str, str], author: str, reason: str) -> Verdict:
        with self._store.reading():
            pair = self._pair(*names)
            others = self._graph.merges.without(pair_of(*pair))
            if action == SAME and not others.are_one(*pair) and (obstacle := others.obstacle(*pair)):
                cause, one, other = obstacle
                raise HeadworksError(
                    "error.never_merged", first=one.name, second=other.name, cause=Message.of(f"fuse.{cause}")
                )
            verdict = Verdict(action, self._hit(pair[0]), self._hit(pair[1]), True, author, reason)
        self._store.decide_pair(pair_of(*pair), Decision(action, *pair_of(*pair), author, reason))
        return verdict

    def accept(self, first: str, second: str, *, author: str = "", reason: str = "") -> Verdict:
        """Each is an id, the start of one, or a name."""
        return self._decide(SAME, (first, second), author, reason)

    def reject(self, first: str, second: str, *, author: str = "", reason: str = "") -> Verdict:
        """It also parts two that were merged."""
        return self._decide(DIFFERENT, (first, second), author, reason)

    def undo(self, first: str, second: str) -> Verdict:
        """Forget a decision, even one on entities that are gone. Returns what it was."""

        def is_named(name: str, hit: Hit) -> bool:
            return is_its_id(name, hit.id) or name_key(name) == name_key(hit.name)

        found = [
            own
            for own in self.verdicts()
            if own.action != "spelling"
            and any(is_named(a, own.first) and is_named(b, own.second) for a, b in ((first, second), (second, first)))
        ]
        if len(found) != 1:
            raise HeadworksError("error.no_decision", first=first, second=second)
        self._store.decide_pair((found[0].first.id, found[0].second.id), None)
        return found[0]
