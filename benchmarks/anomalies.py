"""How often the weekly report cries wolf on simulated steady traffic, and finds a planted spike.

`python -m benchmarks.anomalies`. It is seeded, and needs no data.
"""

import os

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from tests.insights.steady import flagged  # noqa: E402


def main() -> None:
    print("| Tickets a week | Swing | False alarm | With 4 weeks | Incidents doubled | Quadrupled |")
    print("|---|---|---|---|---|---|")
    for tickets in (5, 40, 400, 4_000):
        for swing in (0, 0.15):
            trials = [(8, 1), (4, 1), (8, 2), (8, 4)]
            shares = " | ".join(f"{flagged(tickets, swing, *trial):.1%}" for trial in trials)
            print(f"| {tickets:,} | {swing:.0%} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
