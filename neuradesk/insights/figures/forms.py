from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from neuradesk.core.models import Member
from neuradesk.insights.figures import returns
from tickets.models import Ticket

MOST_MINUTES = 480


class AssumptionsForm(forms.Form):
    hourly_rate = forms.DecimalField(
        label=_("An hour of staff time, in dollars"), min_value=0, max_value=Decimal(10_000), decimal_places=2
    )

    def __init__(self, data: Any) -> None:
        assumed = returns.assumptions()
        super().__init__(data, initial={"hourly_rate": assumed.hourly_rate} | assumed.minutes)
        for category in returns.USUAL_MINUTES:
            label = Ticket.Category(category).label
            self.fields[category] = forms.IntegerField(label=label, min_value=0, max_value=MOST_MINUTES)

    def save(self, by: Member) -> None:
        minutes = {category: self.cleaned_data[category] for category in returns.USUAL_MINUTES}
        returns.assume(self.cleaned_data["hourly_rate"], minutes, by)
