from neuradesk.core import revenue, teams
from neuradesk.core.models import Queue


def test_it_is_off_until_enabled(acme):
    assert not revenue.is_enabled()
    assert not Queue.objects.filter(slug=Queue.REVENUE).exists()
    assert not revenue.is_on_team(acme["admin"])


def test_the_team_is_the_queues_acting_staff(revenue_desk):
    assert list(revenue.team()) == [revenue_desk["admin"], revenue_desk["revenue"]]
    assert not revenue.is_on_team(revenue_desk["admin2"])
    revenue_desk.change_member("revenue", is_locked=True)
    assert not revenue.is_on_team(revenue_desk["revenue"])


def test_turning_it_off_keeps_the_seats_and_empties_the_team(revenue_desk):
    revenue.set_enabled(False)
    assert not revenue.team()
    assert not revenue.is_on_team(revenue_desk["revenue"])
    revenue.set_enabled(True)
    assert revenue.is_on_team(revenue_desk["revenue"])


def test_a_queue_of_the_same_name_does_not_become_the_team(acme):
    for name in ("Revenue", "Revenue operations"):
        teams.save_queue(queue := Queue(name=name), acme["admin"])
        acme["it"].queues.add(queue)
    revenue.set_enabled(True)
    assert not revenue.team()
    assert Queue.named(Queue.REVENUE).name == "Revenue operations 2"
