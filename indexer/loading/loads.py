"""Numbered loads, by which later work finds the documents that are new to it.

Every document bears the number of the load that last wrote it. A load is open until all its documents are
written, so a reader that remembers the last number and the open ones misses nothing that others load meanwhile.
"""

import os
import time
from typing import NamedTuple

from ..engine.client import Json
from ..formats.files import PathLike
from ..store.collection import Collection, key_id
from ..store.state import Records
from ..web.fetch import is_url

ABANDONED_SECONDS = 3600  # a loader opens a new load every few seconds, so one that is open so long was killed


class Position(NamedTuple):
    last: int = 0
    open: tuple[int, ...] = ()

    @classmethod
    def of(cls, stored: list) -> "Position":
        return cls(stored[0], tuple(stored[1]))

    def later(self) -> Json:
        """A query for the documents that a reader at this position may not have seen."""
        return {"bool": {"should": [{"range": {"load": {"gt": self.last}}}, {"terms": {"load": list(self.open)}}]}}

    def covers(self, current: "Position") -> bool:
        """Whether nothing can have been loaded since."""
        return self.last == current.last and not self.open


class Loads(NamedTuple):
    last: int
    open: dict[int, float]  # when each was opened

    def living(self) -> dict[int, float]:
        return {number: at for number, at in self.open.items() if time.time() - at < ABANDONED_SECONDS}

    @property
    def position(self) -> Position:
        return Position(self.last, tuple(sorted(self.living())))


# Not a note of progress: if the numbers began again, new documents would pass for ones that were seen.
LOADS = Records("loads", Loads)
NO_LOADS = Loads(0, {})


def current_position(collection: Collection) -> Position:
    """Take it before refreshing and reading the stream."""
    return (LOADS.get(collection) or NO_LOADS).position


def open_load(collection: Collection) -> int:
    def opened(stored: Loads | None) -> Loads:
        loads = stored or NO_LOADS
        return Loads(loads.last + 1, loads.living() | {loads.last + 1: time.time()})

    return LOADS.change(collection, opened).last


def close_load(collection: Collection, number: int) -> None:
    """Call it once the load's documents are written."""

    def closed(stored: Loads | None) -> Loads:
        loads = stored or NO_LOADS
        return Loads(max(loads.last, number), {other: at for other, at in loads.living().items() if other != number})

    LOADS.change(collection, closed)


def origin_of(location: PathLike) -> str:
    """What a source's documents bear as `origin`. Those of a folder's files continue it, after a slash."""
    location = os.fspath(location)
    # A URL may hold a key, and a path need not be valid Unicode.
    return f"url:{key_id(location)}" if is_url(location) else ascii(os.path.realpath(location))[1:-1]
