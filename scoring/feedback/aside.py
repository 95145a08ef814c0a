"""Listing what was set aside: the garbage hits, and the pairs that are too far from a hit to be stored."""

import heapq
from collections.abc import Iterator
from itertools import groupby, islice

from ...indexer._util import batched
from ...indexer.engine.client import Json
from ...indexer.formats.times import When, seconds
from ...indexer.records import GARBAGE
from ...indexer.store.collection import Collection
from ...retrieval.candidates import MANY_QUERIES, Candidate, candidate_of, during
from ...retrieval.entities.store import require_entity
from ...retrieval.identity.asking import form_queries
from ...retrieval.identity.learning import open_linker
from ...retrieval.identity.linker import Linker, linked
from ..stream.hits import ORDERS, Hit, Verdict, read_hits
from ..stream.methods import DEFAULT, Pair
from ..stream.pairs import scored_hit, shown
from ..stream.replay import entities_to_score

AT_ONCE = 100  # documents; few, so that a first page comes quickly

Placed = tuple[tuple[int, str, str], Hit | None]  # with its place in the order "newest"


def set_aside(
    collection: Collection,
    entity: str | None = None,
    since: When = None,
    until: When = None,
    limit: int = 0,
    offset: int = 0,
) -> Iterator[Hit]:
    """Hits of the class garbage, newest first, whose `reasons` say why. It reads only as far as it is asked to."""
    start, end = seconds(since), seconds(until)
    stop = offset + limit if limit else None
    stored = read_hits(collection, entity, since=start, until=end, most=GARBAGE, order="newest", limit=stop or 0)
    entities = [require_entity(collection, entity)] if entity else entities_to_score(collection)
    collection.refresh("stream")
    linker = open_linker(collection, entities, everyone=not entity)
    both = heapq.merge(map(_placed, stored), _unstored(collection, linker, during(start, end)), key=lambda x: x[0])
    return islice((hit for _, hit in both if hit), offset, stop)


def _placed(hit: Hit) -> Placed:
    return (-hit.time, hit.id, hit.entity), hit


def _unstored(collection: Collection, linker: Linker, filters: list[Json]) -> Iterator[Placed]:
    """Each batch ends with its last place and no hit, so that stored hits need not wait for the next one found."""
    for batch in batched(_newest_first(collection, form_queries(linker.targets), filters), AT_ONCE):
        hits = [
            scored_hit(
                Pair(candidate.document, candidate.origin, b"", link, shown(parsed, link), []),
                Verdict(GARBAGE, 1, [link.note]),
                DEFAULT,
            ).hit
            for candidate, parsed, read in linked(linker, batch)
            for link in read.links
            if link.aside or link.namesake
        ]
        keys = [hit.key for hit in hits]
        decided = collection.get("hits", keys).keys() | collection.get("corrections", keys).keys()
        yield from (_placed(hit) for hit in hits if hit.key not in decided)
        yield (-batch[-1].document.time, batch[-1].document.id, ""), None


def _newest_first(collection: Collection, queries: list[Json], filters: list[Json]) -> Iterator[Candidate]:
    if len(queries) >= MANY_QUERIES:  # with so many names, most documents hold one
        queries = [{"match_all": {}}]
    fields = {"excludes": ["folded", "vector"]}
    bodies = (
        {"query": {"bool": {"filter": [query, *filters]}}, "sort": ORDERS["newest"][:2], "_source": fields}
        for query in queries
    )
    scans = [collection.engine.scan(collection.index("stream"), body, 2 * AT_ONCE) for body in bodies]
    merged = heapq.merge(*scans, key=lambda found: (-found["sort"][0], found["sort"][1]))
    return (candidate_of(collection, next(copies)) for _, copies in groupby(merged, lambda found: found["sort"]))
