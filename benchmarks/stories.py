"""How well and how fast documents are grouped into stories."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from statistics import fmean

from byname.indexer.loading.stream import index_stream
from byname.retrieval.entities.add import add_entities
from byname.scoring.feedback.ratings import Ratings
from byname.scoring.stories.grouping import grouped
from byname.scoring.stream import read_hits, run_stream
from byname.scoring.stream.methods import method_named
from byname.scoring.stream.replay import Replay, entities_to_score

from .data import DATA, scratch_collection
from .speed import ENTITIES, stream_of, tracking
from .streams import is_set_aside
from .tables import Figure, Table, count
from .timing import compared, ratios, scaled, timed

SETS = {"roundups": "Headlines with first paragraphs", "headlines": "Bare headlines"}
HITS = 100_000


def b_cubed(found: dict[str, str], truth: dict[str, str], ids: list[str]) -> tuple[float, float, float]:
    """Precision, recall and F1, as means over these documents. Both groupings give a story by document."""
    both = Counter((found[id], truth[id]) for id in found)
    found_sizes, true_sizes = Counter(found.values()), Counter(truth[id] for id in found)
    precision = fmean(both[found[id], truth[id]] / found_sizes[found[id]] for id in ids)
    recall = fmean(both[found[id], truth[id]] / true_sizes[truth[id]] for id in ids)
    return precision, recall, 2 * precision * recall / (precision + recall)


def quality() -> Iterator[Table]:
    rows = []
    for name, label in SETS.items():
        folder = DATA / "stories" / name
        truth = dict(line.split("\t") for line in (folder / "stories.tsv").read_text("utf-8").splitlines())
        with scratch_collection("stories") as collection:
            index_stream(collection, folder / "documents.jsonl.xz")
            add_entities(collection, description=folder / "entities.tsv")
            run_stream(collection)
            found = {hit.id: hit.story for hit in read_hits(collection, least="neutral")}
        for part, ids in (("All", list(found)), ("Set aside", [id for id in found if is_set_aside(truth[id])])):
            rows.append((label, part, count(len(ids)), *map(Figure, b_cubed(found, truth, ids))))
    yield Table("stories", ("Reports", "Stories", "Documents", "Precision", "Recall", "F1"), rows)


def speed(scale: float) -> Iterator[Table]:
    with tracking(stream_of(2 * scale)[0]) as collection:
        replay = Replay(collection, method_named(None), entities_to_score(collection), everyone=True)
        hits = []
        scoring = timed(hits.extend, islice(replay.hits(Ratings([])), scaled(HITS, scale)))
    job = f"Grouping into stories, {ENTITIES} entities"
    yield ratios(compared(job, f"{len(hits):,} hits", "scoring them", timed(deque, grouped(hits), 0), scoring))
