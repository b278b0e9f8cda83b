"""An organisation's index in this process. After a change, only the changed articles are loaded again."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from uuid import UUID

import numpy as np

from knowledge import encoders, library
from knowledge.index.memory import Memory, Remembered
from knowledge.index.segment import Entry, Indexed, Segment
from knowledge.index.shelf import Shelf
from knowledge.index.storing import STORED
from knowledge.models import Article, ArticleGroup, ArticleSection, Lesson
from neuradesk.core.caches import OrganisationCache
from neuradesk.core.models import GroupMember, Member
from neuradesk.core.prepared import Prepared
from neuradesk.core.scope import acting_for, current_organisation

SEGMENT_ARTICLES = 2_000  # Bounds the memory that loading takes.
SMALL_SEGMENT_UNITS = 500  # A smaller one is loaded again with the next change, so they do not pile up.
LESSONS = 5_000  # The latest.

_seats = Prepared(lambda member: GroupMember.objects.filter(member=member))


@dataclass(frozen=True, slots=True)
class Listing:
    audience: str
    groups: set[int] = field(default_factory=set)


class Catalogue:
    _segments: list[Segment]

    def __init__(self, outdated: "Catalogue | None") -> None:
        rows = list(Article.objects.filter(is_published=True).values_list("pk", "revision", "audience"))
        groups = defaultdict(set)
        limited = ArticleGroup.objects.filter(article__audience=Article.Audience.GROUPS)
        for article, group in limited.values_list("article", "group"):
            groups[article].add(group)
        self._listings = {revision: Listing(audience, groups[pk]) for pk, revision, audience in rows}
        self._has_groups = any(groups.values())

        self._segments = [
            each for each in (outdated._segments if outdated else []) if self._is_worth_keeping(each)
        ]
        loaded = {article.revision for segment in self._segments for article in segment.articles}
        self._segments += _load([pk for pk, revision, _ in rows if revision not in loaded])
        self._memory = _load_memory()
        self._library = _library_catalogue()
        self._shelves = lru_cache(maxsize=32)(self._make_shelf)

    def shelf(self, reader: Member, taught: bool) -> Shelf:
        groups = frozenset(seat.group_id for seat in _seats(reader.pk)) if self._has_groups else frozenset()
        return self._shelves(tuple(Article.audiences_of(reader)), groups, taught)

    def shelf_for_everyone(self) -> Shelf:
        return self._shelves((Article.Audience.EVERYONE,), frozenset(), True)

    def _make_shelf(self, audiences: tuple[str, ...], groups: frozenset[int], taught: bool) -> Shelf:
        def may_read(listing: Listing | None) -> bool:
            return listing is not None and (listing.audience in audiences or bool(listing.groups & groups))

        return Shelf(
            [
                (segment, np.array([may_read(catalogue._listings.get(a.revision)) for a in segment.articles]))
                for catalogue in filter(None, [self, self._library])
                for segment in catalogue._segments
            ],
            self._memory if taught else None,
        )

    def _is_worth_keeping(self, segment: Segment) -> bool:
        current = sum(article.revision in self._listings for article in segment.articles)
        return segment.unit_count >= SMALL_SEGMENT_UNITS and current > len(segment.articles) / 2


_catalogues = OrganisationCache("knowledge_version", Catalogue)


def shelf_for(reader: Member, taught: bool = True) -> Shelf:
    """What this member may search, with or without the lessons of feedback. Raises `ModelsUnavailable`."""
    if reader.organisation_id != current_organisation().pk:
        return Shelf([])
    return _catalogues.get().shelf(reader, taught)


def shelf_for_everyone() -> Shelf:
    return _catalogues.get().shelf_for_everyone()


def _library_catalogue() -> Catalogue | None:
    organisation = current_organisation()
    if organisation.is_library or not organisation.reads_library or not (shared := library.find()):
        return None
    with acting_for(shared):
        return _catalogues.get()


def _load_memory() -> Memory:
    latest = Lesson.objects.filter(encoder=encoders.EMBEDDING_MODEL).order_by("-learnt_at")[:LESSONS]
    if not (rows := list(latest.values_list("vector", *Remembered._fields))):
        return Memory()
    vectors = np.frombuffer(b"".join(row[0] for row in rows), STORED).reshape(len(rows), -1)
    return Memory([Remembered._make(row[1:]) for row in rows], vectors.astype(np.float32))


def _load(ids: list[UUID]) -> Iterator[Segment]:
    for start in range(0, len(ids), SEGMENT_ARTICLES):
        dimensions = len(encoders.embed_query(""))
        # One query, so that an article's revision and its sections are of one moment.
        rows = ArticleSection.objects.filter(article__in=ids[start : start + SEGMENT_ARTICLES]).values_list(
            *("article", "article__revision", "article__source", "article__title", "article__encoder"),
            *("headings", "first_line", "last_line", "locator", "text", "units", "vectors"),
        )
        entries, vectors = defaultdict(list), []
        for *article, encoder, headings, first, last, locator, text, units, stored in rows.order_by(
            "article", "pk"
        ):
            entries[tuple(article)].append(Entry(headings, (first, last), locator, text, units))
            # Until it is embedded by the current model, an article is found by its words alone.
            vectors.append(
                stored if encoder == encoders.EMBEDDING_MODEL else bytes(len(units) * dimensions * 2)
            )
        if entries:
            matrix = np.frombuffer(b"".join(vectors), STORED).reshape(-1, dimensions).astype(np.float32)
            yield Segment([Indexed._make([*article, each]) for article, each in entries.items()], matrix)
