import json
from dataclasses import replace
from decimal import Decimal
from io import BytesIO, StringIO
from unittest.mock import patch
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from neuradesk.approvals.models import Proposal
from neuradesk.core import revenue
from neuradesk.core.errors import Conflict
from neuradesk.core.models import Event
from neuradesk.records.erasing import scrubbing
from neuradesk.records.exporting import archive
from neuradesk.revenue import deciding, keeping, runs
from neuradesk.revenue.models import Chunk, Finding
from neuradesk.revenue.reviewing import job
from neuradesk.revenue.snapshots import sample
from neuradesk.revenue.snapshots.writing import to_csv
from tests.revenue.reviewing import approve, changed, day, healthy, review, set_playbook, waiting
from tickets.models import Ticket


@pytest.fixture
def desk(revenue_desk):
    set_playbook(revenue_desk)
    return revenue_desk


def test_a_first_snapshot_is_screened_alone_and_a_later_one_resolves_it(desk):
    run = review(changed(healthy(), next_step=""))
    assert (run.old, run.added, run.revision.number, waiting()) == (
        None,
        1,
        2,
        [("D-0", "missing_next_step")],
    )
    assert review(changed(healthy(), next_step="")).still_open == 1
    assert (review(healthy()).resolved, waiting()) == (1, [])
    assert not Proposal.objects.exists()


def test_a_slip_stays_until_it_is_seen_and_a_second_takes_its_place(desk):
    slipped = changed(healthy(), close_date=day(90))
    review(slipped, healthy())
    review(changed(slipped, 1, next_step="Write"))
    assert waiting() == [("D-0", "close_date_slipped")]
    review(again := changed(slipped, close_date=day(120)))
    assert waiting() == [("D-0", "repeated_slip")]
    approve(desk, Finding.objects.get(resolution=""))
    review(changed(again, 2, next_step="Write"))
    assert Finding.objects.get(code="repeated_slip").resolution == "settled"


def test_a_corrupt_row_resolves_nothing_and_hides_no_change(desk):
    review(changed(healthy(), next_step=""))
    run = review(to_csv(healthy()).replace(b",20000,", b",2O000,"))
    assert (run.new.corrupt, waiting()) == (1, [("D-0", "missing_next_step")])
    review(changed(healthy(), amount=Decimal(12_000)))
    assert waiting() == [("D-0", "amount_dropped")]


def test_a_rejected_finding_returns_only_when_changed(desk):
    review(deals := changed(healthy(), close_date=day(-5)))
    finding = Finding.objects.get()
    deciding.reject(finding, desk["revenue"], finding.version, "wrong_timing")
    assert (review(deals).added, waiting()) == (0, [])
    assert review(changed(deals, close_date=day(-3))).added == 1


def test_only_a_small_low_risk_insight_clears_and_widening_that_is_audited(desk):
    old = changed(healthy(), amount=Decimal(500))
    run = review(changed(changed(old, close_date=day(90)), 1, close_date=day(90)), old)
    assert (run.cleared, waiting()) == (1, [("D-1", "close_date_slipped")])
    assert set_playbook(desk, "autonomy: {clear_under: 5}").widened == []
    set_playbook(desk, "autonomy: {clear_under: 50000}")
    assert Event.objects.filter(kind="playbook.widened").last().facts["widened"] == "autonomy.clear_under"


def test_partial_late_and_unrelated_snapshots_say_so_and_resolve_nothing(desk):
    review(deals := changed(healthy(), 11, next_step=""))
    earlier = [replace(deal, last_activity_date=day(-9)) for deal in healthy()]
    doubted = [review(healthy(), as_of=day(-1)), review(earlier), review(healthy(account="Other"))]
    doubted.append(partial := review(deals[:3]))
    assert [run.doubt for run in doubted] == ["late", "late", "unrelated", "partial"]
    assert all(run.notes for run in doubted)
    assert partial.held == 9
    assert waiting() == [("D-11", "missing_next_step")]
    runs.trust(partial, desk["revenue"])
    desk.work()
    assert [code for _, code in waiting()] == ["deal_vanished"] * 9


def test_one_runs_at_a_time_and_an_interrupted_one_stores_nothing_twice(desk):
    file = ("deals.csv", to_csv(changed(healthy(), next_step="")))
    run = runs.from_files(None, file)
    with pytest.raises(Conflict):
        runs.from_files(None, file)
    with patch.object(job, "_finish", side_effect=SystemExit), pytest.raises(SystemExit):
        desk.work()
    desk.work()
    run.refresh_from_db()
    assert (run.state, run.added, Finding.objects.count()) == ("done", 1, 1)


def test_the_command_prints_the_same_findings_each_time_and_names_the_corrupt_row(desk, tmp_path):
    for name, data in (pair := sample.pair(day())):
        (tmp_path / name).write_bytes(data)

    def printed(*more, match="could not be read: 1"):
        out, err = StringIO(), StringIO()
        files = [str(tmp_path / name) for name, _ in pair]
        with pytest.raises(CommandError, match=match):
            call_command("pipeline", "review", *files, "--org", "acme", *more, stdout=out, stderr=err)
        return out.getvalue(), err.getvalue()

    first, second = (json.loads(printed("--json")[0]) for _ in range(2))
    assert [each | {"is_new": False} for each in first["findings"]] == second["findings"] != []
    assert second["counts"]["added"] == second["counts"]["resolved"] == 0
    summary, errors = printed()
    assert "Most money at risk" in summary
    assert f"line {first['corrupt_rows'][0]['line']}" in errors
    revenue.set_enabled(False)
    assert printed("--json", match="revenue desk is off")[0] == ""


def test_export_erasure_and_retention_cover_it(desk):
    def exported(who):
        archive.write(target := BytesIO(), archive.Selection(Ticket.objects.none(), desk[who]))
        with ZipFile(target) as files:
            return b"".join(map(files.read, files.namelist()))

    review(changed(healthy(account="Zephyr"), close_date=day(-5), owner="Pat Quill"))
    approve(desk, Finding.objects.get())
    desk.work()
    assert b"Zephyr" in exported("admin")
    assert b"Zephyr" not in exported("admin2")
    scrubbing.scrub(["Pat Quill"], {}, Ticket.objects.none())
    assert b"Pat Quill" not in exported("admin")
    review(changed(healthy(account="Zephyr"), stage="Closed Won"))
    keeping.delete_made_before(timezone.now())
    assert b"Zephyr" not in exported("admin")
    assert not Chunk.objects.exists()
