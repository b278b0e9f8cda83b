from django.urls import path

from neuradesk.insights.weekly import api, views

urlpatterns = [path("admin/insights/weekly/", views.page, name="weekly-report")]
api_urlpatterns = [
    path("metrics/weekly-report", api.WeeklyReportView.as_view(), name="api-metrics-weekly-report"),
]
