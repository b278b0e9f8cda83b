"""Checks that tickets get worked on: models, processes, the queue and directories."""

import socket
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.db import connection
from django.utils import timezone

from agents.intake import model as intake
from knowledge import encoders
from neuradesk.connectors import reading
from neuradesk.connectors.kinds import CRMS
from neuradesk.connectors.models import Connection
from neuradesk.core.jobs import Lane, under_way
from neuradesk.core.models import Job
from neuradesk.core.scope import acting_for
from neuradesk.operations.commands import reason
from neuradesk.operations.doctor.findings import Finding, Level
from neuradesk.runtime import database, heartbeats

LONG_WAIT = timedelta(minutes=5)
DIRECTORIES_AT_ONCE = 8


def models() -> Iterator[Finding]:
    try:
        encoders.rerank("vpn", ["vpn"])
        intake.screen([["vpn"]])
        intake.predict("vpn", ["vpn"])
    except encoders.ModelsUnavailable as error:
        yield Finding(Level.FAIL, str(error))
    else:
        yield Finding(Level.OK, "The encoders and intake's models load and run.")


def running(role: str) -> Iterator[Finding]:
    hosts = sorted(heartbeats.alive(role).values_list("host", flat=True))
    yield Finding(Level.OK, f"Alive on {', '.join(hosts)}.") if hosts else _silent(role, "any host")


def running_here(role: str) -> Iterator[Finding]:
    host = socket.gethostname()
    alive = database.is_set_up() and heartbeats.alive(role).filter(host=host).exists()
    yield Finding(Level.OK, f"Alive on {host}.") if alive else _silent(role, host)


def _silent(role: str, where: str) -> Finding:
    fix = f"Start `neuradesk {'serve' if settings.EMBEDDED else role}`, or read its log."
    return Finding(Level.FAIL, f"No heartbeat from {where} in {heartbeats.SILENCE.seconds} seconds. {fix}")


def oldest_job() -> Iterator[Finding]:
    now = timezone.now()
    quick = under_way().exclude(lane__in=[Lane.SLOW, Lane.DISCOVERY])
    if stuck := quick.filter(claimed_at__lt=now - LONG_WAIT).first():
        fix = "Look for a lock in the database, or restart its worker."
        yield Finding(Level.FAIL, f"{stuck.task} has been running for over five minutes. {fix}")
    job = Job.across_organisations().filter(due_at__lte=now).order_by("due_at").first()
    if job is None:
        yield Finding(Level.OK, "No job is waiting.")
        return
    wait = f"The oldest has waited {(now - job.due_at).total_seconds():,.0f} seconds, in the {job.lane} lane."
    if now - job.due_at < LONG_WAIT:
        yield Finding(Level.OK, wait)
    else:
        yield Finding(Level.FAIL, f"{wait} Check the workers, or add more.")


def directories() -> Iterator[Finding]:
    links = list(
        Connection.across_organisations().select_related("organisation").order_by("organisation_id", "pk")
    )
    if not links:
        yield Finding(Level.OK, "None is connected, so confirmed actions become tasks for staff.")
    with ThreadPoolExecutor(DIRECTORIES_AT_ONCE) as pool:
        yield from pool.map(_directory, links)


def _directory(link: Connection) -> Finding:
    slug, fix = link.organisation.slug, "Check that it runs, and its address and secret in the admin."
    try:
        with acting_for(link.organisation):
            reading.reader(link).check()
    except InvalidToken:
        return Finding(Level.FAIL, f"{slug}: Its secret cannot be decrypted. Enter it again in the admin.")
    except Exception as error:  # One organisation's trouble must not hide the next one's.
        return Finding(Level.FAIL, f"{slug}: {reason(error)}. {fix}")
    finally:
        connection.close()
    return Finding(Level.OK, f"{slug}: The {'CRM' if link.kind in CRMS else 'directory'} answers.")
