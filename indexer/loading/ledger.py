"""Which files and feeds a collection has loaded, and what in them may have changed since.

The ledger is an index, so clients share it and `drop` forgets it.
"""

import hashlib
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import NamedTuple

from .._util import batched
from ..engine.bulk import Bulk
from ..engine.client import Json
from ..formats.complaints import check_for_complaint
from ..formats.detect import can_resume, read_documents, read_fetched
from ..formats.files import BLOCK
from ..formats.options import ReadOptions
from ..records import Document, Skipped
from ..store.collection import Collection, key_id
from ..web.fetch import fetch, is_url, shown_url

QUIET_SECONDS = 30  # after so long without a change, a file's last row is taken as it is
CONDITIONAL_SECONDS = 3 * 3600  # then a feed is fetched whole, since some servers answer 304 though it has changed


class Input(NamedTuple):
    location: str  # of one file or feed
    origin: str
    share: str  # the part of it that this client loads, if not all


@dataclass
class InputState:
    """What a file or feed was like when it was last read."""

    key: str
    size: int = -1
    changed: int = 0  # the file's time, in nanoseconds
    digest: str = ""  # of its first `size` bytes
    whole_rows: bool = False  # whether those bytes certainly end with a row
    waiting: bool = False  # whether the last row may have been left for later
    sound: bool = True  # whether it was read without a fault
    etag: str = ""
    modified: str = ""
    fetched: int = 0  # when the feed was last asked for without conditions, in seconds
    options: str = ""  # a digest of those that it was read with
    hours: list[int] | None = None  # only in format 1: those that `watch` had still to score

    @classmethod
    def of(cls, stored: Json) -> "InputState":
        return cls(**{name: value for name, value in stored.items() if name != "records"})


class Changes(NamedTuple):
    records: Iterable[Document | Skipped]
    appended: bool = False  # whether they follow records that are loaded, and still there


def input_states(collection: Collection, sources: Iterable[Input]) -> Iterator[tuple[Input, InputState]]:
    """Each source with its state, which is blank if it was never loaded."""
    for batch in batched(sources, 1000):
        keys = [key_id(ascii(at if is_url(at) else os.path.realpath(at)), share) for at, _, share in batch]
        known = collection.get("ledger", keys)
        for source, key in zip(batch, keys, strict=True):
            yield source, InputState.of(known[key]["entry"]) if key in known else InputState(key)


def record(collection: Collection, states: Iterable[InputState]) -> None:
    with Bulk(collection.engine) as bulk:
        for state in states:
            bulk.index(collection.create("ledger"), state.key, {"entry": asdict(state)})


def read_changes(
    location: str, state: InputState, options: ReadOptions, trusted: bool, given: str | None = None
) -> Changes | None:
    """The records that may be new, or None if none can be. This brings `state` up to date.

    `given` is the address that the user gave for a stored source.
    """
    chosen = options.day_first is not None or options.columns
    digest = key_id(str(options.day_first), ascii(sorted(options.columns.items()))) if chosen else ""
    # A plain `watch` must not undo `index stream --column`.
    trusted = trusted and (digest == state.options or (options.growing and not chosen))
    if is_url(location):
        changes = _feed_changes(location, state, options, trusted, given)
    else:
        changes = _file_changes(location, state, options, trusted)
    if changes:
        state.options, state.hours = digest, None
    return changes


def _feed_changes(
    url: str, state: InputState, options: ReadOptions, trusted: bool, given: str | None
) -> Changes | None:
    now = int(time.time())
    conditional = trusted and 0 <= now - state.fetched < CONDITIONAL_SECONDS
    fetched = fetch(url, *((state.etag, state.modified) if conditional else ()), source=given)
    if fetched is None:
        return None
    check_for_complaint(url, fetched, options)
    before, state.digest = state.digest, key_id(fetched.content.decode("latin-1"))
    state.etag = fetched.etag
    state.modified = fetched.modified if _is_past(fetched.modified) else ""
    if not conditional:
        state.fetched = now
    if trusted and state.digest == before:
        return None
    nothing_found = b"".join(fetched.content[:100].split()) == b"{}"  # as searches answer
    return Changes(() if nothing_found else read_fetched(shown_url(url), fetched, options))


def _is_past(http_date: str) -> bool:
    """A server that is sent a date in the future answers 304 until then."""
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(http_date)
        return date is not None and mktime_tz(date) <= time.time()
    return False


def _file_changes(path: str, state: InputState, options: ReadOptions, trusted: bool) -> Changes | None:
    about = os.stat(path)
    if not stat.S_ISREG(about.st_mode):
        return Changes(_read_pipe(path, options._replace(growing=False)))
    # The change time too: a copy can keep the size and the modification time of what it replaces.
    stamp = about.st_size, max(about.st_mtime_ns, about.st_ctime_ns)
    growing = options.growing and time.time() - stamp[1] / 1e9 < QUIET_SECONDS
    trusted = trusted and (growing or not state.waiting)
    if trusted and stamp == (state.size, state.changed):
        return None
    known = max(0, min(state.size, about.st_size))
    (before, digest), whole_rows = _digests(path, known, about.st_size)
    kept = trusted and known == state.size and before == state.digest
    start = known if kept and state.sound and state.whole_rows else 0
    state.size, state.changed, state.digest = *stamp, digest
    if kept and known == about.st_size:
        return None
    state.whole_rows, state.waiting = whole_rows, growing and not whole_rows and can_resume(path)
    start = start if start and can_resume(path) else 0
    return Changes(read_documents(path, options._replace(growing=growing), start=start), appended=start > 0)


def _read_pipe(path: str, options: ReadOptions) -> Iterator[Document | Skipped]:
    """Formats are told apart by reading twice, so keep a copy."""
    with open(path, "rb") as pipe, tempfile.NamedTemporaryFile(prefix="piped-") as copy:
        shutil.copyfileobj(pipe, copy)
        copy.flush()
        yield from read_documents(copy.name, options)


def _digests(path: str, *sizes: int) -> tuple[list[str], bool]:
    """A digest of the file up to each size, in one pass, and whether the last size ends a row."""
    running, digests, last_byte, quotes = hashlib.sha256(), [], b"", 0
    with open(path, "rb") as file:
        is_json = file.peek(8)[:8].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{")
        for size in sizes:
            while block := file.read(min(size - file.tell(), BLOCK)):
                running.update(block)
                last_byte = block[-1:]
                quotes += 0 if is_json else block.count(b'"')  # a table's line may end within a quoted cell
            digests.append(running.hexdigest())
    return digests, last_byte == b"\n" and quotes % 2 == 0
