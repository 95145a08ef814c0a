"""Adding, listing, removing and exporting the sources that `stream watch` follows."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, field
from functools import partial
from urllib.parse import urlsplit

from .. import limits
from ..engine.client import Json
from ..errors import BynameError, InputError
from ..formats.files import PathLike
from ..formats.times import DAY, HOUR, WEEK, iso
from ..records import Skipped
from ..store.collection import Collection
from ..web.fetch import ENCODE_PASSWORD, Fetched, fetch, has_unclear_password, is_url, shown_url
from ..web.keys import public_address
from ..web.lanes import Lanes, host_of
from .opml import Outline, is_opml, opml_text, read_opml
from .subscriptions import (
    HEALTH,
    NAME,
    SOURCES,
    TEASERS,
    Health,
    Kind,
    Subscription,
    changing_sources,
    read_health,
    subscriptions,
    waiting_teasers,
)

EVERY: dict[Kind, int] = {"feed": 15 * 60, "search": HOUR, "folder": 60, "file": 60}
FEED_LINKS = 8  # of a page, that are tried
_UNITS = {"w": WEEK, "d": DAY, "h": HOUR, "m": 60, "s": 1}
_BARE_ADDRESS = re.compile(r"(?:[a-z\d-]+\.)+[a-z]{2,}/\S*|www(?:\.[a-z\d-]+){2,}|[a-z\d.-]+\.(?:com|org|net)", re.I)

log = logging.getLogger("byname")


@dataclass(frozen=True)
class Source:
    id: str
    location: str  # without a password or a query
    title: str
    kind: Kind
    every: float  # seconds
    full_text: bool
    health: Health

    def as_json(self) -> Json:
        record = asdict(self)
        for name in ("last_poll", "last_success", "last_new_item", "next_poll"):
            record["health"][name] = record["health"][name] and iso(record["health"][name])
        return record


@dataclass
class SourcesReport:
    added: list[Source] = field(default_factory=list)  # also those that were stored before
    faults: list[str] = field(default_factory=list)


def add_sources(
    collection: Collection,
    locations: PathLike | Iterable[PathLike],
    every: str | float | None = None,
    full_text: bool | None = None,
) -> SourcesReport:
    """Store feeds, folders, files, the feeds of OPML files, the feed that a site names, and URLs with `{name}`.

    `every` is seconds, or text like "15m". A source that is added again keeps the settings that are not given.
    A location that fails is named in the report; the rest are still stored.
    """
    locations = [locations] if isinstance(locations, str | os.PathLike) else locations
    pause, report = None if every is None else parse_every(every), SourcesReport()
    with closing(Lanes()) as lanes:
        given = (os.fspath(each) for each in locations)
        looks = [lanes.add(host_of(each), partial(_look_at, each)) for each in given]
        found = [each for look in looks for each in look.result()]
    report.faults = [each for each in found if isinstance(each, str)]
    new = {each.id: each for each in found if not isinstance(each, str)}
    if not new:
        return report
    with changing_sources(collection):
        before, health = subscriptions(collection), read_health(collection, list(new))
        for id, each in new.items():
            chosen = pause or each.every or (before[id].every if id in before else EVERY[each.kind])
            title = " ".join(each.title.split())[: limits.NAME_CHARS]
            whole = (id not in before or before[id].full_text) if full_text is None else full_text
            new[id] = each._replace(title=title, every=chosen, full_text=whole and each.full_text)
            health[id].next_poll = None
        HEALTH.write(collection, health)
        SOURCES.write(collection, new)
    report.added = [_shown(each, health[id]) for id, each in new.items()]
    return report


def list_sources(collection: Collection) -> list[Source]:
    """In order of title."""
    stored = subscriptions(collection)
    sources = (_shown(stored[id], health) for id, health in read_health(collection, list(stored)).items())
    return sorted(sources, key=lambda each: (each.title.casefold(), each.id))


def remove_sources(collection: Collection, names: str | Iterable[str]) -> list[Source]:
    """Stop following sources, each named by its id, location or title. Their documents and hits stay."""
    with changing_sources(collection):
        stored = subscriptions(collection)
        ids = [_named(stored, name) for name in ([names] if isinstance(names, str) else names)]
        removed = [_shown(stored[id], health) for id, health in read_health(collection, ids).items()]
        SOURCES.write(collection, dict.fromkeys(ids))
        HEALTH.write(collection, dict.fromkeys(ids))
        waiting = waiting_teasers(collection).items()
        TEASERS.write(collection, {key: None for key, teaser in waiting if teaser.source in ids})
    return removed


def export_sources(collection: Collection, with_secrets: bool = False) -> str:
    """The feeds and searches as OPML. Passwords and keys are left out, with a warning, unless `with_secrets`."""
    stored = sorted(subscriptions(collection).values(), key=lambda each: (each.title.casefold(), each.id))
    if local := sum(not each.on_the_web for each in stored):
        log.warning("OPML holds only web addresses. Folders and files left out: %d.", local)
    outlines = [_outline(each, with_secrets) for each in stored if each.on_the_web]
    if any(each.description for each in outlines):
        log.warning("Those feeds may not work when imported. `sources export --with-secrets` writes whole addresses.")
    return opml_text(f"Byname: {collection.name}", outlines)


def _outline(source: Subscription, with_secrets: bool) -> Outline:
    outline = Outline(source.location, source.title, every_text(source.every), source.full_text)
    if with_secrets:
        return outline
    public, outline = public_address(source.location), outline._replace(title=_shown_title(source.title))
    if not public.left_out:
        return outline
    description = f"Left out: {', '.join(public.left_out)}."
    log.warning("%s: %s", shown_url(public.url), description)
    return outline._replace(url=public.url, description=description)


def parse_every(every: str | float) -> float:
    found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([smhdw])", every.strip().lower()) if isinstance(every, str) else None
    seconds = float(found[1]) * _UNITS[found[2]] if found else every
    if isinstance(seconds, str) or not 1 <= seconds <= 366 * DAY:
        raise BynameError(f"{every!r} is no pause between a second and a year. Write it like 30s, 15m, 2h or 1d.")
    return seconds


def every_text(seconds: float) -> str:
    unit = next((unit for unit, size in _UNITS.items() if seconds % size == 0), "s")
    return f"{seconds / _UNITS[unit]:.10g}{unit}"


def _shown(stored: Subscription, health: Health) -> Source:
    location = shown_url(stored.location) if stored.on_the_web else stored.location
    title = _shown_title(stored.title) or location
    return Source(stored.id, location, title, stored.kind, stored.every, stored.full_text, health)


def _shown_title(title: str) -> str:
    """Some readers give a feed its address for a title."""
    return re.sub(r"(?i)\b(?:https?|feed)://\S+", lambda found: shown_url(found[0]), title)


def _named(stored: dict[str, Subscription], name: str) -> str:
    exact = {name, _address(name), os.path.abspath(name)}
    ids = [id for id, each in stored.items() if id in exact or each.location in exact] or [
        id
        for id, each in stored.items()
        if name.strip().casefold()
        in (each.title.casefold(), shown_url(each.location).casefold(), each.named_by.lower())
    ]
    shown = shown_url(name) if is_url(name) or "@" in name else name
    if not ids or not name.strip():
        raise BynameError(f"No source is called {shown!r}. `byname sources list` shows their ids.")
    if len(ids) > 1:
        raise BynameError(f"{len(ids)} sources are called {shown!r}. Name one by its id: {', '.join(sorted(ids))}.")
    return ids[0]


def _address(location: str) -> str:
    """As it is fetched. Browsers encode the braces of `{name}`, and some readers have a scheme of their own."""
    location = re.sub(r"^feed:(?:(?=https?:)|(//))", lambda found: "http://" * bool(found[1]), location.strip())
    return re.sub(r"(?i)(?:%7B|\{)name(?:%7D|\})", NAME, location)


def _look_at(location: str) -> list[Subscription | str]:
    """The sources that a location stands for, and its faults."""
    try:
        if os.path.exists(location):
            return list(_at_path(location))
        url = _address(location)
        url = f"https://{url}" if _BARE_ADDRESS.fullmatch(url) and not os.path.isdir(url.split("/")[0]) else url
        if not is_url(url):
            shown = shown_url(location)
            return [f"{shown}: there is no such file or folder. A web address starts with https:// or http://."]
        source = _on_the_web(Outline(url))
        return [source if source.kind == "search" else _feed_at(source)]
    except BynameError as error:
        return [str(error)]


def _at_path(path: str) -> Iterator[Subscription | str]:
    folder, whole = os.path.isdir(path), os.path.abspath(path)
    if whole != whole.encode(errors="replace").decode():
        raise InputError(ascii(path), "has a name that is not UTF-8. Rename it.")
    if not (folder or os.path.isfile(path)):
        raise InputError(path, "is neither a file nor a folder. Save it as a file.")
    if folder or not is_opml(path):
        yield Subscription(whole, os.path.basename(whole), "folder" if folder else "file", 0, False)
        return
    for outline in read_opml(path):
        try:
            yield _on_the_web(outline)
        except BynameError as error:
            yield f"{path}: {error}"


def _on_the_web(outline: Outline) -> Subscription:
    url = _address(outline.url)
    if has_unclear_password(url):
        raise InputError(repr(shown_url(url)[:200]), f"is no clear address. {ENCODE_PASSWORD}")
    try:
        parts = urlsplit(url)
        sound = is_url(url) and parts.hostname and parts.port != 0 and NAME not in parts.netloc and url.isprintable()
    except ValueError:
        sound = False
    if not sound or len(url) > limits.LABEL_CHARS:
        raise InputError(ascii(shown_url(url)[:200]), "is no web address. One starts with https:// and a host's name.")
    every = parse_every(outline.every) if outline.every else 0
    title = outline.title if outline.title != outline.url else ""  # or it would show the address's key
    title = title or (f"Search at {urlsplit(url).hostname}" if NAME in url else "")
    return Subscription(url, title, "search" if NAME in url else "feed", every, outline.full_text)


def _feed_at(source: Subscription) -> Subscription:
    """The feed at an address, or else the one that the page there names."""
    fetched = fetch(source.location)
    try:
        return source._replace(title=_feed_title(source.location, fetched))
    except InputError:
        if not (fetched and re.search(rb"(?i)<(?:!doctype html|html|head|link)[\s>]", fetched.content[:4096])):
            raise
        return _feed_of_page(source.location, fetched)


def _feed_of_page(given: str, page: Fetched) -> Subscription:
    """The first of a page's feeds that has items, or else the first that works."""
    from ..formats.html import feed_links

    found: Subscription | None = None
    faults: list[str] = []
    for url in feed_links(page.content, page.url)[:FEED_LINKS]:
        try:
            feed = _on_the_web(Outline(url))._replace(kind="feed", named_by=given)
            title = _feed_title(url, fetch(url, source=given))
        except BynameError as error:
            faults.append(str(error))
            continue
        found = found or feed._replace(title=title)
        if title:
            found = feed._replace(title=title)
            break
    if not found:
        cause = "is a web page that names no feed. Look there for an RSS or Atom link, and give its address."
        raise InputError(shown_url(given), f"names no feed that works. {faults[0]}" if faults else cause)
    for fault in faults:
        log.warning("Passed over %s", fault)
    return found


def _feed_title(url: str, fetched: Fetched | None) -> str:
    """It fails if this is no feed, or if no item can be read. A feed without items has no title here."""
    from ..formats.complaints import check_for_complaint
    from ..formats.detect import read_fetched

    if not fetched:
        return ""
    check_for_complaint(url, fetched)
    fault = ""
    for record in read_fetched(shown_url(url), fetched):
        if not isinstance(record, Skipped):
            return record.source or urlsplit(url).hostname or ""
        fault = fault or record.fault
    if fault:
        raise BynameError(fault)
    return ""
