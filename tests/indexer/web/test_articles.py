"""Manners and the address rule. Whatever the code does, a socket here connects only to a server of its own test."""

import socket
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from email.utils import formatdate

import httpx
import pytest
import trustme
from pages import STORY, page
from standins import Reply, Server

from byname.indexer import limits
from byname.indexer.web import addresses, hosts
from byname.indexer.web import fetch as fetching
from byname.indexer.web.articles import ArticleError, Articles
from byname.indexer.web.fetch import FetchError, fetch

PAGE = Reply(page(), 200, {"content-type": "text/html"})


class Site(Server):
    def __init__(self, replies, tls):
        super().__init__(tls)
        self.replies, self.port = replies, self._server.server_port

    def answer(self, request):
        return self.replies.get(request.path, Reply("", 404) if request.path == "/robots.txt" else PAGE)

    @property
    def paths(self):
        return [request.path for request in self.requests]


def to(url):
    return Reply("", 302, {"location": url})


@pytest.fixture
def lookups(monkeypatch):
    """The names that were looked up. Each stands for 127.0.0.1, and no name server is asked."""
    names, real = [], socket.getaddrinfo

    def resolve(host, port, *arguments, **options):
        try:
            return real(host, port, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)
        except socket.gaierror:
            names.append(host)
            return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return names


@pytest.fixture(autouse=True)
def site(monkeypatch, lookups):
    ports, strays, connect = set(), [], socket.socket.connect

    def fenced(self, address):
        if address[0] != "127.0.0.1" or address[1] not in ports:
            strays.append(address)
            raise ConnectionRefusedError
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", fenced)
    monkeypatch.setattr(socket.socket, "connect_ex", fenced)
    monkeypatch.setattr(addresses, "getproxies", dict)
    with ExitStack() as stack:

        def start(replies=(), tls=None):
            server = stack.enter_context(Site(dict(replies), tls))
            ports.add(server.port)
            return server

        yield start
    assert not strays


@pytest.fixture
def articles():
    with Articles(delay=0) as articles:
        yield articles


@pytest.fixture
def all_public(monkeypatch):
    monkeypatch.setattr(addresses, "is_public", lambda address: True)


def failure(articles, url, source):
    with pytest.raises(ArticleError) as error:
        articles.fetch(url, source)
    return error.value.reason, error.value.passing


def test_an_article_is_fetched_under_our_own_name(site, articles):
    news = site({"/short": to("/wall?utm_source=feed")})
    article = articles.fetch(f"{news.url}/short", news.url)
    assert (article.url, article.body) == (f"{news.url}/wall", "\n\n".join(STORY))
    assert news.paths == ["/robots.txt", "/short", "/wall"]
    assert all(request.headers["user-agent"].startswith("byname") for request in news.requests)


@pytest.mark.parametrize(
    ("reply", "wanted"),
    [
        (Reply("", 404), ("answered 404", False)),
        (Reply("", 500), ("answered 500", True)),
        (PAGE._replace(cut_at=100), ("no answer", True)),
        (Reply("%PDF", 200, {"content-type": "application/pdf"}), ("not a web page", False)),
        (PAGE._replace(body="a" * 10_001), ("too large", False)),
        (to("/a"), ("too many redirects", False)),
        (to("/"), ("leads to a home page", False)),
        (to("file:///a"), ("no web address", False)),
    ],
)
def test_failures(site, articles, monkeypatch, reply, wanted):
    monkeypatch.setattr(limits, "PAGE_BYTES", 10_000)
    news = site({"/a": reply})
    assert failure(articles, f"{news.url}/a", news.url) == wanted


@pytest.mark.parametrize("link", ["", "mailto:a@b.example", "http://", "http://[/a", "http://a.example:99999/a"])
def test_a_link_that_is_no_web_address(site, articles, link):
    assert failure(articles, link, site().url)[1] is False


def test_robots_txt_is_asked_once_and_holds_for_redirects(site, articles):
    rules = "\ufeffUser-agent: Byname\nDisallow: /a\nAllow: /a*open$\n\nUser-agent: *\nDisallow: /\n" + "#" * 600_000
    news = site({"/robots.txt": Reply(rules), "/b": to("/a")})
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: articles.fetch(f"{news.url}/a/open", news.url), range(4)))
    assert failure(articles, f"{news.url}/b", news.url) == ("forbidden by robots.txt", False)
    assert news.paths == ["/robots.txt", *["/a/open"] * 4, "/b"]


