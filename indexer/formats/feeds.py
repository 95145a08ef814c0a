"""RSS and Atom feeds."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from .. import limits
from ..errors import InputError
from ..records import Document, Skipped
from ..web.fetch import Fetched, is_url
from ..web.urls import unwrapped
from .authors import without_address
from .html import plain_text
from .ids import feed_item_id
from .items import Warnings, absolute, feed_time, joined
from .options import DEFAULTS, ReadOptions
from .times import FileDates

# Perhaps after a server's notice, but not in a table's cell.
FEED_START = re.compile(
    rb"""(?:\A\s*|(?<![",;|\t]))(?=<(?:\?xml\s+version|rss\s+(?:version|xmlns)|(?:feed|rdf:RDF)\s+xmlns))"""
)
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16le", codecs.BOM_UTF16_BE: "utf-16be"}
# feedparser lets a picture's title, link and caption take the place of the item's own.
_IMAGE = re.compile(rb"<image(?:\s[^<>]*)?(?<!/)>(?>(?:[^<]++|<(?!/?(?:image|item|entry)\b))*)</image>")
# feedparser knows only short endings of mail addresses, and leaves the rest in the name. So it is shown none.
_AUTHOR = re.compile(rb"(<(?:author|dc:creator)>(?:\s*<!\[CDATA\[)?)([^<]*)")
_AT = "\ue000"
_SIDE_TEXT = re.compile(
    rb"<(/?)(?:media:(?:description|text)|itunes:(?:summary|subtitle)|dc:description)(?:\s[^<>]*?)?(/?)>"
)


def read_feed(
    name: str, content: bytes, options: ReadOptions = DEFAULTS, fetched: Fetched | None = None
) -> Iterator[Document | Skipped]:
    feed, warn = _parse(content, fetched), Warnings(name)
    if not feed.get("version"):
        mend = "Give the feed's own address, not that of a web page. A saved article's name must end in .html."
        raise InputError(name, f"is not an RSS or Atom feed. {mend}")
    trouble = feed.get("bozo_exception")
    closed = re.search(rb"</(\w+:)?(rss|feed|RDF)\s*>", content[-4096:].replace(b"\0", b""))
    cut_off = "SAX" in type(trouble).__name__ and not closed
    source = _words(feed.feed.get("title_detail")) or urlsplit(name).hostname or "feed"
    home = feed.feed.get("link", "")
    own = [link.get("href", "") for link in feed.feed.get("links", []) if link.get("rel") == "self"]
    dates = FileDates(lambda: (date for entry in feed.entries for date in _dates(entry)), options.day_first)
    for entry in feed.entries[:-1] if cut_off else feed.entries:
        title = " ".join(_words(entry.get("title_detail")).split())
        texts = sorted(map(_words, entry.get("content", [])), key=len, reverse=True)
        body = joined([_words(entry.get("summary_detail")), *texts])
        if not (title or body or entry.get("id") or entry.get("link")):
            yield Skipped("no title and no body")
            continue
        guid, link = entry.get("id", ""), entry.get("link", "")
        if link == guid and not is_url(link) and not any(each.get("href") == link for each in entry.get("links", [])):
            link = ""  # feedparser takes any id for a link
        link = absolute(link, fetched.url if fetched else "", *own, home)
        # The id is made of the item as the feed writes it, so it stays the same however the item is tidied.
        id = feed_item_id(guid, link, home, source, title, body)
        url = unwrapped(link, title)
        outlet = _outlet(entry)
        if outlet:
            title = re.sub(rf"(?<=\S) [-–—|] {re.escape(outlet)}$", "", title)
        elif url != link:
            outlet = (urlsplit(url).hostname or "").removeprefix("www.")
        author = _author(entry) or _author(entry.get("source") or {})
        if not author and feed.version.startswith("atom"):  # RFC 4287, 4.2.1
            author = _author(feed.feed)
        yield Document(id, feed_time(_dates(entry), dates, warn), title, body, outlet or source, url, author)
    if cut_off:
        raise InputError(name, "is cut off. Fetch it again.")
    if feed.misread:
        cause = f"is not all {feed.misread}, and was read as {feed.encoding or 'UTF-8'}, so names may be garbled"
        raise InputError(name, f"{cause}. Mend its stray bytes, or the encoding that it declares.")


def _parse(content: bytes, fetched: Fetched | None) -> Any:
    import feedparser
    from feedparser.encodings import convert_to_utf8

    # A byte-order mark outranks the server (RFC 7303).
    charset = _MARKS.get(content[:3]) or _MARKS.get(content[:2]) or (fetched and fetched.charset)
    # As application/xml, or feedparser would hold text/xml to be ASCII.
    headers = {"content-type": f"application/xml; charset={charset}" if charset else "application/xml"}
    if start := FEED_START.search(content[:4096]):  # a declaration counts only at the very start
        content = content if b"<!ENTITY" in content[: start.end()] else content[start.end() :]
    # Decoded in a step of its own, since a later fault in the XML would hide one in the encoding.
    decoding: dict[str, Any] = {}
    content = convert_to_utf8(headers, content, decoding)
    content = _IMAGE.sub(b"", content)
    content = _AUTHOR.sub(lambda found: found[1] + found[2].replace(b"@", _AT.encode()), content)
    content = _SIDE_TEXT.sub(lambda tag: b"</content>" if tag[1] else b'<content type="html"%b>' % tag[2], content)
    # A stream, because feedparser would take bytes for the name of a file to open. It gets no base URL, because it
    # would resolve guids too, and those are ids.
    feed: Any = feedparser.parse(io.BytesIO(content), sanitize_html=False, resolve_relative_uris=False)
    declared = re.search(r"declared as (\S+),|I tried (\S+),", str(decoding.get("bozo_exception", "")))
    feed["encoding"] = decoding["encoding"]
    feed["misread"] = declared and decoding["encoding"] != "utf-8" and (declared[1] or declared[2])
    return feed


def _words(detail: Any) -> str:
    return plain_text(detail["value"], "html" in detail.get("type", "")) if detail else ""


def _dates(entry: Any) -> list[str]:
    # feedparser's own `get` warns about `updated`. An element that it doesn't know may be a dict of attributes.
    dates = (dict.get(entry, field) for field in ("published", "created", "updated", "date", "publishdate"))
    return [date for date in dates if date and isinstance(date, str)]


def _outlet(entry: Any) -> str:
    """Who published an item that a search or an aggregator passes on. Bing has an element of its own."""
    for name in (entry.get("news_source"), (entry.get("source") or {}).get("title")):
        if isinstance(name, str) and name.strip():
            return " ".join(plain_text(name).split())[: limits.NAME_CHARS]
    return ""


def _author(entry: Any) -> str:
    written = (author.get("name", "").replace(_AT, "@") for author in entry.get("authors", []))
    names = (plain_text(without_address(name)) for name in written)
    return ", ".join(dict.fromkeys(filter(None, names)))[: limits.NAME_CHARS]
