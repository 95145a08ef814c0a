"""A timeline for the terminal and as JSON."""

from typing import TYPE_CHECKING, Any

from ...indexer.formats.times import iso
from .claims import claim_json, print_claim
from .search import print_marked
from .terminal import say

if TYPE_CHECKING:
    from ...scoring.reading.timelines import Timeline, TimelineEntry

OUTLETS = 5  # that are named


def sources(entry: "TimelineEntry") -> str:
    """Such as "3 reports: post.example, wire.example"."""
    from ...scoring.stories.story import outlet

    outlets = [name for name in map(outlet, [entry.hit, *entry.story.other_outlets]) if name]
    names = ", ".join(outlets[:OUTLETS])
    if len(outlets) > OUTLETS:
        names += f" and {len(outlets) - OUTLETS} more"
    reports = len(entry.story.reports)
    return ": ".join(filter(None, ["1 report" if reports == 1 else f"{reports:,} reports", names]))


def print_entries(entries: list["TimelineEntry"]) -> None:
    for entry in entries:
        hit, indent = entry.hit, " " * 14
        title = (hit.title or "(no title)") + (" (doubtful)" if hit.doubtful else "")
        print_marked(f"  {iso(hit.time)[:10]}  ", title, [(start, end) for start, end in hit.title_marks], bold=True)
        if entry.line:
            say(indent + entry.line)
        say(f"{indent}{sources(entry)} · {hit.url or hit.id}", dim=True)
        if doubtful := sum(report.doubtful for report in entry.story.reports[1:]):
            say(f"{indent}{doubtful:,} of them may be about a namesake (doubtful)", dim=True)


def print_timeline(found: "Timeline") -> None:
    if found.changes:
        say("Changes", bold=True)
        for change in found.changes:
            print_claim(change, indent="  ")
        say()
    say(f"{found.entity}: {len(found.stories):,} of {found.total:,} stories", bold=True)
    print_entries(found.stories)
    if found.related:
        say()
        say("Appears with: " + ", ".join(found.related))


def entry_json(entry: "TimelineEntry") -> dict[str, Any]:
    """The leading report's hit, and what the story adds to it."""
    from .citations import cite_news

    reports = entry.story.reports
    return entry.hit.as_json() | {
        "line": entry.line,
        "documents": [hit.id for hit in reports],
        "sources": sources(entry),
        "reports": [
            {"id": hit.id, "time": iso(hit.time), "title": hit.title, "url": hit.url, "doubtful": hit.doubtful}
            for hit in reports
        ],
        "echoes": len(reports) - 1,
        "citation": cite_news(entry.hit),
    }


def timeline_json(found: "Timeline") -> dict[str, Any]:
    return vars(found) | {
        "changes": list(map(claim_json, found.changes)),
        "stories": list(map(entry_json, found.stories)),
    }
