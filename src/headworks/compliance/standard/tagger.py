"""The tagger that works out of the box: the seven labels, from the patterns of normative Chinese and English."""

import re
from collections.abc import Iterator, Sequence

from headworks.compliance.standard.clauses import MODAL
from headworks.compliance.standard.statements import CONDITION, PLACE, RELAXATION, segments
from headworks.compliance.terms import role_of, vocabulary, wording
from headworks.learning.tagging import Reader, Tag
from headworks.reading.comparisons import BEFORE
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold

_SURE = 0.9

LABELS = ("sobj", "obj", "prop", "cmp", "Rprop", "ARprop", "Robj")
_MODAL = (
    r"(?:[且并也亦均都尚还另]|同时|分别|至少)*(?:不?应当?|不?宜|不得|不?可以?|必须|严禁|禁止)(?:[另再]|分别|同时|至少)*"
)
_THAN = r"(?:不[应宜得]?)?(?:[大小高低多少陡缓厚薄宽窄深浅长短]于(?:或?等于)?|超过|高出|超出|达到)|[≥≤<>]=?"
_VERBS = (
    "设置|设有|增设|布置|布设|配置|配备|配有|安装|装设|铺设|埋设|留有|预留"
    "|具有|包含|包括|做成|采用|选用|使用|采取|控制在|满足|符合|等于|[设配为取在按有比予用]"
)
# 不应小于, 宜采用, 应; with no modal word, 不大于 and 为
_COMPARISON = re.compile(
    rf"{_MODAL}(?:放宽[至到为])?(?:{_THAN}|{_VERBS})?|[且并]另?(?:设置?|配置|采用)|[且并亦]?(?:{_THAN})"
)
_BARE_VERB = re.compile("[为取]|采用")
_ENGLISH_COMPARISON = re.compile(
    r"\b(?:shall|should|must|may)(?: not)?(?: also)?(?: be)?(?: (?:provided|fitted|equipped"
    r"|protected|underlain|instrumented|lined|covered) (?:with|by)| have| include| contain| of)?"
    r"|^ ?(?:and|or|nor|but)\b|\b(?:is|are)(?= (?:at least|not? ))"
)
# The conditions that a subject may begin with, or hold.
_EMBEDDED = re.compile(
    r"^(?:当|对于?)?(?P<when>[^的当]{2,20}?)时"
    r"|(?:^(?:修建|建|位于|设置?)?在?|在)(?P<where>[^的在]{2,14}?)(?:[上下中内](?=的)|(?:情况|工况|条件|组合|作用)下|[上下中内]$|地区)的?"
    r"|^(?P<having>(?:承担|直接|受|兼作|设有|配有|采用|带有?|具有|有|无|未设|不设|位于|穿越|跨越|通过|承受)[^的]{1,20})的"
    r"|(?P<otherwise>其[余他它](?:情况|地区|部位|路段|河段)?)|(?P<classes>(?:[\dⅠ-Ⅹ一二三四五]{1,2}[级等类]?[、~至和及或])*[\dⅠ-Ⅹ一二三四五][级等类](?:及?以[上下])?)(?!马道|配)"
    r"|\b(?P<english>(?:in|under|for|during) (?:the |all )?[a-z -]{2,30}? (?:cases?|conditions?|areas?|zones?))"
    r"|\b(?P<that>(?:that|which|whose|with) .*|(?:over|(?:more|less|higher|longer|wider|deeper) than|exceeding) \d.*)"
    r"|(?:当|对于|(?<![相绝面])对(?![称应接]))(?P<late>[^的]{2,20}?)(?:时|$)"
    r"|(?P<of_a_class>\bclass \d(?: or class \d)*)"
)


def _trimmed(text: str, start: int, end: int, label: str) -> Iterator[Tag]:
    found = re.fullmatch(
        r"(?:其中|其(?![余他它])|[ 、的且并但而]|同时|此[时外]|否则|上述"
        r"|(?:the|a|an|its|it|their|every|each|all|and|but)\b)*(.*?)[ 、的]*",
        text[start:end],
        re.DOTALL,
    )
    if found and found[1]:
        yield Tag(start + found.start(1), start + found.end(1), label)


def _conditions_within(text: str, start: int, end: int) -> list[Tag]:
    """The stretches of a subject that say when the rule holds."""
    subject, found = text[start:end], []
    qualifier = subject.partition("的")[0] if "的" in subject else ""
    if BEFORE.search(qualifier, 1) or re.search(r"\d[^级等类]{0,5}以[上下]$", qualifier):
        found.append(Tag(start, start + len(qualifier), "ARprop"))
    for match in _EMBEDDED.finditer(subject, found[0].end - start + 1 if found else 0):
        said = wording(match[match.lastgroup or 0])
        # 堤顶上 and 腹板内 only say where the subject is.
        is_a_case = any(role_of(choice) in ("project", "case") for choice in said.names("choice"))
        is_a_place = (
            match.lastgroup == "where" and said.things and not is_a_case and not re.match("修?建|位于", match[0])
        )
        if not is_a_place:
            found.append(Tag(start + match.start(), start + match.start() + len(match[0].removesuffix("的")), "ARprop"))
    for left, right, labels in vocabulary().words.find_longest_first("" if subject.isascii() else subject):
        chosen = [label.partition(":")[2] for label in labels if label.startswith("choice:")]
        # The 挡水 of 挡水部位 and the "extreme" of "extreme fibre" are no load cases.
        is_free = not any(tag.start < start + right and start + left < tag.end for tag in found)
        is_free &= not re.match("部位|建筑物|结构|高度|后|墙|单元", subject[right:])
        is_free &= not any(label.startswith("property:") for label in labels) or subject[right : right + 1] in (
            "下",
            "时",
        )
        if is_free and chosen and all(role_of(choice) in ("project", "case") for choice in chosen):
            place = re.match("(?:地基|基础|地区|区|组合|工况|情况|桥)?[上下中]?(?![游部])", subject[right:])
            found.append(Tag(start + left, start + right + (place.end() if place else 0), "ARprop"))
    return sorted(found)


