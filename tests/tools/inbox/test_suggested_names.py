"""Learned, suggested and nearest names, on the command line, in the digest and in the inbox."""

import pytest

from byname.indexer.loading.stream import index_documents
from byname.indexer.records import NEUTRAL, Document
from byname.retrieval import add_entities, review_names
from byname.scoring.delivery.sending import mark_delivered
from byname.scoring.reading.digests import make_digest
from byname.scoring.stream.catch_up import update_hits
from byname.scoring.stream.hits import read_hits
from byname.tools.output.digest import digest_json, render

TOWN = "Tesmark-on-Sea"
QUESTION = "2 articles say Tesmark; is that Tesmark-on-Sea?"
PIER = "The pier in Tesmark reopened, and the seaside town expects ferries in its harbour."


def load(collection, *texts):
    documents = (Document(title, 1_331_000_000 + 7200 * n, title, body) for n, (title, body) in enumerate(texts))
    index_documents(collection, list(documents))


def add_town(collection, articles):
    """Two articles are too few to learn a name from."""
    load(collection, *((f"Pier <b>news</b> {n}", f"{PIER} It is day {n}.") for n in range(articles)))
    add_entities(collection, TOWN, about="A seaside town with a pier, a harbour and ferries.", kind="place")


def hits(collection):
    update_hits(collection)
    collection.refresh("hits")
    return {hit.id: hit.identity for hit in read_hits(collection, least=NEUTRAL)}


@pytest.mark.parametrize("option", ["--alias", "--block"])
def test_one_edit_answers_a_suggestion(collection, byname, option):
    add_town(collection, 2)
    (shown,) = byname.json("entities", "show", TOWN)
    assert [(each["name"], each["documents"]) for each in shown["suggested"]] == [("Tesmark", 2)]
    assert shown["suggested"][0]["example"].startswith("Pier")
    assert QUESTION in byname("show", TOWN).stdout
    (edited,) = byname.json("entities", "edit", TOWN, option, "Tesmark")
    assert not edited["suggested"]
    assert len(hits(collection)) == (2 if option == "--alias" else 0)


def test_a_learned_name_is_listed_and_can_be_blocked(collection, byname):
    add_town(collection, 8)
    (listed,) = byname.json("entities", "list")
    learned = [(each["name"], each["alone"]) for each in listed["variants"] if each["origin"] == "stream"]
    assert learned == [("Tesmark", 8)] and not listed["suggested"] and len(hits(collection)) == 8
    assert "learned from the stream" in byname("entities", "show", TOWN).stdout
    assert "learned" not in byname("entities", "edit", TOWN, "--block", "Tesmark").stdout
    assert not hits(collection)


def test_each_reader_of_digests_is_asked_once(collection):
    add_town(collection, 2)
    digest = make_digest(collection, reader="ann")
    assert digest_json(digest)["suggested"][0]["name"] == "Tesmark"
    page = render(digest, "html").body
    assert QUESTION in render(digest, "text").body and QUESTION in page and "<b>news" not in page
    mark_delivered(collection, digest, "ann")
    assert make_digest(collection, reader="ann").empty
    assert make_digest(collection, reader="bob").suggested


@pytest.mark.parametrize(("button", "found"), [("Yes", 2), ("No", 0)])
def test_one_button_answers_a_suggestion(collection, serve, button, found):
    add_town(collection, 2)
    reader = serve(collection)
    for page in ("entities", ""):
        assert reader.open(page).texts(".suggested > span")[0].startswith(QUESTION)
    assert not reader.page.css(".suggested b")
    assert not reader.press(button, ".suggested").texts(".suggested")
    assert not reader.open().texts(".suggested") and len(hits(collection)) == found


def test_an_entity_without_hits_says_what_came_closest(collection, byname, serve):
    load(collection, ("Mara Quill wins", "Mara Quill won a prize."), ("A ferry", "Oskar Wren paid. Wren sails it."))
    add_entities(collection, ["Mara Quill", "Marra Quill", "Tobias Wren"], title_only=True, kind="person")
    reviews = review_names(collection, ["Mara Quill", "Marra Quill", "Tobias Wren"])
    assert not reviews["Mara Quill"].closest
    assert [(each.name, each.example) for each in reviews["Tobias Wren"].closest] == [("Wren", "A ferry")]
    near = "1 article says Mara Quill (a near spelling)."
    assert near in byname("entities", "show", "Marra Quill").stdout and near in byname("show", "Marra Quill").stdout
    reader = serve(collection)
    for page in ("", "edit", "entity"):
        assert near in reader.open(page, entity="Marra Quill").texts("main")[0]


@pytest.mark.parametrize("way", ["command", "inbox"])
def test_an_alias_leaves_other_bearers_alone_and_use_undoes_block(collection, byname, serve, way):
    load(
        collection,
        ("A prize", "Mara Quill won a prize for her novel."),
        ("A goal", "Oskar Quill scored twice on Sunday. Quill said that he was glad."),
        ("A book", "The novelist Quill has written a new novel, her publisher said."),
    )
    add_entities(collection, "Mara Quill", about="A novelist who has written a novel.", kind="person")
    reader = serve(collection)

    def edit(option, field):
        if way == "command":
            byname("entities", "edit", "Mara Quill", option, "Quill")
        else:
            reader.client.post(reader.base + "edit", data={"entity": "Mara Quill", field: "Quill"}).raise_for_status()
        reader.settle()
        return review_names(collection), byname.json("entities", "list"), hits(collection)

    before = review_names(collection), byname.json("entities", "list"), hits(collection)
    assert set(edit("--block", "blocked")[2]) == {"A prize"}
    assert edit("--alias", "aliases") == before
    assert set(edit("--alias", "aliases")[2]) == {"A prize", "A book"}
