from django.utils import timezone

from neuradesk.approvals import crm, gate
from neuradesk.approvals.models import Proposal
from neuradesk.connectors.operations import CREATE_TASK, UPDATE_DEAL
from neuradesk.core.models import Queue
from tickets.models import Ticket
from tickets.opening import open_ticket

ACCOUNT = "Northwind Traders"
TASK = {"account": ACCOUNT, "account_id": "ACC-101", "subject": "Call the sponsor", "due_date": "2027-02-01"}
UPDATE = {"account": ACCOUNT, "deal_id": "D-1001", "field": "amount", "before": 175_000, "after": "181234.50"}


def ticket_of(desk, who="employee"):
    ticket = desk.settled(open_ticket(desk[who], "The plant on the third floor is wilting"))
    Ticket.objects.filter(pk=ticket.pk).update(queue=Queue.named(Queue.REVENUE))
    return Ticket.objects.get(pk=ticket.pk)


def task(desk, ticket=None, **changes):
    ticket = ticket or ticket_of(desk)
    return crm.propose(ticket, ticket.requester, CREATE_TASK, TASK | changes)


def update(desk, ticket=None, **changes):
    ticket = ticket or ticket_of(desk)
    return crm.propose(ticket, ticket.requester, UPDATE_DEAL, UPDATE | changes)


def confirm(desk, proposal, who="revenue"):
    gate.confirm(proposal, gate.Confirmation(desk[who], timezone.now()))


def settled(desk, proposal):
    desk.work()
    return Proposal.objects.get(pk=proposal.pk)


def carried_out(desk, proposal):
    confirm(desk, proposal)
    return settled(desk, proposal)
