"""Days on which an entity was in many more documents than usual."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ...indexer._util import batched
from ...indexer.engine.client import Json
from ...indexer.formats.times import DAY, from_iso
from ...indexer.records import NEUTRAL
from ...indexer.store.collection import Collection
from ...retrieval.candidates import IN_TIME_ORDER, during
from ..stream.history import bursts
from ..stream.hits import Hit, of_class

DAYS = 7  # that are looked at, and that the usual rate is taken from
KNOWN_DAYS = 3  # of the stream, before which there is no usual rate


class Burst(NamedTuple):
    entity: str
    until: int  # the end of the 24 hours
    documents: int
    usual: float  # documents a day, in the days before

    def has(self, hit: Hit) -> bool:
        return self.until - DAY <= hit.time < self.until


def find_bursts(collection: Collection, hits: Iterable[Hit]) -> list[Burst]:
    """Each entity's strongest burst that has one of these hits, in the week up to its latest. Strongest first."""
    times: dict[str, list[int]] = defaultdict(list)
    for hit in hits:
        times[hit.entity].append(hit.time)
    body = {"sort": IN_TIME_ORDER, "size": 1, "_source": ["@timestamp"]}
    first = collection.engine.search(collection.index("stream"), body)["hits"]["hits"]
    if not first:
        return []
    began, found = from_iso(first[0]["_source"]["@timestamp"]), []
    for entities in batched(times, 200):
        ends = [max(times[entity]) + 1 for entity in entities]
        answers = collection.engine.search_many(collection.index("hits"), list(map(_by_day, entities, ends)))
        for entity, end, answer in zip(entities, ends, answers, strict=True):
            counted = {day["key"] // 1000: day["doc_count"] for day in answer["aggregations"]["days"]["buckets"]}
            starts = [start for start in range(end - 2 * DAYS * DAY, end, DAY) if start >= began]
            counts = [counted.get(start, 0) for start in starts]
            with_hits = {
                end - ((end - 1 - time) // DAY + 1) * DAY for time in times[entity] if time >= end - DAYS * DAY
            }
            own = [
                Burst(entity, starts[day] + DAY, counts[day], sum(counts[:day][-DAYS:]) / min(day, DAYS))
                for day, burst in enumerate(bursts(counts))
                if burst and day >= KNOWN_DAYS and starts[day] in with_hits
            ]
            found += sorted(own, key=_strength)[-1:]
    return sorted(found, key=_strength, reverse=True)


def _strength(burst: Burst) -> float:
    return (burst.documents - burst.usual) / (burst.usual + 1) ** 0.5


def _by_day(entity: str, end: int) -> Json:
    filters = [{"term": {"entity": entity}}, of_class(NEUTRAL), *during(end - 2 * DAYS * DAY, end)]
    days = {"date_histogram": {"field": "@timestamp", "fixed_interval": "1d", "offset": f"+{end % DAY}s"}}
    return {"size": 0, "query": {"bool": {"filter": filters}}, "aggs": {"days": days}}
