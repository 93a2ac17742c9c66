"""Which of a store's standards a report should be reviewed against."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from headworks.compliance.consistency.citations import citations_in, edition_of, passages_of
from headworks.compliance.sheet.structures import works_in, works_of_a_standard
from headworks.documents.model import Document
from headworks.text.folding import fold, name_key

# A type of works that a report names less often than this, and in less than this share of its names, is a neighbour's.
_FEWEST_MENTIONS, _LEAST_SHARE = 12, 0.2
_AFTER_A_TITLE = re.compile(r"\s*[(（].*")


class Standard(NamedTuple):
    title: str
    number: str


def proposed(documents: Sequence[Document], standards: Mapping[str, Standard]) -> list[str]:
    """Return the keys of those that the report cites, and of those for its type of works that it fails to cite.

    One whose title names no type is taken unless the report cites others. Where none fits, all are taken.
    """
    passages = [fold(own.words) for own in passages_of(documents)]
    text, cited = name_key(" ".join(passages)), {own.key for own in citations_in(documents)}
    mentions = Counter(works for passage in passages for _, _, works in works_in(passage))
    least = min(_FEWEST_MENTIONS, _LEAST_SHARE * mentions.total())
    present = {works for works, count in mentions.items() if count >= least}

    def is_cited(own: Standard) -> bool:
        edition = edition_of(own.number)
        return (edition is not None and edition[0] in cited) or name_key(
            _AFTER_A_TITLE.sub("", own.title) or own.title
        ) in text

    named = [key for key, own in standards.items() if is_cited(own)]
    types = {key: works_of_a_standard(own.title) for key, own in standards.items()}
    fitting = [key for key in standards if types[key] & present or not (types[key] or named)]
    return [key for key in standards if key in named or key in fitting] or list(standards)
