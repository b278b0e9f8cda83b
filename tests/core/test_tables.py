from contextlib import closing

from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from neuradesk.audit import triggers
from neuradesk.core import tables
from neuradesk.insights.figures import schema as figures
from neuradesk.runtime import database as starting
from tests import servers
from tickets.search import schema as search


def shape(database, table):
    with database.cursor() as cursor:
        columns = database.introspection.get_table_description(cursor, table)
        constraints = database.introspection.get_constraints(cursor, table).values()
    parts = ("columns", "primary_key", "unique", "foreign_key", "check", "index")
    return (
        sorted((each.name, each.type_code, each.display_size, each.null_ok) for each in columns),
        {str([each[part] for part in parts]) for each in constraints},
    )


def test_the_shortcut_makes_what_the_migrations_make(db, tmp_path, settings):
    name = str(tmp_path / "new.sqlite3")
    if connection.vendor == "postgresql":
        name = servers.new_database(settings.DATABASE_URL).rpartition("/")[2]
    options = {key: value for key, value in connection.settings_dict["OPTIONS"].items() if key != "pool"}
    migrated = connections["default"]
    expected = {table: shape(migrated, table) for table in migrated.introspection.django_table_names()}
    with closing(type(migrated)(migrated.settings_dict | {"NAME": name, "OPTIONS": options})) as new:
        connections["default"] = new
        try:
            tables.create(new)
            executor = MigrationExecutor(new)
            assert executor.migration_plan(executor.loader.graph.leaf_nodes()) == []
            assert {table: shape(new, table) for table in expected} == expected
        finally:
            connections["default"] = migrated


def test_no_migration_of_ours_does_what_the_shortcut_would_skip():
    """Rows or SQL that a new database needs belong in a `post_migrate` handler."""
    migrations = MigrationLoader(None).disk_migrations.values()
    ours = [each for each in migrations if not each.__module__.startswith(("django.", "allauth."))]
    steps = [step for each in ours for step in each.operations]
    assert steps
    assert [step for step in steps if type(step).__name__.startswith("Run") and not step.elidable] == []


def test_the_next_start_adds_the_triggers_that_a_kill_left_out(transactional_db):
    for part in (triggers, search, figures):
        part.remove()
    starting.prepare(print)
    assert triggers.are_installed()
    assert {"search_entry", "figures_mark"} <= set(connection.introspection.table_names())
