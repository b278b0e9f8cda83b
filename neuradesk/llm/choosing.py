"""Which models the organisation in scope may use, and in what order."""

from dataclasses import replace

from cryptography.fernet import InvalidToken
from django.conf import settings

from neuradesk.core import revenue
from neuradesk.core.encryption import decrypt
from neuradesk.core.models import Event, Organisation
from neuradesk.core.scope import current_organisation
from neuradesk.llm.models import Setup
from neuradesk.llm.providers import DEFAULTS, TIERS, Provider, Route, Tier
from neuradesk.llm.values import NoAnswer, Outcome

# Either text model stands in for the other, so a retired id costs quality and not the answer.
STAND_INS: dict[Tier, list[Tier]] = {"fast": ["reasoning"], "reasoning": ["fast"], "vision": []}


def is_available(private: bool = False) -> bool:
    """Costs no query, so every ticket may ask."""
    own = current_organisation().llm == Organisation.Llm.OWN
    return not private if own else bool(providers(private))


def may_read_crm() -> bool:
    """Whoever chose an organisation's own provider can read what it is sent, so must be on the team."""
    if current_organisation().llm != Organisation.Llm.OWN:
        return is_available()
    chosen = Event.objects.filter(kind="llm.changed").order_by("pk").last()
    return bool(chosen and chosen.actor and revenue.is_on_team(chosen.actor))


def providers(private: bool = False) -> list[Provider]:
    """An organisation's own provider gets nothing private: the admin who chose it may not read that.

    Nor does it fall back to the installation's, which the organisation did not choose.
    """
    match current_organisation().llm:
        case Organisation.Llm.SHARED:
            return [p for p in settings.LLM_PROVIDERS if not private or p.name in settings.LLM_CONFIDENTIAL]
        case Organisation.Llm.OWN if not private:
            return [own_provider(setup) for setup in Setup.objects.all()]
    return []


def own_provider(setup: Setup) -> Provider:
    given = {part: value for part in ("address", *TIERS) if (value := getattr(setup, part))}
    try:
        key = decrypt(setup.key) if setup.key else ""
    except InvalidToken:
        raise NoAnswer(Outcome.BAD_KEY) from None
    return replace(DEFAULTS[setup.provider], key=key, owner=setup.organisation_id, **given)


def routes(tier: Tier, private: bool = False) -> list[Route]:
    return routes_of(providers(private), [tier, *STAND_INS[tier]])


def routes_of(chosen: list[Provider], tiers: list[Tier]) -> list[Route]:
    found = (Route(provider, getattr(provider, tier)) for provider in chosen for tier in tiers)
    return [route for route in dict.fromkeys(found) if route.model]
