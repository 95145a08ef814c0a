"""Titles and names that hold markup, terminal escapes, wiki syntax or a formula."""

import csv
import io
import json
import os
import shutil
import subprocess

import feedparser
import mwparserfromhell
import pytest
from selectolax.lexbor import LexborHTMLParser

from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.retrieval.entities.add import add_entities
from byname.scoring.stream.run import run_stream

NAME = "=Mara <i>Quill</i> [bold]"
TITLE = "=1+1 Mara Quill <script>document.title='ran'</script> }} |url=x {{delete}} [[a]] ~~~~ '' &amp; [red]"
AUTHOR = "Ann |x=1 <u>Lee}}"
ESCAPES = "\x1b]0;owned\x07\x1b[2J\x9b31m\u202e"


@pytest.fixture(scope="module")
def byname(module_collection, command_for):
    collection = module_collection()
    index_documents(collection, [
        Document("1", 1331000000, TITLE, f"Mara Quill {ESCAPES}<img src=x onerror=alert(1)> spoke.", "@<b>",
                 "javascript:alert(1)"),
        Document("2" + ESCAPES, 1331900000, "Mara Quill sails" + ESCAPES, "A calm crossing.", "news",
                 'https://example.org/a|b}}"><u>', AUTHOR),
    ])  # fmt: skip
    add_entities(collection, NAME, title_only=True, aliases=["Mara Quill", "Quill" + ESCAPES])
    run_stream(collection)
    return command_for(collection)


@pytest.mark.parametrize(
    "arguments",
    [
        ("compare", NAME),
        ("timeline", NAME),
        ("search", "Mara Quill"),
        ("show", NAME),
        ("stream", "hits", "--format", "table"),
        ("entities", "list"),
    ],
)
def test_in_the_terminal(byname, arguments):
    for options in ((), ("--json",)):
        shown = byname(*arguments, *options).stdout
        assert not set(shown) & set("\x1b\x07\x9b\u202e")
        assert "[red]" in shown or "[bold]" in shown
    assert json.loads(shown)


def test_in_csv_and_atom(byname):
    first, _ = csv.DictReader(io.StringIO(byname("stream", "hits", "--format", "csv").stdout))
    assert (first["title"], first["entity"], first["source"]) == ("'" + TITLE, "'" + NAME, "'@<b>")
    feed = feedparser.parse(io.BytesIO(byname("stream", "hits", "--format", "atom").stdout.encode()))
    assert not feed.bozo and (feed.entries[0].title, feed.entries[0].title_detail.type) == (TITLE, "text/plain")
    assert [[link.href[:20] for link in entry.get("links", [])] for entry in feed.entries] == [
        [],
        ["https://example.org/"],
    ]


def test_in_the_citation(byname):
    citations = {
        story["id"][0]: mwparserfromhell.parse(story["citation"]) for story in byname.json("show", NAME)["stories"]
    }
    (first,), (second,) = (citations[id].filter_templates() for id in "12")
    assert [str(field.name) for field in first.params] == ["title", "work", "date"]
    assert first.get("title").value.strip_code().strip() == TITLE
    assert second.get("author").value.strip_code().strip() == AUTHOR
    assert second.get("access-date").value >= "2025" and second.get("date").value.strip() == "2012-03-16"
    assert second.get("url").value.strip() == "https://example.org/a%7Cb%7D%7D%22%3E%3Cu%3E"


def check_page(html):
    page = LexborHTMLParser(html)
    assert (page.css_first("title").text(), page.css_first("h1").text()) == (f"{NAME} · Byname", NAME)
    assert f"2012-03-06 {TITLE}" in [" ".join(heading.text().split()) for heading in page.css("h3")]
    assert {link.attributes["href"][:8] for link in page.css("a")} == {"https://"}
    assert len(page.css("script")) == 1 and not page.css("img, i, u, [src], link")
    assert {mark.text() for mark in page.css("mark")} == {"Mara Quill"} and page.css("svg rect")


def test_in_the_page(byname, tmp_path):
    byname("show", NAME, "--html", tmp_path / "page.html")
    check_page((tmp_path / "page.html").read_text())


@pytest.mark.parametrize("width", [500, 1300])
def test_in_a_browser(byname, tmp_path, width):
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not browser and not os.environ.get("CI"):
        pytest.skip("Chromium is not on the PATH")
    path = tmp_path / "page.html"
    byname("show", NAME, "--html", path)
    probe = """document.querySelector("button").click();
    const fits = document.documentElement.scrollWidth <= innerWidth;
    document.body.dataset.seen = JSON.stringify([String(getSelection()).slice(0, 11), fits]);"""
    before, _, after = path.read_text().rpartition("</script>")
    path.write_text(f"{before}{probe}</script>{after}")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync dump-dom"
    flags += " no-sandbox" * (os.geteuid() == 0) + f" window-size={width},900 user-data-dir={tmp_path}/profile"
    shown = subprocess.run(
        [browser, *(f"--{flag}" for flag in flags.split()), path.as_uri()], capture_output=True, text=True, timeout=90
    )
    check_page(shown.stdout)
    assert json.loads(LexborHTMLParser(shown.stdout).body.attributes["data-seen"]) == ["{{cite news", True]
