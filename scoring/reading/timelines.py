"""What happened to an entity in a period: its most important stories in order of time, and who appears with it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from ...indexer.errors import BynameError
from ...indexer.formats.times import DAY, When, seconds
from ...indexer.records import NEUTRAL, Document, Entity
from ...indexer.store.collection import Collection
from ...indexer.text.titles import without_qualifier
from ...indexer.text.tokenizer import name_key
from ...retrieval.candidates import during
from ...retrieval.documents import find_documents
from ...retrieval.entities.store import require_entity
from ...retrieval.mentions.names import whole_names
from ...retrieval.mentions.parsed_document import ParsedDocument
from ...retrieval.mentions.vocabulary import is_proper_adjective, ordinary_words
from ..stories.copies import SIZE, cosines
from ..stories.lines import story_lines
from ..stories.story import Story, stories_of
from ..stream.catch_up import update_or_fill_in
from ..stream.hits import Hit, ScoredHit, of_class, scan_hits
from ..updates.claims import ALL, find_updates
from ..updates.items import Change
from .changes import despite_parser, in_order

REPEAT_LOSS, REPEAT_SECONDS = 0.7, 3 * DAY
RELATED = 15
RELATED_STORIES = 100  # whose leading reports are read for names
OPENING = 1500  # characters of a report, in which it names those whom it is about


class TimelineEntry(NamedTuple):
    story: Story
    line: str  # the sentence that says what happened, or "" if the headline does

    @property
    def hit(self) -> Hit:
        """The leading report, which also dates the entry."""
        return self.story.best


@dataclass
class Timeline:
    entity: str
    stories: list[TimelineEntry]  # in order of time
    total: int  # stories in the period
    related: list[str]  # the names that appear with the entity, in most stories first
    notes: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)  # in order of time


def timeline(collection: Collection, name: str, since: When = None, until: When = None, limit: int = 10) -> Timeline:
    """A tracked entity's `limit` most important stories, or all with 0. It first scores what has not been scored."""
    if limit < 0:
        raise BynameError("The limit must be 0 or more.")
    entity, period = require_entity(collection, name), during(seconds(since), seconds(until))
    notes = update_or_fill_in(collection)
    hits = scan_hits(collection, [{"term": {"entity": entity.title}}, of_class(NEUTRAL), *period])
    found = timeline_of(collection, entity, list(hits), limit or None)
    updates = partial(find_updates, collection, entity.title, since=since, until=until, limit=0, status=ALL)
    found.changes = in_order(despite_parser(lambda parse: updates(parse=parse), notes), limit or None)
    found.notes = notes
    return found


def timeline_of(collection: Collection, entity: Entity, hits: list[ScoredHit], limit: int | None) -> Timeline:
    """The timeline of some hits of one entity."""
    stories = stories_of(hits)
    chosen = sorted(
        stories if limit is None else varied(stories, hits, limit), key=lambda story: (story.best.time, story.id)
    )
    entries = list(map(TimelineEntry, chosen, story_lines(collection, chosen)))
    leads = [story.best for story in stories[:RELATED_STORIES]]
    own = [without_qualifier(entity.title), *(name for hit in leads for name in hit.mentions)]
    related = related_names(find_documents(collection, [hit.id for hit in leads]), own)
    return Timeline(entity.title, entries, len(stories), related)


def varied(stories: list[Story], hits: list[ScoredHit], limit: int) -> list[Story]:
    """The most important ones. Each that is chosen lowers those of the days around it, the more the liker they are."""
    by_id = {each.hit.id: each.sketch or bytes(SIZE) for each in hits}
    sketches = b"".join(by_id[story.best.id] for story in stories)
    times = np.array([story.best.time for story in stories])
    weights, chosen = np.array([story.importance for story in stories]), []
    for _ in range(min(limit, len(stories))):
        place = int(weights.argmax())
        chosen.append(stories[place])
        near = abs(times - times[place]) < REPEAT_SECONDS
        weights[near] *= 1 - REPEAT_LOSS * cosines(sketches, by_id[stories[place].best.id])[near].clip(0, 1)
        weights[place] = -np.inf
    return chosen


def related_names(documents: Iterable[Document], own: Iterable[str]) -> list[str]:
    """The names that most of these documents open with, but for the entity's `own`."""
    own_keys = set(map(name_key, own))
    named = [_names(document) for document in documents]
    counts = Counter(name for names in named for name in names)
    ranked = sorted(counts, key=lambda name: (-counts[name], name))
    others = [name for name in ranked if name_key(name) not in own_keys]
    surnames = {name.split()[-1] for name in others[:RELATED] if " " in name}
    return [name for name in others if name not in surnames][:RELATED]


def _names(document: Document) -> set[str]:
    """Each in its longest form: "Quill" is left out beside "Mara Quill"."""
    opening = document.body if len(document.body) <= OPENING else document.body[:OPENING].rpartition(" ")[0]
    parsed = ParsedDocument(document._replace(body=opening))
    names = {parsed.span(name.first, name.after) for name in whole_names(parsed)}
    parts = {word for name in names if " " in name for word in name.split()}
    return {name for name in names - parts if " " in name or _is_name_alone(name)}


def _is_name_alone(word: str) -> bool:
    return len(word) > 2 and word.lower() not in ordinary_words() and not is_proper_adjective(word.lower())
