"""Hits as a table, JSON, CSV or an Atom feed, written as they come. Users' text stays text in each."""

import csv
import io
import re
import time
from collections.abc import Iterable, Iterator
from typing import BinaryIO
from xml.sax.saxutils import escape, quoteattr

from ...indexer.formats.times import iso
from ...indexer.records import CLASSES, GARBAGE
from ...scoring.stream.hits import Hit
from .terminal import json_line, plain

_COLUMNS = (
    "id",
    "entity",
    "class",
    "confidence",
    "time",
    "title",
    "source",
    "url",
    "mentions",
    "reasons",
    "snippet",
    "story",
    "doubtful",
)


def web_link(url: str) -> str:
    """The URL if it is http or https, so that following it runs nothing. Else nothing."""
    return url if re.fullmatch(r"https?://[^\s\x00-\x1f\x7f]+", url, re.I) else ""


def write_hits(hits: Iterable[Hit], format: str, output: BinaryIO, collection: str) -> int:
    """Write the hits as UTF-8, and count them."""
    count = 0

    def counted() -> Iterator[Hit]:
        nonlocal count
        for count, hit in enumerate(hits, 1):  # noqa: B007
            yield hit

    writers = {"table": _table, "json": _json, "jsonl": _json_lines, "csv": _csv}
    for text in _atom(counted(), collection) if format == "atom" else writers[format](counted()):
        output.write(text.encode())
    output.flush()
    return count


def _doubt(hit: Hit) -> str:
    return " (doubtful)" if hit.doubtful else ""


def class_label(hit: Hit) -> str:
    return CLASSES[hit.rating] + _doubt(hit)


def hit_line(hit: Hit) -> str:
    """For a terminal. Garbage comes with the reason why it was set aside."""
    line = f"{CLASSES[hit.rating]:<8} {hit.confidence:>4}  {hit.entity}{_doubt(hit)}"
    line += f"  {hit.title or hit.snippet[:80]}  {hit.id}"
    return plain(f"{line}  [{'; '.join(hit.reasons)}]" if hit.rating == GARBAGE else line)


def _table(hits: Iterable[Hit]) -> Iterator[str]:
    return (f"{iso(hit.time)}  {hit_line(hit)}\n" for hit in hits)


def _json_lines(hits: Iterable[Hit]) -> Iterator[str]:
    return (json_line(hit.as_json()) + "\n" for hit in hits)


def _json(hits: Iterable[Hit]) -> Iterator[str]:
    yield "["
    yield from (("," if number else "") + json_line(hit.as_json()) for number, hit in enumerate(hits))
    yield "]\n"


def text_cell(value: object) -> str:
    text = plain("; ".join(value) if isinstance(value, list) else value)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text  # or a spreadsheet would run it


def _csv(hits: Iterable[Hit]) -> Iterator[str]:
    def line(cells: Iterable[str]) -> str:
        text = io.StringIO()
        csv.writer(text, quoting=csv.QUOTE_ALL).writerow(cells)  # all, for spreadsheets that split on semicolons
        return text.getvalue()

    yield ",".join(_COLUMNS) + "\r\n"
    for hit in hits:
        fields = hit.as_json() | {"doubtful": "true" if hit.doubtful else "false"}
        yield line(text_cell(fields[column]) for column in _COLUMNS)


def _xml(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", plain(text))


def _atom(hits: Iterable[Hit], collection: str) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="utf-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom">\n'
    yield f"<id>urn:byname:{collection}</id><title>Byname: {collection}</title>"
    yield f"<updated>{iso(int(time.time()))}</updated><author><name>Byname</name></author>\n"
    for hit in hits:
        link = f"<link href={quoteattr(_xml(hit.url))}/>" if web_link(hit.url) else ""
        said = f"{hit.snippet} [{hit.entity}: {class_label(hit)}, {hit.confidence}; {'; '.join(hit.reasons)}]"
        doubt = '<category term="doubtful"/>' if hit.doubtful else ""
        yield (
            f"<entry><id>urn:byname:{collection}:{hit.key}</id><updated>{iso(hit.time)}</updated>{link}"
            f'<title type="text">{escape(_xml(hit.title or hit.snippet[:80]))}</title>'
            f'<category term={quoteattr(_xml(hit.entity))}/><category term="{CLASSES[hit.rating]}"/>{doubt}'
            f'<content type="text">{escape(_xml(said))}</content></entry>\n'
        )
    yield "</feed>\n"
