"""What a poll costs, as ratios from one run."""

import csv
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count, product
from pathlib import Path
from statistics import median
from time import perf_counter

import orjson

from byname.indexer.formats.times import DAY, HOUR, iso
from byname.indexer.loading.stream import index_documents, index_stream
from byname.indexer.records import Document
from byname.indexer.store.collection import Collection
from byname.retrieval.entities.add import add_entities
from byname.scoring.stream import update_hits, watch_stream

from .data import DATA, news_documents, scratch_collection
from .tables import Row, Table
from .tables import count as counted
from .timing import ratio, scaled, seconds, timed

APPENDED, REPEATS = 10, 5
FIELDS = ("id", "time", "title", "body")


def history(news: list[Document], times: int) -> Iterator[Document]:
    """The news, and copies of it in each of the years before."""
    for back in range(times):
        yield from (each._replace(id=f"{each.id}-{back}", time=each.time - back * 365 * DAY) for each in news)


def append(path: Path, documents: list[Document]) -> None:
    rows = [(each.id, iso(each.time), each.title, each.body) for each in documents]
    is_new = not path.exists()
    with path.open("a", newline="", encoding="utf-8") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([FIELDS] * is_new + rows)
        else:
            file.writelines(orjson.dumps(dict(zip(FIELDS, row, strict=True))).decode() + "\n" for row in rows)


def later_items(news: list[Document]) -> Iterator[Document]:
    """Stories that name a tracked entity, published again an hour apart after the news ends."""
    end, stories = max(each.time for each in news), [each for each in news if "BRAZIL " in each.title and each.body]
    for number in count(1):
        yield stories[number % len(stories)]._replace(id=f"later-{number}", time=end + number * HOUR)


def by_api(collection: Collection, path: Path) -> int:
    return len(list(watch_stream(collection, path, once=True, least="garbage")))


def by_command(collection: Collection, path: Path) -> int:
    command = [sys.executable, "-m", "byname.tools", "--collection", collection.name, "stream", "watch", str(path)]
    done = subprocess.run([*command, "--once", "--min-class", "garbage"], capture_output=True, check=True)
    return len(done.stdout.splitlines())


POLLS = {"the command": by_command, "Python": by_api}


def polls(news: list[Document], histories: list[int], folder: Path) -> Iterator[Row]:
    """Median seconds. All kinds of poll take turns, so that noise hits them alike."""
    items, taken = later_items(news), defaultdict(list)
    with ExitStack() as stack:
        collections = {times: stack.enter_context(scratch_collection(f"polling-{times}")) for times in histories}
        for times, collection in collections.items():
            index_documents(collection, history(news, times))
            add_entities(collection, topics=DATA / "news/topics.txt", dump=DATA / "news/wikipedia.xml.bz2")
            update_hits(collection)
        for _, (name, poll) in product(range(REPEATS), POLLS.items()):
            item = next(items)
            for times, collection in collections.items():
                append(path := folder / f"live-{times}.jsonl", [item])
                for busy in (True, False):
                    start, announced = perf_counter(), poll(collection, path)
                    taken[times, name, busy].append(perf_counter() - start)
                    if bool(announced) != busy:
                        raise RuntimeError(f"A poll announced {announced} hits.")
    for name, times in product(POLLS, histories):
        idle, one = (median(taken[times, name, busy]) for busy in (False, True))
        yield f"{times * len(news):,}", name, seconds(idle), seconds(one), ratio(one / idle)


def appending(news: list[Document], path: Path) -> Row:
    items, taken, reports = later_items(news), [], []
    append(path, news)
    with scratch_collection("appending") as collection:
        whole = timed(index_stream, collection, path)
        for _ in range(REPEATS):
            append(path, [next(items) for _ in range(APPENDED)])
            taken.append(timed(lambda: reports.append(index_stream(collection, path))))
    parsed = max(report.indexed + report.unchanged_records for report in reports)
    return path.suffix, f"{len(news):,}", seconds(whole), seconds(median(taken)), counted(parsed)


def polling(scale: float) -> Iterator[Table]:
    news = [each for each in news_documents() if each.title or each.body][: scaled(5000, scale)]
    with tempfile.TemporaryDirectory() as scratch:
        headings = "Documents stored", "Through", "Nothing new (s)", "One new item (s)", "Ratio"
        yield Table("polling", headings, list(polls(news, [1, 10], Path(scratch))))
        headings = "File", "Rows", "All rows (s)", f"{APPENDED} more rows (s)", "Rows parsed for those"
        yield Table("appending", headings, [appending(news, Path(scratch, name)) for name in ("a.csv", "a.jsonl")])
