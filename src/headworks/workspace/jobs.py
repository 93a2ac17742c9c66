"""Uploads and other long work, kept in the store until a server has done it, with what became of every file."""

import json
import secrets
import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from headworks.documents.reading import MAX_FILE_MB
from headworks.files.liveness import Mark
from headworks.graph.jobs import FileRow, JobRow
from headworks.messages import HeadworksError, Message, message_from, plain_data
from headworks.workspace.outcomes import Outcome, Readable
from headworks.workspace.topic import Topic

Destination = Literal["documents", "reports", "bills"]
Work = Destination | Literal["reread", "remove", "examples", "remove-examples"]
# A sender that has been silent for so long has gone, and the files that it did not send are reported.
SECONDS_TO_WAIT_FOR_A_FILE = 120


class Announced(NamedTuple):
    """A file that is about to be sent. `folder` only tells it from its namesakes."""

    name: str
    folder: str = ""
    size: int = 0


@dataclass(frozen=True)
class Job:
    """`done` of `total` files are dealt with. A job can be "done" with some of its `files` refused.

    `awaited` are the files that have yet to arrive.
    """

    id: str
    work: Work
    state: Literal["waiting", "running", "done", "failed"]
    done: int
    total: int
    files: tuple[Outcome, ...]
    awaited: tuple[str, ...]
    error: Message | None
    author: str
    made_at: str

    @property
    def has_ended(self) -> bool:
        return self.state in ("done", "failed")


def _label(file: FileRow) -> str:
    return f"{file.folder}/{file.name}" if file.folder else file.name


