"""Whether a rule applies. An unknown condition is never taken for a false one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from headworks.compliance.judging import traits
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.judging.project import Answer, Project
from headworks.compliance.report.values import Value
from headworks.compliance.rules import EASING, Rule
from headworks.compliance.terms import Term, distinct, role_of, set_of, vocabulary, wording
from headworks.conditions.logic import (
    AllOf,
    Comparison,
    Condition,
    Not,
    Trait,
    Truth,
    conjuncts,
    evaluate,
    leaves,
)
from headworks.conditions.wording import Described
from headworks.documents.model import Locator
from headworks.graph.model import Evidence
from headworks.messages import Message
from headworks.reading.numbers import find_quantities

# No earthquake need be computed at this intensity or below.
_NO_EARTHQUAKE = Comparison("地震烈度", "≤", find_quantities("6度")[0].quantity)
_ALWAYS_STATED = ("foundation", "soil", "firmness", "climate", "cohesion", "hazard")


def _is_a_case(leaf: Comparison | Trait) -> bool:
    return isinstance(leaf, Trait) and traits.is_a_case(leaf)


def _is_a_part(leaf: Comparison | Trait) -> bool:
    return isinstance(leaf, Trait) and traits.is_a_part(leaf)


def _is_another_row(evidence: Evidence | None, value: Value) -> bool:
    """What the name of one reach says of it ("at the bridge") is not so of the others in its table."""
    theirs, mine = evidence.locator if evidence else Locator(), value.evidence.locator
    return bool(mine.table) and theirs.table == mine.table and theirs.row != mine.row and theirs.column == 1


def _is_of_a_known_kind(leaf: Comparison | Trait) -> bool:
    """Whether a report that says nothing of it has truly left it out, and has not merely used other words."""
    if isinstance(leaf, Comparison) or leaf.rivals:
        return True
    return not set(wording(leaf.name).choices).isdisjoint(_ALWAYS_STATED)


@dataclass(frozen=True)
class Applies:
    """`open` are the conditions that are unknown, and `false` the first that fails."""

    truth: Truth
    open: tuple[Condition, ...] = ()
    false: Condition | None = None
    evidence: tuple[Evidence, ...] = ()

    def not_applicable(self) -> Outcome:
        reason = Message.of("review.does_not_hold", condition=Described(self.false or AllOf()))
        return Outcome("not_applicable", reason, evidence=self.evidence)

    def applied(self, outcome: Outcome) -> Outcome:
        """A verdict stands if the rule applies. A pass also stands where only a loosely worded condition is open."""
        outcome = replace(outcome, evidence=outcome.evidence and (*outcome.evidence, *self.evidence))
        if self.truth or outcome.verdict == "missing":
            return replace(outcome, open=self.open)
        unknown, said = [leaf for part in self.open for leaf in leaves(part)], Described(AllOf(self.open))
        if outcome.verdict == "pass" and not any(_is_a_case(leaf) or _is_of_a_known_kind(leaf) for leaf in unknown):
            return replace(outcome, reason=Message.of("review.either_way", condition=said), open=self.open)
        key = "review.which_case" if any(map(_is_a_case, unknown)) else "review.unknown"
        return replace(outcome, verdict="missing", reason=Message.of(key, condition=said), open=self.open)


def _kinds(subject: str) -> Iterator[tuple[list[Term], str]]:
    """The 矩形 of 矩形槽身, with its thing. 混凝土或砌石 are one list; 闸墩混凝土 is no kind of pier."""
    said = wording(subject)
    terms = [term for term in said.terms if term.kind == "choice" and role_of(term.name) == "kind"]
    for name in dict.fromkeys(set_of(term.name) for term in terms):
        own = [term for term in terms if set_of(term.name) == name]
        thing = next((t for t in said.terms if t.kind == "thing" and t.end >= own[-1].end), None)
        # Of 混凝土或钢筋混凝土, only the second is said to be reinforced.
        if thing and (len(own) > 1 or not re.search("[或和、]", said.text[: thing.start])) and "之间" not in said.text:
            yield own, thing.name


class Applicability:
    def __init__(self, project: Project) -> None:
        self._project = project
        # By identity: a rule is costly to hash, and is asked about once for each value.
        self._answers: dict[tuple[int, int], Answer] = {}
        self.asked: dict[Comparison | Trait, Answer] = {}

    @staticmethod
    def is_asked(leaf: Comparison | Trait) -> bool:
        """Whether a condition is one of the project, and not of each value's own case or part."""
        return isinstance(leaf, Comparison) or not (traits.is_a_case(leaf) or traits.is_a_part(leaf))

    def _of_project(self, leaf: Comparison | Trait, rule: Rule) -> Answer:
        if not self.is_asked(leaf):
            return Answer(None)
        answer = self._project.answer(leaf)
        kinds = [c for c in wording(leaf.name).names("choice") if role_of(c) == "kind"] * isinstance(leaf, Trait)
        things = wording(leaf.name).things[-1:] or wording(rule.measure()).things[:1]
        if kinds and things and (answer.evidence or answer.truth is None):
            said = [self._project.kind(kind, things[0]) for kind in kinds]
            known = sorted((own for own in said if own.truth is not None), key=lambda own: bool(own.truth))
            answer = known[0] if known else answer
        self.asked[leaf] = answer
        return answer

    def _truth(self, leaf: Comparison | Trait, rule: Rule, value: Value | None, evidence: list[Evidence]) -> Truth:
        if (key := (id(leaf), id(rule))) not in self._answers:
            self._answers[key] = self._of_project(leaf, rule)
        answer, own = self._answers[key], None
        if value and (answer.truth is None or answer.evidence):
            own = self._project.beside(leaf, value) if isinstance(leaf, Comparison) else traits.of_a_value(leaf, value)
        if isinstance(leaf, Trait) and traits.is_a_case(leaf):
            # One crest must meet the limit of every water level, so the case is the limit's and not the value's.
            heads = (wording(addend.name).head for limit in rule.limits for addend in limit)
            is_the_limit_s = any(head and head.name.endswith("_level") for head in heads)
            # 在设计流量下 is so unless the report says otherwise.
            if is_the_limit_s or (own is None and not leaf.rivals and "combination" not in wording(leaf.name).choices):
                return True
        evidence += [answer.evidence] if own is None and answer.evidence else []
        # 采用棱体排水时，棱体顶…: that the report has the value shows that it is so.
        if own is None and value and answer.truth is None and isinstance(leaf, Trait) and not leaf.rivals:
            own = True if traits.is_shown_by(leaf, wording(rule.subject), value) else None
        if (
            own is None
            and value
            and answer.truth
            and isinstance(leaf, Trait)
            and _is_another_row(answer.evidence, value)
        ):
            return False
        # A table's note eases a limit only for the parts of which the report says so.
        is_a_note = isinstance(leaf, Trait) and leaf.axis == EASING
        if own is None and value and answer.evidence and is_a_note and any(map(_is_a_part, leaves(rule.when))):
            return answer.truth if set(value.owners[-1:]) & set(wording(answer.evidence.quote).things) else None
        if own is None and value and answer.is_mixed and rule.table:
            return None
        return answer.truth if own is None else own

    def _other_kind(self, rule: Rule, value: Value | None) -> Applies | None:
        for terms, thing in _kinds(rule.subject) if wording(rule.subject).choices else ():
            choices, name = {term.name for term in terms}, set_of(terms[0].name)
            near = (wording(text).choices.get(name) for text in ((value.label, value.around) if value else ()))
            answers = [self._project.kind(choice, thing) for choice in sorted(choices)]
            own = next(filter(None, near), None)
            if own.isdisjoint(choices) if own else all(answer.truth is False for answer in answers):
                words = Trait(wording(rule.subject).text[terms[0].start : terms[-1].end])
                return Applies(False, false=words, evidence=tuple(filter(None, [answers[0].evidence])))
        return None

    def _other_works(self, rule: Rule) -> Applies | None:
        """A rule on 均质坝 is not for works that the report says are of another type."""
        said = wording(rule.subject)
        terms = [term for term in said.terms if term.kind == "choice" and role_of(term.name) == "project"]
        for name in dict.fromkeys(set_of(term.name) for term in terms):
            kinds = [Trait(said.text[term.start : term.end]) for term in terms if set_of(term.name) == name]
            answers = [self._project.answer(kind) for kind in kinds]
            if vocabulary().sets[name].about is None and all(answer.truth is False for answer in answers):
                return Applies(False, false=kinds[0], evidence=tuple(filter(None, [answers[0].evidence])))
        return None

    def to(self, rule: Rule, value: Value | None = None) -> Applies:
        """To one value, or to the project as a whole."""
        evidence, unknown = list[Evidence](), list[Condition]()
        for part in conjuncts(rule.when):
            truth = evaluate(part, lambda leaf: self._truth(leaf, rule, value, evidence))
            if truth is False:
                return Applies(False, false=part, evidence=tuple(evidence[-1:]))
            # An exception holds only where the report claims it.
            unknown += [part] * (truth is None and not isinstance(part, Not))
        applies = Applies(None if unknown else True, tuple(unknown), evidence=tuple(dict.fromkeys(evidence)))
        return self._other_kind(rule, value) or self._other_works(rule) or applies

    def made_otherwise(self, rule: Rule) -> Evidence | None:
        """Where the report says that the subject is of another material than each that is forbidden."""
        things, said = wording(rule.subject).things, [wording(name).choices.get("material") for name in rule.features]
        answers = [self._project.kind(choice, things[-1]) for own in said for choice in sorted(own or ()) if things]
        return answers[0].evidence if answers and all(said) and all(a.truth is False for a in answers) else None

    def absent(self, rule: Rule) -> Outcome | None:
        """A rule on something that the report says there is none of: 不设排水井."""
        named = [leaf for leaf in leaves(rule.when) if isinstance(leaf, Trait) and _is_a_case(leaf)]
        cases = [wording(own.aliases[0] if len(own.aliases) == 1 else own.name).features for own in named]
        if (
            any(wording("地震").features <= case for case in cases)
            and (calm := self._project.answer(_NO_EARTHQUAKE)).truth
        ):
            return Applies(
                False, false=Not(_NO_EARTHQUAKE), evidence=tuple(filter(None, [calm.evidence]))
            ).not_applicable()
        for thing in distinct(wording(rule.subject if rule.features else rule.measure()).things):
            remarks = [remark for remark in self._project.report.by_feature.get(thing, ()) if remark.role != "existing"]
            denials = [r.role == "rejected" or all(t.denied for t in r.said.terms if t.name == thing) for r in remarks]
            if len(thing) > 1 and remarks and all(denials) and all(r.role != "deferred" for r in remarks):
                return Outcome("not_applicable", Message.of("review.none", name=thing), evidence=(remarks[0].evidence,))
        return None
