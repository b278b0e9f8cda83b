"""The reply for a requester on the revenue team, as Markdown."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from agents.revenue.tools import Toolbox
from knowledge.passages import Passage
from neuradesk.documents.plain import literal


class Reply(NamedTuple):
    text: str
    sources: list[Passage]


def by_model(reply: Reply, remark: str) -> Reply:
    """That no account fits, or several, is not left to the model to say."""
    parts = [literal(remark), reply.text, "*{}*".format(_("Written by AI from the sources cited."))]
    return Reply("\n\n".join(filter(None, parts)), reply.sources)


def by_plan(box: Toolbox, remark: str) -> Reply:
    """The records and the best passage, word for word."""
    parts, best = [literal(remark)], box.playbooks[:1]
    if box.records:
        account, *deals = (literal(record.text) for record in box.records)
        listed = "\n".join(f"- {deal}" for deal in deals)
        parts += [account, _("Open deals:") + f"\n\n{listed}" if deals else _("It has no open deals.")]
    for passage in best:
        parts += [_("From “%s”:") % literal(passage.title), passage.text]
    return Reply("\n\n".join(filter(None, parts)), [*box.records, *best])
