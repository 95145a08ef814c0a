"""The one way to fetch in parallel: in threads, so that the requests to a slow host hold up no other's."""

import threading
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import urlsplit

Result = TypeVar("Result")
_Request = tuple[Callable[[], Any], Future[Any]]

FEEDS, FEEDS_OF_A_HOST = 44, 40  # a request holds four file descriptors, and macOS allows a process 256


def host_of(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).netloc.rpartition("@")[2].lower()
    return ""


class Lanes:
    """At most `threads` requests run at once, and at most `each` for one host. The hosts take turns."""

    def __init__(self, threads: int = FEEDS, each: int = FEEDS_OF_A_HOST) -> None:
        self._threads, self._each, self._lock = threads, each, threading.Lock()
        self._waiting: dict[str, deque[_Request]] = {}
        self._running: Counter[str] = Counter()

    def add(self, host: str, ask: Callable[[], Result]) -> Future[Result]:
        answer = Future[Result]()
        with self._lock:
            self._waiting.setdefault(host, deque()).append((ask, answer))
            if taken := self._take():
                threading.Thread(target=self._work, args=(taken,), daemon=True).start()
        return answer

    def close(self) -> None:
        """Forget the requests that have not begun. Their answers never come."""
        with self._lock:
            self._waiting.clear()

    def _take(self) -> tuple[str, _Request] | None:
        host = next((host for host in self._waiting if self._running[host] < self._each), None)
        if host is None or self._running.total() >= self._threads:
            return None
        requests = self._waiting.pop(host)
        request = requests.popleft()
        if requests:
            self._waiting[host] = requests
        self._running[host] += 1
        return host, request

    def _work(self, taken: tuple[str, _Request] | None) -> None:
        while taken:
            host, (ask, answer) = taken
            try:
                answer.set_result(ask())
            except Exception as error:
                answer.set_exception(error)
            with self._lock:
                self._running -= Counter([host])
                taken = self._take()
