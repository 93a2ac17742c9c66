"""The graph as CSV for neo4j-admin, GraphML and Turtle."""

import csv
import gzip
import json
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

from lxml import etree

from headworks.files.scratch import scratch_folder
from headworks.graph.exchange.elements import EDGE_PROPERTIES, NODE_PROPERTIES, OURS, edges, nodes
from headworks.graph.queries import Graph
from headworks.messages import HeadworksError

# What a spreadsheet would run. "-5℃" and "- an item" are only text to it.
_FORMULA = re.compile(r"\s*(?:=|[-+@][^(|!]*[(|!])")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CSV_FILES = ("nodes.csv", "relationships.csv")


def _write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> Path:
    """Escaping a formula would change a name. A file that has one is gzipped instead: neo4j-admin reads that, and a
    spreadsheet does not open it."""
    has_a_formula = False
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerow(header)
        for row in rows:
            writer.writerow(row)
            has_a_formula = has_a_formula or any(map(_FORMULA.match, row))
    if not has_a_formula:
        return path
    with path.open("rb") as plain, gzip.GzipFile(packed := Path(f"{path}.gz"), "wb", mtime=0) as target:
        shutil.copyfileobj(plain, target)
    path.unlink()
    return packed


def write_csv(graph: Graph, folder: Path) -> tuple[Path, Path]:
    """Return the file of nodes and that of relationships. Neither appears until both are whole."""
    if taken := [path for name in _CSV_FILES for end in ("", ".gz") if (path := folder / f"{name}{end}").exists()]:
        raise HeadworksError("error.exists", path=taken[0])
    folder.mkdir(parents=True, exist_ok=True)
    first = ([*node.properties.values(), f"{OURS};{node.label}"] for node in nodes(graph))
    second = ([edge.start, edge.end, edge.type, *edge.properties.values()] for edge in edges(graph))
    with scratch_folder(folder) as scratch:
        of_nodes = _write_table(scratch / _CSV_FILES[0], ("id:ID", *NODE_PROPERTIES[1:], ":LABEL"), first)
        of_edges = _write_table(scratch / _CSV_FILES[1], (":START_ID", ":END_ID", ":TYPE", *EDGE_PROPERTIES), second)
        return of_nodes.rename(folder / of_nodes.name), of_edges.rename(folder / of_edges.name)


def _graphml(tag: str, label: str, properties: dict[str, str], **attributes: str) -> etree._Element:
    element = etree.Element(tag, attributes)
    for name, value in ({"label" if tag == "node" else "type": label} | properties).items():
        if name != "id":
            etree.SubElement(element, "data", key=f"{tag}_{name}").text = _NOT_IN_XML.sub("\ufffd", value)
    element.tail = "\n"
    return element


def write_graphml(graph: Graph, file: IO[bytes]) -> None:
    keys = {"node": ("label", *NODE_PROPERTIES[1:]), "edge": ("type", *EDGE_PROPERTIES[1:])}
    with etree.xmlfile(file, encoding="utf-8") as xml:
        xml.write_declaration()
        with xml.element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns"):
            for tag, name in ((tag, name) for tag, names in keys.items() for name in names):
                xml.write(
                    etree.Element("key", {"id": f"{tag}_{name}", "for": tag, "attr.name": name, "attr.type": "string"})
                )
            with xml.element("graph", edgedefault="directed"):
                for label, own in nodes(graph):
                    xml.write(_graphml("node", label, own, id=own["id"]))
                for name, start, end, _, own in edges(graph):
                    xml.write(_graphml("edge", name, own, id=own["id"], source=start, target=end))


def _literals(properties: dict[str, str]) -> str:
    """JSON's strings are Turtle's too."""
    names = {name: f"hw:{name}" for name in properties if name not in ("id", "scope")} | {"name": "rdfs:label"}
    given = (
        (names[name], value) for name, value in properties.items() if name in names and value not in ("", "[]", "{}")
    )
    return "".join(f" ;\n  {name} {json.dumps(value, ensure_ascii=False)}" for name, value in given)


def _turtle(graph: Graph) -> Iterator[str]:
    yield "@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .\n"
    yield "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
    yield "@prefix hw: <urn:headworks:ontology:> .\n@prefix e: <urn:headworks:entity:> .\n"
    yield "@prefix f: <urn:headworks:fact:> .\n\n"
    for label, own in nodes(graph):
        yield f"e:{own['id']} a hw:{label}{_literals(own)} .\n"
    for name, start, end, _, own in edges(graph):
        yield f"e:{start} hw:{name.lower()} e:{end} .\n"
        yield f"f:{own['id']} a rdf:Statement ; rdf:subject e:{start} ; rdf:predicate hw:{name.lower()} ; "
        yield f"rdf:object e:{end}" + f" ; hw:scope e:{own['scope']}" * bool(own["scope"]) + f"{_literals(own)} .\n"


def write_turtle(graph: Graph, file: IO[bytes]) -> None:
    """Each fact is a triple, and a statement about that triple with its scope and its evidence."""
    file.writelines(text.encode() for text in _turtle(graph))
