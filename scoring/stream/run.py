"""`stream run`: classifying a period, storing its hits and writing them as a TREC run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from zlib import crc32

from ...indexer.errors import BynameError
from ...indexer.formats.files import PathLike
from ...indexer.formats.runs import write_run
from ...indexer.formats.times import When, seconds
from ...indexer.records import CLASSES, Assertion
from ...indexer.settings import WHOLE, Part
from ...indexer.store.collection import Collection
from ...indexer.workers import few_collections
from .catch_up import running
from .checkpoints import bases, read_checkpoints, save_checkpoint
from .hit_writer import HitWriter
from .methods import method_named
from .replay import Replay, entities_to_score, model_in_use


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
        replay, writer = Replay(collection, chosen, entities, part == WHOLE), HitWriter(collection)
        hits = replay.hits(writer.ratings, start, end, yes=scoring == "yes")

        def rows() -> Iterator[tuple[Assertion, int]]:
            for hit in writer.replace(list(target_ids), hits, start, end):
                report.classes[CLASSES[hit.rating]] += 1
                report.echoes += hit.story != hit.id
                report.doubtful += hit.doubtful
                yield Assertion(hit.id, target_ids[hit.entity], hit.confidence, hit.rating), hit.time

        with running(replay, now, last, scoring == "all"):
            if output:
                extended = any("://" in entity.target_id for entity in everyone)
                manual = any(entity in target_ids for _, entity in writer.ratings.by_pair)
                description = f"Byname, method {chosen.name}, scoring {scoring}" + ", with users' corrections" * manual
                system = system or chosen.name.replace("-", "_")
                report.hits = write_run(output, rows(), team, system, description, extended, manual)
            else:
                report.hits = sum(1 for _ in rows())
        if (start, end, scoring, part) == (None, None, "all", WHOLE):
            save_checkpoint(collection, now, bases(replay.linker, replay.linker.targets))
    report.skipped = +replay.skipped
    return report
