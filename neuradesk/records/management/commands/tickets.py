from math import inf
from pathlib import Path
from typing import Any, get_args

from django.core.management.base import CommandError, CommandParser
from tqdm import tqdm

from agents.intake import agent as intake
from knowledge.encoders import ModelsUnavailable
from neuradesk.core.commands import OrganisationCommand
from neuradesk.documents.dates import Order
from neuradesk.documents.limits import check_size
from neuradesk.documents.types import Unreadable
from neuradesk.records import screening
from tickets.importing.columns import NAMES
from tickets.importing.history import History, Options
from tickets.importing.presets import PRESETS
from tickets.importing.storing import Report, import_tickets
from tickets.models import Unscreened

CHECKED_HERE = 5_000  # Of more tickets than this, one turn would check too few to be worth waiting for.


class Command(OrganisationCommand):
    help = "Manage an organisation's tickets."

    def add_arguments(self, parser: CommandParser) -> None:
        importer = parser.add_subparsers(dest="action", required=True).add_parser(
            "import", help="Import ticket history. It sends nothing and runs no action."
        )
        importer.add_argument("file", type=Path, help="A CSV, XLSX or JSONL file, or the zip of an export.")
        importer.add_argument("--preset", choices=PRESETS, help="The desk that wrote it. Usually detected.")
        importer.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="MEANING=COLUMN",
            help=f"Read a column, or with no name none, as one of: {', '.join(NAMES)}. May be repeated.",
        )
        importer.add_argument(
            "--dates", choices=get_args(Order), help="How to read a date such as 03/04/2024."
        )
        importer.add_argument(
            "--wait", action="store_true", help="Finish a long privacy check here, and not in the background."
        )
        self.add_organisation_argument(importer)

    def handle(self, *, file: Path, preset: str | None, dates: Order | None, **options: Any) -> None:
        if not all("=" in pair for pair in options["map"]):
            raise CommandError('Write --map as MEANING=COLUMN, such as --map "queue=Assigned team".')
        columns = dict(pair.split("=", 1) for pair in options["map"])
        report = _store(file.expanduser(), Options(preset or "", columns, dates))
        for failure in report.failures:
            self.stderr.write(f"{file.name}, {failure}")
        self.stdout.write(f"{report.created:,} imported, {report.skipped:,} already here.")
        if report.unfinished:
            self.stdout.write(
                f"{report.unfinished:,} have an open or unknown status, and now wait for staff."
            )
        if report.new_queues:
            self.stdout.write(f"New queues: {', '.join(report.new_queues)}. Give them staff under Members.")
        seconds = screening.SECONDS_A_TURN if report.created <= CHECKED_HERE else 0
        self._screen(inf if options["wait"] else seconds)
        if report.failures:
            raise CommandError(
                f"{len(report.failures):,} could not be imported; see above. Fix them and run this again."
            )

    def _screen(self, seconds: float) -> None:
        try:
            if seconds and Unscreened.objects.exists():
                intake.prepare(self.stderr.write)
                screening.screen(seconds)
        except ModelsUnavailable as error:
            self.stderr.write(str(error))
        if left := Unscreened.objects.count():
            self.stdout.write(
                f"{left:,} appear once the running desk has checked them for personal matters. "
                "To do that here, run this again with --wait."
            )


def _store(file: Path, options: Options) -> Report:
    try:
        check_size(file.stat().st_size)
        history = History(file.name, file.read_bytes(), options)
        with tqdm(total=len(history.rows), unit=" rows", delay=2, disable=None) as bar:
            return import_tickets(history, lambda report: bar.update(report.rows - bar.n))
    except OSError as error:
        raise CommandError(f"{file}: {error.strerror}.") from None
    except Unreadable as error:
        raise CommandError(f"{file.name}: {error}.") from None
