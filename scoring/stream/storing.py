"""Scoring documents and storing their hits, while the entities learn from the same reading.

Stored hits have hindsight: a form that turns out to be a name brings its earlier documents in.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from ...indexer._util import batched
from ...indexer.engine.client import Json
from ...indexer.formats.times import HOUR
from ...indexer.loading.loads import Position
from ...retrieval.candidates import IN_TIME_ORDER, during, matching_queries
from ...retrieval.documents import document_times, revised_ids
from ...retrieval.mentions.target import USUAL, Target
from .hit_writer import HitWriter
from .hits import Hit, ScoredHit, scan_hits
from .replay import Replay

AT_ONCE = 20_000  # hits of new documents, or documents that are scored again


def titles_of(targets: Iterable[Target]) -> list[str]:
    return [target.entity.title for target in targets]


def store_period(
    replay: Replay,
    writer: HitWriter,
    targets: Sequence[Target],
    since: int | None = None,
    until: int | None = None,
    yes: bool = False,
) -> None:
    if not targets:
        return
    learning, whole = replay.learning, since is None and until is None
    if learning and not whole:
        learning.catch_up(targets)
    joined = learning.join(targets, None) if learning else set()
    taught = {target: target.taught for target in joined}
    hits = replay.hits(writer.ratings, since, until, targets, yes=yes, learning=joined)
    writer.replace(titles_of(targets), hits, since, until)
    if learning:
        learning.finish(joined)
        look_back(replay, writer, {target: target.taught ^ before for target, before in taught.items()}, yes)


def store_loads(replay: Replay, writer: HitWriter, targets: Sequence[Target], position: Position) -> None:
    """Score the documents that were loaded after `position`. The caller then looks back."""
    collection, learning = replay.collection, replay.learning
    collection.refresh("hits")
    outdated = {hit.key: hit for hit in hits_of_revised(replay, position, targets)}
    if replay.method.history:  # they bear on every later document
        body = {"query": position.later(), "sort": IN_TIME_ORDER, "size": 1, "_source": False}
        first = collection.engine.search(collection.index("stream"), body)["hits"]["hits"]
        times = [each["sort"][0] // 1000 for each in first] + [hit.time for hit in outdated.values()]
        return store_period(replay, writer, targets if times else (), min(times, default=None))

    def store(hits: list[ScoredHit], removed: list[Hit]) -> None:
        touched = [each.hit for each in hits] + removed
        titles, times = sorted({hit.entity for hit in touched}), [hit.time for hit in touched]
        places = {(hit.key, hit.time) for hit in removed}
        writer.replace(titles, hits, min(times), max(times) + 1, lambda hit: (hit.key, hit.time) in places)

    joined = learning.join(targets, position) if learning else set()
    for batch in batched(
        replay.hits(writer.ratings, None, None, targets, [position.later()], learning=joined), AT_ONCE
    ):
        store(batch, [outdated.pop(key) for each in batch if outdated and (key := each.hit.key) in outdated])
    if outdated:
        store([], list(outdated.values()))
    if learning:
        learning.finish(joined)


def hits_of_revised(replay: Replay, position: Position, targets: Iterable[Target]) -> Iterator[Hit]:
    entities = {"terms": {"entity": titles_of(targets)}}
    for ids in batched(revised_ids(replay.collection, position), 5000):
        yield from (each.hit for each in scan_hits(replay.collection, [{"terms": {"id": ids}}, entities]))


def look_back(replay: Replay, writer: HitWriter, forms: Mapping[Target, Set[str]], yes: bool = False) -> None:
    """Score the documents again with forms that have been taught since they were scored, or are so no longer."""
    changed = {target: names for target, names in forms.items() if names}
    targets, counted = list(changed), replay.skipped.copy()
    for ids in batched(early_documents(replay, changed), AT_ONCE):
        times, chosen = document_times(replay.collection, ids).values(), set(ids)
        hits = replay.hits(writer.ratings, None, None, targets, [{"terms": {"id": ids}}], yes)
        writer.replace(titles_of(targets), hits, min(times), max(times) + 1, lambda hit, ids=chosen: hit.id in ids)
    replay.skipped = counted


def early_documents(replay: Replay, forms: Mapping[Target, Set[str]]) -> list[str]:
    """The ids of the documents with these forms on which hindsight bears, in order of time."""
    collection, clauses = replay.collection, list[Json]()
    for target, names in forms.items():
        for name in names:
            last = target.last_finding(name)
            # From the hour when a form became usual, it was scored as that. A new acronym was not looked for at all.
            until = last.hour * HOUR if last and last.kind == USUAL else None
            clauses += ({"bool": {"filter": [query, *during(None, until)]}} for query in matching_queries([name]))
    found: set[tuple[int, str]] = set()
    for some in batched(clauses, 15):
        body = {"query": {"bool": {"should": some}}, "sort": IN_TIME_ORDER, "stored_fields": "_none_"}
        found.update(tuple(each["sort"]) for each in collection.engine.scan(collection.index("stream"), body, 10_000))
    return [id for _, id in sorted(found)]
