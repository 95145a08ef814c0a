"""Answers for people: one person's facts with their evidence, and the persons nearest to a value."""

import difflib
from typing import NamedTuple

import numpy as np

from ...indexer.engine.client import MAX_HITS
from ...indexer.errors import BynameError
from ...indexer.formats.wsdm import relation_name
from ...indexer.knowledge.facts import Fact, find_facts
from ...indexer.store.collection import Collection
from ...indexer.text.titles import clean_title, title_key
from ...indexer.wikipedia.person_marks import unmarked
from ...retrieval.persons import by_person, person_sentences
from ...retrieval.vectors import Neighbour, nearest_persons, nearest_sentences
from .evidence import Evidence
from .learned.biography import read_person
from .learned.examples import describe
from .learned.model import scorer_for
from .vectors.space import Space, open_space, require_space

_NEAREST = 100  # sentences that vectors put in order


class RankedFact(NamedTuple):
    relation: str
    value: str
    score: int
    evidence: list[str]


def rank_facts(collection: Collection, subject: str) -> list[RankedFact]:
    """A person's stored facts, best first, by the collection's model or the default one.

    The evidence is the sentences that say the value of the person. Where the sentences have vectors, those nearest
    to the value come first among equals.
    """
    subject = clean_title(subject)
    groups = by_person(find_facts(collection, subject=subject)).values()
    if not groups:
        return []
    scorer, space = scorer_for(collection), open_space(collection)
    sentences = dict(person_sentences(collection, [subject])).get(subject, [])
    text = read_person(subject, sentences)
    vector = space.vectors({subject: sentences}).get(subject) if space else None
    evidence = Evidence(subject, sentences)
    ranked = []
    for group in groups:
        judgements = scorer.judge(describe(group, text, scorer.lexicon, space, vector))
        for fact, (score, merit) in zip(group, judgements, strict=True):
            shown = evidence.of(fact, _nearest_sentences(space, fact) if space else [])
            ranked.append((merit, RankedFact(fact.relation, fact.value, score, list(map(unmarked, shown)))))
    return [fact for _, fact in sorted(ranked, key=lambda pair: (-pair[1].score, -pair[0]))]


def _nearest_sentences(space: Space, fact: Fact) -> list[str]:
    others = [vector for (relation, _), vector in space.centroids.items() if relation == fact.relation]
    centroid = space.centroids.get((fact.relation, fact.value))
    if centroid is None or len(others) < 2:
        return []
    # Less what all values share, or the sentences that say least would be near to every one.
    direction = centroid - np.mean(others, axis=0)
    return (
        nearest_sentences(space.collection, space.training, direction, fact.subject, _NEAREST)
        if direction.any()
        else []
    )


def top_persons(collection: Collection, relation: str, value: str, limit: int = 10) -> list[Neighbour]:
    """The persons whose vectors are nearest to the value's centroid, whether or not they have that value."""
    if not 1 <= limit <= MAX_HITS:
        raise BynameError(f"The limit must be from 1 to {MAX_HITS:,}.")
    space, relation = require_space(collection), relation_name(relation)
    known = {title_key(name): name for its, name in space.centroids if its == relation}
    if not known:
        relations = ", ".join(sorted(space.classifiers)) or "no relation"
        raise BynameError(
            f"There are centroids for {relations}, and none for {relation!r}. "
            "Load its facts with `byname index facts`, then run `byname triples embed`."
        )
    if title_key(value) not in known:
        close = ", ".join(known[key] for key in difflib.get_close_matches(title_key(value), known))
        advice = f"Did you mean {close}? If not, run" if close else "Run"
        raise BynameError(
            f"The {relation} {value!r} has no centroid: no person with text has it alone. "
            f"{advice} `byname triples enrich`, then `byname triples embed`."
        )
    found = nearest_persons(collection, space.training, space.centroids[relation, known[title_key(value)]], limit)
    space.check_current()
    return found
