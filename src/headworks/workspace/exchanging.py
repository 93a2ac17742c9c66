"""The graph, out to other programs."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from headworks.messages import HeadworksError, writing_to
from headworks.workspace.outcomes import Progress, quietly
from headworks.workspace.rule_triples import WithTriples
from headworks.workspace.topic import Topic

if TYPE_CHECKING:
    from headworks.graph.exchange.cypher import Rows
    from headworks.graph.exchange.push import Pushed
    from headworks.graph.exchange.server import Server


class Exchange(Topic):
    def records(self) -> Iterator[dict[str, Any]]:
        """The whole graph as plain records, in an order that depends on nothing but its content."""
        with self._store.reading():
            for document in self._store.documents():
                yield {"type": "document", **vars(document)}
            yield from WithTriples(self._graph).records()

    def write_csv(self, folder: Path | str) -> tuple[Path, Path]:
        """For neo4j-admin. Returns the file of nodes and that of relationships. It never replaces a file."""
        from headworks.graph.exchange import files

        with writing_to(folder), self._store.reading():
            return files.write_csv(WithTriples(self._graph), Path(folder))

    def write_graphml(self, file: IO[bytes]) -> None:
        from headworks.graph.exchange import files

        with self._store.reading():
            files.write_graphml(WithTriples(self._graph), file)

    def write_turtle(self, file: IO[bytes]) -> None:
        from headworks.graph.exchange import files

        with self._store.reading():
            files.write_turtle(WithTriples(self._graph), file)

    def push(self, server: "Server | None" = None, *, replace: bool = False, progress: Progress = quietly) -> "Pushed":
        """Send what has changed to a Neo4j server; by default, the one that NEO4J_URI names."""
        from headworks.graph.exchange.push import push
        from headworks.graph.exchange.server import Server

        if not (server := server or Server.from_environment()):
            raise HeadworksError("error.neo4j_unset")
        with self._store.reading():
            return push(WithTriples(self._graph), self._store.identity(), server, progress, replace=replace)

    def cypher(self, query: str, parameters: Mapping[str, Any] = {}, *, embedded: bool = False) -> "Rows":
        """On the server that NEO4J_URI names, as it was last pushed to; with none, or if `embedded`, on a copy here."""
        from headworks.graph.exchange import cypher
        from headworks.graph.exchange.server import Server

        cypher.check(query)
        if not embedded and (server := Server.from_environment()):
            return cypher.on_server(server, query, parameters)
        with self._store.reading():
            return cypher.on_copy(
                WithTriples(self._graph), self._store.folder_of_copies, self._store.state(), query, parameters
            )
