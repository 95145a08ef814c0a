"""Copies: documents with nearly the same text, which share a rating and count as one source."""

import numpy as np

from ...indexer.formats.times import DAY
from ...retrieval.mentions.term_vectors import Bag

SIZE = 256
COPY_SECONDS = 3 * DAY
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
