"""Which hits each reader has been given.

A hit's mark `delivered` lists receipts, such as `READER:shown`. A hit without one is new to that reader, whatever its
date and however often it has been scored. Receipts are written after a delivery, so a kill can repeat but not lose.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ...indexer._util import batched
from ...indexer.engine.client import Json
from ...indexer.records import CLASSES
from ...indexer.store.collection import Collection, key_id
from ..stream.hit_writer import write_marks
from ..stream.hits import ScoredHit, of_class, scan_hits

ANYONE = "anyone"  # the reader of printed digests, who has also had all that were sent
SHOWN = "shown"  # any other receipt is a rating: the hit was counted, and is new again if it rises above that

HitName = tuple[str, str]  # a document's id and an entity


def all_of(*filters: Json) -> Json:
    return {"bool": {"filter": list(filters)}}


def none_of(*filters: Json) -> Json:
    return {"bool": {"must_not": list(filters)}}


def _has(reader: str, receipt: str | int) -> Json:
    return {"term": {"delivered": f"{reader}:{receipt}"}}


def new_to(reader: str, least: int) -> Json:
    """The hits without a receipt, and those that were only counted and have since risen to `least` or above."""
    counted = (all_of(_has(reader, rating), of_class(min(CLASSES), max(rating, least - 1))) for rating in CLASSES)
    return none_of(_has(reader, SHOWN), *counted)


def shown_before(collection: Collection, reader: str, hits: Sequence[ScoredHit]) -> Iterator[ScoredHit]:
    """What the reader was shown of these hits' documents and stories."""
    if not collection.engine.count(collection.index("hits"), _has(reader, SHOWN)):
        return
    seen: set[HitName] = set()
    for batch in batched((each.hit for each in hits), 10_000):
        related = [{"terms": {field: list({getattr(hit, field) for hit in batch})}} for field in ("id", "story")]
        for each in scan_hits(collection, [_has(reader, SHOWN), {"bool": {"should": related}}]):
            if (pair := (each.hit.id, each.hit.entity)) not in seen:
                seen.add(pair)
                yield each


def write_receipts(collection: Collection, readers: Iterable[str], receipts: Mapping[HitName, str | int]) -> None:
    readers = list(readers)
    for batch in batched(receipts, 10_000):
        with collection.in_turn("receipts"):
            stored, marks = collection.get("marks", [key_id(*pair) for pair in batch]), {}
            for pair in batch:
                old = set(stored.get(key_id(*pair), {}).get("delivered", ()))
                marks[pair] = {"delivered": sorted(old | {f"{reader}:{receipts[pair]}" for reader in readers})}
            write_marks(collection, marks)
