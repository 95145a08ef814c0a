"""What has changed for an entity, and what else the stream says that its page or description does not."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...indexer.errors import BynameError
from ...indexer.formats.times import When, iso, seconds
from ...indexer.knowledge.facts import find_facts
from ...indexer.records import Entity
from ...indexer.store.collection import Collection
from ...retrieval.candidates import during
from ...retrieval.entities.store import find_entity, require_entity, tracked_entities
from ..stream.catch_up import update_or_fill_in
from ..stream.hits import Hit, ScoredHit
from .decisions import ACCEPTED, check_status, covers, decided, read_decisions, write_decision
from .events import MONTH, group_changes, group_claims
from .items import HAPPENED, OPEN, Change, Claim, Item, change_of, claim_of
from .reports import DOCUMENTS, ID_DIGITS, Reader, Report

ALL = "all"
SAME_STORY = 0.8  # of a claim's score is left for each better claim of its story
Names = str | Sequence[str] | None


@dataclass
class Updates:
    entity: str  # empty for several
    changes: list[Change] = field(default_factory=list)  # best first
    claims: list[Claim] = field(default_factory=list)  # likewise
    total: int = 0  # claims before the limit
    total_changes: int = 0
    documents: int = 0  # about the entity
    waiting: int = 0  # documents that are not parsed yet
    garbage: int = 0  # documents about something else of that name
    unread: int = 0  # older documents about it
    read_since: int | None = None  # if there are such, the `until` that reads on
    known: int = 0  # sentences that the page has
    passing: int = 0  # sentences that only name the entity
    earlier: int = 0  # changes that the period reports, but that are dated before it
    other_status: int = 0  # changes and claims


def find_updates(
    collection: Collection,
    name: Names = None,
    *,
    since: When = None,
    until: When = None,
    limit: int = 20,
    status: str = OPEN,
    documents: int = DOCUMENTS,
    parse: bool = True,
) -> Updates:
    """The best `limit` changes and claims, or all for 0, from each entity's latest `documents` of the period.

    With no name, every entity's changes. `status` is "open", "accepted", "dismissed" or "all".
    Without `parse`, only what is stored is read.
    """
    check_status(status, ALL)
    if limit < 0 or documents < 1:
        raise BynameError("The limit must be 0 (everything) or more, and the number of documents 1 or more.")
    start, end, entities = seconds(since), seconds(until), _entities(collection, name)
    if parse:
        update_or_fill_in(collection)
    items, counts, cuts = list[Item](), Counter[str](), list[int]()
    for entity in entities:
        reader = Reader(collection, entity, parse)
        hits = reader.period(start, end, documents)
        if start is not None and hits:  # the month before shows which changes are no news
            hits += reader.hits(during(start - MONTH, start), documents - len(hits))
        found = _items(reader, reader.reports(hits), start, with_claims=bool(name))
        items += [each for each in found if _is_news(reader, each, start, end)]
        counts.update(reader.counts)
        cuts += [] if reader.read_since is None else [reader.read_since]
    wanted = sorted((each for each in items if status in (each.decision, ALL)), key=_rank)
    changes = [each for each in wanted if isinstance(each, Change)]
    claims = [each for each in wanted if isinstance(each, Claim) and name]
    counts.update(total=len(claims), total_changes=len(changes), other_status=len(items) - len(wanted))
    title, shown = entities[0].title if name and len(entities) == 1 else "", slice(limit or None)
    return Updates(title, changes[shown], claims[shown], read_since=max(cuts, default=None), **counts)


def changes_in(collection: Collection, hits: Iterable[Hit], parse: bool = True) -> list[Change]:
    """The open changes that these hits' documents report as news, best first. Only those documents are parsed."""
    by_entity: dict[str, dict[str, int]] = defaultdict(dict)
    for hit in hits:
        by_entity[hit.entity][hit.id] = hit.time
    changes: list[Change] = []
    for title, times in by_entity.items():
        if entity := find_entity(collection, title):
            reader, ids = Reader(collection, entity, parse and times), {"terms": {"id": list(times)}}
            around = [*during(min(times.values()) - MONTH, max(times.values()) + 1), {"bool": {"must_not": ids}}]
            reports = reader.reports(reader.hits([ids], len(times)) + reader.hits(around))
            for each in _items(reader, reports, with_claims=False):
                if isinstance(each, Change) and each.decision == OPEN:
                    # What a columnist merely expects is no news. `find_updates` still lists it.
                    news = [one for one in each.current if each.status == HAPPENED or not one.comment]
                    told = [one.document.time for one in news if one.document.id in times]
                    if told and each.date >= iso(min(told) - MONTH)[:10]:
                        changes.append(each)
    return sorted(changes, key=_rank)


def best_claims(collection: Collection, name: str, ids: Sequence[str], parse: bool = True) -> dict[str, Claim]:
    """By document, the best open claim that it is the first of these documents to make."""
    if not (entity := find_entity(collection, name)):
        return {}
    reader = Reader(collection, entity, parse)
    items = sorted(_items(reader, reader.reports(reader.hits([{"terms": {"id": list(ids)}}]))), key=_rank, reverse=True)
    return {each.first.document.id: each for each in items if isinstance(each, Claim) and each.decision == OPEN}


def accepted(collection: Collection, name: Names = None, *, since: When = None, until: When = None) -> list[Item]:
    """The accepted changes and claims as they were decided, by entity and time. Nothing is parsed."""
    items = (each for entity in _entities(collection, name) for each in read_decisions(collection, entity))
    start, end = seconds(since), seconds(until)
    wanted = (each for each in items if each.decision == ACCEPTED and _reported(each, start, end))
    return sorted(wanted, key=lambda each: (each.entity, each.id))


