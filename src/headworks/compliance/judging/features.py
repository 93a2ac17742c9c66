"""The verdict of a rule that something must be there, or must not. Silence is never a pass."""

import re
from collections.abc import Sequence

from headworks.compliance.judging.applicability import Applicability
from headworks.compliance.judging.facts import Reading
from headworks.compliance.judging.mentions import Mention, is_temporary
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.judging.phrases import are_alike, contradicts, coverage, keys_of, only, own_keys, parts_of
from headworks.compliance.review import Verdict
from headworks.compliance.rules import Rule
from headworks.compliance.sheet.entries import SURE, Entry, Feature
from headworks.compliance.sheet.marks import ADOPTED
from headworks.compliance.sheet.table_words import standing_in
from headworks.compliance.terms import Wording, distinct, role_of, vocabulary, wording
from headworks.messages import Message

# What a feature is for, or where: 供检修用的[通道], "[standby power] for its gates"
_BESIDE_THE_POINT = re.compile(r"^.*的(?=..)|^成| (?:for|at|on|in|to) .*")
# What is done with a thing that is not used.
_GOT_RID_OF = re.compile(
    r"清除|挖除|剔除|弃|运[往出走]|外运|换填|拆除|\b(?:removed|stripped|disposed|excavated|cleared|felled)\b"
)
_FILLING = re.compile(r"填|筑|土料|\b\w*fill\w*\b")
# The share of a rule's subject that must stand near a feature for it to be the subject's.
_NEAR, _BESIDE = 0.4, 0.6
_ENOUGH_TO_PASS = 0.75


def _outcome(verdict: Verdict, entry: Entry, reason: Message | None = None, *, failed: bool = False) -> Outcome:
    found = wording(entry.clause).text.strip(" ,")
    return Outcome(verdict, reason, found, quotes=(entry.quote,), entry=entry, failed=failed or verdict == "fail")


def _wanted(rule: Rule) -> list[Wording]:
    return [wording(feature if rule.forbids else _BESIDE_THE_POINT.sub("", feature)) for feature in rule.features]


