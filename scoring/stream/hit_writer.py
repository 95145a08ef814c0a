"""The one writer of hits.

A stored hit joins what a model computed with what users did. Users' part is kept in `corrections` and `marks`, and is
copied in whenever a hit is written, so that no scoring can erase it.
"""

import base64
import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, islice

from ...indexer._util import batched
from ...indexer.engine.bulk import Bulk
from ...indexer.engine.client import Json
from ...indexer.formats.times import DAY, from_iso
from ...indexer.records import GARBAGE
from ...indexer.store.collection import Collection, key_id
from ...retrieval.candidates import during
from ...retrieval.entities.store import UNGROUPED, edit_stamp
from ...retrieval.identity.corrections import read_corrections
from ..feedback.ratings import Ratings
from ..stories.grouping import MEMORY, WINDOW, Report, SinglePass
from .hits import Hit, ScoredHit, all_of, scan_hits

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
    ) -> None:
        """Store the hits of a period, which come in order, with their stories.

        The period's other hits of these entities are deleted if they are `stale`. Those that stay, of any entity, are
        grouped into stories again, for as far as the change reaches.
        """
        self.collection.refresh("hits")
        stories = SinglePass(() if since is None else _reports_before(self.collection, since))
        own, changed, moved, gone = set(titles), list[ScoredHit](), list[Hit](), list[Hit]()
        end = math.inf if until is None else until
        reach, wrote = end, False  # the end of what has changed
        with ThreadPoolExecutor(1) as pool:
            writing = pool.submit(lambda: None)
            for time, new, old in _by_document(hits, scan_hits(self.collection, during(since, None))):
                if time >= reach + WINDOW:
                    break
                for entity in (old.keys() - new.keys()) & own:
                    if time < end and stale(old[entity].hit):
                        gone.append(old.pop(entity).hit)
                document = [each for _, each in sorted((old | new).items())]
                for scored in stories.group(document) if document else ():
                    before = old.get(scored.hit.entity)
                    scored = _with_history(scored, before) if before else scored
                    if scored == before:
                        continue
                    if scored.hit.entity in new:
                        changed.append(scored)
                    else:
                        moved.append(scored.hit)
                    reach, wrote = max(reach, time + 1), True
                if len(changed) + len(moved) >= CHUNK:
                    writing.result()
                    writing, changed, moved = pool.submit(self._store, changed, moved), [], []
            writing.result()
        self._store(changed, moved)
        self.delete(gone)
        if wrote or gone:
            self.collection.refresh("hits")

    def regroup(self, since: int | None, until: int | None = None) -> None:
        """Group the stored hits again, after those of a period have changed without it."""
        with self.collection.in_turn("grouping", seconds=7 * DAY):
            self.replace([], [], since, until)

    def regroup_after_removal(self) -> None:
        """The hits of an entity that is no longer tracked may have begun stories, or joined others together."""
        if note := UNGROUPED.get(self.collection):
            self.regroup(min(note["times"]))
            if UNGROUPED.get(self.collection) == note:
                UNGROUPED.write(self.collection, {"": None})

    def _store(self, changed: Sequence[ScoredHit], moved: Sequence[Hit]) -> None:
        """Of a `moved` hit only the story is written, since another run may be scoring its entity."""
        with Bulk(self.collection.engine) as bulk:
            for hit in moved:
                bulk.update(self.collection.index("hits"), hit.key, {"story": hit.story, "echo": hit.echo})
        self.write(changed)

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


def _by_document(
    new: Iterable[ScoredHit], old: Iterable[ScoredHit]
) -> Iterator[tuple[int, dict[str, ScoredHit], dict[str, ScoredHit]]]:
    """Each document's time, and its new and its old hits by entity."""
    sides = ((in_order(each), 0, each) for each in new), ((in_order(each), 1, each) for each in old)
    for (time, _), both in groupby(heapq.merge(*sides, key=lambda item: item[:2]), lambda item: item[0][:2]):
        by_side: tuple[dict[str, ScoredHit], dict[str, ScoredHit]] = {}, {}
        for _, side, each in both:
            by_side[side][each.hit.entity] = each
        yield time, *by_side


def _with_history(scored: ScoredHit, old: ScoredHit) -> ScoredHit:
    origin = ANYWHERE if old.origin == ANYWHERE and old.told is None else scored.origin
    hit = scored.hit._replace(read=old.hit.read)
    return scored._replace(hit=hit, told=old.told, origin=origin, arrived=old.arrived)


def _reports_before(collection: Collection, time: int) -> list[Report]:
    """What a pass that had come this far would remember. Only the fields for that are read, since every poll asks."""
    body = {
        "query": all_of(*during(time - WINDOW, time)),
        "sort": [{"@timestamp": "desc"}, {"id": "desc"}, {"entity": "asc"}],
        "_source": ["story", "details.gist", "details.computed"],
    }

    def reports() -> Iterator[Report]:
        found = collection.engine.scan(collection.index("hits"), body)
        for (milliseconds, _), hits in groupby(found, lambda each: each["sort"][:2]):
            records = {each["sort"][2]: each["_source"] | each["_source"].get("details", {}) for each in hits}
            if entities := [name for name, of in records.items() if of.get("gist") and of["computed"][0] != GARBAGE]:
                first = records[entities[0]]
                yield Report(milliseconds // 1000, first["story"], base64.b64decode(first["gist"]), entities)

    return list(islice(reports(), MEMORY))[::-1]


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
