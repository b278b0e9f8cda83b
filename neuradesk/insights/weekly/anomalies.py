"""Which figures are watched, and the words for one that is out of line."""

from dataclasses import dataclass
from typing import Any

from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from neuradesk.insights.weekly.surprise import Count, expected_instead
from neuradesk.insights.weekly.tally import Tally
from neuradesk.insights.weekly.values import Anomaly
from tickets.models import Channel, Ticket


@dataclass(frozen=True)
class Watch:
    key: str
    more: Any = None  # What a rise is called, if a rise is news.
    fewer: Any = None
    among: tuple[str, ...] = ()  # It is a share of these together. With none, it is a rate a working day.

    def count(self, week: Tally) -> Count:
        among = sum(week[key].count for key in self.among) if self.among else week.working_days
        return Count(week[self.key].count, among)


WATCHES = [
    Watch("received", gettext_lazy("More tickets than usual"), gettext_lazy("Fewer tickets than usual")),
    *(
        Watch(f"category:{value}", more=format_lazy(gettext_lazy("More “{}” tickets than usual"), label))
        for value, label in Ticket.Category.choices
    ),
    *(
        Watch(
            f"channel:{value}",
            fewer=format_lazy(gettext_lazy("A smaller share came by {}"), label),
            among=("received",),
        )
        for value, label in Channel.choices
    ),
    Watch("automatic", fewer=gettext_lazy("A smaller share was resolved automatically"), among=("received",)),
    Watch(
        "reopened", gettext_lazy("More automatic resolutions were reopened"), among=("automatic", "reopened")
    ),
    Watch("missed:first_reply", gettext_lazy("More first replies were late"), among=("sla:first_reply",)),
    Watch("missed:resolution", gettext_lazy("More resolutions were late"), among=("sla:resolution",)),
    Watch("rating:poor", gettext_lazy("More ratings were poor"), among=("rated",)),
]


def find(week: Tally, earlier: list[Tally]) -> list[Anomaly]:
    found = []
    for watch in WATCHES:
        count = watch.count(week)
        expected = expected_instead(count, [watch.count(each) for each in earlier])
        if expected is not None and (name := watch.more if count.found > expected else watch.fewer):
            words = {"name": name, "found": f"{count.found:,}", "expected": f"{expected:,.0f}"}
            text = _("%(name)s: %(found)s, where earlier weeks suggest about %(expected)s.") % words
            found.append(Anomaly(text, week[watch.key], round(expected, 1)))
    return found
