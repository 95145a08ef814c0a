"""The one loop over the stream: candidates in order of time, to described pairs, to hits.

A pair depends on its own document, on what earlier hours have taught, and on its method's `history`. So a replay
gives the same pairs wherever it starts, and whichever other entities it takes along.
"""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice

from ...indexer import progress
from ...indexer._util import batched
from ...indexer.engine.client import Json
from ...indexer.engine.mappings import TRACKED
from ...indexer.errors import BynameError
from ...indexer.formats.times import HOUR
from ...indexer.records import RELEVANT, Entity
from ...indexer.store.collection import Collection
from ...indexer.store.model_store import read_model
from ...indexer.workers import Workers, ahead, cores
from ...retrieval.candidates import Candidate, during, scan_names
from ...retrieval.entities.store import tracked_entities
from ...retrieval.mentions.target import Target
from ..feedback.ratings import Ratings
from .hit_writer import in_order
from .hits import ScoredHit
from .methods import Method, Model, Pair, model_name
from .pairs import Job, described, judged, score_batch

START_AFTER = 3000  # so many candidates take about as long as the start of the workers
SHARE = 500  # candidates that a worker takes at once


def require_entities(collection: Collection) -> None:
    if not collection.engine.count(collection.index("entities"), TRACKED):
        raise BynameError("No entity is tracked. Add one with `byname entities add NAME`.")


def entities_to_score(collection: Collection) -> list[Entity]:
    require_entities(collection)
    return tracked_entities(collection, profiles=False)


def model_in_use(collection: Collection, method: Method) -> Model:
    return method.model(read_model(collection, model_name(method)))


class Replay:
    """A method, ready to score some entities. With `everyone`, they are all that the collection tracks."""

    def __init__(
        self,
        collection: Collection,
        method: Method,
        entities: Sequence[Entity],
        everyone: bool = False,
    ) -> None:
        collection.refresh("stream")  # a load that was killed has not
        self.collection, self.method = collection, method
        self.linker = method.linker(collection, entities, everyone)
        self.skipped = Counter[str]()  # pairs that are no hit, by the reason

    def pairs(
        self,
        since: int | None = None,
        until: int | None = None,
        targets: Sequence[Target] | None = None,
        filters: Sequence[Json] = (),
    ) -> Iterator[Pair]:
        wanted = set(self.linker.targets if targets is None else targets)
        candidates = self._candidates(wanted, since, until, filters)
        return described(self.linker, self.method.describer(self.collection), candidates, wanted, since, self.skipped)

    def _candidates(
        self, targets: Iterable[Target], since: int | None, until: int | None, filters: Sequence[Json]
    ) -> Iterator[Candidate]:
        names = [variant.name for target in targets for variant in target.variants]
        start = since // HOUR * HOUR - self.method.history if since is not None and self.method.history else since
        with progress.task("Candidates") as advance:
            for candidate in scan_names(self.collection, names, start, until, filters=filters):
                yield candidate
                advance(1)

    def _computed(
        self, targets: Sequence[Target], since: int | None, until: int | None, filters: Sequence[Json], yes: bool
    ) -> Iterator[ScoredHit]:
        """Where documents bear on no others, a long replay goes on in worker processes."""
        collection, method = self.collection, self.method
        stored = read_model(collection, model_name(method))
        candidates = self._candidates(targets, since, until, filters)
        own = None if method.history or cores() < 2 else START_AFTER
        pairs = described(
            self.linker, method.describer(collection), islice(candidates, own), set(targets), since, self.skipped
        )
        yield from judged(pairs, method.model(stored), method.name, yes)
        if (first := next(candidates, None)) is None:
            return
        job = Job(collection.settings, method.name, stored, self.linker.blueprint(targets), yes).packed()
        with Workers(start_after=0) as workers:
            begun = (workers.start(score_batch, job, batch) for batch in batched(chain([first], candidates), SHARE))
            for result in ahead(begun, 2 * cores()):
                hits, skipped = result()
                self.skipped += skipped
                yield from hits

    def hits(
        self,
        ratings: Ratings,
        since: int | None = None,
        until: int | None = None,
        targets: Sequence[Target] | None = None,
        filters: Sequence[Json] = (),
        yes: bool = False,
    ) -> Iterator[ScoredHit]:
        """In order, with users' ratings, and not yet grouped into stories."""
        targets = self.linker.targets if targets is None else targets
        titles, computed = [each.entity.title for each in targets], self._computed(targets, since, until, filters, yes)
        rated = sorted(ratings.bare_hits(self.collection, titles, [*filters, *during(since, until)]), key=in_order)
        for _, alike in groupby(heapq.merge(computed, rated, key=in_order), in_order):
            scored = ratings.apply(next(alike))
            if yes and scored.hit.rating < RELEVANT:
                self.skipped['is neither relevant nor central, so "yes" scoring leaves it out'] += 1
            else:
                yield scored
