"""Joins what the files yield into a blueprint."""

from collections.abc import Sequence

from neuradesk.discovery.values import Assumptions, Blueprint, Findings


def join(findings: Sequence[Findings], assumptions: Assumptions) -> Blueprint:
    raise NotImplementedError
