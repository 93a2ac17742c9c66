"""The rules of a clause against each structure of the type that they are for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from headworks.compliance.in_force import StandardClause, StandardRule
from headworks.compliance.judging import fields
from headworks.compliance.judging.applicability import Applicability, Leaf
from headworks.compliance.judging.arithmetic import Arithmetic
from headworks.compliance.judging.blaming import doubt_about, is_named
from headworks.compliance.judging.branches import Judged, settled
from headworks.compliance.judging.facts import Answer, Facts, Reading
from headworks.compliance.judging.features import FeatureJudge
from headworks.compliance.judging.measures import MeasureJudge
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.judging.readings import Readings
from headworks.compliance.judging.scope import Scope
from headworks.compliance.rules import Rule
from headworks.compliance.sheet.entries import Value
from headworks.compliance.sheet.structures import works_named, works_of_a_standard
from headworks.messages import Message

# A passage with this share of a rule's words may hold what the reader did not find.
_MAY_HOLD_IT = 0.8
# By how much one value's fit must pass another's, for the other to be left aside.
_CLEARLY_BETTER = 0.1


class Asked(NamedTuple):
    """What one structure was asked for a clause: all that was `answered`, and the conditions of its `profile`."""

    answered: list[tuple[Leaf, Answer]]
    profile: list[tuple[Leaf, Answer]]


# They are by each structure and its host.
Questions = dict[tuple[str, str | None], Asked]


class StructureJudge:
    def __init__(self, readings: Readings, reading: Reading, given: fields.Given) -> None:
        self.scope, self._readings = reading.scope, readings
        self.facts = facts = Facts(
            reading, fields.for_a_structure(given, self.scope.structure, readings.sheet.structures)
        )
        self.applicability = Applicability(facts)
        self._measures = MeasureJudge(reading.lookup, Arithmetic(reading.lookup), self.applicability)
        self._features = FeatureJudge(reading, self.applicability)

    def _outcomes(self, rule: Rule) -> list[Outcome]:
        if rule.operator and rule.limits:
            return self._measures.outcomes(rule, rule.operator)
        if (whole := self.applicability.to(rule)).truth is False:
            return [whole.not_applicable()]
        if rule.features:
            return [whole.applied(self._features.outcome(rule))]
        return [self.applicability.absent(rule) or Outcome("manual", Message.of("review.manual"), is_silent=True)]

    def _with_a_passage(self, entry: StandardRule, outcome: Outcome) -> Outcome:
        """The report lacks a thing only if no passage names it. Otherwise the program may have missed it."""
        if not outcome.is_silent:
            return outcome
        rule, passages, structure = entry.rule, self._readings.passages, self.scope.structure
        if outcome.verdict == "manual":
            passage = passages.likeliest(entry.words, structure)
            return replace(outcome, quotes=(passage.entry.quote,) if passage else ())
        names = [f"{rule.subject} {own}" for own in rule.features] or [rule.measure()]
        found = filter(None, (passages.likeliest(name, structure) for name in names))
        passage = max(found, key=lambda own: own.share, default=None)
        if passage is None or passage.share < _MAY_HOLD_IT or not passage.entry.is_adopted:
            return outcome
        name = "、".join(rule.features) or rule.measure()
        return replace(
            outcome, verdict="manual", reason=Message.of("review.not_found", name=name), quotes=(passage.entry.quote,)
        )

    def _if_sure(
        self, clause: StandardClause, entry: StandardRule, outcome: Outcome, compared: Sequence[Outcome]
    ) -> Outcome:
        doubt = doubt_about(clause, entry, outcome, compared, self.scope) if outcome.failed else None
        if doubt and outcome.verdict != "fail":
            return replace(outcome, is_far_fetched=True)
        return replace(outcome, verdict="manual", reason=doubt) if doubt else outcome

    def _without_bystanders(self, judged: list[Judged]) -> list[Judged]:
        """Where a value meets a rule under the rule's own words, one that lacks those words is of something else."""

        def has_its_words(entry: StandardRule, outcome: Outcome) -> bool:
            return outcome.value is None or is_named(entry.rule, outcome.value, self.scope, is_checked=True)

        met = {e.id: own.fit for e, own in judged if own.verdict == "pass" and own.value and has_its_words(e, own)}
        return [
            (e, own)
            for e, own in judged
            if not own.failed or own.fit > met.get(e.id, 0) - _CLEARLY_BETTER or has_its_words(e, own)
        ]

    def asked(self) -> Asked:
        """Return what it has been asked since this was last called."""
        asked = Asked(self.facts.answered, self.applicability.asked)
        self.facts.answered, self.applicability.asked = [], []
        return asked

    def outcomes(self, clause: StandardClause, rules: Sequence[StandardRule]) -> list[Judged]:
        judged = settled([(entry, outcome) for entry in rules for outcome in self._outcomes(entry.rule)])
        compared: dict[str, list[Outcome]] = defaultdict(list)
        for entry, outcome in judged:
            compared[entry.rule.measure()] += [outcome] if outcome.limit else []

        def finished(entry: StandardRule, outcome: Outcome) -> Outcome:
            outcome = self._if_sure(clause, entry, self._with_a_passage(entry, outcome), compared[entry.rule.measure()])
            return replace(outcome, structure=self.scope.structure)

        return [(entry, finished(entry, outcome)) for entry, outcome in self._without_bystanders(judged)]


