import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byname.indexer.errors import BynameError, InputError
from byname.indexer.formats.wsdm import cleaned, read_triples, relation_of, write_triples
from byname.indexer.knowledge.facts import find_facts, index_facts, store_facts
from byname.indexer.knowledge.value_pages import read_pages, store_pages, stored_pages
from byname.indexer.records import Triple

LABELS = [Triple("Zoë Marsh", "Film Director", 7), Triple('"Weird" Al, Jr.', "Poet", 0)]
CLEAN = 'Zoë Marsh\tFilm Director\t7\n"Weird" Al, Jr.\tPoet\t0\n'
USA = {"United States": ["United States of America", "American"]}


@pytest.fixture
def load(collection, tmp_path):
    def load(relation, text):
        (tmp_path / "kb").write_text(text, "utf-8")
        return index_facts(collection, relation, tmp_path / "kb")

    return load


def values(collection, subject):
    return sorted(fact.value for fact in find_facts(collection, subject=subject))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        unicodedata.normalize("NFD", CLEAN).encode(),
        CLEAN.replace(" ", "_").replace("ë", "%C3%AB").encode(),
        f"Our labels\nPerson\tProfession\tScore\n{CLEAN}".encode(),
        'score;name;value\n7,0;Zoë Marsh;Film Director\n0;"""Weird"" Al, Jr.";Poet\n'.encode(),
        'Zoë Marsh,Film Director,7.0\n"""Weird"" Al, Jr.",Poet,0\n,,\n'.encode(),
    ],
)
def test_labels_are_read_as_people_save_them(tmp_path, content):
    (tmp_path / "labels").write_bytes(content)
    assert [cleaned(triple) for triple in read_triples(tmp_path / "labels", scored=True)] == LABELS


@pytest.mark.parametrize(
    ("row", "cause"),
    [("A\tPoet\t8", "from 0 to 7"), ("A\tPoet\t2.5", "whole"), ("A\tPoet", "no score"), ("\tPoet\t1", "empty")],
)
def test_a_bad_label_is_refused_with_its_line(tmp_path, row, cause):
    (tmp_path / "labels").write_text(f"{CLEAN}{row}\n", "utf-8")
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        read_triples(tmp_path / "labels", scored=True)


NAMES = st.from_regex(r"[A-Zé][a-zé,;.'()]{0,6}( [a-z,]{1,6}){0,2}", fullmatch=True)


@given(st.lists(st.builds(Triple, NAMES, NAMES, st.integers(0, 7)), min_size=1, max_size=5))
def test_a_run_reads_back_as_it_was_written(tmp_path, triples):
    write_triples(tmp_path / "run", triples)
    assert read_triples(tmp_path / "run", scored=True) == triples


def test_a_file_names_its_relation():
    assert relation_of("data.2017/Profession.test.gz") == "profession"
    with pytest.raises(BynameError, match="cannot name a relation"):
        relation_of(".test")


def test_loading_again_doubles_nothing_and_bad_rows_are_counted(collection, load):
    for _ in range(2):
        report = load("Profession", "Ada_Byron\tPoet\nAda Byron\tpoet\nAda Byron\tTutor\nTom Reed\nTom Reed\tPoet\n")
        assert (report.indexed, report.reasons) == (3, {"repeated": 1, "not a fact": 1})
        assert "line 4: has 1 cell" in report.faults[0]
    assert values(collection, "Ada Byron") == ["Poet", "Tutor"]
    assert len(list(find_facts(collection, relation="profession"))) == 3
    assert "has no rows" in load("profession", "\n").faults[0]


def test_swapped_columns_are_suspected(load, caplog):
    load("profession", "".join(f"Poet\tPerson {number}\n" for number in range(60)))
    assert "far more values than names" in caplog.text


@pytest.mark.parametrize("wikidata_first", [False, True])
def test_wikidata_and_a_file_spell_one_fact_once(collection, load, wikidata_first):
    def from_file():
        load("profession", "Ada Byron\tSinger-songwriter\n")
        load("nationality", "Ada Byron\tUnited States of America\n")

    def from_wikidata():
        store_facts(collection, "Ada_Byron", "profession", {"singer-songwriter": [], "luthier": ["violin maker"]})
        store_facts(collection, "Ada Byron", "nationality", USA)

    for step in (from_wikidata, from_file) if wikidata_first else (from_file, from_wikidata, from_file):
        step()
    assert values(collection, "Ada Byron") == ["Singer-songwriter", "United States of America", "luthier"]
    assert "American" in next(find_facts(collection, relation="nationality")).names


def test_wikidata_replaces_only_its_own_facts(collection, load):
    load("profession", "Ada Byron\tPoet\nTom Reed\tWriter\nTom Reed\tAuthor\n")
    store_facts(collection, "Ada Byron", "profession", {"poet": [], "writer": ["author"], "tutor": []})
    assert values(collection, "Ada Byron") == ["Poet", "Writer", "tutor"]
    store_facts(collection, "Ada Byron", "profession", {"tutor": []})
    assert values(collection, "Ada Byron") == ["Poet", "tutor"]


def test_prose_that_uses_the_headings_is_no_header(tmp_path):
    (tmp_path / "pages").write_text("Poet\tThe oldest profession has a body of verse.\nPoet\tOdes, mostly.\n")
    assert [text for _, text in read_pages(tmp_path / "pages")] == [
        "The oldest profession has a body of verse.",
        "Odes, mostly.",
    ]
    (tmp_path / "pages").write_text("")
    with pytest.raises(InputError, match="has no rows"):
        list(read_pages(tmp_path / "pages"))


def test_new_pages_replace_those_of_their_value_only(collection):
    store_pages(collection, "profession", "Poet", ["Odes.", "Sonnets."])
    store_pages(collection, "profession", "Tutor", ["Lessons."])
    store_pages(collection, "profession", "Poet", ["Odes."])
    assert sorted(page.text for _, page in stored_pages(collection)) == ["Lessons.", "Odes."]
