"""What a digest says, in the words that its text, its page and its messages share."""

import shlex
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from ...indexer.formats.times import iso
from ...indexer.records import CENTRAL, GARBAGE, NEUTRAL, RELEVANT
from ...scoring.reading.digests import Digest, Entry
from ...scoring.stories.bursts import Burst
from ...scoring.stories.story import Story, is_comment, outlet
from ...scoring.stream.hits import Hit
from ...scoring.updates.items import Change
from . import suggested_names
from .claims import difference

SUGGESTED = 5  # names that are asked about; the rest are counted
_ROLES = {CENTRAL: "About {}", RELEVANT: "Bears on {}", NEUTRAL: "Mentions {}", GARBAGE: "Probably not about {}"}
_LOW = ("garbage", "neutral")
_LEFT_OUT = {
    "more": ("story but for its headline", "stories but for their headlines"),
    "repeated": ("story sent before", "stories sent before"),
    "lesser": ("relevant hit", "relevant hits"),
    "passing": ("passing mention", "passing mentions"),
    "doubtful": ("doubtful hit", "doubtful hits"),
    "garbage": ("hit taken for another's", "hits taken for another's"),
    "earlier": ("earlier hit", "earlier hits"),
}


class Way(NamedTuple):
    """How to see what was left out."""

    what: str
    command: str


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def day(time: int) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%d %b %Y}".lstrip("0")


def _moment(time: int) -> str:
    return day(time) + (f", {iso(time)[11:16]} UTC" if time % 86_400 else "")


def headline(hit: Hit) -> str:
    return _cut(hit.title, 300) or _cut(hit.snippet, 80) or "(no title)"


def _cut(text: str, length: int) -> str:
    return text[:length] + "…" * (len(text) > length)


def tally(digest: Digest) -> str:
    stories = len(digest.entries) + len(digest.headlines)
    said = [counted(len(digest.changes), "change")] if digest.changes else []
    if stories:
        said.append(counted(stories, "story", "stories"))
    return " and ".join(said) or ("No stories" if digest.period == "dates" else "No new stories")


def change_label(change: Change) -> str:
    return change.kind.capitalize() + (f": {change.value}" if change.value else "")


def change_heading(change: Change) -> str:
    return f"{change.entity} · {change_label(change)} ({change.status}, {change.date})"


def change_history(change: Change) -> list[str]:
    return [f"Earlier, {each.status} on {each.date}: {each.text}" for each in change.history]


def subject(digest: Digest) -> str:
    leads = (*digest.changes, *(entry.story.best for entry in digest.entries))
    entities = list(dict.fromkeys(each.entity for each in leads))
    names = _cut(", ".join(entities[:3]), 90) + " and others" * (len(entities) > 3)
    failing = f", {counted(len(digest.failing), 'source')} failing" * bool(digest.failing)
    return f"Byname {kind(digest)}: {tally(digest).lower()}{f' on {names}' * bool(names)}{failing}"


def kind(digest: Digest) -> str:
    return "alert" if digest.period == "alert" else "digest"


def period(digest: Digest) -> str:
    if digest.period == "alert":
        return "Changes and central stories that have just come in or moved on."
    if digest.period == "new":
        return f"New since the digest of {_moment(digest.previous or 0)}."
    if digest.period == "first":
        return f"The latest week, from {day(digest.since or 0)}, since this is the first digest."
    ends = (f"{word} {_moment(time)}" for word, time in (("from", digest.since), ("before", digest.until)) if time)
    return f"Documents {', '.join(ends) or 'of any date'}."


def why(entry: Entry) -> str:
    """Why the story matters."""
    story = entry.story
    lead = [hit.entity for hit in story.by_entity if hit.rating == story.best.rating and not hit.doubtful]
    reasons = f": {', '.join(story.best.reasons)}" * bool(story.best.reasons)
    said = [_ROLES[story.best.rating].format(story.best.entity) + reasons]
    said += [f"Also about {', '.join(lead[1:])}"] * (story.best.rating == CENTRAL and len(lead) > 1)
    said += [f"{entry.independent} outlets report it in their own words"] * (entry.independent > 1)
    said += [f"Part of a burst for {', '.join(each.entity for each in entry.bursts)}"] * bool(entry.bursts)
    said += ["The name may be another bearer's"] * story.best.doubtful
    return ". ".join(said) + "."


