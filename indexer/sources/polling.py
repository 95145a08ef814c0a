"""Polling the stored sources, each on its schedule, and storing what they give in batches.

A teaser is on record before its feed counts as read, and until its document is stored. So a kill loses nothing,
even if the item has left its feed by the next poll.
"""

import random
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import quote

from ..formats.times import HOUR
from ..loading import ledger
from ..loading.loads import origin_of
from ..loading.stream import Loader, index_stream, loading
from ..records import Document
from ..settings import WHOLE
from ..store.collection import Collection
from ..web.articles import HOME_PAGE, Article, ArticleError
from ..web.fetch import shown_url
from ..web.hosts import WAITS
from .fetching import Answer, FetchedPage, Fetching, Outcome, Polled
from .items import FeedItem, ItemDocuments, new_items, with_own_pages
from .subscriptions import (
    HEALTH,
    NAME,
    PAUSES,
    SOURCES,
    SOURCES_STAMP,
    TEASERS,
    Health,
    Subscription,
    Teaser,
    read_health,
    subscriptions,
    waiting_teasers,
    write_pauses,
)

TRIES = 10  # for a page whose failure may pass
QUICK_TRIES = 5  # of them, one at each poll; the others come after 1, 2, 4, 8 and 16 hours
NOT_THE_ARTICLE = "not the article"
NOT_YET = ("answered 404", HOME_PAGE, "no article", NOT_THE_ARTICLE)  # a feed can be ahead of its site
GATHER_SECONDS = 1.0
RELOAD_SECONDS = 60  # another command may have polled, or been killed with teasers in hand


@dataclass
class PollReport:
    polled: int = 0  # sources
    resting: int = 0  # those that were not asked, since they are backing off
    items: int = 0  # that are new to their source
    articles: int = 0
    teasers: int = 0  # kept, since their page could not be had
    faults: list[str] = field(default_factory=list)


