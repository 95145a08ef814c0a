"""Batching, exports that load on first use, and private folders."""

import ast
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

Element = TypeVar("Element")


def batched(items: Iterable[Element], size: int) -> Iterator[list[Element]]:
    """`itertools.batched` needs Python 3.12."""
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


def on_demand(package: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, which runs each of its imports of the form `name as name` on first use.

    They stand under `if TYPE_CHECKING`, since running them all would slow every command's start.
    """

    def find(name: str) -> Any:
        modules = _exports(package)
        if name == "__all__":
            return sorted(modules)
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(modules[name], package), name)

    return find


@cache
def _exports(package: str) -> dict[str, str]:
    source = ast.parse(Path(str(sys.modules[package].__file__)).read_bytes())
    imports = (node for node in ast.walk(source) if isinstance(node, ast.ImportFrom))
    return {each.name: "." * node.level + str(node.module) for node in imports for each in node.names if each.asname}


def private_folder(path: Path) -> Path:
    """A folder of the home that other users cannot read, since its files tell whom one follows."""
    with suppress(OSError):  # a home that cannot be written to fails where something is
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path
