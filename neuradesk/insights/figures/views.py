from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from neuradesk.core.admin_site import site
from neuradesk.core.errors import Invalid
from neuradesk.core.http import MemberRequest
from neuradesk.insights.figures import returns
from neuradesk.insights.figures.counting import Counter, labels
from neuradesk.insights.figures.facts import OUTCOMES, UNKNOWN, Outcome
from neuradesk.insights.figures.forms import AssumptionsForm
from neuradesk.insights.figures.overview import summary
from neuradesk.insights.pages import period_of, require_admin
from neuradesk.insights.periods import Period

PAGE = 50


@require_safe
def overview(request: MemberRequest) -> HttpResponse:
    period = _period(request)
    figures = summary(request.member, period)
    tallest = max(stretch.received.count for stretch in figures.timeline)
    return _page(request, "overview", _("Overview"), period, figures=figures, tallest=tallest)


@require_http_methods(["GET", "HEAD", "POST"])
def net_return(request: MemberRequest) -> HttpResponse:
    period = _period(request)
    form = AssumptionsForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.save(request.member)
        messages.success(request, _("Saved. Every period is now worked out with these."))
        return redirect(f"{request.path}?{period.query}")
    figures = returns.net_return(request.member, period)
    return _page(request, "return", _("Net return"), period, figures=figures, form=form)


@require_safe
def tickets(request: MemberRequest) -> HttpResponse:
    period, key = _period(request), request.GET.get("figure", "received")
    try:
        title = " · ".join(labels(key))
    except Invalid:
        raise Http404 from None
    counter = Counter(request.member, period)
    rows = counter.rows(key)
    page = Paginator(range(len(rows.places))[::-1], PAGE).get_page(request.GET.get("page"))
    places = {int(rows["number"][place]): place for place in page}
    listed = []
    for ticket in counter.tickets(rows["number"][list(places.values())]):
        place = places[ticket.number]
        times = [int(rows[fact][place]) for fact in ("first_reply", "resolution")]
        outcome = Outcome(OUTCOMES[rows["outcome"][place]])
        listed.append((ticket, outcome, [None if seconds == UNKNOWN else seconds for seconds in times]))
    return _page(request, "tickets", title, period, page=page, listed=listed, figure=key)


def _period(request: MemberRequest) -> Period:
    require_admin(request)
    return period_of(request)


def _page(request: MemberRequest, name: str, title: str, period: Period, **context: Any) -> HttpResponse:
    context |= {"title": title, "period": period}
    return render(request, f"insights/figures/{name}.html", site.each_context(request) | context)
