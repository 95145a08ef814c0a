"""Hits, and reading the stored ones. `hit_writer` is the only code that stores them."""

import base64
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ...indexer.engine.client import Json
from ...indexer.errors import BynameError
from ...indexer.formats.runs import parse_rating
from ...indexer.formats.times import When, from_iso, iso, seconds
from ...indexer.records import CENTRAL, CLASSES, GARBAGE
from ...indexer.store.collection import Collection, key_id
from ...retrieval.candidates import IN_TIME_ORDER, during
from ...retrieval.entities.store import require_entity

HIT_ORDER = [*IN_TIME_ORDER, {"entity": "asc"}]
ORDERS = {
    "time": HIT_ORDER,
    "newest": [{"@timestamp": "desc"}, {"id": "asc"}, {"entity": "asc"}],
    "confidence": [{"confidence": "desc"}, {"@timestamp": "desc"}, {"id": "asc"}, {"entity": "asc"}],
}
_RATINGS = {name: rating for rating, name in CLASSES.items()}

Offsets = Sequence[Sequence[int]]  # the start and end of each mention


class Verdict(NamedTuple):
    rating: int
    confidence: int  # 1 to 1000
    reasons: list[str]


class Hit(NamedTuple):
    id: str  # the document's
    entity: str
    time: int
    rating: int
    confidence: int
    title: str
    source: str
    url: str
    mentions: list[str]
    snippet: str
    reasons: list[str]
    identity: float
    story: str  # the id of the document that began its story, which may not name the entity
    method: str  # empty where only a user's rating makes the pair a hit
    judged: bool = False
    doubtful: bool = False  # whether the name may well be another bearer's
    author: str = ""
    title_marks: Offsets = ()
    snippet_marks: Offsets = ()
    read: bool = False
    echo: bool = False  # whether the story has a recent earlier hit for the entity

    @property
    def key(self) -> str:
        return key_id(self.id, self.entity)

    def as_json(self) -> Json:
        fields = self._asdict()
        shown = {"id": self.id, "entity": self.entity, "class": CLASSES[fields.pop("rating")]}
        return shown | fields | {"time": iso(self.time)}


class ScoredHit(NamedTuple):
    """A hit with what it takes to group it into a story, announce it, and correct it again."""

    hit: Hit
    computed: Verdict  # the model's own, whatever a user says
    sketch: bytes
    origin: str
    told: int | None = None  # the class at which `watch` announced it
    doubt_lifted: bool = False  # whether it would be doubtful without users' ratings
    arrived: int | None = None  # when it was first stored, in microseconds; 0 before format 3
    gist: bytes = b""  # what stories are grouped by; empty before format 3, and where only a rating makes the hit

    def stored(self) -> Json:
        record = self.hit.as_json()
        record["@timestamp"], record["scored"] = record.pop("time"), time.time_ns() // 1000
        record["details"] = {name: record.pop(name) for name in ("title_marks", "snippet_marks")}
        record["details"] |= {"computed": list(self.computed), "sketch": base64.b64encode(self.sketch).decode()}
        record["details"] |= {"doubt_lifted": self.doubt_lifted, "gist": base64.b64encode(self.gist).decode()}
        arrived = record["scored"] if self.arrived is None else self.arrived
        return record | {"origin": self.origin, "told": self.told, "arrived": arrived}

    @classmethod
    def of(cls, record: Json) -> "ScoredHit":
        hit, details = hit_of(record), record.get("details", {})  # format 1 has none
        computed = Verdict(*details.get("computed", (hit.rating, hit.confidence, hit.reasons)))
        sketch, gist = (base64.b64decode(details.get(name, "")) for name in ("sketch", "gist"))
        lifted, arrived = details.get("doubt_lifted", False), record.get("arrived", 0)
        return cls(hit, computed, sketch, record.get("origin", ""), record.get("told"), lifted, arrived, gist)


def hit_of(record: Json) -> Hit:
    record = record | record.get("details", {})
    record |= {"time": from_iso(record["@timestamp"]), "rating": _RATINGS[record["class"]]}
    return Hit(**{field: record[field] for field in Hit._fields if field in record})


def rating_of(rating: int | str) -> int:
    try:
        return parse_rating(str(rating))
    except ValueError:
        raise BynameError(f"{rating!r} is not a rating. Use {', '.join(CLASSES.values())}, or -1 to 2.") from None


def all_of(*filters: Json) -> Json:
    return {"bool": {"filter": list(filters)}}


def any_of(*filters: Json) -> Json:
    return {"bool": {"should": list(filters)}}


def none_of(*filters: Json) -> Json:
    return {"bool": {"must_not": list(filters)}}


def of_class(least: int, most: int = CENTRAL) -> Json:
    return {"terms": {"class": [name for rating, name in CLASSES.items() if least <= rating <= most]}}


def scan_hits(
    collection: Collection, filters: list[Json], order: list[Json] = HIT_ORDER, page: int = 2000
) -> Iterator[ScoredHit]:
    body = {"query": {"bool": {"filter": filters}}, "sort": order}
    return (ScoredHit.of(found["_source"]) for found in collection.engine.scan(collection.index("hits"), body, page))


def read_hits(
    collection: Collection,
    entity: str | None = None,
    *,
    since: When = None,
    until: When = None,
    least: int | str = GARBAGE,
    most: int | str = CENTRAL,
    echoes: bool = True,
    doubtful: bool | None = None,
    unread: bool = False,
    order: str = "time",
    offset: int = 0,
    limit: int = 0,
) -> Iterator[Hit]:
    """Stored hits from class `least` to `most`. Without `echoes`, each story's first hit among those."""
    if order not in ORDERS:
        raise BynameError(f"There is no order {order!r}. Choose one of: {', '.join(ORDERS)}.")
    if offset < 0 or limit < 0:
        raise BynameError("The offset and the limit must be 0 or more.")
    filters = [*during(seconds(since), seconds(until)), of_class(rating_of(least), rating_of(most))]
    filters += [{"term": {"entity": require_entity(collection, entity).title}}] if entity else []
    for flag, wanted in (("doubtful", doubtful), ("read", False if unread else None)):
        if wanted is not None:
            filters.append({"bool": {"filter" if wanted else "must_not": {"term": {flag: True}}}})
    page = min(offset + limit + 1, 2000) if limit and echoes else 2000
    hits = (scored.hit for scored in scan_hits(collection, filters, ORDERS[order], page))
    return islice(hits if echoes else _first_of_stories(hits), offset, offset + limit if limit else None)


def _first_of_stories(hits: Iterator[Hit]) -> Iterator[Hit]:
    seen: set[tuple[str, str]] = set()
    for hit in hits:
        if (hit.entity, hit.story) not in seen:
            seen.add((hit.entity, hit.story))
            yield hit
