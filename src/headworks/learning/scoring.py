"""Precision, recall and F1, by span and by character. The two differ widely, so both are always given."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from headworks.learning.tagging import OUTSIDE, UNKNOWN, Example, Link, Reader, Reading, Tag, to_bio


@dataclass(frozen=True)
class Score:
    """`support` is how many there truly are."""

    precision: float
    recall: float
    f1: float
    support: int

    @classmethod
    def of(cls, right: int, found: int, true: int) -> Self:
        return cls(right / (found or 1), right / (true or 1), 2 * right / (found + true or 1), true)


@dataclass(frozen=True)
class Evaluation:
    """`span` counts exact spans over all labels. `character` is the mean over B- and I- tags, weighted by support.

    `confusion` counts characters, by their true label and then the one found. `relation` counts a relation as
    right only with both its ends, their spans and labels exact; it is None for a tagger.
    """

    span: Score
    character: Score
    span_by_label: Mapping[str, Score]
    character_by_label: Mapping[str, Score]
    confusion: Mapping[str, Mapping[str, int]]
    relation: Score | None = None
    relation_by_label: Mapping[str, Score] = field(default_factory=dict)

    @property
    def f1(self) -> float:
        """The one by which models are compared."""
        return (self.relation or self.span).f1


def _weighted(scores: Sequence[Score]) -> Score:
    support = sum(score.support for score in scores)
    names = "precision", "recall", "f1"
    precision, recall, f1 = (sum(getattr(s, name) * s.support for s in scores) / (support or 1) for name in names)
    return Score(precision, recall, f1, support)


def evaluate(examples: Iterable[Example], predictions: Iterable[Sequence[Tag]]) -> Evaluation:
    """What is found wholly within unknown text is neither right nor wrong. Spaces are not counted as characters."""
    right, found, true, pairs = Counter[str](), Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    for example, predicted in zip(examples, predictions, strict=True):
        characters = [(at, at + 1) for at, character in enumerate(example.text) if not character.isspace()]
        marks = to_bio(example.tags, characters)
        known = {start for (start, _), mark in zip(characters, marks, strict=True) if mark != UNKNOWN}
        true.update(tag.label for tag in example.tags if tag.label != UNKNOWN)
        found.update(tag.label for tag in predicted if not known.isdisjoint(range(tag.start, tag.end)))
        right.update(tag.label for tag in set(predicted) & set(example.tags))
        pairs.update(pair for pair in zip(marks, to_bio(predicted, characters), strict=True) if pair[0] != UNKNOWN)
    labels, rows, columns, confused = (
        sorted({*true, *found}),
        Counter[str](),
        Counter[str](),
        Counter[tuple[str, str]](),
    )
    for (truth, guess), count in pairs.items():
        rows[truth] += count
        columns[guess] += count
        confused[truth[2:] or OUTSIDE, guess[2:] or OUTSIDE] += count
    by_mark = {
        label: [Score.of(pairs[mark, mark], columns[mark], rows[mark]) for mark in (f"B-{label}", f"I-{label}")]
        for label in labels
    }
    return Evaluation(
        Score.of(right.total(), found.total(), true.total()),
        _weighted([score for scores in by_mark.values() for score in scores]),
        {label: Score.of(right[label], found[label], true[label]) for label in labels},
        {label: _weighted(scores) for label, scores in by_mark.items()},
        {truth: {guess: confused[truth, guess] for guess in (*labels, OUTSIDE)} for truth in (*labels, OUTSIDE)},
    )


def evaluate_reader(examples: Sequence[Example], reader: Reader | None, least_confidence: float = 0) -> Evaluation:
    """With no reader, nothing is found."""
    readings = reader.read_all([one.text for one in examples]) if reader else [Reading({}, {})] * len(examples)
    evaluation = evaluate(examples, (tuple(reading.tags) for reading in readings))
    true = {(n, link) for n, example in enumerate(examples) for link in example.links}
    found = {
        (n, link) for n, own in enumerate(readings) for link, sure in own.links.items() if sure >= least_confidence
    }

    def counted(links: set[tuple[int, Link]]) -> Counter[str]:
        return Counter(link.label for _, link in links)

    counts = counted(true & found), counted(found), counted(true)
    by_label = {label: Score.of(*(own[label] for own in counts)) for label in sorted(counted(true | found))}
    whole = Score.of(*(own.total() for own in counts))
    return replace(evaluation, relation=whole, relation_by_label=by_label) if by_label else evaluation
