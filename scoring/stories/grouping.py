"""Grouping hits into stories across entities, for the digest and the inbox.

A document joins a story only if it is like the story's first report. So no chain of similar reports can carry a
story to another subject, where it would hide news.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...indexer.records import Document
from ..feedback.ratings import FEW_WORDS, SAME_TEXT, SAME_WORDS
from ..stream.hits import Hit, ScoredHit
from .copies import ECHO, ECHO_SECONDS, SIZE

LATER_ECHO = 0.4  # the cosine with the first report that is asked of an echo of any of the story's reports
RECENT = 512  # stories that a document is compared with, beside those of its echoes
BRANCHES = 16  # stories that are remembered for one chain of an entity's echoes
_HOST = re.compile(r"https?://(?:[^/?#]*@)?(?:www\.)?([^/?#\s]+)", re.I)


class Story(NamedTuple):
    hits: list[Hit]  # best first; a document has one for each entity that it names

    @property
    def best(self) -> Hit:
        return self.hits[0]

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


def best_first(hit: Hit) -> tuple[int, bool, int, int, str, str]:
    return -hit.rating, hit.doubtful, -hit.confidence, hit.time, hit.id, hit.entity


def unit_vector(sketch: bytes) -> np.ndarray:
    vector = np.frombuffer(sketch or bytes(SIZE), np.int8).astype(np.float32)
    return vector / (vector.dot(vector) ** 0.5 or 1)


def group_stories(scored_hits: Iterable[ScoredHit]) -> list[Story]:
    """Put each hit in one story. Stories keep the order in which their first hits were given.

    A story holds one document's hits for all entities, the echoes of its first report, and near copies of it.
    """
    documents: dict[str, list[ScoredHit]] = defaultdict(list)
    for scored in scored_hits:
        documents[scored.hit.id].append(scored)
    firsts, first_of = _FirstReports(), {}
    for id in sorted(documents, key=lambda id: (documents[id][0].hit.time, id)):
        first_of[id] = firsts.place(documents[id])
    stories: dict[int, list[Hit]] = defaultdict(list)
    for id, hits in documents.items():
        stories[first_of[id]] += (each.hit for each in hits)
    return [Story(sorted(hits, key=best_first)) for hits in stories.values()]


class _FirstReports:
    """The documents that began a story. Documents must come in order of time."""

    def __init__(self) -> None:
        self._firsts: list[list[ScoredHit]] = []
        self._recent = np.zeros((RECENT, SIZE), np.float32)  # story n is in row n % RECENT
        self._branches: dict[tuple[str, str], list[int]] = defaultdict(list)

    def place(self, document: list[ScoredHit]) -> int:
        """The number of the story that the document joins or begins."""
        vector, count = unit_vector(document[0].sketch), len(self._firsts)
        chains = [(each.hit.entity, each.hit.story) for each in document]
        echoed = {story for chain in chains for story in self._branches.get(chain, ())}
        cosines = self._recent[:count] @ vector
        alike = {
            count - 1 - (count - 1 - row) % RECENT: cosines[row] for row in (cosines >= ECHO).nonzero()[0].tolist()
        }
        alike |= {story: unit_vector(self._firsts[story][0].sketch) @ vector for story in echoed - alike.keys()}
        ranked = sorted(alike, key=lambda story: (-round(float(alike[story]), 4), story))
        story = next((n for n in ranked if _joins(document, self._firsts[n], alike[n], n in echoed)), count)
        if story == count:
            self._firsts.append(document)
            self._recent[count % RECENT] = vector
        for chain in chains:
            if story not in (branches := self._branches[chain]):
                branches[:] = [*branches, story][-BRANCHES:]
        return story


def _joins(document: list[ScoredHit], first: list[ScoredHit], cosine: float, echo: bool) -> bool:
    sketches = document[0].sketch, first[0].sketch
    if document[0].hit.time - first[0].hit.time > ECHO_SECONDS:
        return False
    if not all(sketches):  # hits of format 1
        return echo
    if min(SIZE - sketch.count(0) for sketch in sketches) < FEW_WORDS:
        return cosine >= SAME_WORDS
    if cosine < SAME_TEXT and _headlines_differ(document, first):
        return False
    if echo:
        return cosine >= LATER_ECHO
    shared = {each.hit.entity for each in document} & {each.hit.entity for each in first}
    return cosine >= (ECHO if shared else SAME_TEXT)


def _headlines_differ(document: list[ScoredHit], first: list[ScoredHit]) -> bool:
    """Whether they share only names. Two stories of an entity are often alike just by the background that both give."""
    names = _stems(" ".join(name for each in (*document, *first) for name in (each.hit.entity, *each.hit.mentions)))
    one, other = (_stems(hits[0].hit.title) - names for hits in (document, first))
    return bool(one and other) and one.isdisjoint(other)


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{4,}", text.casefold())}
