"""Asking feeds, searches and articles' pages in threads. Nothing here calls the engine."""

import logging
import queue
import threading
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..errors import BynameError
from ..formats.options import ReadOptions
from ..loading import ledger
from ..loading.ledger import InputState
from ..loading.revisions import page_address
from ..records import Document, Skipped
from ..web.articles import Articles
from ..web.extraction import Article, ArticleError
from ..web.fetch import FetchError, shown_url
from ..web.lanes import Lanes, host_of
from .subscriptions import Subscription, Teaser

SEARCHES, PAGES = 2, 12  # at once, beside the feeds
SEARCH_SECONDS = 2.0  # between two questions to one host
SLOWER_SEARCHES = {"api.gdeltproject.org": 6.0}  # it refuses more than one in five seconds
SILENT_AFTER = 2  # pages of a host in a row; its other teasers are then kept at once, and tried at a later poll

log = logging.getLogger("byname")


class Answer(NamedTuple):
    """What one address of a source gave. There is a `state` to record if all of it was read."""

    source: Subscription
    records: list[Document | Skipped]
    state: InputState | None
    error: str = ""
    retry_after: float | None = None
    refused: bool = False  # whether the host is down or wants a pause


class Polled(NamedTuple):
    """A poll has ended. One that has an error, and has still given items, has not failed."""

    source: Subscription
    began: float
    error: str = ""
    failed: bool = False
    retry_after: float = 0


class FetchedPage(NamedTuple):
    teaser: Teaser
    article: Article | ArticleError
    asked: bool = True


Outcome = Answer | Polled | FetchedPage


class Fetching:
    """Takes work, and gives the results as they come. Only one thread may call it.

    What it gives to the lanes must not raise, or a result would never come.
    """

    def __init__(self) -> None:
        self._feeds, self._searches, self._pages = Lanes(), Lanes(SEARCHES, 1), Lanes(PAGES, 1)
        self._articles, self._results = Articles(), queue.SimpleQueue[Outcome]()
        self.hosts = self._articles.hosts
        self._closed, self._lock = threading.Event(), threading.Lock()
        self._by_page: dict[str, list[tuple[Teaser, str]]] = {}
        self._silent: Counter[str] = Counter()
        self._searched: dict[str, float] = {}
        self.polling: set[str] = set()  # the ids of sources
        self.fetching: set[str] = set()  # the keys of teasers

    def close(self) -> None:
        self._closed.set()
        for lanes in (self._feeds, self._searches, self._pages):
            lanes.close()
        self.hosts.close()

    @property
    def busy(self) -> bool:
        return bool(self.polling or self.fetching)

    def poll(self, source: Subscription, addresses: list[tuple[str, InputState]], trusted: bool) -> None:
        self.polling.add(source.id)
        lanes = self._searches if source.kind == "search" else self._feeds
        lanes.add(host_of(source.location), partial(self._poll, source, addresses, trusted))

    def fetch(self, teasers: Iterable[tuple[Teaser, Subscription]]) -> None:
        """Teasers that wait for one page share a request."""
        with self._lock:
            if self._silent:  # a host gets another chance once none of its pages waits
                queued = {host_of(teaser.document.url) for some in self._by_page.values() for teaser, _ in some}
                self._silent = Counter({host: count for host, count in self._silent.items() if host in queued})
            for teaser, source in teasers:
                self.fetching.add(teaser.key)
                address = page_address(teaser.document.url)
                if address not in self._by_page:
                    self._pages.add(host_of(teaser.document.url), partial(self._fetch, address))
                self._by_page.setdefault(address, []).append((teaser, source.given))

    def results(self, wait: float, gather: float) -> list[Outcome]:
        """Wait for a result, and then a little for others, so that the engine gets them together."""
        found: list[Outcome] = []
        end = time.monotonic() + wait
        while self.busy or not found:
            try:
                found.append(result := self._results.get(timeout=max(end - time.monotonic(), 0)))
            except queue.Empty:
                break
            end = time.monotonic() + gather if len(found) == 1 else end
            if isinstance(result, Polled):
                self.polling.remove(result.source.id)
            elif isinstance(result, FetchedPage):
                self.fetching.remove(result.teaser.key)
        return found

    def _poll(self, source: Subscription, addresses: list[tuple[str, InputState]], trusted: bool) -> None:
        began, errors, answered, answer = time.time(), [], not addresses, None
        for url, state in addresses:
            if source.kind == "search" and not self._await_turn(host_of(url)):
                return
            self._results.put(answer := _ask(source, url, state, trusted))
            if answer.error:
                errors.append(answer.error)
            answered = answered or not answer.error or bool(answer.records)
            if answer.refused:
                break
        error = errors[0] if errors else ""
        if len(errors) > 1:
            error += f" So did {len(errors) - 1} more names."
        pause = answer.retry_after + time.time() - began if answer and answer.retry_after else 0
        self._results.put(Polled(source, began, error, not answered or bool(answer and answer.refused), pause))

    def _await_turn(self, host: str) -> bool:
        turn = self._searched.get(host, 0)
        stopped = self._closed.wait(max(turn - time.monotonic(), 0))
        self._searched[host] = time.monotonic() + SLOWER_SEARCHES.get(host, SEARCH_SECONDS)
        return not stopped

    def _fetch(self, address: str) -> None:
        outcomes: dict[str, Article | ArticleError] = {}  # whether a link may be followed depends on who gave it
        while True:
            with self._lock:
                if not self._by_page[address]:
                    del self._by_page[address]
                    return
                teaser, given = self._by_page[address].pop(0)
            host = host_of(teaser.document.url)
            found = next(
                (each for each in outcomes.values() if isinstance(each, Article)), outcomes.get(host_of(given))
            )
            if not found and self._silent[host] >= SILENT_AFTER:
                self._results.put(FetchedPage(teaser, ArticleError("no answer", True), asked=False))
                continue
            if not found:
                found = outcomes[host_of(given)] = _article(self._articles, teaser.document.url, given)
                silent = isinstance(found, ArticleError) and found.reason in ("no answer", "too slow")
                with self._lock:
                    self._silent[host] = self._silent[host] + 1 if silent else 0
            self._results.put(FetchedPage(teaser, found))


def _ask(source: Subscription, url: str, state: InputState, trusted: bool) -> Answer:
    records: list[Document | Skipped] = []
    before = replace(state)
    try:
        if not (changes := ledger.read_changes(url, state, ReadOptions(growing=True), trusted, source.given)):
            return Answer(source, [], state if state != before else None)
        records.extend(changes.records)  # what comes before a fault is kept
        return Answer(source, records, state)
    except FetchError as error:
        return Answer(source, [], None, str(error), error.retry_after, error.passing or bool(error.retry_after))
    except BynameError as error:
        return Answer(source, records, None, str(error))
    except Exception as error:  # one odd feed must not end a watch of hundreds
        log.debug("Reading %s failed.", shown_url(url), exc_info=True)
        return Answer(source, records, None, f"{shown_url(url)}: cannot be read ({type(error).__name__}).")


def _article(articles: Articles, url: str, given: str) -> Article | ArticleError:
    try:
        return articles.fetch(url, given)
    except ArticleError as error:
        return ArticleError(error.reason, error.passing, error.retry_after)  # without the frames that hold its page
    except Exception:
        log.debug("Fetching a page failed.", exc_info=True)
        return ArticleError("unreadable page")
