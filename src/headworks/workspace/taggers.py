"""The store's own models: text to train them on, training, and going back to the built-in readers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from headworks.learning.tagging import Example
from headworks.messages import writing_to
from headworks.workspace import checking
from headworks.workspace.models import Task, reads, tagger_in
from headworks.workspace.outcomes import quietly
from headworks.workspace.topic import AnyPath, Topic

if TYPE_CHECKING:
    from headworks.learning.loop import Watcher
    from headworks.learning.scoring import Evaluation
    from headworks.learning.settings import Settings
    from headworks.workspace.teaching import Training

Tagging = Literal["patrol", "clauses", "schemes"]


class Taggers(Topic):
    def label(self, task: Task | Literal["reports"], *, seed: int = 1) -> list[Example]:
        """Text to train on, labelled from the graph, and by whoever has checked it."""
        from headworks.workspace.labelling import label, label_reports

        if task == "reports":
            return label_reports(self._store)
        return checking.with_checked(label(self._store, task, seed), self._store, task)

    def checked_labels(self, task: Task) -> list[Example]:
        return list(checking.checked(self._store, task).values())

    def check_labels(self, task: Tagging, example: Example, *, author: str = "") -> None:
        """Record a text's right labels, for `label` and `train` to use."""
        from headworks.workspace.labelling import LABELS

        checking.check(self._store, task, LABELS[task], example, author)

    def uncheck_labels(self, task: Tagging, text: str) -> None:
        """Forget a text's checked labels, so that it has the generated ones again."""
        checking.uncheck(self._store, task, text)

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
        watch: "Watcher" = quietly,
        processes: int = 1,
    ) -> "Training":
        """Train a model, and adopt it if it beats the current one. With None, `label` and a split stand in.

        `sweep` has values to try for some settings, and `folds` asks for cross-validation. The best are trained.
        """
        from headworks.workspace.teaching import Teacher

        teacher = Teacher(self._store, task)
        sides = teacher.sides(
            self.label(task, seed=settings.seed) if examples is None else examples, held_out, settings
        )
        training = teacher.train(*sides, settings, sweep, folds, Path(folder or self._own_folder() / task), watch)
        if training.adopted:
            self._reread_for(task, processes)
        return training

    def _own_folder(self) -> Path:
        """It is as private as the store, since a model's card quotes the documents."""
        with writing_to(folder := Path(f"{self._store.path}.training")):
            folder.mkdir(0o700, exist_ok=True)
        return folder

    def forget(self, task: Task, *, processes: int = 1) -> int:
        """Go back to the built-in rules. Returns how many models were removed."""
        count = self._store.remove_models(task)
        self._reread_for(task, processes)
        return count

    def _reread_for(self, task: Task, processes: int) -> None:
        from headworks.workspace.ingestion import Ingestion

        Ingestion(self._store, processes).reread(reads(task))

    def evaluate(self, task: Task, examples: Sequence[Example], model: AnyPath | None = None) -> "Evaluation":
        """Score the model that is in use, or the one in the file that a training left."""
        from headworks.workspace.teaching import Teacher

        return Teacher(self._store, task).evaluate(examples, tagger_in(Path(model)) if model else None, alone=True)
