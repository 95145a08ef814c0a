"""Running jobs in threads, so that those of a slow host hold up no other's."""

import threading
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

Job = Callable[[], None]  # it must not raise


def host_of(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).netloc.rpartition("@")[2].lower()
    return ""


class Lanes:
    """At most `threads` jobs run at once, and at most `each` for one host. The hosts take turns."""

    def __init__(self, threads: int, each: int) -> None:
        self._threads, self._each, self._lock = threads, each, threading.Lock()
        self._waiting: dict[str, deque[Job]] = {}
        self._running: Counter[str] = Counter()

    def add(self, host: str, job: Job) -> None:
        with self._lock:
            self._waiting.setdefault(host, deque()).append(job)
            if taken := self._take():
                threading.Thread(target=self._work, args=(taken,), daemon=True).start()

    def close(self) -> None:
        """Forget the jobs that have not begun."""
        with self._lock:
            self._waiting.clear()

    def _take(self) -> tuple[str, Job] | None:
        if self._running.total() >= self._threads:
            return None
        host = next((host for host in self._waiting if self._running[host] < self._each), None)
        if host is None:
            return None
        jobs = self._waiting.pop(host)
        job = jobs.popleft()
        if jobs:
            self._waiting[host] = jobs
        self._running[host] += 1
        return host, job

    def _work(self, taken: tuple[str, Job] | None) -> None:
        while taken:
            host, job = taken
            job()
            with self._lock:
                self._running -= Counter([host])
                taken = self._take()
