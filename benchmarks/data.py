"""Where the benchmarks find their data, and put their scratch files."""

import lzma
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson

from byname.indexer.formats.times import parse_time
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document, Entity
from byname.indexer.store.collection import Collection
from byname.retrieval.entities.add import add_entities

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("BYNAME_DATA", ROOT.parent / "shared" / "data"))
WORK = ROOT / ".bench"
WORK.mkdir(exist_ok=True)


def news_split() -> int:
    return parse_time((DATA / "news/split.txt").read_text())


def news_documents(until: int | None = None) -> list[Document]:
    with lzma.open(DATA / "news/documents.jsonl.xz") as lines:
        rows = [orjson.loads(line) for line in lines]
    documents = [Document(row["id"], parse_time(row["time"]), row["title"], row["body"], row["source"]) for row in rows]
    return [document for document in documents if until is None or document.time < until]


def load_news(collection: Collection, until: int | None = None) -> list[Entity]:
    index_documents(collection, [each for each in news_documents(until) if each.title or each.body])
    return add_entities(collection, topics=DATA / "news/topics.txt", dump=DATA / "news/wikipedia.xml.bz2").entities


def wiki_sentences() -> Iterator[tuple[str, str]]:
    """Each marked sentence, after the title of its article."""
    with (
        lzma.open(DATA / "triples/wiki-sentences.xz", "rt") as lines,
        lzma.open(DATA / "triples/wiki-sentences.origin.xz", "rt") as origins,
    ):
        for line, origin in zip(lines, origins, strict=True):
            yield origin.rstrip("\n").split("\t")[1], line.rstrip("\n")


@contextmanager
def scratch_collection(name: str, **settings: object) -> Iterator[Collection]:
    collection = Collection(f"bench-{name}", **settings)
    collection.drop()
    try:
        yield collection
    finally:
        collection.drop()
