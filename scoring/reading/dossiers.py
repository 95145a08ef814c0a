"""Everything known about one entity: its names, related entities, facts, timeline and top stories."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...indexer.formats.times import DAY, HOUR, When, iso, seconds
from ...indexer.formats.topics import topic_of
from ...indexer.records import CENTRAL, GARBAGE, Entity, Variant
from ...indexer.store.collection import Collection
from ...indexer.store.status import documents_by_hour
from ...indexer.text.titles import without_qualifier
from ...indexer.text.tokenizer import name_key
from ...retrieval.candidates import during, matching_queries
from ...retrieval.entities.describe import describe
from ...retrieval.entities.store import find_entity, require_entity
from ...retrieval.identity.corrections import read_corrections
from ...retrieval.identity.suggestions import Suggestion, review_names
from ..feedback.ratings import Ratings
from ..stories.copies import EchoChains
from ..stream.history import bursts
from ..stream.hits import Hit, ScoredHit, scan_hits
from ..stream.methods import method_named
from ..stream.replay import Replay
from ..triples import RankedFact, rank_facts
from ..updates.claims import Claim, find_updates

AFRESH = 5000  # about this many documents are scored for the occasion
CLAIMS, CLAIM_DOCUMENTS = 5, 300
PERIODS = 90
RELATED = 15


@dataclass
class Period:
    start: str  # a date
    documents: int
    central: int
    burst: bool


@dataclass
class TopStory:
    hit: Hit  # its earliest document of the highest class
    echoes: int


@dataclass
class Dossier:
    title: str
    basis: str
    summary: str
    variants: list[Variant]
    related: list[str]
    facts: list[RankedFact]
    documents: int = 0
    central: int = 0
    namesakes: int = 0  # documents about another bearer of the name
    period_days: int = 1
    timeline: list[Period] = field(default_factory=list)
    stories: list[TopStory] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)  # the best open ones of the latest documents
    left_out: int = 0  # older candidates that `stream run` has yet to score
    suggested: list[Suggestion] = field(default_factory=list)
    closest: list[Suggestion] = field(default_factory=list)  # if it has no hits


def dossier(collection: Collection, name: str, stories: int = 10, since: When = None, afresh: bool = True) -> Dossier:
    """For a tracked entity, or a person of the knowledge base. It needs no run and no training.

    Without `afresh` it reads no document and gives the stored hits and no claims, which is quicker.
    """
    tracked = find_entity(collection, name)
    entity = tracked or describe(topic_of(name))
    facts = next(filter(None, (rank_facts(collection, title) for title in (entity.title, *entity.former))), [])
    if not tracked and not facts:
        require_entity(collection, name)
    replay = Replay(collection, method_named(None), [entity])
    variants = replay.linker.targets[0].variants
    found = Dossier(entity.title, entity.basis, _summary(entity), variants, _related(entity, variants), facts)
    days, central_days, echoes = Counter[int](), Counter[int](), Counter[str]()

    best: dict[str, Hit] = {}  # of each story, the earliest hit of the highest class
    start = seconds(since)
    stored = (each.hit for each in _stored_hits(collection, entity.title, start))
    for hit in _hits(replay, found, start, stored=tracked is not None) if afresh else stored:
        if hit.rating == GARBAGE:
            found.namesakes += 1
            continue
        days[hit.time // DAY] += 1
        central_days[hit.time // DAY] += hit.rating == CENTRAL
        echoes[hit.story] += 1
        best[hit.story] = max(best.get(hit.story, hit), hit, key=lambda each: (each.rating, each.judged))
    top = heapq.nlargest(stories, best.values(), lambda hit: (hit.confidence, hit.time))
    found.stories = [TopStory(hit, echoes[hit.story] - 1) for hit in top]
    found.documents, found.central = days.total(), central_days.total()
    found.period_days, found.timeline = _timeline(days, central_days)
    if tracked:
        review = review_names(collection, entity.title)[entity.title]
        found.suggested, found.closest = review.suggested, [] if found.documents else review.closest
    if tracked and afresh:
        found.claims = find_updates(
            collection, entity.title, since=since, limit=CLAIMS, documents=CLAIM_DOCUMENTS
        ).claims
    return found


def _stored_hits(collection: Collection, title: str, since: int | None) -> Iterator[ScoredHit]:
    return scan_hits(collection, [{"term": {"entity": title}}, *during(since, None)])


def _hits(replay: Replay, found: Dossier, since: int | None, stored: bool) -> Iterator[Hit]:
    """Every document, scored afresh. If there are too many: the stored hits, then the latest hours after them."""
    collection, waiting = replay.collection, Counter[int]()
    for query in matching_queries(variant.name for variant in found.variants if not variant.weak):
        waiting.update(documents_by_hour(collection, {"bool": {"filter": [query, *during(since, None)]}}))
    grouping, given = EchoChains(), set()
    if waiting.total() > AFRESH:
        scored = set()
        for each in _stored_hits(collection, found.title, since) if stored else ():
            if each.hit.method:  # a rating alone says nothing of what was scored
                scored.add(each.hit.time // HOUR)
                grouping.group(each, settled=True)
            else:
                given.add(each.hit.id)
            yield each.hit
        start, last, taken = since, max(scored, default=-math.inf), 0
        for hour in sorted(waiting.keys() - scored, reverse=True):
            if hour > last and taken < AFRESH:
                since, taken = max(hour * HOUR, start or hour * HOUR), taken + waiting[hour]
            else:
                found.left_out += waiting[hour]
        if not taken:
            return
    for each in replay.hits(Ratings(read_corrections(collection, [found.title])), since):
        if each.hit.id not in given:
            yield grouping.group(each).hit


def _summary(entity: Entity) -> str:
    first = next((paragraph for paragraph in entity.profile.split("\n\n") if len(paragraph) > 80), entity.profile)
    return " ".join(first.split()) if len(first) <= 400 else " ".join(first[:400].split()[:-1]) + "…"


def _related(entity: Entity, variants: list[Variant]) -> list[str]:
    """The pages that it links to and names most often; without links, the names in its text."""
    own = {name_key(variant.name) for variant in variants} | set(name_key(without_qualifier(entity.title)).split())
    linked = set(entity.linked)
    names = [name for name in entity.cited if name in linked] + entity.linked + entity.cited
    return [name for name in dict.fromkeys(names) if name_key(name) not in own][:RELATED]


def _timeline(days: Counter[int], central: Counter[int]) -> tuple[int, list[Period]]:
    if not days:
        return 1, []
    first, span = min(days), max(days) - min(days) + 1
    step = next((step for step in (1, 7, 28) if span <= PERIODS * step), -(-span // PERIODS))
    counts = [[0] * -(-span // step) for _ in range(2)]
    for tally, by_day in zip(counts, (days, central), strict=True):
        for day, count in by_day.items():
            tally[(day - first) // step] += count
    periods = enumerate(zip(*counts, bursts(counts[0]), strict=True))
    return step, [Period(iso((first + place * step) * DAY)[:10], *values) for place, values in periods]
