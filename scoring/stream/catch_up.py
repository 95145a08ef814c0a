"""Bringing the stored hits up to date, by scoring only what has changed since they last were.

That is: the documents of later loads; an entity that was added or edited, or whose model is new; and an entity that
has learned something, from the hour on which that counts. The result equals a full run's.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from ...indexer._util import batched
from ...indexer.formats.times import DAY, HOUR
from ...indexer.loading.loads import Position
from ...indexer.loading.stream_store import document_of
from ...indexer.store.collection import Collection
from ...indexer.text.titles import title_key
from ...indexer.workers import few_collections
from ...retrieval.documents import TEXT_FIELDS
from ...retrieval.entities.store import tracked_entities, word_keys
from ...retrieval.mentions.parsed_document import ParsedDocument
from ...retrieval.mentions.target import Target
from .checkpoints import (
    CHECKPOINT,
    SCORED,
    Checkpoint,
    acronym_keys,
    bases,
    forget_checkpoint,
    read_checkpoints,
    save_checkpoint,
)
from .hit_writer import CHUNK, HitWriter
from .hits import ScoredHit
from .methods import DEFAULT, METHODS, Method, method_named
from .replay import Replay
from .storing import hits_of_revised, look_back, store_loads, store_period, titles_of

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
    writer = HitWriter(collection)
    if last is None or last.edits != now.edits:
        writer.regroup_after_removal()
    # With a history, every document counts for every entity.
    since = last.position if last and last.edits == now.edits and not method.history else None
    named, acronyms = _word_keys(collection, since) if since else None, (last and last.acronyms) or {}
    if named is not None:
        named |= {title_key(title) for title, own in acronyms.items() if not named.isdisjoint(own)}
    entities = tracked_entities(collection, named, profiles=False)
    if not entities:
        if named is None:
            log.warning("No entity is tracked, so nothing is scored. Add one with `byname entities add NAME`.")
        return save_checkpoint(collection, now._replace(acronyms=acronyms), {})
    replay = Replay(collection, method, entities, everyone=named is None, while_scoring=not now.mixed)
    targets = replay.linker.targets
    if now.mixed:
        _score_missing(replay, writer, since)
    elif last:
        targets = _score_changes(replay, writer, last, now)
    else:
        store_period(replay, writer, targets)
    save_checkpoint(collection, now._replace(acronyms=acronyms | acronym_keys(targets)), bases(replay.linker, targets))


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
        revised = (hit.entity for hit in hits_of_revised(replay, last.position, replay.linker.targets))
        SCORED.write(collection, dict.fromkeys([*changed, *revised]))
        CHECKPOINT.write(collection, {"": last})

    forget()
    yield
    if CHECKPOINT.get(collection) not in (None, last):  # a watch has stored hits, which the run may have undone
        forget()


def _word_keys(collection: Collection, position: Position) -> set[str] | None:
    """Keys of the entities on which a few new documents can bear, so that no other's past is read. None for all."""
    collection.refresh("stream")
    body = {"query": position.later(), "size": FEW + 1, "_source": [*TEXT_FIELDS, "revised"]}
    records = [each["_source"] for each in collection.engine.search(collection.index("stream"), body)["hits"]["hits"]]
    if len(records) > FEW or any(record.get("revised") for record in records):
        return None
    return {key for record in records for key in word_keys(ParsedDocument(document_of(record)))}


def _score_changes(replay: Replay, writer: HitWriter, last: Checkpoint, now: Checkpoint) -> list[Target]:
    """Score what has changed under one model, and give the targets whose basis has."""
    collection, linker = replay.collection, replay.linker
    before = SCORED.read(collection, titles_of(linker.targets))
    old = {each: basis for each in linker.targets if (basis := before.get(each.entity.title))}
    old = {each: basis for each, basis in old.items() if basis.signature == linker.signature(each)}
    anew = [each for each in linker.targets if each not in old]
    # If this is killed, their hits are neither the old ones nor the new.
    SCORED.write(collection, dict.fromkeys(title for title in titles_of(anew) if title in before))
    store_period(replay, writer, anew)
    scored_by = {each: each.taught for each in old}
    if not last.position.covers(now.position):
        store_loads(replay, writer, list(old), last.position)
    if replay.learning:
        replay.learning.catch_up()
    current = bases(linker, old)
    changed = [
        each for each, basis in old.items() if basis != current[each.entity.title] or scored_by[each] != each.taught
    ]
    SCORED.write(collection, dict.fromkeys(titles_of(changed)))
    hours: dict[Target, int] = {}
    for each in changed:
        differing = set(old[each].findings) ^ set(current[each.entity.title].findings)
        if some := [finding.hour for finding in differing if finding.name not in each.taught]:
            hours[each] = min(some)
    store_period(replay, writer, list(hours), min(hours.values(), default=0) * HOUR)
    # The old documents were scored by the basis, and the new ones by what was known when they were read.
    look_back(
        replay,
        writer,
        {each: (each.taught ^ set(old[each].taught)) | (each.taught ^ scored_by[each]) for each in changed},
    )
    return [*anew, *changed]


def _score_missing(replay: Replay, writer: HitWriter, since: Position | None) -> None:
    def missing() -> Iterator[ScoredHit]:
        for batch in batched(replay.hits(writer.ratings, filters=[since.later()] if since else []), CHUNK):
            present = replay.collection.get("hits", [each.hit.key for each in batch])
            yield from (each for each in batch if each.hit.key not in present)

    writer.replace(titles_of(replay.linker.targets), missing(), None, None, lambda hit: False)
