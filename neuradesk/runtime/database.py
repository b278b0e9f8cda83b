"""Getting the database ready, however many processes start at once."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from neuradesk.core import tables
from neuradesk.runtime.models import Installation

WAIT_SECONDS = 60
MIGRATION_LOCK = 0x4E44  # Any number, as long as every process uses it.
RESTORE_MARK = "neuradesk_unfinished_restore"  # A table that exists from a restore's start to its end.


def prepare(report: Callable[[str], None]) -> None:
    _wait(report)
    with one_at_a_time():
        if pending_migrations():
            report("Setting up the database...")
            if not is_set_up():
                tables.create(connection)
            call_command("migrate", verbosity=0, skip_checks=True)
        else:  # The triggers: a kill may have come before them, and a release may change them alone.
            emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
        Installation.objects.get_or_create(pk=1, defaults={"key_check": key_check()})
        check_keys()


def is_set_up() -> bool:
    if not settings.DATABASE_URL and not Path(connection.settings_dict["NAME"]).exists():
        return False  # Asking SQLite would make the file.
    return bool(connection.introspection.table_names())


def pending_migrations() -> int:
    """Raises if the database is not one that migrating would make usable."""
    refuse_unfinished_restore()
    executor = MigrationExecutor(connection)
    refuse_newer(executor.loader.applied_migrations, "has used this database")
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def refuse_newer(migrations: Iterable[tuple[str, str]], deed: str) -> None:
    if unknown := set(migrations) - set(MigrationLoader(None).disk_migrations):
        name = ".".join(min(unknown))
        raise CommandError(f"A newer NeuraDesk {deed} (migration {name}). Upgrade this one.")


def has_unfinished_restore() -> bool:
    return RESTORE_MARK in connection.introspection.table_names()


def refuse_unfinished_restore() -> None:
    if has_unfinished_restore():
        raise CommandError("A restore into this database has not finished. Run `neuradesk restore` again.")


def key_check() -> str:
    return sha256(f"key check {settings.SECRET_KEY} {settings.ENCRYPTION_KEY}".encode()).hexdigest()


def check_keys() -> None:
    """With keys of its own, a process would refuse others' sign-ins and store secrets they cannot read."""
    if Installation.objects.exclude(key_check=key_check()).exists():
        raise CommandError(
            f"This database was set up with other keys than those in {settings.KEYS_DIR}. Copy that folder "
            "from the first host or a backup, or set NEURADESK_SIGNING_KEY and NEURADESK_ENCRYPTION_KEY."
        )


def _wait(report: Callable[[str], None]) -> None:
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            return connection.ensure_connection()
        except OperationalError as error:
            if not settings.DATABASE_URL or time.monotonic() > deadline:
                raise CommandError(f"Cannot open the database ({error}). Run `neuradesk doctor`.") from None
            report("Waiting for the database...")


@contextmanager
def one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrating.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
