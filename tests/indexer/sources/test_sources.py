import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from press import Site, html, item

from byname.indexer import BynameError, add_sources, export_sources, list_sources, remove_sources
from byname.indexer.sources.manage import every_text, parse_every
from byname.indexer.sources.opml import Outline, opml_text, read_opml
from byname.indexer.sources.subscriptions import Health
from byname.indexer.web.lanes import Lanes

OPML = """<?xml version="1.0" encoding="{}"?><opml version="1.0"><head><title/></head><body><outline text="News">
<outline text="Müller&nbsp;& Co" xmlUrl="https://a.example/rss?a=1&copy=2&amp;b=3"/>
<outline text="Deep"><outline title="Herald" type="rss" xmlurl=" feed://b.example/rss "/></outline>
</outline></body></opml>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_opml_as_readers_write_it(tmp_path, encoding):
    (tmp_path / "feeds.xml").write_text(OPML.format(encoding), encoding)
    assert read_opml(tmp_path / "feeds.xml") == [
        Outline("https://a.example/rss?a=1&copy=2&b=3", "Müller\xa0& Co"),
        Outline("feed://b.example/rss", "Herald"),
    ]


def test_an_opml_file_names_no_local_file_and_one_that_is_cut_off_adds_nothing(collection, tmp_path):
    (tmp_path / "a.opml").write_text(opml_text("", [Outline(str(tmp_path)), Outline("feed://b.example/rss")]))
    (tmp_path / "b.opml").write_text(OPML.format("utf-8")[:-20])
    report = add_sources(collection, sorted(tmp_path.iterdir()))
    assert [each.location for each in report.added] == ["http://b.example/rss"]
    assert "is no web address" in report.faults[0] and "b.opml, line 4: is cut off" in report.faults[1]


def test_an_export_with_secrets_restores_the_settings(collection, new_collection, tmp_path):
    url = "https://me:hunter2@a.example/search?key=hunter2&q=%7Bname%7D"
    add_sources(collection, [url, tmp_path], every="90m", full_text=False)
    assert "hunter2" not in str([each.as_json() for each in list_sources(collection)])
    (tmp_path / "out").write_text(export_sources(collection, with_secrets=True))
    (copy,) = add_sources(new_collection(), tmp_path / "out").added
    assert copy in list_sources(collection) and (copy.kind, copy.every, copy.full_text) == ("search", 5400, False)


def test_adding_a_source_again_changes_only_the_settings_that_are_given(collection):
    url = "https://a.example/?q={name}"
    add_sources(collection, url, every="2h", full_text=False)
    changes = ({"every": "3h"}, {"full_text": True}, {})
    added = [add_sources(collection, url, **change).added[0] for change in changes]
    assert [(each.every, each.full_text) for each in added] == [(10800, False), (10800, True), (10800, True)]


def test_a_site_gives_the_feed_that_it_names_unless_that_is_private_elsewhere(collection):
    link = '<link rel="alternate" type="application/rss+xml" title="{}" href="{}">'.format
    with Site() as site, Site() as other:
        feed = site.feed("gazette.xml", item("a:1", "Rain"))
        pages = [
            site.put("", html("Home", head=link("Comments", "/talk.xml") + link("News", "gazette.xml")), "text/html"),
            site.page("plain", "No feed"),
            site.page("sly", "Home", head=link("News", other.feed("private.xml"))),
            f"{site.url}/gone",
        ]
        report = add_sources(collection, pages)
        assert [(each.location, each.title) for each in report.added] == [(feed, "Gazette")]
        causes = ("names no feed", "is not public", "answered 404")
        assert all(cause in fault for cause, fault in zip(causes, report.faults, strict=True)) and not other.requests


def test_sources_are_removed_by_any_name_that_is_not_ambiguous(collection, tmp_path):
    one, other, _ = add_sources(collection, [*(f"https://a.example/?{key}={{name}}" for key in "pq"), tmp_path]).added
    with pytest.raises(BynameError, match=f"2 sources are called .*{one.id}"):
        remove_sources(collection, [str(tmp_path), one.location])
    assert len(remove_sources(collection, [one.id, str(tmp_path)])) == 2
    assert list_sources(collection) == [other] == remove_sources(collection, other.title)


@given(st.integers(1, 31_000_000))
def test_a_pause_is_read_as_it_is_written(seconds):
    assert parse_every(every_text(seconds)) == seconds


@pytest.mark.parametrize("every", ["15", "0m", "-1h", "soon", "9999d", float("nan")])
def test_a_pause_needs_a_unit_and_a_sound_size(every):
    with pytest.raises(BynameError, match="Write it like"):
        parse_every(every)


def test_the_pause_doubles_with_each_failure_up_to_six_hours():
    health, pauses = Health(), []
    for failed in [True] * 5 + [False]:
        health.polled(0, 3600, "down" * failed, failed)
        pauses.append(health.next_poll // 3600)
    assert pauses == [1, 2, 4, 6, 6, 1]


def test_a_host_that_hangs_takes_only_its_own_lane():
    lanes, release, done, begun = Lanes(2, 1), threading.Event(), threading.Event(), []
    for _ in range(3):
        lanes.add("slow", lambda: begun.append(1) or release.wait(20))
    lanes.add("quick", done.set)
    assert done.wait(10) and len(begun) <= 1
    release.set()
