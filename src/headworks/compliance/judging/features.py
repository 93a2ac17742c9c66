"""The verdict of a rule that something must be there, or must not. Silence is "missing", never a pass."""

import re
from collections.abc import Iterator, Sequence

from headworks.compliance.judging.applicability import Applicability
from headworks.compliance.judging.lookup import distinct
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.judging.project import Project
from headworks.compliance.report.values import Remark
from headworks.compliance.rules import Rule
from headworks.compliance.terms import Term, Wording, is_a, share, vocabulary, wording
from headworks.messages import Message
from headworks.text.quantities import find_quantities

# What is done with a thing that is not used.
_GOT_RID_OF = re.compile(
    r"清除|挖除|剔除|弃|运[往出走至]|外运|不[得上用予]|严禁|禁止|换填|拆除|\b(?:removed|carted|stripped|disposed|spoil|off site|excavated)\b"
)
_FILLING = re.compile(r"填|筑|土料|料场|\b(?:\w*fill\w*)\b")
# Words that say what something is made of.
_MADE_OF = re.compile(r"采用|选用|利用|取自|使用|[为用填]|\b(?:with|of|from|is|are|be)\b")
_A_MATERIAL = re.compile(r"[土石砂沙渣砾]|橡胶|[铜钢]|混凝土|式|clay|gravel|sand|stone|rock|concrete|steel|pvc|hdpe")


def _has(wanted: Wording, said: Wording, *, strictly: bool) -> Term | None:
    """The term by which a clause has a feature, if it does."""
    named = [term for term in wanted.terms if term.kind == "thing"][-1:]
    if strictly:
        at = said.text.find(wanted.text)
        return next((term for term in said.terms if term.end > at), None) if at >= 0 else None
    mine = [
        term
        for term in said.terms
        if (named and term.kind == "thing" and is_a(term.name, named[0].name))
        or (not named and term.name in wanted.features)
    ]
    if any(
        said.choices.get(name, chosen).isdisjoint(chosen) for name, chosen in wanted.choices.items() if name != "side"
    ):
        return None
    rest = wanted.words | {t.name for t in wanted.terms if t.kind == "property"} if named else wanted.features
    return mine[-1] if mine and share(rest, said.features) >= (0.5 if named else 0.75) else None