def _entities(collection: Collection, name: Names) -> list[Entity]:
    if not name and not isinstance(name, str):
        return list(tracked_entities(collection))
    found = (require_entity(collection, each) for each in ([name] if isinstance(name, str) else name))
    return list({entity.title: entity for entity in found}.values())


def _rank(item: Item) -> tuple[bool, float, int, str]:
    unsettled = item.status != HAPPENED if isinstance(item, Change) else item.kind == "comment"
    return unsettled, -item.score, -item.first.document.time, item.id


def _items(reader: Reader, reports: list[Report], since: int | None = None, with_claims: bool = True) -> list[Item]:
    """Claims are made of the reports from `since` on. A decision takes the place of all that it covers."""
    title = reader.entity.title
    groups, disputed = group_changes([each for each in reports if each.event])
    changes = [change_of(title, group) for group in groups]
    items: list[Item] = [*changes]
    if with_claims:
        said = [each for each in reports if not each.event and (since is None or each.document.time >= since)]
        reader.counts["known"] += sum(not each.new for each in said)
        said = [each for each in said if each.new]
        items += _claims(title, said, changes) + [claim_of(title, group) for group in group_claims(disputed)]
    decisions = []
    for decision in read_decisions(reader.collection, reader.entity, reader.known):
        covered = {id(each): each for each in items if covers(decision, each)}
        items = [each for each in items if id(each) not in covered]
        decisions.append(decided(decision, [report for each in covered.values() for report in each.reports]))
    facts = find_facts(reader.collection, subject=title) if groups else ()
    stated = {name.casefold() for fact in facts for name in (fact.value, *fact.names)}
    return [each for each in (*items, *decisions) if not _is_known(reader, each, stated)]


def _claims(title: str, said: list[Report], changes: list[Change]) -> list[Claim]:
    """A sentence that only rewords a change's report joins that change, though the parser found none in it."""
    owners = {id(report): change for change in changes for report in change.reports}
    claims = []
    for group in group_claims([*(report for change in changes for report in change.reports), *said]):
        others = [each for each in group if not each.event]
        if change := owners.get(id(group[0])):
            change.reports = sorted([*change.reports, *others], key=lambda each: (each.document.time, each.document.id))
        else:
            claims.append(claim_of(title, others))
    told = Counter[str]()
    for claim in sorted(claims, key=_rank):  # so that one story does not fill the list
        claim.score = round(claim.score * SAME_STORY ** min(told[claim.first.story], 3), 3)
        told[claim.first.story] += 1
    return claims


def _is_known(reader: Reader, item: Item, stated: set[str]) -> bool:
    if item.decision not in (OPEN, ACCEPTED):
        return False
    if not isinstance(item, Change):
        known = not item.first.new
    elif item.status != HAPPENED:
        known = reader.known.novelty(item.text).score == 0
    else:
        is_stated = item.kind == "appointment" and item.value.casefold() in stated
        known = is_stated or item.text in reader.known.sentences
        known = known or (not (item.value or item.first.new) and len(item.first.words) > 2)
        known = known or reader.known.has(item.kind, item.value, item.date[:4])
    if known:
        reader.counts["known"] += len(item.reports)
    return known


def _reported(item: Item, since: int | None, until: int | None) -> bool:
    times = (each.document.time for each in (item.current if isinstance(item, Change) else item.reports))
    return any((since is None or since <= time) and (until is None or time < until) for time in times)


def _is_news(reader: Reader, item: Item, since: int | None, until: int | None) -> bool:
    if not _reported(item, since, until):
        return False
    if isinstance(item, Change) and item.decision == OPEN and since is not None and item.date < iso(since)[:10]:
        reader.counts["earlier"] += 1
        return False
    return True


def decide_claim(
    collection: Collection,
    name: str,
    claim: Item | str,
    status: str,
    *,
    source: str | None = None,
    documents: int = DOCUMENTS,
    parse: bool = True,
) -> Item:
    """Accept or dismiss a change or a claim, given as it was found or by its id. The status "open" takes that back.

    `source` is the id of one of its documents, whose sentence is then the one to quote and cite.
    """
    check_status(status)
    entity = require_entity(collection, name)
    found = claim
    if isinstance(found, str):
        found = _find(Reader(collection, entity, parse), found.strip().lower(), documents)
    if source and source != found.first.document.id:
        own = found.current if isinstance(found, Change) else found.reports
        if not (own := [each for each in own if each.document.id == source]):
            raise BynameError(f"The document {source!r} does not report that. Choose one of its documents.")
        found.first = max(own, key=lambda each: (each.place > 0, each.weight))
    found.decision = status
    write_decision(collection, entity, found)
    return found


def _find(reader: Reader, id: str, documents: int) -> Item:
    def among(hits: list[ScoredHit], since: int | None = None) -> Item | None:
        items = _items(reader, reader.reports(hits), since)
        return next((each for each in items if each.id == id), None) or next(
            (each for each in items if any(report.id == id for report in each.reports)), None
        )

    time = (int(id[:-ID_DIGITS], 16) + 2**63) % 2**64 - 2**63 if re.fullmatch(r"[0-9a-f]{9,24}", id) else None
    if time is not None and abs(time) < 2**35:
        firsts = reader.hits(during(time, time + 1), documents)
        if found := among(firsts + (reader.hits(during(time + 1, None), documents) if firsts else []), time):
            return found
    title = reader.entity.title
    raise BynameError(f"{title} has no claim or change {id!r}. `byname updates NAME` lists them with their ids.")
