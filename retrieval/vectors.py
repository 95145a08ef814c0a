"""Questions to the stored vectors. Each names one training, so vectors of two trainings are never compared."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..indexer._util import batched
from ..indexer.engine.client import MAX_HITS, Json, Vector, cosine_of
from ..indexer.store.collection import Collection, key_id

Value = tuple[str, str]  # a relation and one of its values

_QUERIES_AT_ONCE = 20
_LEAST_COSINE = 0.15  # random directions in 200 dimensions stay below it 49 times in 50
_TITLES_ONLY = {"_source": False, "stored_fields": "_none_", "docvalue_fields": ["title"]}


class Neighbour(NamedTuple):
    person: str
    cosine: float


def person_id(training: str, person: str) -> str:
    return key_id("person", training, person)


def centroids(collection: Collection, training: str) -> dict[Value, Vector]:
    hits = collection.engine.scan(collection.index("values"), {"query": {"term": {"training": training}}})
    records = (hit["_source"] for hit in hits)
    return {(record["relation"], record["value"]): collection.engine.unpack(record["vector"]) for record in records}


def person_vectors(collection: Collection, training: str, persons: Sequence[str]) -> dict[str, Vector]:
    """The vectors of those of the persons who have one."""
    vectors = {}
    for start in range(0, len(persons), 2000):
        records = collection.get("entities", [person_id(training, person) for person in persons[start : start + 2000]])
        vectors |= {record["title"]: collection.engine.unpack(record["vector"]) for record in records.values()}
    return vectors


def person_filters(training: str, persons: Sequence[str] | None = None) -> list[Json]:
    filters: list[Json] = [{"term": {"kind": "person"}}, {"term": {"training": training}}]
    return filters if persons is None else [*filters, {"terms": {"title": persons}}]


def _neighbours(answer: Json) -> list[Neighbour]:
    return [Neighbour(hit["fields"]["title"][0], cosine_of(hit)) for hit in answer["hits"]["hits"]]


def cosines(
    collection: Collection, training: str, vectors: Mapping[Value, Vector], persons: Mapping[Value, Sequence[str]]
) -> Iterator[tuple[Value, Neighbour]]:
    """The cosine of each value's vector with each of its persons who has one: an exact kNN query for each batch."""
    engine = collection.engine
    batches = (
        (value, names[start : start + MAX_HITS])
        for value, names in persons.items()
        if value in vectors
        for start in range(0, len(names), MAX_HITS)
    )
    for some in batched(batches, _QUERIES_AT_ONCE):
        bodies = [
            engine.nearest(vectors[value], person_filters(training, names), len(names)) | _TITLES_ONLY
            for value, names in some
        ]
        for (value, _), answer in zip(some, engine.search_many(collection.index("entities"), bodies), strict=True):
            yield from ((value, neighbour) for neighbour in _neighbours(answer))


def nearest_persons(collection: Collection, training: str, vector: Vector, limit: int) -> list[Neighbour]:
    body = collection.engine.nearest(vector, person_filters(training), limit) | _TITLES_ONLY
    return _neighbours(collection.engine.search(collection.index("entities"), body))


def nearest_sentences(collection: Collection, training: str, vector: Vector, person: str, limit: int) -> list[str]:
    """The person's sentences that are nearest to the vector, of those that have one and lean its way."""
    filters = [{"term": {"persons": person}}, {"term": {"training": training}}]
    body = collection.engine.nearest(vector, filters, limit) | {"_source": ["text"]}
    hits = collection.engine.search(collection.index("sentences"), body)["hits"]["hits"]
    return [hit["_source"]["text"] for hit in hits if cosine_of(hit) > _LEAST_COSINE]
