"""What discovery reads, what one file yields, and the blueprint. All of it is stored as JSON."""

from datetime import date
from typing import Annotated, Literal

from django.utils.translation import gettext, gettext_noop
from pydantic import BaseModel, ConfigDict, Field, computed_field

from neuradesk.documents.locators import Locator

TICKETS = "(tickets)"  # Stands for a file's name. Its locators are rows, numbered as the tickets are.

Where = Annotated[Locator, Field(discriminator="kind")]
Shape = Literal["records", "mail", "transcript", "prose"]
PainKind = Literal["recurring", "complaint", "wait", "manual", "frequency", "duration", "owner"]
Measure = Literal["frequency", "minutes", "wait"]  # times a month; minutes of work; days of waiting
InputName = Literal["frequency", "minutes", "rate", "share", "effort"]
Cause = Literal[
    "no_source",
    "no_file",
    "no_place",
    "short_quote",
    "not_there",
    "quotation",
    "figure",
    "calculation",
    "name",
]

CAUSES: dict[Cause, str] = {
    "no_source": gettext_noop("It cites too little."),
    "no_file": gettext_noop("It cites a file that was not read."),
    "no_place": gettext_noop("It cites a place that the file does not have."),
    "short_quote": gettext_noop("Its quote is too short to show anything."),
    "not_there": gettext_noop("Its quote is not at the place that it cites."),
    "quotation": gettext_noop("It puts words in quotation marks that its sources do not hold."),
    "figure": gettext_noop("It gives a figure that its quotes do not."),
    "calculation": gettext_noop("A figure came out differently when it was worked out again."),
    "name": gettext_noop("It gives a name or link that its sources do not."),
}


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Passage(Value):
    """What a locator resolves to. A quote is a part of `text`, character for character."""

    locator: Where
    text: str  # without markup; a record has a "name: value" line for each of its fields
    heading: str = ""  # or a mail's subject
    fields: dict[str, str] = {}  # of a record


class Parsed(Value):
    file: str
    title: str = ""
    shape: Shape
    passages: list[Passage]
    raw: str = Field(
        default="", exclude=True, repr=False
    )  # a text file as saved, which a quote should fit too


class Source(Value):
    file: str
    locator: Where
    quote: str


class Rows(Value):
    """Passages of one file."""

    file: str
    locators: list[Where]
    column: str = ""  # the field that is measured, if one is
    since: str = ""  # where it is a date, the field of the date that it is counted from
    quotes: list[str] = []  # one for each locator, where a passage holds several requests


class Figure(Value):
    """A number that no source states. `figures.recompute` works it out again from the passages."""

    value: float
    how: Literal["count", "distinct", "days_spanned", "median_minutes", "median_days"]
    over: list[Rows]


class Claim(Value):
    """Each number in `text` is in a quote, or is the value of one of `figures`."""

    text: str
    sources: list[Source] = []
    figures: list[Figure] = []


class Quantity(Value):
    """What a source states, as in "two weeks", in the measure's own unit."""

    measure: Measure
    value: float
    words: str  # as they stand in the quote
    batch: bool = False  # of a whole round of the work, as in "three hours every Friday"


class Workflow(Claim):
    title: str
    steps: list[Claim] = []
    actors: list[str] = []
    systems: list[str] = []


class Pain(Claim):
    kind: PainKind
    title: str  # the work that it is about
    quantities: list[Quantity] = []
    owner: str = ""  # who is said to own that work
    about: str = ""  # words that say which work, where the quote only says "it"


class Lead(Claim):
    company: str = ""


class Member(Value):
    """One request."""

    locator: Where
    id: str  # a digest, the same wherever that very request is met again
    wording: str  # a digest of its words
    quote: str = ""  # where its passage holds several
    minutes: float | None = None
    days_waited: float | None = None


class Group(Value):
    """Requests in one file that ask for the same. Even one is kept, since other files may have more."""

    title: str
    sources: list[Source]  # the most typical first
    members: list[Member]
    vector: str  # what they mean: see `grouping.pack`
    alert: bool = False  # sent by a machine


class Columns(Value):
    """The fields of an export that were used."""

    text: list[str] = []  # the longest first
    id: str = ""
    opened: str = ""
    minutes: str = ""
    waited: str = ""  # a duration
    closed: str = ""  # or else a date


class Period(Claim):
    """What a file's dates span."""

    first: date
    last: date


class Dropped(Value):
    """A claim that failed its check. None of its words are kept, since they may be invented."""

    what: str  # "pain", "workflow", "opportunity"
    cause: Cause
    file: str = ""
    where: str = ""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def why(self) -> str:
        return gettext(CAUSES[self.cause])


class Usage(Value):
    """Of language models, by the ledger."""

    calls: int = 0
    tokens: int = 0
    cost: float | None = 0  # US dollars; None if a call's is unknown


class Findings(Value):
    """What one file yields."""

    file: str
    digest: str = ""  # of its words, to tell the same file under two names
    workflows: list[Workflow] = []
    pains: list[Pain] = []
    leads: list[Lead] = []
    groups: list[Group] = []
    period: Period | None = None
    columns: Columns = Columns()
    notes: list[str] = []  # what was left out, and why
    dropped: list[Dropped] = []

    @property
    def nothing_found(self) -> bool:
        return not (self.workflows or self.pains or self.leads or self.groups)


class Assumptions(Value):
    """What is taken where no source says."""

    rate: float = Field(default=50, ge=0)  # an hour
    currency: str = "USD"
    minutes: float = Field(default=15, ge=0)
    minutes_by_category: dict[str, float] = {}
    months: float = Field(default=12, gt=0)  # that requests with no dates are taken to span


class Input(Claim):
    """One term of the return's formula. `text` says where its value comes from."""

    name: InputName
    value: float = Field(ge=0)
    basis: Literal["cited", "assumed", "edited"]


class Return(Value):
    formula: str  # with the values filled in
    hours_a_month: float
    saving_a_year: float
    cost: float
    net: float  # in the first year; opportunities are ranked by it
    payback_months: float | None


class Handling(Value):
    """How the desk can take the work over, with the values to prefill."""

    way: Literal["operation", "request_type", "article", "none"]
    why: str
    operation: str = ""  # its name in the catalogue
    name: str = ""  # of the request type, or the article's title
    examples: list[str] = []  # of the request type; the requests' words, without numbers and addresses
    body: str = ""  # of the article


class Opportunity(Claim):
    key: str  # the same when the same files are read again
    title: str
    category: str = "unknown"
    alert: bool = False
    inputs: list[Input]
    returns: Return
    handling: Handling
    steps: list[str] = []  # to take it on


class Bottleneck(Claim):
    title: str
    kind: PainKind


class Disagreement(Claim):
    """`sources` holds both sides."""

    title: str
    about: Measure | Literal["owner"]


class Blueprint(Value):
    assumptions: Assumptions = Assumptions()
    opportunities: list[Opportunity] = []  # best return first
    fastest_win: str = ""  # the key of the opportunity that pays back soonest
    workflows: list[Workflow] = []
    bottlenecks: list[Bottleneck] = []
    disagreements: list[Disagreement] = []
    leads: list[Lead] = []
    nothing_found: list[str] = []  # files
    notes: list[str] = []
    dropped: list[Dropped] = []
    usage: Usage = Usage()

    @property
    def win(self) -> Opportunity | None:
        return next((each for each in self.opportunities if each.key == self.fastest_win), None)
