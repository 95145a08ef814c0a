import lzma
import os

import pytest
import standins

from byname.indexer import limits
from byname.indexer.loading import ledger, stream, stream_writer
from byname.indexer.loading.stream import index_documents, index_stream
from byname.indexer.records import Document
from byname.indexer.settings import Part
from byname.indexer.store.status import index_status
from byname.retrieval.documents import find_document
from byname.tools.demo.sample import encode_chunk, kba_document


def count(collection):
    return index_status(collection).documents


@pytest.mark.parametrize(
    ("pattern", "documents"),
    [
        ("v0_2_0/*/social-500*", 500), ("v0_2_0/*/WEBLOG-500*", 383), ("v0_2_0/*/WEBLOG-100*", 31),
        ("v0_2_0/*/MAINSTREAM*", 15), ("v0_3_0/*/*", 31), ("v0_1_0*/*/social*", 500), ("v0_1_0*/*/news*", 0),
        ("v0_1_0*/*/linking*", 0),
    ],
)  # fmt: skip
def test_real_chunks(data, collection, pattern, documents):
    (path,) = (data / "kba/chunks").glob(pattern)
    report = index_stream(collection, path)
    assert (report.indexed, count(collection), report.faults) == (documents, documents, [])
    assert documents or "no cleansed body" in next(iter(report.reasons))


def test_a_real_item_has_the_time_of_its_stream_id_and_clean_text(data, collection):
    index_stream(collection, data / "kba/chunks/v0_3_0")
    document = find_document(collection, "1342596981-a17053c8629179b7e930bd3c9fb0ad5e")
    assert (document.time, document.source) == (1342596981, "WEBLOG")
    assert len(document.body) > 1000 and "   " not in document.body and "&amp;" not in document.body


def test_a_damaged_file_is_named_and_the_rest_load(byname, tmp_path):
    folder = tmp_path / "2012-03-06-02"
    folder.mkdir()
    for name, cut in (("a.xz", None), ("b.xz", -9), ("c.xz", None)):
        items = [kba_document(1331000000, f"https://example.org/{name}/{number}", "T", "B") for number in range(2)]
        (folder / name).write_bytes(lzma.compress(encode_chunk(items)[:cut]))
    (folder / "stats.json").write_text("{}")
    assert "b.xz: is cut off" in byname("index", "stream", tmp_path, status=1).stderr
    again = byname.json("index", "stream", tmp_path, status=1)
    assert (again["indexed"], again["unchanged_files"], byname.json("index", "status")["documents"]) == (0, 2, 5)


def test_a_last_row_without_a_line_ending_is_loaded_once_the_file_is_quiet(collection, tmp_path, monkeypatch):
    path = tmp_path / "export.csv"
    path.write_text("id,time,body\n1,2012-01-05,One\n2,2012-01-05,Two")
    assert index_stream(collection, path, watching=True).indexed == 1
    monkeypatch.setattr(ledger, "QUIET_SECONDS", 0)
    assert [index_stream(collection, path, watching=True).indexed for _ in range(2)] == [1, 0]


def test_repeats_are_known_across_batches(collection, monkeypatch):
    monkeypatch.setattr(stream_writer, "BATCH_RECORDS", 3)
    report = index_documents(
        collection, [Document(str(number % 20), 1331000000, body=str(number % 20)) for number in range(40)]
    )
    assert (report.indexed, report.skipped, find_document(collection, "19").body) == (20, 20, "19")


def test_a_file_that_grew_or_changed(collection, jsonl):
    path = jsonl(*((str(number), "2012-01-05", "old") for number in range(5)))
    assert [index_stream(collection, path).indexed for _ in range(2)] == [5, 0]
    jsonl(("5", "2012-01-06", "old"), mode="a")
    assert (index_stream(collection, path).indexed, count(collection)) == (1, 6)
    before = path.stat()
    path.write_text(path.read_text().replace("old", "new"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (index_stream(collection, path).indexed, find_document(collection, "0").body) == (6, "new")


def test_a_row_that_was_half_written_is_completed(collection, tmp_path):
    path = tmp_path / "export.csv"
    for content in ("id,time,body\n1,2012-01-05,Mara Qu", "id,time,body\n1,2012-01-05,Mara Quill\n"):
        path.write_text(content)
        index_stream(collection, path)
    assert find_document(collection, "1").body == "Mara Quill"


def test_loading_again_after_a_drop(collection, jsonl):
    path = jsonl(("a", "2012-01-05", "text"))
    index_stream(collection, path)
    collection.drop()
    assert (index_stream(collection, path).indexed, count(collection)) == (1, 1)


def test_a_long_id_loads_and_a_document_past_the_limit_is_named(collection, jsonl):
    long_id, huge = "é" * 256 + "x", "a " * limits.DOCUMENT_CHARS
    report = index_stream(collection, jsonl((long_id, "2012-01-05", "w" * 40_000), ("huge", "2012-01-05", huge)))
    assert (report.indexed, find_document(collection, long_id).id) == (1, long_id)
    assert "'huge' has over 5,000,000 characters" in report.faults[0]


def test_parts_share_the_hours_of_folders_and_of_files(collection, sample, jsonl):
    sources = [sample.stream, jsonl(*((str(hour), f"2012-04-01-{hour:02}", "text") for hour in range(10)))]
    shares = [index_stream(collection, sources, part=Part(number, 2)).indexed for number in (1, 2)]
    assert min(shares) > 100 and sum(shares) == count(collection) == 407


def test_status_shows_the_gaps(collection, jsonl):
    index_stream(
        collection, jsonl(("a", "2012-01-31-22", "x"), ("b", "2012-01-31-23", "x"), ("c", "2012-02-01-03", "x"))
    )
    status = index_status(collection)
    assert (status.hours, [vars(gap) for gap in status.gaps]) == (
        3,
        [{"first": "2012-02-01-00", "last": "2012-02-01-02", "hours": 3}],
    )


def test_a_feed_is_asked_conditionally_and_an_undated_item_keeps_its_first_time(collection, monkeypatch):
    feed = "<rss version='2.0'><channel><item><guid>urn:x:1</guid><title>{}</title></item></channel></rss>"
    with standins.Files() as server:
        url = server.put("feed.xml", feed.format("First"))
        assert [index_stream(collection, url).indexed for _ in range(2)] == [1, 0]
        assert "if-none-match" in server.requests[-1].headers
        first = find_document(collection, "urn:x:1")
        server.put("feed.xml", feed.format("Mended"))
        monkeypatch.setattr(stream.time, "time", lambda: first.time + 90 * 86400)
        report = index_stream(collection, [f"{server.url}/gone.xml?key=secret", url])
    assert find_document(collection, "urn:x:1") == first._replace(title="Mended")
    assert "answered 404" in report.faults[0] and "secret" not in report.faults[0]
