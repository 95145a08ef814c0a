"""The article in a web page, without the menus, comments and other articles around it."""

import re
import unicodedata
import warnings
from contextlib import suppress
from copy import copy
from html import escape
from typing import Any, NamedTuple

from .. import limits
from ..errors import BynameError
from ..formats.authors import is_organisation
from ..formats.times import DAY, TimeError, parse_time
from .passages import is_links, shown_text, with_lost_passages
from .urls import canonical_url

# trafilatura imports this module for its own downloads, which are not used.
warnings.filterwarnings("ignore", module="urllib3.contrib.socks")

LEAST_CHARS = 80
STUB_CHARS = 700  # beside a demand to pay or consent, less than this is no whole article

_COOKIES = re.compile(
    r"\b(?:we|this (?:web)?site)(?: and our \w* ?partners)? uses? cookies"
    r"|\b(?:accept|reject) all cookies"
    r"|we value your privacy|your (?:cookie|privacy|consent) (?:settings|choices|preferences)"
    r"|wir (?:und unsere partner )?(?:verwenden|nutzen) cookies|nous utilisons des cookies"
    r"|(?:utilizamos|usamos) cookies|utilizziamo i cookie|wij gebruiken cookies",
    re.I,
)
_PAYMENT = re.compile(
    r"\b(?:subscribe|sign in|log in|register|create an? \w* ?account)\b[^.]{0,40} to (?:continue|keep|read|unlock)\b"
    r"|\bto (?:continue|keep) reading\b|already an? (?:subscriber|member)\?"
    r"|you(?:.ve| have) reached your \w* ?\w* ?limit"
    r"|this (?:article|story|content|post) is (?:\w+ ){0,2}(?:for|to) (?:\w+ )?(?:subscribers|members)"
    r"|(?:sie sind|bereits|schon) abonnent(?:in)?\?|um weiterzulesen|réservée? aux abonnés|déjà abonnée? ?\?"
    r"|para (?:seguir|continuar) (?:leyendo|lendo)|riservato agli abbonati",
    re.I,
)
_BROWSER = re.compile(
    r"(?:please|you need to) (?:enable|turn on) (?:javascript|js|cookies)|enable javascript and cookies"
    r"|javascript is (?:disabled|required)"
    r"|(?:verify|verifying|confirm) (?:that )?you(?: are|.re) (?:a )?(?:human|not a robot)"
    r"|checking your browser|disable (?:your|any) ad ?blocker",
    re.I,
)
_WALLS = {"paywall": _PAYMENT, "cookie wall": _COOKIES, "needs a browser": _BROWSER}
_POINTER = re.compile(
    r"\W*(?:related(?: stor(?:y|ies)| articles?| coverage| content)?|read (?:more|also|next)|(?:see|also) (?:also|read)"
    r"|more (?:stories|on this \w+)|most (?:read|popular)|recommended(?: for you)?|you (?:may|might) also like"
    r"|lesen sie auch|(?:à )?lire aussi)\s*(?:[:|»]|$)",
    re.I,
)
_COMMENT = re.compile(r"comments?[-_]+(?:text|author|info|list|item)\b")
_BLOCKS = ("p", "head", "item", "quote", "row", "list", "table", "div", "lb")  # as trafilatura names them
_PUBLISHED = (
    "//meta[@property='article:published_time' or @name='article:published_time']/@content",
    "//meta[@itemprop='datePublished' or @name='pubdate' or @name='parsely-pub-date' or @name='date']/@content",
    "//time[@itemprop='datePublished' or @pubdate]/@datetime",
    "//*[@itemprop='datePublished']/@content",
)
_BYLINE = re.compile(r"(?<!up)date|time|publish|posted|byline|meta", re.I)
_HOME = re.compile(r"(?:https?:)?//[^/]+/?|/(?:index\.\w+)?")
_SEPARATOR = re.compile(r" ?[|»] ?| (?:[-–—·•]+|::) ")


class Article(NamedTuple):
    title: str
    body: str
    author: str
    url: str
    time: int | None


