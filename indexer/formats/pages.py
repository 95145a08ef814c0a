"""Saved web pages. Finding their articles is slow, so all but the first few are given to worker processes."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from .. import limits
from ..errors import InputError
from ..records import Document, Skipped
from ..web.extraction import ArticleError, extract_article
from ..workers import Workers, ahead
from .files import PathLike, open_bytes
from .ids import row_id
from .times import DAY, UNDATED

Entry = TypeVar("Entry")
PageRecord = Document | Skipped

PAGE_NAME = re.compile(r"\.[xs]?html?(?:\.(?:gz|bz2|xz))?$", re.I)
_FEED_ROOT = re.compile(r"<(?:rss|feed|rdf:RDF)[\s>]")
_SAVED_FROM = re.compile(rb"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(https?://\S+)")


def is_page(path: PathLike, head: str) -> bool:
    """HTML under any other name is more likely a failed download than an article."""
    return bool(PAGE_NAME.search(str(path))) and head.startswith("<") and not _FEED_ROOT.search(head)


def page_record(content: bytes, url: str = "", content_type: str = "", seen: int = UNDATED) -> PageRecord:
    """`seen` is when the page was fetched."""
    try:
        article = extract_article(content, url, content_type, stubs=True)
    except ArticleError as error:
        return Skipped(error.reason)
    time = article.time or seen
    if seen != UNDATED and (time > seen + DAY or time == seen - seen % DAY):  # impossible, or only the day
        time = seen
    site = (urlsplit(article.url).hostname or "").removeprefix("www.")
    id = row_id("", article.url, UNDATED, article.title, article.body)
    return Document(id, time, article.title, article.body, site, article.url, article.author)


def read_page(path: PathLike) -> PageRecord:
    with open_bytes(path) as stream:
        content = stream.read(limits.PAGE_BYTES + 1)
    if len(content) > limits.PAGE_BYTES:
        cause = f"is larger than {limits.PAGE_BYTES // limits.MIB} MiB. Save the page without its pictures."
        raise InputError(Path(path), cause)
    saved = _SAVED_FROM.search(content[:4096])
    return page_record(content, saved[1].decode(errors="replace") if saved else "")


def pages_ahead(
    entries: Iterable[Entry], path_of: Callable[[Entry], str]
) -> Iterator[tuple[Entry, Callable[[], PageRecord] | None]]:
    """Each entry with a function that reads its page, if its path is that of a page. The reading begins early."""

    def start(path: str) -> Callable[[], PageRecord] | None:
        if not (PAGE_NAME.search(path) and os.path.isfile(path)):
            return None
        early = workers.start(_stamped_page, os.path.abspath(path))

        def read() -> PageRecord:
            stamp, record = early()
            return record if record and stamp == _stamp(path) else read_page(path)

        return read

    with Workers() as workers:
        yield from ahead(((entry, start(path_of(entry))) for entry in entries), workers.window)


def _stamped_page(path: str) -> tuple[object, PageRecord | None]:
    try:
        return _stamp(path), read_page(path)
    except (InputError, OSError):  # the loader meets it again, and reports it
        return None, None


def _stamp(path: str) -> tuple[int, int, int]:
    about = os.stat(path)
    return about.st_size, about.st_mtime_ns, about.st_ctime_ns
