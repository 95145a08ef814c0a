"""Upgrading a collection from format 1 or 2, which happens when it is first opened.

An index bears its new format only once it is complete, and every step can be repeated, so the next command finishes
an upgrade that was killed. The first step makes an index of the new format, which keeps earlier releases out.
"""

import logging
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from .. import progress
from ..engine.bulk import Bulk
from ..engine.client import Json
from ..engine.mappings import FIELDS, FORMAT, TRACKED
from ..errors import BynameError
from ..records import CENTRAL
from ..text.titles import without_qualifier
from ..text.tokenizer import folded_form, name_key
from .model_files import DamagedModelError, load_model
from .model_store import model_version, upload_model
from .state import Records
from .stored import StoredCollection, key_id

LEASE_SECONDS = 120  # how long other homes wait after the last sign of life from an upgrade
STAGING = "upgrading"  # the index that holds the hits while theirs is made anew
OLD_NOTES = ["checkpoint", "filled", "sample", "scored"]  # the notes of progress that format 2 kept in `state`

Pages = Callable[[str], Iterator[list[Json]]]

log = logging.getLogger("byname")


class Lease(NamedTuple):
    home: str = ""
    until: float = 0


LEASE = Records("upgrade", Lease)


def upgrade(collection: StoredCollection) -> None:
    with collection.in_turn("upgrade", seconds=7 * 86400):
        if not _old_indices(collection):
            return _adopt_models(collection)
        with collection.exclusively():
            collection.create("progress")
            with _lease(collection) as renew:
                _adopt_models(collection)  # first, or another home could find the collection ready without them
                _upgrade_indices(collection, renew)


def delete_old_notes(collection: StoredCollection) -> None:
    """The next command that scores works them out again."""
    collection.delete("state", {"terms": {"kind": OLD_NOTES}})


def _old_indices(collection: StoredCollection) -> dict[str, int]:
    return {index: version for index, version in sorted(collection.formats().items()) if version < FORMAT}


@contextmanager
def _lease(collection: StoredCollection) -> Iterator[Callable[[], object]]:
    """Keep other homes out, which share no lock file with this one. Gives the function that renews the lease."""
    home = key_id(socket.gethostname(), ascii(collection.folder))

    def claim(lease: Lease | None) -> Lease:
        if lease and lease.home != home and lease.until > time.time():
            return lease
        return Lease(home, time.time() + LEASE_SECONDS)

    def prolong(lease: Lease | None) -> Lease:
        if not lease or lease.home != home:
            raise BynameError(f"Another home took over the upgrade of {collection.name}. Run the command again.")
        return claim(lease)

    if LEASE.change(collection, claim).home != home:
        log.info("Waiting for another home to upgrade the collection %s.", collection.name)
        while LEASE.change(collection, claim).home != home:
            time.sleep(0.5)
    yield lambda: LEASE.change(collection, prolong)
    LEASE.write(collection, {"": None})


def _upgrade_indices(collection: StoredCollection, renew: Callable[[], object]) -> None:
    engine, old = collection.engine, _old_indices(collection)
    if not old:  # another home was first
        return
    log.info("Upgrading the collection %s to format %d. This happens once.", collection.name, FORMAT)
    collection.refresh()

    def pages(index: str) -> Iterator[list[Json]]:
        engine.request("POST", f"/{index}/_refresh")
        with progress.task(f"Upgrading {index.removeprefix(collection.prefix)}", engine.count(index)) as advance:
            for page in engine.pages(index, {}, 500):
                renew()
                yield page
                advance(len(page))
        renew()

    hits, staging = collection.index("hits"), collection.index(STAGING)
    delete_old_notes(collection)
    for index, version in old.items():
        if version == 1 and index in (hits, staging):
            continue
        kind, _ = collection.kind_of(index)
        present = engine.request("GET", f"/{index}/_mapping")[index]["mappings"]["properties"]
        new = {name: field for name, field in FIELDS[kind].items() if name not in present}
        engine.request("PUT", f"/{index}/_mapping", {"properties": new})
        if version == 1 and kind == "stream":
            _fold_again(collection, index, pages)
        if version == 1 and kind == "entities":
            _key_names_again(collection)
        engine.request("PUT", f"/{index}/_mapping", {"_meta": {"byname_format": FORMAT}})
    if old.get(hits) == 1:
        _stage_hits(collection, pages)
    if old.get(hits) == 1 or staging in old:
        _restore_hits(collection, pages)
    collection.refresh()


