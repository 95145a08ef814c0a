"""Documents in JSON, or in a table with a header."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest

from .. import limits
from ..errors import InputError
from ..records import Document, Skipped
from ..web.fetch import Fetched, shown_url
from .files import PathLike, numbered_lines, read_text
from .headings import find_key, keys_by_part, part_of
from .html import plain_text
from .ids import feed_item_id, row_id
from .items import ORDER_MEND, Warnings, absolute, feed_time, joined
from .json_records import DECODER, FEED_ADDRESS, FlatRecord, records_in
from .options import FIELDS, ReadOptions
from .tables import Layout, Row, heading, read_cells
from .times import AmbiguousDate, FileDates, TimeError, stream_id_time

_EXPECTED = "a time and a title or body"
_NAME_THEM = "Name them with --column time=HEADING --column body=HEADING"
_CLOCK = re.compile(r"\d\d?(?::\d\d(?::\d\d(?:\.\d+)?)?|(?= ?[AP]\.?M))(?:[ A-Z+-].{0,30})?", re.I)
_NULLS = {"", "none", "null", "nan", "nat", "n/a"}
_GAP = re.compile(r"(?>(?:\s++|(?:#|//|```).*)*)(?=\S)")  # passes over comments too

Rows = Iterator[Row[FlatRecord]]


def read_json_documents(path: PathLike, options: ReadOptions, start: int = 0) -> Iterator[Document | Skipped]:
    def rows(start: int) -> Rows:
        if is_json_lines(path):
            return _json_lines(numbered_lines(path, start, options.growing), options)
        return _json_values(str(path), read_text(path), options)

    return _documents(str(path), rows, options, start)


def read_json_answer(name: str, fetched: Fetched, options: ReadOptions) -> Iterator[Document | Skipped]:
    charset = fetched.charset or "utf-8"
    try:
        text = fetched.content.decode(charset).lstrip("\ufeff")
    except (UnicodeError, LookupError):
        raise InputError(
            name, f"is not {charset} text, as it should be. Save it as UTF-8, and load the file."
        ) from None
    return _documents(name, lambda start: _json_values(name, text, options), options, address=fetched.url)


def read_table_documents(path: PathLike, options: ReadOptions, start: int = 0) -> Iterator[Document | Skipped]:
    named = {heading(name): field for field, name in options.columns.items()}

    def field_of(cell: str) -> str:
        part = named.get(heading(cell)) or part_of(cell)[0]
        return {"summary": "body", "changed": "time"}.get(part, part)

    columns = [["time"], *([field] for field in FIELDS if field != "time")]
    layout = Layout(columns, list, f"{_EXPECTED}. {_NAME_THEM}", len(columns) - 1, free_text=True, rename=field_of)

    def rows(start: int) -> Rows:
        header, found = read_cells(path, layout, start, options.growing)
        if header:
            _check_columns(str(path), options, header)
        header = [name + " " * header[:at].count(name) for at, name in enumerate(header)]  # one may come twice
        for line, cells, fault in found:
            yield Row(line, None if cells is None else dict(zip_longest(header, cells, fillvalue="")), fault)

    return _documents(str(path), rows, options, start)


def _check_columns(name: str, options: ReadOptions, keys: Iterable[str]) -> None:
    keys = tuple(keys)
    for column in options.columns.values():
        if not find_key(column, keys):
            raise InputError(name, f"has no column {column!r}. Name one of {_listed(keys)}.")


def _listed(keys: Iterable[str]) -> str:
    return ", ".join(repr(key[:40]) for key in list(keys)[:30] if not key.startswith("@"))


def _documents(
    name: str, rows: Callable[[int], Rows], options: ReadOptions, start: int = 0, address: str = ""
) -> Iterator[Document | Skipped]:
    columns, warn = tuple(options.columns.items()), Warnings(name)

    def all_dates() -> Iterator[str]:
        return (_time(row.record, keys_by_part(tuple(row.record), columns)) for row in rows(0) if row.record)

    dates = FileDates(all_dates, options.day_first)
    seen: dict[str, None] = {}
    for line, record, fault in rows(start):
        if record is not None:
            if columns and len(seen) < 10_000:
                seen |= dict.fromkeys(record)
            try:
                yield _document(record, keys_by_part(tuple(record), columns), dates, warn, address)
                continue
            except AmbiguousDate as error:
                raise InputError(name, f"{error}. {ORDER_MEND}", line) from None
            except (TimeError, ValueError) as error:
                fault = f"{error}."
        yield Skipped("could not be read", str(InputError(name, fault, line)))
    if seen and not start:
        _check_columns(name, options, seen)


def _document(
    record: FlatRecord, keys: dict[str, list[str]], dates: FileDates, warn: Warnings, address: str
) -> Document | Skipped:
    def first(part: str) -> str:
        for key in keys[part]:
            if record[key]:
                return record[key]
        return ""

    title, body, id = plain_text(first("title")), _body(record, keys, warn), first("id")
    if not title and not body:
        if keys["title"] or keys["body"] or keys["summary"] or (keys["time"] and keys["id"] and len(record) <= 4):
            return Skipped("no title and no body")
        raise ValueError(
            f"is not an object with {_EXPECTED}" + (f", but has {_listed(record)}. {_NAME_THEM}" if record else "")
        )
    if "E+" in id and re.fullmatch(r"\d([.,]\d+)?E\+\d\d", id):
        raise ValueError(f"a spreadsheet has rounded the id to {id}. Format that column as text and export again")
    id = id.removesuffix(".0") if id[:-2].isdigit() else id
    base, written = record.get(FEED_ADDRESS, ""), _time(record, keys)
    source, url = first("source"), absolute(first("url").partition("\n")[0], address, base)
    time = stream_id_time(id)
    if time is None and (FEED_ADDRESS in record or (address and written)):
        time = feed_time([written] if written else [], dates, warn)
    elif time is None:
        if not written:
            raise TimeError("has no time: add one, like 2012-03-08T04:30:00Z, or name it with --column time=HEADING")
        time = dates.parse(written)
    if FEED_ADDRESS in record:
        id = feed_item_id(id, url, base or shown_url(address), source, title, body)
    else:
        id = row_id(id, url, time, title, body)
    return Document(id, time, title, body, source, url, _author(record, keys))


def _author(record: FlatRecord, keys: dict[str, list[str]]) -> str:
    for key in keys["author"]:
        if record[key].strip("0123456789"):  # not a user's number
            return plain_text(record[key]).replace("\n\n", ", ")[: limits.NAME_CHARS]
    return ""


def _time(record: FlatRecord, keys: dict[str, list[str]]) -> str:
    """A record's time, which may be spread over a date, a time of day and a zone."""
    if len(keys["time"]) == 1 and not (keys["changed"] or keys["zone"]) and keys["clock"] in ([], keys["time"]):
        time = record[keys["time"][0]]
        return "" if time.lower() in _NULLS else time
    values = (record[key] for key in keys["time"] + keys["changed"] if record[key].lower() not in _NULLS)
    time = next((value for value in values if not _CLOCK.fullmatch(value)), "")
    clock = next((record[key] for key in keys["clock"] if _CLOCK.fullmatch(record[key])), "")
    if (
        time
        and clock
        and ":" not in (day := re.sub(r"[ T]0?0:00(:00)?$", "", time))
        and not re.fullmatch(r"\d{9,}", day)
    ):
        time = f"{day} {clock}"
    zone = next((record[key] for key in keys["zone"] if record[key].lower() not in _NULLS), "")
    return (
        f"{time} {zone}"
        if zone and re.search(r"(?<![+-])\b\d\d?:\d\d(:\d\d)?( ?[AP]M)?$|T[\d:]+$", time, re.I)
        else time or clock
    )


