"""From an incident's description to the plans that apply, each with its level and its actions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from headworks.documents.notices import notice_of
from headworks.documents.respelling import PlainText, plain_text
from headworks.emergency.response.explaining import criteria_met, facts_read, may_reach, would_raise
from headworks.emergency.response.grading import Grade, grade
from headworks.emergency.response.incident import Incident, read_incident
from headworks.emergency.response.levels import Level, levels_in
from headworks.emergency.response.plans import ResponsePlan
from headworks.emergency.response.ranking import Fit, Shelf
from headworks.emergency.response.response import Action, Applicable, FactRead, Lead, Response
from headworks.emergency.response.stages import Stage
from headworks.emergency.response.vocabulary import data, name_of, phrases
from headworks.messages import HeadworksError, Message, Wording
from headworks.reading.places import is_listed, places_in
from headworks.text.folding import fold

LONGEST_TEXT = 2000
_MOST_PLANS, _MOST_GRADED, _MOST_UNKNOWNS = 5, 6, 5
# What the hazard, the place, a criterion that is met, and mutual information can each add to a score.
_HAZARD, _PLACE, _MET, _INFORMATION = 4.0, 1.6, 1.0, 0.5
# 在做好Ⅲ级响应工作的基础上
_BUILDS_ON = re.compile("在[^，。]{0,30}基础上|in addition to[^,.]*")


class _Scored(NamedTuple):
    score: float
    information: float
    fit: Fit
    grade: Grade


def _hazards(incident: Incident) -> frozenset[str]:
    """With those that they are near: a typhoon's rain is graded as a flood."""
    return frozenset(incident.hazards).union(
        *(data()["hazards"][hazard].get("near", ()) for hazard in incident.hazards)
    )


def _actions(plan: ResponsePlan, level: Level | None, hazards: frozenset[str]) -> dict[Stage, tuple[Action, ...]]:
    """Those of the level, and of any that it builds on, come before those of every level."""
    fitting = {stage: [a for a in own if not a.hazards or a.hazards & hazards] for stage, own in plan.actions.items()}
    levels = [level] if level else []
    for own in levels:
        said = (
            found for action in fitting["response"] if own in action.levels for found in _BUILDS_ON.findall(action.text)
        )
        levels += [other for text in said for other in levels_in(text) if other not in levels]
    graded = [action for own in levels for action in fitting["response"] if own in action.levels]
    fitting["response"] = [*dict.fromkeys(graded), *(action for action in fitting["response"] if not action.levels)]
    return {stage: tuple(own) for stage, own in fitting.items()}


def _leads(fit: Fit, incident: Incident, terms: Sequence[str]) -> Iterator[Lead]:
    plan = fit.plan
    for hazard in fit.hazards:
        source = plan.covered[hazard].source if hazard in plan.covered else plan.source
        yield Lead("hazard", " ".join(incident.said[hazard]) or incident.text, name_of("hazards", hazard), source)
    yield from (
        Lead("term", word, Wording(word, word), plan.source) for word in fit.words if word not in plan.added_hazards
    )
    name = plan.jurisdiction.object.name
    for named in incident.places if plan.place else ():
        if named.place[: len(plan.place)] == plan.place:
            yield Lead("place", named.text, Wording(name, name), plan.jurisdiction.source)
    led = {word for hazard in fit.hazards for word in incident.said[hazard]} | set(plan.place)
    yield from (
        Lead("model" if plan.terms[term].by_model else "term", term, Wording(term, term), plan.terms[term].source)
        for term in terms
        if term in plan.terms and term not in led
    )


def _applicable(scored: _Scored, incident: Incident, terms: Sequence[str]) -> Applicable:
    plan, graded = scored.fit.plan, scored.grade
    return Applicable(
        title=plan.entity.name,
        document=plan.source.document,
        jurisdiction=plan.jurisdiction.object.name,
        issuer=next((fact.object.name for fact in plan.facts["issued_by"]), None),
        score=round(scored.score, 3),
        mutual_information=round(scored.information, 3),
        entities=tuple(_leads(scored.fit, incident, terms)),
        level=graded.level,
        at_least=graded.is_a_floor,
        graded=bool(plan.facts["triggered_by"]),
        criteria=criteria_met(graded),
        may_reach=may_reach(graded),
        would_raise=would_raise(graded, _hazards(incident)),
        stages=_actions(plan, graded.level, _hazards(incident)),
        deadlines=plan.deadlines,
        source=plan.source,
    )


