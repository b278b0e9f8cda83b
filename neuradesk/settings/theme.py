"""How django-unfold dresses the admin, so that it and the portal look like one product."""

import re
from typing import Any

from django.templatetags.static import static
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

ADMINS_ONLY = "neuradesk.core.admin_site.is_admin"
ADMINS_AND_HR = "neuradesk.records.pages.base.is_admin_or_hr"
REVIEWERS = "neuradesk.mailroom.review.may_review"
REVENUE_TEAM = "neuradesk.revenue.inbox.pages.is_on_team"
INDIGO = "eef2ff e0e7ff c7d2fe a5b4fc 818cf8 818cf8 4f46e5 4338ca 3730a3 312e81 1e1b4b"
SHADES = ["50", "100", "200", "300", "400", "500", "600", "700", "800", "900", "950"]


def _link(title: Any, icon: str, route: str, **more: Any) -> dict[str, Any]:
    return {"title": title, "icon": icon, "link": reverse_lazy(route), **more}


def _admins(title: Any, icon: str, route: str) -> dict[str, Any]:
    return _link(title, icon, route, permission=ADMINS_ONLY)


def _on_articles(request: Any) -> bool:
    """Upload and Notion lie below its address, and have entries of their own."""
    return bool(re.match(r"/admin/knowledge/article/(?!upload|notion)", request.path))


def _on_data(request: Any) -> bool:
    return bool(request.path.startswith("/admin/data/"))


UNFOLD = {
    "SITE_TITLE": "NeuraDesk",
    "SITE_HEADER": "NeuraDesk",
    "SITE_SUBHEADER": lambda request: request.member.organisation.name,
    "SITE_ICON": lambda request: static("icon.svg"),
    "SITE_FAVICONS": [{"rel": "icon", "href": lambda request: static("icon.svg")}],
    "SHOW_HISTORY": False,
    "STYLES": [lambda request: static("components.css"), lambda request: static("staff.css")],
    "SCRIPTS": [lambda request: static("staff.js")],
    "COLORS": {
        "primary": {shade: f"#{colour}" for shade, colour in zip(SHADES, INDIGO.split(), strict=True)}
    },
    "SIDEBAR": {
        "navigation": [
            {
                "items": [
                    _link(_("Queue"), "inbox", "admin:tickets_ticket_changelist"),
                    _link(_("File for someone"), "add_call", "file-ticket"),
                    _link(_("Mail to review"), "mark_email_unread", "mail-review", permission=REVIEWERS),
                    _link(_("Approvals"), "task_alt", "inbox"),
                    _link(
                        _("Notifications"),
                        "notifications",
                        "notifications",
                        badge="neuradesk.notifications.selectors.badge",
                    ),
                    _link(_("Assignment"), "assignment_ind", "assignment"),
                    _link(_("Outages"), "crisis_alert", "incidents"),
                    _link(_("Unanswered"), "live_help", "unanswered"),
                    _link(_("Ask for help"), "chat", "home", active=False),
                ]
            },
            {
                "title": _("Revenue"),
                "items": [
                    _link(_("Pipeline review"), "rule", "pipeline", permission=REVENUE_TEAM),
                    _link(_("Reviews"), "difference", "pipeline-runs", permission=REVENUE_TEAM),
                    _link(_("Playbook"), "menu_book", "pipeline-playbook", permission=REVENUE_TEAM),
                    _link(_("Schedule"), "event_repeat", "pipeline-schedule", permission=REVENUE_TEAM),
                ],
            },
            {
                "title": _("Insights"),
                "items": [
                    _link(_("Overview"), "monitoring", "overview", permission=ADMINS_ONLY),
                    _admins(_("Weekly report"), "summarize", "weekly-report"),
                    _admins(_("Runs"), "timeline", "runs"),
                    _admins(_("Evaluation"), "fact_check", "evaluation"),
                    _admins(_("Discovery"), "lightbulb", "discovery"),
                ],
            },
            {
                "title": _("Knowledge"),
                "items": [
                    _link(
                        _("Articles"), "article", "admin:knowledge_article_changelist", active=_on_articles
                    ),
                    _link(_("Canned replies"), "quick_phrases", "admin:tickets_cannedreply_changelist"),
                    _link(_("Upload"), "upload", "admin:knowledge_article_upload"),
                    _admins("Notion", "sync", "admin:knowledge_article_notion"),
                ],
            },
            {
                "title": _("People and access"),
                "items": [
                    _admins(_("Members"), "group", "admin:core_member_changelist"),
                    _admins(_("Invite people"), "person_add", "invitations"),
                    _admins(_("Groups"), "groups", "admin:core_group_changelist"),
                    _admins(_("Directory"), "badge", "admin:connectors_person_changelist"),
                    _admins(_("Resources"), "apps", "admin:connectors_resource_changelist"),
                    _admins(_("Connections"), "cable", "connections"),
                    _admins(_("Approval policy"), "policy", "policy"),
                    _admins(_("Two-step sign-in"), "phonelink_lock", "two-step-requirement"),
                ],
            },
            {
                "title": _("How work flows"),
                "items": [
                    _admins(_("Queues"), "move_to_inbox", "admin:core_queue_changelist"),
                    _admins(_("Request types"), "category", "admin:routing_requesttype_changelist"),
                    _admins(_("Routing"), "alt_route", "admin:routing_router_changelist"),
                    _admins(_("Autonomy"), "tune", "autonomy"),
                    _admins(_("Revenue desk"), "handshake", "revenue-desk"),
                    _admins(_("SLAs"), "timer", "admin:sla_policy_changelist"),
                    _admins(_("Calendar"), "calendar_month", "calendar"),
                ],
            },
            {
                "title": _("Integrations"),
                "items": [
                    _admins(_("Mailboxes"), "forward_to_inbox", "mailboxes"),
                    _admins(_("Slack"), "forum", "slack"),
                    _admins(_("Watched channels"), "tag", "slack-channels"),
                    _admins(_("Slack alerts"), "campaign", "slack-alerts"),
                    _admins(_("Single sign-on"), "passkey", "sso-settings"),
                    _admins(_("API keys"), "key", "keys"),
                    _admins(_("Outgoing webhooks"), "webhook", "webhooks"),
                    _admins(_("Provisioning"), "group_add", "provisioning"),
                ],
            },
            {
                "title": _("Organisation"),
                "items": [
                    _admins(_("Get started"), "checklist", "get-started"),
                    _admins(_("Settings"), "settings", "organisation-settings"),
                    _admins(_("Mail"), "mail", "mail"),
                    _admins(_("Language model"), "neurology", "llm"),
                    _link(_("Data"), "database", "exports", permission=ADMINS_AND_HR, active=_on_data),
                    _admins(_("Audit log"), "history", "audit"),
                ],
            },
        ]
    },
}
