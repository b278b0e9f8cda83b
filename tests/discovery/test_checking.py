"""The checks on claims, with no model."""

import json
import random
from io import BytesIO

import pytest
from docx import Document
from fpdf import FPDF

from neuradesk.discovery.checking.claims import check
from neuradesk.discovery.checking.library import Library
from neuradesk.discovery.mining.quantities import stated_in
from neuradesk.discovery.reading import read
from neuradesk.discovery.values import Claim, Figure, Pain, Quantity, Rows, Source, Workflow
from neuradesk.documents.locators import Row
from neuradesk.documents.readers import FORMATS
from tests.documents.files import saved, workbook

LOG = b"""id,priority,text
1,High,"Payroll is keyed by hand, which takes 1.5 hours for 1,200 rows, twice a week."
2,Low,"We can\xe2\x80\x99t keep up: two hundred invoices wait 3 days, and 40% cost $25 each."
3,Low,Printer
"""
PAYROLL = "Payroll is keyed by hand, which takes 1.5 hours for 1,200 rows, twice a week."
INVOICES = "two hundred invoices wait 3 days, and 40% cost $25 each"
LIBRARY = Library([*read("log-2025.csv", LOG), *read("other.csv", b"id,text\n1,The lift is broken again\n")])


def at(row, quote, file="log-2025.csv"):
    return Source(file=file, locator=Row(number=row), quote=quote)


def cause(claim, library=LIBRARY):
    kept, dropped = check([claim], library)
    assert len(kept) + len(dropped) == 1
    return dropped[0].cause if dropped else None


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (at(2, PAYROLL), None),
        (at(3, "We can't  keep\nup"), None),
        (at(4, "Printer"), None),
        (at(3, PAYROLL), "not_there"),
        (at(2, PAYROLL, "other.csv"), "not_there"),
        (at(2, PAYROLL, "absent.csv"), "no_file"),
        (at(9, PAYROLL), "no_place"),
        (at(2, "Payroll is keyed ... twice a week"), "not_there"),
        (at(2, "Payroll is keyed by hand, twice a week"), "not_there"),
        (at(2, "5 hours for 1,200 rows"), "not_there"),
        (at(2, "takes 1.5 hours for 1"), "not_there"),
        (at(2, "roll is keyed by hand"), "not_there"),
        (at(2, " "), "short_quote"),
        (at(2, "by hand"), "short_quote"),
        (at(2, "High"), "short_quote"),
    ],
)
def test_a_quote_must_be_whole_and_in_its_place(source, expected):
    assert cause(Claim(text="The printer and more", sources=[at(2, PAYROLL), source])) == expected


@pytest.mark.parametrize(
    "text",
    [
        "1.5 hrs",
        "1200 rows",
        "2 times weekly",
        "200 invoices",
        "three days",
        "forty percent",
        "25 dollars",
        "In log-2025.csv",
        "They “can't keep up”",
    ],
)
def test_a_figure_may_be_spelt_another_way(text):
    assert cause(Claim(text=text, sources=[at(2, PAYROLL), at(3, INVOICES)])) is None


@pytest.mark.parametrize(
    "text",
    [
        "1.5 days",
        "1.5 mins",
        "twice a day",
        "two thousand invoices",
        "3 people",
        "3 weeks",
        "25%",
        "€25",
        "$40",
        "$25k",
        "$25 million",
        "half of them",
        "hundreds",
        "it takes an hour",
        "a dozen",
        "\uff14\uff11%",
    ],
)
def test_an_invented_figure_is_caught_in_any_field(text):
    sources = [at(2, PAYROLL), at(3, INVOICES)]
    step = Claim(text=text, sources=sources)
    assert cause(step) == "figure"
    assert cause(Pain(kind="wait", title=text, text="Slow", sources=sources)) == "figure"
    assert cause(Workflow(title="Payroll", text="Payroll", sources=sources, steps=[step])) == "figure"


