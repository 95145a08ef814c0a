"""Wikipedia citations. A title that holds wiki syntax stays text."""

import re
import time
from urllib.parse import quote, urlsplit

from ...indexer.formats.authors import author_names
from ...indexer.formats.times import iso
from ...indexer.records import Document
from ...scoring.stream.hits import Hit
from .hits import web_link
from .terminal import plain

# KBA's sources are kinds of document, and name no publication.
_GENERIC = ("", "news", "social", "linking", "weblog", "mainstream_news", "forum", "feed")
_SEPARATOR = re.compile(r"\s+(?:[-–—|>»·•/]+|::)\s+|:\s+")
# What feeds are called, whoever publishes them.
_FEED_WORDS = re.compile(
    r"\b(?:rss|atom|feeds?|latest|top|all|breaking|recent|news|stories|headlines|articles|posts|home(?:page)?"
    r"|front page|world|local|sports?|business|politics|and)\b",
    re.I,
)


def wiki_text(text: str) -> str:
    return re.sub(
        r"[|{}\[\]<>~]|&(?=[#\w]+;)|'(?=')|_(?=_)", lambda found: f"&#{ord(found[0])};", " ".join(plain(text).split())
    )


def _wiki_url(url: str) -> str:
    return quote(web_link(url), safe="%/:?#@!$&()*+,;=").replace("~~", "%7E%7E")


def publication(cited: Hit | Document) -> str:
    """Its name, or else its site's. A feed's title may add a section or a slogan to the name, or have no name."""
    site = urlsplit(_wiki_url(cited.url)).netloc.rpartition("@")[2].removeprefix("www.")
    if cited.source.lower() in _GENERIC:
        return site
    parts = [re.sub(r"(?i)(?: (?:rss|atom|feed))+$", "", part) for part in _SEPARATOR.split(cited.source)]
    names = [part for part in parts if _is_name(part)]
    return next((part for part in parts if _spells_site(part, site)), names[0] if names else site or cited.source)


def _spells_site(part: str, site: str) -> bool:
    """Whether the site is called after it. For Skerry Post, that may be skerrypost, skerry or sp."""
    words = re.findall(r"[^\W_]+", part.lower())
    bare = words[1:] if words[:1] == ["the"] else words
    forms = {"".join(words), "".join(bare), "".join(word[0] for word in bare)}
    if _is_name(part):
        forms.update(word for word in bare if not _FEED_WORDS.fullmatch(word))
    return not forms.isdisjoint(site.lower().replace("-", "").split(".")[:-1])


def _is_name(part: str) -> bool:
    """A slogan is long, or is written as a sentence."""
    words = part.split()
    lower = [word for word in words if word.islower() and len(word) > 3]
    return len(words) <= 6 and (len(words) < 3 or len(lower) < 2) and bool(re.search(r"\w", _FEED_WORDS.sub("", part)))


def cite_news(cited: Hit | Document) -> str:
    """Its access date is today, in UTC. The template takes one only with a URL."""
    url = _wiki_url(cited.url)
    names = author_names(cited.author)
    authors = {f"author{number}" if len(names) > 1 else "author": name for number, name in enumerate(names, 1)}
    fields = {
        "title": wiki_text(cited.title or (cited.snippet if isinstance(cited, Hit) else cited.body)[:80]),
        "url": url,
        **{field: wiki_text(name) for field, name in authors.items()},
        "work": wiki_text(publication(cited)),
        "date": iso(cited.time)[:10],
        "access-date": iso(int(time.time()))[:10] if url else "",
    }
    return "{{cite news" + "".join(f" |{name}={value}" for name, value in fields.items() if value) + "}}"
