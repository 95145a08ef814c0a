"""Feeds and sites that misbehave as ordinary ones do. The stories and notices are model-written."""

import json
import lzma
import time
from collections import Counter
from contextlib import closing
from email.utils import formatdate
from itertools import islice

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from press import Site, item
from standins import Reply

from byname.indexer import add_sources, index_stream, list_sources
from byname.indexer.formats.times import DAY, HOUR
from byname.indexer.loading.stream_store import document_of
from byname.indexer.records import NEUTRAL, Document
from byname.indexer.sources import polling as source_polling
from byname.indexer.sources.items import bears_out
from byname.indexer.sources.subscriptions import PAUSES, waiting_teasers
from byname.indexer.store.state import Records
from byname.indexer.web import articles
from byname.indexer.web.extraction import Article
from byname.retrieval.entities.add import add_entities
from byname.scoring.reading.digests import make_digest
from byname.scoring.stream import read_hits, watch_stream

NINE = 1332234000
NOTICE = "Our pages cannot be shown in your country at present. We are looking at ways to bring them back to you soon."
STORIES = {
    "wins a prize": "The jury gave its medal to a novel about salt marshes, and praised the patient, exact sentences.",
    "arrested": "Police held the writer overnight after protesters blocked a quarry road with tractors and hay bales.",
    "dies": "Her family announced the death on Sunday, following a short illness; the funeral will be private.",
    "opens a library": "Children queued around the square for tickets, while volunteers shelved nine thousand books.",
}


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(articles, "HOST_SECONDS", 0)
    monkeypatch.setattr(source_polling, "GATHER_SECONDS", 0.1)


@pytest.fixture
def site(collection):
    add_entities(collection, "Mara Quill", title_only=True)
    with Site() as site:
        yield site


def put(site, name, title, text):
    markup = f"<html><head><title>{title}</title></head><body><article><h1>{title}</h1><p>{text}</p></article></html>"
    return site.put(name, markup, "text/html; charset=utf-8")


def date(seconds=0):
    return formatdate(NINE + seconds, usegmt=True)


def look(collection):
    return list(watch_stream(collection, once=True))


def documents(collection):
    found = collection.engine.scan(collection.index("stream"), {"query": {"match_all": {}}})
    return sorted(document_of(hit["_source"]) for hit in found)


def health(collection):
    (source,) = list_sources(collection)
    return source.health


@pytest.mark.parametrize(
    ("headline", "teaser", "title", "body"),
    [
        ("Rain", "", "Weather", "Rain fell all night."),
        ("Q&A", "", "Your questions", "We asked the mayor."),
        ("You won't believe this", "The jury praised a novel about marshes.", "Medal", STORIES["wins a prize"]),
        ("Писательница получила премию", "", "Награда", "Премию вручили писательнице в субботу."),
        ("港の堤防、来春に着工へ", "", "新しい堤防", "市は港の堤防の工事を来春に着工すると発表した。"),
        ("市议会通过港口预算", "", "预算获批", "市议会周二表决通过了港口的新预算。"),
        ("시의회, 항구 예산 통과", "", "예산안", "시의회는 화요일 항구의 새 예산을 통과시켰다."),
        ("लेखिका को पुरस्कार मिला", "", "सम्मान", "शनिवार को लेखिका ने पुरस्कार लिया।"),
        ("สภาอนุมัติงบท่าเรือ", "", "ข่าว", "เมื่อวานนี้สภาได้อนุมัติงบสำหรับท่าเรือแห่งใหม่"),
    ],
)
def test_an_article_bears_out_its_item_in_any_script(headline, teaser, title, body):
    told = Document("1", NINE, headline, teaser)
    assert bears_out(Article(title, body, "", "", None), told)
    for notice in (NOTICE, "お探しのページは見つかりませんでした。", "Запрошенная страница не найдена."):
        assert bears_out(Article("", notice, "", "", None), told) == (headline == "Q&A")  # which has no word to go by


def test_real_articles_bear_out_their_own_items_and_seldom_another(data):
    with lzma.open(data / "tagged/articles/documents.jsonl.xz") as lines:
        stories = [(each["title"], *each["body"].split("\n\n", 1)) for each in map(json.loads, islice(lines, 600))]
    items = [Document("1", NINE, title, standfirst) for title, standfirst, _ in stories]
    pages = [Article("", body, "", "", None) for _, _, body in stories]  # as if each had quite another headline
    assert sum(map(bears_out, pages, items)) >= 595
    assert sum(map(bears_out, pages[97:] + pages[:97], items)) <= 90


