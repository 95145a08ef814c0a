"""From an OPML file of teaser feeds to a mail, with a name that occurs only in the article."""

import email
import email.policy
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from press import Site, item

from byname.indexer import add_sources, index_status
from byname.indexer.engine.node import free_port
from byname.retrieval.entities.add import add_entities
from byname.scoring.delivery.sending import Alerts
from byname.scoring.stream import watch_stream
from byname.tools.output.digest import render

TITLE = "Novelist wins the Tesmark prize"
ARTICLE = (
    "Mara Quill has won the Tesmark prize for her fourth novel, the jury announced on Tuesday.",
    "Quill said that she would give the money to the library in which she wrote the book.",
    "Mara Quill, who was born in Orvane, is the youngest winner. Quill will read from the novel in May.",
)
KILL = """
import importlib, os, sys
from byname.tools.cli import main

module, *owners, name = sys.argv.pop(1).split(":")
owner = importlib.import_module("byname." + module)
for each in owners:
    owner = getattr(owner, each)
call, real = int(sys.argv.pop(1)), getattr(owner, name)

def killing(*given, **more):
    global call
    call -= 1
    return real(*given, **more) if call else os.kill(os.getpid(), 9)

setattr(owner, name, killing)
main()
"""


@pytest.fixture
def mail():
    received = []

    async def keep(server, session, envelope):
        received.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    server = Controller(SimpleNamespace(handle_DATA=keep), hostname="127.0.0.1", port=free_port())
    server.start()
    url = f"mailto://127.0.0.1:{server.port}?from=byname@example.org&to=reader@example.org"
    yield SimpleNamespace(url=url, received=received)
    server.stop()


@pytest.fixture
def site(collection, tmp_path):
    add_entities(collection, "Mara Quill", title_only=True)
    with Site() as site:
        site.article = site.page("prize", TITLE, *ARTICLE)
        site.feeds = [
            site.feed(
                f"{name}.xml", item(f"{name}:1", TITLE, f"{site.article}?utm_source={name}", "The jury has spoken.")
            )
            for name in ("gazette", "herald")
        ]
        outlines = "".join(f'<outline text="A feed" xmlUrl="{url}"/>' for url in site.feeds)
        site.opml = tmp_path / "feeds.opml"
        site.opml.write_text(f'<opml version="2.0"><body><outline text="News">{outlines}</outline></body></opml>')
        yield site


def assert_one_mail(mail, site):
    (message,) = mail.received
    text = message.get_body(("html",)).get_content()
    assert "Mara Quill" in text and TITLE in text and f'"{site.article}"' in text


def test_from_opml_to_a_mail(byname, collection, site, mail):
    assert len(byname.json("sources", "add", site.opml)["added"]) == 2
    assert byname.json("stream", "watch", "--once", BYNAME_WATCH_SEND=mail.url)["class"] == "central"
    assert not byname("stream", "watch", "--once", "--send", mail.url).stdout
    assert_one_mail(mail, site)
    assert (index_status(collection).documents, site.asked("/prize")) == (1, 1)
    assert [each["health"]["items"] for each in byname.json("sources", "list")] == [1, 1]


@pytest.mark.parametrize(
    "step",
    [
        "indexer.sources.polling:TEASERS:write 1",  # the feed is read, and nothing is stored
        "indexer.web.articles:extract_article 1",  # the feed counts as read
        "indexer.loading.stream_writer:close_load 1",  # the document is written, and its teaser still waits
        "scoring.stream.hit_writer:HitWriter:replace 2",
        "scoring.delivery.destinations:Destination:send 1",
    ],
)
def test_a_kill_loses_nothing(byname, collection, site, mail, step):
    add_sources(collection, site.feeds[0])
    command = [sys.executable, "-c", KILL, *step.split(), "stream", "watch", "--once", "--send", mail.url]
    killed = subprocess.run(command, env=os.environ | byname.environment, capture_output=True, text=True)
    assert (killed.returncode, mail.received) == (-9, []), killed.stderr
    if "TEASERS" not in step:  # from then on, the item may as well have left its feed
        site.feed("gazette.xml")
    list(watch_stream(collection, once=True, sender=Alerts(collection, mail.url, render)))
    assert_one_mail(mail, site)
    assert index_status(collection).documents == 1


def test_a_hit_that_cannot_be_made_into_an_alert_does_not_count_as_announced(collection, site, mail):
    add_sources(collection, site.opml)
    with pytest.raises(SystemExit):
        list(watch_stream(collection, once=True, sender=Alerts(collection, mail.url, lambda *given: sys.exit())))
    assert len(list(watch_stream(collection, once=True, sender=Alerts(collection, mail.url, render)))) == 1
    assert_one_mail(mail, site)
