"""Lets staff have a suggested reply written by the language model, with the checks that an answer gets."""

from contextlib import suppress
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from agents import consulting, screening
from knowledge.encoders import ModelsUnavailable
from knowledge.passages import Findings
from neuradesk.core.http import MemberRequest
from neuradesk.llm.client import Errand
from neuradesk.llm.values import NoAnswer
from tickets import suggesting
from tickets.admin.page import worked_ticket
from tickets.models import HiddenFrom, Run


@require_POST
def write_reply(request: MemberRequest, pk: UUID) -> HttpResponse:
    ticket, suggestion = worked_ticket(request, pk), None
    question = suggesting.question_of(ticket)
    ticket.refresh_from_db(fields=["confidential"])  # A private reply makes it so as it is released.
    private = ticket.confidential or HiddenFrom.objects.filter(ticket=ticket).exists()
    errand = Errand(ticket.pk, private, run=Run.latest_of(ticket.pk), step="reply")
    with suppress(NoAnswer, ModelsUnavailable):
        passages = suggesting.passages_for(ticket, request.member)
        if passages and not screening.instructs(question):
            findings = Findings(verdict="suggest", passages=passages)
            draft = consulting.answer(errand, question=question, findings=findings)
            if draft.verdict == "answer":
                suggestion = suggesting.Suggestion(draft.text, draft.citations)
    return render(request, "tickets/staff/_suggestion.html", {"suggestion": suggestion, "by_model": True})
