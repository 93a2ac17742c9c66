"""A note in, a plan out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from headworks.emergency.lexicon import hazards_named
from headworks.emergency.patrol.gazetteer import Gazetteer
from headworks.emergency.patrol.mentions import find_mentions
from headworks.emergency.patrol.names import Names
from headworks.emergency.patrol.note import Finding, Reading, read_note
from headworks.emergency.patrol.symptoms import is_borne_out
from headworks.emergency.planning.composing import Composer
from headworks.emergency.planning.events import EventFit
from headworks.emergency.planning.matching import Match, Matcher, Settled
from headworks.emergency.planning.plan import Candidate, FurtherHazard, Plan, Status
from headworks.emergency.planning.risks import Manuals
from headworks.emergency.planning.strip import Stretch, strip
from headworks.graph.queries import Graph
from headworks.learning.tagging import Tag, Tagger
from headworks.learning.vectors import WordVectors
from headworks.messages import HeadworksError, Message
from headworks.text.folding import name_key

# How likely a finding must be to show some hazard; less is asked where the work lists an event that fits.
_LIKELY, _LIKELY_IF_LISTED, _LIKELY_AS_A_FURTHER_HAZARD = 0.6, 0.35, 0.6
# And more is asked where the lexicon sees no sign, so that the classifier stands alone.
_LIKELY_AMID_REASSURANCE, _LIKELY_WITH_NOTHING_ELSE = 0.7, 0.88
_MOST_WORKS_LISTED = 20


@dataclass(frozen=True)
class _Attempt:
    fit: EventFit
    match: Match
    is_amid_reassurance: bool

    @property
    def is_placed(self) -> bool:
        return any(site and site.basis != "event" for site in (self.match.site, *self.match.rivals))

    @property
    def likelihood(self) -> float:
        """That the finding is of some hazard. A note that names a work is much less likely to be mere chat."""
        finding = self.fit.finding
        return sum(finding.hazards.values()) / (1 - 0.7 * self.is_placed * finding.likelihoods["off_topic"])

    @property
    def is_understood(self) -> bool:
        if not self.match.choices:
            return False
        first = self.match.choices[0]
        in_its_own_words = self.fit.share_named(first.event) or (not hazards_named(first.event) and first.score > 0.3)
        fitting = first.listed and self.fit(first.event) > 0.3
        if is_borne_out(self.fit.finding.context):
            needed = _LIKELY_IF_LISTED if fitting else _LIKELY
        elif self.is_placed and fitting:
            needed = _LIKELY_AMID_REASSURANCE if self.is_amid_reassurance else _LIKELY_IF_LISTED + 0.1
        else:
            needed = _LIKELY_WITH_NOTHING_ELSE
        return bool(in_its_own_words) or self.likelihood >= needed

    @property
    def strength(self) -> float:
        """Which of a note's findings the plan is for: the one most surely a hazard, and most surely placed."""
        first, finding = self.match.choices[0], self.fit.finding
        signs = min(sum(len(clause.signs) for clause in finding.troubled), 2)
        return self.likelihood * (0.5 + min(self.fit(first.event), 1)) + 0.1 * signs + 0.2 * bool(self.match.site)


