"""Design reports that are kept, with the conditions and the departures that people have recorded for each."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from headworks.compliance.review import Departure, Review
from headworks.compliance.reviewing import review
from headworks.compliance.rulebook import CORRECTION, rulebook
from headworks.graph.keeping import KeptFile
from headworks.graph.model import Decision, content_id
from headworks.graph.store import Store
from headworks.messages import HeadworksError, in_file
from headworks.workspace.conditions import truth_of
from headworks.workspace.readings import document_of, keep

_CONDITION, _DEPARTURE = "condition", "departure"
_MOST_REMEMBERED = 8


class Reviews:
    """What is recorded belongs to one edition of a report: an edited report is judged afresh."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._remembered: dict[str, Review] = {}

    def all(self) -> list[KeptFile]:
        with self._store.reading():
            return self._store.files.all("report")

    def add(self, name: str, content: bytes, *, author: str = "") -> str:
        """Keep a report, if it can be reviewed. Returns its id."""
        self._judged(name, content, (), {})
        return keep(self._store, name, content, "report", author)

    def remove(self, report: str) -> None:
        self._store.files.remove(report, "report")

    def _recorded(self, action: str, report: str) -> dict[str, Decision]:
        with self._store.reading():
            found = self._store.graph.decisions(action)
        return {own.subject.partition(" ")[2]: own for own in found if own.subject.startswith(f"{report} ")}

    def conditions(self, report: str) -> dict[str, str | bool]:
        return {name: json.loads(own.value) for name, own in self._recorded(_CONDITION, report).items()}

    def _judged(
        self, name: str, content: bytes, standards: Sequence[str], kept: Mapping[str, str | bool], new: str = ""
    ) -> Review:
        """Only the `new` condition must be of use: the standard that asked for an older one may have gone."""
        with self._store.reading():
            rules = [own.subject + own.value for own in self._store.graph.decisions(CORRECTION)]
            key = content_id(name, content, self._store.basis(), json.dumps([standards, kept, rules], sort_keys=True))
            if key in self._remembered:
                return self._remembered[key]
            book = rulebook(self._store.graph, standards)
        with in_file(name):
            document = document_of(self._store, name, content)
        made = review(document, content, book, kept, may_be_unused=kept.keys() - {new})
        self._remembered = dict([*self._remembered.items(), (key, made)][-_MOST_REMEMBERED:])
        return made

    def _file(self, report: str) -> tuple[str, bytes]:
        with self._store.reading():
            return self._store.files.get(report, "report")

    def review(self, report: str, standards: Sequence[str] = ()) -> Review:
        made = self._judged(*self._file(report), standards, self.conditions(report))
        accepted = self._recorded(_DEPARTURE, report)
        findings = (
            replace(finding, departure=Departure(own.author, own.reason, own.made_at))
            if (own := accepted.get(finding.id))
            else finding
            for finding in made.findings
        )
        return replace(made, findings=tuple(findings))

    def set_condition(self, report: str, name: str, value: str | None, *, author: str = "") -> None:
        """Correct or supply one; with None, go back to what the report says."""
        file, subject = self._file(report), f"{report} {name}"
        if value is not None:
            self._judged(*file, (), self.conditions(report) | {name: truth_of(value)}, new=name)
        said = [] if value is None else [json.dumps(truth_of(value), ensure_ascii=False)]
        self._store.decide_anew(_CONDITION, [subject], (Decision(_CONDITION, subject, v, author, "") for v in said))

    def accept(self, report: str, finding: str, *, author: str, reason: str) -> None:
        """Record that a failure is justified. It lapses if the requirement or the value changes."""
        if not (author.strip() and reason.strip()):
            raise HeadworksError("error.no_reason")
        found = next((own for own in self.review(report).findings if own.id == finding and own.verdict == "fail"), None)
        if found is None:
            raise HeadworksError("error.no_failure", name=finding)
        if found.severity == "mandatory":
            raise HeadworksError("error.mandatory", number=found.clause)
        subject = f"{report} {finding}"
        self._store.decide_anew(_DEPARTURE, [subject], [Decision(_DEPARTURE, subject, "", author, reason)])

    def withdraw(self, report: str, finding: str) -> None:
        self._store.decide_anew(_DEPARTURE, [f"{report} {finding}"], [])
