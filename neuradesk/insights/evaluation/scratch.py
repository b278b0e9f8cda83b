"""A desk that exists only in memory, so that an evaluation needs no real one and changes none."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.utils import ConnectionHandler

from neuradesk.core import tables
from neuradesk.core.organisations import create_organisation
from neuradesk.core.scope import acting_for

IN_MEMORY = {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}


@contextmanager
def scratch_organisation() -> Iterator[None]:
    """For a command's process only: `core.prepared` keeps SQL for the first database that it meets."""
    real = connections[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = ConnectionHandler({DEFAULT_DB_ALIAS: IN_MEMORY})[DEFAULT_DB_ALIAS]
    try:
        tables.create(connections[DEFAULT_DB_ALIAS])
        call_command("migrate", verbosity=0, skip_checks=True)
        with acting_for(create_organisation("evaluation", "Evaluation")):
            yield
    finally:
        connections[DEFAULT_DB_ALIAS] = real
