"""Stored bytes last no longer than the rows that they belong to."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from knowledge.models import Upload
from neuradesk.core.models import Organisation
from neuradesk.core.scope import acting_for
from neuradesk.discovery.studies.models import Part
from neuradesk.mailroom.models import Arrival
from neuradesk.records.models import Export, Import
from tickets.models import Attachment

OWNERS = (Arrival, Attachment, Import, Export, Part)
LIFETIME = timedelta(days=1)  # Of an export, of an upload that nobody starts, and of bytes without a row.
OUR_NAME = re.compile(r"[0-9a-f]{32}|[0-9a-f-]{36}(?:-\d+)?")


def delete_with_row(instance: Arrival | Attachment | Import | Export | Part, **signal: Any) -> None:
    """If the storage is away just then, `delete_strays` finds the file."""
    key = instance.key
    transaction.on_commit(lambda: default_storage.delete(key), robust=True)


def expire() -> None:
    """A sweep."""
    before = timezone.now() - LIFETIME
    Export.across_organisations().filter(finished_at__lt=before).delete()
    Import.across_organisations().filter(options__isnull=True, created_at__lt=before).delete()


def delete_strays() -> None:
    """A sweep. Bytes are stored before their row, so a crash can leave some that nothing refers to."""
    before = timezone.now() - LIFETIME
    for organisation in Organisation.companies():
        with acting_for(organisation):
            for key in _unreferenced(organisation.pk):
                with suppress(FileNotFoundError):
                    # What is older than the organisation was left by another installation.
                    if organisation.created_at < default_storage.get_modified_time(key) < before:
                        default_storage.delete(key)


def _unreferenced(organisation: int) -> Iterator[str]:
    for folder in _listing(str(organisation))[0]:
        prefix = f"{organisation}/{folder}"
        if stored := _keys(prefix):
            known = Attachment.objects.filter(key__startswith=prefix).values_list("key", flat=True)
            yield from stored - set(known)
    if stored := _keys(f"{Arrival.FOLDER}/{organisation}"):
        yield from stored - {each.key for each in Arrival.objects.only("organisation").iterator()}
    uploads = Upload.objects.filter(finished_at=None)
    yield from _keys(f"uploads/{organisation}") - {key for each in uploads for key in each.stored_names()}
    unread = Part.objects.filter(state__in=Part.OPEN)
    for rows in (Import.objects.filter(finished_at=None), Export.objects.filter(error=""), unread):
        yield from _keys(f"{rows.model.FOLDER}/{organisation}") - {each.key for each in rows}


def _keys(folder: str) -> set[str]:
    return {f"{folder}/{name}" for name in _listing(folder)[1] if OUR_NAME.fullmatch(name)}


def _listing(folder: str) -> tuple[list[str], list[str]]:
    try:
        return default_storage.listdir(folder)
    except FileNotFoundError:
        return [], []
