"""A note in, a plan out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from headworks.emergency.lexicon import hazards_named, lexicon
from headworks.emergency.patrol.gazetteer import Gazetteer, Work
from headworks.emergency.patrol.mentions import find_mentions
from headworks.emergency.patrol.names import Names
from headworks.emergency.patrol.note import Finding, Reading, read_note
from headworks.emergency.patrol.troubles import PERSON, READING, Trouble
from headworks.emergency.planning.composing import Composer
from headworks.emergency.planning.events import EventFit
from headworks.emergency.planning.matching import Match, Matcher, Settled
from headworks.emergency.planning.plan import Candidate, FurtherHazard, Plan, Status
from headworks.emergency.planning.risks import Manuals
from headworks.emergency.planning.strip import Stretch, strip
from headworks.graph.queries import Graph
from headworks.learning.tagging import Tag, Tagger
from headworks.messages import HeadworksError, Message
from headworks.text.folding import name_key

# How likely a trouble must be to be some hazard; less is asked where the work lists an event that fits.
_LIKELY, _LIKELY_IF_LISTED = 0.5, 0.25
# An event that the manual does not list for the work counts as less grave by this much.
_FOR_BEING_LISTED = 1
_MOST_WORKS_LISTED = 20
_NO_TROUBLE = Finding(Trouble(0, 0, "", "stated", {}))


@dataclass(frozen=True)
class _Attempt:
    finding: Finding
    fit: EventFit
    match: Match

    @property
    def is_understood(self) -> bool:
        if not self.match.choices:
            return False
        first = self.match.choices[0]
        in_its_own_words = self.fit.share_named(first.event) or (not hazards_named(first.event) and first.score > 0.3)
        needed = _LIKELY_IF_LISTED if first.listed and self.fit(first.event) > 0.3 else _LIKELY
        return bool(in_its_own_words) or sum(self.finding.trouble.hazards.values()) >= needed

    @property
    def urgency(self) -> tuple[bool, bool, int]:
        """The canal's trouble comes before another river's, then what is there before a forecast, then the gravest."""
        trouble = self.finding.trouble
        gravity = sum(chance * lexicon().hazards[hazard].gravity for hazard, chance in trouble.hazards.items())
        if self.match.site is not None and not self.match.choices[0].listed:
            gravity -= _FOR_BEING_LISTED
        return not self.finding.is_elsewhere, trouble.stance != "forecast", round(gravity)


def _words(reading: Reading, trouble: Trouble) -> str:
    return reading.note[trouble.start : trouble.end].strip("，。；,.; \n")


def _unanswered(reading: Reading, attempts: Sequence[_Attempt]) -> Iterator[Message]:
    """Yield a caution for each trouble that the manuals have no event for, danger to people first."""
    troubles = dict.fromkeys(attempt.finding.trouble for attempt in attempts if not attempt.is_understood)
    for trouble in sorted(troubles, key=lambda own: own.label != PERSON):
        key = {PERSON: "people", READING: "reading"}.get(trouble.label, "also_unread")
        yield Message.of(f"plan.{key}", text=_words(reading, trouble))


class Planner:
    def __init__(self, graph: Graph, tagger: Tagger | None = None) -> None:
        self._gazetteer, self._manuals = Gazetteer(graph), Manuals(graph)
        if not self._gazetteer.works:
            raise HeadworksError("error.no_manual")
        self._names, self._tagger = Names(self._gazetteer), tagger
        self._composer = Composer(self._manuals)

    def _attempt(self, reading: Reading, finding: Finding, settled: Settled) -> _Attempt:
        fit = EventFit(finding.trouble, self._gazetteer.synonyms)
        return _Attempt(finding, fit, Matcher(self._gazetteer, self._manuals, reading, finding, fit, settled).match())

    def _event_called(self, name: str, match: Match) -> str:
        """Return an event by its whole name, or by a part that only one of the work's own has."""
        own = [choice.event for choice in match.choices if choice.listed]
        known = self._manuals.graph.names("event")
        keys = set(map(name_key, self._gazetteer.synonyms.get(name_key(name), [name])))
        parts = [event for event in own if name_key(name) in name_key(event)]
        named = [choice.event for choice in match.choices if name_key(choice.event) in keys]
        named = named or (parts if len(parts) == 1 else [])
        # 管涌 is the work's own 渗流破坏.
        named = named or [event for event in own if hazards_named(name) and hazards_named(name) <= hazards_named(event)]
        named = named or [event for event in known if name_key(event) in keys]
        if not named:
            raise HeadworksError("error.no_event", name=name, choices="、".join(parts or own or known[:20]))
        return named[0]

    def _in_order(self, reading: Reading, settled: Settled) -> list[_Attempt]:
        """Return an attempt at each finding, the one to plan for first.

        What the user has settled holds for one place only: that of the first trouble that was left open.
        """
        attempts = [self._attempt(reading, finding, Settled()) for finding in reading.findings or [_NO_TROUBLE]]
        understood = sorted((own for own in attempts if own.is_understood), key=lambda own: own.urgency, reverse=True)
        attempts = understood + [own for own in attempts if not own.is_understood]
        if settled == Settled():
            return attempts
        asked = next((own for own in understood if own.match.site is None), attempts[0]).finding.place
        of_the_office = replace(settled, works=())
        return [
            self._attempt(reading, own.finding, settled if own.finding.place == asked else of_the_office)
            if own.finding.place == asked or own.match.site is None
            else own
            for own in attempts
        ]

    def plan(self, note: str, office: str | None = None, event: str | None = None, work: str | None = None) -> Plan:
        gazetteer = self._gazetteer
        settled = Settled(
            gazetteer.office_called(office) if office else frozenset(), gazetteer.works_called(work) if work else ()
        )
        reading = read_note(note, gazetteer, self._names, self._tagger)
        first, *others = self._in_order(reading, settled)
        if event:
            chosen = replace(first.match.settled, event=self._event_called(event, first.match))
            first = self._attempt(reading, first.finding, chosen)
        if event or first.is_understood:
            plan = self._with_event(reading, first)
            cautions = (*_unanswered(reading, others), *plan.cautions)
        else:
            plan = self._without_event(reading, first)
            cautions = (*_unanswered(reading, [first, *others] if reading.findings else []), *plan.cautions)
        span = first.match.site.span if first.match.site else None
        mentions = find_mentions(reading if plan.event else replace(reading, findings=()), gazetteer, span)
        return replace(plan, mentions=mentions, cautions=cautions, hazards=tuple(self._further(reading, first, others)))

    def strip(self, work: str) -> list[Stretch]:
        """The part of the route that a work's office looks after."""
        around = self._gazetteer.works_called(work)[0]
        return sorted(strip(self._gazetteer.works, around, self._manuals), key=lambda own: (own.start, own.id))

    def works(self) -> Sequence[Work]:
        return self._gazetteer.works

    def tag(self, text: str) -> list[Tag]:
        """A plan's mentions, to compare a trained tagger with."""
        return [Tag(mention.start, mention.end, mention.type) for mention in self.plan(text).mentions]

    def _without_event(self, reading: Reading, attempt: _Attempt) -> Plan:
        match = attempt.match
        site = match.site if match.site and match.site.basis != "event" else None
        status: Status = "all_clear" if reading.is_clear else "no_match"
        doubts = [] if reading.findings else reading.left_over[:1]
        return Plan(
            reading.note,
            status,
            Message.of(f"plan.{status}"),
            tuple(
                Message.of("plan.left_over", text=reading.note[start:end].strip("，。；,.;")) for start, end in doubts
            ),
            work=self._composer.work(site) if site else None,
            known_events=self._composer.known_events(match.choices) if site else (),
        )

    def _with_event(self, reading: Reading, attempt: _Attempt) -> Plan:
        match, trouble = attempt.match, attempt.finding.trouble
        candidates = tuple(Candidate(c.event, round(min(c.score, 1.0), 3), c.listed) for c in match.choices[:5])
        unsure = [] if trouble.stance == "stated" else [Message.of("plan.unconfirmed", text=_words(reading, trouble))]
        if match.site:
            plan = self._composer.plan(reading.note, match.site, match.choices, attempt.fit)
            return replace(plan, candidates=candidates, cautions=(*unsure, *match.cautions, *plan.cautions))
        works = tuple(map(self._composer.work, match.rivals[:_MOST_WORKS_LISTED]))
        more = [Message.of("plan.more_works", count=len(match.rivals))] if len(match.rivals) > len(works) else []
        status: Status = "no_match" if match.is_off_the_map else "ambiguous"
        cautions = (*unsure, *more)
        return Plan(
            reading.note, status, match.reason, cautions, works=works, event=candidates[0].event, candidates=candidates
        )

    def _further(self, reading: Reading, first: _Attempt, others: Sequence[_Attempt]) -> Iterator[FurtherHazard]:
        """Yield each other trouble once. One that no manual has an event for goes by the note's own words."""
        seen = {(first.finding.place, choice.event) for choice in first.match.choices[:1]}
        for attempt in others:
            finding, site = attempt.finding, attempt.match.site
            text = _words(reading, finding.trouble)
            if attempt.is_understood and (finding.place, attempt.match.choices[0].event) not in seen:
                plan, event = self._with_event(reading, attempt), attempt.match.choices[0].event
                seen.add((finding.place, event))
                listed = bool(plan.event_listed)
                sources = plan.event_source, plan.risk_value_source, plan.risk_level_source
                yield FurtherHazard(
                    text, event, listed, plan.work, plan.risk_value, plan.risk_level, plan.measures, *sources
                )
            elif not attempt.is_understood and finding.trouble.label != READING:
                work = self._composer.work(site) if site and site.basis != "event" else None
                yield FurtherHazard(text, text, False, work, None, None, ())
