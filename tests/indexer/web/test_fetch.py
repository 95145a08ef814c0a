"""The fetcher, against a loopback server."""

import asyncio
import gc
import gzip
import logging
import threading
import time
import tracemalloc
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import standins
from hypothesis import given, settings
from hypothesis import strategies as st

from byname.indexer import limits
from byname.indexer.errors import InputError
from byname.indexer.web.fetch import FetchError, fetch, shown_url

ANSWERS = {
    "/feed": (200, {"ETag": '"1"', "Content-Type": "text/xml; charset=KOI8-R"}, b"feed"),
    "/feed.gz": (200, {}, gzip.compress(b"feed")),
    "/moved": (301, {"Location": "/feed"}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/large": (200, {}, b"a" * 5000),
    "/bomb": (200, {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 5000)),
    "/twice": (200, {"Content-Encoding": "gzip, gzip"}, gzip.compress(gzip.compress(b"a"))),
    "/gone": (404, {}, b""),
}
TRICKLES = {"/slow-headers": b"HTTP/1.0 200 OK\r\nX: ", "/slow-body": b"HTTP/1.0 200 OK\r\n\r\n"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        if path in TRICKLES:
            with suppress(OSError):
                self.wfile.write(TRICKLES[path])
                for _ in range(200):
                    self.wfile.write(b"a")
                    time.sleep(0.05)
            return
        status, headers, body = (304, {}, b"") if self.headers["If-None-Match"] == '"1"' else ANSWERS[path]
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def host():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_fetch_follows_redirects_and_asks_conditionally(host):
    fetched = fetch(f"http://me:secret@{host}/moved")
    assert (fetched.content, fetched.url, fetched.charset) == (b"feed", f"http://{host}/feed", "koi8-r")
    assert fetch(fetched.url, fetched.etag) is None


def test_threads_and_event_loops_may_fetch(host):
    async def in_loop():
        return fetch(f"http://{host}/feed.gz").content

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: asyncio.run(in_loop()), range(8))) == {b"feed"}


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/loop", "redirects more than"),
        ("/large", "larger than"),
        ("/bomb", "larger than"),
        ("/twice", "compressed in a way"),
        ("/gone", "answered 404"),
        ("/slow-headers", "took over"),
        ("/slow-body", "took over"),
    ],
)
def test_a_refusal_names_its_cause_and_no_secret(host, monkeypatch, path, cause):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 1000)
    monkeypatch.setattr(limits, "FETCH_SECONDS", 0.5 if path in TRICKLES else 60)
    with pytest.raises(InputError, match=cause) as refusal:
        fetch(f"http://me:secret@{host}{path}?key=secret")
    assert "secret" not in str(refusal.value)


def test_what_is_no_web_page_is_refused_before_its_body():
    with standins.Server() as server:
        server.faults.append(standins.Reply(b"ID3 sound", headers={"content-type": "audio/mpeg"}, cut_at=0))
        with pytest.raises(FetchError) as refusal:
            fetch(server.url, html_only=True)
        assert (refusal.value.reason, refusal.value.passing) == ("not a web page", False)
        for headers in ({"content-type": "application/XHTML+xml"}, {}):
            server.faults.append(standins.Reply(b"<html>", headers=headers))
            assert fetch(server.url, html_only=True).content == b"<html>"


@pytest.mark.parametrize(
    ("encoding", "compress"),
    [
        ("gzip", gzip.compress),
        ("", gzip.compress),
        ("gzip", lambda content: gzip.compress(gzip.compress(content))),
        ("deflate", zlib.compress),
        ("deflate", lambda content: zlib.compress(content, wbits=-15)),
    ],
)
def test_an_answer_expands_whole_and_a_bomb_is_never_held(encoding, compress):
    text, size = str(list(range(50_000))).encode(), 16 * limits.MIB
    with standins.Server() as server:
        for content in (text, text, bytes(2 * size)):
            server.faults.append(standins.Reply(compress(content), headers={"content-encoding": encoding}))
        assert fetch(server.url, size=len(text)).content == text
        assert fetch(server.url, size=200_000, cut=True).content == text[:200_000]
        tracemalloc.start()
        try:
            with pytest.raises(FetchError, match="larger than 16 MiB"):
                fetch(server.url, size=size)
            assert tracemalloc.get_traced_memory()[1] < size / 2
        finally:
            tracemalloc.stop()


def test_an_error_keeps_nothing_of_the_page():
    page, errors = bytes(4 * limits.MIB), []
    with standins.Files() as server:
        fetch(server.put("first", "loads the libraries"))
        gc.disable()
        tracemalloc.start()
        try:
            for _ in range(4):
                server.faults.append(standins.Reply(page, cut_at=len(page) - 1))
                with pytest.raises(FetchError) as refusal:
                    fetch(server.url)
                errors.append(refusal.value)
            assert tracemalloc.get_traced_memory()[0] < len(page)
        finally:
            tracemalloc.stop()
            gc.enable()


def test_a_password_is_sent_also_after_a_redirect_and_is_in_no_log(caplog):
    caplog.set_level(logging.DEBUG)
    with standins.Files() as server:
        server.put("feed", "feed")
        server.faults.append(standins.Reply(status=302, headers={"location": "/feed"}))
        fetch(server.url.replace("//", "//me:hunter%2F2@"))
        assert [each.headers["authorization"] for each in server.requests] == ["Basic bWU6aHVudGVyLzI="] * 2
    assert "/feed" in caplog.text and "hunter" not in caplog.text


def test_a_password_that_is_taken_for_a_port_is_not_quoted(host):
    with pytest.raises(FetchError, match="write / as %2F") as refusal:
        fetch(f"http://me:hunter/2@{host}/feed")
    assert "hunter" not in str(refusal.value)


@settings(derandomize=True, max_examples=500)
@given(
    st.sampled_from(["https://", "feed:https://", "https:/", ""]),
    st.sampled_from(["me", "me.too", "me@a.example"]),
    st.text("Z7/?#@:", max_size=8),
    st.sampled_from(["", "/feed", "/@me/feed?key=Z", "/feed?to=a@b.example&key=Z"]),
)
def test_no_part_of_a_password_is_shown(scheme, user, password, rest):
    shown = shown_url(f"{scheme}{user}:{password}Z@host.example{rest}")
    assert "Z" not in shown and "7" not in shown


@pytest.mark.parametrize(
    "url",
    ["https://a.example/@me/feed", "https://a.example/a@b/feed", "http://hub:1200/user/@me", "http://[::1]:80/a@b"],
)
def test_an_at_sign_alone_hides_nothing(url):
    assert shown_url(url) == shown_url(f"{url}?to=me@a.example&key=1") == url
