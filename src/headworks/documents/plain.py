"""Plain text and CSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby, islice, pairwise

from headworks.documents.decoding import decode
from headworks.documents.limits import check_text
from headworks.documents.marks import mark
from headworks.documents.outline import Outline, plain_cells
from headworks.messages import HeadworksError

_SEPARATORS = ",;\t|，"
_SAMPLE_ROWS = 200
_A_CUT_NUMBER = re.compile(r"-?\d{1,3},\d{1,3}(?:\.\d+)?(?: ?[a-zA-Z]{1,3}[23²³]?)?")
_REMARKS = re.compile("备注|说明|.{0,2}来源|remarks?|notes?|source|comments?", re.IGNORECASE)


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


def _cut_number(row: list[str], header: list[str], *, others_fit: bool) -> int | None:
    """Return where a number has been cut in two by a comma that was typed in it, with no quotes around it.

    Its end then makes the row longer than the header, or stands among the remarks.
    """
    filled = max((n + 1 for n, text in enumerate(row) if text), default=0)
    is_too_long = len(header) < (len(row) if others_fit else filled)
    cuts = [n for n, pair in enumerate(pairwise(row)) if _A_CUT_NUMBER.fullmatch(",".join(pair))]
    if is_too_long:
        return max(cuts, key=lambda n: len(row[n + 1]) >= 3, default=None)
    return next((n for n in cuts if len(row[n + 1]) >= 3 and _REMARKS.fullmatch("".join(header[n + 1 : n + 2]))), None)


def _with_cut_numbers_marked(rows: Iterator[list[str]], separator: str) -> Iterator[list[str]]:
    first, header = list(islice(rows, _SAMPLE_ROWS)), list[str]()
    widths = Counter(len(row) for row in first)
    for row in chain(first, rows):
        if not any(text[:1].isdecimal() for text in row):
            header = row if len(row) >= len(header) and len(list(filter(None, row))) > 1 else header
        elif header and (at := _cut_number(row, header, others_fit=widths[len(header)] > 1)) is not None:
            row[at : at + 2] = [mark("split_number", separator.join(row[at : at + 2]))]
        yield row


def read_csv(content: bytes, outline: Outline) -> None:
    text = decode(content)
    try:
        separator = max(_SEPARATORS, key=lambda candidate: _evenness(text, candidate))
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
        outline.add_table(plain_cells(_with_cut_numbers_marked(rows, separator) if separator in ",，" else rows))
    except csv.Error as error:
        raise HeadworksError("error.corrupt", format="CSV", cause=error) from error


def _evenness(text: str, separator: str) -> tuple[int, int]:
    """How many rows the separator cuts into one same number of fields, and that number.

    csv.Sniffer is no use here: a title above the header or a cell of several lines defeats it.
    """
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    widths = [len(row) for row in islice(rows, _SAMPLE_ROWS) if len(row) > 1]
    return max(((widths.count(width), width) for width in widths), default=(0, 0))
