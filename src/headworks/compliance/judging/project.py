"""Whether a condition holds of the project as a whole: as the user says, or else as the report does."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

from headworks.compliance.catalogue import catalogue
from headworks.compliance.judging import traits
from headworks.compliance.judging.mentions import mentions, remarks_on
from headworks.compliance.matching.lookup import SURE, Lookup
from headworks.compliance.matching.sought import condition_of
from headworks.compliance.report.statements import Statements
from headworks.compliance.report.values import Remark, Value, head_of
from headworks.compliance.rules import ONE
from headworks.compliance.standard.preconditions import is_a_threshold_in_words
from headworks.compliance.terms import Wording, is_a, role_of, set_of, share, vocabulary, wording
from headworks.conditions.logic import Comparison, Trait, Truth, agreed, compare
from headworks.graph.model import Evidence
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold, name_key
from headworks.text.quantities import CLASSES, NUMBER, Quantity, in_unit, unit_called

# Between a thing and what it is said to be: 槽身[为]矩形
_IS = re.compile(r"为|采用|选用|改用|做成|是|,|\b(?:is|are|be|of)\b")


@dataclass(frozen=True)
class Answer:
    """`evidence` is None where the user gave the answer, or nothing did. `is_mixed` if it holds only in places."""

    truth: Truth
    evidence: Evidence | None = None
    found: str = ""
    is_mixed: bool = False


def _kind_of_grade(words: str, unit: str) -> str:
    """Return the catalogue's key for the kind of grade that some words give. With no cue, it is the works' own."""
    return (catalogue().grade_in(fold(words), unit) or catalogue().usual_grade(unit)).key


def _is_of_the_kind(words: str, leaf: Comparison) -> bool:
    """A road's 二级 is no grade of the works. A bare 类 may be of any kind."""
    unit = leaf.limit.dimension
    if unit not in CLASSES:
        return True
    own, wanted = _kind_of_grade(words, unit), leaf.term or _kind_of_grade(leaf.name, unit)
    return own == wanted or (unit == "类" and catalogue().usual_grade(unit).key in (own, wanted))


def _is_a_class(leaf: Comparison) -> bool:
    return leaf.limit.dimension in CLASSES or (leaf.limit.dimension == NUMBER and "class" in leaf.name)


def _holds_in_part(leaf: Comparison, amount: Quantity) -> bool:
    return any(compare(replace(amount, value=end, high=None), leaf.operator, leaf.limit) for end in amount.ends)


def _sets(trait: Trait) -> list[str]:
    """The choices that a trait is one of. 壤土地基 is of the foundation, and 黏性土筑堤 of the fill."""
    said, sets = wording(trait.name), vocabulary().sets
    names = [name for name, chosen in said.choices.items() if role_of(min(chosen)) == "project"]
    about = [name for name in names if (cue := sets[name].about) is None or cue.search(f"{trait.axis} {said.text}")]
    # In 砂砾石层灌浆, the soil only qualifies another thing, and the foundation does not decide it.
    names = names if len(said.words) < 2 or said.text.isascii() else []
    return sorted(about or names, key=lambda name: -len(sets[name].options))[:1]


def settles(name: str, value: str | bool, leaf: Comparison | Trait) -> Answer | None:
    """What one of the user's conditions says of one of a rule's, if it bears on it."""
    is_named = name_key(name) == name_key(leaf.name)
    if isinstance(leaf, Comparison):
        amounts = [found.quantity for found in find_quantities(value)] if isinstance(value, str) else []
        amounts = [in_unit(a, unit_called(leaf.limit.unit)) if _is_a_class(leaf) else a for a in amounts]
        if grade := catalogue().grades.get(leaf.term):
            amounts = [
                in_unit(amount, unit_called(grade.unit)) for amount in amounts if int(amount.value) in grade.numbers
            ]
        is_a_grade = catalogue().grade_called(name) is not None or head_of(wording(name), ONE) == "grade"
        is_meant = is_named or wording(name).features == wording(leaf.name).features
        is_meant |= is_a_grade and leaf.limit.dimension in CLASSES and _is_of_the_kind(name, leaf)
        truth = agreed(compare(amount, leaf.operator, leaf.limit) for amount in amounts) if is_meant else None
        return None if truth is None else Answer(truth, found=str(amounts[0]))
    if isinstance(value, bool) and (is_named or not value):
        return Answer(value) if is_named else None
    said, mine = wording(name if isinstance(value, bool) else value), wording(leaf.name)
    if shared := [choices for choices in _sets(leaf) if choices in said.choices]:
        return Answer(bool(said.choices[shared[0]] & mine.choices[shared[0]]))
    rivals = [wording(rival.name).text for rival in leaf.rivals]
    return Answer(said.text == mine.text) if said.text in (mine.text, *rivals) else None


