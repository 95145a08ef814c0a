"""Bringing hits up to date for a command that only reads them, and so must not undo a user's run."""

from collections import deque
from collections.abc import Iterator

from ...indexer._util import batched
from ...indexer.formats.times import DAY
from ...indexer.loading.loads import Position
from ...indexer.store.collection import Collection
from ...indexer.store.state import read_state, write_state
from .catch_up import Checkpoint, update_hits
from .hit_writer import CHUNK, HitWriter
from .hits import ScoredHit
from .methods import DEFAULT, METHODS, Method, method_named
from .replay import Replay, entities_to_score


def update_or_fill_in(collection: Collection) -> list[str]:
    """Update the hits by the method that made them. Where that would replace them all, only add those that are missing.

    It returns what the user should be told of that.
    """
    collection.refresh("hits")
    counts = dict(collection.engine.buckets(collection.index("hits"), {"terms": {"field": "method"}}))
    used = sorted(counts.keys() - {""}, key=lambda name: (-counts[name], name))
    method, last = method_named(next((name for name in used if name in METHODS), None)), Checkpoint.last(collection)
    same_model = last.model == Checkpoint.now(collection, method).model if last else used == [DEFAULT]
    if same_model or not used:
        update_hits(collection, method.name)
        return []
    _fill_in(collection, method)
    return [
        "The stored hits come from another model or a partial run. They were kept, and only missing ones were added."
        " `byname stream run` scores them all again."
    ]


def _fill_in(collection: Collection, method: Method) -> None:
    with collection.writing(), collection.in_turn("scoring", seconds=7 * DAY):
        now, stored = Checkpoint.now(collection, method), read_state(collection, "filled", [""]).get("")
        position = Position.of(stored["position"]) if stored and stored["basis"] == list(now[:2]) else None
        if position and position.covers(now.position):
            return
        entities = entities_to_score(collection)
        replay, writer = Replay(collection, method, entities, everyone=True), HitWriter(collection)
        filters = [position.later()] if position and not method.history else []

        def missing() -> Iterator[ScoredHit]:
            for batch in batched(replay.hits(writer.ratings, filters=filters), CHUNK):
                present = collection.get("hits", [each.hit.key for each in batch])
                yield from (each for each in batch if each.hit.key not in present)

        deque(writer.replace([entity.title for entity in entities], missing(), None, None, lambda hit: False), 0)
        write_state(collection, "filled", {"": {"basis": list(now[:2]), "position": list(now.position)}})
