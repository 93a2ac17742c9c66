"""What a standard says that its own terms and symbols mean."""

import re
from collections.abc import Iterator, Mapping, Sequence

from headworks.compliance.standard.clauses import Clause
from headworks.compliance.standard.statements import sentences
from headworks.compliance.terms import wording

_SYMBOL = r"[a-z][a-z0-9]?"
# 此处h0为梁有效高度; "d is the bar diameter"
_DEFINED = re.compile(rf"(?<![a-z0-9/])({_SYMBOL})(?:为| is the )([^,;()\d=]{{2,30}})(?=$|[,;(])")
# 5d, 0.5h0, h0/2
_USED = re.compile(rf"(?<![a-z\d.])(?:(\d+(?:\.\d+)?(?:/\d+)?) ?({_SYMBOL})|({_SYMBOL})/(\d+))(?![a-z\d/²³])")
_OF_TIME = re.compile("养护|龄期|历时|工期|时间")


def _sentences(clauses: Sequence[Clause]) -> Iterator[str]:
    return (sentence for clause in clauses for line in clause.lines for sentence in sentences(line.quote))


def terms(clauses: Sequence[Clause]) -> dict[str, str]:
    """本标准所称最高洪水位，指闸上校核洪水位."""
    defining = (sentence for sentence in _sentences(clauses) if "所称" in sentence)
    return dict(found for s in defining for found in re.findall(r"(?:所称|;)([^,;]{2,12}),?[系是]?指([^,;]{2,20})", s))


def symbols(clauses: Sequence[Clause]) -> dict[str, str]:
    """Each by the plainest meaning that it is given."""
    defined = [found for sentence in _sentences(clauses) for found in _DEFINED.findall(sentence)]
    longest_first = sorted(defined, key=lambda found: -len(found[1]))
    return {symbol: meaning for symbol, meaning in longest_first if wording(meaning).head and symbol != "m"}


def with_symbols_spelt_out(sentence: str, meanings: Mapping[str, str]) -> str:
    """
    >>> with_symbols_spelt_out("长度不应小于5d", {"d": "钢筋直径"})
    '长度不应小于5倍钢筋直径'
    """

    def spelt(found: re.Match[str]) -> str:
        meaning = meanings.get(found[2] or found[3])
        if meaning is None or _OF_TIME.search(sentence):
            return found[0]
        return f"{found[1] or f'1/{found[4]}'}{' times the ' if meaning.isascii() else '倍'}{meaning}"

    return _USED.sub(spelt, sentence)