class ArticleError(BynameError):
    """`reason` is a short phrase to count by. A `passing` error is worth another try, after `retry_after` seconds."""

    def __init__(self, reason: str, passing: bool = False, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.reason, self.passing, self.retry_after = reason, passing, retry_after


def is_html(content_type: str, content: bytes) -> bool:
    if content_type:
        return "html" in content_type.partition(";")[0].lower()
    return re.search(rb"(?i)<(?:!doctype\s+html|html|body)[\s>]", content[:4096]) is not None


def extract_article(content: bytes, url: str = "", content_type: str = "", stubs: bool = False) -> Article:
    """With `stubs`, the opening that a paywall leaves counts as the article."""
    from trafilatura import extract_metadata, load_html
    from w3lib.encoding import html_to_unicode

    try:
        tree: Any = load_html(html_to_unicode(content_type, content, url=url or None)[1])
        if tree is None:
            raise ArticleError("no article")
        if tree.xpath("count(//*)") > limits.PAGE_ELEMENTS:
            raise ArticleError("too large")
        claimed = tree.xpath("string(//link[@rel='canonical']/@href)") or tree.xpath(
            "string(//meta[@property='og:url']/@content)"
        )
        data = " ".join(tree.xpath("//script[@type='application/ld+json']/text()"))
        beside = tree.xpath("//article[.//h1]//aside//time[@itemprop='datePublished' or @pubdate]/@datetime")
        _drop_other_articles(tree)
        about = extract_metadata(tree, url or None, extensive=False)
        title = _headline(tree, about.title or "", about.sitename or "")
        time = _published(tree, data, url or claimed) or _byline_time(tree, title) or _first_time(beside)
        body = _body(tree, title, stubs, data)
        body = _with_standfirst(tree, about.description or "", title, body)
        return Article(
            title, body, _author(tree, about.author or "", data), canonical_url(url, claimed, title, body), time
        )
    except ArticleError:
        raise
    except Exception as error:  # the parsers fail in many ways, and one odd page must not end a load
        raise ArticleError("unreadable page") from error


def _headline(tree: Any, title: str, site: str) -> str:
    """trafilatura leaves the site's name where a section's is beside it, or where the page does not state it."""
    title = " ".join(title.split())
    parts = _SEPARATOR.split(" ".join(tree.xpath("string(//title)").split()))
    logos = (link for link in tree.xpath("//h1//a[@href] | //a[@href][.//h1]") if _HOME.fullmatch(link.get("href")))
    if title == site or title in map(shown_text, logos):  # the site's name was taken for the headline
        title = max((part for part in parts if part not in title), key=len, default=title)
    for node in tree.xpath("//h1 | //h2")[:20]:
        shown = " ".join(node.text_content().split())
        if len(shown) > len(title) / 2 and re.match(rf"{re.escape(shown)}(?: ?[|»] ?| [-–—·]+ )", title):
            return shown
    named = site and re.fullmatch(rf"(.{{15,}}?) (?:\||»|--) {re.escape(site)}\b.{{0,20}}", title, re.I)
    return named[1] if named else title


def _with_standfirst(tree: Any, description: str, title: str, body: str) -> str:
    """The opening is often set apart from the text, and lost. It is the paragraph that the description quotes."""
    opening = " ".join(description.split())[:60]
    if len(opening) < 60 or opening in body or opening in title:
        return body
    for node in tree.xpath(
        "(//h1)[1]/following::*[self::p or self::h2 or self::div[not(.//div or .//p)]][position() < 40]"
    ):
        if (text := " ".join(node.text_content().split())).startswith(opening) and len(text) < STUB_CHARS:
            return f"{text}\n\n{body}"
    return body


def _author(tree: Any, found: str, data: str) -> str:
    """trafilatura takes every author for a person: it cuts a name at "of" and parts it at "and"."""
    stated = " ".join(tree.xpath("string(//meta[@name='author']/@content)").split())
    linked = re.findall(r'"name"\s*:\s*"([^"\\]+)"', data) if found else []
    for name in (stated, *linked):
        if is_organisation(name) and name.casefold().startswith(found.split("; ")[0].casefold()):
            return name[: limits.NAME_CHARS]
    return found.replace("; ", ", ")[: limits.NAME_CHARS]


def _first_time(texts: list[str]) -> int | None:
    for text in texts:
        with suppress(TimeError):
            if (time := parse_time(text)) > DAY:
                return time
    return None


def _published(tree: Any, data: str, url: str) -> int | None:
    """trafilatura gives only the day, and takes any date that the page shows, even today's."""
    from htmldate import find_date

    stated = [text for path in _PUBLISHED for text in tree.xpath(path)[:1]]
    if time := _first_time([*stated[:1], *re.findall(r'"datePublished"\s*:\s*"([^"]+)"', data)[:1], *stated[1:]]):
        return time
    head = tree.makeelement("html")
    head.extend(map(copy, tree.xpath("//meta")))
    day = find_date(head, extensive_search=False, original_date=True, url=url or None)
    return parse_time(day) if day else None


def _byline_time(tree: Any, title: str) -> int | None:
    """The date that stands by the headline. One further off may be today's, or another article's."""
    from htmldate import find_date

    headings = [node for node in tree.iter("h1", "h2") if (text := shown_text(node)) and text in title]
    headline = max(headings, key=lambda node: len(shown_text(node)), default=None)
    if headline is None:
        return None
    above = headline.xpath("ancestor::article[1]/descendant::*[position() < 30]")
    below = headline.xpath("following::*[position() < 80]")
    near = [
        node for node in dict.fromkeys([*above, *below]) if node.tag == "time" or _BYLINE.search(node.get("class", ""))
    ]
    near = [node for node in near if not _is_listed(node)]
    near.sort(key=_is_update)
    if time := _first_time([node.get("datetime") or shown_text(node) for node in near if node.tag == "time"]):
        return time
    for node in near:
        if len(text := shown_text(node)) < 120 and re.search(r"\b(?:19|20)\d\d\b", text):
            line = f"<html><body><p class='date'>{escape(text)}</p></body></html>"
            if not re.search(r"\d/\d", text) and (day := find_date(line, original_date=True)):  # 01/02 is ambiguous
                return parse_time(day)
    return None


def _is_listed(node: Any) -> bool:
    """Whether it stands in a table of facts, a comment, or an entry that links to another article."""
    entry = "ancestor::*[self::li or self::article][1][not(.//h1)][.//a[string-length(normalize-space()) > 30]]"
    return node.xpath(f"boolean(ancestor::table[not(.//h1)] | ancestor::*[@id='comments'] | {entry})")


def _is_update(time: Any) -> bool:
    return re.search("updat|modif", f"{time.get('class')} {time.get('itemprop')} {time.text}", re.I) is not None


def _drop_other_articles(tree: Any) -> None:
    """trafilatura keeps links to other articles that stand within the article, and comments under some names."""
    for node in tree.xpath("//nav[not(.//h1 or .//article)] | //aside[not(.//h1)][.//a]"):
        node.drop_tree()
    for node in tree.xpath("//*[contains(@class, 'comment')][not(.//h1)]"):
        if _COMMENT.search(node.get("class")):
            node.drop_tree()
    for node in tree.xpath("//p | //h2 | //h3 | //h4 | //h5"):
        text = node.text_content().strip()
        if len(text) < 300 and (label := _POINTER.match(text)):
            if label.end() < len(text):
                if is_links(node, label.end()):
                    node.drop_tree()
                continue
            while (following := node.getnext()) is not None and is_links(following):
                following.drop_tree()
            node.drop_tree()


def _body(tree: Any, title: str, stubs: bool, data: str) -> str:
    paragraphs = _paragraphs(tree, fast=True)
    if sum(map(len, paragraphs)) < STUB_CHARS:  # the slower methods know more layouts
        paragraphs = _paragraphs(tree, fast=False)
    live = "LiveBlogPosting" in data or re.search(r"(?i)\blive(?:blog|ticker)?\b", title) is not None
    paragraphs = with_lost_passages(tree, paragraphs, live)
    paragraphs = paragraphs[1:] if paragraphs[:1] == [title] else paragraphs
    if sum(map(len, paragraphs)) < 4 * STUB_CHARS:
        walls = [reason for reason, words in _WALLS.items() if any(map(words.search, paragraphs))]
        rest = [each for each in paragraphs if not any(_WALLS[reason].search(each) for reason in walls)]
        if not walls and re.search(r'"isAccessibleForFree"\s*:\s*"?false', data, re.I):
            walls = ["paywall"]
        # The rest of a demand speaks to the reader, too.
        opening = [each for each in rest if not re.search(r"(?i)\b(?:your?|cookies|subscri\w+)\b", each)]
        if walls and sum(map(len, opening)) < STUB_CHARS:
            if not (stubs and walls[0] == "paywall" and opening):
                raise ArticleError(walls[0])
            return "\n\n".join(rest)
    if sum(map(len, paragraphs)) < LEAST_CHARS:
        raise ArticleError("no article")
    return "\n\n".join(paragraphs)


def _paragraphs(tree: Any, fast: bool) -> list[str]:
    from trafilatura import bare_extraction

    found: Any = bare_extraction(tree, fast=fast, include_comments=False)
    if found is None:
        return []
    for node in found.body.iter(*_BLOCKS, "cell"):
        gap = " " if node.tag == "cell" else "\u2029"
        node.text, node.tail = gap + (node.text or ""), gap + (node.tail or "")
    blocks = unicodedata.normalize("NFC", "".join(found.body.itertext())).split("\u2029")
    return [" ".join(words) for block in blocks if (words := block.split())]
