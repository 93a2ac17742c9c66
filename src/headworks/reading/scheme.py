"""What the reader's networks give, which is the same for the teacher and for the student that ships."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from headworks.learning.viterbi import Scores
from headworks.reading.stance import STANCES

Genre = Literal["note", "incident", "criterion"]
OUTSIDE, BEGINS, CONTINUES = range(3)
UNMARKED = ""
# The most tokens that a network reads at once
WINDOW = 160


@dataclass(frozen=True)
class Scheme:
    """The columns of a network's scores. Its first row is of the whole text, and each other row is of a token.

    A token has scores for where spans begin, for each label and for each stance. The text has them for its topics.
    """

    labels: Sequence[str]
    labels_by_genre: Mapping[str, Sequence[str]]
    topics: Sequence[str]

    @property
    def edge_columns(self) -> slice:
        return slice(0, CONTINUES + 1)

    @property
    def stance_columns(self) -> slice:
        return slice(self.edge_columns.stop, self.edge_columns.stop + len(STANCES))

    @property
    def label_columns(self) -> slice:
        return slice(self.stance_columns.stop, self.stance_columns.stop + len(self.labels))

    @property
    def topic_columns(self) -> slice:
        return slice(self.label_columns.stop, self.label_columns.stop + len(self.topics))


class Scorer(Protocol):
    """`transitions` are those of the CRF over where spans begin."""

    scheme: Scheme
    transitions: Scores

    def scores(self, genre: Genre, words: Sequence[str]) -> Scores: ...