class Poller:
    """Call `reload`, `start` and `store` in turn. `names` gives what a `{name}` stands for."""

    def __init__(self, collection: Collection, names: Callable[[], list[str]], every: float | None = None) -> None:
        self.collection, self.names, self.every = collection, names, every
        self.sources: dict[str, Subscription] = {}
        self.health: dict[str, Health] = {}
        self.teasers: dict[str, Teaser] = {}
        self.report, self.fetching = PollReport(), Fetching()
        self._started: dict[str, float] = {}
        self._local: list[Subscription] = []
        self._stamp, self._loaded = "", 0.0

    def close(self) -> None:
        self.fetching.close()

    @property
    def busy(self) -> bool:
        return self.fetching.busy or bool(self._local)

    @property
    def origins(self) -> list[str]:
        return [origin_of(source.location) for source in self.sources.values()]

    def reload(self) -> None:
        """Notice the sources that were added, changed or removed."""
        stamp = SOURCES_STAMP.current(self.collection)
        if stamp == self._stamp and time.time() - self._loaded < RELOAD_SECONDS:
            return
        sources = subscriptions(self.collection)
        health, teasers = read_health(self.collection, list(sources)), waiting_teasers(self.collection)
        self.sources, self.health, self.teasers = sources, health, teasers
        self._started = {id: at for id, at in self._started.items() if id in health and health[id].next_poll}
        self._stamp, self._loaded = stamp, time.time()
        self.fetching.hosts.restore(PAUSES.all(self.collection))
        self._fetch([teaser for teaser in teasers.values() if not teaser.kept])

    def start(self, everything: bool = False) -> None:
        """Begin to poll the sources that are due, or with `everything` all that are not backing off."""
        now = time.time()
        idle = [source for id, source in self.sources.items() if id not in self.fetching.polling]
        due = [source for source in idle if self._due(source, everything) <= now]
        self.report.resting += len(idle) - len(due) if everything else 0
        names = self.names() if any(source.kind == "search" for source in due) else []
        asked = {source: _addresses(source, names) for source in due if source.on_the_web}
        entries = (ledger.Input(url, "", "") for urls in asked.values() for url in urls)
        states = iter([state for _, state in ledger.input_states(self.collection, entries)])
        for source, urls in asked.items():
            # A new source's feed may have been loaded before, without its articles.
            trusted = self.health[source.id].last_success is not None
            self.fetching.poll(source, [(url, next(states)) for url in urls], trusted)
        self._local = [source for source in due if not source.on_the_web]
        self._started |= {source.id: now for source in due}
        ids = {source.id for source in due}
        ready = [each for each in self.teasers.values() if each.due <= now and (each.waiting or each.source in ids)]
        self._fetch(sorted(ready, key=lambda each: each.tries))  # a page that fails must not take every turn

    def store(self, wait: float) -> None:
        """Store what has come, or else what comes within `wait` seconds."""
        new: Counter[str] = Counter()
        local, self._local = self._local, []
        results: list[Outcome] = [self._load_path(source, new) for source in local]
        if self.busy or not local:
            soonest = (self._due(each) for id, each in self.sources.items() if id not in self.fetching.polling)
            until_due = min((at - time.time() for at in soonest), default=wait)
            wait = 0 if local else wait if self.busy and until_due <= 0 else min(wait, max(until_due, 0.05))
            results += self.fetching.results(wait, GATHER_SECONDS)
        if results:
            with self.collection.writing(), self.collection.in_turn("sources"):
                self._store(results, new)

    def _due(self, source: Subscription, everything: bool = False) -> float:
        health = self.health[source.id]
        if everything:
            return (health.failures and health.next_poll) or 0
        # By the start too, or a source would be asked without a pause while its health cannot be stored.
        started = self._started.get(source.id, 0) + (self.every or source.every)
        return started if self.every and not health.failures else max(started, health.next_poll or 0)

    def _fetch(self, teasers: list[Teaser]) -> None:
        idle = (each for each in teasers if each.key not in self.fetching.fetching and each.source in self.sources)
        self.fetching.fetch([(each, self.sources[each.source]) for each in idle])

    def _load_path(self, source: Subscription, new: Counter[str]) -> Polled:
        began, report = time.time(), index_stream(self.collection, source.location, watching=True)
        new[source.id] += report.indexed - report.replaced
        error = report.faults[0] if report.faults else ""
        return Polled(source, began, error, failed=bool(error) and not (report.indexed or report.unchanged))

    def _store(self, results: list[Outcome], new: Counter[str]) -> None:
        ids = {each.teaser.source if isinstance(each, FetchedPage) else each.source.id for each in results}
        stored = SOURCES.read(self.collection, ids & self.sources.keys())  # one may have been removed
        health = read_health(self.collection, list(stored))
        answers = [each for each in results if isinstance(each, Answer) and each.source.id in health]
        pages = [each for each in results if isinstance(each, FetchedPage) and each.teaser.source in health]
        teasers: dict[str, Teaser | None] = {}
        if pages or any(answer.records for answer in answers):
            with loading(self.collection) as loader:
                teasers = self._load(loader, answers, pages, health, new)
            TEASERS.write(self.collection, teasers)
            write_pauses(self.collection, self.fetching.hosts.changed_pauses())
        ledger.record(self.collection, [answer.state for answer in answers if answer.state])
        for id in (+new).keys() & health.keys():
            health[id].items, health[id].last_new_item = health[id].items + new[id], int(time.time())
        self.report.items += new.total()
        for each in results:
            if isinstance(each, Polled) and each.source.id in health:
                self._note(each, health[each.source.id])
        HEALTH.write(self.collection, health)
        self.health |= health
        self.teasers = {key: each for key, each in (self.teasers | teasers).items() if each}
        self._fetch([each for each in teasers.values() if each and not each.kept])

    def _load(
        self,
        loader: Loader,
        answers: list[Answer],
        pages: list[FetchedPage],
        health: dict[str, Health],
        new: Counter[str],
    ) -> dict[str, Teaser | None]:
        """Write the documents, and give the teasers that now wait, or wait no longer."""
        read: dict[FeedItem, Subscription] = {}
        others = []
        for source, records, *_ in answers:
            origin, linked = origin_of(source.location), with_own_pages(e for e in records if isinstance(e, Document))
            read |= {
                FeedItem(origin, each): source for each in records if isinstance(each, Document) and each in linked
            }
            others.append((source, loader.writer.start(origin), [each for each in records if each not in linked]))
        fresh, fetched = new_items(loader.writer, list(read)), list(map(self._item_of, pages))
        documents = ItemDocuments(loader.writer, fetched + fresh)
        teasers: dict[str, Teaser | None] = {}
        for page, item in zip(pages, fetched, strict=True):
            is_new = False
            if item.article and not documents.is_article(item):
                is_new = documents.add(item._replace(article=None), refused=item.text_keys)
                page = page._replace(article=ArticleError(NOT_THE_ARTICLE))
            elif item.article or not page.teaser.kept:
                is_new = documents.add(item)
            new[page.teaser.source] += is_new
            teasers[page.teaser.key] = self._count(page, is_new, health[page.teaser.source])
        for item in fresh:
            source = read[item]
            teaser = Teaser(source.id, item.teaser)
            if not source.full_text or documents.has_article(item):
                new[source.id] += documents.add(item)
            elif teaser.key not in self.teasers and teaser.key not in teasers:
                teasers[teaser.key] = teaser
        documents.write()
        for source, reading, records in others:
            loader.store(shown_url(source.location), records, reading, WHOLE)
        loader.checkpoint()
        for source, reading, _ in others:
            new[source.id] += reading.added
        self.report.faults += loader.report.faults
        return teasers

    def _item_of(self, page: FetchedPage) -> FeedItem:
        article = page.article if isinstance(page.article, Article) else None
        return FeedItem(origin_of(self.sources[page.teaser.source].location), page.teaser.document, article)

    def _count(self, page: FetchedPage, is_new: bool, health: Health) -> Teaser | None:
        """Count what became of a teaser, and give it back if its page is to be tried again."""
        teaser, error = page.teaser, page.article
        if not isinstance(error, ArticleError):
            self.report.articles += 1
            health.articles += is_new or teaser.kept
            health.teasers = max(health.teasers - teaser.kept, 0)
            return None
        self.report.teasers += not teaser.kept
        health.teasers += is_new
        due = time.time() + (error.retry_after or 0)
        if error.reason in WAITS:
            return teaser._replace(due=due, waiting=True)
        health.last_article_error = f"{shown_url(teaser.document.url)[:200]}: {error.reason}."
        # A page that was not asked for counts a little, so that a dead host's teasers do not wait for ever.
        tries = teaser.tries + (1 if page.asked else 0.25)
        if tries >= TRIES or not (error.passing or error.reason in NOT_YET):
            return None
        if tries >= QUICK_TRIES:
            due = max(due, time.time() + HOUR * 2 ** (tries - QUICK_TRIES))
        return teaser._replace(tries=tries, due=due, waiting=False)

    def _note(self, poll: Polled, health: Health) -> None:
        self.report.polled += 1
        if poll.error:
            self.report.faults.append(poll.error)
        health.polled(poll.began, self.every or poll.source.every, poll.error, poll.failed, poll.retry_after)


def _addresses(source: Subscription, names: list[str]) -> list[str]:
    """In a new order each time, so that a service which breaks off does not always leave out the same names."""
    if source.kind != "search":
        return [source.location]
    return [source.location.replace(NAME, quote(name, safe="")) for name in random.sample(names, len(names))]
