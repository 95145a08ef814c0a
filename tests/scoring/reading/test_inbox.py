import pytest

from byname.indexer.loading.stream import index_stream
from byname.retrieval.entities.add import add_entities
from byname.scoring.reading import inbox
from byname.scoring.reading.dossiers import dossier
from byname.scoring.stream import read_hits, set_aside, update_hits


@pytest.fixture(scope="module")
def filled(module_collection, sample):
    collection = module_collection()
    index_stream(collection, sample.stream)
    add_entities(collection, topics=sample.topics, dump=sample.dump)
    update_hits(collection)
    return collection


def pages(read_page):
    yield (page := read_page(""))
    while page.after:
        yield (page := read_page(page.after))


@pytest.mark.parametrize("window", [9, 40])
def test_paging_gives_each_hit_once_while_some_are_read(filled, monkeypatch, window):
    monkeypatch.setattr(inbox, "WINDOW", window)
    before, hits = inbox.overview(filled), list(read_hits(filled, least="neutral"))
    assert sum(before.entities.values()) == len(hits) and before.unread == len({hit.id for hit in hits})
    selection, stories, undos = inbox.Selection(list(before.entities)), [], []
    for page in pages(lambda after: inbox.story_page(filled, selection, after)):
        assert len(page.stories) <= inbox.PAGE
        stories += page.stories
        undos.append(inbox.mark_hits(filled, [key for story in page.stories[::2] for key in story.keys])[1])
    assert sorted(key for story in stories for key in story.keys) == sorted(hit.key for hit in hits)
    assert sum(1 + len(story.others) for story in stories) == before.unread > len(stories)
    assert len(undos) > 2 and inbox.overview(filled).unread < before.unread
    for undo in undos:
        undo()
    assert inbox.overview(filled) == before


def test_the_pages_of_what_is_set_aside_are_whole(filled, monkeypatch):
    everything = [hit.key for hit in set_aside(filled)]
    monkeypatch.setattr(inbox, "PAGE", len(everything) // 3)
    found = list(pages(lambda after: inbox.aside_page(filled, None, after)))
    assert len(found) > 1 and [key for page in found for story in page.stories for key in story.keys] == everything


def test_the_doubtful_view_has_the_doubtful_hits(filled):
    selection = inbox.Selection(list(inbox.overview(filled).entities), "doubtful")
    found = pages(lambda after: inbox.story_page(filled, selection, after))
    keys = {key for page in found for story in page.stories for key in story.keys}
    assert keys and keys == {hit.key for hit in read_hits(filled, least="neutral", doubtful=True)}


def test_a_dossier_from_stored_hits_has_the_same_stories(filled):
    stored, afresh = (dossier(filled, "Mara Quill", afresh=each) for each in (False, True))
    assert stored.timeline == afresh.timeline
    assert [story.hit.id for story in stored.stories] == [story.hit.id for story in afresh.stories]
