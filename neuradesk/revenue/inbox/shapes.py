"""The pipeline review's answers over REST, each beside the function that builds it."""

from dataclasses import asdict
from typing import Any

from rest_framework import serializers as fields

from neuradesk.core.api import Shape
from neuradesk.core.models import Member
from neuradesk.revenue.inbox import showing
from neuradesk.revenue.models import Finding, Run, StoredSnapshot
from neuradesk.revenue.reports import COUNTS
from neuradesk.revenue.rules.values import as_text

Json = dict[str, Any]


def _objects(about: str) -> fields.ListField:
    return fields.ListField(child=fields.JSONField(), help_text=about)


class PipelineRun(Shape):
    id = fields.UUIDField()
    state = fields.CharField(help_text="`running`, `done` or `failed`.")
    error = fields.CharField()
    as_of = fields.DateField()
    playbook_revision = fields.IntegerField()
    new = fields.DictField(allow_null=True, help_text="`{name, deals, quality, deductions, corrupt, …}`")
    old = fields.DictField(allow_null=True)
    doubt = fields.CharField(allow_null=True, help_text="Why it held findings back.")
    notes = fields.ListField(child=fields.CharField())
    counts = fields.DictField(child=fields.IntegerField())
    win_probability = fields.DictField(help_text="`{basis, base_rate, trial, statement, …}`")
    calls = fields.DictField(child=fields.IntegerField(), help_text="`{crm, llm}`")
    cost = fields.FloatField(help_text="In dollars.")
    created_at = fields.DateTimeField()
    finished_at = fields.DateTimeField(allow_null=True)


def run(row: Run) -> Json:
    plain = ("id", "state", "error", "as_of", "notes", "created_at", "finished_at")
    return {name: getattr(row, name) for name in plain} | {
        "playbook_revision": row.revision.number,
        "new": row.new and _snapshot(row.new),
        "old": row.old and _snapshot(row.old),
        "doubt": row.doubt or None,
        "counts": {name: getattr(row, name) for name in ("deals", "open_deals", "raised", *COUNTS)},
        "win_probability": {name: value for name, value in row.odds.items() if name != "model"},
        "calls": {"crm": row.crm_calls, "llm": row.llm_calls},
        "cost": float(row.cost),
    }


def _snapshot(row: StoredSnapshot) -> Json:
    plain = ("name", "deals", "deductions", "corrupt", "currency", "notes", "simulated")
    bad_rows = [{"line": each.line, "deal_id": each.deal_id, "cause": each.cause} for each in row.bad_rows]
    return {name: getattr(row, name) for name in plain} | {
        "quality": row.quality.score,
        "corrupt_rows": bad_rows,
    }


class PipelineFinding(Shape):
    id = fields.UUIDField()
    version = fields.CharField(help_text="Send it with a decision, which then holds for nothing else.")
    state = fields.CharField(help_text="`open`, `approved`, `cleared`, `rejected` or `resolved`.")
    deal_id = fields.CharField()
    account = fields.CharField()
    owner = fields.CharField()
    code = fields.CharField()
    risk = fields.CharField()
    field = fields.CharField()
    before = fields.CharField()
    after = fields.CharField()
    sentence = fields.CharField()
    action = fields.CharField(help_text="The recommended one: `insight`, `nudge` or `update`.")
    recommendation = fields.CharField()
    at_risk = fields.FloatField()
    model = fields.DictField(help_text="What is estimated: `{win_probability, basis, explanation, …}`")
    reason_code = fields.CharField()
    note = fields.CharField(help_text="Given with a rejection.")
    resolution = fields.CharField()
    outcome = fields.DictField(allow_null=True, help_text="`{operation, status, simulated, report}`")


class PipelineFindingInFull(PipelineFinding):
    offers = _objects("What may be approved: `{action, text, effect, is_possible}`.")
    others = _objects("The deal's other findings: `{id, code, state}`.")
    precedents = _objects("Decisions on similar deals: `{id, account, verdict, reason_code, alike}`.")


def finding(row: Finding) -> Json:
    plain = ("id", "version", "deal_id", "account", "owner", "code", "risk", "field", "action", "at_risk")
    found, proposal = row.found, row.proposal
    return {name: getattr(row, name) for name in (*plain, "reason_code", "resolution")} | {
        "state": row.status,
        "before": as_text(found.before),
        "after": as_text(found.after),
        "sentence": found.sentence,
        "recommendation": found.recommendation,
        "note": proposal.outcome if proposal and row.state == Finding.State.REJECTED else "",
        "model": {
            "win_probability": row.probability,
            "basis": row.last_run.odds.get("basis"),
            "amount_is_estimated": row.is_estimate,
            "explanation": row.explanation,
        },
        "outcome": proposal
        and {name: getattr(proposal, name) for name in ("operation", "status", "simulated", "report")},
    }


def in_full(row: Finding, member: Member) -> Json:
    details = showing.details(row, member)
    return finding(row) | {
        "offers": [asdict(each) for each in details["offers"]],
        "others": [{"id": each.pk, "code": each.code, "state": each.status} for each in details["others"]],
        "precedents": [
            {"id": each.finding, "account": each.deal.account}
            | {"verdict": each.verdict, "reason_code": each.reason_code, "alike": each.alike}
            for each in details["precedents"]
        ],
    }
