"""Loading the stream from files, folders, feeds and programs."""

import logging
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from .. import progress
from ..engine.bulk import Bulk
from ..errors import InputError
from ..formats.detect import list_files, oversized
from ..formats.files import PathLike
from ..formats.options import ReadOptions
from ..formats.pages import pages_ahead
from ..formats.times import HOUR, hour_of_name, stream_id_time
from ..records import Document, LoadReport, Skipped
from ..settings import WHOLE, Part
from ..store.collection import Collection
from ..web.fetch import is_url, shown_url
from ..web.lanes import FEEDS, Lanes, host_of
from ..workers import ahead
from . import ledger
from .ledger import Changes, Input, InputState
from .loads import origin_of
from .stream_writer import Reading, StreamWriter

CHECKPOINT_SECONDS = 20
WRITING_SECONDS = 600  # for so long after its last change, a file that ends too soon may be unfinished

log = logging.getLogger("byname")


def index_stream(
    collection: Collection,
    locations: PathLike | Iterable[PathLike],
    *,
    part: Part = WHOLE,
    day_first: bool | None = None,
    columns: Mapping[str, str] | None = None,
    watching: bool = False,
) -> LoadReport:
    """Load files, folders and feed URLs. A source that cannot be read is named in the report; the rest still load.

    `columns` maps a field, such as "body", to the heading or key that holds it.
    """
    locations = [locations] if isinstance(locations, str | os.PathLike) else locations
    options = ReadOptions(day_first, dict(columns or {}), growing=watching)
    with loading(collection) as loader, closing(Lanes()) as lanes:
        sources = ledger.input_states(collection, _sources(locations, part))
        for look in ahead(_looks(sources, options, lanes), 2 * FEEDS):
            loader.load(look, options.growing, part if look.source.share else WHOLE)
    report = loader.report
    found = report.indexed or report.skipped or report.unchanged or report.unchanged_records or report.fault_count
    if not (watching or found):
        log.warning("No documents were found. Byname reads KBA chunks, JSON Lines, CSV, TSV, feeds, HTML and WARC.")
    return report


def index_documents(collection: Collection, documents: Iterable[Document], origin: str = "") -> LoadReport:
    """Load documents that a program has made or fetched. For those of a source, `origin` is its `origin_of`."""
    with loading(collection) as loader:
        loader.store("the documents", documents, loader.writer.start(origin), WHOLE)
    return loader.report


def _sources(locations: Iterable[PathLike], part: Part) -> Iterator[Input]:
    """An hourly folder belongs to one client. Each client reads any other file, and keeps its own hours."""
    for given in map(str, locations):
        origin = origin_of(given)
        for location in list_files([given]):
            hour = _folder_hour(location)
            if hour is None or part.owns(hour):
                below = "" if location == given else "/" + ascii(os.path.relpath(location, given))[1:-1]
                yield Input(location, origin + below, str(part) if hour is None and part != WHOLE else "")


class _Look(NamedTuple):
    source: Input
    before: InputState
    state: InputState  # up to date once `changes` has returned
    changes: Callable[[], Changes | None]


def _looks(sources: Iterable[tuple[Input, InputState]], options: ReadOptions, lanes: Lanes) -> Iterator[_Look]:
    """The sources in their order. The fetching of a feed begins when it is given."""
    # Only files that were never loaded are certain to be read.
    for (source, before), page in pages_ahead(sources, lambda pair: pair[0].location if pair[1].size < 0 else ""):
        location, state = source.location, replace(before)
        # Faults are reported again, and what format 1 may have misread is read again. `watch` waits for a change.
        doubtful = not state.sound or (state.hours is not None and _folder_hour(location) is None)
        trusted = not (state.hours if options.growing else doubtful)
        changes = partial(ledger.read_changes, location, state, options._replace(page=page), trusted)
        if is_url(location):
            changes = lanes.add(host_of(location), changes).result
        yield _Look(source, before, state, changes)


def _folder_hour(location: str) -> int | None:
    return None if is_url(location) else hour_of_name(os.path.basename(os.path.dirname(os.path.abspath(location))))


@contextmanager
def loading(collection: Collection) -> Iterator["Loader"]:
    with (
        collection.writing(),
        Bulk(collection.engine) as bulk,
        closing(StreamWriter(collection, bulk, LoadReport())) as writer,
        progress.task("Documents") as advance,
    ):
        loader = Loader(writer, advance)
        yield loader
        loader.checkpoint()


class Loader:
    def __init__(self, writer: StreamWriter, advance: progress.Advance) -> None:
        self.writer, self.report, self.advance = writer, writer.report, advance
        self.finished: list[InputState] = []
        self.checked = time.monotonic()

    def load(self, look: _Look, watching: bool, part: Part) -> None:
        source, before, state, read_changes = look
        location, faults, format_1 = source.location, self.report.fault_count, before.hours is not None
        try:
            if changes := read_changes():
                unwatched = before.hours or () if watching else ()
                anew = format_1 or (bool(before.digest) and before.options != state.options)
                reading = self.writer.start(source.origin, changes.appended, anew, unwatched)
                self.store(shown_url(location) if is_url(location) else location, changes.records, reading, part)
                state.sound = faults == self.report.fault_count
            else:
                self.report.unchanged += 1
        except (InputError, OSError) as error:
            state.sound = False
            if isinstance(error, OSError):
                self.report.fault(f"{location}: {error.strerror}.")
            elif watching and time.time() - state.changed / 1e9 < WRITING_SECONDS:
                log.warning("%s It may still be being written, and is read again when it changes.", error)
            else:
                self.report.fault(str(error))
        if state != before:
            self.finished.append(state)
        if time.monotonic() - self.checked > CHECKPOINT_SECONDS:
            self.checkpoint()

    def store(self, name: str, records: Iterable[Document | Skipped], reading: Reading, part: Part) -> None:
        try:
            for record in records:
                if isinstance(record, Skipped):
                    self.report.skip(record)
                elif limit := oversized(record):
                    self.report.skip(Skipped("past a limit", f"{name}: the document {record.id[:80]!r} {limit}."))
                else:
                    own_time = stream_id_time(record.id)
                    document = record if own_time in (None, record.time) else record._replace(time=own_time)
                    if part.owns(document.time // HOUR):
                        self.writer.add(document, reading)
                        self.advance(1)
        except (InputError, OSError):  # what was whole is loaded
            self.writer.end(reading)
            raise
        self.writer.end(reading)

    def checkpoint(self) -> None:
        """A file enters the ledger only after all its documents are on disk."""
        self.writer.checkpoint()
        ledger.record(self.writer.collection, self.finished)
        self.finished, self.checked = [], time.monotonic()
