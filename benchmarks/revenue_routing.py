"""Which tickets are taken for the revenue team's, and what telling costs an ordinary one.

`python -m benchmarks.revenue_routing [DATA]`. With the folder of data sets, it also reads their ordinary
tickets. It prints no held-out message, so that nobody tunes on them.
"""

import json
import os
import sys
from collections import Counter
from pathlib import Path
from statistics import median
from time import process_time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the desk runs.

from agents.intake.agent import prepare
from agents.revenue.recognising import matter_of
from tests.intake.sample import DIRECTORY, ask

TESTS = Path(__file__).parents[1] / "tests"
HELD_OUT = [
    *sorted(TESTS.glob("revenue_replies/held_out/*.txt")),
    *sorted(TESTS.glob("slack/held_out/*.txt")),
]
ORDINARY = ["../scenarios.jsonl", "it-tickets/tickets.jsonl", "hr-requests/requests.jsonl"]


def report(path: Path) -> None:
    lines = path.read_text(encoding="utf-8").splitlines()
    taken, seconds = Counter[str](), []
    for text in [json.loads(line)["text"] for line in lines] if path.suffix == ".jsonl" else lines:
        understanding, started = ask(text), process_time()
        matter = matter_of(text, understanding, DIRECTORY)
        seconds.append(process_time() - started)
        taken[str(matter or ("private" if understanding.private else "ordinary"))] += 1
    name, cost = "/".join(path.parts[-3:]), median(seconds) * 1000
    print(f"{name}: {dict(sorted(taken.items()))} of {len(lines)}; median {cost:.2f} ms of CPU")


def main() -> None:
    prepare(print)
    for path in [*HELD_OUT, *(Path(data, name) for data in sys.argv[1:] for name in ORDINARY)]:
        report(path)


if __name__ == "__main__":
    main()
