"""A collection: a separate set of indices, which hold its records and its models."""

import shutil
from functools import cached_property
from typing import Any

from ..engine.client import Engine
from ..engine.mappings import FORMAT
from ..errors import BynameError
from ..settings import Settings
from .stored import StoredCollection
from .stored import key_id as key_id

IMPORTING = "importing"  # an index that exists only while an import is incomplete
VOUCHING = ("ledger", "progress", "state")  # the records of each vouch for those after it, and for all other indices


class Collection(StoredCollection):
    """`Collection("news", url=…, home=…)`. It takes the fields of `Settings`, and connects on first use."""

    def __init__(self, name: str | None = None, **settings: Any) -> None:
        given = {field: value for field, value in {"collection": name, **settings}.items() if value is not None}
        super().__init__(Settings(**given))

    def __repr__(self) -> str:
        return f"Collection({self.name!r})"

    @cached_property
    def engine(self) -> Engine:
        """The connection. Opening it upgrades what an earlier release stored."""
        stored, formats = self._connect()
        if self.index(IMPORTING) in formats:
            raise BynameError(
                f"The import into {self.name} is not complete. Wait for it, or run `byname index import` again."
            )
        if min(formats.values(), default=FORMAT) < FORMAT or stored.model_files():
            from .migration import upgrade

            upgrade(stored)
        return stored.engine

    def as_stored(self) -> StoredCollection:
        """The same collection, opened as it is: of an earlier format, or half imported."""
        return self._connect()[0]

    def _connect(self) -> tuple[StoredCollection, dict[str, int]]:
        stored = StoredCollection(self.settings)
        if "engine" in vars(self):
            stored.engine = self.engine
        formats = stored.formats()
        for index, version in formats.items():
            if version > FORMAT:
                raise BynameError(
                    f"{index} has format {version}, and this Byname reads up to {FORMAT}. Upgrade Byname."
                )
        return stored, formats

    def drop(self) -> list[str]:
        """Delete the collection's indices and models."""
        stored = self.as_stored()
        with stored.exclusively():
            # After a kill, the ledger must not vouch for files whose documents are gone.
            indices = sorted(stored.indices(), key=lambda index: self.kind_of(index)[0] not in VOUCHING)
            for index in indices:
                stored.engine.request("DELETE", f"/{index}", ignore_unavailable=True)
            shutil.rmtree(stored.folder, ignore_errors=True)
            self._created.clear()
        return indices
