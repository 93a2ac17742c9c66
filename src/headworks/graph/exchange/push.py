"""Making a Neo4j server's copy of the graph equal to the store's.

What differs is worked out from the hashes that the server holds, and nothing is recorded here. So a push that was cut
short is finished by the next, and so is a copy that someone has deleted from.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from headworks.graph import ontology
from headworks.graph.exchange.elements import HASH, OURS, edges, label_of, nodes
from headworks.graph.exchange.server import Server
from headworks.graph.queries import Graph
from headworks.messages import HeadworksError

if TYPE_CHECKING:
    from neo4j import ManagedTransaction, Session

_BATCH = 2000
_SCHEMA = (
    f"CREATE CONSTRAINT headworks_id IF NOT EXISTS FOR (n:{OURS}) REQUIRE n.id IS UNIQUE",
    f"CREATE INDEX headworks_name IF NOT EXISTS FOR (n:{OURS}) ON (n.name)",
)
_NODES = f"MATCH (n:{OURS}) WHERE n.{HASH} IS NOT NULL RETURN n.id, n.{HASH}, n.headworks_store"
_EDGES = f"MATCH (:{OURS})-[r]->(:{OURS}) WHERE r.{HASH} IS NOT NULL RETURN collect([r.{HASH}, elementId(r)])"
_DELETE_EDGES = f"MATCH ()-[r]->() WHERE elementId(r) = row[1] AND r.{HASH} = row[0] DELETE r"
_Work = dict[str, list[Any]]
"""The rows for each statement, in the order in which they must run."""


@dataclass(frozen=True)
class Pushed:
    """`nodes` and `relationships` count the whole graph, and the rest what this push did."""

    server: str
    nodes: int
    relationships: int
    nodes_sent: int
    relationships_sent: int
    nodes_removed: int
    relationships_removed: int


def _removal() -> Iterator[str]:
    """A node that someone has joined their own to is kept for them, as no longer ours."""
    labels = "".join(f":`{label_of(kind)}`" for kind in ontology.kinds())
    yield f"MATCH (n:{OURS} {{id: row}}) WHERE NOT (n)--() DELETE n"
    yield f"MATCH (n:{OURS} {{id: row}}) REMOVE n:{OURS}{labels}, n.{HASH} SET n:{OURS}Removed"


def _node_work(graph: Graph, store: str, held: dict[str, tuple[str, str | None]]) -> tuple[_Work, int]:
    """What is still wanted is taken out of `held`. Labels come from the ontology, and all else goes as parameters."""
    work: _Work = defaultdict(list)
    count = 0
    for count, (label, own) in enumerate(nodes(graph), 1):  # noqa: B007
        if held.pop(own["id"], None) != (own[HASH], store):
            statement = f"MERGE (n:{OURS} {{id: row.id}}) SET n:`{label}`, n += row"
            work[statement].append(own | {"headworks_store": store})
    return work, count


def _edge_work(graph: Graph, held: dict[str, str]) -> tuple[_Work, int]:
    work: _Work = defaultdict(list)
    count = 0
    for count, (name, start, end, _, own) in enumerate(edges(graph), 1):  # noqa: B007
        if held.pop(own[HASH], None) is None:
            ends = f"MATCH (a:{OURS} {{id: row[0]}}) MATCH (b:{OURS} {{id: row[1]}})"
            work[f"{ends} MERGE (a)-[r:`{name}` {{{HASH}: row[2].{HASH}}}]->(b) SET r += row[2]"].append(
                (start, end, own)
            )
    return work, count


def _run(transaction: "ManagedTransaction", statement: str, rows: Sequence[Any] | None = None) -> list[list[Any]]:
    return transaction.run(statement, rows=rows).values()


def _send(session: "Session", work: Mapping[str, Sequence[Any]], progress: Callable[[int, int], None]) -> None:
    done, total = 0, sum(map(len, work.values()))
    for statement, rows in work.items():
        for at in range(0, len(rows), _BATCH):
            session.execute_write(_run, f"UNWIND $rows AS row {statement}", batch := rows[at : at + _BATCH])
            progress(done := done + len(batch), total)


def push(graph: Graph, store: str, server: Server, progress: Callable[[int, int], None], *, replace: bool) -> Pushed:
    """`store` is the store's identity. Another store's graph is overwritten only with `replace`."""
    with server.session() as session:
        old_nodes = {node: (own, owner) for node, own, owner in session.execute_read(_run, _NODES)}
        if not replace and any(owner not in (store, None) for _, owner in old_nodes.values()):
            raise HeadworksError("error.neo4j_taken", uri=server.shown)
        for statement in _SCHEMA:
            session.execute_write(_run, statement)
        old_edges = dict(session.execute_read(_run, _EDGES)[0][0])
        (new_nodes, node_count), (new_edges, edge_count) = (
            _node_work(graph, store, old_nodes),
            _edge_work(graph, old_edges),
        )
        removals = {_DELETE_EDGES: list(old_edges.items())} | {own: list(old_nodes) for own in _removal()}
        _send(session, {**new_nodes, **new_edges, **removals}, progress)
    sent = (sum(map(len, work.values())) for work in (new_nodes, new_edges))
    return Pushed(server.shown, node_count, edge_count, next(sent), next(sent), len(old_nodes), len(old_edges))
