"""How well a value fits what a rule is looking for.

Its fit is the product of how well its parameter, its owner and its other words agree with the rule's. The figures here
are the project's own, set on its tuning cases.
"""

from functools import lru_cache

from headworks.compliance.judging.phrases import (
    Rings,
    are_alike,
    are_told_apart,
    contradicts,
    coverage,
    keys_of,
    only,
    parts_of,
)
from headworks.compliance.judging.query import Query
from headworks.compliance.judging.scope import Scope
from headworks.compliance.parameters import LEVELS, OF_THE_SITE, SLOPES
from headworks.compliance.sheet.entries import Entry, Value
from headworks.compliance.sheet.table_words import symbol_in
from headworks.compliance.terms import Term, is_a_measure_of, role_of, set_of, vocabulary, wording
from headworks.text.quantities import NUMBER

# Things that are named beside the one that a value is of: the 板 of a lining, the 钢筋 of a cover.
_SEE_THROUGH = ("板", "墙", "槽", "筋", "坡", "地面", "水面", "管", "层")
_RELATIVE = ("elevation", "depth", "height", "freeboard")


@lru_cache(maxsize=1 << 14)
def rings_of(entry: Entry) -> Rings:
    """Return the words around an entry, from its own to those of its headings, each with what they count for."""
    words = (
        f"{entry.said.text},{entry.base}" if isinstance(entry, Value) else ",".join((*entry.qualifiers, *entry.owners))
    )
    own = keys_of(words) | keys_of(f"{entry.case},{entry.structure}")
    near = (entry.clause, 0.9), (entry.sentence, 0.8), (entry.topic.rpartition("\n")[2], 0.75), (entry.topic, 0.5)
    return [(own, 1.0), *((keys_of(text), worth) for text, worth in near)]


def _is_of_the_kind(query: Query, value: Value) -> bool:
    amount, like = value.quantity, query.like
    if value.base:
        return like is None or like.dimension in ("length", amount.dimension) or amount.dimension != "length"
    if like is None:
        return is_a_measure_of(query.parameter, amount)
    if amount.unit == ":" and query.parameter in vocabulary().known and query.parameter not in SLOPES:
        return False
    is_bare = like.dimension == NUMBER and query.parameter == "count"
    return (
        amount.dimension == like.dimension
        or (is_bare and amount.dimension == "count")
        or (like.dimension == "count" and amount.dimension == NUMBER)
    )


def _is_another_choice(query: Query, value: Value) -> bool:
    """抗滑 is no 抗浮, nor 上游 下游, nor 第一层 第二层."""
    for name, wanted in query.said.choices.items():
        is_only_a_bound = name == "extreme" and query.parameter not in ("stress", *LEVELS)
        if role_of(min(wanted)) in ("name", "value") and not is_only_a_bound:
            around = map(wording, (value.clause, value.sentence, value.topic) if name == "mode" else ())
            own = next(filter(None, (said.choices.get(name) for said in (value.named, value.said, *around))), None)
            if own and own.isdisjoint(wanted):
                return True
    if are_told_apart(query.said.text, value.said.text):
        return True
    return (
        value.named.choices.get("extent") == wording("总").choices["extent"]
        and "孔" in query.phrase
        and "总" not in query.phrase
    )


def _parameter_fit(query: Query, value: Value, rings: Rings) -> float:
    known, wanted = vocabulary(), query.parameter
    if query.symbol:
        return 1.0 if symbol_in(value.name) == query.symbol else 0.0
    if wanted in known.known and wanted == value.parameter:
        return 1.0
    if wanted in value.other_parameters or (
        value.base and value.quantity.dimension == "length" and wanted in _RELATIVE
    ):
        return 0.88
    if wanted in known.known:
        if value.parameter in known.akin.get(wanted, ()):
            return 0.85 if wanted in rings[1][0] or wanted in (*SLOPES, *LEVELS) else 0.65
        return 0.6 if value.parameter not in known.known and wanted in rings[0][0] else 0.0
    # A property that the catalogue lacks is known by its words alone.
    found = coverage(query.ending, rings[:2])
    return found * (0.75 if value.parameter in known.known and value.named.head else 1.0) if found > 0.45 else 0.0


def _is_unasked(term: Term, query: Query, scope: Scope) -> bool:
    is_seen_through = term.name in _SEE_THROUGH or term.name in scope.things
    return term.kind in ("thing", "word") and not is_seen_through and term.name not in keys_of(query.phrase)


