"""Adding entities with everything that they need."""

from collections.abc import Iterable
from typing import Any

from ..indexer.store.collection import Collection
from ..retrieval.entities import add
from .triples import embed_entities


def add_entities(collection: Collection, titles: str | Iterable[str] = (), **options: Any) -> add.Added:
    """As `byname.retrieval.add_entities`, and with their vectors if the collection has a doc2vec model."""
    added = add.add_entities(collection, titles, **options)
    embed_entities(collection, added.entities)
    return added
