import pytest

from byname.indexer.loading.stream import index_stream
from byname.retrieval.entities.add import add_entities
from byname.scoring.reading import dossiers
from byname.scoring.reading.dossiers import dossier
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
    assert len({story.hit.story for story in before.stories}) == 10 and any(story.echoes for story in before.stories)
    assert any(period.burst for period in before.timeline) and "Lantern House" in before.related


def test_a_busy_entity_is_read_from_stored_hits_and_what_is_missing_is_counted(filled, sample, monkeypatch):
    whole = dossier(filled, "Mara Quill")
    monkeypatch.setattr(dossiers, "AFRESH", 10)
    latest = dossier(filled, "Mara Quill")
    assert 10 <= latest.documents < 20 < latest.left_out
    run_stream(filled, until=sample.split)
    monkeypatch.setattr(dossiers, "AFRESH", 40)
    assert dossier(filled, "Mara Quill") == whole
