import io

import numpy as np
import pytest

from byname.indexer.errors import BynameError
from byname.indexer.store import model_store
from byname.indexer.store.model_store import delete_model, model_version, read_model, upload_model, write_model

WEIGHTS = np.random.default_rng(0).random(1000)


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(model_store, "CHUNK_BYTES", 2000)


def versions(collection):
    collection.refresh("models")
    return {hit["_source"]["version"] for hit in collection.engine.scan(collection.index("models"), {})}


def test_another_home_reads_the_same_model_and_sees_it_replaced_and_deleted(collection, new_collection, tmp_path):
    other = new_collection(collection.name, home=tmp_path)
    assert (model_version(other, "m"), read_model(other, "m"), delete_model(other, "m")) == (None, None, False)
    seen = set()
    for turn in (1, 2):
        write_model(collection, "m", {"turn": turn}, {"weights": WEIGHTS * turn})
        about, arrays = read_model(other, "m")
        assert about["turn"] == turn and np.array_equal(arrays["weights"], WEIGHTS * turn)
        assert versions(collection) == {model_version(other, "m")} != seen
        seen = versions(collection)
    assert len(list(other.folder.rglob("*.npz"))) == 1
    assert delete_model(collection, "m")
    assert read_model(other, "m") is None and not versions(collection)


def test_a_write_that_is_cut_short_leaves_the_old_model_and_is_swept_later(collection, monkeypatch):
    class Failing(io.BytesIO):
        def read(self, size):
            return super().read(size) or 1 / 0

    write_model(collection, "m", {"turn": 1}, {})
    monkeypatch.setattr("byname.indexer.engine.bulk.BATCH_ITEMS", 1)
    with pytest.raises(ZeroDivisionError):
        upload_model(collection, "m", Failing(bytes(20_000)))
    assert read_model(collection, "m").about["turn"] == 1
    write_model(collection, "other", {}, {})
    assert len(versions(collection)) == 3  # they may be those of a writer that is still at work
    monkeypatch.setattr(model_store, "ABANDONED_SECONDS", -10)
    delete_model(collection, "other")
    assert versions(collection) == {model_version(collection, "m")}


def test_a_damaged_copy_is_fetched_again_and_a_missing_chunk_is_an_error(collection):
    write_model(collection, "m", {}, {"weights": WEIGHTS})
    read_model(collection, "m")
    (copy,) = collection.folder.rglob("*.npz")
    copy.write_bytes(copy.read_bytes()[:-500])
    assert np.array_equal(read_model(collection, "m").arrays["weights"], WEIGHTS)
    copy.unlink()
    collection.delete("models", {"ids": {"values": [f"{model_version(collection, 'm')}.1"]}})
    with pytest.raises(BynameError, match=r"damaged\. Train it again"):
        read_model(collection, "m")


def test_only_its_owner_can_read_what_a_home_keeps_of_a_collection(new_collection, tmp_path):
    collection = new_collection(home=tmp_path)
    write_model(collection, "model", {}, {})
    assert read_model(collection, "model") and list(collection.folder.rglob("*.npz"))
    assert (tmp_path / "collections").stat().st_mode & 0o777 == 0o700
