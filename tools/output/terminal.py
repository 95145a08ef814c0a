"""Printing. Results go to standard output, all else to standard error, and users' text stays text in both."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

import orjson
import typer

from ...indexer.progress import Advance
from ...indexer.records import LoadReport

if TYPE_CHECKING:
    from rich.console import Console

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]

# Control characters, and the marks that turn the direction of the text after them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def plain(text: object) -> str:
    """One line that a terminal shows and does not obey."""
    return _UNSAFE.sub(lambda found: " " if found[0].isspace() else "\ufffd", str(text))


def say(text: object = "", **style: Any) -> None:
    """Print a line of the result. `style` is that of `typer.style`, and is dropped when piped."""
    typer.secho(plain(text), **style)


def note(text: object) -> None:
    typer.echo(plain(text), err=True)


def fail_on(faults: Sequence[str]) -> None:
    """Show what went wrong with parts of a job, if anything did, and exit with 1."""
    for fault in faults:
        note(f"Error: {fault}")
    if faults:
        raise typer.Exit(1)


def _for_json(value: Any) -> object:
    """orjson writes dataclasses itself. A named tuple becomes an object too, and the rest, such as a path, text."""
    return value._asdict() if hasattr(value, "_asdict") else str(value)


def json_line(value: object) -> str:
    text = orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS, default=_for_json).decode()
    return text if text.isascii() and "\x7f" not in text else _UNSAFE_IN_JSON.sub(lambda c: f"\\u{ord(c[0]):04x}", text)


def print_json(value: object) -> None:
    typer.echo(json_line(value).encode())


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.cells import cell_len

    cells = [list(headings), *([f"{c:.3f}" if isinstance(c, float) else plain(c) for c in row] for row in rows)]
    widths = [max(cell_len(row[column]) for row in cells) for column in range(len(headings))]
    for number, row in enumerate(cells):
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        say("  ".join(padded).rstrip(), bold=number == 0 or None)


def print_load(report: LoadReport, noun: str, as_json: bool) -> None:
    """Report a load, and exit with 1 if part of the input could not be read."""
    if as_json:
        counts = {"indexed": report.indexed, "skipped": report.skipped, "unchanged_files": report.unchanged}
        counts |= {"replaced": report.replaced, "unchanged": report.unchanged_records}
        print_json(counts | {"reasons": report.reasons, "faults": report.faults})
    else:
        counts = {"Replaced an earlier version": report.replaced, "Unchanged": report.unchanged_records}
        counts["Files already loaded"] = report.unchanged
        more = "".join(f" {label}: {count:,}." for label, count in counts.items() if count)
        say(f"Indexed {report.indexed:,} {noun}, skipped {report.skipped:,}.{more}")
    for reason, count in report.reasons.most_common():
        note(f"Skipped {count:,}: {reason}.")
    unlisted = report.fault_count - len(report.faults)
    fail_on([*report.faults, f"{unlisted:,} more like these."] if unlisted else report.faults)


class Notes(logging.Handler):
    """Shows what the library logs."""

    def emit(self, record: logging.LogRecord) -> None:
        note(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


@cache
def _console() -> "Console":
    from rich.console import Console

    return Console(file=sys.stderr)


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Advance]:
    from rich import progress

    class Rate(progress.ProgressColumn):
        def render(self, task: progress.Task) -> str:
            return f"{task.completed:,.0f}  {task.speed or 0:,.0f}/s" if task.completed else ""

    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn(), Rate()
    clock = progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn()
    with progress.Progress(*columns, clock, console=_console(), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(plain(label), total=total)
        yield lambda steps: bar.advance(task, steps)
