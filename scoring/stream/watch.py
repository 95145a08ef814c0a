"""`stream watch`: following growing folders, files and feeds, and announcing each new hit once."""

import logging
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import TYPE_CHECKING

from ...indexer.errors import BynameError, EngineError
from ...indexer.formats.files import PathLike
from ...indexer.formats.options import ReadOptions
from ...indexer.loading.loads import origin_of
from ...indexer.loading.stream import index_stream
from ...indexer.records import NEUTRAL
from ...indexer.store.collection import Collection
from ...indexer.web.fetch import is_url
from ..delivery.outbox import WATCH, Outbox, announce
from .catch_up import update_hits
from .hits import Hit, rating_of
from .methods import method_named
from .replay import model_in_use, require_entities

if TYPE_CHECKING:
    from ..delivery.sending import Alerts
    from .following import StoredSources

FEED_SECONDS, FILE_SECONDS = 120, 2

log = logging.getLogger("byname")


def watch_stream(
    collection: Collection,
    locations: PathLike | Iterable[PathLike] | None = None,
    *,
    once: bool = False,
    interval: float | None = None,
    method: str | None = None,
    least: int | str = NEUTRAL,
    day_first: bool | None = None,
    columns: Mapping[str, str] | None = None,
    sender: "Alerts | None" = None,
) -> Iterator[Hit]:
    """Load what is new, score it, and give each new hit of these sources, or of the stored ones; then repeat.

    A hit counts as announced when the next is asked for. With `once`, a source that failed is an error at the end.
    """
    least, options = rating_of(least), ReadOptions(day_first, columns or {})
    model_in_use(collection, method_named(method))
    require_entities(collection)
    waiting = 0
    with closing(_sources(collection, locations, once, interval, options)) as sources:
        while True:
            try:
                sources.load()
                update_hits(collection, method)
                if sender:  # first, so that a program which stops iterating holds no alert back
                    waiting = sender.send(sources.origins)
                yield from announce(collection, sources.origins, least)
            except EngineError as error:
                if once:
                    raise
                log.warning("%s Watching goes on.", error)
                time.sleep(FILE_SECONDS)
            if not sources.go_on():
                break
    if sources.faults:
        raise BynameError(f"Not everything could be read ({len(sources.faults)} faults, above). The rest was watched.")
    if waiting:
        raise BynameError(f"Not every hit could be delivered ({waiting:,} wait). The next watch sends them.")


def _sources(
    collection: Collection,
    locations: PathLike | Iterable[PathLike] | None,
    once: bool,
    interval: float | None,
    options: ReadOptions,
) -> "_Paths | StoredSources":
    if locations is not None:
        locations = [locations] if isinstance(locations, str | os.PathLike) else list(locations)
        return _Paths(collection, locations, once, interval, options)
    if options.day_first is not None or options.columns:
        raise BynameError("--column, --day-first and --month-first are for the paths that they come with. Name those.")
    from .following import StoredSources

    return StoredSources(collection, once, interval)


class _Paths:
    """Files, folders and feeds that are all polled together."""

    def __init__(
        self, collection: Collection, paths: list[PathLike], once: bool, interval: float | None, options: ReadOptions
    ) -> None:
        self.collection, self.paths, self.once, self.options = collection, paths, once, options
        self.interval = interval or (FEED_SECONDS if any(is_url(os.fspath(each)) for each in paths) else FILE_SECONDS)
        self.origins = [origin_of(path) for path in paths]
        self.faults: list[str] = []
        self.begun = False

    def load(self) -> None:
        if not self.begun:
            Outbox(self.collection, WATCH).follow(self.origins)
            self.begun = True
        day_first, columns = self.options.day_first, self.options.columns
        report = index_stream(self.collection, self.paths, day_first=day_first, columns=columns, watching=True)
        for fault in report.faults:
            if fault not in self.faults:
                log.warning("%s", fault)
        self.faults = report.faults

    def go_on(self) -> bool:
        if not self.once:
            time.sleep(self.interval)
        return not self.once

    def close(self) -> None:
        pass
