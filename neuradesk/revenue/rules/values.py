"""The rules' vocabulary."""

from datetime import date
from decimal import Decimal
from enum import StrEnum

Value = str | int | Decimal | date | None


class Code(StrEnum):
    CLOSE_DATE_SLIPPED = "close_date_slipped"
    REPEATED_SLIP = "repeated_slip"
    STAGE_REGRESSED = "stage_regressed"
    AMOUNT_DROPPED = "amount_dropped"
    AMOUNT_JUMPED = "amount_jumped"
    CLOSE_DATE_PAST = "close_date_past"
    NO_RECENT_ACTIVITY = "no_recent_activity"
    STUCK_IN_STAGE = "stuck_in_stage"
    MISSING_NEXT_STEP = "missing_next_step"
    MISSING_FIELD = "missing_field"
    DUPLICATE_DEAL = "duplicate_deal"
    DEAL_VANISHED = "deal_vanished"


# These say how a field moved between two snapshots, so only the review of that pair finds them.
CHANGES = frozenset(
    {
        Code.CLOSE_DATE_SLIPPED,
        Code.REPEATED_SLIP,
        Code.STAGE_REGRESSED,
        Code.AMOUNT_DROPPED,
        Code.AMOUNT_JUMPED,
    }
)


class Risk(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Action(StrEnum):
    INSIGHT = "insight"  # only a note
    NUDGE = "nudge"  # a message to the deal's owner
    UPDATE = "update"  # a new value for one field in the CRM


def as_text(value: Value) -> str:
    """One spelling for each value, to store or compare: 1200.50 and 1200.5 are the same amount."""
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    return "" if value is None else str(value)
