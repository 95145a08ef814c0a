"""`triples embed`: train doc2vec on the persons' text, and store the vectors of persons and values."""

import secrets
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ....indexer import progress
from ....indexer.engine.bulk import Bulk
from ....indexer.engine.client import Vector
from ....indexer.errors import BynameError
from ....indexer.knowledge.facts import find_facts
from ....indexer.knowledge.value_pages import stored_pages
from ....indexer.store.collection import Collection, key_id
from ....indexer.store.model_store import delete_model, model_versions, write_model
from ....indexer.text.tokenizer import Words
from ....retrieval.persons import person_sentences, person_words, single_valued
from ....retrieval.vectors import Value
from ..choices import check_choice
from ..paper.logreg import Classifier, fit_classifier
from .doc2vec import MODELS, RECIPES, Corpus, ParagraphVectors
from .infer import FILLS, fill_space
from .space import WEIGHTS, Space, require_space, unit


@dataclass
class EmbedReport:
    persons: int  # who got a vector
    without_words: int  # persons whose text has no word of the vocabulary
    pages: int
    values: int  # that got a centroid
    without_centroid: int  # values with neither a single-valued person nor a page
    filled: dict[str, int] = field(default_factory=dict)  # vectors of entities, sentences and stream documents


class Training(NamedTuple):
    model: ParagraphVectors
    persons: dict[str, Vector]
    pages: list[tuple[Value, Vector]]
    without_words: int


def embed(
    collection: Collection,
    recipe: str = "fast",
    model: str = "dbow",
    fill: Sequence[str] = (),
    everything: bool = False,
    seed: int = 0,
) -> EmbedReport:
    """Train, and put the new vectors in place of the old. `fill` and `everything` are those of `fill_vectors`."""
    check_choice("recipe", [recipe], RECIPES)
    check_choice("model", [model], MODELS)
    check_choice("fill", fill, FILLS)
    with collection.writing("triples embed"):
        report = store_training(collection, train_vectors(collection, recipe, model, seed), seed)
        report.filled = fill_space(require_space(collection), fill, everything)
    return report


def train_vectors(collection: Collection, recipe: str, model: str, seed: int = 0) -> Training:
    collection.refresh("sentences", "facts", "values")
    collection.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=collection.folder) as file:  # /tmp may be memory
        corpus = Corpus(file, seed)
        persons, pages = write_corpus(collection, corpus)
        trained, vectors = ParagraphVectors.train(corpus, recipe, model, seed)
    of_persons = {person: vectors[tag] for tag, person in enumerate(persons) if tag in vectors}
    of_pages = [(value, vectors[tag]) for tag, value in enumerate(pages, len(persons)) if tag in vectors]
    return Training(trained, of_persons, of_pages, len(persons) - len(of_persons))


def store_training(collection: Collection, training: Training, seed: int = 0) -> EmbedReport:
    """Write everything under new ids, commit, and only then delete the old: a kill leaves one training whole."""
    facts = list(find_facts(collection))
    examples: dict[Value, list[Vector]] = defaultdict(list)
    for value, persons in single_valued((f for f in facts if f.subject in training.persons), seed=seed).items():
        examples[value] += [training.persons[person] for person in persons]
    for value, vector in training.pages:
        examples[value].append(vector)

    space = Space(collection, secrets.token_hex(8), _classifiers(examples))
    space.store(training.persons)
    _store_centroids(space, examples)
    write_model(collection, WEIGHTS + space.training, *training.model.stored(), compress=False)
    space.commit()
    _delete_other_trainings(space)
    lacking = {(fact.relation, fact.value) for fact in facts} - examples.keys()
    return EmbedReport(len(training.persons), training.without_words, len(training.pages), len(examples), len(lacking))


def write_corpus(collection: Collection, corpus: Corpus) -> tuple[list[str], list[Value]]:
    """Add each person's text and then each page. Gives the persons, and the value of each page, in that order."""
    persons, pages = [], []
    with progress.task("Persons read") as advance:
        for person, sentences in person_sentences(collection):
            corpus.add(person_words(person, sentences))
            persons.append(person)
            advance(1)
    if not persons:
        raise BynameError(f"The collection {collection.name} has no sentences. Run `byname index sentences` first.")
    for _, page in stored_pages(collection):
        corpus.add(Words(page.text).words)
        pages.append((page.relation, page.value))
    return persons, pages


def centroid(vectors: Iterable[Vector]) -> Vector:
    """The mean direction: a person with much text counts no more than one with little."""
    return unit(unit(np.array(list(vectors))).mean(axis=0))


def _classifiers(examples: Mapping[Value, list[Vector]]) -> dict[str, Classifier]:
    rows: dict[str, list[tuple[Vector, str]]] = defaultdict(list)
    for (relation, value), vectors in examples.items():
        rows[relation] += [(vector, value) for vector in vectors]
    with progress.task("Fitting LogReg"):
        return {relation: fit_classifier(*zip(*found, strict=True)) for relation, found in rows.items()}


def _store_centroids(space: Space, examples: Mapping[Value, list[Vector]]) -> None:
    index, engine = space.collection.create("values"), space.collection.engine
    with Bulk(engine) as bulk:
        for (relation, value), vectors in examples.items():
            record = {"relation": relation, "value": value, "support": len(vectors), "training": space.training}
            bulk.index(
                index, key_id(space.training, relation, value), record | {"vector": engine.pack(centroid(vectors))}
            )
    space.collection.refresh("values")


def _delete_other_trainings(space: Space) -> None:
    """Those of the training before, and of any that was killed."""
    other = {"term": {"training": space.training}}
    space.collection.delete("values", {"bool": {"filter": {"exists": {"field": "training"}}, "must_not": other}})
    space.collection.delete("entities", {"bool": {"filter": {"term": {"kind": "person"}}, "must_not": other}})
    for name in model_versions(space.collection):
        if name.startswith(WEIGHTS) and name != WEIGHTS + space.training:
            delete_model(space.collection, name)
