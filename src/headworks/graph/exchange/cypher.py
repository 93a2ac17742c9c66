"""Cypher that only reads: on a Neo4j server, or on an embedded copy of the graph."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from headworks.files.scratch import scratch_folder
from headworks.graph import ontology
from headworks.graph.exchange.elements import EDGE_PROPERTIES, NODE_PROPERTIES, edges, label_of, nodes
from headworks.graph.exchange.server import Server
from headworks.graph.queries import Graph
from headworks.messages import HeadworksError, writing_to

MOST_ROWS = 1_000_000
_NOT_CODE = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|`[^`]*`|//[^\n\r]*|/\*.*?(?:\*/|$)""", re.DOTALL)
_READS = re.compile(r"\s*(?:match|optional|with|unwind|return)\b", re.IGNORECASE)
# Either engine can reach files or the network in a query that it counts as reading. A word after "." is a property.
_DOES_MORE = re.compile(
    r"(?<![^\W\d]\.)(?<![^\W\d]|[$_])(?:create|insert|merge|set|delete|remove|foreach|load|copy|use|call(?!\s*[{(]))\b"
    r"|;(?=\s*\S)|\bapoc\b",
    re.IGNORECASE,
)
# Backslashes are taken in pairs, as Neo4j takes them, so that 'C:\\users' holds no escape.
_ESCAPE = re.compile(r"\\\\|(\\u\w{0,4})")
_BEYOND_ASCII = re.compile(r"\\u(?!00[0-7])[0-9a-fA-F]{4}")


@dataclass(frozen=True)
class Rows:
    """A node or a relationship is given as its properties, and a path as a list of those."""

    engine: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]


def _check_escapes(query: str, code: str) -> None:
    """Neo4j decodes Unicode escapes before it parses, so one could spell a keyword or end a string or a comment.

    The embedded engine does not, so no one decoding is right for both. An escape is therefore allowed only where it
    cannot change how the query is parsed: outside the code, and for a character beyond ASCII.
    """
    refused = [escape for escape in _ESCAPE.findall(query) if escape and not _BEYOND_ASCII.fullmatch(escape)]
    refused += [escape for escape in _ESCAPE.findall(code) if escape]
    if refused:
        raise HeadworksError("error.cypher_escape", escape=refused[0])


def check(query: str) -> None:
    code = _NOT_CODE.sub(lambda found: " " if found[0][0] == "/" else " x ", query)
    _check_escapes(query, code)
    if (found := _DOES_MORE.search(code)) or not _READS.match(code):
        raise HeadworksError("error.cypher_writes", word=found[0] if found else "".join(code.split()[:1]))


def _rows(engine: str, columns: Iterable[str], rows: Iterable[Iterable[Any]]) -> Rows:
    kept = []
    for row in rows:
        kept.append(tuple(map(_plain, row)))
        if len(kept) > MOST_ROWS:
            raise HeadworksError("error.cypher_rows", limit=f"{MOST_ROWS:,}")
    return Rows(engine, tuple(columns), tuple(kept))


def _plain(value: Any) -> Any:
    if hasattr(value, "relationships") or (isinstance(value, dict) and "_NODES" in value):
        ends, between = (
            (value["_NODES"], value["_RELS"]) if isinstance(value, dict) else (value.nodes, value.relationships)
        )
        steps = [own for pair in zip(ends, between, strict=False) for own in pair]
        return _plain([*steps, *(ends[-1:] if len(ends) > len(between) else between[-1:])])
    if hasattr(value, "items"):
        return {k: _plain(own) for k, own in sorted(value.items()) if not k.startswith(("_", "headworks_"))}
    if isinstance(value, list | tuple):
        return [_plain(own) for own in value]
    return value if isinstance(value, str | int | float | None) else str(value)


def on_server(server: Server, query: str, parameters: Mapping[str, Any]) -> Rows:
    def read(transaction: Any) -> Rows:
        result = transaction.run(query, dict(parameters))
        return _rows(server.shown, result.keys(), result)

    with server.session() as session:
        return session.execute_read(read)


def _statements(graph: Graph, folder: Path) -> Iterator[str]:
    """Every table of the ontology is made, so that a query for what the store lacks gives no rows."""
    tables: dict[tuple[str, str], list[list[str]]] = defaultdict(list)
    for label, own in nodes(graph):
        tables[label, ""].append(list(own.values()))
    for name, start, end, labels, own in edges(graph):
        tables[name, ", from = '{}', to = '{}'".format(*labels)].append([start, end, *own.values()])
    columns = [", ".join(f"`{name}` STRING" for name in names) for names in (NODE_PROPERTIES, EDGE_PROPERTIES)]
    for kind in ontology.kinds():
        yield f"CREATE NODE TABLE `{label_of(kind)}` ({columns[0]}, PRIMARY KEY (id))"
    for relation in ontology.relations():
        ends = ", ".join(f"FROM `{label_of(head)}` TO `{label_of(tail)}`" for head, tail in ontology.ends(relation))
        yield f"CREATE REL TABLE `{relation.upper()}` ({ends}, {columns[1]})"
    for (table, ends), rows in tables.items():
        with (path := folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(rows)
        quoted = path.as_posix().replace("\\", "\\\\").replace("'", "\\'")
        options = "header = false, parallel = false, auto_detect = false, escape = '\"', null_strings = ['\x1f']"
        yield f"COPY `{table}` FROM '{quoted}' ({options}{ends})"


def _build(ladybug: Any, graph: Graph, path: Path) -> None:
    """Apart, and then renamed: the engine is unsafe to read while it is written."""
    with writing_to(path.parent):
        path.parent.mkdir(0o700, exist_ok=True)
        with scratch_folder(path.parent) as folder:
            with closing(ladybug.Database(new := folder / "new")) as db, closing(ladybug.Connection(db)) as engine:
                for statement in _statements(graph, folder):
                    engine.execute(statement)
            new.replace(path)
    for older in set(path.parent.glob("*.lbdb")) - {path}:
        with suppress(OSError):
            older.unlink()


def on_copy(graph: Graph, folder: Path, basis: str, query: str, parameters: Mapping[str, Any]) -> Rows:
    """The copy is kept in `folder`, and made again once `basis` changes."""
    try:
        import ladybug
    except ImportError as error:
        raise HeadworksError("error.needs_ladybug") from error
    if not (path := folder / f"{basis}-{ladybug.__version__}.lbdb").exists():
        _build(ladybug, graph, path)
    try:
        with closing(ladybug.Database(path, read_only=True)) as db, closing(ladybug.Connection(db)) as engine:
            result: Any = engine.execute(
                query.rstrip("; \n\r\t"), {k: v for k, v in parameters.items() if f"${k}" in query}
            )
            return _rows("ladybug", result.get_column_names(), result)
    except RuntimeError as error:
        raise HeadworksError("error.cypher", cause=" ".join(str(error).split())[:300]) from error
