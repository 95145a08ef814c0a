"""Which heading or key of an export holds which part of a document."""

import re
from functools import lru_cache

from .tables import heading

# In order of preference. A "summary" is kept beside the body; "changed" is a time of last resort.
_NAMES = {
    "time": "time timestamp datetime published publishedat pubdate publisheddate publishdate publicationdate "
    "datepublished datepublish webpublicationdate datetimepub created createdat dategmt postdategmt createdutc date "
    "datum fecha seendate sqldate dateadded",
    "changed": "updated updatedat datemodified modified lastmodified datedownload crawled crawldate scrapedat",
    "zone": "timezone tz pubdatetz",
    "id": "id streamid docid documentid articleid guid",
    "title": "title headline subject webtitle headlines heading titel titre titulo título titolo",
    "body": "body text content fulltext articletext article maintext bodytext contenttext contenthtml contentencoded "
    "selftext story news message transcript html texte texto testo inhalt contenido contenu",
    "summary": "summary description abstract standfirst trailtext subtitle subheading subheadline lead leadparagraph "
    "snippet excerpt teaser dek",
    "source": "source publication publisher outlet sourcedomain sourceid sitename newspaper domain site origin feed",
    "url": "url link weburl canonicalurl permalink alternate externalurl",
    "author": "author authors byline creator dccreator writer",
}
_KNOWN = {name: (part, rank) for part, names in _NAMES.items() for rank, name in enumerate(names.split())}
_PREFIX = r"(?:article|story|news|post|page|doc|document|item|entry|tweet|web|full|main|short|clean|cleaned|raw|plain)"
_PATTERNS = {
    "time": rf"(?:{_PREFIX}|first)?(?:date|time|timestamp|pub|publish|published|publication|publishing|posted"
    r"|created|creation|release|released|issued|of|at|on|utc|gmt|iso)+",
    "title": rf"{_PREFIX}*(?:title|headline)(?:text|html)?",
    "body": rf"(?:{_PREFIX}|body|content|text|html)*(?:body|content|contents|text|html|article|story)(?:plain|raw)?",
    "summary": rf"(?:{_PREFIX}|meta)*(?:summary|description|desc|abstract|excerpt|snippet)(?:text|html)?",
    "source": rf"{_PREFIX}*source",
    "url": rf"{_PREFIX}+(?:url|link)",
    "author": rf"{_PREFIX}+authors?",
}
# Steps of a dotted key that only wrap a value, as in `fields.bodyText` or `title.rendered`.
_AROUND = {"fields", "attributes", "properties", "data", "row", "metadata", "meta", "embedded", "article", "document"}
_WITHIN = {"rendered", "main", "value", "original", "text", "content", "t"}
_WITHIN_PART = {"source": {"name", "title"}, "author": {"name"}, "url": {"href"}, "time": {"date"}, "id": {"oid"}}
_ASIDE = re.compile(
    r"image|img|photo|media|keyword|tag|categor|topic|entit|copyright|rights|licen|author|user|comment|repl|related|url"
)
_LAST = 1000

Columns = tuple[tuple[str, str], ...]  # pairs of a field and the heading that the user named for it


@lru_cache(maxsize=4096)
def part_of(key: str) -> tuple[str, int]:
    """The part that a heading or dotted key holds, and its rank among such keys. "other" may hold text; "" does not."""
    steps = [heading(step) for step in key.split(".")]
    if found := _named(heading(re.sub(r"\s*\((?:UTC|GMT)\)$", "", key))):
        return found[0], found[1] + 200 * (len(steps) > 1)  # `source.id` after `source.name`
    if len(steps) > 1 and (steps[0] in _AROUND or key.startswith("_source.")):
        part, rank = part_of(key.partition(".")[2])
        return part, rank + 100
    if len(steps) == 2 and (found := _named(steps[0])) and steps[1] in _WITHIN | _WITHIN_PART.get(found[0], set()):
        return found[0], found[1] + 100
    whole = "".join(steps)
    if whole.endswith(("sourcename", "authorname", "publishername")) and (found := _named(whole[:-4])):
        return found
    nested = len(steps) > 1 and _named(steps[0]) and _named(steps[0]) != _KNOWN["body"]
    return "" if nested or _ASIDE.search(whole) else "other", _LAST


def _named(name: str) -> tuple[str, int] | None:
    if name in _KNOWN:
        return _KNOWN[name]
    if re.fullmatch(r"(?:first)?(?:of|at|on|utc|gmt|iso|pub|release|publishing)", name):
        return None
    return next(((part, 50) for part, pattern in _PATTERNS.items() if re.fullmatch(pattern, name)), None)


@lru_cache(maxsize=256)
def keys_by_part(keys: tuple[str, ...], columns: Columns) -> dict[str, list[str]]:
    """For each part, the keys that may hold it, best first. A column that the user named has no rival."""
    named = {part: key for part, name in columns if (key := find_key(name, keys))}
    found: dict[str, list[str]] = {part: [] for part in (*_NAMES, "other", "")}
    for key in sorted(keys, key=lambda key: part_of(key)[1]):
        if key not in named.values():
            found[part_of(key)[0]].append(key)
    # A scraper keeps the whole page, with its menus, beside the article.
    found["body"] = [key for key in found["body"] if heading(key) not in ("html", "rawhtml")] or found["body"]
    if "body" in named:
        found["summary"] = found["other"] = []
    if "time" in named:
        found["changed"] = []
    found["clock"] = [key for key in keys if "time" in key.lower() and part_of(key)[0] == "time"]
    return found | {part: [key] for part, key in named.items()}


def find_key(name: str, keys: tuple[str, ...]) -> str | None:
    return name if name in keys else next((key for key in keys if heading(key) == heading(name)), None)
