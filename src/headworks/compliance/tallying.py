"""A review's counts, and its short list of what to check."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from headworks.compliance.review import BY_SEVERITY, MOST_TO_CHECK, UNCHECKED, WORST_FIRST, Finding, Review, Verdict

_MOST_OF_A_CLAUSE = 2


def _counted(verdicts: Iterable[Verdict]) -> dict[Verdict, int]:
    counted = Counter(verdicts)
    return {verdict: counted[verdict] for verdict in WORST_FIRST}


def _urgency(finding: Finding) -> tuple[bool, int, bool, bool, bool]:
    """What would fail if it was read rightly comes first, then the gravest, and then what has a passage to read."""
    is_unread = finding.draft or finding.rule.type() == "manual"
    return (
        not finding.would_fail,
        BY_SEVERITY.index(finding.severity),
        is_unread,
        finding.source is None,
        not finding.rule.limits,
    )


def to_check(findings: Iterable[Finding]) -> tuple[str, ...]:
    """While there are more than the list holds, one clause takes no more than a few of its places."""
    ranked = sorted((own for own in findings if own.verdict in UNCHECKED), key=_urgency)
    taken, is_extra = Counter[tuple[str, str]](), {}
    for own in ranked:
        taken[own.standard, own.clause] += 1
        is_extra[own.id] = taken[own.standard, own.clause] > _MOST_OF_A_CLAUSE
    kept = {own.id for own in sorted(ranked, key=lambda own: is_extra[own.id])[:MOST_TO_CHECK]}
    return tuple(own.id for own in ranked if own.id in kept)


def tallied(review: Review) -> Review:
    """Return a review whose counts and short list agree with its findings."""
    by_clause: dict[tuple[str, str], list[Verdict]] = defaultdict(list)
    for own in review.findings:
        by_clause[own.standard, own.clause].append(own.verdict)
    return replace(
        review,
        counts=_counted(own.verdict for own in review.findings),
        clauses=_counted(min(verdicts, key=WORST_FIRST.index) for verdicts in by_clause.values()),
        to_check=to_check(review.findings),
    )
