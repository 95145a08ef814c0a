import threading
import time

import pytest
from press import Site, item, rss
from standins import Reply

from byname.indexer import add_sources, index_stream, list_sources, remove_sources
from byname.indexer.errors import BynameError
from byname.indexer.loading.stream_store import document_of
from byname.indexer.sources import fetching as source_fetching
from byname.indexer.sources.subscriptions import waiting_teasers
from byname.indexer.web import articles
from byname.retrieval.entities.add import add_entities
from byname.scoring.stream import poll_sources, read_hits, watch_stream

NAMED = "Mara Quill, the novelist, spoke for the skippers."


@pytest.fixture
def site(collection, monkeypatch):
    monkeypatch.setattr(articles, "HOST_SECONDS", 0)
    monkeypatch.setattr(source_fetching, "SEARCH_SECONDS", 0)
    monkeypatch.setattr("byname.indexer.sources.polling.GATHER_SECONDS", 0.1)
    add_entities(collection, "Mara Quill", title_only=True)
    with Site() as site:
        yield site


def look(collection):
    return [(hit.id, hit.entity) for hit in watch_stream(collection, once=True)]


def documents(collection):
    found = collection.engine.scan(collection.index("stream"), {"query": {"match_all": {}}})
    return sorted(document_of(hit["_source"]) for hit in found)


def counts(collection):
    return [(each.health.items, each.health.articles, each.health.teasers) for each in list_sources(collection)]


def test_an_article_is_fetched_once_and_no_unchanged_teaser_overwrites_it(collection, site):
    first = item(
        "a:1", "Channel to be dredged", site.page("one", "Channel to be dredged", NAMED), "Oskar Lind objects."
    )
    add_sources(collection, url := site.feed("gazette.xml", first))
    assert look(collection) == [("a:1", "Mara Quill")]
    (whole,) = documents(collection)
    assert NAMED in whole.body and "Oskar Lind objects." in whole.body
    site.feed("gazette.xml", item("a:2", "Rain"), first)
    assert look(collection) == []
    site.feed("gazette.xml", first)
    assert index_stream(collection, url).unchanged_records == 1
    assert (documents(collection)[0], site.asked("/one"), counts(collection)) == (whole, 1, [(2, 1, 0)])


@pytest.mark.parametrize("together", [True, False])
def test_two_feeds_lead_to_one_document_with_the_names_of_both(collection, site, together):
    add_entities(collection, "Tomas Reed", title_only=True)
    page = site.page("one", "Channel to be dredged", NAMED)
    feeds = [
        site.feed("gazette.xml", item("a:1", "Channel to be dredged", f"{page}?utm_source=a")),
        site.feed("herald.xml", item("b:7", "Tomas Reed backs the dredging", f"{page}?fbclid=b#top")),
    ]
    seen = []
    for some in [feeds] if together else feeds:
        add_sources(collection, some)
        seen += look(collection)
    (document,) = documents(collection)
    assert sorted(seen) == [(document.id, "Mara Quill"), (document.id, "Tomas Reed")]
    assert (document.url, site.asked("/one")) == (page, 1)


def test_links_to_one_canonical_page_are_one_document(collection, site):
    head = f'<link rel="canonical" href="{site.url}/news/channel-to-be-dredged">'
    pages = [site.page(name, "Channel to be dredged", NAMED, head=head) for name in ("r/1", "r/2")]
    add_sources(collection, site.feed("a.xml", item("a:1", "Channel to be dredged", pages[0])))
    add_sources(collection, site.feed("b.xml", item("b:1", "Skippers waited for the tide", pages[1])))
    assert len(look(collection)) == 1
    assert [each.url for each in documents(collection)] == [f"{site.url}/news/channel-to-be-dredged"]


def test_stories_that_share_a_link_in_one_feed_stay_apart(collection, site):
    page = site.page("live", "Live", NAMED)
    items = [item(f"a:{number}", f"Mara Quill, day {number}", page) for number in range(4)]
    add_sources(collection, site.feed("a.xml", items[0]))
    seen = look(collection)
    site.page("live", "Live", NAMED, "The second day began with rain.")
    site.feed("a.xml", items[1])
    seen += look(collection)
    site.feed("a.xml", *items)
    assert sorted(seen + look(collection)) == [(f"a:{number}", "Mara Quill") for number in range(4)]
    assert site.asked("/live") == 2


def test_a_long_summary_gets_its_article_except_without_full_text(collection, site):
    summary = "The harbour is silting up. " * 60
    add_sources(collection, site.feed("a.xml", item("a:1", "Harbour", site.page("one", "Harbour", NAMED), summary)))
    add_sources(collection, site.feed("b.xml", item("b:1", "Mara Quill", site.page("two", "X"))), full_text=False)
    assert len(look(collection)) == 2
    assert {request.path for request in site.requests} == {"/a.xml", "/b.xml", "/robots.txt", "/one"}


def test_a_teaser_is_kept_and_only_a_passing_failure_is_tried_again(collection, site):
    add_entities(collection, "Tomas Reed", title_only=True)
    site.hooks["/busy"] = lambda request: Reply("", 500)
    site.hooks["/gone"] = lambda request: Reply("", 410)
    busy = item("a:1", "Tomas Reed objects", site.page("busy", "Tomas Reed objects", NAMED))
    add_sources(collection, site.feed("a.xml", busy, item("a:2", "Mara Quill sails", f"{site.url}/gone")))
    assert look(collection) == [("a:1", "Tomas Reed"), ("a:2", "Mara Quill")]
    assert counts(collection) == [(2, 0, 2)]
    site.hooks.clear()
    assert look(collection) == [("a:1", "Mara Quill")]
    assert (counts(collection), site.asked("/gone"), waiting_teasers(collection)) == ([(2, 1, 1)], 1, {})


