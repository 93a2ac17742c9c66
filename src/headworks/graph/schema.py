"""The store's format: a list of named migrations, each applied once and recorded in the file."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from headworks.messages import HeadworksError

APPLICATION_ID = 0x48574B53  # "HWKS"
Writing = Callable[[], AbstractContextManager[None]]
"""Begins a transaction, or joins the one that is open."""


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
    Migration(
        "editions, history and jobs",
        (
            f"""CREATE TABLE editions ({_OWNER} PRIMARY KEY, uploader TEXT NOT NULL, added_at TEXT NOT NULL,
                corrected_by TEXT NOT NULL, imprint TEXT)""",
            # No set of corrections has the digest "?", so each document is mended afresh.
            "INSERT INTO editions SELECT number, '', '', '?', NULL FROM documents",
            "CREATE TABLE superseded (id TEXT PRIMARY KEY, successor TEXT NOT NULL)",
            "CREATE VIEW current_documents AS SELECT * FROM documents WHERE id NOT IN (SELECT id FROM superseded)",
            """CREATE TABLE doubts (first TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
                second TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE, PRIMARY KEY (first, second))""",
            # Until they are read again, all that is known of editions is which documents share a title or an office.
            """WITH titles AS (SELECT d.number, d.id, d.kind, e.name FROM entities e JOIN documents d
                ON d.number = e.document WHERE e.kind = CASE d.kind WHEN 'manual' THEN 'office'
                WHEN 'response-plan' THEN 'response_plan' ELSE d.kind END)
                INSERT INTO doubts SELECT DISTINCT a.id, b.id FROM titles a JOIN titles b USING (kind, name)
                WHERE a.number < b.number""",
            "ALTER TABLE decisions ADD COLUMN basis TEXT NOT NULL DEFAULT ''",
            # A correction to a rule is tied to its clause as that stands, in the earliest document that has it.
            """UPDATE decisions SET basis = ifnull((SELECT json_object('document_id', d.id, 'document', d.name,
                'clause', e.name, 'text', json_extract(e.attributes, '$.text')) FROM entities e JOIN documents d
                ON d.number = e.document WHERE e.id = subject ORDER BY d.number LIMIT 1), '') WHERE action = 'rule'""",
            # If a rule that it replaces is gone, the clause has changed since, and what it said is not known.
            """UPDATE decisions SET basis = json_set(basis, '$.document_id', '', '$.text', '', '$.tables', '')
                WHERE action = 'rule' AND basis != '' AND EXISTS (SELECT 1 FROM json_each(decisions.value, '$.replaces')
                AS named WHERE named.value NOT IN (SELECT substr(id, 1, 6) FROM entities WHERE kind = 'rule')
                AND named.value != 'all')""",
            """CREATE TABLE history (number INTEGER PRIMARY KEY, matter TEXT NOT NULL, is_withdrawal INTEGER NOT NULL,
                action TEXT NOT NULL, subject TEXT NOT NULL, value TEXT NOT NULL, author TEXT NOT NULL,
                reason TEXT NOT NULL, basis TEXT NOT NULL, made_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP)""",
            "CREATE INDEX history_by_matter ON history (matter)",
            """INSERT INTO history SELECT NULL, '', 0, action, subject, value, author, reason, basis, made_at
                FROM decisions ORDER BY made_at, rowid""",
            "CREATE TABLE ingests (process INTEGER NOT NULL, moment REAL NOT NULL)",
            """CREATE TABLE jobs (id TEXT PRIMARY KEY, work TEXT NOT NULL, options TEXT NOT NULL, author TEXT NOT NULL,
                made_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, heard_at REAL NOT NULL, is_to_do INTEGER NOT NULL,
                done INTEGER NOT NULL DEFAULT 0, total INTEGER NOT NULL DEFAULT 0, error TEXT,
                is_dismissed INTEGER NOT NULL DEFAULT 0, process INTEGER, moment REAL)""",
            """CREATE TABLE job_files (job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE, number INTEGER NOT NULL,
                name TEXT NOT NULL, folder TEXT NOT NULL, stored_as TEXT, outcome TEXT, content BLOB,
                PRIMARY KEY (job, number))""",
            *(
                f"""CREATE TRIGGER {table}_out_of_jobs AFTER DELETE ON {table}
                BEGIN DELETE FROM job_files WHERE stored_as = old.id; END"""
                for table in ("documents", "files")
            ),
        ),
    ),
    Migration(
        "rules stored once",
        (
            # The paper's triples are derived from the rules when they are asked for.
            """DELETE FROM facts WHERE scope IN (SELECT id FROM entities WHERE kind = 'rule')
                AND document IN (SELECT number FROM documents WHERE kind = 'standard')""",
            """DELETE FROM entities WHERE kind IN ('object', 'property', 'limit', 'precondition')
                AND document IN (SELECT number FROM documents WHERE kind = 'standard')""",
            # Corrections and departures name rules by their ids, which a new reader may change.
            f"""CREATE TABLE former_rules ({_OWNER}, id TEXT NOT NULL, attributes TEXT NOT NULL,
                PRIMARY KEY (document, id))""",
            """CREATE TRIGGER rule_set_aside AFTER DELETE ON entities
                WHEN old.kind = 'rule' AND EXISTS (SELECT 1 FROM decisions WHERE action IN ('rule', 'departure'))
                BEGIN INSERT OR IGNORE INTO former_rules SELECT number, old.id, old.attributes FROM documents
                WHERE number = old.document; END""",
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


def migrate(
    connection: sqlite3.Connection,
    path: str,
    migrations: Sequence[Migration] = MIGRATIONS,
    then: Callable[[], None] = lambda: None,
) -> None:
    """Bring a new or older store up to date, wholly or not at all. Any other database is left untouched.

    `then` runs after the last migration, in the same transaction.
    """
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
        then()
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {len(migrations)}")
