"""Changes and claims, each made from its reports."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from ...indexer.formats.times import iso
from ..stories.story import outlet
from .events import event_of, independent
from .reports import Report

OPEN = "open"
HAPPENED, EXPECTED = "happened", "expected"


@dataclass
class Item:
    id: str
    entity: str
    first: Report  # the sentence to quote and cite
    reports: list[Report]  # earliest first
    sources: list[str]  # the outlets that report it independently
    score: float  # 0 to 1
    kind: str
    decision: str

    @property
    def text(self) -> str:
        return self.first.text

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(report.document.id for report in self.reports))


@dataclass
class Claim(Item):
    @property
    def status(self) -> str:
        return self.decision


class Wording(NamedTuple):
    text: str
    status: str
    date: str  # of its document
    document: str


@dataclass
class Change(Item):
    value: str  # such as the office or the prize
    date: str  # YYYY-MM-DD: when it happened, or else when it was first reported
    status: str  # "happened", "expected" or "denied"
    history: list[Wording]  # one for each status that it had before

    @property
    def current(self) -> list[Report]:
        """The reports that give it its present status."""
        return [each for each in self.reports if each.event and each.event.status == self.status]


def _support(reports: list[Report]) -> tuple[list[str], float]:
    """Other outlets confirm it. One outlet that writes of it again shows only that it matters."""
    sources, documents = independent(reports), {each.document.id for each in reports}
    weight = max(each.weight for each in reports)
    weight *= 1 + 0.3 * math.log2(len(sources)) + 0.15 * math.log2(len(documents))
    return [outlet(each.document) or each.document.id for each in sources], round(1 - math.exp(-1.5 * weight), 3)


def opening(reports: list[Report]) -> Report:
    """The best sentence of the earliest document."""
    earliest = (each for each in reports if each.document.id == reports[0].document.id)
    return max(earliest, key=lambda each: (each.place > 0, not each.before, each.weight))


def claim_of(entity: str, reports: list[Report], first: Report | None = None) -> Claim:
    first = first or opening(reports)
    kind = "change" if first.change else "comment" if first.comment else "statement"
    return Claim(first.id, entity, first, reports, *_support(reports), kind, OPEN)


def change_of(entity: str, reports: list[Report], first: Report | None = None) -> Change:
    """A later document moves the status on, but nothing that is settled becomes expected again."""
    typed = [each for each in reports if each.event]
    turns = [typed[0]]
    for report in typed:
        status, last = event_of(report).status, turns[-1]
        later = report.document.id != last.document.id or event_of(last).status == EXPECTED
        if later and status not in (EXPECTED, event_of(last).status):
            turns.append(report)
    status = event_of(first or turns[-1]).status
    current = [each for each in typed[0 if first else typed.index(turns[-1]) :] if event_of(each).status == status]
    best = first or max(current, key=_clarity)
    values = Counter(event_of(each).value for each in current if event_of(each).value)
    # A sentence that gives no date has its document's.
    dates = Counter(event_of(each).date for each in current if event_of(each).date != iso(each.document.time)[:10])
    value = event_of(best).value or max(values, key=values.__getitem__, default="")
    date = max(dates, key=dates.__getitem__, default=event_of(current[0]).date)
    if status == HAPPENED:
        date = min(date, iso(current[0].document.time)[:10])
    history = [
        Wording(each.text, event_of(each).status, iso(each.document.time)[:10], each.document.id) for each in turns[:-1]
    ]
    kind = event_of(best).kind
    return Change(turns[-1].id, entity, best, reports, *_support(reports), kind, OPEN, value, date, status, history)


def _clarity(report: Report) -> tuple[bool, bool, bool, bool, float]:
    """A whole sentence that names the entity and the value."""
    return (
        bool(event_of(report).value),
        not report.comment,
        report.place > 0,
        not report.before,
        round(report.weight, 1),
    )
