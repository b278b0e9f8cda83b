from django.urls import path

from neuradesk.insights.replay import views

urlpatterns = [
    path("admin/insights/evaluation/replay/", views.figures, name="replay"),
    path("admin/insights/evaluation/replay/tickets/", views.tickets, name="replay-tickets"),
]