class Project:
    """`given` is what the user says: for a condition's name, whether it holds, its value, or the choice that does."""

    def __init__(self, report: Statements, lookup: Lookup, given: Mapping[str, str | bool]) -> None:
        self.report, self._lookup, self._given = report, lookup, given
        self.answer, self._chosen, self.kind = cache(self._answer), cache(self._choice_in), cache(self._kind)
        self._mentioned = cache(self._mention_of)

    def _answer(self, leaf: Comparison | Trait) -> Answer:
        for name, value in self._given.items():
            if answer := settles(name, value, leaf):
                return answer
        return self._compared(leaf) if isinstance(leaf, Comparison) else self._trait(leaf)

    def beside(self, leaf: Comparison, value: Value) -> Truth:
        """What a value's own row or sentence says of a comparison; or the row of the same name in another table."""
        if leaf.limit.dimension in CLASSES:
            own = [f.quantity for f in find_quantities(value.around) if f.quantity.dimension == leaf.limit.dimension]
            is_another_s = not _is_of_the_kind(value.around, leaf) or value.head == "grade"
            return None if is_another_s else agreed(compare(q, leaf.operator, leaf.limit) for q in own[-1:])
        values = [] if _is_a_class(leaf) else self._lookup.find(condition_of(leaf)).values
        near = [v for v in values if v.group == value.group] or [v for v in values if v.is_of_the_same_reach(value)]
        return agreed(_holds_in_part(leaf, v.quantity) for v in near)

    def _classes(self, leaf: Comparison) -> list[Value]:
        """The works' own 级 or 类, and not the cofferdam's or the road's."""
        wanted = wording(leaf.name)
        found = [v for head in ("grade", "等", "类") for v in self.report.by_head.get(head, ()) if v.role == "design"]
        found = [v for v in found if v.quantity.dimension == leaf.limit.dimension and v.quantity.value < 10]
        found = [v for v in found if _is_of_the_kind(v.label, leaf)]

        def score(value: Value) -> float:
            is_named = bool(re.search("主要|级别|主体", value.label)) + bool(re.search("建筑物", value.label))
            is_another_s = bool(value.said.things) and set(wanted.things or self.report.whole).isdisjoint(
                value.said.things
            )
            return share(wanted.words | set(wanted.things), value.near) + is_named - is_another_s

        best = max(map(score, found), default=0.0)
        found = [value for value in found if score(value) > best - 0.5]
        # The works have one 级, which is said first; rock may be of several 类.
        return found if leaf.limit.dimension == "类" else found[:1]

    def _compared(self, leaf: Comparison) -> Answer:
        """Of several values, any may meet it. It is false only on values that are surely the ones meant."""
        if (kind := self._trait(Trait(leaf.name))).truth is False and _sets(Trait(leaf.name)):
            return kind
        if _is_a_class(leaf):
            values, is_sure = self._classes(leaf), True
        else:
            named = self._lookup.find(condition_of(leaf))
            values = [value for value in named.values if not value.base]
            is_sure = any(named.chances[value] >= SURE for value in values)
            # A bare "barrel" does not say which of its sizes is meant.
            is_sure &= bool(wording(leaf.name).head) or leaf.limit.dimension != "length"
        meeting = [value for value in values if _holds_in_part(leaf, value.quantity)]
        first = next(iter(meeting or values), None)
        return (
            Answer(bool(meeting), first.evidence, str(first.quantity), 0 < len(meeting) < len(values))
            if first and (meeting or is_sure)
            else Answer(None)
        )

    def _choice_in(self, name: str, strictly: bool) -> tuple[frozenset[str], Remark | None]:
        """The title decides; or else a clause that is about it; or else a sentence that is; or else any mention."""
        about, said = vocabulary().sets[name].about, list[tuple[int, str, Remark]]()
        for option in vocabulary().sets[name].options:
            for remark in self.report.by_feature.get(option, ()):
                if remark.role in ("design", "existing") and option in remark.said.choices.get(name, ()):
                    cues = (
                        remark.is_title,
                        about is None or about.search(remark.said.text),
                        about and about.search(remark.sentence.text),
                    )
                    level = next((3 - n for n, cue in enumerate(cues) if cue), 0)
                    said += [(2 * level + (remark.role == "design"), option, remark)] if level or not strictly else []
        top = max((level for level, _, _ in said), default=0)
        best = [(option, remark) for level, option, remark in said if level == top]
        counts = Counter(option for option, _ in best)
        best = [(option, remark) for option, remark in best if 3 * counts[option] > max(counts.values())]
        return frozenset(option for option, _ in best), best[0][1] if best else None

    def _kind(self, choice: str, thing: str) -> Answer:
        """Whether the works' thing is of a kind: 矩形[槽身], [槽身]为矩形."""
        said: dict[bool, Remark] = {}
        for option in vocabulary().sets[set_of(choice)].options:
            for remark in self.report.by_feature.get(option, ()):
                if remark.role == "design" and any(_qualifies(option, thing, remark)):
                    said.setdefault(option == choice, remark)
        return Answer(True in said, said[True in said].evidence) if said else Answer(None)

    def _trait(self, trait: Trait) -> Answer:
        if is_a_threshold_in_words(trait):
            return Answer(None)
        for name in _sets(trait):
            about, mine = vocabulary().sets[name].about, wording(trait.name).choices[name]
            is_about_it = bool(about and (about.search(f"{trait.axis} {trait.name}") or name == "cohesion"))
            chosen, remark = self._chosen(name, is_about_it)
            if remark:
                is_mixed = not chosen <= mine and bool(chosen & mine) and name in ("foundation", "climate")
                return Answer(None if is_mixed else bool(chosen & mine), remark.evidence)
            remarks = (
                r for option in sorted(mine) for r in self.report.by_feature.get(option, ()) if r.role == "design"
            )
            if denial := next((r for r in remarks if any(t.denied and t.name in mine for t in r.said.terms)), None):
                return Answer(False, denial.evidence)
        own = self._mentioned(traits.core(trait), traits.telling(trait))
        others = (self._mentioned(traits.core(other), traits.telling(other)) for other in traits.rivals(trait))
        rival = next((answer for answer in others if answer.truth), None)
        if rival and own.truth is not False:
            return Answer(None if own.truth else False, None if own.truth else rival.evidence)
        return own

    def _mention_of(self, wanted: Wording, telling: frozenset[str]) -> Answer:
        """What denies a thing outweighs what only names it; one that was weighed and dropped is not there."""
        said = list(mentions(remarks_on(self.report, wanted), wanted, telling))
        is_negative = any(term.denied for term in wanted.terms)
        current = sorted(
            ((r, truth) for r, truth in said if r.role == "design"), key=lambda pair: pair[1] != is_negative
        )
        dropped = [(remark, is_negative) for remark, _ in said if remark.role == "rejected"]
        return next((Answer(truth, remark.evidence) for remark, truth in (*current, *dropped)), Answer(None))


def _qualifies(option: str, thing: str, remark: Remark) -> Iterator[bool]:
    said = remark.said
    for kind in (term for term in said.terms if term.name == option and not term.denied):
        things = [term for term in said.terms if term.kind == "thing" and term.start != kind.start]
        after = next((term for term in things if term.start >= kind.end), None)
        before = next((term for term in reversed(things) if term.end <= kind.start), None)
        if after and after.start - kind.end <= 8 * (1 + said.text.isascii()):
            yield is_a(after.name, thing) or is_a(thing, after.name)
        if before and _IS.search(said.text, before.end, kind.start):
            yield is_a(before.name, thing) or is_a(thing, before.name)
        yield not things and any(is_a(owner, thing) for owner in remark.owners[-1:])
