import pytest

from byname.indexer.loading.stream import index_stream
from byname.retrieval.entities.add import add_entities
from byname.scoring.reading.dossiers import dossier
from byname.scoring.reading.timelines import timeline
from byname.scoring.stream.run import run_stream


@pytest.fixture
def filled(collection, sample):
    index_stream(collection, sample.stream)
    add_entities(collection, "Mara Quill", dump=sample.dump)
    return collection


def test_it_is_the_same_whatever_was_run_before(filled, sample):
    before = dossier(filled, "mara_quill")
    run_stream(filled, since=sample.split)
    assert dossier(filled, "Mara Quill") == before
    assert sum(period.documents for period in before.timeline) == before.documents > before.central > 0
    assert len({story.hit.story for story in before.stories}) == 10 and any(
        len(entry.story.reports) > 1 for entry in before.stories
    )
    assert any(period.burst for period in before.timeline) and "Lantern House" in before.related


def test_it_opens_with_the_timeline(filled, sample):
    found, told = dossier(filled, "Mara Quill", 4, sample.split), timeline(filled, "Mara Quill", sample.split, limit=4)
    assert (found.stories, found.related) == (told.stories, told.related) and len(found.stories) == 4
