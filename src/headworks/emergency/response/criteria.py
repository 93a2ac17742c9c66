"""A criterion as the ways to meet it. The reader marks its numbers, events and joins, and the logic is built here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from headworks.documents.notices import GAP
from headworks.emergency.response.likeness import choices_in
from headworks.emergency.response.parts import Part, Way
from headworks.emergency.response.terms import COUNTS, WORKS, Term, terms_of
from headworks.emergency.response.vocabulary import phrases
from headworks.reading.bounds import Endpoints, Limit, bounds_in
from headworks.reading.comparisons import AFTER, BEFORE
from headworks.reading.numbers import find_quantities
from headworks.reading.reader import read
from headworks.reading.sentences import statements
from headworks.text.quantities import CLASSES

LONGEST = 1200
BETWEEN_KINDS = ("、", "或", "和", " or ")
_MOST_WAYS, _LONGEST_HAPPENING, _NEARLY = 64, 40, Fraction(9, 10)
# These say which works or which river. Two of one sort in a piece are choices.
_OF_A_SUBJECT = (*WORKS, "works", "protected", "key", "water", "river", "station")
_NO_SIZES = ("count", "households", "time", *CLASSES)
_JOINS = ("or", "and", "either")
_EDGES = " ，,；;。.：:（(）)"


class _Piece(NamedTuple):
    """What stands between two joins. `join` is the one before it."""

    join: str
    text: str
    heads: list[Term]
    subjects: list[list[Term]]
    others: list[Term]


def _starts_a_subject(term: Term, subject: Sequence[Term]) -> bool:
    sorts = {own.sort for own in subject}
    if term.sort in ("water", "station") and subject[-1].sort == term.sort:
        return False
    if term.sort == "water":
        return not sorts.isdisjoint({"river", "station", *WORKS})
    return term.sort in sorts or (term.sort != "station" and not sorts.isdisjoint(WORKS))


def _subjects(terms: Sequence[Term], text: str) -> list[list[Term]]:
    """Return the choices of subject: 长江、淮河干流堤防 and 主要支流堤防."""
    subjects: list[list[Term]] = []
    for term in terms:
        # The names before 等 are only examples of the class after it.
        follows_examples = bool(subjects) and "等" in text[subjects[-1][-1].end : term.start]
        if not subjects or follows_examples or _starts_a_subject(term, subjects[-1]):
            subjects.append([])
        subjects[-1].append(term)
    # The 多处 of 堤防、涵闸多处出险 is of each.
    if len(subjects) > 1 and [term.sort for term in subjects[-1]] == ["works"]:
        subjects = [[*subject, *subjects[-1]] for subject in subjects[:-1]]
    for subject in subjects:
        # 闽江主要支流 is not the 闽江.
        if any(term.sort == "river" and term.rank in (2, 3) for term in subject):
            subject[:] = [term for term in subject if term.sort != "water"]
    return subjects


def _heads(terms: Sequence[Term]) -> list[Term]:
    """Return what a piece asks to have happened. Of several steps of one scale, the least will do."""
    heads = [term for term in terms if term.is_a_head]
    sorts = {term.sort for term in heads}
    # In 10000立方米每秒以上的大洪水 and 台风（12级）, the number is the criterion.
    restated = {"flood"} if sorts & {"flow", "return_period"} else set()
    restated |= {"cyclone"} if "wind_force" in sorts else set()
    kept: dict[tuple[str, str], Term] = {}
    for term in sorted((term for term in heads if term.sort not in restated), key=lambda term: term.rank):
        kept.setdefault((term.sort, term.words if term.sort == "amount" else ""), term)
    return list(kept.values())


def _with_kinds_joined(terms: Sequence[Term], text: str) -> list[Term]:
    """Return the terms with each list of kinds as one, of which any will do: 东海、南海区."""
    joined: list[Term] = []
    for term in terms:
        if joined and joined[-1].sort == term.sort == "kind" and text[joined[-1].end : term.start] in BETWEEN_KINDS:
            first = joined.pop()
            term = replace(first, words=text[first.start : term.end], end=term.end)
        joined.append(term)
    return joined


def _as_a_limit(head: Term, text: str) -> Term:
    """A criterion's 接近20年一遇 is taken as nine tenths of it."""
    bounds = head.bounds
    if bounds and bounds.high and not bounds.low and "近" in text[max(head.start - 1, 0) : head.end]:
        return replace(head, bounds=replace(bounds, low=Limit(bounds.high.value * _NEARLY, True)))
    return head


