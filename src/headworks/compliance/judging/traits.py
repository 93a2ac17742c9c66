"""What sort of condition a trait is, and whether one value's own words meet it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from headworks.compliance.judging.mentions import PLAIN, fit_of_words
from headworks.compliance.judging.phrases import coverage, keys_of, parts_of
from headworks.compliance.sheet.entries import Entry, Value
from headworks.compliance.standard.preconditions import is_a_threshold_in_words
from headworks.compliance.terms import PART_AXIS, Wording, role_of, share, vocabulary, wording
from headworks.conditions.logic import Trait, Truth
from headworks.reading.numbers import find_quantities
from headworks.text.quantities import CLASSES, Quantity

_CASE_AXIS = re.compile(r"组合|工况|情况|运用条件|case|condition")
# 特殊要求 and 基本烈度 only begin like load combinations.
_NO_COMBINATION = re.compile(r"(?:特殊|基本)(?!组合|荷载|作用|工况|运用|情况|条件|[或和、及])[一-鿿]")
# What a trait says is there; the words before only say where.
_VERB = re.compile(
    r"(?:不|未)?(?:设有|设置|配有|采用|兼作|穿越|跨越|位于|存在|承担|[设为有])(?![计施备防])"
    r"|\b(?:near|passes through|founded on|there (?:is|are)|carries|crosses|spans|has|exposed to)\b"
)
_EMPTY_VERB = re.compile(
    r"^(不|未)?(?:设有|设置|配有|兼作|位于|存在|承担|穿越|跨越|near|passes through|carries|crosses|spans)"
)
_HALF, _MOSTLY = 0.5, 0.75


class Keyed(NamedTuple):
    quantity: Quantity
    words: str


def grades_among(value: Value) -> Iterator[Keyed]:
    """Yield the grades that a value's keys or qualifiers name: the 2级 of a column headed 主坝（2级）."""
    for words in (*value.qualifiers, *value.owners, value.case):
        yield from (Keyed(own.quantity, words) for own in find_quantities(words) if own.quantity.dimension in CLASSES)


@lru_cache(maxsize=1 << 12)
def core(trait: Trait) -> Wording:
    """Return the 滤层 of 渗流出口设有滤层."""
    text = re.sub(r"\b(?:is|are) (?:used|installed|present|provided)\b", "", wording(trait.name).text)
    verbs = list(_VERB.finditer(text))
    kept = text[verbs[-1].start() :] if verbs and wording(text[verbs[-1].end() :]).terms else text
    return wording(_EMPTY_VERB.sub(r"\1", kept))


@lru_cache(maxsize=1 << 12)
def is_a_case(trait: Trait) -> bool:
    """A load case is not true or false of a structure: each value is for one."""
    said = wording(trait.name)
    roles = {role_of(choice) for choice in said.names("choice")}
    is_a_state = said.head is not None and said.head.name.endswith(("_level", "flow"))
    is_a_state = is_a_state and not re.search("[于为]", said.text)
    is_a_place = re.search("地震区|抗震|seismic (?:zone|area)", said.text) is not None
    return (
        "project" not in roles
        and not is_a_place
        and not _NO_COMBINATION.search(said.text)
        and bool("case" in roles or is_a_state or _CASE_AXIS.search(trait.axis))
    )


@lru_cache(maxsize=1 << 12)
def is_a_part(trait: Trait) -> bool:
    said = wording(trait.name)
    is_a_side = bool(said.things) and "side" in said.choices and not _VERB.search(said.text)
    return is_a_side or PART_AXIS.search(trait.axis) is not None


def is_shown_by(trait: Trait, subject: Wording, entry: Entry) -> bool:
    """Return whether a trait only says that the rule's subject exists, as 采用棱体排水时，棱体顶… does."""
    said = core(trait)
    is_the_subject = bool(set(said.things) & set(subject.things) or said.pairs & subject.pairs)
    only_exists = re.match(r"采用|设|配|.*\b(?:used|provided|installed)", trait.name) or said.letters <= subject.letters
    is_of_it = (
        coverage(parts_of(said), [(keys_of(",".join((*entry.owners, entry.sentence, entry.topic))), 1.0)]) >= _MOSTLY
    )
    return is_the_subject and bool(only_exists) and is_of_it and not any(term.denied for term in said.terms)


def _usual(trait: Trait) -> list[str]:
    """Return the situations of a combination that the standard does not explain."""
    names = [wording(name).features for name in (trait.name, *trait.aliases)]
    situations = vocabulary().situations.items()
    return [alias for name, aliases in situations if wording(name).features in names for alias in aliases]


@lru_cache(maxsize=1 << 16)
def _likeness(trait: Trait, features: frozenset[str]) -> float:
    names = (wording(name).features for name in (trait.name, *(own for own in trait.aliases if _CASE_AXIS.search(own))))
    name = max((share(wanted, features) for wanted in names if wanted), default=0.0)
    # 遭遇地震 is known by its 地震.
    aliases = (said.features - said.words or said.words for said in map(wording, (*trait.aliases, *_usual(trait))))
    alias = max((share(wanted, features) for wanted in aliases if wanted), default=0.0)
    return (2 * name if name >= _HALF else 0) + (alias if alias >= _HALF else 0)


