"""What a rule found, and how it is put into words."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from hashlib import sha256

from neuradesk.revenue.rules.values import CHANGES, Action, Code, Risk, Value, as_text
from neuradesk.revenue.snapshots.values import Deal


@dataclass(slots=True)
class Finding:
    """A run has at most one for each deal id, code and field."""

    deal: Deal  # as it is now, or as it last was if it vanished
    code: Code
    field: str  # of `Deal`
    before: Value  # the field in the old snapshot
    after: Value  # and in the new one
    detail: Value  # slips so far, the day that a silence or stage began, a count of rows, or a twin's id
    risk: Risk
    action: Action
    value: Value  # what an update would write to the field
    clears_itself: bool

    @property
    def deal_id(self) -> str:
        return self.deal.deal_id

    @property
    def fingerprint(self) -> str:
        """The same for as long as the facts are, whatever the day or the risk."""
        before = self.before if self.code in CHANGES else None
        after = None if self.code is Code.MISSING_NEXT_STEP else self.after  # "TBD" says no more than ""
        facts = (self.deal_id, self.code, self.field, before, after, self.detail)
        return sha256("\0".join(map(as_text, facts)).encode()).hexdigest()[:32]

    @property
    def sentence(self) -> str:
        """It counts no days up to today, and so stays true while the finding is open."""
        before, after, detail = shown(self.before), shown(self.after), shown(self.detail)
        match self.code:
            case Code.CLOSE_DATE_SLIPPED:
                return f"The close date slipped from {before} to {after}."
            case Code.REPEATED_SLIP:
                return f"The close date has slipped {detail} times, now from {before} to {after}."
            case Code.STAGE_REGRESSED:
                return f"The stage went back from {before} to {after}."
            case Code.AMOUNT_DROPPED:
                return f"The amount dropped from {before} to {after}."
            case Code.AMOUNT_JUMPED:
                return f"The amount jumped from {before} to {after}."
            case Code.CLOSE_DATE_PAST:
                return f"The close date, {after}, has passed and the deal is still open."
            case Code.NO_RECENT_ACTIVITY if self.after is None:
                return f"There has been no activity since the deal was created on {detail}."
            case Code.NO_RECENT_ACTIVITY:
                return f"There has been no activity since {detail}."
            case Code.STUCK_IN_STAGE:
                return f"The deal has been in {after} since at least {detail}."
            case Code.MISSING_NEXT_STEP:
                return "The deal has no next step."
            case Code.MISSING_FIELD:
                return f"The {self._field_name} is empty." + (f" It was {before}." if before else "")
            case Code.DUPLICATE_DEAL if isinstance(self.detail, int):
                return f"This id is on {detail} rows."
            case Code.DUPLICATE_DEAL:
                return f"Deal {detail} has the same account, owner, amount and close date."
            case Code.DEAL_VANISHED:
                return "The deal was open and is no longer listed, neither as won nor as lost."

    @property
    def recommendation(self) -> str:
        if self.action is Action.UPDATE:
            return f"Set the {self._field_name} to {shown(self.value)}."
        request = REQUESTS[self.code].format(field=self._field_name)
        return f"Ask the owner to {request}." if self.action is Action.NUDGE else f"{request.capitalize()}."

    @property
    def _field_name(self) -> str:
        return self.field.replace("_", " ")


REQUESTS = {
    Code.CLOSE_DATE_SLIPPED: "check that the forecast has the new date",
    Code.REPEATED_SLIP: "agree a close date with the customer",
    Code.STAGE_REGRESSED: "note what set the deal back",
    Code.AMOUNT_DROPPED: "confirm the lower amount",
    Code.AMOUNT_JUMPED: "confirm the higher amount",
    Code.CLOSE_DATE_PAST: "close the deal or give it a new date",
    Code.NO_RECENT_ACTIVITY: "contact the customer or log the latest activity",
    Code.STUCK_IN_STAGE: "check whether the deal is still alive",
    Code.MISSING_NEXT_STEP: "add a next step",
    Code.MISSING_FIELD: "fill in the {field}",
    Code.DUPLICATE_DEAL: "keep one entry and remove the rest",
    Code.DEAL_VANISHED: "find out whether it was deleted, merged or filtered out",
}


def shown(value: Value) -> str:
    if isinstance(value, date):
        return f"{value.day} {value:%B %Y}"
    if isinstance(value, Decimal):
        return f"{value:,.2f}".removesuffix(".00")
    return as_text(value)
