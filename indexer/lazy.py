"""Lets a package export names without importing their modules, which would slow every command's start."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any


def on_demand(package: str, modules: list[str]) -> Callable[[str], Any]:
    """A module `__getattr__` that looks for a name of the package's `__all__` in each of `modules` in turn."""

    def find(name: str) -> Any:
        for module in modules if name in sys.modules[package].__all__ else ():
            if found := getattr(import_module(f"{package}.{module}"), name, None):
                return found
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
