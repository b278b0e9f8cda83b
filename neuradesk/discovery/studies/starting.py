"""Takes in what a study is to read. Whatever can be refused is refused here, before any job."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from neuradesk import discovery
from neuradesk.core import events
from neuradesk.core.errors import Invalid
from neuradesk.core.models import Member
from neuradesk.core.scope import current_organisation
from neuradesk.core.text import checked_text
from neuradesk.discovery.studies import own_tickets, running
from neuradesk.discovery.studies.models import MAX_NAME, Part, Study
from neuradesk.discovery.values import TICKETS, Assumptions
from neuradesk.documents import readers
from neuradesk.documents.limits import MAX_NAME_CHARACTERS, MAX_ZIP_BYTES, MB
from neuradesk.documents.plain import CONTROL
from neuradesk.documents.readers import File
from neuradesk.documents.types import Failure
from neuradesk.insights.figures import returns
from neuradesk.insights.periods import Period

MAX_FILES = 2_000
SAMPLES = Path(discovery.__file__).with_name("samples")

Files = Iterable[File | Failure]


def uploaded(files: "Sequence[UploadedFile[Any]]", paths: Sequence[str] = ()) -> Iterator[File | Failure]:
    """Django keeps only a file's last name, so a browser sends a folder's `paths` beside them."""
    is_folder = len(paths) == len(files)
    for name, file in zip(paths if is_folder else [file.name or "" for file in files], files, strict=True):
        if not is_folder or readers.is_wanted(name):
            yield from readers.unpack(name, file.read())


def start_with_samples(by: Member) -> Study:
    return start(readers.unpack_path(SAMPLES), None, by, _("Sample files"), has_samples=True)


def start(files: Files, period: Period | None, by: Member | None, name: str = "", **settings: bool) -> Study:
    """If a study of the very same things is unfinished, that one is returned."""
    study = Study(
        organisation=current_organisation(),
        name=checked_text(name, MAX_NAME, required=False),
        assumptions=_assumptions().model_dump(),
        **settings,
    )
    parts = []
    if period:
        study.first_day, study.last_day = period.first, period.last
        own_tickets.check_count(study)
        parts.append(Part(study=study, number=0, name=TICKETS))
    stored: list[Part] = []
    try:
        study.fingerprint = _store(study, files, stored)
        parts += stored
        if not parts:
            raise Invalid("nothing_to_read", _("Choose files, your own tickets, or both."))
        study.name = study.name or _name(parts)
        with transaction.atomic():
            if not (same := Study.objects.filter(fingerprint=study.fingerprint, finished_at=None).first()):
                study.save()
                Part.objects.bulk_create(parts)
                events.record("study.started", actor=by, study=str(study.pk), parts=len(parts))
                running.advance(study)
    except BaseException:
        _discard(stored)
        raise
    if same:
        _discard(stored)
    return same or study


def _store(study: Study, files: Files, parts: list[Part]) -> str:
    """Fills `parts` as it goes, so that the caller can delete their bytes if it stops."""
    fingerprint = sha256(f"{study.first_day} {study.last_day} {study.use_model}".encode())
    names, size = {TICKETS}, 0
    for number, file in enumerate(files, 1):
        data = file.data if isinstance(file, File) else b""
        size += len(data)
        if number > MAX_FILES or size > MAX_ZIP_BYTES:
            message = _("One blueprint can read {files:,} files and {megabytes} MB. Choose fewer.")
            raise Invalid("too_many_files", message.format(files=MAX_FILES, megabytes=MAX_ZIP_BYTES // MB))
        name = _unused(file.source if isinstance(file, File) else file.where, names)
        parts.append(part := Part(organisation=study.organisation, study=study, number=number, name=name))
        fingerprint.update(sha256(name.encode()).digest() + sha256(data).digest())
        if isinstance(file, File):
            default_storage.save(part.key, ContentFile(data))
        else:
            part.state, part.problems = Part.State.FAILED, [asdict(file) | {"where": name}]
    return fingerprint.hexdigest()


def _unused(name: str, taken: set[str]) -> str:
    """A citation names its file, so no two may share a name."""
    free = name = " ".join(CONTROL.sub("", name).split())[-MAX_NAME_CHARACTERS:]
    suffix, copy = PurePosixPath(name).suffix, 1
    while free in taken:
        copy += 1
        free = f"{name.removesuffix(suffix)} ({copy}){suffix}"
    taken.add(free)
    return free


def _name(parts: list[Part]) -> str:
    first, more = _("Our tickets") if parts[0].is_tickets else parts[0].name[-80:], len(parts) - 1
    name = ngettext("%(first)s and %(more)d more file", "%(first)s and %(more)d more files", more)
    return name % {"first": first, "more": more} if more else first


def _assumptions() -> Assumptions:
    ours = returns.assumptions()
    return Assumptions(
        rate=float(ours.hourly_rate), minutes=ours.minutes["unknown"], minutes_by_category=ours.minutes
    )


def _discard(parts: list[Part]) -> None:
    for part in parts:
        default_storage.delete(part.key)
