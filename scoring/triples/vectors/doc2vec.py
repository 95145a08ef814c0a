"""Paragraph vectors by gensim: training from a corpus on disk, storing without pickle, and repeatable inference."""

import os
import zlib
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import IO, Any

import numpy as np

from ....indexer import progress
from ....indexer.engine.client import DIMENSIONS, Json, Vector
from ....indexer.errors import BynameError
from ....indexer.store.model_files import SavedModel

CHUNK_WORDS = 10_000  # gensim drops the rest of a longer document, so a long text is several with one tag
SMALL_CORPUS = 1_000_000  # words

MODELS: dict[str, Json] = {
    "dbow": {"dm": 0},
    "dm-mean": {"dm": 1, "dm_mean": 1},
    "dm-concat": {"dm": 1, "dm_concat": 1},
}
_PAPER = {"vector_size": DIMENSIONS, "window": 5, "min_count": 10, "negative": 5, "epochs": 20}  # section 3.2
RECIPES: dict[str, Json] = {"paper": _PAPER, "fast": _PAPER | {"epochs": 5, "alpha": 0.15, "sample": 1e-4}}


def settings_for(recipe: str, model: str, words: int) -> Json:
    """gensim's parameters for a corpus of so many words."""
    settings = RECIPES[recipe] | MODELS[model]
    if recipe == "fast" and model != "dbow":
        settings |= {"alpha": 0.05}  # PV-DM also trains word vectors, and diverges sooner
    if recipe == "fast" and words < SMALL_CORPUS:
        # Few words are frequent in a small corpus, and a few passes over it leave the vectors nearly random.
        epochs = min(max(5 * SMALL_CORPUS // max(words, 1), 5), 40)
        settings |= {"min_count": 2, "sample": 1e-3, "epochs": epochs}
    return settings


def _chunks(words: Sequence[str]) -> Iterator[Sequence[str]]:
    return (words[start : start + CHUNK_WORDS] for start in range(0, len(words), CHUNK_WORDS))


class Corpus:
    """Texts kept in a file, numbered from 0. Each pass over them is in a new order."""

    def __init__(self, file: IO[bytes], seed: int = 0) -> None:
        self.counts: Counter[str] = Counter()
        self.texts = 0
        self._file, self._random = file, np.random.default_rng(seed)
        self._starts, self._tags = array("q", [0]), array("q")

    def add(self, words: Sequence[str]) -> None:
        self.counts.update(words)
        self._file.seek(self._starts[-1])
        for chunk in _chunks(words):
            self._starts.append(self._starts[-1] + self._file.write(" ".join(chunk).encode()))
            self._tags.append(self.texts)
        self.texts += 1

    def _read(self, chunk: int) -> list[str]:
        self._file.seek(self._starts[chunk])
        return self._file.read(self._starts[chunk + 1] - self._starts[chunk]).decode().split(" ")

    def __iter__(self) -> Iterator[Any]:
        from gensim.models.doc2vec import TaggedDocument

        for chunk in self._random.permutation(len(self._tags)).tolist():
            yield TaggedDocument(self._read(chunk), [self._tags[chunk]])

    def with_known_words(self, vocabulary: dict[str, int]) -> set[int]:
        return {tag for chunk, tag in enumerate(self._tags) if any(word in vocabulary for word in self._read(chunk))}


def _untrained(settings: Json, counts: dict[str, int], texts: int) -> Any:
    from gensim.models.doc2vec import Doc2Vec

    model: Any = Doc2Vec(**settings)
    model.dv.index_to_key = list(range(texts))
    model.build_vocab_from_freq(counts)
    return model


class ParagraphVectors:
    """A trained model."""

    def __init__(self, model: Any, settings: Json) -> None:
        self._model, self._settings = model, settings

    @classmethod
    def train(
        cls, corpus: Corpus, recipe: str = "fast", model: str = "dbow", seed: int = 0
    ) -> "tuple[ParagraphVectors, dict[int, Vector]]":
        """The model, and the vector of each text that has a word of its vocabulary."""
        from gensim.models.callbacks import CallbackAny2Vec

        words = corpus.counts.total()
        settings = settings_for(recipe, model, words) | {"seed": seed}
        counts = {word: count for word, count in corpus.counts.items() if count >= settings["min_count"]}
        if len(counts) < 2:
            raise BynameError(
                f"The sentences are too few to train on: hardly a word occurs {settings['min_count']} times. "
                "Load more with `byname index sentences`."
            )
        # Only one worker repeats its result, and a small corpus needs no more.
        workers = 1 if words < SMALL_CORPUS else min(os.cpu_count() or 1, 40)
        trained = _untrained(settings | {"workers": workers}, counts, corpus.texts)
        with progress.task("Epochs", trained.epochs) as advance:

            class Report(CallbackAny2Vec):
                def on_epoch_end(self, model: Any) -> None:
                    advance(1)

            trained.train(corpus, total_words=words, epochs=trained.epochs, callbacks=[Report()])
        if not np.isfinite(trained.dv.vectors).all():
            raise BynameError("The training diverged. Try `--recipe paper`, whose learning rate is lower.")
        return cls(trained, settings), {tag: trained.dv.vectors[tag] for tag in sorted(corpus.with_known_words(counts))}

    def stored(self) -> SavedModel:
        vocabulary = self._model.wv
        arrays = {"counts": vocabulary.expandos["count"], "output": self._model.syn1neg}
        if self._settings["dm"]:  # PV-DBOW leaves the word vectors untrained
            arrays["words"] = vocabulary.vectors
        return SavedModel({"settings": self._settings, "vocabulary": vocabulary.index_to_key}, arrays)

    @classmethod
    def of(cls, stored: SavedModel) -> "ParagraphVectors":
        about, arrays = stored
        counts = dict(zip(about["vocabulary"], arrays["counts"].tolist(), strict=False))
        model = _untrained(about["settings"], counts, 1)
        rows = {word: row for row, word in enumerate(about["vocabulary"])}
        order = [rows[word] for word in model.wv.index_to_key]
        model.syn1neg = arrays["output"][order]
        if "words" in arrays:
            model.wv.vectors = arrays["words"][order]
        return cls(model, about["settings"])

    def infer(self, words: Sequence[str], least_epochs: int = 0) -> Vector | None:
        """The vector of a new text, or None if it has no known word.

        gensim's `infer_vector` starts from Python's `hash`, which differs between processes, and cuts long texts.
        """
        from gensim.models import doc2vec

        model = self._model
        known = [word for word in words if word in model.wv.key_to_index]
        if not known:
            return None
        model.random = np.random.RandomState(zlib.crc32(" ".join(known).encode()))
        vector = ((model.random.rand(1, DIMENSIONS) - 0.5) / DIMENSIONS).astype(np.float32)
        start, locks = vector.copy(), np.ones(1, np.float32)
        kind = "dbow" if model.sg else "dm_concat" if model.dm_concat else "dm"
        step = getattr(doc2vec, f"train_document_{kind}")
        # Left to make its own scratch arrays, gensim frees them before it uses them.
        scratch = [np.zeros(model.layer1_size, np.float32) for _ in range(1 if model.sg else 2)]
        for alpha in np.linspace(model.alpha, model.min_alpha, max(model.epochs, least_epochs)).tolist():
            for chunk in _chunks(known):
                step(
                    model, chunk, [0], alpha, *scratch,
                    learn_words=False, learn_hidden=False, doctag_vectors=vector, doctags_lockf=locks,
                )  # fmt: skip
        # Frequent words are mostly sampled away. If all were, the vector is still its random start.
        return None if np.array_equal(vector, start) else vector[0]
