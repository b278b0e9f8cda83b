"""Groups. They open articles, which every admin can read, and no approval rule names one: no change waits.

The provider sees and changes only the members that it provisioned. Those added by hand stay.
"""

from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from scim2_models import (
    InvalidPathException,
    InvalidValueException,
    PatchOp,
    PatchOperation,
    Reference,
    UniquenessException,
)

from neuradesk.core import events
from neuradesk.core.batching import batched
from neuradesk.core.models import Group, GroupMember
from neuradesk.core.text import checked_text
from neuradesk.scim import filters, schemas
from neuradesk.scim.filters import as_id, folded
from neuradesk.scim.models import PushedGroup, PushedUser
from neuradesk.scim.resources import BY_ID, Resources

BATCH = 500


def _seats_of(scim_id: str) -> Q:
    return Q(member__pushed__scim_id=as_id(scim_id))


class Groups(Resources[PushedGroup, schemas.Group]):
    kind = "Group"
    lookups = {
        **BY_ID,
        "displayname": lambda value: Q(folded_name=folded(value)),
        "members": lambda value: Q(group__in=GroupMember.objects.filter(_seats_of(value)).values("group")),
    }

    def rows(self) -> QuerySet[PushedGroup]:
        return PushedGroup.objects.select_related("group")

    def show(self, row: PushedGroup, members: bool = False) -> schemas.Group:
        ids = _seats(row).order_by("pk").values_list("member__pushed__scim_id", flat=True) if members else ()
        listed = [schemas.GroupMember(value=str(each), ref=Reference(f"Users/{each}")) for each in ids]
        return schemas.Group(**self.identity(row), display_name=row.name, members=listed if members else None)

    def create(self, sent: schemas.Group) -> PushedGroup:
        name = checked_text(sent.display_name or "", limit=160)
        same = Group.objects.filter(name__iexact=name, pushed=None).order_by("pk").first()
        row = PushedGroup(group=same or Group())  # One made by hand keeps its articles and members.
        self._rename(row, sent)
        self._add(row, _ids(sent.members))
        return row

    def replace(self, row: PushedGroup, sent: schemas.Group) -> None:
        self._rename(row, sent)
        self._set(row, _ids(sent.members))

    def patch(self, row: PushedGroup, patch: PatchOp[schemas.Group]) -> None:
        """The library would load and compare every member, so it gets only the other attributes."""
        others = []
        for operation in patch.operations or ():
            target = operation.path.resolve() if operation.path else None
            if target and target.field_name == "members":
                self._patch_members(row, operation, operation.value)
                continue
            if not target and isinstance(operation.value, dict):
                for name in [name for name in operation.value if name.lower().split(":")[-1] == "members"]:
                    self._patch_members(row, operation, operation.value.pop(name))
            others.append(operation)
        group = self.show(row)
        patch.model_copy(update={"operations": others}).patch(group)
        self._rename(row, group)

    def delete(self, row: PushedGroup) -> None:
        """The desk's group stays, since articles and the log refer to it."""
        self._remove(row, _seats(row))
        row.delete()

    def _patch_members(self, row: PushedGroup, operation: PatchOperation[Any], value: Any) -> None:
        path, removes = operation.path, operation.op == "remove"
        target, selection = (path.resolve(), path.value_filter) if path else (None, None)
        if (target and target.sub_field_name) or (selection and not removes):
            raise InvalidPathException(detail=_("A member can only be added or removed."))
        if selection:
            self._remove(row, _seats(row).filter(filters.query(selection, {"value": _seats_of})))
        elif removes and value is not None:
            for batch in batched(_ids(value), BATCH):
                self._remove(row, _seats(row).filter(member__pushed__scim_id__in=batch))
        elif operation.op == "add":
            self._add(row, _ids(value))
        else:
            self._set(row, _ids(value))

    def _rename(self, row: PushedGroup, sent: schemas.Group) -> None:
        before = row.name
        self.label(row, checked_text(sent.display_name or "", limit=160), sent.external_id)
        if row.name != before:
            if Group.objects.filter(name=row.name).exclude(pk=row.group.pk).exists():
                message = _("The desk has another group called %s. Rename that one under Groups.")
                raise UniquenessException(detail=message % row.name)
            row.group.name = row.name
            row.group.save()
            self._record(row)
        row.save()

    def _set(self, row: PushedGroup, wanted: list[UUID]) -> None:
        present = set(_seats(row).values_list("member__pushed__scim_id", flat=True))
        for batch in batched(list(present.difference(wanted)), BATCH):
            self._remove(row, _seats(row).filter(member__pushed__scim_id__in=batch))
        self._add(row, [each for each in wanted if each not in present])

    def _add(self, row: PushedGroup, ids: list[UUID]) -> None:
        for batch in batched(ids, BATCH):
            users = PushedUser.objects.filter(scim_id__in=batch, is_deleted=False)
            found = dict(users.values_list("scim_id", "member"))
            if unknown := [each for each in batch if each not in found]:
                raise InvalidValueException(detail=_("No user here has the id %s.") % unknown[0])
            seated = GroupMember.objects.filter(group=row.group, member__in=found.values())
            already = set(seated.values_list("member", flat=True))
            if added := [found[each] for each in batch if found[each] not in already]:
                GroupMember.objects.bulk_create(GroupMember(group=row.group, member_id=pk) for pk in added)
                self._record(row, added=added)

    def _remove(self, row: PushedGroup, seats: QuerySet[GroupMember]) -> None:
        if removed := sorted(seats.values_list("member", flat=True)):
            seats.delete()
            self._record(row, removed=removed)

    def _record(self, row: PushedGroup, **facts: Any) -> None:
        events.record("group.changed", actor=self.by, group=row.group.pk, **facts)


def _seats(row: PushedGroup) -> QuerySet[GroupMember]:
    return GroupMember.objects.filter(group=row.group, member__pushed__is_deleted=False)


def _ids(members: Any) -> list[UUID]:
    """In order and once each, from a resource's members or from the bare value of a PATCH."""
    entries = members if isinstance(members, list) else [] if members is None else [members]
    try:
        checked = (
            schemas.GroupMember.model_validate(each) if isinstance(each, dict) else each for each in entries
        )
        return list(dict.fromkeys(as_id(each.value) for each in checked))
    except (AttributeError, ValueError) as error:
        raise InvalidValueException(detail=_("Each member must be an object with a value.")) from error
