"""What a user's corrections do to the days after them."""

import random
from collections.abc import Iterator

from byname.indexer.formats.times import HOUR
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import CENTRAL, GARBAGE, NEUTRAL, Document
from byname.indexer.store.collection import Collection
from byname.retrieval.entities.add import add_entities
from byname.retrieval.entities.store import editing
from byname.scoring.stream import Hit, judge_hit, read_hits, reset_model, run_stream, train_stream

from .streams import Truth, descriptions, tagged_documents

KINDS = {
    "False alarms, rated neutral": NEUTRAL,
    "False alarms, rated garbage": GARBAGE,
    "Misses, rated central": CENTRAL,
}
COUNTS = (5, 100)
# Made-up namesakes: in these sets, another entity's names are replaced by those of the one that is tracked.
MERGED = [
    ("articles", "Elon Musk", {"Donald Trump": "Elon Musk", "Trump": "Musk"}),
    ("articles", "Wes Streeting", {"Vladimir Putin": "Wes Streeting", "Putin": "Streeting"}),
    ("articles", "Apple Inc.", {"Liverpool": "Apple"}),
    ("articles", "Mexico", {"India": "Mexico"}),
    ("teasers", "Ukraine", {"China": "Ukraine"}),
    ("teasers", "Google", {"Hamas": "Google"}),
]


def is_central(hit: Hit) -> bool:
    return hit.rating == CENTRAL


def later_f1(collection: Collection, truth: Truth) -> Iterator[tuple[str, int, list[float], list[float]]]:
    """Entities' F1 in the stream's second half, with and without each kind and number of corrections in its first."""
    hits = list(read_hits(collection))
    middle = hits[len(hits) // 2].time
    before = truth.by_entity(hits, is_central, middle)[1]
    earlier = [hit for hit in hits if hit.time < middle and truth.rating(hit) is not None]
    for kind, rating in KINDS.items():
        errors = [hit for hit in earlier if is_central(hit) != (truth.rating(hit) == CENTRAL) == (rating == CENTRAL)]
        random.Random(0).shuffle(errors)
        done = 0
        for count in sorted({min(count, len(errors)) for count in COUNTS} - {0}):
            for hit in errors[done:count]:
                judge_hit(collection, hit.id, hit.entity, rating)
            done = count
            train_stream(collection)
            run_stream(collection, since=middle)
            yield kind, count, truth.by_entity(read_hits(collection, since=middle), is_central, middle)[1], before
        with editing(collection):
            collection.delete("corrections", {"match_all": {}})
        reset_model(collection)


def identity_errors(collection: Collection, name: str, title: str, renamed: dict[str, str]) -> tuple[int, int]:
    """The errors of identity that follow the first twenty: as they were, and once those twenty are corrected."""
    (other, own), documents, right = list(renamed.items())[-1], list[Document](), set[str]()
    for document in tagged_documents(name):
        text = f"{document.title} {document.body}"
        if (own in text) != (other in text):
            right |= {document.id} if own in text else set()
            for old, new in renamed.items():
                document = document._replace(
                    title=document.title.replace(old, new), body=document.body.replace(old, new)
                )
            documents.append(document)
    index_documents(collection, documents)
    add_entities(collection, title, about=descriptions(name)[title])

    def errors(since: int = 0) -> list[Document]:
        run_stream(collection)
        found = {hit.id for hit in read_hits(collection, least=NEUTRAL)}
        return [each for each in documents if each.time >= since and (each.id in found) != (each.id in right)]

    before = sorted(errors(), key=lambda each: each.time)
    for document in before[:20]:
        judge_hit(collection, document.id, title, CENTRAL if document.id in right else GARBAGE)
    later = (before[19].time // HOUR + 1) * HOUR
    return sum(each.time >= later for each in before), len(errors(later))
