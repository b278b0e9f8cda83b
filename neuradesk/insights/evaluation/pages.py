"""What the evaluation's pages and the replay's share."""

from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from neuradesk.core.admin_site import site
from neuradesk.core.http import MemberRequest

ROWS_A_PAGE = 25


def show(request: MemberRequest, name: str, title: object, **context: Any) -> HttpResponse:
    return render(
        request, f"evaluation/{name}.html", {**site.each_context(request), "title": title, **context}
    )


def chosen(form: forms.Form) -> dict[str, Any]:
    """A filter that is not understood is refused, since ignoring it would list other tickets."""
    if not form.is_valid():
        raise BadRequest
    return {name: value for name, value in form.cleaned_data.items() if value}


def page_of(request: MemberRequest, rows: QuerySet[Any] | list[Any]) -> "Page[Any]":
    return Paginator(rows, ROWS_A_PAGE).get_page(request.GET.get("page"))
