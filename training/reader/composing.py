"""Endless new examples from the written ones: other names, numbers and punctuation, and parts put together anew."""

import re
from collections import defaultdict

from training.reader.examples import Example, Piece

_CHINESE = re.compile("[一-鿿]")
_DIGITS = re.compile(r"(?<![\d.])\d{2,}")
_A_NAME = re.compile(r"[一-鿿]{2,3}(?=[一-鿿]{0,3}(?:渡槽|倒虹|闸|桥|管理处|涵|隧洞|泵站|分水口))")
_STOP = re.compile("[，。；、,;]")
_BETWEEN_CLAUSES = re.compile("[，。；]|[,;.] ")
_A_NUMBER = re.compile(r"\d|[两三四五六七八九十百千万]")
_DENIAL = re.compile(r"[无没未不莫冇]|\bno|n't")
_JOINS = {False: ["，", "，", "，", "。", "；", " ", ",", ""], True: [", ", ". ", "; "]}
_LOGIC = {False: ["；", "；或", "，或", "，或者", "；或者"], True: ["; or ", ", or "]}
# What these mean depends on the words around them, so they are never swapped.
_FIXED = {"or", "and", "either", "chat", "at", "elsewhere", "kind", "event", "hazard", "amount"}
_SHARES = {"note": 0.42, "incident": 0.46, "criterion": 0.12}


def _is_english(text):
    return _CHINESE.search(text) is None


def _sort_of(genre, piece, is_english):
    """Pieces of one sort can stand for each other. A denial may have its word inside the mark, or before it."""
    return genre, piece.label, piece.stance, piece.stance == "denied" and bool(_DENIAL.search(piece.text)), is_english


def _clauses_of(example):
    """Yield the pieces between an example's stops, but for the stops within marks."""
    clause = []
    for piece in example.pieces:
        first, *rest = [piece.text] if piece.label else _BETWEEN_CLAUSES.split(piece.text)
        clause.append(piece._replace(text=first))
        for text in rest:
            yield tuple(own for own in clause if own.text)
            clause = [Piece(text)]
    yield tuple(own for own in clause if own.text)


