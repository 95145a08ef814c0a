"""An answer is whole or an error, however many months it spans and whatever state its indices are in."""

import pytest

from byname.indexer.errors import EngineError
from byname.indexer.loading.stream import index_stream
from byname.retrieval.entities.add import add_entities
from byname.retrieval.searching import search
from byname.scoring.stream import read_hits, run_stream, watch_stream


def test_ten_documents_in_each_of_324_months(collection, jsonl):
    days = [
        f"{year}-{month:02}-{day:02}" for year in range(1995, 2022) for month in range(1, 13) for day in range(1, 11)
    ]
    path = jsonl(*((day, day, f"Mara Quill spoke on {day}.") for day in days))
    assert index_stream(collection, path).indexed == len(days) == 3240
    add_entities(collection, "Mara Quill", title_only=True)
    assert [hit.id for hit in watch_stream(collection, path, once=True, least="garbage")] == days
    assert run_stream(collection).hits == len(days)
    assert [hit.id for hit in read_hits(collection)] == days
    assert sum(".stream-" in index for index in collection.indices()) == 1


@pytest.mark.parametrize("index", ["stream-shared", "entities", "hits", "state"])
def test_a_closed_index_is_an_error_and_can_be_dropped(collection, jsonl, index):
    index_stream(collection, jsonl(("1", "2012-03-20", "Mara Quill wins.")))
    add_entities(collection, "Mara Quill", title_only=True)
    run_stream(collection)
    collection.engine.request("POST", f"/{collection.prefix}{index}/_close")
    with pytest.raises(EngineError, match=f"{index} is closed"):
        list(read_hits(collection)) if index == "hits" else search(collection, "Mara Quill")
    with pytest.raises(EngineError, match=f"{index} is closed"):
        run_stream(collection)
    assert collection.prefix + index in collection.drop()
