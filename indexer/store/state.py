"""Small records of how far some work has come. They are in an index, so they belong to the collection."""

from collections.abc import Callable, Iterable, Mapping

from .._util import batched
from ..engine.bulk import Bulk
from ..engine.client import Json
from ..errors import EngineError
from .collection import Collection, key_id


def read_state(collection: Collection, kind: str, names: Iterable[str]) -> dict[str, Json]:
    """Those of the named records that exist, as last written."""
    batches = (collection.get("state", [key_id(kind, name) for name in batch]) for batch in batched(names, 2000))
    return {record["name"]: record["state"] for found in batches for record in found.values()}


def all_state(collection: Collection, kind: str) -> dict[str, Json]:
    collection.refresh("state")
    found = collection.engine.scan(collection.index("state"), {"query": {"term": {"kind": kind}}})
    return {hit["_source"]["name"]: hit["_source"]["state"] for hit in found}


def write_state(collection: Collection, kind: str, states: Mapping[str, Json | None]) -> None:
    """Replace the named records. None deletes one."""
    with Bulk(collection.engine) as bulk:
        for name, state in states.items():
            if state is None:
                bulk.delete(collection.create("state"), key_id(kind, name))
            else:
                bulk.index(collection.create("state"), key_id(kind, name), {"kind": kind, "name": name, "state": state})


def change_state(collection: Collection, kind: str, name: str, change: Callable[[Json], Json]) -> Json:
    """Replace one record by `change` of it, even while other clients do the same. A new record starts as {}."""
    engine, index, id = collection.engine, collection.create("state"), key_id(kind, name)
    for _ in engine.pauses():
        (old,) = engine.request("POST", f"/{index}/_mget", {"ids": [id]})["docs"]
        if old.get("found"):
            state = change(old["_source"]["state"])
            unchanged = {"if_seq_no": old["_seq_no"], "if_primary_term": old["_primary_term"]}
        else:
            state, unchanged = change({}), {"op_type": "create"}
        try:
            engine.request("PUT", f"/{index}/_doc/{id}", {"kind": kind, "name": name, "state": state}, **unchanged)
            return state
        except EngineError as error:
            if error.status != 409:
                raise
    raise EngineError(f"Other clients keep changing {index}. Run the command again.", 409)
