"""Faults of a report that only a standard shows: a misquoted limit, and a claim to comply that a failure belies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from headworks.compliance.consistency.faults import Fault
from headworks.compliance.consistency.own_limits import OwnLimits
from headworks.compliance.in_force import StandardClause, StandardRule
from headworks.compliance.judging.branches import Judged
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.sheet.data_sheet import DataSheet
from headworks.compliance.sheet.entries import Claim, Value
from headworks.compliance.terms import wording
from headworks.messages import Message
from headworks.text.quantities import Quantity

ByClause = Sequence[tuple[StandardClause, Sequence[Judged]]]


def _marked(message: Message, entry: StandardRule) -> Message:
    """A limit that a person wrote must not pass for the clause's own."""
    if entry.correction is None:
        return message
    return Message.of("remark.by_a_correction", remark=message, who=entry.correction.signature())


def _quotation(limits: OwnLimits, entry: StandardRule, outcome: Outcome) -> Value | None:
    """Return what the report takes a rule's limit to be, if that is a plain amount."""
    is_plain = entry.rule.type() in ("numeric", "lookup") and len(entry.rule.limits) == 1
    if not (is_plain and outcome.value and outcome.limit and outcome.verdict in ("pass", "fail")) or outcome.open:
        return None
    quoted = limits.of(outcome.value)
    is_the_same_way = quoted is not None and (quoted.bound or entry.rule.operator or "") in (
        "≥>" if entry.rule.operator in ("≥", ">") else "≤<"
    )
    return quoted if quoted and is_the_same_way and quoted.quantity.dimension == outcome.limit.dimension else None


def _misquotations(limits: OwnLimits, judged: ByClause) -> Iterator[Fault]:
    """A quoted limit is wrong only if it is laxer than each rule that it may be meant for, eased or not."""
    quotes: dict[Value, list[tuple[StandardClause, StandardRule, Quantity]]] = defaultdict(list)
    for clause, pairs in judged:
        for entry, outcome in pairs:
            if (quoted := _quotation(limits, entry, outcome)) and outcome.limit:
                quotes[quoted].append((clause, entry, outcome.limit))
    faults: dict[Message, Fault] = {}
    for quoted, meant in quotes.items():
        clause, entry, limit = meant[0]
        uneased = [other.rule.limits[0][0].amount for other in clause.rules if entry.cell and other.cell == entry.cell]
        is_a_least = entry.rule.operator in ("≥", ">")
        rights = [own.ends[0 if is_a_least else 1] for own in (*(limit for _, _, limit in meant), *uneased)]
        if all(quoted.quantity.value < right if is_a_least else quoted.quantity.value > right for right in rights):
            message = Message.of("remark.misquoted", quoted=quoted.quantity, limit=limit, clause=clause.number)
            message = _marked(message, entry)
            fault = faults.get(message) or Fault(message, (), clause.number, entry.cell or entry.source)
            faults[message] = replace(fault, quotes=(*fault.quotes, quoted.quote))
    yield from faults.values()


def _claim_on(sheet: DataSheet, claims: dict[tuple[int, int], list[Claim]], value: Value) -> Claim | None:
    """Return the claim in a value's own row or sentence, or else the one right after its sentence or its table."""
    file, block, line = value.place
    lines = (line,) if value.is_in_a_table else (line, line + 1)
    own = [claim for claim in claims.get((file, block), ()) if claim.place.line in lines]
    after = claims.get((file, block + 1), [])[:1] if value.is_in_a_table else []
    for claim in (*own, *(claim for claim in after if claim.place not in sheet.by_line)):
        # 保护层均满足要求 claims nothing of the strength in the same table.
        named = wording(claim.clause).names("property")
        is_its_own = claim.place == value.place or claim.place not in sheet.by_line
        if claim.holds and is_its_own and (not named or value.parameter in named):
            return claim
    return None


def _false_claims(sheet: DataSheet, judged: ByClause) -> Iterator[Fault]:
    claims: dict[tuple[int, int], list[Claim]] = defaultdict(list)
    for adopted in (own for own in sheet.claims if own.is_adopted):
        claims[adopted.place[:2]].append(adopted)
    said = set()
    for clause, pairs in judged:
        for entry, value, outcome in ((e, o.value, o) for e, o in pairs if o.verdict == "fail" and o.value):
            if (claim := _claim_on(sheet, claims, value)) and (claim.quote, clause.number) not in said:
                said.add((claim.quote, clause.number))
                message = Message.of("remark.false_claim", working=outcome.working, clause=clause.number)
                yield Fault(_marked(message, entry), (claim.quote, value.quote), clause.number)


def find(sheet: DataSheet, limits: OwnLimits, judged: ByClause) -> list[Fault]:
    return [*_misquotations(limits, judged), *_false_claims(sheet, judged)]
