import json
import shutil
from types import SimpleNamespace

import pytest
import standins

from byname.indexer.errors import BynameError
from byname.indexer.loading.stream import index_stream
from byname.retrieval.entities.add import add_entities
from byname.retrieval.entities.store import remove_entities
from byname.scoring.stream import judge_hit, pairs, read_hits, watch
from byname.scoring.stream.replay import Replay
from byname.scoring.stream.run import run_stream
from byname.scoring.stream.watch import watch_stream
from byname.tools.demo.sample import encode_chunk, kba_document


@pytest.fixture
def tracking(collection):
    add_entities(collection, "Mara Quill", title_only=True)
    return collection


def look(collection, *sources, **options):
    return [hit.id for hit in watch_stream(collection, sources, once=True, **options)]


def test_watching_in_order_gives_the_scores_of_a_run_and_each_hit_once(new_collection, sample, tmp_path):
    watched, ran = new_collection(), new_collection()
    for collection in (watched, ran):
        add_entities(collection, topics=sample.topics, dump=sample.dump)
    hours, announced = sorted(sample.stream.iterdir()), []
    for start in range(0, len(hours), 50):
        for hour in hours[start : start + 50]:
            shutil.copytree(hour, tmp_path / hour.name)
        announced += watch_stream(watched, tmp_path, once=True, least="garbage")
    index_stream(ran, sample.stream)
    run_stream(ran)
    assert len(announced) > 200
    assert announced == list(read_hits(ran))
    assert not look(watched, tmp_path)


def test_half_written_lines_and_late_documents(tracking, jsonl):
    path = jsonl(("1", "2012-03-20", "Mara Quill wins."))
    line = json.dumps({"id": "2", "time": "2012-03-21", "body": "Mara Quill speaks."}) + "\n"
    seen = []
    for piece in (line[:30], line[30:]):
        with path.open("a") as file:
            file.write(piece)
        seen.append(look(tracking, path))
    jsonl(("late", "2011-01-01", "Mara Quill was there."), mode="a")
    assert [*seen, look(tracking, path), look(tracking, path)] == [["1"], ["2"], ["late"], []]


def test_a_half_written_chunk_is_read_again_when_it_is_whole(tracking, tmp_path):
    documents = [kba_document(1331000000 + step, f"https://example.org/{step}", "Mara Quill", "x") for step in range(2)]
    content, seen = encode_chunk(documents), []
    for size in (3, -10, None):
        (tmp_path / "news.sc").write_bytes(content[:size])
        seen.append(look(tracking, tmp_path))
    assert seen == [[], [documents[0].id], [documents[1].id]]


def test_hits_that_a_run_has_stored_are_not_new(tracking, jsonl):
    path = jsonl(("1", "2012-03-20", "Mara Quill wins."))
    index_stream(tracking, path)
    run_stream(tracking)
    jsonl(("2", "2012-03-20", "Mara Quill speaks."), mode="a")
    assert look(tracking, path) == ["2"]


def test_a_watch_that_stops_midway_goes_on_from_the_hit_in_hand(tracking, jsonl):
    path = jsonl(*((str(number), f"2012-03-2{number}", "Mara Quill wins.") for number in range(4)))
    watching = watch_stream(tracking, path)
    assert [next(watching).id for _ in range(3)] == ["0", "1", "2"]
    watching.close()
    assert look(tracking, path) == ["2", "3"]


def test_a_failing_feed_does_not_stop_the_others(tracking, jsonl, caplog):
    seen = []
    with standins.Files() as server, pytest.raises(BynameError, match="The rest was watched"):
        for hit in watch_stream(
            tracking, [f"{server.url}/gone.xml", jsonl(("1", "2012-03-20", "Mara Quill wins."))], once=True
        ):
            seen.append(hit.id)
    assert seen == ["1"] and "gone.xml: answered 404" in caplog.text


def story(body, time="2012-03-20", number=1):
    return {"id": str(number), "url": f"https://example.org/story/{number}", "time": time, "body": body}