def _body(record: FlatRecord, keys: dict[str, list[str]], warn: Warnings) -> str:
    texts = [plain_text(record[key]) for key in keys["summary"] + keys["body"]]
    # Prose under a heading that we don't know may hold the only mention. Beside a known body, a few words are a label.
    least_words = 12 if any(record[key] for key in keys["body"]) else 4
    for key in keys["other"]:
        if _is_prose(record[key], least_words):
            warn(f"column {key}", f"{key[:60]!r} is read as part of the body. To choose, add --column body=HEADING.")
            texts.append(plain_text(record[key]))
    return texts[0] if len(texts) == 1 else joined(texts)


def _is_prose(text: str, words: int) -> bool:
    start = text[:400]
    unspaced = len(re.findall("[\u0e00-\u0eff\u3040-\u9fff]", start)) // 2  # Thai, Japanese and Chinese
    sentence = start.endswith((".", "!", "?"))
    return not start.startswith(("{", "['", '["', "[{")) and len(start.split()) + unspaced + sentence >= words


def is_json_lines(path: PathLike) -> bool:
    """Whether each value has a line of its own. A damaged first line must not decide that."""
    lines = (line.strip() for _, line in numbered_lines(path, growing=True))
    opening = (line for line in lines if line.startswith(("{", "[")))
    first = next(opening, "")
    if first.startswith("[") or first.endswith(("{", "[", ",")):
        return False
    return first.endswith("}") or not next(lines, "").startswith('"')


def _json_lines(lines: Iterator[tuple[int, str]], options: ReadOptions) -> Rows:
    broken, columns = None, tuple(options.columns.items())
    for number, line in lines:
        line = line.strip().lstrip("\ufeff")
        if not line or line.startswith(("#", "//", "```")):
            continue
        if broken:
            yield broken
            broken = None
        try:
            for record in records_in(DECODER.decode(line), columns):
                yield Row(number, record)
        except (ValueError, RecursionError) as error:
            broken = Row(number, None, f"is not valid JSON ({getattr(error, 'msg', error)}). Write one object a line.")
    if broken and not options.growing:
        yield broken


def _json_values(name: str, text: str, options: ReadOptions) -> Rows:
    """One JSON value, or several in a row, as `jq` prints them."""
    line, counted, at = 1, 0, 0
    while found := _GAP.match(text, at):
        line, counted = line + text.count("\n", counted, found.end()), found.end()
        try:
            value, at = DECODER.raw_decode(text, found.end())
        except (ValueError, RecursionError) as error:
            line = error.lineno if isinstance(error, json.JSONDecodeError) else line
            raise InputError(
                name, f"is cut off, or is not valid JSON ({getattr(error, 'msg', error)}).", line
            ) from None
        yield from (Row(line, record) for record in records_in(value, tuple(options.columns.items())))
