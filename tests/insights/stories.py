"""A seeded desk whose tickets go through the real services. Each story says for itself how it ends."""

from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from random import Random

from django.core.management import call_command
from django.utils import timezone

from agents.autonomy import drafts, modes
from agents.autonomy.models import Intention
from neuradesk.approvals import gate
from neuradesk.connectors.models import Connection
from neuradesk.core.models import Queue
from neuradesk.llm.models import Call
from neuradesk.records.erasing.tickets import erase
from tests.cases.sample import COMPLAINT
from tickets import closing, conversation, merging, ratings, staffwork
from tickets.models import Ticket
from tickets.queueing import bulk

WIFI, MOUSE = "How do I connect to the guest Wi-Fi?", "My mouse is broken"
HISTORY = """\
Id,Subject,Description,Group,Status,Created at
1,VPN,It drops every hour,Network,Solved,2024-03-04 09:30
2,Printer,It prints blank pages,Network,Open,2024-03-05 23:59
3,Pay,My payslip is wrong,Human Resources,Open,2024-03-05 10:00
"""


@dataclass
class Told:
    outcome: str
    tools: set = field(default_factory=set)  # Such as "run:reset-password".
    article: bool = False
    rating: int = 0
    readers: tuple = ("admin", "admin2")  # The second is in HR too.
    costs: list = field(default_factory=list)


