"""What release 0.2.0 stored or exported opens unchanged, and nothing that was told, sent or decided comes again.

`happened.json` says what that release had done, and which hits its next watch announced.
"""

import gzip
import json
from dataclasses import asdict
from pathlib import Path

import pytest

from byname.indexer import Document, import_collection, index_documents, list_sources
from byname.indexer.engine.client import Engine
from byname.indexer.engine.mappings import FIELDS, FORMAT
from byname.indexer.loading.loads import current_position
from byname.indexer.sources.subscriptions import waiting_teasers
from byname.indexer.store.model_store import model_versions
from byname.scoring import find_updates, make_digest, mark_delivered, suggest_facts
from byname.scoring.delivery.destinations import Destination
from byname.scoring.delivery.sending import Alerts, send_digest
from byname.scoring.stream import read_hits, run_stream, update_hits, watch_stream

STORED = Path(__file__).parent / "format-2"
HAPPENED = json.loads((STORED / "happened.json").read_text())
NOTES = {"checkpoint", "sample", "scored"}
ADDED = {"import", "upgrade"}  # the checksum of an import, and the lease that a killed upgrade may leave to expire


def read_indices(file=HAPPENED["file"]):
    text = gzip.decompress((STORED / "indices.json.gz").read_bytes()).decode()
    return json.loads(text.replace(HAPPENED["file"], str(file)))


def state(kind):
    records = read_indices()["state"]["records"].values()
    return {record["name"]: record["state"] for record in records if record["kind"] == kind}


def shown(digests):
    return {(hit.id, hit.entity) for digest in digests for entry in digest.entries for hit in entry.story.hits}


@pytest.fixture(scope="module", params=["upgraded", "imported"])
def opened(request, module_collection, store_indices):
    collection = module_collection()
    if request.param == "upgraded":
        return store_indices(collection, read_indices())
    import_collection(collection, STORED / "export.jsonl.gz")
    return collection


@pytest.fixture
def news(collection, store_indices, tmp_path):
    """Stores the collection, and gives the file that it was watching."""
    (path := tmp_path / "news.jsonl").touch()
    store_indices(collection, read_indices(path))
    return path


@pytest.fixture
def sent(monkeypatch):
    """The digests that destinations are given. Their stored addresses are nobody's, so nothing leaves."""
    digests = []
    monkeypatch.setattr(Destination, "send", lambda _, digest: digests.append(digest))
    return digests


def as_it_is(digest, _):
    return digest


def assert_only_notes_are_gone(collection, found):
    assert set(collection.formats().values()) == {FORMAT}
    for name, index in read_indices().items():
        kept = {id: record for id, record in index["records"].items() if record.get("kind") not in NOTES}
        assert {id: record for id, record in found[name].items() if record.get("kind") not in ADDED} == kept


def test_every_record_opens_unchanged(opened, contents, assert_opens_unchanged):
    assert_only_notes_are_gone(opened, contents(opened))
    assert_opens_unchanged(opened, read_indices())
    assert list(model_versions(opened)) == ["stream-paper-forest"]

    (source,) = list_sources(opened)
    stored = state("source")[source.id]
    for field in ("location", "title", "kind", "every", "full_text"):
        assert getattr(source, field) == stored[field]
    assert asdict(source.health) == state("source health")[source.id]
    ((key, teaser),) = waiting_teasers(opened).items()
    stored = state("teaser")[key]
    assert teaser[:4] == (source.id, Document(*stored["document"]), stored["tries"], stored["due"])


def test_decisions_stay(opened):
    def claims(status):
        return [claim.text for claim in find_updates(opened, "Mara Quill", since="2012-01-01", status=status).claims]

    assert claims("accepted") == [HAPPENED["accepted_claim"]] and claims("dismissed") == [HAPPENED["dismissed_claim"]]
    assert claims("open") and not {HAPPENED["accepted_claim"], HAPPENED["dismissed_claim"]} & set(claims("open"))
    suggestions = suggest_facts(opened, "Mara Quill", min_score=0)
    assert [fact.value for fact in suggestions.facts if fact.accepted] == [HAPPENED["accepted_value"]]
    assert suggestions.dismissed == 1 and HAPPENED["dismissed_value"] not in [fact.value for fact in suggestions.facts]


