"""Lets a language model choose the tools and write the reply. Importing this loads DSPy."""

from functools import partial

import dspy

from agents.intake.corpus import familiar
from agents.programs import MOST_CHARACTERS
from agents.programs.answer import LONGEST, OWN_DEED
from agents.revenue.tools import MOST_CALLS, Toolbox, in_full
from agents.revenue.writing import Reply
from neuradesk.llm import grounding, loop
from neuradesk.llm.client import Errand


class Gather(dspy.Signature):
    """A colleague has a question about a deal, or reports an unhappy customer. Find the account and the
    playbook that applies, propose a follow-up task if one is needed, and then draft a brief reply.

    Write only from the numbered sources that the tools gave. Copy each name, date and amount exactly. If no
    account or several fit, do not choose one. Never say that something has been or will be done.
    """

    message: str = dspy.InputField()
    reply: str = dspy.OutputField(
        desc="Markdown. Empty until you have finished, or if the sources do not help."
    )
    sources: list[int] = dspy.OutputField(desc="The numbers of the sources that it uses.")


def gather(box: Toolbox, errand: Errand) -> Reply | None:
    """None unless the reply passes the checks, in which the message is no source. Raises `NoAnswer`."""
    tools = [loop.Tool(name, shape, partial(box.call, name)) for name, (shape, _) in box.tools.items()]
    message, limits = box.words[:MOST_CHARACTERS], loop.Limits(MOST_CALLS)
    last = loop.run(Gather, "revenue", "reasoning", errand, tools, limits, message=message).replies[-1]
    text = grounding.without_markers(last.reply)
    numbers = grounding.cited(last.reply, last.sources, len(box.sources))
    if not (text and numbers) or len(text) > LONGEST or OWN_DEED.search(text):
        return None
    used = [box.sources[number - 1] for number in numbers]
    return None if grounding.unsupported(text, list(map(in_full, used)), familiar()) else Reply(text, used)
