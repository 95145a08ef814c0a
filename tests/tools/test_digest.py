import asyncio
import email
import email.policy
import json
import re
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from hypothesis import given
from hypothesis import strategies as st
from press import Site
from standins import Reply

from byname.indexer.errors import BynameError
from byname.indexer.loading.stream import index_stream
from byname.indexer.sources.manage import add_sources
from byname.retrieval.entities.add import add_entities
from byname.scoring import make_digest
from byname.scoring.delivery import sending as delivery
from byname.scoring.delivery.destinations import Message, destinations
from byname.scoring.delivery.outbox import WATCHED, Outbox
from byname.scoring.delivery.sending import MISSED, Alerts, mark_delivered, send_digest
from byname.scoring.reading.digests import LAST_DIGEST
from byname.scoring.reading.dossiers import dossier
from byname.scoring.reading.timelines import timeline
from byname.scoring.stream import judge_hit, poll_sources, read_hits, watch_stream
from byname.scoring.stream.checkpoints import forget_checkpoint
from byname.scoring.stream.hit_writer import HitWriter
from byname.scoring.stream.hits import scan_hits
from byname.scoring.stream.run import run_stream
from byname.scoring.updates import reports as reading
from byname.tools.output.digest import chat_text, digest_json, render
from byname.tools.output.timeline import timeline_json

SECRET = "s3cr3t-t0ken"


def report(id, day=20, topic=None, **fields):
    words = " ".join(f"{topic or id}{letter}word" for letter in "abcdefghijklmnopqrstuvwxyz")
    body = f"Mara Quill spoke of {words}. Mara Quill said more. Quill left."
    title, url = f"Mara Quill on {id}", f"https://{id}.example/story"
    return {"id": id, "time": f"2012-03-{day:02}T09:00:00Z", "title": title, "url": url, "body": body} | fields


def stories(digest):
    return sorted(entry.story.best.id for entry in digest.entries)


@pytest.fixture
def load(collection, jsonl, monkeypatch):
    monkeypatch.setattr(delivery, "RETRY_SECONDS", (0,))
    add_entities(collection, "Mara Quill", title_only=True)
    return lambda *reports: index_stream(collection, jsonl(*reports, name=f"{reports[0]['id']}.jsonl"))


@pytest.fixture
def mail():
    class Handler:
        async def handle_DATA(self, server, session, envelope):
            box.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            await asyncio.sleep(box.delay)
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    box = SimpleNamespace(messages=[], delay=0, url=f"mailto://127.0.0.1:{port}?from=a@example.org&to=b@example.org")
    controller = Controller(Handler(), hostname="127.0.0.1", port=port)
    controller.start()
    yield box
    controller.stop()


