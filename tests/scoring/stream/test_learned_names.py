"""Names that the stream teaches: stored hits have hindsight, and run files have none."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from byname.indexer import Document, index_documents
from byname.indexer.formats.times import DAY, HOUR
from byname.retrieval import add_entities
from byname.retrieval.identity import samples
from byname.retrieval.identity.learning import Learning
from byname.retrieval.identity.suggestions import review_names
from byname.scoring import prune_stream
from byname.scoring.stream import catch_up, read_hits, replay, run_stream, storing, update_hits, watch_stream

START, BOARD = 1331002800, "Orvane Cocoa Board"
TEACHES = "The Orvane Cocoa Board met on Monday. Growers said that Orvane pays too little for beans."
PART = "Growers said that Orvane pays late."
DEFINES, ACRONYM = "The Orvane Cocoa Board (ORCB) will buy beans.", "The ORCB raised its price."
NOVEL = "Mara Quill wrote a novel. Critics say that Quill is at her best."
SURNAME = "Quill sailed on the ferry Halden."
CONTESTS = "The ferry called at Port Orvane Harbour, where the editor Oskar Quill came aboard."
PORT = "The ferry called at Port Orvane Harbour."
TEXTS = [TEACHES, PART, DEFINES, ACRONYM, NOVEL, SURNAME, CONTESTS, "The OCB raised its price."]
# A part, a surname and an acronym occur, are taught, are contested and are taught again.
ALONE = [(PART, 1), (SURNAME, 1), (ACRONYM, 1)]
LESSONS = [(TEACHES, 3), (NOVEL, 3), (DEFINES, 1)]
UPS_AND_DOWNS = [*ALONE, *LESSONS, *ALONE, (CONTESTS, 30), *ALONE, (TEACHES, 12), *ALONE]


def hourly(bursts):
    """Each burst is a text and its number of documents, and has an hour of its own."""
    return [
        Document(f"{hour}-{copy}", START + hour * HOUR + copy, "", f"{text} It is report {hour}-{copy}.")
        for hour, (text, count) in enumerate(bursts)
        for copy in range(count)
    ]


def tracking(collection, documents=()):
    add_entities(collection, ["Mara Quill", BOARD], title_only=True)
    if documents:
        index_documents(collection, documents)
    return collection


def found(collection):
    return [hit.id for hit in read_hits(collection, BOARD, least="neutral")]


def test_no_line_of_a_run_file_depends_on_a_later_hour(new_collection, tmp_path):
    def lines(collection, **period):
        run_stream(collection, output=tmp_path / "run.txt", **period)
        return (tmp_path / "run.txt").read_text().splitlines()[1:]

    @settings(max_examples=6)
    @given(
        st.lists(st.tuples(st.sampled_from(TEXTS), st.sampled_from([1, 3, 12])), min_size=6, max_size=14),
        st.integers(1, 5),
    )
    @example(UPS_AND_DOWNS, 3)
    @example(UPS_AND_DOWNS, 9)
    @example(UPS_AND_DOWNS, 13)
    def holds(bursts, hours):
        documents, cut = hourly(bursts), START + hours * HOUR
        before = [each for each in documents if each.time < cut]
        early, whole = tracking(new_collection(), before), tracking(new_collection(), documents)
        prefix, everything, ids = lines(early), lines(whole), {each.id for each in before}
        assert prefix == [line for line in everything if line.split()[2] in ids]
        # From here on, the samples of the whole stream are stored.
        assert lines(whole) == everything
        assert lines(whole, until=cut) == prefix
        assert lines(whole, since=cut) == everything[len(prefix) :]
        early.drop(), whole.drop()

    holds()


def test_a_learned_name_brings_earlier_documents_in_but_not_into_the_run_file(collection, tmp_path):
    tracking(collection, hourly([(PART, 1), (ACRONYM, 1), (TEACHES, 3), (DEFINES, 1), (PART, 1), (ACRONYM, 1)]))
    run_stream(collection, output=tmp_path / "run.txt")
    later = ["2-0", "2-1", "2-2", "3-0", "4-0", "5-0"]
    assert found(collection) == ["0-0", "1-0", *later]
    assert [line.split()[2] for line in (tmp_path / "run.txt").read_text().splitlines()[1:]] == later


def test_a_watch_announces_the_earlier_documents_once(collection, jsonl):
    def watched(*documents):
        path = jsonl(*((each.id, each.time, each.body) for each in documents), mode="a")
        return sorted(hit.id for hit in watch_stream(collection, path, once=True))

    part, acronym, *lessons, definition = hourly([(PART, 1), (ACRONYM, 1), (TEACHES, 3), (DEFINES, 1)])
    tracking(collection)
    assert watched(part, acronym) == []
    assert watched(*lessons) == ["0-0", "2-0", "2-1", "2-2"]
    assert watched(definition) == ["1-0", "3-0"]
    assert watched() == []


def test_a_name_that_is_taught_no_longer_loses_its_earlier_documents(collection):
    documents = hourly([(PART, 1), (TEACHES, 3), (CONTESTS, 30)])
    update_hits(tracking(collection, documents[:4]))
    assert "0-0" in found(collection)
    index_documents(collection, documents[4:])
    update_hits(collection)
    assert found(collection) == ["1-0", "1-1", "1-2"]


@pytest.mark.parametrize("share", [2, 25])
def test_workers_give_the_hits_of_one_process_while_names_are_learned(new_collection, monkeypatch, share):
    alone, shared = (tracking(new_collection(), hourly(UPS_AND_DOWNS)) for _ in range(2))
    report, outdated, is_outdated = run_stream(alone), [], Learning.is_outdated
    for name, value in {"START_AFTER": 1, "SHARE": share, "cores": lambda: 2}.items():
        monkeypatch.setattr(replay, name, value)
    monkeypatch.setattr(Learning, "is_outdated", lambda *given: outdated.append(is_outdated(*given)) or outdated[-1])
    assert run_stream(shared) == report
    assert list(read_hits(shared)) == list(read_hits(alone))
    assert any(outdated) and not all(outdated)


@pytest.mark.parametrize("lesson, text", [(TEACHES, PART), (DEFINES, ACRONYM)])
def test_a_warm_poll_finds_an_entity_by_a_learned_name(collection, lesson, text):
    *lessons, first, second = hourly([(lesson, 3), (text, 1), (text, 1)])
    update_hits(tracking(collection, lessons))
    for document in (first, second):
        index_documents(collection, [document])
        update_hits(collection)
        assert found(collection)[-1] == document.id


class Killed(BaseException):
    pass


@pytest.mark.parametrize("score", [update_hits, run_stream])
@pytest.mark.parametrize("warm", [False, True])
def test_a_kill_between_learning_and_looking_back_loses_no_hit(collection, monkeypatch, score, warm):
    def killing(replay, writer, forms, yes=False):
        if any(forms.values()):
            raise Killed

    documents = hourly([(PART, 1), (ACRONYM, 1), (TEACHES, 3), (DEFINES, 1)])
    tracking(collection, documents[:2])
    if warm:
        update_hits(collection)
    index_documents(collection, documents[2:])
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(storing, "look_back", killing)
        patch.setattr(catch_up, "look_back", killing)
        score(collection)
    assert "0-0" not in found(collection)
    update_hits(collection)
    assert found(collection) == [each.id for each in documents]


@pytest.mark.parametrize(
    "bursts, learned", [([(TEACHES, 3), (PART, 1)], True), ([(PART, 2), (PORT, 1), (PART, 2)], False)]
)
def test_pruning_keeps_the_documents_with_a_learned_or_suggested_name(collection, monkeypatch, bursts, learned):
    monkeypatch.setattr(samples, "PER_YEAR", 3)  # so that the last documents are in no sample
    documents = hourly([*bursts, ("Rain is expected in the north.", 1)])
    before = review_names(tracking(collection, documents))
    assert [each.name for each in (before[BOARD].learned if learned else before[BOARD].suggested)] == ["Orvane"]
    report = prune_stream(collection, START + DAY, delete=True)
    assert (report.deleted, report.latest) == (1, [documents[-1].body])
    assert review_names(collection) == before


def test_pruning_keeps_the_documents_that_speak_against_a_name(collection):
    tracking(collection, hourly([(PORT, 30), (PART, 3)]))
    prune_stream(collection, START + DAY, delete=True)
    collection.delete("progress", {"match_all": {}})
    run_stream(collection)
    assert not found(collection) and collection.engine.count(collection.index("stream")) == 33
