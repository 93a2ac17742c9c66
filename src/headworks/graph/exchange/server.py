"""A Neo4j server: where it is, and each way in which it fails, as one line."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from headworks.messages import HeadworksError

if TYPE_CHECKING:
    from neo4j import Session

_SECONDS_TO_CONNECT, _SECONDS_TO_RETRY = 10, 30
# A push needs elementId(), which came with Neo4j 5.0 and its Bolt 5.0. The protocol is what is compared, because a
# server's own version may be written as 5.27-aura or 2025.01.0.
_LEAST_VERSION, _LEAST_BOLT = "5.0", (5, 0)
_BOLT_THAT_FILTERS_NOTIFICATIONS = (5, 2)
# An older server sends its hints regardless, and Python prints the warnings of a logger that has no handler.
logging.getLogger("neo4j.notifications").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Server:
    uri: str = field(repr=False)
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None

    @classmethod
    def from_environment(cls) -> Self | None:
        names = ("uri", "username", "password", "database")
        given = {name: own for name in names if (own := os.environ.get(f"NEO4J_{name.upper()}"))}
        return cls(**given) if "uri" in given else None

    @property
    def shown(self) -> str:
        """Its address, less any password that was put there."""
        return re.sub(r"^(\w[\w+]*://)?.*@", r"\1", self.uri)

    @contextmanager
    def session(self) -> Iterator["Session"]:
        """Its managed transactions are tried again after a passing fault."""
        from neo4j import GraphDatabase, NotificationMinimumSeverity, exceptions

        if "@" in self.uri or not re.match(r"(?:bolt|neo4j)(?:\+s|\+ssc)?://", self.uri):
            raise HeadworksError("error.neo4j_uri", uri=self.shown)
        try:
            with GraphDatabase.driver(
                self.uri,
                auth=(self.username, self.password),
                connection_timeout=_SECONDS_TO_CONNECT,
                connection_acquisition_timeout=_SECONDS_TO_CONNECT,
                max_transaction_retry_time=_SECONDS_TO_RETRY,
                telemetry_disabled=True,
            ) as driver:
                found = driver.get_server_info()
                if found.protocol_version < _LEAST_BOLT:
                    version = found.agent.removeprefix("Neo4j/")
                    raise HeadworksError("error.neo4j_old", uri=self.shown, found=version, least=_LEAST_VERSION)
                can_filter = found.protocol_version >= _BOLT_THAT_FILTERS_NOTIFICATIONS
                severity = NotificationMinimumSeverity.OFF if can_filter else None
                with driver.session(database=self.database, notifications_min_severity=severity) as session:
                    yield session
        except exceptions.AuthError as error:
            raise HeadworksError("error.neo4j_password", uri=self.shown, name=self.username) from error
        except exceptions.Neo4jError as error:
            if self.database and error.code == "Neo.ClientError.Database.DatabaseNotFound":
                raise HeadworksError("error.neo4j_no_database", uri=self.shown, name=self.database) from error
            raise HeadworksError("error.neo4j_refused", cause=str(error.message).partition("\n")[0]) from error
        except (exceptions.ConfigurationError, ValueError) as error:
            raise HeadworksError("error.neo4j_uri", uri=self.shown) from error
        except exceptions.DriverError as error:
            raise HeadworksError("error.neo4j_down", uri=self.shown) from error
