"""`index stream` beside other ways to load the same files."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from byname.indexer.loading.stream import index_stream
from byname.indexer.store.collection import Collection

from . import baselines
from .articles import plain_loop, write_pages
from .data import WORK, scratch_collection
from .speed import stream_of
from .tables import Table
from .timing import byname, compared, process, ratios, scaled, timed

JOB, PAGES = "`index stream`", 1000


def _seconds(load: Callable[..., object], *arguments: object) -> float:
    with scratch_collection("loading") as collection:
        return timed(load, collection, *arguments)


def _our_seconds(folders: list[Path]) -> float:
    """The whole command, after a first load has let the engine compile its code, as it has for the baselines."""

    def command(collection: Collection) -> None:
        byname(collection, "index", "stream", *folders)

    _seconds(index_stream, folders)
    return _seconds(command)


def stream(scale: float) -> Iterator[Table]:
    folders, size = stream_of(scale)
    row = partial(compared, JOB, size, ours=_our_seconds(folders))
    yield ratios(
        row("stock `helpers.bulk`", theirs=_seconds(baselines.stock_load, folders, False)),
        row("`helpers.parallel_bulk`, with Byname's index settings", theirs=_seconds(baselines.parallel_load, folders)),
        row("ready-made bulk bodies, replayed", theirs=baselines.replay_seconds(folders)),
    )


def terrier(scale: float) -> Iterator[Table]:
    folders, size = stream_of(scale)
    process("-m", "benchmarks.baselines", folders[0])  # its first run downloads Terrier
    theirs = process("-m", "benchmarks.baselines", *folders).seconds
    yield ratios(compared(JOB, size, "Terrier, with positions", _our_seconds(folders), theirs))


def pages(scale: float) -> Iterator[Table]:
    count, rows = scaled(PAGES, scale), []
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        paths = {"in a folder": Path(scratch, "pages"), "in a WARC file": Path(scratch, "pages.warc.gz")}
        write_pages(count, *paths.values())
        for where, path in paths.items():
            with scratch_collection("pages") as collection:
                ours = timed(index_stream, collection, path)
                if (indexed := collection.engine.count(collection.index("stream"))) < 0.95 * count:
                    raise RuntimeError(f"Only {indexed} of {count} pages were indexed.")
            beside = "trafilatura in a plain loop, which indexes nothing"
            rows.append(compared(JOB, f"{count:,} pages {where}", beside, ours, timed(plain_loop, path)))
    yield ratios(*rows)
