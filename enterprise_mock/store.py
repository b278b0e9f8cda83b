"""One tenant's people, CRM records, changes and remembered answers, in SQLite.

Calls are synchronous and run on the event loop, so two transactions never interleave.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from .company import Json, Person, sample_records
from .errors import Refusal

# In WAL mode, NORMAL survives a killed process without waiting for the disk on each call.
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS people (login TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS changes (id INTEGER PRIMARY KEY, change TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS crm (kind TEXT, id TEXT, record TEXT NOT NULL, PRIMARY KEY (kind, id));
CREATE TABLE IF NOT EXISTS incidents (id INTEGER PRIMARY KEY, reporter TEXT, severity TEXT, description TEXT);
CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, answer TEXT NOT NULL);
"""


class Store:
    def __init__(self, path: Path, seed: Iterable[Person]) -> None:
        self._db = sqlite3.connect(path, isolation_level=None)
        self._db.executescript(_SCHEMA)
        with self.transaction():
            # A marker rather than an empty table, so that deleted people never come back.
            if self._db.execute("PRAGMA user_version").fetchone() == (0,):
                for person in seed:
                    self.save(person)
                for kind, record in sample_records(datetime.now(UTC).date()):
                    self.save_record(kind, record)
                self._db.execute("PRAGMA user_version = 1")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def people(self) -> list[Person]:
        rows = self._db.execute("SELECT record FROM people ORDER BY login")
        return [Person(**json.loads(record)) for (record,) in rows]

    def person(self, login: str) -> Person:
        row = self._db.execute("SELECT record FROM people WHERE login = ?", (login,)).fetchone()
        if row is None:
            raise Refusal(404, "unknown_user", f"There is no user {login!r}.")
        return Person(**json.loads(row[0]))

    def save(self, person: Person) -> None:
        self._db.execute("REPLACE INTO people VALUES (?, ?)", (person.user_id, json.dumps(vars(person))))

    def delete(self, person: Person) -> None:
        self._db.execute("DELETE FROM people WHERE login = ?", (person.user_id,))

    def add_incident(self, reporter: str, severity: str, description: str) -> str:
        row = (reporter, severity, description)
        number = self._db.execute("INSERT INTO incidents VALUES (NULL, ?, ?, ?)", row).lastrowid
        return f"INC-{number:04}"

    def records(self, kind: str) -> list[Json]:
        rows = self._db.execute("SELECT record FROM crm WHERE kind = ? ORDER BY id", (kind,))
        return [json.loads(record) for (record,) in rows]

    def record(self, kind: str, record_id: str) -> Json:
        row = self._db.execute(
            "SELECT record FROM crm WHERE kind = ? AND id = ?", (kind, record_id)
        ).fetchone()
        if row is None:
            raise Refusal(404, f"unknown_{kind}", f"There is no {kind} {record_id!r}.")
        return dict(json.loads(row[0]))

    def save_record(self, kind: str, record: Json) -> None:
        self._db.execute("REPLACE INTO crm VALUES (?, ?, ?)", (kind, record["id"], json.dumps(record)))

    def add_change(self, change: Json) -> None:
        self._db.execute("INSERT INTO changes VALUES (NULL, ?)", (json.dumps(change),))

    def changes(self) -> list[Json]:
        return [
            json.loads(change) for (change,) in self._db.execute("SELECT change FROM changes ORDER BY id")
        ]

    def remember(self, key: str, fingerprint: str, answer: Json) -> None:
        self._db.execute("INSERT INTO answers VALUES (?, ?, ?)", (key, fingerprint, json.dumps(answer)))

    def recall(self, key: str, fingerprint: str) -> Json | None:
        row = self._db.execute("SELECT fingerprint, answer FROM answers WHERE key = ?", (key,)).fetchone()
        if row is None:
            return None
        if row[0] != fingerprint:
            raise Refusal(409, "idempotency_conflict", "This Idempotency-Key was used for a different call.")
        answer: Json = json.loads(row[1])
        return answer
