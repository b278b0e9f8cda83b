"""The index's tables and triggers. They hold nothing of their own, so no model, migration or backup has them.

`search_entry` has a row for each ticket. Any write that bears on it empties its `words` in the same
transaction, and `indexing` fills them in again. `search_removal` has rows while erased words may linger in
the pages of the inverted index.
"""

from typing import Any

from django.db import connection, transaction

from tickets.search.indexing import SPAN, catch_up, is_sqlite

VERSION = 1  # The next `migrate` rebuilds an index of another version.

_WATCHED = {
    "tickets_ticket": ["number", "requester_id", "intent", "text"],
    "tickets_message": ["ticket_id", "author_id", "internal", "for_hr", "held", "citations", "text"],
    "tickets_attachment": ["ticket_id", "message_id", "name", "text"],
}
_ID = f"{{0}}.organisation_id * {SPAN} + {{0}}.number"
_EMPTY = "UPDATE search_entry SET words = NULL, revision = revision + 1"
_REMOVED = "INSERT INTO search_removal VALUES (1)"

_TABLES = [
    "CREATE TABLE search_entry (id {integer} PRIMARY KEY, ticket {uuid} NOT NULL UNIQUE, "
    "revision integer NOT NULL DEFAULT 0, words text)",
    "CREATE INDEX search_waiting ON search_entry (id) WHERE words IS NULL",
    "CREATE TABLE search_removal (one integer)",
    f"INSERT INTO search_entry (id, ticket) SELECT {_ID.format('t')}, t.id FROM tickets_ticket t",
]
_FORGET = (
    "INSERT INTO search_words (search_words, rowid, words) "
    "SELECT 'delete', OLD.id, OLD.words WHERE OLD.words IS NOT NULL;"
)
_INVERTED_INDEX = {
    "sqlite": [
        "CREATE VIRTUAL TABLE search_words "
        "USING fts5(words, content='', tokenize=ascii, detail=none, columnsize=0)",
        f"CREATE TRIGGER search_entry_deleted AFTER DELETE ON search_entry BEGIN {_FORGET} END",
        f"""CREATE TRIGGER search_entry_changed AFTER UPDATE ON search_entry BEGIN {_FORGET}
        INSERT INTO search_words (rowid, words) SELECT NEW.id, NEW.words WHERE NEW.words IS NOT NULL; END""",
    ],
    "postgresql": [
        # Priced so that the planner never prefers calling it on every row to reading the index.
        """CREATE FUNCTION search_vector(words text) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE COST 5000
        AS $$ BEGIN RETURN array_to_tsvector(string_to_array(btrim(words), ' ')); END $$""",
        # Every search reads the whole pending list, whichever organisation filled it.
        """CREATE INDEX search_words ON search_entry USING gin (search_vector(words))
        WITH (gin_pending_list_limit = 512) WHERE words IS NOT NULL""",
        # Statistics would keep samples of the words.
        "ALTER INDEX search_words ALTER 1 SET STATISTICS 0",
        "ALTER TABLE search_entry ALTER words SET STATISTICS 0",
    ],
}


def install(**signal: Any) -> None:
    """After every `migrate`, since SQLite loses a table's triggers when a migration rebuilds it."""
    triggers = _triggers()
    if not _has_columns() or triggers.keys() <= set(installed("search")):
        return
    types = {"integer": "integer", "uuid": "text"} if is_sqlite() else {"integer": "bigint", "uuid": "uuid"}
    with transaction.atomic(), connection.cursor() as cursor:
        remove()
        for name, trigger in triggers.items():  # First, since they wait for whoever is writing.
            for statement in creating(name, *trigger):
                cursor.execute(statement)
        for statement in [*(table.format(**types) for table in _TABLES), *_INVERTED_INDEX[connection.vendor]]:
            cursor.execute(statement)
    catch_up()


def remove() -> None:
    """For replacing the whole database. The next `migrate` builds the index again."""
    drop("search", ["search_entry", "search_removal", "search_words"])


def drop(prefix: str, tables: list[str]) -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        for name in installed(prefix):
            cursor.execute(f"DROP TRIGGER {name}" if is_sqlite() else f"DROP FUNCTION {name} CASCADE")
        for table in tables:
            cursor.execute(f"DROP TABLE IF EXISTS {table}")


def _triggers() -> dict[str, tuple[str, str, list[str]]]:
    """By name: the event, any condition, and the statements."""
    differs = "IS NOT" if is_sqlite() else "IS DISTINCT FROM"
    triggers: dict[str, tuple[str, str, list[str]]] = {}
    for table, columns in _WATCHED.items():
        if table == "tickets_ticket":
            insert = f"INSERT INTO search_entry (id, ticket) VALUES ({_ID.format('NEW')}, NEW.id)"
            update = f"{_EMPTY}, id = {_ID.format('NEW')} WHERE ticket = NEW.id"
            delete = "DELETE FROM search_entry WHERE ticket = OLD.id"
        else:
            insert, update, delete = (
                f"{_EMPTY} WHERE ticket IN ({tickets})"
                for tickets in ("NEW.ticket_id", "OLD.ticket_id, NEW.ticket_id", "OLD.ticket_id")
            )
        changed = " OR ".join(f"OLD.{column} {differs} NEW.{column}" for column in columns)
        rewritten = " OR ".join(
            f"OLD.{column} NOT IN ('', NEW.{column})" for column in columns if column in ("name", "text")
        )
        name = f"search_{VERSION}_{table}"
        triggers |= {
            f"{name}_insert": (f"INSERT ON {table}", "", [insert]),
            f"{name}_update": (f"UPDATE ON {table}", changed, [update]),
            f"{name}_erase": (f"UPDATE ON {table}", rewritten, [_REMOVED]),
            f"{name}_delete": (f"DELETE ON {table}", "", [delete, _REMOVED]),
        }
    if not is_sqlite():
        emptying = ["DELETE FROM search_entry", _REMOVED]
        triggers[f"search_{VERSION}_truncate"] = ("TRUNCATE ON tickets_ticket", "", emptying)
    return triggers


def creating(name: str, event: str, condition: str, statements: list[str]) -> list[str]:
    each = "STATEMENT" if event.startswith("TRUNCATE") else "ROW"
    head = f"CREATE TRIGGER {name} AFTER {event} FOR EACH {each} {condition and f'WHEN ({condition})'}"
    body = "; ".join(statements)
    if is_sqlite():
        return [f"{head} BEGIN {body}; END"]
    return [
        f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {body}; RETURN NULL; END $$",
        f"{head} EXECUTE FUNCTION {name}()",
    ]


def installed(prefix: str) -> list[str]:
    listing = (
        f"SELECT name FROM sqlite_master WHERE type = 'trigger' AND name GLOB '{prefix}_*'"
        if is_sqlite()
        else f"SELECT proname FROM pg_proc WHERE proname ~ '^{prefix}_([0-9]|vector$)' "
        "AND pronamespace = current_schema()::regnamespace"
    )
    with connection.cursor() as cursor:
        cursor.execute(listing)
        return [name for (name,) in cursor.fetchall()]


def _has_columns() -> bool:
    """Not yet, if `migrate` was told to stop early."""
    tables, describe = connection.introspection.table_names(), connection.introspection.get_table_description
    with connection.cursor() as cursor:
        return all(
            table in tables and set(columns) <= {column.name for column in describe(cursor, table)}
            for table, columns in _WATCHED.items()
        )
