"""`label`, `train` and `evaluate`."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from headworks.cli.context import Call, write
from headworks.cli.documents import progress_bar
from headworks.cli.output import check_output, present, to_terminal
from headworks.reports.saving import save_card
from headworks.workspace.labelling import corpus_for, write_corpus
from headworks.workspace.processes import CORES
from headworks.workspace.teaching import Epoch, Settings


def label(call: Call) -> None:
    options = call.options
    with call.open() as workspace:
        examples = workspace.label(options.task, seed=options.seed)
    write_corpus(examples, options.output)
    counts = {"path": str(options.output), "examples": len(examples), "tags": sum(len(e.tags) for e in examples)}
    counts["relations"] = sum(len(example.links) for example in examples)
    said = call.say("train.related" if counts["relations"] else "train.labelled", **counts)
    call.print_json(counts) if call.as_json else write(said)


def _forget(call: Call) -> None:
    with call.open() as workspace:
        count = workspace.forget(call.options.task, processes=CORES)
    call.print_json({"forgotten": count}) if call.as_json else write(call.say("train.forgotten", count=count))


def train(call: Call) -> None:
    options = call.options
    if options.forget:
        _forget(call)
        return
    examples = [example for path in options.corpus for example in corpus_for(options.task, path)] or None
    held_out = corpus_for(options.task, options.test) if options.test else None
    given = {field.name: own for field in fields(Settings) if (own := getattr(options, field.name, None)) is not None}
    # A dictionary misses entities.
    usual: dict[str, Any] = {"loss": "bcrf"} if options.task == "schemes" and not examples else {}
    said = 0
    with call.open(create=bool(examples)) as workspace, progress_bar(call, "train.training") as progress:

        def watch(done: int, total: int, history: Sequence[Epoch]) -> None:
            nonlocal said
            said = min(said, len(history))
            for said, epoch in enumerate(history[said:], said + 1):  # noqa: B020
                write(call.say("train.after_epoch", n=said, loss=f"{epoch.loss:.4f}", f1=f"{epoch.f1:.3f}"), aside=True)
            progress(done, total)

        what = options.task, examples, held_out, Settings(**usual | given), options.folder
        training = workspace.train(*what, sweep=dict(options.sweep), folds=options.folds, watch=watch, processes=CORES)
    save_card(training, Path(training.folder), call.language)
    call.print_json(training) if call.as_json else to_terminal(call, training)


def evaluate(call: Call) -> None:
    options = call.options
    examples = corpus_for(options.task, options.corpus)
    with call.open(create=options.task != "patrol") as workspace:
        check_output(call, workspace, "Evaluation", options.corpus, options.model)
        evaluation = workspace.evaluate(options.task, examples, options.model)
    present(call, evaluation)
