"""A user's edit of an entity, which must know what the stream has taught it."""

from collections.abc import Iterable
from dataclasses import replace

from ...indexer.records import Entity
from ...indexer.store.collection import Collection, key_id
from ...indexer.text.tokenizer import name_key
from ..identity.learning import open_linker
from . import store


def edit_entity(
    collection: Collection,
    name: str,
    aliases: Iterable[str] = (),
    blocked: Iterable[str] = (),
    *,
    not_in: Iterable[str] = (),
    allowed: Iterable[str] = (),
    kind: str | None = None,
    about: str | None = None,
) -> Entity:
    """Correct an entity. Every edit outlasts adding it again.

    `aliases` and `blocked` undo each other, as do `not_in` and `allowed`. An empty `kind` or `about` takes one back.
    """
    aliases, entity, learned = list(aliases), store.require_entity(collection, name), frozenset[str]()
    if not set(map(name_key, entity.blocked)).isdisjoint(map(name_key, aliases)):
        unblocked = replace(entity, blocked=[], digest=key_id(entity.digest, "unblocked"))
        learned = open_linker(collection, [unblocked]).targets[0].taught
    return store.edit_entity(
        collection, name, aliases, blocked, not_in=not_in, allowed=allowed, kind=kind, about=about, learned=learned
    )
