from django.urls import path

from neuradesk.insights.figures import api, views

urlpatterns = [
    path("admin/insights/overview/", views.overview, name="overview"),
    path("admin/insights/overview/return/", views.net_return, name="overview-return"),
    path("admin/insights/overview/tickets/", views.tickets, name="overview-tickets"),
]
api_urlpatterns = [
    path("metrics/summary", api.SummaryView.as_view(), name="api-metrics-summary"),
    path("metrics/roi", api.ReturnView.as_view(), name="api-metrics-roi"),
    path("metrics/tickets", api.TicketsView.as_view(), name="api-metrics-tickets"),
]
