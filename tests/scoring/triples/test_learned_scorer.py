"""The default model on model-written biographies, and the regression behind it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from byname.indexer.knowledge.facts import Fact, index_facts, store_facts
from byname.indexer.knowledge.sentences import index_sentences, store_article
from byname.indexer.records import Sentence
from byname.indexer.store.model_files import load_model, save_model
from byname.indexer.wikipedia.wikitext import parse_article
from byname.scoring.triples import rank_facts
from byname.scoring.triples.learned.biography import find_leads, read_person
from byname.scoring.triples.learned.examples import describe
from byname.scoring.triples.learned.lexicon import learn_lexicon
from byname.scoring.triples.learned.model import Scorer, default_scorer
from byname.scoring.triples.learned.ordinal import best_scores, distributions, fit_ordinal
from byname.scoring.triples.learned.value_names import names_of

CAREERS = {
    "Actor": "is an actress . | starred in the film and played the lead role . | appeared in a television drama .",
    "Film Director": "is a film director . | directed her first film in 1990 . | directed a feature for a festival .",
    "Film Producer": "is a film producer . | produced a film for the studio . | ran a production company .",
}


def sentences(*texts, start=100):
    return [Sentence(text, ["Ada Byron"], position) for position, text in enumerate(texts, start)]


def scores(values, texts, relation="profession", person="Ada Byron", scorer=None):
    scorer, facts = scorer or default_scorer(), [Fact(person, relation, value) for value in values]
    example = describe(facts, read_person(person, sentences(*texts)), scorer.lexicon)
    return {value: one.score for value, one in zip(values, scorer.judge(example), strict=True)}


@pytest.mark.parametrize("career", CAREERS)
def test_close_values_are_told_apart(career):
    found = scores(list(CAREERS), [f"[Ada_Byron|Ada Byron] {deed}" for deed in CAREERS[career].split(" | ")])
    assert found.pop(career) >= 6 and max(found.values()) <= 4


def test_values_and_relations_that_the_model_has_never_seen_go_by_their_names():
    texts = ["[Ada_Byron|Ada Byron] ( born 1950 ) is a master of the oud .", "[Ada_Byron|She] took up the oud at six ."]
    found = scores(["Oud", "Zither"], texts, "instrument")
    assert found["Oud"] >= 6 and found["Zither"] <= 3


def test_without_text_the_titles_qualifier_still_tells():
    poet, lawyer = (scores(["Poet", "Lawyer"], [], person=f"Ada Byron ({job})") for job in ("poet", "lawyer"))
    assert poet["Poet"] - poet["Lawyer"] > lawyer["Poet"] - lawyer["Lawyer"]
    assert scores(["Lawyer"], []) == {"Lawyer": 7}


def test_a_person_added_by_name_is_ranked_with_evidence(collection):
    assert rank_facts(collection, "Ada Byron") == []
    article = parse_article(
        "'''Ada Byron''' (born 1950) is a Danish [[singer-songwriter]]. Her first album of songs came out in 1971. "
        "She toured with her band and sang in Copenhagen. She once acted in a short film."
    )
    store_article(collection, "Ada Byron", article)
    store_facts(collection, "Ada Byron", "profession", {"film actor": [], "singer-songwriter": [], "beekeeper": []})
    store_facts(collection, "Ada Byron", "nationality", {"Kingdom of Denmark": ["Denmark"], "India": ["IN", "Indian"]})
    ranked = rank_facts(collection, "Ada_Byron")
    found = {fact.value: fact for fact in ranked}
    assert {fact.value for fact in ranked[:2]} == {"singer-songwriter", "Kingdom of Denmark"}
    assert ranked[1].score >= 6 and ranked[2].score <= 4
    assert found["singer-songwriter"].evidence[0] == "Ada Byron (born 1950) is a Danish singer-songwriter."
    assert found["film actor"].evidence == ["She once acted in a short film."]
    assert found["beekeeper"].evidence == found["India"].evidence == []


@pytest.mark.parametrize(
    ("text", "is_lead"),
    [
        ("Dame [Ada_Byron|Ada] May [Ada_Byron|Byron] ( 1 May 1900 – 1980 ) was an English poet .", True),
        ("Ann Smith ( born 1950 ) , known as [Ada_Byron|Ada Byron] , is a singer .", True),
        ("[Ada_Byron|Ada Byron] 's Odes ( 1990 ) is a book .", False),
        ("[Ada_Byron|She] was a pupil there .", False),
        ("[Tom_Reed|Tom Reed] ( born 1950 ) is a friend of [Ada_Byron|Ada Byron] .", False),
    ],
)
def test_a_lead_is_known_by_its_form(text, is_lead):
    found = sentences("They quoted [Ada_Byron|Byron] .", start=5) + sentences(text, "[Ada_Byron|She] left .")
    assert find_leads("Ada Byron", found) == [1] * is_lead


def test_a_value_counts_for_more_when_it_is_said_of_the_person():
    def poet_ahead(*roles):  # the words, and their order, stay the same
        texts = [f"They met the {role} and Ann Lee ." for role in roles]
        found = scores(["Poet", "Lawyer"], texts * 3)
        return found["Poet"] - found["Lawyer"]

    own, other = "{} [Ada_Byron|Ada Byron] , Tom Reed", "{} Tom Reed , [Ada_Byron|Ada Byron]"
    as_poet = poet_ahead(own.format("poet"), other.format("lawyer"))
    assert as_poet > poet_ahead(other.format("poet"), own.format("lawyer"))


def test_names_are_no_trigger_words(collection, tmp_path):
    lines, rows = [], []
    for number in range(8):
        job, deed = [("Poet", "rhymed like Ludo van Wolfe"), ("Judge", "ruled")][number % 2]
        lines.append(f"[P{number}|She] {deed} in Lyon .\n")
        rows.append(f"P{number}\t{job}\n")
    (tmp_path / "text").write_text("".join(lines))
    (tmp_path / "kb").write_text("".join(rows))
    index_sentences(collection, [tmp_path / "text"])
    index_facts(collection, "profession", tmp_path / "kb")
    assert set(learn_lexicon(collection).entries["profession"]["poet"].triggers) == {"rhymed", "like"}
    famous = "aristotle plato kant marx liszt mozart cauchy euler newton einstein darwin freud hitler shakespeare nobel"
    assert not default_scorer().lexicon.idf.keys() & famous.split()


def test_a_value_is_named_by_its_forms_and_by_no_others():
    assert names_of("Film Director").kin.findall(" she directed it directly ") == [" directed"]
    assert names_of("Albania", place=True).names.findall(" an albanian in albany ") == [" albanian"]
    assert not names_of("South Africa", place=True).kin.search(" south america and west africa ")


@given(
    st.lists(st.text(max_size=12) | st.sampled_from(list(CAREERS)), min_size=1, max_size=5, unique=True),
    st.lists(st.text(max_size=40).map("[Ada_Byron|Ada Byron] is a {}".format), max_size=3),
    st.sampled_from(["profession", "nationality", "other"]),
)
def test_any_values_get_scores_that_do_not_depend_on_their_order(values, texts, relation):
    found = scores(values, texts, relation)
    assert set(found.values()) <= set(range(8))
    assert found == scores(values[::-1], texts, relation)


def test_the_default_model_survives_storing_and_uses_the_whole_scale(tmp_path):
    save_model(tmp_path / "copy.npz", *default_scorer().stored())
    assert Scorer.of(load_model(tmp_path / "copy.npz")) == default_scorer()
    for head in default_scorer().heads.values():
        assert set(best_scores(np.linspace(-6, 6, 500), np.array(head.cuts))) == set(range(8))


@given(st.lists(st.floats(-6, 6).map(lambda merit: round(merit, 1)), min_size=1, max_size=8, unique=True))
def test_more_merit_never_gets_a_lower_score(merits):
    found = best_scores(np.array(sorted(merits)), np.linspace(-2.5, 2, 7))
    assert found == sorted(found)


def test_the_regression_recovers_the_model_that_made_its_labels():
    random, weights, cuts = np.random.default_rng(0), np.array([1.5, -1.0, 0.0]), np.linspace(-2.5, 2, 7)
    features = random.normal(size=(4000, 3))
    labels = np.array([random.choice(8, p=chances) for chances in distributions(features @ weights, cuts)])
    fitted = fit_ordinal(features, labels)
    assert np.allclose(fitted.weights, weights, atol=0.1) and np.allclose(fitted.cuts, cuts, atol=0.15)
