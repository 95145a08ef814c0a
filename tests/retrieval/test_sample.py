"""Stored samples go on from where they stopped, and end as one that is taken afresh."""

from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.retrieval.entities.add import add_entities
from byname.retrieval.identity import sample
from byname.retrieval.mentions.target import Target

NAMES = ["Mara Quill", "Oskar Lind", "Tomas Reed"]


def publish(collection, number):
    index_documents(collection, [Document(str(number), 1331000000 + number, "", f"{' met '.join(NAMES)} today.")])


def sampled(collection, targets, everyone=False):
    found = sample.samples(collection, targets, lambda parsed, sighting: (), everyone)
    return [[each.id for each in found[target]] for target in targets]


def test_samples_that_stopped_at_different_loads_are_all_completed(collection, monkeypatch):
    monkeypatch.setattr(sample, "_POSITIONS", 1)
    targets = list(map(Target, add_entities(collection, NAMES, title_only=True).entities))
    for number, target in enumerate(targets):
        publish(collection, number)
        sampled(collection, [target])
    assert sampled(collection, targets, everyone=True) == [["0", "1", "2"]] * 3


def test_a_slow_search_that_overwrites_a_later_sample_loses_nothing(collection):
    targets = list(map(Target, add_entities(collection, NAMES[0], title_only=True).entities))
    publish(collection, 0)
    sampled(collection, targets)
    late = sample.SAMPLES.read(collection, NAMES)
    publish(collection, 1)
    sampled(collection, targets, everyone=True)
    sample.SAMPLES.write(collection, late)
    assert sampled(collection, targets, everyone=True) == [["0", "1"]]
