"""Bringing what is known of entities up to date."""

from collections.abc import Iterable

from ...indexer.formats.files import PathLike
from ...indexer.store.collection import Collection
from ...retrieval.entities import refresh
from ..triples import embed_entities


def refresh_entities(
    collection: Collection, names: str | Iterable[str] = (), *, dump: PathLike | None = None
) -> refresh.Refreshed:
    """Read the named entities' pages again, or everyone's. Edits are kept, and changed pages get new vectors."""
    refreshed = refresh.refresh_entities(collection, names, dump=dump)
    embed_entities(collection, refreshed.changed)
    return refreshed
