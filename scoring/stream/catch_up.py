"""Bringing the stored hits up to date, by scoring only what has changed since they last were.

That is: the documents of later loads; an entity that was added or edited, or whose model is new; and an entity that
has learned something, from the hour on which that counts. The result equals a full run's.
"""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from ...indexer._util import batched
from ...indexer.engine.mappings import TRACKED
from ...indexer.formats.times import DAY, HOUR, from_iso
from ...indexer.loading.loads import Position
from ...indexer.loading.stream_store import document_of
from ...indexer.store.collection import Collection
from ...indexer.text.titles import title_key
from ...indexer.workers import few_collections
from ...retrieval.candidates import IN_TIME_ORDER
from ...retrieval.documents import TEXT_FIELDS, revised_ids
from ...retrieval.entities.store import tracked_entities
from ...retrieval.mentions.matcher import Matcher
from ...retrieval.mentions.parsed_document import ParsedDocument
from ...retrieval.mentions.target import Target
from .checkpoints import (
    CHECKPOINT,
    SCORED,
    Basis,
    Checkpoint,
    bases,
    forget_checkpoint,
    read_checkpoints,
    save_checkpoint,
)
from .hit_writer import CHUNK, HitWriter
from .hits import Hit, ScoredHit, scan_hits
from .methods import DEFAULT, METHODS, Method, method_named
from .replay import Replay

AT_ONCE = 20_000  # hits of new documents
FEW = 200  # new documents, which are read first to see whom they name
MIXED = (
    "The stored hits come from another model or a partial run. They were kept, and only missing ones were added."
    " `byname stream run` scores them all again."
)

log = logging.getLogger("byname")


def update_hits(collection: Collection, method: str | None = None) -> None:
    """Make the stored hits what a full run would store now."""
    chosen = method_named(method)
    with _scoring(collection):
        now, last = read_checkpoints(collection, chosen)
        _catch_up(collection, chosen, now, last)


def update_or_fill_in(collection: Collection) -> list[str]:
    """Update the hits for a command that only reads them, and so must not undo a user's run.

    Where updating would replace them all, it only adds those that are missing, and returns a note that says so.
    """
    collection.refresh("hits")
    counts = dict(collection.engine.buckets(collection.index("hits"), {"terms": {"field": "method"}}))
    used = sorted(counts.keys() - {""}, key=lambda name: (-counts[name], name))
    method = method_named(next((name for name in used if name in METHODS), None))
    with _scoring(collection):
        now, last = read_checkpoints(collection, method)
        same_model = last.model == now.model and not last.mixed if last else used == [DEFAULT]
        now = now._replace(mixed=bool(used) and not same_model)
        _catch_up(collection, method, now, last)
    return [MIXED] if now.mixed else []


@contextmanager
def _scoring(collection: Collection) -> Iterator[None]:
    """In turn, or one watch could delete the hits of documents that only the other has seen."""
    with few_collections(), collection.writing(), collection.in_turn("scoring", seconds=7 * DAY):
        yield


def _catch_up(collection: Collection, method: Method, now: Checkpoint, last: Checkpoint | None) -> None:
    if last and (last.model, last.mixed) != (now.model, now.mixed):
        forget_checkpoint(collection)
        last = None
    if now.adds_nothing_to(last):
        return
    # With a history, every document counts for every entity.
    since = last.position if last and last.edits == now.edits and not method.history else None
    named = _named(collection, since) if since else None
    entities = tracked_entities(collection, None if named is None else map(title_key, named), profiles=False)
    if not entities:
        if named is None:
            log.warning("No entity is tracked, so nothing is scored. Add one with `byname entities add NAME`.")
        return save_checkpoint(collection, now, {})
    replay, writer = Replay(collection, method, entities, everyone=named is None), HitWriter(collection)
    targets = replay.linker.targets
    if now.mixed:
        _score_missing(replay, writer, since)
    elif last:
        targets = _score_changes(replay, writer, last, now)
    else:
        _score_from(replay, writer, targets, None)
    save_checkpoint(collection, now, bases(replay.linker, targets))


@contextmanager
def running(replay: Replay, now: Checkpoint, last: Checkpoint | None, whole: bool) -> Iterator[None]:
    """Around a run: forget the notes that it makes untrue. With `whole`, it leaves out no class of hit."""
    collection = replay.collection

    def forget() -> None:
        if last is None or last.model != now.model or last.mixed or not whole:
            return forget_checkpoint(collection)
        current = bases(replay.linker, replay.linker.targets)
        before = SCORED.read(collection, current)
        changed = [title for title, basis in current.items() if before.get(title) != basis]
        # A revised document may have left a story. The run overwrites its old hit, so look for that first.
        revised = (hit.entity for hit in _hits_of_revised(collection, last.position, list(current)))
        SCORED.write(collection, dict.fromkeys([*changed, *revised]))
        CHECKPOINT.write(collection, {"": last})

    forget()
    yield
    if CHECKPOINT.get(collection) not in (None, last):  # a watch has stored hits, which the run may have undone
        forget()