def test_notices_are_not_stored_and_unrelated_reports_stay_apart(collection, site):
    put(site, "gone", "Sorry", NOTICE)
    links = [put(site, "a", "Sorry", NOTICE), put(site, "b", "Not found", NOTICE + " Try again."), f"{site.url}/c"]
    site.hooks["/c"] = lambda request: Reply("", 302, {"location": "/gone"})
    items = [item(f"a:{link[-1]}", f"Mara Quill {news}", link) for news, link in zip(STORIES, links, strict=False)]
    add_sources(collection, site.feed("a.xml", *items))
    assert len(look(collection)) == len(make_digest(collection, least=NEUTRAL).entries) == 3
    assert [(each.url, each.body) for each in documents(collection)] == [(link, "") for link in links]
    assert health(collection).teasers == 3 and health(collection).last_article_error.endswith("not the article.")


@pytest.mark.parametrize("together", [True, False])
def test_a_page_that_other_links_gave_is_no_article_even_under_the_right_headline(collection, site, together):
    titles = [f"Mara Quill {news}" for news in STORIES]
    items = [item(f"a:{n}", title, put(site, f"p{n}", title, f"{title}: {NOTICE}")) for n, title in enumerate(titles)]
    add_sources(collection, site.feed("a.xml"))
    for count in [4] if together else [1, 2, 3, 4]:
        site.feed("a.xml", *items[:count])
        look(collection)
    assert sum(NOTICE in each.body for each in documents(collection)) <= 1
    assert health(collection).teasers >= 3 and health(collection).items == 4


@pytest.mark.parametrize("title", ["Sorry", "Medal for a novel"])
def test_an_edited_item_keeps_its_article_and_its_hit(collection, site, title):
    text = f"{STORIES['wins a prize']} Mara Quill thanked them."
    add_sources(collection, site.feed("a.xml", item("a:1", "Medal", link := put(site, "one", "Medal", text))))
    assert len(look(collection)) == 1
    site.feed("a.xml", item("a:1", "Medal for a novel", put(site, "one", title, NOTICE * 3)))
    assert look(collection) == []
    (document,) = documents(collection)
    assert (document.title, document.url) == ("Medal for a novel", link) and text in document.body
    assert len(list(read_hits(collection))) == 1


@pytest.mark.parametrize("way", ["full text", "teasers", "by hand"])
@pytest.mark.parametrize("guid", [True, False])
def test_two_stories_at_one_link(collection, site, way, guid):
    link, url, seen = f"{site.url}/latest", site.feed("a.xml"), []
    if way != "by hand":
        add_sources(collection, url, full_text=way == "full text")
    for news, days, edit in [("arrested", 0, ""), ("dies", 3, ""), ("dies", 3, " at home")]:
        put(site, "latest", title := f"Mara Quill {news}{edit}", STORIES[news])
        site.feed("a.xml", item(link if guid else "", title, link, STORIES[news][:40], date(days * DAY)))
        seen += watch_stream(collection, url if way == "by hand" else None, once=True)
    assert [hit.title for hit in seen] == ["Mara Quill arrested", "Mara Quill dies"]
    assert index_stream(collection, site.put("b.xml", site.files["/a.xml"][0])).indexed == 0
    assert [each.title for each in documents(collection)] == ["Mara Quill arrested", "Mara Quill dies at home"]


def test_a_column_with_one_link_and_one_headline_is_a_new_story_each_day(collection, site):
    add_sources(collection, site.feed("a.xml"))
    for day, text in enumerate(list(STORIES.values())[:3]):
        site.feed("a.xml", item("", "Diary", put(site, "diary", "Diary", f"Mara Quill. {text}"), date=date(day * DAY)))
        assert len(look(collection)) == 1
    assert len(documents(collection)) == 3


def test_a_new_date_has_a_page_read_again_unless_every_item_gets_one(collection, site):
    links = [put(site, f"p{n}", news, text) for n, (news, text) in enumerate(STORIES.items())]

    def publish(*hours):
        dated = zip(STORIES, links, hours, strict=True)
        return site.feed("a.xml", *(item(link, news, link, date=date(hour * HOUR)) for news, link, hour in dated))

    add_sources(collection, publish(0, 0, 0, 0))
    assert look(collection) == []
    put(site, "p0", "wins a prize", f"{STORIES['wins a prize']} Mara Quill thanked them.")
    publish(1, 0, 0, 0)
    assert [hit.id for hit in look(collection)] == links[:1]
    publish(2, 2, 2, 2)
    assert look(collection) == []
    assert [site.asked(f"/p{n}") for n in range(4)] == [2, 1, 1, 1] and len(documents(collection)) == 4


