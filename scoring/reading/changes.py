"""Changes for digests, alerts and timelines: which ones a reader has had, and reading on without the parser."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TypeVar

from ...indexer.errors import BynameError, EngineError
from ...indexer.records import RELEVANT
from ...indexer.store.collection import Collection, key_id
from ...indexer.store.state import Records
from ..stream.hits import ORDERS, Hit, of_class, scan_hits
from ..updates.claims import Updates, changes_in
from ..updates.decisions import DISMISSED
from ..updates.items import Change

T = TypeVar("T")

# One for each report of a change that a reader has had. A change's id would not do: an earlier report may arrive.
TOLD = Records("told-change", dict[str, str])


def despite_parser(read: Callable[[bool], T], notes: list[str]) -> T:
    """`read(True)`, which may parse. If the parser cannot be had, `read(False)`, with a note that says so."""
    try:
        return read(True)
    except EngineError:
        raise
    except BynameError as error:
        found = read(False)  # any other fault comes again here
        notes.append(f"Changes may be missing. {error}")
        return found


def changes_now(collection: Collection, hits: Sequence[Hit], parse: bool) -> list[Change]:
    """The changes of these hits, as they stand at their entity's latest hit: a report may arrive after later ones."""
    entities = {change.entity for change in changes_in(collection, hits, parse)}
    own, latest = [hit for hit in hits if hit.entity in entities], []
    for entity in sorted(entities):
        newest = scan_hits(collection, [{"term": {"entity": entity}}, of_class(RELEVANT)], ORDERS["newest"])
        latest += [each.hit for each in islice(newest, 1)]
    names = {(hit.id, hit.entity) for hit in own}
    changes = changes_in(collection, own + latest, parse)
    return [change for change in changes if any((id, change.entity) in names for id in change.documents)]


def in_order(found: Updates, limit: int | None) -> list[Change]:
    """The best changes that are not dismissed, in order of time."""
    standing = [change for change in found.changes if change.decision != DISMISSED]
    return sorted(standing[:limit], key=lambda change: (change.date, change.id))


def _names(reader: str, change: Change) -> list[str]:
    """Of the reports since the change last took its status."""
    turned = next((each.document.time for each in change.current if each.id == change.id), change.first.document.time)
    reports = (each for each in change.current if each.document.time >= turned)
    return [key_id(reader, change.entity, change.kind, change.status, each.id) for each in reports]


def _awards(reader: str, change: Change) -> list[str]:
    """For an award, one name for each story that reports it."""
    stories = {each.story for each in change.current} if change.kind == "award" else ()
    return [key_id(reader, change.entity, change.kind, change.status, story) for story in stories]


def _signs(reader: str, change: Change) -> list[str]:
    """Any of these shows that it was told. An unnamed "top award" is the one that its story has told of already."""
    return _names(reader, change) + (_awards(reader, change) if change.value.islower() else [])


def untold(collection: Collection, reader: str, changes: Sequence[Change]) -> list[Change]:
    """Those that the reader has not had with their present status."""
    told = TOLD.read(collection, {name for change in changes for name in _signs(reader, change)})
    return [change for change in changes if told.keys().isdisjoint(_signs(reader, change))]


def mark_told(collection: Collection, reader: str, changes: Iterable[Change]) -> None:
    told = {name: each.entity for each in changes for name in (*_names(reader, each), *_awards(reader, each))}
    TOLD.write(collection, {name: {"entity": entity} for name, entity in told.items()})
