"""The trained taggers that a store holds."""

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
from headworks.learning.tagging import Tag, Tagger
from headworks.messages import HeadworksError
from headworks.text.folding import is_chinese

Task = Literal["patrol", "clauses", "schemes"]
# The task whose tagger reads each kind of document.
TASKS: dict[str, Task] = {"standard": "clauses", "scheme": "schemes"}


@lru_cache(maxsize=4)
def _loaded(store: Path, model_id: str) -> Tagger:
    with needing("models"):
        from headworks.learning.runtime import load_tagger

    with closing(Store(store)) as opened:
        return load_tagger(opened.model(model_id))


@dataclass(frozen=True)
class _ByLanguage:
    """A model tags only the language that it was trained on."""

    store: Path
    ids: dict[str, str]
    otherwise: Tagger | None

    def tag(self, text: str) -> Sequence[Tag]:
        model_id = self.ids.get("zh" if is_chinese(text) else "en")
        tagger = _loaded(self.store, model_id) if model_id else self.otherwise
        return tagger.tag(text) if tagger else ()


@dataclass(frozen=True)
class Models:
    """Small enough to send to another process, which then loads what it needs."""

    store: Path = Path()
    held: tuple[StoredModel, ...] = ()

    def tagger(self, task: Task, otherwise: Tagger | None = None) -> Tagger | None:
        ids = {model.language: model.id for model in self.held if model.task == task}
        return _ByLanguage(self.store, ids, otherwise) if ids else otherwise

    def version(self, kind: str) -> str:
        """What they add to the version of the extractor for a kind of document."""
        return "".join(f"+{model.id[:8]}" for model in self.held if model.task == TASKS.get(kind))


def models_of(store: Store) -> Models:
    return Models(store.path.resolve(), tuple(store.models()))


def tagger_in(path: Path) -> Tagger:
    with needing("models"):
        from headworks.learning.runtime import load_tagger

    try:
        return load_tagger(path.read_bytes())
    except (OSError, KeyError, ValueError, BadZipFile) as error:
        raise HeadworksError("error.not_a_model", path=path) from error
