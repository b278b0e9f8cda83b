"""A CRM's records in words: what a reply cites, a model reads and a page or Slack shows."""

from django.utils.translation import gettext as _

from neuradesk.connectors.crm import AccountOverview, CrmAccount, CrmDeal, CrmTask

MOST_SHOWN = 8  # Of an account's open deals, and of its tasks.


def open_deals(overview: AccountOverview) -> list[CrmDeal]:
    return [deal for deal in overview.deals if not deal.is_closed]


def of_account(account: CrmAccount) -> str:
    return _line(account.name, {_("owner"): account.owner, "": account.segment})


def of_deal(deal: CrmDeal) -> str:
    facts: dict[str, object] = {
        _("stage"): deal.stage,
        _("amount"): None if deal.amount is None else f"{deal.amount:,.2f}".removesuffix(".00"),
        _("close date"): deal.close_date,
        _("last activity"): deal.last_activity_date,
        _("next step"): deal.next_step,
    }
    return _line(deal.name or deal.id, facts)


def of_task(task: CrmTask) -> str:
    return _line(task.subject or task.id, {_("due"): task.due_date, _("owner"): task.owner})


def sections(overview: AccountOverview) -> dict[str, list[str]]:
    """Under their headings."""
    return {
        _("Open deals"): _few([of_deal(deal) for deal in open_deals(overview)]),
        _("Open tasks"): _few([of_task(task) for task in overview.tasks]),
    }


def _few(lines: list[str]) -> list[str]:
    more = [_("There are more in the CRM.")] if len(lines) > MOST_SHOWN else []
    return lines[:MOST_SHOWN] + more or [_("None.")]


def _line(name: str, facts: dict[str, object]) -> str:
    said = ", ".join(f"{label} {value}".strip() for label, value in facts.items() if value)
    return " ".join((f"{name} ({said})" if said else name).split())
