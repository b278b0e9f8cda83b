from django.urls import path

from neuradesk.insights.evaluation import api, views

urlpatterns = [
    path("admin/insights/evaluation/", views.scores, name="evaluation"),
    path("admin/insights/evaluation/mistakes/", views.mistakes, name="evaluation-mistakes"),
    path("admin/insights/evaluation/decisions/", views.decided, name="decisions"),
    path("admin/insights/evaluation/decisions/tickets/", views.tickets, name="decision-tickets"),
]

api_urlpatterns = [
    path("evals/latest", api.LatestView.as_view(), name="api-evals-latest"),
    path("metrics/feedback", api.FeedbackView.as_view(), name="api-metrics-feedback"),
]
