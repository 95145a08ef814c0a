from hypothesis import given
from hypothesis import strategies as st

from byname.indexer.knowledge.facts import Fact
from byname.indexer.knowledge.sentences import index_sentences
from byname.retrieval import persons
from byname.retrieval.persons import person_sentences, single_valued, words_without_name


def test_a_persons_text_lacks_the_name_and_keeps_stop_words():
    text = "[Luke_the_Baker_(cook)|He] met [Tom_Reed|Tom Reed] at THE mill , where Luke baked ."
    assert " ".join(words_without_name("Luke the Baker (cook)", text)) == "met tom reed at the mill where baked"


def test_sentences_come_whole_and_in_order_across_batches_and_pages(collection, tmp_path, monkeypatch):
    monkeypatch.setattr(persons, "BATCH_PERSONS", 2)
    lines = [f"[Ada|She] met [P{number % 5}|him] {number} times ." for number in range(10_050)]
    (tmp_path / "sentences").write_text("\n".join(lines))
    index_sentences(collection, [tmp_path / "sentences"])
    found = {person: [one.text for one in sentences] for person, sentences in person_sentences(collection)}
    assert found == {"Ada": lines} | {f"P{number}": lines[number::5] for number in range(5)}
    assert [person for person, _ in person_sentences(collection, ["P3", "Nobody", "P1", "P3"])] == ["P1", "P3"]


FACTS = [Fact(f"P{number}", "profession", "Poet") for number in range(30)]
FACTS += [Fact("P0", "profession", "Tutor"), Fact("P1", "nationality", "Wales")]


@given(st.permutations(FACTS))
def test_the_choice_of_single_valued_persons_depends_on_the_seed_alone(facts):
    chosen = single_valued(facts, most=10)
    assert chosen == single_valued(FACTS, most=10) != single_valued(facts, most=10, seed=1)
    assert [len(names) for names in chosen.values()] == [1, 10]
    assert sorted(single_valued(facts)["profession", "Poet"]) == sorted(f"P{number}" for number in range(1, 30))