def _piece(join: str, terms: Sequence[Term], text: str, start: int, end: int) -> _Piece:
    words, terms = text[start:end].strip(_EDGES), [_as_a_limit(term, text) for term in _with_kinds_joined(terms, text)]
    others = [term for term in terms if not term.is_a_head and term.sort not in (*_OF_A_SUBJECT, "hazard")]
    waters = [term for term in terms if term.sort == "water"]
    if "同时" in words and len(waters) > 1 and not any(term.sort in COUNTS for term in terms):
        others.append(Term("rivers", 0, words, bounds=bounds_in("2")))
    heads = _heads(terms)
    if join == "and" and not heads and any(term.sort == "lead_time" for term in terms):
        # In 且2天内可能影响近岸, whatever is to happen so soon is a condition, though it has no label.
        heads = [Term("event", 0, words, "forecast")]
    return _Piece(join, words, heads, _subjects([t for t in terms if t.sort in _OF_A_SUBJECT], text), others)


def _with_every_join(terms: Sequence[Term], text: str) -> list[Term]:
    """A semicolon or a full stop that the reader did not mark is between alternatives."""
    joins = [term for term in terms if term.sort in _JOINS]
    ends = [own.end for own in statements(text)[:-1] if not any(j.start <= own.end <= j.end for j in joins)]
    return sorted(
        (*terms, *(Term("or", 0, "", start=end, end=end) for end in ends)), key=lambda own: (own.start, own.end)
    )


def _with_every_bound(terms: Sequence[Term], text: str, endpoints: Endpoints) -> list[Term]:
    """A size that the reader left unmarked is still a condition, if it is compared: 距离不足1公里."""
    amounts: list[Term] = []
    for start, end, quantity in find_quantities(text):
        is_compared = AFTER.match(text, end) or any(own.end() == start for own in BEFORE.finditer(text, 0, start))
        is_marked = any(term.start < end and start < term.end for term in terms)
        if is_compared and not is_marked and quantity.unit and quantity.dimension not in _NO_SIZES:
            bounds = bounds_in(text, start, end, endpoints)
            amounts.append(Term("amount", 0, text[start:end], "stated", bounds, start, end))
    return [*terms, *amounts]


def _pieces(text: str, endpoints: Endpoints) -> Iterator[_Piece]:
    join, start, terms = "or", 0, list[Term]()
    marked = list(terms_of(read("criterion", text), endpoints))
    for term in _with_every_join(_with_every_bound(marked, text, endpoints), text):
        if term.sort in _JOINS:
            yield _piece(join, terms, text, start, term.start)
            join, start, terms = term.sort, term.end, []
        else:
            terms.append(term)
    yield _piece(join, terms, text, start, len(text))


def _of_the_rivers_before(piece: _Piece, before: _Piece) -> list[list[Term]]:
    """Return a piece's subjects. In 松花江、嫩江发生大洪水，或干流堤防决口, the bare 干流 is that of those rivers."""
    waters = [term for subject in before.subjects for term in subject if term.sort == "water"]
    return [[*waters, *subject] if subject[0].words == "干流" else subject for subject in piece.subjects]


def _of_the_reservoirs_before(piece: _Piece, earlier: Sequence[_Piece]) -> _Piece:
    """In 大型水库超设计水位，或大坝出现重大险情, the bare 大坝 is that of such a reservoir."""
    sized = [own for before in earlier for own in before.subjects if any(t.sort == "reservoir" and t.rank for t in own)]
    is_a_dam = any(t.sort == "reservoir" and not t.rank and "库" not in t.words for own in piece.subjects for t in own)
    return piece._replace(subjects=sized) if sized and is_a_dam else piece