@pytest.mark.parametrize(
    ("group", "ours"),
    [("by", False), ("b", False), ("bynames", False), ("byname-news", False), ("byname/1.0", True), ("BYNAME", True)],
)
def test_a_group_of_robots_txt_is_ours_by_its_whole_product_token(site, articles, group, ours):
    news = site({"/robots.txt": Reply(f"User-agent: {group}\nDisallow: /a\n\nUser-agent: * # all\nDisallow: /b\n")})
    forbidden, allowed = "ab" if ours else "ba"
    assert failure(articles, f"{news.url}/{forbidden}", news.url) == ("forbidden by robots.txt", False)
    assert articles.fetch(f"{news.url}/{allowed}", news.url).body


def refresh(target, text="Redirecting"):
    markup = f"""<html><head><meta http-equiv="Refresh" content="0; URL='{target}'"></head><body>{text}</body></html>"""
    return PAGE._replace(body=markup)


def test_a_page_that_is_only_a_refresh_is_followed_like_a_redirect(site, articles):
    inner, whole = site(), page(head='<meta http-equiv="refresh" content="600; url=/other">')
    pages = {"/a": refresh("wall"), "/b": refresh("/closed"), "/c": refresh(f"{inner.url}/a"), "/d": refresh("/e")}
    pages |= {"/e": refresh("/d"), "/whole": PAGE._replace(body=whole)}
    news = site(pages | {"/robots.txt": Reply("User-agent: *\nDisallow: /closed")})
    assert articles.fetch(f"{news.url}/a", news.url).url == f"{news.url}/wall"
    for markup in ('<meta content="1;url=/wall" http-equiv="refresh">', "<meta http-equiv=refresh content='0; /wall'>"):
        news.replies["/a"] = PAGE._replace(body=f"<noscript>{markup}</noscript>")
        assert articles.fetch(f"{news.url}/a", news.url).url == f"{news.url}/wall"
    assert articles.fetch(f"{news.url}/whole", news.url).url == f"{news.url}/whole"
    reasons = [failure(articles, f"{news.url}/{path}", news.url)[0] for path in "bcd"]
    assert reasons == ["forbidden by robots.txt", "private address", "too many redirects"]
    assert not inner.requests


def test_redirects_within_a_host_share_one_turn(site, articles):
    news = site({"/robots.txt": Reply("User-agent: *\nCrawl-delay: 60"), "/a": to("/b"), "/b": refresh("/c")})
    assert articles.fetch(f"{news.url}/a", news.url).url == f"{news.url}/c"
    assert failure(articles, f"{news.url}/d", news.url) == ("waiting for its turn", True)


def test_an_unreachable_robots_txt_forbids_for_a_while(site, articles):
    news = site({"/robots.txt": Reply("", 500)})
    for _ in range(2):
        assert failure(articles, f"{news.url}/a", news.url) == ("robots.txt is unreachable", True)
    assert news.paths == ["/robots.txt"]


def test_crawl_delay_holds_up_only_its_own_host(site, articles):
    slow, other = site({"/robots.txt": Reply("User-agent: *\nCrawl-delay: 25")}), site()
    articles.fetch(f"{slow.url}/a", slow.url)
    with ThreadPoolExecutor(2) as pool, articles:
        second, third = (pool.submit(failure, articles, f"{slow.url}/{path}", slow.url) for path in "bc")
        while not (second.done() or third.done()):
            time.sleep(0.01)
        assert articles.fetch(f"{other.url}/a", other.url).body
    assert {second.result(), third.result()} == {("stopped", True), ("waiting for its turn", True)}
    assert slow.paths == ["/robots.txt", "/a"]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_pauses_the_host(site, articles, as_date):
    after = formatdate(time.time() + 900, usegmt=True) if as_date else "900"
    news = site({"/a": Reply("", 429, {"retry-after": after})})
    assert failure(articles, f"{news.url}/a", news.url) == ("answered 429", True)
    assert failure(articles, f"{news.url}/b", news.url) == ("the site asked for a pause", True)
    assert news.paths == ["/robots.txt", "/a"]
    with pytest.raises(FetchError) as error:
        fetch(f"{news.url}/a")
    assert (error.value.status, error.value.retry_after) == (429, pytest.approx(900, abs=60))


def test_the_oldest_host_is_forgotten(site, monkeypatch):
    monkeypatch.setattr(hosts, "HOSTS", 1)
    one, other = site(), site()
    with Articles(delay=0) as articles:
        for news in (one, other, one):
            articles.fetch(f"{news.url}/a", news.url)
    assert one.paths.count("/robots.txt") == 2


