"""Entries as people read them. An event holds ids, so names are looked up now, a batch at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from neuradesk.approvals.models import Proposal
from neuradesk.approvals.selectors import load_colleagues
from neuradesk.audit import sentences
from neuradesk.audit.hashing import Row
from neuradesk.core.models import Group, Member, Queue
from tickets.models import Ticket

NAMED_BY_FACTS: dict[str, Any] = {"member": Member, "queue": Queue, "group": Group}


@dataclass(frozen=True)
class Entry:
    row: Row
    sentence: str
    actor: Member | None
    ticket: Ticket | None
    proposal: Proposal | None


def described(rows: Sequence[Row]) -> list[Entry]:
    """Only for rows that the reader may see."""
    actors = _by_id(Member.objects.select_related("user"), (row["actor_id"] for row in rows))
    tickets = _by_id(Ticket.objects.only("number"), (row["subject"] for row in rows))
    proposals = _by_id(
        Proposal.objects.select_related("target", "resource"),
        (_uuid(_facts(row).get("proposal")) for row in rows),
    )
    load_colleagues(proposals.values())
    named = {
        fact: _by_id(model.objects.all(), (_integer(_facts(row).get(fact)) for row in rows))
        for fact, model in NAMED_BY_FACTS.items()
    }
    entries, desk, a_ticket = [], _("The desk"), _("ticket %s")
    for row in rows:
        facts, actor, ticket = _facts(row), actors.get(row["actor_id"]), tickets.get(row["subject"])
        proposal = proposals.get(_uuid(facts.get("proposal")))
        found = {fact: each.get(_integer(facts.get(fact))) for fact, each in named.items()}
        found |= {"actor": actor or desk, "ticket": ticket and a_ticket % ticket, "proposal": proposal}
        if proposal and proposal.definition.is_for_revenue:
            found["ticket"] = found["ticket"] or _("the pipeline")
        elif proposal and proposal.definition.is_local:
            found["ticket"] = _("the desk's settings")
        elif row["subject"] and not ticket:
            found |= {"ticket": _("an erased ticket"), "proposal": proposal or facts.get("operation")}
        names = {name: value for name, value in [*facts.items(), *found.items()] if value is not None}
        entries.append(Entry(row, sentences.say(row["kind"], names), actor, ticket, proposal))
    return entries


def _by_id(rows: QuerySet[Any], ids: Iterable[object]) -> dict[object, Any]:
    return rows.in_bulk(set(ids) - {None})


def _facts(row: Row) -> dict[str, Any]:
    """The page must still open on an entry that someone has mangled."""
    return row["facts"] if isinstance(row["facts"], dict) else {}


def _integer(fact: object) -> int | None:
    return fact if isinstance(fact, int) and 0 < fact < 2**63 else None


def _uuid(fact: object) -> UUID | None:
    try:
        return UUID(fact) if isinstance(fact, str) else None
    except ValueError:
        return None
