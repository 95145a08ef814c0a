"""What a competent user would write in Byname's place, with the same files, analyser and engine."""

import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from byname.indexer.engine.bulk import IN_FLIGHT, Bulk
from byname.indexer.engine.client import Json
from byname.indexer.engine.mappings import TUNING, definition
from byname.indexer.formats.kba_chunks import read_chunk
from byname.indexer.loading.stream import index_stream
from byname.indexer.loading.stream_store import stored_form
from byname.indexer.records import Document
from byname.indexer.store.collection import Collection

from .data import scratch_collection


def stock_client(collection: Collection) -> tuple[Any, Any]:
    """The engine's own client, and its `helpers`."""
    address = collection.engine.address
    if collection.engine.name == "OpenSearch":
        from opensearchpy import OpenSearch, helpers

        return OpenSearch(address.urls, headers=address.headers, timeout=600), helpers
    from elasticsearch import Elasticsearch, helpers

    return Elasticsearch(address.urls, headers=address.headers, request_timeout=600), helpers


def documents_in(folders: list[Path]) -> Iterator[Document]:
    """Every baseline gets Byname's chunk reader, which is faster than Thrift's generated classes."""
    return (
        item
        for folder in folders
        for path in sorted(folder.iterdir())
        for item in read_chunk(path)
        if isinstance(item, Document)
    )


def _actions(index: str, folders: list[Path]) -> Iterator[Json]:
    return ({"_index": index, "_id": each.id, "_source": stored_form(each)} for each in documents_in(folders))


def stock_load(collection: Collection, folders: list[Path], hourly: bool) -> None:
    """`helpers.bulk` into one index or one an hour, with our fields and analyser and the engine's default settings."""
    client, helpers = stock_client(collection)
    body = definition("stream", collection.engine, shards=1, replicas=0)
    for name in TUNING:
        del body["settings"]["index"][name]
    for share in [[folder] for folder in folders] if hourly else [folders]:
        index = f"{collection.prefix}stream-{share[0].name}"
        client.indices.create(index=index, body=body)
        helpers.bulk(client, _actions(index, share))
    client.indices.refresh(index=collection.index("stream"))


def parallel_load(collection: Collection, folders: list[Path]) -> None:
    """`helpers.parallel_bulk` into one index, with all our index settings."""
    client, helpers = stock_client(collection)
    index = f"{collection.prefix}stream-{folders[0].name}"
    client.indices.create(index=index, body=definition("stream", collection.engine, shards=1, replicas=0))
    deque(helpers.parallel_bulk(client, _actions(index, folders)), maxlen=0)
    client.indices.refresh(index=index)


def replay_seconds(folders: list[Path]) -> float:
    """The engine's limit: the very bodies that a load sends, made beforehand."""
    bodies: list[bytes] = []
    send = Bulk._send

    def keep(bulk: Bulk, items: list[bytes]) -> list[Json]:
        if b"stream-" not in items[0].partition(b"\n")[0]:  # the ledger
            return send(bulk, items)
        bodies.append(b"".join(items))
        return []

    with scratch_collection("replay") as collection:
        with patch.object(Bulk, "_send", keep):
            index_stream(collection, folders)
        post = partial(collection.engine.request, "POST", "/_bulk", filter_path="errors")
        start = time.perf_counter()
        with ThreadPoolExecutor(IN_FLIGHT) as pool:
            if any(answer["errors"] for answer in pool.map(post, bodies)):
                raise RuntimeError("the engine refused part of the replay")
        collection.refresh("stream")
        return time.perf_counter() - start


def phrase_query(names: list[str]) -> Json:
    return {
        "bool": {
            "should": [
                {"multi_match": {"query": name, "type": "phrase", "fields": ["title", "body"]}} for name in names
            ]
        }
    }


def query_each_hour(collection: Collection, names: list[list[str]]) -> int:
    """The paper's retrieval, on its hourly indices. Gives the number of distinct documents."""
    client, _ = stock_client(collection)
    found = set()
    for index in collection.indices():
        for own in names:
            found.update(
                hit["_id"]
                for hit in client.search(index=index, body={"query": phrase_query(own), "size": 10_000})["hits"]["hits"]
            )
    return len(found)


def fetch_candidates(collection: Collection, names: list[list[str]]) -> int:
    """Only fetching: `helpers.scan`, with as many entities in a query as will fit, so that few documents come twice."""
    client, helpers = stock_client(collection)
    flat = sorted({name for own in names for name in own})
    queries = (
        {"query": {"bool": {"filter": phrase_query(flat[start : start + 500])}}} for start in range(0, len(flat), 500)
    )
    return len(
        {hit["_id"] for query in queries for hit in helpers.scan(client, query, index=collection.index("stream"))}
    )


def terrier_index(folders: list[Path]) -> None:
    """With positions and, as phrases need, no stemming and no stop list. Unlike Byname, it does not keep the text."""
    import pyterrier

    pyterrier.java.set_memory_limit(4096)
    with tempfile.TemporaryDirectory() as folder:
        indexer = pyterrier.IterDictIndexer(
            folder, meta={"docno": 44}, blocks=True, stemmer=None, stopwords=None, threads=2
        )
        indexer.index({"docno": each.id, "text": f"{each.title}\n{each.body}"} for each in documents_in(folders))


def gensim_pass(dump: Path) -> None:
    import bz2

    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    with bz2.open(dump) as stream:
        for _, text, _ in extract_pages(stream, ("0",)):
            filter_wiki(text)


if __name__ == "__main__":  # Terrier's JVM needs a process of its own
    terrier_index([Path(folder) for folder in sys.argv[1:]])
