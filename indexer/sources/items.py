"""One document for each article, however many feeds lead to it, with the words of all their teasers.

A document's `keys` say which pages and items it stands for. They are written with it, so a kill cannot part them.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlsplit

from ..formats.detect import oversized
from ..formats.ids import id_stem
from ..formats.items import joined
from ..formats.times import DAY, UNDATED
from ..loading.revisions import (
    FETCHED,
    LONG_TEXT,
    StoredDocument,
    dated_like,
    item_key,
    other_id,
    overlaps,
    page_address,
    reuses_link,
    search_keys,
    with_paragraphs,
)
from ..loading.stream_writer import StreamWriter
from ..loading.wording import share, terms
from ..records import Document
from ..store.collection import key_id
from ..web.extraction import Article
from ..web.lanes import host_of
from ..web.urls import is_home

ARTICLE_CHARS = 1500  # a feed's text of this length is guarded like a fetched article
SHARED_BY = 3  # items of one feed; a page that so many link to is no article of theirs
REDATED_BY = 3  # items; a feed that gives so many a new date, and none its old one, does so at every poll
SOME, HALF, MOST = 1 / 3, 1 / 2, 0.7  # of a text's terms

_MERGED = key_id("merged")


class FeedItem(NamedTuple):
    origin: str
    teaser: Document  # as the feed has it
    article: Article | None = None

    @property
    def dated_keys(self) -> list[str]:
        """Either shows that it is stored with this date. Some searches give an item another link each time."""
        teaser = self.teaser
        keys = [key_id("dated", item_key(teaser), str(teaser.time))]
        if teaser.time != UNDATED and len(teaser.title + teaser.body) >= LONG_TEXT:
            keys.append(key_id("unlinked", self.origin, str(teaser.time), teaser.title, teaser.body))
        return keys

    @property
    def page_text(self) -> str:
        """Without the headline and the link that were asked for, which a notice may quote."""
        text = self.article.body if self.article else ""
        for quoted in (self.teaser.title, self.teaser.url, urlsplit(self.teaser.url).path):
            text = text.replace(quoted, "")
        return text

    @property
    def text_keys(self) -> list[str]:
        return [key_id("text", host_of(self.teaser.url), self.page_text)] if self.article else []

    @property
    def page_keys(self) -> list[str]:
        urls = [self.teaser.url, *([self.article.url] if self.article else [])]
        return [key_id("page", address) for address in map(page_address, urls) if address]

    @property
    def feed_key(self) -> str:
        return key_id("feed", self.origin)

    @property
    def own_key(self) -> str:
        """The same for each version of it."""
        return key_id("own", self.origin, id_stem(self.teaser.id))


def with_own_pages(documents: Iterable[Document]) -> set[Document]:
    """Those of a feed's items whose link stands for their article alone."""
    linked = {each: page_address(each.url) for each in documents if (each.title or each.body) and not oversized(each)}
    titles = Counter(address for address, _ in {(address, each.title) for each, address in linked.items()})
    return {
        each for each, address in linked.items() if address and titles[address] < SHARED_BY and not is_home(each.url)
    }


def bears_out(article: Article, teaser: Document) -> bool:
    """Whether a page has enough of an item's words. A feed may have a headline of its own, or a teaser of its own."""
    told, page = f"{teaser.title} {teaser.body}", f"{article.title} {article.body}"
    if not terms(told):
        return True
    return share(told, page) >= SOME or max(share(teaser.title, page), share(teaser.body, page)) >= HALF


def new_items(writer: StreamWriter, items: list[FeedItem]) -> list[FeedItem]:
    """Those that are not stored as they now are."""
    known = writer.store.known_keys({key for item in items for key in (item_key(item.teaser), *item.dated_keys)})
    changed = [item for item in items if known.isdisjoint(item.dated_keys)]
    redated = {item for item in changed if item_key(item.teaser) in known}
    counts, steady = Counter(item.origin for item in redated), {item.origin for item in set(items) - set(changed)}
    wanted = {item for item in redated if item.origin in steady or counts[item.origin] < REDATED_BY}
    # A key is also known if its document was pruned, and a new date must not bring that back.
    stored = {key for each in writer.store.by_keys(item_key(item.teaser) for item in wanted) for key in each.keys}
    return [item for item in changed if item not in redated or (item in wanted and item_key(item.teaser) in stored)]


