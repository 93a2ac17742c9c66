"""The words of a limit as a formula over named parameters: a number, a range, a multiple, a sum or a product."""

import re
from collections.abc import Set
from dataclasses import dataclass, replace
from fractions import Fraction

from headworks.compliance.catalogue import catalogue
from headworks.compliance.rules import ONE, Addend, Limit
from headworks.compliance.standard.clauses import TABLE_NAME
from headworks.compliance.standard.glossary import LETTER, SYMBOL, Glossary, spelling
from headworks.compliance.terms import wording
from headworks.reading.comparisons import BEFORE
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold
from headworks.text.numerals import ENGLISH_NUMBERS
from headworks.text.quantities import NUMBER, Quantity, has_an_unknown_unit, unit_called

_SUM = re.compile(r"的?[二两三四]?[者项]?(?:之和|相加|的总和)|(?:the )?sum of ")
_HAS_A_PLUS = re.compile(r"(?<![安冷增外施附])(?<!安全)加(?![高大固强密筋工腋速载])|\+ ?(?!\d+ ?℃)| plus ")
_PLUS = re.compile(r"、|与|,?再?加上?(?![高大固])(?<!安全加)|\+|(?<!之)和|及|,| plus | and ")
_EITHER = re.compile(r"或者?| or ")
_LISTED = re.compile(r"或者?|[和与及、]|,(?!\d{3})| or | and ")
_CHOOSING = re.compile(
    r",?\(?取?[两二三]?者?[中之]?的?[较最][大小][者值]\)?|,? ?whichever is (?:the )?\w+"
    r"|(?:the )?(?:greater|larger|lesser|smaller) of "
)
_AROUND_A_NAME = re.compile(r"^(?:[ 的为取按其×*]|相应的?|(?:the|an?|its|of|that)\b)+|(?:[ 的]|\bof the|\bof)+$")
_PARTS = "third quarter fifth sixth seventh eighth ninth tenth eleventh twelfth"
_DENOMINATORS = {word: n for n, word in enumerate(_PARTS.split(), 3)} | {"half": 2, "fifteenth": 15, "twentieth": 20}
_AN_ENGLISH_FRACTION = re.compile(rf"\b(one|two|three)[ -]({'|'.join(_DENOMINATORS)})s?\b")
# 0.65fpk, (5~8)d, h0/2, 0.003bh0
_FIGURES = r"\d+(?:\.\d+)?(?:/\d+)?"
_IN_SYMBOLS = re.compile(
    rf"\(?(?P<factor>{_FIGURES}(?:~{_FIGURES})?%?)?\)? ?[×·*]? ?(?P<symbols>[{LETTER}][{LETTER}\d′',₀-₉ ·]*?)"
    rf"(?:/(?:(?P<divisor>\d+(?:\.\d+)?)|(?P<over>{SYMBOL})))?"
)
_OFTEN_A_UNIT = ("m", "mm", "cm", "km")
_LONGEST_NAME, _MOST_READINGS, _MOST_AS_A_SHARE = 40, 16, 10


@dataclass(frozen=True)
class Formula:
    """Its `limits` are several if the words list them. `pick` says which of those holds, where the words say so."""

    limits: tuple[Limit, ...]
    pick: str = ""
    rest: str = ""


def _name(text: str) -> str:
    return _AROUND_A_NAME.sub("", text.strip())


def negated(addend: Addend) -> Addend:
    low, high = (-end for end in reversed(addend.amount.ends))
    return replace(addend, amount=replace(addend.amount, value=low, high=high if low != high else None))


