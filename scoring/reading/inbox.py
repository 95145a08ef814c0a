"""What the inbox shows: pages of stories, unread counts, and one article. And its actions, each with its undo.

Pages are cut at a place in time, never at a count, so reading or rating on one moves nothing off the next.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby, islice
from typing import NamedTuple

from ...indexer._util import batched
from ...indexer.engine.client import Json
from ...indexer.engine.mappings import TRACKED
from ...indexer.errors import BynameError
from ...indexer.records import NEUTRAL, Document
from ...indexer.store.collection import Collection, key_id
from ...retrieval.candidates import during
from ...retrieval.entities.store import require_entity
from ...retrieval.mentions.matcher import Matcher, longest
from ...retrieval.mentions.parsed_document import ParsedDocument
from ..feedback.aside import set_aside
from ..feedback.corrections import judge_hit, mark_read, require_document, undo_judgment
from ..feedback.explain import Explanation, explain_pair
from ..stories.copies import ECHO_SECONDS
from ..stories.grouping import best_first, group_stories
from ..stream.hits import ORDERS, Hit, Offsets, ScoredHit, of_class, scan_hits

PAGE = 25  # stories
WINDOW = 40  # documents that are read to find them
ECHOES = 200  # older hits that are read to complete them; any more come on a later page
_READ = {"term": {"read": True}}
_DOUBTFUL = {"term": {"doubtful": True}}
VIEWS: dict[str, list[Json]] = {"unread": [{"bool": {"must_not": _READ}}], "all": [], "doubtful": [_DOUBTFUL]}

Undo = Callable[[], object]


class Overview(NamedTuple):
    entities: dict[str, int]  # each tracked title, with its unread articles
    unread: int  # articles; an estimate above some thousands
    doubtful: int
    scored: int  # when the latest hit was written


class Selection(NamedTuple):
    """Which hits to list."""

    entities: Sequence[str]
    view: str = "unread"
    least: int = NEUTRAL

    def filters(self) -> list[Json]:
        return [{"terms": {"entity": list(self.entities)}}, of_class(self.least), *VIEWS[self.view]]


class ListedStory(NamedTuple):
    """A story as it is listed."""

    hits: list[Hit]  # one for each entity; the first is that of the article that stands for the story
    others: list[Hit]  # one for each of its other articles
    keys: list[str]  # of all its hits
    read: bool

    @property
    def anchor(self) -> str:
        return "s" + key_id(self.hits[0].id)


class StoryPage(NamedTuple):
    stories: list[ListedStory]
    after: str  # where the next page starts; empty on the last


class OpenArticle(NamedTuple):
    document: Document
    title_marks: Offsets
    body_marks: Offsets
    explanation: Explanation | None
    story: ListedStory | None


class _Place(NamedTuple):
    """Where a page starts: at a document, and without the older ones that were `shown` with a newer story."""

    time: int
    shown: frozenset[tuple[int, str]]
    id: str

    def __str__(self) -> str:
        return f"{self.time}_{'.'.join(f'{digest}{self.time - time}' for time, digest in sorted(self.shown))}_{self.id}"

    @classmethod
    def parse(cls, text: str) -> "_Place":
        time, shown, id = [*text.split("_", 2), "", ""][:3]
        start = whole_number(time)
        return cls(
            start, frozenset((start - whole_number(each[8:]), each[:8]) for each in shown.split(".") if each), id
        )


def _digest(hit: Hit) -> tuple[int, str]:
    """It names a document in few letters, since it goes into addresses."""
    return hit.time, key_id(hit.id)[:8]


def _newest_first(hit: Hit) -> tuple[int, str]:
    return -hit.time, hit.id


def whole_number(text: str) -> int:
    if not text.removeprefix("-").isdecimal() or len(text) > 17:
        raise BynameError("The address of this page is damaged. Start again from the first page.")
    return int(text)


def overview(collection: Collection) -> Overview:
    engine = collection.engine
    titles = [
        title for title, _ in engine.buckets(collection.index("entities"), {"terms": {"field": "title"}}, TRACKED)
    ]
    articles = {"articles": {"cardinality": {"field": "id"}}}
    by_entity = {"entities": {"terms": {"field": "entity", "size": len(titles) + 1}}}
    bodies = [
        {"query": {"bool": {"filter": Selection(titles).filters()}}, "aggs": articles | by_entity},
        {"query": {"bool": {"filter": Selection(titles, "doubtful").filters()}}, "aggs": articles},
        {"aggs": {"scored": {"max": {"field": "scored"}}}},
    ]
    answers = engine.search_many(collection.index("hits"), [body | {"size": 0} for body in bodies])
    unread, doubtful, latest = (answer.get("aggregations") for answer in answers)
    counts = dict.fromkeys(sorted(titles, key=str.casefold), 0)
    if not (unread and doubtful and latest):  # no hit has been stored yet
        return Overview(counts, 0, 0, 0)
    counts |= {bucket["key"]: bucket["doc_count"] for bucket in unread["entities"]["buckets"]}
    return Overview(
        counts, unread["articles"]["value"], doubtful["articles"]["value"], int(latest["scored"]["value"] or 0)
    )


def story_page(collection: Collection, selection: Selection, after: str = "") -> StoryPage:
    """The stories with the newest articles, or those `after` an earlier page."""
    start, filters = _Place.parse(after) if after else None, selection.filters()
    shown = start.shown if start else frozenset()
    body: Json = {"query": {"bool": {"filter": filters}}, "sort": ORDERS["newest"]}
    body |= {"search_after": [start.time * 1000, start.id, ""]} if start else {}
    found = (
        ScoredHit.of(each["_source"]) for each in collection.engine.scan(collection.index("hits"), body, 2 * WINDOW)
    )
    by_document = groupby((each for each in found if _digest(each.hit) not in shown), lambda each: each.hit.id)
    documents = [list(hits) for _, hits in islice(by_document, WINDOW + 1)]
    scored, following = [each for hits in documents[:WINDOW] for each in hits], None
    if documents[WINDOW:]:
        following = documents[WINDOW][0].hit
        older = _echoes(collection, [*filters, *during(following.time - ECHO_SECONDS, following.time + 1)], scored)
        edge = _newest_first(following)
        scored += (each for each in older if _newest_first(each.hit) >= edge and _digest(each.hit) not in shown)
    listed: list[list[Hit]] = []
    for story in group_stories(sorted(scored, key=lambda each: _newest_first(each.hit))):
        newest = min(story.hits, key=_newest_first)
        if following and _newest_first(newest) >= _newest_first(following):
            break
        if len(listed) == PAGE:
            following = newest
            break
        listed.append(story.hits)
    if not following:
        return StoryPage(list(map(_entry, listed)), "")
    digests = shown | {_digest(hit) for hits in listed for hit in hits}
    ahead = sorted((each for each in digests if each[0] <= following.time), reverse=True)
    return StoryPage(list(map(_entry, listed)), str(_Place(following.time, frozenset(ahead[:ECHOES]), following.id)))


def _echoes(collection: Collection, filters: list[Json], scored: list[ScoredHit]) -> list[ScoredHit]:
    """Every entity's hit for the documents that share a story with one of these."""
    stories = {"terms": {"story": sorted({each.hit.story for each in scored})}}
    body = {"query": {"bool": {"filter": [*filters, stories]}}, "sort": ORDERS["newest"], "size": ECHOES}
    found = collection.engine.search(collection.index("hits"), body | {"_source": False})["hits"]["hits"]
    ids = sorted({each["sort"][1] for each in found})
    return list(scan_hits(collection, [*filters, {"terms": {"id": ids}}])) if ids else []


