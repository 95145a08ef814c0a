"""Claims that are kept between requests, so that deciding one after another does not read the stream each time."""

import time
from dataclasses import replace
from functools import lru_cache

from ...indexer.store.collection import Collection
from ...retrieval.entities.store import edit_stamp, require_entity
from .claims import ALL, Updates, find_updates
from .decisions import OPEN, check_status, read_decisions

KEPT = 24  # lists of claims
SECONDS = 600  # a revised document changes no count, so it shows after this long at most


class RecentClaims:
    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self._found = lru_cache(KEPT)(self._find)

    def updates(self, name: str, documents: int, status: str = OPEN) -> Updates:
        """All the claims of one status, from the latest `documents`. The statuses are always read afresh."""
        collection, entity = self.collection, require_entity(self.collection, name)
        check_status(status)
        stamp = edit_stamp(collection), collection.engine.count(collection.index("stream")), time.time() // SECONDS
        statuses = {decision.id: decision.status for decision in read_decisions(collection, entity)}
        found = self._found(entity.title, documents, stamp)
        if statuses.keys() - {claim.id for claim in found.claims}:  # decided elsewhere, or taken up by the page
            found = self._found(
                entity.title, documents, (stamp, frozenset(statuses.keys() - {c.id for c in found.claims}))
            )
        claims = [replace(claim, status=status) for claim in found.claims if statuses.get(claim.id, OPEN) == status]
        return replace(found, claims=claims, total=len(claims))

    def _find(self, title: str, documents: int, stamp: object) -> Updates:
        return find_updates(self.collection, title, limit=0, status=ALL, documents=documents)
