"""The overview beside django-helpdesk's dashboard, on one Postgres: `python -m benchmarks.overview DATA`.

Both hold the same tickets, and the sides take turns. Our scheduler is stopped, so no sweep helps a page.
"""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import psycopg

from benchmarks import helpdesk, history
from benchmarks.measuring import milliseconds, print_table, read_rows
from benchmarks.staff_pages import their_browser
from tests.drills.cluster import Cluster
from tests.running_desk import signed_in_browser
from tests.servers import new_database

OVERVIEW = "/admin/insights/overview/"
COUNTED = (
    "SELECT count(*) FROM tickets_ticket t JOIN core_organisation o ON o.id = t.organisation_id "
    "WHERE o.slug = 'acme' AND NOT confidential AND status = 'escalated'"
)
CLOSE_ONE = (
    "UPDATE tickets_ticket SET status = 'closed', closed_as = 'staff', resolved_at = now() WHERE id = "
    "(SELECT id FROM tickets_ticket WHERE status = 'escalated' AND NOT confidential "
    "AND created_at < now() - interval '1 day' ORDER BY number DESC LIMIT 1) RETURNING 1"
)


def compare(cluster: Cluster, ours: httpx.Client, theirs: httpx.Client, rounds: int) -> list[list[str]]:
    def nothing() -> None: ...

    def close_one() -> None:
        assert cluster.query(CLOSE_ONE)

    pages: dict[str, tuple[str, Callable[[], None]]] = {
        "30 days": ("30", nothing),
        "All time": ("all", nothing),
        "30 days, just after a ticket changed": ("30", close_one),
        "All time, just after a ticket changed": ("all", close_one),
    }
    baseline, times = [], {name: list[float]() for name in pages}
    for _ in range(rounds + 2):  # The first two only warm both sides.
        baseline.append(milliseconds(lambda: theirs.get("/dashboard/").raise_for_status()))
        for name, (days, prepare) in pages.items():
            prepare()
            times[name].append(milliseconds(ours.get, f"{OVERVIEW}?days={days}"))
    ((backlog,),) = cluster.query(COUNTED)
    assert f'backlog&amp;days=30">{backlog:,}<' in ours.get(OVERVIEW).text, "The page is out of date."
    slow, own = median(baseline[2:]), {name: median(each[2:]) for name, each in times.items()}
    return [[name, f"{slow:,.0f} ms", f"{ms:,.1f} ms", f"{slow / ms:.1f}x"] for name, ms in own.items()]


def main(data: Path, tickets: int, rounds: int) -> None:
    texts = [row["text"] for row in read_rows(data / "it-tickets" / "tickets.jsonl")]
    with TemporaryDirectory() as folder, Cluster(Path(folder), workers=1) as cluster:
        file, their_database = Path(folder, "history.jsonl"), new_database(cluster.postgres.url)
        history.write(file, texts, tickets)
        reading = history.READING.format(path=str(file))
        cluster.drain()
        cluster.scheduler.terminate()  # It would also tell people of two years' made-up events.
        cluster.scheduler.wait()
        outcomes = (
            f"\nimport runpy; runpy.run_path({str(Path(__file__).with_name('outcomes.py'))!r})['fill']()"
        )
        cluster.command("shell", "-c", reading + history.INTO_NEURADESK + outcomes)
        with helpdesk.running(their_database, reading + history.INTO_HELPDESK) as (port, _token):
            ours = signed_in_browser(cluster, "admin")
            _vacuum(cluster.postgres.url)
            building = milliseconds(lambda: ours.get(OVERVIEW, timeout=600)) / 1000
            _vacuum(cluster.postgres.url, their_database)
            rows = compare(cluster, ours, their_browser(port), rounds)
            others = [
                median(milliseconds(ours.get, f"{OVERVIEW}{page}/?days=all") for _ in range(rounds))
                for page in ("return", "tickets")
            ]
    print_table([f"{tickets:,} tickets", "django-helpdesk", "NeuraDesk", "Faster by"], rows)
    print(
        f"Medians of {rounds}. For all time, the net return takes {others[0]:.0f} ms, with no model calls to "
        f"add up, and a list of tickets {others[1]:.0f} ms.\n"
        f"The very first page, which had to build the facts of every ticket, took {building:.0f} s.\n"
    )


def _vacuum(*urls: str) -> None:
    for url in urls:
        with psycopg.connect(url, autocommit=True) as database:
            database.execute("VACUUM ANALYZE")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of data sets.")
    parser.add_argument("--tickets", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=15)
    main(**vars(parser.parse_args()))
