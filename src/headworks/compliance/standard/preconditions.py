"""When a rule holds, from the words of a precondition or a table's key. What is not understood stays as whole words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from headworks.compliance.catalogue import catalogue
from headworks.compliance.naming import names_a_size, parameter_key
from headworks.compliance.standard.glossary import LETTER, SYMBOL, Glossary, grain_sizes
from headworks.compliance.standard.grades import Found, classes_in, grades_in
from headworks.compliance.terms import role_of, vocabulary, wording
from headworks.conditions.logic import AllOf, AnyOf, Comparison, Condition, Not, Trait, joined, leaves, with_leaves
from headworks.reading.comparisons import AFTER, BEFORE, BETWEEN, comparisons
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold
from headworks.text.quantities import NUMBER, Quantity, has_an_unknown_unit

_WHATEVER = re.compile(r"^(?:不论|无论|任何情况|各种|各类|一般情况|regardless|in all cases)")
_EXCEPT = re.compile(
    r"^(?:但|而)?(?:除(?![冰险])了?|unless |except (?:where |when |for |in )?)(.+?)(?:者|的|情况)?(?:[以之]?外)?$"
    r"|^但?(.+?)[的者时]?(?:除外|不受.*)$"
)
_FRAME = re.compile(
    r"^(?:但|而|and |but )?(?:当(?![地量])|若|如果?|对于?(?![称应])|凡|在"
    r"|(?:where|when|if|for|in|on|under|during|that|which|whose)\b) ?"
    r"|(?:(?<![小临])时|的|者|情况下|条件下|(?<=[基区段期])[上下中内])+$"
)
# The weakest bond comes first.
_BONDS: tuple[tuple[re.Pattern[str], type[AllOf] | type[AnyOf]], ...] = (
    (re.compile(r"[,;]或者?|,以及|;|, or "), AnyOf),
    (re.compile(r",(?:而?且|并且?)?|、(?=不?[大小高低]于)| and (?=the |its |a )"), AllOf),
    (re.compile(r"或者?|以及|、|(?<![饱温之总])和|及| or | and "), AnyOf),
    (re.compile(r"而?且|并且|同时|但"), AllOf),
)
_NO_BOND = re.compile(r"\([^()]*\)|[^,;或]+(?:之[间比和差]|的比值)|class(?:es)? \d(?:,| or| and) \d|\d,\d{3}")
# Of the world at large, and not of the works: "within 100 feet of a bridge", 距支座1m范围内
_A_PLACE = re.compile(r"^within .{1,20} of |(?:范围|区段|区域)内?$")
_ONLY_THE_WORKS = re.compile("的|建筑物?|工程|结构|构件|地区|区|设计|抗震|设防|地震|[时中上下内为属]|处于|位于")
_SAYS_A_STATE = re.compile("[设有无]|穿[越过]|承担|采用|[位高低]于|兼作")
_A_LAST_SYMBOL = re.compile(f"(?:,? |(?<=[一-鿿]))[{LETTER}]$")
_A_VERB = re.compile("(?:平行|垂直|用|位|处)于|存在|通[往向]|设[置有]|配置|采用|与")
_A_REACH = re.compile(".{0,2}段")
# While a phrase is cut up, a character of this block stands for each list of grades.
_FIRST_STAND_IN = 0xF0000
_STAND_IN = re.compile("[\U000f0000-\U000f00ff]")
_MOST_STAND_INS = 200
_AN_ADJECTIVE = re.compile(r"\b(long|high|tall|wide|deep|thick)e?r than")


def _is_only_the_works(words: str) -> bool:
    """The 堤防 of 2级堤防 adds nothing to the grade, but the 土质 of 2级土质堤防 does."""
    said = wording(_ONLY_THE_WORKS.sub("", words))
    return all(term.kind == "thing" for term in said.terms)


def _usual_meaning(symbol: str, text: str) -> str:
    """Return the catalogue's name for a symbol that nothing explains, if the unit leaves just one."""
    dimensions = {own.quantity.dimension for own in find_quantities(text)} - {NUMBER, "length"}
    fitting = [own for own in catalogue().parameters.values() if symbol in own.symbols and own.dimensions & dimensions]
    return fitting[0].names[0] if len(fitting) == 1 else symbol


