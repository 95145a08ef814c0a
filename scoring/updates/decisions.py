"""What users have decided about claims. A decision keeps the claim's sentences, so that later reports join it."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from ...indexer.engine.client import Json
from ...indexer.errors import BynameError
from ...indexer.records import Document, Entity
from ...indexer.store.collection import Collection
from ...indexer.store.state import Records
from .novelty import Change
from .reports import Report

STATUSES = OPEN, ACCEPTED, DISMISSED = "open", "accepted", "dismissed"
KEPT = 50  # different sentences of one claim


class StoredDecision(TypedDict):
    status: str
    reports: list[Json]


DECISIONS = Records("claims", dict[str, StoredDecision])  # for each entity, by the claim's id


class Decision(NamedTuple):
    id: str  # the claim's, when it was decided
    status: str
    reports: list[Report]


def check_status(status: str, *others: str) -> str:
    if status not in (*STATUSES, *others):
        raise BynameError(f"There is no status {status!r}. Choose one of: {', '.join((*STATUSES, *others))}.")
    return status


def _records(collection: Collection, entity: Entity) -> dict[str, dict[str, StoredDecision]]:
    """A decision stays under the title that the entity had at the time."""
    return DECISIONS.read(collection, dict.fromkeys([*entity.former, entity.title]))


def read_decisions(collection: Collection, entity: Entity) -> list[Decision]:
    return [
        Decision(id, stored["status"], list(map(_report_of, stored["reports"])))
        for record in _records(collection, entity).values()
        for id, stored in record.items()
    ]


def write_decision(collection: Collection, entity: Entity, id: str, status: str, reports: Sequence[Report]) -> None:
    """OPEN takes a decision back."""
    firsts: dict[str, Report] = {}
    for report in reports:
        firsts.setdefault(report.text, report)
    stored = StoredDecision(status=status, reports=list(map(_stored, list(firsts.values())[:KEPT])))
    with collection.writing():
        title = next((title for title, record in _records(collection, entity).items() if id in record), entity.title)
        if status == OPEN:
            DECISIONS.change(collection, lambda old: {key: one for key, one in (old or {}).items() if key != id}, title)
        else:
            DECISIONS.change(collection, lambda old: (old or {}) | {id: stored}, title)


def _stored(report: Report) -> Json:
    change = report.change and report.change._asdict()
    fields = report._asdict() | {"document": report.document._asdict(), "change": change}
    return {name: value for name, value in fields.items() if name != "sketch"}


def _report_of(stored: Json) -> Report:
    change = stored["change"] and Change(**stored["change"])
    return Report(**stored)._replace(document=Document(**stored["document"]), change=change)
