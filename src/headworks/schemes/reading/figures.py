"""A scheme's figures: its largest span, deck area, duration, days of closure and cost."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import takewhile

from headworks.graph.model import Evidence
from headworks.schemes.reading.draft import Figure
from headworks.schemes.reading.passages import Outline, Passage
from headworks.schemes.vocabulary import named, wordings
from headworks.text.folding import fold
from headworks.text.numerals import ENGLISH_NUMBERS, number_in_words
from headworks.text.powers import plain_numbers
from headworks.text.quantities import decimal

_N = r"\d{1,4}(?:\.\d{1,3})?"
_M = r"[ -]?(?:m(?![a-z²³23/])|米|met(?:re|er)s?\b)"
_TERM = rf"(?:\d{{1,3}} ?(?:[×x*]|-(?=\d)|[孔跨]) ?)?{_N}(?:{_M})?(?: ?[×x*] ?\d{{1,2}}(?![\d.]| ?m))?"
_GROUP = rf"(?:\d{{1,2}} ?[×x*] ?)?\({_TERM}(?: ?\+ ?{_TERM}){{0,30}}\)(?:{_M})?|{_TERM}"
# 5×40m, (60+110+60)m, 3×40m+(85+160+85)m, 2-165m, 18孔40m
_LAYOUT = re.compile(rf"(?<![a-z\d.+#~φΦ-])(?:{_GROUP})(?: ?\+ ?(?:{_GROUP})){{0,30}}")
_SPAN_WORD = re.compile(
    r"跨径|跨度|孔跨|桥跨|跨长|孔径|[主中边单每]跨(?!中)|[中边主单每]孔|跨布置|分跨|布跨|墩中心距|\bspans?\b"
)
_OTHER_SIZE = re.compile(
    r"(?:[全总桥梁段联节臂]长|(?<![孔跨])长度?|宽度?|高度?|厚度?|[间净运]距|(?<!墩中心)距离?|直径|半径|尺寸|平面|深|净空|矢高|桩号|断面|节段|导梁|length|width|height|long|nose)[^\d跨]{0,4}$"
)
_OTHER_AFTER = re.compile(
    r" ?(?:的|处)?(?:[×x*~]|长|宽|高|厚|深|导梁|节段|范围|处|long|wide|high|deep|thick|nose|from|above)"
)
_SPAN_AFTER = re.compile(r" ?(?:[主中边]?跨|[^\d、]{0,5}梁共?\d+[孔跨]|(?:\w+ ){0,2}spans?\b)|.{0,3}主跨")
_TEMPORARY = re.compile("适用|suit|既有|栈桥.*(?<!主)桥|临时墩|支架|贝雷|通航孔?净")
_WITH_APPROACHES = re.compile(r"\+ ?\d*[×x*]?\(|\)\w? ?\+")
_MAIN = re.compile("主桥|main span")
_APPROACH = re.compile("引桥|引道|approach")
_WORDS = re.compile(
    r"[一二两三四五六七八九十][零一二两三四五六七八九十百千]*(?= ?(?:米|天|日历天|个半?月|年半|孔|跨|次))"
)
_TENS = {
    f"{stem}ty": 10 * n for n, stem in enumerate(("twen", "thir", "for", "fif", "six", "seven", "eigh", "nine"), 2)
}
_ENGLISH = re.compile(rf"\b({'|'.join(_TENS)})(?:-({'|'.join(ENGLISH_NUMBERS)}))?\b|\b({'|'.join(ENGLISH_NUMBERS)})\b")
_DAYS: dict[str, int | Fraction] = {
    "天": 1,
    "日": 1,
    "d": 1,
    "周": 7,
    "w": 7,
    "月": 30,
    "m": 30,
    "年": 365,
    "y": 365,
    "小时": Fraction(1, 24),
    "h": Fraction(1, 24),
}
_TIME = (
    rf"({_N}) ?个?(?:日历|工作|calendar |working )?(天|日|周|月|年|小时"
    r"|d(?=ays?\b|\b)|w(?=eeks?)|m(?=onths?)|y(?=ears?)|h(?=ours?|\b))"
)
_DURATION = re.compile(
    rf"(?:工期|历时|duration|programme|construction period|works? (?:will )?(?:takes?|lasts?))[^\d。;,]{{0,16}}{_TIME}"
)
_CLOSURE = re.compile(
    r"(?:封航|断航|停航|封路|封道|断交|中断交通|交通(?:管制|中断|封闭)|封闭(?:交通|航道|道路)|closure"
    rf"|closed)[^\d。;,]{{0,14}}{_TIME}|{_TIME}(?:ays?|eeks?)?(?: of)?(?: \w+)? closure"
)
_COST = re.compile(r"(?:造价|总价|投资|费用|合同[额价]|预算|成本|cost)[^\d。;,]{0,12}(\d+(?:\.\d+)?) ?([万亿]?)元")
_CLOSURES = re.compile(rf"(?:封航|封路|封道|断交|封闭)(\d{{1,3}})次,每次[^\d。;,]{{0,4}}{_TIME}")
_NO_CLOSURE = re.compile("(?:无需|不需要?|不用|不必|全程不)(?:封航|封路|断交|中断交通)|no closure")
_NOT_ITS_OWN = re.compile("每|单[个片节孔跨]|循环|总投资|全线|全标段|标段合同|each|per |cycle")
_ITS_OWN = re.compile("本方案|总工期|累计|合计|共|in all|total|overall")
_AREA = re.compile(
    r"(?:桥面|桥梁)总?面积[^\d。;,]{0,6}(\d+(?:\.\d+)?) ?(万?)(?:m[2²]|㎡|平方?米)"
    r"|deck area[^\d.;]{0,12}(\d+(?:\.\d+)?) ?(?:m[2²]|sq)"
)
_WIDTH = re.compile(
    rf"(?:桥面?全?|顶板?|梁|全)宽度?[^\d。;,]{{0,3}}({_N}){_M}|({_N}){_M} wide|width[^\d.;]{{0,8}}({_N}){_M}"
)
_TWIN = re.compile("[单双两每半]幅|左右幅|分幅|twin (?:decks|bridges|viaducts)|each (?:deck|carriageway)")
_RANGE = re.compile(
    rf"适用(?:于)?跨[径度][^\d]{{0,4}}({_N})(?:{_M})? ?[~至到—-] ?({_N}){_M}"
    rf"|suit\w* (?:for )?spans (?:of|from) ({_N})(?:{_M})? ?(?:to|-|–) ?({_N}){_M}"
)


def in_digits(text: str) -> str:
    """Folded, with numbers in digits and without separators of thousands."""
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))|(?<![\d.]\d)(?<=\d) (?=\d{3} ?m)", "", plain_numbers(fold(text)))
    text = _WORDS.sub(lambda found: str(number_in_words(found[0]) or found[0]), text)
    text = re.sub(r"(?<=\d)(?:个半(?=月)|(年)半)", lambda half: f".5{half[1] or ''}", text)
    return _ENGLISH.sub(lambda m: str(_TENS.get(m[1], 0) + ENGLISH_NUMBERS.get(m[2] or m[3], 0)), text)


def spans_of(layout: str) -> list[Fraction]:
    """
    >>> [int(span) for span in spans_of("2×30m+2×(40+60)m")]
    [30, 30, 40, 60, 40, 60]
    """
    spans: list[Fraction] = []
    for times, group, term in re.findall(rf"(?:(\d+) ?[×x*] ?)?\(([^()]*)\)|({_TERM})", layout):
        numbers = [Fraction(number) for number in re.findall(_N, term)]
        if group:
            spans += spans_of(group) * int(times or 1)
        elif len(numbers) == 2:
            # 40m×5 has its count last.
            span, count = numbers if re.match(rf"{_N}{_M}", term) else numbers[::-1]
            spans += [span] * int(count)
        else:
            spans += numbers[:1]
    return spans


def _sentences(passages: list[Passage]) -> Iterator[tuple[Evidence, str]]:
    for passage in passages:
        for sentence in passage.sentences(whole=True):
            unit = re.search(r"[(/](m[2²]?|㎡|天|d|万元|月)\)?$", fold(passage.label)) if passage.in_table else None
            label = passage.label[: unit.start() if unit else None] + " " if passage.in_table else ""
            yield sentence, in_digits(label + sentence.quote + (unit[1] if unit else ""))


def _own_clauses(text: str, *, of_approach: bool) -> Iterator[tuple[str, str]]:
    """Those about the spans that the scheme builds, each with the clause after it."""
    for part in text.split(";"):
        clauses, is_approach = part.split(","), False
        for n, clause in enumerate(clauses):
            is_approach = bool(_APPROACH.search(clause)) or (is_approach and not _MAIN.search(clause))
            sequels = (later for later in clauses[n + 1 : n + 4] if not re.search(rf"\d{_M}", later))
            said = ",".join((clause, *takewhile(lambda later: not re.search("引桥|主桥|approach", later), sequels)))
            is_other = _MAIN.search(clause) if of_approach else is_approach and "主" not in clause
            is_temporary = _TEMPORARY.search(clause) and not re.search("主桥|孔跨|栈桥.{0,4}跨", clause)
            if not (is_other or is_temporary or wordings("words", "elsewhere").find(said)):
                yield clause, "".join(clauses[n + 1 : n + 2])


def _spans_at(found: re.Match[str], following: str) -> list[Fraction]:
    """Empty if the numbers are some other size."""
    before, after, spans = found.string[: found.start()], found.string[found.end() :], spans_of(found[0])
    has_unit = re.search(_M, found[0]) or (len(spans) > 2 and _SPAN_WORD.search(before))
    is_other = (_OTHER_SIZE.search(before) and not re.match(".{0,3}主跨", after)) or _OTHER_AFTER.match(after)
    if not spans or not has_unit or is_other or not 4 <= max(spans) <= 5000:
        return []
    types = named("bridge_types")
    is_named = _SPAN_WORD.search(before[-30:]) or _SPAN_AFTER.match(after) or types.find(after[:12])
    is_of_a_bridge = types.find(after[:24] or following[:20]) or re.search(r"[孔跨桥联]|上部", before + found[0])
    return spans if is_named or (len(spans) > 1 and (is_of_a_bridge or "(" in found[0])) else []


def _layouts(text: str, *, of_approach: bool) -> Iterator[list[Fraction]]:
    for clause, following in _own_clauses(text, of_approach=of_approach):
        yield from filter(None, (_spans_at(found, following) for found in _LAYOUT.finditer(clause)))


def _first(pattern: re.Pattern[str], sentences: list[tuple[Evidence, str]]) -> tuple[list[str], Evidence] | None:
    for sentence, text in sentences:
        if found := pattern.search(text):
            return [group for group in found.groups() if group is not None], sentence
    return None


def _likeliest(pattern: re.Pattern[str], sentences: list[tuple[Evidence, str]]) -> tuple[list[str], Evidence] | None:
    """Not that of one segment, one closure or the whole road. A total, or the scheme's own, comes first."""
    clauses = [
        (s, clause) for s, text in sentences for clause in re.split("[,;]", text) if not _NOT_ITS_OWN.search(clause)
    ]
    return _first(pattern, sorted(clauses, key=lambda pair: not _ITS_OWN.search(pair[1])))