@pytest.fixture
def hook():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            posted = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.posts += [posted] * (server.status == 200)
            time.sleep(server.delay)
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(self.path.encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.status, server.delay = [], 200, 0
        server.url = f"json://me:{SECRET}@127.0.0.1:{server.server_port}/{SECRET}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_digest_covers_what_has_arrived_since_the_last(collection, load):
    load(report("old", 1), report("prize"), report("copy", 21, "prize"), report("boat"))
    first = make_digest(collection)
    assert {entry.story.best.id: len(entry.story.reports) for entry in first.entries} == {"prize": 2, "boat": 1}
    assert first.left_out == {"Mara Quill": {"earlier": 1}}
    assert stories(make_digest(collection)) == stories(first)
    mark_delivered(collection, first)
    HitWriter(collection).write(list(scan_hits(collection, [])))
    assert make_digest(collection).empty
    load(report("late", 2), report("again", 22, "prize"))
    entries = make_digest(collection).entries
    assert {entry.story.best.id: entry.continuing for entry in entries} == {"late": False, "again": True}
    assert stories(make_digest(collection, until="2012-03-03")) == ["late", "old"]


def test_what_is_left_out_is_counted_and_comes_when_it_rises(collection, load, byname):
    others = " ".join(f"Ann Lee{letter} rowed at Port Vale." for letter in "abcdefghijklmnopqrst")
    load(report("a"), report("b"), report("list", title="Regatta", body=f"{others} Guests: Bo Ek, Mara Quill, Al Um."))
    digest = byname.json("digest", "--limit", 1, "--mark")
    assert digest["stories"][0]["entities"] == ["Mara Quill"] and digest["stories"][0]["url"]
    assert digest["left_out"] == {"Mara Quill": {"more": 1, "passing": 1}}
    assert len(byname.json(*digest["see"][0]["command"].split()[1:])["stories"]) == 2
    assert not make_digest(collection).left_out
    judge_hit(collection, "list", "Mara Quill", "central")
    assert stories(make_digest(collection)) == ["list"]


def test_every_story_that_is_marked_is_in_each_form_of_the_digest(collection, load, hook):
    ids = [f"s{number}x" for number in range(60)]
    links = {id: f"https://{id}.example/{'long' * 200}" for id in [*ids, "old"]}
    load(report("old", 1, url=links["old"]), *(report(id, url=links[id]) for id in ids))
    (sent,) = send_digest(collection, hook.url, render)
    digest = sent.digest
    assert len(digest.entries) == 20 and len(hook.posts) > 1 and make_digest(collection).empty
    forms = [render(digest, "text").body, render(digest, "html").body, json.dumps(digest_json(digest))]
    for form in [*forms, "\n".join(post["message"] for post in hook.posts)]:
        assert [id for id, link in links.items() if link not in form or f"Mara Quill on {id}" not in form] == []


def test_a_digest_of_some_dates_or_one_class_marks_no_other_story(collection, load):
    load(report("before", 18), report("lesser"), report("central"))
    judge_hit(collection, "lesser", "Mara Quill", "relevant")
    mark_delivered(collection, make_digest(collection, since="2012-03-20", least="central"))
    assert not make_digest(collection, least="central").left_out
    assert stories(make_digest(collection)) == ["before", "lesser"]


def test_a_slow_receiver_gets_one_copy(collection, load, hook):
    load(report("a"))
    hook.delay = 6
    assert [send_digest(collection, hook.url, render)[0].sent for _ in range(2)] == [True, False]
    assert len(hook.posts) == 1


def test_a_receiver_that_gives_no_answer_is_not_tried_again_at_once(collection, load, hook, mail, monkeypatch):
    load(report("a"))
    monkeypatch.setattr("byname.scoring.delivery.destinations.ANSWER_SECONDS", 1)
    hook.delay = mail.delay = 2
    assert all("no answer" in each.error for each in send_digest(collection, [hook.url, mail.url], render))
    assert (len(hook.posts), len(mail.messages)) == (1, 1)
    assert stories(make_digest(collection)) == ["a"]


def test_a_failure_is_no_delivery_though_the_url_calls_it_optional(collection, load, hook):
    load(report("a"))
    hook.status = 500
    assert not send_digest(collection, hook.url + "?optional=yes", render)[0].sent


@pytest.mark.parametrize(
    "url",
    [
        "mailgun://me@example.org/key/you@example.org",
        "brevo://key:me@example.org/you@example.org",
        "sendpulse://me@example.org/id/secret/you@example.org",
        "sendgrid://key:me@example.org/you@example.org",
    ],
)
def test_a_mail_service_never_gets_the_form_for_chats(url):
    page, text = destinations([url, url + "?format=text"])  # nothing is sent
    assert page.format == "html" and text.format != "chat"


def test_a_burst_is_measured_against_the_days_before(collection, load):
    load(*(report(f"d{day}", day) for day in range(10, 20)), *(report(f"b{n}") for n in range(6)))
    digest = make_digest(collection)
    assert [(burst.documents, burst.usual) for burst in digest.bursts] == [(6, 1)]
    assert sorted(entry.story.best.id for entry in digest.entries if entry.bursts) == [f"b{n}" for n in range(6)]


def test_the_hits_of_another_method_are_kept_and_new_documents_still_come(collection, load):
    load(report("a"), report("b"))
    run_stream(collection)
    other = next(scan_hits(collection, []))
    HitWriter(collection).write([other._replace(hit=other.hit._replace(method="retired"))])
    forget_checkpoint(collection)
    load(report("c"))
    digest = make_digest(collection)
    assert stories(digest) == ["a", "b", "c"] and digest.notes
    assert [hit.method for hit in read_hits(collection)] == ["retired", "salience", "salience"]


def test_a_failing_source_is_named_without_the_key_in_its_path(collection, load):
    load(report("a"))
    with Site() as site:
        add_sources(collection, site.feed(f"{SECRET}/feed.xml"))
        site.hooks[f"/{SECRET}/feed.xml"] = lambda request: Reply(status=404)
        poll_sources(collection)
    text = render(make_digest(collection), "text").body
    assert "Failing sources" in text and text.count(site.url) == 1 and "404" in text and SECRET not in text


def test_a_failing_destination_loses_nothing_and_shows_no_secret(collection, load, byname, mail, hook):
    title = "Mara Quill <@U1> @everyone [a](http://evil.example)\r\nBcc: x@example.org"
    load(report("a", title=title))
    hook.status = 500
    failed = byname("digest", "--json", status=1, BYNAME_SEND=f"{mail.url} {hook.url}")
    assert "HTTP 500" in failed.stderr
    assert SECRET not in failed.stdout + failed.stderr + str(LAST_DIGEST.all(collection))
    (message,) = mail.messages
    page = message.get_body(("html",)).get_content()
    assert "&lt;@U1&gt;" in page and "<@U1" not in page and not message["Bcc"]
    assert message["Subject"] == "Byname digest: 1 story on Mara Quill"
    hook.status = 200
    load(report("b", 30))
    assert [stories(each.digest) for each in send_digest(collection, [mail.url, hook.url], render)] == [
        ["b"],
        ["a", "b"],
    ]
    posted = hook.posts[0]["message"]
    assert "https://a.example/story" in posted and not re.search(r"@everyone|http://evil|<|\]\(", posted)
    changed = hook.url.replace(f":{SECRET}", ":another")
    assert not any(each.sent for each in send_digest(collection, [mail.url, changed], render))
    assert send_digest(collection, mail.url, render, send_empty=True)[0].sent
    assert (len(mail.messages), len(hook.posts)) == (3, 1)
    for mistake in (["--send", f"nothing://{SECRET}"], ["--send", mail.url, hook.url]):
        assert SECRET not in byname("digest", *mistake, status=1).stderr


def test_a_stop_before_the_receipts_repeats_the_digest(collection, load, hook, monkeypatch):
    load(report("a"))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Outbox, "give", lambda *given, **more: 1 / 0)
        send_digest(collection, hook.url, render)
    assert stories(send_digest(collection, hook.url, render)[0].digest) == ["a"]


