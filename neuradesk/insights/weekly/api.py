from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from neuradesk.core.api import ApiRequest, Query, require_admin, validated
from neuradesk.insights.figures.api import as_json, shape_of
from neuradesk.insights.weekly import weeks
from neuradesk.insights.weekly.report import weekly_report
from neuradesk.insights.weekly.values import WeeklyReport


class WeekQuery(Query):
    week = serializers.DateField(required=False, help_text="Any day of a past week. Without it, last week.")


class WeeklyReportView(APIView):
    area = "insights"

    @extend_schema(parameters=[WeekQuery], responses=shape_of(WeeklyReport))
    def get(self, request: ApiRequest) -> Response:
        """Give a week's highlights and anomalies, for admins. Each has the `url` of the tickets behind it."""
        require_admin(request)
        week = weeks.parse(str(validated(WeekQuery, request.query_params).get("week", "")))
        return Response(as_json(weekly_report(request.member, week)))