class Judge:
    def __init__(self, readings: Readings, given: fields.Given, pointed: Sequence[Value]) -> None:
        self._pointed = pointed
        self._readings, self._given, self._structures = readings, given, readings.sheet.structures
        self._judges: dict[tuple[str, str | None], StructureJudge] = {}

    def _judge(self, structure: str, host: str | None = None) -> StructureJudge:
        if (structure, host) not in self._judges:
            reading = self._readings.corrected(structure, host, self._pointed)
            self._judges[structure, host] = StructureJudge(self._readings, reading, self._given)
        return self._judges[structure, host]

    def _of_the_standard(self, title: str) -> list[str]:
        """Return the structures that a standard is for. Where the report has none of its type, there may be none."""
        wanted = works_of_a_standard(title)
        lasting = [] if self._readings.sheet.main_works else [""]
        lasting += [name for name, works in self._structures.items() if works != "cofferdam"]
        if found := [name for name, works in self._structures.items() if works in wanted] if wanted else lasting:
            return found
        return [""]

    def _judges_of(self, rule: Rule, hosts: Sequence[str]) -> Iterator[StructureJudge]:
        """A sluice's standard may have a clause on its access bridge."""
        own = {self._structures.get(name) for name in hosts}
        named = works_named(rule.subject if rule.features else rule.measure())
        annexes = [name for name, works in self._structures.items() if works in named - own]
        # A standard for several types may have a clause on one of them.
        hosts = [name for name in hosts if self._structures.get(name) in named] or hosts
        yield from (self._judge(name) for name in hosts)
        yield from (self._judge(name, hosts[0]) for name in annexes)

    def _beside_the_report(self, draft: StandardRule) -> Outcome:
        """A draft gives no verdict, since not even its conditions can be trusted."""
        passage = self._readings.passages.likeliest(draft.words)
        reason = Message.of("review.draft", doubt=Message.of(f"doubt.{draft.doubts[0]}"))
        return Outcome("manual", reason, quotes=(passage.entry.quote,) if passage else (), is_silent=True)

    def answers_alike(self, questions: Questions) -> bool:
        judges = {key: self._judge(*key) for key in questions}
        are_alike = all(
            judges[key].facts.answer(leaf) == answer for key, own in questions.items() for leaf, answer in own.answered
        )
        for judge in judges.values():
            judge.asked()
        return are_alike

    def outcomes(self, clause: StandardClause) -> tuple[list[Judged], Questions]:
        hosts, by_judge = self._of_the_standard(clause.standard), defaultdict[StructureJudge, list[StandardRule]](list)
        for entry in (own for own in clause.rules if not own.draft):
            for judge in self._judges_of(entry.rule, hosts):
                by_judge[judge].append(entry)
        judged = {judge: judge.outcomes(clause, rules) for judge, rules in by_judge.items()}
        order = {entry.id: n for n, entry in enumerate(clause.rules)}
        merged = sorted(_across_structures(judged), key=lambda pair: order[pair[0].id])
        drafts = {own.words: own for own in reversed(clause.rules) if own.draft}
        merged += ((entry, self._beside_the_report(entry)) for entry in reversed(drafts.values()))
        return merged, {key: judge.asked() for key, judge in self._judges.items() if judge in judged}


def _across_structures(judged: dict[StructureJudge, list[Judged]]) -> Iterator[Judged]:
    """Return each structure's outcomes, with what is the same for them all said once."""
    if len(judged) < 2:
        yield from (pair for pairs in judged.values() for pair in pairs)
        return
    scopes = [judge.scope for judge in judged]
    by_matter: dict[object, list[tuple[Scope, Judged]]] = defaultdict(list)
    for judge, pairs in judged.items():
        for entry, outcome in pairs:
            by_matter[entry.rule.table or entry.id].append((judge.scope, (entry, outcome)))
    for group in by_matter.values():
        spoken_of = [scope for scope, (_, own) in group if not own.is_silent and own.verdict != "not_applicable"]
        alike: dict[object, list[Judged]] = defaultdict(list)
        for scope, (entry, outcome) in group:
            is_a_peer = any(own.works == scope.works for own in spoken_of) and scope.is_substantial(scopes)
            if spoken_of and scope not in spoken_of and not (is_a_peer and outcome.is_silent):
                continue
            is_shared = outcome.value is not None and not outcome.value.structure
            is_unplaced = outcome.is_silent and not spoken_of
            key = outcome.value if is_shared else outcome.verdict if is_unplaced else id(outcome)
            alike[key].append((entry, outcome))
        for (entry, first), *others in alike.values():
            if len({own.failed for own in (first, *(own for _, own in others)) if own.limit}) > 1:
                # The report does not say whose value it is, and that decides the verdict.
                yield (
                    entry,
                    replace(first, verdict="manual", reason=Message.of("review.whose"), structure="", failed=True),
                )
            else:
                yield entry, replace(first, structure="") if others else first
