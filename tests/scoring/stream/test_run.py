import json

import pytest

from byname.indexer.errors import BynameError
from byname.indexer.formats.detect import list_files, read_documents
from byname.indexer.formats.runs import read_judgments, read_run
from byname.indexer.formats.times import DAY, HOUR
from byname.indexer.loading.stream import index_documents, index_stream
from byname.indexer.records import Document
from byname.indexer.settings import Part
from byname.retrieval.documents import document_times
from byname.retrieval.entities.add import add_entities
from byname.retrieval.entities.store import edit_entity
from byname.retrieval.searching import search
from byname.scoring.reading.dossiers import dossier
from byname.scoring.stream import judge_hit, read_hits, replay
from byname.scoring.stream.measures import evaluate
from byname.scoring.stream.run import run_stream
from byname.scoring.stream.train import train_stream


@pytest.fixture(scope="module")
def documents(sample):
    return [document for path in list_files([sample.stream]) for document in read_documents(path)]


def filled(collection, sample, documents):
    index_documents(collection, documents)
    add_entities(collection, topics=sample.topics, dump=sample.dump)
    return collection


def verdicts(collection, **period):
    return {
        (hit.id, hit.entity): (hit.confidence, hit.rating, hit.identity, hit.reasons)
        for hit in read_hits(collection, **period)
    }


@pytest.mark.parametrize("method", ["salience", "paper-forest"])
def test_scores_depend_neither_on_later_hours_nor_on_shards_nor_on_where_a_run_starts(
    new_collection, sample, documents, method
):
    until = sample.split + 3 * DAY + 12 * HOUR
    whole = filled(new_collection(shards=3), sample, documents)
    early = filled(new_collection(shards=1), sample, [each for each in documents if each.time < until])
    for collection in (whole, early):
        train_stream(collection, sample.judgments, until=sample.split, method=method)
        run_stream(collection, method=method)
    expected = verdicts(early)
    assert len(expected) > 150 and verdicts(whole, until=until) == expected
    everything = verdicts(whole)
    for number in (1, 2):
        run_stream(whole, since=sample.split + 1800, method=method, part=Part(number, 2))
    assert verdicts(whole) == everything


def test_scores_do_not_depend_on_the_same_hour(new_collection, sample, documents):
    crowd = [each._replace(id=f"copy {each.id}", time=sample.split + DAY) for each in documents[:150]]
    last = next(each for each in documents if "Mara Quill" in each.title)._replace(
        id="last", time=sample.split + DAY + 60
    )
    past = [each for each in documents if each.time < sample.split + DAY]
    scores = []
    for stream in ([*past, last], [*past, *crowd, last]):
        collection = filled(new_collection(), sample, stream)
        run_stream(collection)
        scores.append(verdicts(collection, since=last.time))
    assert scores[0] and scores[0] == scores[1]


def test_a_run_file_is_valid_and_yes_keeps_only_the_useful(collection, sample, documents, tmp_path):
    filled(collection, sample, documents)
    report = train_stream(collection, sample.judgments, until=sample.split, method="paper-committee")
    assert sum(report.importances.values()) == pytest.approx(1, abs=0.01)
    options = {"since": sample.split, "method": "paper-committee", "output": tmp_path / "run.txt", "team": "us"}
    everything = run_stream(collection, **options)
    header, *rows = (tmp_path / "run.txt").read_text().splitlines()
    assert json.loads(header[1:])["team_id"] == "us" and len(rows) == everything.hits == len(verdicts(collection))
    assert {row.split()[3] for row in rows} == set(json.loads(sample.topics.read_text())["topic_names"])
    useful = run_stream(collection, scoring="yes", **options)
    assert 0 < useful.hits == everything.hits - everything.classes["neutral"] == len(verdicts(collection))


def test_a_missing_class_still_gives_a_usable_model_and_says_so(collection, sample, documents, tmp_path):
    filled(collection, sample, documents)
    rows = [
        f"{document}\t{entity}\t{rating}\n"
        for document, entity, rating in read_judgments(sample.judgments)
        if rating != 1
    ]
    (tmp_path / "two.tsv").write_text("".join(rows))
    with pytest.raises(BynameError, match="not trained"):
        run_stream(collection, method="paper-forest")
    assert "judged relevant" in train_stream(collection, tmp_path / "two.tsv", method="paper-forest").notes[0]
    assert set(run_stream(collection, method="paper-forest").classes) == {"neutral", "central"}


def test_corrections_survive_runs_and_training(collection, sample, documents):
    filled(collection, sample, documents)
    run_stream(collection)
    rated = list(read_hits(collection, "Mara Quill", least="central"))[::2]
    for hit in rated:
        judge_hit(collection, hit.id, "mara quill", "neutral")
    assert train_stream(collection).corrections == len(rated)
    run_stream(collection)
    after = {hit.id: hit for hit in read_hits(collection, "Mara Quill")}
    assert all(after[hit.id].judged and after[hit.id].rating == 0 for hit in rated)


