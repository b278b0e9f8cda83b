from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

from django.utils import timezone

from neuradesk.approvals import gate
from neuradesk.core.scope import current_organisation
from neuradesk.revenue import deciding, playbooks, runs
from neuradesk.revenue.models import Finding, Run
from neuradesk.revenue.snapshots.values import Deal
from neuradesk.revenue.snapshots.writing import to_csv
from tests.company import work

ALL_YEAR = "version: 1\nquarter_end: {last_days: 0}\n"


def day(offset=0):
    return current_organisation().today() + timedelta(offset)


def healthy(count=12, account="Account"):
    return [
        Deal(
            f"D-{n}",
            f"{account} {n}",
            "Riley Novak",
            "Proposal",
            Decimal(20_000 + n),
            day(60),
            day(-2),
            "Call",
        )
        for n in range(count)
    ]


def changed(deals, at=0, **values):
    return [replace(deal, **values) if n == at else deal for n, deal in enumerate(deals)]


def set_playbook(desk, more=""):
    return playbooks.save(ALL_YEAR + more, desk["revenue"], playbooks.current().number)


def review(new, old=None, as_of=None):
    files = [each and ("deals.csv", each if isinstance(each, bytes) else to_csv(each)) for each in (new, old)]
    run = runs.from_files(None, *files, as_of)
    work()
    run = Run.objects.get(pk=run.pk)
    assert run.state == "done", run.error
    return run


def waiting():
    return sorted(Finding.objects.filter(state="open", resolution="").values_list("deal_id", "code"))


def approve(desk, finding, who="admin", edit=None):
    return deciding.approve(finding, gate.Confirmation(desk[who], timezone.now()), finding.version, edit)