def _rarity(trait: Trait) -> tuple[bool, bool, str]:
    """Where a row fits two cases, as 正常蓄水位＋地震 does, it is of the rarer."""
    said = wording(" ".join((trait.name, *trait.aliases, *_usual(trait))))
    return wording("地震").features <= said.features, not wording("基本").features <= said.features, trait.name


def _is_of_the_case(trait: Trait, value: Value) -> Truth:
    texts = (f"{value.case},{value.name},{','.join(value.qualifiers)}", value.clause)
    for said in map(wording, texts):
        # A report that says only 设计工况 means the design flood.
        features = said.features | (
            wording("设计洪水").features if re.search("设计(?:工况|情况|,)", said.text) else set()
        )
        cases = [(_likeness(case, features), _rarity(case), case is trait) for case in (trait, *trait.rivals)]
        is_quake = wording("地震").features <= features
        if trait.rivals and is_quake and not any(rarity[0] for _, rarity, _ in cases):
            return None
        if trait.rivals and max(cases)[0] >= _HALF:
            return max(cases, key=lambda case: (is_quake and case[1][0], case))[2]
    return None


def _is_of_the_part(trait: Trait, value: Value) -> Truth:
    said = wording(trait.name)
    side, own = said.choices.get("side"), value.said.choices.get("side")
    if side and own:
        return bool(side & own)
    keys = keys_of(",".join(value.owners))
    if any(thing in keys for thing in said.things):
        return True
    truth = _among_rivals(trait, ",".join((*value.owners, *value.qualifiers)))
    if (
        truth is None
        and said.things
        and not side
        and any(t in keys for r in trait.rivals for t in wording(r.name).things)
    ):
        return False
    return truth if truth is not None or value.owners else _among_rivals(trait, value.clause)


@lru_cache(maxsize=1 << 16)
def _among_rivals(trait: Trait, text: str) -> Truth:
    """A trait is told from its rivals by the words that they do not share."""

    def fit(own: Trait, others: tuple[Trait, ...]) -> float:
        said, shared = core(own), frozenset().union(*(core(other).features for other in others))
        telling = parts_of(said, [term for term in said.terms if term.name in shared])
        whole, agrees = fit_of_words(said, text)
        best = max(whole, coverage(telling, [(keys_of(text), 1.0)]) if others and telling and whole else 0.0)
        return best if agrees else -best

    own = fit(trait, trait.rivals)
    others = max((fit(rival, (trait,)) for rival in trait.rivals), default=0.0)
    if (abs(own) >= PLAIN and own >= others) or own <= -PLAIN:
        return None if own == others else own > 0
    return False if others >= PLAIN else None


def _by_its_choices(trait: Trait, own: Wording) -> Truth:
    said = wording(trait.name)
    for name in sorted(said.choices, key=lambda name: name == "material"):
        about, role = vocabulary().sets[name].about, role_of(min(said.choices[name]))
        if role in ("case", "project", "kind") and name in own.choices and (about is None or about.search(own.text)):
            numerals = [set(text.names("numeral")) for text in (said, own)]
            is_that_one = not all(numerals) or bool(numerals[0] & numerals[1])
            return bool(said.choices[name] & own.choices[name]) and is_that_one
        if role == "kind":
            break
    return None


def _implied_kind(trait: Trait, value: Value) -> Truth:
    """A 墩柱 is of reinforced concrete, whatever the girders of its bridge are."""
    keys = keys_of(",".join(value.owners[-2:]))
    for name, wanted in wording(trait.name).choices.items():
        if (
            role_of(min(wanted)) == "kind"
            and name != "material"
            and (own := keys.intersection(vocabulary().sets[name].options))
        ):
            return None if len(own) > 1 else not own.isdisjoint(wanted)
    return None


@lru_cache(maxsize=1 << 17)
def of_a_value(trait: Trait, value: Value) -> Truth:
    """Return what a value's own words, or its clause, say of a trait."""
    if is_a_threshold_in_words(trait):
        return None
    own = wording(f"{value.said.text},{value.case}")
    if is_a_part(trait):
        return _is_of_the_part(trait, value) and _by_its_choices(trait, own) is not False
    if is_a_case(trait):
        truth = _is_of_the_case(trait, value)
        truth = _by_its_choices(trait, own) if truth is None else truth
        is_named = share(wording(trait.name).features, own.features | wording(value.clause).features) >= _HALF
        return truth if truth is not None else is_named or None
    by_choice = _by_its_choices(trait, own)
    if by_choice is None and (implied := _implied_kind(trait, value)) is not None:
        by_choice = implied
    is_only_a_choice = len(core(trait).words) < 2 and len(core(trait).things) < 2
    if by_choice is False or (by_choice and is_only_a_choice):
        return by_choice
    if any(role_of(choice) == "project" for choice in wording(trait.name).names("choice")) and is_only_a_choice:
        return None
    truths = (_among_rivals(trait, text) for text in (own.text, value.clause))
    return next((truth for truth in truths if truth is not None), None)
