"""A file of a project's conditions: a name and a value, one pair a line or row."""

import re
from collections.abc import Iterator
from pathlib import Path

from headworks.messages import HeadworksError, in_file
from headworks.text.folding import name_key, one_line

_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".et", ".docx", ".doc", ".wps", ".pdf")
_TRUTHS = dict.fromkeys(("是", "有", "true", "yes"), True) | dict.fromkeys(("否", "无", "false", "no"), False)
_HEADERS = ("条件", "名称", "项目", "condition", "name")
_QUOTES = "\"'“”‘’ "


def _pairs(path: Path) -> Iterator[list[str]]:
    from headworks.documents.reading import load_file, load_text, read_document

    if path.suffix.lower() not in _TABLES:
        lines = (re.split(r"(?:^|\s)#", line)[0].strip() for line in load_text(path).splitlines())
        yield from (re.split("[=＝:：\t]", line, maxsplit=1) for line in lines if line)
        return
    for table in read_document(path.name, load_file(path)).whole().tables:
        rows = [[c.text for c in dict.fromkeys(row.values()) if c.text] for row in table.grid.values()]
        header = next((n for n, row in enumerate(rows) if len(row) > 1 and name_key(row[0]) in _HEADERS), -1)
        yield from (row[:2] for row in rows[header + 1 :] if row)


def truth_of(value: str) -> str | bool:
    """是 and "no" are truths, and anything else stays as it is."""
    return _TRUTHS.get(name_key(value), value)


def read_conditions(path: Path | str) -> dict[str, str | bool]:
    """`级别 = 3级`, `地基 = 岩基`, `严寒地区 = 是`."""
    found: dict[str, str | bool] = {}
    with in_file(path):
        for pair in _pairs(Path(path)):
            name, *rest = (one_line(part).strip(_QUOTES) for part in pair)
            value = truth_of(rest[0]) if rest else ""
            if not name or value == "" or found.setdefault(name, value) != value:
                raise HeadworksError("error.condition_line", line=" = ".join(map(str.strip, pair)))
        if not found:
            raise HeadworksError("error.empty")
    return found
