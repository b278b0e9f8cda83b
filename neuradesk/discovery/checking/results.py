"""Checks all that a file yields, or a whole blueprint, and works out again what rested on a dropped claim."""

from django.utils.translation import gettext as _

from neuradesk.discovery.checking.amounts import follows
from neuradesk.discovery.checking.claims import QUOTATION, Fault, check, listing, verify
from neuradesk.discovery.checking.library import Library
from neuradesk.discovery.returns import ranked
from neuradesk.discovery.values import (
    Assumptions,
    Blueprint,
    Claim,
    Dropped,
    Findings,
    Group,
    Input,
    Opportunity,
)


def checked_findings(findings: Findings, library: Library) -> Findings:
    kept, dropped = _sifted(findings, ("workflows", "pains", "leads"), library)
    groups = [group for group in findings.groups if _stands("requests", _claim(group), library, dropped)]
    period = (
        findings.period if findings.period and _stands("period", findings.period, library, dropped) else None
    )
    return findings.model_copy(update=kept | {"groups": groups, "period": period, "dropped": dropped})


def checked_blueprint(blueprint: Blueprint, library: Library) -> Blueprint:
    kept, dropped = _sifted(blueprint, ("workflows", "bottlenecks", "disagreements", "leads"), library)
    checked = (_opportunity(each, blueprint, library, dropped) for each in blueprint.opportunities)
    kept["opportunities"] = [each for each in checked if each]
    return ranked(blueprint.model_copy(update=kept | {"dropped": dropped}))


def _sifted(
    result: Findings | Blueprint, names: tuple[str, ...], library: Library
) -> tuple[dict[str, object], list[Dropped]]:
    kept: dict[str, object] = {}
    dropped = list(result.dropped)
    for name in names:
        kept[name], failed = check(getattr(result, name), library)
        dropped += failed
    return kept, dropped


def _stands(what: str, claim: Claim, library: Library, dropped: list[Dropped]) -> bool:
    try:
        verify(claim, library)
    except Fault as fault:
        dropped.append(listing(what, claim, fault, library))
        return False
    return True


def _claim(group: Group) -> Claim:
    return Claim(text=" | ".join(each.quote for each in group.sources), sources=group.sources)


def _opportunity(
    opportunity: Opportunity, blueprint: Blueprint, library: Library, dropped: list[Dropped]
) -> Opportunity | None:
    """Minutes that fail give way to the assumed ones. Nothing can stand in for any other cited input."""
    inputs = []
    for each in opportunity.inputs:
        try:
            _verify_input(each, opportunity, blueprint.assumptions, library)
            inputs.append(each)
        except Fault as fault:
            if each.name != "minutes":
                dropped.append(listing("opportunity", each, fault, library))
                return None
            dropped.append(listing("input", each, fault, library))
            assumed = blueprint.assumptions
            minutes = assumed.minutes_by_category.get(opportunity.category, assumed.minutes)
            inputs.append(
                Input(
                    name="minutes",
                    value=minutes,
                    basis="assumed",
                    text=_("Assumed, since the cited time failed its check."),
                )
            )
    stands = _stands("opportunity", opportunity, library, dropped)
    return opportunity.model_copy(update={"inputs": inputs}) if stands else None


def _verify_input(given: Input, opportunity: Opportunity, assumptions: Assumptions, library: Library) -> None:
    if given.basis != "cited" and not (given.sources or given.figures):
        return
    verify(given, library)
    words = "".join(next(iter(QUOTATION.findall(given.text)), ""))
    spans = [library.span(source) for source in given.sources]
    frequency = next(each.value for each in opportunity.inputs if each.name == "frequency")
    if not follows(given, words, spans, frequency, assumptions.months):
        raise Fault("calculation")
