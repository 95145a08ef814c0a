"""What release 0.1.0 stored works as it did."""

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


def test_the_stream_opens_and_its_models_score_nearly_as_they_did(collection):
    stored = list(read_hits(collection))
    assert (index_status(collection).documents, sum(hit.judged for hit in stored)) == (64, 1)
    assert "The Ledger Lady" in search(collection, "Mara Quill", since="2012-03-30").hits[0].mentions
    run_stream(collection)
    ratings = {hit.key: hit.rating for hit in read_hits(collection)}
    assert {hit.key for hit in stored} <= ratings.keys()
    scored = [hit for hit in stored if hit.rating >= 0]  # garbage was the linker's verdict, not the model's
    # The model does without the features that are gone, so a hit near a cutoff may cross it.
    moves = [abs(ratings[hit.key] - hit.rating) for hit in scored]
    assert max(moves) <= 1 and sum(moves) < 0.15 * len(moves)
    assert run_stream(collection, method="paper-forest").classes["central"] > 5


def test_the_facts_vectors_and_their_models_open(collection):
    professions = [fact.value for fact in rank_facts(collection, "Mara Quill") if fact.relation == "profession"]
    assert professions == ["Novelist", "Screenwriter", "Teacher"]
    assert len(top_persons(collection, "profession", "Novelist", 3)) == 3
    assert score_facts(collection, "logreg").scored == index_status(collection).facts
    assert scorer_for(collection) != default_scorer()
    assert require_space(collection).model.infer("she published a long novel in spare prose".split(), 5) is not None