def test_an_edit_that_makes_a_hit_central_is_announced_and_a_retraction_removes_it(tracking, jsonl):
    aside = "Cocoa fell in Orvane and Tesmark. " * 20 + "Oskar Lind, Ada Vane and Mara Quill were there."
    path = jsonl(story(aside))
    assert look(tracking, path, least="central") == []
    jsonl(story("Mara Quill wins. Quill said that she is glad."))
    assert look(tracking, path, least="central") == ["1"]
    jsonl(story("This story has been withdrawn.", "2012-06-01"))
    assert look(tracking, path) == [] == list(read_hits(tracking))


def test_a_run_or_a_rating_erases_no_waiting_alert(tracking, jsonl):
    path = jsonl(*((str(number), f"2012-03-2{number}", "Mara Quill wins.") for number in range(3)))
    watching = watch_stream(tracking, path)
    next(watching)
    watching.close()
    run_stream(tracking)
    judge_hit(tracking, "1", "Mara Quill", "central")
    assert look(tracking, path) == ["0", "1", "2"]


def test_a_watch_announces_its_own_sources_and_scores_only_what_is_new(tracking, jsonl, monkeypatch):
    index_stream(tracking, jsonl(("old", "2012-03-20", "Mara Quill wins."), name="other.jsonl"))
    path = jsonl(("1", "2012-03-20", "Mara Quill speaks."))
    assert look(tracking, path) == ["1"]
    scored, score = [], pairs.scored_hit
    monkeypatch.setattr(pairs, "scored_hit", lambda pair, *rest: scored.append(pair.document.id) or score(pair, *rest))
    jsonl(("2", "2012-03-19", "Mara Quill sails."), mode="a")
    assert [look(tracking, path), look(tracking, path), scored] == [["2"], [], ["2"]]


def test_while_a_hit_is_handled_others_can_work(tracking, jsonl):
    path = jsonl(("1", "2012-03-20", "Mara Quill wins."), ("2", "2012-03-21", "Mara Quill speaks."))
    first = watch_stream(tracking, path, once=True)
    assert next(first).id == "1"
    jsonl(("3", "2012-03-22", "Mara Quill sails."), mode="a")
    assert look(tracking, path) == ["1", "2", "3"]  # none has its receipt yet
    assert [hit.id for hit in first] == ["2"]
    assert look(tracking, path) == []
    jsonl(("4", "2012-03-23", "Mara Quill rests."), mode="a")
    for _ in watch_stream(tracking, path, once=True):
        assert tracking.drop()
        break


def feed(path, *items):
    entries = "".join(
        f"<item><guid>https://example.org/story/{number}</guid><link>https://example.org/story/{number}</link>"
        f"<pubDate>2{number} Mar 2012 09:00 GMT</pubDate><title>{title}</title><description/></item>"
        for number, title in items
    )
    path.write_text(f"<rss version='2.0'><channel><title>Gazette</title>{entries}</channel></rss>")
    return path


def test_an_emptied_feed_item_loses_its_hit_and_one_that_scrolls_out_does_not(tracking, tmp_path):
    path = tmp_path / "feed.xml"
    assert len(look(tracking, feed(path, (1, "Mara Quill wins"), (2, "Mara Quill sails away")))) == 2
    assert look(tracking, feed(path, (2, ""))) == []
    assert [hit.title for hit in read_hits(tracking)] == ["Mara Quill wins"]


def test_a_watch_over_more_sources_than_a_query_has_clauses(tracking, jsonl):
    paths = [jsonl(name=f"{number:04}.jsonl") for number in range(1100)]
    index_stream(tracking, jsonl(("old", "2012-03-19", "Mara Quill rests."), name="1098.jsonl"))
    run_stream(tracking)
    jsonl(("2", "2012-03-21", "Mara Quill wins."), name="0000.jsonl")
    jsonl(("1", "2012-03-20", "Mara Quill sails."), name="1099.jsonl")
    assert [look(tracking, *paths), look(tracking, *paths)] == [["1", "2"], []]


def test_watching_a_file_keeps_the_alerts_that_wait_for_its_folder(tracking, jsonl, tmp_path):
    assert look(tracking, tmp_path) == []  # and there is no index of hits yet
    path = jsonl(("1", "2012-03-20", "Mara Quill wins."))
    index_stream(tracking, path)
    run_stream(tracking)
    assert look(tracking, path, tmp_path) == ["1"]


