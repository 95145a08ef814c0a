"""Telling a revision from another document that bears the same id. When in doubt, both are kept."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ..formats.html import html_text
from ..formats.ids import id_stem, is_derived
from ..formats.items import joined
from ..formats.times import DAY, UNDATED, stream_id_time
from ..records import Document
from ..store.collection import key_id
from ..web.urls import clean_url, unwrapped
from .wording import share

BEARERS = 5  # of one key, so that an id which thousands of documents share is still quick to look up
LONG_TEXT = 100  # characters; shorter texts are often alike by chance
FETCHED = key_id("fetched")  # among the keys of a document that has the text of its page

_ADDRESS = re.compile(r"https?://(?:www\.)?([^/?#]+)(.*)", re.I | re.S)
_TRACKING = re.compile(r"[?&]utm_\w+=[^&#]*")
_PERMANENT_ID = re.compile(r"(urn|tag):.+|[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.I)


@dataclass(eq=False)
class StoredDocument:
    """A document of the collection, as the loader knows it."""

    document: Document
    index: str = ""  # none until it is written
    origin: str | None = None  # None in format 1
    load: int = 0
    revised: bool = False
    keys: list[str] = field(default_factory=list)  # what finds it besides its id, and its earlier versions


class Setting(NamedTuple):
    """Where a record comes from, and what its neighbours there show."""

    origin: str
    shared_id: bool  # whether another record has its id
    shared_url: bool  # and its URL too


def version_key(document: Document) -> str:
    return key_id(id_stem(document.id), str(document.time), document.title, document.body, document.url)


def item_key(document: Document) -> str:
    """A feed's item as it was given, before its article was added. Some feeds date their items anew each time."""
    return key_id("item", id_stem(document.id), document.title, document.body, page_address(document.url))


def stem_key(document: Document) -> str:
    return key_id(id_stem(document.id))


def search_keys(document: Document) -> list[str]:
    """A revision has at least the id in common with its document, and nearly always one thing more."""
    stem = id_stem(document.id)
    parts = {"url": _address(document.url), "time": str(document.time), "title": document.title, "body": document.body}
    return [
        version_key(document),
        stem_key(document),
        *(key_id(stem, name, part) for name, part in parts.items() if part),
    ]


def other_id(document: Document) -> str:
    """The id of a document whose own is taken. It depends on nothing but the document."""
    return f"{document.id}~{version_key(document)[:12]}"


def given_id(id: str) -> str:
    return re.sub(r"~[0-9a-f]{12}$", "", id)


def dated_like(new: Document, old: Document) -> Document:
    return new._replace(time=old.time) if new.time == UNDATED else new


def with_paragraphs(body: str, paragraphs: list[str]) -> str:
    known = set(body.split("\n\n"))
    whole = joined([body, *(each for each in paragraphs if each not in known)])
    return whole if len(whole) >= len(body) else f"{body}\n\n{whole}"  # `joined` took the body for a repeat


def revised(stored: StoredDocument, new: Document) -> Document:
    """The stored document after a revision. An article that was fetched is not given up for its item's teaser."""
    old = stored.document
    if FETCHED in stored.keys and len(new.body) < len(old.body):
        new = new._replace(body=with_paragraphs(old.body, new.body.split("\n\n")))
    return dated_like(new, old)._replace(id=old.id)


def is_same(new: Document, old: Document) -> bool:
    """The source's name is left out: it changes when a feed is renamed."""
    same_text = (new.title, new.body, new.url, new.author) == (old.title, old.body, old.url, old.author)
    return same_text and new.time in (old.time, UNDATED)


def stands_for(stored: StoredDocument, new: Document) -> bool:
    """Whether a record is stored already, alone or with its article."""
    return is_same(new, stored.document) or (bool(stored.keys) and item_key(new) in stored.keys)


def was_version(new: Document, old: StoredDocument) -> bool:
    return bool(old.keys) and not {version_key(new), version_key(dated_like(new, old.document))}.isdisjoint(old.keys)


def _address(url: str) -> str:
    """What two spellings of a URL share. It is empty for a relative link or a placeholder, which prove nothing."""
    found = _ADDRESS.fullmatch(unwrapped(url))
    return found[1].lower() + _TRACKING.sub("", found[2]).rstrip("/") if found else ""


