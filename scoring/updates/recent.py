"""An entity's claims for the inbox."""

from ...indexer.store.collection import Collection
from .claims import Updates, find_updates
from .decisions import OPEN


class RecentClaims:
    def __init__(self, collection: Collection) -> None:
        self.collection = collection

    def updates(self, name: str, documents: int, status: str = OPEN) -> Updates:
        return find_updates(self.collection, name, limit=0, status=status, documents=documents)
