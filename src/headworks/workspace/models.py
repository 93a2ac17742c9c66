"""The trained models that a store holds."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal
from zipfile import BadZipFile

from headworks.graph.model import StoredModel
from headworks.graph.store import Store
from headworks.learning.extras import needing
from headworks.learning.tagging import Model, Reading, Tag
from headworks.messages import HeadworksError
from headworks.text.folding import is_chinese
from headworks.workspace.topic import open_store

Task = Literal["patrol", "clauses", "schemes", "scheme-relations", "plan-relations"]
# The kind of document that each task learns from. All but the patrol tagger read such documents too.
KINDS: dict[Task, str] = {
    "patrol": "manual",
    "clauses": "standard",
    "schemes": "scheme",
    "scheme-relations": "scheme",
    "plan-relations": "response-plan",
}


def reads(task: str) -> list[str]:
    return [kind for own, kind in KINDS.items() if own == task and task != "patrol"]


@lru_cache(maxsize=4)
def _loaded(store: Path, model_id: str) -> Model:
    with needing("models"):
        from headworks.learning.runtime import load_tagger

    with closing(open_store(store)) as opened:
        return load_tagger(opened.model(model_id))


@dataclass(frozen=True)
class _ByLanguage:
    """A model reads only the language that it was trained on."""

    store: Path
    ids: dict[str, str]

    def tag(self, text: str) -> Sequence[Tag]:
        model_id = self.ids.get("zh" if is_chinese(text) else "en")
        return _loaded(self.store, model_id).tag(text) if model_id else ()

    def read_all(self, texts: Sequence[str]) -> list[Reading]:
        read: dict[str, Reading] = {}
        for language, model_id in self.ids.items():
            if own := [text for text in texts if is_chinese(text) == (language == "zh")]:
                read.update(zip(own, _loaded(self.store, model_id).read_all(own), strict=True))
        return [read.get(text, Reading({}, {})) for text in texts]


@dataclass(frozen=True)
class Models:
    """Small enough to send to another process, which then loads what it needs."""

    store: Path = Path()
    held: tuple[StoredModel, ...] = ()

    def of(self, task: Task) -> Model | None:
        ids = {model.language: model.id for model in self.held if model.task == task}
        return _ByLanguage(self.store, ids) if ids else None

    def version(self, kind: str) -> str:
        """What they add to the version of the extractor for a kind of document."""
        return "".join(f"+{model.id[:8]}" for model in self.held if kind in reads(model.task))


def models_of(store: Store) -> Models:
    return Models(store.path.resolve(), tuple(store.models()))


def tagger_in(path: Path) -> Model:
    with needing("models"):
        from headworks.learning.runtime import load_tagger

    try:
        return load_tagger(path.read_bytes())
    except (OSError, KeyError, ValueError, BadZipFile) as error:
        raise HeadworksError("error.not_a_model", path=path) from error
