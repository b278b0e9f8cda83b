"""The facts' tables and triggers. They hold nothing of their own, so no model, export or backup has them.

Any write that bears on a ticket's facts adds a row to `figures_mark` in the same transaction, whatever code
makes it. `figures_block` holds the facts, which `blocks` brings up to date with the marks.
"""

from typing import Any
from zlib import crc32

from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from neuradesk.insights.figures import facts
from tickets.search import schema as triggers
from tickets.search.indexing import is_sqlite

VERSION = 1  # The next `migrate` starts afresh with another version, or another layout.
_LAYOUT = (VERSION, facts.Facts._fields, facts.OUTCOMES, facts.CATEGORIES, facts.CHANNELS, facts.OPERATIONS)
_PREFIX = f"figures_{crc32(repr(_LAYOUT).encode())}"

_MOVES = ", ".join(map(repr, [facts.RESOLVED, facts.REOPENED, *facts.STAFF_CAME]))
_OF_A_TICKET = (
    "number queue_id confidential is_sample category channel status closed_as created_at resolved_at"
)
# By table: the column that names the ticket, the others that are read, and which rows matter.
_WATCHED = {
    "tickets_ticket": ("id", _OF_A_TICKET, "{0}.queue_id IS NOT NULL"),
    "tickets_message": (
        "ticket_id",
        "author_id citations",
        "{0}.author_id IS NULL AND {0}.citations <> '[]'",
    ),
    "tickets_rating": ("ticket_id", "score", "TRUE"),
    "sla_clock": ("ticket_id", "target state stopped_at breached_at", "TRUE"),
    "approvals_proposal": ("subject_id", "operation status simulated", "TRUE"),
    "core_event": ("subject", "kind actor_id", f"{{0}}.kind IN ({_MOVES})"),
}
_MARK = "INSERT INTO figures_mark (organisation, number)"
_MARK_TICKETS = f"{_MARK} SELECT organisation_id, number FROM tickets_ticket"
_TABLES = [
    "CREATE TABLE figures_mark (id {serial}, organisation bigint NOT NULL, number integer NOT NULL)",
    "CREATE INDEX figures_marks ON figures_mark (organisation, number)",
    "CREATE TABLE figures_block (organisation bigint, place integer, version text NOT NULL, "
    "facts {bytes} NOT NULL, PRIMARY KEY (organisation, place))",
    _MARK_TICKETS,
]
_TYPES = {
    "sqlite": {"serial": "integer PRIMARY KEY AUTOINCREMENT", "bytes": "blob"},
    "postgresql": {"serial": "bigserial PRIMARY KEY", "bytes": "bytea"},
}


def install(**signal: Any) -> None:
    """After every `migrate`, since SQLite loses a table's triggers when a migration rebuilds it."""
    wanted = _triggers()
    if wanted.keys() == set(triggers.installed("figures")) or _migrations_remain():
        return
    with transaction.atomic(), connection.cursor() as cursor:
        remove()
        for name, trigger in wanted.items():  # First, since they wait for whoever is writing.
            for statement in triggers.creating(name, *trigger):
                cursor.execute(statement)
        for statement in _TABLES:
            cursor.execute(statement.format(**_TYPES[connection.vendor]))


def remove() -> None:
    """For replacing the whole database. The next `migrate` marks every ticket."""
    triggers.drop("figures", ["figures_mark", "figures_block"])


def before_migrating(plan: Any = (), **signal: Any) -> None:
    """A trigger that names a table or column would stop a migration from rebuilding it."""
    if plan:
        remove()


def _migrations_remain() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _triggers() -> dict[str, tuple[str, str, list[str]]]:
    """By name: the event, any condition, and the statements."""
    differs = "IS NOT" if is_sqlite() else "IS DISTINCT FROM"
    made: dict[str, tuple[str, str, list[str]]] = {}
    for table, (key, columns, matters) in _WATCHED.items():
        changed = " OR ".join(f"OLD.{column} {differs} NEW.{column}" for column in [key, *columns.split()])
        for event, rows in {"insert": ["NEW"], "update": ["OLD", "NEW"], "delete": ["OLD"]}.items():
            condition = " OR ".join(map(matters.format, rows))
            if event == "update":
                condition = f"({condition}) AND ({changed})"
            made[f"{_PREFIX}_{table}_{event}"] = (f"{event} ON {table}", condition, [_mark(key, rows)])
    if not is_sqlite():
        emptying = ["DELETE FROM figures_mark", "DELETE FROM figures_block"]
        made[f"{_PREFIX}_truncate"] = ("TRUNCATE ON tickets_ticket", "", emptying)
    return made


def _mark(key: str, rows: list[str]) -> str:
    if key == "id":
        return f"{_MARK} " + " UNION ".join(f"SELECT {row}.organisation_id, {row}.number" for row in rows)
    return f"{_MARK_TICKETS} WHERE id IN ({', '.join(f'{row}.{key}' for row in rows)})"
