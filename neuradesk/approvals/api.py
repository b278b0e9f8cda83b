"""REST: proposals, with a ticket or without."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from neuradesk.approvals import followups, gate, selectors, shapes
from neuradesk.approvals.models import Proposal
from neuradesk.approvals.wire import proposal_json
from neuradesk.connectors.operations import CATALOGUE
from neuradesk.core.api import ApiRequest, Shape, Text, validated
from neuradesk.core.paging import Page, PageQuery, page_of


class EditBody(Shape):
    arguments = serializers.DictField(help_text="Those to change. Null removes one.")


class RejectBody(Shape):
    reason_code = serializers.ChoiceField(Proposal.Reason.values)
    reason = Text(default="", allow_null=True)


class CancelBody(Shape):
    reason = Text(default="", allow_null=True)


class ProposalFilter(PageQuery):
    operation = serializers.ChoiceField(list(CATALOGUE), required=False)


class ProposalsView(APIView):
    area = "proposals"

    @extend_schema(parameters=[ProposalFilter], responses=page_of(shapes.Proposal))
    def get(self, request: ApiRequest) -> Response:
        """List the proposals that wait for the caller's decision, oldest first."""
        page = Page(request, ProposalFilter)
        waiting = page.of(selectors.inbox(request.member).filter(**page.filters), ["created_at", "pk"])
        selectors.load_plans(waiting)
        return page.answer([proposal_json(proposal, request.member) for proposal in waiting])


class ProposalView(APIView):
    area = "proposals"

    @extend_schema(responses=shapes.Proposal)
    def get(self, request: ApiRequest, pk: UUID) -> Response:
        """Read a proposal."""
        return Response(proposal_json(selectors.get_proposal(request.member, pk), request.member))


class ConfirmView(APIView):
    area = "proposals"

    @extend_schema(request=None, responses=shapes.Proposal)
    def post(self, request: ApiRequest, pk: UUID) -> Response:
        """Confirm a proposal.

        It stays `pending` if someone else must confirm too. Refusals are `not_an_approver`,
        `reauthentication_required`, `web_confirmation_required` for a deletion, and `sign_in_required` for a
        key and anything destructive.
        """
        proposal = selectors.get_proposal(request.member, pk)
        gate.confirm(proposal, gate.Confirmation.over_api(request.member, request.signed_in_at))
        return _as_it_stands(request, pk)


class CancelView(APIView):
    area = "proposals"

    @extend_schema(request=CancelBody, responses=shapes.Proposal)
    def post(self, request: ApiRequest, pk: UUID) -> Response:
        """Stop a proposal that is waiting or scheduled."""
        proposal = selectors.get_proposal(request.member, pk)
        gate.cancel(proposal, request.member, validated(CancelBody, request.data)["reason"] or "")
        return _as_it_stands(request, pk)


class EditView(APIView):
    area = "proposals"

    @extend_schema(request=EditBody, responses=shapes.Proposal)
    def post(self, request: ApiRequest, pk: UUID) -> Response:
        """Replace a proposal with one that has other arguments.

        The answer is the new one, which is still to be confirmed. An edit may set `resource`, `role`,
        `start_date`, `end_date`, `like`, `minutes`, `until` or `run_at`, as its operation allows, and a
        plan's `steps` as a list of their keys. Times are ISO 8601 with an offset, within two years. A CRM
        task takes `subject`, `description` and `due_date`, and a deal's update takes `after`.
        """
        proposal = selectors.get_proposal(request.member, pk)
        edited = followups.edit(proposal, request.member, validated(EditBody, request.data)["arguments"])
        return Response(proposal_json(edited, request.member))


class RejectView(APIView):
    area = "proposals"

    @extend_schema(request=RejectBody, responses=shapes.Proposal)
    def post(self, request: ApiRequest, pk: UUID) -> Response:
        """Turn a proposal down, as its approver."""
        proposal, body = selectors.get_proposal(request.member, pk), validated(RejectBody, request.data)
        gate.reject(proposal, request.member, body["reason_code"], body["reason"] or "")
        return _as_it_stands(request, pk)


class UndoView(APIView):
    area = "proposals"

    @extend_schema(request=None, responses=shapes.Proposal)
    def post(self, request: ApiRequest, pk: UUID) -> Response:
        """Propose to undo a change that was made."""
        undoing = followups.undo(selectors.get_proposal(request.member, pk), request.member)
        return Response(proposal_json(undoing, request.member))


class ResumeView(APIView):
    area = "proposals"

    @extend_schema(request=None, responses=shapes.Proposal)
    def post(self, request: ApiRequest, pk: UUID) -> Response:
        """Propose what is left of a plan that failed."""
        rest = followups.resume(selectors.get_proposal(request.member, pk), request.member)
        return Response(proposal_json(rest, request.member))


def _as_it_stands(request: ApiRequest, pk: UUID) -> Response:
    """For someone who has just decided it, and may for that very reason see it no longer."""
    return Response(proposal_json(Proposal.objects.get(pk=pk), request.member))
