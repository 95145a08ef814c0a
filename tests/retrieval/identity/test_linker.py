import pytest

from byname.indexer.formats.times import DAY
from byname.indexer.loading.stream import index_documents, index_stream
from byname.indexer.records import Document
from byname.retrieval.entities.add import add_entities
from byname.retrieval.entities.edits import edit_entity
from byname.retrieval.identity.learning import Learning
from byname.retrieval.identity.suggestions import review_names
from byname.retrieval.searching import search
from byname.scoring.stream import judge_hit, read_hits, run_stream, update_hits

START = 1331000000


def found(collection, name, texts=(), **options):
    index_documents(collection, [Document(str(day), START + day * DAY, body=text) for day, text in enumerate(texts)])
    return {hit.id: hit.mentions for hit in search(collection, name, limit=0, **options).hits}


def test_namesakes_are_told_apart_unless_all_are_asked_for(collection, sample):
    add_entities(collection, ["Tomas Reed (pianist)", "Tomas Reed (businessman)"], dump=sample.dump)
    texts = [
        "Tomas Reed gave a piano recital of sonatas with the Keldria Philharmonic.",
        "The shipping magnate Tomas Reed sold shares in Northgate Freight to investors.",
        "Tomas Reed grew the heaviest marrow of the village show.",
    ]
    found(collection, "Tomas Reed", texts)
    # The gardener fits neither. He is kept in doubt for the one whom he fits less badly.
    for title, doubts in {"pianist": {"0": False, "2": True}, "businessman": {"1": False}}.items():
        assert {hit.id: bool(hit.note) for hit in search(collection, f"Tomas Reed ({title})").hits} == doubts
    assert len(found(collection, "Tomas Reed (pianist)", namesakes=True)) == len(found(collection, "Tomas Reed")) == 3


def test_a_short_form_that_keeps_standing_beside_the_name_becomes_one(collection):
    add_entities(collection, "Velmont Arts Council", title_only=True)
    headline, story = "Velmont cuts grants", "The Velmont Arts Council met on day {}. Critics say Velmont is slow."
    texts = [headline, *map(story.format, range(3)), headline]
    assert set(found(collection, "Velmont Arts Council", texts)) == set("01234")


def test_other_bearers_in_the_stream_set_a_later_bare_surname_aside(collection):
    add_entities(collection, "Mara Quill", title_only=True)
    found(
        collection, "Mara Quill", ["Critics hail Quill", *["The editor Oskar Quill resigns."] * 6, "Critics hail Quill"]
    )
    notes = {hit.id: hit.note for hit in search(collection, "Mara Quill", namesakes=True).hits}
    assert (notes["0"], notes["7"]) == ("", "others bear the name “Quill” too")
    assert list(found(collection, "Mara Quill")) == ["0"]


def test_garbage_ratings_teach_their_entity_from_the_next_hour_on(collection):
    add_entities(collection, "Tomas Reed", about="Tomas Reed is a musician.")
    right, wrong = (
        "Tomas Reed played sonatas at a recital.",
        "Tomas Reed sold shares in Northgate Freight to investors.",
    )
    texts = [f"{wrong if day % 2 else right} It was day {day}." for day in range(24)]
    assert len(found(collection, "Tomas Reed", texts)) == 24
    for day in range(3, 19, 2):
        judge_hit(collection, str(day), "Tomas Reed", "garbage")
    assert set(found(collection, "Tomas Reed")) == {"1", *map(str, range(0, 24, 2))}


BOARD = "Orvane Cocoa Board"
SHORT = "The ORCB raised its cocoa buffer stock, and bean prices rose."
DEFINING = "The Orvane Cocoa Board (ORCB) will buy beans for its buffer stock to hold prices."


def learned(collection, title):
    return [each.name for each in review_names(collection, title)[title].learned]


def test_a_learned_name_brings_earlier_documents_in_but_not_in_a_run_file(collection, tmp_path):
    add_entities(collection, BOARD, title_only=True)
    assert found(collection, BOARD, [SHORT]) == {}
    update_hits(collection)
    assert found(collection, BOARD, [SHORT, DEFINING, SHORT]) == {"0": ["ORCB"], "1": [BOARD, "ORCB"], "2": ["ORCB"]}
    update_hits(collection)
    assert {hit.id for hit in read_hits(collection)} == set("012")
    run_stream(collection, output=tmp_path / "run.txt")
    lines = [line.split() for line in (tmp_path / "run.txt").read_text().splitlines() if not line.startswith("#")]
    assert [line[2] for line in lines] == ["1", "2"]


