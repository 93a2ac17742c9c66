"""Which of the warnings that an incident tells of are in force."""

from collections.abc import Sequence
from dataclasses import replace

from headworks.emergency.response.terms import Term
from headworks.emergency.response.vocabulary import phrases, ranks_spelt
from headworks.reading.sentences import clauses


def _subjects(warning: Term) -> frozenset[str]:
    return phrases("subjects").labels_in(warning.words)


def _has_a_step(warning: Term) -> bool:
    return bool(ranks_spelt(warning.sort, warning.words))


def _is_superseded(warning: Term, later: Term, text: str) -> bool:
    """Whether a later warning of the same hazard takes its place, or the text goes on to say that there is none."""
    if _subjects(later) and _subjects(later).isdisjoint(_subjects(warning)):
        return False
    if later.stance in ("denied", "lifted"):
        return not _has_a_step(later)
    is_changed = "changed" in phrases("cues").labels_in(text[warning.end : later.end])
    return later.stance == "stated" and _has_a_step(later) and is_changed


def _as_issued(warning: Term, text: str) -> Term:
    """A warning tells of what is to come, and is a fact all the same, unless it is itself only expected."""
    start = next(clause.start for clause in clauses(text) if warning.start < clause.end)
    is_expected = "expected" in phrases("cues").labels_in(text[start : warning.end])
    return replace(warning, stance="stated") if warning.stance == "forecast" and not is_expected else warning


def with_warnings_settled(text: str, terms: Sequence[Term]) -> list[Term]:
    """In 暴雨预警由红色降为黄色, the first words only name the warning, and the red one is over."""
    issued = [_as_issued(term, text) if term.sort == "warning" else term for term in terms]
    warnings, settled = [term for term in issued if term.sort == "warning"], []
    for term in issued:
        if term.sort != "warning":
            settled.append(term)
        elif _has_a_step(term) or not any(map(_has_a_step, warnings)):
            is_over = any(own.start > term.start and _is_superseded(term, own, text) for own in warnings)
            settled.append(replace(term, stance="lifted") if is_over and term.stance == "stated" else term)
    return settled
