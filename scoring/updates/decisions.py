"""What users have decided about changes and claims. A decision keeps its sentence, and covers the rewordings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NotRequired, TypedDict

from ...indexer.engine.client import Json
from ...indexer.errors import BynameError
from ...indexer.records import Document, Entity
from ...indexer.store.collection import Collection
from ...indexer.store.state import Records
from .events import same_change, same_claim
from .items import OPEN, Change, Item, change_of, claim_of
from .novelty import Difference, Known
from .reports import Report, compare
from .statements import Event
from .wording import DENIAL

STATUSES = _, ACCEPTED, DISMISSED = OPEN, "accepted", "dismissed"
KEPT = 50  # reports of one decision
WORDINGS = 4  # of those, the ones that a rewording is compared with
_FIELDS = ("text", "weight", "place", "before", "doubtful", "negated", "story", "comment")


class StoredDecision(TypedDict):
    status: str
    reports: list[Json]
    first: NotRequired[Json]  # format 2 has none
    change: NotRequired[dict[str, str]]  # its value and date


DECISIONS = Records("claims", dict[str, StoredDecision])  # for each entity, by the item's id


def check_status(status: str, *others: str) -> str:
    if status not in (*STATUSES, *others):
        raise BynameError(f"There is no status {status!r}. Choose one of: {', '.join((*STATUSES, *others))}.")
    return status


def _records(collection: Collection, entity: Entity) -> dict[str, dict[str, StoredDecision]]:
    """A decision stays under the title that the entity had at the time."""
    return DECISIONS.read(collection, dict.fromkeys([*entity.former, entity.title]))


def read_decisions(collection: Collection, entity: Entity, known: Known | None = None) -> list[Item]:
    """With `known`, their sentences are compared with the page, as `covers` needs."""
    items: list[Item] = []
    for record in _records(collection, entity).values():
        for id, stored in record.items():
            reports = [_report_of(each, known) for each in stored["reports"]]
            first = _report_of(stored["first"], known) if "first" in stored else None
            item = (change_of if "change" in stored else claim_of)(entity.title, reports, first)
            items.append(replace(item, id=id, decision=stored["status"], **stored.get("change", {})))
    return items


def covers(decision: Item, item: Item) -> bool:
    """A decision about what was expected does not cover the news that it has happened."""
    own = decision.current if isinstance(decision, Change) else decision.reports
    others = item.current if isinstance(item, Change) else item.reports
    if isinstance(decision, Change):
        same_status = isinstance(item, Change) and item.status == decision.status
        if not same_status or decision.kind != item.kind:
            return False
        if same_change(decision.first, item.first):
            return True
    if any(one.text == other.text for one in own for other in others):
        return True
    if isinstance(item, Change) and item.history:  # its wording may be like that of its earlier status
        return False
    return not isinstance(decision, Change) and any(same_claim(one, item.first) for one in own[:WORDINGS])


def decided(decision: Item, more: Sequence[Report]) -> Item:
    """With more reports, but the same sentence."""
    unique = {(each.document.time, each.document.id, each.text): each for each in (*decision.reports, *more)}
    reports = [unique[key] for key in sorted(unique)]
    supported = claim_of(decision.entity, reports, decision.first)
    return replace(decision, reports=reports, sources=supported.sources, score=supported.score)


def write_decision(collection: Collection, entity: Entity, item: Item) -> None:
    """An open item has its decision taken back."""
    id, reports = item.id, item.reports[:KEPT]
    if item.first not in reports:
        reports.append(item.first)
    stored = StoredDecision(status=item.decision, reports=list(map(_stored, reports)), first=_stored(item.first))
    if isinstance(item, Change):
        stored["change"] = {"value": item.value, "date": item.date}
    with collection.writing():
        title = next((title for title, record in _records(collection, entity).items() if id in record), entity.title)
        if item.decision == OPEN:
            DECISIONS.change(collection, lambda old: {key: one for key, one in (old or {}).items() if key != id}, title)
        else:
            DECISIONS.change(collection, lambda old: (old or {}) | {id: stored}, title)


def _stored(report: Report) -> Json:
    records = {"document": report.document, "change": report.change, "event": report.event}
    fields = {name: getattr(report, name) for name in _FIELDS}
    return fields | {name: record and record._asdict() for name, record in records.items()}


def _report_of(stored: Json, known: Known | None) -> Report:
    report = Report(
        document=Document(**stored["document"]),
        change=stored["change"] and Difference(**stored["change"]),
        event=Event(**stored["event"]) if stored.get("event") else None,
        **{name: stored[name] for name in _FIELDS if name in stored},
    )
    if not known:
        return report
    if "negated" not in stored:  # format 2
        report = report._replace(negated=any(term.kind == DENIAL for term in known.said(report.text)))
    new, _, words, details = compare(known, report.text)
    return report._replace(new=new, words=frozenset(words.split()), details=frozenset(details.split()))
