"""Plain text and CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, pairwise

from headworks.documents.decoding import decode
from headworks.documents.marks import mark
from headworks.documents.outline import Outline, check_text, plain_cells
from headworks.messages import HeadworksError

_SEPARATORS = ",;\t|，"
_SAMPLE_ROWS = 200
_PART_OF_A_NUMBER = re.compile(r"-?\d+(?:\.\d+)? ?[a-zA-Z³²]{0,3}\d?")


def read_text(content: bytes, outline: Outline) -> None:
    """A line is a paragraph; a run of lines with tabs inside, as a pasted table has, is a table."""
    check_text((text := decode(content)).replace("\r", "\n").replace("\t", "\n"))
    lines = enumerate(text.splitlines(), 1)
    for tabbed, group in groupby(lines, key=lambda line: "\t" in line[1].strip() or line[1].count("\t") > 1):
        run = list(group)
        if tabbed and len(run) > 1:
            outline.add_table(plain_cells(line.split("\t") for _, line in run))
        else:
            for number, line in run:
                outline.add_text(line, file_line=number)


def _with_split_numbers_marked(rows: Iterable[list[str]], separator: str) -> Iterator[list[str]]:
    """A comma that was typed inside a number, with no quotes around it, makes its row longer than the header."""
    width = 0
    for row in rows:
        numbers = [n for n, text in enumerate(row) if _PART_OF_A_NUMBER.fullmatch(text)]
        if not numbers and sum(map(bool, row)) > 1:
            width = max(width, len(row))
        cuts = [n for n, following in pairwise(numbers) if following == n + 1 and row[n][-1].isdecimal()]
        if separator in ",，" and 0 < width < len(row) and cuts:
            at = next((n for n in cuts if re.match(r"\d{3}(?!\d)", row[n + 1])), cuts[0])
            row[at : at + 2] = [mark("split_number", separator.join(row[at : at + 2]))]
        yield row


def read_csv(content: bytes, outline: Outline) -> None:
    text = decode(content)
    try:
        separator = max(_SEPARATORS, key=lambda candidate: _evenness(text, candidate))
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
        outline.add_table(plain_cells(_with_split_numbers_marked(rows, separator)))
    except csv.Error as error:
        raise HeadworksError("error.corrupt", format="CSV", cause=error) from error


def _evenness(text: str, separator: str) -> tuple[int, int]:
    """How many rows the separator cuts into one same number of fields, and that number.

    csv.Sniffer is no use here: a title above the header or a cell of several lines defeats it.
    """
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    widths = [len(row) for row in islice(rows, _SAMPLE_ROWS) if len(row) > 1]
    return max(((widths.count(width), width) for width in widths), default=(0, 0))