def _completed(piece: _Piece, before: _Piece) -> _Piece:
    """Fill in what a piece leaves to the one before: 大型水库出现险情[或垮坝], 预警涉及3个市[或10个县]."""
    is_of_works = any(head.sort in ("danger", "stage", "flow", "water_level", "flood") for head in piece.heads)
    piece = piece._replace(subjects=_of_the_rivers_before(piece, before))
    # In 直辖市电网减供负荷50%以上，或60%以上用户停电, the users are those of the same grid.
    if piece.join == "or" and [head.sort for head in piece.heads] == ["users_cut"] and not piece.others:
        return piece._replace(others=before.others)
    # In 中断72小时以上，不满7天, the second number has no words of its own.
    if piece.heads and piece.heads[0].bounds and not choices_in(piece.text.replace(piece.heads[0].words, "")):
        piece = piece._replace(text=f"{before.text}…{piece.text}")
    if piece.join == "or" and _is_another_case(piece, before):
        # In 近岸海域发现有毒赤潮…，或有害赤潮…, only the last of the kinds changes.
        earlier, own = ([term for term in each.others if term.sort == "kind"] for each in (before, piece))
        return piece._replace(others=[*earlier[: max(len(earlier) - len(own), 0)], *piece.others])
    if piece.join == "or" and not (is_of_works and before.heads and before.heads[0].sort == piece.heads[0].sort):
        return piece
    heads, others = piece.heads, piece.others
    if piece.join == "either" and not heads and (others or piece.subjects):
        heads, is_of_works = before.heads, True
    if not before.heads or piece.join == "either":
        sorts = {term.sort for term in others} | (set(COUNTS) if any(t.sort in COUNTS for t in others) else set())
        others = [*others, *(term for term in before.others if term.sort not in sorts)]
    subjects = piece.subjects or (before.subjects if is_of_works or not before.heads else [])
    text = piece.text if (subjects, heads) == (piece.subjects, piece.heads) else f"{before.text}…{piece.text}"
    return _Piece(piece.join, text, heads, subjects, others)


def _is_another_case(piece: _Piece, before: _Piece) -> bool:
    """Whether a piece has the same measure for another kind: 人口较密集地区7级以上，人口密集地区6级以上."""
    has_kinds = all(any(term.sort == "kind" for term in own.others) for own in (piece, before))
    measures = [[head.sort for head in own.heads if head.is_a_measure] for own in (piece, before)]
    return has_kinds and bool(measures[0]) and measures[0] == measures[1]


def _ways_of_piece(piece: _Piece) -> list[Way]:
    return [
        tuple(Part(head, (*subject, *piece.others), piece.text) for head in piece.heads)
        for subject in (piece.subjects or [[]] if piece.heads else [])
    ]


def _ways_in_words(text: str) -> list[Way]:
    """Return each alternative as one happening, unless it is long or left to judgement."""
    each = (own.strip(_EDGES) for own in re.split("[，,]或者?|[；;]", text))
    short = [own for own in each if 0 < len(own) <= _LONGEST_HAPPENING]
    return [(Part(Term("event", 0, own), (), own),) for own in short if "judged" not in phrases("cues").labels_in(own)]


def read_ways(text: str, endpoints: Endpoints) -> list[Way]:
    """Return no way if the criterion is left to a person's judgement, was not understood, is too long, or has a gap."""
    # Alternatives hold conditions, each of which holds its choices.
    alternatives: list[list[list[Way]]] = []
    earlier: list[_Piece] = []
    for piece in _pieces(text, endpoints) if len(text) <= LONGEST and GAP not in text else ():
        piece, before = _of_the_reservoirs_before(piece, earlier), next(reversed(earlier), None)
        # In 干流堤防或中型水库出现险情, the first has what befalls the second.
        if before and not before.heads and before.subjects and piece.subjects and piece.join != "and":
            piece = piece._replace(subjects=[*before.subjects, *piece.subjects])
        if before and piece.join == "and" and _is_another_case(piece, before):
            piece = piece._replace(join="or")
        piece = _completed(piece, before) if before else piece
        earlier.append(piece)
        if piece.join == "or":
            alternatives.append([])
        if piece.join != "either":
            alternatives[-1].append([])
        alternatives[-1][-1] += _ways_of_piece(piece)
    combined = (own for conditions in alternatives for own in islice(product(*filter(None, conditions)), _MOST_WAYS))
    ways = [way for choices in combined if (way := tuple(part for choice in choices for part in choice))]
    is_only_words = all(head.sort == "event" for piece in earlier for head in piece.heads)
    is_read_in_part = not all(piece.heads for piece in earlier)
    return (_ways_in_words(text) if is_only_words and is_read_in_part else []) or ways