def _with_symbols_spelt_out(text: str, axis: str, glossary: Glossary) -> str:
    def spelt(found: re.Match[str]) -> str:
        before = wording(text[: found.start()])
        if before.head and before.head.end == len(before.text) and glossary.meaning(found[0]) != found[0]:
            return ""  # The symbol only repeats the name before it: 高度h.
        return glossary.meaning(found[0]) or (axis if names_a_size(axis) else _usual_meaning(found[0], text))

    compared = rf"(?<![{LETTER}\d./])(?<!\d ){SYMBOL}(?= ?(?:[<>≥≤=]|不?[大小]于|为\d))"
    return text if re.search("[a-z]{3} | [a-z]{3}", text) else re.sub(compared, spelt, text)


def _is_a_plain_comparison(text: str) -> bool:
    """In 大于跨径的1/600 or 大于0.7ft, the number alone is not the threshold."""
    folded, amounts = fold(text), find_quantities(text)
    for word in BEFORE.finditer(folded):
        is_followed = any(0 <= own.start - word.end() < 2 for own in amounts)
        if not is_followed and not any(0 <= word.start() - own.end < 2 for own in amounts):
            return False
    is_a_factor = any(own.quantity.dimension == "times" or has_an_unknown_unit(own.quantity) for own in amounts)
    return not is_a_factor and not re.search(r"\d[α-ω]|[+×*]", folded)


def _is_measurable(leaf: Comparison | Trait) -> bool:
    """The 1 of 1×7钢绞线 or 特殊组合1 is part of a name."""
    if not isinstance(leaf, Comparison):
        return False
    is_named = (
        names_a_size(leaf.name)
        or leaf.name.lower() in map(str.lower, grain_sizes())
        or leaf.limit.dimension == "years"
        or leaf.limit.dimension.isupper()
    )
    return is_named or (
        leaf.operator not in ("=", "in") and bool(leaf.name) and bool(leaf.limit.unit or " " not in leaf.name)
    )


def _of(owner: str, leaf: Comparison | Trait) -> Condition:
    """In 长度超过2km的隧洞, the length is the tunnel's."""
    said = wording(leaf.name)
    is_bare = len(said.terms) == 1 and said.head is not None and said.head.name in vocabulary().general
    return replace(leaf, name=f"{owner} {leaf.name}" if owner.isascii() else owner + leaf.name) if is_bare else leaf


def _share_their_words(pieces: Sequence[str], text: str) -> bool:
    """Return whether a piece is no condition without another's words: 平行于坡面和[滑面], [高度]或层数接近限值."""
    first, last = wording(pieces[0]), pieces[-1]
    if _STAND_IN.search(text) or text.isascii():
        return False
    ends_in_a_size = first.head is not None and first.head.end == len(first.text) and not find_quantities(pieces[0])
    is_a_bare_name = not re.search(rf"{_A_VERB.pattern}|[在为无不未\d]", last) and not roles_in(last)
    verb = _A_VERB.search(pieces[0])
    # Of 采用沉井或桩基, either piece says enough.
    shares_a_verb = verb is not None and is_a_bare_name and (verb.start() > 0 or "或" not in text)
    later = _A_VERB.search(last)
    is_a_subject = not (verb or find_quantities(pieces[0]) or roles_in(pieces[0])) and later and later.start() > 0
    return (
        shares_a_verb
        or bool(is_a_subject)
        or (ends_in_a_size and not roles_in(pieces[0]))
        or (len(pieces[0]) == 1 and len(last) > 4)
    )


def roles_in(words: str) -> set[str]:
    return {role_of(choice) for choice in wording(words).names("choice")}


