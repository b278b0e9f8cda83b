from django.urls import path

from neuradesk.insights.traces import api, views

urlpatterns = [
    path("admin/insights/runs/", views.runs, name="runs"),
    path("admin/insights/runs/<uuid:pk>/", views.trace, name="ticket-trace"),
]

api_urlpatterns = [
    path("runs", api.RunsView.as_view(), name="api-runs"),
    path("runs/<int:pk>", api.RunView.as_view(), name="api-run"),
]
