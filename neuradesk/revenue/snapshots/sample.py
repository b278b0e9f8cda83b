"""A fictional pipeline, a week ago and today. Today's open deals are those of the mock's CRM."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from neuradesk.connectors.crm import CrmReader
from neuradesk.revenue.rules.playbook import default_playbook
from neuradesk.revenue.snapshots.contract import DATES
from neuradesk.revenue.snapshots.reading import File, read
from neuradesk.revenue.snapshots.values import Deal
from neuradesk.revenue.snapshots.writing import to_csv

WRITTEN = date(2027, 1, 1)  # The dates here and in sample.csv stand as on this day, and move with today.
WEEK = timedelta(7)
CLOSED_DEALS = 900
WINS = {"Small business": 0.8, "Mid-market": 0.45, "Enterprise": 0.2}
KNACK = {"Riley Novak": 0.12, "Jordan Reyes": -0.15, "Priya Nair": 0.05}
VANISHED = Deal(
    *("D-1041", "Marigold Retail", "Priya Nair", "Proposal", Decimal(64_000), date(2027, 2, 12)),
    *(date(2026, 12, 21), "Send revised prices", "Enterprise", date(2026, 11, 19)),
)


def _open_deals() -> list[Deal]:
    path = Path(__file__).with_suffix(".csv")
    return read(path.name, path.read_bytes(), default_playbook().stages.with_aliases).deals


def _closed_deals(open_deals: list[Deal]) -> list[Deal]:
    """Smaller customers say yes more often, and owners differ, so that there is something to learn."""
    random, stages, deals = Random(0), default_playbook().stages, []
    for number in range(CLOSED_DEALS):
        like = random.choice(open_deals)
        closed = WRITTEN - timedelta(random.randint(14, 540))
        deals.append(
            replace(
                like,
                deal_id=f"D-{100 + number:04}",
                stage=stages.won if random.random() < WINS[like.segment] + KNACK[like.owner] else stages.lost,
                amount=Decimal(int(like.amount or 0) * random.randint(5, 15) // 10),
                close_date=closed,
                last_activity_date=closed,
                next_step="",
                created_date=closed - timedelta(random.randint(30, 120)),
            )
        )
    return deals


def _a_week_ago(deal: Deal) -> Deal:
    if deal.last_activity_date and deal.last_activity_date > WRITTEN - WEEK:
        deal = replace(deal, last_activity_date=WRITTEN - WEEK)
    match deal.deal_id:
        case "D-1013" | "D-1034":  # They have slipped since.
            return replace(deal, close_date=date(2027, 1, 15))
        case "D-1018":  # It has gone back a stage.
            return replace(deal, stage="Proposal")
        case "D-1021":
            return replace(deal, amount=Decimal(320_000))
        case "D-1027":
            return replace(deal, amount=Decimal(25_000))
        case "D-1004" | "D-1016" | "D-1037":  # They have moved on, as they should.
            return replace(deal, stage="Proposal", next_step="Walk through the proposal")
    return deal


def _as_of(today: date, deals: list[Deal]) -> bytes:
    shift = today - WRITTEN
    return to_csv(replace(deal, **{name: getattr(deal, name) + shift for name in DATES}) for deal in deals)


def pair(today: date) -> tuple[File, File]:
    """The newer file has one deal twice, and one corrupt row: an amount typed with the letter O."""
    deals = _open_deals()
    closed = _closed_deals(deals)
    old = _as_of(today, [*map(_a_week_ago, deals), VANISHED, *closed])
    new = _as_of(today, [*deals[:23], *deals[22:], *closed]).replace(b",20000,", b",2O000,", 1)
    return (f"pipeline-{today - WEEK}.csv", old), (f"pipeline-{today}.csv", new)


def day_in(crm: CrmReader) -> date | None:
    """The day as of which the mock's CRM was filled. It refuses an update that starts from another date."""
    ours = _open_deals()[0]
    theirs = crm.deal(ours.deal_id)
    if not (theirs and theirs.created_date and ours.created_date):
        return None
    return WRITTEN + (theirs.created_date - ours.created_date)


def template(today: date) -> File:
    """The contract's columns, with a few deals to show their form."""
    return "pipeline-template.csv", _as_of(today, _open_deals()[:5])