def test_which_addresses_are_public():
    """Arithmetic only: nothing is connected to."""
    private = "127.0.0.1 0.0.0.0 10.0.0.1 192.168.0.1 100.64.0.1 169.254.0.1 224.0.0.1 :: ::1 fe80::1%1 fc00::1 fec0::1"
    wrapped = "ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1:: 2001::1"
    assert not list(filter(addresses.is_public, f"{private} {wrapped}".split()))
    assert all(map(addresses.is_public, ["11.0.0.1", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::11.0.0.1"]))


@pytest.mark.parametrize("host", ["127.0.0.1", "inner.example", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
def test_no_link_or_redirect_leads_to_a_private_address(site, articles, host):
    inner = site()
    target = f"http://{host}:{inner.port}/a"
    news, ruled = site({"/a": to(target)}), site({"/robots.txt": to(target)})
    for link, source in (
        (target, news.url),
        (target, "feed.xml"),
        (f"{news.url}/a", news.url),
        (f"{ruled.url}/a",) * 2,
    ):
        assert failure(articles, link, source) == ("private address", False)
    with pytest.raises(FetchError, match="not public"):
        fetch(f"{news.url}/a")
    assert not inner.requests


def test_one_source_s_trust_is_not_another_s(site, articles):
    inner, news = site(), site()
    assert failure(articles, f"{inner.url}/a", news.url) == ("private address", False)
    assert articles.fetch(f"{inner.url}/a", inner.url).body
    assert failure(articles, f"{inner.url}/b", news.url) == ("private address", False)
    assert inner.paths == ["/robots.txt", "/a"]


def test_the_checked_address_is_used_and_credentials_stay(site, lookups, all_public):
    other = site()
    news = site({"/feed": to(f"http://other.example:{other.port}/a")})
    assert fetch(news.url.replace("//", "//me:secret@") + "/feed").url == f"http://other.example:{other.port}/a"
    assert lookups == ["other.example"]
    assert "authorization" in news.requests[0].headers
    assert "authorization" not in other.requests[0].headers
    assert other.requests[0].headers["host"] == f"other.example:{other.port}"


def test_a_proxy_is_given_only_checked_addresses(site, monkeypatch):
    proxy, inner = site(), site()
    monkeypatch.setattr(addresses, "getproxies", lambda: {"http": proxy.url})
    monkeypatch.setattr(addresses, "proxy_bypass", lambda host: False)
    link = f"http://inner.example:{inner.port}/a"
    with pytest.raises(FetchError, match="not public"):
        fetch(link, source="")
    fetch(link)
    monkeypatch.setattr(addresses, "is_public", lambda address: True)
    fetch(link, source="")
    assert [request.target for request in proxy.requests] == [link, f"{inner.url}/a"]


@pytest.mark.parametrize("proxied", [False, True])
def test_a_certificate_goes_by_the_name_and_not_the_address(site, all_public, monkeypatch, proxied):
    authority, served, trusted = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("news.example").configure_cert(served)
    authority.configure_trust(trusted)
    monkeypatch.setattr(fetching, "_certificates", lambda: trusted)
    news, tunnels = site(tls=None if proxied else served), []

    def end_tunnel_here(handler):
        tunnels.append(handler.path)
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        with suppress(OSError), served.wrap_socket(handler.connection, server_side=True) as inner:
            type(handler)(inner, handler.client_address, handler.server)
        handler.close_connection = True

    if proxied:
        monkeypatch.setattr(news._server.RequestHandlerClass, "do_CONNECT", end_tunnel_here, raising=False)
        monkeypatch.setattr(addresses, "getproxies", lambda: {"https": news.url})
        monkeypatch.setattr(addresses, "proxy_bypass", lambda host: False)
    assert fetch(f"https://news.example:{news.port}/a", source="").content == page().encode()
    with pytest.raises(FetchError, match="CERTIFICATE_VERIFY_FAILED"):
        fetch(f"https://other.example:{news.port}/a", source="")
    assert tunnels == [f"127.0.0.1:{news.port}"] * 2 * proxied


def test_threads_share_one_set_of_certificates(site, monkeypatch):
    news, made, create = site(), [], httpx.create_ssl_context
    monkeypatch.setattr(httpx, "create_ssl_context", lambda: made.append(1) or create())
    fetching._certificates.cache_clear()
    with ThreadPoolExecutor(5) as pool:
        assert all(pool.map(fetch, [f"{news.url}/a"] * 5))
    assert len(made) == 1
