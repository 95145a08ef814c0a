"""The stored sources, their health and their waiting teasers, as records of the collection's state."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..formats.times import HOUR
from ..loading.revisions import item_key
from ..records import Document
from ..store.collection import Collection, key_id
from ..store.state import Records, Stamp
from ..web.hosts import Pause

Kind = Literal["feed", "search", "folder", "file"]
NAME = "{name}"
LONGEST_BACKOFF = 6 * HOUR


class Subscription(NamedTuple):
    """A source as it is stored. Its location may hold a password or a key, so users are shown a `Source`."""

    location: str
    title: str
    kind: Kind
    every: float  # seconds
    full_text: bool
    named_by: str = ""  # the page that the user gave, if the feed was found there

    @property
    def id(self) -> str:
        return key_id(ascii(self.location))[:10]

    @property
    def on_the_web(self) -> bool:
        return self.kind in ("feed", "search")

    @property
    def given(self) -> str:
        """The address that the user vouches for. Only its host may be private."""
        return self.named_by or self.location


class Teaser(NamedTuple):
    """An item whose page is still to be fetched."""

    source: str
    document: Document
    tries: float = 0
    due: float = 0  # its page is not asked for before then
    waiting: bool = False  # for its host's turn, and not for the next poll

    @property
    def key(self) -> str:
        return key_id(self.source, item_key(self.document))

    @property
    def kept(self) -> bool:
        """Whether it is stored as it is meanwhile."""
        return self.tries > 0 or self.waiting


@dataclass
class Health:
    """How polling a source has gone. Times are seconds since 1970, or None for never."""

    last_poll: int | None = None
    last_success: int | None = None
    last_new_item: int | None = None
    failures: int = 0  # in a row
    last_error: str = ""  # of the last poll
    next_poll: int | None = None  # None: as soon as a watch runs
    items: int = 0
    articles: int = 0  # the items whose page was fetched
    teasers: int = 0  # the items whose page could not be had
    last_article_error: str = ""

    def polled(self, at: float, every: float, error: str = "", failed: bool = False, retry_after: float = 0) -> None:
        """Note a poll. Each further failure doubles the pause."""
        self.last_poll, self.last_error = int(at), error
        self.last_success, self.failures = (self.last_success, self.failures + 1) if failed else (int(at), 0)
        pause = min(every * 2 ** min(max(self.failures - 1, 0), 30), max(every, LONGEST_BACKOFF))
        self.next_poll = int(at + max(pause, retry_after and retry_after + 1))


SOURCES = Records("source", Subscription)
HEALTH = Records("source health", Health)
TEASERS = Records("teaser", Teaser)
PAUSES = Records("host pause", Pause)
SOURCES_STAMP = Stamp("sources")  # renewed whenever a source is added, changed or removed


def read_health(collection: Collection, ids: list[str]) -> dict[str, Health]:
    stored = HEALTH.read(collection, ids)
    return {id: stored.get(id, Health()) for id in ids}


def write_pauses(collection: Collection, pauses: Mapping[str, Pause]) -> None:
    """Those that have ended are deleted."""
    now = time.time()
    PAUSES.write(collection, {host: each if each.end > now else None for host, each in pauses.items()})


@contextmanager
def changing_sources(collection: Collection) -> Iterator[None]:
    with collection.writing(), collection.in_turn("sources"):
        yield
        SOURCES_STAMP.renew(collection)


def subscriptions(collection: Collection) -> dict[str, Subscription]:
    return SOURCES.all(collection)


def waiting_teasers(collection: Collection) -> dict[str, Teaser]:
    return TEASERS.all(collection)
