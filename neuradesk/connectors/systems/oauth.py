"""OAuth client credentials. A token is kept in the process's memory, for the credentials that earned it."""

import hashlib
import time
from collections.abc import Callable, Generator

import httpx
from pydantic import BaseModel

from neuradesk.connectors.base import Busy, NoAnswer, Refused
from neuradesk.connectors.systems.http import Api

MARGIN_SECONDS = 60

Form = dict[str, str]

_tokens: dict[bytes, tuple[str, float]] = {}  # With the time until which each is used.


class Grant(BaseModel):
    access_token: str
    expires_in: int = 900  # Salesforce does not say. This is the shortest session that it allows.


class ClientCredentials(httpx.Auth):
    """`proof` gives the form's fields that prove the secret, afresh for each token."""

    def __init__(self, name: str, url: str, form: Form, secret: str, proof: Callable[[], Form]) -> None:
        self._issuer = Api(name, url, complaint=_complaint, secrets=(secret,))
        self._form, self._proof = {"grant_type": "client_credentials", **form}, proof
        # The secret is part of the key, so knowing another organisation's client id earns no token.
        self._key = hashlib.sha256(repr((url, form, secret)).encode()).digest()

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        token, until = _tokens.get(self._key, ("", 0))
        if token and time.time() < until:
            request.headers["Authorization"] = f"Bearer {token}"
            if (yield request).status_code != 401:  # After a 401 nothing was done, so it can be sent again.
                return
        request.headers["Authorization"] = f"Bearer {self._renew()}"
        yield request

    def _renew(self) -> str:
        _tokens.pop(self._key, None)
        try:
            grant = self._issuer.read(Grant, self._issuer.call("POST", data=self._form | self._proof()))
        except Refused as error:  # Never a `NotFound`, which a caller would take to be about its own call.
            raise Refused(str(error)) from error
        except NoAnswer as error:  # The call that needed the token has not gone out.
            raise Busy(str(error)) from error
        _tokens[self._key] = grant.access_token, time.time() + grant.expires_in - MARGIN_SECONDS
        return grant.access_token


def _complaint(body: dict[str, str]) -> str:
    return body.get("error_description") or body["errorSummary"]
