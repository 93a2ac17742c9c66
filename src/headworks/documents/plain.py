"""Plain text and CSV."""

import csv
import io
from itertools import groupby, islice

from headworks.documents.decoding import decode
from headworks.documents.outline import Outline, check_text, plain_cells
from headworks.messages import HeadworksError

_SEPARATORS = ",;\t|，"
_SAMPLE_ROWS = 200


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


def read_csv(content: bytes, outline: Outline) -> None:
    text = decode(content)
    try:
        separator = max(_SEPARATORS, key=lambda candidate: _evenness(text, candidate))
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
        outline.add_table(plain_cells(rows))
    except csv.Error as error:
        raise HeadworksError("error.corrupt", format="CSV", cause=error) from error


def _evenness(text: str, separator: str) -> tuple[int, int]:
    """How many rows the separator cuts into one same number of fields, and that number.

    csv.Sniffer is no use here: a title above the header or a cell of several lines defeats it.
    """
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    widths = [len(row) for row in islice(rows, _SAMPLE_ROWS) if len(row) > 1]
    return max(((widths.count(width), width) for width in widths), default=(0, 0))
