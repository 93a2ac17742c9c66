"""The rules that one requirement gives. Words that are only half understood give none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from headworks.compliance.coordination import coordinated
from headworks.compliance.rules import ONE, Addend, Rule
from headworks.compliance.standard import limits
from headworks.compliance.standard.context import Context, glued
from headworks.compliance.standard.preconditions import joined
from headworks.compliance.terms import is_a_measure_of, wording
from headworks.conditions.logic import AllOf, AnyOf, conjuncts
from headworks.reading.numbers import find_quantities
from headworks.text.quantities import in_unit, unit_called

_FORBIDS = re.compile(r"严禁|禁止|不[得应宜]|\bnot\b")
_HAS = re.compile(
    r"设|配|装|布置|留|有$|包[含括]|做成|用$|采取|为$|予$|provided|fitted|equipped|protected|underlain|instrumented|lined|covered|contain|have|include|incorporate"
)
_WHAT_IT_IS_FOR = re.compile(r"(?:回填|填筑|筑[堤坝]|制作|砌筑|(?<![工操动])作为?|用[作于]).*$")
_PASSIVE = re.compile(
    r"(?:used|provided|installed|fitted|placed|permitted|allowed"
    r"|planted|located|grown)\b ?(?:directly )?(?:as |for |in |on |at )?(.*)"
)
# 在墙后[设置]排水孔
_VERB_WITHIN = re.compile(r"(.{1,20}?)(?:设置|增设|布置|配置|种植|采用|使用|开挖|设(?![计施备置]))(.{2,})")
# 严禁[回填]建筑垃圾
_DONE_WITH = re.compile(
    r"(?:单独|直接)?(掺[用入加]|回填|填[筑入]|种植|栽植|修建|建[造设]?|堆[放置]"
    r"|敷设|混入|含有?|采用|使用|contain |use |include )(.+)"
)
_ALTERNATIVES = re.compile(r"或者?|、|和|及|, or |, | or | and ")
# 直径不小于8mm的箍筋; "weep holes not less than 90 mm in diameter"
_WITH_SIZES = re.compile(
    r"(?P<sizes>(?>.*?(?:\d|[少小]于[一二两三四五六])).*?)的(?P<thing>[^的\d]+)"
    r"|(?P<english>[a-z -]+?) (?P<english_sizes>(?:at least|not? \w+ than) .*)"
)
# Words that ask for work to be done, or for a judgement, and not for a thing that a report would name.
_NEEDS_A_PERSON = re.compile(
    r"根据|[按由视]|第[\d.]+|《|考虑|[确选决]定|计算|满足|符合|适[当量]|足够|有效|可靠|必要|合理|较[高大小密好低长]|均匀|需要|避免|^[在于的]|^措施|^[增加]\w$"
    r"|appropriate|adequate|suitable|regard|account"
)
# A verb left in a name shows that the sentence was not cut where it should have been.
_NOT_A_NAME = re.compile(r"设[置在于]|布置[于在]|乘以|延伸|落在|[不有]有|表值|相当于|计算[a-z]|[()\[\]]|第[\d.]+|图\d")
_A_SYMBOL = re.compile(r"(?<=[\d一-鿿)])(?!hpb|hrb|ph)[a-zρβ]")
_RATIO = re.compile(r"(.+)与(.+?)(?:之比|的比值)|ratio of (.+) to (.+)")
_OWN_SUM = re.compile(r"(?:.*?按)?(.+)[二两三]?者?之和计?|the sum of (.+)")


class Made(NamedTuple):
    """A rule before its tables are looked up. `table` is the label of the one that holds its limit."""

    rule: Rule
    table: str = ""


def _is_sound(rule: Rule) -> bool:
    """Whether the names are names, and the limit is an amount that the property can have."""
    addends = [addend for limit in rule.limits for addend in limit]
    names = [addend.name for addend in addends if addend.name]
    if any(_NOT_A_NAME.search(name) for name in (rule.property, *names)):
        return False
    if any(not name.isascii() and _A_SYMBOL.search(name.replace("t梁", "")) for name in names):
        return False
    amounts = [addend.amount for addend in addends if not addend.name]
    if any(amount.unit.islower() and len(amount.dimension) < 5 and not unit_called(amount.unit) for amount in amounts):
        return False
    head = wording(rule.measure()).head
    if head is None and not rule.property and not rule.subject.isascii() and any(a.unit in ("", "/") for a in amounts):
        return False
    named = wording(rule.measure()).names("property")
    return not named or bool(names) or all(any(is_a_measure_of(name, a) for name in named) for a in amounts)


def rearranged(rule: Rule) -> Rule:
    """A + B ≤ C is A ≤ C − B; and A ÷ B ≤ k is A ≤ k × B, unless reports give that ratio itself."""
    ratio, head = _RATIO.fullmatch(rule.measure()), wording(rule.measure()).head
    if ratio and rule.type() == "numeric" and not (head and head.name == "stress_ratio"):
        over, under = (ratio[1], ratio[2]) if ratio[1] else (ratio[3], ratio[4])
        return replace(rule, subject="", property=over, limits=tuple((replace(a, name=under),) for (a,) in rule.limits))
    found = _OWN_SUM.fullmatch(rule.measure())
    names = re.split("、|与|(?<!之)和|及| and ", found[1] or found[2]) if found else []
    if len(names) < 2 or not rule.limits:
        return rule
    less = tuple(Addend(ONE.times(Fraction(-1)), name) for name in names[1:])
    return replace(rule, subject="", property=names[0], limits=tuple((*limit, *less) for limit in rule.limits))


def _measured(base: Rule, demand: limits.Demand, subject: str, named: str) -> Iterator[Made]:
    is_english = (subject + named).isascii()
    first = demand.limits[0][0] if demand.limits else None
    is_a_count = first is not None and first.amount.dimension == "count"
    if is_a_count and (head := wording(named).head) and head.name != "count":
        named = ""
    if is_english or wording(demand.rest).head is not None or is_a_count:
        named = glued(named, limits.as_a_name(demand.rest, named))
    says_itself = first and (
        first.name or not first.amount.dimension.islower() or first.amount.unit == ":" or is_a_count
    )
    if not (demand.table or says_itself or wording(glued(subject, named)).head or demand.operator != "="):
        return
    if first and first.name and not demand.table and demand.operator == "=" and wording(first.name).head is None:
        return
    if first and not first.name and not first.amount.unit and re.search("百分[率数]", subject + named):
        demand = replace(demand, limits=((Addend(in_unit(first.amount, unit_called("%"))),),))
    operator = "≥" if is_a_count and demand.operator == "=" else demand.operator
    groups = [demand.limits] if demand.either or not demand.limits else [(limit,) for limit in demand.limits]
    is_one = _OWN_SUM.fullmatch(subject + named) or _RATIO.fullmatch(subject + named)
    is_tabled_as_one = demand.table and len(set(wording(named).names("property"))) < 2
    measures = [
        (owner, name)
        for owner in ([subject] if is_one else coordinated(subject))
        for name in ([named] if is_one or is_tabled_as_one else coordinated(named))
    ]
    if demand.respectively and len(measures) != len(demand.limits):
        yield from _for_each_kind(replace(base, subject=subject, property=named, operator=operator), demand)
        return
    for n, (owner, name) in enumerate(measures):
        for group in [(demand.limits[n],)] if demand.respectively else groups:
            rule = rearranged(replace(base, subject=owner, property=name, operator=operator, limits=group))
            yield from [Made(rule, demand.table)] if _is_sound(rule) else []


def _for_each_kind(rule: Rule, demand: limits.Demand) -> Iterator[Made]:
    """T形、I形梁和箱梁…分别不小于10mm和12mm: the last limits go with the last kinds."""
    conditions = conjuncts(rule.when)
    kinds = next((c for c in conditions if isinstance(c, AnyOf) and len(c.parts) >= len(demand.limits)), None)
    extra = len(kinds.parts) - len(demand.limits) if kinds else 0
    for n, limit in enumerate(demand.limits if kinds else ()):
        own = joined(AnyOf, kinds.parts[extra + n if n else 0 : extra + n + 1]) if kinds else AllOf()
        yield Made(replace(rule, limits=(limit,), when=joined(AllOf, [own if c is kinds else c for c in conditions])))


def _features(base: Rule, comparison: str, value: str, subject: str) -> Iterator[Rule]:
    forbids = bool(_FORBIDS.search(comparison))
    if passive := _PASSIVE.fullmatch(value):
        subject, value = passive[1], subject
    elif forbids and not _HAS.search(comparison) and (done := _DONE_WITH.fullmatch(value)):
        subject, value = subject + done[1] * ("填" in done[1]), done[2]
    elif not _HAS.search(comparison) or comparison.endswith("在"):
        within = _VERB_WITHIN.fullmatch(" " + value)
        if within is None or _NEEDS_A_PERSON.search(within[1].strip().removeprefix("在")):
            return
        subject, value = subject + within[1].strip(), within[2]
    if use := _WHAT_IT_IS_FOR.search(value, 1):
        subject, value = subject + use[0], value[: use.start()]
    if _NEEDS_A_PERSON.search(value) or _NOT_A_NAME.search(subject) or not 0 < len(wording(value).terms) <= 14:
        return
    # Of materials and makes, one is chosen; things are all provided.
    is_a_choice = forbids or re.search("或| or ", value) or (re.search("[采选]用", comparison) and "、" in value)
    for wanted in [value] if is_a_choice else coordinated(value):
        pieces = (re.sub("^(?:an? |the )|等.*$", "", piece.strip()) for piece in _ALTERNATIVES.split(wanted))
        features = tuple(filter(None, pieces)) if is_a_choice else (wanted,)
        yield from [replace(base, subject=subject.strip(), features=features, forbids=forbids)] if features else []


def _sizes(base: Rule, text: str, subject: str, *, respectively: bool) -> Iterator[Made]:
    """直径不小于8mm且不小于主筋直径的1/4, 间距不大于200mm."""
    named = ""
    for size in re.split("且|,|、|和(?!\\d)| and ", text):
        name = re.match(r"[^\d不为至大小a-z]*", size)
        named = name[0] if name and name[0] else named
        if demand := limits.demand("分别" * respectively, size[name.end() :] if name else size):
            yield from _measured(base, demand, subject, named)


def _with_features(base: Rule, comparison: str, value: str, context: Context, *, is_first: bool) -> Iterator[Made]:
    sized = _WITH_SIZES.fullmatch(value) if _HAS.search(comparison) else None
    subject = glued(context.subject, context.property * is_first)
    is_a_make = re.search("[采选]用|做成|为", comparison) is not None
    subject = context.introduced if is_a_make and context.introduced else subject
    features = list(_features(base, comparison, sized["thing"] or sized["english"] if sized else value, subject))
    yield from map(Made, features)
    if not features or features[0].forbids:
        return
    feature, place = features[-1].features[0], features[0].subject
    is_a_thing = bool(wording(feature).things)
    if is_a_thing and not (context.introduced and is_a_make and not re.search("[箍主]筋", feature)):
        context.introduced = glued(place if len(wording(place).things) < 3 and not value.isascii() else "", feature)
        context.property = ""
    elif not is_a_thing and not is_a_make:
        context.introduced = feature
    if sized:
        owner = context.introduced or feature
        yield from _sizes(base, sized["sizes"] or sized["english_sizes"], owner, respectively="分别" in comparison)


def requirements(base: Rule, comparison: str, value: str, context: Context, earlier: Sequence[Rule]) -> list[Made]:
    """`earlier` are the rules of the same sentence. A feature that is asked for becomes the context's next subject."""
    if re.fullmatch("armou?red|revetted|lined|ventilated|fenced|lit", value):
        comparison += " have"
    if value == "provided":
        comparison, value = f"{comparison} have", glued(context.subject, context.property)
        context.subject = context.property = ""
    if that := re.search(r"that \w+$|(?<=^\d倍)$|(?<=^\d\.\d倍)$", value):
        names = [addend.name for rule in earlier for limit in rule.limits for addend in limit if addend.name]
        value = value[: that.start()] + names[-1] if names else value
    if comparison.strip() == "or" and earlier:
        comparison = earlier[-1].operator or ""
    sized = _WITH_SIZES.fullmatch(value) if _HAS.search(comparison) else None
    is_a_sized_thing = sized and not wording(sized["thing"] or sized["english"]).head
    is_a_count = any(found.quantity.dimension == "count" for found in find_quantities(value))
    is_a_sized_thing = is_a_sized_thing or (_PASSIVE.fullmatch(value) and not find_quantities(value))
    demand = None if is_a_sized_thing or (is_a_count and "不得有" in comparison) else limits.demand(comparison, value)
    measured = list(_measured(base, demand, context.subject, context.property)) if demand else []
    is_numeric = demand is not None and any(not addend.name for limit in demand.limits for addend in limit)
    if " not be" in comparison and value.startswith("used within"):
        return []
    if measured or (is_numeric and not is_a_count and not _HAS.search(comparison)):
        return measured
    return list(_with_features(base, comparison, value, context, is_first=not earlier))
