"""The documents that an entity learns from, kept up to date as the stream grows.

They are each year's first documents with one of its names. That sample is bounded, and is the same in whatever order
the documents were loaded. Only what each shows is stored, so a new document costs no reading of the old ones.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from time import gmtime
from typing import NamedTuple

from ...indexer import progress
from ...indexer._util import batched
from ...indexer.engine.client import Json
from ...indexer.errors import EngineError
from ...indexer.loading.loads import Position, current_position
from ...indexer.store.collection import Collection, key_id
from ...indexer.store.state import Progress
from ..candidates import scan_names
from ..documents import revised_ids
from ..mentions.parsed_document import ParsedDocument
from ..mentions.spotter import Sighting, Spotter
from ..mentions.target import Target

PER_YEAR = 100
VERSION = "3"  # of what is observed; another one has every sample taken again
_EVERYONE = ""  # the record of how far the samples of all entities are up to date
_POSITIONS = 8  # samples that have stopped at more places than this all go on from the earliest
_REVIEW = 500  # documents between looks at which samples are full


Signs = tuple[tuple[str, str], ...]
Observer = Callable[[ParsedDocument, Sighting], Signs]


class Observed(NamedTuple):
    time: int
    id: str
    signs: Signs


class SampleNote(NamedTuple):
    position: Position
    signature: str = ""
    observed: Sequence[Observed] = ()
    apart: bool = False  # whether it was stored without the samples of the other entities


SAMPLES = Progress("sample", SampleNote)


@lru_cache(maxsize=1 << 12)
def _one_copy(signs: Signs) -> Signs:
    """A document shows the same for most bearers of a surname."""
    return signs


def _year(time: int) -> int:
    return gmtime(time).tm_year


class _Sample:
    def __init__(self, observed: Sequence[Observed] = ()) -> None:
        self.years: dict[int, dict[str, Observed]] = defaultdict(dict)
        for each in observed:
            self.years[_year(each.time)][each.id] = each
        # The last document of each year that is full.
        self.ends = {year: max(kept.values())[:2] for year, kept in self.years.items() if len(kept) >= PER_YEAR}
        self.changed = False

    def takes(self, year: int, time: int, id: str = "") -> bool:
        return year not in self.ends or (time, id) <= self.ends[year]

    def add(self, year: int, observed: Observed) -> None:
        kept = self.years[year]
        self.changed = self.changed or kept.get(observed.id) != observed
        kept[observed.id] = observed
        if len(kept) > PER_YEAR:
            del kept[max(kept.values()).id]
        if len(kept) == PER_YEAR:
            self.ends[year] = max(kept.values())[:2]

    def in_order(self) -> list[Observed]:
        return sorted(each for kept in self.years.values() for each in kept.values())


def _signature(target: Target) -> str:
    return key_id(VERSION, repr(target.variants), target.entity.digest)


def samples(
    collection: Collection, targets: Sequence[Target], observe: Observer, everyone: bool = False
) -> dict[Target, list[Observed]]:
    """Each target's sample, in order of time. With `everyone`, the targets are all that the collection tracks."""
    now = current_position(collection)
    stored = SAMPLES.read(collection, [_EVERYONE, *(target.entity.title for target in targets)])
    common = stored[_EVERYONE].position if _EVERYONE in stored else Position()
    found: dict[Target, _Sample] = {}
    behind: dict[Position, list[Target]] = defaultdict(list)
    afresh: list[Target] = []
    for target in targets:
        record = stored.get(target.entity.title)
        if not record or record.signature != _signature(target):
            afresh.append(target)
            continue
        found[target] = _Sample(record.observed)
        # A sample that was stored on its own may have overwritten a later one, so it speaks only for itself.
        position = max(record.position, Position() if record.apart else common)
        if not position.covers(now):
            behind[position].append(target)
    if not behind and not afresh:
        return {target: found[target].in_order() for target in targets}
    if len(behind) > _POSITIONS:
        earliest = Position(min(behind).last, tuple({load for position in behind for load in position.open}))
        behind = {earliest: [target for group in behind.values() for target in group]}
    collection.refresh("stream")
    advanced: list[Target] = []  # without a common position, these would read the same documents again next time
    for position, group in behind.items():
        # A revised document may have left the sample, and only the stream knows which takes its place.
        revised = set(revised_ids(collection, position))
        afresh += (target for target in group if any(each.id in revised for each in found[target].in_order()))
        read = _extend(collection, {target: found[target] for target in group}, [position.later()], observe)
        advanced += group if read >= _REVIEW and not everyone else ()
    found |= {target: _Sample() for target in afresh}
    _extend(collection, {target: found[target] for target in afresh}, [], observe)
    ordered = {target: found[target].in_order() for target in targets}
    apart = (each for each in targets if everyone and each.entity.title in stored and stored[each.entity.title].apart)
    changed = {*afresh, *apart, *advanced, *(target for target in targets if found[target].changed)}
    records = {each.entity.title: SampleNote(now, _signature(each), ordered[each], not everyone) for each in changed}
    with suppress(EngineError):  # a reader without the right to write gets the same answer, only slower
        SAMPLES.write(collection, records)
        SAMPLES.write(collection, {_EVERYONE: SampleNote(now)} if everyone else {})
    return ordered


def _years(collection: Collection, filters: list[Json]) -> list[tuple[int, int]]:
    """The time of the first and of the last document in each year."""
    years = {"date_histogram": {"field": "@timestamp", "calendar_interval": "year", "min_doc_count": 1}}
    span = {"aggs": {end: {end: {"field": "@timestamp"}} for end in ("min", "max")}}
    body = {"size": 0, "query": {"bool": {"filter": filters}}, "aggs": {"years": years | span}}
    found = collection.engine.search(collection.index("stream"), body).get("aggregations", {})
    buckets = found.get("years", {}).get("buckets", [])
    return [(int(each["min"]["value"]) // 1000, int(each["max"]["value"]) // 1000) for each in buckets]


def _extend(collection: Collection, kept: dict[Target, _Sample], filters: list[Json], observe: Observer) -> int:
    """All samples share one reading of each year, which narrows to the names of those that still have room.

    It gives the number of documents read.
    """
    spotter_of, read = lru_cache(1)(Spotter), 0  # most years have room for the same targets
    with progress.task("Learning names") as advance:
        for since, last in _years(collection, filters) if kept else ():
            year = _year(since)
            while since is not None and (room := [each for each in kept if kept[each].takes(year, since)]):
                spotter = spotter_of(tuple(room))
                candidates = scan_names(collection, spotter.names, since, last + 1, filters=filters)
                since = None
                for batch in batched(candidates, _REVIEW):
                    used = 0
                    for candidate in batch:
                        parsed = ParsedDocument(candidate.document)
                        id, time = candidate.document[:2]
                        takers = [each for each in spotter.spot(parsed) if kept[each.target].takes(year, time, id)]
                        for sighting in takers:
                            kept[sighting.target].add(year, Observed(time, id, _one_copy(observe(parsed, sighting))))
                        used += bool(takers)
                    advance(len(batch))
                    read += len(batch)
                    reached = batch[-1].document.time
                    if len(batch) == _REVIEW > 2 * used and not all(kept[each].takes(year, reached) for each in room):
                        since = reached
                        break
    return read
