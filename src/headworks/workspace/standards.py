"""The rules of the standards: checking them, correcting them, and taking them elsewhere in packs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from headworks.files.writing import write_file
from headworks.graph.model import Decision
from headworks.messages import HeadworksError, Message, in_file
from headworks.text.folding import printable
from headworks.workspace.editions import cautions_on_editions
from headworks.workspace.topic import AnyPath, Topic, login_name

if TYPE_CHECKING:
    from headworks.compliance.in_force import Rulebook, StandardClause
    from headworks.compliance.rules import ClauseSort

Names = str | Sequence[str]


def _check_is_read_for_packs(clauses: Sequence["StandardClause"]) -> None:
    """An earlier release did not keep the numbers of a clause."""
    if any(entry.rule.limits for own in clauses for entry in own.rules) and not any(own.numbers for own in clauses):
        raise HeadworksError("error.reread_first")


class Standards(Topic):
    def rules(self, standard: Names = ()) -> "Rulebook":
        """The clauses and rules of every standard, or of those whose title or file name holds `standard`."""
        from headworks.compliance.rulebook import rulebook

        with self._store.reading():
            book = rulebook(self._graph, [standard] if isinstance(standard, str) else standard)
            used = {clause.source.document_id for clause in book.clauses}
            return replace(book, cautions=tuple(cautions_on_editions(self._store, ["standard"], used)))

    def _record(self, clause: "StandardClause", decisions: Sequence[Decision]) -> None:
        self._store.decisions.change(clause.decisions, decisions)

    def correct_rules(self, path: AnyPath, standard: Names = ()) -> int:
        """Take in a file of corrections, wholly or not at all. Returns the number of clauses that it concerns."""
        from headworks.compliance.corrections import read_corrections
        from headworks.documents.reading import load_text

        with self._store.writing():
            with in_file(path):
                by_clause = read_corrections(
                    load_text(Path(path)), lambda named: self.rules(named or standard), login_name()
                )
            for clause, decisions in by_clause.items():
                self._record(clause, decisions)
        return len(by_clause)

    def correct_rule(self, entry: Mapping[str, Any]) -> None:
        """One entry of such a file. It joins the clause's earlier corrections, and does not replace them."""
        from headworks.compliance.corrections import one_more

        with self._store.writing():
            self._record(*one_more(entry, self.rules(entry.get("standard", ())), login_name()))

    def _clause(self, number: str, standard: Names) -> "StandardClause":
        from headworks.compliance.corrections import clause_in

        return clause_in({"clause": number}, self.rules(standard))

    def confirm_rules(
        self, clause: str, standard: Names = (), *, sort: "ClauseSort | None" = None, author: str = ""
    ) -> None:
        """Record that a clause's rules are right and complete as they stand. Its drafts are then trusted.

        `sort` says whom the clause addresses, if that was misread.
        """
        from headworks.compliance.amendments import CORRECTION
        from headworks.compliance.forms import refusal
        from headworks.compliance.layers import confirmation
        from headworks.compliance.rules import ClauseSort

        if sort not in (None, *get_args(ClauseSort)):
            raise refusal("sort", sort)
        with self._store.writing():
            own = self._clause(clause, standard)
            made = confirmation(own, sort or own.sort, printable(author or login_name()))
            # Nobody confirms a correction that they have not seen.
            self._store.decisions.check_is_fresh([replace(made, action=CORRECTION)])
            self._store.decisions.change(own.confirmations, [made])

    def unconfirm_rules(self, clause: str, standard: Names = ()) -> None:
        """Go back to the rules that are read, or to a pack's. Corrections stay."""
        with self._store.writing():
            self._store.decisions.change(self._clause(clause, standard).confirmations, [])

    def pack(self, standard: Names = ()) -> tuple[str, list[Message]]:
        """Return one standard's checked rules as the text of a pack, and what a person should know of it."""
        from headworks.compliance.packing import pack_of
        from headworks.compliance.rulebook import number_of

        with self._store.reading():
            book = self.rules(standard)
            if len(book.standards) > 1:
                raise HeadworksError("error.which_standard", choices="".join(f"\n  {own}" for own in book.standards))
            ((entity, _),) = self._graph.mentions(kind="standard", document=book.clauses[0].source.document_id)
        _check_is_read_for_packs(book.clauses)
        return pack_of(book.clauses, number_of(entity))

    def export_pack(self, path: AnyPath, standard: Names = ()) -> list[Message]:
        """Write one standard's checked rules to a file that does not exist yet."""
        text, remarks = self.pack(standard)
        write_file(Path(path), text.encode(), may_replace=False)
        return remarks

    def import_pack(self, path: AnyPath) -> Message:
        from headworks.documents.reading import load_text

        with in_file(path):
            return self.add_pack(load_text(Path(path)))

    def add_pack(self, content: str | bytes, *, author: str = "") -> Message:
        """Keep a pack, in place of any earlier one for that edition. Returns how much of it applies here."""
        from headworks.compliance.amendments import PACK
        from headworks.compliance.packs import read_pack
        from headworks.compliance.rulebook import number_of
        from headworks.documents.decoding import decode
        from headworks.reading.imprints import number_key

        pack = read_pack(text := content if isinstance(content, str) else decode(content))
        counts = {"name": pack.name, "total": len(pack.clauses)}
        with self._store.writing():
            kept = Decision(PACK, pack.key, text, printable(author or login_name()), "", printable(pack.name))
            self._store.decisions.replace(PACK, [pack.key], [kept])
            mentions = self._graph.mentions(kind="standard")
            fitting = [source.document_id for own, source in mentions if number_key(number_of(own)) == pack.key]
            if not fitting:
                return Message.of("pack.waiting", **counts)
            _check_is_read_for_packs(present := self.rules(fitting).clauses)
        clauses = [own for own in present if own.number in pack.clauses]
        applied = {own.number for own in clauses if not own.not_in_pack}
        if others := [number for number in pack.clauses if number not in applied]:
            return Message.of("pack.partly_applied", applied=len(applied), numbers="、".join(others), **counts)
        return Message.of("pack.applied", **counts)

    def packs(self) -> list[str]:
        """Return the names of the packs that were imported."""
        from headworks.compliance.amendments import PACK

        with self._store.reading():
            return [own.basis for own in self._graph.decisions(PACK)]

    def remove_pack(self, name: str) -> None:
        from headworks.compliance.amendments import PACK
        from headworks.reading.imprints import number_key

        with self._store.writing():
            if number_key(name) not in map(number_key, self.packs()):
                raise HeadworksError(
                    "error.no_such_pack", name=name, choices="".join(f"\n  {own}" for own in self.packs())
                )
            self._store.decisions.replace(PACK, [number_key(name)], [])