def test_a_long_message_is_split_and_not_cut(hook):
    lines = [f"line-{number}" for number in range(5000)]
    destinations(hook.url + "?overflow=truncate")[0].send(Message("Subject", "\n".join(lines)))
    assert len(hook.posts) > 1 and " ".join(post["message"] for post in hook.posts).split() == lines


@pytest.fixture
def watch(collection, load, tmp_path):
    def once(*urls):
        alerts = Alerts(collection, urls, render)
        return [hit.id for hit in watch_stream(collection, tmp_path, once=True, sender=alerts)]

    return once


def alerted(hook):
    """The ids in each message since the last call."""
    posts, hook.posts = hook.posts, []
    return [sorted(set(re.findall(r"https://(\w+)\.example", post["message"]))) for post in posts]


def test_a_mended_url_takes_over_the_missed_hits_but_no_archive_and_each_story_goes_once(load, hook, watch):
    load(report("archive"))
    assert watch() == ["archive"]
    load(report("prize"), report("copy", 21, "prize"), report("boat"))
    hook.status, mended = 404, hook.url + "2"
    with pytest.raises(BynameError, match="3 wait"):
        watch(hook.url)
    hook.status = 200
    assert watch(mended) == []
    assert "archive" not in hook.posts[0]["message"]
    load(report("again", 22, "prize"))
    assert watch(mended) == ["again"]
    assert [post["title"] for post in hook.posts] == ["Byname alert: 2 stories on Mara Quill"]


def one_story(collection):
    run_stream(collection)
    HitWriter(collection).write([each._replace(hit=each.hit._replace(story="a")) for each in scan_hits(collection, [])])


def test_a_story_lists_every_report_and_gives_reasons_only_when_asked(collection, load, byname):
    column = report("column", url="https://column.example/opinion/quill", title="Why does Mara Quill matter?")
    load(column, *(report(id) for id in "abcdefg"))
    one_story(collection)
    digest = make_digest(collection)
    (entry,) = digest.entries
    reason = entry.story.best.reasons[0]
    for format in ("text", "html", "chat"):
        body = render(digest, format).body
        places = [body.index(f"https://{id}.example/") for id in [*"abcdefg", "column"]]
        assert max(places) == places[-1] and "Comment:" in body and "Not on the page" not in body
        assert reason not in body and reason in render(digest, format, reasons=True).body
    assert reason in " ".join(byname("digest", "--reasons").stdout.split())


