"""Faults of the report itself: a misquoted limit, a claim that its own numbers belie, two values for one thing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.matching.lookup import Lookup
from headworks.compliance.matching.sought import Sought, subject_of
from headworks.compliance.report.statements import Statements
from headworks.compliance.report.values import Value
from headworks.compliance.rulebook import StandardClause, StandardRule
from headworks.compliance.terms import is_a_case, vocabulary, wording
from headworks.graph.model import Evidence, Source
from headworks.messages import Message
from headworks.text.quantities import Quantity

Judged = Sequence[tuple[StandardClause, Sequence[tuple[StandardRule, Outcome]]]]


@dataclass(frozen=True)
class Fault:
    """`limit` is where the standard has the true one."""

    message: Message
    clause: str
    evidence: tuple[Evidence, ...]
    limit: Source | None = None


def _misquoted(clause: StandardClause, entry: StandardRule, quoted: Value, limit: Quantity) -> Fault:
    message = Message.of("remark.misquoted", quoted=quoted.quantity, limit=limit, clause=clause.number)
    return Fault(message, clause.number, (quoted.evidence,), entry.cell or entry.source)


def _quoted_beside(report: Statements, value: Value) -> list[Value]:
    """The allowable value that follows a value in its row or sentence."""
    group = report.by_group[value.group]
    later = group[group.index(value) + 1 :] if value in group else []
    alike = [v for v in later if v.head == value.head and v.quantity.dimension == value.quantity.dimension][:1]
    return [v for v in alike if v.role == "quoted" and not v.base]


def _misquotations(report: Statements, lookup: Lookup, judged: Judged) -> Iterator[Fault]:
    """A quoted value is wrong only if it is right for no rule that it may be meant for."""
    quotes: dict[Value, list[tuple[StandardClause, StandardRule, Quantity]]] = defaultdict(list)
    for clause, pairs in judged:
        for entry, outcome in pairs:
            rule, addends = entry.rule, [addend for limit in entry.rule.limits for addend in limit]
            is_constant = len(addends) == 1 and not addends[0].name
            if outcome.value and outcome.limit and outcome.verdict in ("pass", "fail") and is_constant:
                for quoted in _quoted_beside(report, outcome.value):
                    quotes[quoted].append((clause, entry, outcome.limit))
            elif is_constant and outcome.reason and outcome.reason.key == "review.only_quoted" and not rule.table:
                for quoted in lookup.find(subject_of(rule), "quoted").values:
                    quotes[quoted].append((clause, entry, addends[0].amount))
            # The 安全加高 that the report added, in the row of the water level that was used.
            rows = {used.group for used in outcome.used if used.evidence.locator.table}
            for addend in addends if outcome.verdict == "fail" and rows else ():
                taken = lookup.find(Sought(addend.label, addend.amount)).values if addend.label else ()
                for quoted in (v for v in taken if v.group in rows and v.quantity.value < addend.amount.value):
                    quotes[quoted].append((clause, entry, addend.amount))
    for quoted, limits in quotes.items():
        if all(not set(quoted.quantity.ends) <= set(limit.ends) for _, _, limit in limits):
            yield _misquoted(limits[0][0], limits[0][1], quoted, limits[0][2])


def _false_claims(report: Statements, judged: Judged) -> Iterator[Fault]:
    said: set[tuple[Evidence, str]] = set()
    for clause, pairs in judged:
        for _, outcome in pairs:
            if outcome.verdict != "fail" or outcome.value is None:
                continue
            rows = [used for used in outcome.used if used.evidence.locator.table]
            for claim in (c for value in (outcome.value, *rows) if (c := report.claims.get(value.group))):
                if (claim, clause.number) not in said:
                    said.add((claim, clause.number))
                    message = Message.of("remark.false_claim", working=outcome.working, clause=clause.number)
                    yield Fault(message, clause.number, (claim, outcome.value.evidence))


def _identity(value: Value) -> tuple[object, ...] | None:
    """What a value is, where its own words say enough to know it again."""
    said, is_general = value.said, value.head in vocabulary().general
    is_per_row = value.evidence.locator.table and not wording(value.around).features <= said.features | {""}
    if value.role != "design" or value.base or value.bound or value.is_temporary or not said.head or is_per_row:
        return None
    if not said.things and (is_general or not (is_a_case(said.head) or value.head == "bearing")):
        return None
    around = frozenset(term.name for term in wording(value.around).terms if is_a_case(term))
    structures = [thing for thing in value.owners if vocabulary().classes.get(thing) == "structures"]
    is_a_part = bool(said.things) and vocabulary().classes.get(said.things[0]) != "structures"
    return value.head, said.features | around, value.quantity.dimension, *(structures[-1:] if is_a_part else ())


def _contradictions(report: Statements) -> Iterator[Fault]:
    """Values in one paragraph or table are set side by side on purpose."""
    alike: dict[object, list[Value]] = defaultdict(list)
    for value in report.values:
        if identity := _identity(value):
            alike[identity].append(value)
    for first, *others in alike.values():
        beside = [first, *(v for v in others if v.group[0] == first.group[0])]
        (low, high), different = first.quantity.ends, len({v.quantity.ends for v in beside}) > 1
        for other in [] if different else others:
            if other.quantity.ends[1] < low or other.quantity.value > high:
                name = " ".join(first.said.text[term.start : term.end] for term in first.said.terms)
                name = name if name.isascii() else name.replace(" ", "")
                message = Message.of("remark.two_values", name=name, first=first.quantity, second=other.quantity)
                yield Fault(message, "", (other.evidence, first.evidence))
                break


def find(report: Statements, lookup: Lookup, judged: Judged) -> list[Fault]:
    return [*_misquotations(report, lookup, judged), *_false_claims(report, judged), *_contradictions(report)]