def _named(collection: Collection, position: Position) -> set[str] | None:
    """The entities on which a few new documents can bear, so that no other's past is read. None stands for all."""
    collection.refresh("stream")
    body = {"query": position.later(), "size": FEW + 1, "_source": [*TEXT_FIELDS, "revised"]}
    records = [each["_source"] for each in collection.engine.search(collection.index("stream"), body)["hits"]["hits"]]
    if len(records) > FEW or any(record.get("revised") for record in records):
        return None
    tracked = collection.engine.buckets(collection.index("entities"), {"terms": {"field": "title"}}, TRACKED)
    titles = [title for title, _ in tracked]
    scored = SCORED.read(collection, titles)
    names = [(title, name) for title, basis in scored.items() for name in basis.names]
    matcher = Matcher([name for _, name in names])
    named = {names[each.name][0] for record in records for each in matcher.find(ParsedDocument(document_of(record)))}
    return named | (set(titles) - scored.keys())


def _score_changes(replay: Replay, writer: HitWriter, last: Checkpoint, now: Checkpoint) -> list[Target]:
    """Score what has changed under one model, and give the targets whose basis has."""
    collection, targets = replay.collection, replay.linker.targets
    before, current = SCORED.read(collection, _titles(targets)), bases(replay.linker, targets)
    anew: list[Target] = []
    relearned: dict[Target, int] = {}
    for target in targets:
        old, new = before.get(target.entity.title, Basis("", [], [])), current[target.entity.title]
        if old.signature != new.signature:
            anew.append(target)
        elif differing := set(old.learned) ^ set(new.learned):
            relearned[target] = min(each.hour for each in differing) * HOUR
    # If this is killed, their hits are neither the old ones nor the new.
    SCORED.write(collection, dict.fromkeys(_titles((*anew, *relearned))))
    _score_from(replay, writer, anew, None)
    if not last.position.covers(now.position):
        _score_loads(replay, writer, list(set(targets) - set(anew)), last.position)
    _score_from(replay, writer, list(relearned), min(relearned.values(), default=None))
    return [*anew, *relearned]


def _score_missing(replay: Replay, writer: HitWriter, since: Position | None) -> None:
    def missing() -> Iterator[ScoredHit]:
        for batch in batched(replay.hits(writer.ratings, filters=[since.later()] if since else []), CHUNK):
            present = replay.collection.get("hits", [each.hit.key for each in batch])
            yield from (each for each in batch if each.hit.key not in present)

    deque(writer.replace(_titles(replay.linker.targets), missing(), None, None, lambda hit: False), 0)


def _titles(targets: Iterable[Target]) -> list[str]:
    return [target.entity.title for target in targets]


def _score_from(replay: Replay, writer: HitWriter, targets: Sequence[Target], since: int | None) -> None:
    if targets:
        deque(writer.replace(_titles(targets), replay.hits(writer.ratings, since, None, targets), since, None), 0)


def _hits_of_revised(collection: Collection, position: Position, titles: list[str]) -> Iterator[Hit]:
    for ids in batched(revised_ids(collection, position), 5000):
        yield from (each.hit for each in scan_hits(collection, [{"terms": {"id": ids}}, {"terms": {"entity": titles}}]))


def _score_loads(replay: Replay, writer: HitWriter, targets: Sequence[Target], position: Position) -> None:
    """Score the documents that were loaded after `position`."""
    collection = replay.collection
    collection.refresh("hits")
    outdated = {hit.key: hit for hit in _hits_of_revised(collection, position, _titles(targets))}
    if replay.method.history:  # they bear on every later document
        body = {"query": position.later(), "sort": IN_TIME_ORDER, "size": 1, "_source": ["@timestamp"]}
        first = collection.engine.search(collection.index("stream"), body)["hits"]["hits"]
        times = [from_iso(each["_source"]["@timestamp"]) for each in first] + [hit.time for hit in outdated.values()]
        return _score_from(replay, writer, targets if times else (), min(times, default=None))

    def store(hits: list[ScoredHit], removed: list[Hit]) -> None:
        touched = [each.hit for each in hits] + removed
        titles, times = sorted({hit.entity for hit in touched}), [hit.time for hit in touched]
        places = {(hit.key, hit.time) for hit in removed}
        deque(writer.replace(titles, hits, min(times), max(times) + 1, lambda hit: (hit.key, hit.time) in places), 0)

    for batch in batched(replay.hits(writer.ratings, None, None, targets, [position.later()]), AT_ONCE):
        store(batch, [outdated.pop(key) for each in batch if outdated and (key := each.hit.key) in outdated])
    if outdated:
        store([], list(outdated.values()))
