import pytest

from byname.indexer.knowledge.facts import index_facts
from byname.indexer.knowledge.sentences import index_sentences
from byname.scoring.triples import embed
from byname.tools.demo.sample import write_sample


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("world"))


def load(collection, world):
    index_sentences(collection, [world.sentences])
    for relation, path in world.facts.items():
        index_facts(collection, relation, path)
    return collection


@pytest.fixture
def loaded(collection, world):
    return load(collection, world)


@pytest.fixture(scope="module")
def embedded(module_collection, world):
    collection = load(module_collection(), world)
    embed(collection)
    return collection
