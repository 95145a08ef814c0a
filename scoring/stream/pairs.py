"""From candidates to described pairs to hits, in this process or in a worker."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from typing import NamedTuple

from ...indexer._util import batched
from ...indexer.settings import Settings
from ...indexer.store.collection import Collection
from ...indexer.store.model_files import SavedModel
from ...retrieval.candidates import Candidate
from ...retrieval.identity.linker import Blueprint, Link, Linker, linked
from ...retrieval.mentions.parsed_document import ParsedDocument
from ...retrieval.mentions.target import Target
from ..stories.copies import sketch
from .hits import Hit, ScoredHit, Verdict
from .methods import Describer, Model, Pair, Shown, method_named

BATCH = 2000
KEPT_MENTIONS = 50
_ASIDE = "has the words of a name, but not as this entity's name"


def described(
    linker: Linker,
    describer: Describer,
    candidates: Iterable[Candidate],
    wanted: Set[Target],
    since: int | None,
    skipped: Counter[str],
) -> Iterator[Pair]:
    """The pairs of the `wanted` targets. Candidates before `since` are only history for the describer."""

    def pairs() -> Iterator[Pair]:
        for candidate, parsed, links in linked(linker, candidates):
            in_period, about = since is None or candidate.document.time >= since, None
            own = [link for link in links if not link.aside and link.target in wanted]
            skipped[_ASIDE] += in_period * sum([link.aside and link.target in wanted for link in links])
            for link in sorted(own, key=lambda link: link.target.entity.title):
                features = describer.describe(parsed, link)
                if in_period:
                    about = about or (candidate.document._replace(body=""), candidate.origin, sketch(parsed.bag))
                    yield Pair(*about, link, shown(parsed, link), features)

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
    return ScoredHit(hit, verdict, pair.sketch, pair.origin)


class Job(NamedTuple):
    """All that a worker needs to score as its parent would."""

    settings: Settings
    method: str
    model: SavedModel | None
    linker: Blueprint
    yes: bool

    def packed(self) -> bytes:
        return pickle.dumps(self)  # it goes only to our own children, and is never stored


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> tuple[Job, Linker, Describer, Model]:
    job: Job = pickle.loads(packed)
    collection, method = Collection(**vars(job.settings)), method_named(job.method)
    return job, job.linker.build(collection), method.describer(collection), method.model(job.model)


def score_batch(packed: bytes, candidates: list[Candidate]) -> tuple[list[ScoredHit], Counter[str]]:
    (job, linker, describer, model), skipped = _unpacked(packed), Counter[str]()
    pairs = described(linker, describer, candidates, set(linker.targets), None, skipped)
    return list(judged(pairs, model, job.method, job.yes)), skipped
