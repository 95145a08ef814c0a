"""Writing the records that are new or changed, in batches and under numbered loads."""

import sqlite3
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import orjson

from ..engine.bulk import Bulk
from ..formats.ids import id_stem, is_derived
from ..formats.times import DAY, HOUR, UNDATED, hour_name, stream_id_time
from ..records import Document, LoadReport, Skipped
from ..store.collection import Collection
from . import revisions
from .loads import Position, close_load, current_position, open_load
from .revisions import KnownDocuments, Setting, StoredDocument
from .stream_store import SHARED, StreamStore, document_key, document_of, stored_form, write_tombstone

BATCH_RECORDS = 2000
BATCH_CHARS = 4 << 20
LOAD_SECONDS = 20

_REPEAT = Skipped("repeats a record of the same file")


@dataclass(eq=False)
class Reading:
    """One pass over a file, a feed or a program's documents."""

    number: int
    origin: str
    appended: bool = False  # whether it passes over records that are loaded, and still in the file
    anew: bool = False  # whether format 1 or other options have read this source, and may have made other ids
    unwatched: frozenset[int] = frozenset()  # the hours that `watch` had then still to score
    ended: bool = False
    retried: bool = False  # whether its records lost a race for their ids
    keys: Sequence[str] = ()  # that its one document is to bear
    added: int = 0  # new documents


class _Pending(NamedTuple):
    document: Document
    reading: Reading


class _Met:
    """The reading in which each id was last met. It is a temporary database, so that memory stays flat."""

    def __init__(self) -> None:
        self.database = sqlite3.connect("")
        self.database.execute("create table met (id primary key, reading) without rowid")

    def get(self, ids: Iterable[str]) -> dict[str, int]:
        query = "select met.id, reading from json_each(?) as asked cross join met on met.id = asked.value"
        return dict(self.database.execute(query, (orjson.dumps(list(ids)).decode(),)))

    def put(self, readings: dict[str, int]) -> None:
        self.database.executemany("insert or replace into met values (?, ?)", readings.items())