def test_a_famous_name_does_not_crowd_out_another(collection, load):
    add_entities(collection, "Oskar Lind", title_only=True)
    lind = report("lind", title="Harbour reopens", body="The harbour reopened. Oskar Lind cut the ribbon, Lind said.")
    load(lind, *(report(f"s{number}x") for number in range(12)))
    judge_hit(collection, "lind", "Oskar Lind", "relevant")
    assert "lind" in stories(make_digest(collection, limit=10))


def test_a_story_that_began_before_the_first_week_is_told_once(collection, load):
    load(report("a", 1), report("b"))
    one_story(collection)
    digest = make_digest(collection)
    assert [len(entry.story.reports) for entry in digest.entries + digest.headlines] == [2]


WON = "Mara Quill won the Harbour Prize on Monday for her novel about lighthouse keepers, the jury announced in Orvane."
ILL = "Mara Quill, the novelist of lighthouse keepers, is in hospital in Orvane with pneumonia, her family announced."


@pytest.mark.parametrize(
    ("first", "later", "sent"),
    [
        (("wins Harbour Prize", WON), ("arrested after Harbour Prize", f"Mara Quill was arrested. {WON}"), True),
        (("in hospital with pneumonia", ILL), ("dies of pneumonia", ILL.replace(" is in", " died in")), True),
        (("wins Harbour Prize", ""), ("arrested after she wins Harbour Prize", ""), True),
        (("in hospital after long illness", ""), ("dies in hospital after long illness", ""), True),
        (("wins Harbour Prize", ""), ("wins the Harbour prize", ""), False),
        (("wins Harbour Prize", WON), ("takes top award", WON), False),
        (("wins Harbour Prize", WON), ("gets Harbour Prize", WON.replace("announced", "declared")), False),
    ],
)
def test_a_later_report_of_a_story_is_sent_if_it_adds_much(collection, load, hook, first, later, sent):
    alerts = Alerts(collection, hook.url, render)
    for id, (title, body) in (("a", first), ("b", later)):
        load(report(id, title=f"Mara Quill {title}", body=body))
        one_story(collection)
        judge_hit(collection, id, "Mara Quill", "central")
        assert alerts.send(list({each.origin for each in scan_hits(collection, [])})) == 0
    assert alerted(hook) == ([["a"], ["b"]] if sent else [["a"]])


def test_two_watches_with_different_destinations_each_send_everything(load, hook, watch):
    assert watch(hook.url) == watch(hook.url + "2") == []
    load(report("a"))
    assert [watch(hook.url), watch(hook.url + "2"), watch(hook.url)] == [["a"], [], []]
    assert alerted(hook) == [["a"], ["a"]]


def test_a_hit_that_was_printed_is_sent_once_an_edit_makes_it_central(load, hook, watch):
    aside = "Cocoa fell in Orvane and Tesmark. " * 20 + "Oskar Lind and Mara Quill were there."
    load(report("a", title="", body=aside))
    assert watch(hook.url) == ["a"] and not hook.posts
    load(report("a"))
    assert watch(hook.url) == watch(hook.url) == [] and alerted(hook) == [["a"]]


def test_the_queue_of_0_2_0_is_sent_and_nothing_else(collection, load, hook, watch):
    load(report("done"), report("waits"))
    watch()
    (to,), (_, hit) = destinations(hook.url), read_hits(collection)
    MISSED.write(collection, {f"{to.key} {hit.key}": {"id": hit.id, "entity": hit.entity}})
    assert list(WATCHED.all(collection)) == [""]
    assert watch(hook.url) == watch(hook.url) == []
    assert alerted(hook) == [["waits"]] and not MISSED.all(collection)


def test_a_first_digest_marks_no_earlier_story_that_it_only_counts(collection, load, hook, monkeypatch):
    monkeypatch.setattr("byname.scoring.reading.digests.EARLIER", 1)
    load(report("counted", 1), report("listed", 5), report("new"))
    first = make_digest(collection)
    assert first.left_out == {"Mara Quill": {"earlier": 2}}
    mark_delivered(collection, first)
    marks = collection.get("marks", [hit.key for hit in read_hits(collection)])
    assert sorted(mark["id"] for mark in marks.values()) == ["listed", "new"]
    load(report("counted", 1, title="Mara Quill, corrected"), report("late", 2))
    second = make_digest(collection)
    assert stories(second) == ["late"]
    mark_delivered(collection, second)
    assert make_digest(collection).empty
    assert stories(send_digest(collection, hook.url, render)[0].digest) == ["new"]


