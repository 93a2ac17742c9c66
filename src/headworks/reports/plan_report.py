"""A plan as a report: the paper's four parts, or what is needed before there can be a plan."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Literal

from headworks.emergency.kinds import work_kinds
from headworks.emergency.planning.plan import Cited, Measure, Plan, PlanWork, Stock, Supply
from headworks.graph.ontology import kind_label
from headworks.messages import Language, say
from headworks.reports.model import (
    Block,
    Citations,
    Content,
    Fields,
    Grid,
    MarkedText,
    Report,
    Section,
    Sentence,
    Steps,
    Text,
    level_name,
)
from headworks.reports.subgraph import subgraph

_TONES: dict[str, Literal["act", "ask", "clear"]] = {"ok": "act", "all_clear": "clear"}


def _whereabouts(work: PlanWork) -> str:
    return " ".join(filter(None, (work.office, work.name, work.chainage)))


class _Writer:
    def __init__(self, plan: Plan, language: Language) -> None:
        self._plan, self._language = plan, language
        self.cite = Citations(language)

    def say(self, key: str, /, **values: object) -> str:
        return say(f"report.{key}", self._language, **values)

    def _kind(self, kind: str) -> str:
        return kind_label(kind, self._language).capitalize()

    def _all(self, items: Iterable[Cited]) -> Content:
        return tuple(self.cite(item.text, item.source) for item in items)

    def _level(self, level: str | None, meaning: str | None = None) -> str:
        name = self.say("level", level=level) if level and not level.strip("IVX0123456789") else level or ""
        return self.say("with_meaning", level=name, meaning=meaning) if meaning else name

    def _event(self, event: str | None, listed: bool | None) -> str:
        return (event or "") if listed or not self._plan.work else self.say("unlisted", event=event)

    def note(self) -> Section:
        plan, pieces, at = self._plan, [], 0
        for mention in plan.mentions:
            pieces += [(plan.note[at : mention.start], ""), (mention.text, str(mention.type))]
            at = mention.end
        marked = MarkedText(tuple(piece for piece in (*pieces, (plan.note[at:], "")) if piece[0]))
        reason = [Sentence(plan.reason.text(self._language), plan.status != "all_clear")] if plan.reason else []
        cautions = [self.say("caution") + self.say("colon") + c.text(self._language) for c in plan.cautions]
        if plan.hazards:
            events = self.say("list").join(hazard.event for hazard in plan.hazards)
            cautions.append(self.say("further") + self.say("colon") + events)
        return Section(self.say("note"), (marked, *reason, *(Sentence(text, True) for text in cautions)), "note")

    def _work_fields(self, work: PlanWork) -> list[tuple[str, Content]]:
        rows = [
            (self._kind("work"), (self.cite(work.name, work.source),)),
            (self._kind("work_kind"), (Text(work_kinds().label(work.kind, self._language)),)),
            (self._kind("office"), (Text(work.office),)),
            (self.say("chainage"), (Text(work.chainage or self.say("unknown")),)),
            (self._kind("address"), self._all(filter(None, [work.address]))),
            (self.say("description"), self._all(filter(None, [work.description]))),
        ]
        return [(label, content) for label, content in rows if content]

    def overview(self, work: PlanWork) -> Section:
        plan, unknown = self._plan, self.say("unknown")
        rows = self._work_fields(work)
        level = self._level(plan.risk_level, plan.risk_level_meaning)
        rows.append((self.say("standing_value"), (self.cite(plan.risk_value or unknown, plan.risk_value_source),)))
        rows.append((self.say("standing_rating"), (self.cite(level or unknown, plan.risk_level_source),)))
        return Section(self.say("overview"), (Fields(tuple(rows)), Sentence(self.say("not_this_event"))), "overview")

    def _candidates(self, start: int) -> Content:
        shown = [candidate for candidate in self._plan.candidates[start:] if candidate.score >= 0.05]
        return tuple(Text(f"{self._event(c.event, c.listed)} {c.score:.2f}") for c in shown)

    def analysis(self) -> Section:
        plan = self._plan
        rows = [
            (self._kind("event"), (self.cite(self._event(plan.event, plan.event_listed), plan.event_source),)),
            (self._kind("part"), self._all(plan.parts)),
            (self.say("related"), self._all(plan.related_events)),
            (self._kind("consequence"), self._all(plan.consequences)),
            (self.say("other_candidates"), self._candidates(1)),
        ]
        factors = [
            ((self.cite(f"{rank}. {f.name}", f.source),), self._all(f.prevention) or (Text(self.say("unknown")),))
            for rank, f in enumerate(plan.factors, 1)
        ]
        grid = Grid((self.say("factors"), self._kind("prevention")), (1, 2), tuple(factors))
        return Section(self.say("analysis"), (Fields(tuple(row for row in rows if row[1])), *[grid][: len(factors)]))

    def _steps(self, measures: Sequence[Measure]) -> Block:
        def heading(measure: Measure) -> str:
            return self.say("nearest", when=measure.when) if measure.basis == "nearest" else measure.when

        steps = Steps(tuple((heading(measure), self.cite(measure.text, measure.source)) for measure in measures))
        return steps if measures else Sentence(say("plan.no_measures", self._language), True)

    def _supplies(self, supplies: Sequence[Supply]) -> Content:
        return tuple(self.cite(supply.name, supply.source) for supply in supplies) or (Text(self.say("no_supplies")),)

    def rescue(self) -> Section:
        plan, steps = self._plan, self._steps(self._plan.measures)
        needs = (self._kind("equipment"), self._supplies(plan.equipment))
        return Section(
            self.say("rescue"),
            (steps, Fields((needs, (self._kind("material"), self._supplies(plan.materials))))),
            "rescue",
        )

    def _stock(self, item: Stock) -> Text:
        quantity = self.say("not_known") if item.quantity is None else f"{item.quantity:f} {item.unit}"
        words = ("★" * item.needed, item.item, item.specification, quantity, item.storage and f"· {item.storage}")
        return self.cite(" ".join(word.strip() for word in words if word), item.source)

    def _distance(self, metres: Decimal | None) -> str:
        if metres is None:
            return self.say("not_known")
        return f"{metres:.0f} m" if metres < 1000 else f"{metres / 1000:.1f} km"

    def logistics(self) -> Section:
        plan = self._plan
        points = tuple(
            (
                (self.cite(point.name, point.source), *map(Text, filter(None, (point.chainage, point.address)))),
                (Text(self._distance(point.distance_m)),),
                tuple(map(self._stock, point.stock)),
            )
            for point in plan.material_points
        )
        headers = (self._kind("material_point"), self.say("distance"), self.say("stock"))
        blocks: list[Block] = [Grid(headers, (3, 2, 6), points) if points else Sentence(self.say("no_points"))]
        kept = [((Text(s.name),), self._all(s.stored_in)) for s in (*plan.equipment, *plan.materials) if s.stored_in]
        blocks += [Grid((self.say("name"), self._kind("storage")), (1, 2), tuple(kept))] if kept else []
        return Section(self.say("logistics"), tuple(blocks))

    def further(self) -> Iterator[Section]:
        for hazard in self._plan.hazards:
            event = hazard.event if hazard.listed or not hazard.work else self.say("unlisted", event=hazard.event)
            where = _whereabouts(hazard.work) if hazard.work else self.say("unknown_place")
            rating = (
                (hazard.risk_value, hazard.risk_value_source),
                (self._level(hazard.risk_level), hazard.risk_level_source),
            )
            rows: list[tuple[str, Content]] = [
                (self.say("note"), (Text(hazard.text),)),
                (self._kind("work"), (Text(where),)),
                (self._kind("event"), (self.cite(event, hazard.event_source),) if hazard.event_source else ()),
                (self.say("standing_rating"), tuple(self.cite(text, source) for text, source in rating if text)),
            ]
            fields = Fields(tuple(row for row in rows if row[1]))
            steps = [self._steps(hazard.measures)] if hazard.work else []
            yield Section(self.say("further") + self.say("colon") + event, (fields, *steps), "further")

    def referrals(self) -> Iterator[Section]:
        rows = tuple(
            ((self.cite(plan.title, plan.source),), (Text(level_name(plan.level, self._language)),))
            for plan in self._plan.response_plans
        )
        if rows and (work := self._plan.work):
            referred = self.say("referred", place=work.whereabouts, event=self._plan.event)
            grid = Grid((self._kind("response_plan"), self._kind("response_level")), (3, 2), rows)
            yield Section(self.say("referrals"), (grid, Sentence(referred)), "referrals")

    def open_questions(self) -> Iterator[Section]:
        plan = self._plan
        if plan.works:
            headers = (self._kind("office"), self._kind("work"), self.say("chainage"), self.say("id"))
            rows = [
                (Text(w.office), self.cite(w.name, w.source), Text(w.chainage or ""), Text(w.id)) for w in plan.works
            ]
            yield Section(
                self.say("works"),
                (Grid(headers, (3, 4, 4, 4), tuple(tuple((t,) for t in r) for r in rows)),),
                "choices",
            )
        if plan.work:
            yield Section(self._kind("work"), (Fields(tuple(self._work_fields(plan.work))),))
        if plan.candidates:
            yield Section(self.say("candidates"), (Fields(((self._kind("event"), self._candidates(0)),)),), "choices")
        if plan.known_events and plan.status == "no_match":
            known = tuple(
                (
                    (self.cite(k.event, k.source),),
                    (self.cite(k.risk_value or "", k.risk_value_source),),
                    (self.cite(self._level(k.risk_level), k.risk_level_source),),
                )
                for k in plan.known_events
            )
            labels = (self._kind("event"), self._kind("risk_value"), self._kind("risk_level"))
            yield Section(self.say("known_events"), (Grid(labels, (3, 1, 1), known),))


def plan_report(plan: Plan, language: Language) -> Report:
    writer = _Writer(plan, language)
    sections = [writer.note()]
    if plan.status == "ok" and plan.work:
        title = writer.say("title") + writer.say("colon") + (plan.event or "")
        sections += [writer.overview(plan.work), writer.analysis(), writer.rescue(), writer.logistics()]
        sections += [*writer.further(), *writer.referrals()]
        sections.append(Section(writer.say("picture"), (subgraph(plan, plan.work, language),)))
    else:
        title = writer.say(plan.status)
        sections += [*writer.open_questions(), *writer.further()]
    subtitle = _whereabouts(plan.work) if plan.work else ""
    measures = [*plan.measures, *(own for hazard in plan.hazards for own in hazard.measures)]
    cited = [own.source for own in measures] + [own.source for factor in plan.factors for own in factor.prevention]
    is_corrected = any(source.locator.correction for source in cited)
    footer = writer.say("corrected_footer" if is_corrected else "footer") if plan.measures else ""
    tone = _TONES.get(plan.status, "ask")
    return Report(language, title, subtitle, tone, tuple(sections), writer.cite.sources(), footer)
