import json
import time
from pathlib import Path
from threading import Event, Thread
from typing import Any

import structlog
from django.core.management.base import CommandError
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection
from tqdm import tqdm

from agents.intake import agent as intake
from knowledge import encoders
from neuradesk.core import jobs
from neuradesk.core.commands import OrganisationCommand
from neuradesk.core.errors import Refusal
from neuradesk.core.models import Job
from neuradesk.discovery.studies import exports, starting
from neuradesk.discovery.studies.models import Part, Study
from neuradesk.documents.readers import unpack_path
from neuradesk.insights.periods import Period

log = structlog.get_logger()

LANE = jobs.Lane.DISCOVERY
LOOK_SECONDS = 0.1


class Command(OrganisationCommand):
    help = "Find what to automate next in files, in the desk's tickets, or in both, and save the blueprint."

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("path", nargs="?", type=Path, help="A file, a folder or a zip.")
        self.add_organisation_argument(parser)
        parser.add_argument("--days", help="Also read the desk's tickets of the last so many days, or all.")
        parser.add_argument("--from", metavar="DATE", help="Or those from this day on.")
        parser.add_argument("--to", metavar="DATE", help="Up to and including this day.")
        parser.add_argument("--name", default="", help="To save the blueprint under.")
        parser.add_argument("--no-llm", action="store_true", help="Send nothing to a language model.")
        parser.add_argument("--json", action="store_true", help="Print JSON instead of Markdown.")

    def handle(self, *, path: Path | None, **options: Any) -> None:
        self.stderr.style_func = None  # Progress goes there too, and is no error.
        has_period = any(options[name] for name in ("days", "from", "to"))
        if not (path or has_period):
            raise CommandError("Give a PATH, or --days to read the desk's own tickets, or both.")
        if path and not (path := path.expanduser()).exists():
            raise CommandError(f"There is no file or folder {path}.")
        try:
            period = Period.parse(options) if has_period else None
            intake.prepare(self.stderr.write)
            files = unpack_path(path) if path else ()
            study = starting.start(files, period, None, options["name"], use_model=not options["no_llm"])
        except (Refusal, encoders.ModelsUnavailable) as error:
            raise CommandError(str(error)) from None
        study = _finished(study)
        if options["json"]:
            self.stdout.write(json.dumps(exports.as_json(study), cls=DjangoJSONEncoder))
        elif not study.error:
            self.stdout.write(exports.as_markdown(study), ending="")
        problems = [problem for part in exports.parts_of(study) for problem in part.problems]
        for problem in problems:
            self.stderr.write(f"{problem['where']}: {problem['cause']}")
        self.stderr.write(f"Saved in the desk, at {study.get_absolute_url()}")
        if study.error or problems:
            raise CommandError(study.error or f"{len(problems)} could not be read; see above.")


def _finished(study: Study) -> Study:
    """Works on the study's jobs beside any workers that run, so it needs none, and they can finish for it."""
    row, over = Study.objects.filter(pk=study.pk), Event()
    threads = [Thread(target=_work, args=[study, over], daemon=True) for _ in range(jobs.THREADS[LANE] - 1)]
    for thread in threads:
        thread.start()
    with tqdm(desc="Reading", total=study.parts.count(), unit=" files", disable=None) as bar:
        while row.filter(finished_at=None).exists():
            jobs.renew_leases()
            bar.update(study.parts.exclude(state__in=Part.OPEN).count() - bar.n)
            time.sleep(LOOK_SECONDS * 3)
    over.set()
    for thread in threads:
        thread.join()
    if (done := row.first()) is None:
        raise CommandError("Someone deleted the blueprint while it was being made.")
    return done


def _work(study: Study, over: Event) -> None:
    ours = Job.across_organisations().filter(event__facts__study=str(study.pk))
    while not over.wait(LOOK_SECONDS):
        try:
            jobs.work(LANE, ours)
        except Exception:  # The database may be back in a moment.
            log.exception("lane failed", lane=LANE)
            connection.close()
    connection.close()
