import json
from itertools import count

import dspy
import pytest
from pydantic import BaseModel

from neuradesk.core.errors import Invalid
from neuradesk.llm import loop
from neuradesk.llm.client import Errand
from neuradesk.llm.models import Call
from neuradesk.llm.providers import DEFAULTS
from neuradesk.llm.values import NoAnswer
from tests.llm.fake import HANG, replying

pytestmark = pytest.mark.usefixtures("organisation")


class Ask(dspy.Signature):
    """Answer the question."""

    question: str = dspy.InputField()
    answer: str = dspy.OutputField()


class Repeat(BaseModel):
    """That many letters."""

    times: int


def repeat(asked):
    if asked.times < 0:
        raise Invalid("negative", "Ask for more.")
    return "x" * asked.times


def ask(errand=None, tool_calls=5, **limits):
    tools, limits = [loop.Tool("repeat", Repeat, repeat)], loop.Limits(tool_calls, **limits)
    return loop.run(Ask, "ask", "fast", errand or Errand(seconds=60), tools, limits, question="Well?")


def calling(*times):
    return {"answer": "", "repeat": [{"times": each} for each in times]}


def insatiable(at_once=1):
    numbers = count(1)
    return lambda heard: replying(**calling(*(next(numbers) for _ in range(at_once))))(heard)


def objects(schema):
    if isinstance(schema, dict):
        assert not {"anyOf", "oneOf", "default"} & schema.keys()
        yield from [schema] if schema.get("type") == "object" else []
        for part in schema.values():
            yield from objects(part)


@pytest.mark.parametrize("provider", DEFAULTS)
def test_each_provider_gets_a_strict_schema_and_the_results_as_data(fake, settings, provider):
    settings.LLM_PROVIDERS = [fake.provider(provider)]
    fake.script = [calling(2, -1), {"answer": "Two.", "repeat": []}]
    assert ask().replies[-1].answer == "Two."
    assert [step["result"] for step in fake.heard[1].inputs["results"]] == ["xx", "Ask for more."]
    assert list(Call.objects.values_list("program", "provider")) == [("ask", provider)] * 2
    shapes = list(objects(fake.heard[0].body))
    assert len(shapes) == 2
    assert all(not s["additionalProperties"] and s["required"] == list(s["properties"]) for s in shapes)


@pytest.mark.parametrize(("at_once", "turns"), [(1, 6), (50, 2)])
def test_a_model_that_never_stops_is_made_to_answer(fake, at_once, turns):
    fake.respond = insatiable(at_once)
    assert len(ask().steps) == 5
    assert (len(fake.heard), fake.heard[-1].fields) == (turns, {"answer"})


def test_a_model_that_repeats_itself_is_made_to_answer(fake):
    fake.respond = replying(**calling(1))
    assert (len(ask().steps), len(fake.heard)) == (1, 3)


def test_tokens_end_the_loop(fake):
    fake.respond = insatiable()
    ask(tool_calls=50, tokens=4000)  # The fake counts 1,100 for a call.
    assert [heard.fields for heard in fake.heard] == [{"answer", "repeat"}] * 2 + [{"answer"}]


def test_time_ends_the_loop(fake):
    fake.respond = lambda heard: HANG
    with pytest.raises(NoAnswer, match="in time"):
        ask(Errand(seconds=0.3))


def test_old_and_long_results_make_way(fake):
    fake.script = [calling(40), calling(41), calling(500), calling(42), calling()]
    ask(shown=120)
    results = [step["result"] for step in fake.heard[-1].inputs["results"]]
    assert results == [loop.GONE, "x" * 41, loop.TOO_LONG, "x" * 42]


@pytest.mark.parametrize("times", ["many", 1e99])
def test_arguments_of_the_wrong_type_reach_no_tool(fake, times):
    fake.respond = lambda heard: json.dumps(calling(times))
    with pytest.raises(NoAnswer, match="not in the form"):
        ask()
