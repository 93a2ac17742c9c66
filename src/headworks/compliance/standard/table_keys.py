"""What a table's key says: a condition, or more words for what is measured."""

import re
from functools import cache
from typing import NamedTuple

from headworks.compliance.catalogue import catalogue
from headworks.compliance.naming import parameter_key
from headworks.compliance.standard.glossary import SYMBOL, Glossary
from headworks.compliance.standard.passages import tidy
from headworks.compliance.standard.preconditions import precondition, roles_in
from headworks.compliance.standard.table_layout import Key, unit_cut_from, unit_in
from headworks.compliance.terms import wording
from headworks.conditions.logic import AllOf, Comparison, Condition, Trait, joined, leaves
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold
from headworks.text.numerals import ROMAN
from headworks.text.quantities import CLASSES, Quantity, unit_called

WORDS_FOR_A_LIMIT = re.compile(
    r"[上下]限值?|限值|的?[允容]许值|的?最[小大]值|最[小陡]|最低要求|^指标$|\b(?:minimum|required|steepest)\b", re.I
)
_BARE_GRADES = re.compile(rf"(?:(?:\d\d?|[一二三四五]|{ROMAN})(?:[、,.~] ?|$))+")
_AN_ITEM_NUMBER = re.compile(r"^\(?\d\d?\) ?(?=[一-鿿A-Za-z])")
# A short symbol, such as [θp] or wlim; but no class or word
_A_SYMBOL = re.compile(rf"(?=.{{1,5}}$)(?![A-Z]+\d*$|[a-z]{{4,}}$)\[?{SYMBOL}\]?")


class Meaning(NamedTuple):
    when: Condition = AllOf()
    measure: str = ""


def grade_unit(text: str) -> Quantity | None:
    """Return the 级 or the 类 of the grade that a header names, if it names one."""
    folded = fold(unit_cut_from(text))
    grade = next((own for own in catalogue().grades.values() if own.named.search(folded)), None)
    return unit_called(grade.unit) if grade else None


def _graded_values() -> set[str]:
    return {value for grade in catalogue().grades.values() for value in grade.values.values()}


class KeyReader:
    """`sought` is what the table gives."""

    def __init__(self, sought: str, glossary: Glossary) -> None:
        self._sought, self._glossary, self._parameter = sought, glossary, parameter_key(sought)
        self.meaning = cache(self._meaning)

    def is_sought(self, header: str) -> bool:
        words = self._named(unit_cut_from(tidy(header)))
        if grade_unit(self._sought):
            return grade_unit(words) == grade_unit(self._sought)
        return bool(self._parameter) and parameter_key(words) == self._parameter and not grade_unit(words)

    def _named(self, words: str) -> str:
        """Return a header with its symbol spelt out, or dropped if the name stands before it."""
        symbol = re.search(f"(?:^|(?<=[一-鿿]))({SYMBOL})$", words.replace(" ", "") if len(words) < 8 else words)
        if symbol and symbol.start() == 0:
            return self._glossary.meaning(symbol[1]) or words
        is_a_name = symbol and wording(words[: symbol.start()]).head and self._glossary.meaning(symbol[1]) != symbol[1]
        return words[: symbol.start()] if symbol and is_a_name and not find_quantities(symbol[1]) else words

    def _compared(self, words: str, key: Key) -> Condition | None:
        """Return a key as the grades or the amounts that it stands for, if it is any."""
        axis, grade = self._named(unit_cut_from(key.axis)), grade_unit(key.axis)
        if grade and _BARE_GRADES.fullmatch(fold(words)):
            words = re.sub("[.,]", "、", words) + grade.unit
        if re.search("hazard|consequence|risk", fold(axis)) and fold(words) in ("low", "significant", "medium", "high"):
            return Trait(f"{fold(words)} hazard", axis=fold(axis))
        # Above a column of 类, the corner may be the name of the row of 年 beside it.
        first = next((own.quantity for own in find_quantities(words)), None)
        is_another_s = first is not None and (
            first.unit not in ("", grade.unit) if grade else first.dimension in CLASSES
        )
        read = precondition(words, "" if is_another_s else axis, unit_in(key.text) or unit_in(key.axis), self._glossary)
        is_known = any(isinstance(leaf, Comparison) or leaf.name in _graded_values() for leaf in leaves(read))
        return read if is_known else None

    def _names_a_measure(self, words: str) -> bool:
        head = wording(words).head
        if (
            head is None
            or find_quantities(words)
            or "case" in roles_in(words)
            or head.name.endswith(("_level", "_flow"))
        ):
            return self.is_sought(words)
        # In a table of safety factors, "downstream slope" says where, and not what.
        return (self._parameter, head.name) != ("safety_factor", "slope")

    def _part(self, words: str, key: Key) -> Meaning:
        if compared := self._compared(words, key):
            return Meaning(compared)
        if _A_SYMBOL.fullmatch(words):
            return Meaning()  # A symbol that nothing explains stands for what the table gives.
        if self._names_a_measure(words):
            qualifier, _, name = words.rpartition("的")
            return (
                Meaning(precondition(qualifier), name)
                if roles_in(qualifier) & {"project", "case"}
                else Meaning(measure=words)
            )
        tells_values_apart = roles_in(words) and roles_in(words) <= {"name", "value"} and len(wording(words).words) < 2
        if tells_values_apart or not WORDS_FOR_A_LIMIT.sub("", words).strip("值"):
            return Meaning(measure=words)
        return Meaning(Trait(words, axis=fold(unit_cut_from(key.axis))))

    def _meaning(self, key: Key) -> Meaning:
        words = self._named(_AN_ITEM_NUMBER.sub("", unit_cut_from(key.text)))
        words = fold(words) if words.isascii() and re.search("[a-z]{3}", words) else words
        # 抗滑,正常运用 is two keys, but "over 14 ft, up to 22 ft" and 4,5级 are one each.
        pieces = [words] if words.isascii() and find_quantities(words) else re.split(r"(?<![\dⅠ-Ⅹ]),", words)
        parts = [self._part(piece.strip(), key) for piece in pieces if piece.strip()]
        return Meaning(joined(AllOf, (own.when for own in parts)), "".join(own.measure for own in parts))
