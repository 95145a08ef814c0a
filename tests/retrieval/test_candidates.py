"""Scans for more names than one query holds, within Elasticsearch's limits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from recorder import Recorder, check_clauses

from byname.indexer.engine.bulk import Bulk
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document, Variant
from byname.retrieval import candidates
from byname.retrieval.candidates import matching_queries, scan_names, scoring_queries

NAMES = [f"Ada Maria Name{'x' * (number // 26)}{chr(97 + number % 26)}" for number in range(400)]


@pytest.fixture(scope="module")
def stream(module_collection):
    """Sixty documents in three indices. Every tenth names nobody, and the others two persons."""
    with Recorder(module_collection().engine) as recorder:
        collection = module_collection(url=recorder.url)
        with Bulk(collection.engine) as bulk:
            for number in range(60):
                body = f"{NAMES[number * 6]} met {NAMES[-number]}." if number % 10 else "Nobody came."
                record = {"id": f"{number:02}", "@timestamp": f"2012-03-01T{number // 4:02}:00:00Z", "body": body}
                record |= {"title": "", "source": "news", "url": "", "origin": f"file{number % 2}"}
                bulk.index(collection.create("stream", f"2012-0{1 + number % 3}"), record["id"], record)
        collection.refresh("stream")
        yield collection
    assert recorder.violations == []
    assert "open_point_in_time" not in recorder.calls


def test_merged_queries_give_each_document_once_in_order_of_time(stream, monkeypatch):
    monkeypatch.setattr(candidates, "PAGE", 7)
    monkeypatch.setattr(candidates, "MERGED_KEYS", 1)
    assert len(matching_queries(NAMES)) > 2
    found = [each.document.id for each in scan_names(stream, NAMES)]
    assert found == [f"{number:02}" for number in range(60) if number % 10]


def test_pages_keep_the_engines_order_of_any_ids(collection, monkeypatch):
    monkeypatch.setattr(candidates, "PAGE", 2)
    ids = ["B", "a", "b" * 600, "é", "\uff21", "\U0001f600"]
    index_documents(collection, [Document(id, 0, "", f"Ada Byron, {len(id)}") for id in ids[::-1]])
    assert [each.document.id for each in scan_names(collection, ["Ada Byron"])] == ids


@pytest.mark.parametrize("many", [2, 100])
def test_filters_hold_whether_the_names_are_asked_for_or_all_is_read(stream, monkeypatch, many):
    monkeypatch.setattr(candidates, "MANY_QUERIES", many)
    found = scan_names(stream, NAMES, filters=[{"term": {"origin": "file1"}}])
    assert [(each.document.id, each.origin) for each in found] == [(f"{n:02}", "file1") for n in range(1, 60, 2)]


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(1, 30)), max_size=4))
def test_no_query_has_too_many_clauses(shapes):
    names = [f"{'word ' * (words - 1)}n{words}x{number}" for words, count in shapes for number in range(count)]
    for query in (*matching_queries(names), *scoring_queries(Variant(name, 1.0, "title") for name in names)):
        check_clauses(query, {})
