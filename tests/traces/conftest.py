from decimal import Decimal

import pytest

from tests.llm.conftest import fake, only_suggestions  # noqa: F401
from tests.llm.fake import replying
from tests.llm.test_programs import ANSWER


@pytest.fixture
def model(fake, only_suggestions, articles, settings):  # noqa: F811
    """It answers from the articles, and every model has a price."""
    settings.LLM_PRICES = dict.fromkeys(settings.LLM_PRICES, (Decimal(1), Decimal(2)))
    fake.respond = replying(answer=ANSWER, sources=[1], faithful=True, relevant=True, summary="")
    return fake
