"""A shortcut through the migrations, since applying them one by one takes over ten times as long."""

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor


def create(empty: BaseDatabaseWrapper) -> None:
    """Make the tables as the migrations would leave them. Then `migrate` has only the triggers to add."""
    executor = MigrationExecutor(empty)
    loader = executor.loader
    executor.recorder.ensure_schema()
    with empty.schema_editor() as editor:  # One transaction.
        for model in loader.project_state().apps.get_models():
            if model._meta.can_migrate(empty) and model._meta.app_label in loader.migrated_apps:
                editor.create_model(model)
        for app, name in loader.graph.nodes:
            executor.recorder.record_applied(app, name)
