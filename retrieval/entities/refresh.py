"""Reading the pages of tracked entities again."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from ...indexer._util import batched, private_folder
from ...indexer.formats.files import PathLike
from ...indexer.records import Entity, Topic
from ...indexer.store.collection import Collection
from ...indexer.wikipedia.dumps import Dump
from .add import Added, add_from_dump, add_from_wikipedia, store_added
from .store import require_entity, tracked_entities

STEP = 20  # entities that are stored at a time, so that a failure of Wikipedia loses little


@dataclass
class Refreshed:
    changed: list[Entity] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    without_page: list[str] = field(default_factory=list)  # tracked by a description or a title, so not looked up
    missing: list[str] = field(default_factory=list)  # their pages were not found, so they keep the old text
    faults: list[str] = field(default_factory=list)


def refresh_entities(
    collection: Collection, names: str | Iterable[str] = (), *, dump: PathLike | None = None
) -> Refreshed:
    """Read the named entities' pages, or everyone's, from Wikipedia or a dump. Edits are kept."""
    named = [require_entity(collection, name) for name in ([names] if isinstance(names, str) else names)]
    entities = list({entity.title: entity for entity in named}.values()) or tracked_entities(collection)
    refreshed = Refreshed(without_page=[entity.title for entity in entities if entity.basis != "page"])
    paged = sorted((entity for entity in entities if entity.basis == "page"), key=lambda entity: entity.language)
    source = Dump(dump) if dump else None
    with collection.writing():
        for language, same in groupby(paged, lambda entity: entity.language):
            for batch in batched(same, len(paged) if source else STEP):
                added = Added()
                topics = [Topic(each.title, each.target_id, each.title, kind=each.source_kind) for each in batch]
                if not source:
                    with _past_the_cache(collection.settings.home) as home:
                        add_from_wikipedia(collection, added, topics, set(), language, home)
                elif source.language == language:
                    add_from_dump(added, topics, source)
                _store(collection, refreshed, batch, added)
    return refreshed


def _store(collection: Collection, refreshed: Refreshed, before: list[Entity], added: Added) -> None:
    added.entities = [entity for entity in added.entities if entity.basis == "page"]
    found = {entity.target_id for entity in added.entities}
    refreshed.missing += [entity.title for entity in before if entity.target_id not in found]
    refreshed.faults += added.faults
    store_added(collection, added)
    old = {(entity.title, entity.profile) for entity in before}
    refreshed.changed += [entity for entity in added.entities if (entity.title, entity.profile) not in old]
    refreshed.unchanged += [entity.title for entity in added.entities if (entity.title, entity.profile) in old]


@contextmanager
def _past_the_cache(home: Path) -> Iterator[Path]:
    """A home with an empty cache. Its answers then replace the old ones, or adding again would bring those back."""
    home.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=home, prefix=".refresh-") as empty:
        yield Path(empty)
        for answer in list(Path(empty).rglob("*.gz")):
            cached = home / answer.relative_to(empty)
            private_folder(cached.parent)
            answer.replace(cached)
