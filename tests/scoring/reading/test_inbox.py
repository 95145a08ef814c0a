from functools import partial

import pytest

from byname.indexer.loading.stream import index_stream
from byname.indexer.records import CENTRAL, RELEVANT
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


def articles(story):
    return [hit.id for hit in (story.hits[0], *story.reports, *story.comment)]


@pytest.mark.parametrize("size", [3, 25])
def test_paging_gives_each_story_once_and_whole_while_some_are_read(filled, monkeypatch, size):
    monkeypatch.setattr(inbox, "PAGE", size)
    before, hits = inbox.overview(filled), list(read_hits(filled, least="neutral"))
    assert sum(before.entities.values()) == len(hits) and before.unread == len({hit.id for hit in hits})
    selection, stories, undos = inbox.Selection(list(before.entities)), [], []
    for page in pages(lambda after: inbox.story_page(filled, selection, after)):
        assert len(page.stories) == size or not page.after
        stories += page.stories
        undos.append(inbox.mark_stories(filled, selection, [each.key for each in page.stories[::2]], before.scored)[1])
    assert sorted(story.hits[0].story for story in stories) == sorted({hit.story for hit in hits})
    assert {id for story in stories for id in articles(story)} == {hit.id for hit in hits}
    assert before.unread > len(stories)
    assert len(undos) > 2 and inbox.overview(filled).unread < before.unread
    for undo in undos:
        undo()
    assert inbox.overview(filled) == before


def test_a_period_lists_the_stories_with_a_report_in_it(filled):
    hits = list(read_hits(filled, "Mara Quill", least="relevant"))
    since, until = hits[3].time, hits[-3].time
    selection = inbox.Selection(["Mara Quill"], "all", RELEVANT, since, until)
    leads = [each.hits[0] for page in pages(partial(inbox.story_page, filled, selection)) for each in page.stories]
    assert sorted(hit.story for hit in leads) == sorted({hit.story for hit in hits if since <= hit.time < until})
    assert leads and all(since <= hit.time < until for hit in leads)


def test_marking_covers_every_class_but_only_the_entities_of_the_view(filled):
    hits = list(read_hits(filled))
    central = {(hit.story, hit.entity) for hit in hits if hit.rating == CENTRAL}
    entity = next(hit.entity for hit in hits if hit.rating < CENTRAL and (hit.story, hit.entity) in central)
    _, undo = inbox.mark_all_read(filled, inbox.Selection([entity], least=CENTRAL), inbox.overview(filled).scored)
    marked = {hit.key for hit in read_hits(filled) if hit.read}
    undo()
    assert marked == {hit.key for hit in hits if hit.entity == entity and (hit.story, entity) in central}


def test_the_pages_of_what_is_set_aside_are_whole(filled, monkeypatch):
    everything = [hit.key for hit in set_aside(filled)]
    monkeypatch.setattr(inbox, "PAGE", len(everything) // 3)
    found = list(pages(lambda after: inbox.aside_page(filled, None, after)))
    assert len(found) > 1
    assert [hit.key for page in found for story in page.stories for hit in story.hits] == everything


def test_the_doubtful_view_has_the_doubtful_hits(filled):
    selection = inbox.Selection(list(inbox.overview(filled).entities), "doubtful")
    found = pages(lambda after: inbox.story_page(filled, selection, after))
    ids = {id for page in found for story in page.stories for id in articles(story)}
    assert ids and ids == {hit.id for hit in read_hits(filled, least="neutral", doubtful=True)}


def test_a_dossier_from_stored_hits_has_the_same_stories(filled):
    stored, afresh = (dossier(filled, "Mara Quill", afresh=each) for each in (False, True))
    assert stored.timeline == afresh.timeline
    assert [story.hit.id for story in stored.stories] == [story.hit.id for story in afresh.stories]
