"""The figures again, from what the stories told and the tickets' rows, sharing no code with the product's."""

from collections import defaultdict
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from neuradesk.sla.models import Clock
from tickets.models import Ticket

ZONE = ZoneInfo("Pacific/Chatham")  # 45 minutes off the hour.
AUTOMATIC = {"confirmed", "assumed", "waiting"}


class Count:
    def __init__(self, told, who):
        self.told = {number: each for number, each in told.items() if who in each.readers}
        self.tickets = {t.number: t for t in Ticket.objects.all() if t.number in self.told}
        self.clocks = defaultdict(dict)
        for clock in Clock.objects.all():
            self.clocks[clock.ticket_id][clock.target] = clock
        self.words = {number: set(self._words(number)) for number in self.told}

    def numbers(self, key, first, last):
        """Of the tickets behind a figure, newest first."""
        wanted, end = set(key.split(",")), datetime.combine(last + timedelta(days=1), time(), ZONE)
        found = []
        for number, ticket in self.tickets.items():
            words, day = self.words[number], ticket.created_at.astimezone(ZONE).date()
            if "backlog" in wanted or key.startswith("age:"):
                age = (min(end, datetime.now(ZONE)) - ticket.created_at).days
                band = "day" if age < 1 else "week" if age < 7 else "month" if age < 30 else "older"
                is_open = day <= last and not (ticket.resolved_at and ticket.resolved_at < end)
                found += [number] * (is_open and wanted <= words | {"backlog", f"age:{band}"})
            elif first <= day <= last and wanted <= words:
                found.append(number)
        return sorted(found, reverse=True)

    def timing(self, key, first, last):
        tickets = [self.tickets[number] for number in self.numbers(key, first, last)]
        ends = [self._replied_at(t) if "replied" in key else t.resolved_at for t in tickets]
        times = [int((end - t.created_at).total_seconds()) for t, end in zip(tickets, ends, strict=True)]

        def least_that_covers(percent):
            return min(
                (t for t in times if 100 * sum(o <= t for o in times) >= percent * len(times)), default=None
            )

        return least_that_covers(50), least_that_covers(90)

    def _replied_at(self, ticket):
        clock = self.clocks[ticket.pk].get("first_reply")
        return clock and clock.stopped_at

    def _words(self, number):
        ticket, told = self.tickets[number], self.told[number]
        yield from ["received", told.outcome, f"category:{ticket.category}", f"channel:{ticket.channel}"]
        yield from [*told.tools, f"rating:{told.rating}"]
        yield "automatic" if told.outcome in AUTOMATIC else "people"
        yield "simulated" if any(tool.startswith("simulated:") for tool in told.tools) else "real"
        holds = {
            "handled": told.outcome != "imported",
            "resolved": ticket.resolved_at and told.outcome not in ("imported", "unanswered"),
            "replied": self._replied_at(ticket),
            "article": told.article,
            "rated": told.rating,
            "sample": ticket.is_sample,
            "consulted": told.costs,
        }
        yield from (word for word, is_so in holds.items() if is_so)
        for target, clock in self.clocks[ticket.pk].items():
            if clock.is_met or clock.breached_at:
                yield from [f"sla:{target}", f"{'met' if clock.is_met else 'missed'}:{target}"]
