"""Small records, each of a kind that is declared once, with its type: `SOURCES = Records("source", Subscription)`.

A record's type may be a NamedTuple, a dataclass, or a typed dict or list, and they may be nested. A NamedTuple is
stored with its fields' names, but as a short list where it lies inside another record.
"""

import secrets
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

import msgspec

from .._util import batched
from ..engine.bulk import Bulk
from ..engine.client import Json
from ..errors import BynameError, EngineError
from .stored import StoredCollection, key_id

T = TypeVar("T")


class Records(Generic[T]):
    """A kind of record that users made, or that cannot be worked out again. A kind with one record names it ""."""

    index = "state"

    def __init__(self, kind: str, record_type: type[T]) -> None:
        self.kind, self.record_type = kind, record_type
        self._named_tuple = hasattr(record_type, "_fields")

    def get(self, collection: StoredCollection, name: str = "") -> T | None:
        return self.read(collection, [name]).get(name)

    def read(self, collection: StoredCollection, names: Iterable[str]) -> dict[str, T]:
        """Those of the named records that exist, as last written."""
        return read_together(collection, {self: names})[self]

    def all(self, collection: StoredCollection) -> dict[str, T]:
        collection.refresh(self.index)
        found = collection.engine.scan(collection.index(self.index), {"query": {"term": {"kind": self.kind}}})
        records = {hit["_source"]["name"]: self._decode(hit["_source"]) for hit in found}
        return {name: record for name, record in records.items() if record is not None}

    def write(self, collection: StoredCollection, records: Mapping[str, T | None]) -> None:
        """Replace the named records. None deletes one."""
        write_together(collection, {self: records})

    def change(self, collection: StoredCollection, change: Callable[[T | None], T], name: str = "") -> T:
        """Replace one record by `change` of it, or of None, even while other clients do the same."""
        engine, index, id = collection.engine, collection.create(self.index), key_id(self.kind, name)
        for _ in engine.pauses():
            (old,) = engine.request("POST", f"/{index}/_mget", {"ids": [id]})["docs"]
            if old.get("found"):
                record = change(self._decode(old["_source"]))
                unchanged = {"if_seq_no": old["_seq_no"], "if_primary_term": old["_primary_term"]}
            else:
                record, unchanged = change(None), {"op_type": "create"}
            try:
                engine.request("PUT", f"/{index}/_doc/{id}", self._encode(name, record), **unchanged)
                return record
            except EngineError as error:
                if error.status != 409:
                    raise
        raise EngineError(f"Other clients keep changing {index}. Run the command again.", 409)

    def _encode(self, name: str, record: Any) -> Json:
        fields = record._asdict() if self._named_tuple else record
        state = msgspec.to_builtins(fields, str_keys=True, enc_hook=lambda array: array.tolist())
        return {"kind": self.kind, "name": name, "state": state}

    def _decode(self, stored: Json) -> T | None:
        try:
            fields: Any = stored["state"]
            if self._named_tuple:
                fields = self.record_type(**fields)
                fields = list(fields)
            return msgspec.convert(fields, self.record_type, str_keys=True)
        except (msgspec.ValidationError, TypeError) as error:
            if isinstance(self, Progress):
                return None
            what = f"The stored {self.kind} record {stored['name']!r}"
            raise BynameError(f"{what} cannot be read ({error}). Import a backup of the collection.") from None


class Progress(Records[T]):
    """A kind of note that can be lost at no cost but time. One that no longer fits its type counts as absent."""

    index = "progress"


class Stamp(Records[dict[str, str]]):
    """One random text, which is renewed to tell other commands that something has changed."""

    def __init__(self, kind: str) -> None:
        super().__init__(kind, dict[str, str])

    def current(self, collection: StoredCollection) -> str:
        return (self.get(collection) or {}).get("stamp", "")

    def renew(self, collection: StoredCollection) -> None:
        self.write(collection, {"": {"stamp": secrets.token_hex(8)}})


class Found:
    """What `read_together` found. `found[KIND]` has that kind's records, by name."""

    def __init__(self, records: dict[Records[Any], dict[str, Any]]) -> None:
        self._records = records

    def __getitem__(self, kind: Records[T]) -> dict[str, T]:
        return self._records[kind]


def read_together(collection: StoredCollection, names: Mapping[Records[Any], Iterable[str]]) -> Found:
    """Records and notes of several kinds, in one request for every 2,000."""
    records: dict[Records[Any], dict[str, Any]] = {kind: {} for kind in names}
    for batch in batched(((kind, name) for kind in names for name in names[kind]), 2000):
        wanted = [{"_index": collection.index(kind.index), "_id": key_id(kind.kind, name)} for kind, name in batch]
        answers = collection.engine.request("POST", "/_mget", {"docs": wanted})["docs"]
        for (kind, name), answer in zip(batch, answers, strict=True):
            if answer.get("found") and (record := kind._decode(answer["_source"])) is not None:
                records[kind][name] = record
    return Found(records)


def write_together(collection: StoredCollection, records: Mapping[Records[Any], Mapping[str, Any]]) -> None:
    """Write several kinds in one request, unless they are large. After a kill, any part of them may be written."""
    with Bulk(collection.engine) as bulk:
        for kind, named in records.items():
            for name, record in named.items():
                index, id = collection.create(kind.index), key_id(kind.kind, name)
                if record is None:
                    bulk.delete(index, id)
                else:
                    bulk.index(index, id, kind._encode(name, record))
