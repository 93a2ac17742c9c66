"""The relation extractors, trained and scored. Each run leaves its checkpoint in WORK, and resumes from there.

uv run --extra train python -m benchmarks.relations DATA WORK EXPERIMENT...

DATA holds `corpora` and `response-plans`. The experiments are the keys of EXPERIMENTS.
"""

import random
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks import labelled, relation_labels
from benchmarks.taggers import trained
from headworks.learning.prose import LEAST_CONFIDENCE
from headworks.learning.runtime import load_tagger
from headworks.learning.scoring import Score, evaluate_reader
from headworks.learning.settings import Settings
from headworks.learning.splitting import split
from headworks.workspace import Workspace
from headworks.workspace.models import tagger_in

SOMUUT = Settings(layers=6, concatenate=True, epochs=9, masking=2)
VARIANTS = {
    "PTM-ICNN": {},
    "no-masking": {"masking": 0},
    "no-interaction": {"interaction": False},
    "tagger-then-CNN": {"masking": 0, "relations": "cnn"},
}
DOMAINS = {
    "plan-relations": (relation_labels.plan_sides, "response-plan", Settings(layers=4, concatenate=True, epochs=2)),
    "scheme-relations": (relation_labels.scheme_sides, "scheme", Settings(layers=6, concatenate=True, epochs=8)),
}


def show(name, score):
    print(f"{name}: P {score.precision:.3f} R {score.recall:.3f} F1 {score.f1:.3f} of {score.support}", flush=True)


def conll04(data, work):
    settings = Settings(concatenate=True, epochs=8)
    show("relations", trained("conll04", settings, *labelled.conll04(data / "corpora"), work).evaluation.relation)


def somuut(name, data, work):
    """A fifth is held out. A triple is right if its two names and its relation are."""
    examples, triples = labelled.somuut(data / "corpora")
    train, test = split(examples, 0.2, 1)
    model = load_tagger(trained(name, replace(SOMUUT, **VARIANTS[name]), train, test, work).model)
    texts = sorted({example.text for example in test})
    true = {(text, *triple) for text in texts for triple in triples[text]}
    found = {
        (text, text[head.start : head.end], relation, text[tail.start : tail.end])
        for text, reading in zip(texts, model.read_all(texts), strict=True)
        for head, relation, tail in reading.links
    }
    show("triples", Score.of(len(true & found), len(found), len(true)))


def in_its_domain(task, data, work, **changes):
    """As `headworks train TASK` does it; and then what `ingest` adds from documents that it has not seen."""
    sides, kind, settings = DOMAINS[task]
    (train, held), name = sides(data), "-".join((task, *changes.values()))
    with Workspace(work / f"{name}.db") as workspace, Workspace(work / f"{task}-held.db") as unseen:
        workspace.forget(task)
        workspace.ingest(train, kind)
        unseen.ingest(held, kind)
        training = workspace.train(task, None, None, replace(settings, **changes), work / name)
        print(training.card.examples, *(f"{e.f1:.3f}" for e in training.card.history), training.verdict.text("en"))
        model, sentences = tagger_in(work / name / "model.zip"), list(relation_labels.labelled(task, held))
        for source, test in {"the graph's labels": unseen.label(task), "model-labelled": sentences}.items():
            test = [example for example in test if example.text.startswith("本")]
            show(source, (evaluation := evaluate_reader(test, model)).relation)
            print(
                {relation: f"{own.f1:.2f} of {own.support}" for relation, own in evaluation.relation_by_label.items()}
            )
            show("  confident only", evaluate_reader(test, model, LEAST_CONFIDENCE).relation)
        added(workspace, held, kind)


def added(workspace, held, kind):
    ids = {outcome.document.id for outcome in workspace.ingest(held, kind)}
    records = list(workspace.export())
    names = {own["id"]: own["name"] for own in records if own["type"] == "entity"}
    facts = [own for own in records if own["type"] == "fact" and own["source"]["document_id"] in ids]
    new = [own for own in facts if own["attributes"].get("by") == "model"]
    print(f"{len(new)} triples beyond the rules' {len(facts) - len(new)}. A random 50:")
    for own in random.Random(1).sample(new, min(50, len(new))):
        print(names[own["subject"]], own["relation"], names[own["object"]], own["source"]["quote"], sep=" | ")
    for document in ids:
        workspace.remove(document)


EXPERIMENTS = {"conll04": conll04, "scheme-cnn": partial(in_its_domain, "scheme-relations", relations="cnn")}
EXPERIMENTS |= {name: partial(somuut, name) for name in VARIANTS}
EXPERIMENTS |= {task: partial(in_its_domain, task) for task in DOMAINS}

if __name__ == "__main__":
    for experiment in sys.argv[3:]:
        print(f"== {experiment}", flush=True)
        EXPERIMENTS[experiment](Path(sys.argv[1]), Path(sys.argv[2]))
