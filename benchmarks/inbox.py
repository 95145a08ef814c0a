"""What an inbox page costs beside its bare engine queries."""

import html
import re
import threading
from collections.abc import Iterator
from http.client import HTTPConnection
from itertools import count, islice
from statistics import median
from unittest.mock import patch

from byname.indexer._util import batched
from byname.indexer.formats.times import DAY
from byname.indexer.store.collection import Collection
from byname.scoring.stream import update_hits
from byname.scoring.stream.hit_writer import HitWriter
from byname.scoring.stream.hits import ScoredHit, scan_hits
from byname.tools.inbox.access import COOKIE, HOST
from byname.tools.inbox.server import Server

from .data import load_news, news_documents, scratch_collection
from .tables import Table
from .timing import ratio, scaled, seconds, settle, timed

DOCUMENTS, REPEATS = 9000, 15


def earlier_copies(hits: list[ScoredHit]) -> Iterator[ScoredHit]:
    """The hits again, in each of the years before."""
    for back in count(1):
        for each in hits:
            hit = each.hit
            moved = hit._replace(id=f"{hit.id}-{back}", story=f"{hit.story}-{back}", time=hit.time - back * 365 * DAY)
            yield each._replace(hit=moved)


def add_hits(collection: Collection, hits: Iterator[ScoredHit]) -> None:
    writer = HitWriter(collection)
    for batch in batched(hits, 2000):
        writer.write(batch)
    collection.refresh("hits")
    settle(collection)


def measure(collection: Collection, server: Server) -> Iterator[tuple[str, float, float]]:
    """Each page through HTTP, in turn with the requests that it makes, sent again with nothing around them."""
    access, engine = server.access, collection.engine
    connection = HTTPConnection(HOST, access.port)

    def get(address: str) -> str:
        connection.request("GET", address, headers={"cookie": f"{COOKIE}={access.cookie}"})
        response = connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{address} gave status {response.status}.")
        return response.read().decode()

    def replay(calls: list) -> None:
        for call in calls:
            engine.request(*call.args, **call.kwargs)

    later = access.base
    for _ in range(9):
        later = html.unescape(re.findall(r'href="([^"]+)" rel="next"', get(later))[0])
    busiest = next(iter(engine.search(collection.index("hits"), {
        "size": 0, "aggs": {"all": {"terms": {"field": "entity", "size": 1}}}
    })["aggregations"]["all"]["buckets"]))["key"]  # fmt: skip
    url = server.inbox.url
    pages = {"Unread": url(), "Unread, tenth page": later, "The busiest entity": url(entity=busiest)}
    pages |= {"Central only": url(least="central"), "Doubtful": url("doubtful")}
    for name, address in pages.items():
        with patch.object(engine, "request", wraps=engine.request) as recorded:
            if "<article" not in get(address):
                raise RuntimeError(f"The page {name!r} has no story.")
        calls = recorded.call_args_list
        turns = [(timed(get, address), timed(replay, calls)) for _ in range(REPEATS)]
        page, bare = map(median, zip(*turns, strict=True))
        yield name, page, bare


def inbox(scale: float) -> Iterator[Table]:
    """With the hits of the first days of the news, and then with ten times as many. All are unread."""
    with scratch_collection("inbox") as collection:
        load_news(collection, sorted(each.time for each in news_documents())[scaled(DOCUMENTS, scale)])
        update_hits(collection)
        hits, server = list(scan_hits(collection, [])), Server(collection, 0)
        threading.Thread(target=server.run, daemon=True).start()
        try:
            few = list(measure(collection, server))
            add_hits(collection, islice(earlier_copies(hits), 9 * len(hits)))
            many = list(measure(collection, server))
        finally:
            server.stop()
    sizes = (f"{times * len(hits):,} hits (s)" for times in (1, 10))
    yield Table("inbox", ("Page", *sizes, "Growth", "Its bare requests (s)", "Times their time"), [
        (name, seconds(small), seconds(large), ratio(large / small), seconds(bare), ratio(large / bare))
        for (name, small, _), (_, large, bare) in zip(few, many, strict=True)
    ])  # fmt: skip
