"""Simulated live traffic: made-up requests that go through the real agents. It confirms nothing."""

import random
from collections.abc import Iterator
from itertools import islice
from threading import Event, Lock, Thread

import structlog
from django.core.exceptions import PermissionDenied
from django.db import connection, transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from neuradesk.core import calendars
from neuradesk.core.http import MemberRequest
from neuradesk.core.models import Member, Organisation
from neuradesk.core.scope import acting_for, current_organisation
from neuradesk.demo import mailbox
from neuradesk.demo.history import topics
from tickets.models import Ticket
from tickets.opening import open_ticket

log = structlog.get_logger()

COMPANY = "acme"
ASKERS = ("colleague@acme.example", "manager@acme.example")
MOST_TICKETS, SECONDS_APART = 30, 5.0


class Simulation:
    """At most one runs at a time."""

    def __init__(self) -> None:
        self._lock, self._ended = Lock(), Event()
        self._ended.set()

    @property
    def is_running(self) -> bool:
        return not self._ended.is_set()

    def start(self) -> None:
        with self._lock:
            if not self.is_running:
                self._ended = Event()
                Thread(target=_run, args=[self._ended], name="traffic", daemon=True).start()

    def stop(self) -> None:
        self._ended.set()


simulation = Simulation()


def is_offered(member: Member) -> bool:
    return mailbox.is_installed() and member.organisation.slug == COMPANY


@require_POST
def switch(request: MemberRequest) -> HttpResponse:
    if not request.member.is_admin:
        raise PermissionDenied
    if not is_offered(request.member):
        raise Http404
    if request.POST.get("do") == "start":
        simulation.start()
    else:
        simulation.stop()
    return redirect("overview")


def _run(ended: Event) -> None:
    try:
        with acting_for(Organisation.objects.get(slug=COMPANY)):
            for text in islice(_requests(), MOST_TICKETS):
                if not _file(text) or ended.wait(SECONDS_APART):
                    break
    except Exception:
        log.exception("simulated traffic failed")
    finally:
        ended.set()
        connection.close()


def _requests() -> Iterator[str]:
    """Only those about the asker's own affairs."""
    dice, sample, calendar = random.Random(), topics.load(), calendars.current()
    while True:
        topic = sample.draw(dice)
        if topic.operation not in topics.ON_OTHERS:
            leave = topics.draw_leave(dice, calendar, current_organisation().today())
            yield dice.choice(topic.texts).format(**sample.draw_words(dice, leave))


@transaction.atomic  # So that it is marked before any agent or figure sees it.
def _file(text: str) -> bool:
    if asker := Member.objects.filter(user__email__in=ASKERS, is_active=True).order_by("?").first():
        Ticket.objects.filter(pk=open_ticket(asker, text).pk).update(is_sample=True)
    return asker is not None
