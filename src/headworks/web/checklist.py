"""A rulebook as a list to work through: where each clause stands, and which clauses share a page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Literal, NamedTuple

from headworks.messages import Language
from headworks.reports.rules_report import remarks_on
from headworks.text.folding import name_key
from headworks.workspace.results import Source, StandardClause

State = Literal["unchecked", "drafts", "checked", "left_out"]
Order = Literal["urgency", "standard"]
_MOST_CLAUSES, _MOST_RULES = 25, 150


class ClausePage(NamedTuple):
    """One of `total` pages. `following` is the first clause of the next."""

    clauses: Sequence[StandardClause]
    number: int
    total: int
    following: StandardClause | None


class Remark(NamedTuple):
    """`correction` is the id of the correction that it tells of, if it tells of one."""

    text: str
    correction: str = ""


def key_of(clause: StandardClause) -> str:
    """Return what tells a clause from those of every other standard and edition."""
    return f"{clause.source.document_id}-{clause.number}"


def version_of(clause: StandardClause) -> str:
    """Return a digest that changes whenever the clause's rules do, or what has been decided about them."""
    rules = [(entry.id, entry.doubts) for entry in clause.rules]
    corrections = [own.id for own in clause.corrections]
    return sha256(repr((rules, corrections, clause.sort, clause.check)).encode()).hexdigest()[:16]


def states_of(clause: StandardClause) -> list[str]:
    """Return the names of the filters and the counts that take in a clause."""
    is_design, is_checked = clause.sort == "design", clause.check is not None
    states = {
        "unchecked": is_design and not is_checked,
        "drafts": clause.has_drafts(),
        "checked": is_checked,
        "left_out": not is_design,
        "design": is_design,
        "design_checked": is_design and is_checked,
    }
    return [clause.understood, *(name for name, holds in states.items() if holds)]


def counted(clauses: Sequence[StandardClause]) -> Counter[str]:
    return Counter(state for clause in clauses for state in states_of(clause))


def chosen(clauses: Sequence[StandardClause], states: set[str], text: str, order: Order) -> list[StandardClause]:
    """Return the clauses that are in all of some states and hold a text. Each standard's stay together."""
    found = [own for own in clauses if states.issubset(states_of(own))]
    if wanted := name_key(text):
        found = [own for own in found if wanted in name_key(own.number + own.text)]
    if order == "standard":
        return found
    standards = list(dict.fromkeys(own.standard for own in found))
    return sorted(found, key=lambda own: (standards.index(own.standard), own.urgency()))


def page_of(clauses: Sequence[StandardClause], number: int, holding: StandardClause | None = None) -> ClausePage:
    """Return the page that is `holding` a clause, or else the one with that number.

    A clause is confirmed as a whole, so it is never split, however many rules it has.
    """
    pages: list[list[StandardClause]] = [[]]
    rules = 0
    for clause in clauses:
        if pages[-1] and (len(pages[-1]) == _MOST_CLAUSES or rules + len(clause.rules) > _MOST_RULES):
            pages.append([])
            rules = 0
        pages[-1].append(clause)
        rules += len(clause.rules)
        if clause is holding:
            number = len(pages)
    number = min(max(number, 1), len(pages))
    return ClausePage(pages[number - 1], number, len(pages), pages[number][0] if number < len(pages) else None)


def tables_of(clause: StandardClause) -> list[Source]:
    """Return one cell of each table that the clause's rules were read from."""
    cells: dict[tuple[str, int], Source] = {}
    for entry in (*clause.uncorrected, *clause.rules):
        if entry.cell:
            cells.setdefault((entry.cell.locator.sheet, entry.cell.locator.table), entry.cell)
    return list(cells.values())


def remarks(clause: StandardClause, language: Language) -> Iterator[Remark]:
    """Yield the remarks on a clause, each with its correction, so that it can be undone from there."""
    yield from map(Remark, remarks_on(replace(clause, corrections=()), language))
    for own in clause.corrections:
        alone = replace(clause, stale=(), not_in_pack=(), corrections=(own,))
        yield from (Remark(text, own.id) for text in remarks_on(alone, language))