class StreamWriter:
    """Takes records by `add`. They are on disk and searchable once `checkpoint` returns."""

    def __init__(self, collection: Collection, bulk: Bulk, report: LoadReport) -> None:
        self.collection, self.bulk, self.report = collection, bulk, report
        self.pending: list[_Pending] = []
        self.reverts: list[_Pending] = []  # earlier versions, which count only if their file has no later one
        self.chars = self.readings = 0
        self.met = _Met()
        self.load, self.opened = 0, 0.0
        self.loads: set[int] = set()
        self.created: list[str] = []  # the ids that are new under the open load
        self.unrefreshed: set[str] = set()  # stems
        self.sole_loader = True  # whether every stored id that matters is one that this writer has met
        self.position = Position()  # before its first load

    def close(self) -> None:
        self.met.database.close()

    @cached_property
    def store(self) -> StreamStore:
        self.position = current_position(self.collection)
        return StreamStore(self.collection)

    def start(self, origin: str, appended: bool = False, anew: bool = False, unwatched: Iterable[int] = ()) -> Reading:
        self.readings += 1
        return Reading(self.readings, origin, appended, anew, frozenset(unwatched))

    def add(self, document: Document, reading: Reading) -> None:
        self.pending.append(_Pending(document, reading))
        self.chars += len(document.body)
        # A short reading stays in one batch, where its records can be compared with each other.
        if len(self.pending) >= 2 * BATCH_RECORDS or self.chars >= 2 * BATCH_CHARS:
            self._write_pending()

    def end(self, reading: Reading) -> None:
        reading.ended = True
        self.pending += self.reverts
        self.reverts = []
        if len(self.pending) >= BATCH_RECORDS or self.chars >= BATCH_CHARS:
            self._write_pending()

    def revise(self, stored: StoredDocument) -> None:
        """Write a document that the caller has looked up in `store`, and changed."""
        stored.revised = True
        self._write(stored)
        self.unrefreshed.add(id_stem(stored.document.id))
        self.report.indexed += 1
        self.report.replaced += 1

    def relabel(self, stored: StoredDocument) -> None:
        """Write a document's source and keys. They are no news, so it keeps its load."""
        labels = {"source": stored.document.source} | ({"keys": stored.keys} if stored.keys else {})
        self.bulk.update(stored.index, document_key(stored.document.id), labels)
        self._open_load()

    def checkpoint(self) -> None:
        while self.pending or self.load:
            self._write_pending()
            self._close_load()

    def _write_pending(self) -> None:
        if self.load and time.monotonic() - self.opened > LOAD_SECONDS:
            self._close_load()
        self._take_conflicts()
        pending, self.pending, self.chars = self.pending, [], 0
        if pending:
            batch = _Batch(self, pending)
            for stored in batch.changed:
                self._write(stored)
            for stored in batch.relabelled:
                if stored not in batch.changed:
                    self.relabel(stored)
            self.unrefreshed |= batch.stems
            self.met.put({id: number for id, number in batch.met.items() if self._must_remember(id, batch)})

    def _must_remember(self, id: str, batch: "_Batch") -> bool:
        """A KBA id that is met again goes to the same month, whose index then refuses it."""
        stored = batch.known.by_id.get(id)
        return not stored or stored.index.endswith(SHARED) or stream_id_time(id) is None

    def _open_load(self) -> int:
        if not self.load:
            self.load, self.opened = open_load(self.collection), time.monotonic()
            self.loads.add(self.load)
        return self.load

    def _write(self, stored: StoredDocument) -> None:
        record, key = stored_form(stored.document), document_key(stored.document.id)
        record["load"], record["origin"] = self._open_load(), stored.origin
        if stored.revised:
            record["revised"] = True
        if stored.keys:
            record["keys"] = stored.keys
        if stored.index:
            self.bulk.index(stored.index, key, record)
        else:
            stored.index = self.store.index_for(record["hour"][:7])
            self.bulk.create(stored.index, key, record)
            self.created.append(stored.document.id)

    def refresh(self) -> None:
        self.bulk.flush()
        self.collection.refresh("stream")
        self.unrefreshed.clear()

    def _close_load(self) -> None:
        if not self.load:
            return
        self.refresh()
        self._take_conflicts()
        if self.created and self._has_company():
            self.sole_loader = False
            for double in list(self.store.doubles(self.created)):
                self.bulk.delete(double.index, document_key(double.document.id))
                self._retry(double.document, double.origin or "", counted=double.load == self.load)
            self.refresh()
        close_load(self.collection, self.load)
        self.load, self.created = 0, []

    def _has_company(self) -> bool:
        """Whether another loader has been at work beside this one."""
        before, now = self.position, current_position(self.collection)
        return bool(before.open) or now.last - before.last > len(self.loads)

    def _take_conflicts(self) -> None:
        """Records whose id turned out to be taken are looked up after all."""
        if self.bulk.conflicts:
            self.refresh()
            self.sole_loader = False
            conflicts, self.bulk.conflicts = self.bulk.conflicts, []
            for record in conflicts:
                self._retry(document_of(record), record["origin"], counted=True)

    def _retry(self, document: Document, origin: str, counted: bool) -> None:
        self.report.indexed -= counted
        if not (self.pending and (reading := self.pending[-1].reading).retried and reading.origin == origin):
            reading = self.start(origin)
            reading.ended = reading.retried = True
        self.pending.append(_Pending(document._replace(id=revisions.given_id(document.id)), reading))