class FeatureJudge:
    def __init__(self, project: Project, applicability: Applicability, whole: frozenset[str]) -> None:
        self._project, self._applies, self._whole = project, applicability, whole

    def _is_there(self, rule: Rule, remark: Remark) -> bool:
        """Whether a clause speaks of the rule's subject."""
        subject = wording(rule.subject)
        things = [t for t in distinct(subject.things) if t not in self._whole and t not in ("backfill", "墙")]
        if "围堰" in remark.owners[-2:]:
            return False
        if any(
            name == "side" and remark.said.choices.get(name, chosen).isdisjoint(chosen)
            for name, chosen in subject.choices.items()
        ):
            return False
        spoken_of = (*remark.owners, *remark.sentence.things)
        is_a_kind = any(
            is_a(other, thing) or is_a(thing, other) or other[-1] == thing[-1] == "坡"
            for thing in things
            for other in spoken_of
        )
        return (not things or is_a_kind) and (
            not _FILLING.search(rule.subject) or bool(_FILLING.search(remark.sentence.text))
        )

    def _mentions(self, rule: Rule, feature: str) -> Iterator[tuple[Remark, Term]]:
        wanted = wording(feature)
        kinds = [kind for name, listed in vocabulary().kinds_of.items() if name in wanted.text for kind in listed]
        for phrase in (wanted, *map(wording, kinds)):
            for remark in self._project.remarks_with(phrase):
                strictly = rule.forbids and not phrase.things
                if remark.role in ("design", "deferred") and (term := _has(phrase, remark.said, strictly=strictly)):
                    yield remark, term

    def _required(self, rule: Rule) -> Outcome:
        found = [pair for feature in rule.features for pair in self._mentions(rule, feature)]
        here = [(remark, term) for remark, term in found if self._is_there(rule, remark)]
        is_telling = all(
            len(wording(feature).terms) > 1 or wording(feature).things[-1:] not in ((), ("垫层",), ("滤层",), ("止水",))
            for feature in rule.features
        )
        here = here or [pair for pair in found if is_telling and not self._is_elsewhere(pair[0])]
        for verdict, denied in (("fail", True), ("pass", False)):
            remarks = [r for r, term in here if term.denied == denied and r.role == "design"]
            if remarks and (not denied or len(rule.features) == 1 or all(term.denied for _, term in here)):
                return Outcome(verdict, found=remarks[0].said.text.strip(), evidence=(remarks[0].evidence,))  # type: ignore[arg-type]
        if other := next(self._rivals(rule), None):
            return Outcome("fail", found=other.said.text.strip(), evidence=(other.evidence,))
        deferred = tuple(remark.evidence for remark, _ in here[:1])
        return self._applies.absent(rule) or Outcome(
            "missing", Message.of("review.silent", name="、".join(rule.features)), evidence=deferred
        )

    @staticmethod
    def _is_elsewhere(remark: Remark) -> bool:
        return "围堰" in remark.owners[-2:]

    def _rivals(self, rule: Rule) -> Iterator[Remark]:
        """Clauses that give the feature another number: 单层钢筋 where 双层钢筋 is asked for."""
        wanted = [found for feature in rule.features for found in find_quantities(feature)]
        for thing in distinct(wording(rule.subject).things)[-1:] if len(wanted) == len(rule.features) == 1 else ():
            for first in self._project.remarks_with(wording(thing)):
                amount = wanted[0].quantity
                others = [
                    f.quantity
                    for f in find_quantities(first.sentence.text)
                    if (f.quantity.dimension, f.quantity.unit) == (amount.dimension, amount.unit)
                ]
                if first.role == "design" and others and amount not in others:
                    yield first

    def _forbidden(self, rule: Rule) -> Outcome:
        found = [
            (r, term) for feature in rule.features for r, term in self._mentions(rule, feature) if r.role == "design"
        ]
        used = [
            r
            for r, term in found
            if not term.denied
            and self._is_there(rule, r)
            and not _GOT_RID_OF.search(r.sentence.text[r.sentence.text.find(r.said.text) :][: len(r.said.text) + 12])
        ]
        if used := [
            r for r in used if not _FILLING.search(rule.subject) or not re.search("[地闸坝堤]基|持力层", r.said.text)
        ]:
            return Outcome("fail", found=used[0].said.text.strip(), evidence=(used[0].evidence,))
        clearing = [remark for remark, term in found if term.denied] or list(self._what_is_used(rule))
        if clearing:
            return Outcome("pass", found=clearing[0].said.text.strip(), evidence=(clearing[0].evidence,))
        return self._applies.absent(rule) or Outcome(
            "missing", Message.of("review.silent", name=rule.subject or "、".join(rule.features))
        )

    def _what_is_used(self, rule: Rule) -> Iterator[Remark]:
        """Clauses that say what is used in the place where something is forbidden."""
        is_filling = _FILLING.search(rule.subject)
        kinds: Sequence[Wording] = (
            [wording(w) for w in ("回填", "填", "筑", "土料", "fill")]
            if is_filling
            else [
                wording(w)
                for feature in rule.features[-1:]
                for w in (
                    feature.rpartition(" ")[2] if feature.isascii() else feature[-2:],
                    *wording(feature).things[-1:],
                )
            ]
        )
        for remark in dict.fromkeys(
            remark
            for kind in kinds
            for remark in self._project.remarks_with(kind)
            if kind.features <= remark.said.features
        ):
            rest = remark.sentence.text[remark.sentence.text.find(remark.said.text) :][: len(remark.said.text) + 14]
            named = _A_MATERIAL.search(re.sub("土[料方]|填土|料场", "", rest)) and _MADE_OF.search(rest)
            is_an_amount = re.search("工程量|土方", remark.sentence.text)
            if (
                remark.role == "design"
                and not _GOT_RID_OF.search(remark.said.text)
                and named
                and not is_an_amount
                and (self._is_there(rule, remark) or not is_filling)
            ):
                yield remark

    def outcome(self, rule: Rule) -> Outcome:
        whole = self._applies.to_project(rule)
        if whole.truth is False:
            return whole.not_applicable()
        return whole.applied(self._forbidden(rule) if rule.forbids else self._required(rule))
