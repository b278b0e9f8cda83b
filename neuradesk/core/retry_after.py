"""How long an outside service asks the desk to wait. Each caller sets its own default and upper bound."""

import math
from collections.abc import Mapping
from contextlib import suppress

from django.utils import timezone
from django.utils.http import parse_http_date_safe


def seconds_asked(headers: Mapping[str, object]) -> float | None:
    """From `Retry-After`, as a number or a date. None if it is missing or makes no sense."""
    asked = next((str(value) for name, value in headers.items() if name.lower() == "retry-after"), "")
    if date := parse_http_date_safe(asked):
        return max(date - timezone.now().timestamp(), 0)
    with suppress(ValueError):
        if math.isfinite(seconds := float(asked)):
            return max(seconds, 0)
    return None
