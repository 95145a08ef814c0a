"""WARC files, such as those of Common Crawl News."""

import re
from collections.abc import Iterator
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from .. import limits
from ..errors import InputError
from ..records import Skipped
from ..web.extraction import is_html
from ..workers import Workers, ahead
from .files import PathLike, open_bytes
from .pages import PageRecord, page_record
from .times import UNDATED, TimeError, parse_time

Response = tuple[bytes, str, str, int]  # the arguments of `page_record`


def is_warc(head: bytes) -> bool:
    return re.match(rb"\s*WARC/\d\.\d+\r?\n", head) is not None


def read_warc(path: PathLike) -> Iterator[PageRecord]:
    with Workers() as workers:
        started = (
            each if isinstance(each, Skipped) else workers.start(page_record, *each) for each in _responses(path)
        )
        for each in ahead(started, workers.window):
            yield each if isinstance(each, Skipped) else each()


def _responses(path: PathLike) -> Iterator[Response | Skipped]:
    """Requests and a crawler's notes are no documents, so they are not counted as skipped."""
    from warcio.archiveiterator import WARCIterator

    with open_bytes(path) as stream:
        number = 1
        records: Any = WARCIterator(SimpleNamespace(read=stream.read1))  # what precedes damage is still read
        try:
            for record in records:
                response = _response(record) if record.rec_type in ("response", "revisit", "resource") else None
                while record.raw_stream.read(limits.MIB):
                    pass
                if record.length is None or record.raw_stream.limit:
                    raise EOFError
                if response:
                    yield response
                number += 1
            if records.offset < records.fh.tell():  # warcio stops silently within a header
                raise EOFError
        except InputError:
            raise
        except Exception:  # warcio has no common class for its errors
            raise InputError(str(path), f"is cut off or damaged at record {number}. Fetch it again.") from None


def _response(record: Any) -> Response | Skipped:
    if record.rec_type != "response" or not record.http_headers:
        return Skipped("not a web page")
    if (status := record.http_headers.get_statuscode()) != "200":
        return Skipped(f"answered {status if re.fullmatch('[0-9]{3}', status) else 'oddly'}")
    kind = record.http_headers.get_header("content-type", "")
    content = record.content_stream().read(limits.PAGE_BYTES + 1)
    if not is_html(kind, content):
        return Skipped("not a web page")
    if len(content) > limits.PAGE_BYTES:
        return Skipped("too large")
    seen = UNDATED
    with suppress(TimeError):
        seen = parse_time(record.rec_headers.get_header("WARC-Date"))
    return content, record.rec_headers.get_header("WARC-Target-URI", ""), kind, seen