def test_a_page_that_keeps_failing_is_given_up(collection, site, monkeypatch):
    monkeypatch.setattr("byname.indexer.sources.polling.TRIES", 2)
    site.hooks["/busy"] = lambda request: Reply("", 500)
    add_sources(collection, site.feed("a.xml", item("a:1", "Harbour", f"{site.url}/busy")))
    assert [poll_sources(collection).teasers for _ in range(3)] == [1, 0, 0]
    assert site.asked("/busy") == 2


def test_a_changed_item_is_corrected_and_keeps_its_article_if_the_page_is_gone(collection, site):
    add_sources(collection, site.feed("a.xml", item("a:1", "Harbour", page := site.page("one", "Harbour", "Wrong."))))
    look(collection)
    site.feed("a.xml", item("a:1", "Harbour, corrected", site.page("one", "Harbour", NAMED)))
    assert look(collection) == [("a:1", "Mara Quill")]
    del site.files["/one"]
    site.feed("a.xml", item("a:1", "Harbour, corrected", page, "A late note."))
    assert look(collection) == []
    (document,) = documents(collection)
    assert [words in document.body for words in ("Wrong", NAMED, "A late note.")] == [False, True, True]


def test_teasers_that_were_loaded_before_get_their_articles(collection, site):
    url = site.feed("a.xml", item("17", "Harbour", site.page("one", "Harbour", NAMED) + "?fbclid=1"))
    index_stream(collection, url)
    add_sources(collection, url)
    assert [entity for _, entity in look(collection)] == ["Mara Quill"] and len(documents(collection)) == 1


def test_a_failing_source_backs_off_as_long_as_it_asks(collection, site):
    add_sources(collection, [site.feed("a.xml"), site.feed("b.xml", item("b:1", "Mara Quill wins"))], every="1m")
    site.hooks["/a.xml"] = lambda request: Reply("", 429, {"retry-after": 3600})
    with pytest.raises(BynameError, match="1 faults"):
        look(collection)
    (health,) = [each.health for each in list_sources(collection) if each.health.failures]
    assert 3600 <= health.next_poll - health.last_poll < 3700 and "answered 429" in health.last_error
    report = poll_sources(collection)
    assert (report.polled, report.resting, report.faults, len(list(read_hits(collection)))) == (1, 1, [], 1)


def test_hits_come_while_a_feed_and_a_page_hang_and_sources_may_change(collection, site, jsonl):
    release = threading.Event()
    with Site() as other:
        add_sources(collection, [site.feed("slow.xml"), other.feed("a.xml", item("a:1", "X", other.page("one", "X")))])
        site.hooks["/slow.xml"] = other.hooks["/one"] = lambda request: release.wait(60) and None
        add_sources(collection, url := site.feed("b.xml", item("b:1", "Harbour", site.page("two", "Harbour", NAMED))))
        watching = watch_stream(collection, interval=0.2)
        assert next(watching).id == "b:1"
        remove_sources(collection, url)
        site.feed("b.xml", item("b:2", "Mara Quill wins"))
        add_sources(collection, jsonl(("local", "2012-03-21", "Mara Quill sails.")))
        assert next(watching).id == "local"
        assert [each.health.last_poll for each in list_sources(collection) if "slow" in each.location] == [None]
        assert [each.id for each in documents(collection)] == ["b:1", "local"]
        release.set()
        watching.close()


def test_each_source_has_its_own_schedule(collection, site):
    add_sources(collection, site.feed("rare.xml"), every="1h")
    add_sources(collection, site.feed("often.xml"), every="1s")
    site.requests.clear()
    site.hooks["/often.xml"] = lambda _: site.asked("/often.xml") == 3 and Reply(rss(item("a:1", "Mara Quill wins")))
    began, watching = time.monotonic(), watch_stream(collection)
    assert next(watching).id == "a:1" and time.monotonic() - began >= 2 and site.asked("/rare.xml") == 1
    watching.close()


def test_a_search_is_asked_once_for_each_entity(collection, site):
    add_entities(collection, ["Orvane & Söhne (brewery)", "Tesmark Harbour Dredging Ltd"], title_only=True)
    add_entities(collection, "Mara Quill", aliases=["Ledger Lady"], title_only=True)
    found = {"url": site.page("one", "Harbour", NAMED), "title": "Harbour", "seendate": "20120320T090000Z"}
    site.hooks["/doc"] = lambda request: Reply({"articles": [found]} if "Mara" in request.target else {})
    add_sources(collection, f"{site.url}/doc?query=%22{{name}}%22&mode=artlist&format=json")
    assert not site.requests
    assert look(collection) == [(found["url"], "Mara Quill")]
    asked = sorted(request.params["query"] for request in site.requests if request.path == "/doc")
    assert asked == ['"Ledger Lady"', '"Mara Quill"', '"Orvane & Söhne"', '"Tesmark Harbour Dredging"']


def test_fetching_now_leaves_the_hits_for_a_watch_to_announce(collection, site):
    with pytest.raises(BynameError, match="No source is stored"):
        look(collection)
    add_sources(collection, site.feed("a.xml", item("a:1", "Mara Quill wins")))
    assert poll_sources(collection).items == len(list(read_hits(collection))) == 1
    assert look(collection) == [("a:1", "Mara Quill")]


def test_urls_that_are_given_as_paths_are_fetched_at_once(collection, site):
    urls = [site.feed(f"{number}.xml", item(f"a:{number}", "Mara Quill wins")) for number in range(3)]
    all_asked = threading.Barrier(3, timeout=20)
    site.hooks = {f"/{number}.xml": lambda request: all_asked.wait() < 0 for number in range(3)}
    assert len(list(watch_stream(collection, urls, once=True))) == 3
