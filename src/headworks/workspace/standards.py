"""The rules of the standards, and corrections to them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from headworks.messages import in_file
from headworks.workspace.editions import cautions_on_editions
from headworks.workspace.topic import AnyPath, Topic, login_name

if TYPE_CHECKING:
    from headworks.compliance.rulebook import Rulebook, StandardClause
    from headworks.graph.model import Decision

Names = str | Sequence[str]


class Standards(Topic):
    def rules(self, standard: Names = ()) -> "Rulebook":
        """The clauses and rules of every standard, or of those whose title or file name holds `standard`."""
        from headworks.compliance.rulebook import rulebook

        with self._store.reading():
            book = rulebook(self._graph, [standard] if isinstance(standard, str) else standard)
            used = {clause.source.document_id for clause in book.clauses}
            return replace(book, cautions=tuple(cautions_on_editions(self._store, ["standard"], used)))

    def _record(self, clause: "StandardClause", decisions: Sequence["Decision"]) -> None:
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
