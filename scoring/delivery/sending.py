"""Sending digests, and central hits as they come. Words and markup belong to `tools`, which passes in `render`."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any, NamedTuple

from ...indexer._util import batched
from ...indexer.formats.times import HOUR
from ...indexer.records import CENTRAL, RELEVANT
from ...indexer.store.collection import Collection
from ...indexer.store.state import Records
from ...retrieval.documents import find_documents
from ..reading.changes import changes_now, despite_parser, mark_told, untold
from ..reading.digests import (
    LAST_DIGEST,
    Digest,
    Entry,
    LastDigest,
    add_lines,
    entries_of,
    make_digest,
    mark_asked,
    record_name,
)
from ..stream.hit_writer import ANYWHERE
from ..stream.hits import Hit, ScoredHit, none_of, of_class, scan_hits
from ..updates.items import Change
from .destinations import DeliveryError, Destination, Format, Message, destinations
from .developments import adds_much, opening_of
from .outbox import ANYONE, SHOWN, WATCH, Outbox

RETRY_SECONDS = (1, 3)  # within one `digest --send`
FIRST_PAUSE, LONGEST_PAUSE = 10, 900  # seconds for which a watch leaves a failing destination alone
STORIES = 50  # in one alert

Render = Callable[[Digest, Format], Message]

# The alerts that failed, named "DESTINATION HIT". A destination that replaces the failing one takes them over.
MISSED = Records("queued", dict[str, str])

log = logging.getLogger("byname")


class Delivery(NamedTuple):
    destination: str  # its number and service, never its URL
    digest: Digest
    sent: bool
    error: str = ""


def mark_delivered(collection: Collection, digest: Digest, reader: str = ANYONE) -> None:
    """Leave what the digest shows or counts out of the reader's later digests."""
    with collection.writing():
        for each in {reader, ANYONE}:
            mark_told(collection, each, digest.reported)
        Outbox(collection, reader).give(digest.receipts, also=[ANYONE])
        mark_asked(collection, digest, reader)
        if digest.period == "dates" and digest.previous is None:
            return  # the next digest is still the first, or it would bring the whole archive in full

        def delivered(last: LastDigest | None) -> LastDigest:
            return LastDigest(digest.made, start=last.start if last and last.delivered else digest.start)

        for each in {reader, ANYONE}:
            LAST_DIGEST.change(collection, delivered, record_name(each, digest.entity))


def send_digest(
    collection: Collection, urls: str | Iterable[str], render: Render, *, send_empty: bool = False, **options: Any
) -> list[Delivery]:
    """Send each destination the digest of what it has not had. `options` are those of `make_digest`."""
    chosen = destinations(urls)
    with collection.in_turn("digest", seconds=HOUR):  # or two commands would both send the same stories
        # All are made first: a new destination's digest depends on what the others have had.
        digests = [make_digest(collection, reader=each.key, **options) for each in chosen]
        return [_deliver(collection, *each, render, send_empty) for each in zip(chosen, digests, strict=True)]


def _deliver(collection: Collection, to: Destination, digest: Digest, render: Render, send_empty: bool) -> Delivery:
    if digest.period == "first":  # should this fail, the week must not move on
        LAST_DIGEST.write(collection, {record_name(to.key, digest.entity): LastDigest(since=digest.since)})
    if digest.empty and not send_empty:  # what it counts waits for the next one
        return Delivery(to.name, digest, sent=False)
    message, pauses = render(digest, to.format), list(RETRY_SECONDS)
    while True:
        try:
            to.send(message)
        except DeliveryError as error:
            if error.unanswered or not pauses:
                return Delivery(to.name, digest, sent=False, error=str(error))
            time.sleep(pauses.pop(0))
        else:
            mark_delivered(collection, digest, to.key)
            return Delivery(to.name, digest, sent=True)


