"""JSON records as a table: a list of them, or one a line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from headworks.documents.decoding import decode
from headworks.documents.limits import MAX_NESTING, check_size
from headworks.documents.outline import Outline, plain_cells
from headworks.messages import HeadworksError

_SPACE = re.compile(r"\s*")
_OF_A_LIST = ("subject", "relation", "object")


def _values(text: str) -> Iterator[Any]:
    """Numbers are kept as they were written."""
    decoder, at = json.JSONDecoder(parse_float=str, parse_int=str), 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        value, at = decoder.raw_decode(text, space.end())
        yield value


def _records(value: Any) -> list[Any]:
    """{"triples": […]} holds its list."""
    lists = (
        [own for own in value.values() if isinstance(own, list)] if isinstance(value, dict) and len(value) < 3 else []
    )
    value = lists[0] if len(lists) == 1 else value
    return value if isinstance(value, list) and all(isinstance(own, dict | list) for own in value) else [value]


def _text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def read_json(content: bytes, outline: Outline) -> None:
    """The keys are the first row. A record that is a list is a triple."""
    try:
        found = [record for value in _values(decode(content)) for record in _records(value)]
        records = [dict(zip(_OF_A_LIST, own, strict=True)) if isinstance(own, list) else dict(own) for own in found]
    except RecursionError as error:
        raise HeadworksError("error.too_deep", limit=MAX_NESTING) from error
    except (ValueError, TypeError) as error:
        raise HeadworksError("error.corrupt", format="JSON", cause=error) from error
    keys = list(dict.fromkeys(key for record in records for key in record))
    check_size(len(keys) * len(records))
    rows = ([_text(record.get(key)) for key in keys] for record in records)
    outline.add_table(plain_cells([own.encode(errors="replace").decode() for own in row] for row in (keys, *rows)))
