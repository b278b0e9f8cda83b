"""What the staff's pages fetch once they are shown, so that it costs them nothing."""

from contextlib import suppress
from uuid import UUID

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from knowledge.encoders import ModelsUnavailable
from neuradesk.connectors.models import Person
from neuradesk.core.admin_site import site
from neuradesk.core.http import MemberRequest
from neuradesk.core.models import Member
from neuradesk.llm import choosing
from tickets import similar, suggesting, watching
from tickets.admin.page import worked_ticket
from tickets.models import CannedReply

LISTED = 10


@require_safe
def related(request: MemberRequest, pk: UUID) -> HttpResponse:
    ticket, member = worked_ticket(request, pk), request.member
    context = {"ticket": ticket, "watchers": watching.watchers(ticket)}
    with suppress(ModelsUnavailable):
        alike, passages = similar.solved_like(ticket, member), suggesting.passages_for(ticket, member)
        context |= {
            "similar": [other for other, _similarity in alike],
            "suggestion": suggesting.suggest(passages, alike),
            "may_write": passages and choosing.is_available(ticket.confidential),
        }
    return render(request, "tickets/staff/_related.html", context)


@require_safe
def canned_replies(request: MemberRequest, pk: UUID) -> HttpResponse:
    ticket, query = worked_ticket(request, pk), _query(request)
    found = CannedReply.visible_to(request.member).filter(Q(name__icontains=query) | Q(text__icontains=query))
    replies = [(reply, reply.filled(ticket, request.member)) for reply in found[:LISTED]]
    return render(request, "tickets/staff/_canned.html", {"replies": replies, "query": query})


@require_safe
def colleagues(request: MemberRequest, pk: UUID) -> HttpResponse:
    found = watching.colleagues(worked_ticket(request, pk), _query(request))
    return render(request, "tickets/staff/_colleagues.html", {"colleagues": found})


@require_safe
def people(request: MemberRequest) -> HttpResponse:
    """Options for a picker: logins from the directory or, with `members`, addresses that can sign in."""
    site.has_permission(request)
    query = _query(request)
    named = Q(name__icontains=query)
    if "members" in request.GET:
        members = Member.objects.filter(named | Q(user__email__istartswith=query), is_active=True)
        options = list(members.values_list("user__email", "name").order_by("name", "pk")[:LISTED])
    else:
        persons = Person.objects.filter(named | Q(login__istartswith=query), is_active=True).order_by(
            "name", "pk"
        )
        options = [(p.login, " · ".join(filter(None, [p.name, p.department]))) for p in persons[:LISTED]]
    return render(request, "tickets/staff/_options.html", {"options": options})


def _query(request: MemberRequest) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()[:100]
