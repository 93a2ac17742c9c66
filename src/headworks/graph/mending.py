"""Corrections, applied to a document's rows.

The rows that they take away are set aside, and those that they bring cite evidence with a negative number, so that
all of it can be undone exactly.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from headworks.graph.corrections import CORRECTION, Correction, End, Extracted, Row
from headworks.graph.editions import last_of_line, successors
from headworks.graph.extraction import named_id
from headworks.graph.model import COPY_OF, FOLLOWS, Decision, content_id
from headworks.text.folding import name_key

# What says where a fact belongs. The rest describe its old object, and go when that is changed.
_KEPT = ("field", "event", "rank", "order", "group", "stage", "levels", "hazards", "heading", "body", "sign")
_KEPT += ("quantity", "unit", "storage", "specification")  # type: ignore[assignment]
# What is read from the words of a measure or a criterion, and so goes with them.
_READ_FROM_WORDS = ("needs_equipment", "needs_material", "measures")
_FIRST_ADDED, _FIRST_FOLLOWING = 1_000_000, 10_000_000


class Draft:
    """One document's rows, while corrections are applied to them."""

    def __init__(self, db: sqlite3.Connection, document: int) -> None:
        self._db, self._document, self.read = db, document, Extracted(db, document)
        self._by_scope: dict[str, dict[int, Row]] = defaultdict(dict)
        for row in self.read.rows.values():
            self.put(row)
        self._new_entities: dict[str, tuple[End, int]] = {}
        self._new_evidence: dict[int, tuple[str, str]] = {}
        self._next = _FIRST_FOLLOWING
        # The rows that people have rejected or changed.
        self.struck: list[Row] = []

    def within(self, scope: str, relation: str | None = None, subject: str | None = None) -> list[Row]:
        rows = self._by_scope[scope].values()
        return sorted(row for row in rows if relation in (None, row.relation) and subject in (None, row.subject))

    def everywhere(self, relation: str) -> list[Row]:
        return sorted(row for rows in self._by_scope.values() for row in rows.values() if row.relation == relation)

    def as_it_stands(self, row: Row) -> Row | None:
        return self._by_scope[row.scope].get(row.number)

    def end(self, entity_id: str) -> End:
        return self.read.ends.get(entity_id) or self._new_entities[entity_id][0]

    def entity(self, end: End, evidence: int) -> str:
        """Return the id of the document's own entity of that name, or else of a new one."""
        if known := self.read.ids.get(end.key or content_id(end.kind, name_key(end.name), "", "")):
            return known
        self._new_entities.setdefault(named_id(end.kind, end.name), (end, evidence))
        return named_id(end.kind, end.name)

    def evidence(self, number: int) -> tuple[str, str]:
        query = "SELECT locator, quote FROM evidence WHERE document = ? AND number = ?"
        return self._new_evidence.get(number) or self._db.execute(query, (self._document, number)).fetchone()

    def cite(self, row_number: int, locator: str, quote: str) -> int:
        self._new_evidence[-1 - row_number] = locator, quote
        return -1 - row_number

    def put(self, row: Row) -> None:
        self._by_scope[row.scope][row.number] = row

    def drop(self, row: Row) -> None:
        self._by_scope[row.scope].pop(row.number, None)

    def append(self, row: Row) -> None:
        """Add a row under a number of its own, unless its statement says that already."""
        alike = self.within(row.scope, row.relation, row.subject)
        if not any(own.object == row.object and own.get("event") == row.get("event") for own in alike):
            self._next += 1
            self.put(row._replace(number=self._next))

    def save(self) -> None:
        rows = {number: row for own in self._by_scope.values() for number, row in own.items()}
        gone = [(self._document, *row) for row in self.read.rows.values() if rows.get(row.number) != row]
        self._db.executemany("INSERT INTO rejected_facts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", gone)
        self._db.executemany("DELETE FROM facts WHERE document = ? AND number = ?", [own[:2] for own in gone])
        new = [row for row in rows.values() if self.read.rows.get(row.number) != row]
        new = [
            row if row.evidence < 0 else row._replace(evidence=self.cite(row.number, *self.evidence(row.evidence)))
            for row in new
        ]
        self._insert("facts", new)
        self._insert("evidence", ((number, *own) for number, own in self._new_evidence.items()))
        used = {end for row in new for end in (row.subject, row.object)}
        entities = ((key, end.kind, end.name, "{}", cited) for key, (end, cited) in self._new_entities.items())
        self._insert("entities", (own for own in entities if own[0] in used))

    def _insert(self, table: str, rows: Iterable[Sequence[Any]]) -> None:
        for row in rows:
            self._db.execute(f"INSERT OR IGNORE INTO {table} VALUES (?{', ?' * len(row)})", (self._document, *row))