def _ends(phrase: str, kind: str) -> list[tuple[int, int]]:
    found = vocabulary().words.find_longest_first(phrase)
    return [(word.start, word.end) for word in found if any(label.startswith(kind) for label in word.labels)]


def _start_of_property(phrase: str) -> int:
    """After the last 的 or thing that comes before the property's own word; the end if it has none."""
    if (whole := wording(phrase).head) is None:
        return len(phrase)
    words = _ends(phrase, "property:")
    head = words[-1][0] if words else max(len(phrase) - 2, 0)
    start = max(phrase.rfind("的", 0, head) + 1, *(end for _, end in _ends(phrase[:head], "thing:")), 0)
    own = wording(phrase[start:]).head
    return start if own and own.name == whole.name else 0


def _subject(text: str, start: int, end: int) -> Iterator[Tag]:
    conditions = _conditions_within(text, start, end)
    edges = [start, *(edge for tag in conditions for edge in tag[:2]), end]
    yield from conditions
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        phrase = text[left:right]
        if re.fullmatch(r"[ 、的和及或与中上下]*", phrase):
            continue
        if phrase.isascii():
            # A property that stands just before a condition would be taken for the condition's own.
            is_a_property = wording(phrase).head and not any(tag.start >= right for tag in conditions)
            yield from _trimmed(text, left, right, "prop" if is_a_property else "obj")
            continue
        cut = left + _start_of_property(phrase)
        outer = text.rfind("的", left, max(cut - 1, left))
        yield from _trimmed(text, left, outer, "sobj") if outer > 0 else ()
        yield from _trimmed(text, max(outer, left), cut, "obj")
        yield from _trimmed(text, cut, right, "prop")


def _value(text: str, start: int, end: int) -> Iterator[Tag]:
    """进水口水面宽度的5倍 is a multiple of another object's property."""
    if case := re.search(r" (?:in|under|for) (?:[a-z-]+ ){1,3}(?:cases?|conditions?|areas?)$", text[start:end]):
        end = start + case.start()
        yield Tag(end + 1, end + len(case[0]), "ARprop") if "each" not in case[0] else Tag(end, end, "ARprop")
    of = -1 if re.search("[、或]|之和", text[start:end]) else text.rfind("的", start, end)
    amounts = find_quantities(text[of + 1 : end]) if of > start else []
    if amounts and amounts[0].start <= 1 and amounts[0].quantity.dimension in ("times", "number"):
        yield from _trimmed(text, start, of, "Robj")
        start = of
    yield from _trimmed(text, start, end, "Rprop")


class PatternTagger:
    """Tags one statement: any conditions and topics, and then one requirement."""

    def tag(self, text: str) -> list[Tag]:
        """
        >>> text = "严寒地区,闸墩的抗冻等级不应低于F300"
        >>> [(text[start:end], label) for start, end, label in PatternTagger().tag(text)]
        [('严寒地区', 'ARprop'), ('闸墩', 'obj'), ('抗冻等级', 'prop'), ('不应低于', 'cmp'), ('F300', 'Rprop')]
        """
        text, tags = fold(text), list[Tag]()
        parts = list(segments(text))
        for start, end, _ in parts[:-1]:
            if (
                (when := text.find("当", start + 1, end)) > 0
                and text.endswith("时", start, end)
                and text[when - 1] not in "相适"
            ):
                tags += [] if "设" in text[when:end] else _subject(text, start, when)
                start = when
            is_compared = BEFORE.search(text, start, end) and not text[start:end].count("的")
            if (
                CONDITION.search(text[start:end])
                or is_compared
                or (PLACE.search(text[start:end]) and find_quantities(text[start:end]))
            ):
                tags += _trimmed(text, start, end, "ARprop")
            else:
                tags += _subject(text, start, end)
        for start, end, _ in parts[-1:]:
            tags += self._requirement(text, start, end)
        return sorted(tag for tag in tags if tag.start < tag.end)

    @staticmethod
    def _requirement(text: str, start: int, end: int) -> Iterator[Tag]:
        segment = text[start:end]
        modal = MODAL.search(segment) or RELAXATION.search(segment)
        found = list((_ENGLISH_COMPARISON if segment.isascii() else _COMPARISON).finditer(segment))
        comparison = next((c for c in found if modal and c.start() <= modal.start() < c.end()), None)
        comparison = comparison or next(iter(found), None) or _BARE_VERB.search(segment)
        if comparison is None:
            yield from _subject(text, start, end)
            return
        yield from _subject(text, start, start + comparison.start())
        yield Tag(start + comparison.start(), start + comparison.end(), "cmp")
        yield from _value(text, start + comparison.end(), end)


class TrainedTagger:
    """A model's tags where it is sure of every one, and otherwise the patterns'.

    One wrong tag can turn a rule round, and a model knows only the kind of standard that it was trained on.
    """

    def __init__(self, model: Reader | None) -> None:
        self._model, self._patterns = model, PatternTagger()

    def tag(self, text: str) -> Sequence[Tag]:
        tags = self._model.read_all([text])[0].tags if self._model else {}
        return tuple(tags) if min(tags.values(), default=0) >= _SURE else self._patterns.tag(text)
