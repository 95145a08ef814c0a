"""The quality of filtering: found and central documents, identity and corrections."""

from collections.abc import Iterator

import numpy as np

from byname.indexer.records import GARBAGE
from byname.indexer.store.collection import Collection
from byname.scoring.stream import Hit, read_hits, run_stream, train_stream
from byname.scoring.stream.hit_writer import HitWriter
from byname.scoring.stream.methods import method_named
from byname.scoring.stream.replay import Replay, entities_to_score

from . import corrections, identity
from .corrections import is_central
from .data import DATA, news_split, scratch_collection
from .streams import Truth, is_set_aside, load_stream
from .tables import Figure, Table, count, difference, mean

STREAMS = {"teasers": "New York Times", "articles": "Guardian", "news": "Reuters"}
CASCADES = {"paper-forest": "The paper's cascade, forest", "paper-committee": "The paper's cascade, committee"}
PAPER_NAMES, OUR_NAMES, DEFAULT = "Any match of the paper's names", "Any match that Byname keeps", "**Default**"
RUN_FILE = "The default's run file, without hindsight"
WIDE = {"Guardian, wide: entities worked on": False, "Guardian, wide: the third set aside": True}
GAINS = [
    ("Names alone: Byname's against the paper's, with no classifier", OUR_NAMES, PAPER_NAMES),
    ("The classifier: the default against any match that Byname keeps", DEFAULT, OUR_NAMES),
    ("Both: the default against the paper's names", DEFAULT, PAPER_NAMES),
    ("The default against the paper's cascade, forest", DEFAULT, CASCADES["paper-forest"]),
]


def is_found(hit: Hit) -> bool:
    return hit.rating > GARBAGE


def systems(collection: Collection, name: str, truth: Truth) -> dict[str, tuple[list[float], list[float]]]:
    """For each system, each entity's share of central documents found, and its F1 for them."""
    since, measures = news_split() if name == "news" else 0, {}
    # The cascade's second stage needs relevant documents, which for the news only this file has.
    judgments = DATA / ("news/judgments-sole-tag.tsv" if name == "news" else f"tagged/{name}/judgments.tsv")
    # The other streams have no training period. Their cascade only serves to list what the paper's names match.
    for method in CASCADES if since else ["paper-forest"]:
        train_stream(collection, judgments, until=since or None, method=method)
        run_stream(collection, since=since, method=method)
        hits = list(read_hits(collection))
        found, _ = measures.setdefault(PAPER_NAMES, truth.by_entity(hits, lambda hit: True, since))
        if since:
            measures[CASCADES[method]] = found, truth.by_entity(hits, lambda hit: hit.confidence > 500, since)[1]
    run_stream(collection, since=since)
    hits = list(read_hits(collection))
    found, _ = measures[OUR_NAMES] = truth.by_entity(hits, is_found, since)
    return measures | {DEFAULT: (found, truth.by_entity(hits, is_central, since)[1])}


def wide_systems(collection: Collection) -> dict[str, list[Hit]]:
    """The stored hits of the default method, and those of its run file, whose five columns hold no class."""
    run_stream(collection)
    replay = Replay(collection, method_named(None), entities_to_score(collection), everyone=True)
    timed = replay.hits(HitWriter(collection).ratings, hindsight=False)
    return {DEFAULT: list(read_hits(collection)), RUN_FILE: [each.hit for each in timed]}


def wide_rows() -> Iterator[tuple[str, str, Figure, Figure]]:
    with scratch_collection("wide") as collection:
        truth = load_stream(collection, "wide")
        found = wide_systems(collection)
    for label, aside in WIDE.items():
        part = truth._replace(
            labels={pair: each for pair, each in truth.labels.items() if is_set_aside(pair[1]) == aside}
        )
        for system, hits in found.items():
            yield label, system, mean(part.by_entity(hits, is_found)[0]), mean(part.by_entity(hits, is_central)[1])


def streams() -> Iterator[Table]:
    rows, gains = [], []
    for name, label in STREAMS.items():
        with scratch_collection(name) as collection:
            measures = systems(collection, name, load_stream(collection, name))
        rows += [(label, system, mean(found), mean(f1)) for system, (found, f1) in measures.items()]
        gains += [(label, what, difference(measures[a][1], measures[b][1])) for what, a, b in GAINS if b in measures]
    yield Table("streams", ("Stream", "System", "Found", "Central F1"), [*rows, *wide_rows()])
    yield Table("gains", ("Stream", "Comparison", "Difference in central F1"), gains)


def corrected() -> Iterator[Table]:
    rows = []
    for name, label in STREAMS.items():
        with scratch_collection(f"corrected-{name}") as collection:
            truth = load_stream(collection, name)
            run_stream(collection)
            for kind, number, after, before in corrections.later_f1(collection, truth):
                rows.append((label, kind, count(number), Figure(float(np.mean(before))), difference(after, before)))
    yield Table("corrections", ("Stream", "Corrections", "Number", "Later F1 without them", "Change"), rows)


def merged_namesakes() -> Iterator[Table]:
    rows = []
    for name, title, renamed in corrections.MERGED:
        with scratch_collection("merged") as collection:
            errors = corrections.identity_errors(collection, name, title, renamed)
        rows.append((STREAMS[name], title, next(iter(renamed)), *map(count, errors)))
    yield Table("merged", ("Stream", "Tracked", "Namesake made of", "Later errors", "After twenty corrections"), rows)


def bearers() -> Iterator[Table]:
    failures, cases = identity.everyday_failures()
    yield Table("everyday", ("Headlines", "Judged rightly"), [(count(cases), count(cases - len(set(failures))))])
    (kept, alone), (kept_too, together) = identity.linking(False), identity.linking(True)
    yield Table("linking", ("Byname knows", "Right bearer kept", "Balanced accuracy", "Against the row above"), [
        ("The entity's description", mean(kept), mean(alone), ""),
        ("Its rivals' descriptions too", mean(kept_too), mean(together), difference(together, alone)),
    ])  # fmt: skip
    with scratch_collection("namesakes") as collection:
        (first, any_match), *rest = identity.john_smiths(collection)
    yield Table("john-smiths", ("System", "Mean F1", "Worst of the five", "Against any match"), [
        (first, mean(any_match), Figure(min(any_match)), ""),
        *((system, mean(each), Figure(min(each)), difference(each, any_match)) for system, each in rest),
    ])  # fmt: skip
