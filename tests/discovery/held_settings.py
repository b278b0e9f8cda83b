"""A desk that notes each file that it begins to read, and waits on some until a test lets it go on."""

import time
from pathlib import Path

from django.apps import AppConfig

from neuradesk.settings import *  # noqa: F403
from neuradesk.settings import INSTALLED_APPS


class Holding(AppConfig):
    name, label = __name__, "holding"

    def ready(self):
        from neuradesk.discovery import reading

        read = reading.read

        def held(name, data):
            with Path("begun.txt").open("a") as begun:
                print(name, file=begun)
            while name.startswith("slow") and Path("hold").exists():
                time.sleep(0.05)
            return read(name, data)

        reading.read = held


INSTALLED_APPS = [*INSTALLED_APPS, f"{__name__}.Holding"]
