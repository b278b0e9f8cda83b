import pytest

from neuradesk.demo.playbook_articles import add_playbooks
from tests.llm.conftest import fake  # noqa: F401
from tests.slack.conftest import fake_slack, settle, slack  # noqa: F401


@pytest.fixture
def desk(revenue_desk):
    """`admin` and `revenue` are the team. It has the mock's CRM, and the demo's playbooks."""
    revenue_desk.connect_crm()
    add_playbooks()
    return revenue_desk
