"""The store's format: a list of named migrations, each applied once and recorded in the file."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from headworks.messages import HeadworksError

APPLICATION_ID = 0x48574B53  # "HWKS"


class Migration(NamedTuple):
    name: str
    statements: tuple[str, ...]


_OWNER = "document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE"

# Every extracted row belongs to one document, and an entity that several documents name has a row for each.
# That is what makes removing a document the exact inverse of adding it.
MIGRATIONS = (
    Migration(
        "documents, graph and decisions",
        (
            "CREATE TABLE migrations (version INTEGER PRIMARY KEY, name TEXT NOT NULL)",
            """CREATE TABLE documents (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, name TEXT NOT NULL,
                kind TEXT NOT NULL, extractor TEXT NOT NULL, rows INTEGER NOT NULL, rows_used INTEGER NOT NULL)""",
            f"CREATE TABLE originals ({_OWNER} PRIMARY KEY, content BLOB NOT NULL)",
            f"CREATE TABLE origins (path BLOB PRIMARY KEY, {_OWNER})",
            f"""CREATE TABLE evidence ({_OWNER}, number INTEGER NOT NULL, locator TEXT NOT NULL, quote TEXT NOT NULL,
                PRIMARY KEY (document, number))""",
            f"""CREATE TABLE entities ({_OWNER}, id TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL,
                attributes TEXT NOT NULL, evidence INTEGER NOT NULL, PRIMARY KEY (document, id))""",
            "CREATE INDEX entities_by_id ON entities (id)",
            "CREATE INDEX entities_by_kind ON entities (kind)",
            f"""CREATE TABLE facts ({_OWNER}, number INTEGER NOT NULL, subject TEXT NOT NULL, relation TEXT NOT NULL,
                object TEXT NOT NULL, scope TEXT NOT NULL, attributes TEXT NOT NULL, evidence INTEGER NOT NULL,
                PRIMARY KEY (document, number)) WITHOUT ROWID""",
            "CREATE INDEX facts_by_subject ON facts (subject)",
            "CREATE INDEX facts_by_object ON facts (object)",
            "CREATE INDEX facts_by_scope ON facts (scope)",
            f"""CREATE TABLE notices ({_OWNER}, number INTEGER NOT NULL, message TEXT NOT NULL,
                arguments TEXT NOT NULL, locator TEXT NOT NULL, PRIMARY KEY (document, number))""",
            """CREATE TABLE decisions (action TEXT NOT NULL, subject TEXT NOT NULL, value TEXT NOT NULL,
                author TEXT NOT NULL, reason TEXT NOT NULL, made_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
                PRIMARY KEY (action, subject, value))""",
            "CREATE TABLE derived (name TEXT PRIMARY KEY, basis TEXT NOT NULL, content BLOB NOT NULL)",
        ),
    ),
    Migration(
        "models",
        (
            """CREATE TABLE models (id TEXT NOT NULL, task TEXT NOT NULL, language TEXT NOT NULL, card TEXT NOT NULL,
                content BLOB NOT NULL, PRIMARY KEY (task, language))""",
        ),
    ),
    Migration(
        "corrections and an identity",
        (
            f"""CREATE TABLE rejected_facts ({_OWNER}, number INTEGER NOT NULL, subject TEXT NOT NULL,
                relation TEXT NOT NULL, object TEXT NOT NULL, scope TEXT NOT NULL, attributes TEXT NOT NULL,
                evidence INTEGER NOT NULL, PRIMARY KEY (document, number))""",
            f"CREATE TABLE applied ({_OWNER}, correction TEXT NOT NULL, PRIMARY KEY (document, correction))",
            "CREATE INDEX documents_by_name ON documents (name)",
            "CREATE TABLE identity AS SELECT lower(hex(randomblob(8))) AS id",
        ),
    ),
    Migration(
        "kept files, readings and users",
        (
            """CREATE TABLE files (id TEXT NOT NULL, name TEXT NOT NULL, purpose TEXT NOT NULL, author TEXT NOT NULL,
                made_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, content BLOB NOT NULL, UNIQUE (id, purpose))""",
            "CREATE TABLE readings (id TEXT PRIMARY KEY, content BLOB NOT NULL)",
            *(
                f"CREATE TRIGGER {table}_gone AFTER DELETE ON {table} BEGIN DELETE FROM readings WHERE id = old.id; END"
                for table in ("documents", "files")
            ),
            "CREATE TABLE users (name TEXT PRIMARY KEY, role TEXT NOT NULL, kind TEXT NOT NULL, secret TEXT NOT NULL)",
        ),
    ),
)


@contextmanager
def transaction(connection: sqlite3.Connection, mode: str = "IMMEDIATE") -> Iterator[None]:
    connection.execute(f"BEGIN {mode}")
    try:
        yield
        connection.execute("COMMIT")
    finally:
        connection.rollback()


def format_version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection, path: str, migrations: Sequence[Migration] = MIGRATIONS) -> None:
    """Bring a new or older store up to date, wholly or not at all. Any other database is left untouched."""
    application, tables = connection.execute(
        "SELECT application_id, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id"
    ).fetchone()
    if application != APPLICATION_ID and (application or tables):
        raise HeadworksError("error.not_a_store", path=path)
    version = format_version(connection)
    if version > len(migrations):
        raise HeadworksError("error.newer_store", path=path, found=version, known=len(migrations))
    if version == len(migrations):
        return
    connection.execute("PRAGMA journal_mode = WAL")
    with transaction(connection):
        # Read again under the lock: another process may have got here first.
        for done in range(format_version(connection), len(migrations)):
            for statement in migrations[done].statements:
                connection.execute(statement)
            connection.execute("INSERT INTO migrations VALUES (?, ?)", (done + 1, migrations[done].name))
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {len(migrations)}")
