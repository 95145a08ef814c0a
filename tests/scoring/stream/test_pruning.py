import pytest
from press import Site, item
from standins import Reply

from byname.indexer import (
    BynameError,
    Document,
    add_sources,
    export_collection,
    import_collection,
    index_documents,
    index_stream,
)
from byname.retrieval import add_entities, remove_entities
from byname.scoring import decide_claim, find_updates, prune_stream
from byname.scoring.stream import (
    judge_hit,
    mark_read,
    poll_sources,
    pruning,
    read_hits,
    run_stream,
    train_stream,
    update_hits,
)

BEFORE = "2012-04-01"
OLD, NEW = "2012-03-20T09:00:00Z", "2012-05-20T09:00:00Z"
RAIN = ("rain", OLD, "Rain is expected in the north.")
PRIZE = ("prize", OLD, "Mara Quill has won the Tesmark prize for her fourth novel.")


def stored(collection, field="id"):
    collection.refresh("stream")
    return sorted(each["_source"][field] for each in collection.engine.scan(collection.index("stream"), {}))


@pytest.fixture(autouse=True)
def tracked(collection):
    add_entities(collection, "Mara Quill", title_only=True)


def test_it_shows_before_it_deletes_and_is_safe_to_repeat(collection, byname, jsonl):
    index_stream(collection, jsonl(RAIN, PRIZE, ("sun", NEW, "Sun at last.")))
    shown = byname("index", "prune", "--before", BEFORE).stdout
    assert "Would delete 1 of the 2" in shown and RAIN[2] in shown
    assert len(stored(collection)) == 3 and collection.index("tombstones") not in collection.indices()
    reports = [byname.json("index", "prune", "--before", BEFORE, "--yes") for _ in range(2)]
    assert [(each["deleted"], each["kept"]) for each in reports] == [(1, 1), (0, 1)]
    assert stored(collection) == ["prize", "sun"]


def test_what_names_an_entity_or_has_a_users_work_stays(collection, jsonl):
    add_entities(collection, ["Tom Reed", "Orvane Cocoa Board"], title_only=True)
    wanted = [
        PRIZE,
        ("namesake", OLD, "Bob Quill, a plumber, mended the tap."),
        ("rated", OLD, "The novelist has a cold."),
        ("read", OLD, "The library is closed."),
        ("decided", OLD, "Tom Reed was appointed chairman of the Tesmark bank on Tuesday."),
        ("defined", "2012-03-01T09:00:00Z", "The Orvane Cocoa Board (OCB) has met."),
        ("learned", OLD, "The OCB raised its price."),
        ("added", OLD, "Ida Frost has sailed."),
    ]
    index_stream(collection, jsonl(RAIN, *wanted))
    judge_hit(collection, "rated", "Mara Quill", "garbage")
    mark_read(collection, [("read", "Mara Quill")])
    decide_claim(collection, "Tom Reed", find_updates(collection, "Tom Reed").changes[0].id, "accepted")
    remove_entities(collection, ["Tom Reed"])
    add_entities(collection, "Ida Frost", title_only=True)
    prune_stream(collection, BEFORE, delete=True)
    assert stored(collection) == sorted(id for id, _, _ in wanted)


def test_scoring_in_steps_still_equals_a_run(collection, sample):
    index_stream(collection, sample.stream)
    update_hits(collection)
    before = list(read_hits(collection))
    assert before and prune_stream(collection, "now", delete=True).deleted
    run_stream(collection)
    assert list(read_hits(collection)) == before
    add_entities(collection, topics=sample.topics, dump=sample.dump)
    update_hits(collection)
    in_steps = list(read_hits(collection))
    run_stream(collection)
    assert list(read_hits(collection)) == in_steps and {hit.id for hit in in_steps} <= set(stored(collection))


def test_the_hits_of_a_papers_method_follow_the_smaller_stream(collection, sample):
    index_stream(collection, sample.stream)
    add_entities(collection, topics=sample.topics, dump=sample.dump)
    train_stream(collection, sample.judgments, method="paper-forest")
    update_hits(collection, "paper-forest")
    assert prune_stream(collection, "now", delete=True).deleted
    update_hits(collection, "paper-forest")
    in_steps = list(read_hits(collection))
    run_stream(collection, method="paper-forest")
    assert list(read_hits(collection)) == in_steps


