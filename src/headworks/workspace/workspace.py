"""Everything that can be done with a store. The command line and the workbench call nothing else."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Literal, Self

from headworks.documents.model import Locator
from headworks.graph import backup
from headworks.graph.model import Decision, Source, StoredDocument
from headworks.graph.store import Store
from headworks.learning.tagging import Example
from headworks.messages import HeadworksError, in_file
from headworks.text.folding import mended
from headworks.workspace import bridges, browsing
from headworks.workspace.conditions import Conditions
from headworks.workspace.models import Task, models_of, reads, tagger_in
from headworks.workspace.outcomes import DocumentKind, Outcome, Progress, Upload
from headworks.workspace.readings import document_of, gaps_in

if TYPE_CHECKING:
    from headworks.compliance.review import Review
    from headworks.compliance.rulebook import Rulebook
    from headworks.documents.excerpts import Excerpt
    from headworks.emergency.patrol.gazetteer import Work
    from headworks.emergency.planning.plan import Plan
    from headworks.emergency.planning.planner import Planner
    from headworks.emergency.planning.strip import Stretch
    from headworks.emergency.response.responder import Responder
    from headworks.emergency.response.response import Response
    from headworks.learning.loop import Watcher
    from headworks.learning.scoring import Evaluation
    from headworks.learning.settings import Settings
    from headworks.learning.vectors import WordVectors
    from headworks.schemes.comparison import Comparison
    from headworks.schemes.library import Library, Shelf
    from headworks.workspace.accounts import Accounts
    from headworks.workspace.bills import Bills
    from headworks.workspace.correcting import Corrections
    from headworks.workspace.exchanging import Exchange
    from headworks.workspace.fusing import Fusion
    from headworks.workspace.reviews import Reviews
    from headworks.workspace.status import DocumentStatus, StoreStatus
    from headworks.workspace.teaching import Teacher, Training

AnyPath = str | os.PathLike[str]
Names = str | Sequence[str]


def _quietly(*_: object) -> None:
    """No progress is shown."""


def restore(path: AnyPath, store: AnyPath) -> Path | None:
    """Make a store what a backup was. Returns where the store as it stood was saved, if there was one."""
    return backup.restore(Path(path), Path(store).expanduser())


class Workspace:
    """A store, open. Every fault that a user can mend is raised as a `HeadworksError`."""

    def __init__(self, path: AnyPath, *, create: bool = True) -> None:
        path = Path(path).expanduser()
        if not create and not path.exists():
            raise HeadworksError("error.no_store", path=path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise HeadworksError("error.store", path=path, cause=error.strerror) from error
        self._store = Store(path)
        self._planner: tuple[object, Planner] | None = None
        self._responder: tuple[object, Responder | None] | None = None
        self._library: tuple[object, Library] | None = None
        self._reviews: Reviews | None = None
        self._vectors: tuple[str, WordVectors] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def ingest(
        self,
        paths: AnyPath | Iterable[AnyPath | Upload],
        kind: DocumentKind | None = None,
        *,
        processes: int = 1,
        progress: Progress = _quietly,
    ) -> list[Outcome]:
        """Read files and folders. With several `processes`, a script needs `if __name__ == "__main__":`."""
        from headworks.workspace import ingestion

        given = [paths] if isinstance(paths, str | os.PathLike) else paths
        files = [path if isinstance(path, Upload) else Path(path) for path in given]
        outcomes = ingestion.ingest(self._store, files, kind, processes, progress)
        self._store.summarise()
        return outcomes

    def reread(self, *, processes: int = 1, progress: Progress = _quietly) -> list[Outcome]:
        """Read every document again from its stored bytes, with the current extractor and knowledge."""
        from headworks.workspace import ingestion

        outcomes = ingestion.reread(self._store, processes, progress)
        self._store.summarise()
        return outcomes

    def remove(self, document: AnyPath) -> StoredDocument:
        """Remove a document by its id, its name, or the path that it was read from."""
        name, documents = os.fspath(document), self._store.documents()
        origins = self._store.origins()
        at_path = {document_id for path, document_id in origins if path == Path(name).resolve()}
        found = [d for d in documents if mended(name) in (d.id, d.name)] or [d for d in documents if d.id in at_path]
        if not found:
            raise HeadworksError("error.no_document", name=name)
        if len(found) > 1:
            choices = "".join(f"\n  {i}  {path}" for path, i in origins if i in {d.id for d in found})
            raise HeadworksError("error.several_documents", name=name, choices=choices)
        self._store.remove(found[0].id)
        self._store.summarise()
        return found[0]

    def word_vectors(self) -> "WordVectors":
        """Vectors of the words of the manuals' own text, which `fusion` compares names by."""
        from headworks.learning.vectors import WordVectors

        with self._store.reading():
            if self._vectors is None or self._vectors[0] != self._store.basis():
                self._vectors = self._store.basis(), WordVectors.train(self._store.graph.quotes("manual"))
        return self._vectors[1]

    def plan(
        self, note: str, *, office: str | None = None, event: str | None = None, work: str | None = None
    ) -> "Plan":
        """The plan for a patrol note. `office`, `event` and `work` settle what the note leaves open."""
        from headworks.emergency.planning.plan import Referral

        with self._store.reading() as state:
            plan = self._loaded_planner(state).plan(note, office, event, work)
            responder = self._loaded_responder(state) if plan.event else None
        cited = [measure.source for measure in plan.measures] + ([plan.work.source] if plan.work and plan.event else [])
        plan = replace(plan, cautions=(*plan.cautions, *gaps_in(self._store, cited, is_all_of_it_used=False)))
        if not (responder and plan.work and plan.event):
            return plan
        applying = responder.respond(note, plan.work.whereabouts, plan.event).plans
        return replace(plan, response_plans=tuple(Referral(own.title, own.level, own.source) for own in applying))

    def _loaded_planner(self, state: object) -> "Planner":
        from headworks.emergency.planning.planner import Planner

        if self._planner is None or self._planner[0] != state:
            self._planner = state, Planner(self._store.graph, models_of(self._store).of("patrol"))
        return self._planner[1]

    def strip(self, work: str) -> list["Stretch"]:
        """The works of one work's office along the route, each with its worst risk."""
        with self._store.reading() as state:
            return self._loaded_planner(state).strip(work)

    def works(self) -> Sequence["Work"]:
        """Every work of the manuals, to choose one from."""
        with self._store.reading() as state:
            return self._loaded_planner(state).works()

    def _loaded_responder(self, state: object) -> "Responder | None":
        if self._responder is None or self._responder[0] != state:
            self._responder = state, None
            if any(document.kind == "response-plan" for document in self._store.documents()):
                from headworks.emergency.response.plans import load_plans
                from headworks.emergency.response.responder import Responder

                self._responder = state, Responder(load_plans(self._store.graph))
        return self._responder[1]

    def respond(self, text: str, *, place: str | None = None, event: str | None = None) -> "Response":
        """The response plans that apply to an incident, each with its level and its actions.

        For a patrol note, `place` is its plan's `work.whereabouts`, and `event` is its plan's.
        """
        with self._store.reading() as state:
            responder = self._loaded_responder(state)
        if responder is None:
            raise HeadworksError("error.no_response_plan")
        response = responder.respond(text, place or "", event or "")
        gaps = gaps_in(self._store, (plan.source for plan in response.plans), is_all_of_it_used=True)
        return replace(response, cautions=(*response.cautions, *gaps))

    def rules(self, standard: Names = ()) -> "Rulebook":
        """The clauses and rules of every standard, or of those whose title or file name holds `standard`."""
        from headworks.compliance.rulebook import rulebook

        with self._store.reading():
            return rulebook(self._store.graph, [standard] if isinstance(standard, str) else standard)

    def correct_rules(self, path: AnyPath, standard: Names = ()) -> int:
        """Take in a file of corrections, wholly or not at all. Returns the number of clauses that it concerns."""
        from headworks.compliance.corrections import read_corrections
        from headworks.compliance.rulebook import CORRECTION
        from headworks.documents.reading import load_text

        with in_file(path):
            by_clause = read_corrections(load_text(Path(path)), lambda named: self.rules(named or standard))
        self._store.decide_anew(CORRECTION, by_clause, chain.from_iterable(by_clause.values()))
        return len(by_clause)

    def correct_rule(self, entry: Mapping[str, Any]) -> None:
        """One entry of such a file. It joins the clause's earlier corrections, and does not replace them."""
        from headworks.compliance.corrections import one_more
        from headworks.compliance.rulebook import CORRECTION

        with self._store.reading():
            book = self.rules(entry.get("standard", ()))
            clause, decisions = one_more(entry, book, self._store.graph.decisions(CORRECTION))
        self._store.decide_anew(CORRECTION, [clause], decisions)

    def reviews(self) -> "Reviews":
        """To keep design reports, with their conditions and accepted departures."""
        from headworks.workspace.reviews import Reviews

        self._reviews = self._reviews or Reviews(self._store)
        return self._reviews

    def bills(self) -> "Bills":
        """To keep bills of quantities, and the store's own emission factors."""
        from headworks.workspace.bills import Bills

        return Bills(self._store)

    def accounts(self) -> "Accounts":
        """To say who may use the workbench."""
        from headworks.workspace.accounts import Accounts

        return Accounts(self._store)

    def review(
        self, report: AnyPath, *, standard: Names = (), conditions: Mapping[str, str | bool] | None = None
    ) -> "Review":
        """Judge a design report, which is not stored. `conditions` override what it says of the project."""
        from headworks.compliance.review import ReportRemark
        from headworks.compliance.reviewing import review
        from headworks.documents.reading import open_document

        rules = self.rules(standard)
        with in_file(report):
            document, content = open_document(Path(report))
        made = review(document, content, rules, conditions or {})
        said = conditions.remarks if isinstance(conditions, Conditions) else ()
        of_the_file = (ReportRemark(own, "", Source(made.report, made.id, Locator(), "")) for own in said)
        return replace(made, remarks=(*of_the_file, *made.remarks))

    def schemes(
        self,
        name: str | None = None,
        *,
        factors: AnyPath | None = None,
        region: str | None = None,
        year: int | None = None,
    ) -> "Shelf":
        """Every scheme with its carbon; or the one with this id, or this text in its name or its file's."""
        from headworks.schemes.case import load_cases
        from headworks.schemes.library import Shelf, carbon_of

        book = bridges.factors_from(factors, region, year, self.bills().emission_factors())
        with self._store.reading():
            cases = load_cases(self._store.graph)
        chosen = cases if name is None else [bridges.find(cases, name)]
        return Shelf(tuple((case, carbon_of(case, book)) for case in chosen), is_one=name is not None)

    def recommend(
        self,
        project: AnyPath | Mapping[str, Any],
        *,
        factors: AnyPath | None = None,
        region: str | None = None,
        year: int | None = None,
    ) -> "Comparison":
        """The schemes that fit a project: a file, or a mapping of the same keys. The options override its own."""
        from headworks.schemes.case import load_cases
        from headworks.schemes.library import Library
        from headworks.schemes.recommending import recommend

        described = bridges.project_of(project)
        chosen = factors or described.factors, region or described.region, year or described.year
        book = bridges.factors_from(*chosen, self.bills().emission_factors())
        with self._store.reading() as state:
            if self._library is None or self._library[0] != (state, book.identity):
                if not (cases := load_cases(self._store.graph)):
                    raise HeadworksError("error.no_schemes")
                synonyms = self._store.graph.synonyms("machinery", "building_material")
                self._library = (state, book.identity), Library(cases, book, synonyms)
        made = recommend(self._library[1], described)
        return replace(made, cautions=(*made.cautions, *book.remarks))

    def _teacher(self, task: Task) -> "Teacher":
        from headworks.workspace.teaching import Teacher

        return Teacher(self._store, task)

    def label(self, task: Task, *, seed: int = 1) -> list[Example]:
        """Text to train on, labelled from the graph, and by whoever has checked it."""
        from headworks.workspace.checking import with_checked
        from headworks.workspace.labelling import label

        return with_checked(label(self._store, task, seed), self._store, task)

    def checked_labels(self, task: Task) -> list[Example]:
        from headworks.workspace.checking import checked

        return list(checked(self._store, task).values())

    def check_labels(
        self, task: Literal["patrol", "clauses", "schemes"], example: Example, *, author: str = ""
    ) -> None:
        """Record a text's right labels, for `label` and `train` to use."""
        from headworks.workspace.checking import check
        from headworks.workspace.labelling import LABELS

        check(self._store, task, LABELS[task], example, author)

    def train(
        self,
        task: Task,
        examples: Sequence[Example] | None,
        held_out: Sequence[Example] | None,
        settings: "Settings",
        folder: AnyPath | None = None,
        *,
        sweep: Mapping[str, Sequence[Any]] = {},
        folds: int | None = None,
        watch: "Watcher" = _quietly,
        processes: int = 1,
    ) -> "Training":
        """Train a model, and adopt it if it beats the current one. With None, `label` and a split stand in.

        `sweep` has values to try for some settings, and `folds` asks for cross-validation. The best are trained.
        """
        teacher = self._teacher(task)
        sides = teacher.sides(
            self.label(task, seed=settings.seed) if examples is None else examples, held_out, settings
        )
        training = teacher.train(
            *sides, settings, sweep, folds, Path(folder or f"{self._store.path}.training/{task}"), watch
        )
        if training.adopted:
            self._reread_for(task, processes)
        return training

    def forget(self, task: Task, *, processes: int = 1) -> int:
        """Go back to the built-in rules. Returns how many models were removed."""
        count = self._store.remove_models(task)
        self._reread_for(task, processes)
        return count

    def _reread_for(self, task: Task, processes: int) -> None:
        from headworks.workspace import ingestion

        ingestion.reread(self._store, processes, _quietly, reads(task))
        self._store.summarise()

    def evaluate(self, task: Task, examples: Sequence[Example], model: AnyPath | None = None) -> "Evaluation":
        """Score the model that is in use, or the one in the file that a training left."""
        return self._teacher(task).evaluate(examples, tagger_in(Path(model)) if model else None, alone=True)

    def state(self) -> tuple[object, bool]:
        """What changes whenever the store does; and whether it is at rest, with no ingest half done."""
        with self._store.reading() as state:
            return state, self._store.is_summarised() or not self._store.documents()

    def hold(self) -> None:
        """Answer from the store as it now stands, until this is called again. Nothing can be written meanwhile."""
        self._store.hold()

    def documents(self) -> list["DocumentStatus"]:
        from headworks.workspace.status import documents

        with self._store.reading():
            return documents(self._store)

    def kinds(self) -> Mapping[str, int]:
        """How many documents there are of each kind."""
        with self._store.reading():
            return Counter(document.kind for document in self._store.documents())

    def contents(self, document_id: str) -> list[browsing.Found]:
        """What was read from one document, kind by kind."""
        with self._store.reading():
            return browsing.contents(self._store.graph, document_id)

    def file(self, document_id: str) -> tuple[str, bytes]:
        """The name and the bytes of a document, a kept report or a kept bill."""
        with self._store.reading():
            name = next((own.name for own in self._store.documents() if own.id == document_id), None)
            return (name, self._store.original(document_id)) if name else self._store.files.get(document_id)

    def excerpt(
        self, document_id: str, where: Locator, opening: str = "", length: int = 0, reach: int = 1
    ) -> "Excerpt":
        """What stands around a source, whose quote has this `opening` and `length`."""
        from headworks.documents.excerpts import excerpt

        return excerpt(document_of(self._store, *self.file(document_id)), where, opening, length, reach)

    def status(self) -> "StoreStatus":
        from headworks.workspace.status import status

        with self._store.reading():
            return status(self._store)

    def fusion(self) -> "Fusion":
        """To list, accept, reject and undo merges."""
        from headworks.workspace.fusing import Fusion

        return Fusion(self._store, self.word_vectors)

    def corrections(self) -> "Corrections":
        """To add, change and reject facts."""
        from headworks.workspace.correcting import Corrections

        return Corrections(self._store)

    def exchange(self) -> "Exchange":
        """To export the graph, push it to Neo4j, and query it in Cypher."""
        from headworks.workspace.exchanging import Exchange

        return Exchange(self._store)

    def back_up(self, path: AnyPath) -> None:
        """Copy the whole store to a new file, for `restore`. Others may go on using it."""
        backup.back_up(self._store.path, Path(path))

    def search(self, text: str) -> list[browsing.Hit]:
        with self._store.reading():
            return browsing.search(self._store.graph, text)

    def show(self, entity: str) -> browsing.EntityDetails:
        """An entity, by its id or its name, with every fact that it takes part in."""
        with self._store.reading():
            return browsing.details(self._store.graph, entity)

    def alias(self, entity: str, name: str, *, author: str = "", reason: str = "") -> None:
        """Record another name for an entity. It outlives edits to the documents, and their removal."""
        with self._store.reading():
            found = browsing.find(self._store.graph, entity)
        self._store.decide(Decision("alias", found.id, name, author, reason))

    def original(self, document_id: str) -> bytes:
        """A document's bytes, as they were ingested."""
        return self._store.original(document_id)

    def holds_file(self, path: AnyPath) -> bool:
        """Whether a path is the store's own, or one that a document was read from."""
        return Path(path).resolve() in {self._store.path.resolve(), *(path for path, _ in self._store.origins())}

    def export(self) -> Iterator[dict[str, Any]]:
        """The whole graph as plain records, in an order that depends on nothing but its content."""
        with self._store.reading():
            for document in self._store.documents():
                yield {"type": "document", **vars(document)}
            yield from self._store.graph.records()
