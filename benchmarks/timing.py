"""Measuring time and memory, and the rows that compare two times."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil

from byname.indexer.store.collection import Collection

from .tables import Figure, Row, Table


class Run(NamedTuple):
    seconds: float
    megabytes: float


def timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def _megabytes(pid: int) -> float:
    """Of a process and its descendants. Where the system can tell, a page that they share counts once."""
    total = 0
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for each in (parent, *parent.children(recursive=True)):
            with suppress(psutil.Error):
                memory = each.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total / 2**20


def process(*arguments: object, **environment: str) -> Run:
    """The time of a whole Python process, and the sampled peak of its memory with that of its workers."""
    samples, ended = [0.0], threading.Event()

    def sample() -> None:  # ever less often, since it takes the processor from what is timed
        while not ended.wait(min(0.05 + (time.perf_counter() - start) / 20, 0.5)):
            samples.append(_megabytes(child.pid))

    with tempfile.TemporaryFile("w+") as errors:
        command, start = [sys.executable, *map(str, arguments)], time.perf_counter()
        child = subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL, stderr=errors)
        threading.Thread(target=sample, daemon=True).start()
        status, took = child.wait(), time.perf_counter() - start
        ended.set()
        if status:
            errors.seek(0)
            raise RuntimeError(errors.read())
    return Run(took, max(samples))


def byname(collection: Collection, *arguments: object) -> Run:
    return process("-m", "byname.tools", *arguments, BYNAME_COLLECTION=collection.name)


def settle(collection: Collection) -> None:
    """Let merges end, so that they do not slow what is timed next."""
    collection.engine.request("POST", f"/{collection.prefix}*/_flush")
    only = f"/{collection.prefix}*/_stats/merge"
    while collection.engine.request("GET", only)["_all"]["total"].get("merges", {}).get("current"):
        time.sleep(0.5)


def scaled(size: int, scale: float) -> int:
    return max(round(size * scale), 1)


def seconds(value: float) -> Figure:
    return Figure(value, f"{{:.{4 if value < 0.1 else 2 if value < 10 else 1}f}}", graded=False)


def megabytes(value: float) -> Figure:
    return Figure(value, "{:,.0f}")


def ratio(value: float) -> Figure:
    return Figure(value, "{:.2f}×" if value < 2 else "{:.1f}×")


def compared(job: str, input: str, beside: str, ours: float, theirs: float) -> Row:
    return job, input, beside, seconds(ours), seconds(theirs), ratio(theirs / ours)


def ratios(*rows: Row) -> Table:
    return Table("ratios", ("Job", "Input", "Baseline", "Byname (s)", "Baseline (s)", "Times as fast"), rows)
