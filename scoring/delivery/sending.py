"""Delivering digests, and central hits as they come. Each destination has its own receipts and its own queue.

Words and markup belong to `tools`, so they are passed in as `render`. For `watch --send`, the ready-made
`tools.output.digest.Sender` wraps `queue_hit` and `send_queued`:

    sender = Sender(collection, urls)  # refuses a bad URL at once; with no URLs it does nothing
    for hit in hits_of_one_poll:
        sender.queue(hit)              # before asking for the next hit, which makes this one count as announced
    waiting = sender.send()            # after every poll, also one without hits: it tries failed deliveries again

With `--once`, exit with 1 if any are waiting. Failures are logged as warnings.
"""

import logging
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ...indexer._util import batched
from ...indexer.formats.times import HOUR
from ...indexer.records import CENTRAL
from ...indexer.store.collection import Collection, key_id
from ...indexer.store.state import all_state, read_state, write_state
from ..reading.digests import Digest, entries_of, make_digest, record_name
from ..stream.hits import Hit, ScoredHit
from .destinations import DeliveryError, Destination, Format, Message, destinations
from .receipts import ANYONE, SHOWN, shown_before, write_receipts

RETRY_SECONDS = (1, 3)  # within one `digest --send`
FIRST_PAUSE, LONGEST_PAUSE = 10, 900  # seconds for which a watch leaves a failing destination alone
STORIES = 50  # in one alert

Render = Callable[[Digest, Format], Message]
Pauses = dict[str, tuple[float, float]]  # by destination: the length of its pause, and when that ends

log = logging.getLogger("byname")


class Delivery(NamedTuple):
    destination: str  # its number and service, never its URL
    digest: Digest
    sent: bool
    error: str = ""


def mark_delivered(collection: Collection, digest: Digest, reader: str = ANYONE) -> None:
    """Leave what the digest shows or counts out of the reader's later digests."""
    readers = {reader, ANYONE}
    with collection.writing():
        write_receipts(collection, readers, digest.receipts)
        if digest.period == "dates" and digest.previous is None:
            return  # the next digest is still the first, or it would bring the whole archive in full
        records = {record_name(each, digest.entity): {"delivered": digest.made} for each in readers}
        write_state(collection, "digest", records)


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
        write_state(collection, "digest", {record_name(to.key, digest.entity): {"since": digest.since}})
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


def queue_hit(collection: Collection, hit: Hit, urls: str | Iterable[str]) -> None:
    """Store a central hit for `send_queued`, and ignore any other. Queueing it again, even once sent, adds nothing."""
    if hit.rating == CENTRAL:
        queued = {f"{to.key} {hit.key}": {"id": hit.id, "entity": hit.entity} for to in destinations(urls)}
        write_state(collection, "queued", queued)


def send_queued(collection: Collection, urls: str | Iterable[str], render: Render, pauses: Pauses | None = None) -> int:
    """Send each destination its queued hits in one message, and count the hits that still wait for any of them.

    A story is sent once: its later reports are left to the digest. Pass the same `pauses`, at first empty, to each
    call, and a failing destination is tried less and less often.
    """
    chosen, pauses, waiting = destinations(urls), {} if pauses is None else pauses, set[str]()
    with collection.writing(), collection.in_turn("alerts", seconds=HOUR):
        queues = _queues(collection, [to.key for to in chosen])
        for to in chosen:
            keys, (pause, ends) = queues[to.key], pauses.get(to.key, (0, 0))
            if keys and time.monotonic() >= ends:
                try:
                    _alert(collection, to, keys, render)
                    pauses.pop(to.key, None)
                except DeliveryError as error:
                    log.warning("%s Its hits wait, and will be sent later.", error)
                    pause = min(max(2 * pause, FIRST_PAUSE), LONGEST_PAUSE)
                    pauses[to.key] = pause, time.monotonic() + pause
                write_state(collection, "alerts", {to.key: {"failing": bool(keys)}})
            waiting |= keys
    return len(waiting)


def _queues(collection: Collection, readers: list[str]) -> dict[str, set[str]]:
    """The keys of each destination's hits. A new one takes over those of a failing URL that is no longer given."""
    queued = all_state(collection, "queued")
    queues: dict[str, set[str]] = {reader: set() for reader in readers}
    for reader, key in map(str.split, queued):
        queues.setdefault(reader, set()).add(key)
    if absent := queues.keys() - set(readers):
        tried = read_state(collection, "alerts", queues)
        failed = [reader for reader in absent if tried.get(reader, {}).get("failing")]
        # Copied, not moved, since the failing URL may be another watch's.
        records = {key: queued[f"{reader} {key}"] for reader in failed for key in queues[reader]}
        for heir in set(readers) - tried.keys():
            write_state(collection, "queued", {f"{heir} {key}": record for key, record in records.items()})
            queues[heir] |= records.keys()
    return queues


def _alert(collection: Collection, to: Destination, keys: set[str], render: Render) -> None:
    """Send the hits, and take those that are done out of `keys`."""

    def done(some: set[str]) -> None:
        write_state(collection, "queued", dict.fromkeys(f"{to.key} {key}" for key in some))
        keys.difference_update(some)

    reader = f"{to.key}-alerts"
    stored = (record for batch in batched(keys, 2000) for record in collection.get("hits", list(batch)).values())
    hits = [scored for scored in map(ScoredHit.of, stored) if scored.hit.rating == CENTRAL]  # unless rated down since
    collection.refresh("hits")
    repeats = Digest(collection.name, "alert")
    entries = entries_of(repeats, hits, list(shown_before(collection, reader, hits)))
    news = sorted((entry for entry in entries if not entry.continuing), key=lambda entry: -entry.importance)
    for batch in batched(news, STORIES):
        to.send(render(Digest(collection.name, "alert", entries=list(batch)), to.format))
        pairs = [(hit.id, hit.entity) for entry in batch for hit in entry.story.hits]
        write_receipts(collection, [reader], dict.fromkeys(pairs, SHOWN))
        done({key_id(*pair) for pair in pairs})
    done(set(keys))
