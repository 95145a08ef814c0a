"""Inferring the vectors of what doc2vec was not trained on: tracked entities, sentences and stream documents."""

from collections.abc import Iterable, Iterator, Sequence

from ....indexer import progress
from ....indexer.engine.bulk import Bulk
from ....indexer.engine.client import Json
from ....indexer.records import Entity
from ....indexer.store.collection import Collection
from ....indexer.text.tokenizer import Words
from ....indexer.wikipedia.person_marks import unmarked
from ....retrieval.candidates import find_candidates
from ....retrieval.entities.store import entity_id, tracked_entities
from ....retrieval.persons import words_without_name
from ..choices import check_choice
from .space import Space, open_space, require_space

FILLS = ("sentences", "stream")
SENTENCE_EPOCHS = 30  # after only a few passes, all short texts point one way

Text = tuple[str, str, list[str]]  # a record's index and id, and its words


def embed_entities(collection: Collection, entities: Sequence[Entity]) -> int:
    """Store a vector for each tracked entity's profile, and count them. Without a doc2vec model there are none."""
    space = open_space(collection)
    if space is None:
        return 0
    with collection.writing():
        return _store(space, "entities", _profiles(collection, entities))


def fill_vectors(collection: Collection, fill: Sequence[str], everything: bool = False) -> dict[str, int]:
    """Give vectors to the "sentences" and "stream" documents that lack them, by the model that the collection has.

    Only those that a tracked entity needs, unless `everything`. Gives how many of each kind were filled.
    """
    check_choice("fill", fill, FILLS)
    with collection.writing("triples embed"):
        return fill_space(require_space(collection), fill, everything)


def fill_space(space: Space, fill: Sequence[str], everything: bool) -> dict[str, int]:
    entities = tracked_entities(space.collection)
    filled = {"entities": _store(space, "entities", _profiles(space.collection, entities))}
    for kind in dict.fromkeys(fill):
        space.collection.refresh(kind)
        texts = _sentences if kind == "sentences" else _documents
        filled[kind] = _store(space, kind, texts(space, None if everything else entities))
    return filled


def _store(space: Space, kind: str, texts: Iterable[Text]) -> int:
    engine = space.collection.engine
    with Bulk(engine) as bulk, progress.task(f"Vectors for {kind}") as advance:
        for index, id, words in texts:
            epochs = SENTENCE_EPOCHS if kind == "sentences" else 0
            if words and (vector := space.model.infer(words, epochs)) is not None:
                bulk.update(index, id, {"vector": engine.pack(vector), "training": space.training})
            advance(1)
    space.collection.refresh(kind)
    return bulk.sent


def _profiles(collection: Collection, entities: Sequence[Entity]) -> Iterator[Text]:
    index = collection.index("entities")
    for entity in entities:
        yield index, entity_id(entity.title), words_without_name(entity.title, entity.profile)


def _unfilled(space: Space, kind: str, filters: list[Json], fields: list[str] | bool) -> Iterator[Json]:
    query = {"bool": {"filter": filters, "must_not": {"term": {"training": space.training}}}}
    return space.collection.engine.scan(space.collection.index(kind), {"query": query, "_source": fields}, 500)


def _sentences(space: Space, entities: Sequence[Entity] | None) -> Iterator[Text]:
    filters = [] if entities is None else [{"terms": {"persons": [entity.title for entity in entities]}}]
    for hit in _unfilled(space, "sentences", filters, ["text"]):
        yield hit["_index"], hit["_id"], Words(unmarked(hit["_source"]["text"])).words


def _documents(space: Space, entities: Sequence[Entity] | None) -> Iterator[Text]:
    for filters in [[]] if entities is None else _candidate_filters(space.collection, entities):
        for hit in _unfilled(space, "stream", filters, ["title", "body"]):
            record = hit["_source"]
            yield hit["_index"], hit["_id"], Words(f"{record.get('title', '')}\n{record.get('body', '')}").words


def _candidate_filters(collection: Collection, entities: Sequence[Entity]) -> Iterator[list[Json]]:
    keys = list({candidate.key: None for candidate in find_candidates(collection, entities)}) if entities else []
    return ([{"ids": {"values": keys[start : start + 5000]}}] for start in range(0, len(keys), 5000))
