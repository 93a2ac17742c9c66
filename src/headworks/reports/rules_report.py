"""A rulebook as a report: each clause beside its rules."""

from collections.abc import Iterator
from itertools import groupby

from headworks.compliance.in_force import SHORT_ID, Rulebook, StandardClause, StandardRule
from headworks.messages import Language, say
from headworks.reports.model import Content, Grid, Report, Section, Sentence, Text


def doubts_of(entry: StandardRule, language: Language) -> str:
    """Return why a rule is a draft."""
    return say(
        "rule.draft",
        language,
        doubts=say("report.list", language).join(say(f"doubt.{own}", language) for own in entry.doubts),
    )


def checked_by(clause: StandardClause, language: Language) -> str:
    if clause.check is None:
        return ""
    if clause.check.pack:
        return say(f"rule.{clause.check.by}_pack", language, name=clause.check.pack)
    return say("rule.confirmed", language, author=clause.check.author or say("rule.no_author", language))


def _rules(clause: StandardClause, language: Language) -> Iterator[Text]:
    for entry in clause.rules:
        marks = [say(f"severity.{entry.rule.severity}", language)] if entry.rule.type() != "manual" else []
        marks += [doubts_of(entry, language)] if entry.draft else []
        if entry.correction:
            marks.append(say("rule.corrected_by", language, who=entry.correction.signature().text(language)))
        said = entry.rule.sentence(language)
        if entry.rule.type() == "manual" and clause.understood == "partly" and entry.words != clause.text:
            said += say("report.colon", language) + entry.words
        yield Text(f"• {said}  [{' '.join([*marks, entry.id[:SHORT_ID]])}]")
    sort = say("rule.left_out", language, sort=say(f"sort.{clause.sort}", language)) if clause.sort != "design" else ""
    yield from map(Text, filter(None, (checked_by(clause, language), sort, *remarks_on(clause, language))))


def remarks_on(clause: StandardClause, language: Language) -> Iterator[str]:
    """Yield what its rules do not show: the corrections that took a rule away, and those that have lapsed."""
    yield from (say("rule.stale", language, id=rule_id) for rule_id in clause.stale)
    if clause.not_in_pack:
        yield say("rule.not_in_pack", language, lacking=say("report.list", language).join(clause.not_in_pack))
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
