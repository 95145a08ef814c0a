"""A story is all the reports of one happening. Which of them leads it, and how much it matters."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ...indexer.records import Document
from ..stream.hits import Hit, ScoredHit

_HOST = re.compile(r"https?://(?:[^/?#]*@)?(?:www\.)?([^/?#\s]+)", re.I)
_COMMENT_SECTION = re.compile(
    r"/(?:comment\w*|opinions?|op-?eds?|editorials?|columns?|columnists?|letters|reviews?|obituar\w+|analysis|live)/",
    re.I,
)
_COMMENT_HEADLINE = re.compile(r"\?|^(?:how|why|what)\b|\b(?:review|obituary|letters)$", re.I)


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


def is_comment(hit: Hit) -> bool:
    """Whether it discusses news and does not report it: opinion, letters, a review, an obituary, a round-up."""
    return bool(_COMMENT_SECTION.search(hit.url) or _COMMENT_HEADLINE.search(hit.title))


def stories_of(scored_hits: Iterable[ScoredHit]) -> list[Story]:
    """The stories of these hits, the most important first."""
    groups: dict[str, list[Hit]] = defaultdict(list)
    for scored in scored_hits:
        groups[scored.hit.story].append(scored.hit)
    stories = [Story(sorted(hits, key=_best_first), _importance(hits)) for hits in groups.values()]
    return sorted(stories, key=lambda story: (-story.importance, story.time, story.id))


def _best_first(hit: Hit) -> tuple[int, bool, bool, int, int, str, str]:
    return -hit.rating, hit.doubtful, is_comment(hit), -hit.confidence, hit.time, hit.id, hit.entity


def _importance(hits: list[Hit]) -> float:
    return max(hit.confidence for hit in hits) / 1000 * math.log2(1 + len({hit.id for hit in hits}))