class Planner:
    def __init__(self, graph: Graph, vectors: WordVectors, tagger: Tagger | None = None) -> None:
        self._gazetteer, self._manuals, self._vectors = Gazetteer(graph), Manuals(graph), vectors
        if not self._gazetteer.works:
            raise HeadworksError("error.no_manual")
        self._names, self._tagger = Names(self._gazetteer), tagger
        self._composer = Composer(self._manuals)

    def _attempt(self, reading: Reading, finding: Finding, settled: Settled) -> _Attempt:
        fit = EventFit(finding, self._vectors, self._gazetteer.synonyms)
        match = Matcher(self._gazetteer, self._manuals, reading, fit, settled).match()
        reassures = any(clause.reassures for clause in reading.clauses)
        return _Attempt(fit, match, reassures and not any(clause.contrasts for clause in reading.clauses))

    def _event_called(self, name: str, offered: Iterable[str]) -> str:
        """An event by its whole name, or by a part that only one of those on offer has."""
        choices = list(offered)
        known = self._manuals.graph.names("event")
        parts = [event for event in choices if name_key(name) in name_key(event)]
        keys = set(map(name_key, self._gazetteer.synonyms.get(name_key(name), [name])))
        named = [event for event in choices if name_key(event) in keys] or (parts if len(parts) == 1 else [])
        # 管涌 is the work's own 渗流破坏.
        named = named or [
            event for event in choices if hazards_named(name) and hazards_named(name) <= hazards_named(event)
        ]
        named = named or [event for event in known if name_key(event) in keys]
        if not named:
            raise HeadworksError("error.no_event", name=name, choices="、".join(parts or choices or known[:20]))
        return named[0]

    def plan(self, note: str, office: str | None = None, event: str | None = None, work: str | None = None) -> Plan:
        gazetteer = self._gazetteer
        settled = Settled(
            gazetteer.office_called(office) if office else frozenset(), gazetteer.works_called(work) if work else ()
        )
        reading = read_note(note, gazetteer, self._names, self._tagger)
        attempts = [self._attempt(reading, finding, settled) for finding in reading.findings]
        understood = [attempt for attempt in attempts if attempt.is_understood]
        # A later finding must be clearly the stronger to come first.
        main = max(understood, key=lambda a: a.strength - 0.15 * understood.index(a), default=None)
        first = main or next(iter(attempts), None) or self._attempt(reading, Finding((), (), (0, 0)), settled)
        if event:
            offered = [choice.event for choice in first.match.choices if choice.listed]
            main = first = self._attempt(
                reading, first.fit.finding, replace(settled, event=self._event_called(event, offered))
            )
        site = first.match.site
        mentions = find_mentions(
            reading if main else replace(reading, findings=()), gazetteer, site.span if site else None
        )
        if main is None:
            plan = self._without_event(reading, first.match)
        else:
            plan = replace(self._with_event(note, main), hazards=self._further(reading, main, understood, settled))
            pieces = (piece for finding in reading.findings for piece in finding.apart() or [finding])
            unread = [p for p in pieces if p != main.fit.finding and p.likelihoods["other_trouble"] > _LIKELY]
            also = (Message.of("plan.also_unread", text=_text_of(note, piece)) for piece in unread)
            plan = replace(plan, cautions=(*plan.cautions, *also))
        return replace(plan, mentions=mentions)

    def strip(self, work: str) -> list[Stretch]:
        """The part of the route that a work's office looks after."""
        around = self._gazetteer.works_called(work)[0]
        return sorted(strip(self._gazetteer.works, around, self._manuals), key=lambda own: (own.start, own.id))

    def tag(self, text: str) -> list[Tag]:
        """A plan's mentions, to compare a trained tagger with."""
        return [Tag(mention.start, mention.end, mention.type) for mention in self.plan(text).mentions]

    def _without_event(self, reading: Reading, match: Match) -> Plan:
        site = match.site if match.site and match.site.basis != "event" else None
        status: Status = "all_clear" if reading.is_clear else "no_match"
        return Plan(
            reading.note,
            status,
            Message.of(f"plan.{status}"),
            work=self._composer.work(site) if site else None,
            known_events=self._composer.known_events(match.choices) if site else (),
        )

    def _with_event(self, note: str, attempt: _Attempt) -> Plan:
        match = attempt.match
        candidates = tuple(Candidate(c.event, round(min(c.score, 1.0), 3), c.listed) for c in match.choices[:5])
        if match.site:
            plan = self._composer.plan(note, match.site, match.choices, attempt.fit)
            return replace(plan, candidates=candidates, cautions=(*match.cautions, *plan.cautions))
        works = tuple(map(self._composer.work, match.rivals[:_MOST_WORKS_LISTED]))
        more = [Message.of("plan.more_works", count=len(match.rivals))] if len(match.rivals) > len(works) else []
        is_off_the_map = match.reason is not None and match.reason.key.endswith("_chainage")
        status: Status = "no_match" if is_off_the_map else "ambiguous"
        return Plan(
            note, status, match.reason, tuple(more), works=works, event=candidates[0].event, candidates=candidates
        )

    def _further(
        self, reading: Reading, main: _Attempt, understood: Sequence[_Attempt], settled: Settled
    ) -> tuple[FurtherHazard, ...]:
        """The findings at other places, and the clauses that show another hazard by themselves."""
        findings = [attempt.fit.finding for attempt in understood]
        alone = [part for finding in findings for part in finding.apart() if part.troubled[0].signs]
        likely = [part for part in alone if max(part.hazards.values(), default=0) >= _LIKELY_AS_A_FURTHER_HAZARD]
        sure = [self._attempt(reading, part, settled) for part in likely]
        seen = {(main.fit.finding.place, main.match.choices[0].event)}
        further = []
        for attempt in (*understood, *sure):
            finding, choices = attempt.fit.finding, attempt.match.choices
            if attempt.is_understood and (finding.place, choices[0].event) not in seen:
                seen.add((finding.place, choices[0].event))
                plan = self._with_event(reading.note, attempt)
                text = _text_of(reading.note, finding)
                listed = bool(plan.event_listed)
                further.append(
                    FurtherHazard(
                        text, choices[0].event, listed, plan.work, plan.risk_value, plan.risk_level, plan.measures
                    )
                )
        return tuple(further)


def _text_of(note: str, finding: Finding) -> str:
    return note[finding.troubled[0].start : finding.troubled[-1].end].strip("，。；,.; \n")
