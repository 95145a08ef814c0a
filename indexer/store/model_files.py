"""Stored models: arrays plus JSON in one `.npz` file, never pickle, replaced whole or not at all."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import BynameError
from ..formats.files import write_whole

FORMAT = 1


class SavedModel(NamedTuple):
    about: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


class DamagedModelError(BynameError):
    """A model's file that is cut off or corrupt."""


def pack_model(file: IO[bytes], about: dict[str, Any], arrays: dict[str, NDArray[Any]], compress: bool = True) -> None:
    header = np.frombuffer(json.dumps({"format": FORMAT, **about}).encode(), np.uint8)
    (np.savez_compressed if compress else np.savez)(file, allow_pickle=False, about=header, **arrays)


def save_model(path: Path, about: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> None:
    with write_whole(path) as file:
        pack_model(file, about, arrays)


def load_model(path: Path) -> SavedModel:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            about = json.loads(stored["about"].tobytes())
            if about["format"] > FORMAT:
                raise BynameError(
                    f"{path} has format {about['format']}, and this Byname reads up to {FORMAT}. Upgrade Byname."
                )
            return SavedModel(about, {name: stored[name] for name in stored.files if name != "about"})
    except (zipfile.BadZipFile, zlib.error, ValueError, KeyError, EOFError) as error:
        raise DamagedModelError(f"The model {path} is damaged ({error}). Delete it and train again.") from None