def _entry(hits: list[Hit], lead: str = "") -> ListedStory:
    """The article that stands for the story is `lead`, else one that a user has rated, else the best."""
    lead = lead or min(hits, key=lambda hit: (not hit.judged, best_first(hit))).id
    by_entity, others = dict[str, Hit](), dict[str, Hit]()
    for hit in sorted(hits, key=lambda hit: (hit.id != lead, best_first(hit))):
        by_entity.setdefault(hit.entity, hit)
        if hit.id != lead:
            others.setdefault(hit.id, hit)
    keys = [hit.key for hit in hits]
    return ListedStory(list(by_entity.values()), list(others.values()), keys, all(hit.read for hit in hits))


def aside_page(collection: Collection, entity: str | None, after: str = "") -> StoryPage:
    """What was set aside, newest first. A page ends with the last pair of its last second."""
    hits: list[Hit] = []
    for hit in set_aside(collection, entity, until=whole_number(after) if after else None):
        if len(hits) >= PAGE and hit.time != hits[-1].time:
            after = str(hits[-1].time)
            break
        hits.append(hit)
    else:
        after = ""
    return StoryPage([_entry(list(same)) for _, same in groupby(hits, lambda hit: hit.id)], after)


def read_article(collection: Collection, id: str, entity: str = "", name: str = "") -> OpenArticle:
    """A document with its story, and with the mentions of a tracked `entity` or of any `name`."""
    document = require_document(collection, id)
    explanation = explain_pair(collection, id, entity) if entity else None
    own = list(scan_hits(collection, [{"term": {"id": id}}]))
    near = [of_class(NEUTRAL), *during(document.time - ECHO_SECONDS, document.time + ECHO_SECONDS + 1)]
    stories = group_stories([*own, *(each for each in _echoes(collection, near, own) if each.hit.id != id)])
    if explanation:
        title, body = (
            [(at.start, at.end) for at in explanation.places if at.field == field] for field in ("title", "body")
        )
    else:
        parsed = ParsedDocument(document)
        mentions, shift = longest(Matcher([name] * bool(name)).find(parsed)), parsed.body_start
        title, body = (
            parsed.title_marks(mentions),
            [(m.start - shift, m.end - shift) for m in mentions if m.start >= shift],
        )
    document = document._replace(author=document.author or next((each.hit.author for each in own), ""))
    return OpenArticle(document, title, body, explanation, _entry(stories[0].hits, id) if own else None)


