"""The stream's indices: a document's record, which index takes it, and the loader's look-ups."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from .._util import batched
from ..engine.bulk import Bulk
from ..engine.client import Json
from ..formats.times import UNDATED, from_iso, hour_name, iso
from ..records import Document
from ..store.collection import Collection, key_id
from ..text.tokenizer import folded_form
from .revisions import StoredDocument, given_id, item_key

BIG_MONTH = 10_000  # documents; a month gets an index of its own when it has so many
SHARED = "shared"  # in place of the month, for the index that takes all other documents
TOMBSTONE_DIGITS = 16  # of each key

_READ = {"excludes": ["vector", "folded"]}
_FORMAT_1 = {"bool": {"must_not": {"exists": {"field": "load"}}}}


def document_key(id: str) -> str:
    """A document's `_id`: its own id, unless that is longer than the engine allows."""
    return id if len(id.encode()) <= 512 else key_id(id)


def stored_form(document: Document) -> Json:
    time, title, body = document.time, document.title, document.body
    record = {"id": document.id, "@timestamp": iso(time), "hour": hour_name(time)}
    record |= {"source": document.source, "url": document.url, "title": title, "body": body}
    if document.author:
        record["author"] = document.author
    if folded := folded_form(title, body):
        record["folded"] = folded
    return record


def document_of(record: Json) -> Document:
    texts = {field: record.get(field, "") for field in ("title", "body", "source", "url", "author")}
    return Document(record["id"], from_iso(record["@timestamp"]), **texts)


def stored_of(hit: Json) -> StoredDocument:
    get = hit["_source"].get
    known = get("origin"), get("load", 0), get("revised", False), get("keys", [])
    return StoredDocument(document_of(hit["_source"]), hit["_index"], *known)


def write_tombstone(collection: Collection, bulk: Bulk, document: Document, keys: Iterable[str]) -> None:
    """Keep a pruned document's keys. The loader knows it by those of its text, and never by an id or a link alone."""
    own = item_key(document._replace(id=given_id(document.id)))
    short = sorted({key[:TOMBSTONE_DIGITS] for key in (own, *keys)})
    bulk.index(collection.create("tombstones"), key_id(*short)[:TOMBSTONE_DIGITS], {"keys": short})