def line(entry: Entry) -> str:
    """The story's line, unless its claim says the same."""
    return "" if entry.claim and entry.claim.text == entry.line else entry.line


def news(entry: Entry) -> str:
    """The story's claim, which need not be said again if it is the headline."""
    if not (claim := entry.claim):
        return ""
    said = "the headline." if claim.text == entry.story.best.title else claim.text
    return f"Not on the page: {said} It has {difference(claim)}" if claim.first.change else f"Not on the page: {said}"


def about(entry: Entry) -> str:
    """What stands with a story's headline: its entities, its outlet and date, and what kind of story it is."""
    story = entry.story
    names = ", ".join(hit.entity + (" (doubtful)" if hit.doubtful else "") for hit in story.by_entity)
    said = [names, byline(story.best)]
    if entry.continuing:
        said.append("continuing, with new reports only")
    return " · ".join(said)


def byline(hit: Hit) -> str:
    return ", ".join(filter(None, [outlet(hit), day(hit.time)]))


def others(story: Story) -> list[tuple[str, Hit]]:
    """All further reports, each with its label. Comment comes last."""
    return [("Comment" if is_comment(hit) else "Also", hit) for hit in sorted(story.reports[1:], key=is_comment)]


def burst_rows(digest: Digest) -> list[tuple[str, str]]:
    return [(burst.entity, _burst_words(burst)) for burst in digest.bursts]


def _burst_words(burst: Burst) -> str:
    usual = f"about {burst.usual:,.0f} a day" if burst.usual >= 1 else "fewer than one a day"
    return f"{burst.documents:,} documents in 24 hours up to {day(burst.until - 1)}; usually {usual}"


def left_out(digest: Digest) -> Iterator[tuple[str, str]]:
    for entity, counts in sorted(digest.left_out.items()):
        yield entity, ", ".join(counted(counts[reason], *_LEFT_OUT[reason]) for reason in _LEFT_OUT if counts[reason])


def _program(digest: Digest) -> str:
    return "byname" if digest.collection == "default" else f"byname --collection {digest.collection}"


def questions(digest: Digest) -> list[Way]:
    """The suggested names, each with the command that accepts it."""
    byname, found = _program(digest), []
    for each in digest.suggested[:SUGGESTED]:
        what = f"{suggested_names.question(each)} {suggested_names.example(each)}".rstrip()
        found.append(Way(what, suggested_names.accepting(each, byname)))
    if rest := digest.suggested[SUGGESTED:]:
        found.append(Way(f"And {counted(len(rest), 'more name')}.", f"{byname} entities list"))
    return found


def ways(digest: Digest) -> list[Way]:
    byname = _program(digest)
    narrowed = f" --until {iso(digest.until).removesuffix('T00:00:00Z')}" if digest.until else ""
    narrowed += f" --entity {shlex.quote(digest.entity)}" if digest.entity else ""
    found = []
    for what, reasons, command in (
        ("All stories in full", ("more", "repeated", "lesser"), "digest --limit 0"),
        ("Passing mentions and other hits", ("passing", "garbage"), "stream hits"),
        ("Doubtful hits", ("doubtful",), "stream hits --doubtful"),
        ("Earlier stories", ("earlier",), "digest --limit 0"),
    ):
        if times := [digest.left_out_since[reason] for reason in reasons if reason in digest.left_out_since]:
            lower = f" --min-class {digest.least}" * (command.startswith("digest") and digest.least in _LOW)
            found.append(Way(what, f"{byname} {command} --since {iso(min(times))[:10]}{narrowed}{lower}"))
    return found
