"""A desk with one of everything, and for each operation the ids and the body with which it succeeds."""

import re

from django.core.files.base import ContentFile
from rest_framework.test import APIClient

from agents.autonomy import modes
from agents.autonomy.models import Intention
from knowledge.models import Article
from neuradesk.core import jobs, teams
from neuradesk.core.models import Group
from neuradesk.identity import tokens
from neuradesk.identity.keys import issuing
from neuradesk.revenue.models import Finding
from tests.approvals.test_timing import LEAVER
from tests.cases.sample import COMPLAINT
from tests.company import PASSWORD
from tests.discovery.studies import ASKS
from tests.revenue.reviewing import changed, healthy, review
from tickets import ratings, staffwork
from tickets.models import Run, Ticket

WIFI = "How do I connect to the guest Wi-Fi?"


class World:
    def __init__(self, acme):
        self.tokens = [tokens.issue(acme[who]) for who in ("admin", "employee", "hr")]
        answered = acme.ask(WIFI, files=[ContentFile(b"A log", name="log.txt")])
        solved = acme.ask("My mouse is broken")
        staffwork.resolve(solved, acme["it"])
        ratings.rate(acme.settled(solved), acme["employee"], 5, "Quick")
        acme.confirm(done := acme.ask("Please give me access to GitHub"), "manager")
        acme.confirm(failed := acme.ask(LEAVER), "admin")
        with acme.refusing("vpn"):
            acme.work()
        access, case = acme.ask("Please give me access to Salesforce"), acme.ask(COMPLAINT)
        Ticket.objects.filter(pk=case.pk).update(doubtful=True)
        modes.choose({"question": "draft"}, acme["admin"])
        acme.ask(WIFI)
        teams.save_group(group := Group(name="Finance"), [acme["employee"]], acme["admin"])
        invitation = acme.api("admin").post("/api/invitations", {"email": "new@acme.example"}).json()
        newcomer = {
            "email": "pat@initech.example",
            "password": PASSWORD,
            "first_name": "Pat",
            "org_name": "Initech",
        }
        code = APIClient().post("/api/auth/register", newcomer).json()["dev_otp"]
        session = acme.api("admin").get("/api/auth/sessions").json()["results"][0]

        upload = {"files": [ContentFile(ASKS, name="asks.csv")]}
        study = acme.api("admin").post("/api/blueprints", upload, format="multipart").json()["id"]
        jobs.work(jobs.Lane.DISCOVERY)
        blueprint = acme.api("admin").get(f"/api/blueprints/{study}").json()

        acme.enable_revenue_desk()
        acme.connect_crm()
        reviewed = review(changed(healthy(), next_step=""))
        finding = Finding.objects.get()
        decision = {"version": finding.version}

        self.known = {  # By the word before the id in the path.
            "tickets": [each.pk for each in (answered, solved, access, case)],
            "attachments": [answered.attachments.get().pk],
            "proposals": [each.proposal_id for each in (access, done, failed)],
            "drafts": [Intention.objects.get().pk],
            "articles": [Article.objects.earliest("source").pk],
            "members": [acme["colleague"].pk],
            "runs": [Run.latest_of(answered.pk), reviewed.pk],
            "findings": [finding.pk],
            "queues": ["security"],
            "groups": [group.pk],
            "invitations": [invitation["id"]],
            "blueprints": [study],
            "sources": [blueprint["opportunities"][0]["sources"][0]["id"]],
            "keys": [issuing.create(acme["admin"], "Reports", ["audit:read"])[0].pk],
            "sessions": [session["jti"]],
        }
        self.queries = {"GET /api/knowledge/search": {"q": "vpn"}}
        self.bodies = {
            "POST /api/auth/login": {"email": "it@acme.example", "password": PASSWORD},
            "POST /api/auth/register": newcomer | {"email": "sam@hooli.example"},
            "POST /api/auth/verify-otp": {"email": newcomer["email"], "otp": code},
            "POST /api/invitations": {"email": "other@acme.example"},
            "POST /api/keys": {"name": "Chat", "scopes": ["tickets:read"]},
            "POST /api/tickets": {"text": "My screen is broken"},
            "POST /api/tickets/{id}/messages": {"text": "Any news?"},
            "POST /api/tickets/{id}/attachments": {"file": b"Another log"},
            "POST /api/tickets/{id}/confirm-action": {"proposal_id": str(access.proposal_id)},
            "POST /api/tickets/{id}/cancel": {},
            "POST /api/tickets/{id}/feedback": {"helped": True},
            "POST /api/tickets/{id}/rating": {"score": 4},
            "POST /api/tickets/{id}/readers": {"keep_from": ["ewalsh"]},
            "POST /api/tickets/{id}/resolve": {},
            "PATCH /api/tickets/{id}/triage": {"tags": ["kit"], "assignee": acme["admin"].pk},
            "POST /api/proposals/{id}/cancel": {},
            "POST /api/proposals/{id}/edit": {"arguments": {"minutes": 60}},
            "POST /api/proposals/{id}/reject": {"reason_code": "wrong_timing"},
            "POST /api/drafts/{id}/edit": {"text": "Ask at reception."},
            "POST /api/drafts/{id}/reject": {"reason_code": "wrong_tone"},
            "POST /api/articles": {"title": "Desks", "body": "Ask Facilities."},
            "PATCH /api/articles/{id}": {
                "audience": "groups",
                "groups": [group.pk],
                "review_on": "2045-03-06",
            },
            "PATCH /api/members/{id}": {"role": "admin"},
            "POST /api/blueprints": {"days": "30"},
            "PATCH /api/blueprints/{id}": {"name": "Spring"},
            "POST /api/pipeline/runs": {"from_crm": True},
            "POST /api/pipeline/findings/{id}/approve": decision,
            "POST /api/pipeline/findings/{id}/edit": decision | {"action": "nudge", "text": "What is next?"},
            "POST /api/pipeline/findings/{id}/reject": decision | {"reason_code": "wrong_timing"},
            "POST /api/queues": {"name": "Facilities"},
            "PATCH /api/queues/{slug}": {"name": "Guards"},
            "POST /api/groups": {"name": "Sales"},
            "PATCH /api/groups/{id}": {"name": "Accounts"},
        }

    def ids(self, path):
        found = [{}]
        for word, name in re.findall(r"([\w-]+)/\{(\w+)\}", path):
            found = [ids | {name: str(pk)} for ids in found for pk in self.known.get(word, [])]
        return found
