"""The graph, out to other programs."""

from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from headworks.graph.exchange import cypher, files, push
from headworks.graph.exchange.server import Server
from headworks.graph.store import Store
from headworks.messages import HeadworksError, writing_to
from headworks.workspace.outcomes import Progress


class Exchange:
    def __init__(self, store: Store) -> None:
        self._store, self._graph = store, store.graph

    def write_csv(self, folder: Path | str) -> tuple[Path, Path]:
        """For neo4j-admin. Returns the file of nodes and that of relationships. It never replaces a file."""
        folder = Path(folder)
        if taken := [
            path for name in files.CSV_FILES for end in ("", ".gz") if (path := folder / f"{name}{end}").exists()
        ]:
            raise HeadworksError("error.exists", path=taken[0])
        with writing_to(folder), self._store.reading():
            folder.mkdir(parents=True, exist_ok=True)
            return files.write_csv(self._graph, folder)

    def write_graphml(self, file: IO[bytes]) -> None:
        with self._store.reading():
            files.write_graphml(self._graph, file)

    def write_turtle(self, file: IO[bytes]) -> None:
        with self._store.reading():
            files.write_turtle(self._graph, file)

    def push(
        self, server: Server | None = None, *, replace: bool = False, progress: Progress = lambda *_: None
    ) -> push.Pushed:
        """Send what has changed to a Neo4j server; by default, the one that NEO4J_URI names."""
        if not (server := server or Server.from_environment()):
            raise HeadworksError("error.neo4j_unset")
        with self._store.reading():
            return push.push(self._graph, self._store.identity(), server, progress, replace=replace)

    def cypher(self, query: str, parameters: Mapping[str, Any] = {}, *, embedded: bool = False) -> cypher.Rows:
        """On the server that NEO4J_URI names, as it was last pushed to; with none, or if `embedded`, on a copy here."""
        cypher.check(query)
        if not embedded and (server := Server.from_environment()):
            return cypher.on_server(server, query, parameters)
        with self._store.reading():
            return cypher.on_copy(
                self._graph, Path(f"{self._store.path}.cypher"), self._store.state(), query, parameters
            )
