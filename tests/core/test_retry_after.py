import time

import pytest
from django.utils.http import http_date

from neuradesk.core.retry_after import seconds_asked


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("7", 7),
        ("2.5", 2.5),
        ("-3", 0),
        (http_date(1), 0),
        ("", None),
        ("soon", None),
        ("nan", None),
        ("inf", None),
    ],
)
def test_a_wait_is_never_negative_or_endless(header, seconds):
    assert seconds_asked({"RETRY-after": header}) == seconds


def test_a_date_counts_from_now():
    assert 600 < seconds_asked({"Retry-After": http_date(time.time() + 900)}) <= 900
    assert seconds_asked({}) is None