def test_no_version_comes_back_from_a_file_even_after_an_import(collection, new_collection, jsonl, tmp_path):
    first = {"id": "17", "time": OLD, "url": "https://a.example/17", "title": "Rain", "body": "Rain is expected."}
    corrected = first | {"body": "Rain is expected soon."}
    other = {"id": "17", "time": OLD, "url": "https://b.example/x", "title": "Fish", "body": "Herring is cheap."}
    new = first | {"time": NEW, "title": "Prize", "body": PRIZE[2]}
    index_stream(collection, jsonl(first))
    index_stream(collection, jsonl(corrected, other))
    assert prune_stream(collection, BEFORE, delete=True).deleted == 2
    export_collection(collection, tmp_path / "backup")
    import_collection(restored := new_collection(), tmp_path / "backup")
    for each in (collection, restored):
        assert index_stream(each, jsonl(new, name="new.jsonl")).indexed == 1
        assert index_stream(each, jsonl(first, corrected, other, name="again.jsonl")).unchanged_records == 3
        assert stored(each, "title") == ["Prize"]


@pytest.mark.parametrize("first_stored", [True, False])
def test_nothing_comes_back_from_a_feed_but_a_new_story_at_its_link(collection, first_stored):
    with Site() as site:
        link = site.page("latest", "Channel to be dredged", "The channel is to be dredged, the harbour board said.")
        old = item("", "Channel to be dredged", link, "The harbour board met.")
        feed = site.feed("gazette.xml", old)
        if first_stored:
            add_sources(collection, feed)
            poll_sources(collection)
        else:
            index_stream(collection, feed)
            add_sources(collection, feed)
        assert prune_stream(collection, BEFORE, delete=True).deleted == 1
        asked = site.asked("/latest")
        site.feed("gazette.xml", old, item("sun:1", "Sun at last", date="20 May 2012 09:00 GMT"))
        poll_sources(collection)
        index_stream(collection, site.feed("mirror.xml", old))
        assert (stored(collection, "title"), site.asked("/latest")) == (["Sun at last"], asked)
        site.page("latest", "Novelist wins a prize", PRIZE[2])
        site.feed("gazette.xml", item("", "Novelist wins a prize", link, "The Tesmark prize.", "21 May 2012 09:00 GMT"))
        poll_sources(collection)
    assert [hit.title for hit in read_hits(collection)] == ["Novelist wins a prize"]


def test_a_teaser_stays_while_its_article_may_come(collection):
    with Site() as site:
        site.hooks["/prize"] = lambda request: Reply(status=503)
        add_sources(collection, site.feed("gazette.xml", item("a:1", "Novelist wins", f"{site.url}/prize", "A prize.")))
        poll_sources(collection)
    assert prune_stream(collection, BEFORE, delete=True).kept == 1


def test_a_stop_between_the_tombstones_and_the_deletion_is_made_good(collection, jsonl, monkeypatch):
    index_stream(collection, jsonl(RAIN))
    request = collection.engine.request

    def stopping(method, path, *given, **more):
        return 1 / 0 if "_delete" in path else request(method, path, *given, **more)

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(collection.engine, "request", stopping)
        prune_stream(collection, BEFORE, delete=True)
    assert prune_stream(collection, BEFORE, delete=True).deleted == 1
    assert collection.engine.count(collection.index("tombstones")) == 1
    assert not index_stream(collection, jsonl(RAIN, name="again.jsonl")).indexed


def test_what_is_revised_or_added_during_a_prune_is_respected(collection, monkeypatch):
    def meanwhile(change):
        monkeypatch.setattr(pruning, "_with_records", lambda *given: change() and set())

    rain = Document("rain", 1332234000, "Rain", "Ida Frost expects rain.", url="https://a.example/rain")
    index_documents(collection, [rain])
    meanwhile(lambda: index_documents(collection, [rain._replace(title="Rain, says the mayor")]))
    assert prune_stream(collection, BEFORE, delete=True).deleted == 0
    meanwhile(lambda: add_entities(collection, "Ida Frost", title_only=True))
    with pytest.raises(BynameError, match="again"):
        prune_stream(collection, BEFORE, delete=True)
    assert stored(collection) == ["rain"]
