"""The judged streams, loaded into a collection, and the measures on them."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import orjson

from byname.indexer.formats.detect import read_documents
from byname.indexer.formats.runs import read_judgments
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import CENTRAL, RELEVANT, Document
from byname.indexer.store.collection import Collection
from byname.retrieval.documents import document_times
from byname.retrieval.entities.add import add_entities
from byname.retrieval.entities.store import tracked_entities
from byname.scoring.stream import Hit
from byname.scoring.stream.train import Labels, labels_of

from .data import DATA, load_news


class Truth(NamedTuple):
    labels: Labels
    times: dict[str, int]
    complete: bool  # whether a pair without a label is known not to be central

    def rating(self, hit: Hit) -> int | None:
        """None for a pair that the measures leave out."""
        rating = self.labels.get((hit.id, hit.entity), 0 if self.complete else None)
        return None if rating == RELEVANT and self.complete else rating

    def by_entity(self, hits: Iterable[Hit], chosen: Callable[[Hit], bool], since: int = 0) -> tuple[list, list]:
        """Each entity's recall and F1 for its central documents."""
        wanted = Counter(
            title for (id, title), rating in self.labels.items() if rating == CENTRAL and self.times.get(id, 0) >= since
        )
        given = [hit for hit in hits if hit.time >= since and chosen(hit) and self.rating(hit) is not None]
        counts = Counter(hit.entity for hit in given)
        right = Counter(hit.entity for hit in given if self.rating(hit) == CENTRAL)
        titles = sorted(wanted)
        return [right[each] / wanted[each] for each in titles], [
            2 * right[each] / (wanted[each] + counts[each]) for each in titles
        ]


def is_set_aside(title: str) -> bool:
    """A third of the entities, whose errors are never read. They are scored only to report."""
    return int(hashlib.sha256(title.encode()).hexdigest(), 16) % 3 == 0


def tagged_documents(name: str) -> list[Document]:
    return [each for each in read_documents(DATA / f"tagged/{name}/documents.jsonl.xz") if isinstance(each, Document)]


def descriptions(name: str) -> dict[str, str]:
    with open(DATA / f"tagged/{name}/entities.jsonl", "rb") as lines:
        return {row["title"]: row["description"] for row in map(orjson.loads, lines)}


def load_stream(collection: Collection, name: str) -> Truth:
    """`news`, or one of the tagged sets. Those have their entities by title and description, without their kinds."""
    if name == "news":
        load_news(collection)
    else:
        index_documents(collection, tagged_documents(name))
        for title, about in descriptions(name).items():
            add_entities(collection, title, about=about)
    judgments = read_judgments(DATA / (name if name == "news" else f"tagged/{name}") / "judgments.tsv")
    labels = labels_of(judgments, tracked_entities(collection, profiles=False))
    return Truth(labels, document_times(collection, {id for id, _ in labels}), name != "news")
