"""Reviews of design reports, with the conditions and the departures that people have recorded for each."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from headworks.compliance.review import Departure, ReportRemark, Review
from headworks.documents.model import Document, Locator
from headworks.graph.keeping import KeptFile
from headworks.graph.model import Decision, Source, content_id
from headworks.graph.store import Store
from headworks.messages import HeadworksError, Message, in_file
from headworks.text.folding import printable
from headworks.workspace.conditions import Conditions, truth_of
from headworks.workspace.readings import document_of, keep
from headworks.workspace.standards import Names, Standards
from headworks.workspace.topic import AnyPath, Topic

CONDITION, DEPARTURE = "condition", "departure"
_MOST_REMEMBERED = 8
_Given = Mapping[str, str | bool]


class Reviews(Topic):
    """What is recorded belongs to a report's bytes, under any name. An edited report is judged afresh."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._remembered: dict[str, Review] = {}

    def all(self) -> list[KeptFile]:
        with self._store.reading():
            return self._store.files.all("report")

    def check(self, name: str, content: bytes) -> None:
        """Refuse a report that cannot be read, or that there is nothing to review against."""
        with self._store.reading():
            if all(document.kind != "standard" for document in self._store.documents()):
                raise HeadworksError("error.no_standard")
        with in_file(name):
            document_of(self._store, name, content)

    def add(self, name: str, content: bytes, *, author: str = "") -> str:
        """Keep a report, if it can be reviewed. Returns its id."""
        self.check(name, content)
        return keep(self._store, name, content, "report", author)

    def remove(self, report: str) -> None:
        """What was recorded for it passes to a copy that is kept under another name, if there is one."""
        with self._store.writing():
            _, content = self._file(report)
            self._store.files.remove(report, "report")
            for twin in self._store.files.ids_of(content, "report")[:1]:
                for own in (*self._graph.decisions(CONDITION), *self._graph.decisions(DEPARTURE)):
                    if own.subject.startswith(f"{report} "):
                        self._store.decisions.move(own, twin + own.subject.removeprefix(report))

    def _file(self, report: str) -> tuple[str, bytes]:
        with self._store.reading():
            return self._store.files.get(report, "report")

    def _ids(self, name: str, content: bytes) -> list[str]:
        return sorted({content_id(name, content), *self._store.files.ids_of(content, "report")})

    def _recorded(self, action: str, name: str, content: bytes) -> dict[str, Decision]:
        """Return the decisions of one kind on a report by what each is about, the latest first."""
        with self._store.reading():
            ids, found = self._ids(name, content), self._graph.decisions(action)
        recorded: dict[str, Decision] = {}
        for own in sorted(found, key=lambda own: own.made_at, reverse=True):
            report, _, about = own.subject.partition(" ")
            if report in ids:
                recorded.setdefault(about, own)
        return recorded

    def _record(self, action: str, report: str, about: str, decisions: Sequence[Decision]) -> None:
        with self._store.writing():
            self._store.decisions.replace(
                action, (f"{own} {about}" for own in self._ids(*self._file(report))), decisions
            )

    def _conditions(self, name: str, content: bytes) -> dict[str, str | bool]:
        return {about: json.loads(own.value) for about, own in self._recorded(CONDITION, name, content).items()}

    def conditions(self, report: str) -> dict[str, str | bool]:
        return self._conditions(*self._file(report))

    def _judged(
        self, document: Document, content: bytes, standards: Names, given: _Given, *, all_clauses: bool = False
    ) -> Review:
        """What is `given` overrides what was kept. Only it must be of use: a kept one's standard may have gone."""
        from headworks.compliance.amendments import CONFIRMATION, CORRECTION, PACK
        from headworks.compliance.reviewing import review

        with self._store.reading():
            kept = {name: own for name, own in self._conditions(document.name, content).items() if name not in given}
            decided = [self._graph.decisions(action) for action in (CORRECTION, CONFIRMATION, PACK)]
            rules = decided, all_clauses, self._graph.successors(), self._store.lines.doubts()
            key = content_id(document.name, content, self._graph.basis(), repr((standards, dict(given), kept, rules)))
            if key in self._remembered:
                return self._remembered[key]
            book = Standards(self._store).rules(standards)
        made = review(document, content, book, {**given, **kept}, may_be_unused=kept.keys(), all_clauses=all_clauses)
        self._remembered = dict([*self._remembered.items(), (key, made)][-_MOST_REMEMBERED:])
        return made

    def _former_ids(self, made: Review) -> dict[str, str]:
        """Return each failure's id by the ids that it had when its rule was worded otherwise."""
        from headworks.compliance.encoding import decoded
        from headworks.compliance.likeness import gist
        from headworks.compliance.reviewing import id_under

        with self._store.reading():
            rules = self._graph.rules_ever_read()
        alike, found = defaultdict[object, list[str]](list), defaultdict[str, set[str]](set)
        for rule_id, data in rules.items():
            alike[gist(decoded(data))].append(rule_id)
        present = {own.id for own in made.findings}
        for finding in (own for own in made.findings if own.verdict == "fail" and own.severity != "mandatory"):
            for rule_id in alike[gist(finding.rule)]:
                found[id_under(finding, rule_id)].add(finding.id)
        return {former: min(ids) for former, ids in found.items() if len(ids) == 1 and former not in present}

    def _under_present_ids(self, made: Review, accepted: dict[str, Decision]) -> dict[str, Decision]:
        former = {} if accepted.keys() <= {own.id for own in made.findings} else self._former_ids(made)
        return {former.get(key, key): own for key, own in reversed(accepted.items())}

    def _with_departures(self, made: Review, standards: Names) -> Review:
        accepted = self._under_present_ids(made, self._recorded(DEPARTURE, made.report, made.original))
        findings = tuple(
            replace(finding, departure=Departure(own.author, own.reason, own.made_at))
            if (own := accepted.get(finding.id))
            else finding
            for finding in made.findings
        )
        # Under only some of the standards, a departure from another is merely out of sight.
        lapsed = [] if standards else sorted(accepted.keys() - {finding.id for finding in findings})
        # So is one from a clause that was left out.
        if any(own.key == "review.left_out" for own in made.cautions):
            reviewed = {"", *(finding.clause for finding in findings)}
            lapsed = [key for key in lapsed if accepted[key].basis in reviewed]
        cautions = (
            Message.of("review.lapsed_departure", author=accepted[key].author, reason=accepted[key].reason)
            for key in lapsed
        )
        return replace(made, findings=findings, cautions=(*made.cautions, *cautions))

    def _kept_document(self, report: str) -> tuple[Document, bytes]:
        name, content = self._file(report)
        with in_file(name):
            return document_of(self._store, name, content), content

    def review(self, report: str, standards: Sequence[str] = (), *, all_clauses: bool = False) -> Review:
        made = self._judged(*self._kept_document(report), standards, {}, all_clauses=all_clauses)
        return self._with_departures(made, standards)

    def review_file(
        self, report: AnyPath, *, standard: Names = (), conditions: _Given | None = None, all_clauses: bool = False
    ) -> Review:
        """Judge a design report, which is not stored. `conditions` override what it says, and what was kept for it.

        With `all_clauses`, those that only define, give a method or address the builder are reviewed too.
        """
        from headworks.documents.reading import open_document

        with in_file(report):
            document, content = open_document(Path(report))
        made = self._with_departures(
            self._judged(document, content, standard, conditions or {}, all_clauses=all_clauses), standard
        )
        said = conditions.remarks if isinstance(conditions, Conditions) else ()
        of_the_file = (ReportRemark(own, "", Source(made.report, made.id, Locator(), "")) for own in said)
        return replace(made, remarks=(*of_the_file, *made.remarks))

    def set_condition(self, report: str, name: str, value: str | None, *, author: str = "") -> None:
        """Correct or supply one; with None, go back to what the report says."""
        decisions = []
        if value is not None:
            self._judged(*self._kept_document(report), (), {name: truth_of(value)})
            said = json.dumps(truth_of(value), ensure_ascii=False)
            decisions.append(Decision(CONDITION, f"{report} {name}", said, author, ""))
        self._record(CONDITION, report, name, decisions)

    def accept(self, report: str, finding: str, *, author: str, reason: str) -> None:
        """Record that a failure is justified. It lapses if the requirement or the value changes."""
        if not (author.strip() and reason.strip()):
            raise HeadworksError("error.no_reason")
        findings = self.review(report, all_clauses=True).findings
        found = next((own for own in findings if own.id == finding and own.verdict == "fail"), None)
        if found is None:
            raise HeadworksError("error.no_failure", name=finding)
        if found.severity == "mandatory":
            raise HeadworksError("error.mandatory", number=found.clause)
        decision = Decision(DEPARTURE, f"{report} {finding}", "", printable(author), printable(reason), found.clause)
        self._record(DEPARTURE, report, finding, [decision])

    def withdraw(self, report: str, finding: str) -> None:
        made = self.review(report, all_clauses=True)
        recorded = self._recorded(DEPARTURE, made.report, made.original)
        former = self._former_ids(made) if finding not in recorded else {}
        for key in {finding, *(own for own in recorded if former.get(own) == finding)}:
            self._record(DEPARTURE, report, key, [])
