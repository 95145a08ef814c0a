"""Enriching, embedding, training and scoring on the demo's invented world."""

import copy
import signal
import subprocess
import sys

import numpy as np
import pytest
import standins

from byname.indexer.errors import BynameError
from byname.indexer.formats.wsdm import read_triples
from byname.indexer.knowledge.facts import count_by, find_facts, index_facts, store_facts
from byname.indexer.knowledge.sentences import store_article
from byname.indexer.knowledge.value_pages import stored_pages
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.indexer.store.model_store import model_version, model_versions, write_model
from byname.indexer.wikipedia.wikitext import parse_article
from byname.retrieval.entities.add import add_entities
from byname.retrieval.entities.store import entity_id, tracked_entities
from byname.retrieval.vectors import nearest_sentences, person_vectors
from byname.scoring import triples
from byname.scoring.triples.learned.model import default_scorer, scorer_for
from byname.scoring.triples.paper.logreg import fit_classifier
from byname.scoring.triples.paper.scorers import FALLBACK
from byname.scoring.triples.vectors.space import open_space, require_space

NOVELIST = ("profession", "Novelist")


def run(collection, folder, rows, **options):
    (folder / "profession.test").write_text(rows, "utf-8")
    report = triples.score_files(collection, [folder / "profession.test"], folder / "out", **options)
    return read_triples(report.files[0]), report


def trainings(collection):
    return {training for kind in ("entities", "values") for training, _ in count_by(collection, kind, "training")}