@pytest.fixture
def clock(monkeypatch):
    """`clock[0]` is how far the time of day has been put forward."""
    ahead, real = [0], time.time
    monkeypatch.setattr(time, "time", lambda: real() + ahead[0])
    return ahead


def test_waiting_for_a_crawl_delay_is_no_failure_and_outlives_a_run(collection, site, clock):
    site.put("robots.txt", "User-agent: *\nCrawl-delay: 60")
    pages = [put(site, f"p{n}", f"Heat {n}", f"Mara Quill won heat {n}. {STORIES['dies']}") for n in range(12)]
    add_sources(collection, site.feed("a.xml", *(item(f"a:{n}", f"Heat {n}", page) for n, page in enumerate(pages))))
    assert len(look(collection)) == 1 and len(documents(collection)) == 12
    site.feed("a.xml", item("a:new", "Rain", site.page("p12", "Rain")))
    assert look(collection) == [] and site.asked("/p12") == 0
    assert {each.tries for each in waiting_teasers(collection).values()} == {0}
    for _ in range(12):
        clock[0] += 61
        look(collection)
    assert [site.asked(f"/p{n}") for n in range(13)] == [1] * 13 and len(list(read_hits(collection))) == 12
    assert (health(collection).articles, health(collection).teasers, health(collection).last_article_error) == (
        13,
        0,
        "",
    )


def test_a_running_watch_takes_each_turn_without_waiting_for_a_poll(collection, site, monkeypatch):
    monkeypatch.setattr("byname.indexer.web.hosts.WAIT_SECONDS", 0)
    site.put("robots.txt", "User-agent: *\nCrawl-delay: 1")
    items = [item(f"a:{n}", f"Heat {n}", site.page(f"p{n}", f"Heat {n}", f"Mara Quill won heat {n}.")) for n in (1, 2)]
    add_sources(collection, site.feed("a.xml", *items), every="1h")
    site.requests.clear()
    with closing(watch_stream(collection)) as watching:
        assert {hit.id for hit in islice(watching, 2)} == {"a:1", "a:2"}
    assert site.asked("/a.xml") == 1


def test_a_pause_that_a_site_asks_for_outlives_a_run(collection, site, clock):
    site.hooks["/one"] = lambda request: Reply("", 429, {"retry-after": 600})
    add_sources(collection, site.feed("a.xml", item("a:1", "Rain", site.page("one", "Rain", "Mara Quill got wet."))))
    look(collection)
    site.hooks.clear()
    site.feed("a.xml", item("a:2", "Snow", site.page("two", "Snow", "Mara Quill got cold.")))
    assert look(collection) == [] and site.asked("/two") == 0
    clock[0] += 601
    assert len(look(collection)) == 2 and PAUSES.all(collection) == {}


def test_a_page_that_is_missing_for_hours_is_still_read(collection, site, clock):
    add_sources(collection, site.feed("a.xml", item("a:1", "Rain", f"{site.url}/one")))
    assert [look(collection) for _ in range(6)] == [[]] * 6 and site.asked("/one") == 5
    site.page("one", "Rain", "Mara Quill got wet.")
    clock[0] += HOUR + 1
    assert len(look(collection)) == 1


def test_a_teaser_that_release_0_2_left_waiting_is_fetched(collection, site):
    add_sources(collection, site.feed("a.xml"))
    document = Document("a:1", NINE, "Rain", url=site.page("one", "Rain", "Mara Quill got wet."))
    (source,) = source_polling.subscriptions(collection)
    key = source_polling.Teaser(source, document).key
    Records("teaser", dict).write(
        collection, {key: {"source": source, "document": list(document), "tries": 0, "due": 0}}
    )
    assert len(look(collection)) == 1 and waiting_teasers(collection) == {}


POLLS = 3
FAULTS = ["none", "missing", "busy", "notice", "gone", "cut", "refresh"]
PLANS = st.fixed_dictionaries(
    {
        "first": st.integers(0, POLLS - 1),  # the poll at which it enters the feed
        "stays": st.booleans(),
        "id": st.sampled_from(["guid", "link", "none", "shared link"]),
        "named in": st.sampled_from(["headline", "article"]),
        "long": st.booleans(),
        "faults": st.lists(st.sampled_from(FAULTS), min_size=POLLS, max_size=POLLS),
        "edits": st.lists(st.sampled_from(["none", "headline", "date"]), min_size=POLLS, max_size=POLLS),
    }
)


