"""How long work tells a front end how far it is. The library itself never prints."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[int], None]
Reporter = Callable[[str, int | None], AbstractContextManager[Advance]]


@contextmanager
def _silent(label: str, total: int | None) -> Iterator[Advance]:
    yield lambda steps: None


_reporter: Reporter = _silent


def report_progress_to(reporter: Reporter) -> None:
    """Have `reporter(label, total)` entered for each piece of long work; it gives the function that counts steps."""
    global _reporter
    _reporter = reporter


def task(label: str, total: int | None = None) -> AbstractContextManager[Advance]:
    return _reporter(label, total)
