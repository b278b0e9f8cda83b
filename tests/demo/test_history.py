"""The demo's history is what the desk itself would have stored, and sets nothing off."""

from collections import Counter
from datetime import timedelta
from pathlib import Path

import pytest
from django.db.models import Max
from django.utils import timezone

from agents.routing import learning
from knowledge.importing import import_path
from neuradesk import demo
from neuradesk.approvals.models import Proposal
from neuradesk.audit import verifying
from neuradesk.core.models import Event
from neuradesk.demo.history.storing import add_history
from neuradesk.insights.weekly import weeks
from neuradesk.insights.weekly.report import weekly_report
from neuradesk.llm.models import Call
from neuradesk.notifications.models import Notification
from neuradesk.sla import reckoning
from neuradesk.sla.models import Clock
from tickets.models import Channel, Rating, Run, Step, Ticket
from tickets.queueing.models import Tag


@pytest.fixture
def history(acme):
    import_path(Path(demo.__file__).with_name("articles"))
    add_history()
    return Ticket.objects.filter(status__in=Ticket.FINISHED)


def test_it_is_varied_marked_and_claims_no_work_of_the_agents(acme, history):
    assert history.count() > 450
    assert Ticket.objects.filter(Ticket.IS_OPEN).count() == 4
    assert not Ticket.objects.filter(is_sample=False).exists()
    assert not Run.objects.exists()
    assert set(history.values_list("channel", flat=True)) == set(Channel.values)
    assert set(history.values_list("category", flat=True)) == set(Ticket.Category.values)
    assert {"confirmed", "assumed"} <= set(
        history.filter(taken_over=False).values_list("closed_as", flat=True)
    )
    assert set(Proposal.objects.values_list("status", flat=True)) == {"executed", "replaced", "rejected"}
    assert {clock.is_met for clock in Clock.objects.all()} == {True, False}
    assert Event.objects.filter(kind="ticket.reopened").exists()
    days = Counter(each.weekday() for each in history.values_list("created_at", flat=True))
    assert days[0] > 5 * days[6]
    assert Rating.objects.filter(rated_at__lt=timezone.now() - timedelta(days=30)).exists()
    assert Event.objects.aggregate(last=Max("created_at"))["last"] <= timezone.now()
    assert not Step.objects.exists()
    assert not Call.objects.exists()

    assert not verifying.verify().faults
    for ticket in history.exclude(channel=Channel.IMPORT).order_by("number")[::5]:
        stored = {clock.target: (clock.taken, clock.breached_at) for clock in ticket.clocks.all()}
        ticket.clocks.all().delete()
        afresh = reckoning.clocks_of(ticket, timezone.now())
        assert {clock.target: (clock.taken, clock.due_at) for clock in afresh} == stored

    acme.catch_up()
    learning.find_stale()
    assert not learning.is_training()
    assert not Notification.objects.filter(ticket__in=history).exists()
    assert acme.mock.get("/changes").json() == []

    admin = acme.browser("admin")
    ordinary = history.filter(confidential=False).order_by("number")
    kinds = {
        (t.channel == "import", t.taken_over, bool(t.citations), bool(t.proposal_id)): t for t in ordinary
    }
    for ticket in kinds.values():
        assert "Sample data" in admin.get(f"/admin/tickets/ticket/{ticket.pk}/change/").text
    for proposal in {(each.operation, each.status): each for each in Proposal.objects.all()}.values():
        assert proposal.person.name in admin.get(proposal.get_absolute_url()).text
    assert acme.ask("How do I connect to the guest Wi-Fi?").number == Ticket.objects.count()

    spike = history.filter(pk__in=Tag.objects.filter(name="vpn-update").values("ticket")).earliest("number")
    report = weekly_report(acme["admin"], weeks.of(spike.created_at.date()))
    assert "reported,category:incident_report" in [each.tickets.key for each in report.anomalies]
    assert report.sample.count == report.received.count