class Change(NamedTuple):
    """What one correction did. An addition has no `before`, and a rejection no `after`."""

    correction: str
    before: Row | None
    after: Row | None


Follow = Callable[[Draft, Change], None]
"""Adds to a draft what an application derives from a corrected fact, marking each such row with `FOLLOWS`."""


def _written(draft: Draft, decision: Decision, new: tuple[End, End], scope: str, replaced: Row | None) -> Row:
    """Return the row for what a person wrote. It takes the place and the number of the row that it replaces."""
    number = replaced.number if replaced else _FIRST_ADDED + int(decision.subject, 16) % (9 * _FIRST_ADDED)
    where = json.loads(draft.evidence(replaced.evidence)[0]) if replaced else {}
    where["correction"] = f"{decision.author}: {decision.reason}"
    cited = draft.cite(number, json.dumps(where), next((end.name for end in new[::-1] if not end.key), new[1].name))
    subject, target = (draft.entity(end, cited) for end in new)
    kept = {name: replaced.get(name) for name in _KEPT} if replaced else {}
    row = Row(number, subject, Correction.of(decision).relation, target, scope, "{}", cited)
    return row.marked(**kept, by="person", correction=decision.subject)


def _mend(draft: Draft, decision: Decision, rows: Sequence[Row]) -> Change | None:
    """Put what a correction says in place of these rows. None if it no longer applies."""
    correction, before = Correction.of(decision), next(iter(rows), None)
    scope = before.scope if before else draft.read.scope_of(correction)
    if scope is None or (correction.old and not rows):
        return None
    after = None
    if new := correction.new:
        if any(end.key and end.key not in draft.read.ids for end in new):
            return None
        if correction.fills_a_gap and draft.within(scope, correction.relation, draft.read.ids.get(new[0].key)):
            return None
        after = _written(draft, decision, new, scope, before)
    for row in rows:
        draft.drop(row)
        draft.struck.append(row)
    if after:
        draft.put(after)
    return Change(decision.subject, before, after)


def _keep_links(draft: Draft, before: Row, after: Row | None) -> None:
    """Give a renamed thing all that its statement said of it. What was read from its old words goes."""
    old = before.object
    # A stock list keeps what it says of a point's items within that point.
    rows = draft.within(before.scope or before.subject)
    is_still_named = any(row.object == old for row in rows)
    for row in (own for own in rows if own.subject == old or own.get("event") == old):
        is_from_its_words = (
            row.relation in _READ_FROM_WORDS and row.evidence == before.evidence and not row.get("listed")
        )
        if is_from_its_words and not is_still_named:
            draft.drop(row)
        if is_from_its_words or after is None or after.object == old:
            continue
        moved = row._replace(subject=after.object) if row.subject == old else row.marked(event=after.object)
        if is_still_named:
            draft.append(moved.marked(**{COPY_OF: row.get(COPY_OF) or row.number}))
        else:
            draft.put(moved)


def _following(draft: Draft, correction: Correction, old: tuple[End, End]) -> list[Row]:
    """Return the rows that a correction speaks of, where those only follow from another correction."""
    scope = draft.read.scope_of(correction)
    rows = (row for row in draft.within(scope, correction.relation) if row.get(FOLLOWS)) if scope else ()
    about = [row for row in rows if name_key(draft.end(row.object).name) == name_key(old[1].name)]
    return [row for row in about if not old[0].key or draft.end(row.subject).key == old[0].key]


def _follow_a_renamed_addition(draft: Draft, change: Change, first_name: str, follow: Follow) -> None:
    """Derive its links under its first name, and then rename it as if the document had had it."""
    assert change.after is not None
    end = End(draft.end(change.after.object).kind, first_name)
    first = change.after._replace(object=draft.entity(end, change.after.evidence))
    draft.put(first)
    follow(draft, change._replace(after=first))
    draft.put(change.after)
    _keep_links(draft, first, change.after)
    follow(draft, change._replace(before=first))


