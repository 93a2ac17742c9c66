"""The entries of a paragraph, from the report reader's marks. An entry's `structure` is still the report's words."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from headworks.compliance.parameters import LEVELS, OF_THE_SITE, SLOPES, head_of
from headworks.compliance.sheet import network
from headworks.compliance.sheet.amounts import amounts_in, as_meant, unit_of_the_list
from headworks.compliance.sheet.entries import Claim, Entry, Feature, Place, Quote, Value
from headworks.compliance.sheet.marks import ADOPTED, NO_VALUE, PHRASES, UNLISTED, Link, Mark
from headworks.compliance.sheet.naming import are_listed, owner_links, property_names
from headworks.compliance.sheet.table_words import OF_SEVERAL, has_a_cue, last_standing_in, standing_in
from headworks.compliance.terms import has_a_negation, is_a_measure_of, vocabulary, wording
from headworks.conditions.logic import Operator
from headworks.documents.model import Paragraph
from headworks.reading.comparisons import AFTER, BEFORE
from headworks.reading.numbers import WrittenQuantity
from headworks.reading.sentences import Stretch, clauses, sentences
from headworks.text.folding import fold
from headworks.text.quantities import CLASSES, NUMBER, Quantity

_LONGEST_CONTEXT, _MOST_OWNERS = 300, 8
_WHOLE_WORDS = ("thing", "choice", "property")
# The two sides of the old value in 由3级提高为2级
_FROM = re.compile(r"[由从][^，。；\d]{0,8}$")
_CHANGED_TO = re.compile(r"[提加增升降减调变放缩改][^，。；\d]{0,3}[为到至]")
_TAKEN = re.compile("(?:取|采用|定)为?$")
_OF_COMPLIANCE = re.compile(
    r"满足|符合|合格|达[到标不]|[大小高低]于|超[过出限标]|不[足够]|偏[大小高低]|范围|之内|以内|"
    r"meet|met\b|satisf|compl[iy]|exceed|short|fail|below|within|adequate|acceptable|pass"
)
_SUPPOSING = re.compile(r"若|如果|假[如若定设]|if\b")
_LIKELY_PARAMETER, _CONFIDENT = 0.25, 0.8
# The certainty of an entry whose reading the plain words contradict.
_CONTRADICTED = 0.5
# On held-out text, a cue is right against the reader about half the time, unless the reader is as sure as this.
_BEYOND_DISPUTE, _REACH_OF_A_CUE = 0.97, 40


@dataclass
class Stated:
    """What some blocks state. `clauses` has every clause and row, whether or not anything was read in it."""

    values: list[Value] = field(default_factory=list)
    features: list[Feature] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    clauses: list[Entry] = field(default_factory=list)

    def extend(self, other: "Stated") -> None:
        self.values += other.values
        self.features += other.features
        self.claims += other.claims
        self.clauses += other.clauses


def _parameter(mark: Mark, name: str, amount: Quantity) -> tuple[str, tuple[str, ...]]:
    """Return a number's parameter, and others that it may be of. Words that name a particular one decide."""
    by_words, known = head_of(wording(name), amount), vocabulary()
    likely = [key for key, chance in mark.kinds.items() if chance >= _LIKELY_PARAMETER and key in known.known]
    read = [key for key in likely if is_a_measure_of(key, amount) and (amount.unit != ":" or key in SLOPES)]
    says_itself = amount.dimension.isupper() or amount.dimension in CLASSES
    is_particular = by_words in known.known and by_words not in known.general and by_words != "water_level"
    is_unlisted = by_words and by_words not in known.known and mark.kinds.get(UNLISTED, 0) >= _LIKELY_PARAMETER
    if says_itself or is_particular or is_unlisted or not read:
        return by_words, tuple(key for key in read if key != by_words and not says_itself)
    if by_words in known.known and mark.kinds[read[0]] < _CONFIDENT and not mark.relation:
        return by_words, tuple(key for key in read if key != by_words)
    return read[0], tuple(key for key in (*read[1:], by_words) if key and key != read[0])