def _repeated_counts(incident: Incident) -> list[str]:
    """Return each count of people that is given twice. People add up from place to place, so it is counted twice."""
    heads = [fact.head for fact in incident.facts if fact.head.entry.get("people") and fact.head.stance == "stated"]
    times = Counter((head.sort, head.value) for head in heads)
    return list(dict.fromkeys(head.words for head in heads if head.value and times[head.sort, head.value] > 1))


def _as_typed(fact: FactRead, typed: PlainText) -> FactRead:
    start, end = typed.written_at(fact.start, fact.end)
    return replace(fact, text=typed.written[start:end], start=start, end=end)


class Responder:
    def __init__(self, plans: Sequence[ResponsePlan]) -> None:
        self.shelf = Shelf(plans)

    def _scored(self, fits: list[Fit], incident: Incident, terms: Sequence[str]) -> list[_Scored]:
        provinces = {named.place for named in incident.places if len(named.place) == 1 and is_listed(named.place)}
        is_national = "national" in incident.cues or (len(provinces) > 1 and "provincial" not in incident.cues)
        information = {fit.plan: self.shelf.mutual_information(fit.plan, terms) for fit in fits}
        most = max(information.values(), default=0) or 1

        def before_grading(fit: Fit) -> float:
            depth = len([name for name in fit.plan.place if name])
            nearness = (not depth) if is_national or not incident.places else bool(depth) + depth / 10
            return _HAZARD * fit.worth + _PLACE * nearness + _INFORMATION * information[fit.plan] / most

        likeliest = sorted(fits, key=before_grading, reverse=True)[:_MOST_GRADED]
        graded = [(fit, grade(fit.plan.criteria, incident, _hazards(incident))) for fit in likeliest]
        scored = [
            _Scored(before_grading(fit) + _MET * bool(own.level), information[fit.plan], fit, own)
            for fit, own in graded
        ]
        # A mere sign of a hazard is not enough, unless a criterion is met as well.
        return sorted((s for s in scored if s.fit.worth >= 0.5 or s.grade.level), key=lambda s: -s.score)

    def respond(self, text: str, place: str = "", event: str = "") -> Response:
        """`place` and `event` are what a manual has already made of a patrol note: where it is, and of what hazard."""
        if len(text) > LONGEST_TEXT:
            raise HeadworksError("error.long_incident", limit=LONGEST_TEXT, length=len(text))
        typed = plain_text(text)
        response = self._to_plain_text(typed.text, place, event)
        facts = (_as_typed(fact, typed) if typed.text != text else fact for fact in response.facts)
        doubts = (notice_of(*mark) for mark in typed.marks)
        return replace(response, text=text, facts=tuple(facts), cautions=(*doubts, *response.cautions))

    def _to_plain_text(self, text: str, place: str, event: str) -> Response:
        incident = read_incident(text)
        if places := (*places_in(place), *self.shelf.own_places(fold(place))):
            incident = replace(incident, places=places)
        if event:
            hazards = sorted(phrases("patrol").labels_in(event))
            said = dict.fromkeys(hazards, (event,))
            incident = replace(incident, hazards=dict.fromkeys(hazards, 1), said=said, is_idle=False)
        elif incident.is_pretended:
            return Response(text, reason=Message.of("respond.no_incident"), facts=facts_read(incident))
        return self._response(text, incident)

    def _response(self, text: str, incident: Incident) -> Response:
        places, cautions = tuple(dict.fromkeys((*incident.places, *self.shelf.own_places(incident.text)))), []
        incident = replace(incident, places=places or self.shelf.by_landmark(incident.text))
        fits, terms = self.shelf.fits(incident), self.shelf.terms(incident)
        if not incident.places and len({fit.plan.place for fit in fits if fit.plan.place}) > 1:
            fits, cautions = [fit for fit in fits if not fit.plan.place], [Message.of("respond.say_where")]
        scored = self._scored(fits, incident, terms)
        scored = [own for own in scored if not self.shelf.is_general(own.fit.plan)] or scored
        # The reader finds no emergency in a hazard that it never learnt, so a plan that plainly fits outweighs it.
        is_plain = any(own.fit.is_unlisted or (places and own.fit.plan.place and own.grade.level) for own in scored)
        if not scored or (incident.is_idle and not is_plain):
            reason = Message.of("respond.no_plan")
            return Response(text, (), reason, () if scored else tuple(cautions), facts_read(incident))
        if not places and any(own.fit.plan.place for own in scored):
            cautions.append(Message.of("respond.assumed_place"))
        cautions += (Message.of("respond.added_up", text=words) for words in _repeated_counts(incident))
        plans = tuple(_applicable(own, incident, terms) for own in scored[:_MOST_PLANS])
        facts = facts_read(incident, [own.grade for own in scored[:_MOST_PLANS]])
        return Response(text, plans, None, tuple(cautions), facts)
