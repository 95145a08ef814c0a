"""Batching, exports that load on first use, and private folders."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

Item = TypeVar("Item")


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """`itertools.batched` needs Python 3.12."""
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


def on_demand(package: str, modules: dict[str, str]) -> Callable[[str], Any]:
    """A module `__getattr__` over {module: its names}. Importing them all would slow every command's start."""
    homes = {name: module for module, names in modules.items() for name in names.split()}

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f".{homes[name]}", package), name)

    return find


def private_folder(path: Path) -> Path:
    """A folder of the home that other users cannot read, since its files tell whom one follows."""
    with suppress(OSError):  # a home that cannot be written to fails where something is
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path
