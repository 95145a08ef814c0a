"""Polling many slow feeds, and memory over many polls."""

import multiprocessing
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing.connection import Connection
from pathlib import Path
from unittest.mock import patch

import psutil

from byname.indexer import Collection, add_sources, index_status
from byname.indexer.sources import polling as source_polling
from byname.indexer.sources.opml import Outline, opml_text
from byname.indexer.web import articles
from byname.retrieval.entities.add import add_entities
from byname.scoring.stream import watch_stream

from .data import scratch_collection
from .tables import Row, Table, count
from .timing import ratio, scaled, seconds

FEEDS, POLLS, ITEMS, DELAY = 200, 300, 10, 1.0
TEXT = "The harbour board met on Tuesday to discuss the dredging of the northern channel, which has silted up. "


class Site(BaseHTTPRequestHandler):
    """/slow/N takes a second, and never changes. /live/N has a new teaser each time. All else is an article."""

    asked: Counter[str] = Counter()  # noqa: RUF012

    def do_GET(self) -> None:
        _, kind, name = f"{self.path}/".split("/")[:3]
        if kind in ("slow", "live"):
            time.sleep(DELAY * (kind == "slow"))
            self.asked[self.path] += kind == "live"
            last = self.asked[self.path]
            items = "".join(self.item(kind, name, last - back) for back in range(ITEMS))
            text = f"<rss version='2.0'><channel><title>Feed {name}</title>{items}</channel></rss>"
        else:
            text = f"<html><body><article><p>Mara Quill spoke on {name}.</p><p>{TEXT * 9}</p></article></body></html>"
        self.send_response(200)
        self.send_header("content-type", "application/xml" if kind in ("slow", "live") else "text/html")
        self.end_headers()
        self.wfile.write(text.encode())

    def item(self, kind: str, feed: str, day: int) -> str:
        id, date = f"{feed}-{day}", formatdate(1_330_000_000 + day * 86_400)
        title = f"{'Mara Quill' if day == 0 and kind == 'slow' else 'The board'} speaks on {id}"
        text = f"<title>{title}</title><description>{TEXT * (16 if kind == 'slow' else 1)}</description>"
        return f"<item><link>/story/{id}</link>{text}<pubDate>{date}</pubDate></item>"

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve(port: Connection) -> None:
    ThreadingHTTPServer.request_queue_size = 128
    server = ThreadingHTTPServer(("127.0.0.1", 0), Site)
    port.send(server.server_port)
    server.serve_forever()


@contextmanager
def following(urls: list[str]) -> Iterator[Collection]:
    with scratch_collection("feeds") as collection, tempfile.TemporaryDirectory() as folder:
        add_entities(collection, "Mara Quill", title_only=True)
        (opml := Path(folder, "feeds.opml")).write_text(opml_text("Feeds", map(Outline, urls)))
        add_sources(collection, opml)
        yield collection


def polling(site: str, feeds: int) -> Iterator[Row]:
    """The whole command, with its start, on feeds that carry whole articles."""
    with following([f"{site}/slow/{number}" for number in range(feeds)]) as collection:
        command = [sys.executable, "-m", "byname.tools", "--collection", collection.name, "stream", "watch", "--once"]
        for name in ("every item is new", "nothing is new"):
            start = time.perf_counter()
            hits = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
            took, documents = time.perf_counter() - start, index_status(collection).documents
            yield (
                f"{feeds} feeds, {name}",
                count(documents),
                count(len(hits)),
                seconds(took),
                ratio(feeds * DELAY / took),
            )


def memory(site: str, polls: int) -> Iterator[Row]:
    """One watch, without its pauses. Each poll brings a teaser, its article and a hit."""
    process, urls = psutil.Process(), [f"{site}/live/{number}" for number in range(3)]
    used: list[int] = []  # as a ratio, since earlier benchmarks have run in this process
    with (
        patch.object(articles, "HOST_SECONDS", 0),
        patch.object(source_polling, "GATHER_SECONDS", 0.1),
        following(urls) as collection,
        closing(watch_stream(collection, interval=0.3)) as hits,  # type: ignore
    ):
        for number, _ in zip(range(1, polls + 1), hits, strict=False):
            if number % max(polls // 3, 1) == 0:
                used.append(process.memory_info().rss)
                yield str(number), ratio(used[-1] / used[0]), count(threading.active_count()), count(process.num_fds())


def feeds(scale: float) -> Iterator[Table]:
    ours, theirs = multiprocessing.Pipe()
    server = multiprocessing.Process(target=serve, args=(theirs,), daemon=True)
    server.start()
    try:
        site = f"http://127.0.0.1:{ours.recv()}"
        headings = "Poll", "Documents", "Hits", "Seconds", "Times as fast as one by one"
        yield Table("feeds", headings, list(polling(site, scaled(FEEDS, scale))))
        headings = "After so many hits", "Memory, against the first row", "Threads", "Open files"
        yield Table("long-watch", headings, list(memory(site, scaled(POLLS, scale))))
    finally:
        server.terminate()
