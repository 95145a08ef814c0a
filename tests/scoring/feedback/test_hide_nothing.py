"""Explaining any pair, and listing what is set aside."""

import pytest

from byname.indexer.formats.times import DAY
from byname.indexer.loading.stream import index_documents, index_stream
from byname.indexer.records import GARBAGE, Document
from byname.retrieval.entities.add import add_entities
from byname.retrieval.entities.edits import edit_entity
from byname.scoring.feedback import aside
from byname.scoring.stream import explain_pair, judge_hit, read_hits, run_stream, set_aside, train_stream

QUILL, BOARD = "Mara Quill", "Orvane Cocoa Board"
TEXTS = {
    "early": "The ORCB met on Monday.",
    "defined": "The Orvane Cocoa Board (ORCB) will buy beans.",
    "full": "Mara Quill won a prize. The editor Oskar Quill and his quill were absent.",
    "oskar": "The editor Oskar Quill has left Lantern House.",
    "feather": "She wrote it with a quill.",
    "given": "The prize went to John, who was absent.",
    "unproved": "The prize went to Mara, who was absent.",
    "blocked": "The Ledger Lady has a new book.",
    "lower": "Tell us about the harvest.",
    "misspelled": "The prize went to the novelist Quil.",
    "part": "Savers leave Orvane Bank.",
    "nothing": "Rain is expected.",
}


def filled(collection, tmp_path):
    documents = [Document(id, day * DAY, body=text) for day, (id, text) in enumerate(TEXTS.items(), 1)]
    index_documents(collection, documents)
    (tmp_path / "quill.txt").write_text("Mara Quill (born 1961) is a novelist. She writes about lighthouses.")
    add_entities(collection, QUILL, description=tmp_path / "quill.txt")
    add_entities(collection, [BOARD, "US", "John Bramley"], title_only=True)
    edit_entity(collection, QUILL, blocked=["Ledger Lady"])
    return collection


@pytest.fixture(scope="module")
def never_run(module_collection, tmp_path_factory):
    return filled(module_collection(), tmp_path_factory.mktemp("description"))


@pytest.mark.parametrize(
    ("id", "entity", "misses"),
    [
        ("given", "John Bramley", [("John", "given name")]),
        ("blocked", QUILL, [("Ledger Lady", "blocked")]),
        ("lower", "US", [("us", "refused")]),
        ("misspelled", QUILL, [("Quil", "other spelling")]),
        ("part", BOARD, [("Orvane", "part of the name")]),
        ("nothing", QUILL, []),
    ],
)
def test_a_pair_without_a_mention_gets_its_near_misses(never_run, id, entity, misses):
    found = explain_pair(never_run, id, entity)
    assert [(miss.text, miss.kind) for miss in found.near_misses] == misses
    assert (found.hit, found.places, found.state, found.mend) == (None, [], "current", "")
    assert found.summary.startswith("No hit")


def test_a_name_that_was_learned_later_counts_and_an_unproved_one_says_so(never_run):
    early, unproved = explain_pair(never_run, "early", BOARD), explain_pair(never_run, "unproved", QUILL)
    assert early.hit.mentions == ["ORCB"] and "ORCB" in [name.name for name in early.names]
    assert unproved.hit is None and "“Mara” has not been shown to be a name" in unproved.summary


def test_each_place_says_how_it_was_taken(never_run):
    found = explain_pair(never_run, "full", QUILL)
    assert [(TEXTS["full"][place.start : place.end], place.taken) for place in found.places] == [
        ("Mara Quill", "sure"), ("Quill", "ruled out"), ("quill", "ruled out"),
    ]  # fmt: skip
    assert "Oskar Quill" in found.places[1].note and found.identity > found.cutoffs["doubtful"]
    assert (found.state, found.mend, found.verdict.confidence) == ("missing", "byname stream run", found.hit.confidence)
    feather = explain_pair(never_run, "feather", QUILL)
    assert feather.hit is None and "lower case" in feather.summary


def test_explain_follows_runs_ratings_and_edits(collection, tmp_path):
    index_documents(filled(collection, tmp_path), [Document("copy", 3 * DAY + 1, body=TEXTS["full"])])
    run_stream(collection)
    found = explain_pair(collection, "copy", QUILL)
    assert (found.state, found.story, found.hit) == ("current", "full", found.stored)
    judge_hit(collection, "full", QUILL, "garbage")
    found = explain_pair(collection, "copy", QUILL)
    assert found.as_json()["correction"] == {"id": "full", "class": "garbage", "echo": True}
    assert found.state == "current" and found.hit.rating == GARBAGE < found.verdict.rating
    edit_entity(collection, BOARD, aliases=["OCB"], blocked=[BOARD])
    found = explain_pair(collection, "defined", BOARD)
    assert (found.hit, found.state, found.stored.id) == (None, "outdated", "defined")


def test_explain_agrees_with_a_run_of_the_papers_method(collection, sample):
    index_stream(collection, sample.stream)
    add_entities(collection, topics=sample.topics, dump=sample.dump)
    train_stream(collection, sample.judgments, until=sample.split, method="paper-forest")
    run_stream(collection, since=sample.split, method="paper-forest")
    for hit in read_hits(collection, order="newest", limit=4):
        found = explain_pair(collection, hit.id, hit.entity, "paper-forest")
        assert (found.hit, found.state, found.identity) == (hit, "current", None)
        assert [place.text for place in found.places] == hit.mentions
    assert explain_pair(collection, hit.id, hit.entity).state == "outdated"


def test_what_is_set_aside_is_listed_newest_first_with_reasons(collection, tmp_path):
    def listed(*arguments, **options):
        return [(hit.id, *hit.reasons) for hit in set_aside(collection, *arguments, **options)]

    filled(collection, tmp_path)
    feather, oskar = ("feather", "“quill” is in lower case"), ("oskar", "part of the name “Oskar Quill”")
    mara = ("unproved", "“Mara” has not been shown to be a name of the entity")
    assert listed() == [mara, feather, oskar]
    run_stream(collection)
    judge_hit(collection, "full", QUILL, "garbage")
    judge_hit(collection, "nothing", BOARD, "garbage")
    full, nothing = (("full", "judged garbage by a user"), ("nothing", "judged garbage by a user"))
    assert listed() == [nothing, mara, feather, oskar, full]
    assert listed(limit=2, offset=2) == [feather, oskar] and listed(QUILL, 4 * DAY, 5 * DAY) == [oskar]
    judge_hit(collection, "oskar", QUILL, "central")
    assert listed(QUILL) == [mara, feather, full] and {hit.rating for hit in set_aside(collection)} == {GARBAGE}


def test_a_first_page_reads_only_the_newest_documents(collection, monkeypatch):
    index_documents(collection, [Document(f"{at:03}", at * DAY, body="Mara Quill spoke.") for at in range(60)])
    add_entities(collection, QUILL, title_only=True)
    judge_hit(collection, "059", QUILL, "garbage")
    read, linked = [], aside.linked
    monkeypatch.setattr(aside, "AT_ONCE", 10)
    monkeypatch.setattr(aside, "linked", lambda linker, batch: read.extend(batch) or linked(linker, batch))
    assert [hit.id for hit in set_aside(collection, limit=1)] == ["059"] and len(read) == 10