class _Reader:
    def __init__(self, axis: str, unit: Quantity | None, glossary: Glossary) -> None:
        self._axis, self._unit, self._glossary = axis, unit, glossary
        self._stood_for: list[tuple[str, Condition]] = []

    def with_stand_ins(self, text: str) -> str:
        found = list(grades_in(text, self._axis, self._glossary))
        for start, end, meanings in classes_in(fold(text)):
            found.append(Found(start, end, joined(AnyOf, map(precondition, meanings))))
        kept, at = "", 0
        for start, end, condition in sorted(found, key=lambda own: own.start)[:_MOST_STAND_INS]:
            if start >= at:
                kept, at = kept + text[at:start] + chr(_FIRST_STAND_IN + len(self._stood_for)), end
                self._stood_for.append((text[start:end], condition))
        return kept + text[at:]

    def _restored(self, text: str) -> str:
        return _STAND_IN.sub(lambda own: self._stood_for[ord(own[0]) - _FIRST_STAND_IN][0], text)

    def _pieces(self, text: str, bond: re.Pattern[str]) -> list[str]:
        folded = fold(text)
        whole = [own.span() for pattern in (_NO_BOND, BEFORE, AFTER, BETWEEN) for own in pattern.finditer(folded)]
        cuts = [cut for cut in bond.finditer(folded) if not any(a <= cut.start() < b for a, b in whole)]
        edges = [0, *(edge for cut in cuts for edge in cut.span()), len(text)]
        return [piece for start, end in zip(edges[::2], edges[1::2], strict=True) if (piece := text[start:end].strip())]

    def _stands_alone(self, piece: str) -> bool:
        """The 复杂 of 复杂和软弱地基 does not, and such a phrase is kept whole."""
        said = wording(piece)
        is_known = bool(said.terms) and said.terms[-1].kind != "word"
        return is_known or len(piece) > 4 or bool(_STAND_IN.search(piece) or find_quantities(piece))

    def read(self, text: str, earlier_name: str = "") -> Condition:
        text = _FRAME.sub("", text.strip())
        for bond, kind in _BONDS:
            pieces = self._pieces(text, bond)
            if len(pieces) > 1 and all(map(self._stands_alone, pieces)) and not _share_their_words(pieces, text):
                parts: list[Condition] = []
                for piece in pieces:
                    parts.append(self.read(piece, earlier_name))
                    names = [own.name for own in leaves(parts[-1]) if isinstance(own, Comparison) and not own.term]
                    earlier_name = names[-1] if names else earlier_name
                # An alternative that says nothing of its own is only the name of a kind of works.
                named = (
                    Trait(piece) if part == AllOf() and kind is AnyOf else part
                    for piece, part in zip(pieces, parts, strict=True)
                )
                return joined(kind, named)
        return joined(AllOf, self._parts(text, earlier_name))

    def _parts(self, text: str, earlier_name: str) -> Iterator[Condition]:
        if not _STAND_IN.search(text):
            yield self._without_grades(text, earlier_name)
            return
        if re.search(r"(?:[不非未无]|以外).*[\U000f0000-\U000f00ff]", BEFORE.sub("", text)) or "(" in text:
            yield Trait(self._restored(text))
            return
        # The grade of 延性等级为Ⅰ级 is of a kind that the catalogue does not have.
        named = re.search("(.*(?:等级|级别|类别))为?[\U000f0000-\U000f00ff]", text)
        if named and catalogue().grade_called(named[1]) is None:
            yield Trait(self._restored(text))
            return
        before = ""
        for piece in re.split("([\U000f0000-\U000f00ff])", text):
            if _STAND_IN.fullmatch(piece):
                before, condition = self._stood_for[ord(piece) - _FIRST_STAND_IN]
                yield condition
            elif not _is_only_the_works(piece) and not self._only_names_the_grade(piece, before):
                yield self._without_grades(_FRAME.sub("", piece.strip("的 ").removeprefix("时")), earlier_name)

    @staticmethod
    def _only_names_the_grade(words: str, grade: str) -> bool:
        """Ⅰ类[环境] says no more than its number, nor does the gloss of Ⅱ类[—冻融环境]."""
        hints = (own.hinted.sub("", fold(words)) for own in catalogue().grades.values())
        return bool(grade and words[0] in "—-:") or any(map(_is_only_the_works, hints))

    def _without_grades(self, text: str, earlier_name: str) -> Condition:
        spelt = _with_symbols_spelt_out(text, earlier_name or self._axis, self._glossary)
        spelt = re.sub(r"\b([CFW]\d+) ?~ ?([CFW]\d+)", r"≥\1且≤\2", spelt, flags=re.ASCII)
        amounts = find_quantities(spelt)
        if not amounts or _A_PLACE.search(fold(text)) or not _is_a_plain_comparison(spelt):
            return _trait(text)
        compared, de, owner = spelt[amounts[-1].end :].partition("的")
        is_owned = bool(de) and wording(owner).head is None
        words = spelt[: amounts[-1].end] + compared if is_owned else spelt
        words = re.sub(r"(?<=[^<>≥≤])=", "为", words)
        is_of_a_symbol = re.search(f"(?<![{LETTER}\\d /])[{LETTER}] ?[<>≥≤为]", words)
        numeric = None if is_of_a_symbol else comparisons(words, earlier_name or self._axis, self._unit)
        if numeric is None or not all(map(_is_measurable, leaves(numeric))):
            return _trait(text)
        numeric = with_leaves(numeric, lambda leaf: replace(leaf, name=_name_of(leaf, spelt + self._axis)))
        if not is_owned:
            return numeric
        is_the_works = _is_only_the_works(owner)
        return joined(
            AllOf, [with_leaves(numeric, lambda leaf: _of(owner, leaf)), AllOf() if is_the_works else _trait(owner)]
        )