@pytest.mark.parametrize(
    ("title", "expected"),
    [("Windows 11 setup", []), ("Windows 12 setup", ["figure"]), ("1 setup", ["figure"])],
)
def test_a_title_may_take_a_number_from_a_heading(title, expected):
    (sop,) = read("sop.md", b"# Windows 11 setup\n\n## Steps\n\nIT images the laptop by hand.")
    source = Source(file="sop.md", locator=sop.passages[-1].locator, quote="IT images the laptop")
    _, dropped = check(
        [Pain(kind="manual", title=title, text=source.quote, sources=[source])], Library([sop])
    )
    assert [each.cause for each in dropped] == expected


def test_a_quote_cut_short_does_not_change_a_figure():
    assert cause(Claim(text="2 invoices", sources=[at(3, "can't keep up: two")])) == "figure"


@pytest.mark.parametrize(
    ("words", "value", "expected"),
    [("1.5 hours", 90, None), ("1.5 hours", 900, "figure"), ("5 hours", 300, "figure")],
)
def test_an_amount_is_read_again_from_its_words(words, value, expected):
    stated = [Quantity(measure="minutes", value=value, words=words)]
    assert (
        cause(Pain(kind="manual", title="Payroll", text="Slow", sources=[at(2, PAYROLL)], quantities=stated))
        == expected
    )


@pytest.mark.parametrize(
    "sentence",
    [
        "We spend three hours every Friday on it.",
        "We get about 40 of them a week, and each takes half an hour.",
        "It is keyed by hand daily.",
        "Closing the books takes me two days a month.",
        "New starters wait 36 hours for a laptop.",
    ],
)
def test_the_amounts_that_mining_reads_pass(sentence):
    (parsed,) = read("said.txt", sentence.encode())
    source = Source(file="said.txt", locator=parsed.passages[0].locator, quote=sentence)
    pain = Pain(
        kind="manual", title="Work", text=sentence, sources=[source], quantities=list(stated_in(sentence))
    )
    assert pain.quantities
    assert cause(pain, Library([parsed])) is None


def test_a_claim_needs_a_source_and_cannot_quote_in_its_text_what_none_says():
    assert cause(Claim(text="Payroll is slow")) == "no_source"
    assert cause(Claim(text='Staff say "we are drowning"', sources=[at(2, PAYROLL)])) == "quotation"


@pytest.mark.parametrize(
    ("text", "value", "rows", "expected"),
    [
        ("3 requests", 3, [2, 3, 4], None),
        ("4 requests", 3, [2, 3, 4], "figure"),
        ("3 hours", 3, [2, 3, 4], "figure"),
        ("4 requests", 4, [2, 3, 4, 4], "calculation"),
        ("4 requests", 4, [2, 3, 4, 5], "calculation"),
    ],
)
def test_a_count_is_made_again(text, value, rows, expected):
    over = [Rows(file="log-2025.csv", locators=[Row(number=row) for row in rows])]
    assert cause(Claim(text=text, figures=[Figure(value=value, how="count", over=over)])) == expected


def test_the_list_repeats_nothing_that_a_dropped_claim_said():
    claims = [
        Claim(text="Invented", sources=[at(2, "Invented words here", file)])
        for file in ("log-2025.csv", "Invented")
    ]
    _, dropped = check(claims, LIBRARY)
    assert [(each.file, each.where) for each in dropped] == [("log-2025.csv", "row 2"), ("", "")]
    assert "Invented" not in str([each.model_dump() for each in dropped])


def as_pdf(lines):
    pdf = FPDF()
    pdf.set_font("helvetica", size=9)
    for line in lines:
        pdf.add_page()
        pdf.text(10, 100, line)
    return bytes(pdf.output())


def as_docx(lines):
    document = Document()
    for number, line in enumerate(lines):
        document.add_heading(f"Part {number}", 2)
        document.add_paragraph(line)
    document.save(file := BytesIO())
    return file.getvalue()


