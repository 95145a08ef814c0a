"""Sites that would lose a story, and addresses that would give a secret away."""

import logging
from dataclasses import replace

import pytest
from press import Site, item, rss
from standins import Reply

from byname.indexer import BynameError, add_sources, export_sources, list_sources, remove_sources
from byname.indexer.formats.html import feed_links
from byname.indexer.formats.options import DEFAULTS
from byname.indexer.loading import ledger
from byname.indexer.sources import fetching as source_fetching
from byname.indexer.sources.opml import Outline, opml_text, read_opml
from byname.indexer.web.keys import public_address
from byname.retrieval.entities.add import add_entities
from byname.scoring.stream import poll_sources

RAIN, SNOW = item("a:1", "Rain"), item("a:2", "Snow")
FUTURE = "Tue, 01 Jan 2041 00:00:00 GMT"
LINK = '<link rel="alternate" type="application/rss+xml" href="{}">'.format


@pytest.fixture
def site():
    with Site() as site:
        yield site


def titles(url, state):
    changes = ledger.read_changes(url, state, DEFAULTS, trusted=True)
    return [each.title for each in changes.records] if changes else None


def test_a_date_in_the_future_is_not_sent_back_even_if_an_older_release_stored_it(site):
    url, items = f"{site.url}/feed", [RAIN]
    site.hooks["/feed"] = lambda request: (
        Reply(status=304)
        if "if-modified-since" in request.headers
        else Reply(rss(*items), 200, {"last-modified": FUTURE})
    )
    state = ledger.InputState.of({"key": "feed", "modified": FUTURE})
    assert titles(url, state) == ["Rain"]
    items.append(SNOW)
    assert titles(url, state) == ["Rain", "Snow"]


def test_a_feed_is_now_and_then_asked_without_conditions(site):
    url, items, state = f"{site.url}/feed", [RAIN], ledger.InputState("feed")
    site.hooks["/feed"] = lambda request: (
        Reply(status=304) if "if-none-match" in request.headers else Reply(rss(*items), 200, {"etag": '"stuck"'})
    )
    assert titles(url, state) == ["Rain"]
    items.append(SNOW)
    assert titles(url, state) is None
    state = replace(state, fetched=state.fetched - ledger.CONDITIONAL_SECONDS)
    assert titles(url, state) == ["Rain", "Snow"]
    assert titles(url, state) is None and "if-none-match" in site.requests[-1].headers


def test_a_new_etag_is_kept_though_the_content_is_the_same(collection, site):
    add_sources(collection, site.feed("feed", RAIN))
    poll_sources(collection)
    site.files["/feed"][1]["etag"] = '"new"'
    assert poll_sources(collection).items == poll_sources(collection).items == 0
    assert site.requests[-1].headers["if-none-match"] == '"new"'


@pytest.mark.parametrize(
    ("complaint", "asked", "items"),
    [("Please limit requests to one every 5 seconds.", 1, 0), ("The specified phrase is too short.", 3, 1)],
)
def test_only_a_wish_for_a_pause_ends_a_search(collection, site, monkeypatch, complaint, asked, items):
    monkeypatch.setattr(source_fetching, "SEARCH_SECONDS", 0)
    add_entities(collection, ["Mara Quill", "Tobias Wren", "Ann Lee"], title_only=True)
    add_sources(collection, site.feed("doc", RAIN) + "?query={name}")
    site.faults.append(Reply(f"{complaint}\n", headers={"content-type": "text/html"}))
    assert (poll_sources(collection).items, site.asked("/doc")) == (items, asked)
    (source,) = list_sources(collection)
    assert complaint in source.health.last_error and source.health.failures == (asked == 1)


@pytest.mark.parametrize(
    "answer",
    [
        {"error": "Key hunter2 has expired"},
        {"error": {"message": "expired"}, "items": []},
        {"errors": [{"detail": "expired"}]},
        {"status": "error", "code": "expired", "articles": []},
        {"message": "expired"},
    ],
)
def test_an_error_in_json_is_no_healthy_feed(collection, site, tmp_path, answer):
    url = site.put("api", '{"error": null, "articles": []}') + "?key=hunter2"
    assert add_sources(collection, url).added and not poll_sources(collection).faults
    site.hooks["/api"] = lambda request: Reply(answer)
    (fault,) = add_sources(collection, url).faults
    assert "expired" in fault and "hunter2" not in fault
    (tmp_path / "one.opml").write_text(opml_text("", [Outline(url)]))
    for failures in (1, 2):
        add_sources(collection, tmp_path / "one.opml")  # makes it due, unchecked
        poll_sources(collection)
        health = list_sources(collection)[0].health
        assert (health.failures, health.last_error) == (failures, fault)


