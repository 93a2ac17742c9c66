"""Doing a job. Each file's outcome is recorded in the transaction that stores it, so a job can always be resumed."""

import json
from collections import Counter
from typing import NamedTuple

from headworks import examples
from headworks.graph.jobs import FileRow
from headworks.graph.model import content_id
from headworks.graph.store import Store
from headworks.messages import HeadworksError, Message
from headworks.workspace.bills import Bills
from headworks.workspace.editions import Editions
from headworks.workspace.ingestion import Ingestion
from headworks.workspace.jobs import Jobs
from headworks.workspace.outcomes import Outcome, Upload
from headworks.workspace.reviews import Reviews


class _Received(NamedTuple):
    store: Store
    job: str
    number: int

    def read_bytes(self) -> bytes:
        with self.store.reading():
            return self.store.jobs.content(self.job, self.number)


class JobWork:
    def __init__(self, store: Store, job_id: str, processes: int) -> None:
        self._store, self._jobs, self._processes = store, Jobs(store), processes
        with store.reading():
            self._job = store.jobs.get(job_id)
        self._options = json.loads(self._job.options)

    def run(self) -> None:
        chores = {"reread": self._reread, "remove": self._remove, "examples": self._add_examples}
        if chore := (chores | {"remove-examples": self._remove_examples}).get(self._job.work):
            self._finish(chore())
        while files := [own for own in self._files() if own.is_here]:
            if self._job.work == "documents":
                self._ingest(files)
            else:
                self._keep(files[0])

    def _files(self) -> list[FileRow]:
        with self._store.reading():
            return self._store.jobs.files(self._job.id)

    def _progress(self, done: int, total: int) -> None:
        self._store.jobs.set_progress(self._job.id, done, total)

    def _finish(self, outcomes: list[Outcome]) -> None:
        with self._store.writing():
            self._store.jobs.add_files(self._job.id, ((own.file, "") for own in outcomes))
            for number, outcome in enumerate(outcomes):
                self._jobs.settle(self._job.id, number, outcome)
            self._store.jobs.set_done(self._job.id)

    def _ingest(self, files: list[FileRow]) -> None:
        """Files of one name in one job are from different folders, so none of them replaces a namesake unasked."""
        job_id, counts = self._job.id, Counter(own.name for own in self._files())
        uploads = [
            Upload(
                own.name,
                _Received(self._store, job_id, own.number),
                self._options.get("replace", False) and counts[own.name] == 1,
            )
            for own in files
        ]

        def record(index: int, outcome: Outcome) -> None:
            self._jobs.settle(job_id, files[index].number, outcome)

        ingestion = Ingestion(self._store, self._processes, uploader=self._job.author, record=record)
        ingestion.ingest(uploads, self._options.get("kind"))

    def _keep(self, file: FileRow) -> None:
        content, is_a_bill = _Received(self._store, self._job.id, file.number).read_bytes(), self._job.work == "bills"
        try:
            (Bills if is_a_bill else Reviews)(self._store).check(file.name, content)
        except HeadworksError as error:
            # The outcome names the file already.
            inner = dict(error.message.values).get("cause") if error.message.key == "error.in_file" else None
            cause = inner if isinstance(inner, Message) else error.message
            self._jobs.settle(self._job.id, file.number, Outcome(file.name, "refused", cause=cause))
            return
        with self._store.writing():
            is_known = content_id(file.name, content) in self._store.files.ids_of(
                content, "bill" if is_a_bill else "report"
            )
            kept = (Bills if is_a_bill else Reviews)(self._store).add(file.name, content, author=self._job.author)
            self._jobs.settle(
                self._job.id, file.number, Outcome(file.name, "unchanged" if is_known else "added", kept_as=kept)
            )

    def _reread(self) -> list[Outcome]:
        return Ingestion(self._store, self._processes, self._progress).reread()

    def _remove(self) -> list[Outcome]:
        document_id = self._options["document"]
        with self._store.reading():
            if self._store.document(document_id) is None:
                return []
        revived = Editions(self._store).remove(document_id).revived
        return [revived] if revived else []

    def _add_examples(self) -> list[Outcome]:
        language = self._options["language"]
        files = [Upload(path.name, path) for path in sorted(examples.documents(language).iterdir())]
        outcomes = Ingestion(self._store, progress=self._progress, uploader=self._job.author).ingest(files, None)
        report, bill = examples.report(language), examples.bill(language)
        Reviews(self._store).add(report.name, report.read_bytes())
        Bills(self._store).add(bill.name, bill.read_bytes())
        return outcomes

    def _remove_examples(self) -> list[Outcome]:
        for kept in (Reviews(self._store), Bills(self._store)):
            for file_id in examples.ids().keys() & {file.id for file in kept.all()}:
                kept.remove(file_id)
        editions = Editions(self._store)
        while held := examples.ids().keys() & {own.id for own in editions.all()}:
            editions.remove(min(held))
        return []
