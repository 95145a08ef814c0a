"""How many of a month's events a ten-story timeline covers."""

import csv
from collections import defaultdict
from collections.abc import Iterator

import orjson

from byname.indexer.loading.stream import index_documents
from byname.retrieval.entities.add import add_entities
from byname.scoring.reading.timelines import timeline
from byname.scoring.stream.hits import read_hits

from .data import DATA, scratch_collection
from .streams import is_set_aside, tagged_documents
from .tables import Table, count, mean

STORIES = 10


def read_events() -> dict[str, list[set[str]]]:
    """For each entity, the documents that report each of its events."""
    events = defaultdict(list)
    for event in map(orjson.loads, (DATA / "stories/events/events.jsonl").read_bytes().splitlines()):
        events[event["entity"]].append(set(event["documents"]))
    return events


def covered(events: list[set[str]], leads: set[str]) -> float:
    return min(sum(not leads.isdisjoint(event) for event in events) / min(len(events), STORIES), 1)


def coverage() -> Iterator[Table]:
    events, ours, plain = read_events(), {}, {}
    with scratch_collection("timelines") as collection:
        index_documents(collection, tagged_documents("articles"))
        with open(DATA / "stories/events/entities.tsv", encoding="utf-8") as lines:
            for row in csv.DictReader(lines, delimiter="\t"):
                add_entities(collection, row["title"], about=row["description"])
        for title, own in events.items():
            ours[title] = covered(own, {entry.hit.id for entry in timeline(collection, title, limit=STORIES).stories})
            surest = read_hits(collection, title, order="confidence", limit=STORIES)
            plain[title] = covered(own, {hit.id for hit in surest})
    parts = {
        "Used to choose settings": [title for title in events if not is_set_aside(title)],
        "Set aside": [title for title in events if is_set_aside(title)],
        "All": list(events),
    }
    rows = [
        [name, count(len(titles)), mean([ours[each] for each in titles]), mean([plain[each] for each in titles])]
        for name, titles in parts.items()
    ]
    yield Table("timelines", ["Entities", "Number", "Timeline", "The ten most confident hits"], rows)
