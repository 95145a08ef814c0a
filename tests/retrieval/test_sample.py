"""Stored samples go on from where they stopped, and end as one that is taken afresh."""

from hypothesis import given
from hypothesis import strategies as st

from byname.indexer.formats.times import DAY
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.retrieval.entities.add import add_entities
from byname.retrieval.entities.store import tracked_entities
from byname.retrieval.identity.learning import SAMPLES, Learning
from byname.retrieval.identity.samples import BOTH, FULL, LOWER, OPEN, OTHER, WITHIN, Observed, Sample

NAMES = ["Mara Quill", "Oskar Lind", "Tomas Reed"]


def publish(collection, number):
    index_documents(collection, [Document(str(number), 1331000000 + number, "", f"{' met '.join(NAMES)} today.")])


def sampled(collection, titles, everyone=False):
    learning = Learning(collection, [each for each in tracked_entities(collection) if each.title in titles], everyone)
    learning.catch_up()
    return [[each.id for each in learning.sample(own, own.entity.title).observed] for own in learning.linker.targets]


def test_samples_that_stopped_at_different_loads_are_all_completed(collection):
    add_entities(collection, NAMES, title_only=True)
    for number, title in enumerate(NAMES):
        publish(collection, number)
        sampled(collection, [title])
    assert sampled(collection, NAMES, everyone=True) == [["0", "1", "2"]] * 3


def test_a_slow_search_that_overwrites_a_later_sample_loses_nothing(collection):
    add_entities(collection, NAMES[0], title_only=True)
    publish(collection, 0)
    sampled(collection, NAMES)
    late = SAMPLES.read(collection, NAMES)
    publish(collection, 1)
    sampled(collection, NAMES, everyone=True)
    SAMPLES.write(collection, late)
    assert sampled(collection, NAMES, everyone=True) == [["0", "1"]]


hows = st.sampled_from([BOTH, OPEN, FULL, OTHER, WITHIN, LOWER])
shown = st.lists(st.tuples(st.integers(0, 8), hows, st.sampled_from([-3.0, 0.0, 3.0])), min_size=5, max_size=20)


@given(shown, st.booleans(), st.data())
def test_a_sample_is_the_same_in_any_order_of_documents(shown, personal, data):
    observed = [Observed(step * 100 * DAY, str(id), *rest) for id, (step, *rest) in enumerate(shown)]
    whole, grown = Sample("Quill", 0, 3, personal, sorted(observed), 4), Sample("Quill", 0, 3, personal, size=4)
    for each in data.draw(st.permutations(observed + observed[:3])):
        grown.add(each)
    for field in ("observed", "findings", "ends", "share", "alone"):
        assert getattr(grown, field) == getattr(whole, field)