def test_a_watch_outlives_the_removal_of_every_entity(tracking, jsonl, monkeypatch, caplog):
    path = jsonl(("1", "2012-03-20", "Mara Quill wins."), ("2", "2012-03-21", "Tomas Reed plays."))
    watching = watch_stream(tracking, path)
    assert next(watching).id == "1"
    between_polls = [
        lambda: add_entities(tracking, "Tomas Reed", title_only=True),
        lambda: remove_entities(tracking, ["Mara Quill"]),
    ]
    monkeypatch.setattr(watch, "time", SimpleNamespace(sleep=lambda seconds: between_polls.pop()()))
    assert next(watching).id == "2" and "No entity is tracked" in caplog.text
    watching.close()
    remove_entities(tracking, ["Tomas Reed"])
    with pytest.raises(BynameError, match="No entity is tracked"):
        look(tracking, path)


def test_a_new_item_is_scored_without_the_entities_that_it_does_not_name(tracking, jsonl, monkeypatch):
    add_entities(tracking, "Orvane Cocoa Board", title_only=True)
    path = jsonl(*((day, f"2012-03-{day}", "The Orvane Cocoa Board (ORCB) buys beans.") for day in ("10", "11")))
    look(tracking, path)
    replayed, start = [], Replay.__init__
    monkeypatch.setattr(
        Replay, "__init__", lambda *given, **more: replayed.append(len(given[3])) or start(*given, **more)
    )
    jsonl(("rain", "2012-03-20", "Rain is expected."), mode="a")
    assert look(tracking, path) == []
    jsonl(("learned", "2012-03-21", "The ORCB sells beans."), mode="a")
    assert [look(tracking, path, least="garbage"), replayed] == [["learned"], [1]]


def test_a_hit_that_a_run_beside_the_watch_has_deleted_comes_back(tracking, jsonl, monkeypatch):
    path = jsonl(("1", "2012-03-20", "Mara Quill wins."))
    look(tracking, path)
    hits = Replay.hits

    def overtaken(*given, **more):
        monkeypatch.undo()
        found = list(hits(*given, **more))
        assert look(tracking, jsonl(("2", "2012-03-21", "Mara Quill sails."), mode="a")) == ["2"]
        return found

    monkeypatch.setattr(Replay, "hits", lambda *given, **more: (yield from overtaken(*given, **more)))
    run_stream(tracking, since="2012-03-01")
    assert look(tracking, path) == []
    assert [hit.id for hit in read_hits(tracking)] == ["1", "2"]


def test_a_story_is_regrouped_when_a_run_has_moved_its_first_document(tracking, jsonl):
    text = "Mara Quill won the Tesmark prize."
    look(tracking, path := jsonl(story(text), story(text, "2012-03-21", 2)))
    index_stream(tracking, jsonl(story(text, "2012-06-01"), story(text, "2012-03-21", 2)))
    run_stream(tracking, since="2012-05-01")
    assert look(tracking, path) == []
    assert [(hit.id, hit.story) for hit in read_hits(tracking)] == [("2", "2"), ("1", "1")]


def test_the_receipts_that_a_killed_watch_of_0_2_0_left_in_its_home_count(tracking, jsonl):
    path = jsonl(*((str(number), f"2012-03-2{number}", "Mara Quill wins.") for number in range(3)))
    watching = watch_stream(tracking, path)
    next(watching)
    watching.close()
    keys = json.dumps([hit.key for hit in read_hits(tracking)])
    (tracking.folder / "announcing" / "left.jsonl").write_text(f'{keys}\n["0","Mara Quill",2]\n["1","Mara')
    assert look(tracking, path) == ["1", "2"]


def test_each_page_of_a_long_announcement_gets_its_receipts(tracking, jsonl, monkeypatch):
    monkeypatch.setattr("byname.scoring.delivery.outbox.PAGE", 2)
    path = jsonl(*((str(number), f"2012-03-2{number}", "Mara Quill wins.") for number in range(7)))
    watching = watch_stream(tracking, path)
    assert [next(watching).id for _ in range(4)] == list("0123")
    watching.close()
    assert [look(tracking, path), look(tracking, path)] == [list("3456"), []]
