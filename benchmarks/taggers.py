"""The papers' taggers, trained and scored. Each run leaves its checkpoint in WORK, and resumes from there.

uv run --extra train python -m benchmarks.taggers DATA WORK EXPERIMENT...

DATA holds `corpora`, `manuals` and `bridge-papers`. The experiments are the keys of EXPERIMENTS.
"""

import random
import re
import statistics
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from benchmarks import labelled, rule_trees
from headworks.compliance.standard.grammar import parse
from headworks.learning.corpora import read_corpus
from headworks.learning.runs import run
from headworks.learning.runtime import load_tagger
from headworks.learning.scoring import evaluate
from headworks.learning.settings import Settings
from headworks.learning.splitting import split
from headworks.learning.tagging import Example, Tag
from headworks.learning.training import Trainer
from headworks.schemes.reading.tagged import LABELS, DictionaryTagger
from headworks.workspace import Workspace
from headworks.workspace.models import tagger_in

BRIDGES = Path(__file__).parent / "bridges"
FROZEN = Settings(frozen=True, epochs=15)
ABLATIONS = {
    "BERT-BiLSTM-CRF": {},
    "concatenated": {"concatenate": True},
    "one direction": {"lstm": "forward"},
    "no BiLSTM": {"lstm": "none"},
    "no CRF": {"loss": "softmax"},
    "no BERT": {"bert": False},
}


def show(name, scores):
    span = scores.span
    print(f"{name}: span P {span.precision:.3f} R {span.recall:.3f} F1 {span.f1:.3f}", end="; ")
    print(f"character F1 {scores.character.f1:.3f}", flush=True)


def scored(tagger, examples):
    return evaluate(examples, [tagger.tag(example.text) for example in examples])


def trained(name, settings, train, test, work):
    (folder := work / name).mkdir(parents=True, exist_ok=True)
    start, done = time.perf_counter(), run(name, settings, train, test, folder, lambda *_: None)
    (folder / "model.zip").write_bytes(done.model)
    print("tuning F1:", *(f"{epoch.f1:.3f}" for epoch in done.card.history), f"({time.perf_counter() - start:.0f} s)")
    show(name, done.evaluation)
    return done


def right_trees(data, tagger, test):
    """Of the test clauses whose tree the corpus's authors call right, the share for which ours agrees with theirs."""
    texts, held = {example.text for example in test}, []
    for _, marked, is_right, theirs, _ in rule_trees.judged(data / "corpora/clauses-zh"):
        text, tags = rule_trees.untagged(marked)
        # The corpus's sentences lack the unlabelled words at either end.
        if is_right and text[tags[0].start : tags[-1].end].replace(" ", "") in texts:
            tree = parse(text, tagger.tag(text) if tagger else tags)
            held.append(bool(tree) and rule_trees.our_tree(tree) == theirs)
    return f"{sum(held)} of {len(held)}"


def inference(done, test):
    """One sentence at a time in eager float32 PyTorch, beside int8 ONNX in batches."""
    done.trainer.use_float32()
    eager, small, texts = done.trainer.tagger(), load_tagger(done.model), [example.text for example in test]
    ratios = []
    for _ in range(3):
        start, exact = time.perf_counter(), [eager.tag(text) for text in texts]
        middle, _ = time.perf_counter(), small.tag_all(texts)
        ratios.append((middle - start) / (time.perf_counter() - middle))
    show("float32 PyTorch", evaluate(test, exact))
    print(f"int8 ONNX in batches is {statistics.median(ratios):.1f} times as fast; {len(done.model) >> 20} MB")


def clauses(data, work):
    train, test = labelled.clauses_zh(data / "corpora")
    done = trained("clauses", Settings(concatenate=True), train, test, work)
    taggers = {"true labels": None, "model": load_tagger(done.model)}
    for name, tagger in taggers.items():
        print(f"right trees from {name}: {right_trees(data, tagger, test)}")
    inference(done, test)


