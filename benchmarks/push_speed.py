"""`neo4j push`, beside the papers' way: one MERGE a triple. It empties the server that NEO4J_URI names of our nodes.

uv run python -m benchmarks.push_speed MANUALS

The papers' way is timed on every 25th triple, with the same constraint and properties, and scaled up.
"""

import os
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from headworks.graph.exchange.elements import edges, nodes
from headworks.graph.exchange.server import Server
from headworks.workspace import Workspace
from headworks.workspace.topic import open_store

EVERY = 25


def empty(session):
    session.run("MATCH (n:Headworks) CALL (n) { DETACH DELETE n } IN TRANSACTIONS").consume()


def one_by_one(session, graph):
    known, triples = {node.properties["id"]: node for node in nodes(graph)}, list(edges(graph))[::EVERY]
    start = time.perf_counter()
    for name, head, tail, labels, own in triples:
        session.run(
            f"""MERGE (a:Headworks {{id: $a.id}}) SET a:`{labels[0]}`, a += $a
            MERGE (b:Headworks {{id: $b.id}}) SET b:`{labels[1]}`, b += $b
            MERGE (a)-[r:`{name}` {{id: $r.id}}]->(b) SET r += $r""",
            {"a": known[head].properties, "b": known[tail].properties, "r": own},
        ).consume()
    return (time.perf_counter() - start) * EVERY


def timed(workspace):
    start, pushed = time.perf_counter(), workspace.exchange().push()
    return time.perf_counter() - start, pushed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder, "store")) as workspace:
        workspace.ingest(sys.argv[1], processes=os.cpu_count())
        with Server.from_environment().session() as session, closing(open_store(Path(folder, "store"))) as store:
            # The first round warms the server.
            for _ in range(3):
                empty(session)
                (whole, pushed), (again, _) = timed(workspace), timed(workspace)
                empty(session)
                slow = one_by_one(session, store.graph)
                print(f"{pushed.nodes} nodes, {pushed.relationships} relationships: {whole:.1f} s, and", end=" ")
                print(f"{again:.1f} s unchanged; one by one {slow:.0f} s, {slow / whole:.1f} times as long", flush=True)
            empty(session)
