from decimal import Decimal

import pytest

from neuradesk.llm.models import Call
from neuradesk.revenue.models import Finding
from tests.llm import conftest as llm
from tests.revenue.reviewing import changed, healthy, review, set_playbook

fake = llm.fake

FAIR = "The deal has no next step, and its amount is 48,000."


@pytest.fixture(autouse=True)
def desk(revenue_desk):
    set_playbook(revenue_desk)


def reviewed():
    deals = changed(changed(healthy(), next_step="", amount=Decimal(48_000)), 1, next_step="")
    return review(deals, deals)


def test_a_run_keeps_the_true_explanations_and_reports_the_rest_and_its_cost(fake):
    fake.respond = lambda heard: {"explanation": FAIR}
    run = reviewed()
    assert dict(Finding.objects.values_list("deal_id", "explanation")) == {"D-0": FAIR, "D-1": ""}
    assert run.notes == ["Explanations left out because they failed the checks: 1."]
    assert (run.is_explaining, run.llm_calls) == (False, 2)
    assert run.cost == sum(call.charged for call in Call.objects.all()) > 0
    assert reviewed().llm_calls == 1


def test_a_run_says_when_the_budget_stopped_it(fake, settings):
    settings.LLM_BUDGET = 0
    run = reviewed()
    assert run.notes == ["Some findings have no explanation. This month's budget is used up."]
    assert (run.added, run.llm_calls, fake.heard) == (2, 0, [])
