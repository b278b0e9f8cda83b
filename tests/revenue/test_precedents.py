from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from django.utils import timezone

from neuradesk.approvals.confirmation import Confirmation
from neuradesk.core.models import Member
from neuradesk.revenue import deciding, playbooks
from neuradesk.revenue import precedents as past
from neuradesk.revenue.models import Finding, Run
from neuradesk.revenue.rules import findings
from neuradesk.revenue.rules.values import Action, Code, Risk
from neuradesk.revenue.snapshots.values import Deal

DEAL = Deal("1", "Globex", "Ana Ruiz", "Proposal", Decimal(10_000), segment="SMB")
UNLIKE = {"account": "Initech", "stage": "Prospecting", "amount": Decimal(900_000), "segment": ""}


@pytest.fixture
def raised(revenue_desk):
    run = Run.objects.create(as_of=date(2026, 6, 1), revision=playbooks.kept(), state=Run.State.DONE)

    def raise_one(code=Code.MISSING_NEXT_STEP, action=Action.INSIGHT, **changes):
        found = findings.Finding(
            replace(DEAL, **changes), code, "next_step", "", "", None, Risk.MEDIUM, action, None, False
        )
        values = {
            name: getattr(found, name)
            for name in ("fingerprint", "deal_id", "code", "field", "risk", "action")
        }
        stake = {"probability": 0.5, "at_risk": 1, "is_estimate": False}
        return Finding.objects.create(
            facts=Finding.facts_of(found), first_run=run, last_run=run, **values, **stake
        )

    return raise_one


def analyst():
    return Member.objects.get(user__email="revenue@acme.example")


def approved(finding, edit=None):
    return deciding.approve(finding, Confirmation(analyst(), timezone.now()), finding.version, edit)


def rejected(finding):
    return deciding.reject(finding, analyst(), finding.version, "wrong_timing")


def test_decisions_on_the_same_code_come_most_alike_first(raised):
    twin = rejected(raised())
    sized = approved(raised(**UNLIKE | {"amount": Decimal(19_000)}))
    edited = approved(
        raised(action=Action.NUDGE, account="Hooli", amount=None), deciding.Choice(Action.INSIGHT)
    )
    approved(raised(**UNLIKE))
    approved(raised(Code.STUCK_IN_STAGE))
    raised()
    asked = raised()
    found = past.precedents([asked, twin])
    assert [(each.finding, each.verdict, each.reason_code, each.alike) for each in found[asked.pk]] == [
        (twin.pk, "rejected", "wrong_timing", ("account", "stage", "segment", "size")),
        (edited.pk, "edited", "", ("stage", "segment")),
        (sized.pk, "approved", "", ("size",)),
    ]
    assert [each.finding for each in found[twin.pk]] == [edited.pk, sized.pk]


def test_one_query_serves_any_number_and_reads_only_the_latest_of_each_code(
    raised, django_assert_num_queries, monkeypatch
):
    monkeypatch.setattr(past, "LATEST_OF_A_CODE", 2)
    codes = [Code.MISSING_NEXT_STEP, Code.STUCK_IN_STAGE]
    decided = {code: [rejected(raised(code)).pk for _ in range(3)] for code in codes}
    asked = [raised(code) for code in codes * 10]
    with django_assert_num_queries(1):
        found = past.precedents(asked)
    assert all([each.finding for each in found[one.pk]] == decided[one.code][:0:-1] for one in asked)
    assert past.precedents([]) == {}
