"""One attempt at one model, through its provider's own SDK."""

from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import ModuleType
from typing import Any

import httpx

from neuradesk.core import outbound
from neuradesk.core.retry_after import seconds_asked
from neuradesk.llm.providers import LOCAL, Provider, Route
from neuradesk.llm.values import MOST_TOKENS, NoAnswer, Outcome, Prompt, Reply

STATUSES = {
    401: Outcome.BAD_KEY,
    403: Outcome.BAD_KEY,
    404: Outcome.NO_SUCH_MODEL,
    408: Outcome.TIMED_OUT,
    429: Outcome.RATE_LIMITED,
}
PLAIN_HEADERS = {"host", "accept", "content-type", "content-length", "user-agent", "anthropic-version"}
NO_KEY = "none"  # An SDK that is given no key takes the installation's from the environment.


def send(route: Route, prompt: Prompt, seconds: float) -> Reply:
    """Raises `NoAnswer`. Retries are the client's business, so the SDK makes none."""
    provider = route.provider
    sdk, client_class, http = _libraries(provider)
    ask = _messages if provider.name == "anthropic" else _chat
    options = {"api_key": provider.key or NO_KEY, "base_url": provider.address, "timeout": seconds}
    # An SDK's timeout is for each read, so a trickle of bytes would outlast it. Waiting on a thread does not.
    thread = ThreadPoolExecutor(1, "llm-call")
    try:
        with client_class(max_retries=0, http_client=_http_client(provider, http), **options) as client:
            return thread.submit(ask, client, route, prompt).result(seconds)
    except (TimeoutError, sdk.APITimeoutError):
        raise NoAnswer(Outcome.TIMED_OUT) from None
    except (outbound.Blocked, sdk.APIConnectionError) as error:
        blocked = isinstance(error, outbound.Blocked) or isinstance(error.__cause__, outbound.Blocked)
        raise NoAnswer(Outcome.BLOCKED if blocked else Outcome.DOWN) from None
    except sdk.APIStatusError as error:
        raise NoAnswer(_outcome(error), seconds_asked(error.response.headers)) from None
    except (sdk.APIError, AttributeError, LookupError, TypeError, ValueError):
        raise NoAnswer(Outcome.MALFORMED) from None  # The SDKs hand over whatever a 200 holds, unchecked.
    finally:
        thread.shutdown(wait=False)


def _libraries(provider: Provider) -> tuple[Any, Any, ModuleType]:
    """Each SDK costs tens of megabytes, so only those in use are imported."""
    if provider.name == "groq":
        import groq

        return groq, groq.Groq, httpx
    import httpx2

    if provider.name == "anthropic":
        import anthropic

        return anthropic, anthropic.Anthropic, httpx2
    import openai

    return openai, openai.OpenAI, httpx2


def _http_client(provider: Provider, http: ModuleType) -> Any:
    """Neither kind follows a redirect, which could carry the key elsewhere."""
    hooks = {"request": [partial(_only_own_credentials, provider)]}
    if provider.owner is not None:
        return outbound.client(http, event_hooks=hooks)
    return http.Client(
        verify=outbound.tls(), event_hooks=hooks if provider.name in (LOCAL, "gemini") else None
    )


def _only_own_credentials(provider: Provider, request: Any) -> None:
    """The SDKs add headers from the environment, which are for the installation's account with them."""
    for name in set(request.headers) - PLAIN_HEADERS:
        del request.headers[name]
    if provider.key and provider.name == "anthropic":
        request.headers["X-Api-Key"] = provider.key
    elif provider.key:
        request.headers["Authorization"] = f"Bearer {provider.key}"


def _chat(client: Any, route: Route, prompt: Prompt) -> Reply:
    name, messages = route.provider.name, _turns(prompt)
    if prompt.jpeg:
        url = f"data:image/jpeg;base64,{b64encode(prompt.jpeg).decode()}"
        messages[-1]["content"] = _with_picture(prompt, {"type": "image_url", "image_url": {"url": url}})
    limit = "max_completion_tokens" if name in ("groq", "openai") else "max_tokens"
    options: dict[str, Any] = {limit: MOST_TOKENS}
    if name in ("groq", LOCAL):  # The others' reasoning models refuse a temperature, or do worse with one.
        options["temperature"] = 0
    if prompt.schema:
        shape = {"name": "reply", "schema": prompt.schema, "strict": True}
        options["response_format"] = {"type": "json_schema", "json_schema": shape}
    reply = client.chat.completions.create(
        model=route.model, messages=[{"role": "system", "content": prompt.system}, *messages], **options
    )
    choice = reply.choices[0]
    tokens = _tokens(reply.usage, "prompt_tokens"), _tokens(reply.usage, "completion_tokens")
    return Reply((choice.message.content or "").strip(), *tokens, whole=choice.finish_reason == "stop")


def _messages(client: Any, route: Route, prompt: Prompt) -> Reply:
    messages = _turns(prompt)
    if prompt.jpeg:
        source = {"type": "base64", "media_type": "image/jpeg", "data": b64encode(prompt.jpeg).decode()}
        messages[-1]["content"] = _with_picture(prompt, {"type": "image", "source": source})
    shape = {"output_config": {"format": {"type": "json_schema", "schema": prompt.schema}}}
    reply = client.messages.create(
        model=route.model,
        system=prompt.system,
        messages=messages,
        max_tokens=MOST_TOKENS,
        **(shape if prompt.schema else {}),
    )
    text = "".join(block.text for block in reply.content if block.type == "text").strip()
    tokens = _tokens(reply.usage, "input_tokens"), _tokens(reply.usage, "output_tokens")
    return Reply(text, *tokens, whole=reply.stop_reason == "end_turn")


def _turns(prompt: Prompt) -> list[dict[str, Any]]:
    return [{"role": ("user", "assistant")[i % 2], "content": text} for i, text in enumerate(prompt.turns)]


def _with_picture(prompt: Prompt, picture: dict[str, Any]) -> list[dict[str, Any]]:
    return [picture, {"type": "text", "text": prompt.turns[-1]}]


def _tokens(usage: Any, name: str) -> int | None:
    count = getattr(usage, name, None)
    return count if isinstance(count, int) and 0 < count < 10_000_000 else None


def _outcome(error: Any) -> Outcome:
    if "model_decommissioned" in str(error.body):  # Groq has also sent this, with a 400.
        return Outcome.NO_SUCH_MODEL
    return STATUSES.get(
        error.status_code, Outcome.REFUSED if 400 <= error.status_code < 500 else Outcome.DOWN
    )
