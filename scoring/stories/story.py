"""A story is all the reports of one happening. Which of them leads it, and how much it matters."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...indexer.formats.times import DAY
from ...indexer.records import Document
from ..stream.hits import Hit, ScoredHit
from .comment import is_comment as is_comment
from .copies import SIZE, are_copies

COMMENT = 0.4  # the weight of a story that no report leads
DAILY_LOSS = 0.1  # of a report's claim to lead, for each day that it comes after the story's first
REFERS = 0.25  # the cosine with a story's lead from which another report is on its subject
REFERRING_SECONDS = 7 * DAY
NEAREST = 200  # reports on either side in time that a lead is compared with, so that time grows with the stream
COMPARED = 20  # earlier reports of a story that one may be a copy of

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
        stories.append(Story([each.hit for each in ranked], _importance(ranked[0].hit, _originals(group), references)))
    return sorted(stories, key=lambda story: (-story.importance, story.time, story.id))


def _vectors(hits: list[ScoredHit]) -> np.ndarray:
    """Their sketches, each of length 1, or 0 for a hit that has none."""
    sketches = b"".join(each.sketch or bytes(SIZE) for each in hits)
    rows = np.frombuffer(sketches, np.int8).reshape(-1, SIZE).astype(np.float32)
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)


def _best_first(group: list[ScoredHit]) -> list[ScoredHit]:
    """Within a class, reports come before comment. The best is about its entity, typical of the story, and early."""
    if len(group) == 1:
        return group
    vectors = _vectors(group)
    typical = (vectors @ vectors.mean(axis=0)).tolist()

    def rank(place: int) -> tuple[int, bool, bool, float]:
        hit = group[place].hit
        days = (hit.time - group[0].hit.time) / DAY
        claim = hit.confidence / 1000 + typical[place] - DAILY_LOSS * days
        return -hit.rating, hit.doubtful, is_comment(hit), -round(claim, 4)

    return [group[place] for place in sorted(range(len(group)), key=rank)]


def _originals(group: list[ScoredHit]) -> list[Hit]:
    """One hit for each document that is no copy of an earlier one."""
    kept: list[ScoredHit] = []
    for scored in {each.hit.id: each for each in group}.values():
        if not any(are_copies(scored.sketch, other.sketch) for other in kept[-COMPARED:]):
            kept.append(scored)
    return [each.hit for each in kept]


def _importance(lead: Hit, originals: list[Hit], references: float) -> float:
    """How much it is about its entity, times the attention that it got. An outlet's further reports count half."""
    outlets = len(set(map(outlet, originals)))
    attention = math.log2(1 + outlets + (len(originals) - outlets) / 2 + references)
    importance = lead.confidence / 1000 * attention
    return round(importance * COMMENT if is_comment(lead) else importance, 4)


class _Coverage:
    """One entity's hits, in order of time."""

    def __init__(self, hits: list[ScoredHit]) -> None:
        self._times = [each.hit.time for each in hits]
        self._stories = np.array([each.hit.story for each in hits])
        self._vectors = _vectors(hits)

    def references(self, lead: ScoredHit) -> float:
        """How many reports of other stories go back to this one.

        Those on its subject that follow it are shared with those that came before, which they may as well mean.
        """
        time = lead.hit.time
        place = bisect_right(self._times, time)
        first = max(bisect_left(self._times, time - REFERRING_SECONDS), place - NEAREST)
        after = min(bisect_right(self._times, time + REFERRING_SECONDS), place + NEAREST)
        alike = self._vectors[first:after] @ _vectors([lead])[0] >= REFERS
        alike &= self._stories[first:after] != lead.hit.story
        return int(alike[place - first :].sum()) / (1 + int(alike[: place - first].sum()))
