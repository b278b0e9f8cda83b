"""The win probability's Brier score beside the base rate's, on a time split of a public pipeline.

`python -m benchmarks.odds DATA`. Nothing that it trains is kept.
"""

import csv
import os
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import django
import numpy as np

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from neuradesk.revenue.odds import fitting, model  # noqa: E402
from neuradesk.revenue.odds.features import Features  # noqa: E402
from neuradesk.revenue.odds.history import closed_deals  # noqa: E402
from neuradesk.revenue.snapshots.values import Deal  # noqa: E402


def read(folder: Path) -> list[Deal]:
    """With all that gives the outcome away, which must be ignored. What is sold stands as the segment."""
    with (folder / "sales_pipeline.csv").open() as file:
        return [
            Deal(
                row["opportunity_id"],
                account="" if row["account"] == "null" else row["account"],
                owner=row["sales_agent"],
                stage=row["deal_stage"],
                amount=Decimal(row["close_value"]) if row["close_date"] else None,
                close_date=date.fromisoformat(row["close_date"]) if row["close_date"] else None,
                segment=row["product"],
                created_date=date.fromisoformat(row["engage_date"]) if row["engage_date"] else None,
            )
            for row in csv.DictReader(file)
        ]


def main() -> None:
    closed = closed_deals([(date.max, read(Path(sys.argv[1]) / "crm"))], "Won", "Lost")
    earlier, later = fitting.split(closed)
    odds = fitting.fit(earlier)
    print(f"{len(earlier):,} deals closed before {later[0].closed_on}, and {len(later):,} from then on.")
    print(f"Given the earlier ones, the product says: {odds.statement}\n")

    features = Features(closed)
    regression = model.train(earlier, features).predict(model.examples(later, features)[0])
    used = regression if odds.model else np.full(len(regression), odds.base_rate)
    print("| On the later deals | Brier score | Base rate's | Gain | 95% interval | Range |")
    print("|---|---|---|---|---|---|")
    for name, chances in {"The model": regression, f"What is used: {odds.basis}": used}.items():
        trial = model.trial(chances, odds.base_rate, later)
        interval = f"{trial.gain - trial.margin:+.4f} to {trial.gain + trial.margin:+.4f}"
        scores = f"{trial.brier:.4f} | {trial.base_brier:.4f} | {trial.gain:+.4f} | {interval}"
        print(f"| {name} | {scores} | {chances.min():.0%} to {chances.max():.0%} |")
    print(f"\nOf the later deals, {np.mean([each.won for each in later]):.1%} were won.")
    print(f"Given them all, the product says: {fitting.fit(closed).statement}")


if __name__ == "__main__":
    main()