def test_a_rating_shows_in_search_in_show_and_in_the_run_file(collection, tmp_path):
    texts = ["Mara Quill, Mara Quill!", "Mara Quill wins a prize for her novel.", "The novelist has left the island."]
    index_documents(collection, [Document(str(day), day * DAY, body=text) for day, text in enumerate(texts)])
    add_entities(collection, "Mara Quill", title_only=True)
    run_stream(collection, output=tmp_path / "run.txt")
    assert '"automatic"' in (tmp_path / "run.txt").read_text()
    judge_hit(collection, "0", "Mara Quill", "garbage")
    judge_hit(collection, "2", "Mara Quill", "central")
    assert [hit.id for hit in search(collection, "Mara Quill").hits] == ["1"]
    assert [story.hit.id for story in dossier(collection, "Mara Quill").stories] == ["1", "2"]
    run_stream(collection, output=tmp_path / "run.txt")
    assert {row.document: row.confidence for row in read_run(tmp_path / "run.txt")}["2"] == 1000
    assert '"manual"' in (tmp_path / "run.txt").read_text()


def test_a_story_repeated_daily_stays_one_and_shows_by_its_first_central_hit(collection):
    text = "Mara Quill sails the ferry Halden to Tesmark lighthouse."
    index_documents(collection, [Document(f"{day:02}", day * DAY, body=text) for day in (*range(12), 30)])
    add_entities(collection, "Mara Quill", title_only=True)
    run_stream(collection)
    run_stream(collection, since=9 * DAY)
    assert [hit.story for hit in read_hits(collection)] == ["00"] * 12 + ["30"]
    judge_hit(collection, "00", "Mara Quill", "neutral")
    judge_hit(collection, "01", "Mara Quill", "central")
    assert next(read_hits(collection, least="central", echoes=False)).id == "01"


def test_hits_keep_their_offsets_and_can_be_sorted_and_paged(collection, sample, documents):
    run_stream(filled(collection, sample, documents))
    ranked = list(read_hits(collection, order="confidence"))
    assert [hit.confidence for hit in ranked] == sorted((hit.confidence for hit in ranked), reverse=True)
    assert list(read_hits(collection, order="confidence", offset=20, limit=10)) == ranked[20:30]
    assert next(read_hits(collection, order="newest")).time == max(hit.time for hit in ranked)
    best = ranked[0]
    marked = [text[start:end] for text, marks in ((best.title, best.title_marks), (best.snippet, best.snippet_marks))
              for start, end in marks]  # fmt: skip
    assert marked and set(marked) <= set(best.mentions)


def test_worker_processes_give_the_hits_of_one_process(collection, sample, documents, monkeypatch):
    alone = run_stream(filled(collection, sample, documents))
    expected, shared, start = list(read_hits(collection)), [], replay.Workers.start
    for name, value in {"START_AFTER": 20, "SHARE": 50, "cores": lambda: 2}.items():
        monkeypatch.setattr(replay, name, value)
    monkeypatch.setattr(replay.Workers, "start", lambda *given: shared.append(1) or start(*given))
    assert run_stream(collection) == alone and list(read_hits(collection)) == expected and len(shared) > 2


def test_scoring_reads_only_the_profiles_that_were_stored_with_the_entities(collection, sample, documents, monkeypatch):
    run_stream(filled(collection, sample, documents))
    expected = list(read_hits(collection))
    monkeypatch.setattr("byname.retrieval.identity.profile.OPENING", 40)
    run_stream(collection)
    assert list(read_hits(collection)) == expected


def test_a_blocked_variant_takes_its_hits_away(collection, sample, documents):
    filled(collection, sample, documents)
    run_stream(collection)
    edit_entity(collection, "Orvane Maritime Authority", blocked=["OMA"])
    before = list(read_hits(collection, "Orvane Maritime Authority"))
    run_stream(collection)
    after = list(read_hits(collection, "Orvane Maritime Authority"))
    assert len(after) < len(before) and not any("OMA" in hit.mentions for hit in after)
    assert all(hit.reasons for hit in after)


def test_the_news_benchmark(data, collection, tmp_path):
    news = data / "news"
    split, judgments = (news / "split.txt").read_text(), read_judgments(news / "judgments.tsv")
    index_stream(collection, news / "documents.jsonl.xz")
    add_entities(collection, topics=news / "topics.txt", dump=news / "wikipedia.xml.bz2")
    train_stream(collection, news / "judgments.tsv", until=split, method="paper-forest")
    for method, least in (("paper-forest", 0.73), ("salience", 0.81)):
        run_stream(collection, since=split, method=method, output=tmp_path / "run.gz")
        result = evaluate(
            read_run(tmp_path / "run.gz"), judgments, since=split, time_of=lambda ids: document_times(collection, ids)
        )
        assert result.f1 >= least