def mark_hits(collection: Collection, keys: Iterable[str], read: bool = True) -> tuple[int, Undo]:
    """Mark hits as read or unread, and count the articles that this changed."""
    records = (record for some in batched(keys, 2000) for record in collection.get("hits", some).values())
    return _mark(collection, [record for record in records if bool(record.get("read")) != read], read)


def mark_all_read(collection: Collection, selection: Selection, scored: int) -> tuple[int, Undo]:
    """What has come since the overview with this `scored` stays unread."""
    filters = [*selection.filters(), *VIEWS["unread"], {"range": {"scored": {"lte": scored}}}]
    body = {"query": {"bool": {"filter": filters}}, "_source": ["id", "entity"]}
    return _mark(collection, (each["_source"] for each in collection.engine.scan(collection.index("hits"), body)), True)


def _mark(collection: Collection, records: Iterable[Json], read: bool) -> tuple[int, Undo]:
    pairs = [(record["id"], record["entity"]) for record in records]
    mark_read(collection, pairs, read)
    return len({id for id, _ in pairs}), partial(mark_read, collection, pairs, not read)


def rate(collection: Collection, id: str, entity: str, rating: str) -> tuple[Hit | None, Undo]:
    """Rate a pair, or with no rating take its rating back. The undo restores the one that it had."""

    def change(rating: int | str | None) -> Hit | None:
        return undo_judgment(collection, id, entity) if rating is None else judge_hit(collection, id, entity, rating)

    key = key_id(id, require_entity(collection, entity).title)
    before = collection.get("corrections", [key]).get(key, {}).get("rating")
    return change(rating or None), partial(change, before)
