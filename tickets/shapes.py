"""What `wire` builds, described for OpenAPI."""

from rest_framework import serializers

from knowledge.shapes import Passage
from neuradesk.approvals.shapes import Proposal
from neuradesk.core.api import Shape
from tickets import models


class Ticket(Shape):
    ticket_id = serializers.UUIDField()
    number = serializers.IntegerField()
    requester_id = serializers.IntegerField()
    status = serializers.ChoiceField(models.Ticket.Status.values)
    channel = serializers.ChoiceField(models.Channel.values, help_text="The way by which it came.")
    raw_text = serializers.CharField()
    quoted = serializers.CharField(help_text="Of a mail: what it quotes, and its signature.")
    category = serializers.ChoiceField(models.Ticket.Category.values)
    intent = serializers.CharField(help_text="One line that says what is wanted.")
    confidence = serializers.FloatField()
    priority = serializers.ChoiceField(models.Ticket.Priority.values)
    assignee_group = serializers.CharField(allow_null=True, help_text="Its queue's slug.")
    resolution = serializers.CharField(allow_null=True)
    escalation_reason = serializers.CharField(allow_null=True)
    confidential = serializers.BooleanField()
    citations = Passage(many=True, help_text="Filled only by a confident answer.")
    suggestions = Passage(many=True)
    solved_by = serializers.UUIDField(allow_null=True, help_text="The article that the requester credited.")
    closed_as = serializers.ChoiceField(models.Ticket.ClosedAs.values, allow_null=True)
    proposal = Proposal(allow_null=True)
    trace_url = serializers.CharField(
        help_text="A page. Whoever does not work the ticket is led on to `url`."
    )
    url = serializers.CharField()
    created_at = serializers.DateTimeField()


class Message(Shape):
    id = serializers.IntegerField()
    text = serializers.CharField()
    quoted = serializers.CharField(help_text="Of a mail: what it quotes, and its signature.")
    author = serializers.CharField(allow_null=True, help_text="A name. Null for the desk's own.")
    channel = serializers.CharField(help_text="How it came. The author of a `mail` is only a claim.")
    internal = serializers.BooleanField()
    citations = Passage(many=True)
    created_at = serializers.DateTimeField()


class Attachment(Shape):
    id = serializers.UUIDField()
    name = serializers.CharField()
    size = serializers.IntegerField()
    content_type = serializers.CharField()
    sha256 = serializers.CharField()
    author = serializers.CharField()
    message_id = serializers.IntegerField(allow_null=True)
    url = serializers.CharField()
    created_at = serializers.DateTimeField()


class Person(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