class Jobs(Topic):
    def _add(self, job_id: str, work: Work, author: str, options: Any, files: Sequence[Announced] | None) -> bool:
        """The author's earlier jobs of that kind are dismissed, unless they have something to report."""
        for earlier in self.all():
            is_plain = not any(own.cause or own.remarks for own in earlier.files)
            is_alike = earlier.work == work or {earlier.work, work}.isdisjoint(("reports", "bills"))
            if earlier.state == "done" and earlier.author == author and earlier.id != job_id and is_plain and is_alike:
                self._store.jobs.dismiss(earlier.id)
        names = None if files is None else [(own.name, own.folder) for own in files]
        return self._store.jobs.add(job_id, work, json.dumps(options), author, names)

    def start(self, work: Work, author: str, **options: object) -> Job:
        """For work that takes no files."""
        with self._store.writing():
            self._add(job_id := secrets.token_hex(8), work, author, options, None)
            return self.get(job_id)

    def announce(self, job_id: str, to: Destination, files: Sequence[Announced], author: str, **options: object) -> Job:
        """List the files that will be sent, so that each is accounted for. Saying it again changes nothing."""
        with self._store.writing():
            if self._add(job_id, to, author, options, files):
                for number, file in enumerate(files):
                    if file.size > MAX_FILE_MB << 20:
                        cause = Message.of("error.too_large", limit=MAX_FILE_MB)
                        self.settle(job_id, number, Outcome(file.name, "refused", cause=cause))
            return self.get(job_id)

    def receive(self, job_id: str, number: int, content: bytes) -> None:
        """Take one of the files that were announced. They are numbered from 0."""
        with self._store.writing():
            if self._store.jobs.get(job_id).is_dismissed:
                raise HeadworksError("error.job_dismissed")
            self._store.jobs.receive(job_id, number, content)

    def upload(
        self, to: Destination, files: Iterable[tuple[Announced, Readable]], author: str, **options: object
    ) -> Job:
        """Announce files and take them, all in one transaction."""
        files = list(files)
        with self._store.writing():
            job = self.announce(secrets.token_hex(8), to, [own for own, _ in files], author, **options)
            for number, (_, content) in enumerate(files):
                self.receive(job.id, number, content.read_bytes())
            return self.get(job.id)

    def settle(self, job_id: str, number: int, outcome: Outcome) -> None:
        """Record what became of a file. Its notices are not repeated here, so that they go when the document does."""
        document_id = outcome.document.id if outcome.document else ""
        said = {"result": outcome.result, "document": document_id, "kept_as": outcome.kept_as}
        messages = {
            "cause": outcome.cause and plain_data(outcome.cause),
            "remarks": list(map(plain_data, outcome.remarks)),
        }
        self._store.jobs.settle_file(job_id, number, json.dumps(said | messages), document_id or outcome.kept_as)

    def _outcome(self, file: FileRow, *, has_notices: bool) -> Outcome:
        said = json.loads(file.outcome or "")
        document = self._store.document(said["document"])
        is_read = has_notices and said["result"] != "unchanged"
        notices = tuple(self._store.notices(document.id)) if document and is_read else ()
        cause, remarks = said["cause"] and message_from(said["cause"]), tuple(map(message_from, said["remarks"]))
        return Outcome(_label(file), said["result"], document, notices, cause, remarks, said["kept_as"])

    def _job(self, row: JobRow, *, has_notices: bool) -> Job:
        files, error = self._store.jobs.files(row.id), message_from(json.loads(row.error)) if row.error else None
        is_listening = not (error or row.is_dismissed) and time.time() < row.heard_at + SECONDS_TO_WAIT_FOR_A_FILE
        awaited = [own for own in files if is_listening and not (own.outcome or own.is_here)]
        state: Literal["waiting", "running", "done", "failed"] = "failed" if error else "done"
        # Its documents answer only once its process has ended, which is a little after its last file.
        if row.runner and row.runner.is_alive():
            state = "running"
        elif row.is_due or awaited:
            state = "waiting"
        has_ended, outcomes = state in ("done", "failed"), []
        for own in files:
            if own.outcome:
                outcomes.append(self._outcome(own, has_notices=has_notices and has_ended))
            elif has_ended:
                cause = Message.of("error.not_reached" if own.is_here else "error.never_arrived")
                outcomes.append(Outcome(_label(own), "refused", cause=cause))
        done, total = (len(outcomes), len(files)) if files else (row.done, row.total)
        work: Work = row.work  # type: ignore[assignment]
        return Job(
            row.id,
            work,
            state,
            done,
            total,
            tuple(outcomes),
            tuple(map(_label, awaited)),
            error,
            row.author,
            row.made_at,
        )

    def get(self, job_id: str) -> Job:
        with self._store.reading():
            return self._job(self._store.jobs.get(job_id), has_notices=True)

    def all(self) -> list[Job]:
        """Those that have not been dismissed, the oldest first. Only `get` gives their documents' notices."""
        with self._store.reading():
            return [self._job(row, has_notices=False) for row in self._store.jobs.undismissed()]

    def dismiss(self, job_id: str) -> None:
        """Stop showing a job, and stop waiting for its files."""
        with self._store.writing():
            if self._store.jobs.get(job_id).is_due:
                raise HeadworksError("error.job_running")
            self._store.jobs.dismiss(job_id)

    def retry(self, job_id: str) -> Job:
        """Go on with a job that failed, as on a disk that was full."""
        with self._store.writing():
            self._store.jobs.set_error(job_id, None)
            return self.get(job_id)

    def claim(self, works: Collection[Work], most_at_once: int, in_hand: Collection[str] = ()) -> str | None:
        """Take the oldest job of some kinds that is due, unless so many are running. One whose runner died is due."""

        def next_due() -> str | None:
            due = [row for row in self._store.jobs.undismissed() if row.is_due and row.work in works]
            free = [row.id for row in due if row.id not in in_hand and not (row.runner and row.runner.is_alive())]
            return free[0] if free and len(due) - len(free) < most_at_once else None

        with self._store.reading():
            if next_due() is None:
                return None
        with self._store.writing():
            if job_id := next_due():
                self._store.jobs.set_runner(job_id, Mark.now())
            return job_id

    def let_go(self, job_id: str) -> None:
        self._store.jobs.set_runner(job_id, None)

    def fail(self, job_id: str, cause: Message) -> None:
        self._store.jobs.set_error(job_id, json.dumps(plain_data(cause)))

    def file_in_hand(self, job_id: str) -> int | None:
        """Return the number of the first file that is here and has yet to be dealt with."""
        with self._store.reading():
            return next((own.number for own in self._store.jobs.files(job_id) if own.is_here), None)

    def run(self, job_id: str, processes: int = 1) -> None:
        """Do what is left of a job. It may be killed at any moment, and run again."""
        from headworks.workspace.job_work import JobWork

        try:
            JobWork(self._store, job_id, processes).run()
        except HeadworksError as error:
            self.fail(job_id, error.message)
