"""REST: reviews and findings, for the revenue team."""

from typing import Any
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.response import Response
from rest_framework.views import APIView

from neuradesk.approvals.gate import Confirmation
from neuradesk.approvals.models import Proposal
from neuradesk.core import revenue
from neuradesk.core.api import ApiRequest, Exact, Text, validated
from neuradesk.core.errors import Invalid
from neuradesk.core.paging import Page, PageQuery, page_of
from neuradesk.core.uploads import TooMuch, declares_more_than
from neuradesk.revenue import deciding, runs, selectors
from neuradesk.revenue.inbox import listing, shapes, showing, starting
from neuradesk.revenue.inbox.shapes import PipelineFinding, PipelineFindingInFull, PipelineRun
from neuradesk.revenue.rules.values import Action, Code


class NewPipelineRun(Exact):
    new = serializers.FileField(required=False, help_text="The snapshot: CSV or XLSX.")
    old = serializers.FileField(required=False, help_text="Without it, the last review's snapshot.")
    from_crm = serializers.BooleanField(default=False, help_text="Read the connected CRM instead.")
    as_of = serializers.DateField(required=False)
    dates = serializers.ChoiceField([value for value, _label in starting.DATES], required=False)
    decimal = serializers.ChoiceField([value for value, _label in starting.DECIMALS], required=False)
    currency = serializers.CharField(required=False, max_length=16)


class FindingsQuery(PageQuery):
    state = serializers.ChoiceField(list(listing.TABS), default="open")
    code = serializers.ChoiceField([code.value for code in Code], required=False)
    owner = serializers.CharField(required=False, max_length=listing.LONGEST_FILTER)
    q = serializers.CharField(required=False, allow_blank=True, max_length=listing.LONGEST_FILTER)


class FindingDecision(Exact):
    version = Text(help_text="The finding's `version`, as it was read.")


class FindingEdit(FindingDecision):
    action = serializers.ChoiceField([action.value for action in Action])
    text = Text(default="", help_text="An update's new value, or a nudge's message.")


class FindingRejection(FindingDecision):
    reason_code = serializers.ChoiceField(Proposal.Reason.choices)
    note = Text(default="")


class _ForTeam(APIView):
    area = "pipeline"

    def initial(self, request: Any, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if not revenue.is_on_team(request.member):
            raise Http404


class RunsView(_ForTeam):
    parser_classes = [MultiPartParser, JSONParser]

    @extend_schema(parameters=[PageQuery], responses=page_of(PipelineRun))
    def get(self, request: ApiRequest) -> Response:
        """List the pipeline's reviews, newest first."""
        page, rows = Page(request), selectors.runs(request.member)
        return page.answer([shapes.run(run) for run in page.of(rows, ["-created_at", "-pk"])])

    @extend_schema(request={"multipart/form-data": NewPipelineRun}, responses={202: PipelineRun})
    def post(self, request: ApiRequest) -> Response:
        """Start a review of one file, of a pair, or of the CRM.

        Read it until its `state` is no longer `running`.
        """
        if declares_more_than(request, starting.MAX_MEGABYTES):
            raise TooMuch("too_large", _("One upload can hold up to %d MB.") % starting.MAX_MEGABYTES)
        body = validated(NewPipelineRun, request.data)
        if not body.pop("from_crm"):
            return Response(shapes.run(starting.start(request.member, body)), 202)
        if body:
            raise Invalid("invalid", _("The CRM is reviewed as it stands today. Send `from_crm` alone."))
        return Response(shapes.run(runs.from_crm(request.member)), 202)


class RunView(_ForTeam):
    @extend_schema(responses=PipelineRun)
    def get(self, request: ApiRequest, pk: UUID) -> Response:
        """Read a review: its quality, corrupt rows, counts, calls and cost."""
        return Response(shapes.run(get_object_or_404(selectors.runs(request.member), pk=pk)))


class FindingsView(_ForTeam):
    @extend_schema(parameters=[FindingsQuery], responses=page_of(PipelineFinding))
    def get(self, request: ApiRequest) -> Response:
        """List findings, the most money at risk first."""
        page = Page(request, FindingsQuery)
        rows = listing.Filters(**page.filters).findings(request.member).select_related("proposal", "last_run")
        return page.answer([shapes.finding(row) for row in page.of(rows, listing.RANKED)])


class FindingView(_ForTeam):
    @extend_schema(responses=PipelineFindingInFull)
    def get(self, request: ApiRequest, pk: UUID) -> Response:
        """Read a finding, with what may be approved and past decisions on similar deals."""
        return Response(shapes.in_full(showing.finding_of(request.member, pk), request.member))


class ApproveView(_ForTeam):
    @extend_schema(request=FindingDecision, responses=PipelineFinding)
    def post(self, request: ApiRequest, pk: UUID) -> Response:
        """Approve a finding's recommended action."""
        finding, body = showing.finding_of(request.member, pk), validated(FindingDecision, request.data)
        confirmation = Confirmation(request.member, request.signed_in_at)
        return Response(shapes.finding(deciding.approve(finding, confirmation, body["version"])))


class EditView(_ForTeam):
    @extend_schema(request=FindingEdit, responses=PipelineFinding)
    def post(self, request: ApiRequest, pk: UUID) -> Response:
        """Approve another action, value or message in place of the recommended one."""
        finding, body = showing.finding_of(request.member, pk), validated(FindingEdit, request.data)
        confirmation = Confirmation(request.member, request.signed_in_at)
        edit = deciding.Choice(Action(body["action"]), body["text"])
        return Response(shapes.finding(deciding.approve(finding, confirmation, body["version"], edit)))


class RejectView(_ForTeam):
    @extend_schema(request=FindingRejection, responses=PipelineFinding)
    def post(self, request: ApiRequest, pk: UUID) -> Response:
        """Reject a finding, which then does not return unchanged."""
        finding, body = showing.finding_of(request.member, pk), validated(FindingRejection, request.data)
        return Response(shapes.finding(deciding.reject(finding, request.member, **body)))
