import pytest

from neuradesk.demo import mailbox, traffic
from tests.waiting import wait_until
from tickets.models import Step, Ticket

OVERVIEW, SWITCH = "/admin/insights/overview/", "/demo/traffic"


@pytest.fixture
def in_the_demo(settings):
    settings.MAIL_SERVER = mailbox.SERVER
    yield
    traffic.simulation.stop()


def test_a_real_desk_has_none(acme):
    admin = acme.browser("admin")
    assert "Simulate live traffic" not in admin.get(OVERVIEW).text
    assert admin.post(SWITCH, {"do": "start"}).status_code == 404
    assert not traffic.simulation.is_running


@pytest.mark.slow
def test_it_stops_when_told_or_at_its_limit_and_confirms_nothing(
    transactional_db, acme, in_the_demo, monkeypatch
):
    admin = acme.browser("admin")
    assert "Simulate live traffic" in admin.get(OVERVIEW).text
    monkeypatch.setattr(traffic, "SECONDS_APART", 600)
    for _ in range(2):
        admin.post(SWITCH, {"do": "start"})
    assert wait_until(Ticket.objects.exists)
    assert "Stop the simulated traffic" in admin.get(OVERVIEW).text
    admin.post(SWITCH, {"do": "stop"})
    assert (traffic.simulation.is_running, Ticket.objects.count()) == (False, 1)

    monkeypatch.setattr(traffic, "SECONDS_APART", 0)
    admin.post(SWITCH, {"do": "start"})
    assert wait_until(lambda: not traffic.simulation.is_running)
    acme.work()
    assert Ticket.objects.count() == Ticket.objects.filter(is_sample=True).count() == 1 + traffic.MOST_TICKETS
    assert Step.objects.filter(node="intake").count() == Ticket.objects.count()
    changes = {change["operation"] for change in acme.mock.get("/changes").json()}
    assert changes <= {"create-incident", "notify-manager"}
