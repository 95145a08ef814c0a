"""Where a collection lives, and how to reach it."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

from .errors import BynameError


def _from_environment(name: str, default: Any = None, read: Callable[[str], Any] = str, secret: bool = False) -> Any:
    def value() -> Any:
        text = os.environ.get(f"BYNAME_{name}")
        try:
            return read(text) if text else default
        except ValueError:
            raise BynameError(f"BYNAME_{name} must be a number, not {text!r}.") from None

    return field(default_factory=value, repr=not secret)


@dataclass(frozen=True)
class Settings:
    """Each field that is not given is read from `BYNAME_<FIELD>`."""

    collection: str = _from_environment("COLLECTION", "default")
    url: str | None = _from_environment("URL", secret=True)  # may hold a password
    home: Path = _from_environment("HOME", platformdirs.user_data_path("byname"), Path)
    api_key: str | None = _from_environment("API_KEY", secret=True)
    user: str = _from_environment("USER", "elastic")
    password: str | None = _from_environment("PASSWORD", secret=True)
    ca_file: Path | None = _from_environment("CA_FILE", read=Path)
    shards: int = _from_environment("SHARDS", 1, int)
    replicas: int | None = _from_environment("REPLICAS", read=int)  # None: one, where there is a node for it
    patience: float = _from_environment("PATIENCE", 60.0, float)  # seconds to wait for a busy or restarting engine

    def __post_init__(self) -> None:
        # No dots: they separate the parts of an index name, so one collection's pattern never matches another's.
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", self.collection):
            raise BynameError(
                f"{self.collection!r} cannot name a collection: use up to 64 lower-case letters, digits, - and _."
            )
        if self.shards < 1 or (self.replicas or 0) < 0:
            raise BynameError("There must be at least 1 shard, and 0 or more replicas.")
        object.__setattr__(self, "home", Path(self.home).expanduser().absolute())


@dataclass(frozen=True)
class Part:
    """One client's share of a job: number `index` of `count`, from 1."""

    index: int = 1
    count: int = 1

    @classmethod
    def parse(cls, text: str) -> "Part":
        found = re.fullmatch(r"(\d+)/(\d+)", text.strip())
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise BynameError(f"{text!r} is not a part: write I/N with I from 1 to N, such as 1/2.")
        return cls(int(found[1]), int(found[2]))

    def owns(self, number: int) -> bool:
        return number % self.count == self.index - 1


WHOLE = Part()
