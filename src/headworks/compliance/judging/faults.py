"""Faults of the report itself: a misquoted limit, a claim that its own numbers belie, two values for one thing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from headworks.compliance.in_force import StandardClause, StandardRule
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.matching.lookup import SURE, Lookup
from headworks.compliance.matching.sought import Sought, subject_of
from headworks.compliance.report.statements import Statements
from headworks.compliance.report.values import Value
from headworks.compliance.rules import Rule
from headworks.compliance.terms import is_a_case, vocabulary, wording
from headworks.conditions.logic import AllOf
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


def _marked(message: Message, entry: StandardRule) -> Message:
    """A limit that a person wrote must not pass for the clause's own."""
    if entry.correction is None:
        return message
    return Message.of("remark.by_a_correction", remark=message, who=entry.correction.signature())


def _quoted_beside(report: Statements, value: Value) -> list[Value]:
    """The allowable value that follows a value in its row or sentence."""
    group = report.by_group[value.group]
    later = group[group.index(value) + 1 :] if value in group else []
    alike = [v for v in later if v.head == value.head and v.quantity.dimension == value.quantity.dimension][:1]
    return [v for v in alike if v.role == "quoted" and not v.base]


def _quotations(report: Statements, lookup: Lookup, rule: Rule, outcome: Outcome) -> Iterator[tuple[Value, Quantity]]:
    """What the report takes a rule's limit to be, and what it is."""
    addends = [addend for limit in rule.limits for addend in limit]
    is_constant = len(addends) == 1 and not addends[0].name
    if is_constant and outcome.value and outcome.verdict in ("pass", "fail"):
        yield from ((quoted, addends[0].amount) for quoted in _quoted_beside(report, outcome.value))
    if is_constant and rule.when == AllOf():
        sought = subject_of(rule)
        named = lookup.find(sought, "quoted")
        for quoted in (*named.values, *named.also):
            if quoted.bound and (named.chances[quoted] >= SURE or sought.said.letters <= quoted.said.letters):
                yield quoted, addends[0].amount
    # The 安全加高 that the report added, in the row of the water level that was used.
    rows = {used.group for used in outcome.used if used.evidence.locator.table}
    for addend in (addend for addend in addends if addend.label and rows and outcome.verdict == "fail"):
        taken = lookup.find(Sought(addend.label, addend.amount)).values
        yield from ((v, addend.amount) for v in taken if v.group in rows and v.quantity.value < addend.amount.value)


def _misquotations(report: Statements, lookup: Lookup, judged: Judged) -> Iterator[Fault]:
    """A quoted value is wrong only if it is right for no rule that it may be meant for, eased or not."""
    quotes: dict[Value, list[tuple[StandardClause, StandardRule, Quantity]]] = defaultdict(list)
    for clause, pairs in judged:
        for entry, outcome in pairs:
            for quoted, limit in _quotations(report, lookup, entry.rule, outcome):
                quotes[quoted].append((clause, entry, limit))
    faults: dict[Message, Fault] = {}
    for quoted, meant in quotes.items():
        clause, entry, limit = meant[0]
        uneased = [other.rule.limits[0][0].amount for other in clause.rules if entry.cell and other.cell == entry.cell]
        if all(not set(quoted.quantity.ends) <= set(right.ends) for right in (*(m[2] for m in meant), *uneased)):
            message = Message.of("remark.misquoted", quoted=quoted.quantity, limit=limit, clause=clause.number)
            message = _marked(message, entry)
            fault = faults.get(message) or Fault(message, clause.number, (), entry.cell or entry.source)
            faults[message] = replace(fault, evidence=(*fault.evidence, quoted.evidence))
    yield from faults.values()


def _false_claims(report: Statements, judged: Judged) -> Iterator[Fault]:
    said: set[tuple[Evidence, str]] = set()
    for clause, pairs in judged:
        for entry, value, outcome in ((e, o.value, o) for e, o in pairs if o.verdict == "fail" and o.value):
            rows = [used for used in outcome.used if used.evidence.locator.table]
            for claim in filter(None, (report.claims.get(covered.group) for covered in (value, *rows))):
                # 保护层均满足要求 claims nothing of the strength in the same table.
                named = wording(claim.quote).names("property")
                if (not named or value.head in named or claim == value.evidence) and (claim, clause.number) not in said:
                    said.add((claim, clause.number))
                    message = Message.of("remark.false_claim", working=outcome.working, clause=clause.number)
                    yield Fault(_marked(message, entry), clause.number, (claim, value.evidence))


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
    around |= frozenset(re.findall(r"\w{1,3} ?(?=[号#])", value.lead_in + value.label))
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
