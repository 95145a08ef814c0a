"""Model-written layouts. Tova Lindqvarn is named in the article alone, and Quentin Other only around it."""

import pytest
from pages import STORY, TITLE

from byname.indexer.formats.times import iso
from byname.indexer.web.extraction import extract_article

NAMED = (
    "Tova Lindqvarn, the harbour master, said that she would resign if the wall were not finished before the storms."
)
OTHER = "Quentin Other has opened a shop on the quay, and says that he will sell rope and paint there all the year."
FIRST = "".join(f"<p>{each}</p>" for each in STORY)
LAST = f"<p>{NAMED}</p>"
H1 = f"<h1>{TITLE}</h1>"
LIVE = '<script type="application/ld+json">{"@type": "LiveBlogPosting"}</script>'


def article(body, head="", title=TITLE):
    menu = '<div class="menu"><ul><li><a href="/q">Quentin Other</a></li><li><a href="/s">Sport</a></li></ul></div>'
    return extract_article(f"<html><head><title>{title}</title>{head}</head><body>{menu}{body}</body></html>".encode())


WHOLE = {
    "blocks": f'{H1}<section><div class="entry-content c1">{FIRST}</div></section><hr>'
    f'<section><div class="entry-content c2">{LAST}</div></section>',
    "deeper block": f'<article>{H1}<div class="article-body">{FIRST}</div>'
    f'<div class="rest"><div class="article-body">{LAST}</div></div></article>',
    "numbered blocks": f'{H1}<div><div class="post-text p1">{FIRST}</div></div>'
    f'<div><div class="post-text">{LAST}</div></div>',
    "posts": f'{H1}<article id="p1">{FIRST}</article><article id="p2"><h2><a href="#p2">Noon</a></h2>{LAST}</article>',
    "posts below a summary": f'{LIVE}{H1}<div class="article-body">{FIRST}</div><ol>'
    f'<li class="update"><time>9:00</time>{LAST}</li>'
    '<li class="update"><time>8:00</time><p>Good morning.</p></li></ol>',
    "list": f"{H1}{FIRST}<ol><li>Ivo Brandt</li><li>Tova Lindqvarn</li></ol>",
    "list in a later block": f'{H1}<div><div class="post-body">{FIRST}</div></div>'
    f'<div><div class="post-body"><ul><li>{LAST}</li></ul></div></div>',
    "linked sentence": f'<article>{H1}{FIRST}<p><a href="/earlier">{NAMED}</a></p><p>It is June.</p></article>',
}


@pytest.mark.parametrize("layout", WHOLE)
def test_an_article_is_read_to_its_end(layout):
    body = article(WHOLE[layout]).body
    assert body.startswith("\n\n".join(STORY)) and body.count("Tova Lindqvarn") == 1 and "Quentin" not in body


@pytest.mark.parametrize(
    "after",
    [
        f"<article><h1>A shop opens</h1><p>{OTHER}</p></article>",
        f'<article><h2><a href="/shop">A shop opens</a></h2><p>{OTHER}</p></article>',
        f'<a href="/shop"><article><p>{OTHER}</p></article></a>',
        f'<div id="comments"><article><p>{OTHER}</p></article></div>',
        f"<article hidden><p>{OTHER}</p></article>",
        f'<article><ul><li><a href="/shop">{OTHER}</a></li></ul></article>',
        f'<article><p><a href="/shop">{OTHER[:-1]}</a></p></article>',
        f"<footer><p>{OTHER}</p></footer>",
    ],
)
def test_other_stories_in_the_same_markup_stay_out(after):
    assert article(f"<main>{H1}<article>{FIRST}</article>{after}</main>").body == "\n\n".join(STORY)


@pytest.mark.parametrize(
    ("byline", "time"),
    [
        ('<time datetime="2024-03-05T10:30:00+01:00">Tuesday</time>', "2024-03-05T09:30:00Z"),
        (
            '<time datetime="2024-03-07T08:00Z">Updated</time><time datetime="2024-03-05T08:00Z">Tuesday</time>',
            "2024-03-05T08:00:00Z",
        ),
        ('<span class="post-date">Posted on March 5, 2024 by Ada</span>', "2024-03-05T00:00:00Z"),
        ('<span itemprop="datePublished" content="2024-03-05T08:00Z"></span>', "2024-03-05T08:00:00Z"),
        ('<aside><a href="/ada">Ada</a><time pubdate datetime="2024-03-05"></time></aside>', "2024-03-05T00:00:00Z"),
        ('<span class="date">05/03/2024</span>', None),
        ('<table><tr><td class="date">March 5, 1998</td></tr></table>', None),
        (f'<ul><li><a href="/shop">{OTHER}</a><time datetime="2024-03-05T08:00Z"></time></li></ul>', None),
    ],
)
def test_the_byline_dates_a_page_and_the_masthead_does_not(byline, time):
    found = article(f'<time datetime="2025-01-01T00:00Z">Today</time><article>{H1}{byline}{FIRST}</article>').time
    assert (found and iso(found)) == time


@pytest.mark.parametrize(
    ("path", "kept"),
    [
        ("/2024/03/05/local/floods/index.html", True),
        ("/news/fishermen-asked-for-deeper-channel", True),
        ("/2024/03/05/", False),
        ("/news/crime-and-courts", False),
    ],
)
def test_a_saved_page_s_canonical_link_counts_unless_it_is_a_section_s(path, kept):
    url = f"https://post.example{path}"
    assert article(H1 + FIRST, f'<link rel="canonical" href="{url}">').url == (url if kept else "")


@pytest.mark.parametrize(
    "logo", ['<h1><a href="https://post.example/">Coast Post</a></h1>', '<a href="/"><h1>The Coast Post</h1></a>']
)
def test_a_logo_is_no_headline(logo):
    assert article(f"{logo}<div><b>{TITLE}</b>{FIRST}</div>", title=f"Coast Post :: {TITLE}").title == TITLE


def test_a_headline_that_links_to_itself_is_no_logo():
    assert article(f'<h1><a href="">Floods</a></h1>{FIRST}', title="Floods | The Coast Post").title == "Floods"


@pytest.mark.parametrize(
    "head",
    [
        '<meta name="author" content="{}">',
        '<script type="application/ld+json">{{"@context": "https://schema.org", "@type": "NewsArticle", '
        '"author": {{"@type": "Person", "name": "{}"}}}}</script>',
    ],
)
@pytest.mark.parametrize("name", ["Coast Department for Roads and Bridges", "Friends of the Harbour", "Ada Writer"])
def test_an_author_keeps_its_whole_name(head, name):
    assert article(H1 + FIRST, head.format(name)).author == name