class Stories:
    def __init__(self, acme, seed):
        self.acme, self.random, self.told = acme, Random(seed), {}
        self.loose_costs = []

    def tell(self, ticket, outcome, *tools, **more):
        proposed = {f"proposed:{tool.partition(':')[2]}" for tool in tools}
        self.told[ticket.number] = Told(outcome, {*tools, *proposed}, **more)
        return self.acme.settled(ticket)

    def ask(self, text, **more):
        """It came up to 100 days ago, at any time of day."""
        channel = self.random.choice(["portal", "api", "slack", "mcp"])
        ticket = self.acme.ask(text, channel=channel, **more)
        age = timedelta(days=self.random.choice([0.01, 0.5, 5, 25, 100]) * self.random.random())
        Ticket.objects.filter(pk=ticket.pk).update(created_at=ticket.created_at - age)
        return self.acme.settled(ticket)

    def say_it_helped(self, ticket, helped=True):
        conversation.give_feedback(ticket, self.acme["employee"], helped)

    def fall_silent(self, ticket):
        Ticket.objects.filter(pk=ticket.pk).update(silent_since=timezone.now() - timedelta(days=30))
        closing.sweep()

    def answers(self):
        it = self.acme["it"]
        for _ in range(3):
            self.say_it_helped(ticket := self.ask(WIFI))
            self.tell(ticket, "confirmed", article=True)
        self.tell(self.ask(WIFI), "waiting", article=True)
        self.fall_silent(self.tell(self.ask(WIFI), "assumed", article=True))
        bulk.close(self.tell(self.ask(WIFI), "assumed", article=True), it)
        helped_after_all = self.tell(self.ask(WIFI), "staff", article=True)
        conversation.add_message(helped_after_all, it, "That article is out of date. Ask at reception.")
        self.say_it_helped(helped_after_all)
        solved_later = self.tell(self.ask(WIFI), "reopened", article=True)
        staffwork.reopen(solved_later, it)
        staffwork.resolve(solved_later, it, "Try the other network.")
        self.say_it_helped(solved_later)
        refused = self.tell(self.ask(WIFI, who="colleague"), "reopened", article=True)
        conversation.give_feedback(refused, self.acme["colleague"], False)

    def held_back(self):
        it, admin = self.acme["it"], self.acme["admin"]
        modes.choose({"question": "draft"}, admin)
        drafted = self.tell(self.ask(WIFI), "staff", "run:send-reply", article=True)
        drafts.approve(Intention.objects.get(ticket=drafted), gate.Confirmation(it, timezone.now()))
        self.say_it_helped(drafted)
        modes.choose({"question": "shadow"}, admin)
        staffwork.resolve(self.tell(self.ask(WIFI), "staff"), it, "Ask at reception.")
        modes.choose({"question": "automatic"}, admin)

    def actions(self):
        acme = self.acme
        on_the_mock = self.tell(
            self.ask("Please give me access to GitHub"), "confirmed", "simulated:provision-access"
        )
        acme.confirm(on_the_mock, "manager")
        self.say_it_helped(acme.settled(on_the_mock))
        asking = "Please give me access to Salesforce"
        gate.reject(
            self.tell(self.ask(asking), "open", "rejected:provision-access").proposal,
            acme["manager"],
            "wrong_timing",
        )
        acme.confirm(self.tell(self.ask(asking), "open", "failed:provision-access"), "manager")
        with acme.refusing("salesforce"):
            acme.work()
        self.tell(self.ask(asking), "open", "proposed:provision-access")
        locking = self.ask("Please lock the account of Alex Vance")
        self.tell(locking, "open", "proposed:lock-account", readers=("admin2",))
        Connection.objects.all().delete()
        manual = self.tell(
            self.ask("Please give me access to the finance share"), "staff", "manual:provision-access"
        )
        acme.confirm(manual, "admin")
        staffwork.resolve(acme.settled(manual), acme["admin"], "Done.")

    def with_staff(self):
        it = self.acme["it"]
        for _ in range(3):
            staffwork.resolve(self.tell(self.ask(MOUSE), "staff"), it, "Here is a new one.")
        self.tell(self.ask(MOUSE), "open")
        self.say_it_helped(self.tell(self.ask(MOUSE), "requester"))
        lapsing = self.tell(self.ask(MOUSE), "unanswered")
        conversation.add_message(lapsing, it, "Which one?", wait=True)
        self.fall_silent(lapsing)  # A reminder comes first.
        self.fall_silent(lapsing)
        staffwork.resolve(self.tell(self.ask(COMPLAINT), "staff", readers=("admin2",)), self.acme["hr"])
        self.tell(self.ask(COMPLAINT, keep_from=["tkim"]), "open", readers=())

    def ratings_and_costs(self):
        for ticket in Ticket.objects.order_by("number"):
            told = self.told[ticket.number]
            if ticket.status in Ticket.FINISHED and self.random.random() < 0.6:
                told.rating = self.random.randint(1, 5)
                ratings.rate(ticket, ticket.requester, told.rating)
            told.costs = [self.call(ticket.pk) for _ in range(self.random.randrange(1, 3))]
        self.loose_costs.append(self.call(None))

    def call(self, subject):
        cost = None if self.random.random() < 0.1 else Decimal(self.random.randrange(1, 9000)) / 100_000
        Call.objects.create(program="answer", subject=subject, own_key=False, cost=cost, charged=cost or 1)
        return cost

    def first(self, outcome, text):
        numbers = [number for number, told in self.told.items() if told.outcome == outcome]
        return Ticket.objects.filter(number__in=numbers, text=text).earliest("number")

    def import_history(self, folder):
        (folder / "history.csv").write_text(HISTORY)
        call_command("tickets", "import", str(folder / "history.csv"), "--org", "acme")
        for ticket in Ticket.objects.filter(channel="import"):
            self.tell(ticket, "imported", **({"readers": ("admin2",)} if "payslip" in ticket.text else {}))

    def merge(self):
        duplicate = self.first("staff", MOUSE)
        merging.merge(duplicate, self.first("open", MOUSE), self.acme["it"])
        self.loose_costs += self.told.pop(duplicate.number).costs

    def make_confidential(self):
        ticket = self.first("confirmed", WIFI)
        staffwork.move(ticket, self.acme["it"], Queue.named(Queue.HR), confidential=True)
        self.told[ticket.number].outcome, self.told[ticket.number].readers = "reopened", ("admin2",)

    def erase(self):
        for ticket in (self.first("confirmed", WIFI), self.first("staff", COMPLAINT)):
            assert erase(Ticket.objects.filter(pk=ticket.pk)) == 1
            del self.told[ticket.number]
