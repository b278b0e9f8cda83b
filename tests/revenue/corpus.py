"""Seeded pipelines whose faults are known by construction.

Nothing here imports the product: the numbers are those of the documented default playbook. A deal is a
row in each of five exports. The last two are the pair that is scored, and the others give it a past.
"""

import csv
import io
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from random import Random

COLUMNS = "deal_id account owner stage amount close_date last_activity_date next_step segment created_date"
STAGES = ["Prospecting", "Qualification", "Proposal", "Negotiation"]
DAYS_AGO = [120, 90, 89, 7, 0]  # when each export was made
MID_QUARTER, QUARTER_END = date(2026, 5, 12), date(2026, 6, 22)
CENT = Decimal("0.01")


class Story:
    """One deal, healthy until a method changes it. Each method notes the codes that it should cause."""

    def __init__(self, number, random, today):
        self.random, self.today, self.id = random, today, f"D-{number:05}"
        self.expected, self.extra = set(), []
        self.old = {
            "deal_id": self.id,
            "account": random.choice(["Müller & Söhne", "O'Neil, Inc.", 'The "Works"', "東京商事"])
            + f" {number // 4}",
            "owner": random.choice(["Ana Ruiz", "Bo Chen"]),
            "stage": random.choice(STAGES[1:3]),
            "amount": Decimal(random.randrange(1, 300) * 1000 + number),
            "close_date": self.day(random.randint(60, 150)),
            "last_activity_date": self.day(-random.randint(7, 13)),
            "next_step": random.choice(["Send the quote", "Demo, then\nlegal review"]),
            "segment": random.choice(["", "Enterprise"]),
            "created_date": self.day(-random.randint(14, 80)),
        }
        self.new = dict(self.old)
        self.earlier = [None, None, None]

    def day(self, offset):
        return self.today + timedelta(offset)

    def both(self, **cells):
        self.old |= cells
        self.new |= cells

    def expect(self, code, when=True, deal_id=None):
        if when:
            self.expected.add((deal_id or self.id, code))

    def either_side(self, threshold):
        """A value, and whether it reaches the threshold."""
        value = self.random.choice([1, threshold - 1, threshold, threshold + 1, threshold * 2])
        return value, value >= threshold

    # Stages

    def advances(self):
        self.new["stage"] = STAGES[STAGES.index(self.old["stage"]) + 1]

    def regresses(self):
        self.old["stage"] = self.random.choice([*STAGES[1:], "Closed Won"])
        self.new["stage"] = self.random.choice(STAGES[: [*STAGES, "Closed Won"].index(self.old["stage"])])
        self.expect("stage_regressed")

    def falls_back_one_stage(self):
        self.new["stage"] = STAGES[STAGES.index(self.old["stage"]) - 1]
        self.expect("stage_regressed")

    def waits_in_the_first_stage(self):
        days, stuck = self.either_side(90)
        self.both(stage=STAGES[0], created_date=self.day(-max(days, 14)))
        self.expect("stuck_in_stage", stuck)

    def waits_in_a_later_stage(self):
        self.both(created_date=self.day(-300))
        arrives = self.random.choice([1, 2, 3])  # in the export of 90, 89 or 7 days ago
        self.earlier = [self.old | ({} if each >= arrives else {"stage": STAGES[0]}) for each in range(3)]
        self.expect("stuck_in_stage", arrives == 1)

    # Close dates

    def slips(self):
        days, slipped = self.either_side(14)
        self.new["close_date"] += timedelta(days)
        self.expect("close_date_slipped", slipped)

    def slips_again(self):
        days, counted = self.either_side(14)
        self.earlier[2] = self.old | {"close_date": self.old["close_date"] - timedelta(days)}
        self.new["close_date"] += timedelta(30)
        self.expect("repeated_slip" if counted else "close_date_slipped")

    def is_pulled_in(self):
        self.new["close_date"] -= timedelta(30)

    def comes_due(self):
        offset = self.random.choice([-40, -1, 0, 1])
        self.both(close_date=self.day(offset))
        self.expect("close_date_past", offset < 0)

    def slips_at_the_quarters_end(self):
        days, slipped = self.either_side(7 if self.today == QUARTER_END else 14)
        self.old["close_date"], self.new["close_date"] = self.day(8), self.day(8 + days)
        self.expect("close_date_slipped", slipped)

    # Amounts

    def shrinks(self):
        kept = self.old["amount"] * Decimal("0.8")
        self.new["amount"] = self.random.choice([0, kept / 2, kept - CENT, kept, kept + CENT])
        self.expect("amount_dropped", self.new["amount"] <= kept)

    def grows(self):
        grown = self.old["amount"] * Decimal("1.5")
        self.new["amount"] = self.random.choice([grown * 2, grown + CENT, grown, grown - CENT])
        self.expect("amount_jumped", self.new["amount"] >= grown)

    # Upkeep

    def goes_quiet(self):
        days, silent = self.either_side(30)
        self.both(last_activity_date=self.day(-days))
        self.expect("no_recent_activity", silent)

    def goes_quiet_at_the_quarters_end(self):
        days, silent = self.either_side(14 if self.today == QUARTER_END else 30)
        self.both(last_activity_date=self.day(-days), close_date=self.day(8))
        self.expect("no_recent_activity", silent)

    def loses_its_next_step(self):
        self.new["next_step"] = self.random.choice(["", "  ", "TBD"])
        self.expect("missing_next_step")

    def loses_a_field(self):
        fields = ["account", "owner", "amount", "close_date", "last_activity_date"]
        self.new[self.random.choice(fields)] = ""
        self.expect("missing_field")

    # Coming and going

    def is_created(self):
        self.old = None
        self.new |= {"stage": STAGES[0], "created_date": self.day(-2), "last_activity_date": ""}

    def closes_untidily(self):
        self.new["stage"] = self.random.choice(["Closed Won", "Closed Lost"])
        self.new |= {"amount": 0, "close_date": self.day(-3), "next_step": "", "last_activity_date": ""}

    def is_revived(self):
        self.old |= {"stage": "Closed Lost", "amount": 0, "close_date": self.day(-20)}

    def leaves_after_closing(self):
        self.old["stage"], self.new = self.random.choice(["Closed Won", "Closed Lost"]), None

    def vanishes(self):
        self.new = None
        self.expect("deal_vanished")

    def is_corrupt(self):
        cells = self.random.choice([{"amount": "lots"}, {"close_date": "2026-13-45"}, {"stage": "Limbo"}])
        self.random.choice([self.old, self.new]).update(cells)

    def repeats_its_id(self):
        self.extra.append(self.new | self.random.choice([{}, {"amount": 1}, {"stage": STAGES[0]}]))
        self.expect("duplicate_deal")

    def is_entered_twice(self):
        again = {"deal_id": f"{self.id}b", "account": self.new["account"].upper(), "next_step": "Call"}
        self.extra.append(self.new | again)
        self.expect("duplicate_deal", deal_id=again["deal_id"])

    def has_a_sibling(self):
        differs = self.random.choice([{"amount": 77}, {"close_date": self.day(200)}, {"owner": "Cy Adams"}])
        self.extra.append(self.new | {"deal_id": f"{self.id}b"} | differs)

    def stays(self):
        self.new["last_activity_date"] = self.today