def serve(site, name, title, text, fault):
    site.hooks.pop(f"/{name}", None)
    put(site, name, title, text)
    replies = {"missing": Reply("", 404), "busy": Reply("", 500), "gone": Reply("", 302, {"location": "/gone"})}
    if fault in replies:
        site.hooks[f"/{name}"] = lambda request: replies[fault]
    elif fault == "notice":
        put(site, name, "Sorry", NOTICE)
    elif fault == "cut":
        put(site, name, title, text.partition(" | ")[0])
    elif fault == "refresh":
        put(site, f"{name}-moved", title, text)
        site.put(name, f'<html><meta http-equiv="refresh" content="0;url=/{name}-moved"></html>', "text/html")


CALM = {"first": 0, "stays": True, "id": "guid", "named in": "headline", "long": True}
CALM |= {"faults": ["none"] * POLLS, "edits": ["none"] * POLLS}
EDITED_WHILE_MISSING = CALM | {"faults": ["none", "missing", "none"], "edits": ["none", "headline", "none"]}


@settings(max_examples=12, phases=[Phase.explicit, Phase.generate])
@example([CALM, CALM, CALM, EDITED_WHILE_MISSING], list(STORIES))
@given(st.lists(PLANS, min_size=len(STORIES), max_size=len(STORIES)), st.permutations(list(STORIES)))
def test_a_whole_morning_loses_no_story(new_collection, plans, order):
    collection, announced, lengths = new_collection(), Counter(), {}
    add_entities(collection, "Mara Quill", title_only=True)
    with Site() as site:
        put(site, "gone", "Gone", NOTICE)
        add_sources(collection, site.feed("a.xml"))
        for poll in range(POLLS + 1):  # at the last, every page works
            items = []
            for number, (news, plan) in enumerate(zip(order, plans, strict=True)):
                shared, edits = plan["id"] == "shared link", plan["edits"][plan["first"] + 1 : poll + 1]
                listed = poll == plan["first"] or (poll > plan["first"] and plan["stays"] and not shared)
                # A shared link soon shows the next story, so only the feed can name the entity for certain.
                title = f"Mara Quill {news}" if plan["named in"] == "headline" or shared else f"Novelist {news}"
                title += " today" * edits.count("headline")
                name, text = "latest" if shared else f"p{number}", f"Mara Quill: {STORIES[news]} | More is to follow."
                if listed or not shared:
                    serve(site, name, title, text, plan["faults"][poll] if poll < POLLS else "none")
                if listed:
                    link, teaser = f"{site.url}/{name}", f"{STORIES[news]} " * 17 if plan["long"] else ""
                    guid = {"guid": f"a:{number}", "link": link}.get(plan["id"], "")
                    items.append(item(guid, title, link, teaser, date(number * DAY + edits.count("date") * HOUR)))
            site.feed("a.xml", *items)
            announced.update(hit.id for hit in look(collection))
            stored = documents(collection)
            now = {each.id: len(each.body) for each in stored}
            assert [id for id, length in lengths.items() if now[id] < length] == []
            lengths = now
    assert [sum(news in each.title for each in stored) for news in STORIES] == [1] * len(STORIES)
    assert not any(NOTICE in each.body or each.url.endswith("/gone") for each in stored)
    assert announced == dict.fromkeys(lengths, 1)
    digest = make_digest(collection, least=NEUTRAL)
    stories = [entry.story for entry in digest.entries + digest.headlines]
    assert sorted([hit.id for hit in story.hits] for story in stories) == [[id] for id in sorted(lengths)]


def test_loading_an_edited_item_by_hand_keeps_its_article(collection, site):
    link = put(site, "a", "Mara Quill wins a prize", STORIES["wins a prize"])
    feed = site.feed("a.xml", item("a:1", "Mara Quill wins a prize", link, "A medal for a novel."))
    add_sources(collection, feed)
    look(collection)
    site.feed("a.xml", item("a:1", "Mara Quill wins the prize", link, "A medal for her novel."))
    assert index_stream(collection, feed).replaced == 1
    (document,) = documents(collection)
    assert document.title == "Mara Quill wins the prize" and STORIES["wins a prize"] in document.body
