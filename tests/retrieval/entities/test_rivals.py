from xml.sax.saxutils import escape

import pytest
import standins

from byname.indexer.wikipedia.dumps import Dump
from byname.retrieval.entities.add import add_entities
from byname.retrieval.entities.edits import edit_entity

PAGES = {
    "Plum Inc.": "{{about|the company||Plumb (disambiguation)}}\n{{Infobox company|industry=Phones}}\n"
    "'''Plum Inc.''' is a company that makes the Plum Watch.",
    "Plum Computer": "#REDIRECT [[Plum Inc.]]",
    "Plum Retail": "#REDIRECT [[Plum Inc.#Shops]]",
    "Plum": "{{Taxobox\n| name = '''x'''\n}}\nA '''plum''' is a [[fruit]].<ref>x</ref> " + "It is sweet. " * 50,
    "Plum (disambiguation)": """A '''[[plum]]''' is a fruit.
== Companies ==
* [[Plum Inc.]], a maker of phones
** [[Plum Music]], a streaming service
* [[Plum Computer]], a maker of computers
* [[Plum Retail]], shops
* [[Plum Corps]], a record label
* [[Plum Watch]], a watch
* [[Plum Pay]], a service of Plum
* [[Plum Tower]], the seat of [[Plum Computer|the firm]]
* [[History of Plum]]
* [[Plum users' group]]
== Others ==
* [[Plum (band)]], a rock band
* ''[[The Plum]]'', a film
* [[Plum (surname)]]
* Plum, a cat in [[Plum Street Stories]]
* [[Damson]], a small plum
== See also ==
* [[Plum Island]]
{{disambiguation}}""",
    "Plum (ship)": "The '''''Plum''''' was a [[frigate]].",
    "Plumb (disambiguation)": "* [[Plum, Ohio]], a village\n{{geodis}}",
}


@pytest.fixture
def wikipedia(monkeypatch):
    with standins.Wikipedia() as server:
        monkeypatch.setenv("BYNAME_WIKIPEDIA_URL", server.url)
        for title, wikitext in PAGES.items():
            server.add(title, wikitext)
        yield server


def rivals(collection, title="Plum Inc.", **options):
    return dict(add_entities(collection, title, **options).entities[0].rivals)


def test_from_wikipedia_in_one_request(collection, wikipedia):
    found = rivals(collection)
    assert list(found) == ["Plum", "Plum (band)", "Plum, Ohio", "Plum Corps"]
    assert found["Plum (band)"] == "Plum (band), a rock band"
    assert found["Plum"].startswith("A plum is a fruit. It is") and len(found["Plum"]) <= 300
    assert sum("disambiguation" in request.params.get("titles", "") for request in wikipedia.requests) == 1


@pytest.mark.parametrize(("title", "passes"), [("Plum Inc.", 1), ("Plum Computer", 2)])
def test_from_a_dump_in_no_further_pass(collection, tmp_path, monkeypatch, title, passes):
    pages = (f"<page><title>{t}</title><revision><text>{escape(w)}</text></revision></page>" for t, w in PAGES.items())
    (tmp_path / "dump.xml").write_text(f"<mediawiki>{''.join(pages)}</mediawiki>")
    read, made = Dump.__iter__, []
    monkeypatch.setattr(Dump, "__iter__", lambda dump: made.append(dump) or read(dump))
    found = rivals(collection, title, dump=tmp_path / "dump.xml")
    assert (set(found), len(made)) == ({"Plum", "Plum (band)", "Plum (ship)", "Plum Corps"}, passes)
    assert found["Plum (ship)"] == "The Plum was a frigate."


def test_at_most_forty_with_the_same_name_first(collection, wikipedia):
    lines = [f"* [[Plum Works{number}]]\n* [[Plum (ship {number})]], a ship" for number in range(50)]
    wikipedia.add("Plum (disambiguation)", "\n".join(lines))
    found = rivals(collection)
    assert len(found) == 40 and not any("Works" in title for title in found)


def test_a_failure_to_fetch_them_keeps_the_entity_and_the_rivals_it_had(
    collection, new_collection, wikipedia, tmp_path, caplog
):
    before, answer = rivals(collection), wikipedia.answer
    refusal = standins.api_error("readapidenied")
    wikipedia.answer = lambda asked: refusal if "disambiguation" in asked.params.get("titles", "") else answer(asked)
    assert rivals(new_collection(collection.name, home=tmp_path)) == before
    assert "rivals of Plum Inc. were not fetched" in caplog.text
    assert rivals(collection, about="A maker of phones.") == before


def test_a_rival_that_is_struck_out_stays_out(collection, wikipedia):
    rivals(collection)
    edit_entity(collection, "Plum Inc.", allowed=["plum corps"])
    assert list(rivals(collection)) == ["Plum", "Plum (band)", "Plum, Ohio"]


def test_kinds_of_real_pages(collection, data):
    expected = {
        "Apple Inc.": ("organisation", "company"), "ABBA": ("organisation", "band"), "Aruba": ("place", "country"),
        "Asociación Alumni": ("organisation", "team"), "Attila": ("person", "person"), "Actrius": ("other", "work"),
    }  # fmt: skip
    added = add_entities(collection, list(expected), dump=data / "dumps/enwiki-2014.xml.bz2")
    assert {entity.title: (entity.kind, entity.noun_class) for entity in added.entities} == expected
