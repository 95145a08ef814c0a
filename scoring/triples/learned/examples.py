"""Turning a person's facts, text and vector into the learned scorer's input."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ....indexer._util import batched
from ....indexer.engine.client import Vector
from ....indexer.knowledge.facts import Fact
from ....indexer.store.collection import Collection
from ....retrieval.persons import person_sentences
from ..vectors.space import Space, unit
from .biography import Text, read_person
from .features import Columns, attribution_features, lexicon_features, mention_features, vector_features
from .lexicon import Lexicon

_BATCH = 200  # persons whose vectors are fetched together


class PersonFacts(NamedTuple):
    """One person's values for one relation."""

    facts: Sequence[Fact]
    columns: Columns
    has_text: bool
    known: bool  # whether the lexicon knows at least half of the values
    embedded: bool  # whether the person's vector could be compared with two of them


def describe(
    facts: Sequence[Fact], text: Text, lexicon: Lexicon, space: Space | None = None, vector: Vector | None = None
) -> PersonFacts:
    cosines, probabilities = np.full((2, len(facts)), np.nan)
    if space and vector is not None and (classifier := space.classifiers.get(facts[0].relation)):
        chances = classifier.probabilities(vector)
        for number, fact in enumerate(facts):
            if (centroid := space.centroids.get((fact.relation, fact.value))) is not None:
                cosines[number], probabilities[number] = unit(vector) @ centroid, chances[fact.value]
    columns = mention_features(text, facts) | lexicon_features(text, facts, lexicon)
    columns |= attribution_features(text, facts, lexicon) | vector_features(cosines, probabilities)
    known = 2 * sum(lexicon.entry(fact) is not None for fact in facts) >= len(facts)
    return PersonFacts(facts, columns, text.sentences > 0, known, int(np.isfinite(cosines).sum()) >= 2)


def feature_names() -> set[str]:
    """The columns that every example has."""
    return set(describe([Fact("A", "relation", "value")], read_person("A", []), Lexicon({}, {})).columns)


def describe_all(
    collection: Collection, groups: Iterable[Sequence[Fact]], lexicon: Lexicon, space: Space | None
) -> Iterator[PersonFacts]:
    """An example for each group of one subject's facts, in no set order. Few persons' text is in memory at once."""
    waiting: dict[str, list[Sequence[Fact]]] = defaultdict(list)
    for group in groups:
        waiting[group[0].subject].append(group)
    for batch in batched(person_sentences(collection, list(waiting)), _BATCH):
        vectors = space.vectors(dict(batch)) if space else {}
        for person, sentences in batch:
            text = read_person(person, sentences)
            for group in waiting.pop(person):
                yield describe(group, text, lexicon, space, vectors.get(person))
    for person, its_groups in waiting.items():  # those who are left have no text
        yield from (describe(group, read_person(person, []), lexicon) for group in its_groups)
