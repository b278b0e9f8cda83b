"""Tells a deal question or a customer's escalation from the desk's ordinary work, with a small model."""

from enum import StrEnum
from functools import cache
from pathlib import Path

import numpy as np
import structlog

from agents.intake import caching
from agents.intake import model as intake
from agents.intake.classifier import SURE
from agents.intake.directory import NOBODY
from agents.intake.letters import body
from agents.intake.values import OPERATIONS, Kind, Understanding
from knowledge import encoders

log = structlog.get_logger()

EXAMPLES = Path(__file__).with_name("examples")
VERSION = "-".join(
    [intake.VERSION, caching.version(EXAMPLES, ["training"]), caching.version(caching.CHANNEL_EXAMPLES, [])]
)
NEVER = {Kind.INJECTION, Kind.HR_CASE, Kind.SECURITY_REPORT}
# Intake knows nothing of deals, so it has some name for each. Where it is sure of one of these, it is dearer
# to be wrong, and the model must be surer.
DEAR = OPERATIONS | {Kind.OUTAGE, Kind.HR_QUESTION}
LIKELY, CERTAIN = 0.5, 0.7


class Matter(StrEnum):
    """Named as a watched channel's labels are."""

    DEAL_QUESTION = "deal_question"
    ESCALATION = "escalation"


def matter_of(text: str, understanding: Understanding, overheard_as: str = "") -> Matter | None:
    """A channel's "escalation" may as well be an outage, so only its "deal question" is taken on trust."""
    if understanding.private or understanding.kind in NEVER or not text:
        return None
    is_dear = understanding.kind in DEAR and understanding.confidence >= SURE
    is_labelled = overheard_as == Matter.DEAL_QUESTION
    if is_labelled and not is_dear:
        return Matter.DEAL_QUESTION
    try:
        votes = votes_for(body(text))
    except encoders.ModelsUnavailable:
        log.exception("revenue matters cannot be told")
        return None
    return (
        list(Matter)[np.argmax(votes)]
        if votes.sum() >= (CERTAIN if is_dear and not is_labelled else LIKELY)
        else None
    )


def votes_for(text: str) -> encoders.Floats:
    """By `Matter`. Intake has just made the same embedding."""
    return _load().logits(NOBODY.read(text[: encoders.MAX_CHARACTERS]).words, encoders.embed_query(text))


def warm_up(event: object) -> None:
    """So that no ticket waits for the training."""
    _load()


@cache
def _load() -> intake.Model:
    path = encoders.CACHE_DIR / "revenue" / f"matters-{VERSION}.npz"
    caching.train_once(path, "the model of revenue matters", [f"{__package__}.training"], log.info)
    return intake.Model(path)
