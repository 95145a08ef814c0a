import pytest

from byname.indexer.formats.times import DAY
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.indexer.store.model_store import model_version
from byname.retrieval.entities.add import add_entities
from byname.scoring.stream import judge_hit, read_hits, reset_model, run_stream, train_stream

NAMES = ["Mara Quill", "Oskar Lind"]
FILLER = "Cocoa prices in Orvane and Tesmark rose again as traders from Keldria waited for the harvest. " * 2


def report(name, day, passing):
    text = f"{FILLER * 3}A guest, {name}, was there. {FILLER * 3}" if passing else f"{name} spoke. {FILLER}"
    return Document(f"{name[0]}{day}", day * 4 * DAY, body=text)


@pytest.fixture
def stream(collection):
    index_documents(collection, [report(name, day, day % 2) for name in NAMES for day in range(80)])
    add_entities(collection, NAMES, title_only=True)
    run_stream(collection)
    return collection


def central(collection, name):
    run_stream(collection)
    return {hit.id for hit in read_hits(collection, name, least="central")}


def test_a_few_corrections_leave_the_model_alone(stream):
    before = central(stream, "Mara Quill")
    for day in (0, 20, 40, 60):
        judge_hit(stream, f"M{day}", "Mara Quill", "neutral")
    assert not train_stream(stream).replaced and model_version(stream, "stream-salience") is None
    assert central(stream, "Mara Quill") == before - {"M0", "M20", "M40", "M60"}


def test_consistent_corrections_move_their_own_entitys_cutoff_and_a_reset_takes_that_back(stream):
    others = central(stream, "Oskar Lind")
    assert "M79" not in central(stream, "Mara Quill")
    for day in range(1, 17, 2):
        judge_hit(stream, f"M{day}", "Mara Quill", "central")
    assert train_stream(stream).replaced
    assert "M79" in central(stream, "Mara Quill") and central(stream, "Oskar Lind") == others
    assert reset_model(stream) and "M79" not in central(stream, "Mara Quill")


@pytest.mark.parametrize("agrees", [True, False])
def test_judgments_replace_the_model_only_by_a_better_one(stream, tmp_path, agrees):
    rows = (f"{name[0]}{day}\t{name}\t{2 * (day % 2 != agrees)}\n" for name in NAMES for day in range(80))
    (tmp_path / "judgments.tsv").write_text("".join(rows))
    assert train_stream(stream, tmp_path / "judgments.tsv").replaced != agrees
    assert central(stream, "Mara Quill") == {f"M{day}" for day in range(80) if day % 2 != agrees}
    assert not train_stream(stream, tmp_path / "judgments.tsv").replaced


@pytest.mark.parametrize(("name", "least"), [("teasers", 0.77), ("articles", 0.72)])
def test_the_tagged_news(data, collection, name, least):
    from benchmarks.streams import load_stream

    truth = load_stream(collection, name)
    run_stream(collection)
    hits = list(read_hits(collection))
    found, _ = truth.by_entity(hits, lambda hit: hit.rating >= 0)
    _, f1 = truth.by_entity(hits, lambda hit: hit.rating == 2)
    assert sum(found) / len(found) >= 0.95 and sum(f1) / len(f1) >= least
