"""The rates of approval, edit and rejection, against decisions made one by one."""

from agents.autonomy import modes
from agents.autonomy.models import Intention
from tickets import privacy

API, PAGE = "/api/metrics/feedback", "/admin/insights/evaluation/decisions/"
WIFI, GITHUB = "How do I connect to the guest Wi-Fi?", "Please give me access to GitHub"


def listed(admin, query):
    return set(admin.get(f"{PAGE}tickets/?{query}").context["page"])


def test_proposals_count_once_each_and_cases_not_at_all(acme):
    api, admin = acme.api("admin"), acme.browser("admin")
    assert api.get(API).json()["proposals"]["rates"] == {"approved": None, "edited": None, "rejected": None}
    rejected, private, edited, cancelled, approved = (acme.ask(GITHUB) for _ in range(5))
    for ticket in (rejected, private):
        api.post(f"/api/proposals/{ticket.proposal_id}/reject", {"reason_code": "wrong_timing"})
    privacy.make_confidential(acme.settled(private))
    api.post(f"/api/proposals/{edited.proposal_id}/edit", {"arguments": {"minutes": 60}}, format="json")
    acme.api("employee").post(f"/api/tickets/{cancelled.pk}/cancel")
    acme.confirm(approved, "manager")
    acme.ask("The phone system is down for everyone in the company, nobody can call")  # Nobody confirms that.

    figures = api.get(API).json()["proposals"]
    assert figures["counts"] == {"approved": 1, "edited": 1, "rejected": 1, "open": 1}
    assert (figures["rates"]["edited"], figures["is_small"]) == (0.3333, True)
    assert (figures["reasons"]["wrong_timing"], figures["edited_arguments"]) == (1, {"minutes": 1})
    for verdict, ticket in {
        "approved": approved,
        "edited": edited,
        "rejected": rejected,
        "open": cancelled,
    }.items():
        assert listed(admin, f"of=proposals&group=provision-access&verdict={verdict}") == {ticket}
    assert listed(admin, "of=proposals&reason=wrong_timing") == {rejected}
    assert "It is the wrong time" in admin.get(PAGE).text
    assert api.get(f"{API}?from=2020-01-01&to=2020-12-31").json()["proposals"]["decided"] == 0
    assert api.get(f"{API}?days=0").status_code == 400
    assert "These are the last 30 days" in admin.get(f"{PAGE}?days=0").text


def test_drafts_have_their_edit_distance_and_answers_the_requesters_word(acme, articles):
    api, admin = acme.api("admin"), acme.browser("admin")
    acme.api("colleague").post(f"/api/tickets/{acme.ask(WIFI, 'colleague').pk}/feedback", {"helped": True})
    modes.choose({"question": "draft"}, acme["admin"])
    approved, edited, rejected = (Intention.objects.get(ticket=acme.ask(WIFI)) for _ in range(3))
    api.post(f"/api/drafts/{approved.pk}/approve")
    api.post(f"/api/drafts/{edited.pk}/edit", {"text": f"{edited.text.strip()}\nThanks!"})
    api.post(f"/api/drafts/{rejected.pk}/reject", {"reason_code": "wrong_tone"})

    figures = api.get(API).json()
    assert figures["drafts"]["groups"]["question"]["counts"] == {
        "approved": 1,
        "edited": 1,
        "rejected": 1,
        "open": 0,
    }
    assert (figures["drafts"]["edit_distance"]["median"], figures["drafts"]["reasons"]["wrong_tone"]) == (
        8,
        1,
    )
    assert (figures["proposals"]["decided"], figures["answers"]) == (
        0,
        {"helped": 1, "not_helped": 0, "on_sample_tickets": 0},
    )
    assert listed(admin, "of=drafts&verdict=edited") == {edited.ticket}
    assert len(listed(admin, "of=answers&verdict=helped")) == 1
    assert "8 characters" in admin.get(PAGE).text