# One from each row can befall the same deal.
TOGETHER = [
    [Story.advances, Story.falls_back_one_stage, Story.waits_in_the_first_stage],
    [Story.slips, Story.slips_again, Story.is_pulled_in, Story.stays],
    [Story.shrinks, Story.grows],
    [Story.goes_quiet, Story.stays],
    [Story.loses_its_next_step],
]
HEALTHY = [
    *(Story.stays, Story.advances, Story.is_pulled_in, Story.is_created, Story.closes_untidily),
    *(Story.is_revived, Story.leaves_after_closing, Story.has_a_sibling, Story.is_corrupt),
]
EVERYTHING = [
    *HEALTHY,
    *(Story.regresses, Story.waits_in_the_first_stage, Story.waits_in_a_later_stage, Story.slips),
    *(Story.slips_again, Story.comes_due, Story.slips_at_the_quarters_end, Story.shrinks, Story.grows),
    *(Story.goes_quiet, Story.goes_quiet_at_the_quarters_end, Story.loses_its_next_step),
    *(Story.loses_a_field, Story.vanishes, Story.repeats_its_id, Story.is_entered_twice, None, None),
]


def make(seed, today=MID_QUARTER, deals=1080, plots=EVERYTHING, order=0):
    """Each export's day and CSV, and the (id, code) pairs that the last review should find."""
    random, rows, expected = Random(seed), defaultdict(list), set()
    for number in range(deals):
        story, plot = Story(number, random, today), plots[number % len(plots)]
        for event in [plot] if plot else map(random.choice, TOGETHER):
            event(story)
        for export, row in enumerate([*story.earlier, story.old, story.new]):
            rows[export] += [row] if row else []
        rows[4] += story.extra
        expected |= story.expected
    filler = Story(deals, random, today)  # so that no export is empty
    filler.closes_untidily()
    exports = [_csv([*rows[export], filler.new], Random(order + export)) for export in range(5)]
    return list(zip([today - timedelta(days) for days in DAYS_AGO], exports, strict=True)), expected


def _csv(rows, random):
    random.shuffle(rows)
    file = io.StringIO()
    writer = csv.DictWriter(file, COLUMNS.split())
    writer.writeheader()
    for row in rows:
        writer.writerow(
            row | {"amount": f"{row['amount']:.2f}"} if isinstance(row["amount"], Decimal) else row
        )
    return file.getvalue().encode()
