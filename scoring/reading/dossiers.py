"""Everything known about one entity: its timeline, names, facts and claims, and how often it is written about."""

from collections import Counter
from dataclasses import dataclass, field

from ...indexer.formats.times import DAY, When, iso, seconds
from ...indexer.formats.topics import topic_of
from ...indexer.records import CENTRAL, GARBAGE, Entity, Variant
from ...indexer.store.collection import Collection
from ...retrieval.candidates import during
from ...retrieval.entities.describe import describe
from ...retrieval.entities.store import find_entity, require_entity
from ...retrieval.identity.corrections import read_corrections
from ...retrieval.identity.suggestions import Suggestion, review_names
from ..feedback.ratings import Ratings
from ..stories.grouping import grouped
from ..stream.catch_up import update_or_fill_in
from ..stream.history import bursts
from ..stream.hits import scan_hits
from ..stream.methods import method_named
from ..stream.replay import Replay
from ..triples import RankedFact, rank_facts
from ..updates.claims import ALL, Updates, find_updates
from ..updates.items import OPEN, Change, Claim
from .changes import despite_parser, in_order
from .timelines import TimelineEntry, timeline_of

CHANGES, CLAIMS = 10, 5
PERIODS = 90


@dataclass
class Period:
    start: str  # a date
    documents: int
    central: int
    burst: bool


@dataclass
class Dossier:
    title: str
    basis: str
    summary: str
    variants: list[Variant]
    related: list[str]  # the names that appear with it in the stream
    facts: list[RankedFact]
    documents: int = 0
    central: int = 0
    namesakes: int = 0  # documents about another bearer of the name
    period_days: int = 1
    timeline: list[Period] = field(default_factory=list)  # the bars of the chart
    changes: list[Change] = field(default_factory=list)  # the best, in order of time
    waiting: int = 0  # documents that are not parsed yet
    stories: list[TimelineEntry] = field(default_factory=list)  # the most important, in order of time
    claims: list[Claim] = field(default_factory=list)  # the best open ones of the latest documents
    notes: list[str] = field(default_factory=list)
    suggested: list[Suggestion] = field(default_factory=list)
    closest: list[Suggestion] = field(default_factory=list)  # if it has no hits


def dossier(collection: Collection, name: str, stories: int = 10, since: When = None, afresh: bool = True) -> Dossier:
    """For a tracked entity, or a person of the knowledge base. It needs no run and no training.

    Without `afresh` it takes the stored hits and parses as they are, and gives no claims.
    """
    tracked = find_entity(collection, name)
    entity = tracked or describe(topic_of(name))
    facts = next(filter(None, (rank_facts(collection, title) for title in (entity.title, *entity.former))), [])
    if not tracked and not facts:
        require_entity(collection, name)
    notes = update_or_fill_in(collection) if tracked and afresh else []
    replay = Replay(collection, method_named(None), [entity])
    if tracked:
        scored = list(scan_hits(collection, [{"term": {"entity": entity.title}}, *during(seconds(since), None)]))
    else:  # it has no stored hits
        scored = list(grouped(replay.hits(Ratings(read_corrections(collection, [entity.title])), seconds(since))))
    about = [each for each in scored if each.hit.rating != GARBAGE]
    told = timeline_of(collection, entity, about, stories)
    variants = replay.linker.targets[0].variants
    found = Dossier(entity.title, entity.basis, _summary(entity), variants, told.related, facts)
    found.stories, found.notes = told.stories, notes
    days = Counter(each.hit.time // DAY for each in about)
    central_days = Counter(each.hit.time // DAY for each in about if each.hit.rating == CENTRAL)
    found.documents, found.central, found.namesakes = len(about), central_days.total(), len(scored) - len(about)
    found.period_days, found.timeline = _periods(days, central_days)
    if tracked:
        review = review_names(collection, entity.title)[entity.title]
        found.suggested, found.closest = review.suggested, [] if found.documents else review.closest

        def read(parse: bool) -> Updates:
            return find_updates(collection, entity.title, since=since, limit=0, status=ALL, parse=parse)

        updates = despite_parser(read, notes) if afresh else read(False)
        found.changes, found.waiting = in_order(updates, CHANGES), updates.waiting
        if afresh:
            found.claims = [claim for claim in updates.claims if claim.decision == OPEN][:CLAIMS]
    return found


def _summary(entity: Entity) -> str:
    first = next((paragraph for paragraph in entity.profile.split("\n\n") if len(paragraph) > 80), entity.profile)
    return " ".join(first.split()) if len(first) <= 400 else " ".join(first[:400].split()[:-1]) + "…"


def _periods(days: Counter[int], central: Counter[int]) -> tuple[int, list[Period]]:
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
