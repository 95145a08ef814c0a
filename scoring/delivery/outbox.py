"""Each reader's outbox: the hits in its scope that lack its receipt. It is a query, so nothing has to fill it.

A reader is the printed watch, the printed digest, or a destination's digests or alerts. Its receipts are among a hit's
marks, and are written after a delivery, so a kill can repeat a message but not lose one.
"""

import heapq
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path, PurePosixPath

import orjson
from filelock import FileLock, Timeout

from ...indexer._util import batched
from ...indexer.engine.client import Json
from ...indexer.records import CLASSES
from ...indexer.store.collection import Collection, key_id
from ...indexer.store.state import Records
from ..stream.hit_writer import ANYWHERE, in_order, write_marks
from ..stream.hits import Hit, ScoredHit, all_of, any_of, none_of, of_class, scan_hits

WATCH = ""  # the reader of what `watch` prints. Its receipt is the mark `told`; the others' are in `delivered`.
ANYONE = "anyone"  # the reader of printed digests, who has also had all that were sent
SHOWN = "shown"  # any other receipt is a rating: the hit is new again if it rises above that
PAGE = 2000
FOLDERS = 900  # in one query, where each is a clause

HitName = tuple[str, str]  # a document's id and an entity

WATCHED = Records("watched", dict[str, list[str]])  # by reader: the "origins" that it has begun to follow


@dataclass(frozen=True)
class Outbox:
    collection: Collection
    reader: str

    def lacking(self, least: int) -> Json:
        """The hits without a receipt, and those that have since risen to `least` or above."""
        if self.reader == WATCH:
            return none_of({"range": {"told": {"gte": least}}})
        counted = (all_of(self._has(rating), of_class(min(CLASSES), max(rating, least - 1))) for rating in CLASSES)
        return none_of(self._has(SHOWN), *counted)

    def untouched(self) -> Json:
        """The hits without a receipt of any class."""
        if self.reader == WATCH:
            return none_of({"exists": {"field": "told"}})
        return none_of(*map(self._has, [SHOWN, *CLASSES]))

    def _has(self, receipt: str | int) -> Json:
        return {"term": {"delivered": f"{self.reader}:{receipt}"}}

    def waiting(self, origins: Iterable[str], least: int) -> Iterator[ScoredHit]:
        """What the reader is owed from some sources, in order."""
        return _hits_from(self.collection, [*origins, ANYWHERE], [of_class(least), self.lacking(least)])

    def follow(self, origins: Iterable[str], *old: Json) -> None:
        """The hits that a source has when the reader begins to follow it are no news, if they pass the filters."""
        followed = set((WATCHED.get(self.collection, self.reader) or {}).get("origins", []))
        if not (new := set(origins) - followed):
            return
        self.collection.refresh("hits")
        stored = _hits_from(self.collection, new, [self.untouched(), *old])
        archive = (each.hit for each in stored if followed.isdisjoint(_with_folders(each.origin)))
        for batch in batched(archive, 20_000):
            self.give({(hit.id, hit.entity): hit.rating for hit in batch})
        WATCHED.change(
            self.collection, lambda was: {"origins": sorted({*(was or {}).get("origins", []), *new})}, self.reader
        )

    def give(self, receipts: Mapping[HitName, str | int], also: Iterable[str] = (), refresh: bool = True) -> None:
        """Write the reader's receipts, and the same ones for the readers in `also`."""
        if self.reader == WATCH:
            return write_marks(self.collection, {name: {"told": rating} for name, rating in receipts.items()}, refresh)
        readers = {self.reader, *also}
        for batch in batched(receipts, 10_000):
            with self.collection.in_turn("receipts"):
                stored, marks = self.collection.get("marks", [key_id(*name) for name in batch]), {}
                for name in batch:
                    old = set(stored.get(key_id(*name), {}).get("delivered", ()))
                    marks[name] = {"delivered": sorted(old | {f"{reader}:{receipts[name]}" for reader in readers})}
                write_marks(self.collection, marks, refresh)

    def shown_before(self, hits: Sequence[ScoredHit]) -> list[ScoredHit]:
        """What the reader was shown of these hits' documents and stories."""
        shown: dict[str, ScoredHit] = {}
        for batch in batched((each.hit for each in hits), 10_000):
            related = ({"terms": {field: list({getattr(hit, field) for hit in batch})}} for field in ("id", "story"))
            shown |= {each.hit.key: each for each in scan_hits(self.collection, [self._has(SHOWN), any_of(*related)])}
        return list(shown.values())


def _hits_from(collection: Collection, origins: Iterable[str], filters: list[Json]) -> Iterator[ScoredHit]:
    """The hits of some sources, and of all files below them, in order."""
    scans = []
    for some in batched(sorted(set(origins)), FOLDERS):
        below = [{"prefix": {"origin": origin.rstrip("/") + "/"}} for origin in some if origin.startswith("/")]
        scans.append(scan_hits(collection, [any_of({"terms": {"origin": some}}, *below), *filters], page=PAGE))
    return (next(copies) for _, copies in groupby(heapq.merge(*scans, key=in_order), in_order))


def _with_folders(origin: str) -> list[str]:
    return [origin, *map(str, PurePosixPath(origin).parents)]


def announce(collection: Collection, origins: Iterable[str], least: int) -> Iterator[Hit]:
    """Empty the printed watch's outbox. A hit has its receipt when the next is asked for.

    A request for each would be slow. So receipts go to a file at once, and to the engine while the next page goes out.
    """
    outbox, folder = Outbox(collection, WATCH), collection.folder / "announcing"
    for left in folder.glob("*.jsonl"):
        with suppress(Timeout, FileNotFoundError), _held(left):  # unless its watch still runs
            notes = map(orjson.loads, left.read_bytes().split(b"\n")[:-1])  # a kill can cut the last line
            # Release 0.2.0 began the file with a list of keys.
            outbox.give({(note[0], note[1]): note[2] for note in notes if isinstance(note[-1], int)})
    pages = batched((each.hit for each in outbox.waiting(origins, least)), PAGE)
    if not (first := next(pages, None)):
        return
    path = folder / f"{secrets.token_hex(8)}.jsonl"
    with _held(path), path.open("ab", buffering=0) as file, ThreadPoolExecutor(1) as pool:
        writing = pool.submit(lambda: None)
        for page in chain([first], pages):
            for hit in page:
                yield hit
                file.write(orjson.dumps([hit.id, hit.entity, hit.rating]) + b"\n")
            writing.result()
            writing = pool.submit(outbox.give, {(hit.id, hit.entity): hit.rating for hit in page}, refresh=False)
        writing.result()
        collection.refresh("hits")


@contextmanager
def _held(receipts: Path) -> Iterator[None]:
    """Keep other watches from a file of receipts, and delete it if the block gets to its end."""
    lock = receipts.with_suffix(".lock")
    with FileLock(lock, blocking=False, thread_local=False):
        yield
        receipts.unlink(missing_ok=True)
    lock.unlink(missing_ok=True)
