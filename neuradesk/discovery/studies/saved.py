"""Reading and changing a saved blueprint."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from neuradesk.core import events
from neuradesk.core.errors import Conflict, Invalid
from neuradesk.core.models import Member
from neuradesk.core.text import checked_text
from neuradesk.discovery import returns
from neuradesk.discovery.studies.models import MAX_NAME, Part, Study
from neuradesk.discovery.values import Blueprint

Edits = Mapping[str, Mapping[Any, float | None]]  # By opportunity and input. None puts the first value back.


def get(member: Member, pk: UUID) -> Study:
    return get_object_or_404(Study.visible_to(member), pk=pk)


def blueprint_of(study: Study) -> Blueprint:
    """With its edits. An opportunity that went with a withdrawn ticket leaves its edits unused."""
    if study.blueprint is None:
        raise Conflict("not_ready", study.error or _("This blueprint is still being made."))
    made = Blueprint.model_validate(study.blueprint)
    return returns.override(made, {each.key: study.edits.get(each.key, {}) for each in made.opportunities})


@transaction.atomic
def edit(study: Study, edits: Edits, by: Member) -> None:
    if (held := Study.objects.select_for_update(no_key=True).filter(pk=study.pk).first()) is None:
        raise Http404
    try:  # Only to check the names and values.
        returns.override(blueprint_of(held), {k: {n: v or 0 for n, v in e.items()} for k, e in edits.items()})
    except ValueError as error:
        raise Invalid("invalid_input", ascii(error.args[0])[1:-1]) from None
    for key, values in edits.items():
        held.edits[key] = {n: v for n, v in {**held.edits.get(key, {}), **values}.items() if v is not None}
    held.save(update_fields=["edits"])
    study.refresh_from_db()
    events.record("study.edited", actor=by, study=str(study.pk))


@transaction.atomic
def rename(study: Study, name: str, by: Member) -> None:
    study.name = checked_text(name, MAX_NAME)
    Study.objects.filter(pk=study.pk).update(name=study.name)
    events.record("study.renamed", actor=by, study=str(study.pk))


@transaction.atomic
def delete(pk: UUID, by: Member | None) -> None:
    """With all that it read. One that is running stops."""
    if Study.objects.select_for_update().filter(pk=pk).values("pk"):
        list(Part.objects.select_for_update().filter(study=pk).values("pk"))  # A job may be adding to one.
        Study.objects.filter(pk=pk).delete()
        events.record("study.deleted", actor=by, study=str(pk))


def delete_made_before(moment: datetime) -> None:
    for pk in list(Study.objects.filter(created_at__lt=moment).values_list("pk", flat=True)):
        delete(pk, None)
