"""Merges: asking for proposals, and people's decisions on them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from headworks.graph.merges import DIFFERENT, GOES_BY, SAME, pair_of
from headworks.graph.model import Decision
from headworks.graph.names import Named, fusable_kinds
from headworks.graph.store import Store
from headworks.messages import HeadworksError, Message
from headworks.text.folding import name_key
from headworks.workspace.browsing import Hit, is_its_id, only
from headworks.workspace.topic import Loaded, Topic

if TYPE_CHECKING:
    from headworks.learning.vectors import WordVectors
    from headworks.workspace.proposing import Proposal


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


class Fusion(Topic):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._vectors: Loaded[WordVectors] = Loaded()

    def word_vectors(self) -> "WordVectors":
        """Vectors of the words of the manuals' own text, which names are compared by."""
        from headworks.learning.vectors import WordVectors

        with self._store.reading():
            return self._vectors.get(self._graph.basis(), lambda: WordVectors.train(self._graph.quotes("manual")))

    def _hit(self, entity: Named) -> Hit:
        office = [own.name for own in self._graph.entities(entity_id=entity.office)] if entity.office else []
        return Hit(entity.id, entity.kind, entity.name, " ".join(filter(None, (*office, entity.chainage))))

    def proposals(self, kind: str | None = None) -> list["Proposal"]:
        """The likeliest first."""
        from headworks.workspace.proposing import proposals

        kinds = fusable_kinds()
        if kind and kind not in kinds:
            raise HeadworksError("error.not_fusable", name=kind, choices=", ".join(kinds))
        with self._store.reading():
            return proposals(self._graph, [kind] if kind else kinds, self.word_vectors(), self._hit)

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

    def _replace(self, pair: tuple[str, str], decisions: list[Decision]) -> None:
        """Put decisions in place of any on whether two are one thing, and on what that is called."""
        verdicts = (own for key, own in self._graph.merges.decided.items() if key == pair)
        names = (own for own in self._graph.decisions(GOES_BY) if own.subject == " ".join(pair))
        self._store.decisions.change((*verdicts, *names), decisions)

    def _decide(self, action: str, names: tuple[str, str], author: str, reason: str, name: str = "") -> Verdict:
        with self._store.writing():
            pair = self._pair(*names)
            key, others = pair_of(*pair), self._graph.merges.without(pair_of(*pair))
            if action == SAME and not others.are_one(*pair) and (obstacle := others.obstacle(*pair)):
                cause, one, other = obstacle
                raise HeadworksError(
                    "error.never_merged", first=one.name, second=other.name, cause=Message.of(f"fuse.{cause}")
                )
            decisions = [Decision(action, *key, author, reason)]
            if name:
                if not (
                    chosen := [own for own in pair if is_its_id(name, own.id) or name_key(name) == name_key(own.name)]
                ):
                    raise HeadworksError("error.neither_name", name=name, first=pair[0].name, second=pair[1].name)
                decisions.append(Decision(GOES_BY, " ".join(key), chosen[0].id, author, reason))
            verdict = Verdict(action, self._hit(pair[0]), self._hit(pair[1]), True, author, reason)
            self._replace(key, decisions)
        return verdict

    def accept(self, first: str, second: str, *, name: str = "", author: str = "", reason: str = "") -> Verdict:
        """Each is an id, the start of one, or a name. So is `name`, for the one whose name the two go by."""
        return self._decide(SAME, (first, second), author, reason, name)

    def reject(self, first: str, second: str, *, author: str = "", reason: str = "") -> Verdict:
        """It also parts two that were merged."""
        return self._decide(DIFFERENT, (first, second), author, reason)

    def undo(self, first: str, second: str) -> Verdict:
        """Forget a decision, even one on entities that are gone. Returns what it was."""

        def is_named(name: str, hit: Hit) -> bool:
            return is_its_id(name, hit.id) or name_key(name) == name_key(hit.name)

        with self._store.writing():
            found = [
                own
                for own in self.verdicts()
                if own.action != "spelling"
                and any(
                    is_named(a, own.first) and is_named(b, own.second) for a, b in ((first, second), (second, first))
                )
            ]
            if len(found) != 1:
                raise HeadworksError("error.no_decision", first=first, second=second)
            self._replace((found[0].first.id, found[0].second.id), [])
        return found[0]
