"""Measures on the organisation's own tickets, labelled by its own people. No confidential one counts."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from agents.autonomy.models import Intention
from agents.intake.letters import body
from agents.programs import MOST_CHARACTERS
from agents.routing import learning, scoring
from agents.routing.model import Model, words
from agents.routing.models import Router
from knowledge import encoders
from knowledge.models import Article
from knowledge.passages import Passage
from knowledge.search import search
from neuradesk.insights.evaluation import judging, metrics
from neuradesk.insights.evaluation.fixed_sets import classified
from neuradesk.insights.evaluation.models import Result
from neuradesk.llm import choosing
from tickets import articles
from tickets.models import Feedback, Ticket

Measure, Status = Result.Measure, Result.Status

MOST_ROWS = 500  # The newest, so that a measure takes seconds.
MOST_DRAFTS = 30  # Each costs a call.


def routing() -> Result:
    """The router's twin has never seen the first fold: neither those tickets nor their duplicates."""
    router = Router.objects.defer("weights").filter(encoder=encoders.EMBEDDING_MODEL).first()
    labelled = learning.labelled() if router and router.twin else []
    unseen = [each for each in labelled if learning.fold_of(each.text) == 0]
    held_out = list({tuple(words(body(each.text))): each for each in unseen}.values())[:MOST_ROWS]
    if not (router and held_out):
        why = _("The router has yet to learn. Import your history, or let staff confirm more queues.")
        return Result(measure=Measure.ROUTING, status=Status.NO_ROWS, note=why)
    texts, labels = [body(each.text) for each in held_out], [each.label for each in held_out]
    verdicts = scoring.judge(Model.from_bytes(bytes(router.twin)), texts, encoders.embed(texts), labels)
    result = classified(Measure.ROUTING, verdicts, [(each.key, each.label) for each in held_out])
    result.mistakes = metrics.mistakes(verdicts, [{"ticket": str(each.key)} for each in held_out])
    result.scored_on = _("Your newest tickets among the fifth that is held out, each wording once.")
    result.scored_on += _of_samples([each.key for each in held_out])
    result.labelled_by = _("Your staff, by the queue that they chose or that the import gave.")
    result.note = _(
        "Scored with a copy of the router that was trained without that fifth, on every ticket, however "
        "unsure it was. Its confidence is no probability, so it has no calibration. A queue that the "
        "desk chose and staff left as it was counts as right, which flatters it."
    )
    return result


def retrieval() -> Result:
    ordinary = Ticket.objects.filter(confidential=False, queue__isnull=False)
    said = Feedback.objects.filter(helped=True, ticket__in=ordinary).select_related("ticket__requester")
    helped: defaultdict[Ticket, set[UUID]] = defaultdict(set)
    for word in said.order_by("-pk")[:MOST_ROWS]:
        still_there = Article.visible_to(word.ticket.requester).filter(pk=word.article).exists()
        if still_there and word.article not in articles.written_from(word.ticket):
            helped[word.ticket].add(word.article)
    if not helped:
        why = _("It fills as requesters say that an article helped, and as staff send articles.")
        return Result(measure=Measure.RETRIEVAL, status=Status.NO_ROWS, note=why)
    hits = [
        [passage.article in right for passage in search(ticket.text, ticket.requester, 3, taught=False)]
        for ticket, right in helped.items()
    ]
    marks = [{f"hit_at_{k}": any(each[:k]) for k in (1, 3)} for each in hits]
    return Result(
        measure=Measure.RETRIEVAL,
        mistakes=metrics.misses(marks, [{"ticket": str(ticket.pk)} for ticket in helped]),
        rows=len(hits),
        fingerprint=metrics.fingerprint((ticket.pk, sorted(right)) for ticket, right in helped.items()),
        scores={name: metrics.share([each[name] for each in marks]) for name in marks[0]},
        scored_on=_("Your newest tickets on which an article helped.")
        + _of_samples([ticket.pk for ticket in helped]),
        labelled_by=_("The requesters who said so, and the staff who sent the article."),
        note=_(
            "Search ran without what it learned from feedback. People mostly judge articles that search "
            "offered them, so this overstates how it does on all questions."
        ),
    )


def judge() -> Result:
    if not choosing.is_available():
        why = _("Set up a language model, and it will judge the desk's drafts and answers.")
        return Result(measure=Measure.JUDGE, status=Status.NOT_CONFIGURED, note=why)
    if not (drafts := _drafts()):
        why = _("The desk has yet to draft or give an answer.")
        return Result(measure=Measure.JUDGE, status=Status.NO_ROWS, note=why)
    figures, marks = judging.judge_each(drafts, lambda draft, errand: _if_still_ordinary(*draft))
    if not figures.get("judged"):
        why = str(figures.get("judge_failed") or _("The model gave no verdict that could be read."))
        return Result(measure=Measure.JUDGE, status=Status.FAILED, note=why)
    return Result(
        measure=Measure.JUDGE,
        rows=len(marks),
        mistakes=metrics.misses(marks.values(), [{"ticket": str(drafts[place][0])} for place in marks]),
        fingerprint=metrics.fingerprint([*drafts, *map(str, choosing.routes("reasoning"))]),
        scores={name: figures[name] for name in judging.MEASURES},
        scored_on=_("The desk's newest drafts, before any edit, and then its newest answers.")
        + _of_samples([draft[0] for draft in drafts]),
        labelled_by=_("Model-labelled: no person checked these verdicts."),
        note=_(
            "A quoted article is faithful by nature, and an answer that the model wrote has passed this "
            "check once already. Verdicts that could not be read, and are left out: %s."
        )
        % figures["malformed"],
    )


def _drafts() -> list[tuple[UUID, str, list[Any]]]:
    """Drafts first, and then answers that went out without one."""
    held = Intention.objects.filter(act=Intention.Act.ANSWER, ticket__in=Ticket.fit_to_send_out())
    held = held.filter(context=None).order_by("-created_at", "pk")
    sent = Ticket.fit_to_send_out().exclude(citations=[]).exclude(resolution="").filter(taken_over=False)
    sent = sent.exclude(Exists(Intention.objects.filter(ticket=OuterRef("pk")))).order_by("-number")
    return [
        *held.values_list("ticket", "text", "citations")[:MOST_DRAFTS],
        *sent.values_list("pk", "resolution", "citations")[:MOST_DRAFTS],
    ][:MOST_DRAFTS]


def _if_still_ordinary(ticket: UUID, text: str, citations: list[Any]) -> judging.Reply:
    """Judging takes minutes, in which a ticket may become a case."""
    question = Ticket.fit_to_send_out().filter(pk=ticket).values_list("text", flat=True).first() or ""
    return question[:MOST_CHARACTERS], question and text, list(map(Passage.model_validate, citations))


def _of_samples(tickets: Collection[UUID]) -> str:
    samples = Ticket.objects.filter(pk__in=tickets, is_sample=True).count()
    return " " + _("Of these, %s are sample data, with invented labels.") % samples if samples else ""
