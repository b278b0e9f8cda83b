"""Restoring a backup into an empty installation. Every refusal comes before the first change."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from pydantic import ValidationError

from neuradesk.audit import triggers
from neuradesk.core.models import Organisation
from neuradesk.insights.figures import schema as figures_schema
from neuradesk.operations.backups import archive, files, keys, rows, schema
from neuradesk.operations.backups.archive import FILES, KEYS, MANIFEST, MOCK, ROWS, Entry, Manifest
from neuradesk.runtime import database, process
from tickets.search import schema as search_schema


@dataclass
class Contents:
    """What a first reading of the whole archive found."""

    manifest: Manifest
    tables: dict[str, schema.Table]
    keys: dict[str, str] = field(default_factory=dict)
    clash: str = ""


def restore(path: Path) -> Counter[str]:
    """Returns how many rows and files it put back."""
    contents = _inspect(path)
    keys.refuse_if_overridden(contents.keys)
    with process.claim_data_folder():
        _refuse_if_connected()
        with database.one_at_a_time():
            if not database.has_unfinished_restore():
                _refuse_if_used(contents)
            with _marked_unfinished():
                keys.install(contents.keys)
                triggers.remove()  # Until `migrate`, below.
                search_schema.remove()  # Likewise.
                figures_schema.remove()
                with rows.replacing(schema.tables(schema.applied()).values()):
                    pass  # Whatever an earlier attempt loaded could get in a migration's way.
                schema.move_to(contents.manifest.migrations)
                counts = _load(path, contents)
                call_command("migrate", verbosity=0, skip_checks=True)
        if settings.DATABASE_URL:
            # A command that ran without DATABASE_URL would otherwise find it, and take it for the desk.
            for old in list(settings.DATA_DIR.glob("neuradesk.sqlite3*")):
                old.replace(old.with_name(f"before-postgres-{old.name}"))
    return counts


def _inspect(path: Path) -> Contents:
    entries = archive.read(path)
    manifest = _manifest(next(entries, None))
    contents = Contents(manifest, schema.tables(manifest.migrations))
    for name, columns in manifest.columns.items():
        if name not in contents.tables or set(columns) != set(contents.tables[name].fields):
            raise archive.damaged(f"the table {name!r} does not match its migrations")
    for entry in entries:
        if entry.folder == KEYS and "/" not in entry.name:
            contents.keys[entry.name] = entry.content.read().decode()
        elif entry.folder == FILES and not contents.clash and files.clashes(entry):
            contents.clash = entry.name
    if keys.ESSENTIAL.keys() - contents.keys.keys():
        raise archive.damaged("it has no keys")
    return contents


def _manifest(first: Entry | None) -> Manifest:
    if first is None or first.folder != MANIFEST:
        raise archive.damaged("it has no manifest")
    try:
        manifest = Manifest.model_validate_json(first.content.read())
    except ValidationError:
        raise archive.damaged("its manifest is unreadable") from None
    if manifest.format > archive.FORMAT:
        raise CommandError(
            f"A newer NeuraDesk made this backup (format {manifest.format}). Upgrade this one."
        )
    database.refuse_newer(manifest.migrations, "made this backup")
    return manifest


def _refuse_if_connected() -> None:
    """Processes on other hosts hold no lock here, but each keeps a connection open."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
                "AND usename = session_user AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
            )
            if cursor.fetchone():
                raise CommandError(
                    "NeuraDesk, or another client, is already running on this database. Stop it first."
                )


def _refuse_if_used(contents: Contents) -> None:
    if (
        Organisation._meta.db_table in connection.introspection.table_names()
        and Organisation.objects.exists()
    ):
        raise CommandError(
            "This installation is not empty. Restore into a new NEURADESK_DATA_DIR or a new database."
        )
    if contents.clash:
        raise CommandError(
            f"The file storage is not empty: it holds a different {contents.clash!r}. Use a new one."
        )


@contextmanager
def _marked_unfinished() -> Iterator[None]:
    """While the mark stands no desk starts, so a second restore may safely replace everything."""
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TABLE IF NOT EXISTS {database.RESTORE_MARK} (nothing_here integer)")
    yield
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE {database.RESTORE_MARK}")


def _load(path: Path, contents: Contents) -> Counter[str]:
    counts: Counter[str] = Counter()
    with rows.replacing(contents.tables.values()):
        for entry in archive.read(path):
            if entry.folder == ROWS:
                name = entry.name.partition("/")[0]
                counts[ROWS] += rows.load(
                    contents.tables[name], contents.manifest.columns[name], entry.content.read()
                )
            elif entry.folder == FILES:
                files.store(entry)
                counts[FILES] += 1
            elif entry.folder == MOCK:
                files.give_to_mock(entry)
    return counts
