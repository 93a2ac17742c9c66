"""A criterion's words as a condition."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from headworks.conditions.logic import AllOf, AnyOf, Condition
from headworks.emergency.response.amounts import Amount, amounts_in, plain
from headworks.emergency.response.leaves import EVENTS, Described, Measured, Reached
from headworks.emergency.response.measures import EXTENTS, measured
from headworks.emergency.response.steps import (
    Step,
    declared_grade,
    hours_ahead,
    steps_in,
    waters_in,
    with_colours,
    works_in,
)
from headworks.emergency.response.vocabulary import content_words, name_of
from headworks.text.folding import fold, is_chinese
from headworks.text.quantities import Quantity, decimal

LONGEST_SENTENCE = 600
# 接近20年一遇 is taken as nine tenths of it.
_NEARLY = Fraction(9, 10)
_ASIDE = re.compile(r"\((?![不含][^)]{0,12}\)|[12一二ⅠⅡ]\))[^()]*\)")
_COUNTS_TOO = re.compile(r"\((?:含|包括)?(失踪|失联|中毒)[^)]{0,6}\)|\((?:含|包括)(?!本数|\d)[^\d)]+\)")
_OR = re.compile(r"或者?是?(?!以上|以下)|\bor\b(?! (?:more|fewer|less))")
_AND = re.compile(r",|(?<!,)(?:并且|且|同时(?=[^发出]))| and (?=\d|the|an? )")
_ANY_STORM = re.compile("热带气旋|[因受]台风|^.?(?<![强])台风(?:造成|导致|引发)")
_OPEN_ENDED = re.compile("其他(?:需要|应当?|认为|情[况形])|认为需要|需要启动|any other|见附")


class Endpoints(NamedTuple):
    """What a plan says of its own 以下 and 以上."""

    below_includes: bool = False
    above_includes: bool = True


def _paired(text: str, amounts: list[Amount]) -> list[Amount]:
    """10人以上、30人以下 as one range. In 30万间或10万户以上, the first takes the second's word."""
    for at in reversed(range(len(amounts) - 1)):
        if amounts[at].operator == "=" and text[amounts[at].end : amounts[at + 1].start] == "或":
            amounts[at] = replace(amounts[at], operator=amounts[at + 1].operator)
    kept: list[Amount] = []
    for amount in amounts:
        alike = (
            n
            for n in reversed(range(len(kept)))
            if amount.dimension in (kept[n].dimension, "bare") or kept[n].dimension == "bare"
        )
        n = next(alike, None)
        is_a_top = (
            amount.operator in ("<", "≤") and n is not None and kept[n].operator in ("≥", ">", "=") and not kept[n].high
        )
        if n is not None and is_a_top and amount.start - kept[-1].end < 5 and kept[n].value < amount.value:
            dimension, unit = (
                (amount if kept[n].dimension == "bare" else kept[n]).dimension,
                (amount if kept[n].dimension == "bare" else kept[n]).unit,
            )
            kept[n] = replace(kept[n], high=amount.value, says_high=amount.says_high, dimension=dimension, unit=unit)
            kept[-1] = replace(kept[-1], end=amount.end)
        else:
            kept.append(amount)
    return kept


class _Piece(NamedTuple):
    """The words between two 或 or two commas."""

    text: str
    amounts: list[tuple[Amount, frozenset[str]]]
    steps: list[Step]

    @property
    def says_something(self) -> bool:
        return any(a.dimension not in EXTENTS for a, _ in self.amounts) or any(s.scale in EVENTS for s in self.steps)

    @property
    def names_works(self) -> bool:
        return any(step.scale in ("size", "river") for step in self.steps)

    @property
    def is_a_clause(self) -> bool:
        return (
            len(self.text) > 7
            and re.search("造成|发生|出现|导致", self.text) is not None
            and not self.text.endswith("死亡")
        )


