"""A made-up company's folder, with every kind of evidence and some files that hold none."""

import csv
from datetime import date, timedelta
from io import StringIO

REQUESTS = [
    (10, 0, ["Forgot my password", "Password expired, please reset it", "I need a password reset"]),
    (20, 6, ["Access to the finance shared folder", "Please give me access to the sales shared drive"]),
    (25, 1, ["Printer on floor 2 is jammed", "The printer won't print"]),
]


def tickets(count=70, first=1):
    rows = [["Ticket ID", "Created", "Resolved", "Subject", "Description", "Time spent (min)", "Priority"]]
    wordings = [(minutes, days, text) for minutes, days, texts in REQUESTS for text in texts]
    for number in range(first, first + count):
        minutes, days, text = wordings[number % len(wordings)]
        opened = date(2026, 1, 1) + timedelta(days=number)
        dates = [f"{day:%d/%m/%Y}" for day in (opened, opened + timedelta(days=days))]
        rows.append([f"T-{number}", *dates, text, f"Hi team,\n{text}.\n\nKind regards,\nSam", minutes, "Low"])
    written = StringIO()
    csv.writer(written).writerows(rows)
    return written.getvalue()


def mail(subject, body, sender="Ana Ruiz <ana@example.com>", day=2):
    return f"From: {sender}\nDate: {day} Feb 2026 09:00:00 +0000\nSubject: {subject}\n\n{body}\n"


def transcript(*turns):
    cues = (f"00:{at:02}:00.000 --> 00:{at:02}:20.000\n{turn}\n" for at, turn in enumerate(turns))
    return "WEBVTT\n\n" + "\n".join(cues)


FILES = {
    "tickets.csv": tickets(),
    "onboarding.md": """# New hire onboarding

Owner: HR

## Steps

1. The hiring manager sends the start date to HR.
2. HR enters the new hire in **Workday** and tells the service desk.
3. IT creates the account in Okta and orders a laptop.

## Service level

Onboarding is completed within 1 business day.
""",
    "operations.vtt": transcript(
        "<v Maya>Good morning everyone, hope you had a nice weekend.",
        "<v Tom>Onboarding a new hire is really slow at the moment. It takes two weeks, honestly.",
        "<v Maya>And IT owns onboarding for new hires, right now.",
        "<v Lee>In finance we re-key every supplier invoice into NetSuite by hand.",
        "<v Lee>We get about 120 invoices a week. Each one takes six minutes.",
        "<v Tom>We get 40 password resets a week.",
        "<v Maya>I spend three hours every Friday copying numbers into the sales report.",
        "<v Tom>We no longer enter timesheets by hand, which is nice.",
    ),
    "lead.eml": mail(
        "Next steps",
        "Hi Jo,\n\nNorthwind Traders is interested in a demo and pricing for 200 seats.\n\nThanks,\nAna",
    ),
    "expenses.eml": mail("Expenses", "My expense claim has been waiting for approval for 3 weeks."),
    "expenses-reply.eml": mail(
        "Re: Expenses",
        "Looking now.\n\nOn 2 Feb 2026, Ana <ana@example.com> wrote:\n"
        "> My expense claim has been waiting for approval for 3 weeks.",
        sender="jo@example.com",
    ),
    "alerts.mbox": "".join(
        "From monitor Mon Feb  2 09:00:00 2026\n"
        + mail(f"ALERT: disk space low on srv{day}", "Disk usage is at 95%.", "noreply@example.com", day)
        + "\n"
        for day in range(1, 25, 2)
    ),
}
NO_SIGNAL = {
    "bread.md": "# Bread\n\n1. Mix the flour and water by hand.\n2. Wait two hours for it to rise.\n"
    "3. Bake it, which takes 40 minutes.\n\nI make it every Sunday.\n",
    "novel.txt": "She waited three days for his letter. It was a nightmare, and every morning she "
    "walked to the harbour. First the gulls came. Then the boats. Finally the night, in good order.\n",
    "prices.csv": "SKU,Description,Price\n"
    + "".join(f"A{n},Oak desk with {n} drawers and steel legs,{n}99\n" for n in range(9)),
}
