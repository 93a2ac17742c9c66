"""Whether the words of a report say a phrase, deny it, or do not speak of it."""

import re
from collections.abc import Iterable, Iterator

from headworks.compliance.report.statements import Statements
from headworks.compliance.report.values import Remark
from headworks.compliance.terms import Term, Wording, is_a, role_of, vocabulary
from headworks.conditions.logic import Truth

ENOUGH = 0.66
_A_CODE = re.compile(r"(?<![a-z])[a-z]{3,4}\d{3,4}")


def _counterpart(term: Term, said: Wording) -> Term | None:
    """A listed word is found under any of its names; an unlisted one, by all its characters."""
    if term.kind == "word" and term.name not in said.keys:
        return None
    for other in reversed(said.terms) if term.kind == "thing" or term.name in said.features else ():
        if other.name == term.name or (term.kind == other.kind == "thing" and is_a(other.name, term.name)):
            return other
    if term.name in vocabulary().classes or term.kind == "choice":
        return None
    holders = (other for other in reversed(said.terms) if term.name[-1] in said.text[other.start : other.end])
    return next(holders, None) if term.name in said.letters or " ".join(term.name) in said.pairs else None


def _is_contradicted(wanted: Wording, said: Wording) -> bool:
    roles = ("kind", "name", "project")
    sets = (name for name, chosen in wanted.choices.items() if name in said.choices and role_of(min(chosen)) in roles)
    return any(said.choices[name].isdisjoint(wanted.choices[name]) for name in sets)


def says(wanted: Wording, said: Wording, telling: frozenset[str] = frozenset(), enough: float = ENOUGH) -> Truth:
    """`telling` are the terms that set the phrase apart from its rivals: with those, less of the rest will do."""
    found = {term: other for term in wanted.terms if (other := _counterpart(term, said))}
    if not found or _is_contradicted(wanted, said):
        return None
    # HRB400 is not HRB500, though their letters are the same.
    codes = _A_CODE.findall(wanted.text)
    if codes and set(codes).isdisjoint(_A_CODE.findall(said.text)):
        return None
    sizes = {term: 1 if term.kind == "word" else 3 if term.name in vocabulary().classes else 2 for term in wanted.terms}
    covered = sum(sizes[term] for term in found) / sum(sizes.values())
    if covered < (0.3 if telling else enough):
        return None
    words = [term for term in wanted.terms if term.kind == "word"]
    is_a_listed_name = any(term.name in vocabulary().classes and len(term.name) > 1 for term in found)
    pairs = {pair for pair in wanted.pairs & said.pairs if not telling or not telling.isdisjoint(pair.split())}
    # Single characters are in any text; only a pair of them is a word.
    is_spelt = any(word.name in pair.split() for word in words for pair in pairs)
    if wanted.text.isascii() or len(words) < 2:
        is_spelt = 2 * sum(word in found for word in words) >= len(words)
    if (
        not is_spelt
        and not (is_a_listed_name and not wanted.text.isascii() and enough < 0.7)
        and not (telling - wanted.words)
    ):
        return None
    own = [term for term in wanted.terms if term.name in telling]
    things = [term for term in wanted.terms if term.kind == "thing"][-1:]
    if own:
        is_told = sum(term in found for term in own) >= 0.6 * len(own) and covered >= 0.3
        is_told &= bool(pairs) or wanted.text.isascii() or any(term.kind != "word" and term in found for term in own)
    else:
        is_told = covered >= enough and all(thing in found for thing in things)
    key = next((term for term in (*own, *things) if term in found), list(found)[-1])
    return found[key].denied == key.denied if is_told else None


def remarks_on(report: Statements, wanted: Wording) -> list[Remark]:
    """The clauses that may have a phrase: those with either of its two rarest terms, or a kind of its thing."""
    known = [feature for feature in wanted.features if feature in report.by_feature]
    rarest = sorted(known, key=lambda feature: (len(report.by_feature[feature]), feature))[:2]
    # With words of its own, a phrase is not said by the bare thing, of which a long report has thousands.
    is_bare = len(wanted.words) < 3
    kinds = (
        kind
        for thing in wanted.things[-1:]
        for kind in report.things
        if is_a(kind, thing) and (is_bare or len(thing) > 1)
    )
    return list(dict.fromkeys(remark for key in (*rarest, *kinds) for remark in report.by_feature[key]))


def mentions(
    remarks: Iterable[Remark], wanted: Wording, telling: frozenset[str] = frozenset(), enough: float = ENOUGH
) -> Iterator[tuple[Remark, bool]]:
    """Each clause that says or denies a phrase."""
    # Most clauses have too few of the words to be worth a closer look.
    keys = (telling or wanted.features) & wanted.words
    least = 0 if len(keys) < len(telling or wanted.features) else 0.6 * len(keys)
    thing = wanted.things[-1] if wanted.things and not telling and wanted.things[-1] in vocabulary().classes else None
    unlisted = any(
        term.kind in ("thing", "property") and term.name not in vocabulary().classes for term in wanted.terms
    )
    fewest = 0 if unlisted or thing else 0.3 * len(wanted.features)
    for remark in remarks:
        if len(wanted.features & remark.said.features) < fewest:
            continue
        if len(keys & remark.said.features) < least or (thing and not any(is_a(t, thing) for t in remark.said.things)):
            continue
        if (truth := says(wanted, remark.said, telling, enough)) is not None:
            yield remark, truth
