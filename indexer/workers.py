"""Worker processes for slow work, and taking their results in order."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from functools import partial
from typing import Any, Self, TypeVar

Item = TypeVar("Item")

START_AFTER = 32  # so many pages take less time than the start of the workers
YOUNG = 200_000  # objects between collections: long runs make many small records and few cycles
AHEAD = 16  # pages in hand for each worker


def cores() -> int:
    return os.cpu_count() or 1


@contextmanager
def few_collections() -> Iterator[None]:
    """Python's own pace of garbage collection would take a fifth of a long run."""
    before = gc.get_threshold()
    gc.set_threshold(YOUNG)
    try:
        yield
    finally:
        if before[0] != YOUNG:  # else another thread will put it back
            gc.set_threshold(*before)


class Workers:
    """Processes that start only when they are worth it. loky's need no main guard, and may be started from threads."""

    def __init__(self, start_after: int = START_AFTER, most: int | None = None) -> None:
        self._most = most
        self._alone = start_after  # so many pieces of work are done without them
        self._pool: Any = None
        self._given, self._waiting = 0, set[Future[Any]]()
        self.window = AHEAD * cores()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *details: object) -> None:
        """Unless there was an error, the work that has been begun is still done."""
        if self._pool:
            for future in list(self._waiting) if error else ():
                future.cancel()
            self._pool.shutdown(wait=False)

    def start(self, work: Callable[..., Item], *arguments: Any) -> Callable[[], Item]:
        """Begin some work. The answer is a function that gives its result."""
        here = partial(work, *arguments)
        self._given += 1
        if self._given == self._alone + 1:
            self._pool = _start_pool(self._most)
        try:
            future = self._pool and self._pool.submit(here)
        except BrokenExecutor:
            future = None
        if not future:
            return here
        self._waiting.add(future)
        future.add_done_callback(self._waiting.discard)

        def result() -> Item:
            try:
                return future.result()
            except BrokenExecutor:  # a worker was killed
                return here()

        return result


def _start_pool(most: int | None) -> Any:
    import multiprocessing

    import loky

    if loky.cpu_count() < 2 or multiprocessing.current_process().daemon:  # a daemon may have no children
        return None
    return loky.ProcessPoolExecutor(most or loky.cpu_count(), initializer=_end_with, initargs=(os.getpid(),))


def _end_with(parent: int) -> None:
    """In a worker: leave Ctrl-C to the parent, and do not outlive its being killed."""
    import signal
    import threading

    import psutil

    def wait() -> None:
        try:
            psutil.Process(parent).wait()
        finally:
            os._exit(1)

    gc.set_threshold(YOUNG)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def ahead(items: Iterable[Item], count: int) -> Iterator[Item]:
    """The same items, taken `count` in advance. An error comes after the items that precede it."""
    taken = deque[Item]()
    try:
        for item in items:
            taken.append(item)
            if len(taken) > count:
                yield taken.popleft()
    except Exception:
        yield from taken
        raise
    yield from taken
