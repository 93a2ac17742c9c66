"""Cross-validation, and a sweep over settings. Neither sees the examples that are held out."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path
from typing import Any

from headworks.files.scratch import scratch_folder
from headworks.graph.model import content_id
from headworks.learning.card import Trial
from headworks.learning.loop import Watcher
from headworks.learning.runs import run
from headworks.learning.settings import Settings
from headworks.learning.splitting import folds, split
from headworks.learning.tagging import Example

_SHARE_WITH_NO_FOLDS = 0.2


def trials(
    settings: Settings,
    sweep: Mapping[str, Sequence[Any]],
    count: int | None,
    examples: Sequence[Example],
    texts: Sequence[Example],
    folder: Path,
    watch: Watcher,
) -> Iterator[Trial]:
    """Each combination of `sweep`, on each of `count` folds. Scores are kept in `folder`, for a run that resumes."""
    sides = folds(examples, count, settings.seed) if count else [split(examples, _SHARE_WITH_NO_FOLDS, settings.seed)]
    (kept := folder / "trials").mkdir(exist_ok=True)

    def score(own: Settings, train: Sequence[Example], test: Sequence[Example]) -> float:
        path = kept / content_id(json.dumps([asdict(own), train, test, texts]))
        if not (path.exists() and path.read_text()):
            with scratch_folder(kept) as scratch:
                path.write_text(str(run("", own, train, test, scratch, watch, texts).evaluation.f1))
        return float(path.read_text())

    for values in product(*sweep.values()):
        changes = dict(zip(sweep, values, strict=True))
        yield Trial(changes, tuple(score(replace(settings, **changes), *own) for own in sides))