class ItemDocuments:
    """The documents that a batch of items concerns. `write` stores what `add` has made of them."""

    def __init__(self, writer: StreamWriter, items: list[FeedItem]) -> None:
        self.writer = writer
        self.by_id = {each.document.id: each for each in writer.store.by_ids({item.teaser.id for item in items})}
        for each in writer.store.by_keys({key for item in items for key in (*item.page_keys, *item.text_keys)}):
            self.by_id.setdefault(each.document.id, each)
        self.by_key: dict[str, list[StoredDocument]] = defaultdict(list)
        for each in self.by_id.values():
            self._note_keys(each, each.keys)
        self.by_text: dict[str, list[FeedItem]] = defaultdict(list)
        for item in items:
            for key in item.text_keys:
                self.by_text[key].append(item)
        self.before: dict[StoredDocument, Document] = {}

    def has_article(self, item: FeedItem) -> bool:
        """Whether another item has brought its article. An item that has changed is fetched again."""
        stored = self._stored_for(item)
        return stored is not None and item.own_key not in stored.keys and FETCHED in stored.keys

    def is_article(self, item: FeedItem) -> bool:
        """Whether its page bears it out, and is not what the site gave for other items."""
        teaser, article = item.teaser, item.article
        if not article or not bears_out(article, teaser):
            return False
        (key,), link, stored = item.text_keys, item.page_keys[0], self._stored_for(item)
        own = stored if stored and (link in stored.keys or item.own_key in stored.keys) else None
        others = [each.document for each in self.by_key.get(key, []) if each is not own]
        others += [each.teaser for each in self.by_text[key] if each.page_keys[0] != link or each.origin == item.origin]
        if all(_same_title(each, teaser) for each in others):
            return True
        # Several links may lead to one real article. Then its text is about this item, and its headline is an item's.
        headed = any(share(article.title, each.title) >= MOST for each in (teaser, *others))
        return headed and share(teaser.title or teaser.body, item.page_text) >= MOST

    def add(self, item: FeedItem, refused: Iterable[str] = ()) -> bool:
        """Say whether the item is new, and not a later version. `refused` has the keys of a page that was not its."""
        document, stored = _completed(item), self._stored_for(item)
        keys = [*item.page_keys, item_key(item.teaser), *item.dated_keys, *item.text_keys, *refused]
        if stored is None:
            holder = self.by_id.get(document.id)
            if holder and (item.own_key in holder.keys or reuses_link(item.teaser, holder.document)):
                # The loader must not take it for a revision, and must find it if the feed is loaded by hand.
                document = document._replace(id=other_id(item.teaser))
                keys += search_keys(item.teaser)
            stored = StoredDocument(document, origin=item.origin)
            self.by_id.setdefault(document.id, stored)
        old = stored.document
        self.before.setdefault(stored, old)
        is_new = item.own_key not in stored.keys
        # A document may have been loaded from this feed before that was a stored source.
        loaded = old.id == item.teaser.id and stored.origin in (item.origin, None) and item.feed_key not in stored.keys
        own = loaded or not is_new or not (stored.keys or stored.index)
        # A correction must not lose the words of another feed's teaser.
        corrects = own and _MERGED not in stored.keys and item_key(item.teaser) not in stored.keys
        if corrects and not _is_worse(document, stored):
            new = dated_like(document, old)._replace(id=old.id)
        else:
            title = document.title if corrects and document.title else old.title
            headline = [] if _same_title(old._replace(title=title), document) else [document.title]
            body = with_paragraphs(old.body, [*headline, *document.body.split("\n\n")])
            url = old.url if document.url == item.teaser.url else document.url
            new = old._replace(title=title, body=body, url=url, author=old.author or document.author)
        if new != old and not oversized(new):
            stored.document, stored.origin = new, item.origin
        keys += [item.feed_key, item.own_key]
        if item.article or FETCHED in stored.keys:
            keys.append(FETCHED)
        if not own or _MERGED in stored.keys:
            keys.append(_MERGED)
        self._note_keys(stored, set(keys) - set(stored.keys))
        stored.keys = [*(key for key in stored.keys if key not in keys), *dict.fromkeys(keys)]
        del stored.keys[10:-90]
        return is_new

    def write(self) -> None:
        for stored, before in self.before.items():
            if stored.index:
                (self.writer.relabel if stored.document == before else self.writer.revise)(stored)
        for stored in self.before:
            if not stored.index:
                reading = self.writer.start(stored.origin or "")
                reading.keys = stored.keys
                self.writer.add(stored.document, reading)
                self.writer.end(reading)

    def _note_keys(self, stored: StoredDocument, keys: Iterable[str]) -> None:
        for key in keys:
            self.by_key[key].append(stored)

    def _stored_for(self, item: FeedItem) -> StoredDocument | None:
        """When in doubt there is none, since an item that is merged into another is never announced."""
        teaser = item.teaser
        linked, *redirected = (self.by_key.get(key, []) for key in item.page_keys)
        on_page = [*linked, *(each for found in redirected for each in found)]
        if same := next((each for each in on_page if {item.own_key, item.dated_keys[0]} <= set(each.keys)), None):
            return same
        holder = self.by_id.get(teaser.id)
        earlier = [each for each in (*on_page, holder) if each and _is_earlier_use(each, item)]
        on_page = [each for each in on_page if each not in earlier]
        if own := [each for each in on_page if item.own_key in each.keys]:
            return max(own, key=lambda each: (_same_title(each.document, teaser), each.document.time))
        if (
            holder
            and holder not in earlier
            and (
                page_address(holder.document.url) == page_address(teaser.url)
                or (item.own_key in holder.keys and _same_title(holder.document, teaser))
            )
        ):
            return holder
        for stored in on_page:
            times, titled = (stored.document.time, teaser.time), _same_title(stored.document, teaser)
            apart = 0 if UNDATED in times else abs(times[0] - times[1])
            if item.feed_key in stored.keys:  # one feed may use a page for one article after another
                if titled and apart < DAY // 2:
                    return stored
            elif titled or (
                apart <= 2 * DAY and (stored in linked or (item.article and _is_about(item.article, teaser)))
            ):
                return stored
        return None