class Alerts:
    """Sends a watch's changes and central hits. A story's later reports are left to the digest unless they add much."""

    def __init__(self, collection: Collection, urls: str | Iterable[str], render: Render) -> None:
        self.collection, self.render, self.destinations = collection, render, destinations(urls)
        self._origins: list[str] | None = None
        self._missed: set[str] = set()
        self._pauses: dict[str, tuple[float, float]] = {}  # by destination: the length of its pause, and its end
        self._parser_back = 0.0  # when to try the parser again, if it has failed

    def send(self, origins: list[str]) -> int:
        """Empty each destination's outbox, and count the hits that still wait. One that fails is tried less often."""
        waiting: set[str] = set()
        with self.collection.writing(), self.collection.in_turn("alerts", seconds=HOUR):
            if origins != self._origins:
                self._follow(origins)
            for to in self.destinations:
                waiting |= self._send_to(to, origins)
        return len(waiting)

    def _outbox(self, to: Destination) -> Outbox:
        return Outbox(self.collection, f"{to.key}-alerts")

    def _change_outbox(self, to: Destination) -> Outbox:
        """Its receipt says that a hit was read for changes, and that those were sent."""
        return Outbox(self.collection, f"{to.key}-changes")

    def _follow(self, origins: list[str]) -> None:
        """What was announced as central before a destination came is no news to it, unless its sending failed."""
        self._missed = set(MISSED.all(self.collection))
        missed = {"ids": {"values": [name.split()[1] for name in self._missed]}}
        printed = Outbox(self.collection, WATCH)
        for to in self.destinations:
            for outbox, least in ((self._outbox(to), CENTRAL), (self._change_outbox(to), RELEVANT)):
                outbox.follow([*origins, ANYWHERE], none_of(printed.lacking(least), missed))
        self._origins = list(origins)

    def _send_to(self, to: Destination, origins: list[str]) -> set[str]:
        """Gives the keys of the hits that still wait."""
        outbox, (pause, ends) = self._outbox(to), self._pauses.get(to.key, (0, 0))
        hits = {each.hit.key: each for each in outbox.waiting(origins, CENTRAL)}
        missed = {key for destination, key in map(str.split, self._missed) if destination == to.key}
        if elsewhere := list(missed - hits.keys()):  # they stay owed, whichever source they now have
            filters = [{"ids": {"values": elsewhere}}, of_class(CENTRAL), outbox.lacking(CENTRAL)]
            hits |= {each.hit.key: each for each in scan_hits(self.collection, filters)}
        unread = [each.hit for each in self._change_outbox(to).waiting(origins, RELEVANT)]
        if time.monotonic() < self._parser_back:
            unread = []
        if (hits or unread) and time.monotonic() >= ends:
            reported, unread = self._changes(unread)
            try:
                for key in self._alert(to, list(hits.values()), reported):
                    del hits[key]
                self._change_outbox(to).give({(hit.id, hit.entity): SHOWN for hit in unread})
                unread = []
                self._pauses.pop(to.key, None)
            except DeliveryError as error:
                log.warning("%s Its hits wait, and will be sent later.", error)
                pause = min(max(2 * pause, FIRST_PAUSE), LONGEST_PAUSE)
                self._pauses[to.key] = pause, time.monotonic() + pause
        if changed := missed ^ hits.keys():
            records = {f"{to.key} {key}": {"id": hits[key].hit.id} if key in hits else None for key in changed}
            MISSED.write(self.collection, records)
            self._missed ^= records.keys()
        return {*hits, *(hit.key for hit in unread)}

    def _changes(self, hits: list[Hit]) -> tuple[list[Change], list[Hit]]:
        """Their changes, and the hits that were read. Without the parser none were, so they are read once it works."""
        notes: list[str] = []
        changes = despite_parser(partial(changes_now, self.collection, hits), notes)
        if not notes:
            return changes, hits
        if not self._parser_back:
            log.warning("%s They are sent once it works.", notes[0])
        self._parser_back = time.monotonic() + LONGEST_PAUSE
        return changes, []

    def _alert(self, to: Destination, hits: list[ScoredHit], reported: list[Change]) -> Iterator[str]:
        """Send the news, and give the key of each hit once it has its receipt."""
        outbox, name = self._outbox(to), self.collection.name
        rest: dict[str, Hit] = {each.hit.key: each.hit for each in hits}
        before = outbox.shown_before(hits)
        changes = batched(untold(self.collection, outbox.reader, reported), STORIES)
        stories = batched(_news(self.collection, entries_of(hits, before), before), STORIES)
        for some, batch in zip_longest(changes, stories, fillvalue=()):
            add_lines(self.collection, batch)
            to.send(self.render(Digest(name, "alert", changes=list(some), entries=list(batch)), to.format))
            mark_told(self.collection, outbox.reader, some)
            sent = [rest.pop(hit.key) for entry in batch for hit in entry.story.hits]
            outbox.give({(hit.id, hit.entity): SHOWN for hit in sent})
            yield from (hit.key for hit in sent)
        mark_told(self.collection, outbox.reader, reported)
        outbox.give({(hit.id, hit.entity): CENTRAL for hit in rest.values()})
        yield from rest


def _news(collection: Collection, entries: list[Entry], before: list[ScoredHit]) -> Iterator[Entry]:
    """The new stories, and the others with those of their reports that add much to what was sent `before`."""
    hits = [each.hit for each in before] + [hit for entry in entries if entry.continuing for hit in entry.story.hits]
    bodies = {document.id: document.body for document in find_documents(collection, {hit.id for hit in hits})}
    openings = {hit.id: opening_of(hit, bodies.get(hit.id, "")) for hit in hits}
    sent = defaultdict(list)
    for each in before:
        sent[each.hit.story].append(openings[each.hit.id])
    for entry in entries:
        story = entry.story
        if not entry.continuing:
            yield entry
        elif adding := [hit for hit in story.hits if adds_much(openings[hit.id], sent[story.id])]:
            yield replace(entry, story=story._replace(hits=adding))
