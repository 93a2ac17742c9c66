"""A limit as people type it: as `rules` prints it, with or without its spaces, or in the words of a clause."""

import re
from dataclasses import replace

from headworks.compliance.naming import names_a_size
from headworks.compliance.rules import ONE, Addend, Limit, Rule
from headworks.compliance.standard.formulas import FormulaReader, negated
from headworks.compliance.standard.glossary import Glossary, grain_sizes
from headworks.compliance.standard.requirements import rules_of
from headworks.compliance.standard.statements import Statement
from headworks.compliance.terms import wording
from headworks.conditions.logic import (
    Operator,
)
from headworks.reading.numbers import find_quantities
from headworks.text.folding import narrowed
from headworks.text.quantities import Quantity, has_an_unknown_unit

SIGNS: dict[str, Operator] = {"≥": "≥", "≤": "≤", ">": ">", "<": "<", "=": "="}
_SPELLINGS = {">=": "≥", "=>": "≥", "≧": "≥", "⩾": "≥", "<=": "≤", "=<": "≤", "≦": "≤", "⩽": "≤", "==": "="}
# The operators of a formula, where they are typed with no spaces. Not those of 1×10⁻⁴, 1/25, m/s or -2～+3%.
_OPERATORS = (
    (r"(?<=[^\s~(]) ?\+ ?", " + "),
    (r"(?<=[一-鿿)]) ?[-−–] ?(?=[\d一-鿿])", " − "),
    (r" ?[×*] ?(?=[一-鿿])|(?<=[一-鿿]) ?[×*] ?", " × "),
    (r" ?÷ ?|(?<=[一-鿿]{2}) ?/ ?", " ÷ "),
)
_NO_PART_OF_A_NAME = re.compile(r"[≥≤<>=+×÷√^]|且|\band\b", re.IGNORECASE)
# 不应小于3m, 应高出设计水位0.5m
_IN_A_CLAUSE_S_WORDS = re.compile(
    r"(?P<verb>(?:不?[应宜得]|(?:shall|should|must) )?(?:(?:not )?be )?"
    r"(?:(?P<way>高[出于]|低于)(?=\D+\d.*m)|不?[大小高低少多陡缓厚]于|不?超过|采用|[为取])?)"
    r"(?(way)(?P<datum>\D+))(?P<value>.+?)[。.]?"
)
_BEFORE_THE_VERB = re.compile(r"(?=不?[应宜得](?![力急]))|(?=\b(?:shall|should|must)\b)")


def plain(text: str) -> str:
    """Return typed text on one line, with one spelling of each sign."""
    return re.sub("|".join(_SPELLINGS), lambda sign: _SPELLINGS[sign[0]], " ".join(narrowed(text).split()))


def whole_amount(text: str) -> Quantity | None:
    found = find_quantities(text)
    is_whole = len(found) == 1 and found[0][:2] == (0, len(text)) and not has_an_unknown_unit(found[0].quantity)
    return found[0].quantity if is_whole else None


def _is_a_name(words: str) -> bool:
    """A name may have a number within it, as 50年一遇水位 has, but it does not end in an amount."""
    ends_in_an_amount = any(own.end == len(words) and own.quantity.unit for own in find_quantities(words))
    return bool(words) and not ends_in_an_amount and not _NO_PART_OF_A_NAME.search(words)


def _product(text: str) -> Addend | None:
    above, *below = text.split(" ÷ ")
    factors = [own for own in map(whole_amount, above.split(" × ")) if own]
    divisors = [own for own in map(whole_amount, below) if own]
    names, over = ([own for own in side if not whole_amount(own)] for side in (above.split(" × "), below))
    if not names or len(factors) > 1 or not all(map(_is_a_name, (*names, *over))):
        return None
    factor = factors[0] if factors else ONE
    for divisor in divisors:
        if divisor.unit or not divisor.value:
            return None
        factor = replace(factor.times(1 / divisor.value), unit="/")
    return Addend(factor, names[0], "", tuple(names[1:]), tuple(over))


def _addend(text: str, *, is_alone: bool) -> Addend | None:
    if amount := whole_amount(text):
        return Addend(amount)
    if " × " in text or " ÷ " in text:
        return _product(text)
    # 安全加高 0.5 m
    for space in re.finditer(" ", text) if not is_alone else ():
        if (amount := whole_amount(text[space.end() :])) and _is_a_name(label := text[: space.start()]):
            return Addend(amount, label=label)
    natural = FormulaReader(Glossary()).addend(text)
    if natural and natural.name and natural.amount != ONE:
        return natural
    is_known = names_a_size(text) or wording(text).things or text in grain_sizes() or wording(text).choices
    return Addend(ONE, text) if _is_a_name(text) and (is_known or not is_alone) else None


def _sum(text: str) -> Limit | None:
    first, *rest = re.split(" ([+−-]) ", text)
    addends = []
    for sign, words in zip(("+", *rest[::2]), (first, *rest[1::2]), strict=True):
        if (addend := _addend(words, is_alone=not rest)) is None:
            return None
        addends.append(addend if sign == "+" else negated(addend))
    return tuple(addends)


def _in_signs(base: Rule, sign: str, formula: str) -> Rule | None:
    for typed, spaced in _OPERATORS:
        formula = re.sub(typed, spaced, formula)
    limits = [_sum(own) for own in re.split(" (?:或|OR|or) ", formula)]
    # 水位与安全加高之和 is a sum in words, and no name.
    if not all(limits) or (" " not in formula and re.search("之和|位加|或", formula)):
        return None
    is_a_range = sign == "=" and any(addend.amount.high for addend in limits[0] or ())
    return replace(base, operator="in" if is_a_range else SIGNS[sign], limits=tuple(filter(None, limits)))


def _in_words(base: Rule, text: str) -> Rule | None:
    """Whatever stands before the 应 of a clause's words is its subject, which is given apart."""
    found = _IN_A_CLAUSE_S_WORDS.fullmatch(_BEFORE_THE_VERB.split(text.removeprefix("="), maxsplit=1)[-1].strip())
    if found is None:
        return None
    said = Statement("limit", found["value"].strip(), found["verb"], (base.subject,), (base.property,), base.when)
    rules = rules_of(
        replace(said, severity=base.severity, datum=found["datum"] or "", before=found["verb"]), Glossary()
    )
    names = [name for rule in rules for limit in rule.limits for addend in limit for name in addend.names]
    is_sound = len(rules) == 1 and all(names_a_size(name) or wording(name).things for name in names)
    return replace(rules[0], table=base.table) if is_sound else None


def with_a_limit(base: Rule, text: str) -> Rule | None:
    """Return None if the text is not one limit."""
    text = plain(text)
    in_signs = _in_signs(base, text[0], text[1:].strip()) if text[:1] in SIGNS else None
    return in_signs or _in_words(base, text)
