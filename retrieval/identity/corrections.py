"""Reading the ratings that users have given to (document, entity) pairs."""

import base64
from collections.abc import Iterable
from typing import NamedTuple

from ...indexer.engine.client import Json
from ...indexer.formats.times import from_iso, iso
from ...indexer.store.collection import Collection


class Correction(NamedTuple):
    id: str  # the document's
    entity: str
    time: int  # the document's
    rating: int
    sketch: bytes = b""  # of the document's words, to know its echoes by; format 1 has none

    def stored(self) -> Json:
        record = {"id": self.id, "@timestamp": iso(self.time), "entity": self.entity, "rating": self.rating}
        return record | {"sketch": base64.b64encode(self.sketch).decode()}

    @classmethod
    def of(cls, record: Json) -> "Correction":
        sketch = base64.b64decode(record.get("sketch", ""))
        return cls(record["id"], record["entity"], from_iso(record["@timestamp"]), record["rating"], sketch)


def read_corrections(collection: Collection, titles: Iterable[str] | None = None) -> list[Correction]:
    """In order of time."""
    query = {"match_all": {}} if titles is None else {"terms": {"entity": list(titles)}}
    records = (hit["_source"] for hit in collection.engine.scan(collection.index("corrections"), {"query": query}))
    return sorted(map(Correction.of, records), key=lambda each: (each.time, each.id, each.entity))
