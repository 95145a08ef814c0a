"""A period's stories across all entities: the most important in full, the others as headlines."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from ...indexer.engine.client import Json
from ...indexer.errors import BynameError
from ...indexer.formats.times import DAY, WEEK, When, from_iso, seconds
from ...indexer.records import CENTRAL, CLASSES, GARBAGE, NEUTRAL, RELEVANT
from ...indexer.sources.manage import list_sources
from ...indexer.store.collection import Collection
from ...indexer.store.state import Records
from ...retrieval.candidates import during
from ...retrieval.entities.store import find_entity, require_entity
from ...retrieval.identity.suggestions import Suggestion, best_suggestions, review_names
from ..delivery.outbox import ANYONE, SHOWN, HitName, Outbox
from ..stories.bursts import Burst, find_bursts
from ..stories.copies import are_copies
from ..stories.lines import story_lines
from ..stories.story import Story, is_comment, stories_of
from ..stream.catch_up import update_or_fill_in
from ..stream.hits import HIT_ORDER, ORDERS, ScoredHit, all_of, none_of, of_class, rating_of, scan_hits
from ..stream.replay import require_entities
from ..updates.claims import best_claims, changes_in
from ..updates.items import Change, Claim
from .changes import changes_now, despite_parser, untold

LIMIT = 20
EARLIER = 1000  # hits before its week that a first digest lists. More are an archive, and fit no message.
WITH_CLAIMS = 50  # the stories whose best report is read for a claim
OUTLETS = 16  # that are compared for copies
_PATH = re.compile(r"(https?://[^/\s]+)/\S*?(?=[:,.]?(?:\s|$))", re.I)
_RATINGS = {name: rating for rating, name in CLASSES.items()}


@dataclass
class Entry:
    """A story as a digest tells it."""

    story: Story  # its new reports only
    continuing: bool = False  # whether the reader was given other reports of it before
    independent: int = 1  # its outlets, without those that copy another's text
    line: str = ""  # the sentence that says what happened, where the headline does not
    bursts: list[Burst] = field(default_factory=list)
    claim: Claim | None = None  # the best thing that it says which its entity's page lacks


class FailingSource(NamedTuple):
    name: str
    error: str


class Start(NamedTuple):
    """Where a reader's digests begin. The hits that are both dated and stored earlier are its archive."""

    date: int
    stored: int  # in microseconds


class LastDigest(NamedTuple):
    delivered: int | None = None
    since: int | None = None  # the week of a first digest that is not yet delivered
    start: Start | None = None


LAST_DIGEST = Records("digest", LastDigest)
ASKED = Records("asked", dict[str, list[str]])  # by reader, then by entity: the suggested names that it was told of


@dataclass
class Digest:
    collection: str
    # "new": since the last digest; "first": the latest week; "dates": as asked; "alert": from `watch`.
    period: str
    since: int | None = None  # of the documents' dates
    until: int | None = None
    previous: int | None = None  # when the last digest was delivered
    made: int = field(default_factory=lambda: int(time.time()))
    entity: str | None = None
    least: str = CLASSES[RELEVANT]
    changes: list[Change] = field(default_factory=list)  # all that are new to the reader, whatever the limit
    entries: list[Entry] = field(default_factory=list)
    bursts: list[Burst] = field(default_factory=list)
    more: int = 0  # stories past the limit
    headlines: list[Entry] = field(default_factory=list)  # those, and then the stories before a first digest's week
    # By entity, then by the reason: "more" and "repeated" count stories; "passing", "doubtful", "garbage",
    # "lesser" and "earlier" count hits.
    left_out: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    left_out_since: dict[str, int] = field(default_factory=dict)  # the earliest date, by the reason
    failing: list[FailingSource] = field(default_factory=list)
    suggested: list[Suggestion] = field(default_factory=list)  # the names that the reader has not been asked about
    notes: list[str] = field(default_factory=list)
    receipts: dict[HitName, str | int] = field(default_factory=dict, repr=False)  # to write once it is delivered
    reported: list[Change] = field(default_factory=list, repr=False)  # likewise: also the changes that it has had
    start: Start | None = field(default=None, repr=False)  # likewise, for a first digest

    @property
    def empty(self) -> bool:
        return not (self.changes or self.entries or self.headlines or self.failing or self.suggested)

    def leave_out(self, reason: str, entity: str, time: int) -> None:
        self.left_out[entity][reason] += 1
        self.left_out_since[reason] = min(time, self.left_out_since.get(reason, time))

    def leave_out_story(self, reason: str, story: Story) -> None:
        for entity in story.entities:
            self.leave_out(reason, entity, story.time)


