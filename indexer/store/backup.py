"""A whole collection in one file, for backups and for moving between homes and engines.

The file is JSON Lines: a header; for each index a line that names it, then its records as [id, fields]; and last the
SHA-256 of all that precedes. Vectors are little-endian float32 in base64, whatever the engine.
"""

import base64
import hashlib
import os
import re
import stat
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from .. import progress
from ..engine.bulk import Bulk
from ..engine.mappings import FIELDS, FORMAT
from ..errors import BynameError, InputError
from ..formats.files import PathLike, open_bytes, write_whole
from .collection import IMPORTING, VOUCHING, Collection
from .migration import delete_old_notes
from .model_store import model_versions
from .state import Records
from .stored import StoredCollection

IMPORTED = Records("import", dict[str, str])  # the "sha256" of the file that the collection came from
LINE_BYTES = 256 << 20  # more than the engines take in one request
_PAGE = {"models": 4, "stream": 200}  # records at a time, where they are large


@dataclass
class BackupReport:
    records: dict[str, int]  # by kind of index
    already: bool = False  # whether this very file was imported before, so that nothing was written


def export_collection(collection: Collection, path: PathLike) -> BackupReport:
    """Write a file that only its owner can read. A name that ends in `.gz`, `.bz2` or `.xz` compresses it."""
    if not collection.indices():
        raise BynameError(f"There is no collection {collection.name} to export. Check --collection and --url.")
    counts, digest = Counter[str](), hashlib.sha256()
    with collection.writing(), write_whole(path) as file:
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            os.fchmod(file.fileno(), 0o600)
        for entry in _entries(collection, counts):
            line = orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE)
            digest.update(line)
            file.write(line)
        file.write(_last_line(digest.hexdigest()) + b"\n")
    return BackupReport(dict(counts))


def _last_line(digest: str) -> bytes:
    return orjson.dumps({"sha256": digest})


def _entries(collection: Collection, counts: Counter[str]) -> Iterator[Any]:
    engine, models = collection.engine, model_versions(collection)
    yield {"byname_export": FORMAT, "collection": collection.name}
    # Other commands may be writing. What says how far they have come is read first, so it never claims too much.
    for kind in dict.fromkeys([*VOUCHING, *FIELDS]):
        collection.refresh(kind)
        query = {"terms": {"version": list(models.values())}} if kind == "models" else {"match_all": {}}
        with progress.task(f"Exporting {kind}", engine.count(collection.index(kind), query)) as advance:
            for index in collection.indices():
                its_kind, suffix = collection.kind_of(index)
                if its_kind != kind:
                    continue
                yield {"index": kind, "suffix": suffix}
                for found in engine.scan(index, {"query": query}, _PAGE.get(kind, 2000)):
                    record = found["_source"]
                    if record.get("vector") is not None:
                        vector = engine.unpack(record["vector"]).astype("<f4")
                        record["vector"] = base64.b64encode(vector.tobytes()).decode()
                    yield [found["_id"], record]
                    counts[kind] += 1
                    advance(1)
    if model_versions(collection) != models:
        raise BynameError(f"A model of {collection.name} was trained during the export. Run the command again.")


def import_collection(collection: Collection, path: PathLike) -> BackupReport:
    """Fill an empty collection from an export. Until that is complete, the collection refuses other commands."""
    path = Path(path)
    digest, lines = _verify(path)
    stored = collection.as_stored()
    engine, marker = stored.engine, stored.index(IMPORTING)
    with stored.exclusively():
        if marker in stored.indices():
            if engine.request("GET", f"/{marker}/_mapping")[marker]["mappings"]["_meta"]["sha256"] != digest:
                raise BynameError(
                    f"The collection {stored.name} holds part of another export. Import that one again, "
                    "or run `byname index drop --yes` first."
                )
        elif IMPORTED.get(stored) == {"sha256": digest}:
            return BackupReport({}, already=True)
        else:
            _require_empty(stored)
            engine.request("PUT", f"/{marker}", {"mappings": {"_meta": {"byname_format": FORMAT, "sha256": digest}}})
        with progress.task("Importing", lines) as advance:
            counts = _write_records(stored, path, digest, advance)
        delete_old_notes(stored)
        IMPORTED.write(stored, {"": {"sha256": digest}})
        stored.refresh()
        engine.request("DELETE", f"/{marker}", ignore_unavailable=True)
    return BackupReport(dict(counts))


def _require_empty(collection: StoredCollection) -> None:
    collection.refresh()
    formats = collection.formats()
    if any(version < FORMAT or collection.engine.count(index) for index, version in formats.items()):
        raise BynameError(
            f"The collection {collection.name} is not empty. Import into another with --collection, "
            "or run `byname index drop --yes` first."
        )


def _lines(path: Path) -> Iterator[tuple[bytes, str]]:
    """Each line between the header and the last, and then the digest of a file that proves whole."""
    with open_bytes(path) as file:
        header = file.readline(4096)
        found = re.match(rb'\{"byname_export":(\d+),', header)
        if not found:
            raise InputError(path, "is not a file that `byname index export` wrote.")
        if int(found[1]) > FORMAT:
            raise InputError(path, f"has format {int(found[1])}, and this Byname reads up to {FORMAT}. Upgrade Byname.")
        digest, line = hashlib.sha256(header), file.readline(LINE_BYTES)
        while following := file.readline(LINE_BYTES):
            digest.update(line)
            yield line, ""
            line = following
    if line.strip() != _last_line(digest.hexdigest()):
        raise InputError(path, "is cut off or was changed. Copy it again as it is, or export again.")
    yield b"", digest.hexdigest()


def _verify(path: Path) -> tuple[str, int]:
    """The file's digest and its number of lines. Nothing is written before the whole file has proved sound."""
    if path.exists() and not path.is_file():
        raise InputError(path, "is not a file. An export is read twice, so it cannot come from a folder or a pipe.")
    digest, count = "", 0
    with progress.task("Checking the file") as advance:
        for count, (_, digest) in enumerate(_lines(path), 1):  # noqa: B007
            advance(1)
    return digest, count


def _write_records(collection: StoredCollection, path: Path, digest: str, advance: progress.Advance) -> Counter[str]:
    engine, counts, kind, index = collection.engine, Counter[str](), "", ""
    with Bulk(engine) as bulk:
        for line, its_digest in _lines(path):
            advance(1)
            if not line:
                if its_digest != digest:
                    raise InputError(path, "changed during the import. Run `byname index drop --yes`, and try again.")
            elif isinstance(entry := orjson.loads(line), dict):
                kind, suffix = entry["index"], entry["suffix"]
                if kind not in FIELDS or not re.fullmatch(r"[\w-]*", suffix):
                    raise InputError(path, f"names the unknown index {kind!r}, {suffix!r}. Upgrade Byname.")
                index = collection.create(kind, suffix)
            else:
                id, record = entry
                if record.get("vector") is not None:
                    record["vector"] = engine.pack(np.frombuffer(base64.b64decode(record["vector"]), "<f4"))
                bulk.index(index, id, record)
                counts[kind] += 1
    return counts
