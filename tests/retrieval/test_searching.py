import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byname.indexer.errors import BynameError
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.retrieval.candidates import scan_names
from byname.retrieval.entities.add import add_entities
from byname.retrieval.entities.edits import edit_entity
from byname.retrieval.mentions.matcher import find_mentions
from byname.retrieval.searching import search

CASES = [
    ("JK Vane", "By J. K. Vane and J.K. Vane.", ["J. K. Vane", "J.K. Vane"]),
    ("US", "The U.S.S.R. told us about the US.", ["US"]),
    ("NATO", "Nato and NATO, not nato.", ["Nato", "NATO"]),
    ("C++", "C++ is not C.", ["C++"]),
    ("Hale and Finch", "Hale & Finch sued Hale Finch.", ["Hale & Finch"]),
    ("Mara Quill", "Mara, Quill; Mara - Quill; Mara\n\nQuill; Mara_Quill; mara quill", ["Mara_Quill", "mara quill"]),
    ("Ann O'Hara", "Ann O’Hara's coat", ["Ann O’Hara"]),
    ("Don", "Don said: don't.", ["Don"]),
    ("Ida Strauß", "Ida Strauss and Ida Strauß", ["Ida Strauss", "Ida Strauß"]),
    ("Sam Ode Jr.", "Sam Ode, Jr. spoke", ["Sam Ode, Jr"]),
    ("Ольга Ким", "Пришла ОЛЬГА КИМ.", ["ОЛЬГА КИМ"]),
    ("김민준", "김민준은 왔다", ["김민준"]),
    ("Zoe Lu", "Zoe\u0308 Lu came", ["Zoe\u0308 Lu"]),
    ('a:(b OR "c")*', 'see a:(b OR "c")* here, not b', ['a:(b OR "c']),
]


def load(collection, texts):
    index_documents(
        collection, [Document(str(number), 1331000000 + number, body=text) for number, text in enumerate(texts)]
    )


def check_cases(collection, cases):
    load(collection, [text for _, text, _ in cases])
    for number, (name, text, mentions) in enumerate(cases):
        assert [text[each.start : each.end] for each in find_mentions([name], text)] == mentions
        found = {hit.id: hit.mentions for hit in search(collection, name, limit=0).hits}
        assert found.get(str(number), []) == mentions, name


def test_name_cases(collection):
    check_cases(collection, CASES)


def test_the_shared_name_cases(data, collection):
    cases = map(json.loads, (data / "name-cases.jsonl").read_text().split("\n")[:-1])
    check_cases(collection, [(case["name"], case["text"], case["mentions"]) for case in cases])


WORDS = st.text("abAZéß林7", min_size=1, max_size=4)


@given(
    st.lists(WORDS, min_size=1, max_size=3).map(" ".join),
    st.sampled_from(["", "😀 ", "x. ", "("]),
    st.sampled_from(["", ")", "! x"]),
)
def test_a_name_is_found_where_it_is_put(name, before, after):
    spans = [(each.start, each.end) for each in find_mentions([name], before + name + after)]
    assert (len(before), len(before + name)) in spans


def test_results_are_ranked_filtered_and_confirmed_lazily(collection):
    texts = ["told us so"] * 30 + ["The US and the US", "A long text that names the US once, among other words"]
    load(collection, texts)
    one, both = search(collection, "US", limit=1), search(collection, "US", limit=0)
    assert ([hit.id for hit in both.hits], both.total, both.total_exact) == (["30", "31"], 2, True)
    assert ([hit.id for hit in one.hits], one.total_exact) == (["30"], False) and one.total >= 2
    assert both.hits[0].score == pytest.approx((2 / 5) ** 0.5)
    assert [hit.id for hit in search(collection, "US", since=1331000031).hits] == ["31"]
    assert [hit.id for hit in search(collection, "US", until=1331000031).hits] == ["30"]
    assert not search(collection, "US", source="social").hits


def test_a_name_does_not_reach_from_the_title_into_the_body(collection):
    index_documents(
        collection, [Document("1", 1331000000, "For Mara", "Quill pens"), Document("2", 1331000000, "On Mara Quill")]
    )
    (hit,) = search(collection, "mara_quill").hits
    assert (hit.id, hit.title_marks) == ("2", [(3, 13)])


def test_past_ten_thousand_hits_and_a_thousand_clauses(collection):
    load(collection, [f"Alias Number{number % 1200} spoke" for number in range(10_500)])
    names = [f"Alias Number{number}" for number in range(1200)]
    add_entities(collection, "The Speaker's Office", title_only=True)
    edit_entity(collection, "The Speaker's Office", names)
    for name in ("spoke", "the speaker's office"):
        assert len({hit.id for hit in search(collection, name, limit=0).hits}) == 10_500
    assert [each.document.id for each in scan_names(collection, [*names, "spoke"])] == [
        str(number) for number in range(10_500)
    ]


def test_words_narrow_a_search(collection):
    load(collection, ["Hale recalls a battery", "Hale sells a battery pack", "Hale and the pack battery", "Hale wins"])

    def found(**options):
        return sorted(hit.id for hit in search(collection, "Hale", **options).hits)

    assert found(with_words="Battery pack") == ["1", "2"]
    assert found(with_words='"battery pack"') == ["1"]
    assert found(without_words="recalls, pack") == ["3"]
    assert found(with_words=["battery"], without_words=["sells", "recalls"]) == ["2"]
    with pytest.raises(BynameError, match="no letters"):
        found(with_words="?!")


def test_a_short_name_is_a_phrase_and_points_to_its_entity(collection, byname):
    load(collection, ["Tesmark opens a route.", "The Tesmark Prize is awarded."])
    add_entities(collection, "Tesmark Ltd", about="Tesmark Ltd is a ferry company.")
    edit_entity(collection, "Tesmark Ltd", not_in=["Tesmark Prize"])
    results = search(collection, "tesmark")
    assert (results.entity, results.tracked, len(results.hits)) == (None, ["Tesmark Ltd"], 2)
    assert [hit.id for hit in search(collection, "Tesmark Ltd").hits] == ["0"]
    assert "'Tesmark Ltd' is tracked" in byname("search", "Tesmark", "--without", "prize").stderr
    assert "which you have excluded" in byname("search", "Tesmark Ltd", "--all").stdout
