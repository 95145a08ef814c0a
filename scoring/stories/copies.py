"""Grouping an entity's hits into stories: a document joins the story of the recent one that it is most like."""

from bisect import bisect_left
from collections import defaultdict

import numpy as np

from ...indexer.formats.times import DAY
from ...indexer.records import GARBAGE
from ...retrieval.mentions.term_vectors import Bag
from ..stream.hits import ScoredHit

SIZE = 256
MEMORY = 200  # documents
ECHO = 0.5  # the cosine from which two documents tell one story
ECHO_SECONDS = 3 * DAY
# The cosine from which two documents are copies. Reports on one pattern, such as two firms' earnings, reach 0.7.
SAME_TEXT = 0.8
# In a text of few words the name alone gives that much, as in "Mara Quill wins" and "Mara Quill dies".
FEW_WORDS, SAME_WORDS = 12, 0.97
_SCALE = 127


def sketch(bag: Bag) -> bytes:
    """A bag folded into a short vector. Whole numbers make its products exact, in whatever order they are summed."""
    places = (bag.terms >> np.uint64(32) & np.uint64(2 * SIZE - 1)).view(np.int64)
    halves = np.bincount(places, bag.weights, 2 * SIZE)
    folded = halves[:SIZE] - halves[SIZE:]
    return np.rint(folded * (_SCALE / (folded.dot(folded) ** 0.5 or 1))).astype(np.int8).tobytes()


def cosines(sketches: bytes | bytearray, other: bytes) -> np.ndarray:
    """Of each of several joined sketches with another."""
    rows = np.frombuffer(sketches, np.int8).reshape(-1, SIZE).astype(np.float32)
    return rows @ np.frombuffer(other, np.int8).astype(np.float32) / _SCALE**2


def are_copies(sketch: bytes, other: bytes) -> bool:
    """Whether two documents have nearly the same text. Hits of format 1 have no sketch, and so no copies."""
    if not sketch or not other:
        return False
    words = SIZE - max(sketch.count(0), other.count(0))
    return bool(cosines(sketch, other)[0] >= (SAME_WORDS if words < FEW_WORDS else SAME_TEXT))


class _Recent:
    def __init__(self) -> None:
        self.times: list[int] = []
        self.stories: list[str] = []
        self.sketches = bytearray()


class EchoChains:
    """Hits must come in order of time and id."""

    def __init__(self) -> None:
        self._recent: dict[str, _Recent] = defaultdict(_Recent)

    def group(self, scored: ScoredHit, settled: bool = False) -> ScoredHit:
        """The hit with its story. One that is `settled` keeps the story that it has."""
        hit = scored.hit
        if not scored.sketch or scored.computed.rating == GARBAGE:
            return scored
        recent = self._recent[hit.entity]
        if past := max(bisect_left(recent.times, hit.time - ECHO_SECONDS), len(recent.times) - MEMORY):
            del recent.times[:past], recent.stories[:past], recent.sketches[: past * SIZE]
        story = hit.story if settled else hit.id
        if recent.times and not settled:
            likeness = cosines(recent.sketches, scored.sketch)
            if likeness[nearest := int(likeness.argmax())] >= ECHO:
                story = recent.stories[nearest]
        recent.times.append(hit.time)
        recent.stories.append(story)
        recent.sketches += scored.sketch
        return scored if story == hit.story else scored._replace(hit=hit._replace(story=story))
