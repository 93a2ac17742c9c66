"""A response as a report: the plans that apply, each with its level, its criterion and its actions by stage."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from headworks.emergency.response.response import Action, Applicable, FactRead, Response
from headworks.emergency.response.stages import STAGES, Stage
from headworks.graph.ontology import kind_label
from headworks.messages import Language, say
from headworks.reports.model import Block, Citations, Content, Fields, Grid, Report, Section, Sentence, Text, level_name

_BRIEF_ACTIONS = 3
_ONCE_BEGUN: tuple[Stage, ...] = ("response", "handling", "warning", "recovery")


def in_brief(response: Response) -> Response:
    """For a terminal: the first plan's actions at its level, and only the first few of every level."""

    def kept(actions: Sequence[Action]) -> tuple[Action, ...]:
        return tuple(action for action in actions if action.levels) or tuple(actions[:_BRIEF_ACTIONS])

    first = [replace(plan, stages={s: kept(own) for s, own in plan.stages.items()}) for plan in response.plans[:1]]
    return replace(response, plans=(*first, *(replace(plan, stages={}, deadlines=()) for plan in response.plans[1:])))


def level_of(plan: Applicable, language: Language) -> str:
    if not plan.graded:
        return say("respond.ungraded", language)
    if plan.level is None and plan.may_reach:
        return say("respond.may_reach", language, level=level_name(plan.may_reach.level, language))
    name = level_name(plan.level, language)
    return say("respond.at_least", language, level=name) if plan.at_least else name


def fact_in_words(fact: FactRead, language: Language) -> str:
    """Return a line such as "dead: 12 (corrected, not counted)"."""
    line = fact.name.text(language) + say("report.colon", language) + fact.value.text(language)
    remarks = [*fact.of, *([] if fact.stance == "stated" else [say(f"respond.stance_{fact.stance}", language)])]
    return (
        say("respond.remarked", language, fact=line, remarks=say("report.list", language).join(remarks))
        if remarks
        else line
    )


class _Writer:
    def __init__(self, language: Language) -> None:
        self._language, self.cite = language, Citations(language)

    def say(self, key: str, /, **values: object) -> str:
        return say(f"respond.{key}", self._language, **values)

    def _kind(self, kind: str) -> str:
        return kind_label(kind, self._language).capitalize()

    def _leads(self, plan: Applicable) -> Content:
        named = ((lead, lead.name.text(self._language)) for lead in plan.entities)
        marks = {"model": f" ({say('case.by_model', self._language)})"}
        return tuple(
            self.cite((name if lead.text == name else f"{lead.text} → {name}") + marks.get(lead.kind, ""), lead.source)
            for lead, name in named
        )

    def summary(self, number: int, plan: Applicable) -> Section:
        rows: list[tuple[str, Content]] = [(self._kind("response_level"), (Text(level_of(plan, self._language)),))]
        for met in plan.criteria:
            rows += [
                (self._kind("criterion"), (self.cite(met.text, met.source),)),
                (self.say("met"), (Text(met.condition),)),
            ]
        if higher := plan.may_reach:
            question = (self.cite(higher.question.text(self._language), higher.source),)
            rows.append((self.say("may_reach", level=level_name(higher.level, self._language)), question))
        rows.append((self._kind("jurisdiction"), (self.cite(plan.jurisdiction, plan.source),)))
        rows += [(self.say("issuer"), (Text(plan.issuer),))] if plan.issuer else []
        rows += [(self.say("leads"), self._leads(plan))] if plan.entities else []
        blocks: list[Block] = [Fields(tuple(rows))]
        raising = (
            ((self.cite(own.fact, own.source),), (Text(level_name(own.level, self._language)),))
            for own in plan.would_raise
        )
        blocks += [Grid((self.say("unknown"), self.say("raises")), (4, 1), tuple(raising))] if plan.would_raise else []
        return Section(f"{number}. {plan.title}", tuple(blocks))

    def _actions(self, actions: Sequence[Action]) -> Iterator[Block]:
        """Each run of them under its heading in the plan."""
        for heading, run in groupby(actions, key=lambda action: action.heading):
            rows = (((Text(action.body),), (self.cite(action.text, action.source),)) for action in run)
            yield Grid((self._kind("body"), heading or self._kind("action")), (1, 4), tuple(rows))

    def actions(self, plan: Applicable) -> Iterator[Section]:
        """What is most urgent comes first."""
        prefix = plan.title + say("report.colon", self._language)
        if plan.deadlines:
            rows = (
                ((Text(self.say("minutes", n=own.minutes)),), (self.cite(own.text, own.source),))
                for own in plan.deadlines
            )
            yield Section(
                prefix + self._kind("deadline"),
                (Grid((self.say("within"), self._kind("action")), (1, 4), tuple(rows)),),
            )
        for stage in _ONCE_BEGUN if plan.level else STAGES:
            if actions := plan.stages.get(stage):
                yield Section(prefix + self.say(f"stage_{stage}"), tuple(self._actions(actions)))


def response_report(response: Response, language: Language) -> Report:
    writer = _Writer(language)
    notes = [Sentence(message.text(language), True) for message in (response.reason, *response.cautions) if message]
    sections = [Section(writer.say("incident"), (Sentence(response.text), *notes) if response.text else tuple(notes))]
    if response.facts or response.plans:
        facts = [fact_in_words(fact, language) for fact in response.facts] or [writer.say("no_facts")]
        sections.append(Section(writer.say("facts"), tuple(map(Sentence, facts))))
    if not response.plans:
        return Report(language, writer.say("nothing_fits"), "", "ask", tuple(sections), (), "")
    first = response.plans[0]
    sections += [writer.summary(number, plan) for number, plan in enumerate(response.plans, 1)]
    sections += [section for plan in response.plans if plan is first or plan.level for section in writer.actions(plan)]
    title = first.title + say("report.colon", language) + level_of(first, language)
    sources, footer = writer.cite.sources(), writer.say("footer")
    return Report(language, title, "", "act" if first.level else "ask", tuple(sections), sources, footer)
