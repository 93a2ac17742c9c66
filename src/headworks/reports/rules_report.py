"""A rulebook as a report: each clause beside its rules."""

from collections.abc import Iterator
from itertools import groupby

from headworks.compliance.rulebook import SHORT_ID, Rulebook, StandardClause
from headworks.messages import Language, say
from headworks.reports.model import Content, Grid, Report, Section, Sentence, Text


def _rules(clause: StandardClause, language: Language) -> Iterator[Text]:
    for entry in clause.rules:
        marks = [say(f"severity.{entry.rule.severity}", language)] * (entry.rule.type() != "manual")
        who = entry.correction and entry.correction.signature().text(language)
        marks.append(say("rule.corrected_by", language, who=who) if who else entry.id[:SHORT_ID])
        said = entry.rule.sentence(language)
        if entry.rule.type() == "manual" and clause.understood == "partly":
            said += say("report.colon", language) + entry.words
        yield Text(f"• {said}  [{' '.join(marks)}]")
    yield from map(Text, remarks_on(clause, language))


def remarks_on(clause: StandardClause, language: Language) -> Iterator[str]:
    """Yield what its rules do not show: the corrections that took a rule away, and those that have lapsed."""
    yield from (say("rule.stale", language, id=rule_id) for rule_id in clause.stale)
    for own in clause.corrections:
        who = own.signature().text(language)
        if not own.applies:
            yield say("rule.lapsed", language, what=own.summary().text(language), who=who)
        elif own.rule is None:
            yield say("rule.removed", language, who=who)


def rules_report(book: Rulebook, language: Language) -> Report:
    def row(clause: StandardClause) -> tuple[Content, ...]:
        return (Text(clause.number),), tuple(map(Text, clause.text.splitlines())), tuple(_rules(clause, language))

    total, counts = len(book.clauses), {str(key): count for key, count in book.understood.items()}
    share = say("rule.share", language, total=total, share=f"{counts['wholly'] / total:.0%}", **counts)
    headers = tuple(say(key, language) for key in ("review.clause", "review.quote", "rule.rules"))
    sections = [
        Section(title, (Grid(headers, (2, 8, 9), tuple(map(row, clauses))),))
        for title, clauses in groupby(book.clauses, key=lambda clause: clause.standard)
    ]
    cautions = (Sentence(own.text(language), is_warning=True) for own in book.cautions)
    sections.append(Section(say("rule.understood", language), (Sentence(share), *cautions)))
    return Report(
        language, say("rule.title", language), share, "ask", tuple(sections), (), say("rule.footer", language)
    )
