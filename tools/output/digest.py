"""A digest for the terminal, as JSON, as a page and as a message. Users' text stays text in each."""

import re
import shutil
import textwrap
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import quote

from ...indexer.formats.times import iso
from ...scoring.delivery.destinations import Format, Message
from ...scoring.reading.digests import Digest, Entry
from ...scoring.stories.bursts import Burst
from ...scoring.stories.grouping import Story, outlet
from . import digest_words as words
from .claims import claim_json
from .hits import web_link
from .search import print_marked, segments
from .suggested_names import REFUSE
from .terminal import plain, say

# No escape works in every chat. So markup gives way to letters that look alike, and a zero-width space breaks
# whatever a chat would turn into a ping or a link.
_LOOKALIKES = str.maketrans("<>[]*_`~|\\", "‹›［］∗ˍˋ∼¦⧵")
_ACTIVE = re.compile(r"[@#]|:(?=\S)|\.(?=[^\W\d_]{2})|&(?=#?\w+;)")

Line = tuple[str, str, str]  # its kind, its indent and its text


def render(digest: Digest, format: Format) -> Message:
    if format == "html":
        return Message(_header(words.subject(digest)), digest_page(digest))
    if format == "text":
        return Message(_header(words.subject(digest)), _text(_lines(digest), lambda kind, text: plain(text)))
    lines = (line for line in _lines(digest) if line[0] not in ("subject", "snippet"))
    return Message(chat_text(words.subject(digest)), _text(lines, _for_chat))


def _header(text: str) -> str:
    return plain(text).replace("=?", "= ?")  # or a mail program would decode it


def chat_text(text: str) -> str:
    return _ACTIVE.sub("\\g<0>\u200b", plain(text).translate(_LOOKALIKES))


def _for_chat(kind: str, text: str) -> str:
    return quote(text, safe="%/:?#&=+,;", errors="replace") if kind == "link" else chat_text(text)


def _text(lines: Iterable[Line], safe: Callable[[str, str], str]) -> str:
    return "".join(f"{indent}{safe(kind, text)}\n" for kind, indent, text in lines)


def _lines(digest: Digest) -> Iterator[Line]:
    def section(heading: str, rows: list[str]) -> list[Line]:
        return [("", "", ""), ("heading", "", heading), *(("", "  ", row) for row in rows)] if rows else []

    yield "subject", "", words.subject(digest)
    yield "dim", "", words.period(digest)
    yield from (("", "", note) for note in digest.notes)
    yield from section("Failing sources", [f"{name}: {error}" for name, error in digest.failing])
    yield from section("Bursts", [f"{entity}: {burst}" for entity, burst in words.burst_rows(digest)])
    for rank, entry in enumerate(digest.entries, 1):
        yield "", "", ""
        yield from _story_lines(f"{rank:>2}. ", entry)
    if digest.headlines:
        yield from [("", "", ""), ("heading", "", "More stories")]
    for story in digest.headlines:
        yield "", "  ", f"{words.headline(story.best)} ({words.brief(story)})"
        if web_link(story.best.url):
            yield "link", "    ", story.best.url
        yield from _other_lines("    ", story)
    if digest.suggested:
        yield from section("Suggested names", [REFUSE])
    for way in words.questions(digest):
        yield from [("", "  ", way.what), ("command", "    ", way.command)]
    yield from section("Left out", [f"{entity}: {counts}" for entity, counts in words.left_out(digest)])
    yield from (("command", "  ", f"{way.what}: {way.command}") for way in words.ways(digest))


def _story_lines(number: str, entry: Entry) -> Iterator[Line]:
    best, indent = entry.story.best, " " * len(number)
    yield "heading", number, words.headline(best) + "".join(f" ({label})" for label in words.labels(entry))
    yield "dim", indent, f"{', '.join(words.entities(entry))} · {words.byline(best)}"
    if best.snippet and best.snippet != best.title:
        yield "snippet", indent, best.snippet
    if entry.claim:
        yield "claim", indent, words.news(entry)
    yield "why", indent, words.why(entry)
    if web_link(best.url):
        yield "link", indent, best.url
    yield from _other_lines(indent, entry.story)


