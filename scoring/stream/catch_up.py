"""Bringing the stored hits up to date, by scoring only what has changed since they last were.

That is: the documents of later loads; an entity that was added or edited, or whose model is new; and an entity that
has learned something, from the hour on which that counts. The result equals a full run's.
"""

import logging
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ...indexer._util import batched
from ...indexer.engine.client import Json
from ...indexer.engine.mappings import TRACKED
from ...indexer.formats.times import DAY, HOUR, from_iso
from ...indexer.loading.loads import Position, current_position
from ...indexer.loading.stream import document_of
from ...indexer.records import Entity
from ...indexer.settings import Settings
from ...indexer.store.collection import Collection, key_id
from ...indexer.store.model_store import model_version
from ...indexer.store.state import read_state, write_state
from ...indexer.text.titles import title_key
from ...indexer.workers import Workers, cores, few_collections
from ...retrieval.candidates import IN_TIME_ORDER
from ...retrieval.documents import TEXT_FIELDS, revised_ids
from ...retrieval.entities.store import edit_stamp, namesake_key, tracked_entities
from ...retrieval.mentions.matcher import Matcher
from ...retrieval.mentions.parsed_document import ParsedDocument
from ...retrieval.mentions.target import Target
from .hit_writer import HitWriter
from .hits import Hit, ScoredHit, scan_hits
from .methods import Method, method_named, model_name
from .replay import MOST_SHARED, Replay

RULES = "2"  # raise it when a release scores differently, and stored hits are made again
AT_ONCE = 20_000  # hits of new documents
FEW = 200  # new documents, which are read first to see whom they name
LEAST_SHARE = 1000  # entities, for a process to be worth its reading of their documents

log = logging.getLogger("byname")


class Checkpoint(NamedTuple):
    """What the hits are up to date with. Take it before reading any of that."""

    model: str
    edits: str
    position: Position

    @classmethod
    def now(cls, collection: Collection, method: Method) -> "Checkpoint":
        model = key_id(RULES, method.name, model_version(collection, model_name(method)) or "")
        return cls(model, edit_stamp(collection), current_position(collection))

    @classmethod
    def last(cls, collection: Collection) -> "Checkpoint | None":
        stored = read_state(collection, "checkpoint", [""]).get("")
        return cls(stored["model"], stored["edits"], Position.of(stored["position"])) if stored else None

    def adds_nothing_to(self, last: "Checkpoint | None") -> bool:
        return last is not None and last[:2] == self[:2] and last.position.covers(self.position)

    def save(self, replay: Replay, targets: Iterable[Target]) -> None:
        """Note that all hits are up to date, after these targets were scored again."""
        _note_scored(replay, targets)
        _write_checkpoint(replay.collection, self)


def _note_scored(replay: Replay, targets: Iterable[Target]) -> None:
    write_state(replay.collection, "scored", {each.entity.title: _basis(replay, each) for each in targets})


def _write_checkpoint(collection: Collection, checkpoint: Checkpoint | None) -> None:
    record = checkpoint._asdict() | {"position": list(checkpoint.position)} if checkpoint else None
    write_state(collection, "checkpoint", {"": record})


def forget_checkpoint(collection: Collection) -> None:
    _write_checkpoint(collection, None)


@contextmanager
def running(replay: Replay, now: Checkpoint, whole: bool) -> Iterator[None]:
    """Around a run: note which hits it makes differently. With `whole`, it leaves out no class of hit."""
    collection, last = replay.collection, Checkpoint.last(replay.collection)

    def note_differences() -> None:
        if last is None or last.model != now.model or not whole:
            return forget_checkpoint(collection)
        targets = replay.linker.targets
        before = read_state(collection, "scored", _titles(targets))
        changed = _titles(each for each in targets if before.get(each.entity.title) != _basis(replay, each))
        # Once the run has moved a revised document's hit, nothing tells which stories it has left.
        revised = (hit.entity for hit in _hits_of_revised(collection, last.position, _titles(targets)))
        write_state(collection, "scored", dict.fromkeys([*changed, *revised]))
        _write_checkpoint(collection, last)

    note_differences()
    yield
    if Checkpoint.last(collection) not in (None, last):  # a watch has stored hits, which the run may have undone
        note_differences()


def _basis(replay: Replay, target: Target) -> Json:
    return {
        "signature": replay.linker.signature(target),
        "learned": list(map(list, replay.linker.learned(target))),
        "names": [variant.name for variant in target.variants],
    }


