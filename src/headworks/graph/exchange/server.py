"""A Neo4j server: where it is, and each way in which it fails, as one line."""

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
                notifications_min_severity=NotificationMinimumSeverity.OFF,
                telemetry_disabled=True,
            ) as driver:
                driver.verify_connectivity()
                with driver.session(database=self.database) as session:
                    yield session
        except exceptions.AuthError as error:
            raise HeadworksError("error.neo4j_password", uri=self.shown, name=self.username) from error
        except exceptions.Neo4jError as error:
            raise HeadworksError("error.neo4j_refused", cause=str(error.message).partition("\n")[0]) from error
        except (exceptions.ConfigurationError, ValueError) as error:
            raise HeadworksError("error.neo4j_uri", uri=self.shown) from error
        except exceptions.DriverError as error:
            raise HeadworksError("error.neo4j_down", uri=self.shown) from error