class FormulaReader:
    """`dimensions` are those that the limited parameter may have. They tell 35d, the bar, from 35d, the days."""

    def __init__(self, glossary: Glossary, dimensions: Set[str] = frozenset()) -> None:
        self._glossary, self._dimensions = glossary, dimensions

    def _meanings(self, symbols: str) -> list[str] | None:
        """Return the meaning of each of the symbols that stand side by side in a product."""
        meanings, symbols, at = [], spelling(symbols).replace("·", ""), 0
        while at < len(symbols):
            if (found := self._glossary.symbol_pattern.match(symbols, at)) is None:
                is_a_bar = symbols == "d" and "length" in self._dimensions
                return [catalogue().parameters["diameter"].names[0]] if is_a_bar else None
            meanings.append(self._glossary.meaning(found[0]) or found[0])
            at = found.end()
        return meanings

    def _is_a_unit(self, found: re.Match[str]) -> bool:
        unit = (
            unit_called(found["symbols"] + (f"/{found['over']}" if found["over"] else "")) if found["factor"] else None
        )
        if unit is None:
            return False
        is_defined = self._glossary.meaning(found["symbols"]) is not None and found["symbols"] not in _OFTEN_A_UNIT
        if self._dimensions and len(found["symbols"]) == 1 and found["symbols"] != "m":
            return unit.dimension in self._dimensions
        return not is_defined

    def _product(self, text: str) -> Addend | None:
        found = _IN_SYMBOLS.fullmatch(text)
        if found is None or self._is_a_unit(found):
            return None
        names, over = self._meanings(found["symbols"]), self._meanings(found["over"] or "")
        factors = find_quantities(found["factor"] or "1")
        if not names or over is None or len(factors) != 1 or not (divisor := Fraction(found["divisor"] or 1)):
            return None
        factor = replace(factors[0].quantity.times(1 / divisor), unit="/") if found["divisor"] else factors[0].quantity
        return Addend(factor, names[0], "", tuple(names[1:]), tuple(over))

    def _named(self, factor: Quantity, words: str) -> Addend | None:
        """Words that hold a verb, a bracket or an unknown symbol are no name."""
        name = self._glossary.meaning(words) or self._glossary.spelt_out(words)
        if not name.isascii() and (symbol := re.search(f"(?<=[一-鿿])\\(?({SYMBOL})\\)?$", name)):
            name = name if self._glossary.meaning(symbol[1]) == symbol[1] else name[: symbol.start()]
        is_a_symbol = (
            re.fullmatch(r"[^一-鿿 ]*", name)
            and not wording(name).names("property")
            and name != self._glossary.meaning(name)
        )
        is_a_symbol = is_a_symbol and not (name.isascii() and name.isalpha() and len(name) > 3)
        if (
            is_a_symbol
            or (BEFORE.search(name) and not name.isascii())
            or not 0 < len(name) <= _LONGEST_NAME
            or re.search(
                r"[()\[\]<>=≥≤√^/×÷]|[应宜按为~]|增[加大]$|减[少小]$|提高$|降低$|本表"
                r"|第[\d.]+|[式表] ?[A-Z]?\d|表[中值列]|table|[内处]$",
                name,
            )
        ):
            return None
        return Addend(factor, name)

    def addend(self, text: str) -> Addend | None:
        """Return None if the words are more than one amount, or name nothing that has a size."""
        text = text.strip()
        if product := self._product(text):
            return product
        amounts = find_quantities(text)
        if len(amounts) != 1:
            return None if amounts else self._named(ONE, _name(text))
        start, end, amount = amounts[0]
        if has_an_unknown_unit(amount):
            return None  # The letters after the number are a symbol that nothing explains.
        words = _name(
            f"{_name(text[:start])} {_name(text[end:])}" if text.isascii() else _name(text[:start]) + _name(text[end:])
        )
        is_a_share = amount.dimension == NUMBER and amount.unit != ":" and bool(words)
        is_a_share = is_a_share and bool(wording(words).head or amount.unit in ("%", "/") or "的" in text[:start])
        if is_a_share and not amount.unit and amount.value > _MOST_AS_A_SHARE:
            return None  # A percentage has lost its sign.
        if amount.dimension == "times" or (is_a_share and not re.search("density|干密度", words)):
            return self._named(
                replace(amount, dimension=NUMBER, unit=amount.unit if amount.unit in "%/" else ""), words
            )
        if re.search(r"[\d()\[\]√^<>=]|[α-ω]", words) or (not text.isascii() and re.search("[a-z]", fold(words))):
            return None
        return Addend(amount, label=words)

    def _sums(self, text: str) -> list[Limit]:
        """Return each reading of "A或B与C之和": A + C, and B + C."""
        text = re.sub(
            rf"(?:(?: given| listed)? in )?(?:{TABLE_NAME.pattern})(?:规定|所列|中)?的?",
            "",
            _SUM.sub("", text),
            flags=re.I,
        )
        sums: list[Limit] = [()]
        for piece in filter(str.strip, _PLUS.split(re.sub(r"\(或([^()]+)\)", r"或\1", text))):
            choices = [self.addend(choice) for choice in _EITHER.split(piece.removesuffix("后"))]
            sums = [(*terms, choice) for terms in sums for choice in choices if choice]
            if None in choices or len(sums) > _MOST_READINGS:
                return []
        return sums if all(len(terms) > 1 for terms in sums) else []

    def _difference(self, text: str) -> list[Limit]:
        pieces = re.split(r"减去?(?![小少压])| minus | less (?=\d|the )", text)
        addends = [own for own in map(self.addend, pieces) if own]
        return [(addends[0], negated(addends[1]))] if len(addends) == len(pieces) == 2 else []

    def formula(self, text: str) -> Formula | None:
        """
        >>> (limit,) = FormulaReader(Glossary()).formula("设计水位、爬高与0.5m之和").limits
        >>> " + ".join(map(str, limit))
        '设计水位 + 爬高 + 0.5 m'
        """
        text = _AN_ENGLISH_FRACTION.sub(lambda own: f"{ENGLISH_NUMBERS[own[1]]}/{_DENOMINATORS[own[2]]}", text)
        text = re.sub(r"(?:between |from |^)(\d\S*(?: [a-z/\d]+)?) and (?=\d)", r"\1 to ", text)
        text = re.sub(r"^(.+?) divided by (\d+)", r"1/\2 of \1", text)
        choosing = _CHOOSING.search(text)
        pick = "" if not choosing else "most" if re.search("大|greater|larger|more|higher", choosing[0]) else "least"
        text = _CHOOSING.sub("", text).strip()
        if _SUM.search(text) or _HAS_A_PLUS.search(text):
            # In 设计洪水位、校核洪水位加安全加高, the levels are alternatives.
            limits = self._sums(
                re.sub("^([^加与、]*位)、(?=[^加与]*位(?:分别)?[加与])", r"\1或", text).replace("分别", "")
            )
        elif (whole := self.addend(text)) and not (choosing or (whole.amount == ONE and _EITHER.search(text))):
            limits = [(whole,)]
        elif not (limits := self._difference(text)):
            choices = [self.addend(piece) for piece in _LISTED.split(text) if piece.strip()]
            limits = [] if None in choices else [(choice,) for choice in choices if choice]
        # In 两个方向长细比的较大值, the choice is part of the name, and has been cut from it.
        if not limits or not all(limits) or (choosing and len(limits) == len(limits[0]) == 1):
            return None
        if len(limits) == len(limits[0]) == 1 and limits[0][0].label:
            return Formula(((replace(limits[0][0], label=""),),), pick, limits[0][0].label)
        return Formula(tuple(limits), pick)