def _name_of(leaf: Comparison | Trait, text: str) -> str:
    """Return a name with its capitals. A class such as C30 says itself what it is of."""
    if isinstance(leaf, Comparison) and leaf.limit.dimension.isupper() and wording(leaf.name).head is None:
        key = parameter_key("", leaf.limit)
        return leaf.name + (catalogue().parameters[key].names[0] if key else "")
    if (adjective := _AN_ADJECTIVE.search(text)) and wording(leaf.name).head is None:
        return f"{leaf.name} {adjective[1]}".strip()
    at = fold(text).find(leaf.name)
    return leaf.name if at < 0 else text[at : at + len(leaf.name)]


def _trait(text: str) -> Condition:
    """寒冷地区的水闸 is a condition on the climate alone."""
    qualifier, de, owner = text.rpartition("的")
    is_a_state = roles_in(qualifier) & {"project", "case"} or _SAYS_A_STATE.search(qualifier)
    if de and is_a_state and (_is_only_the_works(owner) or _A_REACH.fullmatch(owner)):
        text = _FRAME.sub("", qualifier)
    return Trait(text) if text.strip() else AllOf()


@lru_cache(maxsize=1 << 12)
def is_a_threshold_in_words(leaf: Comparison | Trait) -> bool:
    """Return whether a trait compares amounts. No mention of its words can then show that it holds."""
    return isinstance(leaf, Trait) and bool(BEFORE.search(fold(leaf.name)) and find_quantities(leaf.name))


def precondition(
    text: str, axis: str = "", unit: Quantity | None = None, glossary: Glossary | None = None
) -> Condition:
    """`axis` and `unit` are for numbers that do not say what they are of.

    >>> from headworks.conditions.wording import described
    >>> described(precondition("2级堤防和堤高不低于6m的3级堤防"), "zh")
    '级别 = 2级 或 (堤高 ≥ 6 m 且 级别 = 3级)'
    """
    text = text.strip(" ,。").replace("<=", "≤").replace(">=", "≥")
    text = fold(text) if text.isascii() and " " in text else text
    if _WHATEVER.search(text):
        return AllOf()
    if excepted := _EXCEPT.match(text):
        inner = precondition(excepted[1] or excepted[2], axis, unit, glossary)
        return inner if inner == AllOf() else Not(inner)
    reader = _Reader(_A_LAST_SYMBOL.sub("", axis), unit, glossary or Glossary())
    return reader.read(reader.with_stand_ins(text))
