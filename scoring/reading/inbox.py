"""What the inbox shows: pages of stories, unread counts, and one article. And its actions, each with its undo.

Pages are cut at a place in time, never at a count, so reading or rating on one moves nothing off the next.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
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
from ..feedback.corrections import (
    judge_hit,
    judge_story,
    mark_read,
    require_document,
    story_of,
    undo_judgment,
    undo_story,
)
from ..feedback.explain import Explanation, explain_pair
from ..stories.lines import story_lines
from ..stories.story import Story, is_comment, stories_of
from ..stream.hits import ORDERS, Hit, Offsets, ScoredHit, all_of, none_of, of_class, scan_hits

PAGE = 25  # stories
_UNREAD = none_of({"term": {"read": True}})
_DOUBTFUL = {"term": {"doubtful": True}}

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
    since: int | None = None
    until: int | None = None

    def scope(self) -> list[Json]:
        """The hits that belong to a listed story, whatever their class and time."""
        entities = {"terms": {"entity": list(self.entities)}}
        return [entities, _DOUBTFUL] if self.view == "doubtful" else [entities]

    def filters(self) -> list[Json]:
        """The hits that put their story on the list."""
        filters = [*self.scope(), of_class(self.least), *during(self.since, self.until)]
        return [*filters, _UNREAD] if self.view == "unread" else filters

    def lists(self, hit: Hit) -> bool:
        """Whether a hit of the scope passes the filters."""
        in_time = (self.since is None or hit.time >= self.since) and (self.until is None or hit.time < self.until)
        return in_time and hit.rating >= self.least and not (self.view == "unread" and hit.read)


class ListedStory(NamedTuple):
    """A story as it is listed."""

    hits: list[Hit]  # one for each entity; the first is that of the leading report
    line: str  # what happened, if the headline does not say
    reports: list[Hit]  # one for each of its other news reports
    comment: list[Hit]  # and for each piece of comment
    read: bool

    @property
    def key(self) -> str:
        """It names the story in forms, whatever characters its id has."""
        return self.hits[0].key

    @property
    def anchor(self) -> str:
        return "s" + key_id(self.hits[0].story)


class StoryPage(NamedTuple):
    stories: list[ListedStory]
    after: str  # where the next page starts; empty on the last


class OpenArticle(NamedTuple):
    document: Document
    title_marks: Offsets
    body_marks: Offsets
    explanation: Explanation | None
    story: ListedStory | None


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
    """The stories with the newest articles, or those `after` an earlier page. A story stands at its newest article."""
    body: Json = {"query": all_of(*selection.filters()), "sort": ORDERS["newest"], "_source": ["story"]}
    start = None
    if after:
        time, _, id = after.partition("_")
        start = (-whole_number(time), id)
        body["search_after"] = [int(time) * 1000, id, ""]
    ids = _distinct(each["_source"]["story"] for each in collection.engine.scan(collection.index("hits"), body, 200))
    placed: list[tuple[tuple[int, str], Story, Story]] = []
    for some in batched(ids, PAGE + 5):  # some have been on an earlier page
        scored = _story_hits(collection, some, [*selection.scope(), of_class(NEUTRAL)])
        whole = {story.id: story for story in stories_of(scored)}
        for story in stories_of(each for each in scored if selection.lists(each.hit)):
            place = min(map(_newest_first, story.hits))
            if not start or place >= start:
                placed.append((place, story, whole[story.id]))
        if len(placed) > PAGE:
            break
    placed.sort(key=lambda each: each[0])
    lines = story_lines(collection, [story for _, story, _ in placed[:PAGE]])
    listed = [_entry(story, whole, line) for (_, story, whole), line in zip(placed[:PAGE], lines, strict=True)]
    following = placed[PAGE][0] if placed[PAGE:] else None
    return StoryPage(listed, f"{-following[0]}_{following[1]}" if following else "")


def _distinct(ids: Iterable[str]) -> Iterator[str]:
    seen: set[str] = set()
    for id in ids:
        if id not in seen:
            seen.add(id)
            yield id


def _story_hits(collection: Collection, stories: Iterable[str], filters: list[Json]) -> list[ScoredHit]:
    return list(scan_hits(collection, [{"terms": {"story": list(stories)}}, *filters]))


def _entry(shown: Story, whole: Story, line: str = "") -> ListedStory:
    """The best of the hits that are `shown` leads. So unread news is not hidden beneath a report that was read."""
    others = [hit for hit in whole.reports if hit.id != shown.best.id]
    reports, comment = [hit for hit in others if not is_comment(hit)], [hit for hit in others if is_comment(hit)]
    return ListedStory(shown.by_entity, line, reports, comment, all(hit.read for hit in shown.hits))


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
    hits = [hit._replace(story=hit.id) for hit in hits]  # each article stands alone
    articles = [Story(list(same)) for _, same in groupby(hits, lambda hit: hit.id)]
    return StoryPage([_entry(article, article) for article in articles], after)


def read_article(collection: Collection, id: str, entity: str = "", name: str = "", sentence: str = "") -> OpenArticle:
    """A document with its story. It marks the `sentence`, or else the mentions of a tracked `entity` or any `name`."""
    document = require_document(collection, id)
    explanation = explain_pair(collection, id, entity) if entity else None
    own = list(scan_hits(collection, [{"term": {"id": id}}]))
    story = None
    if own:
        article = stories_of(own)[0]
        others = stories_of(_story_hits(collection, [article.id], [of_class(NEUTRAL)]))
        story = _entry(article, others[0] if others else article)
    title, body = _places(sentence, document.title), _places(sentence, document.body)
    if not (title or body):
        title, body = _mentions(document, explanation, name)
    document = document._replace(author=document.author or next((each.hit.author for each in own), ""))
    return OpenArticle(document, title, body, explanation, story)


def _mentions(document: Document, explanation: Explanation | None, name: str) -> tuple[Offsets, Offsets]:
    """In the title, and in the body."""
    if explanation:
        title, body = (
            [(at.start, at.end) for at in explanation.places if at.field == field] for field in ("title", "body")
        )
        return title, body
    parsed = ParsedDocument(document)
    mentions, shift = longest(Matcher([name] * bool(name)).find(parsed)), parsed.body_start
    return parsed.title_marks(mentions), [(m.start - shift, m.end - shift) for m in mentions if m.start >= shift]


def _places(sentence: str, text: str) -> Offsets:
    """Where the text has the sentence. A quotation may differ from it in blanks and in the shape of brackets."""
    round_brackets = str.maketrans("[]", "()")
    pattern = r"\s*".join(map(re.escape, "".join(sentence.translate(round_brackets).split())))
    return [found.span() for found in re.finditer(pattern, text.translate(round_brackets))] if pattern else []


def mark_stories(
    collection: Collection, selection: Selection, keys: Iterable[str], scored: int, read: bool = True
) -> tuple[int, Undo]:
    """Mark the stories with these keys as read or unread, and count the articles that this changed."""
    stories = {record["story"] for some in batched(keys, 2000) for record in collection.get("hits", some).values()}
    return _mark(collection, selection, stories, scored, read)


def mark_all_read(collection: Collection, selection: Selection, scored: int) -> tuple[int, Undo]:
    listed = all_of(*selection.filters(), _arrived_by(scored))
    stories = collection.engine.buckets(collection.index("hits"), {"terms": {"field": "story"}}, listed)
    return _mark(collection, selection, [story for story, _ in stories], scored, True)


def _arrived_by(scored: int) -> Json:
    return none_of({"range": {"arrived": {"gt": scored}}})


def _mark(
    collection: Collection, selection: Selection, stories: Iterable[str], scored: int, read: bool
) -> tuple[int, Undo]:
    """What has come since the overview with this `scored` was not on the page, and stays as it is."""
    filters = [*selection.scope(), _arrived_by(scored), _UNREAD if read else none_of(_UNREAD)]
    pairs: list[tuple[str, str]] = []
    for some in batched(stories, 2000):
        body = {"query": all_of({"terms": {"story": list(some)}}, *filters), "_source": ["id", "entity"]}
        found = collection.engine.scan(collection.index("hits"), body)
        pairs += ((each["_source"]["id"], each["_source"]["entity"]) for each in found)
    mark_read(collection, pairs, read)
    return len({id for id, _ in pairs}), partial(mark_read, collection, pairs, not read)


def rate_story(collection: Collection, id: str, entity: str, rating: str) -> tuple[list[Hit], Undo]:
    """Rate the story of a document, or with no rating take its ratings back. The undo restores each report's own."""
    title, story = require_entity(collection, entity).title, story_of(collection, id, entity)
    hits = [each.hit for each in _story_hits(collection, [story], [{"term": {"entity": title}}])]
    before = collection.get("corrections", [hit.key for hit in hits])

    def undo() -> None:
        if collection.get("corrections", [hit.key for hit in hits]):
            undo_story(collection, story_of(collection, id, title), title)
        for hit in hits:
            if hit.key in before:
                judge_hit(collection, hit.id, title, before[hit.key]["rating"])

    return judge_story(collection, story, title, rating) if rating else undo_story(collection, story, title), undo


def rate(collection: Collection, id: str, entity: str, rating: str) -> tuple[Hit | None, Undo]:
    """Rate a pair, or with no rating take its rating back. The undo restores the one that it had."""

    def change(rating: int | str | None) -> Hit | None:
        return undo_judgment(collection, id, entity) if rating is None else judge_hit(collection, id, entity, rating)

    key = key_id(id, require_entity(collection, entity).title)
    before = collection.get("corrections", [key]).get(key, {}).get("rating")
    return change(rating or None), partial(change, before)
