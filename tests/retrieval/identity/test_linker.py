import pytest

from byname.indexer.formats.times import DAY
from byname.indexer.loading.stream import index_documents, index_stream
from byname.indexer.records import Document
from byname.retrieval.entities.add import add_entities
from byname.retrieval.identity import linker
from byname.retrieval.identity.feedback import abbreviates
from byname.retrieval.searching import search
from byname.scoring.stream import judge_hit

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
    for title, own in (("Tomas Reed (pianist)", "0"), ("Tomas Reed (businessman)", "1")):
        # Nothing says who the gardener is not, so he is kept, in doubt.
        assert {hit.id: bool(hit.note) for hit in search(collection, title).hits} == {own: False, "2": True}
    assert len(found(collection, "Tomas Reed (pianist)", namesakes=True)) == len(found(collection, "Tomas Reed")) == 3


def test_a_short_form_that_keeps_standing_beside_the_name_becomes_one(collection):
    add_entities(collection, "Velmont Arts Council", title_only=True)
    headline, story = "Velmont cuts grants", "The Velmont Arts Council met on day {}. Critics say Velmont is slow."
    texts = [headline, *map(story.format, range(3)), headline]
    assert set(found(collection, "Velmont Arts Council", texts)) == set("1234")


def test_other_bearers_in_the_stream_put_a_bare_surname_in_doubt(collection):
    add_entities(collection, "Mara Quill", title_only=True)
    found(
        collection, "Mara Quill", ["Critics hail Quill", *["The editor Oskar Quill resigns."] * 2, "Critics hail Quill"]
    )
    notes = {hit.id: hit.note for hit in search(collection, "Mara Quill").hits}
    assert notes == {"0": "", "3": "others bear the name “Quill” too"}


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


def test_a_name_is_learned_from_the_past_only(collection):
    add_entities(collection, "Orvane Cocoa Board", title_only=True)
    short = "The ORCB raised its cocoa buffer stock, and bean prices rose."
    texts = [short, "The Orvane Cocoa Board (ORCB) will buy beans for its buffer stock to hold prices.", short]
    assert found(collection, "Orvane Cocoa Board", texts) == {"1": ["Orvane Cocoa Board"], "2": ["ORCB"]}


@pytest.mark.parametrize(
    ("letters", "fits"), [("OMEX", True), ("OME", True), ("OPEC", False), ("MOE", False), ("ORE", False)]
)
def test_what_could_abbreviate_a_name(letters, fits):
    assert abbreviates(letters, "Orvane Metal Exchange") == fits


def test_what_was_learned_is_kept_until_a_new_document_comes(collection, monkeypatch):
    add_entities(collection, "Orvane Cocoa Board", title_only=True)
    found(collection, "Orvane Cocoa Board", ["The Orvane Cocoa Board (ORCB) met."])
    read = []
    monkeypatch.setattr(linker, "observe", lambda parsed, sighting, profile: read.append(parsed.document.id) or ())
    assert list(found(collection, "Orvane Cocoa Board")) == ["0"] and not read
    index_documents(collection, [Document("new", START + DAY, body="The Orvane Cocoa Board met again.")])
    assert len(found(collection, "Orvane Cocoa Board")) == 2 and read == ["new"]


def test_the_five_john_smiths(data, collection):
    folder = data / "namesakes"
    index_stream(collection, folder / "documents.jsonl")
    truth = [line.split("\t") for line in (folder / "truth.tsv").read_text().splitlines()]
    pages = list((folder / "descriptions").iterdir())
    for page in pages:
        add_entities(collection, page.stem, description=page)
    pairs = [(set(found(collection, page.stem)), {id for id, who in truth if who == page.stem}) for page in pages]
    assert sum(2 * len(given & wanted) / (len(given) + len(wanted)) for given, wanted in pairs) / 5 >= 0.82
