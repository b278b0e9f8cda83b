"""Keeps the facts in step with the tickets, in blocks of consecutive numbers, and in memory as one table.

A reader works off the marks first, so it sees every change that was committed before it asked. The sweep
only keeps that short.
"""

import zlib
from collections import defaultdict
from functools import lru_cache
from threading import Lock
from uuid import uuid4

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from neuradesk.core import bursts
from neuradesk.core.models import Organisation
from neuradesk.core.scope import acting_for, current_organisation
from neuradesk.insights.figures import facts
from tickets.search.indexing import run

Table = NDArray[np.int32]  # A row for each field of `Facts`, and a column for each ticket, by number.

BLOCK = 1024
BATCH = 2_000
SWEPT_BATCHES = 10  # What one organisation gets of a turn.
FIELDS = len(facts.Facts._fields)
EMPTY: Table = np.empty((FIELDS, 0), np.int32)


def current() -> Table:
    newest = run("SELECT max(id) FROM figures_mark")[0][0]
    while newest and _catch_up(newest):
        pass
    return _held(current_organisation().pk).refreshed()


def sweep() -> None:
    for pk, newest in run("SELECT organisation, max(id) FROM figures_mark GROUP BY organisation"):
        if (organisation := Organisation.objects.filter(pk=pk).first()) is None:
            for table in ("figures_block", "figures_mark"):
                run(f"DELETE FROM {table} WHERE organisation = %s", [pk])
            continue
        with acting_for(organisation):
            for _batch in range(SWEPT_BATCHES):
                if not _catch_up(newest):
                    break
                bursts.give_way()


def _catch_up(newest: int) -> bool:
    """Work off one batch, and say whether marks may remain. It is safe beside writers and beside itself.

    The order matters: marks, then blocks, then facts. So the facts are no older than either.
    """
    organisation = current_organisation().pk
    listing = (
        "SELECT id, number FROM figures_mark WHERE organisation = %s AND id <= %s ORDER BY number LIMIT %s"
    )
    if not (marks := run(listing, [organisation, newest, BATCH])):
        return False
    by_place: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for pk, number in marks:
        by_place[number // BLOCK][pk] = number
    stored = _stored(list(by_place))
    fresh = np.array(facts.read({number for _pk, number in marks}), np.int32).reshape(-1, FIELDS).T
    is_done = len(marks) < BATCH
    for place, its_marks in by_place.items():
        version, old = stored.get(place, ("", EMPTY))
        kept = old[:, ~np.isin(old[0], list(its_marks.values()))]
        block = np.hstack([kept, fresh[:, fresh[0] // BLOCK == place]])
        is_done &= _replace(place, version, block[:, block[0].argsort()], list(its_marks))
    return not is_done


@transaction.atomic
def _replace(place: int, version: str, block: Table, marks: list[int]) -> bool:
    """Unless someone else has since. The marks then stay for another try."""
    is_written = run(
        "INSERT INTO figures_block VALUES (%s, %s, %s, %s) ON CONFLICT (organisation, place) DO UPDATE "
        "SET version = excluded.version, facts = excluded.facts WHERE figures_block.version = %s RETURNING 1",
        [current_organisation().pk, place, uuid4().hex, zlib.compress(block.tobytes(), 1), version],
    )
    if is_written:
        run(f"DELETE FROM figures_mark WHERE id IN ({_slots(marks)})", marks)
    return bool(is_written)


def _stored(places: list[int]) -> dict[int, tuple[str, Table]]:
    rows = run(
        "SELECT place, version, facts FROM figures_block "
        f"WHERE organisation = %s AND place IN ({_slots(places)})",
        [current_organisation().pk, *places],
    )
    return {
        place: (version, np.frombuffer(zlib.decompress(packed), np.int32).reshape(FIELDS, -1))
        for place, version, packed in rows
    }


def _slots(values: list[int]) -> str:
    return ", ".join(["%s"] * len(values))


class _Held:
    """One organisation's blocks in this process. Only those with another version are fetched again."""

    def __init__(self) -> None:
        self.lock, self.table = Lock(), EMPTY
        self.versions: dict[int, str] = {}

    def refreshed(self) -> Table:
        with self.lock:
            listing = "SELECT place, version FROM figures_block WHERE organisation = %s ORDER BY place"
            versions = dict(run(listing, [current_organisation().pk]))
            if versions != self.versions:
                changed = [place for place in versions if versions[place] != self.versions.get(place)]
                fetched = _stored(changed) if changed else {}
                blocks = [fetched[place][1] if place in fetched else self._block(place) for place in versions]
                self.table = np.hstack([EMPTY, *blocks])
                self.versions = versions | {place: version for place, (version, _) in fetched.items()}
            return self.table

    def _block(self, place: int) -> Table:
        start, end = self.table[0].searchsorted(np.array([place, place + 1], np.int32) * BLOCK)
        return self.table[:, start:end]


@lru_cache(maxsize=16)
def _held(organisation: int) -> _Held:
    return _Held()
