"""Keeps each organisation's router up to date, in the background."""

from datetime import timedelta
from time import monotonic

import numpy as np
import structlog
from django.db import transaction
from django.db.models import BigIntegerField, Count, F, QuerySet, Sum
from django.db.models.functions import Cast, Left
from django.utils import timezone

from agents.intake.letters import body
from agents.routing.examples import MAX_EXAMPLES, MIN_EXAMPLES, Example, choose
from agents.routing.model import Array
from agents.routing.models import Embedding, Router
from agents.routing.training import Trained, TrainingFailed, fit_only, train
from knowledge import encoders
from neuradesk.core import events
from neuradesk.core.caches import bump
from neuradesk.core.models import Event, Job, Member, Organisation
from neuradesk.core.scope import acting_for
from tickets.models import Ticket

log = structlog.get_logger()

EMBEDDINGS_A_JOB = 1000  # Then other slow work gets its turn.
REST = 50  # times as long as the last training took, so that training takes 2% of a core at most
Outcome = Router.Outcome


def find_stale() -> None:
    """A sweep: starts training wherever the examples have changed."""
    for organisation in Organisation.companies():
        with acting_for(organisation):
            tried_on, rests_until = Router.objects.values_list("tried_on", "rests_until").first() or (
                "",
                None,
            )
            resting = rests_until and rests_until > timezone.now()
            if not resting and _fingerprint() != tried_on:
                request_training()


@transaction.atomic
def request_training(by: Member | None = None) -> None:
    if not is_training():
        events.record("router.stale", actor=by)


def is_training() -> bool:
    return Job.objects.filter(task=f"{__name__}.retrain").exists()


def retrain(event: Event) -> None:
    fingerprint, started = _fingerprint(), monotonic()
    if not (examples := choose(labelled())):
        return _record(Outcome.TOO_FEW, fingerprint, started)
    try:
        if (vectors := _vectors(examples)) is None:
            with transaction.atomic():
                events.record("router.stale")
            return None
        rival = Router.objects.filter(encoder=encoders.EMBEDDING_MODEL).values_list("twin", flat=True).first()
        trained = train(examples, vectors, bytes(rival or b""))
    except (TrainingFailed, encoders.ModelsUnavailable) as error:
        log.error("router training failed", cause=str(error))
        return _record(Outcome.FAILED, "failed", started)
    return _record(Outcome.REPLACED if trained else Outcome.KEPT, fingerprint, started, trained)


def labelled() -> list[Example]:
    """The newest tickets whose queue people chose."""
    newest = _confirmed().order_by("-created_at", "-number")[: 2 * MAX_EXAMPLES]
    rows = newest.values_list(Left("text", encoders.MAX_CHARACTERS), "queue__slug", "pk")
    return [Example(*row) for row in rows]


def fold_of(text: str) -> int:
    """The fold in which a ticket with this text is an example, if it is one."""
    return Example(body(text[: encoders.MAX_CHARACTERS]), "").fold


def fit_without(fold: int) -> bytes:
    """A model of what the router last learned from, less one fold. Empty if too little is left."""
    stored = dict(Embedding.objects.filter(encoder=encoders.EMBEDDING_MODEL).values_list("ticket", "vector"))
    examples = [each for each in choose(labelled()) if each.key in stored and each.fold != fold]
    if len({example.label for example in examples}) < 2:
        return b""
    return fit_only(examples, np.stack([np.frombuffer(stored[each.key], np.float16) for each in examples]))


def _confirmed() -> QuerySet[Ticket]:
    """Never the desk's own choices, which would only teach it its own mistakes."""
    real = Ticket.objects.filter(is_sample=False, confidential=False)
    return real.filter(queue=F("confirmed_queue")).exclude(text="")


def _fingerprint() -> str:
    """Changes when a ticket joins the examples, leaves them or moves. Empty while there are too few."""
    places = Sum(Cast("number", BigIntegerField()) * F("queue") % 1_000_003)
    found = _confirmed().aggregate(count=Count("pk"), places=places)
    enough = found["count"] >= MIN_EXAMPLES
    return f"{found['count']} {found['places']} {encoders.EMBEDDING_MODEL}" if enough else ""


def _vectors(examples: list[Example]) -> Array | None:
    """A row for each example, or None if this job's share of the embedding did not finish it."""
    Embedding.objects.exclude(encoder=encoders.EMBEDDING_MODEL).delete()
    stored = dict(Embedding.objects.values_list("ticket", "vector"))
    for unused in stored.keys() - {example.key for example in examples}:
        Embedding.objects.filter(ticket=unused).delete()
    missing = [example for example in examples if example.key not in stored]
    batch = missing[:EMBEDDINGS_A_JOB]
    # One at a time, which leaves the other cores to new tickets.
    fresh = {each.key: encoders.embed([each.text]).astype(np.float16).tobytes() for each in batch}
    Embedding.objects.bulk_create(
        (Embedding(ticket_id=key, encoder=encoders.EMBEDDING_MODEL, vector=v) for key, v in fresh.items()),
        ignore_conflicts=True,
    )
    if len(missing) > len(batch):
        return None
    stored |= fresh
    return np.stack([np.frombuffer(stored[example.key], np.float16) for example in examples])


@transaction.atomic
def _record(outcome: str, fingerprint: str, started: float, trained: Trained | None = None) -> None:
    now, router = timezone.now(), Router.objects.filter(pk=Router.ours().pk)
    rest = timedelta(seconds=REST * (monotonic() - started))
    router.update(outcome=outcome, tried_at=now, tried_on=fingerprint, rests_until=now + rest)
    if trained:
        router.update(**vars(trained), encoder=encoders.EMBEDDING_MODEL, trained_at=now)
        bump("routing_version")
    events.record("router.trained", outcome=outcome)
