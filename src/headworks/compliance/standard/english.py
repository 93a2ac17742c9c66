"""English sentences, rewritten so that each limit has a statement of its own with its condition in front."""

import re

from headworks.text.numerals import ENGLISH_NUMBERS

_PARTS = "third quarter fifth sixth seventh eighth ninth tenth eleventh twelfth"
_FRACTIONS = {word: n for n, word in enumerate(_PARTS.split(), 3)} | {"half": 2, "fifteenth": 15, "twentieth": 20}
_THAN = r"(?:not? \w+ than|at least|at most)"
_REWRITES = (
    (r"^neither (.+?) nor (?:the )?(.+?) (shall|should|must)\b", r"\1 and \2 \3 not"),
    (r"^neither (.+?) (shall|should|must)\b", r"\1 \2 not"),
    (r"^(.+?), (?:where|if) (?:used|provided|fitted|installed), (shall|should|must)", r"where \1 is used, \1 \2"),
    (r"\bnot (?:fall|drop) below\b", "not be less than"),
    (r"\b(?:be no|not be) (?:closer|nearer) than (.+?) to\b", r"be at least \1 distance from"),
    (r"\b(shall|should|must) (?:extend|penetrate) (at least \S+ [a-z]+) into\b", r"\1 be \2 deep into"),
    (r"\bbe from (?=\d)", "be "),
    (r"^((?:for|where|if|when|on|in) [^,]+?) ((?:it|they) (?:shall|should|must))\b", r"\1, \2"),
    (r"\b(shall|should|must) not be planted or \w+", r"\1 not be planted"),
    (r"^(.+?) (shall|should|must) not be (?:placed|laid|built) directly on (.+)", r"\3 \2 not be used"),
    (r"^no (.+?) (shall|should|must)\b", r"\1 \2 not"),
    (r"not less than (\d\S*(?: [a-z/]+)?),? (?:and not?|nor|or) more than", r"between \1 and"),
    (r"\bin no case\b", "not"),
    (
        r"\b(shall|should|must)( not)? (?:lie|stand|remain|fall"
        r"|be (?:set|kept|located))\b(?= (?:at least|between|no|within))",
        r"\1\2 be",
    ),
    (r"\b(shall|should|must) reach\b", r"\1 be at least"),
    (r"\bthe ((?:\w+ ){1,3})divided by (\d+)", r"1/\2 of the \1"),
    (r", increased to\b", ", or"),
    (r"\bup to and including\b", "up to"),
    (r"\bclass(?:es)? (\d)(?:,| or| and) (?:class )?(\d)\b", r"class \1 or class \2"),
    (r"\b(low|significant) or (significant|high) hazard", r"\1 hazard or \2 hazard"),
    (rf"\b(shall|should|must) be ([^,]+), and (the [a-z ]+?) ({_THAN})", r"\1 be \2; \3 \1 be \4"),
)
_FRACTION = re.compile(rf"\b(one|two|three)[ -]({'|'.join(_FRACTIONS)})s?\b")
_MODAL = re.compile(r"\b(?:shall|should|must)\b")
# The limit is the first number after the modal word; what follows it may be its condition.
_NEXT_LIMIT = re.compile(rf"(?:,? (?:and|or|but)|,) (?P<than>{_THAN} )?(?=\d)")
_ITS_CONDITION = re.compile(
    r" (?=(?:where|when|if|unless|for(?! each)|with|beside|beneath"
    r"|under|in(?! diameter| length| height)|on|elsewhere|otherwise)\b)"
)
_OTHERWISE = re.compile(r"elsewhere|otherwise|where (?:it|they) (?:(?:is|are) \w+|do(?:es)? not)$|in (?:all )?other")


def _branch(stem: str, text: str, earlier: str) -> str:
    limit, *condition = _ITS_CONDITION.split(text, maxsplit=1)
    base = re.search(r"(?:above|below) (.+)", _ITS_CONDITION.split(earlier, maxsplit=1)[0])
    limit = re.sub(r"(?<=above |below )it$", base[1], limit) if base else limit
    if not condition:
        return stem + limit
    when = re.sub("^(?:beside|beneath|with|under)", "where", condition[0])
    return f"{'in other cases' if _OTHERWISE.match(when) else when}, {stem}{limit}"


def plain(sentence: str) -> str:
    """
    >>> plain("the width shall be at least 3 m, or 5 m where it carries a road")
    'the width shall be at least 3 m; where it carries a road, the width shall be at least 5 m'
    """
    sentence = _FRACTION.sub(lambda found: f"{ENGLISH_NUMBERS[found[1]]}/{_FRACTIONS[found[2]]}", sentence)
    for pattern, replacement in _REWRITES:
        sentence = re.sub(pattern, replacement, sentence)
    modal = _MODAL.search(sentence)
    number = re.compile(r"(?<![a-z\d.])\d").search(sentence, modal.end()) if modal else None
    if not modal or not number or _MODAL.search(sentence, modal.end()) or re.search("between|table|sum of", sentence):
        return sentence
    stem, cuts = sentence[: number.start()], list(_NEXT_LIMIT.finditer(sentence, number.start()))
    starts, ends = [number.start(), *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(sentence)]
    texts = [sentence[start:end] for start, end in zip(starts, ends, strict=True)]
    if not cuts or not any(map(_ITS_CONDITION.search, texts)):
        return sentence
    stems = [stem, *(re.sub(rf"{_THAN} $", cut["than"], stem) if cut["than"] else stem for cut in cuts)]
    return "; ".join(_branch(own, text, texts[0]) for own, text in zip(stems, texts, strict=True))
