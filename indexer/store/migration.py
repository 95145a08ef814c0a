"""Upgrading a collection from format 1, which happens when it is first opened.

An index bears its new format only once it is complete, and every step can be repeated, so the next command finishes
an upgrade that was killed. The first step makes an index of format 2, and from then on release 0.1.0 keeps out.
"""

import logging
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import progress
from ..engine.bulk import Bulk
from ..engine.client import Json
from ..engine.mappings import FIELDS, FORMAT, TRACKED
from ..errors import BynameError
from ..records import CENTRAL
from ..text.titles import without_qualifier
from ..text.tokenizer import folded_form, name_key
from .collection import Collection, key_id
from .model_files import DamagedModelError, load_model
from .model_store import model_version, upload_model
from .state import change_state, write_state

LEASE_SECONDS = 120  # how long other homes wait after the last sign of life from an upgrade
STAGING = "upgrading"  # the index that holds the hits while theirs is made anew

Pages = Callable[[str], Iterator[list[Json]]]

log = logging.getLogger("byname")


def upgrade(collection: Collection) -> None:
    with collection.in_turn("upgrade", seconds=7 * 86400):
        if not _old_indices(collection):
            return _adopt_models(collection)
        with collection.exclusively(), _lease(collection) as renew:
            _adopt_models(collection)  # first, or another home could find the collection ready without them
            _upgrade_indices(collection, renew)


def _old_indices(collection: Collection) -> list[str]:
    return sorted(index for index, version in collection.formats().items() if version < FORMAT)


@contextmanager
def _lease(collection: Collection) -> Iterator[Callable[[], None]]:
    """Keep other homes out, which share no lock file with this one. Gives the function that renews the lease."""
    home = key_id(socket.gethostname(), ascii(collection.folder))

    def taken() -> bool:
        def claim(lease: Json) -> Json:
            held = lease.get("home", home) != home and lease["until"] > time.time()
            return lease if held else {"home": home, "until": time.time() + LEASE_SECONDS}

        return change_state(collection, "upgrade", "", claim)["home"] == home

    def renew() -> None:
        if change_state(collection, "upgrade", "", prolong).get("home") != home:
            raise BynameError(f"Another home took over the upgrade of {collection.name}. Run the command again.")

    def prolong(lease: Json) -> Json:
        return lease | {"until": time.time() + LEASE_SECONDS} if lease.get("home") == home else lease

    if not taken():
        log.info("Waiting for another home to upgrade the collection %s.", collection.name)
        while not taken():
            time.sleep(0.5)
    yield renew
    write_state(collection, "upgrade", {"": None})


def _upgrade_indices(collection: Collection, renew: Callable[[], None]) -> None:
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
    for index in (index for index in old if index not in (hits, staging)):
        kind, _ = collection.kind_of(index)
        present = engine.request("GET", f"/{index}/_mapping")[index]["mappings"]["properties"]
        new = {name: field for name, field in FIELDS[kind].items() if name not in present}
        engine.request("PUT", f"/{index}/_mapping", {"properties": new})
        if kind == "stream":
            _fold_again(collection, index, pages)
        if kind == "entities":
            _key_names_again(collection)
        engine.request("PUT", f"/{index}/_mapping", {"_meta": {"byname_format": FORMAT}})
    if hits in old:
        _stage_hits(collection, pages)
    if hits in old or staging in old:
        _restore_hits(collection, pages)
    collection.refresh()


def _fold_again(collection: Collection, index: str, pages: Pages) -> None:
    """An index keeps its analyser, so the spellings that match since format 2 are found through `folded`."""
    with Bulk(collection.engine) as bulk:
        for page in pages(index):
            for found in page:
                document = found["_source"]
                folded = folded_form(document.get("title", ""), document.get("body", ""))
                if folded != document.get("folded"):
                    bulk.update(index, found["_id"], {"folded": folded})


def _key_names_again(collection: Collection) -> None:
    """Namesakes find each other by their folded name, and more is folded now."""
    index = collection.index("entities")
    with Bulk(collection.engine) as bulk:
        for found in collection.engine.scan(index, {"query": TRACKED, "_source": ["title", "keys"]}):
            keys, key = found["_source"]["keys"], "name:" + name_key(without_qualifier(found["_source"]["title"]))
            if key not in keys:
                bulk.update(index, found["_id"], {"keys": [*keys, key]})


def _stage_hits(collection: Collection, pages: Pages) -> None:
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


def _restore_hits(collection: Collection, pages: Pages) -> None:
    hits, staging = collection.create("hits"), collection.index(STAGING)
    with Bulk(collection.engine) as bulk:
        for page in pages(staging):
            for found in page:
                bulk.index(hits, found["_id"], found["_source"])
    collection.refresh("hits")
    collection.engine.request("DELETE", f"/{staging}", ignore_unavailable=True)


def _adopt_models(collection: Collection) -> None:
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


def _belongs(collection: Collection, path: Path) -> bool:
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