def _days(number: str, unit: str) -> Fraction:
    return Fraction(number) * _DAYS[unit]


def days(text: str) -> Fraction | None:
    """
    >>> days("11个月"), days("95")
    (Fraction(330, 1), Fraction(95, 1))
    """
    found = re.fullmatch(rf"约?(?:{_TIME}[a-z]*|({_N}))", in_digits(text).strip())
    return Fraction(found[1] or found[3]) * _DAYS[found[2] or "天"] if found else None


def _deck(outline: Outline, sentences: list[tuple[Evidence, str]], *, is_a_deck: bool) -> Iterator[tuple[str, Figure]]:
    """The largest span, and the area that the spans and the width give."""
    title = fold(outline.title.quote) if outline.title else ""
    of_approach = bool(_APPROACH.search(title)) and "主" not in title
    general = list(_sentences([p for p in outline.passages if not p.topics or "overview" in p.topics]))
    layouts: list[tuple[list[Fraction], Evidence]] = []
    for searched in (general, sentences):
        layouts = layouts or [(run, s) for s, text in searched for run in _layouts(text, of_approach=of_approach)]
    if not layouts:
        return
    spans, sentence = max(layouts, key=lambda layout: (max(layout[0]), len(layout[0])))
    yield "span_m", Figure(max(spans), sentence)
    # Of a layout with approaches, or of twin decks, it is unknown how much the quantities cover.
    is_one_run = {tuple(run) for run, _ in layouts if len(run) > 1} == {tuple(spans)}
    is_doubtful = _WITH_APPROACHES.search(fold(sentence.quote)) or any(_TWIN.search(text) for _, text in sentences)
    if is_a_deck and is_one_run and not is_doubtful and (width := _first(_WIDTH, general)):
        length, breadth = sum(spans, Fraction(0)), Fraction(width[0][0])
        yield "deck_area_m2", Figure(length * breadth, width[1], f"{decimal(length)} m × {decimal(breadth)} m")