class _Paragraph:
    def __init__(self, paragraph: Paragraph, headings: Sequence[str], place: Place) -> None:
        self._paragraph, self._text, self._place, self._topic = paragraph, paragraph.text, place, "\n".join(headings)
        self._sentences, self._clauses = sentences(self._text), clauses(self._text)
        self._starts = [[own.start for own in found] for found in (self._sentences, self._clauses)]
        self._amounts = amounts_in(self._text)
        self._indices = {own.start: n for n, own in enumerate(self._amounts)}
        marks = network.shipped().marks(self._text, headings, self._amounts)
        self._marks = [self._with_its_standing(self._in_whole_words(own)) for own in marks]

    @cached_property
    def _listed(self) -> dict[int, tuple[int, int]]:
        """The catalogue's word that each offset would cut in two."""
        found = vocabulary().words.find_longest_first(self._text)
        listed = (own for own in found if any(label.startswith(_WHOLE_WORDS) for label in own.labels))
        return {at: (own.start, own.end) for own in listed for at in range(own.start + 1, own.end)}

    def _whole(self, start: int, end: int) -> tuple[int, int]:
        return self._listed.get(start, (start, end))[0], self._listed.get(end, (start, end))[1]

    def _in_whole_words(self, mark: Mark) -> Mark:
        """The reader weighs each character by itself, and may take 心 for 心墙."""

        def whole(link: Link) -> Link:
            start, end = self._whole(link.start, link.start + len(link.words))
            return link if link.start < 0 else Link(self._text[start:end], start, link.chance)

        links = {
            role: tuple(dict.fromkeys(map(whole, own))) if role in ("owner", "structure", "property") else own
            for role, own in mark.links.items()
        }
        start, end = self._whole(mark.start, mark.end) if mark.kind in PHRASES else (mark.start, mark.end)
        return replace(mark, start=start, end=end, links=links)

    def _with_its_standing(self, mark: Mark) -> Mark:
        """Plain words overrule the reader: on a value that is changed or taken, and on whose shortfall it is."""
        before = self._text[max(mark.start - 10, 0) : mark.start]
        if mark.kind not in PHRASES and _FROM.search(before) and _CHANGED_TO.match(self._text, mark.end):
            return replace(mark, standings={"existing": 1.0})
        own = self._text[self._clause_at(mark.start).start : mark.start]
        if mark.standing == "allowable" and _TAKEN.search(own) and not has_a_cue(own, "allowable"):
            return replace(mark, standings={"design": _CONFIDENT}, bound="")
        around = f"{self._topic} {self._text[max(mark.start - _LONGEST_CONTEXT, 0) : mark.end + _REACH_OF_A_CUE]}"
        if mark.kind == "fails" and "existing" in mark.standings and not has_a_cue(around, "existing"):
            chances = dict(mark.standings)
            chances["design"] = chances.get("design", 0) + chances.pop("existing")
            return replace(mark, standings=dict(sorted(chances.items(), key=lambda own: -own[1])))
        return mark

    def _clause_at(self, at: int) -> Stretch:
        return self._clauses[max(bisect(self._starts[1], at) - 1, 0)]

    def _around(self, stretch: Stretch, at: int) -> str:
        """Return a sentence or a clause without its stop. Of an endless one, it is only the part near an offset."""
        start = max(stretch.start, at - _LONGEST_CONTEXT)
        return self._text[start : min(stretch.end, at + _LONGEST_CONTEXT)].rstrip("。.，,；; \n")

    def _setting(self, at: int) -> dict[str, Any]:
        line = max(bisect(self._starts[0], at) - 1, 0)
        sentence = self._around(self._sentences[line], at)
        return {
            "place": self._place._replace(line=line),
            "quote": Quote(self._place.file, self._paragraph.locator, sentence),
            "clause": self._around(self._clause_at(at), at),
            "sentence": sentence,
            "topic": self._topic,
        }

    def _alternatives(self, owners: Sequence[Link]) -> list[tuple[str, ...]]:
        """Return the owners of each thing that a mark is of: 底板、闸墩均采用C30 is of two."""
        groups: list[list[str]] = []
        for before, own in zip((None, *owners), owners, strict=False):
            if before and are_listed(self._text, before, own):
                groups[-1].append(own.words)
            elif not any(own.words in group for group in groups):
                groups.append([own.words])
        listed = max(groups, key=len, default=[""])[:_MOST_OWNERS]
        return [tuple(one if group[0] == listed[0] else group[0] for group in groups) for one in listed]

    def _certainty(self, mark: Mark) -> float:
        """Return the chance that a mark's standing is right. The cues before it in its clause are a second opinion."""
        alike = ADOPTED if mark.standing in ADOPTED else (mark.standing,)
        chance = sum(mark.standings.get(own, 0) for own in alike)
        cued = last_standing_in(
            self._text[max(self._clause_at(mark.start).start, mark.start - _REACH_OF_A_CUE) : mark.start]
        )
        if cued == mark.standing and cued not in ADOPTED:
            return max(chance, _CONFIDENT)
        is_disputed = mark.standing in ADOPTED and cued in ("existing", "allowable") and chance < _BEYOND_DISPUTE
        return min(chance, _CONTRADICTED) if is_disputed else chance

    def _described(self, mark: Mark) -> Iterator[dict[str, Any]]:
        certainty = self._certainty(mark)
        for owners in self._alternatives(owner_links(mark, self._clause_at(mark.start))):
            yield self._setting(mark.start) | {
                "structure": "、".join(mark.words("structure")),
                "owners": owners,
                "qualifiers": tuple(mark.words("qualifier")),
                "case": " ".join(mark.words("case")),
                "option": " ".join(mark.words("option")[-1:]),
                "standing": mark.standing,
                "certainty": certainty,
            }

    def _is_said_to_be_old(self, mark: Mark) -> bool:
        """Return whether a cue of the past stands in a mark's own words, or in the heading over it."""
        heading = self._topic.rpartition("\n")[2]
        own = (*mark.words("owner"), *mark.words("property"), *([] if OF_SEVERAL.search(heading) else [heading]))
        return any(standing_in(words) == "existing" for words in own)

    def _bound(self, mark: Mark) -> Operator | None:
        """The words beside a number say best which way it bounds. The reader knows it where they do not."""
        if self._amounts[self._indices[mark.start]].quantity.high is not None:
            return None
        before = fold(self._text[max(mark.start - 24, 0) : mark.start])
        words = [own for own in BEFORE.finditer(before) if len(before) - own.end() < 2]
        found = words[-1] if words else AFTER.match(fold(self._text[mark.end : mark.end + 12]))
        if found and (mark.bound or words) and mark.standing in ADOPTED:
            return "≥" if found.lastgroup in ("ge", "gt") else "≤"
        return None if not mark.bound else "≥" if mark.bound == "min" else "≤"

    def _values(self, mark: Mark, written: WrittenQuantity, name: str) -> Iterator[Value]:
        base = " ".join(mark.words("base"))
        parameter, others = _parameter(mark, name, written.quantity)
        unit = unit_of_the_list(self._text, self._amounts, self._indices[mark.start])
        amount = as_meant(written.quantity, parameter, self._text[max(mark.start - 12, 0) : mark.start], unit)
        is_a_height = mark.relation in ("above", "below") and amount.dimension in ("length", NUMBER)
        is_a_multiple = amount.dimension == "times" or (mark.relation == "times" and amount.dimension == NUMBER)
        if is_a_height and parameter in LEVELS:
            parameter = "elevation"
        for described in self._described(mark):
            described["certainty"] = min(described["certainty"], 1 - mark.kinds.get(NO_VALUE, 0))
            if (
                mark.standing in ADOPTED
                and parameter not in (*LEVELS, *OF_THE_SITE, "grade")
                and self._is_said_to_be_old(mark)
            ):
                described["certainty"] = min(described["certainty"], _CONTRADICTED)
            yield Value(
                quantity=amount.times(Fraction(-1)) if is_a_height and mark.relation == "below" else amount,
                written=self._text[mark.start : mark.end],
                start=mark.start,
                name=name,
                parameter=parameter,
                other_parameters=others,
                bound=self._bound(mark),
                base=(base or "?") if is_a_height or is_a_multiple else "",
                relation=mark.relation,
                **described,
            )

    def _is_denied_in_words(self, mark: Mark) -> bool:
        clause = wording(self._clause_at(mark.start).text.rstrip("。.，,；;"))
        own = wording(self._text[mark.start : mark.end]).features
        return any(term.denied for term in clause.terms if term.name in own)

    def _features(self, mark: Mark) -> Iterator[Feature]:
        words, is_there = self._text[mark.start : mark.end], mark.kind == "has"
        has_its_own_denial = any(term.denied for term in wording(words).terms)
        is_contradicted = is_there and not has_its_own_denial and self._is_denied_in_words(mark)
        is_contradicted = is_contradicted or not (is_there or has_a_negation(self._clause_at(mark.start).text))
        for described in self._described(mark):
            chance = _CONTRADICTED if is_contradicted else mark.kinds[mark.kind]
            described["certainty"] = min(described["certainty"], chance)
            yield Feature(words=words, is_there=is_there, **described)

    def _claim(self, mark: Mark) -> Claim:
        described = next(self._described(mark))
        is_on_compliance = _OF_COMPLIANCE.search(fold(self._clause_at(mark.start).text)) is not None
        described["certainty"] = min(
            described["certainty"], mark.kinds[mark.kind] if is_on_compliance else _CONTRADICTED
        )
        return Claim(holds=mark.kind == "meets", name=" ".join(mark.words("property")), **described)

    def _clause_entries(self, marks: Sequence[Mark]) -> Iterator[Entry]:
        """A clause is of the structure, and has the standing, of its own marks or else of the nearest one."""
        starts = [mark.start for mark in marks]
        for clause in self._clauses:
            at = bisect(starts, clause.start - 1)
            inside = marks[at : bisect(starts, clause.end - 1)]
            near = inside or marks[max(at - 1, 0) : at + 1]
            entry = Entry(**self._setting(clause.start))
            if near:
                mark = next((own for own in near if own.standing in ADOPTED), near[0]) if inside else near[0]
                entry = replace(entry, structure="、".join(mark.words("structure")), standing=mark.standing)
            is_denying = any(mark.kind == "lacks" for mark in inside)
            is_supposed = _SUPPOSING.match(fold(clause.text).strip()) is not None
            yield replace(entry, certainty=_CONTRADICTED) if is_denying or is_supposed else entry

    def stated(self) -> Stated:
        found, marks = Stated(), [mark for mark in self._marks if mark.kind != NO_VALUE]
        for mark in marks:
            if mark.kind not in PHRASES:
                for name in property_names(self._text, mark, self._clause_at(mark.start)):
                    found.values += self._values(mark, self._amounts[self._indices[mark.start]], name)
            elif mark.kind in ("has", "lacks"):
                found.features += self._features(mark)
            else:
                found.claims.append(self._claim(mark))
        found.clauses += self._clause_entries(marks)
        return found


def read_paragraph(paragraph: Paragraph, headings: Sequence[str], place: Place) -> Stated:
    return _Paragraph(paragraph, headings, place).stated() if paragraph.text.strip() else Stated()
