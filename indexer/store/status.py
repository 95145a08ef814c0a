"""What a collection holds."""

from dataclasses import dataclass
from itertools import pairwise

from ..engine.client import Json
from ..engine.mappings import TRACKED
from ..formats.times import HOUR, hour_name
from .collection import Collection


@dataclass
class Gap:
    first: str
    last: str
    hours: int


@dataclass
class Status:
    documents: int
    sentences: int
    facts: int
    entities: int
    hits: int
    hours: int
    first_hour: str | None
    last_hour: str | None
    gaps: list[Gap]


def documents_by_hour(collection: Collection, query: Json | None = None) -> dict[int, int]:
    """How many documents match in each hour that has any, by the hour's number, in order."""
    hours = {"date_histogram": {"field": "@timestamp", "fixed_interval": "1h"}}
    counts = collection.engine.buckets(collection.index("stream"), hours, query)
    return {milliseconds // 1000 // HOUR: count for milliseconds, count in counts}


def index_status(collection: Collection) -> Status:
    collection.refresh()
    count = collection.engine.count
    by_hour = documents_by_hour(collection)
    hours = list(by_hour)
    return Status(
        documents=sum(by_hour.values()),
        sentences=count(collection.index("sentences")),
        facts=count(collection.index("facts")),
        entities=count(collection.index("entities"), TRACKED),
        hits=count(collection.index("hits")),
        hours=len(hours),
        first_hour=hour_name(hours[0] * HOUR) if hours else None,
        last_hour=hour_name(hours[-1] * HOUR) if hours else None,
        gaps=[
            Gap(hour_name((before + 1) * HOUR), hour_name((after - 1) * HOUR), after - before - 1)
            for before, after in pairwise(hours)
            if after - before > 1
        ],
    )