@given(st.lists(st.sampled_from([*"@<>[]()*_`!:/.\n", "here", "http", "com"])).map("".join))
def test_no_text_is_markup_in_a_chat(text):
    assert not re.search(r"@\w|[<>\[\]*_`\n]|://|\.com", chat_text(text))


EXPECTED = "Mara Quill is expected to resign as director of the Harbour Museum."
RESIGNED = "Mara Quill has resigned as director of the Harbour Museum."


def saying(id, day, sentence):
    """One more report of the same story, with this sentence at its end."""
    same = report(id, day, "museum", title="Mara Quill and the museum")
    return same | {"body": f"{same['body']} {'Rain fell again. ' * 12}{sentence}"}


def no_parser(*given):
    raise BynameError("Could not install the English parser.")


def test_a_change_heads_a_digest_once_for_each_status(collection, load, monkeypatch):
    load(saying("rumour", 20, EXPECTED))
    mark_delivered(collection, first := make_digest(collection))
    assert [(each["kind"], each["status"]) for each in digest_json(first)["changes"]] == [("departure", "expected")]
    load(saying("fact", 22, RESIGNED))
    second = make_digest(collection)
    for format in ("text", "html", "markdown"):
        body = render(second, format).body
        assert body.index(RESIGNED) < body.index(EXPECTED) < body.index("Mara Quill and the museum")
    mark_delivered(collection, second)
    load(saying("late", 21, "On Wednesday, Mara Quill resigned as director of the Harbour Museum."))
    assert make_digest(collection).changes == []
    monkeypatch.setattr(reading, "statements", no_parser)  # all is parsed by now
    dated = make_digest(collection, since="2012-03-01")
    assert ([each.status for each in dated.changes], dated.notes) == (["happened"], [])
    assert [each["status"] for each in timeline_json(timeline(collection, "Mara Quill"))["changes"]] == ["happened"]
    assert [each.kind for each in dossier(collection, "Mara Quill").changes] == ["departure"]


def test_readers_work_without_the_parser_and_say_so_once(collection, load, monkeypatch):
    monkeypatch.setattr(reading, "statements", no_parser)
    load(saying("fact", 22, RESIGNED))
    digest, told, shown = make_digest(collection), timeline(collection, "Mara Quill"), dossier(collection, "Mara Quill")
    assert len(digest.entries) == len(told.stories) == len(shown.stories) == 1
    for found in (digest, told, shown):
        assert found.notes == ["Changes may be missing. Could not install the English parser."]


@pytest.fixture
def messages(collection, load, hook, tmp_path):
    """Watches a folder once, after these reports have come, and gives the messages that were sent."""
    (folder := tmp_path / "watched").mkdir()

    def once(*arrived, sender=None):
        for each in arrived:
            (folder / f"{each['id']}.jsonl").write_text(json.dumps(each) + "\n")
        hook.posts.clear()
        list(watch_stream(collection, folder, once=True, sender=sender or Alerts(collection, hook.url, render)))
        return [post["message"] for post in hook.posts]

    return once


def test_a_watch_sends_a_change_once_for_each_status_though_its_story_was_sent(collection, messages, hook):
    assert len(messages(saying("first", 19, ""))) == 1
    (message,) = messages(saying("rumour", 20, EXPECTED))
    assert EXPECTED in message and "Mara Quill and the museum" not in message
    hook.status = 500
    with pytest.raises(BynameError, match="1 wait"):
        messages(saying("fact", 21, RESIGNED))
    judge_hit(collection, "fact", "Mara Quill", "relevant")
    hook.status = 200
    (message,) = messages()
    assert RESIGNED in message
    assert messages(saying("again", 22, RESIGNED)) == []


def test_without_the_parser_a_watch_sends_changes_later(collection, messages, hook, monkeypatch, caplog):
    sender = Alerts(collection, hook.url, render)
    with monkeypatch.context() as patch:
        patch.setattr(reading, "statements", no_parser)
        (message,) = messages(saying("fact", 21, RESIGNED), sender=sender)
        assert "Changes\n" not in message and messages(saying("again", 22, RESIGNED), sender=sender) == []
    assert caplog.text.count("Could not install") == 1
    (message,) = messages()
    assert "Departure" in message