@few_collections()
def update_hits(collection: Collection, method: str | None = None) -> None:
    """Make the stored hits what a full run would store now."""
    chosen = method_named(method)
    if Checkpoint.now(collection, chosen).adds_nothing_to(Checkpoint.last(collection)):
        return
    # In turn, or one watch could delete the hits of documents that only the other has seen.
    with collection.writing(), collection.in_turn("scoring", seconds=7 * DAY):
        now, last = Checkpoint.now(collection, chosen), Checkpoint.last(collection)
        if now.adds_nothing_to(last):
            return
        # With a history, every document counts for every entity.
        named = _named(collection, last.position) if last and last[:2] == now[:2] and not chosen.history else None
        entities = tracked_entities(collection, None if named is None else map(title_key, named), profiles=False)
        if not entities:
            if named is None:
                log.warning("No entity is tracked, so nothing is scored. Add one with `byname entities add NAME`.")
            return _write_checkpoint(collection, now)
        if not last or last.model != now.model:
            forget_checkpoint(collection)
            last = None
        own, *others = _shares(entities)
        with Workers(start_after=0, most=len(others)) as workers:
            settings = collection.settings
            results = [workers.start(_update_elsewhere, settings, chosen.name, share, last, now) for share in others]
            _update(Replay(collection, chosen, own, named is None and not others, alone=bool(others)), last, now)
            for result in results:
                result()
        _write_checkpoint(collection, now)


def _shares(entities: list[Entity]) -> list[list[Entity]]:
    """Many entities are divided among the cores. Those of one surname stay together, since they share their work."""
    if len(entities) <= MOST_SHARED:
        return [entities]
    families: dict[str, list[Entity]] = defaultdict(list)
    for entity in entities:
        families[namesake_key(entity).rpartition(" ")[2]].append(entity)
    shares: list[list[Entity]] = [[] for _ in range(min(cores(), len(entities) // LEAST_SHARE))]
    for family in sorted(families.values(), key=len, reverse=True):
        min(shares, key=len).extend(family)
    return [share for share in shares if share]


def _update_elsewhere(
    settings: Settings, method: str, entities: list[Entity], last: Checkpoint | None, now: Checkpoint
) -> None:
    _update(Replay(Collection(**vars(settings)), method_named(method), entities, alone=True), last, now)


def _update(replay: Replay, last: Checkpoint | None, now: Checkpoint) -> None:
    """Score the replay's entities: what has changed since the `last` checkpoint of this model, or else everything."""
    if last:
        return _note_scored(replay, _score_changes(replay, last, now))
    _score_from(replay, HitWriter(replay.collection), replay.linker.targets, None)
    _note_scored(replay, replay.linker.targets)


def _named(collection: Collection, position: Position) -> set[str] | None:
    """The entities on which a few new documents can bear, so that no other's past is read. None stands for all."""
    collection.refresh("stream")
    body = {"query": position.later(), "size": FEW + 1, "_source": [*TEXT_FIELDS, "revised"]}
    records = [each["_source"] for each in collection.engine.search(collection.index("stream"), body)["hits"]["hits"]]
    if len(records) > FEW or any(record.get("revised") for record in records):
        return None
    tracked = collection.engine.buckets(collection.index("entities"), {"terms": {"field": "title"}}, TRACKED)
    titles = [title for title, _ in tracked]
    scored = read_state(collection, "scored", titles)
    names = [(title, name) for title, basis in scored.items() for name in basis.get("names", ())]
    matcher = Matcher([name for _, name in names])
    named = {names[each.name][0] for record in records for each in matcher.find(ParsedDocument(document_of(record)))}
    return named | {title for title in titles if "names" not in scored.get(title, ())}


def _score_changes(replay: Replay, last: Checkpoint, now: Checkpoint) -> list[Target]:
    """Score what has changed under one model, and give the targets whose basis has."""
    collection, targets, writer = replay.collection, replay.linker.targets, HitWriter(replay.collection)
    before = read_state(collection, "scored", _titles(targets))
    anew: list[Target] = []
    relearned: dict[Target, int] = {}
    for target in targets:
        old, new = before.get(target.entity.title, {}), _basis(replay, target)
        if old.get("signature") != new["signature"]:
            anew.append(target)
        elif differing := set(map(tuple, old["learned"])) ^ set(map(tuple, new["learned"])):
            relearned[target] = min(hour for *_, hour in differing) * HOUR
    # If this is killed, their hits are neither the old ones nor the new.
    write_state(collection, "scored", dict.fromkeys(_titles((*anew, *relearned))))
    _score_from(replay, writer, anew, None)
    if not last.position.covers(now.position):
        _score_loads(replay, writer, list(set(targets) - set(anew)), last.position)
    _score_from(replay, writer, list(relearned), min(relearned.values(), default=None))
    return [*anew, *relearned]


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
