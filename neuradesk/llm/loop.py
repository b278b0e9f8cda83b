"""The one tool loop: a model asks for tools, code runs them, and limits that it cannot move end it.

Each tool is an output field that lists its calls. That needs only a strict JSON schema with no unions, which
every provider takes, and no provider's own format for tools. Importing this loads DSPy.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import dspy
from pydantic import BaseModel, JsonValue

from neuradesk.core.errors import Refusal
from neuradesk.llm import engine
from neuradesk.llm.client import Errand
from neuradesk.llm.providers import Tier
from neuradesk.llm.values import MOST_TOKENS

HOW = (
    "To use a tool, list its calls in the output field of its name. You are then asked again, with what they "
    "gave. To finish, leave every tool's list empty."
)
TOO_LONG = "Too long to show. Ask for less."
GONE = "No longer shown."


@dataclass(frozen=True)
class Tool:
    """A model chooses the arguments, so a tool only reads or proposes. A `Refusal` is shown to the model."""

    name: str
    arguments: type[BaseModel]  # Its docstring tells the model what the tool does.
    run: Callable[[Any], JsonValue]


@dataclass(frozen=True)
class Limits:
    """Time is the errand's."""

    tool_calls: int
    tokens: int = 40_000  # In and out, over the errand's calls. The turn that passes it is the last.
    shown: int = 12_000  # Characters of results in one prompt. The oldest make way.


@dataclass(frozen=True)
class Step:
    tool: str
    arguments: dict[str, JsonValue]
    result: JsonValue


@dataclass
class Run:
    replies: list[Any] = field(default_factory=list)  # Each turn's output fields. The last is the answer.
    steps: list[Step] = field(default_factory=list)


def run(
    signature: Any,
    program: str,
    tier: Tier,
    errand: Errand,
    tools: Sequence[Tool],
    limits: Limits,
    **inputs: Any,
) -> Run:
    """At most one more turn than tool calls. Raises `NoAnswer`."""
    answering = signature.append(
        "results", dspy.InputField(desc="What tools have given."), list[dict[str, Any]]
    )
    asking = _with_tools(answering, tools)
    done = Run()

    def turn(shape: Any) -> Any:
        results, left = _shown(done.steps, limits.shown), limits.tool_calls - len(done.steps)
        more = {"calls_left": left} if shape is asking else {}
        done.replies.append(engine.run(shape, program, tier, errand, results=results, **more, **inputs))
        return done.replies[-1]

    while len(done.steps) < limits.tool_calls and _has_room(errand, limits):
        reply = turn(asking)
        wanted = [(tool, arguments) for tool in tools for arguments in reply[tool.name]]
        if not wanted:
            return done
        if not _call(wanted, done.steps, limits) or _tokens(errand) >= limits.tokens:
            break
    if not done.replies or _tokens(errand) < limits.tokens:
        turn(answering)
    return done


def _with_tools(signature: Any, tools: Sequence[Tool]) -> Any:
    signature = signature.append("calls_left", dspy.InputField(desc="Of tools."), int)
    for tool in tools:
        calls = list[tool.arguments]  # type: ignore[name-defined]
        signature = signature.append(tool.name, dspy.OutputField(desc=tool.arguments.__doc__), calls)
    return signature.with_instructions(f"{signature.instructions}\n\n{HOW}")


def _call(wanted: list[tuple[Tool, BaseModel]], steps: list[Step], limits: Limits) -> bool:
    """Whether anything ran. No call runs twice, and none whose result the next prompt has no room for."""
    first = len(steps)
    for tool, arguments in wanted:
        given = arguments.model_dump(mode="json")
        if len(steps) == limits.tool_calls or sum(map(_size, steps[first:])) > limits.shown / 2:
            break
        if not any((step.tool, step.arguments) == (tool.name, given) for step in steps):
            steps.append(_step(tool, arguments, given, limits))
    return len(steps) > first


def _step(tool: Tool, arguments: BaseModel, given: dict[str, JsonValue], limits: Limits) -> Step:
    try:
        step = Step(tool.name, given, tool.run(arguments))
    except Refusal as refusal:
        return Step(tool.name, given, str(refusal))
    return step if _size(step) <= limits.shown / 2 else Step(tool.name, given, TOO_LONG)


def _shown(steps: list[Step], room: int) -> list[dict[str, Any]]:
    shown = []
    for step in reversed(steps):
        room -= _size(step)
        shown.append(vars(step) | ({} if room >= 0 else {"result": GONE}))
    return shown[::-1]


def _size(step: Step) -> int:
    return len(json.dumps(step.result, ensure_ascii=False))


def _has_room(errand: Errand, limits: Limits) -> bool:
    """For another round of tools, and for the answer after it."""
    average = _tokens(errand) / max(len(errand.calls), 1)
    return _tokens(errand) + 2 * average <= limits.tokens and errand.seconds_left > errand.seconds / 4


def _tokens(errand: Errand) -> int:
    """A reply that gave no count is taken to have filled its allowance, after a prompt twice as long."""
    return sum(
        (call.tokens_in or 0) + (call.tokens_out or 0) or 3 * MOST_TOKENS * (call.outcome == "ok")
        for call in errand.calls
    )
