"""Whether conditions hold: for one value, in its own row or sentence, or else for the project as a whole."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from headworks.compliance.judging.lookup import Lookup
from headworks.compliance.report.statements import Statements
from headworks.compliance.report.values import Remark, Value, head_of
from headworks.compliance.rules import ONE
from headworks.compliance.terms import Term, Wording, is_a, role_of, set_of, share, vocabulary, wording
from headworks.conditions.logic import Comparison, Trait, Truth, agreed, compare
from headworks.graph.model import Evidence
from headworks.text.folding import name_key
from headworks.text.quantities import CLASSES, Quantity, find_quantities, in_unit, unit_called

_CASE_AXIS = re.compile(r"组合|工况|情况|运用条件|case|condition")
_PART_AXIS = re.compile(r"部位|构件|位置|member|part|location|element")
# What a trait says is there; the words before only say where.
_VERB = re.compile(
    r"(?:不|未)?(?:设有|设置|配有|采用|兼作|穿越|跨越|[设为有])(?![计施备])|\b(?:near|passes through|founded on)\b"
)
# Classes of other things than the works.
_ANOTHER_CLASS = re.compile("次要|临时|导流|荷载|公路 ?-|风|震|负荷|马道|平台|围堰|消能|钢筋|鉴定|评定|水质|航道")
_ENOUGH = 0.66


@dataclass(frozen=True)
class Answer:
    """`evidence` is None where the user gave the answer, or nothing did."""

    truth: Truth
    evidence: Evidence | None = None
    found: str = ""


def is_a_case(trait: Trait) -> bool:
    """A load case is not true or false of a project: each value is for one."""
    said = wording(trait.name)
    roles = {role_of(choice) for choice in said.names("choice")}
    return "project" not in roles and bool(
        "case" in roles or (said.head and not re.search("[于过为]", said.text)) or _CASE_AXIS.search(trait.axis)
    )


def is_a_part(trait: Trait) -> bool:
    said = wording(trait.name)
    return bool(
        _PART_AXIS.search(trait.axis) or (said.things and "side" in said.choices and not _VERB.search(said.text))
    )


def is_of_a_known_kind(leaf: Comparison | Trait) -> bool:
    """Whether a report that says nothing of it has truly left it out, and has not merely used other words."""
    return (
        isinstance(leaf, Comparison)
        or bool(leaf.rivals)
        or any(role_of(c) == "project" for c in wording(leaf.name).names("choice"))
    )


def _likeness(trait: Trait, features: frozenset[str]) -> float:
    name = share(wording(trait.name).features, features) if wording(trait.name).features else 0.0
    # 遭遇地震 is known by its 地震.
    aliases = (said.features - said.words or said.words for said in map(wording, trait.aliases))
    alias = max((share(wanted, features) for wanted in aliases if wanted), default=0.0)
    return 2 * name * (name >= 0.5) + alias * (alias >= 0.5)


def _rank(trait: Trait) -> tuple[bool, bool, str]:
    """Where a row fits two cases, as 正常蓄水位＋地震 does, it is of the rarer."""
    said = wording(" ".join((trait.name, *trait.aliases)))
    return "situation:3" in said.features, "combination:0" not in wording(trait.name).features, trait.name


def _core(text: str) -> Wording:
    verbs = list(_VERB.finditer(text))
    kept = text[verbs[-1].start() :] if verbs and verbs[-1][0] != "为" else text
    return wording(re.sub("^(不|未)?(?:设有|设置|配有|兼作|near|passes through)", r"\1", kept))


def _says(wanted: Sequence[Term], remark: Remark) -> Truth:
    """True if a clause has these terms, False if it has them the other way about, and None if it lacks them."""
    named = [term for term in wanted if term.kind != "word"]
    theirs = {term.name: term for term in remark.said.terms}
    theirs |= {
        w.name: t
        for w in named
        if w.kind == "thing"
        for t in remark.said.terms
        if t.kind == "thing" and is_a(t.name, w.name)
    }
    enough = 0.3 if any(len(term.name) > 1 for term in named if term.kind == "thing") else _ENOUGH
    if any(
        remark.said.choices.get(name, {term.name}).isdisjoint({term.name})
        for term in named
        if term.kind == "choice" and (name := set_of(term.name)) == "material"
    ):
        return None
    if share((term.name for term in wanted), frozenset(theirs)) < enough or any(
        term.name not in theirs for term in named if term.kind == "thing"
    ):
        return None
    key = (
        next(term for term in reversed(named or wanted) if term.name in theirs)
        if any(t.name in theirs for t in named or wanted)
        else None
    )
    return None if key is None else theirs[key.name].denied == key.denied


class Project:
    """`given` is what the user says: for a condition's name, whether it holds, its value, or the choice that does."""

    def __init__(self, report: Statements, lookup: Lookup, given: Mapping[str, str | bool]) -> None:
        self._report, self._lookup = report, lookup
        self._given = given
        self.answer, self._chosen = cache(self._answer), cache(self._choice_in)

    def remarks_with(self, wanted: Wording) -> list[Remark]:
        """The clauses that may have a phrase: those with its rarest thing, or else with any of its two rarest terms."""
        things = [thing for thing in wanted.things if len(thing) > 1]
        rarest = sorted(
            things or wanted.features,
            key=lambda feature: (len(self._report.by_feature.get(feature, ())) or 10**9, feature),
        )
        keys = [
            *rarest[: 1 if things else 2],
            *(f for t in wanted.things if len(t) == 1 for f in self._report.by_feature if is_a(f, t)),
        ]
        return list(dict.fromkeys(remark for key in keys for remark in self._report.by_feature.get(key, ())))

    def of_value(self, leaf: Comparison | Trait, value: Value) -> Truth:
        """What a value's own row or sentence says of a condition."""
        if isinstance(leaf, Comparison):
            if leaf.limit.dimension in CLASSES:
                own = [
                    f.quantity for f in find_quantities(value.around) if f.quantity.dimension == leaf.limit.dimension
                ]
                return (
                    None
                    if _ANOTHER_CLASS.search(value.around) or value.head == "grade"
                    else agreed(compare(q, leaf.operator, leaf.limit) for q in own[-1:])
                )
            beside = [v for v in self._lookup.find(leaf.name, leaf.limit).values if v.group == value.group]
            return agreed(compare(v.quantity, leaf.operator, leaf.limit) for v in beside)
        said = wording(leaf.name)
        if is_a_part(leaf):
            sides = (
                said.choices.get("side"),
                value.said.choices.get("side") or wording(value.around).choices.get("side"),
            )
            if sides[0] and sides[1]:
                return bool(sides[0] & sides[1])
            return any(is_a(owner, thing) for owner in value.owners[-1:] for thing in said.things) or (
                None if sides[0] else False
            )
        if leaf.rivals:
            for features in (value.said.features | wording(value.around).features, value.near)[
                : 1 if is_a_case(leaf) else 2
            ]:
                best = max((leaf, *leaf.rivals), key=lambda trait: (_likeness(trait, features), _rank(trait)))  # noqa: B023
                if _likeness(best, features) >= (0.5 if is_a_case(leaf) else 2):
                    return best is leaf if is_a_case(leaf) or not any(term.denied for term in said.terms) else None
        for own in (value.said, wording(value.around)):
            for name, chosen in said.choices.items():
                about = vocabulary().sets[name].about
                if (
                    role_of(min(chosen)) in ("case", "project")
                    and name in own.choices
                    and (about is None or about.search(own.text))
                ):
                    numerals = [set(w.names("numeral")) for w in (said, own)]
                    return bool(chosen & own.choices[name]) and (not all(numerals) or bool(numerals[0] & numerals[1]))
        return (
            True
            if said.features
            and share(said.features, value.near) >= 0.5
            and not any(t.denied for t in (*said.terms, *wording(value.around).terms))
            else None
        )

    def settles(self, name: str, value: str | bool, leaf: Comparison | Trait) -> Answer | None:
        """What one of the user's conditions says of one of a rule's, if it bears on it."""
        is_named = name_key(name) == name_key(leaf.name)
        if isinstance(leaf, Comparison):
            is_a_class = leaf.limit.dimension in CLASSES
            amounts = [found.quantity for found in find_quantities(value)] if isinstance(value, str) else []
            amounts = [in_unit(amount, unit_called(leaf.limit.unit)) if is_a_class else amount for amount in amounts]
            is_meant = is_named or wording(name).features == wording(leaf.name).features
            is_meant |= leaf.limit.dimension == "级" and head_of(wording(name), ONE) == "grade"
            is_meant &= is_named or not _ANOTHER_CLASS.search(name + leaf.name)
            truth = agreed(compare(amount, leaf.operator, leaf.limit) for amount in amounts) if is_meant else None
            return None if truth is None else Answer(truth, found=str(amounts[0]))
        if isinstance(value, bool) and (is_named or not value):
            return Answer(value) if is_named else None
        said, mine = wording(name if isinstance(value, bool) else value), wording(leaf.name)
        if shared := [choices for choices in self._sets(leaf) if choices in said.choices]:
            return Answer(bool(said.choices[shared[0]] & mine.choices[shared[0]]))
        rivals = [wording(rival.name).text for rival in leaf.rivals]
        return Answer(said.text == mine.text) if said.text in (mine.text, *rivals) else None

    def _answer(self, leaf: Comparison | Trait) -> Answer:
        for name, value in self._given.items():
            if answer := self.settles(name, value, leaf):
                return answer
        return self._compared(leaf) if isinstance(leaf, Comparison) else self._trait(leaf)

    def _classes(self, leaf: Comparison) -> list[Value]:
        """The works' own 级 or 类, and not the cofferdam's or the road's."""
        wanted = wording(leaf.name)
        found = [
            v
            for head in ("grade", "等", "类")
            for v in self._report.by_head.get(head, ())
            if v.quantity.dimension == leaf.limit.dimension
        ]
        found = [
            v
            for v in found
            if v.role == "design" and (not _ANOTHER_CLASS.search(v.label) or _ANOTHER_CLASS.search(leaf.name))
        ]

        def score(value: Value) -> float:
            return (
                share(wanted.words | set(wanted.things), value.near)
                + bool(re.search("主要|级别|主体", value.label))
                + bool(re.search("建筑物", value.label))
            )

        best = max(map(score, found), default=0.0)
        found = [value for value in found if score(value) > best - 0.5]
        # The works have one 级, which is said first; rock may be of several 类.
        return found if leaf.limit.dimension == "类" else found[:1]

    def values_for(self, leaf: Comparison) -> list[Value]:
        if leaf.limit.dimension in CLASSES:
            return self._classes(leaf)
        return [value for value in self._lookup.find(leaf.name, leaf.limit).values if not value.base]

    def _compared(self, leaf: Comparison) -> Answer:
        """Where the report has several values, as a tunnel has several classes of rock, it holds if any meets it."""
        values = self.values_for(leaf)
        meeting = [
            value for value in values if any(compare(end, leaf.operator, leaf.limit) for end in _ends(value.quantity))
        ]
        first = next(iter(meeting or values), None)
        return Answer(bool(meeting), first.evidence, str(first.quantity)) if first else Answer(None)

    def _sets(self, trait: Trait) -> list[str]:
        """The project's choices that a trait is one of. 壤土地基 is of the foundation, and 黏性土筑堤 of the fill."""
        said = wording(trait.name)
        sets = [name for name, chosen in said.choices.items() if role_of(min(chosen)) == "project"]
        about = [
            n for n in sets if (cue := vocabulary().sets[n].about) is None or cue.search(f"{trait.axis} {said.text}")
        ]
        return sorted(about or sets, key=lambda name: -len(vocabulary().sets[name].options))[:1]

    def _choice_in(self, name: str, strictly: bool) -> tuple[frozenset[str], Remark | None]:
        """The title decides; or else a clause that is about it; or else a sentence that is; or else the commonest."""
        about, said = vocabulary().sets[name].about, list[tuple[int, str, Remark]]()
        for option in vocabulary().sets[name].options:
            for remark in self._report.by_feature.get(option, ()):
                if remark.role in ("design", "existing") and option in remark.said.choices.get(name, ()):
                    level = (
                        3
                        if remark.is_title
                        else 2
                        if about is None or about.search(remark.said.text)
                        else 1
                        if about.search(remark.sentence.text)
                        else 0
                    )
                    said += [(2 * level + (remark.role == "design"), option, remark)] if level or not strictly else []
        top = max((level for level, _, _ in said), default=0)
        best = [(option, remark) for level, option, remark in said if level == top]
        return frozenset(option for option, _ in best), best[0][1] if best else None

    def _trait(self, trait: Trait) -> Answer:
        for name in self._sets(trait):
            about = vocabulary().sets[name].about
            chosen, remark = self._chosen(
                name, bool(about and (about.search(f"{trait.axis} {trait.name}") or name == "cohesion"))
            )
            mine = wording(trait.name).choices[name]
            if remark:
                spelt = [
                    remark.said.text[t.start : t.end]
                    for t in remark.said.terms
                    if t.kind == "choice" and set_of(t.name) == name
                ]
                is_mixed = not chosen <= mine and bool(chosen & mine) and name in ("foundation", "climate")
                return Answer(None if is_mixed else bool(chosen & mine), remark.evidence, spelt[-1])
        own = next(self._mentions(trait), None)
        rival = (
            next((a for other in trait.rivals for a in self._mentions(other) if a.truth), None) if own is None else None
        )
        return own or (Answer(False, rival.evidence) if rival else Answer(None))

    def _mentions(self, trait: Trait) -> Iterator[Answer]:
        """What the report says for and against a trait; what denies its thing comes first."""
        wanted = _core(wording(trait.name).text)
        terms = wanted.terms
        if "为" not in trait.name and (len(wanted.things) > 1 or (wanted.things and trait.name.isascii())):
            terms = tuple(
                term
                for term in terms
                if term.name == wanted.things[-1] or (term.kind == "word" and not trait.name.isascii())
            )
        remarks = [remark for remark in self.remarks_with(wanted) if remark.role == "design"] if terms else []
        said = [Answer(truth, remark.evidence) for remark in remarks if (truth := _says(terms, remark)) is not None]
        is_negative = bool(terms) and terms[-1].denied
        yield from sorted(said, key=lambda answer: answer.truth != is_negative)
        materials = wanted.choices.get("material")
        for remark in remarks if materials and wanted.things else ():
            if remark.said.choices.get("material", materials).isdisjoint(materials):
                yield Answer(False, remark.evidence)


def _ends(quantity: Quantity) -> list[Quantity]:
    return [Quantity(end, quantity.dimension, quantity.unit) for end in dict.fromkeys(quantity.ends)]
