"""The records in a JSON value, wherever an API wraps them, as flat rows of text."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from .headings import Columns, keys_by_part

FlatRecord = dict[str, str]
FEED_ADDRESS = "@feed_url"  # a key that only the items of a JSON Feed have

# Not strict, because real exports hold NaN and raw tabs.
DECODER = json.JSONDecoder(strict=False, parse_constant=lambda name: None)
_LISTS = {"articles", "items", "entries", "results", "docs", "documents", "posts", "stories", "news", "hits", "records"}
_LISTS |= {"data", "rows", "value", "children", "response"}
_DEPTH = 4
_NESTING = {dict, list}


def records_in(value: Any, columns: Columns) -> Iterator[FlatRecord]:
    """What is no object is an empty record."""
    if isinstance(value, dict) and _NESTING.isdisjoint(map(type, value.values())):  # as most lines are
        yield _flat(value)
        return
    is_feed = isinstance(value, dict) and "jsonfeed.org" in str(value.get("version")) and "items" in value
    shared = (
        {"feed": value.get("title"), FEED_ADDRESS: value.get("feed_url") or value.get("home_page_url")}
        if is_feed
        else {}
    )
    items = value["items"] if is_feed else _unwrapped(value, columns, _DEPTH)
    for item in items if isinstance(items, list) else [value]:
        inner = None if item is value or is_feed else _unwrapped(item, columns, _DEPTH)  # a list of an API's pages
        for record in [item] if inner is None else inner:
            yield _flat(shared | record) if isinstance(record, dict) else {}


def _unwrapped(value: Any, columns: Columns, depth: int) -> list[Any] | None:
    """The list of records that a value is, or wraps. None if it is a record itself, or holds none."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not depth:
        return None
    inner = {key: each for key, each in value.items() if isinstance(each, dict | list)}
    if not inner:
        return None

    def is_document(value: Any) -> bool:
        keys = keys_by_part(tuple(_flat(value)) if isinstance(value, dict) else (), columns)
        return bool(keys["time"] + keys["changed"] and keys["title"] + keys["body"] + keys["summary"])

    if is_one := is_document(value):  # its comments and related articles are not the stream
        has_body = keys_by_part(tuple(_flat(value)), columns)["body"]
        inner = {key: each for key, each in inner.items() if key in _LISTS and each and not has_body}
    elif len(inner) == len(value) and all(map(is_document, inner.values())):  # records by their ids
        return list(inner.values())
    found = {
        key: records for key, each in inner.items() if (records := _unwrapped(each, columns, depth - 1)) is not None
    }
    lists = [records for records in found.values() if any(map(is_document, records))]
    if lists:
        return [record for records in lists for record in records]
    if is_one:
        return None
    known = (
        records for key, records in found.items() if key in _LISTS and all(isinstance(each, dict) for each in records)
    )
    return next(known, None)


def _flat(record: dict[str, Any], prefix: str = "", depth: int = _DEPTH) -> FlatRecord:
    """With dotted keys. The values of a list are joined as paragraphs."""
    flat: FlatRecord = {}
    for key, value in record.items():
        if isinstance(value, str):
            # An export that cuts its texts may leave half an emoji.
            flat[prefix + key] = (value if value.isascii() else value.encode(errors="replace").decode()).strip()
        elif isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{key}.", depth - 1) if depth else {}
        elif isinstance(value, list):
            texts = defaultdict(list)
            for each in value if depth else ():
                for name, text in _flat({key: each}, prefix, depth - 1).items():
                    texts[name].append(text)
            flat |= {name: "\n\n".join(filter(None, each)) for name, each in texts.items()}
        else:
            flat[prefix + key] = "" if value is None or isinstance(value, bool) else str(value)
    return flat
