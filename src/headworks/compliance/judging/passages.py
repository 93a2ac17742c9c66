"""The passage of a report that a clause most likely bears on, for a person to read beside a draft."""

from collections import Counter, defaultdict
from functools import cached_property
from math import log

from headworks.compliance.report.statements import Statements
from headworks.compliance.terms import wording
from headworks.graph.model import Evidence

# A pair of characters that more passages have than this tells little, and would take long to count.
_MOST_PASSAGES, _FEWEST_SHARED = 200, 2


def _keys(text: str) -> frozenset[str]:
    said = wording(text)
    return said.pairs | (said.features - said.words if not text.isascii() else said.features)


class Passages:
    def __init__(self, report: Statements) -> None:
        self._report = report

    @cached_property
    def _by_key(self) -> dict[str, list[Evidence]]:
        found: dict[str, dict[Evidence, None]] = defaultdict(dict)
        for remark in (own for own in self._report.remarks if not own.is_title):
            for key in _keys(remark.said.text):
                found[key][remark.evidence] = None
        return {key: list(own) for key, own in found.items()}

    def likeliest(self, words: str) -> Evidence | None:
        """Return the passage that shares the rarest words with a sentence, if it shares more than one."""
        weights, shared = defaultdict[Evidence, float](float), Counter[Evidence]()
        for key in sorted(_keys(words)):
            having = self._by_key.get(key, [])
            for evidence in having if len(having) <= _MOST_PASSAGES else ():
                weights[evidence] += log(1 + _MOST_PASSAGES / len(having))
                shared[evidence] += 1
        return max((own for own in weights if shared[own] >= _FEWEST_SHARED), key=weights.__getitem__, default=None)
