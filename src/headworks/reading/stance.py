"""How a writer stands to what some words say. The trained reader tells which it is, unless the form is plain."""

import re
from collections.abc import Collection, Iterator
from typing import Literal, get_args

from headworks.reading.sentences import clauses, sentences
from headworks.text.folding import fold
from headworks.text.similarity import units

Stance = Literal["stated", "denied", "forecast", "supposed", "lifted", "corrected", "quoted", "past"]
"""`corrected` is the part that was withdrawn, and `quoted` is hearsay. Only what is `stated` is a fact."""

STANCES: tuple[Stance, ...] = get_args(Stance)

# [未见]渗水、裂缝; 渗水、裂缝[均未发现]. In 并非无, 不无 and 无法, the word denies nothing.
_BEFORE = re.compile(
    r"(?<![非不有是])(?:(?:未曾?|没有?|不曾)(?:见|发现|发生|出现|受)?|不存在|不涉及|不(?!但|仅|停|断|少|是)|无(?![法数人故端])|零)"
    r"|\bno (?:signs? of )?"
)
_AFTER = re.compile(r"(?:这些)?(?:均|都|统统)(?:未见|未发现|未出现|没有|没发现|没出现|不存在|无)$")
_BETWEEN_ITEMS = re.compile(r"[、及和或与]| or ")
# What may follow the last item and add nothing to it
_TAIL = re.compile(r"等?(?:现象|情况|迹象|痕迹|问题)?(?:发生|出现| ?(?:seen|found|observed))?[\W_]*$")
# 无裂缝[有]管涌, 演练时[发现]闸门卡住; and the words that make a finding no more than a case in point
_ASSERTS = re.compile(r"(?:(?<![没木未无不也否会])有了?|但是?|\bbut )$|(?<![没未有])发现[^无没未不]*$")
_SUPPOSES = re.compile("如|若|万一|一旦|假|要是|是否|有没有|有无|模拟|科目|防止|以防")
# Any word that may deny, however loosely; and any that calls something fine.
_NEGATIVE = re.compile(
    r"(?:[不无没未木否非零误假谣]|排除|虚惊)(?:[见有]|发现)?|n't"
    r"|\b(?:no|not|never|none|nothing|nil|without|free|neither|nor|zero|false|wrong|mistaken|ruled out)\b ?"
)
_FINE = re.compile(r"正常|完好|良好|干燥|合格|[:：] ?0|\b(?:normal|fine|ok|good|dry|clear|sound|intact)\b")
_HEARSAY = re.compile(
    "网传|传言|传闻|据传|谣传|rumou?r|.{0,6}(?:网上|外面|那边|群里|都在|到处)(?:传(?![真染达来到])|有人?说)"
)
_TURNS = re.compile(r"[但却只有仍又的]|\b(?:but|except|only|yet|and)\b")
_LONGEST_ITEM, _LONGEST_PART = 10, 2


def has_a_denial(text: str) -> bool:
    return _BEFORE.search(fold(text)) is not None


def without_tail(text: str) -> str:
    return _TAIL.sub("", text)


def _is_a_list(text: str, start: int, end: int, names: Collection[tuple[int, int]]) -> bool:
    """Whether a stretch is a list of short items that ends with a known name.

    An item has at most a part's name before its own, and no word that turns the sense, as in 无裂缝但有渗水.
    """
    cuts = [start, *(at for found in _BETWEEN_ITEMS.finditer(text, start, end) for at in found.span()), end]
    for left, right in zip(cuts[::2], cuts[1::2], strict=True):
        starts = sorted(first for first, last in names if left <= first and last <= right)
        is_one = not starts or (starts[0] - left <= _LONGEST_PART and not _TURNS.search(text, left, right))
        if not is_one or not 0 < len(units(text[left:right])) <= _LONGEST_ITEM:
            return False
    return any(last == end for _, last in names)


def plain_denials(text: str, names: Collection[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Yield each denial of a list of these named things that runs to the end of its clause.

    >>> list(plain_denials("未见渗水、裂缝，未见渗水的来源", [(2, 4), (5, 7), (10, 12)]))
    [(0, 7)]
    """
    folded, ends = fold(text), {end for _, end in names}
    found = clauses(text)
    for previous, clause in zip((None, *found), found, strict=False):
        end = clause.start + len(without_tail(folded[clause.start : clause.end]))
        if after := _AFTER.search(folded, clause.start, end):
            if after.start() in ends:
                yield clause.start, end
            elif after.start() == clause.start and previous and "、" in previous.text:
                # 渗水、裂缝逐项排查，均未见
                yield previous.start, end
        elif before := _BEFORE.search(folded, clause.start, end):
            # The 不 of 关不上 is part of a trouble's name, and so is whatever is named before the denial.
            is_first = not any(clause.start <= start <= before.start() for start, _ in names)
            is_next_to_it = before[0] not in ("不", "没", "零") or any(start == before.end() for start, _ in names)
            if is_first and is_next_to_it and _is_a_list(folded, before.end(), end, names):
                yield before.start(), end


def plain_assertions(text: str, names: Collection[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Yield those of these named things that their clause says outright are there."""
    folded = fold(text)
    for clause in clauses(text):
        for start, end in (name for name in names if clause.start <= name[0] < clause.end):
            if asserts := _ASSERTS.search(folded, clause.start, start):
                # 未发现有渗水 is a denial, and 若有渗水 a supposition.
                lead = folded[clause.start : asserts.start()]
                is_denied = asserts[0].startswith("有") and lead.endswith(("见", "发现", "到"))
                if not is_denied and not _SUPPOSES.search(lead):
                    yield start, end


def with_nothing_to_deny_them(
    text: str, denied: Collection[tuple[int, int]], names: Collection[int]
) -> Iterator[tuple[int, int]]:
    """Yield the stretches that were read as denied, but that no word denies. `names` are where named things start.

    A later denial may be an answer, unless it leads to a name of its own.

    >>> list(with_nothing_to_deny_them("Seepage. No cracks. Slides? None.", [(0, 7), (9, 18), (20, 26)], [0, 12, 20]))
    [(0, 7)]
    """
    folded, found, ends = fold(text), sentences(text), [clause.end for clause in clauses(text)]
    for sentence, following in zip(found, (*found[1:], *found[-1:]), strict=True):
        for start, end in (span for span in denied if sentence.start <= span[0] < sentence.end):
            clause_end = next((own for own in ends if own >= end), end)
            later = (own for own in _NEGATIVE.finditer(folded, clause_end, following.end) if own.end() not in names)
            is_fine = _FINE.search(folded, sentence.start, clause_end)
            if not (is_fine or _NEGATIVE.search(folded, sentence.start, clause_end) or any(later)):
                yield start, end


def plain_hearsay(text: str) -> Iterator[tuple[int, int]]:
    """Yield the clauses that open by calling themselves a rumour.

    >>> list(plain_hearsay("死亡4人，网传失踪60人"))
    [(5, 12)]
    """
    return (clause[:2] for clause in clauses(text) if _HEARSAY.match(fold(clause.text)))