def _hangs_on_nothing(draft: Draft, change: Change) -> bool:
    """Whether it adds to a thing that only another correction had named, and that one no longer applies."""
    added = change.after and draft.as_it_stands(change.after)
    if change.before or not added or not added.scope or added.object == added.scope or draft.end(added.subject).key:
        return False
    return all(row.object != added.subject for row in draft.within(added.scope))


def _apply_to(draft: Draft, decisions: Sequence[Decision], follow: Follow) -> list[str]:
    """Return the ids of those that apply. Of two that are for one fact, the first does."""
    corrections = [(decision, Correction.of(decision)) for decision in decisions]
    changes, taken = list[Change](), set[int]()
    for decision, own in (pair for pair in corrections if pair[1].marks != FOLLOWS):
        rows = [row for row in draft.read.target(own, own.old) if row.number not in taken] if own.old else []
        if change := _mend(draft, decision, rows):
            taken |= {row.number for row in rows}
            changes.append(change)
    for _, before, after in changes:
        if before and before.object != before.scope:
            _keep_links(draft, before, after)
    first_names = {decision.subject: own.first_name for decision, own in corrections}
    for change in (own._replace(after=own.after and draft.as_it_stands(own.after)) for own in changes):
        if change.after and first_names[change.correction]:
            _follow_a_renamed_addition(draft, change, first_names[change.correction], follow)
        else:
            follow(draft, change)
    for decision, own in corrections:
        if own.marks == FOLLOWS and own.old and (change := _mend(draft, decision, _following(draft, own, own.old))):
            changes.append(change)
            if change.before and change.after:
                _keep_links(draft, change.before, change.after)
                follow(draft, change)
    loose = {change.correction for change in changes if _hangs_on_nothing(draft, change)}
    for scope in {change.after.scope for change in changes if change.after and change.correction in loose}:
        for row in (own for own in draft.within(scope) if loose & {own.get("correction"), own.get(FOLLOWS)}):
            draft.drop(row)
    draft.save()
    return [change.correction for change in changes if change.correction not in loose]


def revert(db: sqlite3.Connection, document: int) -> None:
    """Leave a document as it was read."""
    if db.execute("DELETE FROM applied WHERE document = ?", (document,)).rowcount:
        for table, column in (("facts", "evidence"), ("entities", "evidence"), ("evidence", "number")):
            db.execute(f"DELETE FROM {table} WHERE document = ? AND {column} < 0", (document,))
        db.execute("INSERT INTO facts SELECT * FROM rejected_facts WHERE document = ?", (document,))
        db.execute("DELETE FROM rejected_facts WHERE document = ?", (document,))
    db.execute("UPDATE editions SET corrected_by = '' WHERE document = ?", (document,))


def _by_document(db: sqlite3.Connection) -> dict[int, list[Decision]]:
    """Return the corrections for each current document, the newest first.

    One is for the current edition of the document that it was made on; if that is gone, for the only one of its name.
    """
    query = "SELECT action, subject, value, author, reason FROM decisions WHERE action = ? ORDER BY rowid DESC"
    decisions = [Decision(*row) for row in db.execute(query, (CORRECTION,))]
    numbers, named, found = dict[str, int](), defaultdict[str, list[int]](list), defaultdict[int, list[Decision]](list)
    for document_id, name, number in db.execute("SELECT id, name, number FROM current_documents") if decisions else ():
        numbers[document_id] = number
        named[name].append(number)
    successor = successors(db)
    for decision in decisions:
        own = Correction.of(decision)
        if number := numbers.get(last_of_line(successor, own.document_id)):
            found[number].append(decision)
        elif len(named[own.document]) == 1:
            found[named[own.document][0]].append(decision)
    return found


def apply(db: sqlite3.Connection, follow: Follow) -> None:
    """Mend each document whose corrections are not the ones that it was last mended by."""
    wanted = _by_document(db)
    query = """SELECT document, corrected_by FROM editions JOIN current_documents ON number = document"""
    for document, digest in db.execute(query).fetchall():
        decisions = wanted.get(document, [])
        due = content_id(*(own.value + own.author + own.reason for own in decisions)) if decisions else ""
        if due != digest:
            revert(db, document)
            applied = _apply_to(Draft(db, document), decisions, follow) if decisions else []
            db.executemany("INSERT INTO applied VALUES (?, ?)", [(document, own) for own in applied])
            db.execute("UPDATE editions SET corrected_by = ? WHERE document = ?", (due, document))
