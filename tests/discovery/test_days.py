"""Discovery reads dates with the shared reader."""

from datetime import date

import pytest

from neuradesk.discovery.figures import day_in
from neuradesk.discovery.mining.columns import find_columns
from neuradesk.discovery.reading import read


@pytest.mark.parametrize(
    "cell",
    [
        "46082",
        "46082.75",
        "March 2026",
        "3/1/2026 9:00 AM PST",
        "Sun, 01 Mar 2026 09:00:00 +0100 (CET)",
        "01/Mar/26 9:00 AM",
    ],
)
def test_a_day_is_read(cell):
    assert day_in(cell) == date(2026, 3, 1)


def test_excels_day_numbers_are_dates_only_under_such_a_heading():
    rows = "".join(f"{45001 + at},{50000 + at},{46082 + at},The printer is jammed again\n" for at in range(5))
    [parsed] = read("a.csv", f"Number,Opened by,Created,Summary\n{rows}".encode())
    assert find_columns(parsed.passages).opened == "Created"
