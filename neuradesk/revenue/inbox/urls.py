from django.urls import path

from neuradesk.core.uploads import takes_up_to
from neuradesk.revenue.inbox import api, run_views, setting_views, views
from neuradesk.revenue.inbox.starting import MAX_MEGABYTES

urlpatterns = [
    path("admin/revenue/findings/", views.inbox, name="pipeline"),
    path("admin/revenue/findings/<uuid:pk>/", views.one, name="finding"),
    path("admin/revenue/runs/", run_views.listed, name="pipeline-runs"),
    path("admin/revenue/runs/new/", takes_up_to(MAX_MEGABYTES, run_views.new), name="pipeline-new"),
    path("admin/revenue/runs/<uuid:pk>/", run_views.one, name="pipeline-run"),
    path("admin/revenue/template/", run_views.template, name="pipeline-template"),
    path("admin/revenue/playbook/", setting_views.playbook, name="pipeline-playbook"),
    path("admin/revenue/playbook/<int:number>/", setting_views.playbook, name="pipeline-revision"),
    path("admin/revenue/schedule/", setting_views.timetable, name="pipeline-schedule"),
]

_runs = api.RunsView.as_view()
_runs.upload_megabytes = MAX_MEGABYTES  # type: ignore[attr-defined]

api_urlpatterns = [
    path("pipeline/runs", _runs, name="api-pipeline-runs"),
    path("pipeline/runs/<uuid:pk>", api.RunView.as_view(), name="api-pipeline-run"),
    path("pipeline/findings", api.FindingsView.as_view(), name="api-findings"),
    path("pipeline/findings/<uuid:pk>", api.FindingView.as_view(), name="api-finding"),
    path("pipeline/findings/<uuid:pk>/approve", api.ApproveView.as_view(), name="api-finding-approve"),
    path("pipeline/findings/<uuid:pk>/edit", api.EditView.as_view(), name="api-finding-edit"),
    path("pipeline/findings/<uuid:pk>/reject", api.RejectView.as_view(), name="api-finding-reject"),
]
