"""Stored stories cross entities, however the hits came to be stored."""

import pytest

from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.indexer.settings import Part
from byname.retrieval import add_entities, remove_entities
from byname.scoring.stream import judge_hit, read_hits, run_stream, update_hits

QUILL, REED = "Mara Quill", "Tomas Reed"
TITLES = [
    "Mara Quill wins the Tesmark prize for lighthouse novel",
    "Tomas Reed praises Tesmark prize for lighthouse novel",
    "Tomas Reed hands over Tesmark prize for lighthouse novel",
]
DOCUMENTS = [Document(str(n), 1331000000 + 3600 * n, title, "", "news") for n, title in enumerate(TITLES)]
ONE_STORY = [("0", QUILL, "0", False), ("1", REED, "0", False), ("2", REED, "0", True)]


def stories(collection):
    return [(hit.id, hit.entity, hit.story, hit.echo) for hit in read_hits(collection)]


def test_adding_and_removing_an_entity_regroups_the_others(collection):
    index_documents(collection, DOCUMENTS)
    add_entities(collection, REED, title_only=True)
    update_hits(collection)
    alone = stories(collection)
    assert alone == [("1", REED, "1", False), ("2", REED, "1", True)]
    add_entities(collection, QUILL, title_only=True)
    update_hits(collection)
    assert stories(collection) == ONE_STORY
    remove_entities(collection, [QUILL])
    update_hits(collection)
    assert stories(collection) == alone


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0)])
def test_documents_that_come_one_by_one_or_late_make_the_same_story(collection, order):
    add_entities(collection, [QUILL, REED], title_only=True)
    for number in order:
        index_documents(collection, [DOCUMENTS[number]])
        update_hits(collection)
    assert stories(collection) == ONE_STORY


def test_parts_make_one_story_which_a_rated_pair_joins(collection):
    index_documents(collection, DOCUMENTS)
    add_entities(collection, [QUILL, REED], title_only=True)
    for number in (3, 2, 1):
        run_stream(collection, part=Part(number, 3))
    assert stories(collection) == ONE_STORY
    assert judge_hit(collection, "2", QUILL, "central").story == "0"
