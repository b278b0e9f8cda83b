from django.urls import path

from tickets import api, article_views, attachments_api, portal, ratings_api
from tickets.admin import for_others, panels
from tickets.cases import api as cases_api
from tickets.cases import views as case_views
from tickets.sockets import TicketSocket

urlpatterns = [
    path("", portal.home, name="home"),
    path("tickets", portal.ticket_list, name="tickets"),
    path("tickets/<uuid:pk>", portal.ticket, name="ticket"),
    path("tickets/<uuid:pk>/feedback", portal.feedback, name="ticket-feedback"),
    path("tickets/<uuid:pk>/attachments/<uuid:file>", portal.attachment, name="attachment"),
    path("tickets/<uuid:pk>/copy", portal.choose_copy, name="ticket-copy"),
    path("tickets/<uuid:pk>/share", portal.share, name="ticket-share"),
    path("tickets/<uuid:pk>/readers", case_views.readers, name="ticket-readers"),
    path("suggestions", article_views.suggestions, name="suggestions"),
    path("admin/tickets/ticket/<uuid:pk>/articles/", article_views.find_articles, name="ticket-articles"),
    path("tickets/<uuid:pk>/rating", portal.rate, name="ticket-rating"),
    path("admin/tickets/ticket/<uuid:pk>/related/", panels.related, name="ticket-related"),
    path("admin/tickets/ticket/<uuid:pk>/canned/", panels.canned_replies, name="ticket-canned"),
    path("admin/tickets/ticket/<uuid:pk>/colleagues/", panels.colleagues, name="ticket-colleagues"),
    path("admin/tickets/ticket/<uuid:pk>/propose/", for_others.propose, name="ticket-propose"),
    path("admin/file/", for_others.file_ticket, name="file-ticket"),
    path("admin/people/", panels.people, name="people"),
    path("admin/unanswered/", article_views.unanswered, name="unanswered"),
]

api_urlpatterns = [
    path("tickets", api.TicketsView.as_view(), name="api-tickets"),
    path("tickets/<uuid:pk>", api.TicketView.as_view(), name="api-ticket"),
    path("tickets/<uuid:pk>/messages", api.MessagesView.as_view(), name="api-messages"),
    path("tickets/<uuid:pk>/confirm-action", api.ConfirmView.as_view(), name="api-confirm"),
    path("tickets/<uuid:pk>/cancel", api.CancelView.as_view(), name="api-cancel"),
    path("tickets/<uuid:pk>/feedback", api.FeedbackView.as_view(), name="api-feedback"),
    path("tickets/<uuid:pk>/rating", ratings_api.RatingView.as_view(), name="api-rating"),
    path("tickets/<uuid:pk>/readers", cases_api.ReadersView.as_view(), name="api-readers"),
    path("tickets/<uuid:pk>/release", cases_api.ReleaseView.as_view(), name="api-release"),
    path("tickets/<uuid:pk>/attachments", attachments_api.AttachmentsView.as_view(), name="api-attachments"),
    path(
        "tickets/<uuid:pk>/attachments/<uuid:file>",
        attachments_api.DownloadView.as_view(),
        name="api-attachment",
    ),
]

socket_urlpatterns = [path("ws/<uuid:pk>", TicketSocket.as_asgi(), name="ticket-socket")]
