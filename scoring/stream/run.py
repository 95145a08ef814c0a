"""`stream run`: classifying a period, storing its hits and writing them as a TREC run."""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from zlib import crc32

from ...indexer._util import batched
from ...indexer.engine.client import Json
from ...indexer.errors import BynameError
from ...indexer.formats.files import PathLike
from ...indexer.formats.runs import write_run
from ...indexer.formats.times import When, seconds
from ...indexer.records import Assertion
from ...indexer.settings import WHOLE, Part
from ...indexer.store.collection import Collection
from ...indexer.workers import few_collections
from ...retrieval.candidates import during
from .catch_up import running
from .checkpoints import acronym_keys, bases, read_checkpoints, save_checkpoint
from .hit_writer import HitWriter, in_order
from .hits import Hit, all_of, scan_hits
from .methods import method_named
from .replay import Replay, entities_to_score, model_in_use
from .storing import AT_ONCE, early_documents, store_period, titles_of


@dataclass
class RunReport:
    method: str
    entities: int
    hits: int = 0
    classes: Counter[str] = field(default_factory=Counter)
    echoes: int = 0
    doubtful: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # pairs that are no hit, by the reason


@few_collections()
def run_stream(
    collection: Collection,
    *,
    since: When = None,
    until: When = None,
    method: str | None = None,
    scoring: str = "all",
    output: PathLike | None = None,
    team: str = "byname",
    system: str | None = None,
    part: Part = WHOLE,
) -> RunReport:
    """Classify the period's documents for every tracked entity, store the hits, and write them as a TREC run."""
    chosen, start, end = method_named(method), seconds(since), seconds(until)
    if scoring not in ("all", "yes"):
        raise BynameError(f"There is no scoring {scoring!r}. Choose all or yes.")
    if start is not None and end is not None and start >= end:
        raise BynameError("The period is empty: --since must come before --until.")
    now, last = read_checkpoints(collection, chosen)
    everyone = entities_to_score(collection)
    entities = [entity for entity in everyone if part.owns(crc32(entity.title.encode()))]
    target_ids = {entity.title: entity.target_id or entity.title.replace(" ", "_") for entity in entities}
    report = RunReport(chosen.name, len(entities))
    model_in_use(collection, chosen)  # if there is none, say so before any hit is touched
    with collection.writing():
        whole = (start, end, scoring, part) == (None, None, "all", WHOLE)
        replay, writer = Replay(collection, chosen, entities, part == WHOLE, while_scoring=whole), HitWriter(collection)
        targets, yes = replay.linker.targets, scoring == "yes"
        with running(replay, now, last, not yes):
            store_period(replay, writer, targets, start, end, yes)
        if part != WHOLE:  # other parts may be running, and the last to end sees all their hits
            writer.regroup(start)
        writer.regroup_after_removal()
        if whole:
            save_checkpoint(collection, now._replace(acronyms=acronym_keys(targets)), bases(replay.linker, targets))
        filters = [{"terms": {"entity": list(target_ids)}}, *during(start, end)]
        report.skipped = +replay.skipped
        _count(collection, filters, report)
        if output:
            extended = any("://" in entity.target_id for entity in everyone)
            manual = any(entity in target_ids for _, entity in writer.ratings.by_pair)
            description = f"Byname, method {chosen.name}, scoring {scoring}"
            description += ", with users' corrections" if manual else ""
            rows = (
                (Assertion(hit.id, target_ids[hit.entity], hit.confidence, hit.rating), hit.time)
                for hit in _without_hindsight(replay, writer, filters, start, end, yes)
            )
            write_run(output, rows, team, system or chosen.name.replace("-", "_"), description, extended, manual)
    return report


def _count(collection: Collection, filters: list[Json], report: RunReport) -> None:
    counts = {field: {"terms": {"field": field}} for field in ("class", "echo", "doubtful")}
    body = {"size": 0, "query": all_of(*filters), "aggs": counts}
    for name, found in collection.engine.search(collection.index("hits"), body).get("aggregations", {}).items():
        counted = Counter({bucket["key"]: bucket["doc_count"] for bucket in found["buckets"]})
        if name == "class":
            report.classes, report.hits = counted, counted.total()
        else:
            setattr(report, "echoes" if name == "echo" else name, counted[1])


def _without_hindsight(
    replay: Replay, writer: HitWriter, filters: list[Json], since: int | None, until: int | None, yes: bool
) -> Iterator[Hit]:
    """The stored hits, but with each learned name counting only from the hour after its evidence."""
    taught = {target: target.taught for target in replay.linker.targets if target.taught}
    early, titles = early_documents(replay, taught), set(titles_of(taught))
    timed = (
        each
        for ids in batched(early, AT_ONCE)
        for each in replay.hits(
            writer.ratings, since, until, list(taught), [{"terms": {"id": ids}}], yes, hindsight=False
        )
    )
    ids = set(early)
    stored = scan_hits(replay.collection, filters)
    others = (each for each in stored if each.hit.id not in ids or each.hit.entity not in titles)
    return (each.hit for each in heapq.merge(others, timed, key=in_order))
