"""What users have decided about claims. A decision keeps the claim's sentences, so that later reports join it."""

from collections.abc import Sequence
from typing import NamedTuple

from ...indexer.engine.client import Json
from ...indexer.errors import BynameError
from ...indexer.records import Document, Entity
from ...indexer.store.collection import Collection
from ...indexer.store.state import change_state, read_state
from .novelty import Change
from .reports import Report

STATUSES = OPEN, ACCEPTED, DISMISSED = "open", "accepted", "dismissed"
KEPT = 50  # different sentences of one claim
_KIND = "claims"


class Decision(NamedTuple):
    id: str  # the claim's, when it was decided
    status: str
    reports: list[Report]


def check_status(status: str, *others: str) -> str:
    if status not in (*STATUSES, *others):
        raise BynameError(f"There is no status {status!r}. Choose one of: {', '.join((*STATUSES, *others))}.")
    return status


def _records(collection: Collection, entity: Entity) -> dict[str, Json]:
    """A decision stays under the title that the entity had at the time."""
    return read_state(collection, _KIND, dict.fromkeys([*entity.former, entity.title]))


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
    stored = {id: {"status": status, "reports": list(map(_stored, list(firsts.values())[:KEPT]))}}
    with collection.writing():
        title = next((title for title, record in _records(collection, entity).items() if id in record), entity.title)
        if status == OPEN:
            change_state(collection, _KIND, title, lambda old: {key: old[key] for key in old if key != id})
        else:
            change_state(collection, _KIND, title, lambda old: old | stored)


def _stored(report: Report) -> Json:
    change = report.change and report.change._asdict()
    fields = report._asdict() | {"document": report.document._asdict(), "change": change}
    return {name: value for name, value in fields.items() if name != "sketch"}


def _report_of(stored: Json) -> Report:
    change = stored["change"] and Change(**stored["change"])
    return Report(**stored)._replace(document=Document(**stored["document"]), change=change)
