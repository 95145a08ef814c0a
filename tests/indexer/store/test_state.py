from typing import NamedTuple

import pytest

from byname.indexer import BynameError
from byname.indexer.store.state import Progress, Records, read_together, write_together


class Place(NamedTuple):
    last: int
    open: tuple[int, ...] = ()


class Note(NamedTuple):
    place: Place
    times: dict[int, float]


def test_kinds_of_both_indices_go_together_and_keep_their_types(collection):
    notes, places = Progress("one", Note), Records("one", list[Place])
    note = Note(Place(1, (2,)), {3: 0.5})
    write_together(collection, {notes: {"a": note, "b": note}, places: {"a": [Place(4)]}})
    notes.write(collection, {"b": None})
    found = read_together(collection, {notes: ["a", "b"], places: ["a", "b"]})
    assert found[notes] == notes.all(collection) == {"a": note} and found[notes]["a"].place.open == (2,)
    assert found[places] == {"a": [Place(4)]}


@pytest.mark.parametrize("stored", [{"last": "one"}, {"first": 1}, [1], "one"])
def test_a_note_of_another_type_is_absent_but_such_a_record_is_an_error(collection, stored):
    for kind in (Progress, Records):
        kind("place", type(stored)).write(collection, {"": stored})
    assert Progress("place", Place).get(collection) is None
    with pytest.raises(BynameError, match="cannot be read"):
        Records("place", Place).get(collection)