def each(template, start=""):
    return lambda lines: (
        start + "".join(template.format(n=n, m=2 * n, text=t) for n, t in enumerate(lines))
    ).encode()


MAIL = "From: a@example.com\nSubject: Notes\n\n"
WRITERS = {
    **dict.fromkeys([".md", ".markdown"], each("## Part {n}\n\n{text}\n\n")),
    **dict.fromkeys([".html", ".htm"], each("<h2>Part {n}</h2><p>{text}</p>")),
    ".txt": each("{text}\n\n" + "Nothing more. " * 180 + "\n\n"),
    ".eml": each("{text}\n\n" + "Nothing more. " * 180 + "\n\n", MAIL),
    ".mbox": each("From a@example.com Mon Jan  5 10:00:00 2026\n" + MAIL + "{text}\n\n"),
    ".csv": each('{n},"{text}"\n', "id,text\n"),
    ".tsv": each("{n}\t{text}\n", "id\ttext\n"),
    ".jsonl": each('{{"text": "{text}"}}\n'),
    ".json": lambda lines: json.dumps([{"text": line} for line in lines]).encode(),
    ".vtt": each("00:{m:02}:00.000 --> 00:{m:02}:05.000\n{text}\n\n", "WEBVTT\n\n"),
    ".srt": each("1{n}\n00:{m:02}:00,000 --> 00:{m:02}:05,000\n{text}\n\n"),
    ".xlsx": lambda lines: saved(workbook(Log=[["id", "text"], *enumerate(lines)])),
    ".docx": as_docx,
    ".pdf": as_pdf,
}
WORK = "payroll invoices badges laptops expenses contracts rotas licences refunds parcels".split()  # noqa: SIM905
SPELLINGS = ["{} minutes", "{} hours", "{} days", "{}%", "${}", "{} times a week", "{} times a day"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_true_claims_always_survive_and_altered_ones_never_do(suffix):
    rng = random.Random(suffix)
    facts = [(work, rng.choice(SPELLINGS), rng.randint(2, 900)) for work in WORK]
    lines = [f"The team says {work} need *about* {form.format(n)} & R_D's help." for work, form, n in facts]
    (parsed,) = read(name := f"notes{suffix}", WRITERS[suffix](lines))
    library = Library([parsed, *read("other.csv", LOG)])
    for work, form, number in facts * 5:
        (passage,) = [each for each in parsed.passages if f"says {work}" in each.text]
        words = passage.text[passage.text.index("The team") :].partition("help.")[0].split()
        words = words[rng.randint(0, 3) : len(words) - rng.randint(0, 2)]
        source, text = Source(file=name, locator=passage.locator, quote=" ".join(words)), form.format(number)
        assert cause(Claim(text=text, sources=[source]), library) is None
        assert library.span(source).quote.split() == words

        cut, letter = rng.randrange(1, len(words) - 1), rng.randrange(len(source.quote))
        elsewhere = rng.choice([each for each in parsed.passages if each is not passage])
        for change in [
            {"quote": " ".join(words[:cut] + words[cut + 1 :])},
            {"quote": " ".join([*words[:cut], "never", *words[cut:]])},
            {"quote": " ".join(words[cut:] + words[:cut])},
            {"quote": f"{source.quote[:letter]}q{source.quote[letter + 1 :]}"},
            {"quote": source.quote.replace(str(number), str(number + 1))},
            {"quote": f"{source.quote} {elsewhere.text[:30]}"},
            {"locator": elsewhere.locator},
            {"file": "other.csv"},
        ]:
            assert cause(Claim(text="Slow", sources=[source.model_copy(update=change)]), library), change
        other = rng.choice([each for each in SPELLINGS if each != form])
        for altered in (
            form.format(number + rng.randint(1, 99)),
            form.format(number * 10),
            other.format(number),
        ):
            assert cause(Claim(text=altered, sources=[source]), library) == "figure", (altered, source)
