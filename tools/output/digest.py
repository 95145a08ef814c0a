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
from ...scoring.stories.story import Story, outlet
from . import digest_words as words
from .claims import claim_json, support
from .hits import web_link
from .suggested_names import REFUSE
from .terminal import plain, say

# No escape works in every chat. So markup gives way to letters that look alike, and a zero-width space breaks
# whatever a chat would turn into a ping or a link.
_LOOKALIKES = str.maketrans("<>[]*_`~|\\", "‹›［］∗ˍˋ∼¦⧵")
_ACTIVE = re.compile(r"[@#]|:(?=\S)|\.(?=[^\W\d_]{2})|&(?=#?\w+;)")

Line = tuple[str, str, str]  # its kind, its indent and its text


def render(digest: Digest, format: Format, reasons: bool = False) -> Message:
    subject, lines = words.subject(digest), _lines(digest, reasons)
    if format == "html":
        return Message(_header(subject), digest_page(digest, reasons))
    if format == "text":
        return Message(_header(subject), _text(lines, lambda kind, text: plain(text)))
    return Message(chat_text(subject), _text((line for line in lines if line[0] != "subject"), _for_chat))


def _header(text: str) -> str:
    return plain(text).replace("=?", "= ?")  # or a mail program would decode it


def chat_text(text: str) -> str:
    return _ACTIVE.sub("\\g<0>\u200b", plain(text).translate(_LOOKALIKES))


def _for_chat(kind: str, text: str) -> str:
    return quote(text, safe="%/:?#&=+,;", errors="replace") if kind == "link" else chat_text(text)


def _text(lines: Iterable[Line], safe: Callable[[str, str], str]) -> str:
    return "".join(f"{indent}{safe(kind, text)}\n" for kind, indent, text in lines)


def _lines(digest: Digest, reasons: bool) -> Iterator[Line]:
    def section(heading: str, rows: list[str]) -> list[Line]:
        return [("", "", ""), ("heading", "", heading), *(("", "  ", row) for row in rows)] if rows else []

    yield "subject", "", words.subject(digest)
    yield "dim", "", words.period(digest)
    yield from (("", "", note) for note in digest.notes)
    if digest.changes:
        yield from [("", "", ""), ("heading", "", "Changes")]
    for change in digest.changes:
        yield "heading", "  ", words.change_heading(change)
        yield "", "    ", change.text
        yield from (("dim", "    ", text) for text in (*words.change_history(change), support(change)))
        if web_link(change.first.document.url):
            yield "link", "    ", change.first.document.url
    yield from section("Failing sources", [f"{name}: {error}" for name, error in digest.failing])
    yield from section("Bursts", [f"{entity}: {burst}" for entity, burst in words.burst_rows(digest)])
    for rank, entry in enumerate(digest.entries, 1):
        yield "", "", ""
        yield from _story_lines(f"{rank:>2}. ", entry, reasons)
    if digest.headlines:
        yield from [("", "", ""), ("heading", "", "More stories")]
    for entry in digest.headlines:
        yield "", "  ", f"{words.headline(entry.story.best)} ({words.about(entry)})"
        yield from _source_lines("    ", entry.story)
    if digest.suggested:
        yield from section("Suggested names", [REFUSE])
    for way in words.questions(digest):
        yield from [("", "  ", way.what), ("command", "    ", way.command)]
    yield from section("Left out", [f"{entity}: {counts}" for entity, counts in words.left_out(digest)])
    yield from (("command", "  ", f"{way.what}: {way.command}") for way in words.ways(digest))


def _story_lines(number: str, entry: Entry, reasons: bool) -> Iterator[Line]:
    indent = " " * len(number)
    yield "heading", number, words.headline(entry.story.best)
    yield "dim", indent, words.about(entry)
    yield from (("", indent, text) for text in (words.line(entry), words.news(entry)) if text)
    if reasons:
        yield "why", indent, words.why(entry)
    yield from _source_lines(indent, entry.story)


def _source_lines(indent: str, story: Story) -> Iterator[Line]:
    if web_link(story.best.url):
        yield "link", indent, story.best.url
    for label, hit in words.others(story):
        yield "dim", indent, f"{label}: {words.headline(hit)} ({words.byline(hit)})"
        if web_link(hit.url):
            yield "link", indent + "  ", hit.url


def print_digest(digest: Digest, reasons: bool = False) -> None:
    width = min(max(shutil.get_terminal_size((120, 0)).columns, 40), 120)
    styles = {"subject": {"bold": True}, "heading": {"bold": True}, "why": {"fg": "cyan"}, "dim": {"dim": True}}
    for kind, indent, text in _lines(digest, reasons):
        if kind in ("link", "command") or not text:
            say(indent + text, dim=True)
            continue
        for piece in textwrap.wrap(plain(text), width - len(indent), break_on_hyphens=False):
            say(indent + piece, **styles.get(kind, {}))
            indent = " " * len(indent)


def digest_page(digest: Digest, reasons: bool = False) -> str:
    """One HTML page that loads nothing else, and reads well where a mail program drops its style sheet."""
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__ or "", "."), autoescape=True, trim_blocks=True, lstrip_blocks=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )  # fmt: skip
    templates.filters |= {"web_link": web_link, "support": support}
    return templates.get_template("digest.html.jinja").render(
        digest=digest, words=words, refuse=REFUSE, reasons=reasons
    )


def digest_json(digest: Digest) -> dict[str, Any]:
    times = {name: getattr(digest, name) for name in ("made", "since", "until", "previous")}
    return {
        "collection": digest.collection,
        "period": digest.period,
        **{name: None if time is None else iso(time) for name, time in times.items()},
        "changes": list(map(claim_json, digest.changes)),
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
        "line": entry.line,
        "why": words.why(entry),
        "claims": [claim_json(entry.claim)] if entry.claim else [],
        "importance": round(story.importance, 3),
        "continuing": entry.continuing,
        "outlet": outlet(story.best),
        "other_outlets": [{"outlet": outlet(hit), "title": hit.title, "url": hit.url} for hit in story.other_outlets],
        "independent_outlets": entry.independent,
        "documents": [hit.id for hit in story.reports],
        "other_reports": _others_json(story),
        "bursts": list(map(_burst_json, entry.bursts)),
    }


def _headline_json(entry: Entry) -> dict[str, Any]:
    story, best = entry.story, entry.story.best
    told = {"id": best.id, "time": iso(best.time), "title": words.headline(best), "url": best.url}
    told |= {"story": story.id, "entities": story.entities, "continuing": entry.continuing}
    return told | {"documents": [hit.id for hit in story.reports], "other_reports": _others_json(story)}


def _others_json(story: Story) -> list[dict[str, str]]:
    return [{"title": words.headline(hit), "url": hit.url} for hit in story.reports[1:]]


def _burst_json(burst: Burst) -> dict[str, Any]:
    return burst._asdict() | {"until": iso(burst.until), "usual": round(burst.usual, 1)}
