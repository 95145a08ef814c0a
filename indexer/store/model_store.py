"""A collection's models. They are in an index, so every home that reaches the collection scores with the same ones.

A model is its `.npz` file in chunks, and one head record that names their version. The head is written last, so a
model is replaced whole or not at all. The home only keeps a copy, to spare the next download.
"""

import base64
import secrets
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from numpy.typing import NDArray

from ..engine.bulk import Bulk
from ..engine.client import Json
from ..errors import BynameError, EngineError
from ..formats.files import write_whole
from .model_files import DamagedModelError, SavedModel, load_model, pack_model
from .stored import StoredCollection

CHUNK_BYTES = 2 << 20
ABANDONED_SECONDS = 6 * 3600  # chunks that no head names after so long are those of a writer that was killed
HEADS: Json = {"exists": {"field": "chunks"}}


def model_version(collection: StoredCollection, name: str) -> str | None:
    """What changes whenever the model does, or None if the collection has no such model."""
    return collection.get("models", [name]).get(name, {}).get("version")


def model_versions(collection: StoredCollection) -> dict[str, str]:
    """The version of every model, by name."""
    collection.refresh("models")
    heads = collection.engine.scan(collection.index("models"), {"query": HEADS})
    return {head["_id"]: head["_source"]["version"] for head in heads}


def read_model(collection: StoredCollection, name: str) -> SavedModel | None:
    lacking = None
    while head := collection.get("models", [name]).get(name):
        copy = _cache(collection) / f"{head['version']}.npz"
        try:
            return load_model(copy)
        except (FileNotFoundError, DamagedModelError):
            if head["version"] == lacking:
                raise BynameError(f"The model {name} of {collection.name} is damaged. Train it again.") from None
        lacking = head["version"]
        _prune_cache(collection)
        with write_whole(copy) as file:  # cut short if the model is replaced meanwhile: the next head tells
            file.writelines(_chunks(collection, head))
    return None


def write_model(
    collection: StoredCollection, name: str, about: Json, arrays: dict[str, NDArray[Any]], compress: bool = True
) -> None:
    _cache(collection).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=_cache(collection)) as file:  # /tmp may be memory
        pack_model(file, about, arrays, compress)
        file.seek(0)
        upload_model(collection, name, file)


def upload_model(collection: StoredCollection, name: str, file: IO[bytes], replace: bool = True) -> bool:
    """Store a model's file. Gives False if there is such a model, and it is not to be replaced."""
    index, count = collection.create("models"), 0
    common = {"name": name, "version": secrets.token_hex(12), "written": int(time.time())}
    with Bulk(collection.engine) as bulk:
        while chunk := file.read(CHUNK_BYTES):
            bulk.index(index, f"{common['version']}.{count}", common | {"data": base64.b64encode(chunk).decode()})
            count += 1
    head, old = common | {"chunks": count}, collection.get("models", [name]).get(name)
    try:
        collection.engine.request("PUT", f"/{index}/_doc/{name}", head, op_type="index" if replace else "create")
    except EngineError as error:
        if error.status != 409:
            raise
    # Asked again, since a request that was repeated may have met its own first try.
    stored = model_version(collection, name) == head["version"]
    _delete_chunks(collection, old if replace else None, None if stored else head)
    return stored or replace


def delete_model(collection: StoredCollection, name: str) -> bool:
    """Whether there was such a model."""
    head = collection.get("models", [name]).get(name)
    if head:
        with Bulk(collection.engine) as bulk:
            bulk.delete(collection.index("models"), name)
        _delete_chunks(collection, head)
    return head is not None


def _chunks(collection: StoredCollection, head: Json) -> Iterator[bytes]:
    for number in range(head["chunks"]):
        found = collection.get("models", [f"{head['version']}.{number}"])
        if not found:
            return
        yield from (base64.b64decode(chunk["data"]) for chunk in found.values())


def _delete_chunks(collection: StoredCollection, *heads: Json | None) -> None:
    """Those of heads that are no longer in use, and the abandoned. Another writer's new chunks stay."""
    unused = [
        {"terms": {"version": [head["version"] for head in heads if head]}},
        {"range": {"written": {"lt": int(time.time()) - ABANDONED_SECONDS}}},
    ]
    in_use = {"terms": {"version": list(model_versions(collection).values())}}
    collection.delete("models", {"bool": {"should": unused, "must_not": [in_use, HEADS]}})
    _prune_cache(collection)


def _cache(collection: StoredCollection) -> Path:
    return collection.folder / "cache"


def _prune_cache(collection: StoredCollection) -> None:
    in_use = model_versions(collection).values()
    for copy in _cache(collection).glob("*.npz"):
        if copy.stem not in in_use:
            copy.unlink(missing_ok=True)
