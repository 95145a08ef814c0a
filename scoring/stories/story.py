"""A story is all the reports of one happening. Which of them leads it, and how much it matters."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...indexer.formats.times import DAY
from ...indexer.records import Document
from ..stream.hits import Hit, ScoredHit
from .comment import is_comment as is_comment
from .comment import is_soft
from .copies import SIZE, are_copies

COMMENT, SOFT, UNNAMED = 0.4, 0.6, 0.7  # weights of comment, a soft headline, and one without the entity's name
DAILY_LOSS = 0.05  # of a report's claim to lead, for each day that it comes after the story's first
REFERS = (0.2, 0.4)  # the cosines with a story's lead at which a later report begins to count, and counts in full
REFERRING_SECONDS = 7 * DAY
NEAREST = 400  # later reports that a lead is compared with, so that time grows in step with the stream
COMPARED = 20  # better reports of a story that one may be a copy of

_HOST = re.compile(r"https?://(?:[^/?#]*@)?(?:www\.)?([^/?#\s]+)", re.I)


class Story(NamedTuple):
    hits: list[Hit]  # best first; a document has one for each entity that it names
    importance: float = 0.0  # only for comparing stories

    @property
    def id(self) -> str:
        return self.best.story

    @property
    def best(self) -> Hit:
        """The leading report's hit."""
        return self.hits[0]

    @property
    def time(self) -> int:
        """When it was first reported."""
        return min(hit.time for hit in self.hits)

    @property
    def entities(self) -> list[str]:
        return [hit.entity for hit in self.by_entity]

    @property
    def by_entity(self) -> list[Hit]:
        """Each entity's best hit."""
        return _firsts((hit.entity, hit) for hit in self.hits)

    @property
    def reports(self) -> list[Hit]:
        """Each document's best hit."""
        return _firsts((hit.id, hit) for hit in self.hits)

    @property
    def other_outlets(self) -> list[Hit]:
        """The best hit of each outlet but that of `best`. `outlet` gives its name."""
        return _firsts((outlet(hit), hit) for hit in self.hits)[1:]


def _firsts(keyed: Iterable[tuple[str, Hit]]) -> list[Hit]:
    firsts: dict[str, Hit] = {}
    for key, hit in keyed:
        firsts.setdefault(key, hit)
    return list(firsts.values())


def outlet(hit: Hit | Document) -> str:
    """Who published it: the site, since one site has many feeds, or else the source."""
    return found[1].lower() if (found := _HOST.match(hit.url)) else hit.source


def stories_of(scored_hits: Iterable[ScoredHit]) -> list[Story]:
    """The stories of these hits, the most important first."""
    groups: dict[str, list[ScoredHit]] = defaultdict(list)
    by_entity: dict[str, list[ScoredHit]] = defaultdict(list)
    for scored in sorted(scored_hits, key=lambda each: (each.hit.time, each.hit.id, each.hit.entity)):
        groups[scored.hit.story].append(scored)
        by_entity[scored.hit.entity].append(scored)
    coverage = {entity: _Coverage(hits) for entity, hits in by_entity.items()}
    stories = []
    for group in groups.values():
        ranked = _best_first(group)
        references = coverage[ranked[0].hit.entity].references(ranked[0])
        stories.append(Story([each.hit for each in ranked], _importance(_originals(ranked), references)))
    return sorted(stories, key=lambda story: (-story.importance, story.time, story.id))


def _vectors(hits: list[ScoredHit]) -> np.ndarray:
    """Their sketches, each of length 1, or 0 for a hit that has none."""
    sketches = b"".join(each.sketch or bytes(SIZE) for each in hits)
    rows = np.frombuffer(sketches, np.int8).reshape(-1, SIZE).astype(np.float32)
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)


def _news_value(hit: Hit) -> float:
    """From 0 to 1: how much it is about its entity, and how plainly it reports."""
    value = hit.confidence / 1000
    if is_comment(hit):
        value *= COMMENT
    if is_soft(hit):
        value *= SOFT
    if not hit.title_marks:
        value *= UNNAMED
    return value


def _best_first(group: list[ScoredHit]) -> list[ScoredHit]:
    """Within a class, reports come before comment. The best is hard news, typical of the story, and early."""
    if len(group) == 1:
        return group
    vectors = _vectors(group)
    typical = (vectors @ vectors.mean(axis=0)).tolist()

    def rank(place: int) -> tuple[int, bool, bool, float]:
        hit = group[place].hit
        days = (hit.time - group[0].hit.time) / DAY
        claim = _news_value(hit) + typical[place] - DAILY_LOSS * days
        return -hit.rating, hit.doubtful, is_comment(hit), -round(claim, 4)

    return [group[place] for place in sorted(range(len(group)), key=rank)]


def _originals(ranked: list[ScoredHit]) -> list[Hit]:
    """The best hit of each document that is no copy of a better one."""
    kept: list[ScoredHit] = []
    seen: set[str] = set()
    for scored in ranked:
        if scored.hit.id not in seen and not any(are_copies(scored.sketch, each.sketch) for each in kept[-COMPARED:]):
            kept.append(scored)
        seen.add(scored.hit.id)
    return [each.hit for each in kept]


def _importance(originals: list[Hit], references: float) -> float:
    """The lead's news value, times the attention that the story got. Each outlet counts once more than its reports."""
    lead, *others = originals
    outlets = len(set(map(outlet, originals)))
    attention = outlets + sum(hit.confidence for hit in others) / 1000 + references
    return round(_news_value(lead) * math.log2(1 + attention), 4)


class _Coverage:
    """One entity's hits, in order of time."""

    def __init__(self, hits: list[ScoredHit]) -> None:
        self._times = [each.hit.time for each in hits]
        self._stories = np.array([each.hit.story for each in hits])
        self._vectors = _vectors(hits)
        self._confidences = np.array([each.hit.confidence / 1000 for each in hits])

    def references(self, lead: ScoredHit) -> float:
        """About how many later reports of other stories go back to its subject."""
        first = bisect_right(self._times, lead.hit.time)
        later = slice(first, min(bisect_right(self._times, lead.hit.time + REFERRING_SECONDS), first + NEAREST))
        shares = np.interp(self._vectors[later] @ _vectors([lead])[0], REFERS, (0, 1)) * self._confidences[later]
        return float(shares[self._stories[later] != lead.hit.story].sum())
