import json
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from neuradesk.connectors.kinds import CRMS
from neuradesk.core.encryption import decrypt, encrypt
from neuradesk.core.models import Member
from neuradesk.core.tenancy import TenantModel


class Connection(TenantModel):
    """The organisation's link to an outside system. One of them is the directory, which holds its people."""

    name = models.CharField(_("name"), max_length=80)
    kind = models.CharField(max_length=64)
    is_directory = models.BooleanField(_("directory"), default=False)
    encrypted_settings = models.TextField()
    synced_at = models.DateTimeField(null=True, editable=False)  # When the last sync ended, well or not.
    sync_report = models.JSONField(default=dict, editable=False)  # A `sync_report.Report`, or empty.
    sync_error = models.TextField(blank=True, editable=False)

    class Meta:
        ordering = ["-is_directory", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["organisation"], condition=models.Q(is_directory=True), name="one_directory"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_crm(self) -> bool:
        return self.kind in CRMS

    @property
    def settings(self) -> dict[str, Any]:
        return dict(json.loads(decrypt(self.encrypted_settings)))

    @settings.setter
    def settings(self, values: dict[str, Any]) -> None:
        self.encrypted_settings = encrypt(json.dumps(values))


class Person(TenantModel):
    """Someone in the directory, whether or not they can sign in to the desk."""

    external_id = models.CharField(max_length=200, blank=True, editable=False)
    source = models.ForeignKey(Connection, models.SET_NULL, null=True, editable=False, related_name="+")
    login = models.CharField(_("login"), max_length=200)
    name = models.CharField(_("name"), max_length=160)
    email = models.EmailField(_("email"), blank=True)
    recovery_email = models.EmailField(
        _("recovery address"),
        blank=True,
        help_text=_("Gets the link to a new password when they cannot sign in."),
    )
    directory_recovery_email = models.EmailField(blank=True, editable=False)  # As the last sync found it.
    department = models.CharField(_("department"), max_length=160, blank=True)
    manager = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    privileged = models.BooleanField(
        _("privileged"), default=False, help_text=_("An admin confirms even their own password reset.")
    )
    member = models.OneToOneField(
        Member,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="person",
        verbose_name=_("signs in as"),
        help_text=_("This member may reset this account's password as their own."),
    )
    disabled = models.BooleanField(default=False, editable=False)  # As the last sync found it.
    # Outlasts an admin's unlinking, so that a sync does not link the two again.
    last_member = models.ForeignKey(Member, models.SET_NULL, null=True, editable=False, related_name="+")
    is_active = models.BooleanField(_("active"), default=True)

    class Meta:
        verbose_name_plural = _("people")
        indexes = [models.Index(fields=["organisation", "name"])]
        constraints = [
            models.UniqueConstraint(
                fields=["organisation", "login"],
                condition=models.Q(is_active=True),
                name="one_person_per_login",
                violation_error_message=_("Someone already has this login."),
            )
        ]

    def __str__(self) -> str:
        return f"{self.name} ({self.login})"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.last_member_id = self.member_id or self.last_member_id
        super().save(*args, **kwargs)


class SyncedGroup(TenantModel):
    """A group that the last sync found, under the system's own name. Admins pick from these."""

    connection = models.ForeignKey(Connection, models.CASCADE, related_name="+")
    external_id = models.TextField()
    name = models.CharField(max_length=160)

    def __str__(self) -> str:
        return f"{self.name} ({self.connection})"


class Resource(TenantModel):
    """A system, share or piece of software that people can ask for."""

    slug = models.SlugField(_("short name"), max_length=100)
    name = models.CharField(_("name"), max_length=160)
    aliases = models.JSONField(default=list, blank=True)
    roles = models.JSONField(default=list)
    connection = models.ForeignKey(
        Connection,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("changed through"),
        help_text=_("With none, staff grant and revoke it by hand."),
    )
    groups = models.JSONField(default=dict, blank=True, help_text="The connection's group behind each role.")
    listed = models.BooleanField(_("listed"), default=True, help_text=_("People can ask for it by name."))
    privileged_roles = models.JSONField(default=list, blank=True)
    privileged = models.BooleanField(
        _("privileged"), default=False, help_text=_("A manager alone cannot grant any of its roles.")
    )
    owner = models.ForeignKey(Person, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["organisation", "slug"],
                name="one_resource_per_slug",
                violation_error_message=_("A resource already has this short name."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def is_privileged(self, role: str) -> bool:
        return self.privileged or role in self.privileged_roles
