"""The rules for one deal. This is the hot loop: thresholds become dates and ratios once, beforehand."""

from datetime import date, timedelta
from decimal import Decimal
from functools import cache

from neuradesk.revenue.rules.findings import Finding
from neuradesk.revenue.rules.memory import Memory
from neuradesk.revenue.rules.pairing import UNSEEN
from neuradesk.revenue.rules.playbook import Playbook
from neuradesk.revenue.rules.values import Action, Code, Risk, Value
from neuradesk.revenue.snapshots.values import Deal

REQUIRED = ("account", "owner", "stage", "amount", "close_date")
RESTORABLE = ("amount", "close_date")
RISKIER = {Risk.LOW: Risk.MEDIUM, Risk.MEDIUM: Risk.HIGH, Risk.HIGH: Risk.HIGH}
INSIGHTS = {Code.CLOSE_DATE_SLIPPED, Code.STUCK_IN_STAGE, Code.DUPLICATE_DEAL, Code.DEAL_VANISHED}


class Judge:
    """One playbook on one day. It collects what it finds."""

    def __init__(self, playbook: Playbook, today: date) -> None:
        limits, strict, stages = playbook.thresholds, playbook.quarter_end, playbook.stages
        self.findings: list[Finding] = []
        self.playbook, self.today = playbook, today
        self.ranks = {name: rank for rank, name in enumerate([*stages.open, stages.won])}
        self.closed = {stages.won, stages.lost}
        self.first_stage = stages.open[0]
        # Deals with the same past share one value.
        self.first_seen = cache(lambda before, stage: Memory(stage, today, "" if before == stage else before))
        self.quarter_end = strict.closing(today) or date.min
        self.overdue = today - timedelta(limits.overdue_days)
        self.stuck = today - timedelta(limits.stuck_days)
        self.new_close = today + timedelta(limits.new_close_days)
        self.dropped = Decimal(100 - limits.amount_drop_percent) / 100
        self.jumped = Decimal(100 + limits.amount_jump_percent) / 100
        self.no_step = {"", *map(str.casefold, limits.empty_next_steps)}
        # Each pair is the usual threshold, then that for a deal due by the quarter's end.
        self.slip_days = (limits.slip_days, min(limits.slip_days, strict.slip_days))
        silent_days = (limits.silent_days, min(limits.silent_days, strict.silent_days))
        self.silent = [today - timedelta(days) for days in silent_days]
        self.matrix = playbook.autonomy.model_dump()

    def judge(self, old: Deal, deal: Deal, memory: Memory | None) -> Memory | None:
        """Returns what to remember of the deal, which is nothing once it has closed."""
        if old.stage != deal.stage and self._went_back(old.stage, deal.stage):
            self.flag(Code.STAGE_REGRESSED, "stage", old, deal)
        if deal.stage in self.closed:
            return None
        if memory is None:
            memory = self.first_seen(old.stage, deal.stage)
        elif deal.stage:
            memory = memory.seeing(old.stage, deal.stage, self.today)
        if old.stage not in self.closed:  # A deal that reopens starts afresh.
            if old.close_date != deal.close_date:
                memory = self._slip(old, deal, memory)
            if old.amount != deal.amount:
                self._amount(old, deal)
        self._hygiene(old, deal)
        self._stuck(old, deal, memory)
        return memory

    def _went_back(self, before: str, stage: str) -> bool:
        if stage == self.playbook.stages.lost:
            return before == self.playbook.stages.won
        return stage in self.ranks and self.ranks[stage] < self.ranks.get(before, 0)

    def _slip(self, old: Deal, deal: Deal, memory: Memory) -> Memory:
        was, due = old.close_date, deal.close_date
        if not was or not due or (due - was).days < self.slip_days[was <= self.quarter_end]:
            return memory
        # Counting only slips up to the old date is what makes a second review of one pair the same.
        slips = 1 + sum(day <= was for day in memory.slips)
        if slips >= self.playbook.thresholds.repeated_slips:
            self.flag(Code.REPEATED_SLIP, "close_date", old, deal, slips)
        else:
            self.flag(Code.CLOSE_DATE_SLIPPED, "close_date", old, deal)
        return memory.slipping_to(due)

    def _amount(self, old: Deal, deal: Deal) -> None:
        if old.amount is None or old.amount <= 0 or deal.amount is None:
            return  # A first price is no jump.
        if deal.amount <= old.amount * self.dropped:
            self.flag(Code.AMOUNT_DROPPED, "amount", old, deal)
        elif deal.amount >= old.amount * self.jumped:
            self.flag(Code.AMOUNT_JUMPED, "amount", old, deal)

    def _hygiene(self, old: Deal, deal: Deal) -> None:
        due = deal.close_date
        if due and due <= self.overdue:
            self.flag(Code.CLOSE_DATE_PAST, "close_date", old, deal, value=self.new_close)
        if deal.next_step.casefold() in self.no_step:
            self.flag(Code.MISSING_NEXT_STEP, "next_step", old, deal)
        if not (deal.account and deal.owner and deal.stage and due) or deal.amount is None:
            for field in REQUIRED:
                if getattr(deal, field) in ("", None):
                    self.flag(Code.MISSING_FIELD, field, old, deal, value=self._restored(field, old))
        # A CRM leaves the last activity empty until there is one, so a new deal's silence starts at creation.
        active = deal.last_activity_date or (None if old.last_activity_date else deal.created_date)
        if active is None:
            if old is not UNSEEN:
                self.flag(Code.MISSING_FIELD, "last_activity_date", old, deal)
        elif active <= self.silent[due is not None and due <= self.quarter_end]:
            self.flag(Code.NO_RECENT_ACTIVITY, "last_activity_date", old, deal, active)

    def _restored(self, field: str, old: Deal) -> Value:
        if field == "close_date" and old.close_date and old.close_date < self.today:
            return self.new_close
        return getattr(old, field) if field in RESTORABLE else None

    def _stuck(self, old: Deal, deal: Deal, memory: Memory) -> None:
        since = memory.since
        if deal.stage == self.first_stage and not memory.came_from and deal.created_date:
            since = deal.created_date  # Only there does a deal's age say how long it has been in its stage.
        if since <= self.stuck and deal.stage == memory.stage != "" and old.stage in (deal.stage, ""):
            self.flag(Code.STUCK_IN_STAGE, "stage", old, deal, since)

    def flag(
        self, code: Code, field: str, old: Deal, deal: Deal, detail: Value = None, value: Value = None
    ) -> None:
        playbook = self.playbook
        stake = max(deal.amount or 0, old.amount or 0)
        risk = playbook.risks[code]
        if stake >= playbook.thresholds.large_amount:
            risk = RISKIER[risk]
        if min(deal.close_date or date.max, old.close_date or date.max) <= self.quarter_end:
            risk = RISKIER[risk]
        action = Action.UPDATE if value is not None else Action.INSIGHT if code in INSIGHTS else Action.NUDGE
        mode = self.matrix[action][risk]
        clears = mode == "auto" and deal.amount is not None and stake < playbook.autonomy.clear_under
        if mode == "report" or (not deal.owner and action is Action.NUDGE):
            action, value = Action.INSIGHT, None
        before = None if old is UNSEEN else getattr(old, field)
        after = None if code is Code.DEAL_VANISHED else getattr(deal, field)
        self.findings.append(Finding(deal, code, field, before, after, detail, risk, action, value, clears))