class _Reader:
    def __init__(self, text: str, endpoints: Endpoints) -> None:
        # In 直辖市电网：…，或…, the label is that of every alternative.
        label = re.match(r"[^:,\d]{2,14}:|[^:,\d]{1,12}电网", text)
        self._label, text = (
            (label[0], text[label.end() :])
            if label and all(s.scale == "tier" for s in steps_in(label[0]))
            else ("", text)
        )
        self._text, self._language = text, "zh" if is_chinese(text) else "en"
        self._amounts = list(measured(text, _paired(text, list(amounts_in(text, **endpoints._asdict())))))
        steps = [step for step in steps_in(text) if not step.is_denied and step.scale != "grade"]
        # Beside a number or another event, 洪涝灾害 and 强降雨 only set the scene.
        scene = [step for step in steps if (step.scale, step.rank) in (("waterlogging", 0), ("rain", 1))]
        scene += [
            step
            for step in steps
            if step.scale == "cyclone" and _ANY_STORM.search(text[max(step.start - 1, 0) : step.end + 2])
        ]
        has_more = any(s.scale in EVENTS for s in steps if s not in scene) or any(
            a.dimension not in EXTENTS for a, _ in self._amounts
        )
        self._steps = [step for step in steps if not (has_more and step in scene) and not self._is_restated(step)]

    def _is_restated(self, step: Step) -> bool:
        """In 10000立方米每秒以上的大洪水, the number is the criterion."""
        dimensions = {"flood": ("flow", "period"), "cyclone": ("magnitude", "rooms", "people")}.get(step.scale, ())
        between = (
            self._text[min(a.end, step.end) : max(a.start, step.start)]
            for a, _ in self._amounts
            if a.dimension in dimensions
        )
        return any(not re.search("[,或]", text) for text in between)

    def _piece(self, start: int, end: int) -> _Piece:
        amounts = [pair for pair in self._amounts if start <= pair[0].start < end]
        return _Piece(self._text[start:end], amounts, [step for step in self._steps if start <= step.start < end])

    def _cut(self, pattern: re.Pattern[str], start: int, end: int) -> list[tuple[int, int]]:
        found = pattern.finditer(self._text, start, end)
        cuts = [cut for cut in found if not any(a.start < cut.start() < a.end for a, _ in self._amounts)]
        return list(zip([start, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), end], strict=True))

    def _choices(self, start: int, end: int) -> list[_Piece]:
        """长江或淮河发生… and 中毒或重伤 are not two choices: a piece that says nothing joins its neighbour."""
        spans: list[tuple[int, int]] = []
        for span in self._cut(_OR, start, end):
            piece, before = self._piece(*span), self._piece(*spans[-1]) if spans else None
            is_open = before and not before.says_something and not before.names_works and not before.is_a_clause
            is_a_tail = span[1] == end and not piece.says_something and not piece.is_a_clause
            spans[-1:] = [(spans[-1][0], span[1])] if spans and (is_open or is_a_tail) else [*spans[-1:], span]
        pieces = [self._piece(*span) for span in spans]
        # In 干流堤防或中型水库出现险情, the first has what befalls the second.
        for n in reversed(range(len(pieces) - 1)):
            if pieces[n].names_works and not pieces[n].says_something:
                works = works_in(pieces[n].text)
                events = [s._replace(subject=works or s.subject) for s in pieces[n + 1].steps if s.scale in EVENTS]
                amounts = [pair for pair in pieces[n + 1].amounts if pair[0].dimension not in EXTENTS]
                pieces[n] = _Piece(pieces[n].text, pieces[n].amounts + amounts, pieces[n].steps + events)
        return pieces

    def _measured(self, amount: Amount, keys: frozenset[str], piece: _Piece, words: frozenset[str]) -> Measured:
        named = [name_of("measures", key).text(self._language) for key in sorted(keys)]  # type: ignore[arg-type]
        name = "+".join(named) or self._label + piece.text.strip()
        operator, limit = amount.operator, amount.quantity(amount.value)
        if operator == "=":
            operator = "<" if re.search("低于|小于|不足", self._text[max(amount.start - 12, 0) : amount.start]) else "≥"
        elif self._text.endswith("接近", 0, amount.start):
            operator, limit = "≥", limit.times(_NEARLY)
        unit = amount.unit.unit
        bound = decimal(limit.value / amount.unit.value) + " " * (unit.isascii() and unit.isalpha()) + unit
        ends = amount.high, amount.says_low, amount.says_high
        return Measured(name, operator, limit, keys, words, waters_in(piece.text), *ends, bound)

    def _leaves(self, piece: _Piece, before: _Piece | None, context: frozenset[str]) -> Iterator[Condition]:
        """A choice with no subject of its own has that of the one before: 大型水库出现险情或垮坝."""
        words, steps, text = content_words(piece.text) | context, piece.steps, piece.text
        if before and all(step.scale in EVENTS for step in steps) and len(re.sub(r"[\d.~%]+", "", text)) < 7:
            steps, text = [*(s for s in before.steps if s.scale not in EVENTS), *steps], f"{before.text}或{text}"
            words |= content_words(before.text)
        extents = []
        for amount, keys in piece.amounts:
            is_bare = before and not keys and amount.dimension == "people" and text != piece.text
            leaf = self._measured(
                amount, before.amounts[0][1] if before and before.amounts and is_bare else keys, piece, words
            )
            if amount.dimension not in EXTENTS and not (amount.dimension == "count" and amount.value == 1 and steps):
                yield leaf
            elif amount.value > 1:
                extents.append(leaf)
        yield from [AnyOf(tuple(extents))] if len(extents) > 1 and "或" in text else extents
        if "同时" in text and len(waters_in(text)) > 1 and not extents:
            yield Measured(text, "≥", Quantity(Fraction(2), "rivers"), bound="2")
        for scale in dict.fromkeys(step.scale for step in steps):
            own = [step for step in steps if step.scale == scale]
            # Of 小型 and 中型 either will do. 强台风及以上的热带气旋 names its class first.
            step = own[0] if scale == "cyclone" else min(own, key=lambda step: step.rank)
            is_key = (
                scale == "danger"
                and bool(re.search("重[点要](?:防洪)?(?:[大中小]|堤|河段)", text))
                and not re.search("一般|[及和、]重", text)
            )
            name = self._text[step.start : step.end] if step.scale not in EVENTS else piece.text.strip()
            # 大型水库及重点中型水库 is either.
            if scale == "size" and len(own) > 1 and re.search("[及和、]重[点要]", text):
                sizes = (
                    Reached(self._text[s.start : s.end], scale=scale, rank=s.rank, words=words, is_key=s is step)
                    for s in own
                )
                yield AnyOf(tuple(sizes))
            elif scale != "tier" or not piece.says_something:
                yield Reached(
                    name,
                    scale=scale,
                    rank=step.rank,
                    subject=step.subject,
                    words=words,
                    waters=waters_in(text),
                    is_key=is_key,
                    within=hours_ahead(text) if scale == "cyclone" else None,
                )

    def _alternative(self, clauses: list[tuple[int, int]]) -> Condition | None:
        text = self._text[clauses[0][0] : clauses[-1][1]]
        silent = [span for span in clauses if not self._piece(*span).says_something]
        context = content_words(self._label).union(*(content_words(self._text[slice(*span)]) for span in silent))
        if len(silent) == len(clauses):
            leaves = list(self._leaves(self._piece(clauses[0][0], clauses[-1][1]), None, context))
            tiers = [leaf for leaf in leaves if isinstance(leaf, Reached) and leaf.scale == "tier"]
            has_extent = any(isinstance(leaf, Measured) for leaf in leaves)
            said = self._text[slice(*clauses[-1])] if re.match("造成|导致", self._text[clauses[-1][0] :]) else text
            own = Described(self._label + text.strip(), words=content_words(self._label + said))
            return AllOf((own, *(leaf for leaf in leaves if not (has_extent and leaf in tiers)))) if own.words else None
        # In 大型水库发生洪水，库水位超过设计洪水位, the size is the reservoir's throughout.
        sizes = [step for span in silent for step in self._piece(*span).steps if step.scale == "size"][:1]
        parts: list[Condition] = [
            Reached(self._text[s.start : s.end], scale="size", rank=s.rank) for s in sizes if s.start < clauses[0][1]
        ]
        for piece in (self._piece(*span) for span in silent):
            extents = [
                self._measured(a, keys, piece, context)
                for a, keys in piece.amounts
                if a.value > 1 and a.operator[0] not in "<≤"
            ]
            parts += [AnyOf(tuple(extents))] if extents else []
        for span in (span for span in clauses if span not in silent):
            pieces = self._choices(*span)
            choices = [
                AllOf(tuple(self._leaves(piece, before, context)))
                if piece.says_something
                else Described(piece.text, words=content_words(piece.text))
                for before, piece in zip([None, *pieces], pieces, strict=False)
            ]
            parts.append(choices[0] if len(choices) == 1 else AnyOf(tuple(choices)))
        return AllOf(tuple(parts))

    def _is_a_rival(self, clause: _Piece, earlier: _Piece) -> bool:
        """A bare comma means "or" between clauses that give one measure twice, or name different rivers."""
        kinds = [
            {(a.dimension, keys) for a, keys in piece.amounts if a.dimension not in EXTENTS}
            for piece in (clause, earlier)
        ]
        waters = [waters_in(piece.text) for piece in (clause, earlier)]
        is_elsewhere = (
            all(waters) and waters[0].isdisjoint(waters[1]) and clause.says_something and earlier.says_something
        )
        return bool(kinds[0] & kinds[1]) or is_elsewhere

    def alternatives(self) -> Iterator[Condition]:
        groups: list[list[tuple[int, int]]] = []
        for start, end in self._cut(_AND, 0, len(self._text)):
            opening = _OR.match(self._text, start + self._text.startswith(" ", start))
            is_joined = re.match("并|且|同时| and", self._text[start:]) or not self._text.endswith(",", 0, start)
            earlier = self._piece(groups[-1][0][0], groups[-1][-1][1]) if groups else None
            if earlier is None or opening or (not is_joined and self._is_a_rival(self._piece(start, end), earlier)):
                groups.append([])
            groups[-1].append((opening.end() if opening else start, end))
        yield from filter(None, map(self._alternative, groups))