def page_address(url: str) -> str:
    """What the links to one page share, whichever feed they are in."""
    try:
        return _address(clean_url(url))
    except ValueError:
        return ""


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text[:20_000].casefold())


def _runs(letters: str) -> set[str]:
    return {letters[at : at + 8] for at in range(max(len(letters) - 7, 1))}


def _likeness(one: str, other: str) -> float:
    """The Jaccard index of their runs of eight letters."""
    if one == other:
        return 1.0
    ours, theirs = _runs(one), _runs(other)
    return len(ours & theirs) / len(ours | theirs)


def overlaps(one: str, other: str) -> bool:
    """Whether most of the shorter text is in the longer one."""
    ours, theirs = _letters(one), _letters(other)
    shorter, longer = sorted((_runs(ours), _runs(theirs)), key=len)
    return bool(ours and theirs) and len(shorter & longer) >= 0.7 * len(shorter)


def reuses_link(new: Document, old: Document) -> bool:
    """Whether a record that has no id but its link is another article than the document at that link."""
    address = page_address(new.url) if new.time != old.time else ""
    if not address or page_address(new.id) != address or not (new.title or new.body) or not (old.title or old.body):
        return False
    same_text = overlaps(new.body, old.body)
    same_title = bool(new.title) and _letters(new.title) == _letters(old.title)
    reworded = max(share(new.title, old.title), share(old.title, new.title)) >= 0.75
    if new.time == UNDATED or abs(new.time - old.time) < DAY // 2:
        return not (same_text or same_title or reworded)
    if same_title or not (new.title and old.title):
        return not (same_text or (same_title and not (new.body and old.body)))
    return not (same_text and reworded and min(len(new.body), len(old.body)) >= LONG_TEXT)


class _Comparison:
    def __init__(self, new: Document, stored: StoredDocument) -> None:
        old = stored.document
        if stored.origin is None:  # format 1 left markup in some texts
            old = old._replace(title=html_text(old.title), body=html_text(old.body))
        self.same_time = new.time in (old.time, UNDATED)
        self.exact_time = new.time == old.time and new.time % DAY != 0  # a bare date proves little
        ours, theirs = _address(new.url), _address(old.url)
        self.other_url = bool(ours and theirs) and ours != theirs
        self.same_page = ours == theirs and re.search("[/?#]", ours) is not None  # a home page is no article's own
        titles, bodies = (_letters(new.title), _letters(old.title)), (_letters(new.body), _letters(old.body))
        self.titled, self.same_title = all(titles), titles[0] == titles[1]
        self.headline = self.titled and self.same_title
        self.bodies, self.texts = _likeness(*bodies), _likeness(titles[0] + bodies[0], titles[1] + bodies[1])
        self.long = min(map(len, bodies)) >= LONG_TEXT
        self.blank = not (new.title or new.body) or not (old.title or old.body)
        self.close = self.texts == 1 or (self.headline and self.bodies >= 0.7) or (self.long and self.texts >= 0.85)


def revises_neighbour(new: Document, stored: StoredDocument) -> bool:
    """Whether a record corrects one that is still in the same file. Mostly, two such records are two documents."""
    seen = _Comparison(new, stored)
    if seen.other_url or not seen.same_title or new.time < stored.document.time:
        return False
    alike = seen.close or (seen.titled and seen.bodies >= 0.5)
    return alike and (seen.same_time or (seen.same_page and not is_derived(new.id, new.url)))


def revises(new: Document, stored: StoredDocument, setting: Setting) -> bool:
    """Whether a record is a later version of a document that was loaded with its id."""
    if stream_id_time(new.id) is not None:  # it is made of the time and the URL
        return True
    old, seen = stored.document, _Comparison(new, stored)
    same_origin, same_source = stored.origin == setting.origin, new.source == old.source
    if seen.same_page and reuses_link(new, old):
        return False
    if seen.same_page and not setting.shared_url:
        return True
    if id_stem(new.id) != new.id and not old.id.startswith(new.id):  # another feed, or this one under another name
        return seen.same_time and seen.close and (same_origin or same_source or not seen.other_url)
    if seen.other_url:  # the page may have moved
        moved = seen.close or (same_origin and seen.exact_time and seen.long and seen.bodies >= 0.5)
        return seen.same_time and moved and not setting.shared_id
    if setting.shared_id:
        return seen.same_time and seen.same_title and (seen.titled or seen.close)
    if same_origin and (seen.blank or _PERMANENT_ID.fullmatch(new.id)):
        return True
    if stored.origin is None and (seen.headline if seen.same_time or not old.body else seen.close):
        return True
    by_program = same_origin and not setting.origin
    if not seen.same_time:
        return (seen.close and same_source) or (by_program and (seen.headline or seen.texts >= 0.4))
    if same_origin and (by_program or seen.exact_time or not seen.titled or seen.texts >= 0.4):
        return True
    return seen.close or seen.headline or (seen.exact_time and seen.texts >= 0.5) or (seen.long and seen.bodies >= 0.5)


