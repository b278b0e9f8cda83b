"""Erasing one person: asking the gate, and then the job. Each step is safe to repeat."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from operator import or_
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from neuradesk.approvals import gate, policy
from neuradesk.approvals.drafting import Drafter
from neuradesk.approvals.models import Proposal
from neuradesk.connectors.models import Person
from neuradesk.connectors.operations import ERASE_PERSON
from neuradesk.core import events
from neuradesk.core.errors import Forbidden, Invalid
from neuradesk.core.models import Event, Job, Member
from neuradesk.core.scope import acting_for
from neuradesk.core.text import checked_text
from neuradesk.discovery.studies.models import Study
from neuradesk.mailroom import originals
from neuradesk.records.erasing import accounts, scrubbing
from neuradesk.records.erasing.tickets import delete, erase, forget_routing, not_held, unsettled
from neuradesk.records.models import Erasure, Export, Import
from tickets.importing.entries import REQUESTER
from tickets.importing.storing import stand_in_address
from tickets.models import Attachment, Message, Step, Ticket, Unscreened

SHORTEST_QUOTE = 15  # Others may have written anything shorter too.


@transaction.atomic
def request(by: Member, who: str) -> Proposal:
    """`who` is an address or a login. Nothing changes until the proposal is confirmed."""
    if not (by.is_active and by.is_admin):
        raise Forbidden("forbidden", _("Only an admin may ask for an erasure."))
    erasure = _find(checked_text(who, limit=254), by)
    erasure.check_role()
    same = Erasure.objects.filter(who=erasure.who).values("pk")
    if waiting := Proposal.objects.filter(subject_id__in=same, status=Proposal.Status.PENDING).first():
        return waiting
    erasure.save()
    name, seen = erasure.member or erasure.person, tickets_of(erasure) & Ticket.worked_by(by)
    changes = [
        (_("Their tickets and files"), str(seen.filter(confidential=False).count()), _("deleted")),
        (_("Their confidential cases, if any"), _("known to HR only"), _("deleted, if HR confirms")),
        (_("Their name, sign-in and replies"), str(name.name if name else erasure.who), _("erased")),
    ]
    arguments = {
        "summary": _("Erase %s from the desk") % erasure.who,
        "user_id": erasure.who,
        "changes": [dict(zip(("what", "before", "after"), each, strict=True)) for each in changes],
    }
    gate.submit(proposal := Drafter(erasure, by, made_by=by).draft(ERASE_PERSON.name, arguments))
    return proposal


def tickets_of(erasure: Erasure) -> QuerySet[Ticket]:
    """With those that were imported under their address while they had no sign-in."""
    theirs = Q(requester=erasure.member_id or 0)
    for address in accounts.addresses(erasure):
        line = rf"(^|\n){REQUESTER}: {re.escape(address)}(\n|$)"
        theirs |= Q(requester__user__email=stand_in_address(), summary__iregex=line)
    return Ticket.objects.filter(theirs)


def is_waiting(erasure: Erasure) -> bool:
    """The executor needs their ticket and their login, and an import or a study under way may hold more."""
    own, about_them = tickets_of(erasure), Q(target__in=accounts.people(erasure))
    return (
        unsettled().filter(about_them | Q(subject_id__in=own.values("pk"))).exists()
        or Proposal.objects.filter(about_them, status=Proposal.Status.PENDING)
        .filter(subject_id__in=not_held(Ticket.objects.exclude(pk__in=own.values("pk"))).values("pk"))
        .exists()
        or own.filter(queue=None).exists()
        or Unscreened.objects.exists()
        or Import.objects.filter(options__isnull=False, finished_at=None).exists()
        or Study.objects.filter(finished_at=None).exists()
    )


def run(event: Event) -> None:
    erasure = Erasure.objects.get(pk=event.facts["erasure"])
    if erasure.finished_at:
        return
    proposal = Proposal.objects.get(subject_id=erasure.pk)
    agreed = {proposal.requester, *policy.confirmers(proposal)}
    reach = not_held(_any_of(map(Ticket.ordinary_worked_by, agreed)))
    erase(tickets_of(erasure) & reach)
    for member in agreed:
        if member.is_hr:  # An admin who is on a case agreed as an admin, which gives up no case.
            erase(tickets_of(erasure) & Ticket.worked_by(member))
    if is_waiting(erasure):
        return
    # Someone else's confidential case is evidence, and keeps every word.
    spared = Ticket.objects.exclude(pk__in=reach.values("pk")).exclude(
        closed_as=Ticket.ClosedAs.MERGED, confidential=False
    )
    originals.erase(accounts.addresses(erasure), erasure.member_id or 0, spared)
    accounts.withdraw_invitations(erasure)
    scrubbing.scrub(accounts.unmistakable_names(erasure), _words_by_subject(erasure), spared)
    with transaction.atomic():
        _erase_contributions(erasure, spared)
        accounts.anonymise(erasure, spared)
        forget_routing()
        Export.objects.all().delete()
        Import.objects.filter(finished_at=None).delete()
        Erasure.objects.filter(who=erasure.who).update(who="")
        Erasure.objects.filter(pk=erasure.pk).update(finished_at=timezone.now())
        events.record("erasure.finished", erasure=str(erasure.pk))


def resume() -> None:
    """A sweep, for those that had to wait."""
    for erasure in Erasure.across_organisations().filter(agreed_at__isnull=False, finished_at=None):
        with acting_for(erasure.organisation), transaction.atomic():
            if not (Job.objects.filter(task=f"{__name__}.run").exists() or is_waiting(erasure)):
                events.record("erasure.resumed", erasure=str(erasure.pk))


def _find(who: str, by: Member) -> Erasure:
    member = Member.objects.filter(user__email=who.lower()).exclude(user__email=stand_in_address()).first()
    named = Q(member=member) if member else Q(login__iexact=who) | Q(email__iexact=who)
    person = Person.objects.filter(named).order_by("-is_active", "-pk").first()
    member = member or (person.member if person else None)
    known_as = member.user.email if member else (person.email or person.login) if person else who
    erasure = Erasure(who=known_as.lower(), member=member, person=person)
    # Someone known only by a confidential case gets the same answer as a stranger.
    if not (member or person or (tickets_of(erasure) & Ticket.worked_by(by)).exists()):
        raise Invalid("unknown_person", _("Nobody here has that address or login."))
    return erasure


def _any_of(lists: Iterable[QuerySet[Ticket]]) -> QuerySet[Ticket]:
    return Ticket.objects.filter(reduce(or_, (Q(pk__in=each.values("pk")) for each in lists)))


def _words_by_subject(erasure: Erasure) -> dict[UUID, set[str]]:
    """What may be taken out only where it is known to be theirs: a login, a shared name, their own words."""
    found, names = defaultdict[UUID, set[str]](set), accounts.all_names(erasure)
    member = erasure.member_id or 0
    involved = Q(target__in=accounts.people(erasure)) | Q(decided_by=member) | Q(approvals__member=member)
    understood = reduce(or_, (Q(output__person=name) for name in names))  # Intake took a ticket to mean them.
    said = [
        *Message.objects.filter(author=member).values_list("ticket", "text"),
        *_notes(erasure).values_list("subject_id", "outcome"),
    ]
    for subject in [
        *Proposal.objects.filter(involved).values_list("subject_id", flat=True),
        *Step.objects.filter(understood).values_list("run__ticket", flat=True),
        *Erasure.objects.filter(who=erasure.who).values_list("pk", flat=True),
    ]:
        found[subject] |= names
    for subject, text in said:
        found[subject] |= {text} if len(text) >= SHORTEST_QUOTE else set()
    return found


def _notes(erasure: Erasure) -> QuerySet[Proposal]:
    turned_down = Proposal.objects.filter(decided_by=erasure.member_id or 0, status=Proposal.Status.REJECTED)
    return turned_down.exclude(outcome="")


def _erase_contributions(erasure: Erasure, spared: QuerySet[Ticket]) -> None:
    """A reply leaves its place in someone else's conversation, so that the rest still makes sense."""
    member, kept = erasure.member_id or 0, spared.values("pk")
    delete(Attachment.objects.filter(author=member).exclude(ticket__in=kept))
    Message.objects.filter(author=member).exclude(ticket__in=kept).update(
        text=scrubbing.ERASED, quoted="", citations=[]
    )
    _notes(erasure).exclude(subject_id__in=kept).update(outcome=scrubbing.ERASED)
    Ticket.objects.filter(assignee=member).exclude(status__in=Ticket.FINISHED).update(assignee=None)
    if erasure.member and not accounts.is_anonymous(erasure.member):
        note = _("%(name)s (%(address)s) has been erased from the desk, and appears here as “%(as)s”.") % {
            "name": erasure.member.name,
            "address": erasure.who,
            "as": accounts.ANONYMOUS,
        }
        wrote_on = Message.objects.filter(author=member).values("ticket")
        Message.objects.bulk_create(
            Message(ticket=ticket, text=note, internal=True, for_hr=ticket.confidential)
            for ticket in spared.filter(Q(requester=member) | Q(pk__in=wrote_on))
        )
