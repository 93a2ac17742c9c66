"""The plan-generation paper's matcher (its section 3.2), as a baseline.

Jaccard on characters picks 20 of all the graph's events. To each one's Jaccard score is added its cosine to the
weighted mean of the Word2Vec vectors of the note's event, work and part. The paper gives no weights.
"""

from headworks.learning.vectors import cosine, unit
from headworks.text.similarity import jaccard, units

WEIGHTS = {"event": 0.6, "work": 0.2, "part": 0.2}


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
