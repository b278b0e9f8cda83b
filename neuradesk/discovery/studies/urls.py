from django.urls import path

from knowledge.uploads import MAX_MEGABYTES
from neuradesk.core.uploads import takes_up_to
from neuradesk.discovery.studies import api, views

ONE = "admin/discovery/<uuid:pk>/"

urlpatterns = [
    path("admin/discovery/", takes_up_to(MAX_MEGABYTES, views.studies), name="discovery"),
    path(ONE, views.one, name="blueprint"),
    path(f"{ONE}sources/<slug:wanted>/", views.behind, name="blueprint-source"),
    path(f"{ONE}take-on/<str:key>/", views.take_on, name="blueprint-take-on"),
    path(f"{ONE}print/", views.export, {"form": "print"}, name="blueprint-print"),
    path(f"{ONE}markdown/", views.export, {"form": "md"}, name="blueprint-markdown"),
    path(f"{ONE}json/", views.export, {"form": "json"}, name="blueprint-json"),
]

_blueprints = api.BlueprintsView.as_view()
_blueprints.upload_megabytes = MAX_MEGABYTES  # type: ignore[attr-defined]

api_urlpatterns = [
    path("blueprints", _blueprints, name="api-blueprints"),
    path("blueprints/<uuid:pk>", api.BlueprintView.as_view(), name="api-blueprint"),
    path("blueprints/<uuid:pk>/markdown", api.MarkdownView.as_view(), name="api-blueprint-markdown"),
    path("blueprints/<uuid:pk>/sources/<slug:source>", api.SourceView.as_view(), name="api-blueprint-source"),
]
