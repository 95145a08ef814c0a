"""The vector space of a collection's last complete training."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....indexer.engine.bulk import Bulk
from ....indexer.engine.client import Vector
from ....indexer.errors import BynameError
from ....indexer.records import Sentence
from ....indexer.store.collection import Collection
from ....indexer.store.model_store import read_model, write_model
from ....retrieval.persons import person_words
from ....retrieval.vectors import Value, centroids, person_id, person_vectors
from ..paper.logreg import Classifier
from .doc2vec import ParagraphVectors

SPACE = "embedding"  # the model that names the training in use
WEIGHTS = "doc2vec-"  # followed by a training


def unit(vectors: NDArray[Any]) -> Vector:
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


def current_training(collection: Collection) -> str | None:
    """The `training` of the vectors that are in use, or None if `embed` has not run."""
    stored = read_model(collection, SPACE)
    return stored.about["training"] if stored else None


@dataclass
class Space:
    collection: Collection
    training: str
    classifiers: dict[str, Classifier]  # by relation

    def commit(self) -> None:
        """Put this training in use, in one step. Until then the earlier one stays whole."""
        arrays = {f"weights{number}": one.weights for number, one in enumerate(self.classifiers.values())}
        values = {relation: one.values for relation, one in self.classifiers.items()}
        write_model(self.collection, SPACE, {"training": self.training, "values": values}, arrays)

    @cached_property
    def centroids(self) -> dict[Value, Vector]:
        return centroids(self.collection, self.training)

    @cached_property
    def model(self) -> ParagraphVectors:
        stored = read_model(self.collection, WEIGHTS + self.training)
        if stored is None:
            self.check_current()
            raise BynameError(f"The doc2vec model of {self.collection.name} is gone. Run `byname triples embed`.")
        return ParagraphVectors.of(stored)

    def infer(self, texts: Iterable[tuple[str, Sequence[Sentence]]]) -> dict[str, Vector]:
        """Vectors for persons who came after the training."""
        inferred = {person: self.model.infer(person_words(person, sentences)) for person, sentences in texts}
        return {person: vector for person, vector in inferred.items() if vector is not None}

    def vectors(self, texts: Mapping[str, Sequence[Sentence]]) -> dict[str, Vector]:
        """The persons' stored vectors, or else inferred ones."""
        stored = person_vectors(self.collection, self.training, [person for person, text in texts.items() if text])
        return stored | self.infer((person, text) for person, text in texts.items() if text and person not in stored)

    def store(self, vectors: Mapping[str, Vector]) -> None:
        index, engine = self.collection.create("entities"), self.collection.engine
        with Bulk(engine) as bulk:
            for person, vector in vectors.items():
                record = {"kind": "person", "title": person, "vector": engine.pack(vector), "training": self.training}
                bulk.index(index, person_id(self.training, person), record)
        self.collection.refresh("entities")

    def check_current(self) -> None:
        """`embed` deletes the vectors that it replaces, so what was read meanwhile may be incomplete."""
        if current_training(self.collection) != self.training:
            raise BynameError("`triples embed` replaced the vectors while they were read. Run the command again.")


def open_space(collection: Collection) -> Space | None:
    stored = read_model(collection, SPACE)
    if stored is None:
        return None
    about, arrays = stored
    classifiers = {
        relation: Classifier(values, arrays[f"weights{number}"])
        for number, (relation, values) in enumerate(about["values"].items())
    }
    return Space(collection, about["training"], classifiers)


def require_space(collection: Collection) -> Space:
    space = open_space(collection)
    if space is None:
        raise BynameError(f"The collection {collection.name} has no vectors. Run `byname triples embed` first.")
    if space.classifiers and not space.centroids:
        raise BynameError(f"The vectors of {collection.name} are gone. Run `byname triples embed`.")
    return space
