"""REST: reply drafts."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from agents.autonomy import drafts
from agents.autonomy.models import Intention
from knowledge.access import Access
from knowledge.shapes import Passage
from neuradesk.approvals.api import RejectBody
from neuradesk.approvals.gate import Confirmation
from neuradesk.approvals.models import Proposal
from neuradesk.core.api import ApiRequest, Shape, Text, validated
from neuradesk.core.models import Member
from neuradesk.core.paging import Page, PageQuery, page_of
from tickets.wire import Json


class DraftEdit(Shape):
    text = Text()


class Draft(Shape):
    id = serializers.UUIDField()
    ticket_id = serializers.UUIDField()
    number = serializers.IntegerField(help_text="The ticket's.")
    category = serializers.CharField()
    kind = serializers.ChoiceField(Intention.Act.values)
    text = serializers.CharField()
    citations = Passage(many=True)
    status = serializers.ChoiceField(
        Proposal.Status.values, help_text="Its proposal's: `executed` once sent."
    )
    edit_distance = serializers.IntegerField(allow_null=True)
    reason_code = serializers.ChoiceField(Proposal.Reason.values, allow_null=True)
    created_at = serializers.DateTimeField()


class PendingView(APIView):
    area = "proposals"

    @extend_schema(parameters=[PageQuery], responses=page_of(Draft))
    def get(self, request: ApiRequest) -> Response:
        """List the drafted replies that wait on the tickets that the caller works."""
        page = Page(request)
        waiting = page.of(drafts.pending(request.member), ["ticket__number"])  # A ticket has one at most.
        access = Access(
            request.member, [passage["article"] for each in waiting for passage in each.citations]
        )
        return page.answer([draft_json(draft, request.member, access) for draft in waiting])


class ApproveView(APIView):
    area = "proposals"

    @extend_schema(request=None, responses=Draft)
    def post(self, request: ApiRequest, pk: UUID) -> Response:
        """Send a draft as it is."""
        drafts.approve(drafts.get_draft(request.member, pk), _confirmation(request))
        return _as_it_stands(request, pk)


class EditView(APIView):
    area = "proposals"

    @extend_schema(request=DraftEdit, responses=Draft)
    def post(self, request: ApiRequest, pk: UUID) -> Response:
        """Send a draft as edited."""
        draft = drafts.get_draft(request.member, pk)
        drafts.approve(draft, _confirmation(request), validated(DraftEdit, request.data)["text"])
        return _as_it_stands(request, pk)


class RejectView(APIView):
    area = "proposals"

    @extend_schema(request=RejectBody, responses=Draft)
    def post(self, request: ApiRequest, pk: UUID) -> Response:
        """Turn a draft down."""
        draft = drafts.get_draft(request.member, pk)
        drafts.reject(draft, request.member, validated(RejectBody, request.data)["reason_code"])
        return _as_it_stands(request, pk)


def draft_json(draft: Intention, reader: Member, access: Access | None = None) -> Json:
    assert draft.proposal is not None
    text, citations = drafts.words_for(draft, reader, access)
    return {
        "id": str(draft.pk),
        "ticket_id": str(draft.ticket_id),
        "number": draft.ticket.number,
        "category": draft.category,
        "kind": draft.act,
        "text": text,
        "citations": citations,
        "status": draft.proposal.status,
        "edit_distance": draft.edit_distance,
        "reason_code": draft.proposal.reason_code or None,
        "created_at": draft.created_at.isoformat(),
    }


def _confirmation(request: ApiRequest) -> Confirmation:
    return Confirmation.over_api(request.member, request.signed_in_at)


def _as_it_stands(request: ApiRequest, pk: UUID) -> Response:
    return Response(draft_json(drafts.get_draft(request.member, pk), request.member))
