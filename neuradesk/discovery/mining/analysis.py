"""What one file yields."""

from neuradesk.discovery.values import Findings, Parsed


def analyse(parsed: Parsed) -> Findings:
    raise NotImplementedError