def test_discovery_goes_on_until_a_feed_has_items(collection, site):
    site.feed("empty.xml")
    feed, head = site.feed("news/rss", RAIN), LINK("") + LINK("/gone") + LINK("/empty.xml")
    links = '<a href="/about">About</a> <a href="/comments/feed/">Talk</a> <a href="/news/rss"><img></a>'
    pages = [site.page("full", "Home", links, head=head), site.page("new", "Home", head=head)]
    report = add_sources(collection, [*pages, site.page("dead", "Home", head=LINK("/gone"))])
    assert [each.location for each in report.added] == [feed, f"{site.url}/empty.xml"]
    assert "names no feed that works" in report.faults[0] and "answered 404" in report.faults[0]
    assert (site.asked("/full"), site.asked("/about"), site.asked("/comments/feed/")) == (1, 0, 0)


def test_a_link_to_another_site_is_a_feed_only_by_its_label():
    page = """<a href="//friend.example/feed">A friend</a><a href="//feeds.example/us">RSS</a><a href="#">RSS</a>
    <a href="/sitemap.xml">Map</a><a href="/feedback">Write</a><a href="/?feed=rss2">Follow</a>"""
    assert feed_links(page, "https://a.example/") == ["https://feeds.example/us", "https://a.example/?feed=rss2"]


@pytest.mark.parametrize(
    "url",
    [
        "https://news.google.com/rss/search?q=%22{name}%22&hl=en-US&gl=US&ceid=US:en",
        "https://api.gdeltproject.org/api/v2/doc/doc?query=%22{name}%22&mode=artlist&maxrecords=250&format=json",
        "https://www.youtube.com/feeds/videos.xml?channel_id=UCa1B2c3D4e5F6g7H8i9J0kL",
        "https://a.example/@me/Covid-19-Vaccine-News-2021/?feed=rss2&author=3&keywords=rain&hashtag=snow",
    ],
)
def test_an_address_that_only_names_a_topic_is_exported_whole(url):
    assert public_address(url) == (url, [], [])


@pytest.mark.parametrize(
    ("private", "public"),
    [
        ("me:hunter2@a.example/feed", "a.example/feed"),
        ("a.example/s?apiKey=hunter2&q={name}&access_token=hunter2", "a.example/s?q={name}"),
        ("a.example/.rss?feed=9f86d081884c7d659a2feaa0&user=me", "a.example/.rss?user=me"),
        ("a.example/feed?9f86d081884c7d659a2feaa0", "a.example/feed"),
        ("a.example/private/3f2504e0-4f89-11d3-9a0c-0305e82c3301.rss", "a.example/private/KEY.rss"),
        ("a.example/full?url=https%3A%2F%2Fme%3Ahunter2%40b.example", "a.example/full"),
        ("me:hunter/2@a.example/feed", "…@a.example/feed"),
    ],
)
def test_passwords_and_keys_are_left_out(private, public):
    assert public_address(f"https://{private}").url == f"https://{public}"


def test_the_export_says_what_it_left_out_and_its_searches_still_work(collection, byname, new_collection, tmp_path):
    url = "https://me:hunter2@a.example/search?key=hunter2&q={name}&hl=en"
    (tmp_path / "in.opml").write_text(opml_text("", [Outline(url, f"Feed at {url}")]))
    add_sources(collection, tmp_path / "in.opml")
    done = byname("sources", "export")
    assert "hunter2" not in done.stdout + done.stderr + str(list_sources(collection))
    assert "Left out: the password, key=." in done.stderr and "--with-secrets" in done.stderr
    (tmp_path / "out.opml").write_text(done.stdout)
    assert read_opml(tmp_path / "out.opml")[0].url == "https://a.example/search?q={name}&hl=en"
    assert add_sources(new_collection(), tmp_path / "out.opml").added[0].kind == "search"
    assert "me:hunter2@" in byname("sources", "export", "--with-secrets").stdout
    assert "hunter2" not in export_sources(collection)


@pytest.mark.parametrize("password", ["hunter/2", "hunter?2", "hunter#2", "hun@ter/2", "7/hunter", "/hunter"])
def test_a_password_that_is_not_encoded_is_refused_and_not_printed(collection, site, caplog, password):
    caplog.set_level(logging.DEBUG)
    url = site.feed("feed", RAIN).replace("//", f"//me:{password}@")
    faults = add_sources(collection, [url, url.removeprefix("http://")]).faults
    with pytest.raises(BynameError) as refusal:
        remove_sources(collection, url)
    printed = f"{faults} {refusal.value} {caplog.text}"
    assert "write / as %2F" in faults[0] and len(faults) == 2 and "hunter" not in printed and "ter/" not in printed
