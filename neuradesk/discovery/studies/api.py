"""REST: blueprints, for admins."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.db import transaction
from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.response import Response
from rest_framework.views import APIView

from knowledge.uploads import MAX_MEGABYTES
from neuradesk.core.api import ApiRequest, Exact, Shape, Text, require_admin, validated
from neuradesk.core.errors import Conflict
from neuradesk.core.paging import Page, PageQuery, page_of
from neuradesk.core.uploads import TooMuch, declares_more_than
from neuradesk.discovery.studies import evidence, exports, saved, starting
from neuradesk.discovery.studies.models import Part, Study
from neuradesk.discovery.values import Source
from neuradesk.insights.periods import Period, PeriodQuery


def _objects(about: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.JSONField(), help_text=about)


class NewBlueprint(Exact):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), default=list)
    name = Text(default="")
    no_llm = serializers.BooleanField(default=False, help_text="Send nothing to a language model.")

    def get_fields(self) -> dict[str, Any]:
        days = serializers.CharField(
            required=False, help_text="Read the last so many days' tickets, or `all`."
        )
        return super().get_fields() | PeriodQuery().get_fields() | {"days": days}


class BlueprintChange(Exact):
    name = Text(required=False)
    inputs = serializers.DictField(
        child=serializers.DictField(child=serializers.FloatField(allow_null=True)),
        required=False,
        help_text="Values by opportunity's `key` and input's `name`. Null puts the first value back.",
    )


class BlueprintSummary(Shape):
    id = serializers.UUIDField()
    name = serializers.CharField()
    status = serializers.CharField(help_text="`running`, `ready` or `failed`.")
    error = serializers.CharField()
    has_samples = serializers.BooleanField(help_text="Some of what it read is fictional.")
    tickets = serializers.DictField(allow_null=True, help_text="`{from, to}`, if it reads the desk's own.")
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)


class Blueprint(BlueprintSummary):
    files = _objects(f"`{{name, state, problems}}`. A state is one of {', '.join(Part.State.values)}.")
    formula = serializers.CharField()
    assumptions = serializers.JSONField()
    opportunities = _objects("Best first: `{key, title, text, sources, inputs, returns, handling, steps}`.")
    fastest_win = serializers.CharField(help_text="An opportunity's `key`, or empty.")
    workflows = _objects("`{title, text, sources, steps}`. A source is `{id, file, locator, place, quote}`.")
    bottlenecks = _objects("`{title, text, sources}`")
    disagreements = _objects("`{title, text, sources}`")
    leads = _objects("`{company, text, sources}`")
    dropped = _objects("Claims that failed their check: `{what, cause, why, file, where}`.")
    nothing_found = serializers.ListField(child=serializers.CharField(), help_text="Files with no signal.")
    notes = serializers.ListField(child=serializers.CharField())
    usage = serializers.JSONField(help_text="Of language models: `{calls, tokens, cost}`.")


class SourceSpan(Shape):
    place = serializers.CharField()
    heading = serializers.CharField()
    before = serializers.CharField()
    quote = serializers.CharField()
    after = serializers.CharField()


class _ForAdmins(APIView):
    area = "discovery"

    def initial(self, request: Any, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        require_admin(request)


class BlueprintsView(_ForAdmins):
    parser_classes = [MultiPartParser, JSONParser]

    @extend_schema(parameters=[PageQuery], responses=page_of(BlueprintSummary))
    def get(self, request: ApiRequest) -> Response:
        """List the saved blueprints, newest first."""
        page, rows = Page(request), Study.visible_to(request.member).defer("blueprint")
        return page.answer([exports.summary(study) for study in page.of(rows, ["-created_at", "pk"])])

    @extend_schema(request={"multipart/form-data": NewBlueprint}, responses={202: Blueprint})
    def post(self, request: ApiRequest) -> Response:
        """Start a blueprint of files, of the desk's tickets in a period, or of both.

        Read it until its `status` is no longer `running`. Sending the same again meanwhile returns the first.
        """
        if declares_more_than(request, MAX_MEGABYTES):
            raise TooMuch("too_large", _("One upload can hold up to %d MB.") % MAX_MEGABYTES)
        body = validated(NewBlueprint, request.data)
        period = Period.parse(body) if body.keys() & {"days", "from", "to"} else None
        files = starting.uploaded(body["files"])
        study = starting.start(files, period, request.member, body["name"], use_model=not body["no_llm"])
        return Response(exports.as_json(study), 202)


class BlueprintView(_ForAdmins):
    @extend_schema(responses=Blueprint)
    def get(self, request: ApiRequest, pk: UUID) -> Response:
        """Read a blueprint, or how far each of its files has got."""
        return Response(exports.as_json(saved.get(request.member, pk)))

    @extend_schema(request=BlueprintChange, responses=Blueprint)
    def patch(self, request: ApiRequest, pk: UUID) -> Response:
        """Rename a blueprint, or change inputs of its returns, which ranks it again."""
        study, body = saved.get(request.member, pk), validated(BlueprintChange, request.data)
        with transaction.atomic():
            if "inputs" in body:
                saved.edit(study, body["inputs"], request.member)
            if "name" in body:
                saved.rename(study, body["name"], request.member)
        return Response(exports.as_json(study))

    @extend_schema(responses={204: None})
    def delete(self, request: ApiRequest, pk: UUID) -> Response:
        """Delete a blueprint, with all that it read."""
        saved.delete(saved.get(request.member, pk).pk, request.member)
        return Response(status=204)


class MarkdownView(_ForAdmins):
    @extend_schema(responses={(200, "text/markdown"): str})
    def get(self, request: ApiRequest, pk: UUID) -> HttpResponse:
        """Export a blueprint as Markdown."""
        text = exports.as_markdown(saved.get(request.member, pk))
        return HttpResponse(text, content_type="text/markdown; charset=utf-8")


class SourceView(_ForAdmins):
    @extend_schema(responses=SourceSpan)
    def get(self, request: ApiRequest, pk: UUID, source: str) -> Response:
        """Read a citation's quote within its passage."""
        study = saved.get(request.member, pk)
        if not isinstance(found := evidence.find(study, source), Source):
            raise Http404
        if (span := evidence.cited(study, found).span) is None:
            raise Conflict("source_erased", _("This passage was changed when a person's data was erased."))
        return Response(asdict(span) | {"place": evidence.place(found.file, found.locator)})