@pytest.mark.parametrize(("letters", "fits"), [("OMEX", True), ("OME", True), ("OPEC", False), ("MOE", False)])
def test_brackets_define_an_acronym_whose_letters_come_from_the_name(collection, letters, fits):
    add_entities(collection, "Orvane Metal Exchange", title_only=True)
    texts = [f"The Orvane Metal Exchange ({letters}) opened.", f"Tin fell at the {letters}."]
    assert set(found(collection, "Orvane Metal Exchange", texts)) == ({"0", "1"} if fits else {"0"})


@pytest.mark.parametrize(("title", "about", "form", "text"), [
    ("Halden Coastal Ferry Services",
     "Halden Coastal Ferry Services is a company that runs ferries from Port Averil to Velmont.",
     "Halden", "Passengers said that Halden had cancelled its ferries from Port Averil to Velmont on day {}."),
    ("Henry IX", "Henry IX is King of Keldria. He lives at Velmont Palace with Queen Ilka.",
     "King Henry", "Crowds in Keldria cheered King Henry and Queen Ilka at Velmont Palace on day {}."),
    ("Keldria", "Keldria is a country on the Orvane Sea. Its capital is Velmont.",
     "Keldrian", "The Keldrian navy left Velmont for the Orvane Sea on day {}."),
], ids=["a part", "a title with a given name", "a short ending"])  # fmt: skip
def test_a_name_is_learned_though_the_full_name_never_occurs(collection, title, about, form, text):
    add_entities(collection, title, about=about)
    assert found(collection, title, map(text.format, range(8))) == {str(day): [form] for day in range(8)}
    assert learned(collection, title) == [form]
    edit_entity(collection, title, blocked=[form])
    assert (found(collection, title), learned(collection, title)) == ({}, [])
    assert edit_entity(collection, title, [form]).aliases == [] and learned(collection, title) == [form]


def test_taking_a_block_back_gives_a_learned_acronym_as_it_was(collection):
    add_entities(collection, BOARD, title_only=True)
    before = found(collection, BOARD, [DEFINING, SHORT])
    edit_entity(collection, BOARD, blocked=["ORCB"])
    assert found(collection, BOARD) == {"0": [BOARD]}
    assert edit_entity(collection, BOARD, ["ORCB"]).aliases == [] and found(collection, BOARD) == before


def test_accepting_an_unproved_form_makes_an_alias_also_after_a_block(collection):
    add_entities(collection, BOARD, title_only=True)
    assert found(collection, BOARD, ["Farmers blame Orvane"]) == {}
    for _ in range(2):
        assert edit_entity(collection, BOARD, ["Orvane"]).aliases == ["Orvane"]
        assert found(collection, BOARD) == {"0": ["Orvane"]}
        edit_entity(collection, BOARD, blocked=["Orvane"])
        assert found(collection, BOARD) == {}


def test_what_was_learned_is_kept_until_a_new_document_comes(collection, monkeypatch):
    add_entities(collection, BOARD, title_only=True)
    found(collection, BOARD, [DEFINING])
    read, note = [], Learning.note
    monkeypatch.setattr(Learning, "note", lambda self, seen: read.append({x.id for *_, x in seen}) or note(self, seen))
    assert list(found(collection, BOARD)) == ["0"] and not read
    index_documents(collection, [Document("new", START + DAY, body="The Orvane Cocoa Board met again.")])
    assert len(found(collection, BOARD)) == 2 and read == [{"new"}]


def test_the_five_john_smiths(data, collection):
    folder = data / "namesakes"
    index_stream(collection, folder / "documents.jsonl")
    truth = [line.split("\t") for line in (folder / "truth.tsv").read_text().splitlines()]
    pages = list((folder / "descriptions").iterdir())
    for page in pages:
        add_entities(collection, page.stem, description=page)
    pairs = [(set(found(collection, page.stem)), {id for id, who in truth if who == page.stem}) for page in pages]
    assert sum(2 * len(given & wanted) / (len(given) + len(wanted)) for given, wanted in pairs) / 5 >= 0.82
