"""What an API key may be allowed. A scope narrows its member's rights and never adds to them."""

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from neuradesk.core.errors import Forbidden


class Scope(TextChoices):
    TICKETS_READ = "tickets:read", _("Read tickets, and follow them live")
    TICKETS_WRITE = "tickets:write", _("File and answer tickets")
    KNOWLEDGE_READ = "knowledge:read", _("Search and read articles")
    KNOWLEDGE_WRITE = "knowledge:write", _("Write articles")
    PROPOSALS_READ = "proposals:read", _("Read proposals and drafts")
    PROPOSALS_WRITE = "proposals:write", _("Decide proposals and drafts, but confirm nothing destructive")
    DISCOVERY_READ = "discovery:read", _("Read blueprints, and the files and tickets that they cite")
    DISCOVERY_WRITE = "discovery:write", _("Make, change and delete blueprints")
    PIPELINE_READ = "pipeline:read", _("Read the pipeline's reviews and findings")
    PIPELINE_WRITE = "pipeline:write", _("Start reviews of the pipeline, and decide findings")
    MEMBERS_READ = "members:read", _("Read members and queues")
    MEMBERS_WRITE = "members:write", _("Change members and queues")
    AUDIT_READ = "audit:read", _("Read the audit log")
    INSIGHTS_READ = "insights:read", _("Read figures, runs and evaluations")
    SCIM = "scim", _("Provision members and groups by SCIM")


Scopes = frozenset[str] | None  # None for a person, whom only their role limits.


def require(held: Scopes, needed: str) -> None:
    if held is not None and needed not in held:
        raise Forbidden("insufficient_scope", _("This API key lacks the scope %s.") % needed)
