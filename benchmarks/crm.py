"""The `crm` data set as pipeline snapshots: `python -m benchmarks.crm DATA OUT` writes them as files.

Its open deals have no amounts or close dates, so each gets its product's list price and seeded dates.
Closed deals get the list price too, since `close_value` gives the outcome away.
"""

import csv
import sys
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from neuradesk.revenue.rules.playbook import default_playbook
from neuradesk.revenue.snapshots.contract import key
from neuradesk.revenue.snapshots.values import Deal
from neuradesk.revenue.snapshots.writing import to_csv

AS_OF = date(2018, 1, 15)  # of the newer snapshot; the last deal closed on 31 December
WEEK = timedelta(7)
*OPEN, WON, LOST = default_playbook().stages.names
STAGES = {"Won": WON, "Lost": LOST}
NEXT_STEPS = ("Book a first call", "Confirm the budget", "Walk through the quote", "Agree the terms")


def _rows(folder: Path, name: str) -> list[dict[str, str]]:
    with (folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _segment(employees: int) -> str:
    return "Enterprise" if employees >= 5000 else "Mid-Market" if employees >= 1000 else "SMB"


def _deals(folder: Path) -> list[Deal]:
    prices = {key(row["product"]): Decimal(row["sales_price"]) for row in _rows(folder, "products")}
    segments = {row["account"]: _segment(int(row["employees"])) for row in _rows(folder, "accounts")}
    return [
        Deal(
            row["opportunity_id"],
            account=row["account"] if row["account"] in segments else "",
            owner=row["sales_agent"],
            stage=STAGES.get(row["deal_stage"], row["deal_stage"]),
            amount=prices[key(row["product"])],  # "GTXPro" is "GTX Pro".
            close_date=date.fromisoformat(row["close_date"]) if row["close_date"] else None,
            segment=segments.get(row["account"], ""),
            created_date=date.fromisoformat(row["engage_date"]) if row["engage_date"] else None,
        )
        for row in _rows(folder, "sales_pipeline")
    ]


def history(folder: Path) -> list[Deal]:
    """The closed deals. Only `stage` and `close_date` were unknown while they were open."""
    return [deal for deal in _deals(folder) if deal.stage in (WON, LOST)]


def _a_week_ago(deal: Deal, random: Random) -> Deal:
    stage = 0 if deal.stage == OPEN[0] else random.randrange(1, len(OPEN))
    return replace(
        deal,
        stage=OPEN[stage],
        close_date=AS_OF + timedelta(random.randint(-3, 120)),
        last_activity_date=AS_OF - WEEK - timedelta(random.randint(0, 6)),
        next_step=NEXT_STEPS[stage],
        created_date=deal.created_date or AS_OF - timedelta(random.randint(14, 40)),
    )


def _today(deal: Deal, random: Random) -> Deal:
    """One deal in four changes, for better or worse."""
    assert deal.close_date
    assert deal.amount
    stage = OPEN.index(deal.stage)
    worked = replace(deal, last_activity_date=AS_OF - timedelta(random.randint(0, 6)))
    changed = [
        replace(worked, close_date=deal.close_date + timedelta(random.randint(5, 90))),
        replace(worked, stage=OPEN[max(stage - 1, 0)]),
        replace(worked, stage=OPEN[min(stage + 1, len(OPEN) - 1)]),
        replace(worked, amount=deal.amount * random.randint(40, 95) // 100),
        replace(worked, amount=deal.amount * random.randint(2, 3)),
        replace(worked, next_step=""),
        replace(deal, last_activity_date=AS_OF - timedelta(random.randint(20, 90))),
    ]
    return random.choice(changed) if random.random() < 0.25 else worked


def snapshots(folder: Path, seed: int = 0) -> tuple[list[Deal], list[Deal]]:
    """Every open deal a week before `AS_OF`, and on that day."""
    random = Random(seed)
    old = [_a_week_ago(deal, random) for deal in _deals(folder) if deal.stage not in (WON, LOST)]
    return old, [_today(deal, random) for deal in old]


def main(data: Path, out: Path) -> None:
    (old, new), closed = snapshots(data / "crm"), history(data / "crm")
    out.mkdir(parents=True, exist_ok=True)
    for name, deals in {"old": old, "new": new, "history": closed}.items():
        (out / f"{name}.csv").write_bytes(to_csv(deals))
        print(f"{name}.csv: {len(deals):,} deals")
    print(f"Review them with --as-of {AS_OF}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
