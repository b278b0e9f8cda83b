"""Runs every benchmark in turn, each in a process of its own."""

import subprocess
import sys

BENCHMARKS = [
    "tickets",
    "answers",
    "search",
    "intake",
    "channels",
    "revenue_routing",
    "directory",
    "accepting",
    "footprint",
    "growth",
    "staff_pages",
    "overview",
    "api_pages",
    "protocols",
    "outages",
    "audit",
    "runs",
    "sync",
    "provisioning",
    "mail",
    "slack",
    "discovery",
    "anomalies",
    "odds",
    "pipeline",
    "drills",
]

if len(sys.argv) != 2:
    sys.exit("Give the folder of data sets: make bench DATA=path. See docs/benchmarks.md.")
for name in BENCHMARKS:
    print(f"## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", sys.argv[1]], check=True)
