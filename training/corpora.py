"""The openly licensed texts that the shipped stream models learn from, each with the entities that it names."""

import lzma
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import orjson

from benchmarks.data import DATA
from byname.indexer.formats.times import parse_time
from byname.indexer.formats.topics import topic_of
from byname.indexer.records import Document
from byname.indexer.wikipedia.dumps import Dump
from byname.indexer.wikipedia.wikitext import WikiArticle, is_disambiguation, parse_article

# The pages that come with the Reuters benchmark are Wikipedia's own.
DUMPS = "wikinews/wikipedia", "news/wikipedia", "dumps/enwiki-2013", "dumps/enwiki-2014", "dumps/enwiki-2016"


class Labelled(NamedTuple):
    document: Document
    ratings: dict[str, int]  # by title


def _labelled(folder: str, judgments: str) -> Iterator[tuple[dict, Labelled]]:
    ratings = defaultdict(dict)
    for line in (DATA / folder / judgments).read_text().splitlines():
        id, name, rating, *_ = line.split("\t")
        if any(map(str.isalnum, name)):
            ratings[id][topic_of(name).title] = int(rating)
    for row in map(orjson.loads, lzma.decompress((DATA / folder / "documents.jsonl.xz").read_bytes()).splitlines()):
        document = Document(row["id"], parse_time(row["time"]), row["title"], row["body"], row["source"])
        yield row, Labelled(document, ratings[row["id"]])


def wikinews() -> list[Labelled]:
    return [each for _, each in _labelled("wikinews", "judgments-all-entities.tsv")]


def gum() -> list[Labelled]:
    """The genres whose texts may be used at work."""
    every = _labelled("salience", "judgments.tsv")
    return [each for row, each in every if row["licence"].startswith("CC-BY") and "NC" not in row["licence"]]


@cache
def wikipedia() -> dict[str, WikiArticle]:
    pages = {page.title: page for name in DUMPS for page in Dump(DATA / f"{name}.xml.bz2")}
    articles = (page for page in pages.values() if not page.redirect and not is_disambiguation(page.wikitext))
    return {page.title: parse_article(page.wikitext) for page in articles}
