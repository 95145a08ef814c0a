"""A first `stream watch --once` of real articles for many persons, beside bulk loading and the percolator."""

import re
from collections.abc import Iterator
from pathlib import Path

import orjson

from byname.indexer._util import batched
from byname.indexer.engine.bulk import Bulk
from byname.indexer.engine.client import MAX_HITS
from byname.indexer.formats.times import iso
from byname.indexer.records import NEUTRAL
from byname.indexer.store.collection import Collection
from byname.retrieval.entities.add import add_entities
from byname.scoring.stream import read_hits

from . import baselines
from .corpus import dump_and_persons
from .data import WORK, scratch_collection
from .streams import tagged_documents
from .tables import Figure, Table, count
from .timing import byname, compared, megabytes, ratios, scaled, settle, timed

AT_ONCE, POLLED = 200, 20


def articles(scale: float) -> list[bytes]:
    """The full articles of both tagged months, as lines of JSON."""
    every = sorted([*tagged_documents("articles"), *tagged_documents("wide")], key=lambda each: each.time)
    rows = (each._asdict() | {"time": iso(each.time)} for each in every[: scaled(len(every), min(scale, 1))])
    return [orjson.dumps(row) + b"\n" for row in rows]


def register(collection: Collection, names: list[str]) -> str:
    """An index of one phrase query for each full name. The caller deletes it."""
    index = f"percolator.{collection.name}"
    fields = {"query": {"type": "percolator"}, "text": {"type": "text"}}
    collection.engine.request("DELETE", f"/{index}", ignore_unavailable=True)
    collection.engine.request("PUT", f"/{index}", {"mappings": {"properties": fields}})
    with Bulk(collection.engine) as bulk:
        for number, name in enumerate(names):
            bulk.index(index, str(number), {"query": {"match_phrase": {"text": name}}})
    collection.engine.request("POST", f"/{index}/_refresh")
    return index


def load_and_percolate(collection: Collection, index: str, lines: list[bytes]) -> int:
    """What a user would write. It gives the number of (document, name) matches, and neither scores nor stores them."""
    (client, helpers), rows, matches = baselines.stock_client(collection), list(map(orjson.loads, lines)), 0
    helpers.bulk(client, ({"_index": f"{index}.stream", "_id": row["id"], "_source": row} for row in rows))
    client.indices.refresh(index=f"{index}.stream")
    for batch in batched(rows, AT_ONCE):
        texts = [{"text": f"{row['title']}\n\n{row['body']}"} for row in batch]
        body = {"query": {"percolate": {"field": "query", "documents": texts}}, "size": MAX_HITS, "_source": False}
        found = collection.engine.search(index, body)["hits"]["hits"]
        matches += sum(len(hit["fields"]["_percolator_document_slot"]) for hit in found)
    return matches


def _baseline_seconds(collection: Collection, names: list[str], *parts: list[bytes]) -> list[float]:
    index = register(collection, names)
    try:
        load_and_percolate(collection, index, parts[0][: len(parts[0]) // 5])  # warms the engine up
        collection.engine.request("DELETE", f"/{index}.stream")
        return [timed(load_and_percolate, collection, index, part) for part in parts]
    finally:
        collection.engine.request("DELETE", f"/{index},{index}.stream", ignore_unavailable=True)


def watch(scale: float) -> Iterator[Table]:
    """The first watch of a collection also has to learn about every person."""
    dump, persons = dump_and_persons()
    persons, lines = persons[: scaled(len(persons), scale)], articles(scale)
    names, path = [re.sub(r" \(.*", "", title) for title in persons], Path(WORK / "articles.jsonl")
    first, later = lines[:-POLLED], lines[-POLLED:]
    with scratch_collection("watch") as collection:
        add_entities(collection, persons, dump=dump)
        theirs = _baseline_seconds(collection, names, first, later)
        path.write_bytes(b"".join(first))
        ours = byname(collection, "stream", "watch", path, "--once")
        path.write_bytes(b"".join(lines))
        poll = byname(collection, "stream", "watch", path, "--once")
        settle(collection)
        run = byname(collection, "stream", "run")
        fetch = timed(baselines.fetch_candidates, collection, [[name, name.split()[-1]] for name in names])
        hits = list(read_hits(collection, least=NEUTRAL))
    tracked, size = f"{len(persons):,} persons", f"{len(first):,} articles"
    beside = "stock bulk loading and the percolator, which only matches full names"
    yield ratios(
        compared(f"A first `stream watch --once`, {tracked}", size, beside, ours.seconds, theirs[0]),
        compared("The next, as a command", f"{POLLED} more", "the same, in a running program", poll.seconds, theirs[1]),
        compared(f"`stream run`, {tracked}", size, "only fetching its candidates", run.seconds, fetch),
    )
    one_word = sum(all(len(each.split()) == 1 for each in hit.mentions) for hit in hits) / len(hits)
    headings = "Job", "Input", "Hits", "Share by one-word mentions alone", "Peak memory of all its processes (MB)"
    row = f"A first watch, {tracked}", size, count(len(hits)), Figure(one_word), megabytes(ours.megabytes)
    yield Table("watch-memory", headings, [row])
