"""Small collections as earlier releases stored them: their indices, record by record, and their models.

Their content is the model-written sample. The files in `format-1` and `format-2` are never to be changed.
"""

import gzip
import json
import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest

from byname.indexer import index_status
from byname.indexer.engine.bulk import Bulk
from byname.indexer.formats.times import iso
from byname.indexer.knowledge.facts import find_facts
from byname.indexer.records import CLASSES
from byname.retrieval import tracked_entities
from byname.retrieval.entities.variants import PAPER_ORIGINS
from byname.scoring.feedback.corrections import require_document
from byname.scoring.stream import read_hits

STORED = Path(__file__).parent / "format-1"


@pytest.fixture
def indices():
    return read_indices()


def read_indices():
    return json.loads(gzip.decompress((STORED / "indices.json.gz").read_bytes()))


@pytest.fixture(scope="session")
def store_indices():
    """Fills a collection, and leaves it unopened."""

    def store(collection, indices):
        stored = collection.as_stored()
        engine = stored.engine
        with Bulk(engine) as bulk:
            for name, index in indices.items():
                if "vector" in (fields := index["definition"]["mappings"]["properties"]):
                    fields["vector"] = engine.vector_mapping
                    index["definition"]["settings"]["index"] |= engine.vector_settings
                engine.request("PUT", f"/{stored.prefix}{name}", index["definition"])
                for id, record in index["records"].items():
                    packed = (
                        {"vector": engine.pack(np.array(record["vector"], np.float32))} if "vector" in record else {}
                    )
                    bulk.index(stored.prefix + name, id, record | packed)
        stored.refresh()
        return collection

    return store


@pytest.fixture(scope="session")
def store_format_1(store_indices):
    """With the models in the home. With `indices={}`, it fills only the home."""

    def store(collection, indices=None):
        shutil.copytree(STORED / "models", collection.as_stored().folder, dirs_exist_ok=True)
        return store_indices(collection, read_indices() if indices is None else indices)

    return store


@pytest.fixture(scope="session")
def assert_opens_unchanged():
    """Checks that the library gives the documents, entities, hits and facts of some stored indices as they are."""

    def check(collection, indices):
        def records(kind):
            return [each for name in indices if name.startswith(kind) for each in indices[name]["records"].values()]

        assert index_status(collection).documents == len(records("stream"))
        for stored in records("stream"):
            document = require_document(collection, stored["id"])._asdict()
            assert iso(document.pop("time")) == stored["@timestamp"]
            assert document == {field: stored.get(field, "") for field in document}

        entities = {entity.title: entity for entity in tracked_entities(collection)}
        tracked = [each for each in records("entities") if each["kind"] == "tracked"]
        assert entities.keys() == {each["title"] for each in tracked}
        for stored in tracked:
            for field, value in stored["entity"].items():
                opened = msgspec.json.decode(msgspec.json.encode(getattr(entities[stored["title"]], field)))
                if field == "variants":  # those that rules made are derived again, and later releases have added fields
                    given = [variant for variant in value if variant[2] in (*PAPER_ORIGINS, "wikidata")]
                    assert given and not [each for each in given if each not in [one[: len(each)] for one in opened]]
                elif field not in ("cited", "digest"):  # the names in its page, and the checksum of all
                    assert opened == value, field

        hits = {(hit.id, hit.entity): hit for hit in read_hits(collection)}
        assert len(hits) == len(records("hits"))
        for stored in records("hits"):
            hit = hits[stored["id"], stored["entity"]]
            assert (CLASSES[hit.rating], hit.read) == (stored["class"], stored.get("read", False))
            for field in ("confidence", "title", "url", "story", "snippet", "judged"):
                assert getattr(hit, field) == stored[field]
        for stored in records("corrections"):
            hit = hits[stored["id"], stored["entity"]]
            assert hit.judged and hit.rating == stored["rating"]

        facts = {(fact.subject, fact.relation, fact.value) for fact in find_facts(collection)}
        assert facts == {(each["subject"], each["relation"], each["value"]) for each in records("facts")}

    return check


@pytest.fixture(scope="session")
def contents():
    """Reads every record of a collection, by index and id."""

    def read(collection):
        collection.refresh()
        found = {}
        for index in collection.indices():
            records = {hit["_id"]: hit["_source"] for hit in collection.engine.scan(index, {})}
            found[index.removeprefix(collection.prefix)] = records
        return found

    return read
