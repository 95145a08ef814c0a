"""Exact-phrase retrieval: every document that may hold one of some names, however many there are of either."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from ..indexer._util import batched
from ..indexer.engine.client import MAX_HITS, Json
from ..indexer.formats.times import iso
from ..indexer.loading.stream_store import document_of
from ..indexer.records import Document, Entity, Variant
from ..indexer.store.collection import Collection
from ..indexer.workers import ahead
from .mentions.matcher import spellings
from .mentions.target import Target

FIELDS = ("title", "body", "folded")
CLAUSES = 960  # a query holds 1,024, and its filters need some
IN_TIME_ORDER = [{"@timestamp": "asc"}, {"id": "asc"}]
PAGE = 250  # documents; larger pages cost memory and are no faster
PAGES_AHEAD = 3
MERGED_KEYS = 100_000  # in memory at once, for all the queries of a scan together
MANY_QUERIES = 16
DOCUMENTS_A_QUERY = 10  # reading this many costs less than one shard's parsing of a full query

SortKey = list[Any]  # a time in milliseconds, and an id


@dataclass(slots=True)
class Candidate:
    document: Document
    index: str
    key: str  # its `_id`
    origin: str = ""  # the file or feed that it last came from


class Narrowed(NamedTuple):
    """A name that counts only before some time, or beside one of some words."""

    name: str
    words: list[str]
    until: int


def candidate_of(collection: Collection, hit: Json) -> Candidate:
    record = hit["_source"]
    return Candidate(document_of(record), hit["_index"], hit["_id"], record.get("origin") or "")


def _phrase(words: tuple[str, ...], **options: float) -> tuple[Json, int]:
    """A query, and its clauses as Elasticsearch counts them: one for each word in each field."""
    words = words[: CLAUSES // len(FIELDS)]  # the start of an endless name finds all that the whole would
    query = {"multi_match": {"query": " ".join(words), "type": "phrase", "fields": FIELDS, **options}}
    return query, len(words) * len(FIELDS)


def _any_word(words: list[str]) -> tuple[Json, int]:
    """Plain single words need no analysis, so any number of them is one clause a field. Up to 16 count singly."""
    return {"bool": {"should": [{"terms": {field: words}} for field in FIELDS]}}, 16 * len(FIELDS)


def _grouped(queries: list[tuple[Json, int]]) -> list[Json]:
    groups: list[list[Json]] = []
    room = 0
    for query, clauses in queries:
        if clauses > room:
            groups.append([])
            room = CLAUSES
        groups[-1].append(query)
        room -= clauses
    return [group[0] if len(group) == 1 else {"bool": {"should": group}} for group in groups]


def scoring_queries(variants: Iterable[Variant]) -> list[Json]:
    """Queries whose scores add up to the weighted tf of the variants."""
    weights: dict[tuple[str, ...], float] = {}
    for variant in variants:
        for spelling in spellings(variant.name):
            weights[spelling.words] = max(variant.weight, weights.get(spelling.words, 0))
    ranked = sorted(weights.items(), key=lambda item: -item[1])
    # The similarity script runs once for each word of a phrase.
    return _grouped([_phrase(words, boost=weight / len(words), tie_breaker=0.5) for words, weight in ranked])


def matching_queries(names: Iterable[str], narrowed: Iterable[Narrowed] = ()) -> list[Json]:
    """Queries that together match every document with one of the names, in as few clauses as will do."""
    phrases = {spelling.words for name in names for spelling in spellings(name)}

    def has_shorter(words: tuple[str, ...]) -> bool:
        spans = ((start, end) for start in range(len(words)) for end in range(start + 1, len(words) + 1))
        return any(end - start < len(words) and words[start:end] in phrases for start, end in spans)

    needed = sorted(words for words in phrases if not has_shorter(words))
    plain = {words[0] for words in needed if len(words) == 1 and words[0].isascii() and len(words[0]) < 255}
    single = [_any_word(words) for words in batched(sorted(plain), 60_000)]
    queries = single + [_phrase(words) for words in needed if " ".join(words) not in plain]
    for name, beside, until in narrowed:
        either = [*during(None, until), *(_phrase((word,))[0] for word in beside)]
        for spelling in spellings(name):
            if spelling.words not in phrases and not has_shorter(spelling.words):
                phrase, clauses = _phrase(spelling.words)
                query = {"bool": {"must": phrase, "filter": {"bool": {"should": either}}}}
                queries.append((query, clauses + len(either) * len(FIELDS)))
    return _grouped(queries)


def during(since: int | None, until: int | None) -> list[Json]:
    bounds = {name: iso(time) for name, time in (("gte", since), ("lt", until)) if time is not None}
    return [{"range": {"@timestamp": bounds}}] if bounds else []


def _scan(collection: Collection, filters: list[Json], body: Json, size: int) -> Iterator[Json]:
    query = {"query": {"bool": {"filter": filters}}}
    return collection.engine.scan(collection.index("stream"), query | body, size)


def _places(collection: Collection, queries: list[Json], filters: list[Json]) -> Iterator[SortKey]:
    """Where the hits of the queries stand, in order and each once. No stored text is unpacked for it."""
    size = min(max(MERGED_KEYS // len(queries), 20), MAX_HITS)
    body = {"sort": IN_TIME_ORDER, "stored_fields": "_none_"}
    scans = [map(itemgetter("sort"), _scan(collection, [query, *filters], body, size)) for query in queries]
    return (place for place, _ in groupby(heapq.merge(*scans)))


def _fetched(collection: Collection, places: list[SortKey], filters: list[Json]) -> list[Candidate]:
    """Whole records are asked for: to leave a field out, the engine would parse each and write it anew."""
    first, last = places[0][0] // 1000, places[-1][0] // 1000
    wanted = [{"terms": {"id": [id for _, id in places]}}, *during(first, last + 1), *filters]
    found = (candidate_of(collection, hit) for hit in _scan(collection, wanted, {}, len(places) + 1))
    by_place = {(each.document.time, each.document.id): each for each in found}
    return [by_place[place] for place in sorted(by_place)]


def _cheaper_to_read_all(collection: Collection, queries: list[Json], filters: list[Json]) -> bool:
    """Every shard parses every query, which for thousands of names can cost more than reading what it holds."""
    if len(queries) < MANY_QUERIES:
        return False
    body = {"query": {"bool": {"filter": filters}}, "size": 0, "track_total_hits": True}
    answer = collection.engine.search(collection.index("stream"), body)
    shards = answer["_shards"]["total"] - answer["_shards"].get("skipped", 0)
    return answer["hits"]["total"]["value"] <= len(queries) * shards * DOCUMENTS_A_QUERY


def scan_queries(collection: Collection, queries: list[Json], filters: list[Json]) -> Iterator[Candidate]:
    """The documents that pass the filters and match one of the queries, each once, in order of time."""
    if not queries:
        return
    if _cheaper_to_read_all(collection, queries, filters):
        queries = [{"match_all": {}}]
    with ThreadPoolExecutor(PAGES_AHEAD) as pool:  # the engine fetches the next pages while one is worked on
        batches = batched(_places(collection, queries, filters), PAGE)
        for page in ahead((pool.submit(_fetched, collection, places, filters) for places in batches), PAGES_AHEAD):
            yield from page.result()


def scan_names(collection: Collection, names: Iterable[str], filters: Sequence[Json] = ()) -> Iterator[Candidate]:
    return scan_queries(collection, matching_queries(names), list(filters))


def find_candidates(
    collection: Collection, entities: Iterable[Entity], since: int | None = None, until: int | None = None
) -> Iterator[Candidate]:
    """The documents that the engine finds for any variant of the entities."""
    names = (variant.name for entity in entities for variant in Target(entity).variants)
    return scan_names(collection, names, during(since, until))
