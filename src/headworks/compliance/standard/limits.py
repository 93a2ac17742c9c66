"""What a requirement's words ask for: a number, a range, a multiple, an offset, a sum, or a table's value."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from headworks.compliance.rules import ONE, Addend, Limit
from headworks.compliance.terms import wording
from headworks.conditions.logic import Operator
from headworks.documents.captions import TABLE_LABEL
from headworks.reading.comparisons import BEFORE, REVERSED, for_dimension, operator_of
from headworks.reading.numbers import WrittenQuantity, find_quantities
from headworks.text.quantities import NUMBER, Quantity, in_unit, unit_called

_MODAL = re.compile(
    r"[应宜得]当?|必须|分别|[且并也亦均都尚还]|可以?(?:放宽[至到为])?|\b(?:shall|should|must|may|be|also|and|but)\b ?"
)
_AT_LEAST = re.compile(r"(?:及|或)?以上|or (?:more|greater|higher|better|flatter)")
_AT_MOST = re.compile(r"(?:及|或)?以[下内]|or (?:less|lower|smaller)")
# 高出最高洪水位0.5m; 比下游水位高0.8m; 在冲刷线以下1m
_OFFSET = re.compile(
    r"(?:至少)?(?:(?P<way>高[出于]|超[出过]|低于)(?P<base>.+)|比(?P<than>.+?)(?:至少)?(?P<adjective>[高低大小宽厚深])出?|(?:埋?置?[在于]|位于|[伸深进嵌]入)(?P<from>.+?)(?:以|之)(?P<side>[上下]))(?:不[小少]于|至少)?$"
)
_ENGLISH_OFFSET = re.compile(r" ?(?P<way>above|below|higher than|lower than) (?:the )?(?P<base>.+)")
# "at least the freeboard in Table 2 above high water"; 高出设计水位的值不应小于表3的超高
_ABOVE_BY_A_NAME = re.compile(
    r".*?(?:at least|not less than) (?P<by>the [a-z ]+?)(?: given| listed)?(?: in table \S+)? above (?P<base>.+)"
)
_SUM = re.compile(r"[二两三四]?者?之和|相加|the sum of ")
# 最大水位差与表5所列倍数的乘积
_PRODUCT = re.compile(rf"(.+?)(?:与|和|乘以)({TABLE_LABEL.pattern}).{{0,10}}[倍系]数(?:的乘积|之积)?")
_PLUS = re.compile(r"、|与|加上?(?![高大固])(?<!安全加)|\+|(?<!之)和|及|,| plus | and ")
_EITHER = re.compile(r"或者?| or ")
_GREATER, _LESSER = (re.compile(words) for words in (r"较?大[者值]|greater|larger", r"较?小[者值]|lesser|smaller"))
_CHOOSING = re.compile(
    r"\(?取?[两二三]?者?[中之]?的?较[大小][者值]\)?|whichever is \w+|the (?:greater|larger|lesser|smaller) of "
)
_NOT_A_NAME = re.compile(
    r"^(?:[ 的为取按其×*]|相应的?|(?:the|a|an|its|of|that)\b)+|(?:[ 的]|确定|计算|控制|设计|考虑|之间|范围内?)+$"
)

_NOUNS = {"thick|thicker": "thickness", "wide|wider": "width", "long|longer": "length", "deep|deeper": "depth"}
_NOUNS |= {"high|tall": "height", "steep|steeper": "slope", "in diameter": "diameter", "spaced apart|spaced": "spacing"}


@dataclass(frozen=True)
class Demand:
    """`limits` must all be met, unless `either`. `table` is the label of a table that holds them instead,
    or the factor for them.

    `rest` is words beside the number that say what it measures: "thick at its top". With `respectively`, each limit
    is for one member of a list.
    """

    operator: Operator
    limits: tuple[Limit, ...] = ()
    either: bool = False
    table: str = ""
    rest: str = ""
    respectively: bool = False


def _name(text: str) -> str:
    return _NOT_A_NAME.sub("", text)


def _is_a_factor(found: WrittenQuantity) -> bool:
    return found.quantity.dimension in ("times", NUMBER) and found.quantity.unit != ":"


def _addend(text: str) -> Addend | None:
    """None if the words are more than one amount, or name nothing that has a size."""
    amounts = find_quantities(text)
    if not amounts:
        return Addend(ONE, _name(text)) if wording(text).terms else None
    if len(amounts) > 1:
        return None
    (found,) = amounts
    name = _name(f"{_name(text[: found.start])}{' ' * text.isascii()}{_name(text[found.end :])}")
    is_multiple = found.quantity.dimension == "times" or (
        _is_a_factor(found)
        and (wording(name).head is not None or re.search("×|[数额]的", text))
        and "density" not in name
    )
    if is_multiple:
        factor = replace(
            found.quantity, dimension=NUMBER, unit=found.quantity.unit if found.quantity.unit in "%/" else ""
        )
        return Addend(factor, name) if name else None
    return Addend(found.quantity, label=name)


def _sum(text: str) -> list[Limit]:
    """Each reading of "A或B与C之和": A + C, and B + C."""
    sums: list[Limit] = [()]
    for piece in filter(str.strip, _PLUS.split(_SUM.sub("", text))):
        choices = [_addend(choice) for choice in _EITHER.split(piece)]
        if None in choices:
            return []
        sums = [(*terms, choice) for terms in sums for choice in choices if choice]
    return sums


def _offset(text: str) -> Demand | None:
    amounts = [found for found in find_quantities(text) if found.quantity.dimension == "length"]
    if len(amounts) != 1:
        return None
    (start, end, amount), negated = amounts[0], text.startswith(("不", "not", "no "))
    if found := re.fullmatch("不?[高低]于(.+?)以([上下])", text[:start].strip()):
        base, is_below = found[1], found[2] == "下"
        operator: Operator = "≥" if (("低" in text[:2]) == negated) != is_below else "≤"
    elif found := _OFFSET.search(text[:start].strip()):
        base = found["base"] or found["than"] or found["from"]
        is_below = (found["way"] or found["adjective"] or found["side"])[0] in "低小下"
        operator = "≤" if text.startswith("不") or _AT_MOST.search(text, end) else "≥"
    elif found := _ENGLISH_OFFSET.match(text, end):
        base, is_below, bound = (
            found["base"],
            found["way"].startswith(("below", "lower")),
            BEFORE.search(text, 0, start),
        )
        operator = operator_of(bound) if bound else "≤" if negated else "≥"
    else:
        return None
    if is_below:
        low, high = (-end for end in reversed(amount.ends))
        amount, operator = replace(amount, value=low, high=high if amount.high else None), REVERSED[operator]
    bases = (
        Addend(ONE, _name(name)) for name in re.split("、|或|及|(?<!之)和", re.sub("(?:至少|不[小少]于)$", "", base))
    )
    return Demand("in" if amount.high else operator, tuple((name, Addend(amount)) for name in bases))


def _operator(text: str) -> tuple[Operator | None, str, str]:
    """The comparison, the words before it, and those after."""
    text = re.sub(r"not +be ", "not ", text)
    text = re.sub(r"not (.{1,20}?) more (steep|deep)ly than", r"\1 not \2er than", text)
    if found := BEFORE.search(text):
        return operator_of(found), text[: found.start()], text[found.end() :].removeprefix("不小于")
    if found := _AT_LEAST.search(text) or _AT_MOST.search(text):
        return "≤" if "flatter" in found[0] or found.re is _AT_MOST else "≥", "", found.re.sub("", text)
    return None, "", text


def _words_for(comparison: str) -> str:
    """ "thicker than" also says what is measured."""
    return " ".join(re.findall(r"\b(?:thick|wid|deep|long|steep)er\b", comparison))


def as_a_name(rest: str, named: str) -> str:
    """The words beside a limit as part of a name: "thick at its top" is "thickness at its top"."""
    for adjective, noun in _NOUNS.items():
        rest = re.sub(rf"\b(?:{adjective})\b", "" if noun in named else noun, rest)
    rest = re.sub(r"^(?:至少)?(?:设置?|配置|布置|有|做成)|\b(?:have|has|an?|be|placed|provided|of$)\b", "", rest)
    return " ".join(rest.split())


def demand(comparison: str, value: str) -> Demand | None:
    """None if the words set no limit that is understood.

    >>> [" + ".join(map(str, limit)) for limit in demand("应高出", "最高洪水位0.5m以上").limits]
    ['最高洪水位 + 0.5 m']
    """
    text = " ".join((_MODAL.sub("", comparison) + " " * value.isascii() + value).split())
    text = re.sub(r"^or ", "", text)
    text = re.sub(r"(above|below) (.+?) by (.+)", r"\3 \1 \2", text)
    text = re.sub(r"between (\S+(?: [a-z/\d]+)?) and ", r"\1 to ", text)
    if above := _ABOVE_BY_A_NAME.fullmatch(text):
        text = f"at least {above['base']} plus {re.sub('amount|value|margin|height', 'freeboard', above['by'])}"
    is_a_sum = _SUM.search(text) or re.search(
        r"(?<![安冷增外施])(?<!安全)加(?![高大固强密筋工腋])|\+ ?(?!\d+ ?℃)| plus ", text
    )
    if not is_a_sum and (offset := _offset(text)):
        return offset
    operator, before, after = _operator(text)
    rest = f"{before.replace('not', '')} {_words_for(text)}".strip()
    if product := _PRODUCT.fullmatch(after.strip()):
        return Demand(operator or "=", ((Addend(ONE, _name(product[1])),),), table=product[2])
    if (table := TABLE_LABEL.search(text) or re.search("表[中列]", text)) and not is_a_sum:
        return Demand(operator or "=", table=table[0], rest=rest * text.isascii())
    after = re.sub(rf"(?:(?: given| listed)? in )?(?:{TABLE_LABEL.pattern})(?:规定|所列|中)?的?|再(?=加)", "", after)
    # 设计洪水位、校核洪水位分别加…后的较大值
    after = (
        after.replace("、", "或", 1)
        if is_a_sum and re.search("较大[值者]|^[^加与]*位、[^加与]*位[加与]", after)
        else after
    )
    after = re.sub("后?的?较大[值者]$", "", after) if is_a_sum else after
    after = re.sub(r"^(?:采用|选用|控制在|等于|[为取在按])|(?:之间|范围内|为宜)$", "", after.strip())
    respectively = "分别" in comparison and len(find_quantities(after)) > 1
    if is_a_sum:
        limits = _sum(after)
    elif respectively:
        unit = unit_called(find_quantities(after)[-1].quantity.unit)
        limits = [(Addend(in_unit(found.quantity, unit)),) for found in find_quantities(after)]
    else:
        choices = [
            _addend(choice)
            for choice in _EITHER.split(
                _CHOOSING.sub("", after).replace("与", "或") if _CHOOSING.search(after) else after
            )
        ]
        # 支承点或交点间长度的1/15 is one length.
        if len(choices) > 1 and choices[0] and choices[0].name and not wording(choices[0].name).head:
            choices = [_addend(after)]
        limits = [] if None in choices else [(choice,) for choice in choices if choice]
    if not (limits and all(limits)):
        return None
    if operator is None and len(limits[0]) == 1 and limits[0][0].amount == ONE and limits[0][0].name:
        return None
    first = limits[0][0]
    if len(limits[0]) == 1 and not first.name:
        rest, limits = f"{rest} {first.label}".strip(), [(replace(limit[0], label=""),) for limit in limits]
    operator = operator or ("≥" if len(limits[0]) > 1 else "in" if first.amount.high else "=")
    lenient = (_GREATER if operator in "≤<" else _LESSER).search(after) if _CHOOSING.search(after) else None
    if not text.isascii() and re.match(r"\(?\)?[a-zρβ]", rest):
        return None  # The number was only the start of a formula.
    either = bool(lenient) or operator in ("=", "in")
    return Demand(for_dimension(operator, first.amount, text), tuple(limits), either, "", rest, respectively)


def adjusted(limit: Quantity, text: str) -> Quantity | None:
    """A table's value as a note changes it: 可将表中数值减小5mm; 应增加25%."""
    change, amounts = re.search(r"(增[加大]|提高|加大)|减[小少]|降低", text), find_quantities(text)
    amounts = [found for found in amounts if change and 0 <= found.start - change.end() <= 1]
    if not change or len(amounts) != 1:
        return None
    by, sign = amounts[0].quantity, Fraction(1 if change[1] else -1)
    if by.unit == "%" and limit.unit != "%":
        return limit.times(1 + sign * by.value)
    floors = [f.quantity.value for f in find_quantities(text) if re.search("不[得应]?小于$", text[: f.start])]
    changed = max([limit.value + sign * by.value, *(min(floor, limit.value) for floor in floors)])
    return replace(limit, value=changed) if by.dimension == limit.dimension else None
