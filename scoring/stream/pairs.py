"""From candidates to described pairs to hits, in this process or in a worker."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ...indexer._util import batched
from ...indexer.settings import Settings
from ...indexer.store.collection import Collection
from ...indexer.store.model_files import SavedModel
from ...retrieval.candidates import Candidate
from ...retrieval.identity.linker import Blueprint, Knowledge, Linked, Linker, Request, linked
from ...retrieval.identity.linking import Link
from ...retrieval.mentions.parsed_document import ParsedDocument
from ..stories.copies import sketch
from ..stories.grouping import gist
from .hits import Hit, ScoredHit, Verdict
from .methods import Describer, Model, Pair, Shown, method_named

BATCH = 2000
KEPT_MENTIONS = 50


def described(
    linker: Linker,
    describer: Describer,
    candidates: Iterable[Candidate],
    request: Request,
    since: int | None,
    take: Callable[[Linked], object],
) -> Iterator[Pair]:
    """Candidates before `since` are only history for the describer. `take` gets what each of the others gave."""

    def pairs() -> Iterator[Pair]:
        for candidate, parsed, read in linked(linker, candidates, request=request):
            in_period, about, terms = since is None or candidate.document.time >= since, None, b""
            if in_period:
                take(read)
            for link in read.links:
                features = describer.describe(parsed, link)
                if in_period:
                    terms = terms or gist(parsed)
                    about = about or (candidate.document._replace(body=""), candidate.origin, sketch(parsed.bag))
                    yield Pair(*about, link, shown(parsed, link), features, terms)

    for batch in batched(pairs(), BATCH):
        describer.complete(batch)
        yield from batch


def judged(pairs: Iterable[Pair], model: Model, method: str, yes: bool) -> Iterator[ScoredHit]:
    for batch in batched(pairs, BATCH):
        for pair, verdict in zip(batch, model.judge(batch, yes), strict=True):
            yield scored_hit(pair, verdict, method)


def shown(parsed: ParsedDocument, link: Link) -> Shown:
    mentions = link.mentions[:KEPT_MENTIONS]
    snippet, marks = parsed.snippet(mentions)
    return Shown(
        parsed.written(mentions), snippet, list(map(list, parsed.title_marks(mentions))), list(map(list, marks))
    )


def scored_hit(pair: Pair, verdict: Verdict, method: str) -> ScoredHit:
    document, link, (mentions, snippet, title_marks, snippet_marks) = pair.document, pair.link, pair.shown
    hit = Hit(
        document.id, link.target.entity.title, document.time, verdict.rating, verdict.confidence, document.title,
        document.source, document.url, mentions, snippet, verdict.reasons, round(link.identity, 3), document.id,
        method, False, link.doubtful, document.author, title_marks, snippet_marks,
    )  # fmt: skip
    return ScoredHit(hit, verdict, pair.sketch, pair.origin, gist=pair.gist)


class Job(NamedTuple):
    """All that a worker needs to score as its parent would."""

    settings: Settings
    method: str
    model: SavedModel | None
    linker: Blueprint
    observing: set[str]  # titles
    yes: bool

    def packed(self) -> bytes:
        return pickle.dumps(self)  # it goes only to our own children, and is never stored


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> tuple[Job, Linker, Describer, Model]:
    job: Job = pickle.loads(packed)
    collection, method = Collection(**vars(job.settings)), method_named(job.method)
    return job, job.linker.build(collection), method.describer(collection), method.model(job.model)


def score_batch(
    packed: bytes, learned: dict[str, Knowledge], candidates: list[Candidate]
) -> tuple[list[ScoredHit], list[Linked]]:
    """The hits, and what each candidate gave besides its links. `learned` is what has changed since the job began."""
    (job, linker, describer, model), reads = _unpacked(packed), list[Linked]()
    for target in linker.targets:
        if knowledge := learned.get(target.entity.title):
            target.learn(knowledge.findings)
            target.sampled = knowledge.sampled
    request = Request(None, {each for each in linker.targets if each.entity.title in job.observing}, aside=False)
    hits = list(
        judged(described(linker, describer, candidates, request, None, reads.append), model, job.method, job.yes)
    )
    return hits, [replace(read, links=[]) for read in reads]
