from ipaddress import ip_network

import pytest

from neuradesk.connectors.systems import oauth
from tests.crm.fake_salesforce import FakeSalesforce


@pytest.fixture
def salesforce(settings):
    settings.PRIVATE_NETWORKS = [ip_network("127.0.0.1")]
    oauth._tokens.clear()  # An earlier fake may have had the same port.
    with FakeSalesforce() as fake:
        yield fake
