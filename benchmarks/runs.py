"""The list of runs at 100,000: `python -m benchmarks.runs`. With TEST_ON=postgres, on Postgres.

Each run has a ticket and three steps, over 90 days. One in five asked a model, and one in twenty is a case.
"""

import os
import time
from datetime import timedelta
from decimal import Decimal
from statistics import median

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # A throwaway data folder and database.
django.setup()

from django.core.management import call_command  # noqa: E402
from django.db import connection, transaction  # noqa: E402
from django.test import Client  # noqa: E402
from django.utils import timezone  # noqa: E402

from benchmarks.measuring import print_table  # noqa: E402
from neuradesk.core.models import Member, Queue  # noqa: E402
from neuradesk.core.organisations import add_member, create_organisation  # noqa: E402
from neuradesk.core.scope import acting_for  # noqa: E402
from neuradesk.identity import tokens  # noqa: E402
from neuradesk.llm.models import Call  # noqa: E402
from tickets.models import Run, Step, Ticket  # noqa: E402

SIZE, BATCH = 100_000, 1_000
QUERIES = ["days=30", "days=all", "days=all&used_model=true", "days=all&failed=true", "days=all&ticket=5000"]
WORDS = "My laptop will not connect to the office network since this morning. " * 3
COST = Decimal("0.0002")


@transaction.atomic
def fill(requester: Member, first: int) -> None:
    queue, start = Queue.named(Queue.TIER_1), timezone.now() - timedelta(days=90)
    tickets = Ticket.objects.bulk_create(
        Ticket(number=n + 1, requester=requester, queue=queue, text=WORDS, confidential=n % 20 == 7)
        for n in range(first, first + BATCH)
    )
    runs = Run.objects.bulk_create(
        Run(ticket=ticket, created_at=start + timedelta(days=90 * ticket.number / SIZE)) for ticket in tickets
    )
    same = {"inputs": {"text": WORDS}, "output": {}, "started_at": start, "milliseconds": 5}
    Step.objects.bulk_create(
        Step(run=run, node=node, failed=run.pk % 997 == 0, **same)
        for run in runs
        for node in ("intake", "knowledge", "escalation")
    )
    Call.objects.bulk_create(
        Call(run=run.pk, step="summary", own_key=False, outcome="ok", cost=COST, charged=COST)
        for run in runs[::5]
    )


def timed(client: Client, path: str) -> list[str]:
    times = []
    for _ in range(5):
        started, cpu = time.perf_counter(), time.process_time()
        assert client.get(path).status_code == 200
        times.append((time.perf_counter() - started, time.process_time() - cpu))
    return [f"{median(column) * 1000:.0f} ms" for column in zip(*times, strict=True)]


def main() -> None:
    call_command("migrate", verbosity=0, skip_checks=True)
    with acting_for(create_organisation("acme", "Acme")):
        admin = add_member("admin@acme.example", "Alex Vance", "!", Member.Role.ADMIN)
        for first in range(0, SIZE, BATCH):
            fill(admin, first)
        connection.cursor().execute("ANALYZE")
        client = Client(headers={"Authorization": f"Bearer {tokens.issue(admin)}", "Host": "localhost"})
    paths = [*(f"/api/runs?{query}" for query in QUERIES), "/api/runs/5000"]
    print_table(
        ["Call", "Median", "Of it, this process's CPU"], [[path, *timed(client, path)] for path in paths]
    )


if __name__ == "__main__":
    main()
