"""Makes unsaved proposals from the accounts as they stand. It reads outside systems: hold no transaction."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from django.db.models import Q
from django.utils.translation import gettext as _

from neuradesk.approvals import temporary
from neuradesk.approvals.models import Proposal
from neuradesk.approvals.subjects import Subject
from neuradesk.connectors import operations
from neuradesk.connectors.base import Arguments
from neuradesk.connectors.models import Connection, Person, Resource
from neuradesk.connectors.operations import CATALOGUE
from neuradesk.connectors.reading import Snapshot, system_for
from neuradesk.core.errors import Conflict
from neuradesk.core.models import Member

TERM = ("minutes", "until")
OUR_OWN = (*TERM, "run_at", "restores")  # The desk's business: no connector is sent these.


@dataclass(frozen=True)
class Drafter:
    subject: Subject
    requester: Member
    filed_by: Member | None = None
    made_by: Member | None = None
    snapshot: Snapshot = field(default_factory=Snapshot)

    @classmethod
    def of(cls, proposal: Proposal, made_by: Member | None = None) -> "Drafter":
        return cls(proposal.subject, proposal.requester, proposal.filed_by, made_by or proposal.made_by)

    def draft(self, operation: str, arguments: Arguments, steps: Collection[str] | None = None) -> Proposal:
        """`steps` are the keys of those that a plan should take, in place of the usual ones."""
        proposal = self._blank(operation, arguments)
        if proposal.definition.is_plan:
            possible = self.possible_steps(proposal)
            usual = [step for step, is_usual in possible if is_usual]
            chosen = usual if steps is None else [step for step, _ in possible if step.key in steps]
            for position, step in enumerate(chosen):
                step.follows, step.link, step.position = proposal, Proposal.Link.STEP, position
                step.status = Proposal.Status.PLANNED
            proposal.steps = chosen
        return proposal

    def again(self, proposal: Proposal) -> Proposal:
        """The same request, against the accounts as they are now."""
        fresh = self.draft(proposal.operation, proposal.arguments, [step.key for step in proposal.steps])
        if fresh.target_id != proposal.target_id:
            raise Conflict("no_account", _("That login now belongs to someone else."))
        return fresh

    def possible_steps(self, plan: Proposal) -> list[tuple[Proposal, bool]]:
        """In the order in which they would run, each with whether it is taken by default."""
        if plan.definition is operations.UNDO_PLAN:
            steps = [(self._blank(*call), True) for call in plan.arguments["calls"]]
        else:
            calls = self._joining(plan) if plan.definition is operations.ONBOARD else self._leaving(plan)
            login, reason = plan.arguments["user_id"], plan.arguments["reason"]
            steps = [
                (self._blank(operation.name, {"user_id": login, **(more or {"reason": reason})}), is_usual)
                for operation, more, is_usual in calls
            ]
        return [(step, is_usual) for step, is_usual in steps if not step.is_needless]

    def _leaving(self, plan: Proposal) -> Iterator[tuple[operations.Operation, Arguments, bool]]:
        yield operations.LOCK_ACCOUNT, {}, True
        for resource in self._held(plan.person):
            yield (
                operations.REVOKE_ACCESS,
                {"resource": resource.slug, "reason": plan.arguments["reason"]},
                True,
            )
        yield operations.DELETE_ACCOUNT, {}, False

    def _joining(self, plan: Proposal) -> Iterator[tuple[operations.Operation, Arguments, bool]]:
        if plan.account_before:
            yield operations.UNLOCK_ACCOUNT, {}, True
        held, term = (
            self._held(plan.person),
            {name: plan.arguments[name] for name in TERM if name in plan.arguments},
        )
        colleague = _person(plan.arguments["like"])
        wanted = {resource: role for resource, role in self._held(colleague).items() if resource not in held}
        lasting = [resource for resource in wanted if not temporary.expiries(colleague, resource).exists()]
        # Privilege is not copied by habit, unless there is nothing else to give.
        usual = [resource for resource in lasting if not resource.is_privileged(wanted[resource])] or lasting
        for resource, role in wanted.items():
            grant = {"resource": resource.slug, "role": role, **term}
            yield operations.PROVISION_ACCESS, grant, resource in usual
        yield operations.RESET_PASSWORD, {"email": plan.person.email}, False

    def _held(self, person: Person) -> dict[Resource, str]:
        """What each system shows. For one that shows nothing, what the desk itself gave and has not taken."""
        resources = Resource.objects.select_related("connection").order_by("name", "pk")
        accounts = {each.pk: self.snapshot.account(person.login, each) for each in Connection.objects.all()}
        shown = {
            slug: role for account in accounts.values() if account for slug, role in account.access.items()
        }
        # What staff were to give by hand may be held, and what they were to take may be too.
        left_to_give = Q(status=Proposal.Status.MANUAL, operation=operations.PROVISION_ACCESS.name)
        changes = Proposal.objects.filter(
            Q(status=Proposal.Status.EXECUTED) | left_to_give, target=person, resource__isnull=False
        )
        given = {
            change["resource"]: change.get("role")
            for change in changes.order_by("created_at").values_list("arguments", flat=True)
        }
        roles = {
            resource: (shown if accounts.get(resource.connection_id or 0) else given).get(resource.slug)
            for resource in resources.filter(slug__in=[*shown, *given])
        }
        return {resource: role for resource, role in roles.items() if role}

    def _blank(self, operation: str, arguments: Arguments) -> Proposal:
        proposal = Proposal(
            subject_row=self.subject,
            requester=self.requester,
            filed_by=self.filed_by,
            made_by=self.made_by,
            operation=operation,
            arguments=arguments,
        )
        if CATALOGUE[operation].is_local:
            return proposal
        if CATALOGUE[operation].is_crm:
            proposal.connection = system_for(operation, None)
            return proposal
        proposal.target = _person(arguments["user_id"])
        if "resource" in arguments:
            proposal.resource = Resource.objects.select_related("connection").get(slug=arguments["resource"])
        proposal.connection = system_for(operation, proposal.resource)
        if proposal.definition.destructive and (
            account := self.snapshot.account(proposal.target.login, proposal.connection)
        ):
            proposal.before = account.model_dump()
        return proposal


def _person(login: str) -> Person:
    if person := Person.objects.filter(login=login, is_active=True).select_related("member").first():
        return person
    raise Conflict("no_account", _("%s is no longer in the directory.") % login)