def killed(collection, victim, call):
    """Run a call in a process that gets `kill -9` when it reaches `victim`."""
    code = f"""
import os, numpy
from byname.indexer.store.collection import Collection
from byname.scoring.triples import *
import byname.scoring.triples.vectors.embed as embedding
def die(*arguments, **options):
    if hasattr(arguments[0], "write"):
        arguments[0].write(b"half a model"), arguments[0].flush()
    os.kill(os.getpid(), 9)
{victim} = die
collection = Collection({collection.name!r}, url={collection.settings.url!r}, home={str(collection.settings.home)!r})
{call}"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGKILL


@pytest.mark.parametrize("method", ["learned", "cossim", "logreg"])
def test_each_method_ranks_better_than_a_constant(embedded, world, tmp_path, method):
    report = triples.score_files(embedded, world.test.values(), tmp_path, method)
    assert report.scored == 16 and not report.fallbacks
    for path in world.test.values():
        assert triples.evaluate(tmp_path / path.name, path).tau < 0.25  # a constant has 0.5 for a ranked person


def test_a_run_keeps_its_rows_and_says_what_fell_back(embedded, tmp_path):
    rows = "Mara_Quill\tTeacher\nNobody\tPoet\nMara Quill\tJuggler\nNobody\tTeacher\nMara_Quill\tNovelist\n"
    scored, report = run(embedded, tmp_path, rows, method="cossim", mapping="range")
    assert [list(triple[:2]) for triple in scored] == [row.split("\t") for row in rows.splitlines()]
    assert [triple.score for triple in scored] == [0, FALLBACK, FALLBACK, FALLBACK, 7]
    assert report.fallbacks == {"the person has no vector": 2, "the value has no centroid": 1}
    clipped, report = run(embedded, tmp_path, rows, clip=True)
    assert (clipped[0].score, clipped[-1].score, report.fallbacks) == (2, 5, {"the person has no text": 2})
    assert not list(find_facts(embedded, subject="Nobody"))


@pytest.mark.parametrize("method", ["cossim", "learned"])
def test_a_triple_gets_one_score_however_it_is_asked_for(embedded, tmp_path, method):
    report = triples.score_facts(embedded, method, output=tmp_path)
    stored = list(find_facts(embedded))
    assert report.scored == len(stored) == sum(len(read_triples(path, scored=True)) for path in report.files)
    assert {fact.method for fact in stored} == {method}
    quill = {fact.value: fact.score for fact in stored if fact.subject == "Mara Quill"}
    assert run(embedded, tmp_path, "Mara Quill\tTeacher\n", method=method)[0][0].score == quill["Teacher"] < 7
    if method == "learned":
        assert {fact.value: fact.score for fact in triples.rank_facts(embedded, "Mara Quill")} == quill


def test_the_nearest_persons_have_the_value(embedded):
    novelists = {fact.subject for fact in find_facts(embedded, value="Novelist")}
    found = triples.top_persons(embedded, "Profession", "novelist", 5)
    assert len(found) == 5 and {person for person, _ in found} <= novelists
    with pytest.raises(BynameError, match="Did you mean Novelist"):
        triples.top_persons(embedded, "profession", "Novellist")
    with pytest.raises(BynameError, match="none for 'religion'"):
        triples.top_persons(embedded, "religion", "Novelist")


@pytest.mark.parametrize("values", [["a"], ["a", "b"], ["a", "b", "c"]])
def test_logreg_gives_scikit_learns_probabilities(values):
    from sklearn.linear_model import LogisticRegression

    vectors, labels = np.random.default_rng(0).normal(size=(12, 200)).astype(np.float32) / 9, (values * 12)[:12]
    expected = LogisticRegression().fit(vectors, labels).predict_proba(vectors[:1])[0] if values[1:] else [1]
    found = fit_classifier(list(vectors), labels).probabilities(vectors[0])
    assert found == pytest.approx(dict(zip(values, expected, strict=True)), abs=1e-5)


def test_what_comes_after_the_training_is_inferred(loaded, world, tmp_path):
    add_entities(loaded, ["Mara Quill"], dump=world.dump)
    assert triples.embed_entities(loaded, tracked_entities(loaded)) == 0
    documents = [Document("1", 10**9, "", "Mara Quill finished a novel."), Document("2", 10**9, "", "A long novel.")]
    index_documents(loaded, documents)
    report = triples.embed(loaded, fill=["sentences", "stream"])
    own = loaded.engine.count(loaded.index("sentences"), {"term": {"persons": "Mara Quill"}})
    assert report.filled == {"entities": 1, "sentences": own, "stream": 1}
    assert triples.fill_vectors(loaded, ["stream"], everything=True)["stream"] == 1
    assert triples.embed_entities(loaded, tracked_entities(loaded)) == 1
    (tracked,) = loaded.get("entities", [entity_id("Mara Quill")]).values()
    assert tracked["training"] == triples.current_training(loaded) and tracked["entity"]
    teaching = next(fact for fact in triples.rank_facts(loaded, "Mara Quill") if fact.value == "Teacher")
    assert "tutored" in teaching.evidence[0]
    space = require_space(loaded)
    nearest = nearest_sentences(loaded, space.training, space.centroids["profession", "Teacher"], "Mara Quill", 1)
    assert "tutored" in nearest[0]
    assert nearest_sentences(loaded, "another training", space.centroids[NOVELIST], "Mara Quill", 1) == []

    text = "Ada Byron published a long novel in spare prose. She revised a book of fiction that readers loved."
    store_article(loaded, "Ada Byron", parse_article(text))
    store_facts(loaded, "Ada Byron", "profession", {"novelist": [], "pianist": []})
    scored, report = run(loaded, tmp_path, "Ada Byron\tNovelist\nAda Byron\tPianist\n", method="cossim")
    assert scored[0].score == 7 > scored[1].score and not report.fallbacks


def test_a_killed_embed_leaves_one_whole_training(loaded):
    triples.embed(loaded)
    first, before = require_space(loaded), triples.top_persons(loaded, *NOVELIST)
    killed(loaded, "numpy.savez", "embed(collection, seed=1)")
    assert len(trainings(loaded)) == 2 and triples.top_persons(loaded, *NOVELIST) == before
    killed(loaded, "embedding._delete_other_trainings", "embed(collection, seed=1)")
    after = triples.top_persons(loaded, *NOVELIST)
    assert after != before and len({person for person, _ in after}) == 10
    with pytest.raises(BynameError, match="replaced the vectors"):
        first.check_current()
    triples.embed(loaded, seed=1)
    assert trainings(loaded) == {triples.current_training(loaded)}
    assert set(model_versions(loaded)) == {"embedding", f"doc2vec-{triples.current_training(loaded)}"}
    assert triples.top_persons(loaded, *NOVELIST) == after
    assert not person_vectors(loaded, first.training, ["Mara Quill"])
    loaded.delete("values", {"match_all": {}})
    with pytest.raises(BynameError, match="are gone"):
        triples.score_facts(loaded, "cossim")


def test_training_replaces_the_default_and_a_killed_one_replaces_nothing(loaded, world, tmp_path):
    assert scorer_for(loaded) is default_scorer()
    report = triples.train(loaded, world.train.values())
    assert (report.triples, report.without_text, report.with_vectors) == (31, 0, False)
    triggers = scorer_for(loaded).lexicon.entries["profession"]["novelist"].triggers
    assert "novel" in triggers and "students" not in triggers
    ranked = [fact.value for fact in triples.rank_facts(loaded, "Mara Quill") if fact.relation == "profession"]
    assert ranked == ["Novelist", "Screenwriter", "Teacher"]

    good = model_version(loaded, "triples")
    killed(loaded, "numpy.savez_compressed", f"train(collection, [{str(world.train['profession'])!r}])")
    assert model_version(loaded, "triples") == good

    contrary = "".join(
        f"{name}\t{value}\t{7 - score}\n" for name, value, score in read_triples(world.train["profession"])
    )
    (tmp_path / "labels.tsv").write_text(contrary)
    triples.train(loaded, [tmp_path / "labels.tsv"], relation="profession")
    assert [fact.value for fact in triples.rank_facts(loaded, "Mara Quill") if fact.relation == "profession"][
        -1
    ] == "Novelist"


def test_a_second_home_scores_with_the_collections_models(loaded, world, new_collection, tmp_path):
    triples.embed(loaded)
    triples.train(loaded, world.train.values())
    other = new_collection(loaded.name, home=tmp_path)
    assert scorer_for(other) == scorer_for(loaded) != default_scorer()
    words = "she published a long novel in spare prose".split()
    assert np.array_equal(require_space(other).model.infer(words, 5), require_space(loaded).model.infer(words, 5))
    assert triples.reset_model(other) and scorer_for(loaded) is default_scorer()


def test_a_model_of_other_features_is_refused_until_it_is_reset(collection, byname):
    about, arrays = copy.deepcopy(default_scorer().stored())
    features = about["heads"]["mentions"]["features"]
    features["lead:renamed"] = features.pop("lead:named")
    write_model(collection, "triples", about, arrays)
    with pytest.raises(BynameError, match=r"lacks \(lead:renamed\).*--reset"):
        scorer_for(collection)
    assert byname.json("triples", "train", "--reset") == {"reset": True}
    assert scorer_for(collection) is default_scorer()


def test_rare_values_get_pages_from_each_source(loaded, world, tmp_path, monkeypatch):
    (tmp_path / "kb").write_text("Mara Quill\tJuggler\n")
    index_facts(loaded, "profession", tmp_path / "kb")
    assert triples.enrich(loaded, pages=world.pages, relation="profession", limit=2).pages == 12
    assert triples.enrich(loaded, dump=world.dump, relation="profession", limit=1).enriched == 6
    assert all(page.text.startswith(f"One {page.value.lower()}") for _, page in stored_pages(loaded))
    with standins.Wikipedia() as wikipedia:
        monkeypatch.setenv("BYNAME_WIKIPEDIA_URL", wikipedia.url)
        wikipedia.add("Juggling", "A juggler finished a long show at a village school.")
        assert vars(triples.enrich(loaded, fewer_than=1)) == {"rare": 1, "enriched": 1, "pages": 1}
    report = triples.embed(loaded)
    assert (report.pages, report.without_centroid) == (7, 0)
    assert ("profession", "Juggler") in require_space(loaded).centroids and len(list(stored_pages(loaded))) == 7


def test_two_embeds_do_not_run_at_once(embedded):
    with embedded.writing("triples embed"), pytest.raises(BynameError, match="Another `triples embed`"):
        triples.embed(embedded)


def test_each_refusal_says_what_to_do(collection, world, tmp_path):
    test, labels = world.test["profession"], tmp_path / "profession.train"
    labels.write_text("A\tPoet\t7\nA\tPoet\t1\n")
    for call, advice in [
        (lambda: triples.embed(collection), "index sentences"),
        (lambda: triples.embed(collection, model="bow"), "dbow, dm-mean, dm-concat"),
        (lambda: triples.enrich(collection), "index facts"),
        (lambda: triples.score_facts(collection), "index facts"),
        (lambda: triples.score_files(collection, [test], tmp_path, "cossim"), "triples embed"),
        (lambda: triples.score_files(collection, [test], tmp_path, mapping="log"), "--method cossim"),
        (lambda: triples.score_files(collection, [test], test.parent), "another folder"),
        (lambda: triples.score_files(collection, [test, test], tmp_path), "Score them apart"),
        (lambda: triples.train(collection, [test]), "index sentences"),
        (lambda: triples.train(collection, [labels]), "scores 7 and 1. Keep one"),
    ]:
        with pytest.raises(BynameError, match=advice):
            call()
    assert open_space(collection) is None and not model_versions(collection)


def test_the_default_needs_neither_gensim_nor_scikit_learn(loaded):
    code = f"""
import sys
from byname.indexer.store.collection import Collection
from byname.scoring.triples import embed_entities, rank_facts
collection = Collection({loaded.name!r}, url={loaded.settings.url!r}, home={str(loaded.settings.home)!r})
print(rank_facts(collection, "Mara Quill")[0].score, embed_entities(collection, []), end=" ")
print({{"gensim", "sklearn"}} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "7 0 set()\n"
