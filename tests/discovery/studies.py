"""What the tests of studies share."""

from io import BytesIO
from zipfile import ZipFile

import pytest

WORDINGS = [b"Please order a new toner for", b"Please order new toner for", b"Order a new toner for"]
ASKS = b"Subject\n" + b"".join(b"%s printer %d\n" % (WORDINGS[n % 3], n) for n in range(8))
NO_SIGNAL = b"The weather was mild, and the roses did well."


def zipped(files):
    with ZipFile(data := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def sources_in(value):
    if isinstance(value, dict) and "quote" in value:
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from sources_in(each)


def states(blueprint):
    return {file["name"]: file["state"] for file in blueprint["files"]}


@pytest.fixture
def own_storage(settings, tmp_path):
    files = {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": {"location": tmp_path}}
    settings.STORAGES = settings.STORAGES | {"default": files}
