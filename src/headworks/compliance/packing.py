"""The checked rules of a standard, gathered into a pack."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from headworks.compliance import forms
from headworks.compliance.figures import measured_figures, numbers_of
from headworks.compliance.in_force import StandardClause
from headworks.compliance.packs import Pack, holds_a_sentence, read_pack, written
from headworks.compliance.rules import Rule
from headworks.conditions.logic import Comparison, Condition, Trait, with_leaves
from headworks.messages import HeadworksError, Message


def _without_rivals(rule: Rule) -> Rule:
    def alone(leaf: Comparison | Trait) -> Condition:
        return replace(leaf, rivals=()) if isinstance(leaf, Trait) else leaf

    return replace(rule, when=with_leaves(rule.when, alone))


def _asks_the_same(fields: dict[str, Any], rule: Rule) -> bool:
    try:
        return forms.rule_from(fields).sentence("zh") == rule.sentence("zh")
    except HeadworksError:
        return False


def _entries(clause: StandardClause) -> Iterator[dict[str, Any]]:
    for entry in clause.rules:
        rule = _without_rivals(entry.rule)
        rule = replace(rule, subject="", property="") if rule.type() == "manual" else rule
        fields = {"clause": clause.number, **forms.fields_of(rule)}
        if clause.sort != "design":
            fields["sort"] = clause.sort
        if not entry.corrected and not numbers_of(rule) <= clause.numbers:
            # The limit is a table's value as a note changes it.
            fields["derived_from"] = sorted(clause.numbers, key=float)
        if holds_a_sentence(fields) or not _asks_the_same(fields, rule):
            fields = {"clause": clause.number, "manual": True}
        if entry is clause.rules[0] and (figures := measured_figures(clause.text)):
            fields["figures"] = sorted(figures, key=float)
        yield fields


def pack_of(clauses: Sequence[StandardClause], number: str) -> tuple[str, list[Message]]:
    """Return the text of the pack, and what a person should know of it. `number` is the standard's, or its title."""
    checked = [
        own for own in clauses if (own.check or all(entry.corrected for entry in own.rules)) and not own.has_drafts()
    ]
    if not checked:
        raise HeadworksError("error.nothing_checked")
    dated = re.fullmatch(r"(.+?) ?[-—–_:] ?(\d{4}|\d\d)", number)
    is_by_a_model = any(own.check and own.check.by == "model" for own in checked)
    entries = {own: list(_entries(own)) for own in checked}
    pack = Pack(
        dated[1] if dated else number,
        dated[2] if dated else "",
        "model" if is_by_a_model else "person",
        [entry for own in entries.values() for entry in own],
    )
    text = written(pack)
    packed = read_pack(text).clauses
    by_hand = [
        own.number
        for own in checked
        if sum("manual" in entry for entry in entries[own]) > sum(entry.rule.type() == "manual" for entry in own.rules)
    ]
    foreign = [own.number for own in checked if packed[own.number].differences(own.text, own.numbers)]
    remarks = [Message.of("pack.written", name=pack.name, clauses=len(checked), rules=len(pack.entries))]
    remarks += [
        Message.of(f"pack.{key}", numbers="、".join(own))
        for key, own in (("by_hand", by_hand), ("foreign", foreign))
        if own
    ]
    return text, remarks
