"""Which records replace a document, which stand beside it, and which are not written at all."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import standins
from hypothesis import given, settings
from hypothesis import strategies as st

from byname.indexer.engine.bulk import Bulk
from byname.indexer.formats.times import DAY, HOUR
from byname.indexer.loading import stream_store, stream_writer
from byname.indexer.loading.loads import current_position, origin_of
from byname.indexer.loading.revisions import Setting, StoredDocument, rereads, revises
from byname.indexer.loading.stream import index_documents, index_stream
from byname.indexer.loading.stream_store import stored_form
from byname.indexer.records import Document
from byname.indexer.store.collection import key_id

MIDNIGHT = 1709596800
TEN = MIDNIGHT + 10 * HOUR
FAIR = "Ilka Dorne opened the spring fair on the quay, where forty boats lay dressed in flags and a brass band played."
FAIR += " She thanked the harbour master, and promised a new slipway."
COUNCIL = "After nine years the chair of the planning committee is leaving, and a successor will be chosen in June."
NOTICE = {"title": "Withdrawn", "body": "This article did not meet our standards."}
STORY = Document("1", TEN, "Ilka Dorne opens the fair", FAIR, "Times")
OTHER = {"title": "Ilka Dorne leaves the council", "body": COUNCIL}
PAGE = {"url": "https://example.org/fair"}
HOME = {"id": "https://example.org/", "url": "https://example.org/"}


def records(collection):
    hits = list(collection.engine.scan(collection.index("stream"), {}))
    found = {hit["_source"]["id"]: hit["_source"] for hit in hits}
    assert len(found) == len(hits)
    return found


def titles(collection):
    return sorted(record["title"] for record in records(collection).values())


def rss(*items, title="Times", built=""):
    fields = "".join("<item>" + "".join(f"<{k}>{v}</{k}>" for k, v in item.items()) + "</item>" for item in items)
    head = f"<title>{title}</title><lastBuildDate>{built}</lastBuildDate>"
    return f"<rss version='2.0'><channel>{head}{fields}</channel></rss>"


@pytest.mark.parametrize(
    ("both", "edit", "origins", "replaces"),
    [
        (PAGE, NOTICE | {"time": TEN + 40 * DAY}, "ab", True),
        (PAGE, NOTICE | {"url": "http://www.example.org/fair/?utm_source=rss"}, "ab", True),
        (PAGE, {"url": "https://example.org/fair-opens", "title": "The fair opens"}, "aa", True),
        ({}, {"title": "The fair opens", "time": TEN + 40 * DAY, "body": FAIR}, "ab", False),
        ({}, {"body": FAIR.replace("forty", "fifty"), "time": TEN + 40 * DAY}, "ab", True),
        ({}, {"title": "The fair opens"}, "ab", True),
        ({}, NOTICE, "aa", True),
        ({"id": "tag:example.org,2024:1"}, NOTICE | {"time": TEN + DAY}, "aa", True),
        ({"time": MIDNIGHT}, NOTICE, ["", ""], True),
        ({}, OTHER, "ab", False),
        ({}, OTHER | {"time": TEN + DAY}, "aa", False),
        ({}, OTHER | {"time": TEN + DAY}, ["", ""], False),
        ({}, {"body": COUNCIL, "time": TEN + DAY}, "aa", False),
        ({"time": MIDNIGHT}, OTHER, "aa", False),
        (PAGE, OTHER | {"url": "https://example.org/council"}, "aa", False),
        (HOME, OTHER | {"time": TEN + DAY}, "aa", False),
        ({"url": "N/A"}, OTHER, "ab", False),
    ],
)
def test_what_is_a_revision(both, edit, origins, replaces):
    old = STORY._replace(**both)
    assert (
        revises(old._replace(**edit), StoredDocument(old, origin=origins[0]), Setting(origins[1], False, False))
        == replaces
    )


@pytest.mark.parametrize(("stored", "same"), [("Илка Дорн".encode().decode("latin-1"), True), ("Мара Квилл", False)])
def test_a_headline_that_format_1_garbled_is_recognised(stored, same):
    old, new = (Document(key_id(title), TEN, title) for title in (stored, "Илка Дорн"))
    assert rereads(new, StoredDocument(old), any_time=True, same_file=True) == same


def test_exports_that_count_from_one_keep_every_story(byname, collection, tmp_path):
    path = tmp_path / "export.csv"
    for day, title, counts in [
        (4, "Opens", (1, 0)),
        (5, "Leaves", (1, 0)),
        (4, "Opens", (0, 0)),
        (5, "Leaves!", (1, 1)),
    ]:
        path.write_text(f"id,date,title\n1,2024-03-0{day},{title}\n")
        report = byname.json("index", "stream", path)
        assert (report["indexed"], report["replaced"]) == counts
    assert titles(collection) == ["Leaves!", "Opens"] and records(collection)["1"]["title"] == "Opens"


def test_a_revision_is_marked_for_good_and_only_its_source_can_undo_it(collection):
    first = STORY._replace(**PAGE)
    second = first._replace(**NOTICE, time=TEN + 40 * DAY)
    steps = [(first, "a", 0, 1), (second, "b", 1, 2), (first, "a", 0, 2), (second, "b", 0, 2), (first, "b", 1, 3)]
    for document, origin, replaced, load in steps:
        assert index_documents(collection, [document], origin).replaced == replaced
        (record,) = records(collection).values()
        assert (record["load"], record.get("revised", False)) == (load, load > 1)
    assert (record["title"], record["origin"], current_position(collection)) == (first.title, "b", (3, ()))


def test_an_emptied_document_is_no_longer_found(collection):
    index_documents(collection, [STORY], "feed")
    report = index_documents(collection, [Document("1", TEN + DAY), Document("2", TEN)], "feed")
    assert (report.replaced, report.skipped) == (1, 1)
    assert collection.engine.count(collection.index("stream"), {"match": {"body": "Dorne"}}) == 0


@pytest.mark.parametrize("shared", [{"guid": "urn:x:1"}, {"link": "https://example.org/news"}, {"link": "/"}])
def test_a_scrolling_feed_whose_items_share_a_guid_or_a_link(collection, tmp_path, shared):
    path, when = tmp_path / "feed.xml", {"pubDate": "05 Mar 2024 10:00:00 GMT"}
    items = [shared | when | {"title": f"Ilka Dorne wins heat {number}"} for number in range(5)]
    for newest in range(1, 5):
        path.write_text(rss(items[newest], items[newest - 1]))
        assert index_stream(collection, path).replaced == 0
    assert titles(collection) == [item["title"] for item in items]


def test_rows_with_a_placeholder_or_one_url_all_load(collection, tmp_path, monkeypatch):
    monkeypatch.setattr(stream_writer, "BATCH_RECORDS", 4)
    rows = [f"2024-03-05,Story {number},{'N/A' if number % 2 else 'https://example.org/all'}\n" for number in range(40)]
    for name, indexed in (("a.csv", 40), ("copy.csv", 0)):
        (tmp_path / name).write_text("date,title,url\n" + "".join(rows + rows[:2]))
        report = index_stream(collection, tmp_path / name)
        assert (report.indexed, report.skipped, len(records(collection))) == (indexed, 2, 40)


@pytest.mark.parametrize("batch", [1, 100])
def test_a_correction_further_down_a_file(collection, jsonl, monkeypatch, batch):
    monkeypatch.setattr(stream_writer, "BATCH_RECORDS", batch)
    mended = FAIR.replace("forty", "fifty")
    path = jsonl(("a", TEN, FAIR), ("b", TEN, "x"), ("c", TEN, "y"))
    index_stream(collection, path)
    assert index_stream(collection, jsonl(("a", TEN, mended), mode="a")).replaced == 1
    before = records(collection)
    path.write_text("\n" + path.read_text())
    assert index_stream(collection, path).indexed == 0
    assert records(collection) == before and before["a"]["body"] == mended


def test_a_renamed_or_rebuilt_feed_writes_nothing(collection, tmp_path):
    items = [{"guid": "17", "title": "One"}, {"title": "Two"}, {"link": "https://example.org/3", "title": "Three"}]
    (tmp_path / "feed.xml").write_text(rss(*items))
    index_stream(collection, tmp_path)
    before = records(collection)
    assert {record["origin"] for record in before.values()} == {origin_of(tmp_path) + "/feed.xml"}
    for name, feed in [("feed.xml", rss(*items, built="today")), ("new.xml", rss(*items, title="The New Times"))]:
        (tmp_path / name).write_text(feed)
        report = index_stream(collection, tmp_path / name)
        assert (report.indexed, report.unchanged_records) == (0, 3)
    assert records(collection) == before and current_position(collection).last == 1


def test_an_idle_poll_asks_the_engine_once(url, new_collection, jsonl):
    path = jsonl(("a", TEN, "text"))
    with standins.Proxy(url) as proxy:
        collection = new_collection(url=proxy.url)
        index_stream(collection, path, watching=True)
        proxy.requests.clear()
        index_stream(collection, path, watching=True)
        assert [request.path.rpartition("/")[2] for request in proxy.requests] == ["_mget"]


def test_appended_rows_alone_are_read(collection, tmp_path):
    path = tmp_path / "export.csv"
    path.write_text("id,time,body\n1,2024-03-05,One\n")
    index_stream(collection, path, watching=True)
    for more, counts in [("2,2024-03-05,Two\n", (1, 0)), ('3,2024-03-05,"Three\n', (0, 0)), ('lines"\n', (1, 2))]:
        with path.open("a") as file:
            file.write(more)
        report = index_stream(collection, path, watching=True)
        assert (report.indexed, report.unchanged_records, report.faults) == (*counts, [])
    assert records(collection)["3"]["body"] == "Three\nlines"


def test_naming_a_column_reads_the_file_again_and_doubles_nothing(byname, collection, tmp_path):
    path = tmp_path / "export.csv"
    path.write_text("date,title,text,zz\n2024-03-05,The fair,Photo,Ilka Dorne\n")
    index_stream(collection, path)
    assert byname.json("index", "stream", path, "--column", "body=zz")["replaced"] == 1
    assert [record["body"] for record in records(collection).values()] == ["Ilka Dorne"]
    assert index_stream(collection, path, columns={"body": "zz"}).unchanged == 1


def test_documents_of_format_1_are_recognised_under_their_old_ids(collection, tmp_path):
    path, markup = tmp_path / "export.csv", f"<p>{FAIR}</p>"
    path.write_text(f'time,title,body,url\n{TEN},Fair,"{markup}",\n{TEN},Council,Leaves,N/A\n{TEN + DAY},Late,New,\n')
    old = [
        Document(key_id(str(TEN), "Fair", markup), TEN - HOUR, "Fair", markup),
        Document("N/A", TEN, "Council", "Leaves", url="N/A"),
        Document(key_id(str(TEN + DAY), "Late", "New"), TEN + DAY, "Late", "New"),
    ]
    entry = {"key": key_id(ascii(str(path.resolve())), ""), "records": 3, "hours": [(TEN + DAY) // HOUR]}
    with Bulk(collection.engine) as bulk:
        bulk.index(collection.create("ledger"), entry["key"], {"entry": entry})
        for document in old:
            bulk.index(collection.create("stream", "2024-03"), document.id, stored_form(document))
    index_stream(collection, path, watching=True)
    found = records(collection)
    assert found.keys() == {document.id for document in old}
    fair, _, unwatched = (found[document.id] for document in old)
    assert (fair["body"], fair["revised"]) == (FAIR, True)
    assert (unwatched["origin"], unwatched["load"], "revised" in unwatched) == (origin_of(path), 1, False)
    (tmp_path / "copy.csv").write_text(path.read_text())
    assert index_stream(collection, tmp_path / "copy.csv").indexed == 0


def test_only_a_big_month_gets_an_index_and_an_id_stays_unique(collection, monkeypatch):
    monkeypatch.setattr(stream_store, "BIG_MONTH", 5)
    sparse = [Document(str(number), TEN - number * 31 * DAY, body="x") for number in range(1, 361)]
    big = [Document(f"{TEN + number}-{number:032x}", TEN + number, body="x") for number in range(12)]
    for documents in (sparse + big[:3], big, big[::-1]):
        index_documents(collection, documents)
    assert [index.partition(".stream-")[2] for index in collection.indices() if ".stream-" in index] == [
        "2024-03",
        "shared",
    ]
    assert len(records(collection)) == 372


def test_a_kba_id_that_turns_out_to_be_stored_is_not_written_again(collection, monkeypatch):
    monkeypatch.setattr(stream_store, "BIG_MONTH", 0)
    one, two = (Document(f"{TEN}-{number:032x}", TEN, body="x") for number in range(2))
    index_documents(collection, [one, two])
    report = index_documents(collection, [one, two._replace(body="y")])
    assert (report.indexed, report.replaced, report.unchanged_records) == (1, 1, 1)
    assert [records(collection)[each.id]["load"] > 1 for each in (one, two)] == [False, True]


@pytest.mark.parametrize("big_month", [0, 100])
def test_loaders_that_race_for_an_id_lose_nothing(collection, new_collection, monkeypatch, big_month):
    monkeypatch.setattr(stream_store, "BIG_MONTH", big_month)

    def load(number):
        stories = [Document(str(id), TEN + number * 40 * DAY, f"Story {number}") for id in range(20)]
        return index_documents(new_collection(collection.name), stories, str(number))

    with ThreadPoolExecutor() as pool:
        list(pool.map(load, range(2)))
    assert titles(collection) == ["Story 0"] * 20 + ["Story 1"] * 20


@settings(max_examples=12)
@given(st.lists(st.lists(st.integers(0, 7), min_size=1, max_size=5), min_size=1, max_size=3), st.data())
def test_any_order_and_repetition_of_loads_ends_with_the_same_documents(collection, files, data):
    def story(number):
        url = ["", "N/A", "https://example.org/", f"https://example.org/{number}"][number % 4]
        return Document(str(number % 3), MIDNIGHT + number * 20 * DAY, f"Story {number}", f"Text {number}", url=url)

    collection.delete("stream", {"match_all": {}})
    order = data.draw(st.permutations(range(len(files))))
    for number in order:
        index_documents(collection, map(story, files[number]), f"file {number}")
    before = records(collection)
    assert titles(collection) == sorted({f"Story {number}" for file in files for number in file})
    assert {story(number).id for file in files for number in file} <= before.keys()
    for number in data.draw(st.lists(st.sampled_from(order), min_size=1, max_size=2)):
        assert index_documents(collection, map(story, files[number]), f"file {number}").indexed == 0
    assert records(collection) == before
