"""How often people agreed with the desk, by category and mode. No confidential ticket counts."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.db.models import Case, Exists, OuterRef, QuerySet, Subquery, Value, When

from agents.autonomy import shadow
from agents.autonomy.models import Intention
from agents.autonomy.modes import Mode
from neuradesk.approvals.models import Proposal
from neuradesk.core.models import Event, Member
from tickets.models import Ticket

LATEST = 5_000  # tickets
ENOUGH = 20  # verdicts, below which a rate says little
FOR, AGAINST = ("approved", "same", "confirmed"), ("edited", "rejected", "different", "reopened")
DRAFT_OUTCOME = Case(
    When(proposal__status=Proposal.Status.EXECUTED, edit_distance__gt=0, then=Value("edited")),
    When(proposal__status=Proposal.Status.EXECUTED, then=Value("approved")),
    When(proposal__status=Proposal.Status.REJECTED, then=Value("rejected")),
    default=Value("open"),
)


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)

    @property
    def agreed(self) -> int:
        return sum(self.counts[outcome] for outcome in FOR)

    @property
    def judged(self) -> int:
        return self.agreed + sum(self.counts[outcome] for outcome in AGAINST)

    @property
    def percent(self) -> int | None:
        """Rounded down, so that 100 means every one."""
        return 100 * self.agreed // self.judged if self.judged >= ENOUGH else None


def tallies(reader: Member) -> dict[str, dict[str, Tally]]:
    """By category, then by mode. What has no verdict is counted as `open`, outside the rate."""
    newest = Ticket.objects.order_by("-number").values_list("number", flat=True).first() or 0
    tickets = Ticket.worked_by(reader).filter(confidential=False, number__gt=newest - LATEST)
    intentions = Intention.objects.filter(ticket__in=tickets)
    found: defaultdict[str, dict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))

    for category, outcome in intentions.filter(mode=Mode.DRAFT).values_list("category", DRAFT_OUTCOME):
        found[category][Mode.DRAFT].counts[outcome] += 1

    in_shadow = intentions.filter(mode=Mode.SHADOW).select_related("ticket")
    read = ("category", "act", "citations", "call", "queue", "agreed", "ticket__confirmed_queue")
    records = list(in_shadow.only(*read))
    for record, verdict in zip(records, shadow.verdicts(records), strict=True):
        outcome = {True: "same", False: "different", None: "open"}[verdict]
        found[record.category][Mode.SHADOW].counts[outcome] += 1

    for category, reopened, confirmed in _settled_alone(tickets):
        outcome = "reopened" if reopened else "confirmed" if confirmed else "open"
        found[category][Mode.AUTOMATIC].counts[outcome] += 1
    return {category: dict(by_mode) for category, by_mode in found.items()}


def _settled_alone(tickets: QuerySet[Ticket]) -> list[tuple[str, bool, bool]]:
    """The log says who resolved a ticket, which the ticket itself forgets once it is reopened."""
    log = Event.objects.filter(subject=OuterRef("pk"))
    by_the_desk = log.filter(kind="ticket.resolved", actor=None).order_by("pk").values("pk")[:1]
    since = log.filter(pk__gt=OuterRef("settled"))
    return list(
        tickets.exclude(Exists(Intention.objects.filter(ticket=OuterRef("pk"))))
        .alias(settled=Subquery(by_the_desk))
        .filter(settled__isnull=False)
        .annotate(
            reopened=Exists(since.filter(kind__in=["ticket.escalated", "ticket.reopened"])),
            confirmed=Exists(since.filter(kind="ticket.closed", actor=OuterRef("requester"))),
        )
        .values_list("category", "reopened", "confirmed")
    )
