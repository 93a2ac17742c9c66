"""A rulebook as a report: each clause beside its rules."""

from collections.abc import Iterator
from itertools import groupby

from headworks.compliance.rulebook import SHORT_ID, Rulebook, StandardClause
from headworks.messages import Language, say
from headworks.reports.model import Content, Grid, Report, Section, Sentence, Text


def _rules(clause: StandardClause, language: Language) -> Iterator[Text]:
    for entry in clause.rules:
        marks = [say(f"severity.{entry.rule.severity}", language)] * (entry.rule.type() != "manual")
        marks.append(say("rule.corrected", language) if entry.corrected else entry.id[:SHORT_ID])
        said = entry.rule.sentence(language)
        if entry.rule.type() == "manual" and clause.understood == "partly":
            said += say("report.colon", language) + entry.words
        yield Text(f"• {said}  [{' '.join(marks)}]")
    yield from (Text(say("rule.stale", language, id=rule_id)) for rule_id in clause.stale)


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
    sections.append(Section(say("rule.understood", language), (Sentence(share),)))
    return Report(
        language, say("rule.title", language), share, "ask", tuple(sections), (), say("rule.footer", language)
    )
