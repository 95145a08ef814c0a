"""HTML as plain text, and the feeds that a page names."""

import re
from contextlib import suppress
from html import unescape
from html.entities import html5
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from ..web.fetch import is_url

_BLOCKS = (
    "address,article,aside,blockquote,caption,center,dd,details,dialog,dir,div,dl,dt,fieldset,figcaption,figure,footer,"
    "form,h1,h2,h3,h4,h5,h6,header,hgroup,hr,legend,li,main,menu,nav,ol,option,p,pre,search,section,summary,table,tr,ul"
)
_BOXES = "audio,button,cite,img,input,label,object,select,textarea,time,video"  # on the line, but no part of a word
_UNSEEN = ["script", "style", "template", "noscript", "iframe", "svg", "rt", "rp", "rtc"]  # the last are ruby readings
# A lone <P>, or <BR> after a blank, is a ticker symbol. The pattern opens with a plain "<", which is found quickly.
_TAG = re.compile(
    r"""<(?:/[a-z][a-z\d:-]{0,20}>|(?:(?-i:br|hr|p|li)|(?<!\s<)br) ?/?>|[a-z][a-z\d]{0,9}\s+[a-z-]{1,30}=["'\w])""",
    re.I,
)
_BREAK = re.compile(r"<(?:p|br|div)\b", re.I)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w{2,32};)")
_FEED_TYPE = re.compile(r"\s*application/(?:(?:rss|atom|rdf)\+xml|feed\+json)", re.I)
_FEED_LABEL = re.compile(r"\bRSS\b|^\s*(?:atom|feed|atom feed|json feed)\s*$", re.I)
_FEED_PATH = re.compile(r"[/.=](?:feed|rss2?|atom)(?:\.xml|\.json|\.php)?/?(?:$|[?&])|(?<!sitemap)\.xml$", re.I)


def feed_links(html: str | bytes, base_url: str) -> list[str]:
    """The addresses of the feeds that a page declares, and then of its links that look like feeds.

    Feeds of comments come last.
    """
    tree, links = LexborHTMLParser(html), {}
    base = tree.css_first("base[href]")
    base_href = (base.attributes["href"] or "") if base else ""
    for node in tree.css("link[href][rel~=alternate i], link[href][rel~=feed i]") + tree.css("a[href]"):
        href, kind, title = ((node.attributes.get(name) or "").strip() for name in ("href", "type", "title"))
        label = f"{title} {node.text()}"
        with suppress(ValueError):
            url = urljoin(urljoin(base_url, base_href), href)
            # A link to another site's feed may be a recommendation, so there only its label counts.
            on_the_site = urlsplit(url).hostname == urlsplit(base_url).hostname
            looks_so = _FEED_LABEL.search(label) or (on_the_site and _FEED_PATH.search(url))
            if href.partition("#")[0] and is_url(url) and (_FEED_TYPE.match(kind) or (node.tag == "a" and looks_so)):
                links.setdefault(url, bool(re.search(r"\bcomments\b", f"{href} {label}", re.I)))
    return sorted(links, key=links.__getitem__)


def html_text(markup: str) -> str:
    """The words that a browser would show, with an empty line between blocks."""
    if "<" not in markup and "&" not in markup:
        return " ".join(markup.split())
    tree = LexborHTMLParser(re.sub(r"(?i)<(?=t[dhr][\s>])", " <", markup))  # outside a table, these tags are dropped
    tree.strip_tags(_UNSEEN)
    for selector, gap in ((_BLOCKS, "\u2029"), (_BOXES, " ")):
        for node in tree.css(selector):
            node.insert_before(gap)
            node.insert_after(gap)
    for node in tree.css("br"):
        node.insert_after("\u2028")
    for node in tree.css("sup"):
        if node.text(deep=False).strip("[]").isdigit() or (node.child and node.child.tag == "a"):  # a footnote
            node.insert_before(" ")
    paragraphs = re.split(r"\u2029|\u2028\s*\u2028", tree.text() or "")
    return "\n\n".join(filter(None, (" ".join(paragraph.split()) for paragraph in paragraphs)))


def plain_text(text: str, is_html: bool = False) -> str:
    """Text from a field that may hold HTML, or HTML that was escaped once too often. Plain text stays as it is."""
    if not (is_html or "<" in text or "&" in text):
        return text.strip()
    if not _has_tags(text):
        text = _unescaped(html_text(text) if is_html else text)
        if not _has_tags(text):
            return text.strip()
    if not _BREAK.search(text):  # blogs store paragraphs as empty lines, beside inline tags
        text = re.sub(r"\n[ \t\r]*\n", "<p>", text)
    return _unescaped(html_text(text))


def _has_tags(text: str) -> bool:
    return "<" in text and _TAG.search(text) is not None


def _unescaped(text: str) -> str:
    """Only whole entities: `R&D` and `?a=1&copy=2` hold none."""
    return (
        text
        if "&" not in text
        else _ENTITY.sub(
            lambda found: unescape(f"&{found[1]}") if found[1][0] == "#" else html5.get(found[1], found[0]), text
        )
    )
