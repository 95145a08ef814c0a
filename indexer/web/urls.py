"""The one address of an article. Two addresses for one cost a repeat, but one address for two loses an article."""

import re
import unicodedata
from contextlib import suppress
from urllib.parse import SplitResult, parse_qsl, unquote, urljoin, urlsplit, urlunsplit

from .fetch import is_url, without_password

_TRACKING = re.compile(
    r"(?:(?:utm|mc|pk|mtm|at|ns|wt|hsa)[_.][\w.]+|(?:fb|g|d|ms|y|tw|tt)clid|[gw]braid|_ga|_gl|_hsenc|_hsmi|igshid|mkt_tok"
    r"|cmp|cmpid|icid|ncid|ocid|smid|smtyp|xtor|ito|guccounter|guce_\w+|jsessionid|phpsessid)(?:=.*)?"
    r"|(?:ref|src|source|from|via|mod|partner|emc|feed\w*|cid|traffic_source)=(?:rss|feed|atom|twitter|facebook).*|rss|",
    re.I,
)
_EDITION = re.compile(r"^(?:www|m|mobile|amp)\.")
_ID_PARAMETER = re.compile(r"(?:^|&)(?:\w*id|p|n|no|story|article|item|slug|title)=", re.I)
_ID = re.compile(r"\d{5}|(?:[a-z]+\d+){2}", re.I)
_SLUG = re.compile(r"(?=.*[-\d])[^.]+(?:\.html)?")  # and not the name of a script
_DATED = re.compile(r"/(?:19|20)\d\d/(?:\d\d?|[a-z]{3})/(?:\d\d?/)?(?!index\.)[^/]*[^\W\d]")
_DESTINATION = re.compile(r"u|q|r|to|link|target|dest(?:ination)?|(?:redirect|target|dest)?_?(?:ur[li])?", re.I)
_FORWARDER = re.compile(r"(?:url|\w*click|redir\w*|out|away|go(?:to)?|link|track|[lr])(?:\.\w+)?", re.I)


def unwrapped(url: str, title: str = "") -> str:
    """The address that a forwarding link holds in its query, or else the link.

    An article's own address may hold another, too. So the link's path must be a forwarder's, or else the address within
    must spell the headline while the link names no article.
    """
    if "?" not in url or url.lower().count("http") > 10:  # nothing is wrapped so often
        return url
    with suppress(ValueError):
        parts = urlsplit(url)
        for name, inner in parse_qsl(parts.query):
            if _DESTINATION.fullmatch(name) and is_url(inner) and urlsplit(inner).hostname:
                last = "".join(_segments(parts)[-1:])
                names_article = _has_id(parts) or _SLUG.fullmatch(last)
                if _FORWARDER.fullmatch(last) or (not names_article and _spells(urlsplit(inner), title)):
                    # A "+" in the address is no blank.
                    return unwrapped(inner.replace(" ", "+"), title)
    return url


def clean_url(url: str) -> str:
    """Without a forwarder, a password, tracking parameters, or a place in the page."""
    parts = urlsplit(without_password(unwrapped(url.strip())))
    query = "&".join(pair for pair in parts.query.split("&") if not _TRACKING.fullmatch(pair))
    host = parts.netloc.lower().removesuffix(":443" if parts.scheme == "https" else ":80")
    route = parts.fragment if parts.fragment.startswith(("!", "/")) else ""
    return urlunsplit((parts.scheme, host, parts.path or "/", query, route))


def is_home(url: str) -> bool:
    parts = urlsplit(clean_url(url))
    front = re.fullmatch(r"(?:/[a-z]{2}(?:-[a-z]{2})?)?/*(?:(?:index|home|default)(?:\.\w+)?/?)?", parts.path, re.I)
    return bool(front) and not parts.query and not parts.fragment


def canonical_url(url: str, claimed: str, title: str, body: str = "") -> str:
    """The address that a page claims, if that is on its site and stands for its article. Otherwise `url`, if any."""
    own = url and clean_url(url)
    with suppress(ValueError):
        if claimed and is_url(other := clean_url(urljoin(own, claimed.strip()))) and not is_home(other):
            parts = urlsplit(other)
            if _same_article(urlsplit(own), parts, title) if own else _is_article(parts, title, body):
                return other
    return own


def _is_article(parts: SplitResult, title: str, body: str) -> bool:
    """Whether an address is one article's, and not a section's. Its words may be those of an earlier headline."""
    if _ID.search(parts.path) or _keys(parts) or _DATED.search(parts.path) or _spells(parts, title, 0.3):
        return True
    slug = _slug(parts)
    return (len(slug) >= 4 and _spells(parts, body, 0.5)) or (bool(slug) and slug == _words(title))


def _same_article(own: SplitResult, other: SplitResult, title: str) -> bool:
    if _EDITION.sub("", own.netloc) != _EDITION.sub("", other.netloc):
        return False
    ours, theirs = _segments(own), _segments(other)
    if ours == theirs and own.query == other.query:
        return True
    if other.query:  # the article's key is in the query
        return ours == theirs and bool(_ID_PARAMETER.search(other.query)) and _keys(own) == _keys(other)
    if ours == theirs:
        return not _keys(own) and bool(_SLUG.fullmatch(theirs[-1] if theirs else ""))
    if ours[: len(theirs)] == theirs:  # its section
        return False
    return _spells(other, title) or (ours[-1:] == theirs[-1:] and _has_id(other) and not _keys(own))


def _segments(parts: SplitResult) -> list[str]:
    return [re.sub(r"\.amp\b", "", segment) for segment in unquote(parts.path).split("/") if segment not in ("", "amp")]


def _keys(parts: SplitResult) -> set[str]:
    return {pair for pair in parts.query.split("&") if _ID_PARAMETER.match(pair)}


def _has_id(parts: SplitResult) -> bool:
    return bool(_keys(parts) or _ID.search("".join(_segments(parts)[-1:])))


def _spells(parts: SplitResult, title: str, share: float = 0.6) -> bool:
    """Whether the path ends in words of the headline."""
    slug = _slug(parts)
    shared = slug & _words(title)
    return len(shared) >= 2 and len(shared) > share * len(slug)


def _slug(parts: SplitResult) -> set[str]:
    return _words("".join([each for each in _segments(parts) if not each.startswith("index.")][-1:])) - {"html"}


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", re.sub("['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))))
