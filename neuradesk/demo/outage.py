"""Three fictional reports of one fault, which the ordinary sweep then offers to staff as an outage."""

from contextlib import suppress

from django.db import transaction

from knowledge import encoders
from neuradesk.core.models import Queue
from neuradesk.demo.history import recent
from neuradesk.incidents import bursts

REPORTS = {
    "manager": "The room booking screens are all blank on the second floor.",
    "colleague": "The room booking screen outside Atlas is blank, so I can't check in.",
    "admin2": "Room booking screens show nothing this morning.",
}


def add_outage() -> None:
    with suppress(encoders.ModelsUnavailable):
        vectors = encoders.embed(list(REPORTS.values()))
        members = recent.members_by_mailbox()
        with transaction.atomic():
            for (who, text), vector in zip(REPORTS.items(), vectors, strict=True):
                entry = {"from": who, "text": text, "hours_ago": 0, "category": "incident_report"}
                bursts.note(recent.add(entry | {"queue": Queue.TIER_1}, members), vector)
