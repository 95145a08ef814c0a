"""The stream's methods by name, and where their models are kept."""

from importlib.resources import as_file, files
from pathlib import Path

from ...indexer.collection import Collection
from ...indexer.errors import BynameError
from ...indexer.models import load_model, save_model
from .cascade import Cascade
from .salience import Salience

DEFAULT = "salience"
METHODS = (DEFAULT, "paper-forest", "paper-committee")
SHIPPED = "default-model.npz"

Model = Salience | Cascade


def method_named(name: str | None) -> str:
    if name not in (None, "default", *METHODS):
        raise BynameError(f"There is no method {name!r}. Choose one of: {', '.join(METHODS)}.")
    return name if name in METHODS else DEFAULT


def _path(collection: Collection, method: str) -> Path:
    return collection.folder / f"stream-{method}.npz"


def shipped_model() -> Salience:
    with as_file(files(__package__ or "").joinpath(SHIPPED)) as path:
        return Salience.from_stored(load_model(path))


def stream_model(collection: Collection, method: str) -> Model:
    """The collection's own model; for the default method, the shipped one until it has its own."""
    path = _path(collection, method)
    if method == DEFAULT:
        return Salience.from_stored(load_model(path)) if path.exists() else shipped_model()
    if not path.exists():
        raise BynameError(f"{method} is not trained. Run `byname stream train JUDGMENTS --method {method}` first.")
    return Cascade.from_stored(load_model(path))


def store_model(collection: Collection, method: str, model: Model) -> None:
    save_model(_path(collection, method), *model.stored())
