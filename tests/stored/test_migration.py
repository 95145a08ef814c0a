"""The upgrade from format 1: what it makes, and that kills and other commands do not harm it."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from byname.indexer.engine.client import Engine
from byname.indexer.engine.mappings import FIELDS, FORMAT
from byname.indexer.errors import BynameError
from byname.indexer.store.model_files import load_model
from byname.indexer.store.model_store import model_versions, read_model, write_model
from byname.indexer.text.tokenizer import name_key

MODELS = {path.stem: path for path in (Path(__file__).parent / "format-1/models").iterdir()}


class Killed(BaseException):
    pass


@pytest.fixture
def old(collection, indices, store_format_1):
    """With two hits that wait to be announced, of which the home's journal says that the second has been."""
    first, second = list(indices["hits"]["records"])[:2]
    for key in (first, second):
        indices["hits"]["records"][key]["unannounced"] = True
    store_format_1(collection, indices)
    (collection.as_stored().folder / "announced.txt").write_text(f"\n{second}")
    return collection


def assert_upgraded(collection, indices, found):
    assert set(collection.formats().values()) == {FORMAT}
    for index in collection.indices():
        fields = collection.engine.request("GET", f"/{index}/_mapping")[index]["mappings"]["properties"]
        assert fields.keys() - {"vector", "training"} == FIELDS[collection.kind_of(index)[0]].keys()
    for name, index in indices.items():
        assert found[name].keys() == index["records"].keys()
    assert found["corrections"] == indices["corrections"]["records"]
    pending, *told = hits = indices["hits"]["records"]
    for key, hit in hits.items():
        kept = {field: value for field, value in hit.items() if field != "unannounced"}
        assert found["hits"][key] == kept | ({"origin": "*"} if key == pending else {"told": 2})
    assert found["marks"] == {key: {"id": hits[key]["id"], "entity": hits[key]["entity"], "told": 2} for key in told}
    assert model_versions(collection).keys() == MODELS.keys() and not collection.model_files()
    for name, path in MODELS.items():
        assert read_model(collection, name).about == load_model(path).about


def test_opening_upgrades_everything(old, indices, contents):
    assert_upgraded(old, indices, contents(old))
    assert old.engine.count(old.index("hits"), {"match_phrase": {"title": "looks back"}}) > 0


def test_an_upgrade_that_is_killed_after_each_step_is_finished(old, indices, contents, new_collection, monkeypatch):
    request, done = Engine.request, set()

    def killing(engine, method, path, body=None, /, **params):
        answer = request(engine, method, path, body, **params)
        if method in ("PUT", "DELETE") and (step := (method, path, "_meta" in (body or {}))) not in done:
            done.add(step)
            raise Killed
        return answer

    with monkeypatch.context() as patch:
        patch.setattr(Engine, "request", killing)
        for _ in range(100):
            try:
                new_collection(old.name).indices()
                break
            except Killed:
                assert max(old.as_stored().formats().values()) == FORMAT  # which release 0.1.0 refuses
    assert len(done) > 20
    assert_upgraded(old, indices, contents(old))


def test_commands_of_two_homes_open_it_at_once(old, indices, contents, new_collection, tmp_path):
    folders = [one.as_stored().folder for one in (old, new_collection(old.name, home=tmp_path))]
    shutil.copytree(
        *folders, ignore=shutil.ignore_patterns("*.npz")
    )  # either home may be first, so both get the journal
    openers = [new_collection(old.name, home=home) for home in (old.settings.home, tmp_path) * 2]
    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(lambda one: one.engine.count(one.index("hits")), openers))
    assert counts == [len(indices["hits"]["records"])] * 4
    assert_upgraded(old, indices, contents(old))


def test_it_does_not_start_while_the_earlier_release_is_writing(old):
    with old.as_stored().writing(), pytest.raises(BynameError, match="Another command is writing"):
        old.indices()
    assert set(old.as_stored().formats().values()) == {1}


def test_stored_documents_match_the_new_spellings_and_keep_their_vectors(collection, indices, store_format_1):
    records = next(index for name, index in indices.items() if name.startswith("stream"))["records"]
    names = {"Фёдор Ёлкин": "Федор Елкин", "Mar\xadlo Quil\xadley": "Marlo Quilley", "ΝΊΚΟΣ ΔΉΜΑΣ": "Νίκος Δήμας"}
    for record, written in zip(records.values(), names, strict=False):
        record |= {"body": f"{written} spoke.", "vector": [0.5] * 200, "training": "one"}
    tracked = next(record for record in indices["entities"]["records"].values() if record["kind"] == "tracked")
    tracked |= {"title": "Фёдор Ёлкин (poet)", "keys": ["name:фёдор ёлкин"]}
    store_format_1(collection, indices)
    assert collection.engine.count(collection.index("entities"), {"term": {"keys": "name:федор елкин"}}) == 1
    for id, name in zip(records, names.values(), strict=False):
        query = {"multi_match": {"query": name_key(name), "type": "phrase", "fields": ["body", "folded"]}}
        (found,) = collection.engine.scan(collection.index("stream"), {"query": query})
        assert found["_id"] == id and collection.engine.unpack(found["_source"]["vector"]).tolist() == [0.5] * 200


def test_a_second_homes_models_replace_none_and_are_kept(old, new_collection, store_format_1, tmp_path, caplog):
    write_model(old, "triples", {"trained": "since"}, {})
    before = model_versions(old)
    other = store_format_1(new_collection(old.name, home=tmp_path), {})
    assert model_versions(other) == before
    assert all((other.folder / "unused" / path.name).read_bytes() == path.read_bytes() for path in MODELS.values())
    assert "unused" in caplog.text


def test_a_doc2vec_model_whose_vectors_another_home_replaced_is_not_taken(collection, indices, store_format_1):
    for record in indices["entities"]["records"].values():
        record["training"] = "another"
    store_format_1(collection, indices)
    assert set(model_versions(collection)) == {"stream-salience", "stream-paper-forest", "triples"}


def test_drop_needs_no_upgrade(old, indices, byname):
    assert sorted(byname.json("index", "drop", "--yes")["dropped"]) == sorted(old.prefix + name for name in indices)
    assert not old.indices() and not old.folder.exists()