def test_its_model_scores_and_its_loads_count_on(opened):
    assert sum(run_stream(opened, method="paper-forest").classes.values()) >= len(read_indices()["hits"]["records"])
    index_documents(opened, [Document("later", 1333000000, "Mara Quill retires")])
    assert current_position(opened).last > state("loads")[""]["last"]


def test_a_watch_announces_what_was_waiting_and_nothing_that_was_told(collection, news):
    announced = [[hit.id, hit.entity] for hit in watch_stream(collection, news, once=True)]
    assert not [pair for pair in announced if pair in HAPPENED["told"]]
    assert not [pair for pair in HAPPENED["waiting"] if pair not in announced]


def test_the_queued_alert_is_sent_once_and_no_hit_that_was_told(collection, news, sent):
    for _ in range(2):
        assert Alerts(collection, HAPPENED["alert_url"], as_it_is).send([str(news)]) == 0
    assert len(sent) == 1 and shown(sent) & set(map(tuple, HAPPENED["told"])) == {tuple(HAPPENED["queued"])}


def test_each_reader_gets_only_what_it_has_not_had(collection, news, sent):
    send_digest(collection, HAPPENED["digest_url"], as_it_is, limit=0)
    printed = make_digest(collection, limit=0)
    (mailed,) = (name.strip() for name in state("digest") if name != "anyone ")
    for reader, new in [("anyone", shown([printed])), (mailed, shown(sent))]:
        marks = read_indices()["marks"]["records"].values()
        had = {(mark["id"], mark["entity"]) for mark in marks if f"{reader}:shown" in mark.get("delivered", ())}
        assert had and not had & new
    assert shown(sent) & set(map(tuple, HAPPENED["waiting"]))


def test_losing_all_progress_changes_no_hit_and_repeats_no_message(collection, news, sent):
    def messages():
        sent.clear()
        update_hits(collection)
        Alerts(collection, HAPPENED["alert_url"], as_it_is).send([str(news)])
        told = list(watch_stream(collection, news, once=True))
        mark_delivered(collection, printed := make_digest(collection, limit=0))
        send_digest(collection, HAPPENED["digest_url"], as_it_is, limit=0)
        return len(told), len(printed.entries), len(sent)

    assert all(messages())
    before = list(read_hits(collection))
    collection.refresh()
    assert collection.engine.count(collection.index("progress"))
    collection.engine.request("DELETE", f"/{collection.index('progress')}")
    assert messages() == (0, 0, 0)
    assert list(read_hits(collection)) == before


class Killed(BaseException):
    pass


def test_an_upgrade_that_is_killed_after_each_step_is_finished(
    collection, new_collection, store_indices, contents, monkeypatch
):
    store_indices(collection, read_indices())
    monkeypatch.setitem(FIELDS, "marks", FIELDS["marks"] | {"added": {"type": "keyword"}})
    request, done = Engine.request, set()

    def killing(engine, method, path, body=None, /, **params):
        answer = request(engine, method, path, body, **params)
        step = (method, path, isinstance(body, dict) and "_meta" in body)
        if (method == "PUT" or path == "/_bulk") and step not in done:
            done.add(step)
            raise Killed
        return answer

    with monkeypatch.context() as patch:
        patch.setattr(Engine, "request", killing)
        for _ in range(100):
            try:
                new_collection(collection.name).indices()
                break
            except Killed:
                assert max(collection.as_stored().formats().values()) == FORMAT  # which release 0.2.0 refuses
    assert len(done) > 20
    assert_only_notes_are_gone(collection, contents(collection))
    marks = collection.index("marks")
    assert "added" in collection.engine.request("GET", f"/{marks}/_mapping")[marks]["mappings"]["properties"]