def ablations(data, work):
    for name, changes in ABLATIONS.items():
        trained(name, replace(FROZEN, **changes), *labelled.clauses_zh(data / "corpora"), work)


def hidden(data, work):
    """Half the training entities lose their label, and neither loss is told which. The tuning tenth keeps its own."""
    examples, test = labelled.clauses_zh(data / "corpora")
    labels = sorted({tag.label for example in examples for tag in example.tags})
    for seed in (1, 2, 3):
        (train, tuning), chance = split(examples, 0.1, seed), random.Random(seed)
        train = [e._replace(tags=tuple(tag for tag in e.tags if chance.random() < 0.5)) for e in train]
        for loss in ("crf", "bcrf"):
            trainer = Trainer(replace(FROZEN, loss=loss, seed=seed), "zh", labels)
            trainer.fit(train, tuning, None, lambda *_: None)
            show(f"{loss}, seed {seed}", evaluate(test, trainer.tagger().tag_all([e.text for e in test])))


def resume(data, work):
    train, test = (read_corpus(data / f"corpora/resume/{side}.char.bmes") for side in ("train", "test"))
    trained("resume", Settings(concatenate=True, epochs=3, batch_size=32, swap=0), train, test, work)


def english(data, work):
    trained("english", Settings(concatenate=True, epochs=6), *labelled.clauses_en(data / "corpora"), work)


def in_a_store(task, documents, kind, settings, work):
    """As `headworks train TASK` does it."""
    workspace = Workspace(work / f"{task}.db")
    workspace.forget(task)
    workspace.ingest(documents, kind, processes=2)
    training = workspace.train(task, None, None, settings, work / task)
    print(training.card.examples, training.verdict.text("en"))
    show("held out, before", training.current)
    show("held out, the model", training.evaluation)
    return workspace


def patrol(data, work):
    in_a_store("patrol", data / "manuals", None, Settings(layers=4, concatenate=True, epochs=3), work)


def bridge_sentences():
    for line in (BRIDGES / "sentences.txt").read_text(encoding="utf-8").splitlines():
        text, tags = "", []
        for plain, name, label in re.findall(r"([^\[]*)(?:\[(.*?)/(\w+)\])?", line):
            tags += [Tag(len(text + plain), len(text + plain + name), label)] * bool(name)
            text += plain + name
        yield Example(text, tuple(tags))


def schemes(data, work, loss="bcrf"):
    documents = [*BRIDGES.glob("schemes/*.md"), data / "bridge-papers"]
    workspace = in_a_store(
        "schemes", documents, "scheme", Settings(layers=6, concatenate=True, loss=loss, epochs=6), work
    )
    records = [record for record in workspace.export() if record.get("kind") in LABELS]
    added = {r[end] for r in workspace.export() if r.get("attributes", {}).get("by") for end in ("subject", "object")}
    names = {label: [r["name"] for r in records if r["kind"] == label and r["id"] not in added] for label in LABELS}
    dictionary, model, test = DictionaryTagger(names), tagger_in(work / "schemes/model.zip"), list(bridge_sentences())
    show("fresh sentences, the dictionary", scored(dictionary, test))
    show("fresh sentences, the model", scored(model, test))
    new = [
        (e.text[t.start : t.end], t in e.tags)
        for e in test
        for t in model.tag(e.text)
        if t not in dictionary.tag(e.text)
    ]
    print(f"{len(new)} found outside the dictionary, of which right:", *(name for name, is_right in new if is_right))


EXPERIMENTS = {own.__name__: own for own in (clauses, ablations, hidden, resume, english, patrol, schemes)}
EXPERIMENTS["schemes-crf"] = partial(schemes, loss="crf")

if __name__ == "__main__":
    print(f"torch {torch.__version__}, {torch.get_num_threads()} threads")
    for experiment in sys.argv[3:]:
        EXPERIMENTS[experiment](Path(sys.argv[1]), Path(sys.argv[2]))
