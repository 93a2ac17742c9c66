"""A recommendation as a table of comparison (方案比选表), with its chart and its reasons."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from headworks.messages import Language, say
from headworks.reports.model import (
    Bar,
    Chart,
    Citations,
    Content,
    Grid,
    Report,
    Section,
    Sentence,
    Sheet,
    Text,
    citation,
)
from headworks.reports.scheme_report import values
from headworks.schemes.carbon.factors import STAGES
from headworks.schemes.comparison import Comparison, Recommendation
from headworks.text.quantities import decimal

_Row = tuple[str, list[Content]]
_SIDE_BY_SIDE = 3


class _Composer:
    def __init__(self, comparison: Comparison, language: Language) -> None:
        self._comparison, self._shown, self._project = comparison, comparison.recommendations, comparison.project
        self._language, self.cite = language, Citations(language)

    def say(self, key: str, /, **blanks: object) -> str:
        return say(key if "." in key else f"compare.{key}", self._language, **blanks)

    def _marks(self, own: Recommendation) -> str:
        return (
            self.say("carbon.incomplete_mark") * (not own.carbon_complete)
            + self.say("carbon.estimate_mark") * own.carbon_estimated
        )

    def _carbon(self, value: Fraction | None, own: Recommendation) -> Content:
        return (Text(self.say("unknown") if value is None else f"{float(value):,.1f}{self._marks(own)}"),)

    def _cited(self, name: str) -> _Row:
        cells = [
            values(own.case, name, self.cite, self._language) or (Text(self.say("unknown")),) for own in self._shown
        ]
        return self.say(f"case.{name}"), cells

    def table(self) -> Iterator[_Row]:
        shown, project = self._shown, self._project
        yield self.say("case.name"), [(self.cite(own.name, own.source),) for own in shown]
        yield from map(self._cited, ("method", "span_m"))
        yield self.say("similarity"), [(Text(f"{own.similarity:.3f}"),) for own in shown]
        for name in shown[0].by_dimension:
            label = self.say("weighted", name=self.say(f"case.{name}"), weight=f"{project.weights[name]:g}")
            yield label, [(Text(f"{own.by_dimension[name]:.2f}"),) for own in shown]
        yield self.say("kg_m2"), [self._carbon(own.carbon_kg_m2, own) for own in shown]
        if project.max_carbon_kg_m2:
            yield (
                self.say("cap", limit=decimal(project.max_carbon_kg_m2)),
                [(Text(self.say(own.cap or "")),) for own in shown],
            )
        if project.deck_area_m2:
            yield self.say("scaled"), [self._carbon(own.scaled_tco2e, own) for own in shown]
        yield self.say("own_total"), [self._carbon(own.carbon_tco2e, own) for own in shown]
        yield from map(self._cited, ("deck_area_m2", "duration_days", "closure_days", "cost_yuan", "risks"))
        if any(own.cautions for own in shown):
            yield self.say("cautions"), [tuple(Text(m.text(self._language)) for m in own.cautions) for own in shown]

    def matches(self) -> Iterator[_Row]:
        for matches in zip(*(own.matches for own in self._shown), strict=True):
            cells = [
                (self.cite(f"{m.found} {m.score:.2f}" if m.found else f"— {m.score:.2f}", m.source),) for m in matches
            ]
            yield matches[0].wanted, list(cells)

    def ranks(self) -> list[str]:
        return [self.say("rank", n=n) for n in range(1, len(self._shown) + 1)]

    def grids(self, corner: str, rows: Sequence[_Row]) -> Iterator[Grid]:
        """A page has room for only a few schemes abreast."""
        for start in range(0, len(self._shown) * bool(rows), _SIDE_BY_SIDE):
            ranks = self.ranks()[start : start + _SIDE_BY_SIDE]
            cells = tuple(((Text(label),), *own[start : start + _SIDE_BY_SIDE]) for label, own in rows)
            yield Grid((corner, *ranks), (1,) * (len(ranks) + 1), cells)

    def chart(self) -> Chart | None:
        bars = []
        for own in self._shown:
            parts = [(self.say(f"carbon.{stage}"), float(value)) for stage, value in own.by_stage_kg_m2.items()]
            whole = [] if own.carbon_kg_m2 is None else [(self.say("stated"), float(own.carbon_kg_m2))]
            bars.append(Bar(own.name, tuple(parts or whole), self._carbon(own.carbon_kg_m2, own)[0].text))
        series = [self.say(f"carbon.{stage}") for stage in STAGES]
        series += [self.say("stated")] * any(name == self.say("stated") for bar in bars for name, _ in bar.parts)
        cap = self._project.max_carbon_kg_m2
        limit = (self.say("cap", limit=decimal(cap)), float(cap)) if cap else None
        return Chart(self.say("chart"), tuple(series), tuple(bars), limit) if any(bar.parts for bar in bars) else None

    def findings(self) -> Iterator[Sentence]:
        comparison = self._comparison
        if comparison.least_carbon:
            yield Sentence(self.say("least", name=comparison.least_carbon))
        yield from (Sentence(caution.text(self._language), True) for caution in comparison.cautions)
        if (tried := comparison.sensitivity) and tried.upset:
            yield Sentence(tried.upset.text(self._language), True)
        elif tried:
            names = self.say("report.list").join(name.text(self._language) for name in tried.factors)
            yield Sentence(self.say("stable", names=names, change=f"{tried.change:.0%}"))

    def exclusions(self) -> list[tuple[Content, ...]]:
        return [
            (
                (self.cite(own.name, own.source),),
                (Text(f"{own.fit:.3f}"),),
                tuple(Text(r.text(self._language)) for r in own.reasons),
            )
            for own in self._comparison.excluded
        ]

    def titles(self) -> tuple[str, str]:
        comparison = self._comparison
        counts = {"cases": comparison.cases, "excluded": comparison.excluded_count, "below": comparison.below_threshold}
        subtitle = self.say("subtitle", threshold=self._project.threshold, **counts)
        subtitle = f"{self._project.name} · {subtitle}" if self._project.name else subtitle
        return self.say("title", name=self._shown[0].name) if self._shown else self.say("nothing"), subtitle

    def sections(self) -> Iterator[Section]:
        comparison, findings = self._comparison, tuple(self.findings())
        table = self.grids(self.say("item"), list(self.table())) if self._shown else [Sentence(self.titles()[1])]
        yield Section(self.say("table"), (*findings, *table))
        if chart := self.chart():
            yield Section(chart.title, (chart,), "chart")
        if matches := tuple(self.grids(self.say("wanted"), list(self.matches()))):
            yield Section(self.say("reasons"), matches)
        if rows := self.exclusions():
            headers = self.say("case.name"), self.say("similarity"), self.say("carbon.reason")
            more = [Sentence(self.say("more_excluded", count=comparison.excluded_count))] * (
                comparison.excluded_count > len(rows)
            )
            yield Section(self.say("excluded"), (Grid(headers, (4, 2, 6), tuple(rows)), *more))


def comparison_report(comparison: Comparison, language: Language) -> Report:
    composer = _Composer(comparison, language)
    sections = tuple(composer.sections())
    tone = "clear" if comparison.recommendations else "ask"
    return Report(language, *composer.titles(), tone, sections, composer.cite.sources(), composer.say("footer"))  # type: ignore[arg-type]


def _cell(content: Content) -> str | float:
    text = "\n".join(own.text for own in content)
    return float(text.replace(",", "")) if text.replace(",", "").replace(".", "", 1).isdecimal() else text


def comparison_sheets(comparison: Comparison, language: Language) -> list[Sheet]:
    composer = _Composer(comparison, language)
    said, ranks = composer.say, dict.fromkeys(composer.ranks(), 34)

    def flat(rows: Iterator[_Row]) -> list[list[str | float]]:
        return [[label, *map(_cell, cells)] for label, cells in rows]

    sheets = [
        Sheet(said("table"), {said("item"): 32} | ranks, flat(composer.table()) if ranks else [[composer.titles()[0]]])
    ]
    if chart := composer.chart():
        bars: list[list[str | float]] = [
            [b.label, *(round(dict(b.parts).get(s, 0), 1) or "" for s in chart.series), b.note] for b in chart.bars
        ]
        columns = {said("case.name"): 40} | dict.fromkeys(chart.series, 14) | {said("kg_m2"): 26}
        sheets.append(Sheet(said("case.carbon"), columns, bars, charted=len(chart.series)))
    remarks = [
        [text] for text in (*composer.titles(), *(sentence.text for sentence in composer.findings()), said("footer"))
    ]
    excluded = [list(map(_cell, row)) for row in composer.exclusions()]
    sheets += [
        Sheet(said("cautions"), {said("cautions"): 110}, remarks),
        Sheet(said("reasons"), {said("wanted"): 32} | ranks, flat(composer.matches())),
        Sheet(said("excluded"), {said("case.name"): 40, said("similarity"): 14, said("carbon.reason"): 60}, excluded),
    ]
    sources = [[citation(source, language), source.quote] for source in composer.cite.sources()]
    return [*sheets, Sheet(said("report.sources"), {said("carbon.place"): 60, said("review.quote"): 80}, sources)]
