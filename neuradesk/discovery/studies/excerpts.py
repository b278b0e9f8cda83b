"""Keeps what a part said, in runs short enough to load one for a citation."""

from collections.abc import Iterable

from django.db import transaction

from neuradesk.discovery.figures import digest
from neuradesk.discovery.studies.models import Excerpt, Part, Study
from neuradesk.discovery.values import Parsed
from neuradesk.documents.locators import Locator

PASSAGES_IN_A_RUN = 500


def store(part: Part, parsed: Parsed) -> None:
    """A transaction for each run, so that a large file keeps nobody waiting for the database."""
    part.excerpts.all().delete()
    for start in range(0, len(parsed.passages), PASSAGES_IN_A_RUN):
        run = parsed.model_copy(update={"passages": parsed.passages[start : start + PASSAGES_IN_A_RUN]})
        places = " ".join(_place(passage.locator) for passage in run.passages)
        with transaction.atomic():
            if not Part.objects.select_for_update().filter(pk=part.pk).values("pk"):
                return  # Deleted or withdrawn meanwhile.
            Excerpt.objects.create(part=part, places=places, parsed=run.model_dump(mode="json"))


def whole(part: Part) -> Parsed:
    return _joined(part.name, part.excerpts.order_by("pk").iterator(10))


def around(study: Study, file: str, locator: Locator) -> Parsed:
    """The run that holds the locator. It has no passages if none does."""
    runs = Excerpt.objects.filter(part__study=study, part__name=file, places__contains=_place(locator))
    return _joined(file, runs.order_by("pk"))


def _place(locator: Locator) -> str:
    return digest(locator.model_dump_json(exclude={"part"}))


def _joined(file: str, excerpts: Iterable[Excerpt]) -> Parsed:
    runs = [Parsed.model_validate(each.parsed) for each in excerpts]
    first = runs[0] if runs else Parsed(file=file, shape="records", passages=[])
    return first.model_copy(update={"passages": [passage for run in runs for passage in run.passages]})
