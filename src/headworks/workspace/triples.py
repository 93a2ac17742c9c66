"""A table of triples, read into the graph like any other document."""

from collections.abc import Iterator, Mapping

from headworks.documents.model import Cell, Document, Table
from headworks.graph import ontology
from headworks.graph.extraction import Extraction
from headworks.graph.model import Evidence
from headworks.messages import HeadworksError
from headworks.reading.headers import HeaderWords
from headworks.text import knowledge

# Raise this whenever a change makes the same table give other facts.
_REVISION = 1
_ENDS = {
    "subject": "{subject,head,source,start,from,头实体,主语,主体,实体1}",
    "object": "{object,tail,target,end,to,尾实体,宾语,客体,实体2}",
}
_HEADERS = HeaderWords(
    {"relation": ["{relation,relationship,predicate,type,关系,谓语,关系类型}"]}
    | {end: [names] for end, names in _ENDS.items()}
    | {f"{end} kind": [names + "{kind,type,label,类型,类别}"] for end, names in _ENDS.items()}
)


def version() -> str:
    return f"triples-{_REVISION}+{knowledge.fingerprint('headworks.graph')}"


def _header(table: Table) -> tuple[int, dict[str, int]] | None:
    found = _HEADERS.find(table, lambda meanings: {"subject", "relation", "object"} <= meanings)
    return found and (found.row, {meaning: column for column, meaning in found.meanings.items()})


def has_triples(document: Document) -> bool:
    """A report may have such a table among others, and is not taken for one."""
    return bool(document.tables) and len(document.paragraphs) < 3 and all(map(_header, document.tables))


def _signatures(said: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
    for relation in ontology.relations_called(said["relation"]):
        for kinds in ontology.ends(relation):
            given = (said.get(f"{end} kind") for end in _ENDS)
            if all(not own or kind in ontology.kinds_called(own) for own, kind in zip(given, kinds, strict=True)):
                yield kinds[0], relation, kinds[1]


def _add(table: Table, number: int, cells: Mapping[str, Cell], extraction: Extraction) -> bool:
    said, where = {name: cell.text for name, cell in cells.items() if cell.text}, table.locate(number)
    if not {"subject", "relation", "object"} <= set(said):
        extraction.notice("triple_incomplete", where)
        return False
    if len(possible := list(_signatures(said))) != 1:
        choices = "; ".join(map(" ".join, possible or _signatures({"relation": said["relation"]})))
        cause = "ambiguous" if possible else "kinds" if choices else "relation"
        extraction.notice(f"triple_{cause}", where, name=said["relation"], choices=choices)
        return False
    cited = {end: Evidence(table.locate(cells[end].row, cells[end].column), said[end]) for end in _ENDS}
    head, relation, tail = possible[0]
    ends = [extraction.entity(kind, said[end], cited[end]) for kind, end in zip((head, tail), _ENDS, strict=True)]
    extraction.fact(ends[0], relation, ends[1], cited["object"])
    return True


def extract(document: Document, extraction: Extraction) -> None:
    headed = [(table, *header) for table in document.tables if (header := _header(table))]
    for table, first, columns in headed:
        rows = {n: row for n, row in table.grid.items() if n > first and any(cell.text for cell in row.values())}
        used = (
            _add(table, n, {k: row[at] for k, at in columns.items() if at in row}, extraction)
            for n, row in rows.items()
        )
        extraction.count_rows(len(rows), sum(used))
    if not extraction.facts:
        notice = next(iter(extraction.notices), None)
        raise HeadworksError("error.no_triple", cause=notice.message) if notice else HeadworksError("error.no_triples")
