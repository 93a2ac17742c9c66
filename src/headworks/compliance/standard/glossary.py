"""What a standard says that its own symbols, terms, load cases and bare grades mean."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from headworks.compliance.catalogue import Grade, catalogue
from headworks.compliance.standard.clauses import MODAL, Clause
from headworks.compliance.standard.passages import EXPLAINS_A_SYMBOL, tidy
from headworks.compliance.terms import wording
from headworks.documents.model import own_cells
from headworks.text.folding import fold
from headworks.text.quantities import unit_called

LETTER = "A-Za-zΑ-ω"
SYMBOL = rf"[{LETTER}][{LETTER}\d′'₀-₉]*(?:,[a-z]{{1,3}}(?![{LETTER}]))?"
# 此处h0为梁有效高度; "d is the bar diameter"
_DEFINED_AFTER = re.compile(
    rf"(?<![{LETTER}\d/])({SYMBOL}) ?(?:为|是|表示| is the )([^,;。()\d=]{{2,30}}?)(?=$|[,;。()]|\.$)"
)
# 水头H, 钢筋直径(d)
_DEFINED_BEFORE = re.compile(rf"([一-鿿]{{2,14}})\(?({SYMBOL})(?![{LETTER}\d/])")
_BEFORE_A_NAME = re.compile("^.*(?:根据|当|对于?|[和与及按为于取的其])(?=..)")
_A_TERM = re.compile(r"(?:所称|;)([^,;]{2,12}),?[系是]?指([^,;。]{2,20})")
# 基本组合用于完建、正常蓄水位情况; "Construction and blocked drainage are unusual cases"
_A_CASE = re.compile(
    r"(?:注:)?(.{2,14}?)(?:适?用于|是?指|包括|为)(.+)| ?(.+) (?:are|is) (?:an? )?(\w+) (?:cases?|conditions?)"
)
# A list of symbols may explain C30 or HRB400, which are values.
_A_CLASS = re.compile(r"[A-Z]{1,4}\d{2,4}")
_LONGEST_MEANING, _MOST_CASES = 30, 50


def spelling(symbol: str) -> str:
    return symbol.replace(" ", "").replace("'", "′")


@dataclass(frozen=True)
class Glossary:
    """`cases` has the situations of each combination of loads. `grades` has, for a unit, what a bare grade is of."""

    symbols: Mapping[str, str] = field(default_factory=dict)
    terms: Mapping[str, str] = field(default_factory=dict)
    cases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    grades: Mapping[str, Grade] = field(default_factory=dict)

    @cached_property
    def symbol_pattern(self) -> re.Pattern[str]:
        known = {*self.symbols, *grain_sizes()}
        return re.compile("|".join(map(re.escape, sorted(known, key=len, reverse=True))))

    def meaning(self, symbol: str) -> str | None:
        """A symbol such as D15 is the trade's own name for a thing, and needs no other."""
        if len(symbol) > 1 and unit_called(symbol):
            return None
        return symbol if symbol in grain_sizes() else self.symbols.get(spelling(symbol))

    def spelt_out(self, name: str) -> str:
        return next((name.replace(term, meaning) for term, meaning in self.terms.items() if term in name), name)

    def usual_grade(self, unit: str) -> Grade:
        return self.grades.get(unit) or catalogue().usual_grade(unit)

    def within(self, clause: Clause) -> "Glossary":
        """Return it with the clause's own symbols, which outweigh those of other clauses."""
        own = dict(reversed(list(_symbols(clause))))
        return replace(self, symbols={**self.symbols, **own}) if own else self


def grain_sizes() -> tuple[str, ...]:
    return catalogue().parameters["grain_size"].symbols


def _explained(symbols: str, meaning: str) -> Iterator[tuple[str, str]]:
    """fsd、fpd——普通钢筋、预应力钢筋的强度 gives neither a meaning: half of such a phrase is no name."""
    meaning = re.split(r"[,;。:(]|\.$", meaning)[0].strip()
    is_a_symbol = re.fullmatch(SYMBOL, symbol := spelling(symbols)) and not _A_CLASS.fullmatch(symbol)
    if is_a_symbol and len(meaning) <= _LONGEST_MEANING and wording(meaning).head:
        yield symbol, meaning


def _symbols(clause: Clause) -> Iterator[tuple[str, str]]:
    """Yield each symbol with its meaning, the surest first."""
    texts = [tidy(line.quote) for line in clause.lines]
    for found in filter(None, map(EXPLAINS_A_SYMBOL.match, (*texts, *map(tidy, clause.keys)))):
        yield from _explained(found["symbols"], found["meaning"])
    for row in (row for table in clause.legends for row in table.grid.values()):
        cells = [text for cell in own_cells(row) if (text := tidy(cell.text).strip("—-: ")) not in ("", "式中")]
        if len(cells) == 2:
            yield from _explained(*cells)
    for text in texts:
        named = _DEFINED_AFTER.findall(text)
        yield from ((spelling(symbol), meaning) for symbol, meaning in named if wording(meaning).head)
    for text in (*texts, *(tidy(table.caption) for table in clause.tables)):
        for words, symbol in _DEFINED_BEFORE.findall(text):
            name = _BEFORE_A_NAME.sub("", words)
            said = wording(re.sub("(?:标准|设计|特征)?值$", "", name))
            is_a_value = re.fullmatch(r"[A-Z]{1,4}\d{1,4}|[IVX]+", symbol)
            if said.head and said.head.end == len(said.text) and len(name) > 1 and not is_a_value:
                yield spelling(symbol), name


def _agreed_symbols(clauses: Sequence[Clause]) -> dict[str, str]:
    """A symbol holds beyond its clause only if every clause gives it to one parameter. The plainest words are kept."""
    meanings: dict[str, list[str]] = defaultdict(list)
    for symbol, meaning in (own for clause in clauses for own in _symbols(clause)):
        meanings[symbol].append(meaning)
    found = {}
    for symbol, own in meanings.items():
        plainest = min(own, key=len)
        if len(symbol) > 1 and all(set(plainest) <= set(other) for other in own):
            found[symbol] = plainest
    return found


def _cases(texts: Sequence[str]) -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for note in (own for text in texts for own in re.split(r"[;。]|\. |\.$", text) if not MODAL.search(own)):
        said = _A_CASE.fullmatch(note) if re.search("组合|条件|工况|case|condition", note) and len(note) < 200 else None
        if said and "combination" in wording(name := (said[1] or said[4]).strip()).choices and len(found) < _MOST_CASES:
            found[name] = tuple(filter(None, re.split(r"、|和|及|或|,| and ", said[2] or said[3])))
    return found


def _usual_grades(text: str) -> dict[str, Grade]:
    """In a code on earthquakes, a bare 一级 is a seismic grade. Other kinds always stand with their cues."""
    grades = catalogue().grades
    counts = Counter({key: len(own.named.findall(text)) for key, own in grades.items() if not own.values})
    del counts["magnitude"]  # An earthquake's magnitude is always named.
    return {grades[key].unit: grades[key] for key, count in reversed(counts.most_common()) if count > 2}


def glossary_of(clauses: Sequence[Clause]) -> Glossary:
    texts = [fold(line.quote) for clause in clauses for line in clause.lines]
    notes = [fold(cell.text) for clause in clauses for table in clause.tables for cell in table.cells[-2:]]
    terms = dict(found for text in texts if "所称" in text for found in _A_TERM.findall(text))
    return Glossary(_agreed_symbols(clauses), terms, _cases([*texts, *notes]), _usual_grades("\n".join(texts)))