class _Batch:
    """Decides what each of some records is: new, unchanged, pruned, a repeat or a revision."""

    def __init__(self, writer: StreamWriter, pending: list[_Pending]) -> None:
        self.writer, self.report, self.store = writer, writer.report, writer.store
        self.known = KnownDocuments()
        self.changed: dict[StoredDocument, None] = {}
        self.relabelled: list[StoredDocument] = []
        self.stems: set[str] = set()  # of the ids of the changed documents
        self.met: dict[str, int] = {}
        self.keyed: set[str] = set()  # the ids whose documents were also looked up by keys
        self.older: dict[Document, list[StoredDocument]] = {}  # as another reader may have stored them
        self._look_up(pending)
        pruned = self._pruned([each.document for each in pending])
        for reading, group in groupby(pending, lambda each: each.reading):
            # Unchanged records go first, so that no other can pass for a revision of their documents.
            documents = [each.document for each in group]
            rest = [document for document in documents if not self._is_known(document, reading)]
            distinct = {(each.id, each.url, each.time, each.title, each.body) for each in documents} if rest else ()
            ids, urls = Counter(each[0] for each in distinct), Counter(each[:2] for each in distinct)
            for document in rest:
                if document in pruned:
                    self._leave_pruned(document, reading)
                    continue
                setting = Setting(reading.origin, ids[document.id] > 1, urls[document.id, document.url] > 1)
                self._place(document, reading, setting)

    def _pruned(self, documents: list[Document]) -> set[Document]:
        if not self.store.was_pruned:
            return set()
        keys = {each: (revisions.item_key(each), revisions.version_key(each)) for each in documents}
        found = self.store.pruned_keys(key for both in keys.values() for key in both)
        return {each for each, both in keys.items() if not found.isdisjoint(both)}

    def _leave_pruned(self, document: Document, reading: Reading) -> None:
        self.report.unchanged_records += 1
        if reading.keys:  # another item has led to its text, and must not have the page fetched at every poll
            write_tombstone(self.writer.collection, self.writer.bulk, document, reading.keys)

    def _look_up(self, pending: list[_Pending]) -> None:
        writer, store, known = self.writer, self.store, self.known
        months = [hour_name(int(time.time()) if each.time == UNDATED else each.time)[:7] for each, _ in pending]
        store.count_months(months)
        met = writer.met.get({id_stem(each.id) for each, _ in pending})

        def may_be_stored(document: Document, reading: Reading, month: str) -> bool:
            if not writer.sole_loader or id_stem(document.id) in met:
                return True
            if store.was_empty:
                return False
            return reading.anew or stream_id_time(document.id) is None or store.is_divided(month)

        asked = [each for each, month in zip(pending, months, strict=True) if may_be_stored(*each, month)]
        if not asked:
            return
        if any(id_stem(each.id) in writer.unrefreshed for each, _ in asked):
            writer.refresh()
        for stored in store.by_ids({each.id for each, _ in asked}):
            known.add(stored)
        # A document of format 1 that a better reader has revised keeps its id, so only its keys find it.
        keyed = [each for each, _ in asked if known.needs_keys(each) or self._is_absent(each)]
        self.keyed = {each.id for each in keyed}
        wanted = (
            revisions.search_keys(each) if known.needs_keys(each) else [revisions.stem_key(each)] for each in keyed
        )
        for stored in store.by_keys({key for keys in wanted for key in keys}):
            known.add(stored)
        self._look_up_older(asked)
        self.met = writer.met.get(known.by_id)

    def _is_absent(self, document: Document) -> bool:
        return document.id not in self.known.by_id and stream_id_time(document.id) is None

    def _may_be_of_format_1(self, document: Document) -> bool:
        end = self.store.end_of_format_1
        return end is not None and document.time <= end + DAY // 2  # its time zone may have been misread

    def _look_up_older(self, asked: list[_Pending]) -> None:
        absent = [
            (document, reading.origin if reading.anew else None)
            for document, reading in asked
            if self._is_absent(document)
            and (reading.anew or (is_derived(document.id, document.url) and self._may_be_of_format_1(document)))
        ]
        for (document, _), found in zip(absent, self.store.read_otherwise(absent), strict=True):
            for stored in found:
                self.known.add(stored)
            self.older[document] = [self.known.by_id[stored.document.id] for stored in found]

    def _is_neighbour(self, stored: StoredDocument, reading: Reading) -> bool:
        """Whether the document stands for another record of the same file."""
        met = self.met.get(stored.document.id) == reading.number
        return met or (reading.appended and stored.origin == reading.origin)

    def _known_for(self, document: Document) -> list[StoredDocument]:
        return self.known.of(document, document.id in self.keyed)

    def _is_known(self, document: Document, reading: Reading) -> bool:
        same = next((each for each in self._known_for(document) if revisions.stands_for(each, document)), None)
        if same:
            self._keep(same, document, reading)
        return same is not None

    def _keep(self, stored: StoredDocument, document: Document, reading: Reading) -> None:
        if self._is_neighbour(stored, reading):
            return self.report.skip(_REPEAT)
        self.met[stored.document.id] = reading.number
        if stored.origin is None and stored.document.time // HOUR in reading.unwatched:
            return self._change(stored, document, reading)
        if reading.retried and stored.load in self.writer.loads:  # it was written, and the answer was lost
            self.report.indexed += 1
            return
        self.report.unchanged_records += 1
        if stored.document.source != document.source and stored.origin == reading.origin:
            stored.document = stored.document._replace(source=document.source)
            self.relabelled.append(stored)
        if self._give_keys(stored, reading):
            self.relabelled.append(stored)

    def _give_keys(self, stored: StoredDocument, reading: Reading) -> bool:
        lacking = [key for key in reading.keys if key not in stored.keys]
        stored.keys += lacking
        return bool(lacking)

    def _place(self, document: Document, reading: Reading, setting: Setting) -> None:
        found = self._known_for(document)
        if not found and document not in self.older:
            return self._add(document, reading)
        for stored in found:
            if revisions.is_same(document, stored.document):
                return self._keep(stored, document, reading)
        for stored in found:
            if revisions.was_version(document, stored):
                return self._revert(stored, document, reading)
        shared = revisions.widened(setting, document, found)
        for stored in found:
            if not self._is_neighbour(stored, reading):
                if revisions.revises(document, stored, shared):
                    return self._revise(stored, document, reading)
            elif stream_id_time(document.id) is not None:
                return self.report.skip(Skipped("repeats an id of the same file"))
            elif revisions.revises_neighbour(document, stored):
                return self._revise(stored, document, reading)
        older = [each for each in self.older.get(document, ()) if each.document.id not in self.met]
        any_time = bool(older) and (reading.anew or self._may_be_of_format_1(document))
        for stored in sorted(older, key=lambda each: abs(each.document.time - document.time)):
            if revisions.rereads(document, stored, any_time, reading.anew):
                same = revisions.is_same(document, stored.document)
                return (self._keep if same else self._revise)(stored, document, reading)
        self._add(document, reading)

    def _revert(self, stored: StoredDocument, document: Document, reading: Reading) -> None:
        """An earlier version comes back only if the source that replaced it has changed its mind."""
        if self._is_neighbour(stored, reading):
            self.report.skip(_REPEAT)
        elif stored.origin != reading.origin:
            self.report.unchanged_records += 1
        elif reading.ended:
            self._revise(stored, document, reading)
        else:
            self.writer.reverts.append(_Pending(document, reading))

    def _add(self, document: Document, reading: Reading) -> None:
        if not (document.title or document.body):
            return self.report.skip(Skipped("no title and no body"))
        new = document._replace(time=int(time.time())) if document.time == UNDATED else document
        stored = StoredDocument(new._replace(id=revisions.other_id(document)) if new.id in self.known.by_id else new)
        self.known.add(stored)
        reading.added += 1
        self._change(stored, document, reading)

    def _revise(self, stored: StoredDocument, document: Document, reading: Reading) -> None:
        self.known.give_keys(stored, stored.document._replace(id=document.id))
        if revisions.FETCHED in stored.keys:  # its text is not the record's, so only this key shows that it was read
            stored.keys.append(revisions.item_key(document))
        stored.document, stored.revised = revisions.revised(stored, document), True
        self.report.replaced += 1
        self._change(stored, document, reading)

    def _change(self, stored: StoredDocument, document: Document, reading: Reading) -> None:
        stem = id_stem(document.id)
        if stored.document.id != stem:
            self.known.give_keys(stored, document)
            self.met.setdefault(stem, 0)
        if reading.keys:
            self._give_keys(stored, reading)
        stored.origin = reading.origin
        self.changed[stored] = None
        self.met[stored.document.id] = reading.number
        self.stems.add(stem)
        self.report.indexed += 1
