"""The design reports that a store keeps, and the decisions that people have recorded for each."""

import json
from collections.abc import Iterable, Sequence

from headworks.documents.model import Document
from headworks.graph.keeping import KeptFile
from headworks.graph.model import Decision, content_id
from headworks.messages import HeadworksError, Message, in_file
from headworks.workspace.readings import document_of, keep
from headworks.workspace.topic import Topic

CONDITION, DEPARTURE, PROFILE, NUMBER, MISREAD = "condition", "departure", "profile", "number", "misread"
STANDARDS, PART = "report_standards", "report_part"
ON_A_REPORT = (CONDITION, DEPARTURE, PROFILE, NUMBER, MISREAD, STANDARDS, PART)
MOST_FILES = 20
File = tuple[Document, bytes]


class ReportFiles(Topic):
    """What is recorded belongs to the bytes of a report's first file, under any name. An edit starts afresh."""

    def all(self) -> list[KeptFile]:
        """Each report, by its first file."""
        with self._store.reading():
            files = self._store.files.all("report")
            ids = {own.id for own in files}
            parts = {own.value for own in self._graph.decisions(PART) if own.subject.partition(" ")[0] in ids}
            return [own for own in files if own.id not in parts]

    def check(self, name: str, content: bytes) -> None:
        """Refuse a report that cannot be read."""
        with in_file(name):
            document_of(self._store, name, content)

    def add(self, name: str, content: bytes, *, author: str = "") -> str:
        """Keep a report, with the standards that are proposed for it now. Returns its id."""
        self.check(name, content)
        proposed = self._proposed([(document_of(self._store, name, content), content)])
        with self._store.writing():
            report = keep(self._store, name, content, "report", author)
            if proposed and not self._recorded(STANDARDS, name, content):
                self.choose_standards(report, proposed, author=author)
        return report

    def add_file(self, report: str, name: str, content: bytes, *, author: str = "") -> str:
        """Keep a further file of a report, such as its calculations. Returns that file's id."""
        self.check(name, content)
        with self._store.writing():
            if content in (own for _, own in map(self._file, self.file_ids(report))):
                raise HeadworksError("error.already_in_the_report", name=name)
            if len(self.file_ids(report)) >= MOST_FILES:
                raise HeadworksError("error.too_many_report_files", most=MOST_FILES)
            if len(self.file_ids(part := keep(self._store, name, content, "report", author))) > 1:
                raise HeadworksError("error.is_a_whole_report", name=name)
            self._record(PART, report, part, [Decision(PART, f"{report} {part}", part, author, "", name)])
        return part

    def file_ids(self, report: str) -> list[str]:
        """The ids of a report's files, its own first and the others in the order in which they were kept."""
        with self._store.reading():
            parts = self._recorded(PART, *self._file(report))
            return [report, *(own.id for own in self._store.files.all("report")[::-1] if own.id in parts)]

    def remove(self, report: str) -> None:
        """Remove a report with its further files, or one of those alone.

        What was recorded for it passes to a copy that is kept under another name, if there is one.
        """
        with self._store.writing():
            (_, content), parts = self._file(report), self.file_ids(report)[1:]
            self._store.files.remove(report, "report")
            self._store.decisions.change([own for own in self._graph.decisions(PART) if own.value == report], [])
            twins = self._store.files.ids_of(content, "report")
            for own in (own for action in ON_A_REPORT for own in self._graph.decisions(action)):
                if own.subject.startswith(f"{report} ") and twins:
                    self._store.decisions.move(own, twins[0] + own.subject.removeprefix(report))
                elif own.subject.startswith(f"{report} ") and own.action in (PART, STANDARDS):
                    self._store.decisions.change([own], [])
            shared = {own.value for own in self._graph.decisions(PART)}
            for part in (own for own in parts if own not in shared):
                self._store.files.remove(part, "report")

    def _file(self, report: str) -> tuple[str, bytes]:
        with self._store.reading():
            return self._store.files.get(report, "report")

    def _files(self, report: str) -> list[File]:
        found = []
        for name, content in map(self._file, self.file_ids(report)):
            with in_file(name):
                found.append((document_of(self._store, name, content), content))
        return found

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

    def _record(self, action: str, report: str, about: str | Iterable[str], decisions: Sequence[Decision]) -> None:
        """Put some decisions in place of those on one matter, or on several."""
        matters = [about] if isinstance(about, str) else list(about)
        with self._store.writing():
            subjects = (f"{own} {matter}" for own in self._ids(*self._file(report)) for matter in matters)
            self._store.decisions.replace(action, subjects, decisions)

    def _proposed(self, files: Sequence[File]) -> list[str]:
        from headworks.compliance.proposing import Standard, proposed
        from headworks.compliance.rulebook import number_of

        with self._store.reading():
            mentions = list(self._graph.mentions(kind="standard"))
        standards = {source.document_id: Standard(own.name, number_of(own)) for own, source in mentions}
        return proposed([document for document, _ in files], standards) if len(standards) > 1 else list(standards)

    def _standard_names(self) -> dict[str, str]:
        with self._store.reading():
            return {own.id: own.name for own in self._store.documents() if own.kind == "standard"}

    def _standards_of(self, files: Sequence[File]) -> tuple[list[str], list[Message]]:
        """Return the ids of a report's standards, and what its reviewer should know of them."""
        present, (document, content) = self._standard_names(), files[0]
        if not (recorded := self._recorded(STANDARDS, document.name, content)):
            chosen = self._proposed(files)
            others = "、".join(name for key, name in present.items() if key not in chosen)
            return chosen, [Message.of("review.standards_left_out", names=others)] if others else []
        chosen, cautions = [], []
        with self._store.reading():
            for key, name in json.loads(recorded[""].value).items():
                current = self._store.lines.current_of(key)
                chosen += [current] if current in present else []
                if current not in present:
                    cautions.append(Message.of("review.standard_removed", name=name))
                elif current != key:
                    cautions.append(Message.of("review.standard_superseded", name=name, current=present[current]))
        return chosen, cautions

    def standards(self, report: str) -> list[str]:
        """The ids of the standards that a report is reviewed against."""
        return self._standards_of(self._files(report))[0]

    def choose_standards(self, report: str, standards: Sequence[str], *, author: str = "") -> None:
        """Say which standards, by their ids, a report is reviewed against from now on."""
        with self._store.writing():
            present = self._standard_names()
            if unknown := [own for own in standards if own not in present]:
                choices = "".join(f"\n  {key}  {name}" for key, name in present.items())
                raise HeadworksError("error.no_such_standard", name=unknown[0], choices=choices)
            chosen = json.dumps({key: present[key] for key in standards}, ensure_ascii=False)
            self._record(STANDARDS, report, "", [Decision(STANDARDS, f"{report} ", chosen, author, "")])
