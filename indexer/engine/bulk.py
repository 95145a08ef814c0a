"""Bulk writing in bounded memory: several requests in flight, and rejected items sent again."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

import orjson

from ..errors import EngineError
from .client import Engine, Json, is_passing, refusal

BATCH_BYTES = 4 << 20
BATCH_ITEMS = 10_000
IN_FLIGHT = 3

_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY


class Bulk:
    """Use as `with Bulk(engine) as bulk`. Once the block ends or `flush` returns, every write is on disk."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.sent = 0
        self.conflicts: list[Json] = []  # the records that `create` has found no room for
        self._items: list[bytes] = []
        self._ids: set[str] = set()
        self._bytes = 0
        self._flying: deque[tuple[Future[list[Json]], set[str]]] = deque()
        self._pool = ThreadPoolExecutor(IN_FLIGHT)
        self._abandoned = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *details: object) -> None:
        try:
            if kind is None:
                self.flush()
        finally:
            self._abandoned = True
            self._pool.shutdown(wait=False, cancel_futures=True)

    def index(self, index: str, id: str, record: Json) -> None:
        self._add("index", index, id, record)

    def create(self, index: str, id: str, record: Json) -> None:
        """Write a record unless its id is taken. Then it joins `conflicts`."""
        self._add("create", index, id, record)

    def update(self, index: str, id: str, fields: Json, upsert: bool = False) -> None:
        """Change some fields. A record that does not exist is made if `upsert`, and else passed over."""
        self._add("update", index, id, {"doc": fields, "doc_as_upsert": upsert}, retry_on_conflict=5)

    def delete(self, index: str, id: str) -> None:
        self._add("delete", index, id, None)

    def _add(self, verb: str, index: str, id: str, record: Json | None, **options: int) -> None:
        if id in self._ids:  # a rejected first write must not be sent again after the second
            self._dispatch()
        action = orjson.dumps({verb: {"_index": index, "_id": id, **options}}, option=_OPTIONS)
        item = action + orjson.dumps(record, option=_OPTIONS) if record is not None else action
        self._items.append(item)
        self._ids.add(id)
        self._bytes += len(item)
        if self._bytes >= BATCH_BYTES or len(self._items) >= BATCH_ITEMS:
            self._dispatch()

    def _dispatch(self) -> None:
        # Requests overtake each other, so two writes to one id are never in flight together.
        while len(self._flying) > IN_FLIGHT or any(not self._ids.isdisjoint(ids) for _, ids in self._flying):
            self._land()
        self._flying.append((self._pool.submit(self._send, self._items), self._ids))
        self.sent += len(self._items)
        self._items, self._ids, self._bytes = [], set(), 0

    def _land(self) -> None:
        self.conflicts += self._flying.popleft()[0].result()

    def flush(self) -> None:
        if self._items:
            self._dispatch()
        while self._flying:
            self._land()

    def _send(self, items: list[bytes]) -> list[Json]:
        conflicts, failure = [], EngineError("The writing was abandoned.")
        for _ in self.engine.pauses():
            if self._abandoned:
                break
            answer = self.engine.request("POST", "/_bulk", b"".join(items), filter_path="items.*.status,items.*.error")
            rejected = []
            for item, result in zip(items, answer["items"], strict=True):
                (outcome,) = result.values()
                if outcome["status"] == 409 and "create" in result:
                    conflicts.append(orjson.loads(item.partition(b"\n")[2]))
                elif "error" in outcome and outcome["error"]["type"] != "document_missing_exception":
                    failure = refusal(outcome["status"], outcome)
                    if not is_passing(failure):
                        raise failure
                    rejected.append(item)
            if not rejected:
                return conflicts
            items = rejected
        raise failure