def make_digest(
    collection: Collection,
    *,
    since: When = None,
    until: When = None,
    least: int | str = RELEVANT,
    entity: str | None = None,
    limit: int = LIMIT,
    reader: str = ANYONE,
) -> Digest:
    """Bring the hits up to date, and give the stories that are new to the reader. Nothing counts as delivered yet.

    With `since` or `until`, it gives the stories of those dates instead, delivered or not. A `limit` of 0 is none.
    """
    start, end, least = seconds(since), seconds(until), rating_of(least)
    if start is not None and end is not None and start >= end:
        raise BynameError("The period is empty: --since must come before --until.")
    if limit < 0:
        raise BynameError("The limit must be 0 or more.")
    require_entities(collection)
    title = require_entity(collection, entity).title if entity else None
    digest = Digest(
        collection.name, "dates", start, end, entity=title, least=CLASSES[least], failing=_failing_sources(collection)
    )
    digest.notes += update_or_fill_in(collection)
    asked = ASKED.get(collection, reader) or {}
    suggested = best_suggestions(review_names(collection, title))
    digest.suggested = [each for each in suggested if each.name not in asked.get(each.entity, ())]
    collection.refresh("hits")
    scope = [{"term": {"entity": title}}] if title else []
    period, earlier = _choose_period(collection, digest, reader, scope, least)
    _count(collection, digest, [*scope, *period, none_of(of_class(least))])
    hits = list(scan_hits(collection, [*scope, *period, of_class(least)]))
    before = [] if digest.period == "dates" else Outbox(collection, reader).shown_before(hits)
    digest.bursts = find_bursts(collection, (each.hit for each in hits))
    _add_stories(digest, hits, earlier, before, limit)
    add_lines(collection, digest.entries)
    reporting = hits if least == RELEVANT else list(scan_hits(collection, [*scope, *period, of_class(RELEVANT)]))

    def add_updates(parse: bool) -> None:
        read = changes_in if digest.period == "dates" else changes_now
        digest.reported = read(collection, [each.hit for each in reporting], parse)
        _add_claims(collection, digest.entries[:WITH_CLAIMS], parse)

    despite_parser(add_updates, digest.notes)
    digest.changes = digest.reported if digest.period == "dates" else untold(collection, reader, digest.reported)
    return digest


def _add_stories(
    digest: Digest, hits: list[ScoredHit], earlier: list[ScoredHit], before: list[ScoredHit], limit: int
) -> None:
    """The period's stories, up to the limit, are told in full. The rest, and the `earlier` ones, get headlines."""
    shown = {each.hit.id for each in before}
    current = {each.hit.story for each in hits if each.hit.id not in shown}
    for story in stories_of(each for each in hits if each.hit.id in shown):  # as when an entity was added since
        digest.receipts |= {(hit.id, hit.entity): CENTRAL for hit in story.hits}
        if story.id not in current:
            digest.leave_out_story("repeated", story)
    entries = entries_of([*hits, *earlier], before)
    ranked = _in_turns([entry for entry in entries if entry.story.id in current])
    chosen = sorted(ranked[: limit or None], key=lambda entry: -entry.story.importance)
    digest.entries = sorted(chosen, key=lambda entry: is_comment(entry.story.best))  # news first
    rest = ranked[len(digest.entries) :]
    digest.more = len(rest)
    digest.headlines = rest + [entry for entry in entries if entry.story.id not in current]
    digest.receipts |= {(hit.id, hit.entity): SHOWN for entry in entries for hit in entry.story.hits}
    for entry in rest:
        digest.leave_out_story("more", entry.story)
    bursts = {burst.entity: burst for burst in digest.bursts}
    for entry in digest.entries:
        own = (hit for hit in entry.story.by_entity if hit.entity in bursts)
        entry.bursts = [bursts[hit.entity] for hit in own if bursts[hit.entity].has(hit)]


def entries_of(hits: Sequence[ScoredHit], before: Sequence[ScoredHit]) -> list[Entry]:
    """The stories of these hits, the most important first, without the documents that were shown `before`."""
    shown, told = {each.hit.id for each in before}, {each.hit.story for each in before}
    sketches = {each.hit.id: each.sketch for each in hits}
    stories = stories_of(each for each in hits if each.hit.id not in shown)
    return [Entry(story, story.id in told, _independent(story, sketches)) for story in stories]


def _independent(story: Story, sketches: dict[str, bytes]) -> int:
    originals: list[bytes] = []
    for hit in [story.best, *story.other_outlets][:OUTLETS]:
        if not any(are_copies(sketches[hit.id], other) for other in originals):
            originals.append(sketches[hit.id])
    return len(originals)


def _in_turns(entries: list[Entry]) -> list[Entry]:
    """Each further story of an entity counts for less, so that a famous name does not crowd out the others."""
    told, worth = Counter[str](), {}
    for story in (entry.story for entry in entries):
        entities = [hit.entity for hit in story.by_entity if hit.rating >= story.best.rating]
        worth[story.id] = story.importance / (1 + told[story.best.entity])
        told.update(entities)
    return sorted(entries, key=lambda entry: -worth[entry.story.id])


def add_lines(collection: Collection, entries: Sequence[Entry]) -> None:
    for entry, line in zip(entries, story_lines(collection, [entry.story for entry in entries]), strict=True):
        entry.line = line