def rereads(new: Document, stored: StoredDocument, any_time: bool, same_file: bool) -> bool:
    """Whether a record is a document to which format 1, or other options, gave another id."""
    old = stored.document
    if not is_derived(old.id, old.url):
        return False
    seen = _Comparison(new, stored)
    if seen.other_url or (not is_derived(new.id, new.url) and not same_file):
        return False
    if same_file and seen.exact_time and (_is_garbled(old, new) or (old.body and seen.bodies == 1)):
        return True
    if seen.same_time and new.time != UNDATED:
        return seen.close or seen.same_page or (seen.headline and (same_file or not old.body or seen.bodies >= 0.3))
    return any_time and (seen.close or (seen.headline and not old.body))


def _is_garbled(old: Document, new: Document) -> bool:
    """A wrong character set leaves only the ASCII letters as they were, and adds others from Latin-1."""
    ours, theirs = (each.title or each.body for each in (new, old))
    misread = any(theirs.count(sign) > ours.count(sign) for sign in set(re.findall("[\x80-\xff\ufffd]", theirs)))
    return misread and re.findall("[A-Za-z0-9]", ours) == re.findall("[A-Za-z0-9]", theirs)


class KnownDocuments:
    """The stored documents that a batch of records may concern."""

    def __init__(self) -> None:
        self.by_id: dict[str, StoredDocument] = {}
        self.by_key: dict[str, list[StoredDocument]] = defaultdict(list)

    def add(self, stored: StoredDocument) -> None:
        if self.by_id.setdefault(stored.document.id, stored) is stored:
            for key in stored.keys:
                self.by_key[key].append(stored)

    def needs_keys(self, new: Document) -> bool:
        """Whether its document could be stored under another id."""
        holder = self.by_id.get(new.id)
        return not is_same(new, holder.document) if holder else id_stem(new.id) != new.id

    def of(self, new: Document, keyed: bool) -> list[StoredDocument]:
        """The likeliest come first."""
        holder = [self.by_id[new.id]] if new.id in self.by_id else []
        if not self.by_key:
            return holder
        if not self.needs_keys(new):
            return holder or (list(self.by_key.get(stem_key(new), ())) if keyed else [])
        version, stem, *others = search_keys(new)
        found = [each for key in (version, *others) for each in self.by_key.get(key, ())]
        return list(dict.fromkeys([*found, *holder, *self.by_key.get(stem, ())]))

    def give_keys(self, stored: StoredDocument, version: Document) -> None:
        """Let this version of a document find it."""
        own, *others = search_keys(version)
        found_by_id = stored.document.id == id_stem(version.id)
        for key in [own] if found_by_id else [own, *others]:
            if key not in stored.keys and (key == own or len(self.by_key[key]) < BEARERS):
                stored.keys.append(key)
                self.by_key[key].append(stored)
        del stored.keys[10:-90]


def widened(setting: Setting, new: Document, known: list[StoredDocument]) -> Setting:
    """Stored documents, too, show that an id or a URL is shared."""
    others = [each.document for each in known if given_id(each.document.id) == new.id]
    # The ids of a daily export are shared with other days, yet within its own day each names one document.
    shared_id = len(others) > 1 if _PERMANENT_ID.fullmatch(new.id) else sum(old.time == new.time for old in others) > 1
    shared_url = sum(_address(old.url) == _address(new.url) for old in others) > 1
    return Setting(setting.origin, setting.shared_id or shared_id, setting.shared_url or shared_url)
