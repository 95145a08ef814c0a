"""The one reader of tables: documents, judgments, runs, facts and labels, as people and spreadsheets save them."""

import csv
import logging
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Generic, NamedTuple, TypeVar

from .. import limits
from ..errors import InputError
from .files import PathLike, numbered_lines

Parsed = TypeVar("Parsed")
Line = tuple[int, str]  # its number, and its text with the ending

SAMPLE_LINES = 200
SAMPLE_CHARS = 4 * limits.MIB
TITLE_ROWS = 20
_CELL_LINES = 100_000
_BLANKS = " "  # stands for any run of white space
_SEPARATORS = ("\t", ",", ";", "|", _BLANKS)

csv.field_size_limit(limits.LINE_CHARS)
log = logging.getLogger("byname")


class Layout(NamedTuple, Generic[Parsed]):
    """What a kind of table holds.

    `columns` gives, for each column, the words that may head it. `parse` gets a row's cells in that order (or, in
    a file without a header, as they stand), and raises ValueError with the cause if they do not fit.
    """

    columns: Sequence[Sequence[str]]
    parse: Callable[[list[str]], Parsed]
    expected: str  # "a document id, an entity and a rating"
    optional: int = 0  # how many of the last columns a header may lack
    free_text: bool = False  # a header is required, cells may span lines, and "#" starts no comment
    rename: Callable[[str], str] | None = None  # gives a heading's word in `columns`, where no list could hold them all


class Row(NamedTuple, Generic[Parsed]):
    line: int
    record: Parsed | None
    fault: str = ""


def whole_number(cell: str, what: str, least: int, most: int) -> int:
    """A cell such as `2`, `2.0`, `2,0` or `−1`."""
    text = cell.replace("−", "-").strip()
    found = re.fullmatch(r"([+-]?\d{1,9})(?:[.,]0{0,2}|\.0+)?", text)
    if text in ("1,000", "1.000", "1 000", "1'000", "1\xa0000", "1\u202f000") and most >= 1000:
        return 1000
    if not found or not least <= int(found[1]) <= most:
        raise ValueError(f"the {what} must be a whole number from {least} to {most}, not {cell[:40]!r}")
    return int(found[1])


