"""A document in traditional characters, as the extractors' patterns need it; and the way back to its own words."""

from collections import defaultdict
from dataclasses import replace

from headworks.documents.model import Block, Document, Locator, Table
from headworks.text.folding import simplified

# A rare character in a name does not make a document traditional.
_LEAST_SHARE, _SAMPLE = 0.02, 20_000


def _text(block: Block) -> str:
    return "\0".join((block.caption, *(c.text for c in block.cells))) if isinstance(block, Table) else block.text


def _key(locator: Locator) -> tuple[object, ...]:
    return (locator.table,) if locator.table else locator[1:4]


def _simple(block: Block) -> Block:
    if not isinstance(block, Table):
        return replace(block, text=simplified(block.text))
    cells = tuple(replace(cell, paragraphs=tuple(map(simplified, cell.paragraphs))) for cell in block.cells)
    return replace(block, cells=cells, caption=simplified(block.caption))


def is_traditional(document: Document) -> bool:
    sample = "".join(_text(block)[:1000] for block in document.blocks[:200])[:_SAMPLE]
    return sum(map(str.__ne__, sample, simplified(sample))) > _LEAST_SHARE * sum(own > "⹿" for own in sample)


class Simplified:
    def __init__(self, original: Document) -> None:
        self.document = replace(original, name=simplified(original.name), blocks=tuple(map(_simple, original.blocks)))
        texts = defaultdict(list, {_key(Locator()): [original.name]})
        for block in original.blocks:
            texts[_key(block.locator)].append(_text(block))
        self._texts = {key: (whole := "\0".join(own), simplified(whole)) for key, own in texts.items()}

    def as_written(self, text: str, where: Locator) -> str:
        """Any text that does not stand at that place is left as it is."""
        original, simple = self._texts.get(_key(where), ("", ""))
        return original[at : at + len(text)] if (at := simple.find(text)) >= 0 else text