def _is_earlier_use(stored: StoredDocument, item: FeedItem) -> bool:
    """Whether the item's feed has used its link before, for this other document. Sometimes only the pages differ."""
    if item.own_key not in stored.keys and stored.document.id != item.teaser.id:
        return False
    if item.article and FETCHED in stored.keys:
        with_article = _completed(item)._replace(time=item.teaser.time, url=item.teaser.url)
        if reuses_link(with_article, stored.document):
            return True
    return reuses_link(item.teaser, stored.document)


def _is_worse(new: Document, stored: StoredDocument) -> bool:
    """Whether a later version lacks part of the stored article."""
    old = stored.document
    if FETCHED not in stored.keys and len(old.body) < ARTICLE_CHARS:
        return False
    return len(new.body) < len(old.body) or not overlaps(new.body, old.body)


def _completed(item: FeedItem) -> Document:
    """The teaser with its article. The page's own headline may hold a name that the feed's lacks."""
    teaser, article = item.teaser, item.article
    if not article:
        return teaser
    title = teaser.title or article.title
    headline = "" if article.title in title or title in article.title else article.title
    body = with_paragraphs(joined([teaser.body, article.body]), [headline])
    dated = (
        article.time if teaser.time == UNDATED and article.time and article.time < time.time() + DAY else teaser.time
    )
    whole = Document(
        teaser.id, dated, title, body, teaser.source, _link(teaser, article), teaser.author or article.author
    )
    return teaser if oversized(whole) else whole


def _same_title(one: Document, other: Document) -> bool:
    return bool(one.title) and one.title.casefold() == other.title.casefold()


def _is_about(article: Article, teaser: Document) -> bool:
    """A page can bear an item out by little more than a name. This asks for more."""
    return share(teaser.title or teaser.body, f"{article.title} {article.body}") >= MOST


def _link(teaser: Document, article: Article) -> str:
    """The page's address, unless that may be of a notice, or of another article, to which its site redirects."""
    if not article.url:
        return teaser.url
    same_page = page_address(article.url) == page_address(teaser.url)
    same_headline = share(teaser.title, article.title) >= MOST or share(article.title, teaser.title) >= MOST
    elsewhere = host_of(article.url) != host_of(teaser.url) and _is_about(article, teaser)  # as from a news search
    return article.url if same_page or same_headline or elsewhere else teaser.url
