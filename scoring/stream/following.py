"""Polling the stored sources, for `stream watch` and for fetching them once."""

import logging
from contextlib import closing
from functools import partial

from ...indexer.errors import BynameError
from ...indexer.records import Entity
from ...indexer.sources.polling import Poller, PollReport
from ...indexer.sources.subscriptions import subscriptions
from ...indexer.store.collection import Collection
from ...indexer.text.titles import without_qualifier
from ...retrieval.entities.store import tracked_entities
from ...retrieval.entities.variants import active_variants
from ..delivery.outbox import WATCH, Outbox
from .catch_up import update_hits, update_or_fill_in

IDLE_SECONDS = 2  # between looks for new sources, and for hits that other commands have stored

log = logging.getLogger("byname")


def poll_sources(collection: Collection, method: str | None = None) -> PollReport:
    """Poll each stored source that is not backing off, and score what is new. A later watch announces the hits."""
    with closing(StoredSources(collection, once=True)) as sources:
        while sources.go_on():
            sources.load()
            if method:
                update_hits(collection, method)
            else:
                update_or_fill_in(collection)
        return sources.poller.report


def press_name(entity: Entity) -> str:
    """The title without its qualifier, and without a legal form where the rest still tells it from others."""
    title, variants = without_qualifier(entity.title), active_variants(entity)
    sure = [each for each in variants if not (each.weak or each.adjective)]
    short = [each.name for each in sure if each.origin == "short form" and each.name in title]
    return " ".join(next(iter([*short, *(each.name for each in sure)]), title).replace('"', " ").split())


def _names(collection: Collection) -> list[str]:
    entities = tracked_entities(collection, profiles=False)
    aliases = (alias.replace('"', "") for entity in entities for alias in entity.aliases)
    return sorted({*map(press_name, entities), *aliases})


class StoredSources:
    """Each `load` stores one batch of what has come, so that hits need not wait for the slowest source."""

    def __init__(self, collection: Collection, once: bool, every: float | None = None) -> None:
        if not subscriptions(collection):
            raise BynameError("No source is stored. Add one with `byname sources add URL`, or name a path or a feed.")
        self.collection, self.once, self.begun = collection, once, False
        self.poller = Poller(collection, partial(_names, collection), None if once else every)
        self.origins: list[str] = []
        self.faults: set[str] = set()  # those that have been shown, and have not passed

    def load(self) -> None:
        poller = self.poller
        if not (self.once and self.begun):
            poller.report = PollReport()
            poller.reload()
            if self.origins != (origins := poller.origins):
                Outbox(self.collection, WATCH).follow(origins)
                self.origins = origins
            poller.start(everything=self.once)
            self.begun = True
        if poller.busy or not self.once:
            poller.store(IDLE_SECONDS)
        for fault in dict.fromkeys(poller.report.faults):
            if fault not in self.faults:
                log.warning("%s", fault)
        self.faults.update(poller.report.faults)
        if not self.once:
            self.faults &= {health.last_error for health in poller.health.values()}

    def go_on(self) -> bool:
        if not (self.once and self.begun) or self.poller.busy:
            return True
        report = self.poller.report
        if report.resting:
            log.info("Sources that are backing off, and were not asked: %d. See `byname sources list`.", report.resting)
        if report.teasers:
            log.info("Teasers kept, since their page could not be had: %d. See `byname sources list`.", report.teasers)
        return False

    def close(self) -> None:
        self.poller.close()
