"""Tracking, searching and filtering, each beside what a user would write in its place."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from byname.indexer.loading.stream import index_stream
from byname.indexer.store.collection import Collection
from byname.retrieval.candidates import scan_names
from byname.retrieval.entities.add import add_entities
from byname.retrieval.entities.store import tracked_entities
from byname.retrieval.entities.variants import active_variants
from byname.retrieval.searching import search

from . import baselines
from .corpus import PER_HOUR, dump_and_persons, hourly_folders
from .data import WORK, scratch_collection
from .tables import Table
from .timing import byname, compared, process, ratios, scaled, settle, timed

HOURS, ENTITIES = 144, 100


def stream_of(scale: float) -> tuple[list[Path], str]:
    """The hourly folders, and their size in words."""
    hours = scaled(HOURS, scale)
    return hourly_folders(hours), f"{hours * PER_HOUR:,} documents"


def topics_file(titles: list[str]) -> Path:
    path = WORK / f"topics-{len(titles)}.txt"
    path.write_text("\n".join(titles), "utf-8")
    return path


@contextmanager
def tracking(folders: list[Path]) -> Iterator[Collection]:
    dump, persons = dump_and_persons()
    with scratch_collection("speed") as collection:
        index_stream(collection, folders)
        add_entities(collection, persons[:ENTITIES], dump=dump)
        settle(collection)
        yield collection


def run(scale: float) -> Iterator[Table]:
    folders, size = stream_of(scale)
    with tracking(folders) as collection:
        names = [[variant.name for variant in entity.variants] for entity in tracked_entities(collection)]
        found = baselines.fetch_candidates(collection, names)  # warms the engine up for both
        ours = byname(collection, "stream", "run", "--output", WORK / "run.txt").seconds
        settle(collection)
        theirs = timed(baselines.fetch_candidates, collection, names)
    yield ratios(
        compared(f"`stream run`, {ENTITIES} entities", size, f"only fetching its {found:,} candidates", ours, theirs)
    )


def candidates(scale: float) -> Iterator[Table]:
    folders, size = stream_of(scale)
    with tracking(folders) as collection, scratch_collection("hourly") as hourly:
        names = [[each.name for each in active_variants(entity, paper=True)] for entity in tracked_entities(collection)]
        baselines.stock_load(hourly, folders, True)
        settle(hourly)

        def scan() -> int:
            return len({each.key for each in scan_names(collection, (name for own in names for name in own))})

        # Both are timed on their second turn, when the engine has compiled what they use.
        for _ in range(2):
            theirs, ours = timed(baselines.query_each_hour, hourly, names), median(timed(scan) for _ in range(9))
        job = f"All {scan():,} candidates for {ENTITIES} entities"
    yield ratios(compared(job, size, "one query for each hour and entity", ours, theirs))


def searching(scale: float) -> Iterator[Table]:
    folders, size = stream_of(scale)
    names = dump_and_persons()[1][ENTITIES:][: scaled(600, min(scale, 1))]
    with tracking(folders) as collection:
        client, _ = baselines.stock_client(collection)

        def bare(name: str) -> None:
            query = {"multi_match": {"query": name, "type": "phrase", "fields": ["title", "body"]}}
            client.search(index=collection.index("stream"), body={"query": query})

        asks, pairs = (partial(search, collection), bare), []
        for number, name in enumerate(names):
            order = 1 if number % 2 else -1  # the second to ask finds the name's postings cached
            pairs.append([timed(ask, name) for ask in asks[::order]][::order])
        slowest = np.percentile(pairs[len(pairs) // 3 :], 95, axis=0).tolist()
        turns = [(byname(collection, "search", name), process("-c", "import elasticsearch")) for name in names[:9]]
    whole = np.median([[each.seconds for each in turn] for turn in turns], axis=0).tolist()
    yield ratios(
        compared("`search` in Python, 95th percentile", size, "the bare engine query", *slowest),
        compared("`byname search`, whole process", size, '`python -c "import elasticsearch"`', *whole),
    )


def adding(scale: float) -> Iterator[Table]:
    dump, persons = dump_and_persons()
    titles = persons[: scaled(ENTITIES, scale)]
    with scratch_collection("adding") as collection:
        ours = byname(collection, "entities", "add", "--topics", topics_file(titles), "--dump", dump).seconds
    job, size = f"`entities add --dump`, {len(titles)} entities", f"a dump of {dump.stat().st_size / 1e6:.0f} MB"
    yield ratios(
        compared(job, size, "gensim's `extract_pages` and `filter_wiki`", ours, timed(baselines.gensim_pass, dump))
    )
