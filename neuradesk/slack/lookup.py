"""`/neuradesk-lookup ACCOUNT`: an account from the CRM, for the eyes of a member of the revenue team."""

from django.utils.translation import gettext as _

from agents.revenue import accounts
from neuradesk.connectors import crm_wording, reading
from neuradesk.connectors.base import ConnectorError
from neuradesk.core import revenue
from neuradesk.core.errors import Conflict, Forbidden, Invalid
from neuradesk.slack import markup, people, posting
from neuradesk.slack.incoming import Incoming
from neuradesk.slack.models import Workspace


def answer(workspace: Workspace, command: Incoming) -> None:
    if not revenue.is_on_team(people.require_member(workspace, command.user)):
        raise Forbidden("not_on_team", _("Only members of the revenue team can look up an account."))
    if not (name := markup.plain(command.text, lambda user: "").strip()):
        raise Invalid("invalid", _("Add the account's name: /neuradesk-lookup Northwind"))
    if (crm := reading.crm()) is None:
        raise Conflict("no_crm", _("No CRM is connected. An admin can connect one."))
    try:
        match = accounts.find(crm, [name])
    except ConnectorError:
        raise Conflict("crm_away", _("The CRM could not be read. Please try again later.")) from None
    lines = [markup.escape(match.remark)]
    if match.overview:
        lines = [markup.escape(crm_wording.of_account(match.overview.account))]
        for heading, entries in crm_wording.sections(match.overview).items():
            lines += [f"*{heading}*", *(f"• {markup.escape(entry)}" for entry in entries)]
        lines += [markup.escape(_("This is simulated data."))] if crm.simulated else []
    posting.whisper(workspace, command, "\n".join(lines))
