"""The errors that Byname raises on purpose. Each message names the cause and the mend."""

from pathlib import Path


class BynameError(Exception):
    """Something the user can put right."""


class InputError(BynameError):
    """A file that cannot be read as what it was given for."""

    def __init__(self, path: Path | str, cause: object, line: int | None = None) -> None:
        super().__init__(f"{path}, line {line}: {cause}" if line else f"{path}: {cause}")


class EngineError(BynameError):
    """The engine refused, failed or could not be reached. `status` is 0 where it gave no answer."""

    def __init__(self, message: str, status: int = 0, kind: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.kind = kind
