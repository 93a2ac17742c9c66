"""Reviews of design reports, and the corrections that a reviewer makes to them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from headworks.compliance.review import Finding, ReportRemark, Review
from headworks.compliance.sheet.marks import STANDINGS, Standing
from headworks.documents.model import Locator
from headworks.graph.model import Decision, Source, content_id
from headworks.graph.store import Store
from headworks.messages import HeadworksError, Message, in_file
from headworks.text.folding import printable
from headworks.workspace.conditions import Conditions, truth_of
from headworks.workspace.report_files import (
    CONDITION,
    DEPARTURE,
    MISREAD,
    MOST_FILES,
    NUMBER,
    PROFILE,
    File,
    ReportFiles,
)
from headworks.workspace.standards import Names, Standards
from headworks.workspace.topic import AnyPath

if TYPE_CHECKING:
    from headworks.compliance.dossier import Dossier
    from headworks.compliance.in_force import Rulebook
    from headworks.compliance.recalling import Recall
    from headworks.compliance.sheet.pointing import Passage, Pointed

_Given = Mapping[str, str | bool]
_Kept = TypeVar("_Kept")


class _Latest(Generic[_Kept], dict[str, _Kept]):
    """The last few things that were made, by a key of all that each was made from."""

    def __init__(self, most: int) -> None:
        super().__init__()
        self._most = most

    def kept(self, key: str, made: _Kept) -> _Kept:
        self[key] = made
        while len(self) > self._most:
            del self[next(iter(self))]
        return made


def _digest(content: bytes) -> str:
    return content_id("", content)[:12]


class Reviews(ReportFiles):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._recalls, self._books = _Latest["Recall"](2), _Latest["Rulebook"](2)
        self._reviews = _Latest[Review](4)

    def _recall(self, files: Sequence[File]) -> "Recall":
        from headworks.compliance.dossier import Dossier
        from headworks.compliance.recalling import Recall

        key = " ".join(content_id(document.name, content) for document, content in files)
        return self._recalls.get(key) or self._recalls.kept(key, Recall(Dossier(files)))

    def _dossier(self, files: Sequence[File]) -> "Dossier":
        return self._recall(files).dossier

    def _book(self, standards: Sequence[str]) -> tuple[str, "Rulebook"]:
        """Return the rules of some standards, or of none, with a key that changes whenever they may have."""
        from headworks.compliance.amendments import CONFIRMATION, CORRECTION, PACK
        from headworks.compliance.in_force import Rulebook

        with self._store.reading():
            decided = [self._graph.decisions(action) for action in (CORRECTION, CONFIRMATION, PACK)]
            key = content_id(
                self._graph.basis(), repr((standards, decided, self._graph.successors(), self._store.lines.doubts()))
            )
            if not standards:
                return key, Rulebook((), {}, (), (Message.of("review.no_standard"),))
            return key, self._books.get(key) or self._books.kept(key, Standards(self._store).rules(standards))

    def _conditions(self, name: str, content: bytes) -> dict[str, str | bool]:
        return {about: json.loads(own.value) for about, own in self._recorded(CONDITION, name, content).items()}

    def conditions(self, report: str) -> dict[str, str | bool]:
        return self._conditions(*self._file(report))

    def _pointed(self, files: Sequence[File]) -> list["Pointed"]:
        """A number is kept under its file's digest, since the files of a report may change places."""
        from headworks.compliance.sheet.pointing import Pointed

        places, found = {_digest(content): n for n, (_, content) in enumerate(files)}, []
        for about, own in self._recorded(NUMBER, files[0][0].name, files[0][1]).items():
            digest, _, place = about.partition(" ")[0].partition("-")
            if digest in places:
                found.append(Pointed(f"{places[digest]}-{place}", **json.loads(own.value), author=own.author))
        return found

    def _judged(self, files: Sequence[File], standards: Names, given: _Given, *, all_clauses: bool = False) -> Review:
        """What is `given` overrides what was kept. Only it must be of use: a kept one's standard may have gone."""
        from headworks.compliance.reviewing import review

        named = [standards] if isinstance(standards, str) else list(standards)
        with self._store.reading():
            kept = {
                key: own for key, own in self._conditions(files[0][0].name, files[0][1]).items() if key not in given
            }
            chosen, cautions = (named, []) if named else self._standards_of(files)
            (rules, book), pointed = self._book(chosen), self._pointed(files)
        recall = self._recall(files)
        key = content_id(*recall.dossier.ids, rules, repr((dict(given), kept, pointed, all_clauses)))
        made = self._reviews.get(key) or review(
            recall, book, {**given, **kept}, kept.keys(), pointed, all_clauses=all_clauses
        )
        return replace(self._reviews.kept(key, made), cautions=(*cautions, *made.cautions))

    def _reviewed(self, files: Sequence[File], standards: Names, given: _Given, *, all_clauses: bool) -> Review:
        from headworks.workspace import review_records as records

        made = self._judged(files, standards, given, all_clauses=all_clauses)
        with self._store.reading():
            departures, misreadings, profiles = (
                self._recorded(action, made.report, made.original) for action in (DEPARTURE, MISREAD, PROFILE)
            )
            made = records.with_departures(made, departures, self._graph.rules_ever_read, is_whole=not standards)
        return records.with_confirmations(records.with_misreadings(made, misreadings), profiles)

    def review(self, report: str, standards: Sequence[str] = (), *, all_clauses: bool = False) -> Review:
        """Against the report's own standards, unless others are named."""
        return self._reviewed(self._files(report), standards, {}, all_clauses=all_clauses)

    def review_file(
        self,
        report: AnyPath | Sequence[AnyPath],
        *,
        standard: Names = (),
        conditions: _Given | None = None,
        all_clauses: bool = False,
    ) -> Review:
        """Judge a design report in one file or several, which are not stored.

        `conditions` override what it says, and what was kept for it. With `all_clauses`, those that only define, give a
        method or address the builder are reviewed too.
        """
        from headworks.compliance.judging.fields import check_agree
        from headworks.documents.reading import open_document

        paths = report if isinstance(report, Sequence) and not isinstance(report, str) else [report]
        if not 0 < len(paths) <= MOST_FILES:
            raise HeadworksError("error.too_many_report_files", most=MOST_FILES)
        check_agree(conditions or {})
        files: dict[bytes, File] = {}
        for path in paths:
            with in_file(path):
                document, content = open_document(Path(path))
            files.setdefault(content, (document, content))
        made = self._reviewed(list(files.values()), standard, conditions or {}, all_clauses=all_clauses)
        said = conditions.remarks if isinstance(conditions, Conditions) else ()
        of_the_file = (ReportRemark(own, "", Source(made.report, made.id, Locator(), "")) for own in said)
        return replace(made, remarks=(*of_the_file, *made.remarks))

    def set_condition(self, report: str, name: str, value: str | None, *, author: str = "") -> None:
        """Correct or supply one, in place of any earlier answer in its field. With None, go back to the report's.

        A name such as 主坝/级别 is for that structure alone.
        """
        from headworks.compliance.judging.fields import rivals_of
        from headworks.compliance.reviewing import check_is_used

        files, decisions = self._files(report), []
        dossier, answer = self._dossier(files), None if value is None else truth_of(value)
        if answer is not None:
            check_is_used(dossier, self._book(self._standards_of(files)[0])[1], {name: answer})
            decisions.append(
                Decision(CONDITION, f"{report} {name}", json.dumps(answer, ensure_ascii=False), author, "")
            )
        with self._store.writing():
            earlier = rivals_of(name, answer, self.conditions(report), dossier.sheet.structures)
            self._record(CONDITION, report, {name, *earlier}, decisions)

    def confirm_profile(
        self, report: str, structure: str, answers: Mapping[str, str | None] = {}, *, author: str = ""
    ) -> None:
        """Record that a structure's profile is right, once these fields have these answers. None is "as read"."""
        from headworks.compliance.judging.fields import OF_A_STRUCTURE
        from headworks.workspace.review_records import profile_of

        before = self.review(report)
        if structure not in {own.structure for own in before.conditions}:
            raise HeadworksError(
                "error.no_structure", name=structure, choices="、".join(own.name for own in before.structures)
            )
        shown = profile_of(before, structure)
        with self._store.writing():
            for name, value in answers.items():
                if (value and truth_of(value)) != shown.get(name):
                    whole_name = f"{structure}{OF_A_STRUCTURE}{name}" if structure else name
                    self.set_condition(report, whole_name, value, author=author)
            seen = json.dumps(profile_of(self.review(report), structure), ensure_ascii=False)
            self._record(PROFILE, report, structure, [Decision(PROFILE, f"{report} {structure}", seen, author, "")])

    def passages(self, report: str, words: str) -> list["Passage"]:
        """The sentences and rows with numbers that best fit some words, for a reviewer to point in."""
        from headworks.compliance.sheet.pointing import passages_with_numbers

        dossier = self._dossier(self._files(report))
        return passages_with_numbers(dossier.documents, dossier.readings.passages.places(words))

    def point(
        self,
        report: str,
        number: str,
        name: str | None,
        *,
        structure: str = "",
        case: str = "",
        standing: Standing = "design",
        author: str = "",
    ) -> None:
        """Say what one of the report's numbers is, in place of what was read of it. With no `name`, take that back.

        Under a rule's own words for it, it also takes the place of any other value that was read for those.
        """
        from headworks.compliance.sheet.pointing import Pointed, number_at

        files = self._files(report)
        dossier = self._dossier(files)
        if (found := number_at(dossier.documents, number)) is None:
            raise HeadworksError("error.no_number", name=number)
        if structure not in ("", *dossier.sheet.structures):
            raise HeadworksError("error.no_structure", name=structure, choices="、".join(dossier.sheet.structures))
        if standing not in STANDINGS or (name is not None and not name.strip()):
            raise HeadworksError("error.unnamed_number", choices=", ".join(STANDINGS))
        about = f"{_digest(files[found.place.file][1])}-{found.id.partition('-')[2]}"
        said = asdict(Pointed(number, printable(name or "").strip(), structure, printable(case).strip(), standing))
        value = json.dumps({key: said[key] for key in ("name", "structure", "case", "standing")}, ensure_ascii=False)
        decision = Decision(NUMBER, f"{report} {about}", value, author, "", found.as_json())
        self._record(NUMBER, report, about, [decision] if name else [])

    def mark_misread(self, report: str, finding: str, *, author: str = "", reason: str = "") -> None:
        """Record that a finding, or a remark, rests on a misreading of the report."""
        from headworks.compliance.sheet.pointing import number_at

        made = self.review(report, all_clauses=True)
        listed: list[Finding | ReportRemark] = [*made.findings, *made.discrepancies()]
        found = next((own for own in listed if own.id == finding and own.source), None)
        if found is None or found.source is None:
            raise HeadworksError("error.no_finding", name=finding)
        number = (
            None
            if isinstance(found, ReportRemark)
            else number_at(self._dossier(self._files(report)).documents, found.number)
        )
        name = (
            found.message.key
            if isinstance(found, ReportRemark)
            else "、".join(found.rule.features) or found.rule.measure()
        )
        words = found.source.quote
        basis = (
            number.as_json()
            if number
            else json.dumps({"text": words, "start": 0, "end": len(words)}, ensure_ascii=False)
        )
        value = json.dumps({"name": name, "clause": found.clause}, ensure_ascii=False)
        self._record(
            MISREAD,
            report,
            finding,
            [Decision(MISREAD, f"{report} {finding}", value, author, printable(reason), basis)],
        )

    def unmark_misread(self, report: str, finding: str) -> None:
        self._record(MISREAD, report, finding, [])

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
        from headworks.workspace.review_records import former_ids

        made = self.review(report, all_clauses=True)
        recorded = self._recorded(DEPARTURE, made.report, made.original)
        with self._store.reading():
            former = former_ids(made, self._graph.rules_ever_read()) if finding not in recorded else {}
        self._record(DEPARTURE, report, {finding, *(own for own in recorded if former.get(own) == finding)}, [])
