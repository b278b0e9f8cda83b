from neuradesk.approvals.models import Proposal

DEAL = "Can I give Northwind a 15% discount on their renewal?"
ANGRY = "Bluefin is threatening to cancel their contract"
# What only the CRM says of Northwind.
FACTS = ["Northwind Traders", "175,000", "175000", "ACC-101", "D-1001", "audit report"]


def facts_in(value):
    return [fact for fact in FACTS if fact in str(value)]


def draft(desk, who="admin"):
    (waiting,) = desk.api(who).get("/api/drafts/pending").json()["results"]
    return waiting


def decide(desk, how="approve", who="admin", **body):
    return desk.api(who).post(f"/api/drafts/{draft(desk, who)['id']}/{how}", body, format="json")


def said_to(desk, who, ticket):
    return desk.api(who).get(f"/api/tickets/{ticket.pk}/messages").json()["results"][-1]


def staff_page(desk, who, ticket):
    return desk.browser(who).get(f"/admin/tickets/ticket/{ticket.pk}/change/").text


def tasks():
    return Proposal.objects.filter(operation="create-task")
