"""A study's two steps. Neither stores anything but the ledger's rows, so each may be run again after a kill.

With a language model they wait on the network: never call them in a transaction.
"""

from collections.abc import Iterable, Sequence
from uuid import UUID

from neuradesk.discovery.checking.library import Library
from neuradesk.discovery.checking.results import checked_blueprint, checked_findings
from neuradesk.discovery.mining.analysis import analyse
from neuradesk.discovery.mining.joining import join
from neuradesk.discovery.values import Assumptions, Blueprint, Findings, Parsed, Usage
from neuradesk.llm import choosing
from neuradesk.llm.models import Call


def study_file(parsed: Parsed, study: UUID, use_model: bool = True) -> Findings:
    """What one file yields, checked. `study` is the subject of its calls in the ledger."""
    library = Library([parsed])
    found = checked_findings(analyse(parsed), library)
    if not (use_model and choosing.is_available() and parsed.passages):
        return found
    from neuradesk.discovery.asking.reader import read_with_model

    return read_with_model(parsed, found, library, study)


def study_whole(
    findings: Sequence[Findings],
    files: Iterable[Parsed],
    assumptions: Assumptions,
    study: UUID,
    use_model: bool = True,
) -> Blueprint:
    """The blueprint, checked, with every claim that the study dropped and every call that it made."""
    dropped = [claim for each in findings for claim in each.dropped]
    library = Library(files)
    blueprint = checked_blueprint(
        join(findings, assumptions).model_copy(update={"dropped": dropped}), library
    )
    if use_model and choosing.is_available():
        from neuradesk.discovery.asking.reviser import revise

        blueprint = checked_blueprint(revise(blueprint, library, study), library)
    return blueprint.model_copy(update={"usage": _usage(study)})


def _usage(study: UUID) -> Usage:
    calls = list(Call.objects.filter(subject=study))
    costs = [call.cost for call in calls if call.cost is not None]
    return Usage(
        calls=len(calls),
        tokens=sum((call.tokens_in or 0) + (call.tokens_out or 0) for call in calls),
        cost=float(sum(costs)) if len(costs) == len(calls) else None,
    )
