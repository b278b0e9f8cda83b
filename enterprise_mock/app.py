"""The HTTP routes."""

import logging
from http import HTTPStatus

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from . import crm
from .audit import Audit
from .auth import Authenticate
from .bodies import Body, Name
from .company import RESOURCES
from .errors import Refusal
from .faults import Endpoint, Fault, faulty
from .operations import OPERATIONS, Write, success
from .store import Store
from .tenants import Tenant

MAX_KEY_LENGTH = 255


class Lockout(Body):
    user_id: Name


def _store(request: Request) -> Store:
    tenant: Tenant = request.state.tenant
    return tenant.store


async def health(request: Request) -> Response:
    return JSONResponse({"status": "ok"})


async def users(request: Request) -> Response:
    return JSONResponse({"results": [person.entry() for person in _store(request).people()]})


async def user(request: Request) -> Response:
    return JSONResponse(_store(request).person(request.path_params["login"]).entry())


async def resources(request: Request) -> Response:
    return JSONResponse({"results": [vars(resource) for resource in RESOURCES]})


async def accounts(request: Request) -> Response:
    return JSONResponse({"results": crm.accounts(_store(request), request.query_params.get("name", ""))})


async def account(request: Request) -> Response:
    return JSONResponse(crm.overview(_store(request), request.path_params["id"]))


async def deals(request: Request) -> Response:
    return JSONResponse({"results": crm.deals(_store(request))})


async def deal(request: Request) -> Response:
    store = _store(request)
    return JSONResponse(crm.in_full(store, store.record("deal", request.path_params["id"])))


async def changes(request: Request) -> Response:
    return JSONResponse(_store(request).changes())


async def set_fault(request: Request) -> Response:
    fault = request.state.tenant.fault = await Fault.read(request)
    return JSONResponse(success("faults", fault.model_dump()))


async def simulate_lockout(request: Request) -> Response:
    """Stand in for too many failed sign-ins. No caller's operation did it, so `/changes` omits it."""
    login = request.state.audit["user_id"] = (await Lockout.read(request)).user_id
    store = _store(request)
    with store.transaction():
        person = store.person(login)
        person.locked = True
        store.save(person)
    return JSONResponse(success("lockout", {"locked": True}))


def write(kind: type[Write]) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        operation = await kind.read(request)
        key = request.headers.get("Idempotency-Key")
        if key and len(key) > MAX_KEY_LENGTH:
            raise Refusal(422, "invalid_key", f"An Idempotency-Key has at most {MAX_KEY_LENGTH} characters.")
        names = operation.about() | operation.model_dump(include={"resource", "role", "field"})
        request.state.audit.update(names, idempotency_key=key)
        return JSONResponse(operation.run(_store(request), key))

    return endpoint


async def refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):  # the router's own 404 and 405
        code = HTTPStatus(error.status_code).name.lower()
        return Refusal(error.status_code, code, error.detail).response(request, error.headers)
    if isinstance(error, Refusal):
        return error.response(request)
    return Refusal(500, "internal_error", "The mock failed. See its log.").response(request)


def create_app(tenants: list[Tenant], audit_file: logging.Handler) -> Starlette:
    app = Starlette(
        routes=[
            Route("/health", health),
            Route("/directory/users", faulty(users)),
            Route("/directory/users/{login}", faulty(user)),
            Route("/directory/resources", faulty(resources)),
            Route("/crm/accounts", faulty(accounts)),
            Route("/crm/accounts/{id}", faulty(account)),
            Route("/crm/deals", faulty(deals)),
            Route("/crm/deals/{id}", faulty(deal)),
            *(Route(kind.path, faulty(write(kind)), methods=["POST"]) for kind in (*OPERATIONS, *crm.WRITES)),
            Route("/changes", changes),
            Route("/faults", set_fault, methods=["POST"]),
            Route("/simulate/lockout", simulate_lockout, methods=["POST"]),
        ],
        middleware=[Middleware(Audit, audit_file), Middleware(Authenticate, tenants)],
        exception_handlers=dict.fromkeys((Refusal, HTTPException, Exception), refused),
    )
    app.router.redirect_slashes = False  # The login "jreyes/" is not jreyes.
    return app
