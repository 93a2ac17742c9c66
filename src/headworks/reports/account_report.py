"""A carbon account as a report, and as sheets. What was not counted comes first."""

from collections.abc import Iterator
from fractions import Fraction

from headworks.messages import Language, say
from headworks.reports.model import Citations, Content, Fields, Grid, Report, Section, Sentence, Sheet, Text, citation
from headworks.schemes.carbon.account import Account, Line, Unmatched
from headworks.schemes.carbon.factors import STAGES
from headworks.text.quantities import decimal


def tonnes(value: Fraction) -> str:
    return f"{float(round(value, 3)):,.3f}"


def headline(account: Account, language: Language) -> str:
    key = "title" if account.complete else "title_incomplete" if account.lines else "title_nothing"
    said = say(f"carbon.{key}", language, total=tonnes(account.total_tco2e), count=len(account.unmatched))
    return said + say("carbon.estimate_mark", language) * account.estimated


def _name(line: Line, language: Language) -> str:
    return line.name + say("carbon.estimate_mark", language) * line.estimate


def quantity(line: Line | Unmatched) -> str:
    return "" if line.quantity is None else f"{decimal(line.quantity)} {line.unit}"


def _headers(language: Language, *keys: str) -> tuple[str, ...]:
    return tuple(say(f"carbon.{key}", language) if key.islower() else key for key in keys)


def _factors(account: Account, language: Language) -> Iterator[list[str]]:
    for factor in dict.fromkeys(line.factor for line in account.lines):
        boundary = factor.boundary.text(language) if factor.boundary else ""
        value = f"{decimal(factor.kgco2e)} kgCO2e/{factor.per}"
        yield [factor.name.text(language), value, factor.source.text(language), str(factor.year or ""), boundary]


def _stages(account: Account, language: Language) -> list[tuple[str, Fraction | str]]:
    absent = say("carbon.not_covered", language)
    return [(say(f"carbon.{stage}", language), account.by_stage.get(stage, absent)) for stage in STAGES]


def _remarks(account: Account, language: Language) -> Iterator[Sentence]:
    for notice in account.notices:
        yield Sentence(f"{notice.locator.text(language)} {notice.message.text(language)}".strip(), True)
    if account.unread:
        yield Sentence(say("carbon.unread", language, names=say("report.list", language).join(account.unread)), True)
    if unused := account.unused_factors:
        names = say("report.list", language).join(unused[:12]) + "…" * (len(unused) > 12)
        yield Sentence(say("carbon.unused_factors", language, names=names), True)
    if account.estimated:
        yield Sentence(say("carbon.has_estimates", language), True)
    if account.repeats:
        yield Sentence(say("carbon.repeats", language, count=len(account.repeats)))


def account_sections(account: Account, cite: Citations, language: Language) -> Iterator[Section]:
    def cells(*texts: Text | str) -> tuple[Content, ...]:
        return tuple((text if isinstance(text, Text) else Text(text),) for text in texts)

    total = tonnes(account.total_tco2e) + say("carbon.incomplete_mark", language) * (not account.complete)
    stages = [(name, own if isinstance(own, str) else tonnes(own)) for name, own in _stages(account, language)]
    fields = Fields(tuple((name, (Text(text),)) for name, text in (*stages, (say("carbon.total", language), total))))
    yield Section(say("carbon.by_stage", language), (fields, *_remarks(account, language)))
    if account.unmatched:
        rows = tuple(cells(cite(u.name, u.source), quantity(u), u.reason.text(language)) for u in account.unmatched)
        yield Section(
            say("carbon.uncounted", language),
            (Grid(_headers(language, "name", "quantity", "reason"), (3, 2, 5), rows),),
            "unmatched",
        )
    if account.lines:
        rows = tuple(
            cells(
                cite(_name(line, language), line.source),
                say(f"carbon.{line.stage}", language),
                line.working,
                tonnes(line.tco2e),
            )
            for line in account.lines
        )
        yield Section(
            say("carbon.lines", language),
            (Grid(_headers(language, "name", "stage", "working", "tCO2e"), (6, 3, 9, 3), rows),),
        )
        headers = _headers(language, "name", "factor", "source", "year", "boundary")
        rows = tuple(cells(*row) for row in _factors(account, language))
        yield Section(say("carbon.factors", language), (Grid(headers, (5, 5, 7, 2, 4), rows),))


def account_report(account: Account, language: Language) -> Report:
    cite = Citations(language)
    sections = tuple(account_sections(account, cite, language))
    title, footer = headline(account, language), say("carbon.footer", language)
    return Report(
        language, title, account.title, "clear" if account.complete else "ask", sections, cite.sources(), footer
    )


def account_sheets(account: Account, language: Language) -> list[Sheet]:
    def columns(**widths: int) -> dict[str, int]:
        return dict(zip(_headers(language, *widths), widths.values(), strict=True))

    stages: list[list[str | float]] = [
        [name, own if isinstance(own, str) else float(own)] for name, own in _stages(account, language)
    ]
    stages += [
        [headline(account, language), float(account.total_tco2e)],
    ]
    stages += [[remark.text] for remark in _remarks(account, language)]
    lines: list[list[str | float]] = [
        [
            _name(n, language),
            say(f"carbon.{n.stage}", language),
            float(n.quantity),
            n.unit,
            n.working,
            float(n.tco2e),
            citation(n.source, language),
        ]
        for n in account.lines
    ]
    uncounted = [
        [u.name, quantity(u), u.reason.text(language), citation(u.source, language)] for u in account.unmatched
    ]
    return [
        Sheet(say("carbon.total", language), columns(stage=60, tCO2e=26), stages),
        Sheet(say("carbon.uncounted", language), columns(name=32, quantity=16, reason=50, place=44), uncounted),
        Sheet(
            say("carbon.lines", language),
            columns(name=32, stage=13, quantity=12, unit=8, working=48, tCO2e=12, place=44),
            lines,
        ),
        Sheet(
            say("carbon.factors", language),
            columns(name=30, factor=22, source=50, year=8, boundary=28),
            list(_factors(account, language)),
        ),
    ]
