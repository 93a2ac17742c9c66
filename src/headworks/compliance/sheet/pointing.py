"""The numbers of a report that a person can point at, and the values that pointing makes of them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from headworks.compliance.parameters import head_of
from headworks.compliance.sheet.amounts import amounts_in, as_meant
from headworks.compliance.sheet.data_sheet import DataSheet
from headworks.compliance.sheet.entries import Place, Quote, Value
from headworks.compliance.sheet.marks import Standing
from headworks.compliance.standard.table_layout import unit_in
from headworks.compliance.terms import wording
from headworks.documents.model import Document, Locator, Paragraph, own_cells
from headworks.reading.sentences import sentences
from headworks.text.quantities import Quantity


@dataclass(frozen=True)
class Number:
    """A number as it is printed. `text` is its paragraph or cell, and `start` its offset in that."""

    place: Place
    quote: Quote
    text: str
    start: int
    written: str
    quantity: Quantity

    @property
    def id(self) -> str:
        return number_id(self.place, self.quote, self.start)

    def as_json(self) -> str:
        return json.dumps(
            {"text": self.text, "start": self.start, "end": self.start + len(self.written)}, ensure_ascii=False
        )


@dataclass(frozen=True)
class Passage:
    """A sentence or a row, in pieces. Each piece is some words, with the id of the number that they are, or ""."""

    document: str
    locator: Locator
    pieces: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Pointed:
    """A person says what a number is. `name` is in a rule's words, and `structure` is empty for the whole project."""

    number: str
    name: str
    structure: str = ""
    case: str = ""
    standing: Standing = "design"
    author: str = ""


def number_id(place: Place, quote: Quote, start: int) -> str:
    """It is made of places in the report's bytes, and so stays the same while they do."""
    return "-".join(map(str, (place.file, place.block, quote.locator.row, quote.locator.column, start)))


def numbers_in(documents: Sequence[Document], file: int, block: int) -> Iterator[Number]:
    own = documents[file].blocks[block]
    if isinstance(own, Paragraph):
        amounts = amounts_in(own.text)
        for line, sentence in enumerate(sentences(own.text)):
            quote = Quote(file, own.locator, sentence.text.rstrip("。."))
            for start, end, amount in (one for one in amounts if sentence.start <= one.start < sentence.end):
                yield Number(Place(file, block, line), quote, own.text, start, own.text[start:end], amount)
        return
    for cell in own.cells:
        quote = Quote(file, own.locate(cell.row, cell.column), cell.text)
        for start, end, amount in amounts_in(cell.text):
            yield Number(Place(file, block, cell.row), quote, cell.text, start, cell.text[start:end], amount)


def number_at(documents: Sequence[Document], wanted: str) -> Number | None:
    file, block, *_ = (*(int(own) if own.isascii() and own.isdecimal() else -1 for own in wanted[:40].split("-")), -1)
    if not (0 <= file < len(documents) and 0 <= block < len(documents[file].blocks)):
        return None
    return next((own for own in numbers_in(documents, file, block) if own.id == wanted), None)


def _pieces(text: str, start: int, end: int, numbers: Iterable[Number]) -> Iterator[tuple[str, str]]:
    for number in numbers:
        yield from ((text[start : number.start], ""), (number.written, number.id))
        start = number.start + len(number.written)
    yield text[start:end], ""


def passages_with_numbers(documents: Sequence[Document], places: Iterable[Place]) -> list[Passage]:
    found = []
    for place in places:
        document = documents[place.file]
        block = document.blocks[place.block]
        numbers = [own for own in numbers_in(documents, place.file, place.block) if own.place == place]
        if isinstance(block, Paragraph):
            sentence = sentences(block.text)[place.line]
            locator, pieces = block.locator, list(_pieces(block.text, sentence.start, sentence.end, numbers))
        else:
            locator, pieces = block.locate(place.line), []
            for cell in own_cells(block.grid[place.line]):
                inside = (own for own in numbers if own.quote.locator.column == cell.column)
                pieces += [*_pieces(cell.text, 0, len(cell.text), inside), (" | ", "")]
            pieces.pop()
        found += [Passage(document.name, locator, tuple(own for own in pieces if own[0]))] if numbers else []
    return found


def value_of(number: Number, pointed: Pointed, sheet: DataSheet) -> Value:
    """A bare number takes the unit that it was read with, or else that of its column."""
    line = sheet.by_line.get(number.place, ())
    read = next((own for own in line if number_id(own.place, own.quote, own.start) == number.id), None)
    _, frame = sheet.tables.get(number.place[:2], (None, None))
    unit = (unit_in(frame.header(number.quote.locator.column)) or frame.unit) if frame else None
    amount = read.quantity if read and not read.base else number.quantity
    parameter = head_of(wording(pointed.name), amount)
    return Value(
        place=number.place,
        quote=number.quote,
        clause=read.clause if read else number.quote.words,
        sentence=number.quote.words,
        structure=pointed.structure,
        case=pointed.case or (read.case if read else ""),
        standing=pointed.standing,
        quantity=as_meant(amount, parameter, "", unit),
        written=number.written,
        start=number.start,
        name=pointed.name,
        parameter=parameter,
        row=read.row if read else "",
        given_by=pointed.author,
    )