def other_owner(query: Query, value: Value, scope: Scope) -> float:
    """Return how surely the value's nearest owner is something that the rule does not name, from 0 to 1."""
    for words in (value.name, *reversed(value.owners)):
        if not query.things_and_words.isdisjoint(keys_of(words) - scope.things - set(_SEE_THROUGH)):
            return 0.0
        terms = [term for term in wording(words).terms if _is_unasked(term, query, scope)]
        terms = [term for term in terms if term.kind == "thing" or words is not value.name]
        if any(term.name in vocabulary().classes for term in terms):
            return 1.0
        if (length := sum(len(term.name) for term in terms if words.isascii() or not term.name.isascii())) > 1:
            return min(0.8, 0.3 * length)
    return 0.0


def _owner_fit(query: Query, value: Value, scope: Scope, rings: Rings) -> float:
    classes = vocabulary().classes
    wanted, own = ([thing for thing in said.things if thing not in scope.things] for said in (query.said, value.said))
    if any(classes.get(thing) == "temporary" for thing in own) and all(
        classes.get(thing) != "temporary" for thing in wanted
    ):
        return 0.0
    if query.parameter in OF_THE_SITE or (query.parameter in LEVELS and not wanted):
        return 1.0
    other = other_owner(query, value, scope)
    has_another_structure = any(
        classes.get(t) == "structures" and not any(are_alike(t, w) or w in keys_of(t) for w in wanted) for t in own
    )
    if not wanted:
        if not query.things:
            return 1 - other * (0.25 if query.is_general else 0.1)
        return 1 - other * (0.8 if query.is_general or has_another_structure else 0.35)
    inner = next((thing for thing in reversed(wanted) if thing not in _SEE_THROUGH), wanted[-1])
    near = coverage(parts_of(wording(inner)), rings)
    outer = coverage([part for thing in wanted if thing != inner for part in parts_of(wording(thing))], rings)
    # A 底板 with no word of the 消力池 around it may be any structure's.
    least = 0.55 if any(classes.get(thing) == "structures" for thing in wanted if thing != inner) else 0.7
    fit = 1.0 if outer > 0.6 else 0.35 if has_another_structure else least + 0.3 * outer
    if near > 0.95:
        # The 消力池底板 stands for its 消力池, but a 垫层 does not for its 底板.
        return fit * (
            1 - other * (0.25 if not query.is_general else 0.45 if classes.get(inner) == "structures" else 0.7)
        )
    if query.is_general:
        return fit * near * (0.95 - 0.6 * other)
    return fit * (0.68 + 0.32 * near) * (1 - other * (0.5 if inner in classes and near < 0.7 else 0.1))


def _words_fit(query: Query, value: Value, rings: Rings) -> float:
    asked = coverage(query.modifiers, rings)
    # The more words a rule spends on its subject, the fewer of them a report repeats.
    floor = 0.6 if not query.is_general and query.parameter in vocabulary().known else 0.45 if query.things else 0.2
    floor = max(floor, 1 - 0.2 * sum(part.weight for part in query.modifiers))
    fit = floor + (1 - floor) * min(1.0, asked * (1 + 0.03 * len(query.modifiers)))
    if not query.things and query.kinds:
        fit *= 0.8 + 0.2 * coverage(query.kinds, rings)
    for name, wanted in query.said.choices.items():
        is_needed = (
            name == "mode" or (name == "end" and query.is_general) or (name == "extreme" and query.parameter in LEVELS)
        )
        if is_needed and all(wanted.isdisjoint(keys) for keys, _ in (rings if name == "mode" else rings[:2])):
            fit *= 0.72 if name == "end" and not value.base else 0.82
    named = value.named
    terms = [
        term
        for term in named.terms
        if (term.kind != "thing" and term != named.head and not term.name.isascii())
        or set_of(term.name) in ("extent", "end")
    ]
    unasked = only(named, terms)
    return fit * max(0.6, 1 - 0.07 * len(unasked) * (1 - coverage(unasked, [(keys_of(query.phrase), 1.0)])))


def fit_of(query: Query, value: Value, scope: Scope) -> float:
    """Return how surely a value is the one that a query means, from 0 to 1."""
    if not _is_of_the_kind(query, value) or _is_another_choice(query, value):
        return 0.0
    rings = rings_of(value)
    fit = _parameter_fit(query, value, rings)
    fit = fit and fit * _owner_fit(query, value, scope, rings)
    fit = fit and fit * _words_fit(query, value, rings)
    fit *= 0.8 if contradicts(query.said, value.said, ["kind"]) else 1
    return fit if scope.has(value) else 0.85 * fit