def _add_claims(collection: Collection, entries: list[Entry], parse: bool) -> None:
    by_entity = defaultdict(list)
    for entry in entries:
        by_entity[entry.story.best.entity].append(entry)
    for title, own in by_entity.items():
        if (entity := find_entity(collection, title)) and entity.basis == "page":
            claims = best_claims(collection, title, [entry.story.best.id for entry in own], parse)
            for entry in own:
                entry.claim = claims.get(entry.story.best.id)


def mark_asked(collection: Collection, digest: Digest, reader: str) -> None:
    """Leave the digest's suggested names out of the reader's later digests."""

    def with_these(asked: dict[str, list[str]] | None) -> dict[str, list[str]]:
        asked = asked or {}
        for each in digest.suggested:
            asked[each.entity] = sorted({*asked.get(each.entity, ()), each.name})
        return asked

    for name in {reader, ANYONE} if digest.suggested else ():
        ASKED.change(collection, with_these, name)


def record_name(reader: str, entity: str | None) -> str:
    """Of the state that says when a reader last had a digest."""
    return f"{reader} {entity or ''}"


def _choose_period(
    collection: Collection, digest: Digest, reader: str, scope: list[Json], least: int
) -> tuple[list[Json], list[ScoredHit]]:
    """The filters for the digest's hits, and the hits from before the week of a reader's first digest."""

    def last(reader: str) -> tuple[LastDigest, Json]:
        """The reader's latest record, and the filter for what is new to it."""
        names, outbox = {record_name(reader, digest.entity), record_name(reader, None)}, Outbox(collection, reader)
        records = LAST_DIGEST.read(collection, names).values()
        archives = (all_of(_before(record.start), outbox.untouched()) for record in records if record.start)
        latest = max(records, key=lambda record: record.delivered or 0, default=LastDigest())
        return latest, all_of(outbox.lacking(least), none_of(*archives))

    record, new = last(reader)
    digest.previous = record.delivered
    if (digest.since, digest.until) != (None, None):
        return during(digest.since, digest.until), []
    if digest.previous is not None:
        digest.period = "new"
        return [new], []
    digest.period, digest.since = "first", record.since or _latest_week(collection, scope, least)
    with collection.in_turn("hits"):  # so that every hit which was stored before the start can be seen
        collection.refresh("hits")
        digest.start = Start(digest.since, time.time_ns() // 1000)
    earlier, (anyones, new_to_all) = [_before(digest.start)], last(ANYONE)
    if anyones.delivered:  # a URL was replaced or added: what nobody has had is news, whatever its date
        earlier.append(none_of(new_to_all))
    _count(collection, digest, [*scope, new, *earlier], "earlier")
    newest = scan_hits(collection, [*scope, new, *earlier, of_class(least)], ORDERS["newest"])
    return [new, none_of(all_of(*earlier))], list(islice(newest, EARLIER))


def _before(start: Start) -> Json:
    return all_of(*during(None, start.date), none_of({"range": {"arrived": {"gt": start.stored}}}))


def _latest_week(collection: Collection, scope: list[Json], least: int) -> int:
    """The midnight a week before the latest hit. A date in the future is a mistake, and does not count."""
    now = int(time.time())
    query = all_of(*scope, of_class(least), *during(None, now))
    body = {"query": query, "sort": [{"@timestamp": "desc"}], "size": 1, "_source": ["@timestamp"]}
    found = collection.engine.search(collection.index("hits"), body)["hits"]["hits"]
    return ((from_iso(found[0]["_source"]["@timestamp"]) if found else now) - WEEK) // DAY * DAY + DAY


def _count(collection: Collection, digest: Digest, filters: list[Json], reason: str = "") -> None:
    """Leave hits out for a reason, or else, with a receipt, for their class. What users rated down is not counted."""
    fields = ["id", "entity", "@timestamp", "class", "doubtful", "judged"]
    body = {"query": all_of(*filters), "sort": HIT_ORDER, "_source": fields}
    for found in collection.engine.scan(collection.index("hits"), body, 5000):
        hit = found["_source"]
        rating = _RATINGS[hit["class"]]
        # A relevant hit that --min-class has left out is still new to a digest that asks for its class.
        if not reason:
            digest.receipts[hit["id"], hit["entity"]] = min(rating, NEUTRAL)
        if not hit.get("judged") or rating >= RELEVANT:
            by_class = "doubtful" if hit.get("doubtful") else {GARBAGE: "garbage", RELEVANT: "lesser"}.get(rating)
            digest.leave_out(reason or by_class or "passing", hit["entity"], from_iso(hit["@timestamp"]))


def _failing_sources(collection: Collection) -> list[FailingSource]:
    """By their hosts alone: a digest is passed on, and a private feed may have its key in the path."""
    failing = (each for each in list_sources(collection) if each.health.failures)
    named = ((each.title, each.health.last_error.removeprefix(f"{each.location}: ")) for each in failing)
    return [FailingSource(*(_PATH.sub(r"\1", text) for text in texts)) for texts in named]
