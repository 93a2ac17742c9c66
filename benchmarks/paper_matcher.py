"""The plan-generation paper's matcher (its section 3.2), as a baseline.

Jaccard on characters picks 20 of all the graph's events. To each one's Jaccard score is added its cosine to the
weighted mean of the Word2Vec vectors of the note's event, work and part. The paper gives no weights.
It needs the `papers` extra.
"""

from contextlib import closing

from gensim.models import Word2Vec

from headworks.learning.vectors import WIDTH, WINDOW, WordVectors, cosine, unit, words_of
from headworks.text.similarity import jaccard, units
from headworks.workspace.topic import open_store

WEIGHTS = {"event": 0.6, "work": 0.2, "part": 0.2}


def word2vec(store_path):
    """Return Word2Vec vectors of the text of a store's manuals."""
    with closing(open_store(store_path)) as store:
        lines = words_of(store.graph.quotes("manual"))
    settings = {"sg": 1, "negative": 3, "min_count": 2, "epochs": 4, "alpha": 0.08, "workers": 1, "seed": 1}
    trained = Word2Vec(lines, vector_size=WIDTH, window=WINDOW, **settings).wv
    centred = trained.vectors - trained.vectors.mean(axis=0)
    return WordVectors(dict(zip(trained.index_to_key, centred.tolist(), strict=True)))


def top_five(plan, events, vectors):
    """`plan` supplies the mentions, which the paper takes from its tagger."""
    said = {kind: " ".join(m.text for m in plan.mentions if m.type == kind) for kind in WEIGHTS}
    # The tagged words alone make a weaker baseline than the whole note less its place.
    said["event"] = plan.note
    for mention in plan.mentions:
        if mention.type in ("office", "work", "chainage", "address"):
            said["event"] = said["event"].replace(mention.text, " ")
    risk = set(units(said["event"]))
    candidates = sorted(events, key=lambda event: -jaccard(risk, set(units(event))))[:20]
    weighted = [[weight * value for value in vectors.vector(said[kind])] for kind, weight in WEIGHTS.items()]
    aim, target = (
        unit([sum(column) for column in zip(*weighted, strict=True)]),
        risk | set(units(" ".join(said.values()))),
    )
    return sorted(candidates, key=lambda e: -cosine(aim, vectors.vector(e)) - jaccard(target, set(units(e))))[:5]
