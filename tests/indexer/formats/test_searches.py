"""Feeds that pass on the stories of other outlets."""

from html import escape
from urllib.parse import quote

import pytest

from byname.indexer.loading.stream import index_stream
from byname.indexer.records import Document

TITLE = "Tova Lindqvarn resigns - again"
URL = "https://www.skerry.example/tova-lindqvarn-resigns?page=1&q=a+b"
INNER = quote(URL, safe="")


def feed(link, more="", title=TITLE):
    return (
        '<rss version="2.0" xmlns:News="https://search.example/?q=x"><channel><title>A search</title>'
        f"<item><title>{title}</title><link>{escape(link)}</link><pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate>"
        f"{more}</item></channel></rss>"
    )


@pytest.mark.parametrize("element", ['<source url="https://a.example">{}</source>', "<News:Source>{}</News:Source>"])
@pytest.mark.parametrize("suffix", ["", " - Post (Skerry) - Online"])
def test_the_outlet_is_the_source_and_no_part_of_the_headline(read, element, suffix):
    (found,) = read(feed(URL, element.format("Post (Skerry) - Online"), TITLE + suffix))
    assert (found.title, found.source) == (TITLE, "Post (Skerry) - Online")


@pytest.mark.parametrize(
    "link",
    [
        f"https://search.example/url?rct=j&sa=t&url={INNER}&ct=ga",
        f"http://search.example/news/apiclick.aspx?ref=FexRss&aid=&tid=7&url={INNER}&c=1",
        f"https://search.example/visit?target={INNER}",
        "https://mail.example/l.php?u=" + quote(f"https://search.example/url?q={INNER}", safe=""),
    ],
)
def test_a_forwarding_link_is_unwrapped(read, link):
    (found,) = read(feed(link))
    assert (found.url, found.source) == (URL, "skerry.example")


@pytest.mark.parametrize(
    "link",
    [
        f"https://post.example/news/harbour-master-goes?url={INNER}",
        f"https://post.example/story.php?id=5&url={INNER}",
        f"https://post.example/url?ref={INNER}",
        "https://post.example/check?url=https://hoax.example/moon-is-cheese",
        "https://post.example/url?url=file:///etc/passwd",
        "https://post.example/url?url=http://[",
    ],
)
def test_an_article_s_own_address_stays(read, link):
    assert [(each.url, each.source) for each in read(feed(link))] == [(link, "A search")]


@pytest.mark.parametrize(
    ("link", "more", "title"),
    [(f"https://search.example/url?url={INNER}", "", TITLE), (URL, "<source>Post</source>", f"{TITLE} - Post")],
)
def test_an_item_that_was_stored_as_the_feed_wrote_it_is_not_doubled(
    collection, tmp_path, monkeypatch, link, more, title
):
    path = tmp_path / "feed.xml"
    path.write_text(feed(link, more, title))
    with monkeypatch.context() as patch:
        written = Document(link, 1709632800, title, "", "A search", link)
        patch.setattr("byname.indexer.formats.detect.read_feed", lambda *_: iter([written]))
        assert index_stream(collection, path).indexed == 1
    path.write_text(feed(link, more, title) + "\n")
    report = index_stream(collection, path)
    assert (report.indexed, report.replaced) == (1, 1)


@pytest.mark.parametrize(
    "author",
    [
        "desk@skerry.media (Ansa Weller)",
        "Ansa Weller &lt;desk@skerry.online&gt;",
        "<![CDATA[Ansa Weller (desk@skerry.example)]]>",
    ],
)
def test_a_mail_address_is_no_part_of_an_author(read, author):
    assert read(feed(URL, f"<author>{author}</author>"))[0].author == "Ansa Weller"


def test_an_atom_entry_inherits_the_author_of_its_source_or_else_of_its_feed(read):
    by = "<author><name>{}</name></author>".format
    entries = [by("Own"), f"<source><title>Post</title>{by('Passed')}</source>", ""]
    entries = "".join(f"<entry><title>Rain</title>{each}</entry>" for each in entries)
    found = read(f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Planet</title>{by("Feed")}{entries}</feed>')
    assert [(each.author, each.source) for each in found] == [("Own", "Planet"), ("Passed", "Post"), ("Feed", "Planet")]