class Composer:
    def __init__(self, sources, chance):
        self._sources, self._chance = sources, chance
        self._by_genre, self._alike, self._clauses = defaultdict(list), defaultdict(list), defaultdict(list)
        for example in sources.marked:
            self._by_genre[example.genre].append(example)
            self._by_genre[example.genre, _is_english(example.text)].append(example)
            for piece in example.pieces:
                self._alike[_sort_of(example.genre, piece, _is_english(example.text))].append(piece)
                if example.genre == "note" and piece.stance == "denied" and _DENIAL.search(piece.text):
                    self._clauses["denied", _is_english(example.text)].append(piece)
        for clause in sources.clauses:
            kind = clause.label if clause.label in ("", "fine", "chat") else "trouble"
            self._clauses[kind, _is_english(clause.text)].append(clause)
        self._plain = defaultdict(list)
        for example in self._by_genre["incident"]:
            if example.topics and all(piece.stance == "stated" for piece in example.pieces):
                for clause in filter(None, _clauses_of(example)):
                    self._keep_plain(clause, _is_english(example.text))
        self._letters = "".join(_CHINESE.findall("".join((*sources.places, *(c.text for c in sources.clauses[::9])))))
        self._decks = defaultdict(list)
        self._places = set(sources.places)

    def _keep_plain(self, clause, is_english):
        """A clause that only states things means the same in any incident. Those with an idle number are kept apart."""
        if any(piece.label for piece in clause):
            self._plain["marked", is_english].append(clause)
        elif _A_NUMBER.search(clause[0].text):
            self._plain["idle", is_english].append(clause)

    def _sometimes(self, share):
        return self._chance.random() < share

    def _dealt(self, items):
        """Return the next of some items, which are shuffled anew whenever they run out, so that none is missed."""
        deck = self._decks[id(items)]
        if not deck:
            deck += self._chance.sample(items, len(items))
        return deck.pop()

    def _another(self, genre, piece, is_english):
        return self._chance.choice(self._alike[_sort_of(genre, piece, is_english)] or [piece])

    def _name(self, _):
        return "".join(self._chance.choices(self._letters, k=self._chance.choice((2, 2, 3))))

    def _number(self, found):
        return str(self._chance.randrange(10 ** (len(found[0]) - 1), 10 ** len(found[0])))

    def _elsewhere(self, text):
        """Return the text with another place, if it starts with one."""
        known = next((text[:size] for size in (4, 3, 2) if text[:size] in self._places), None)
        return self._chance.choice(self._sources.places) + text[len(known) :] if known else text

    def _varied(self, genre, piece, is_english):
        stands_alone = piece.label and piece.label not in _FIXED and piece.stance in ("stated", "denied")
        is_swapped = stands_alone and self._sometimes(0.15)
        if is_swapped or (piece[1:] == ("at", "stated") and len(piece.text) > 5 and self._sometimes(0.3)):
            piece = self._another(genre, piece, is_english)
        text = piece.text
        if piece.label == "at" and self._sometimes(0.5):
            text = _A_NAME.sub(self._name, text)
        if piece.label == "at" and text.startswith("K") and not is_english and self._sometimes(0.4):
            # An office is named after its town.
            text = self._chance.choice(self._sources.places)[:2] + text
        if not piece.label and genre == "incident" and self._sometimes(0.6):
            text = self._elsewhere(text)
        if self._sometimes(0.3):
            text = _DIGITS.sub(self._number, text)
        if piece.label and genre == "incident" and self._sometimes(0.1):
            text = _DIGITS.sub(r"\g<0>00", text)
        return piece._replace(text=text)

    def varied(self, example):
        """Return an example with the same marks, and other names, numbers and wordings in some of them."""
        is_english = _is_english(example.text)
        return example._replace(pieces=tuple(self._varied(example.genre, own, is_english) for own in example.pieces))

    def _note(self, is_english):
        """Return a note of one or two places, each with clauses that were written apart."""
        pick, pieces = self._chance.choice, []
        if self._sometimes(0.05):
            return Example("note", (self._dealt(self._clauses["chat", is_english]),))
        for _ in range(pick((1, 1, 1, 2))):
            kinds = self._chance.choices(("trouble", "denied", "fine", ""), (5, 2, 2, 2), k=pick((1, 1, 2, 2, 3)))
            if self._sometimes(0.8):
                place = self._another("note", Piece("K1+000", "at"), is_english)
                pieces += [place, Piece(" " if is_english else pick(("", "", "，", " ")))]
            for kind in kinds:
                pieces += [self._dealt(self._clauses[kind, is_english]), Piece(pick(_JOINS[is_english]))]
        return Example("note", tuple(pieces[:-1]))

    def _plain_clause(self, is_english):
        return self._dealt(self._plain[self._chance.choice(("marked", "marked", "idle")), is_english])

    def _incident(self, is_english):
        """Return clauses of different incidents, so that a number is read by its own words and not by the story."""
        pick, pieces = self._chance.choice, []
        for _ in range(pick((2, 3, 3, 4))):
            pieces += [*self._plain_clause(is_english), Piece(pick(_JOINS[is_english][:6]))]
        return Example("incident", tuple(pieces[:-1]))

    def _joined(self, first):
        is_english = _is_english(first.text)
        second = self._chance.choice(self._by_genre[first.genre, is_english])
        if first.genre != "criterion":
            # What is no incident, such as a drill, would change the sense of the other.
            if first.genre == "incident" and not (first.topics and second.topics):
                return first
            topics = first.topics and (*first.topics, *second.topics)
            stop = Piece(self._chance.choice(_JOINS[is_english][:5]))
            return Example(first.genre, (*first.pieces, stop, *second.pieces), topics)
        *opening, last = first.pieces
        join = Piece(self._chance.choice(_LOGIC[is_english]), "or")
        return Example(first.genre, (*opening, last._replace(text=last.text.rstrip("。；;.")), join, *second.pieces))

    def _as_dictated(self, example):
        gap = self._chance.choice(("", " "))
        return example._replace(pieces=tuple(p._replace(text=_STOP.sub(gap, p.text)) for p in example.pieces))

    def for_the_teacher(self):
        (genre,) = self._chance.choices(list(_SHARES), list(_SHARES.values()))
        if genre == "incident" and self._sometimes(0.08):
            return self._dealt(self._sources.by_topic)
        if genre == "note" and self._sometimes(0.38):
            example = self._note(self._sometimes(0.1))
        elif genre == "incident" and self._sometimes(0.17):
            example = self._incident(self._sometimes(0.12))
        else:
            example = self._dealt(self._by_genre[genre])
            example = self._joined(example) if self._sometimes(0.15) else example
        example = self.varied(example)
        if genre != "criterion" and not _is_english(example.text) and self._sometimes(0.08):
            return self._as_dictated(example)
        return example

    def _spliced(self):
        """Return clauses of two examples in one text. Its marks are then unknown."""
        first = self.for_the_teacher()
        second = self._chance.choice(self._by_genre[first.genre, _is_english(first.text)])
        clauses = [own for example in (first, second) for own in _STOP.split(example.text) if own]
        kept = [own for own in clauses if self._sometimes(0.6)] or clauses
        if self._sometimes(0.3):
            self._chance.shuffle(kept)
        genre = self._chance.choice(list(_SHARES)) if self._sometimes(0.1) else first.genre
        return Example(genre, (Piece(_JOINS[_is_english(first.text)][0].join(kept)),), is_marked=False)

    def for_the_student(self):
        if self._sometimes(0.1):
            return self._chance.choice(self._sources.unmarked)
        return self._spliced() if self._sometimes(0.3) else self.for_the_teacher()
