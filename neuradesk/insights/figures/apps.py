from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class FiguresConfig(AppConfig):
    name = "neuradesk.insights.figures"

    def ready(self) -> None:
        from neuradesk.insights.figures import schema

        pre_migrate.connect(schema.before_migrating, sender=self)
        post_migrate.connect(schema.install, sender=self)
