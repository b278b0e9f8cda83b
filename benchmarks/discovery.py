"""Whether discovery's time is linear in its input: `python -m benchmarks.discovery DATA`.

The texts are distinct rows of `clinc150`, so no cache helps. It also scores how pure the groups are.
"""

# ruff: noqa: E402
import json
import random
import sys
import time
from collections import Counter
from pathlib import Path

from django.conf import settings

settings.configure(USE_I18N=False)  # Mining needs no database, but its values hold translated words.

from agents.intake import model
from benchmarks.measuring import print_table, read_rows
from neuradesk.discovery import reading
from neuradesk.discovery.checking.library import Library
from neuradesk.discovery.checking.results import checked_blueprint, checked_findings
from neuradesk.discovery.mining.analysis import analyse
from neuradesk.discovery.mining.joining import join
from neuradesk.discovery.mining.topics import gather
from neuradesk.discovery.values import Assumptions, Parsed

SMALLEST = 500  # texts
FEW, SMALL = 2, 10  # big files; texts in a small one


def parse(texts: list[str], size: int) -> list[Parsed]:
    lines = [json.dumps({"request": text}) for text in texts]
    files = ((f"{at}.jsonl", "\n".join(lines[at : at + size])) for at in range(0, len(lines), size))
    return [each for name, text in files for each in reading.read(name, text.encode())]


def cpu_seconds(texts: list[str], size: int) -> float:
    """To read, analyse, join and check."""
    started = time.process_time()
    files = parse(texts, size)
    findings = [checked_findings(analyse(each), Library([each])) for each in files]
    assert checked_blueprint(join(findings, Assumptions()), Library(files)).opportunities
    return time.process_time() - started


def purity(rows: list[dict[str, str]]) -> list[object]:
    """The labels are kept from discovery, and only score it."""
    topics = gather([analyse(each) for each in parse([row["text"] for row in rows], len(rows))])
    labels = [Counter(rows[m.locator.first - 1]["label"] for _, m in t.members) for t in topics if t.members]
    grouped = sum(each.total() for each in labels)
    agreeing = sum(max(each.values()) for each in labels)
    return [len(rows), len(labels), f"{grouped / len(rows):.2f}", f"{agreeing / grouped:.2f}"]


def main(data: Path) -> None:
    model.prepare(print)
    intents = read_rows(data / "clinc150" / "intents.jsonl")
    texts = list(dict.fromkeys(row["text"] for row in intents))
    random.Random(0).shuffle(texts)
    cpu_seconds(texts[-200:], 200)  # loads the models
    counts = (SMALLEST, 4 * SMALLEST, 16 * SMALLEST)
    timed = (
        [f"{n:,}", *(f"{cpu_seconds(texts[:n], size):.1f} s" for size in (n // FEW, SMALL))] for n in counts
    )
    print_table(["Texts", f"In {FEW} files", f"In files of {SMALL}"], timed)
    sets = {
        "it-tickets": read_rows(data / "it-tickets" / "tickets.jsonl"),
        "hr-requests": read_rows(data / "hr-requests" / "requests.jsonl"),
        "clinc150 test": [row for row in intents if row["split"] == "test" and row["label"] != "oos"],
    }
    columns = ["Set", "Rows", "Groups", "Share grouped", "Share with their group's commonest label"]
    print_table(columns, ([name, *purity(rows)] for name, rows in sets.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