def whole_cell(line: str) -> str:
    """A line that is a single cell, without the quotes that a spreadsheet puts around it."""
    return line[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', line) else line


def read_table(path: PathLike, layout: Layout[Parsed]) -> Iterator[Parsed]:
    """The records of a table. The first row that does not fit is an InputError."""
    for row in read_rows(path, layout):
        if row.record is None:
            raise InputError(str(path), row.fault, row.line)
        yield row.record


def read_rows(path: PathLike, layout: Layout[Parsed]) -> Iterator[Row[Parsed]]:
    """The rows of a table, each with its record or its fault."""
    shape, _, rows = _open(path, layout)
    for number, cells, fault in rows:
        try:
            yield Row(number, None if cells is None else layout.parse(_arranged(cells, shape.order)), fault)
        except ValueError as error:
            yield Row(number, None, f"{str(error).rstrip('.')}. A row needs {layout.expected}.")


def read_cells(
    path: PathLike, layout: Layout[Parsed], start: int = 0, growing: bool = False
) -> tuple[list[str], Iterator[Row[list[str]]]]:
    """A table's headings, and all the cells of its rows from byte `start` on.

    In a `growing` file, a last row that lacks its line ending or its closing quote is left for later.
    """
    return _open(path, layout, start, growing)[1:]


def _open(
    path: PathLike, layout: Layout[Parsed], start: int = 0, growing: bool = False
) -> "tuple[_Shape, list[str], Iterator[Row[list[str]]]]":
    lines = _lines(path, 0, growing)
    sample = _sample(lines, layout)
    guesses = (_Shape.guess(sample, separator, layout) for separator in _SEPARATORS)
    shape = max(guesses, key=lambda guess: guess[0])[1]
    if layout.free_text and shape.order is None and sample:
        raise InputError(str(path), f"has no header row that names {layout.expected}.")
    header: list[str] = []
    for number, header in _split((line for line in sample if line[0] < shape.start), shape.separator, layout):
        if shape.order is None:
            log.warning("%s, line %d: read as a title, not as data: %r", path, number, " ".join(header)[:60])

    def rows() -> Iterator[Row[list[str]]]:
        rest = _lines(path, start, growing) if start else chain(sample, lines)
        try:
            for number, cells in _split(rest, shape.separator, layout, growing):
                if number < shape.start or (shape.order and cells == header):  # files joined end to end
                    continue
                if shape.order and len(cells) > shape.width:
                    mend = f"Quote cells that hold {shape.separator!r}."
                    yield Row(number, None, f"has {len(cells)} cells under {shape.width} headings. {mend}")
                else:
                    yield Row(number, cells)
        except EOFError as error:
            log.warning("%s, line %s: a quote is still open. The row is read when it is closed.", path, error)

    return shape, header, rows()


def _lines(path: PathLike, start: int, growing: bool) -> Iterator[Line]:
    lines = numbered_lines(path, start, growing)
    return _ended(path, lines) if growing else lines


def _ended(path: PathLike, lines: Iterator[Line]) -> Iterator[Line]:
    for number, line in lines:
        if line.endswith("\n"):
            yield number, line
        else:
            log.warning("%s, line %d: has no line ending yet. The row is read when it has one.", path, number)


def _sample(lines: Iterator[Line], layout: Layout[Parsed]) -> list[Line]:
    sample: list[Line] = []
    size = 0
    for number, line in lines:
        if line.strip() or (sample and layout.free_text):
            sample.append((number, line))
            size += len(line)
            if len(sample) >= SAMPLE_LINES or size > SAMPLE_CHARS:
                break
    return sample


class _Shape(NamedTuple):
    separator: str
    start: int  # the first line that may hold data
    order: list[int | None] | None  # where the header puts each column
    width: int

    @classmethod
    def guess(cls, sample: list[Line], separator: str, layout: Layout[Parsed]) -> "tuple[float, _Shape]":
        """How well a separator reads the sample, and the shape that it gives."""
        rows = list(_split(iter(sample), separator, layout))
        # A tab is never part of a name, as a comma or a blank may be: one bad row must not switch the separator.
        tabbed = separator == "\t" and 2 * sum(len(cells) > 1 for _, cells in rows) > len(rows)
        for number, cells in rows[:TITLE_ROWS]:
            prose = separator == _BLANKS and len(cells) > 2 * len(layout.columns)  # may use the headings as words
            if not prose and (order := _header(cells, layout)):
                known = sum(place is not None for place in order) + len(cells) / 1000
                return 3 * SAMPLE_LINES + known, cls(separator, number + 1, order, len(cells))
        fitting = [number for number, cells in rows if _fits(cells, layout)]
        titles = [cells for number, cells in rows if fitting and number < fitting[0]]
        # Only a row that could not be data with a slip in it is a title: one cell, and no tab or number at its end.
        titled = titles and len(titles) <= TITLE_ROWS and all(_is_title(cells, separator) for cells in titles)
        if separator == _BLANKS and len(layout.columns) < 3:  # "Ada Byron" is a name, not a name and a value
            fitting = []
        return len(fitting) + tabbed * SAMPLE_LINES / 2 * bool(fitting), cls(
            separator, fitting[0] if titled and fitting else 0, None, 0
        )


def _is_title(cells: list[str], separator: str) -> bool:
    if separator == _BLANKS:
        return not any(re.fullmatch(r"-?\d{1,3}|1000", cell) for cell in cells[-2:])
    return sum(map(bool, cells)) == 1


def _fits(cells: list[str], layout: Layout[Parsed]) -> bool:
    try:
        layout.parse(cells)
    except ValueError:
        return False
    return True


def heading(text: str) -> str:
    """`Stream ID`, `stream_id` and `streamId` are one heading."""
    return re.sub(r"[\W_]+", "", text[:60]).casefold()


def _header(cells: list[str], layout: Layout[Parsed]) -> list[int | None] | None:
    headings = [(layout.rename or heading)(cell) for cell in cells]
    order = [next((headings.index(name) for name in names if name in headings), None) for names in layout.columns]
    required = order[: len(order) - layout.optional]
    enough = len(set(order) - {None}) >= min(2, len(order))
    return order if enough and None not in required else None


def _arranged(cells: list[str], order: list[int | None] | None) -> list[str]:
    if order is None:
        return cells
    return [cells[place] if place is not None and place < len(cells) else "" for place in order]


def _split(
    lines: Iterator[Line], separator: str, layout: Layout[Parsed], growing: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Rows as cells without outer blanks and without empty cells at the end. Empty rows and comments are left out."""
    returned: deque[Line] = deque()

    def next_line() -> Line | None:
        return returned.popleft() if returned else next(lines, None)

    while found := next_line():
        number, line = found
        if not layout.free_text and re.match(r'"?#(?:[\s{#]|$|[^\t]*$)', line):
            continue
        if separator == _BLANKS:
            cells = line.split()
        elif '"' not in line:
            cells = line.split(separator)
        else:
            following = iter(next_line, None) if returned else lines
            cells = _unquote(found, separator, following if layout.free_text else iter(()), returned, growing)
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (len(cells) == 1 and cells[0].lower().startswith("sep=")):  # Excel's hint
            yield number, cells


def _unquote(first: Line, separator: str, following: Iterator[Line], returned: deque[Line], growing: bool) -> list[str]:
    """Quotes are CSV's where they follow its rules. Elsewhere they are text, as in `"Weird Al" Yankovic`."""
    number, line = first
    taken: list[Line] = []

    def continued() -> Iterator[str]:
        yield line
        size = 0
        for item in islice(following, _CELL_LINES):
            taken.append(item)
            yield item[1]
            size += len(item[1])
            if size > limits.LINE_CHARS:
                return
        if growing and len(taken) < _CELL_LINES:
            raise EOFError(number)

    try:
        return next(csv.reader(continued(), delimiter=separator, strict=True, skipinitialspace=True))
    except csv.Error:
        returned.extendleft(reversed(taken))
        return line.split(separator)
