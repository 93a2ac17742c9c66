"""Which method a document adopts, and which it only considered."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from headworks.graph.model import Evidence
from headworks.schemes.reading.draft import Mention
from headworks.schemes.reading.passages import Outline, Passage
from headworks.schemes.reading.phrases import names_in
from headworks.schemes.vocabulary import Method, key_of, methods, named, wordings
from headworks.text.folding import fold, is_chinese
from headworks.text.phrases import Phrase

_CLAUSE = re.compile(r"[^,;。:]+")
_TURN = re.compile(r"^ ?(?:故|因此|所以|因而|于是|现|最终|最后|改|经|so |therefore|instead)")
_OPTION = re.compile(r"方案 ?[一二三四五a-e1-5ⅠⅡⅢ甲乙丙]|[甲乙丙丁]案|option [a-e1-5]")
_FIELD = re.compile(r"(?:施工|架设|主要|选定|采用)(?:方法|工法|工艺|方案)$|^工法$|^(?:construction |erection )?method$")
# 采用冻结法施工: a method that no list holds
_UNLISTED = re.compile(
    r"(?:采用|选用|采取)“?([^,。;、“”]{2,14}?(?:工法|法|工艺))|(?:by|using) the ([a-z -]{3,40} method)"
)
_SEQUEL = re.compile(
    "^(?:但|然而|因|故|由于|it |this |both |however)|^[^，。]{0,30},?(?:该|此|二者|两者|均)|未予|withdrawn"
)
_NO_MODIFIER = re.compile("非|考虑|比较|研究|[主本该][桥梁墩]|方案")
# The 整体吊装 of 浮吊整体吊装
_REST_OF_NAME = re.compile(
    r"[^，。；、的须需要因]{0,6}?(?:法|吊装|现浇|悬[浇灌拼]|浇筑|拼装|架设|围堰|成孔|提升|拆除)"
    r"| (?:system|erection|construction)"
)
_VERDICT = re.compile("(?:故|最终|因此)?(?:[确选]定|推荐|作)为")
_POINTS = {"stated": 8, "titled": 5, "adopted": 4, "": 0.5, "elsewhere": -1, "considered": -2, "rejected": -4}
_ASIDE = re.compile("(?:先用|辅以|[0零][号#]块|边跨现浇段|直线段|起步|合龙段)[^,;]*$")
_FIRM = ("stated", "adopted")
_PLACED_BEFORE = ("而非", "而不是", "rather than", "instead of", "in place of")


@dataclass(frozen=True)
class _Claim:
    choice: Mention
    stance: str
    weight: float

    @property
    def points(self) -> float:
        return _POINTS[self.stance] * (self.weight if _POINTS[self.stance] > 0 else 1)


def _cues(text: str) -> list[tuple[Phrase, str]]:
    stances = ("rejected", "elsewhere", "considered", "adopted")
    found = wordings("words").find_longest_first(text)
    return [(phrase, stance) for phrase in found for stance in stances if stance in phrase.labels]


def _stance(text: str, phrase: Phrase, others: list[Phrase]) -> str:
    """What its own clause says of a method, or else what follows before another is named."""
    clauses = [found.span() for found in _CLAUSE.finditer(text)]
    start, end = next(((a, b) for a, b in clauses if a <= phrase.start < b), (0, len(text)))
    following = min((a for a, b in clauses for other in others if end <= a <= other.start < b), default=len(text))
    cues = _cues(text)
    own = [
        (p, s)
        for p, s in cues
        if start <= p.start < end and not (text[p.start : p.end] in _PLACED_BEFORE and p.start > phrase.start)
    ]
    leading = [(p, s) for p, s in own if p.end <= phrase.start]
    stances = {stance for _, stance in own}
    if (
        leading
        and leading[-1][1] == "adopted"
        and len(leading) > 1
        and re.match("改|最", text[leading[-1][0].start :])
        and not re.search("若|如|建议", text[start : phrase.start])
    ):
        return "adopted"
    part = text.rfind(";", 0, start) + 1
    after = [(p, s) for p, s in cues if end <= p.start < following]
    stop = text.find(";", end) if ";" in text[end:] else len(text)
    is_other_works = any(s == "elsewhere" for p, s in cues if start <= p.start < min(stop, following))
    if is_other_works or re.match(r" ?(?:[南北东西两]侧?)?引桥|the approach", text[start:]):
        return "elsewhere"
    if "rejected" in stances:
        return "rejected"
    is_firm = re.search("最终|最后|确定|决定|选定|故|因此|(?<![若如议])改[为用]|instead", text[start : phrase.start])
    is_thought = any(s == "considered" for p, s in cues if part <= p.start < end)
    if (
        not is_firm
        and any(s == "rejected" for _, s in after)
        and ("adopted" not in stances or is_thought or not leading)
    ):
        return "rejected"
    if (
        any(
            s == "rejected" and re.search("均|都|both", text[max(p.start - 12, 0) : p.start])
            for p, s in cues
            if p.start > end
        )
        and "adopted" not in stances
    ):
        return "rejected"
    if is_thought and not is_firm and not _TURN.match(text[start:]):
        return "considered"
    # A verdict may come last: 甲案…，中选; or 冲击钻：…，确定为本桥的工艺.
    is_chosen = any(s == "adopted" and p.end - p.start > 1 and len(text[p.end : following]) < 6 for p, s in after)
    is_chosen = is_chosen or bool(_VERDICT.match(text, following) or _VERDICT.search(text, end, following))
    return "adopted" if "adopted" in stances or is_chosen else ""


def _written(sentence: str, phrase: Phrase, method: str) -> str:
    """As the document names it, with its usual name if that is another: 钓鱼法（钢栈桥）."""
    start = next((n.start for n in names_in(sentence) if n.start <= phrase.start < n.start + len(n.text)), phrase.start)
    before = re.sub(r"^[\d.]+ ", "", sentence[start : phrase.start])
    is_a_modifier = (
        len(before) <= (24 if before.isascii() else 8) and not _NO_MODIFIER.search(before) and not _cues(before)
    )
    rest = _REST_OF_NAME.match(sentence, phrase.end)
    text = before * is_a_modifier + sentence[phrase.start : rest.end() if rest else phrase.end]
    usual = methods()[method].name.text("zh" if is_chinese(text) else "en")
    if re.search(".*".join(map(re.escape, usual)), fold(text)):
        return text
    return usual if fold(text) in usual else f"{text}（{usual}）" if is_chinese(text) else f"{text} ({usual})"


def _sentences(outline: Outline) -> Iterator[tuple[Passage, Evidence, str]]:
    """Each with the text that decides it: a table's whole row, or an option's heading with the paragraph below."""
    passages = outline.passages
    places = [passage.evidence.locator for passage in passages]
    keys = [(where.table, where.row) if where.table else n for n, where in enumerate(places)]
    rows = groupby(enumerate(passages), key=lambda pair: keys[pair[0]])
    for _, group in rows:
        own = list(group)
        for k, (n, passage) in enumerate(own):
            rest = ",".join(other.body[:200] for _, other in own[k + 1 : k + 12])
            if passage.is_heading and _OPTION.search(fold(passage.body)) and n + 1 < len(passages):
                rest = passages[n + 1].body[:600].replace("。", ",")
            sentences = list(passage.sentences(whole=True))
            for sentence, after in zip(sentences, [*sentences[1:], None], strict=False):
                # "It was rejected." speaks of the sentence before.
                is_sequel = after and not named("methods").find(after.quote) and _SEQUEL.search(fold(after.quote))
                yield (
                    passage,
                    sentence,
                    ",".join(
                        filter(None, (sentence.quote.rstrip("。."), after.quote if after and is_sequel else rest))
                    ),
                )


def _mentions(outline: Outline) -> Iterator[_Claim]:
    chosen = {
        option
        for p in outline.passages
        for option in re.findall(
            rf"(?:(?<![不未予])(?:采用|选用|推荐|选定|选择)|adopt|select)\w{{0,2}} ?({_OPTION.pattern})", fold(p.body)
        )
    }
    for passage, sentence, text in _sentences(outline):
        folded, found = fold(text), named("methods").find_longest_first(text)
        for phrase in (phrase for phrase in found if phrase.end <= len(sentence.quote)):
            key = min(phrase.labels)
            stance = _stance(folded, phrase, [other for other in found if key not in other.labels])
            options = _OPTION.findall(f"{fold(passage.label)} {folded[: phrase.start]}")
            if options and chosen:
                stance = "adopted" if options[-1] in chosen else "rejected"
            if _FIELD.search(fold(passage.label)) and stance in ("", "adopted") and len(text) < 40:
                stance = "stated"
            weight = 1.5 if "method" in passage.topics else 1 if passage.topics <= {"overview"} else 0.3
            # 塔区梁段先用浮吊… is a means to the method, and not the method.
            weight *= 0.5 if _ASIDE.search(folded[: phrase.start]) else 1
            is_faint = stance == "adopted" and not any(s == "adopted" and p.end - p.start > 1 for p, s in _cues(folded))
            yield _Claim(
                Mention(_written(sentence.quote, phrase, key), sentence, key=key),
                stance,
                weight * (0.6 if is_faint else 1),
            )


def _unlisted(outline: Outline) -> Mention | None:
    for passage in (*outline.about("method"), *outline.about("overview")):
        if _FIELD.search(fold(passage.label)) and len(passage.body) < 30:
            return Mention(passage.body.strip("。. "), passage.evidence)
        for sentence in passage.sentences():
            found = _UNLISTED.search(fold(sentence.quote))
            if found and {stance for _, stance in _cues(sentence.quote[: found.end() + 20])} <= {"adopted"}:
                return Mention(sentence.quote[slice(*found.span(found.lastindex or 0))], sentence)
    return None


def _titled(title: Evidence) -> Iterator[_Claim]:
    for phrase in named("methods").find_longest_first(title.quote):
        key, words = min(phrase.labels), title.quote[phrase.start : phrase.end]
        yield _Claim(Mention(_written(words, phrase.shifted(-phrase.start), key), title, key=key), "titled", 1)


def _claims(outline: Outline) -> list[_Claim]:
    claims = list(_mentions(outline))
    if outline.title and re.search("引桥|approach", fold(outline.title.quote)):
        # This document is the approach's own.
        own = [claim for claim in claims if claim.stance == "elsewhere" and "引桥" in claim.choice.evidence.quote[:6]]
        claims = [replace(claim, stance="adopted") if claim in own else claim for claim in claims]
    # 满堂支架 may be rejected, and another kind of falsework then adopted.
    last = {c.choice.key: c.stance for c in claims if c.stance not in ("", "elsewhere") and c.weight >= 1}
    claims = [claim for claim in claims if claim.points > 0 or last.get(claim.choice.key) not in _FIRM]
    return claims + list(_titled(outline.title) if outline.title else ())


def _score(method: Method, claims: list[_Claim], part: str) -> float:
    """Each stance counts once, at its strongest, and bare mentions only up to a point."""
    strongest = {claim.stance: claim.points for claim in sorted(claims, key=lambda claim: claim.points) if claim.stance}
    earned = [*strongest.values(), min(sum(claim.points for claim in claims if not claim.stance), 2.5)]
    total = sum(points * (0.6 if method.serves and points > 0 else 1) for points in earned)
    return total * (1.3 if method.part == part else 1)


def read_method(outline: Outline) -> tuple[Mention | None, list[Mention]]:
    """The adopted method, if one can be told, and the rejected ones."""
    by_method: dict[str, list[_Claim]] = defaultdict(list)
    for claim in _claims(outline):
        by_method[claim.choice.key].append(claim)
    part = key_of("parts", outline.title.quote) if outline.title else ""
    scores = {key: _score(methods()[key], claims, part) for key, claims in by_method.items()}
    against = (
        [c.choice for c in by_method[key] if c.stance in ("rejected", "considered")]
        for key in scores
        if scores[key] <= 0
    )
    rejected = list({mentions[0].name: mentions[0] for mentions in against if mentions}.values())
    winner = max(scores, key=lambda key: scores[key], default="")
    unlisted = _unlisted(outline) if scores.get(winner, 0) < 2 else None
    if unlisted or scores.get(winner, 0) <= 0:
        return unlisted, rejected
    return max(by_method[winner], key=lambda claim: (claim.stance in _FIRM, claim.points)).choice, rejected
