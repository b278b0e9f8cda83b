from django.urls import path

from neuradesk.governance import pages, revenue_desk
from neuradesk.governance.api import members, teams
from neuradesk.governance.connections import views as connections
from neuradesk.governance.policy import views as policy

urlpatterns = [
    path("admin/connections/", connections.overview, name="connections"),
    path("admin/connections/add/<str:kind>/", connections.add, name="connection-add"),
    path("admin/connections/groups/", connections.groups, name="synced-groups"),
    path("admin/connections/<int:pk>/", connections.edit, name="connection"),
    path("admin/connections/<int:pk>/sync/", connections.sync_now, name="connection-sync"),
    path("admin/connections/<int:pk>/remove/", connections.remove, name="connection-remove"),
    path("admin/policy/", policy.overview, name="policy"),
    path("admin/policy/rule/", policy.rule, name="rule"),
    path("admin/policy/stand-ins/<int:pk>/remove/", policy.remove_stand_in, name="stand-in-remove"),
    path("admin/revenue-desk/", revenue_desk.switch, name="revenue-desk"),
    path("settings-changes/<uuid:pk>", pages.settings_change, name="settings-change"),
]

api_urlpatterns = [
    path("members", members.MembersView.as_view(), name="api-members"),
    path("members/me", members.MeView.as_view(), name="api-me"),
    path("members/<int:pk>", members.MemberView.as_view(), name="api-member"),
    path("queues", teams.QueuesView.as_view(), name="api-queues"),
    path("queues/<slug:slug>", teams.QueueView.as_view(), name="api-queue"),
    path("groups", teams.GroupsView.as_view(), name="api-groups"),
    path("groups/<int:pk>", teams.GroupView.as_view(), name="api-group"),
]
