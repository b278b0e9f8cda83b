"""Deals as a file in the contract's own columns."""

import csv
from collections.abc import Iterable
from io import StringIO
from operator import attrgetter

from neuradesk.revenue.snapshots.contract import FIELDS
from neuradesk.revenue.snapshots.values import Deal


def to_csv(deals: Iterable[Deal]) -> bytes:
    """For reading back. Text is written as it is, so a CRM's is not safe to open in a spreadsheet."""
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows([FIELDS, *map(attrgetter(*FIELDS), deals)])
    return text.getvalue().encode()