def condition_of(text: str, endpoints: Endpoints) -> AnyOf:
    """With no parts if it is left to a person's judgement, or was not understood."""
    if len(text) > 5 * LONGEST_SENTENCE:
        return AnyOf(())
    # A table gives the unit once, in its header: 转移人口(万人) 2~8
    text = re.sub(r"\(([万亿]?[^()\d含]{1,6})\) ((?:[^\d]{0,3}[\d.]+)+)", r" \2\1", fold(text))
    text = re.sub(r"(?<=\d)\(含\)([~至][\d.]+)([万亿])", r"\2(含)\1\2", text)
    text = re.sub(r"(?<=\d)年(?!一遇)", "年一遇", text) if "重现期" in text else text
    text = _ASIDE.sub("", _COUNTS_TOO.sub(lambda found: f"和{found[1]}" if found[1] else "", with_colours(plain(text))))
    # 重大险情，可能垮坝 asks for no more than its first words do.
    text = re.sub("(?<=重大险情),?(?:存在|可能|有)[^,;或]{0,6}(?:[垮溃][坝堤]|决口)(?:的?危险)?", "", text)
    text = re.sub("(?:达到|等于)或者?(?:超过|大于|高于)", "达到", text)
    text = re.sub(r"([市县])(?:数量?|个数)? ?(\d[\d~至]*个(?:[及或]?以上)?)", r" \2\1", text)
    text = re.sub(r"(\d+)([个座条])([及或]?以上)(?:\(含[^)]*\))?", r"\1\3\2", text)
    text = re.sub(r"(\d+[及或]?以上)[个座条]?的?(?=(?:设区|地级|县|市|省))", r"\1个", text)
    text = re.sub(
        "([蓝黄橙]色|[较严]重|较大|中度|重大)[或、至](?:[黄橙红]色|严重|特大|特别重大|重大)(?=预警|警报|干旱|洪|险情)",
        r"\1",
        text,
    )
    if grade := declared_grade(text):
        return AnyOf((Reached(text, scale=grade.scale, rank=grade.rank),))
    parts = [
        part.strip(" .")
        for part in re.split("[;。]", text)
        if 0 < len(part.strip()) <= LONGEST_SENTENCE and not _OPEN_ENDED.search(part)
    ]
    return AnyOf(tuple(choice for part in parts for choice in _Reader(part, endpoints).alternatives()))
