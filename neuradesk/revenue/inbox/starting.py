"""Starting a review, alike from the page and over REST."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from neuradesk.core.errors import Invalid
from neuradesk.core.models import Member
from neuradesk.revenue import runs
from neuradesk.revenue.models import Run
from neuradesk.revenue.snapshots.values import Options

MAX_MEGABYTES = 200
TABLES = forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"})
UNSAID = ("", _("Work it out"))
DATES = [("day-first", _("3 April")), ("month-first", _("March 4"))]
DECIMALS = [("point", _("A thousand and more")), ("comma", _("One and a quarter"))]


class StartForm(forms.Form):
    new = forms.FileField(label=_("Snapshot"), widget=TABLES, help_text=_("CSV or XLSX, up to 100 MB."))
    old = forms.FileField(
        label=_("Earlier snapshot (optional)"),
        required=False,
        widget=TABLES,
        help_text=_("Without one, it is compared with the last review."),
    )
    as_of = forms.DateField(
        label=_("As of (or today)"), required=False, widget=forms.DateInput({"type": "date"})
    )
    dates = forms.ChoiceField(label=_("03/04 means"), required=False, choices=[UNSAID, *DATES])
    decimal = forms.ChoiceField(label=_("1,250 means"), required=False, choices=[UNSAID, *DECIMALS])
    currency = forms.CharField(label=_("Only this currency"), required=False, max_length=16)


def start(by: Member, given: dict[str, Any]) -> Run:
    if not given.get("new"):
        raise Invalid("no_snapshot", str(_("Send a snapshot as `new`, or set `from_crm`.")))
    options = Options(given.get("dates") or None, given.get("decimal") or None, given.get("currency", ""))
    old = _file(given["old"]) if given.get("old") else None
    return runs.from_files(by, _file(given["new"]), old, given.get("as_of"), options)


def _file(upload: "UploadedFile[bytes]") -> runs.File:
    return upload.name or "", upload.read()
