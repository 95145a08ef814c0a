"""Adding and refreshing entities, with the vectors that they need."""

from collections.abc import Iterable
from typing import Any

from ..indexer.formats.files import PathLike
from ..indexer.store.collection import Collection
from ..retrieval.entities import add, refresh
from .triples import embed_entities


def add_entities(collection: Collection, titles: str | Iterable[str] = (), **options: Any) -> add.Added:
    """As `byname.retrieval.add_entities`, and with their vectors if the collection has a doc2vec model."""
    added = add.add_entities(collection, titles, **options)
    embed_entities(collection, added.entities)
    return added


def refresh_entities(
    collection: Collection, names: str | Iterable[str] = (), *, dump: PathLike | None = None
) -> refresh.Refreshed:
    """Read the named entities' pages again, or everyone's. Edits are kept, and changed pages get new vectors."""
    refreshed = refresh.refresh_entities(collection, names, dump=dump)
    embed_entities(collection, refreshed.changed)
    return refreshed
