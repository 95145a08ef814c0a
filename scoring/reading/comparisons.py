"""Entities side by side: their stories and outlets by day or week, and the stories that they share."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...indexer.errors import BynameError
from ...indexer.formats.times import DAY, When, iso, seconds
from ...indexer.records import NEUTRAL
from ...indexer.store.collection import Collection
from ...retrieval.candidates import during
from ...retrieval.entities.store import require_entity
from ..stories.story import Story, outlet, stories_of
from ..stream.catch_up import update_or_fill_in
from ..stream.hits import Hit, of_class, rating_of, scan_hits

PERIOD_DAYS = {"day": 1, "week": 7}
MOST_DAYS = 45  # a longer time is counted by the week
_A_MONDAY = 4 * DAY


class PeriodCount(NamedTuple):
    start: str  # a date, in UTC
    until: str  # the start of the next period
    stories: int  # those with a report in this period, so a story may count in several
    outlets: int
    documents: int
    shared: int  # of its stories, those that another of the entities has too


class Coverage(NamedTuple):
    """One entity's side. Its totals count each story and outlet once."""

    title: str
    stories: int
    outlets: int
    documents: int
    shared: int
    periods: list[PeriodCount]


class Comparison(NamedTuple):
    entities: list[Coverage]  # all have the same periods
    by: str
    shared: list[Story]  # with two or more of the entities, most important first
    notes: list[str]


def compare(
    collection: Collection,
    names: str | Sequence[str],
    *,
    since: When = None,
    until: When = None,
    by: str | None = None,
    least: int | str = NEUTRAL,
    update: bool = True,
) -> Comparison:
    """Compare tracked entities `by` day or week. Without `update` it takes the stored hits as they are."""
    names = [names] if isinstance(names, str) else names
    titles = list(dict.fromkeys(require_entity(collection, name).title for name in names))
    start, end = seconds(since), seconds(until)
    if not titles:
        raise BynameError("Name the entities to compare.")
    if by and by not in PERIOD_DAYS:
        raise BynameError(f"Stories are counted by day or by week, not by {by!r}.")
    if start is not None and end is not None and start >= end:
        raise BynameError("The period ends before it starts. Give a later end, or an earlier start.")
    filters = [{"terms": {"entity": titles}}, of_class(rating_of(least)), *during(start, end)]
    notes = update_or_fill_in(collection) if update else []
    scored = list(scan_hits(collection, filters))

    times = [each.hit.time for each in scored]
    by = by or ("week" if times and max(times) - min(times) > MOST_DAYS * DAY else "day")
    length = PERIOD_DAYS[by] * DAY
    starts = range(_period_start(min(times), length), max(times) + 1, length) if times else range(0)
    hits: dict[str, list[Hit]] = {title: [] for title in titles}
    for each in scored:
        hits[each.hit.entity].append(each.hit)
    shared = [story for story in stories_of(scored) if len(story.entities) > 1]
    shared_ids = {story.id for story in shared}
    return Comparison([_coverage(title, hits[title], starts, shared_ids) for title in titles], by, shared, notes)


def _period_start(time: int, length: int) -> int:
    return time - (time - _A_MONDAY) % length


def _counts(hits: list[Hit], shared: set[str]) -> tuple[int, int, int, int]:
    stories = {hit.story for hit in hits}
    return len(stories), len({outlet(hit) for hit in hits} - {""}), len(hits), len(stories & shared)


def _coverage(title: str, hits: list[Hit], starts: range, shared: set[str]) -> Coverage:
    by_period = defaultdict[int, list[Hit]](list)
    for hit in hits:
        by_period[_period_start(hit.time, starts.step)].append(hit)
    periods = [PeriodCount(iso(at)[:10], iso(at + starts.step)[:10], *_counts(by_period[at], shared)) for at in starts]
    return Coverage(title, *_counts(hits, shared), periods)
