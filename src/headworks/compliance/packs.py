"""Rule packs: the checked rules of one edition of a standard, in a file that holds none of its sentences."""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, get_args

from headworks.compliance import forms
from headworks.compliance.figures import figures_in, in_another_unit, measured_figures, numbers_of
from headworks.compliance.rules import ClauseSort, Rule
from headworks.compliance.standard.branches import with_rivals
from headworks.compliance.standard.checks import can_be_met, unit_doubts
from headworks.compliance.standard.clauses import MODAL
from headworks.compliance.terms import wording
from headworks.messages import HeadworksError
from headworks.reading.imprints import number_key
from headworks.text.folding import fold, name_key

SETTING = "HEADWORKS_SHIPPED_PACKS"
Checker = Literal["person", "model"]
# Anything longer than this is more than a term of the standard.
LONGEST_TERM, MOST_RULES = 40, 20_000
_OF_THE_PACK = ("standard", "edition", "checked_by")


@dataclass(frozen=True)
class PackedClause:
    """`numbers` are those that the user's copy of the clause must have, and `figures` all that it may measure with."""

    rules: tuple[Rule, ...]
    numbers: frozenset[str]
    figures: frozenset[str] | None
    sort: ClauseSort = "design"

    def differences(self, text: str, numbers: Set[str]) -> list[str]:
        """Return what a copy of the clause and the pack do not share. A feature's words stand for its numbers."""
        in_words = [rule for rule in self.rules if not rule.table]
        features = [wording(own) for rule in in_words for own in rule.features[:1]]
        return [
            *sorted(self.numbers - numbers),
            *(amount for rule in in_words for amount in in_another_unit(rule, text)),
            *(own.text for own in features if own.letters and own.letters.isdisjoint(wording(text).letters)),
            *sorted(measured_figures(text) - self.figures if self.figures is not None else ()),
        ]


def _rule(entry: Mapping[str, Any]) -> Rule:
    rule = forms.rule_from(entry)
    if not can_be_met(rule.when):
        raise HeadworksError("error.impossible_conditions")
    if "unit" in unit_doubts(rule):
        raise HeadworksError("error.unsuited_unit", value=entry["limit"], measure=rule.measure())
    return rule


def _clause(entries: Sequence[Mapping[str, Any]]) -> PackedClause:
    rules, numbers = list[Rule](), set[str]()
    sort: ClauseSort = "design"
    for entry in entries:
        if (sort := entry.get("sort", sort)) not in get_args(ClauseSort):
            raise forms.refusal("sort", sort)
        if entry.keys() - {"clause", "sort", "figures"} or sort == "design":
            rules.append(_rule(entry))
            sources = figures_in(" ".join(forms.listed(entry, "derived_from")))
            numbers |= numbers_of(replace(rules[-1], limits=()) if sources else rules[-1]) | sources
    listed = [figure for entry in entries for figure in forms.listed(entry, "figures")]
    figures = frozenset(figures_in(" ".join([*listed, *(rule.sentence("zh") for rule in rules), *numbers])))
    # Where a pack does not list them, the figures that no rule has may be those that it leaves to a person.
    is_open = not any("figures" in entry for entry in entries) and any(rule.type() == "manual" for rule in rules)
    return PackedClause(
        tuple(with_rivals(rules)) or (Rule(),), frozenset(numbers), None if is_open or not rules else figures, sort
    )


@dataclass(frozen=True, eq=False)
class Pack:
    standard: str
    edition: str
    checked_by: Checker
    entries: Sequence[Mapping[str, Any]]

    @property
    def name(self) -> str:
        return f"{self.standard}-{self.edition}" if self.edition else self.standard

    @property
    def key(self) -> str:
        return number_key(self.name)

    @cached_property
    def clauses(self) -> dict[str, PackedClause]:
        by_clause: dict[str, list[Mapping[str, Any]]] = {}
        for n, entry in enumerate(self.entries, 1):
            try:
                forms.check_types(entry, ("clause", "sort"), ("derived_from", "figures"), ())
                by_clause.setdefault(name_key(entry["clause"]).upper(), []).append(entry)
            except KeyError as error:
                raise HeadworksError("error.in_entry", n=n, cause=forms.refusal("clause", "").message) from error
            except HeadworksError as error:
                raise HeadworksError("error.in_entry", n=n, cause=error.message) from error
        found = {}
        for number, entries in by_clause.items():
            try:
                found[number] = _clause(entries)
            except HeadworksError as error:
                raise HeadworksError("error.in_clause", number=number, cause=error.message) from error
        return found


def entries_in(text: str) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Return the keys at the top of a TOML file, and its [[rule]] entries."""
    try:
        file = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise HeadworksError("error.not_toml", cause=error) from error
    entries = file.pop("rule", None)
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise HeadworksError("error.no_corrections")
    if len(entries) > MOST_RULES:
        raise HeadworksError("error.too_many_rules", most=MOST_RULES)
    return file, entries


@lru_cache(maxsize=32)
def read_pack(text: str) -> Pack:
    """Its rules are read when they are first asked for."""
    top, entries = entries_in(text)
    standard, edition, checker = (str(top.get(key, "")).strip() for key in _OF_THE_PACK)
    standard, checker = (
        re.sub(rf"[-—–_: ]+{re.escape(edition)}$", "", standard) if edition else standard,
        checker.lower(),
    )
    if top.keys() - set(_OF_THE_PACK) or not number_key(standard) or checker not in get_args(Checker):
        raise HeadworksError("error.no_pack")
    return Pack(standard, edition, "person" if checker == "person" else "model", entries)


def _line(key: str, value: object) -> str:
    """A string, a list of strings and a truth are written alike in JSON and in TOML."""
    return f"{key} = {json.dumps(value, ensure_ascii=False)}".replace("\x7f", "")


def holds_a_sentence(entry: Mapping[str, Any]) -> bool:
    terms = [term for key in ("subject", "property", "needs", "forbids") for term in forms.listed(entry, key)]
    terms += [term for text in (*forms.listed(entry, "when"), entry.get("limit", "")) for term in text.split()]
    return any(len(term) > LONGEST_TERM * (3 if term.isascii() else 1) or MODAL.search(fold(term)) for term in terms)


def written(pack: Pack) -> str:
    top = [_line(key, getattr(pack, key)) for key in _OF_THE_PACK]
    entries = ("\n".join(["[[rule]]", *(_line(*field) for field in entry.items())]) for entry in pack.entries)
    return "\n\n".join(["\n".join(top), *entries]) + "\n"


@cache
def _shipped_files() -> dict[str, Any]:
    return {
        number_key(Path(own.name).stem): own
        for own in files("headworks.compliance").joinpath("data", "packs").iterdir()
    }


def shipped_packs(key: str) -> Iterator[Pack]:
    """Yield the pack that ships for a standard's number and edition, unless the setting turns those off."""
    if key in _shipped_files() and os.environ.get(SETTING, "").lower() != "off":
        yield read_pack(_shipped_files()[key].read_text(encoding="utf-8"))
