"""A collection's indices and locks as they are, of whatever format. Upgrades and imports work on this."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from pathlib import Path

from .._util import private_folder
from ..engine.client import CLOSED_TOO, Engine, Json
from ..engine.mappings import FIELDS, definition
from ..errors import BynameError, EngineError
from ..settings import Settings


def key_id(*parts: str) -> str:
    """A deterministic `_id` for what the parts name together, however long they are."""
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=12).hexdigest()


class StoredCollection:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.name = settings, settings.collection
        self.prefix = f"byname.{self.name}."
        self._created: set[str] = set()

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.settings)

    @property
    def folder(self) -> Path:
        """Where this home keeps its working files. Collections of one name on two clusters share nothing."""
        return private_folder(self.settings.home / "collections") / self.engine.cluster_id / self.name

    def model_files(self) -> list[Path]:
        """The models that format 1 kept in the home."""
        names = ("doc2vec-*", "embedding", "stream-*", "triples")
        return [path for name in names for path in sorted(self.folder.glob(f"{name}.npz"))]

    def index(self, kind: str) -> str:
        """The index to search for a kind of record. For the stream, a pattern over its months."""
        return self.prefix + ("stream-*" if kind == "stream" else kind)

    def kind_of(self, index: str) -> tuple[str, str]:
        """What `create` made an index from: the kind of record, and the suffix of a stream index."""
        kind, _, suffix = index.removeprefix(self.prefix).partition("-")
        return kind, suffix

    def formats(self) -> dict[str, int]:
        only = "*.mappings._meta.byname_format"
        found = self.engine.request("GET", f"/{self.prefix}*/_mapping", filter_path=only, **CLOSED_TOO)
        return {index: about["mappings"]["_meta"]["byname_format"] for index, about in found.items()}

    def indices(self) -> list[str]:
        """The collection's own indices: one that only has a similar name is not among them."""
        return sorted(self.formats())

    def create(self, kind: str, month: str = "") -> str:
        """The index to write a kind of record to, made if need be."""
        index = self.prefix + kind + (f"-{month}" if month else "")
        if index not in self._created:
            if index not in self.indices():
                body = definition(kind, self.engine, self.settings.shards, self.settings.replicas)
                try:
                    self.engine.request("PUT", f"/{index}", body)
                except EngineError as error:
                    if error.kind != "resource_already_exists_exception":  # another command was first
                        raise
                    if index not in self.indices():
                        raise BynameError(f"The index {index} is not Byname's. Choose another --collection.") from None
            self._created.add(index)
        return index

    def refresh(self, *kinds: str) -> None:
        """Make what was written visible to searches."""
        indices = ",".join(self.index(kind) for kind in kinds or FIELDS)
        self.engine.request("POST", f"/{indices}/_refresh", ignore_unavailable=True)

    def get(self, kind: str, ids: list[str]) -> dict[str, Json]:
        """Records by `_id`, as last written, refreshed or not. Not for the stream."""
        found = self.engine.request("POST", f"/{self.index(kind)}/_mget", {"ids": ids})["docs"] if ids else []
        return {record["_id"]: record["_source"] for record in found if record.get("found")}

    def delete(self, kind: str, query: Json) -> int:
        """Delete the records that match, and count them."""
        from ..engine.bulk import Bulk

        self.refresh(kind)
        with Bulk(self.engine) as bulk:
            for hit in self.engine.scan(self.index(kind), {"query": query, "_source": False}, 10_000):
                bulk.delete(hit["_index"], hit["_id"])
        if bulk.sent:
            self.refresh(kind)
        return bulk.sent

    def exclusively(self) -> AbstractContextManager[None]:
        """Keep every writer of this home out."""
        return self._locked("all", shared=False, busy="Another command is writing to it")

    @contextmanager
    def writing(self, job: str = "") -> Iterator[None]:
        """Hold off `drop` while writing. With a `job`, also refuse a second command that does the same job."""
        with self._locked("all", shared=True, busy="It is being dropped, imported or upgraded"):
            self._created.clear()  # another process may have dropped them since
            if not job:
                yield
                return
            with self._locked(job, shared=False, busy=f"Another `{job}` is running on it"):
                yield

    def in_turn(self, step: str, seconds: float = 600) -> AbstractContextManager[None]:
        """Wait for other commands to finish a step."""
        return self._locked(step, shared=False, busy="Another command does not finish", seconds=seconds)

    @contextmanager
    def _locked(self, name: str, shared: bool, busy: str, seconds: float = 2) -> Iterator[None]:
        from filelock import ReadWriteLock, Timeout

        self.folder.parent.mkdir(parents=True, exist_ok=True)
        lock = ReadWriteLock(self.folder.with_name(f"{self.name}.{name.replace(' ', '-')}.lock"), is_singleton=False)
        try:
            (lock.acquire_read if shared else lock.acquire_write)(timeout=seconds)
        except Timeout:
            lock.close()
            raise BynameError(f"The collection {self.name} is busy. {busy}: wait for that to end.") from None
        try:
            yield
        finally:
            with suppress(sqlite3.Error):
                lock.close()
