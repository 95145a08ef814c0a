"""Faults of the engine: nothing is lost or doubled, and no partial answer passes for a whole one."""

import numpy as np
import pytest
from recorder import Recorder
from standins import Proxy, Reply

from byname.indexer.engine import bulk as bulk_module
from byname.indexer.engine import mappings
from byname.indexer.engine.bulk import Bulk
from byname.indexer.errors import BynameError, EngineError
from byname.indexer.store import model_files as models
from byname.indexer.store.collection import Collection


@pytest.fixture(params=["direct", "recorded"])
def proxy(request, url, home):
    with Proxy(url) if request.param == "direct" else Recorder(Collection(url=url, home=home).engine) as proxy:
        yield proxy


@pytest.fixture
def behind(proxy, new_collection):
    return new_collection(url=proxy.url)


def write(collection, scores):
    with Bulk(collection.engine) as bulk:
        for id, score in scores:
            bulk.index(collection.create("facts"), str(id), {"score": score})
    collection.refresh("facts")
    return bulk


def stored(collection, size=100):
    hits = collection.engine.scan(collection.index("facts"), {}, size)
    return sorted((int(hit["_id"]), hit["_source"]["score"]) for hit in hits)


def test_rejected_items_are_sent_again_and_never_overtake_a_later_write(proxy, behind, monkeypatch):
    monkeypatch.setattr(bulk_module, "BATCH_ITEMS", 8)
    proxy.rejections = 7
    bulk = write(behind, [(number % 20, number) for number in range(40)])
    assert proxy.rejections == 0
    assert stored(behind) == [(number, number + 20) for number in range(20)]
    assert bulk.sent == 40


def test_a_busy_or_restarting_engine_is_waited_for(proxy, behind):
    behind.create("facts")
    busy = {"error": {"type": "circuit_breaking_exception", "reason": "too large"}, "status": 429}
    proxy.faults += [Reply(busy, 429), Reply("<html>Bad gateway</html>", 502), Reply({"items": []}, cut_at=2)]
    write(behind, [(1, 1)])
    assert stored(behind) == [(1, 1)]


def test_endless_rejection_is_an_error(proxy, new_collection):
    proxy.rejections = 10**6
    with pytest.raises(EngineError, match=r"429.*Run the command again"):
        write(new_collection(url=proxy.url, patience=0.1), [(1, 1), (2, 2)])


@pytest.mark.parametrize("fault", ["partial", "timeouts"])
def test_a_partial_answer_is_asked_again_or_is_an_error(proxy, behind, new_collection, fault):
    write(behind, [(number, number) for number in range(5)])
    setattr(proxy, fault, 2)
    assert len(stored(behind, size=2)) == 5
    setattr(proxy, fault, 1)
    assert len(behind.engine.search_many(behind.index("facts"), [{}])[0]["hits"]["hits"]) == 5
    pages = new_collection(behind.name, url=proxy.url, patience=0.1).engine.pages(behind.index("facts"), {}, 2)
    next(pages)
    setattr(proxy, fault, 10**6)
    with pytest.raises(EngineError, match="on some shards"):
        next(pages)


@pytest.mark.parametrize("block", ["read_only_allow_delete", "write"])
def test_a_read_only_index_is_reported_and_not_waited_for(proxy, behind, block):
    write(behind, [(1, 1)])
    behind.engine.request("PUT", f"/{behind.index('facts')}/_settings", {f"index.blocks.{block}": True})
    with pytest.raises(EngineError, match=r"read-only.*Free some disk space"):
        write(behind, [(2, 2)])
    assert sum(request.path == "/_bulk" for request in proxy.requests) == 2
    assert stored(behind) == [(1, 1)]


def test_an_index_of_a_newer_format_is_refused(collection, byname, monkeypatch):
    monkeypatch.setattr(mappings, "FORMAT", mappings.FORMAT + 1)
    index = collection.create("facts")
    try:
        assert "Upgrade Byname" in byname("index", "status", status=1).stderr
    finally:
        collection.engine.request("DELETE", f"/{index}")


def test_a_model_of_a_newer_format_or_a_damaged_one_is_refused(tmp_path):
    path = tmp_path / "model.npz"
    models.save_model(path, {"format": models.FORMAT + 1}, {"weights": np.ones(3)})
    with pytest.raises(BynameError, match="Upgrade Byname"):
        models.load_model(path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(BynameError, match="damaged"):
        models.load_model(path)


def test_dropping_leaves_similar_collections_and_foreign_indices_alone(collection, new_collection):
    similar = new_collection(f"{collection.name}-2")
    write(collection, [(1, 1)])
    write(similar, [(2, 2)])
    foreign = [collection.index("hits"), f"{collection.name}-own"]
    for index in foreign:
        collection.engine.request("PUT", f"/{index}")
    try:
        with pytest.raises(BynameError, match="is not Byname's"):
            collection.create("hits")
        assert collection.drop() == [collection.index("facts")]
        assert (stored(collection), stored(similar)) == ([], [(2, 2)])
        assert collection.engine.request("GET", f"/{','.join(foreign)}/_mapping").keys() == set(foreign)
    finally:
        collection.engine.request("DELETE", f"/{','.join(foreign)}", ignore_unavailable=True)
