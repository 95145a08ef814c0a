"""`stream watch --once` over new documents with many persons tracked, beside the engine's percolator."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import orjson

from byname.indexer._util import batched
from byname.indexer.engine.bulk import Bulk
from byname.indexer.engine.client import MAX_HITS
from byname.indexer.formats.times import iso
from byname.indexer.store.collection import Collection
from byname.indexer.wikipedia.person_marks import unmarked
from byname.retrieval.entities.add import add_entities

from .corpus import START, dump_and_persons
from .data import WORK, scratch_collection, wiki_sentences
from .tables import Table, count
from .timing import byname, compared, megabytes, ratios, scaled, settle, timed

DOCUMENTS, SENTENCES, AT_ONCE = 10_000, 15, 200


def new_documents(total: int) -> Path:
    """Runs of Wikipedia sentences, a minute apart."""
    path = WORK / f"new-{total}.jsonl"
    if not path.exists():
        sentences = [re.sub(r" (?=[,.;:)]|'s )", "", unmarked(sentence)) for _, sentence in wiki_sentences()]
        starts = random.Random(0).sample(range(0, len(sentences) - SENTENCES, SENTENCES), total)
        rows = (
            {"id": f"new-{number}", "time": iso(START + 60 * number), "body": " ".join(sentences[at : at + SENTENCES])}
            for number, at in enumerate(starts)
        )
        path.write_bytes(b"".join(orjson.dumps(row) + b"\n" for row in rows))
    return path


def register(collection: Collection, names: list[str]) -> str:
    """An index of one phrase query for each full name. The caller deletes it."""
    index = f"percolator.{collection.name}"
    fields = {"query": {"type": "percolator"}, "body": {"type": "text"}}
    collection.engine.request("DELETE", f"/{index}", ignore_unavailable=True)
    collection.engine.request("PUT", f"/{index}", {"mappings": {"properties": fields}})
    with Bulk(collection.engine) as bulk:
        for number, name in enumerate(names):
            bulk.index(index, str(number), {"query": {"match_phrase": {"body": name}}})
    collection.engine.request("POST", f"/{index}/_refresh")
    return index


def percolate(collection: Collection, index: str, rows: list[bytes]) -> int:
    """The number of (document, name) matches. Nothing is stored, scored or told apart."""
    matches = 0
    for lines in batched(rows, AT_ONCE):
        query = {"percolate": {"field": "query", "documents": [{"body": orjson.loads(line)["body"]} for line in lines]}}
        found = collection.engine.search(index, {"query": query, "size": MAX_HITS, "_source": False})["hits"]["hits"]
        matches += sum(len(hit["fields"]["_percolator_document_slot"]) for hit in found)
    return matches


def watch(scale: float) -> Iterator[Table]:
    """The first watch of a collection, so that it also has to learn about every person."""
    dump, persons = dump_and_persons()
    persons, total = persons[: scaled(len(persons), scale)], scaled(DOCUMENTS, scale)
    path = new_documents(total)
    rows = path.read_bytes().splitlines()
    with scratch_collection("watch") as collection:
        add_entities(collection, persons, dump=dump)
        index = register(collection, [re.sub(r" \(.*", "", title) for title in persons])
        try:
            percolate(collection, index, rows[: total // 5])  # warms the engine up
            settle(collection)
            theirs = timed(percolate, collection, index, rows)
        finally:
            collection.engine.request("DELETE", f"/{index}")
        ours = byname(collection, "stream", "watch", path, "--once")
        hits = collection.engine.count(collection.index("hits"))
    job, size = f"`stream watch --once`, {len(persons):,} persons", f"{total:,} new documents"
    yield ratios(compared(job, size, "the engine's percolator, which only matches full names", ours.seconds, theirs))
    headings = "Job", "Input", "Hits stored", "Peak memory of all its processes (MB)"
    yield Table("watch-memory", headings, [(job, size, count(hits), megabytes(ours.megabytes))])
