"""What the triple benchmarks share: the data, a loaded collection, and rows of measures."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from byname.indexer.formats.wsdm import read_triples
from byname.indexer.knowledge.facts import index_facts
from byname.indexer.knowledge.sentences import index_sentences
from byname.indexer.store.collection import Collection
from byname.scoring.triples import score_files
from byname.scoring.triples.measures import Group, grouped, measure

from .data import DATA, WORK, scratch_collection
from .tables import Figure, count, first_with_interval

RELATIONS = ("nationality", "profession")
SENTENCES = DATA / "triples/wiki-sentences.xz"
PAGES = DATA / "triples/profession-pages.xz"
LABELS = {relation: DATA / f"triples/{relation}.train" for relation in RELATIONS}
ASD_SLACK = 3  # it runs from 0 to 7, and the other measures from 0 to 1


@contextmanager
def loaded_collection(name: str, **settings: object) -> Iterator[Collection]:
    with scratch_collection(name, **settings) as collection:
        reports = [index_facts(collection, relation, DATA / f"triples/{relation}.kb") for relation in RELATIONS]
        for report in [*reports, index_sentences(collection, [SENTENCES])]:
            if report.faults:
                raise RuntimeError(report.faults[0])
        yield collection


def paper_run(collection: Collection, method: str, mapping: str) -> dict[str, list[Group]]:
    """The run of one of the paper's methods on each train file."""
    runs = score_files(collection, LABELS.values(), WORK / collection.name, method, mapping).files
    return {
        relation: grouped([triple.score or 0 for triple in read_triples(run)], read_triples(LABELS[relation]))
        for relation, run in zip(LABELS, runs, strict=True)
    }


def constant_run(score: int) -> dict[str, list[Group]]:
    truths = {relation: read_triples(path) for relation, path in LABELS.items()}
    return {relation: grouped([score] * len(truth), truth) for relation, truth in truths.items()}


def together(run: dict[str, list[Group]]) -> list[Group]:
    return [group for groups in run.values() for group in groups]


def measured(
    runs: Sequence[Sequence[Group]], less: Sequence[Sequence[Group]] = (), samples: int = 2000
) -> list[Figure]:
    """The number of triples; and accuracy, ASD and tau, as the mean of some runs over the same persons.

    With `less`, each is the paired difference from the mean of those runs.
    """

    def by_person(runs: Sequence[Sequence[Group]]) -> NDArray[np.float64]:
        return np.mean([[measure([group])[:4] for group in run] for run in runs], axis=0)

    each = by_person(runs)
    if less:
        truths = [[sorted(truth for _, truth in group) for group in some[0]] for some in (runs, less)]
        if truths[0] != truths[1]:
            raise ValueError("The runs do not have the same persons in the same order.")
        each[:, :3] -= by_person(less)[:, :3]
    drawn = each[np.random.default_rng(0).integers(len(each), size=(samples, len(each)))]
    drawn[0] = each  # the first sample is the persons themselves
    means = [np.average(drawn[..., column], axis=1, weights=drawn[..., 3]) for column in (0, 1)]
    means.append(drawn[..., 2].mean(axis=1))
    formats = (f"{{:{'+' if less else ''}.{digits}f}}" for digits in (3, 2, 3))
    accuracy, asd, tau = map(first_with_interval, means, formats)
    return [count(round(each[:, 3].sum())), accuracy, asd._replace(slack=ASD_SLACK), tau]
