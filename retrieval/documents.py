"""Stream documents by id."""

from collections.abc import Iterable, Iterator

from ..indexer._util import batched
from ..indexer.engine.client import Json
from ..indexer.formats.times import from_iso
from ..indexer.loading.loads import Position
from ..indexer.loading.stream_store import document_of
from ..indexer.records import Document
from ..indexer.store.collection import Collection

TEXT_FIELDS = ["id", "@timestamp", "title", "body", "source", "url", "author"]


def _records(collection: Collection, ids: Iterable[str], fields: list[str]) -> Iterator[Json]:
    for batch in batched(ids, 5000):
        body = {"query": {"terms": {"id": batch}}, "_source": fields}
        yield from (hit["_source"] for hit in collection.engine.scan(collection.index("stream"), body, 10_000))


def find_document(collection: Collection, id: str) -> Document | None:
    return next(map(document_of, _records(collection, [id], TEXT_FIELDS)), None)


def document_times(collection: Collection, ids: Iterable[str]) -> dict[str, int]:
    """The time of each of these documents that the collection has."""
    return {record["id"]: from_iso(record["@timestamp"]) for record in _records(collection, ids, ["id", "@timestamp"])}


def revised_ids(collection: Collection, position: Position) -> Iterator[str]:
    """The documents that later loads have replaced."""
    query = {"bool": {"filter": [position.later(), {"term": {"revised": True}}]}}
    found = collection.engine.scan(collection.index("stream"), {"query": query, "_source": ["id"]}, 10_000)
    return (hit["_source"]["id"] for hit in found)


def document_versions(collection: Collection, ids: Iterable[str]) -> dict[str, tuple[int, int]]:
    """The time of each of these documents that the collection has, and the load that last wrote it."""
    records = _records(collection, ids, ["id", "@timestamp", "load"])
    return {record["id"]: (from_iso(record["@timestamp"]), record.get("load", 0)) for record in records}


def find_documents(collection: Collection, ids: Iterable[str]) -> Iterator[Document]:
    return map(document_of, _records(collection, ids, TEXT_FIELDS))
