"""The paper's two scorers (sections 3.3 and 3.4), which give each fact a raw score."""

from collections import defaultdict
from collections.abc import Sequence

from ....indexer.knowledge.facts import Fact, count_by
from ....retrieval.persons import person_sentences
from ....retrieval.vectors import Value, cosines, person_filters, person_vectors
from ..vectors.space import Space
from .mappings import MAPPINGS

FALLBACK = 5  # the best constant guess

RawScores = dict[tuple[str, str, str], float]  # by subject, relation and value


def embed_newcomers(space: Space, facts: Sequence[Fact]) -> set[str]:
    """Store vectors for the subjects whose text came after the training. Gives all persons who have a vector."""
    query = {"bool": {"filter": person_filters(space.training)}}
    embedded = {person for person, _ in count_by(space.collection, "entities", "title", query)}
    if new := space.infer(person_sentences(space.collection, {fact.subject for fact in facts} - embedded)):
        space.store(new)
    return embedded | new.keys()


def cossim(space: Space, facts: Sequence[Fact]) -> RawScores:
    """The cosine of the person's vector with the value's centroid."""
    persons: dict[Value, list[str]] = defaultdict(list)
    for fact in facts:
        persons[fact.relation, fact.value].append(fact.subject)
    found = cosines(space.collection, space.training, space.centroids, persons)
    return {(person, *value): cosine for value, (person, cosine) in found}


def logreg(space: Space, facts: Sequence[Fact]) -> RawScores:
    """The probability that the person, if single-valued, would have this value."""
    vectors = person_vectors(space.collection, space.training, list({fact.subject: None for fact in facts}))
    scores: RawScores = {}
    for subject, relation, value, *_ in facts:
        if subject in vectors and relation in space.classifiers:
            probability = space.classifiers[relation].probabilities(vectors[subject]).get(value)
            if probability is not None:
                scores[subject, relation, value] = probability
    return scores


RAW_SCORERS = {"cossim": cossim, "logreg": logreg}


def map_scores(raw: Sequence[float | None], mapping: str) -> list[int]:
    """One person's raw scores on the scale of 0 to 7. A triple that has none gets the fallback."""
    mapped = iter(MAPPINGS[mapping]([score for score in raw if score is not None]))
    return [FALLBACK if score is None else next(mapped) for score in raw]
