"""Where a report says that its values comply, and which values it says that of."""

import re
from collections.abc import Iterator, Sequence

from headworks.compliance.report.values import Value
from headworks.documents.model import Block, Heading, Table
from headworks.graph.model import Evidence
from headworks.text.folding import fold

# 均满足规范要求; not 不满足, nor 应满足
_CLAIM = re.compile(
    r"(?<![不未应须需为否难法以])(?<![不未]能)(?:满足|符合)[^,;。]{0,12}(?:要求|规定|规范|标准)|^(?:满足|符合|合格|ok|pass)$"
    r"|(?<!not )(?<!shall )(?<!to )\b(?:meets?|satisf(?:y|ies)"
    r"|compl(?:y|ies) with)\b[^.]{0,30}\b(?:criteri|requirement|standard|code)"
)
_SENTENCE = re.compile(r"(?:[^。.]|\.(?=\S))+")
Group = tuple[int, int]


def claims(blocks: Sequence[Block], values: Sequence[Sequence[Value]]) -> Iterator[tuple[Group, Evidence]]:
    """A claim is of its own row or sentence; failing values there, of the sentence or the tables just before."""
    before: list[Group] = []
    for number, (block, own) in enumerate(zip(blocks, values, strict=True)):
        if isinstance(block, Heading):
            before = []
        elif isinstance(block, Table):
            before += [value.group for value in own]
            for cell in (cell for cell in block.cells if cell.row > 1 and _CLAIM.search(fold(cell.text))):
                yield (number, cell.row), Evidence(block.locate(cell.row, cell.column), cell.text)
        else:
            before = [group for group in before if isinstance(blocks[group[0]], Table)]
            for sentence in map(
                str.strip, _SENTENCE.findall(block.text) if own or _CLAIM.search(fold(block.text)) else ()
            ):
                before = [value.group for value in own if value.evidence.quote == sentence] or before
                if _CLAIM.search(fold(sentence)):
                    yield from ((group, Evidence(block.locator, sentence)) for group in dict.fromkeys(before))
                    before = []