def _fold_again(collection: StoredCollection, index: str, pages: Pages) -> None:
    """An index keeps its analyser, so the spellings that match since format 2 are found through `folded`."""
    with Bulk(collection.engine) as bulk:
        for page in pages(index):
            for found in page:
                document = found["_source"]
                folded = folded_form(document.get("title", ""), document.get("body", ""))
                if folded != document.get("folded"):
                    bulk.update(index, found["_id"], {"folded": folded})


def _key_names_again(collection: StoredCollection) -> None:
    """Namesakes find each other by their folded name, and more is folded now."""
    index = collection.index("entities")
    with Bulk(collection.engine) as bulk:
        for found in collection.engine.scan(index, {"query": TRACKED, "_source": ["title", "keys"]}):
            keys, key = found["_source"]["keys"], "name:" + name_key(without_qualifier(found["_source"]["title"]))
            if key not in keys:
                bulk.update(index, found["_id"], {"keys": [*keys, key]})


def _stage_hits(collection: StoredCollection, pages: Pages) -> None:
    """Move the hits out, since a field's positions cannot be added in place. Pending alerts stay pending."""
    engine, staging, journal = collection.engine, collection.index(STAGING), collection.folder / "announced.txt"
    announced = set(journal.read_text().split()) if journal.exists() else set()
    if staging not in collection.indices():
        # Of format 1, so that the upgrade counts as unfinished for as long as it exists.
        engine.request("PUT", f"/{staging}", {"mappings": {"dynamic": False, "_meta": {"byname_format": 1}}})
    marks = collection.create("marks")
    with Bulk(engine) as staged, Bulk(engine) as marked:
        for page in pages(collection.index("hits")):
            for found in page:
                key, hit = found["_id"], found["_source"]
                if hit.pop("unannounced", False) and key not in announced:
                    staged.index(staging, key, hit | {"origin": "*"})
                else:
                    staged.index(staging, key, hit | {"told": CENTRAL})
                    marked.index(marks, key, {"id": hit["id"], "entity": hit["entity"], "told": CENTRAL})
    engine.request("DELETE", f"/{collection.index('hits')}", ignore_unavailable=True)
    journal.unlink(missing_ok=True)


def _restore_hits(collection: StoredCollection, pages: Pages) -> None:
    hits, staging = collection.create("hits"), collection.index(STAGING)
    with Bulk(collection.engine) as bulk:
        for page in pages(staging):
            for found in page:
                bulk.index(hits, found["_id"], found["_source"])
    collection.refresh("hits")
    collection.engine.request("DELETE", f"/{staging}", ignore_unavailable=True)


def _adopt_models(collection: StoredCollection) -> None:
    """Move the home's model files into the collection. One that it cannot take is kept, out of the way."""
    for path in collection.model_files():  # by name, so doc2vec's weights precede the embedding that names them
        if _belongs(collection, path) and model_version(collection, path.stem) is None:
            with progress.task(f"Storing the model {path.stem}"), path.open("rb") as file:
                stored = upload_model(collection, path.stem, file, replace=False)
            if stored:
                path.unlink()
                log.info("Moved the model %s from this home into the collection %s.", path.stem, collection.name)
                continue
        kept = collection.folder / "unused" / path.name
        kept.parent.mkdir(exist_ok=True)
        path.replace(kept)
        log.warning("This home's model %s is not that of the collection. It is kept as %s.", path.stem, kept)


def _belongs(collection: StoredCollection, path: Path) -> bool:
    """Another home may have dropped the collection since, or replaced the vectors of this home's doc2vec model."""
    if path.stem == "embedding":
        try:
            training = load_model(path).about["training"]
        except DamagedModelError:
            return False
    elif path.stem.startswith("doc2vec-"):
        training = path.stem.removeprefix("doc2vec-")
    else:
        return bool(collection.indices())
    return collection.engine.count(collection.index("entities"), {"term": {"training": training}}) > 0
