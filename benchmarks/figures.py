"""Run the benchmarks again, and grade the published figures. The status is 1 if a figure or a benchmark fails."""

import argparse
import logging
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from pkgutil import resolve_name

import psutil
from filelock import FileLock

from byname.indexer.engine.node import stop_node
from byname.indexer.store.collection import Collection

from .data import WORK
from .published import GRADES, PAGES, ROOT, Group, grades, read_groups, record, rendered


@contextmanager
def own_node() -> Iterator[None]:
    """A new home, whose node starts when a benchmark first needs it. With BYNAME_URL, that engine is used instead."""
    if os.environ.get("BYNAME_URL"):
        yield
        return
    with tempfile.TemporaryDirectory(prefix="home-", dir=WORK) as home:
        os.environ["BYNAME_HOME"] = home
        try:
            yield
        finally:
            stop_node(Path(home))
            shutil.rmtree(Path(home, "node").resolve(), ignore_errors=True)


def machine() -> str:
    about = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", about.read_text()) if about.exists() else None
    processor, memory = model[1] if model else platform.machine(), psutil.virtual_memory().total / 2**30
    return f"{os.cpu_count()} cores ({processor}) with {memory:.0f} GB and {Collection('bench').engine.name}"


def measured(name: str, group: Group) -> Group:
    commit = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], cwd=ROOT, text=True).strip()
    benchmark, is_speed = resolve_name(f"{__package__}.{group.function}"), group.kind == "speed"
    tables = []
    for table in benchmark(group.scale) if is_speed else benchmark():
        print(f"\n{table}", flush=True)
        tables.append(table)
    return group._replace(
        command=f"python -m benchmarks.figures {name}", commit=commit, date=str(date.today()),
        machine=machine() if is_speed else "", tables=tuple(tables),
    )  # fmt: skip


def render() -> None:
    groups = read_groups()
    for page in PAGES:
        page.write_text(rendered(page.read_text("utf-8"), groups), "utf-8")


def rerun(name: str, group: Group, recording: bool) -> bool:
    """Whether the group ran, and either holds or has been recorded."""
    print(f"\n## {name}", flush=True)
    start = time.monotonic()
    try:
        new = measured(name, group)
    except Exception:  # the other groups are still worth having
        traceback.print_exc()
        return False
    graded = list(grades(group, list(new.tables))) if group.tables else []
    counts = Counter(grade for grade, _ in graded)
    summary = ", ".join(f"{counts[grade]} {grade}" for grade in GRADES) if graded else "nothing to compare with"
    print("", *(f"{grade}: {what}" for grade, what in graded if grade != "equal"), sep="\n")
    print(f"{name}: {summary}; {time.monotonic() - start:.0f} s.", flush=True)
    if recording:
        with FileLock(WORK / "figures.lock"):
            record(name, new)
            render()
    return recording or not counts["failed"]


def main() -> None:
    groups = read_groups()
    parser = argparse.ArgumentParser(prog="python -m benchmarks.figures", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"quality, speed, or any of {', '.join(groups)}")
    parser.add_argument("--record", action="store_true", help="publish each group's new figures as it ends")
    parser.add_argument("--render", action="store_true", help="run nothing, and write the docs' tables from the file")
    parser.add_argument("--scale", type=float, help="multiply the standard input of speed groups by this")
    options = parser.parse_args()
    if options.render:
        return render()
    chosen = {}
    for asked in options.groups or groups:
        fitting = {name: group for name, group in groups.items() if asked in (name, group.kind)}
        chosen |= fitting or parser.error(f"there is no group {asked}")
    for name, group in chosen.items():
        if group.kind == "speed" and options.scale not in (None, group.scale):  # figures of another size do not compare
            chosen[name] = group._replace(scale=options.scale, tables=())
    logging.disable(logging.WARNING)
    for variable in ("BYNAME_SEND", "BYNAME_WATCH_SEND"):  # or the commands would deliver the benchmarks' hits
        os.environ.pop(variable, None)
    with own_node():
        failed = [name for name, group in chosen.items() if not rerun(name, group, options.record)]
    sys.exit(f"Failed: {' '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
