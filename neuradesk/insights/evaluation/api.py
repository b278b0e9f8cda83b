"""REST: the latest evaluation, and what people did with the desk's proposals and drafts."""

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from neuradesk.core.api import ApiRequest, Shape, require_admin, validated
from neuradesk.insights.evaluation import decisions, selectors
from neuradesk.insights.evaluation.models import Result
from neuradesk.insights.periods import Period, PeriodQuery


def _shares(meaning: str) -> serializers.DictField:
    return serializers.DictField(child=serializers.FloatField(allow_null=True), help_text=meaning)


def _counts(meaning: str) -> serializers.DictField:
    return serializers.DictField(child=serializers.IntegerField(), help_text=meaning)


class LabelScores(Shape):
    name = serializers.CharField(help_text="A category, or a queue's slug.")
    precision = serializers.FloatField(allow_null=True)
    recall = serializers.FloatField(allow_null=True)
    f1 = serializers.FloatField()
    support = serializers.IntegerField(help_text="The rows that have this label.")
    taken_for = _counts("Its row of the confusion matrix.")


class ConfidenceBand(Shape):
    low = serializers.FloatField()
    high = serializers.FloatField()
    rows = serializers.IntegerField()
    confidence = serializers.FloatField()
    accuracy = serializers.FloatField()


class EvaluationResult(Shape):
    measure = serializers.CharField(help_text=f"One of: {', '.join(Result.Measure.values)}.")
    status = serializers.CharField(help_text=f"One of: {', '.join(Result.Status.values)}.")
    scored_on = serializers.CharField(allow_blank=True)
    labelled_by = serializers.CharField(allow_blank=True)
    note = serializers.CharField(allow_blank=True)
    rows = serializers.IntegerField()
    is_small = serializers.BooleanField()
    fingerprint = serializers.CharField(allow_blank=True, help_text="Equal only for the same rows.")
    scores = _shares("From 0 to 1, or null where unknown.")
    labels = LabelScores(many=True)
    calibration = ConfidenceBand(many=True)


class TrendPoint(Shape):
    evaluated_at = serializers.DateTimeField()
    rows = serializers.IntegerField()
    scores = _shares("As in a result.")


class TrendSeries(Shape):
    measure = serializers.CharField()
    fingerprint = serializers.CharField()
    points = TrendPoint(many=True, help_text="Oldest first, and all on the same rows.")


class LatestEvaluation(Shape):
    evaluated_at = serializers.DateTimeField(allow_null=True, help_text="Null before the first.")
    is_running = serializers.BooleanField()
    results = EvaluationResult(many=True)
    trend = TrendSeries(many=True)


class DecisionTally(Shape):
    counts = _counts("`approved`, `edited`, `rejected`, and `open` for those with no verdict.")
    decided = serializers.IntegerField()
    is_small = serializers.BooleanField()
    rates = _shares("Of those decided. Null if none was.")


class Decisions(DecisionTally):
    on_sample_tickets = serializers.IntegerField()
    reasons = _counts("Of rejections.")
    groups = serializers.DictField(child=DecisionTally(), help_text="By operation, or a draft's category.")


class ProposalDecisions(Decisions):
    edited_arguments = _counts("How many edits changed each.")


class DraftDecisions(Decisions):
    edit_distance = _shares("`median` and `mean`, in characters, and `median_share` of the longer text.")


class DecisionFigures(Shape):
    first_day = serializers.DateField()
    last_day = serializers.DateField()
    tickets_url = serializers.CharField(
        help_text="A page. Add `of`, and any of `verdict`, `group`, `reason`."
    )
    proposals = ProposalDecisions()
    drafts = DraftDecisions()
    answers = _counts("`helped` and `not_helped`, as requesters said, and how many were `on_sample_tickets`.")


class LatestView(APIView):
    area = "insights"

    @extend_schema(responses=LatestEvaluation)
    def get(self, request: ApiRequest) -> Response:
        """Give the latest evaluation and the trend, for admins. Before the first, both are empty."""
        require_admin(request)
        return Response(selectors.latest())


class FeedbackView(APIView):
    area = "insights"

    @extend_schema(parameters=[PeriodQuery], responses=DecisionFigures)
    def get(self, request: ApiRequest) -> Response:
        """Give how often people approved, edited and rejected the desk's proposals and drafts, for admins."""
        require_admin(request)
        period = Period.parse(validated(PeriodQuery, request.query_params))
        about = {"first_day": period.first, "last_day": period.last}
        link = {"tickets_url": f"{reverse('decision-tickets')}?{period.query}"}
        return Response(about | link | decisions.figures(request.member, period))
