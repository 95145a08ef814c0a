import csv
import io

import pytest
from selectolax.lexbor import LexborHTMLParser

from byname.indexer.formats.times import DAY, from_iso
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.retrieval.entities.add import add_entities

SATURDAY = from_iso("2012-03-10T09:00:00Z")
MARA, TOBIAS = "=Mara <i>Quill</i>", "Tobias Wren"
TITLE = "Mara Quill wins the <u>prize</u>"
PRIZE = """Mara Quill won the Harbour Prize on Monday for her novel about lighthouse keepers. The jury praised her
patient sentences and her ear for coastal speech. Tobias Wren presented the medal at a ceremony in the customs hall."""


@pytest.fixture(scope="module")
def byname(module_collection, command_for):
    """Nothing is scored beforehand."""
    collection = module_collection()
    index_documents(collection, [
        Document("prize", SATURDAY, TITLE, PRIZE, "Gazette", "https://gazette.example/1"),
        Document("copy", SATURDAY + 60, TITLE, PRIZE, "Courier", "https://courier.example/1"),
        Document("ferry", SATURDAY + 2 * DAY, "Tobias Wren buys a ferry", "Tobias Wren paid in cash.", "Gazette",
                 "https://gazette.example/2"),
    ])  # fmt: skip
    add_entities(collection, MARA, title_only=True, aliases=["Mara Quill"])
    add_entities(collection, TOBIAS, title_only=True, kind="person")
    return command_for(collection)


def counts(entity):
    return [(each["start"], each["stories"], each["outlets"]) for each in entity["periods"]]


def test_stories_and_outlets_by_day_and_week(byname):
    found = byname.json("compare", MARA, TOBIAS, TOBIAS)
    mara, tobias = found["entities"]
    assert [(each["title"], each["stories"], each["outlets"]) for each in (mara, tobias)] == [
        (MARA, 1, 2),
        (TOBIAS, 2, 2),
    ]
    assert counts(tobias) == [("2012-03-10", 1, 2), ("2012-03-11", 0, 0), ("2012-03-12", 1, 1)]
    (shared,) = found["shared"]
    assert (sorted(shared["documents"]), sorted(shared["entities"])) == (["copy", "prize"], [MARA, TOBIAS])
    weekly = byname.json("compare", MARA, TOBIAS, "--by", "week")["entities"]
    assert counts(weekly[0]) == [("2012-03-05", 1, 2), ("2012-03-12", 0, 0)]
    later = byname.json("compare", MARA, TOBIAS, "--since", "2012-03-11")
    assert [each["stories"] for each in later["entities"]] == [0, 1] and not later["shared"]
    assert "No story" in byname("compare", MARA, "--until", "2011-01-01").stderr


def test_text_stays_text_in_the_table_the_csv_and_the_page(byname, tmp_path):
    assert TITLE in byname("compare", MARA, TOBIAS, "--html", tmp_path / "page.html").stdout
    page = LexborHTMLParser((tmp_path / "page.html").read_text())
    assert page.css_first("#shared h3").text() == TITLE and not page.css("i, u, script") and len(page.css("svg g")) == 3
    first, *_ = csv.reader(io.StringIO(byname("compare", MARA, "--format", "csv").stdout.partition("\n")[2]))
    assert first == ["'" + MARA, "2012-03-10", "2012-03-11", "1", "2", "2", "0"]
