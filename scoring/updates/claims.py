"""What the stream says about an entity that its page or description does not."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...indexer.errors import BynameError
from ...indexer.formats.times import When, seconds
from ...indexer.records import Entity
from ...indexer.store.collection import Collection
from ...retrieval.entities.store import find_entity, require_entity
from ..stories.story import outlet
from .decisions import ACCEPTED, OPEN, Decision, check_status, read_decisions, write_decision
from .events import SECONDS, group_events, independent
from .novelty import NEW
from .reports import DOCUMENTS, ID_DIGITS, Reader, Report

ALL = "all"


@dataclass
class Claim:
    id: str
    entity: str
    first: Report  # the best sentence of the earliest document: the one to quote and cite
    reports: list[Report]  # earliest first
    sources: list[str]  # the outlets that report it independently
    score: float  # 0 to 1
    kind: str
    status: str = OPEN

    @property
    def text(self) -> str:
        return self.first.text

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(report.document.id for report in self.reports))


@dataclass
class Updates:
    entity: str
    claims: list[Claim] = field(default_factory=list)  # best first
    total: int = 0  # before the limit
    documents: int = 0  # about the entity, and read
    garbage: int = 0  # documents about something else of that name
    unread: int = 0  # older documents that may name it
    read_since: int | None = None  # if there are such, the `until` that reads on
    known: int = 0  # sentences that the page has
    passing: int = 0  # sentences that only name the entity
    cut: int = 0  # sentences past the limit for one document
    other_status: int = 0  # claims


def find_updates(
    collection: Collection,
    name: str,
    *,
    since: When = None,
    until: When = None,
    limit: int = 20,
    status: str = OPEN,
    documents: int = DOCUMENTS,
) -> Updates:
    """The best `limit` claims, or all for 0, from the latest `documents` of the period. It needs no run.

    `status` is "open", "accepted", "dismissed" or "all".
    """
    check_status(status, ALL)
    if limit < 0 or documents < 1:
        raise BynameError("The limit must be 0 (everything) or more, and the number of documents 1 or more.")
    reader = Reader(collection, require_entity(collection, name))
    start, end = seconds(since), seconds(until)
    claims = _claims(reader, reader.reports(start, end, documents), start, end)
    wanted = [claim for claim in claims if status in (claim.status, ALL)]
    counts = {**reader.counts, "other_status": len(claims) - len(wanted)}
    return Updates(reader.entity.title, wanted[: limit or None], len(wanted), read_since=reader.read_since, **counts)


def best_claims(collection: Collection, name: str, ids: Sequence[str]) -> dict[str, Claim]:
    """By document, the best open claim that it is the first of these documents to make."""
    if not (entity := find_entity(collection, name)):
        return {}
    reader = Reader(collection, entity)
    claims = _claims(reader, reader.reports(None, None, ids=ids), None, None)
    return {claim.first.document.id: claim for claim in reversed(claims) if claim.status == OPEN}


def _claims(reader: Reader, reports: Sequence[Report], since: int | None, until: int | None) -> list[Claim]:
    decisions = read_decisions(reader.collection, reader.entity)
    events = group_events(reports, reader.known, [decision.reports for decision in decisions])
    claims = [_claim(reader.entity, event) for event in events[len(decisions) :]]
    for decision, event in zip(decisions, events, strict=False):
        times = [each.document.time for each in decision.reports]
        if event or any((since is None or since <= time) and (until is None or time < until) for time in times):
            claims.append(_decided(reader.entity, decision, event))
    return sorted(
        (claim for claim in claims if not _taken_up(reader, claim)),
        key=lambda claim: (-claim.score, -claim.first.document.time, claim.id),
    )


def _taken_up(reader: Reader, claim: Claim) -> bool:
    return claim.status == ACCEPTED and reader.known.novelty(claim.text).score < NEW


def _decided(entity: Entity, decision: Decision, event: Iterable[Report] = ()) -> Claim:
    reports = {(each.document.time, each.document.id, each.text): each for each in (*decision.reports, *event)}
    claim = _claim(
        entity, sorted(reports.values(), key=lambda each: (each.document.time, each.document.id, each.place))
    )
    claim.id, claim.status = decision.id, decision.status
    return claim


def _claim(entity: Entity, reports: list[Report]) -> Claim:
    earliest = [each for each in reports if each.document.id == reports[0].document.id]
    first = max(earliest, key=lambda each: (each.place > 0, not each.before, each.weight))
    best, sources = max(reports, key=lambda each: each.weight), independent(reports)
    wordings = len({*{each.text: each.document.id for each in reversed(reports)}.values()})
    # Other outlets confirm a claim. One outlet that writes of it again shows only that it matters.
    weight = best.weight * (1 + 0.3 * math.log2(len(sources)) + 0.15 * math.log2(wordings))
    names = [outlet(each.document) or each.document.id for each in sources]
    return Claim(first.id, entity.title, first, reports, names, round(1 - math.exp(-1.5 * weight), 3), best.kind)


def decide_claim(
    collection: Collection, name: str, claim: Claim | str, status: str, *, documents: int = DOCUMENTS
) -> Claim:
    """Accept or dismiss a claim, which is given as it was found or by its id. The status "open" takes that back."""
    check_status(status)
    entity = require_entity(collection, name)
    found = _find(collection, entity, claim.strip().lower(), documents) if isinstance(claim, str) else claim
    write_decision(collection, entity, found.id, status, found.reports)
    found.status = status
    return found


def _find(collection: Collection, entity: Entity, id: str, documents: int) -> Claim:
    for decision in read_decisions(collection, entity):
        if decision.id == id:
            return _decided(entity, decision)
    time = (int(id[:-ID_DIGITS], 16) + 2**63) % 2**64 - 2**63 if re.fullmatch(r"[0-9a-f]{9,24}", id) else None
    if time is not None and abs(time) < 2**35:
        reader = Reader(collection, entity)
        firsts = reader.reports(time, time + 1, documents)
        if any(report.id == id for report in firsts):
            for claim in _claims(reader, firsts + reader.reports(time + 1, time + SECONDS), time, time + SECONDS):
                if any(report.id == id for report in claim.reports):
                    return claim
    raise BynameError(f"{entity.title} has no claim {id!r}. `byname updates NAME` lists the claims with their ids.")