class FeatureJudge:
    def __init__(self, reading: Reading, applicability: Applicability) -> None:
        self._scope, self._mentions, self._reading, self._applies = (
            reading.scope,
            reading.mentions,
            reading,
            applicability,
        )

    def _nearness(self, rule: Rule, entry: Entry) -> float:
        """Return how surely an entry is said of the rule's subject, from 0 to 1."""
        subject = wording(rule.subject)
        words = entry.words if isinstance(entry, Feature) else ""
        own = wording(",".join((*entry.qualifiers, *entry.owners, words)))
        if is_temporary(entry) or contradicts(subject, own, ["value"]):
            return 0.0
        known = [
            t
            for t in subject.terms
            if t.name in self._scope.things or (t.kind == "choice" and role_of(t.name) == "project")
        ]
        things = [t for t in subject.terms if t.kind == "thing" and t.name in vocabulary().classes and t not in known]
        rings = [(keys_of(own.text), 1.0), (keys_of(entry.sentence), 0.8), (keys_of(entry.topic), 0.6)]
        near = max(
            coverage(parts_of(subject, known), rings), coverage(only(subject, things[-1:]), rings) if things else 0
        )
        owners = [
            thing
            for thing in entry.owned_by.things
            if thing in vocabulary().classes and thing not in self._scope.things
        ]
        named = distinct((*subject.things, *(thing for said in _wanted(rule) for thing in said.things)))
        is_another_s = bool(owners and things) and not any(
            t in keys_of(own.text) or are_alike(o, t) for o in owners for t in named if t in subject.things
        )
        return near / 2 if is_another_s else near

    def _found(self, rule: Rule) -> list[Mention]:
        found = [own for wanted in _wanted(rule) for own in self._mentions.features(wanted)]
        return sorted(found, key=lambda own: (-round(own.fit, 1), not self._scope.is_its_own(own.entry)))

    def _silent(self, rule: Rule, others: Sequence[Mention] = ()) -> Outcome:
        """Say so if the report has the thing only as existing, deferred or required."""
        name = (rule.subject if rule.forbids else "") or "、".join(rule.features)
        stated = [own.entry.quote for own in others if own.is_sure and not own.entry.is_adopted][:1]
        silent = Outcome("missing", Message.of("review.silent", name=name), quotes=tuple(stated), is_silent=not stated)
        return self._applies.absent(rule) or silent

    def _is_common(self, rule: Rule) -> bool:
        """A 垫层 may lie under anything. A 真空破坏阀 is the one that is meant, wherever it is mentioned."""
        return any(len(said.letters) <= 2 or (len(said.terms) == 1 and bool(said.things)) for said in _wanted(rule))

    def _in_passing(self, rule: Rule) -> list[Mention]:
        """Return the clauses that have a feature's very words, and say them of the subject, though no mark does."""
        found = (own for wanted in _wanted(rule) for own in self._mentions.clauses(wanted) if own.fit > 0.99)
        return [
            own
            for own in found
            if own.is_sure
            and own.is_there
            and own.entry.is_adopted
            and standing_in(own.entry.clause) in (None, *ADOPTED)
            and self._nearness(rule, own.entry) >= _BESIDE
        ]

    def _required(self, rule: Rule) -> Outcome:
        found = [(own, self._nearness(rule, own.entry)) for own in self._found(rule)]
        here = [own for own, near in found if near >= _NEAR]
        here = here or ([] if self._is_common(rule) else [own for own, _ in found if not is_temporary(own.entry)])
        adopted = [own for own in here if own.entry.is_adopted]
        there = [own for own in adopted if own.is_there and own.fit >= _ENOUGH_TO_PASS and own.entry.certainty >= SURE]
        lacking = [own for own in adopted if not own.is_there]
        lacking += [
            own
            for own in here
            if own.entry.standing == "rejected" and own.is_there and not there and len(rule.features) == 1
        ]
        nearness = dict(found)
        if lacking:
            best = max(lacking, key=lambda own: (own.is_sure, nearness[own]))
            rivals = [
                own
                for own in there
                if (nearness[own] >= nearness[best] and own.entry.place != best.entry.place)
                or (own.entry.place == best.entry.place and len(rule.features) > 1)
            ]
            is_sure = (
                best.is_sure and best.entry.is_adopted and (nearness[best] >= _BESIDE or not self._is_common(rule))
            )
            if (
                is_sure
                and not rivals
                and (not there or len(rule.features) == 1 or nearness[best] > max(nearness[own] for own in there))
            ):
                return _outcome("fail", best.entry)
            if not there or (
                best.is_sure and nearness[best] >= max(nearness[own] for own in there) and len(rule.features) == 1
            ):
                return _outcome("manual", best.entry, Message.of("review.doubtful_feature"), failed=True)
        if there:
            return _outcome("pass", max(there, key=nearness.__getitem__).entry)
        if not here and (passing := self._in_passing(rule)):
            return _outcome("pass", passing[0].entry)
        return self._silent(rule, here)

    def _used_instead(self, rule: Rule) -> Entry | None:
        """Return what the report says is used in the place where something is forbidden."""
        subject = wording(rule.subject)
        sorts = {said.text.rpartition(" ")[2] if said.text.isascii() else said.text[-2:] for said in _wanted(rule)}
        is_filling = _FILLING.search(subject.text) is not None
        sets = {
            name
            for said in _wanted(rule)
            for name, own in said.choices.items()
            if role_of(min(own)) in ("kind", "project")
        }
        options = [option for name in sorted(sets) for option in vocabulary().sets[name].options]
        soils = (
            vocabulary().sets["cohesion"].options + vocabulary().sets["foundation"].options[:1] if is_filling else ()
        )
        keys = [*options, *soils, *(key for sort in sorts for key in own_keys(sort) if len(key) > 1)]
        for own in self._scope.features.having(keys):
            is_stated = own.is_adopted and own.is_there and own.certainty >= SURE and not _GOT_RID_OF.search(own.clause)
            is_of_the_fill = not is_filling or _FILLING.search(wording(own.clause).text + own.owned_by.text)
            if is_stated and is_of_the_fill and subject.terms and self._nearness(rule, own) >= _BESIDE:
                return own
        return None

    def _forbidden(self, rule: Rule) -> Outcome:
        found = self._found(rule)
        present = [own for own in found if own.is_there and own.entry.is_adopted and not is_temporary(own.entry)]
        gone = [own for own in present if _GOT_RID_OF.search(wording(own.entry.clause).text)]
        used = [own for own in present if own not in gone and self._nearness(rule, own.entry) >= _NEAR]
        if sure := [own for own in used if own.is_sure and self._nearness(rule, own.entry) >= _BESIDE]:
            return _outcome("fail", sure[0].entry)
        ruled_out = [
            own for own in found if own.entry.standing == "rejected" or (own.entry.is_adopted and not own.is_there)
        ]
        cleared = [
            own.entry for own in (*ruled_out, *gone) if own.fit >= _ENOUGH_TO_PASS and own.entry.certainty >= SURE
        ]
        if used and (not cleared or used[0].fit >= _ENOUGH_TO_PASS):
            return _outcome("manual", used[0].entry, Message.of("review.doubtful_feature"), failed=True)
        # The reader may have left the forbidden thing unmarked, and marked its neighbour.
        in_passing = (own for wanted in _wanted(rule) for own in self._mentions.clauses(wanted) if own.is_there)
        is_named = any(own.is_sure and own.entry.is_adopted for own in (*present, *in_passing) if own not in gone)
        clearing = next(iter(cleared), None) or (None if is_named else self._used_instead(rule))
        return _outcome("pass", clearing) if clearing else self._silent(rule)

    def outcome(self, rule: Rule) -> Outcome:
        return self._forbidden(rule) if rule.forbids else self._required(rule)
