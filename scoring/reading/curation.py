"""What a curator decides on in the inbox: changes, claims and suggested facts. No page needs the parser."""

import time
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from ...indexer.store.collection import Collection
from ...indexer.text.tokenizer import name_key
from ...retrieval.entities.store import edit_stamp, require_entity
from ..stories.story import outlet
from ..triples.suggestions.suggest import MIN_SCORE, Suggestion, decisions_on, judge_suggestion, suggest_facts
from ..updates.claims import Updates, decide_claim, find_updates
from ..updates.decisions import ACCEPTED, check_status
from ..updates.items import OPEN, Change, Claim, Item
from ..updates.reports import DOCUMENTS, Report
from .inbox import Undo

CLAIMS = 25  # on one entity's page
ENTITIES, BEST, FEW_DOCUMENTS = 8, 3, 200  # on a page of all entities, claims for each, and documents read for each
CHOICES = 12  # sources to choose from
KEPT = 256  # persons whose suggested facts are remembered
SECONDS = 600  # a revised document changes no count, so it reaches the suggested facts after this long at most


class Section(NamedTuple):
    """One entity's part of a page."""

    updates: Updates
    claims: list[Claim]  # those that are shown
    facts: list[Suggestion]


class Page(NamedTuple):
    sections: list[Section]
    following: int  # where the next page starts, or 0
    documents: int  # read for each entity, at most

    @property
    def waiting(self) -> int:
        return sum(section.updates.waiting for section in self.sections)


def choices(item: Item) -> list[Report]:
    """The sentence that each document would be quoted for: the present one first, then each outlet's earliest."""
    reports = item.current if isinstance(item, Change) else item.reports
    best = {each.document.id: each for each in sorted(reports, key=lambda each: (each.place > 0, each.weight))}
    by_outlet = {outlet(item.first.document) or item.first.document.id: item.first}
    for report in reports:
        by_outlet.setdefault(outlet(report.document) or report.document.id, best[report.document.id])
    return list(by_outlet.values())[:CHOICES]


class Curation:
    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self._suggested = lru_cache(KEPT)(self._suggest)

    def entity_page(self, name: str, status: str, start: int) -> Page:
        """Its changes and suggested facts are all on the first page."""
        found = find_updates(self.collection, name, limit=0, status=check_status(status), parse=False)
        if start:
            found.changes = []
        end = start + CLAIMS
        section = Section(found, found.claims[start:end], [] if start else self.facts([found.entity], status))
        return Page([section], end if end < found.total else 0, DOCUMENTS)

    def entities_page(self, titles: Sequence[str], status: str, start: int) -> Page:
        sections, end = [], start + ENTITIES
        for title in titles[start:end]:
            found = find_updates(
                self.collection, title, limit=0, status=check_status(status), documents=FEW_DOCUMENTS, parse=False
            )
            sections.append(Section(found, found.claims[:BEST], self.facts([title], status)))
        return Page(sections, end if end < len(titles) else 0, FEW_DOCUMENTS)

    def parse_waiting(self, titles: Sequence[str], documents: int = DOCUMENTS) -> None:
        find_updates(self.collection, titles, documents=documents)

    def facts(self, names: Sequence[str], status: str) -> list[Suggestion]:
        """The suggested facts with this decision. The decisions are always read afresh."""
        collection, facts = self.collection, []
        counts = [collection.engine.count(collection.index(kind)) for kind in ("stream", "facts", "sentences")]
        stamp = edit_stamp(collection), *counts, time.time() // SECONDS
        for title in (require_entity(collection, name).title for name in names):
            decided = decisions_on(collection, title)
            for one in self._suggested(title, stamp) if decided or status == OPEN else ():
                decision = decided.get(name_key(one.value), OPEN)
                if decision == status and (decision != OPEN or one.score >= MIN_SCORE):
                    facts.append(one._replace(accepted=decision == ACCEPTED))
        return facts

    def _suggest(self, title: str, stamp: object) -> list[Suggestion]:
        return suggest_facts(self.collection, title, limit=0, min_score=0, keep_dismissed=True).facts

    def decide(self, name: str, id: str, status: str, before: str, source: str = "") -> Undo:
        item = decide_claim(self.collection, name, id, status, source=source or None, parse=False)
        return partial(decide_claim, self.collection, name, item, before)

    def decide_fact(self, name: str, value: str, status: str, before: str) -> Undo:
        def judge(status: str) -> None:
            judge_suggestion(self.collection, name, value, None if status == OPEN else status)

        judge(status)
        return partial(judge, before)