def _other_lines(indent: str, story: Story) -> Iterator[Line]:
    reports, rest = words.others(story)
    for hit in reports:
        yield "dim", indent, f"Also: {words.headline(hit)} ({outlet(hit) or words.day(hit.time)})"
        if web_link(hit.url):
            yield "link", indent + "  ", hit.url
    if rest:
        yield "dim", indent, rest


def print_digest(digest: Digest) -> None:
    marks = {entry.story.best.snippet: entry.story.best.snippet_marks for entry in digest.entries}
    width = min(max(shutil.get_terminal_size((120, 0)).columns, 40), 120)
    styles = {"subject": {"bold": True}, "heading": {"bold": True}, "why": {"fg": "cyan"}, "dim": {"dim": True}}
    for kind, indent, text in _lines(digest):
        if kind in ("link", "command") or not text:
            say(indent + text, dim=True)
            continue
        line, start = plain(text), 0  # `plain` keeps every offset
        for piece in textwrap.wrap(line, width - len(indent), break_on_hyphens=False):
            start = line.index(piece, start)
            if kind == "snippet":
                cut = [(max(a - start, 0), b - start) for a, b in marks[text] if b > start and a < start + len(piece)]
                print_marked(indent, piece, cut)
            else:
                say(indent + piece, **styles.get(kind, {}))
            start, indent = start + len(piece), " " * len(indent)


def digest_page(digest: Digest) -> str:
    """One HTML page that loads nothing else, and reads well where a mail program drops its style sheet."""
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__ or "", "."), autoescape=True, trim_blocks=True, lstrip_blocks=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )  # fmt: skip
    templates.filters |= {"web_link": web_link, "segments": segments, "outlet": outlet}
    return templates.get_template("digest.html.jinja").render(digest=digest, words=words, refuse=REFUSE)


def digest_json(digest: Digest) -> dict[str, Any]:
    times = {name: getattr(digest, name) for name in ("made", "since", "until", "previous")}
    return {
        "collection": digest.collection,
        "period": digest.period,
        **{name: None if time is None else iso(time) for name, time in times.items()},
        "stories": list(map(_story_json, digest.entries)),
        "more": digest.more,
        "headlines": list(map(_headline_json, digest.headlines)),
        "bursts": list(map(_burst_json, digest.bursts)),
        "left_out": {entity: dict(counts) for entity, counts in sorted(digest.left_out.items())},
        "see": [way._asdict() for way in words.ways(digest)],
        "suggested": [each._asdict() for each in digest.suggested],
        "failing_sources": [each._asdict() for each in digest.failing],
        "notes": digest.notes,
    }


def _story_json(entry: Entry) -> dict[str, Any]:
    story = entry.story
    return story.best.as_json() | {
        "entities": story.entities,
        "why": words.why(entry),
        "claims": [claim_json(entry.claim)] if entry.claim else [],
        "importance": round(entry.importance, 3),
        "continuing": entry.continuing,
        "outlet": outlet(story.best),
        "other_outlets": [{"outlet": outlet(hit), "title": hit.title, "url": hit.url} for hit in story.other_outlets],
        "independent_outlets": entry.independent,
        "documents": [hit.id for hit in story.reports],
        "bursts": list(map(_burst_json, entry.bursts)),
    }


def _headline_json(story: Story) -> dict[str, Any]:
    best = story.best
    told = {"id": best.id, "time": iso(best.time), "title": words.headline(best), "url": best.url}
    others = [{"title": words.headline(hit), "url": hit.url} for hit in story.reports[1:]]
    return told | {"entities": story.entities, "documents": [hit.id for hit in story.reports], "other_reports": others}


def _burst_json(burst: Burst) -> dict[str, Any]:
    return burst._asdict() | {"until": iso(burst.until), "usual": round(burst.usual, 1)}