class StreamStore:
    """The stream as one loader finds it when it has its first record."""

    def __init__(self, collection: Collection) -> None:
        self.collection, self.engine, self.everywhere = collection, collection.engine, collection.index("stream")
        start = self.everywhere.removesuffix("*")
        present = collection.indices()
        self.indices = {index.removeprefix(start) for index in present if index.startswith(start)}
        self.was_pruned = collection.index("tombstones") in present
        self.was_empty = not self.indices
        self._in_shared: dict[str, int] = {}  # by month, before this loader
        self._added: Counter[str] = Counter()
        if self.indices:
            collection.refresh("stream")  # a load that was killed has not
        if self.was_pruned:
            collection.refresh("tombstones")

    def count_months(self, months: Iterable[str]) -> None:
        """Learn how many documents of these months the shared index has."""
        unknown = sorted(set(months) - self._in_shared.keys())
        self._in_shared |= dict.fromkeys(unknown, 0)
        for batch in batched(unknown if not self.was_empty else [], 100):
            each = {"filters": {"filters": {month: {"prefix": {"hour": month}} for month in batch}}}
            answer = self.engine.search(self.everywhere.replace("*", SHARED), {"size": 0, "aggs": {"months": each}})
            for month, bucket in answer.get("aggregations", {}).get("months", {}).get("buckets", {}).items():
                self._in_shared[month] = bucket["doc_count"]

    def is_divided(self, month: str) -> bool:
        """Whether an earlier load put documents of the month elsewhere than new ones will go."""
        return self._in_shared[month] > 0

    def index_for(self, month: str) -> str:
        """Where a new document goes. It stays there, even if a revision moves its date."""
        if month not in self.indices:
            self._added[month] += 1
            if self._in_shared.get(month, 0) + self._added[month] <= BIG_MONTH:
                month = SHARED
            self.indices.add(month)
        return self.collection.create("stream", month)

    def by_ids(self, ids: Iterable[str]) -> Iterator[StoredDocument]:
        for batch in batched(ids, 5000):
            yield from self._matching({"ids": {"values": list(map(document_key, batch))}})

    def by_keys(self, keys: Iterable[str]) -> Iterator[StoredDocument]:
        for batch in batched(keys, 20_000):
            yield from self._matching({"terms": {"keys": batch}})

    def known_keys(self, keys: Iterable[str]) -> set[str]:
        """The keys of the documents that bear one of these, and those of these that a pruned document bore."""
        keys = set(keys)
        return self._keys_in(self.everywhere, keys) | self.pruned_keys(keys)

    def pruned_keys(self, keys: Iterable[str]) -> set[str]:
        """Those that a pruned document bore."""
        if not self.was_pruned:
            return set()
        asked = {key[:TOMBSTONE_DIGITS]: key for key in keys}
        return {asked[short] for short in self._keys_in(self.collection.index("tombstones"), asked) if short in asked}

    def _keys_in(self, index: str, keys: Iterable[str]) -> set[str]:
        bodies = ({"query": {"terms": {"keys": batch}}, "_source": ["keys"]} for batch in batched(keys, 20_000))
        found = (hit for body in bodies for hit in self.engine.scan(index, body, 10_000))
        return {key for hit in found for key in hit["_source"]["keys"]}

    def _matching(self, query: Json) -> Iterator[StoredDocument]:
        body = {"query": {"bool": {"filter": query}}, "_source": _READ}
        return map(stored_of, self.engine.scan(self.everywhere, body, 10_000))

    @cached_property
    def end_of_format_1(self) -> int | None:
        """The time of the last document that no load of format 2 has written, if there is one."""
        if self.was_empty:
            return None
        body = {"query": _FORMAT_1, "size": 1, "sort": [{"@timestamp": "desc"}], "_source": ["@timestamp"]}
        hits = self.engine.search(self.everywhere, body)["hits"]["hits"]
        return from_iso(hits[0]["_source"]["@timestamp"]) if hits else None

    def read_otherwise(self, documents: list[tuple[Document, str | None]]) -> Iterator[list[StoredDocument]]:
        """For each document, the nearest in time and words among those of format 1, and of the given origin."""

        def query(document: Document, origin: str | None) -> Json:
            field, text = ("title", document.title) if document.title else ("body", document.body)
            near: list[Json] = [{"match": {field: {"query": text[:200], "minimum_should_match": "60%"}}}]
            if document.time != UNDATED:
                near.append({"constant_score": {"filter": {"term": {"@timestamp": iso(document.time)}}}})
            among = {"bool": {"should": [_FORMAT_1, {"term": {"origin": origin}}]}} if origin else _FORMAT_1
            found = {"bool": {"filter": among, "should": near, "minimum_should_match": 1}}
            return {"query": found, "size": 10, "_source": _READ, "track_total_hits": False}

        for batch in batched(documents, 100):
            for answer in self.engine.search_many(self.everywhere, [query(*each) for each in batch]):
                yield list(map(stored_of, answer["hits"]["hits"]))

    def doubles(self, ids: Iterable[str]) -> Iterator[StoredDocument]:
        """Where two loaders gave one id to two indices, every copy but the first."""
        for batch in batched(ids, 2000):
            body = {"query": {"ids": {"values": list(map(document_key, batch))}}, "_source": False}
            counts = Counter(hit["_id"] for hit in self.engine.scan(self.everywhere, body, 10_000))
            copies = self.by_ids(key for key, count in counts.items() if count > 1)
            kept: set[str] = set()
            for stored in sorted(copies, key=lambda stored: (stored.load, stored.index)):
                if stored.document.id in kept:
                    yield stored
                kept.add(stored.document.id)
