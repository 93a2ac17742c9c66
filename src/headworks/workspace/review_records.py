"""A review with what people have recorded on its findings: departures, misreadings and confirmed profiles."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

from headworks.compliance.citing import id_under
from headworks.compliance.encoding import decoded
from headworks.compliance.likeness import gist
from headworks.compliance.review import ConfirmedProfile, Departure, Finding, Review
from headworks.compliance.tallying import tallied
from headworks.graph.model import Attributes, Decision
from headworks.messages import Message

Recorded = Mapping[str, Decision]
RulesEverRead = Callable[[], Mapping[str, Attributes]]


def _signed(own: Decision) -> Departure:
    return Departure(own.author, own.reason, own.made_at)


def former_ids(made: Review, rules: Mapping[str, Attributes]) -> dict[str, str]:
    """Return each failure's id by the ids that it had when its rule was worded otherwise."""
    alike, found = defaultdict[object, list[str]](list), defaultdict[str, set[str]](set)
    for rule_id, data in rules.items():
        alike[gist(decoded(data))].append(rule_id)
    present = {own.id for own in made.findings}
    for finding in (own for own in made.findings if own.verdict == "fail" and own.severity != "mandatory"):
        for rule_id in alike[gist(finding.rule)]:
            found[id_under(finding, rule_id)].add(finding.id)
    return {former: min(ids) for former, ids in found.items() if len(ids) == 1 and former not in present}


def with_departures(made: Review, recorded: Recorded, rules: RulesEverRead, *, is_whole: bool) -> Review:
    """Under only some of its standards a review is not whole, and a departure from another is merely out of sight."""
    if not recorded:
        return made
    former = {} if recorded.keys() <= {own.id for own in made.findings} else former_ids(made, rules())
    accepted = {former.get(key, key): own for key, own in reversed(list(recorded.items()))}
    findings = tuple(
        replace(own, departure=_signed(accepted[own.id])) if own.id in accepted else own for own in made.findings
    )
    lapsed = sorted(accepted.keys() - {finding.id for finding in findings}) if is_whole else []
    # So is one from a clause that was left out.
    if any(own.key == "review.left_out" for own in made.cautions):
        reviewed = {"", *(finding.clause for finding in findings)}
        lapsed = [key for key in lapsed if accepted[key].basis in reviewed]
    cautions = (
        Message.of("review.lapsed_departure", author=accepted[key].author, reason=accepted[key].reason)
        for key in lapsed
    )
    return replace(made, findings=findings, cautions=(*made.cautions, *cautions))


def _as_misread(finding: Finding, own: Decision) -> Finding:
    reason = Message.of("review.misread", author=own.author or "?", made_at=own.made_at)
    return replace(finding, verdict="manual", reason=reason, working="", would_fail=False, misread=_signed(own))


def with_misreadings(made: Review, recorded: Recorded) -> Review:
    """A finding that was misread is left to a person, since its clause is then unchecked. A remark is struck out."""
    if not recorded:
        return made
    return tallied(
        replace(
            made,
            findings=tuple(_as_misread(own, recorded[own.id]) if own.id in recorded else own for own in made.findings),
            remarks=tuple(own for own in made.remarks if own.id not in recorded),
            misread=tuple(own for own in made.remarks if own.id in recorded),
        )
    )


def profile_of(made: Review, structure: str) -> dict[str, str | bool | None]:
    return {own.name: own.value for own in made.conditions if own.structure == structure}


def with_confirmations(made: Review, recorded: Recorded) -> Review:
    """A confirmation holds while each field that the profile shows is as the reviewer saw it."""
    holding = (
        ConfirmedProfile(structure, own.author, own.made_at)
        for structure, own in recorded.items()
        if all(json.loads(own.value).get(name) == value for name, value in profile_of(made, structure).items())
    )
    return replace(made, confirmed=tuple(holding))
