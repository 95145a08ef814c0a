"""What release 0.1.0 stored opens unchanged, and its models still score."""

import pytest

from byname.indexer.store.status import index_status
from byname.retrieval.searching import search
from byname.scoring.stream.hits import read_hits
from byname.scoring.stream.run import run_stream
from byname.scoring.triples import rank_facts, score_facts, top_persons
from byname.scoring.triples.learned.model import default_scorer, scorer_for
from byname.scoring.triples.vectors.space import require_space


@pytest.fixture(scope="module")
def collection(module_collection, store_format_1):
    return store_format_1(module_collection())


def test_every_record_opens_unchanged(new_collection, indices, store_format_1, assert_opens_unchanged):
    assert_opens_unchanged(store_format_1(new_collection()), indices)


def test_its_models_score_every_hit_and_the_rating_and_alias_stay(collection):
    stored = {hit.key: hit for hit in read_hits(collection)}
    assert "The Ledger Lady" in search(collection, "Mara Quill", since="2012-03-30").hits[0].mentions
    for method in (None, "paper-forest"):
        run_stream(collection, method=method)
        hits = {hit.key: hit for hit in read_hits(collection)}
        assert stored.keys() <= hits.keys()
        (rated,) = (hit for hit in stored.values() if hit.judged)
        assert hits[rated.key].judged and hits[rated.key].rating == rated.rating


def test_the_facts_vectors_and_their_models_open(collection):
    professions = [fact.value for fact in rank_facts(collection, "Mara Quill") if fact.relation == "profession"]
    assert professions == ["Novelist", "Screenwriter", "Teacher"]
    assert len(top_persons(collection, "profession", "Novelist", 3)) == 3
    assert score_facts(collection, "logreg").scored == index_status(collection).facts
    assert scorer_for(collection) != default_scorer()
    assert require_space(collection).model.infer("she published a long novel in spare prose".split(), 5) is not None
