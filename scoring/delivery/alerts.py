"""Announcing each hit of some sources once, also across kills and beside other watchers.

The engine's `marks` say what has been told. Writing one for each hit would be slow, so a watcher claims a page of
hits in a journal file, and notes there each one that has gone out. The next claim moves those notes to the engine.
"""

import heapq
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby, islice
from pathlib import Path, PurePosixPath

import orjson
from filelock import FileLock, Timeout

from ...indexer._util import batched
from ...indexer.engine.client import Json
from ...indexer.records import CENTRAL
from ...indexer.store.collection import Collection
from ...indexer.store.state import change_state, read_state
from ..stream.hit_writer import ANYWHERE, in_order, write_marks
from ..stream.hits import Hit, ScoredHit, of_class, scan_hits

PAGE = 2000
FOLDERS = 900  # in one query, where each is a clause


def _hits_from(collection: Collection, origins: Iterable[str], filters: list[Json]) -> Iterator[ScoredHit]:
    """The hits of some sources, and of all files below them, in order."""
    scans = []
    for some in batched(sorted(set(origins)), FOLDERS):
        below = [{"prefix": {"origin": origin.rstrip("/") + "/"}} for origin in some if origin.startswith("/")]
        sources = {"bool": {"should": [{"terms": {"origin": some}}, *below]}}
        scans.append(scan_hits(collection, [sources, *filters], page=PAGE))
    return (next(copies) for _, copies in groupby(heapq.merge(*scans, key=in_order), in_order))


def start_watching(collection: Collection, origins: Iterable[str]) -> None:
    """The hits that were stored before anyone watched their source are no news."""
    watched = set(read_state(collection, "watched", [""]).get("", {}).get("origins", []))
    if new := set(origins) - watched:
        collection.refresh("hits")
        untold = _hits_from(collection, new, [{"bool": {"must_not": {"exists": {"field": "told"}}}}])
        old = (each.hit for each in untold if watched.isdisjoint(_with_folders(each.origin)))
        for batch in batched(old, 20_000):
            # At its present class, so that an edit which raises it can still be announced.
            write_marks(collection, {(hit.id, hit.entity): {"told": hit.rating} for hit in batch})
        change_state(collection, "watched", "", lambda old: {"origins": sorted({*old.get("origins", []), *new})})


def _with_folders(origin: str) -> list[str]:
    return [origin, *map(str, PurePosixPath(origin).parents)]


def announce(collection: Collection, origins: Iterable[str], least: int) -> Iterator[Hit]:
    """The hits that have reached a class since they were last told. One counts as told when the next is asked for."""
    told = {"range": {"told": {"gte": least}}}
    origins, filters = [*origins, ANYWHERE], [of_class(least, CENTRAL), {"bool": {"must_not": told}}]
    while True:
        with _journal(collection) as journal:
            with collection.in_turn("announcing"):
                taken = _settle(collection, journal)
                waiting = (each.hit for each in _hits_from(collection, origins, filters))
                page = list(islice((hit for hit in waiting if hit.key not in taken), PAGE))
                if not page:
                    return
                journal.write_bytes(orjson.dumps([hit.key for hit in page]) + b"\n")
            with journal.open("ab", buffering=0) as notes:
                for hit in page:
                    yield hit
                    notes.write(orjson.dumps([hit.id, hit.entity, hit.rating]) + b"\n")


@contextmanager
def _journal(collection: Collection) -> Iterator[Path]:
    """A new journal. Its own lock blocks nobody: it only shows that its watcher lives."""
    journal = collection.folder / "announcing" / f"{secrets.token_hex(8)}.jsonl"
    journal.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(journal.with_suffix(".lock"), thread_local=False):
            yield journal
    finally:
        journal.with_suffix(".lock").unlink(missing_ok=True)


def _settle(collection: Collection, own: Path) -> set[str]:
    """Mark what finished journals have told, and give the keys that living watchers have claimed."""
    taken: set[str] = set()
    for journal in own.parent.glob("*.jsonl"):
        lock = FileLock(journal.with_suffix(".lock"), blocking=False)
        try:
            with lock:
                notes = map(orjson.loads, journal.read_bytes().split(b"\n")[1:-1])  # a kill can cut the last line
                write_marks(collection, {(id, entity): {"told": rating} for id, entity, rating in notes})
                journal.unlink()
            Path(lock.lock_file).unlink(missing_ok=True)
        except Timeout:
            taken.update(orjson.loads(journal.read_bytes().partition(b"\n")[0]))
    return taken
