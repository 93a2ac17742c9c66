"""A `Document` as bytes, for those that take minutes to read."""

import json
import zlib
from typing import Any

from headworks.documents.model import Block, Cell, Document, Heading, Locator, Notice, Paragraph, Table
from headworks.messages import Message


def _plain(block: Block) -> dict[str, Any]:
    if isinstance(block, Paragraph):
        return vars(block)
    cells = [(c.row, c.column, c.paragraphs, c.rows, c.columns, c.pages, c.is_clipped) for c in block.cells]
    return {"cells": cells, "locator": block.locator, "caption": block.caption, "scanned": sorted(block.scanned_pages)}


def _block(plain: dict[str, Any]) -> Block:
    locator = Locator(*plain["locator"])
    if "cells" not in plain:
        return (
            Heading(plain["text"], locator, plain["level"]) if "level" in plain else Paragraph(plain["text"], locator)
        )
    cells = (Cell(*(tuple(own) if isinstance(own, list) else own for own in cell)) for cell in plain["cells"])  # type: ignore[arg-type]
    return Table(tuple(cells), locator, plain["caption"], frozenset(plain["scanned"]))


def packed(document: Document) -> bytes | None:
    """None for one with no scanned page, which is soon read again."""
    if all(own.message.key != "notice.page_ocr" for own in document.notices):
        return None
    notices = [(own.message.key, own.locator, dict(own.message.values), own.block) for own in document.notices]
    return zlib.compress(json.dumps([document.name, list(map(_plain, document.blocks)), notices]).encode())


def _notice(key: str, locator: list[Any], values: dict[str, str] | None = None, block: int = -1) -> Notice:
    """A store of format 4 holds only the first two."""
    return Notice(Message.of(key, **values or {}), Locator(*locator), block)


def unpacked(content: bytes) -> Document:
    name, blocks, notices = json.loads(zlib.decompress(content))
    return Document(name, tuple(map(_block, blocks)), tuple(_notice(*own) for own in notices))
