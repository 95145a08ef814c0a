import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from standins import Wikidata, Wikipedia, statement

from byname.indexer.wikidata import person_items, value_items
from byname.scoring import add_entities
from byname.scoring.triples.suggestions.person_text import Quotation
from byname.scoring.triples.suggestions.suggest import Suggestion
from byname.scoring.triples.suggestions.wikidata_statements import WikidataStatement, wikidata_statements
from byname.tools.output.quickstatements import command

PROFESSION, STATE = ["Q28640"], ["Q3624078"]
PAGE = "'''Ida Brandt''' (born 1950) is a Danish novelist, architect and sculptor.\n\n[[Category:1950 births]]"


@pytest.fixture
def wikidata(monkeypatch):
    with Wikipedia() as wikipedia, Wikidata() as wikidata:
        wikipedia.add("Ida Brandt", PAGE, wikidata.add_person("Q1", "Ida Brandt", ["Novelist"]))
        wikidata.add("Q10", "architect", P31=PROFESSION)
        wikidata.add("Q11", "Architect", P31=["Q215380"])  # a band
        wikidata.add("Q12", "architectural historian", P31=PROFESSION)
        wikidata.add("Q13", "designer", ["architect"], P31=PROFESSION)
        wikidata.add("Q20", "sculptor", P31=PROFESSION)
        wikidata.add("Q21", "sculptor", P31=PROFESSION)
        wikidata.add("Q35", "Denmark", P31=["Q66724388"])  # a country within the kingdom
        wikidata.add("Q756617", "Kingdom of Denmark", ["Denmark"], P31=STATE)
        monkeypatch.setenv("BYNAME_WIKIPEDIA_URL", wikipedia.url)
        monkeypatch.setenv("BYNAME_WIKIDATA_URL", wikidata.url)
        yield wikidata


def test_from_one_added_name_to_statements(collection, byname, wikidata, tmp_path):
    add_entities(collection, "Ida Brandt")
    (tmp_path / "names").write_text("Ida Brandt\nNo Body\n")
    answer = byname.json("triples", "suggest", "--names", tmp_path / "names")
    assert {one["value"] for one in answer["facts"]} == {"Architect", "Sculptor", "Denmark"}
    assert answer["facts"][0]["evidence"] == ["Ida Brandt (born 1950) is a Danish novelist, architect and sculptor."]
    assert answer["without_text"] == 1

    byname("triples", "judge", "Ida Brandt", "Denmark", "dismissed")
    done = byname("triples", "suggest", "Ida Brandt", "--format", "quickstatements")
    reference = 'S143\tQ328\tS4656\t"https://en.wikipedia.org/wiki/Ida_Brandt"\tS813\t'
    assert re.fullmatch(rf"Q1\tP106\tQ10\t{reference}\+\d{{4}}-\d\d-\d\dT00:00:00Z/11\n", done.stdout)
    assert "Left out Sculptor for Ida Brandt: Q20 and Q21 share that name." in done.stderr
    assert {request.method for request in wikidata.requests} == {"GET"}


def test_items_are_told_by_exact_name_and_class(wikidata, tmp_path):
    assert value_items(tmp_path, "profession", "Architect") == ["Q10"]
    assert value_items(tmp_path, "nationality", "Denmark") == ["Q756617"]
    wikidata.add("Q55", "Netherlands", P31=["Q15304003"])
    wikidata.add("Q22", "England", P31=["Q3336843"])
    assert value_items(tmp_path, "nationality", "Netherlands") == ["Q29999"]
    assert value_items(tmp_path, "nationality", "England") == []
    assert value_items(tmp_path, "nationality", "Architect") == []
    wikidata.add("Q40", "composer", P31=[wikidata.add("Q41", "musical profession", P279=PROFESSION)])
    assert value_items(tmp_path, "profession", "Composer") == ["Q40"]
    wikidata.articles["enwiki", "Architect"] = "Q11"
    assert list(person_items(tmp_path, ["Architect", "Ida Brandt", "Nobody", "A|Ida Brandt"])) == ["Ida Brandt"]


@pytest.mark.parametrize(
    ("language", "site"),
    [("be-tarask", "be_x_oldwiki"), ("zh-min-nan", "zh_min_nanwiki"), ("yue", "zh_yuewiki"), ("nb", "nowiki")],
)
def test_a_wikipedia_is_asked_for_by_its_site_id(wikidata, tmp_path, language, site):
    wikidata.articles[site, "Ida"] = "Q1"
    assert person_items(tmp_path, ["Ida"], language)["Ida"].id == "Q1"


def test_nothing_is_guessed_or_repeated(collection, wikidata):
    wikidata.add("Q1", P27=[statement("Q35", "deprecated")])
    wiki, news = Quotation("", "wikipedia"), Quotation("", "stream", "https://news.example/a")
    sound = Suggestion("Ida Brandt", "profession", "Architect", 7, [wiki, news], wikipedia="en")
    doubtful = {
        "namesake": sound._replace(wikipedia=""),
        "exactly this title": sound._replace(subject="Ida Brand"),
        "web address": sound._replace(evidence=[Quotation("", "description"), Quotation("", "stream", "file:///a")]),
        "already": sound._replace(relation="nationality", value="Denmark"),
        "no profession": sound._replace(value="Glassblower"),
        "property": sound._replace(relation="instrument"),
        "same item": sound._replace(value="ARCHITECT"),
    }
    statements, left_out = wikidata_statements(collection, [sound, *doubtful.values()])
    assert statements == [WikidataStatement(sound, "Q1", "P106", "Q10", news)]
    assert all(words in one.reason for words, one in zip(doubtful, left_out, strict=True))


def test_a_described_person_is_not_taken_for_a_namesake_on_wikidata(collection, byname, wikidata):
    add_entities(collection, "Ida Brandt", about="Ida Brandt is an architect in Ohio.", kind="person")
    answer = byname.json("triples", "suggest", "Ida Brandt", "--value", "architect", "--format", "quickstatements")
    assert (answer["quickstatements"], len(answer["left_out"]), wikidata.requests) == ([], 1, [])


@given(st.text(st.sampled_from('\t\n\r"|/* é%a')))
def test_an_address_cannot_add_a_command(path):
    reference = Quotation("", "stream", f"https://news.example/{path}")
    line = command(
        WikidataStatement(Suggestion("A", "profession", "B", 7, []), "Q1", "P106", "Q2", reference), date(2024, 3, 1)
    )
    assert re.fullmatch(r'Q1\tP106\tQ2\tS854\t"https://news[^\s"|*]+"\tS813\t\+2024-03-01T00:00:00Z/11', line)
