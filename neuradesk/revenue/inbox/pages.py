"""What the pipeline review's pages share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from neuradesk.core import revenue
from neuradesk.core.admin_site import site
from neuradesk.core.errors import Refusal
from neuradesk.core.http import MemberRequest

View = Callable[..., HttpResponse]


def is_on_team(request: HttpRequest) -> bool:
    member = getattr(request, "member", None)
    return bool(member and revenue.is_on_team(member))


def for_team(view: View) -> View:
    @wraps(view)
    def guarded(request: MemberRequest, **arguments: Any) -> HttpResponse:
        if not is_on_team(request):
            raise Http404
        return view(request, **arguments)

    return guarded


def page(
    request: MemberRequest, name: str, title: object, refusal: Refusal | None = None, **context: Any
) -> HttpResponse:
    context = site.each_context(request) | context | {"title": title, "refusal": refusal}
    return render(request, f"pipeline/{name}.html", context, status=refusal.status if refusal else 200)
