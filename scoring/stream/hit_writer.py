"""The one writer of hits.

A stored hit joins what a model computed with what users did. Users' part is kept in `corrections` and `marks`, and is
copied in whenever a hit is written, so that no scoring can erase it.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

from ...indexer._util import batched
from ...indexer.engine.bulk import Bulk
from ...indexer.engine.client import Json
from ...indexer.formats.times import from_iso
from ...indexer.store.collection import Collection, key_id
from ...retrieval.candidates import during
from ...retrieval.entities.store import edit_stamp
from ...retrieval.identity.corrections import read_corrections
from ..feedback.ratings import Ratings
from ..stories.copies import ECHO_SECONDS, EchoChains
from .hits import Hit, ScoredHit, scan_hits

CHUNK = 2000
ANYWHERE = "*"  # the origin of a hit that was waiting to be announced in format 1


def in_order(scored: ScoredHit) -> tuple[int, str, str]:
    return scored.hit.time, scored.hit.id, scored.hit.entity


class HitWriter:
    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self._stamp = edit_stamp(collection)
        self.ratings = Ratings(read_corrections(collection))

    def replace(
        self,
        titles: Sequence[str],
        hits: Iterable[ScoredHit],
        since: int | None,
        until: int | None,
        stale: Callable[[Hit], bool] = lambda hit: True,
    ) -> Iterator[Hit]:
        """Store the hits of a period, which come in order, and give each back with its story.

        The period's other hits of these entities are deleted if they are `stale`. Those that stay are grouped into
        stories again, for as far as the change reaches.
        """
        self.collection.refresh("hits")
        filters = [{"terms": {"entity": list(titles)}}, *during(None if since is None else since - ECHO_SECONDS, None)]
        sides = (
            ((in_order(each), 0, each) for each in hits),
            ((in_order(each), 1, each) for each in scan_hits(self.collection, filters)),
        )
        stories, changed, gone, wrote = EchoChains(), [], [], False
        reach = math.inf if until is None else until  # the end of what has changed
        with ThreadPoolExecutor(1) as pool:
            writing = pool.submit(list)
            for (time, _, _), both in groupby(heapq.merge(*sides, key=lambda item: item[:2]), lambda item: item[0]):
                by_side = {side: each for _, side, each in both}
                new, old = by_side.get(0), by_side.get(1)
                if time >= reach + ECHO_SECONDS:
                    break
                if old and not new and since is not None and time < since:
                    stories.group(old, settled=True)
                    continue
                if old and not new and (until is None or time < until) and stale(old.hit):
                    gone.append(old.hit)
                    continue
                scored = stories.group(new or by_side[1])
                if old:
                    origin = ANYWHERE if old.origin == ANYWHERE and old.told is None else scored.origin
                    hit = scored.hit._replace(read=old.hit.read)
                    scored = scored._replace(hit=hit, told=old.told, origin=origin, arrived=old.arrived)
                if scored != old:
                    changed.append(scored)
                    reach, wrote = max(reach, time + 1), True
                if new:
                    yield scored.hit
                if len(changed) == CHUNK:
                    writing.result()
                    writing, changed = pool.submit(self.write, changed), []
            writing.result()
        self.write(changed)
        self.delete(gone)
        if wrote or gone:
            self.collection.refresh("hits")

    def write(self, hits: Sequence[ScoredHit]) -> None:
        if not hits:
            return
        collection, keys = self.collection, [each.hit.key for each in hits]
        with collection.in_turn("hits"), Bulk(collection.engine) as bulk:
            if (stamp := edit_stamp(collection)) != self._stamp:
                self._stamp, self.ratings = stamp, Ratings(read_corrections(collection))
            marks = collection.get("marks", keys)
            for key, scored in zip(keys, hits, strict=True):
                mark = marks.get(key, {})
                record = self.ratings.apply(scored).stored() | {
                    "told": mark.get("told"),
                    "read": bool(mark.get("read")),
                }
                if "delivered" in mark:
                    record["delivered"] = mark["delivered"]
                bulk.index(collection.create("hits"), key, record)

    def delete(self, hits: Sequence[Hit]) -> None:
        """A hit that has meanwhile been written with another time belongs to a revised document, and stays."""
        for batch in batched(hits, CHUNK):
            stored = self.collection.get("hits", [hit.key for hit in batch])
            with Bulk(self.collection.engine) as bulk:
                for hit in batch:
                    if hit.key in stored and from_iso(stored[hit.key]["@timestamp"]) == hit.time:
                        bulk.delete(self.collection.index("hits"), hit.key)


def write_marks(collection: Collection, marks: Mapping[tuple[str, str], Json], refresh: bool = True) -> None:
    """Note for (document, entity) pairs that they were `read`, or their receipts."""
    if not marks:
        return

    def write(kind: str) -> None:
        with Bulk(collection.engine) as bulk:
            for (id, entity), mark in marks.items():
                fields = {"id": id, "entity": entity} | mark if kind == "marks" else mark
                bulk.update(collection.create(kind), key_id(id, entity), fields, upsert=kind == "marks")

    with collection.in_turn("hits"), ThreadPoolExecutor() as pool:  # an index takes a request on one core
        list(pool.map(write, ("marks", "hits")))
    if refresh:
        collection.refresh("hits")
