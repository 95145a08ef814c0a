import io
import os
import subprocess
import sys
from random import Random

import numpy as np
import pytest

from byname.indexer.errors import BynameError
from byname.indexer.store.model_files import load_model, save_model
from byname.scoring.triples.vectors.doc2vec import CHUNK_WORDS, MODELS, Corpus, ParagraphVectors, settings_for
from byname.scoring.triples.vectors.embed import centroid
from byname.scoring.triples.vectors.space import unit


def text(topic, length=100, seed=0):
    return Random(f"{topic}{seed}").choices([f"{topic}{number}" for number in range(100)], k=length)


def corpus_of(*more):
    """Texts 0 to 9 are about music, and 10 to 19 about law."""
    corpus = Corpus(io.BytesIO())
    for words in [*(text(topic, seed=seed) for topic in ("music", "law") for seed in range(10)), *more]:
        corpus.add(words)
    return corpus


def leaning(vector, vectors):
    """Above 0 for music, and below for law."""
    music, law = (centroid(vectors[tag] for tag in range(start, start + 10)) for start in (0, 10))
    return unit(vector) @ (music - law)


@pytest.mark.parametrize("kind", MODELS)
def test_a_stored_model_places_a_new_text_near_its_topic(kind, tmp_path):
    model, vectors = ParagraphVectors.train(corpus_of(), model=kind)
    save_model(tmp_path / "model.npz", *model.stored())
    loaded, new = ParagraphVectors.of(load_model(tmp_path / "model.npz")), text("music", seed=99)
    assert leaning(loaded.infer(new), vectors) > 0 > leaning(loaded.infer(text("law", seed=99)), vectors)
    assert unit(loaded.infer(new)) @ unit(model.infer(new)) > 0.9


def test_text_past_gensims_limit_counts_and_unknown_words_give_no_vector():
    filler = [f"filler{number % 2000}" for number in range(CHUNK_WORDS + 2000)]
    model, vectors = ParagraphVectors.train(
        corpus_of(filler + text("law", 2000), filler + text("music", 2000), ["hapax"], [])
    )
    assert leaning(vectors[21], vectors) - leaning(vectors[20], vectors) > 0.3
    law, music = (model.infer(filler + text(topic, 2000)) for topic in ("law", "music"))
    assert leaning(music, vectors) - leaning(law, vectors) > 0.3
    assert sorted(vectors) == list(range(22))
    assert model.infer(["hapax"]) is None and model.infer([]) is None


def test_training_and_inference_repeat_across_processes(tmp_path):
    (model, vectors), (_, again) = (ParagraphVectors.train(corpus_of()) for _ in range(2))
    assert np.array_equal(vectors[3], again[3])
    save_model(path := tmp_path / "model.npz", *model.stored())
    code = (
        "import sys, pathlib; from byname.scoring.triples.vectors.doc2vec import ParagraphVectors as P;"
        "from byname.indexer.store.model_files import load_model;"
        "print(P.of(load_model(pathlib.Path(sys.argv[1]))).infer(sys.argv[2:]).tolist())"
    )
    command = [sys.executable, "-c", code, path, *text("law")]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": "77"}, text=True)
    assert printed.strip() == str(ParagraphVectors.of(load_model(path)).infer(text("law")).tolist())


def test_each_epoch_has_every_text_in_a_new_order():
    corpus = corpus_of()
    first, second = ([document.tags[0] for document in corpus] for _ in range(2))
    assert first != second and sorted(first) == sorted(second) == list(range(20))


def test_the_papers_recipe_does_not_bend_to_a_small_corpus():
    assert settings_for("paper", "dbow", 10) == settings_for("paper", "dbow", 10**9)
    corpus = Corpus(io.BytesIO())
    corpus.add(["too", "few", "words"] * 9)
    with pytest.raises(BynameError, match="too few to train on"):
        ParagraphVectors.train(corpus, recipe="paper")
