"""Making a Neo4j server's copy of the graph equal to the store's.

What differs is worked out from the hashes that the server holds, and nothing is recorded here. So a push that was cut
short is finished by the next, and so is a copy that someone has deleted from.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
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
    # Earlier versions indexed names. Range and text indexes both refuse a long value, and a push needs neither.
    "DROP INDEX headworks_name IF EXISTS",
)
_NODES = f"MATCH (n:{OURS}) WHERE n.{HASH} IS NOT NULL RETURN n.id, n.{HASH}, n.headworks_store"
_EDGES = f"MATCH (:{OURS})-[r]->(:{OURS}) WHERE r.{HASH} IS NOT NULL RETURN collect([r.{HASH}, elementId(r)])"
_ENDS = f"MATCH (a:{OURS} {{id: row[0]}}) MATCH (b:{OURS} {{id: row[1]}})"
_DELETE_EDGES = f"MATCH ()-[r]->() WHERE elementId(r) = row[1] AND r.{HASH} = row[0] DELETE r"
_Change = tuple[str, Any]
"""A statement, and a row to run it on."""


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


class _Difference:
    """Labels come from the ontology, and all else goes as parameters."""

    def __init__(self, store: str, old_nodes: dict[str, tuple[str, str | None]], old_edges: dict[str, str]) -> None:
        self._store = store
        # Whatever the store still has is taken out of these two as it is met.
        self.old_nodes, self.old_edges = old_nodes, old_edges
        self.seen, self.sent = Counter[str](), Counter[str]()

    def changes(self, graph: Graph) -> Iterator[_Change]:
        """In the order in which they must run."""
        for label, own in nodes(graph):
            self.seen["nodes"] += 1
            if self.old_nodes.pop(own["id"], None) != (own[HASH], self._store):
                self.sent["nodes"] += 1
                statement = f"MERGE (n:{OURS} {{id: row.id}}) SET n:`{label}`, n += row"
                yield statement, own | {"headworks_store": self._store}
        for name, start, end, _, own in edges(graph):
            self.seen["edges"] += 1
            if self.old_edges.pop(own[HASH], None) is None:
                self.sent["edges"] += 1
                # CREATE is a quarter quicker, but would double the edges of a batch that is sent twice.
                statement = f"{_ENDS} MERGE (a)-[r:`{name}` {{{HASH}: row[2].{HASH}}}]->(b) SET r += row[2]"
                yield statement, (start, end, own)
        yield from ((_DELETE_EDGES, row) for row in self.old_edges.items())
        yield from ((statement, node) for statement in _removal() for node in self.old_nodes)


def _removal() -> Iterator[str]:
    """A node that someone has joined their own to is kept for them, as no longer ours."""
    labels = "".join(f":`{label_of(kind)}`" for kind in ontology.kinds())
    yield f"MATCH (n:{OURS} {{id: row}}) WHERE NOT (n)--() DELETE n"
    yield f"MATCH (n:{OURS} {{id: row}}) REMOVE n:{OURS}{labels}, n.{HASH} SET n:{OURS}Removed"


def _run(transaction: "ManagedTransaction", statement: str) -> list[list[Any]]:
    return transaction.run(statement).values()


def _write(transaction: "ManagedTransaction", batch: Iterable[_Change]) -> None:
    rows: dict[str, list[Any]] = defaultdict(list)
    for statement, row in batch:
        rows[statement].append(row)
    for statement, own in rows.items():
        transaction.run(f"UNWIND $rows AS row {statement}", rows=own).consume()


def _send(session: "Session", changes: Iterator[_Change], written: Callable[[], None]) -> None:
    """The next batch is made ready while the server writes this one."""
    with ThreadPoolExecutor(1) as sender:
        batch = list(islice(changes, _BATCH))
        while batch:
            writing = sender.submit(session.execute_write, _write, batch)
            batch = list(islice(changes, _BATCH))
            writing.result()
            written()


def push(graph: Graph, store: str, server: Server, progress: Callable[[int, int], None], *, replace: bool) -> Pushed:
    """`store` is the store's identity. Another store's graph is overwritten only with `replace`."""
    with server.session() as session:
        old_nodes = {node: (own, owner) for node, own, owner in session.execute_read(_run, _NODES)}
        if not replace and any(owner not in (store, None) for _, owner in old_nodes.values()):
            raise HeadworksError("error.neo4j_taken", uri=server.shown)
        for statement in _SCHEMA:
            session.execute_write(_run, statement)
        difference = _Difference(store, old_nodes, dict(session.execute_read(_run, _EDGES)[0][0]))
        seen, sent = difference.seen, difference.sent
        total = sum(graph.entity_counts().values()) + sum(graph.fact_counts().values())
        _send(session, difference.changes(graph), lambda: progress(seen.total(), total))
    removed = len(difference.old_nodes), len(difference.old_edges)
    return Pushed(server.shown, seen["nodes"], seen["edges"], sent["nodes"], sent["edges"], *removed)