def read_figures(outline: Outline, *, is_a_deck: bool) -> dict[str, Figure]:
    """By the names that a case has for them."""
    sentences = list(_sentences(list(outline.passages)))
    figures = dict(_deck(outline, sentences, is_a_deck=is_a_deck))
    if area := _first(_AREA, sentences):
        figures["deck_area_m2"] = Figure(Fraction(area[0][0]) * (10**4 if "万" in area[0] else 1), area[1])
    if duration := _likeliest(_DURATION, sentences):
        figures["duration_days"] = Figure(_days(*duration[0]), duration[1])
    # What ruled an option out is not this scheme's.
    own = [(s, text) for s, text in sentences if not wordings("words").labels_in(text) & {"rejected", "considered"}]
    if closure := _likeliest(_CLOSURE, own):
        figures["closure_days"] = Figure(_days(*closure[0]), closure[1])
    elif each := _first(_CLOSURES, own):
        figures["closure_days"] = Figure(int(each[0][0]) * _days(*each[0][1:]), each[1])
    elif none := _first(_NO_CLOSURE, own):
        figures["closure_days"] = Figure(Fraction(0), none[1])
    if cost := _likeliest(_COST, own):
        figures["cost_yuan"] = Figure(Fraction(cost[0][0]) * {"万": 10**4, "亿": 10**8, "": 1}[cost[0][1]], cost[1])
    if ends := _first(_RANGE, sentences):
        figures |= {
            name: Figure(Fraction(end), ends[1])
            for name, end in zip(("min_span_m", "max_span_m"), ends[0], strict=True)
        }
    return figures
