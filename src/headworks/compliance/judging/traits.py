"""What sort of condition a trait is, and whether one value's own row or sentence meets it."""

import re
from functools import lru_cache

from headworks.compliance.judging.mentions import says
from headworks.compliance.report.values import Value
from headworks.compliance.standard.preconditions import is_a_threshold_in_words
from headworks.compliance.terms import PART_AXIS, Wording, is_a, role_of, share, vocabulary, wording
from headworks.conditions.logic import Trait, Truth

_CASE_AXIS = re.compile(r"组合|工况|情况|运用条件|case|condition")
# What a trait says is there; the words before only say where.
_VERB = re.compile(
    r"(?:不|未)?(?:设有|设置|配有|采用|兼作|穿越|跨越|位于|存在|承担|[设为有])(?![计施备])"
    r"|\b(?:near|passes through|founded on|there (?:is|are)|carries|crosses|spans|has|exposed to)\b"
)
_EMPTY_VERB = re.compile(
    r"^(不|未)?(?:设有|设置|配有|兼作|位于|存在|承担|穿越|跨越|near|passes through|carries|crosses|spans)"
)


@lru_cache(maxsize=1 << 12)
def core(trait: Trait) -> Wording:
    """The 滤层 of 渗流出口设有滤层."""
    text = re.sub(r"\b(?:is|are) (?:used|installed|present|provided)\b", "", wording(trait.name).text)
    verbs = list(_VERB.finditer(text))
    kept = text[verbs[-1].start() :] if verbs and wording(text[verbs[-1].end() :]).terms else text
    return wording(_EMPTY_VERB.sub(r"\1", kept))


def rivals(trait: Trait) -> list[Trait]:
    """Each with rivals of its own."""
    return [Trait(rival.name, (trait, *(r for r in trait.rivals if r is not rival))) for rival in trait.rivals]


def telling(trait: Trait) -> frozenset[str]:
    others = frozenset().union(*(core(rival).features for rival in trait.rivals))
    return core(trait).features - others if others else others


@lru_cache(maxsize=1 << 12)
def is_a_case(trait: Trait) -> bool:
    """A load case is not true or false of a project: each value is for one."""
    said = wording(trait.name)
    roles = {role_of(choice) for choice in said.names("choice")}
    is_a_state = (
        said.head is not None and said.head.name.endswith(("_level", "flow")) and not re.search("[于为]", said.text)
    )
    return "project" not in roles and bool("case" in roles or is_a_state or _CASE_AXIS.search(trait.axis))


@lru_cache(maxsize=1 << 12)
def is_a_part(trait: Trait) -> bool:
    said = wording(trait.name)
    return bool(
        PART_AXIS.search(trait.axis) or (said.things and "side" in said.choices and not _VERB.search(said.text))
    )


def is_shown_by(trait: Trait, subject: Wording, value: Value) -> bool:
    """Whether a trait only says that the rule's subject exists, and the value is of that subject."""
    said = core(trait)
    shared = set(said.things) & set(subject.things) or said.pairs & subject.pairs
    is_of_it = (
        set(subject.things[-1:]) & {*value.owners, *value.near}
        or subject.pairs & wording(value.lead_in + value.clause).pairs
    )
    only_exists = re.match(r"采用|设|配|.*\b(?:used|provided|installed)", trait.name) or said.letters <= subject.letters
    return bool(shared and is_of_it and only_exists) and not any(t.denied for t in said.terms)


@lru_cache(maxsize=1 << 16)
def _likeness(trait: Trait, features: frozenset[str]) -> float:
    name = share(wording(trait.name).features, features) if wording(trait.name).features else 0.0
    # 遭遇地震 is known by its 地震.
    aliases = (said.features - said.words or said.words for said in map(wording, trait.aliases or _usual(trait)))
    alias = max((share(wanted, features) for wanted in aliases if wanted), default=0.0)
    return 2 * name * (name >= 0.5) + alias * (alias >= 0.5)


def _usual(trait: Trait) -> list[str]:
    """The situations of a combination that the standard does not explain."""
    said = wording(trait.name)
    return [
        alias
        for name, aliases in vocabulary().situations.items()
        if wording(name).features == said.features
        for alias in aliases
    ]


def _rarity(trait: Trait) -> tuple[bool, bool, str]:
    """Where a row fits two cases, as 正常蓄水位＋地震 does, it is of the rarer."""
    said = wording(" ".join((trait.name, *trait.aliases)))
    return wording("地震").features <= said.features, not wording("基本").features <= said.features, trait.name


def _is_of_the_part(trait: Trait, value: Value) -> Truth:
    said = wording(trait.name)
    side, own = said.choices.get("side"), value.said.choices.get("side") or wording(value.around).choices.get("side")
    if side and own:
        return bool(side & own)
    if any(is_a(owner, thing) for owner in value.owners[-1:] for thing in said.things):
        return True
    if not said.things or not value.owners:
        truths = (_among_rivals(trait, wording(text)) for text in (value.label, value.clause))
        return next((truth for truth in truths if truth is not None), None)
    return None if side else False


def _is_of_the_case(trait: Trait, value: Value) -> Truth:
    for features in (value.said.features | wording(value.around).features, wording(value.clause).features):
        cases = [(_likeness(case, features), _rarity(case), case is trait) for case in (trait, *trait.rivals)]
        if trait.rivals and max(cases)[0] >= 0.5:
            return max(cases)[2]
    return None


@lru_cache(maxsize=1 << 16)
def _among_rivals(trait: Trait, said: Wording) -> Truth:
    own = says(core(trait), said, telling(trait))
    is_another = any(says(core(other), said, telling(other)) for other in rivals(trait))
    return None if own and is_another else own if own is not None else False if is_another else None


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


def of_a_value(trait: Trait, value: Value) -> Truth:
    """What a value's own row or sentence says of a trait."""
    if is_a_threshold_in_words(trait):
        return None
    near = value.said, wording(value.around)
    if is_a_part(trait):
        is_of_it = _is_of_the_part(trait, value)
        return is_of_it and not any(_by_its_choices(trait, said) is False for said in near)
    if is_a_case(trait) and (truth := _is_of_the_case(trait, value)) is not None:
        return truth
    for said in near:
        if (truth := _by_its_choices(trait, said)) is not None:
            return truth
    if is_a_case(trait):
        return share(wording(trait.name).features, value.near) >= 0.5 or None
    if any(role_of(choice) == "project" for choice in wording(trait.name).names("choice")):
        return None
    truths = (_among_rivals(trait, wording(text)) for text in (value.label, value.around, value.clause, value.lead_in))
    return next((truth for truth in truths if truth is not None), None)
