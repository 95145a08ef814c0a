"""Checking options that name one of a few things."""

from collections.abc import Collection, Iterable

from ...indexer.errors import BynameError


def check_choice(option: str, given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise BynameError(f"There is no {option} {name!r}. Choose from {', '.join(known)}.")
