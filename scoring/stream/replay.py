"""The one loop over the stream: candidates in order of time, to described pairs, to hits.

A pair depends on its own document, on what earlier hours have taught, and on its method's `history`. So a replay
gives the same pairs wherever it starts, and whichever other entities it takes along.
"""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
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
from ...retrieval.candidates import Candidate, during, scan_queries
from ...retrieval.entities.store import tracked_entities
from ...retrieval.identity.asking import form_queries
from ...retrieval.identity.learning import Learning
from ...retrieval.identity.linker import ExactLinker, Linked, Request
from ...retrieval.mentions.target import Target
from ..feedback.ratings import Ratings
from .hit_writer import in_order
from .hits import ScoredHit
from .methods import Method, Model, Pair, model_name
from .pairs import Job, described, judged, score_batch

START_AFTER = 1000  # so many candidates take about as long as the start of the workers
SHARE = 500  # candidates that a worker takes at once
_ASIDE = "has the words of a name, but not as this entity's name"


def require_entities(collection: Collection) -> None:
    if not collection.engine.count(collection.index("entities"), TRACKED):
        raise BynameError("No entity is tracked. Add one with `byname entities add NAME`.")


def entities_to_score(collection: Collection) -> list[Entity]:
    require_entities(collection)
    return tracked_entities(collection, profiles=False)


def model_in_use(collection: Collection, method: Method) -> Model:
    return method.model(read_model(collection, model_name(method)))


class Replay:
    """A method, ready to score some entities. With `everyone`, they are all that the collection tracks.

    It first learns what the stream has shown of their names, unless it is to do that `while_scoring`.
    """

    def __init__(
        self,
        collection: Collection,
        method: Method,
        entities: Sequence[Entity],
        everyone: bool = False,
        while_scoring: bool = False,
    ) -> None:
        collection.refresh("stream")  # a load that was killed has not
        self.collection, self.method = collection, method
        self.skipped = Counter[str]()  # pairs that are no hit, by the reason
        self.learning = Learning(collection, entities, everyone) if method.learns else None
        if self.learning and not while_scoring:
            self.learning.catch_up()
        paper = (Target(entity, paper=True) for entity in entities)
        self.linker = self.learning.linker if self.learning else ExactLinker(collection, list(paper))

    def pairs(self, until: int | None = None) -> Iterator[Pair]:
        candidates = self._candidates(self.linker.targets, frozenset(), during(None, until))
        describer = self.method.describer(self.collection)
        return described(self.linker, describer, candidates, Request(aside=False), None, self._take)

    def _take(self, read: Linked) -> None:
        self.skipped[_ASIDE] += read.aside
        if self.learning:
            self.learning.note(read.observed)

    def _candidates(self, targets: Sequence[Target], learning: Set[Target], filters: list[Json]) -> Iterator[Candidate]:
        if self.learning:
            candidates = self.learning.candidates(targets, learning, filters)
        else:
            candidates = scan_queries(self.collection, form_queries(targets), filters)
        with progress.task("Candidates") as advance:
            for candidate in candidates:
                yield candidate
                advance(1)

    def _computed(
        self, targets: Sequence[Target], request: Request, since: int | None, filters: list[Json], yes: bool
    ) -> Iterator[ScoredHit]:
        """Where documents bear on no others, a long replay goes on in worker processes."""
        collection, method, learning = self.collection, self.method, self.learning
        stored = read_model(collection, model_name(method))
        model, describer = method.model(stored), method.describer(collection)

        def here(some: Iterable[Candidate]) -> Iterator[ScoredHit]:
            return judged(described(self.linker, describer, some, request, since, self._take), model, method.name, yes)

        start = since // HOUR * HOUR - method.history if since is not None and method.history else since
        candidates = self._candidates(targets, request.observing, [*filters, *during(start, None)])
        yield from here(islice(candidates, START_AFTER if learning and request.hindsight and cores() > 1 else None))
        if not learning or (first := next(candidates, None)) is None:
            return
        observing = {target.entity.title for target in request.observing}
        job = Job(collection.settings, method.name, stored, self.linker.blueprint(targets), observing, yes).packed()
        with Workers(start_after=0) as workers:
            begun = (
                (batch, learning.changes, workers.start(score_batch, job, dict(learning.touched), batch))
                for batch in batched(chain([first], candidates), SHARE)
            )
            for batch, changes, result in ahead(begun, cores() + 1):
                hits, reads = result()
                # A worker knew nothing of the batches just before its own. What they have changed is scored again.
                outdated: dict[str, Candidate] = {}
                for candidate, read in zip(batch, reads, strict=True):
                    learning.note(read.observed)
                    if learning.is_outdated(read, changes):
                        outdated[candidate.document.id] = candidate
                    else:
                        self.skipped[_ASIDE] += read.aside
                kept = (each for each in hits if each.hit.id not in outdated)
                yield from heapq.merge(kept, here(outdated.values()), key=in_order)

    def hits(
        self,
        ratings: Ratings,
        since: int | None = None,
        until: int | None = None,
        targets: Sequence[Target] | None = None,
        filters: Sequence[Json] = (),
        yes: bool = False,
        *,
        learning: Set[Target] = frozenset(),
        hindsight: bool = True,
    ) -> Iterator[ScoredHit]:
        """In order, with users' ratings, and not yet grouped into stories.

        The targets that are `learning` take in what the documents show. Without `hindsight`, a learned name counts
        only from the hour after its evidence.
        """
        targets = self.linker.targets if targets is None else targets
        request = Request(set(targets), learning, hindsight, aside=False)
        computed = self._computed(targets, request, since, [*filters, *during(None, until)], yes)
        titles = [each.entity.title for each in targets]
        rated = sorted(ratings.bare_hits(self.collection, titles, [*filters, *during(since, until)]), key=in_order)
        for _, alike in groupby(heapq.merge(computed, rated, key=in_order), in_order):
            scored = ratings.apply(next(alike))
            if yes and scored.hit.rating < RELEVANT:
                self.skipped['is neither relevant nor central, so "yes" scoring leaves it out'] += 1
            else:
                yield scored
