"""Exporting a whole collection, and importing it elsewhere."""

import gzip

import numpy as np
import pytest

from byname.indexer import export_collection, import_collection
from byname.indexer.engine.mappings import FIELDS, FORMAT
from byname.indexer.errors import BynameError
from byname.indexer.store import backup
from byname.indexer.store.model_store import write_model
from byname.indexer.store.state import Records
from byname.scoring.triples import top_persons

NOTES = Records("note", dict[str, str])


@pytest.fixture(scope="module")
def source(module_collection, store_format_1):
    collection = store_format_1(module_collection())
    NOTES.write(collection, {"one": {"text": "Zoë\n\u2028"}})
    return collection


@pytest.fixture(scope="module")
def exported(source, tmp_path_factory):
    export_collection(source, path := tmp_path_factory.mktemp("export") / "all.jsonl")
    return path


def without_the_import(found):
    return found | {"state": {id: record for id, record in found["state"].items() if record["kind"] != "import"}}


def test_a_collection_moves_whole_to_another_home(source, new_collection, command_for, contents, tmp_path):
    target, path = new_collection(home=tmp_path / "home"), tmp_path / "all.jsonl.gz"
    records = command_for(source).json("index", "export", path)["records"]
    assert path.stat().st_mode & 0o777 == 0o600 and gzip.decompress(path.read_bytes())
    assert command_for(target).json("index", "import", path) == {"records": records, "already": False}
    assert without_the_import(contents(target)) == contents(source)
    assert records.keys() >= FIELDS.keys() & {"stream", "corrections", "marks", "state", "models", "values"}
    assert top_persons(target, "profession", "Novelist") == top_persons(source, "profession", "Novelist")


@pytest.mark.parametrize("name", ["all.jsonl", "all.bz2", "all.xz"])
def test_only_the_owner_reads_it_even_in_place_of_a_public_file(collection, tmp_path, name):
    NOTES.write(collection, {"one": {}})
    (tmp_path / name).touch(0o644)
    export_collection(collection, tmp_path / name)
    assert (tmp_path / name).stat().st_mode & 0o777 == 0o600


def test_vectors_are_packed_by_the_engine_that_takes_them(source, exported, collection, contents, monkeypatch):
    monkeypatch.setattr(collection.engine, "pack", lambda vector: source.engine.pack(-vector))
    import_collection(collection, exported)
    ours, theirs = (contents(one)["values"] for one in (collection, source))
    for id in (ids := [id for id, record in theirs.items() if "vector" in record]):
        assert np.array_equal(source.engine.unpack(ours[id]["vector"]), -source.engine.unpack(theirs[id]["vector"]))
    assert ids


def test_a_cut_or_changed_file_writes_nothing(exported, collection, tmp_path):
    whole = exported.read_bytes()
    lines = whole.splitlines(keepends=True)
    for content, cause in [
        (whole[: len(whole) // 2], "cut off"),
        (b"".join(lines[:-1]), "cut off"),
        (lines[0], "cut off"),
        (b"".join(lines[:20] + lines[21:]), "changed"),
        (whole + whole, "changed"),
        (gzip.compress(whole, 1)[:-9], "cut off"),
        (whole.replace(b'"byname_export":%d' % FORMAT, b'"byname_export":99'), "Upgrade Byname"),
        (b'{"id": "1", "body": "A document"}\n', "is not a file that"),
        (b"", "is not a file that"),
    ]:
        (tmp_path / "file").write_bytes(content)
        with pytest.raises(BynameError, match=cause):
            import_collection(collection, tmp_path / "file")
    assert not collection.indices()


def test_an_import_that_was_cut_short_blocks_all_but_its_repeat(
    source, exported, new_collection, contents, tmp_path, monkeypatch
):
    target, other = new_collection(), new_collection()
    NOTES.write(other, {"two": {}})
    export_collection(other, tmp_path / "other")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("byname.indexer.engine.bulk.BATCH_ITEMS", 10)
        patch.setattr(backup.np, "frombuffer", lambda *_: 1 / 0)
        import_collection(target, exported)
    with pytest.raises(BynameError, match="not complete"):
        target.indices()
    with pytest.raises(BynameError, match="part of another export"):
        import_collection(target, tmp_path / "other")
    import_collection(target, exported)
    assert without_the_import(contents(target)) == contents(source)

    NOTES.write(target, {"one": {"text": "later"}})
    assert import_collection(target, exported).already
    assert NOTES.read(target, ["one"]) == {"one": {"text": "later"}}
    for taken, path in [(target, tmp_path / "other"), (other, exported)]:
        before = contents(taken)
        with pytest.raises(BynameError, match="not empty"):
            import_collection(taken, path)
        assert contents(taken) == before


def test_a_failed_export_leaves_the_earlier_file(collection, tmp_path, monkeypatch):
    (path := tmp_path / "all").write_text("earlier")
    with pytest.raises(BynameError, match="no collection"):
        export_collection(collection, path)
    write_model(collection, "triples", {}, {})

    def training_meanwhile(collection, versions=backup.model_versions):
        write_model(collection, "triples", {}, {})
        return versions(collection)

    monkeypatch.setattr(backup, "model_versions", training_meanwhile)
    with pytest.raises(BynameError, match="trained during the export"):
        export_collection(collection, path)
    assert path.read_text() == "earlier"
