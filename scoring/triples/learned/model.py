"""The learned scorer: an ordinal regression over mentions, trigger words, statistics and the paper's two scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....indexer.errors import BynameError
from ....indexer.formats.wsdm import TOP_SCORE
from ....indexer.knowledge.facts import Fact
from ....indexer.store.collection import Collection
from ....indexer.store.model_files import SavedModel, load_model
from ....indexer.store.model_store import read_model
from ....indexer.text.tokenizer import name_key
from .examples import PersonFacts, feature_names
from .lexicon import Lexicon, LexiconEntry, is_place
from .ordinal import Floats, best_scores, fit_ordinal

DEFAULT_MODEL = Path(__file__).with_name("default.npz")
MODEL = "triples"  # the name of a collection's own

# The prior's standard deviation for the weight of a standardised feature, and for the offset of a value.
FEATURE_SCALE = 0.12
OFFSET_SCALE = 0.45
MOST_DEVIATIONS = 4  # text or vectors of another kind must not push a feature far beyond what training saw

Labels = Sequence[int | None]  # for an example's facts


class Judgement(NamedTuple):
    score: int
    merit: float  # orders the values that have one score


def _offset_keys(fact: Fact) -> list[str]:
    """A value has an offset of its own, and shares one with the values that end in the same word."""
    key = name_key(fact.value)
    shared = [] if is_place(fact.relation) else [f"{fact.relation}:*{key.rpartition(' ')[2]}"]
    return [f"{fact.relation}:{key}", *shared]


@dataclass
class Head:
    """A regression over some of the features. Each is stored as its mean, deviation and weight."""

    features: dict[str, list[float]]
    offsets: dict[str, float]
    cuts: list[float]

    def judge(self, example: PersonFacts) -> list[Judgement]:
        if len(example.facts) == 1:  # a person's only value is the primary one: the task assumes so too
            return [Judgement(TOP_SCORE, 0.0)]
        means, deviations, weights = np.array(list(self.features.values())).T
        merits = _standardised(_matrix(example, list(self.features)), means, deviations) @ weights
        merits += [sum(self.offsets.get(key, 0) for key in _offset_keys(fact)) for fact in example.facts]
        return list(map(Judgement, best_scores(merits, np.array(self.cuts)), merits.tolist()))


def _matrix(example: PersonFacts, names: Sequence[str]) -> Floats:
    return np.column_stack([example.columns[name] for name in names])


def _standardised(matrix: Floats, means: Floats, deviations: Floats) -> Floats:
    return ((matrix - means) / deviations).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS)


def fit_head(examples: Sequence[PersonFacts], labels: Sequence[Labels], without: Sequence[str] = ()) -> Head:
    """`without` names the groups of features to leave out, such as "vectors", or "offsets"."""
    names = [name for name in examples[0].columns if name.partition(":")[0] not in without]
    scores = [score for group in labels for score in group]
    labelled = np.array([score is not None for score in scores])
    matrix = np.vstack([_matrix(example, names) for example in examples])[labelled]
    means, deviations = matrix.mean(axis=0), np.where(matrix.std(axis=0) > 1e-9, matrix.std(axis=0), 1)
    facts = [fact for example in examples for fact in example.facts]
    keys = [[] if "offsets" in without else _offset_keys(facts[row]) for row in labelled.nonzero()[0]]
    places = {key: place for place, key in enumerate(sorted({key for row in keys for key in row}))}
    indicators = np.zeros((len(keys), len(places)))
    for row, its_keys in enumerate(keys):
        indicators[row, [places[key] for key in its_keys]] = 1
    design = np.hstack([_standardised(matrix, means, deviations) * FEATURE_SCALE, indicators * OFFSET_SCALE])
    weights, cuts = fit_ordinal(design, np.array([score for score in scores if score is not None]))
    features = np.column_stack([means, deviations, weights[: len(names)] * FEATURE_SCALE])
    offsets = (weights[len(names) :] * OFFSET_SCALE).round(4).tolist()
    return Head(
        dict(zip(names, features.tolist(), strict=True)), dict(zip(places, offsets, strict=True)), cuts.tolist()
    )


def _head_name(known: bool, embedded: bool) -> str:
    return "mentions" + ("+lexicon" if known else "") + ("+vectors" if embedded else "")


@dataclass
class Scorer:
    """A head for each kind of evidence that a person may have, so that no head relies on evidence that is absent."""

    lexicon: Lexicon
    heads: dict[str, Head]

    def judge(self, example: PersonFacts) -> list[Judgement]:
        head = self.heads.get(_head_name(example.known, example.embedded))
        return (head or self.heads[_head_name(example.known, False)]).judge(example)

    def stored(self) -> SavedModel:
        heads = {name: vars(head) for name, head in self.heads.items()}
        return SavedModel({"heads": heads, "entries": self.lexicon.entries, "idf": self.lexicon.idf}, {})

    @classmethod
    def of(cls, stored: SavedModel) -> "Scorer":
        about, advice = stored.about, "Run `byname triples train` again, or with --reset for the default model."
        if "heads" not in about:
            raise BynameError(f"The stored model is not one for triples. {advice}")
        # Weights are looked up by name, so a feature that was added since does no harm.
        if gone := {name for head in about["heads"].values() for name in head["features"]} - feature_names():
            names = ", ".join(sorted(gone))
            raise BynameError(f"The triple model was trained on features that this Byname lacks ({names}). {advice}")
        entries = {
            relation: {key: LexiconEntry(*entry) for key, entry in known.items()}
            for relation, known in about["entries"].items()
        }
        return cls(Lexicon(entries, about["idf"]), {name: Head(**head) for name, head in about["heads"].items()})


def fit_scorer(examples: Sequence[PersonFacts], labels: Sequence[Labels], lexicon: Lexicon) -> Scorer:
    heads = {}
    for known, embedded in product((False, True), sorted({False, any(example.embedded for example in examples)})):
        without = [] if known else ["triggers", "kindred", "statistics", "offsets"]
        without += [] if embedded else ["vectors"]
        heads[_head_name(known, embedded)] = fit_head(examples, labels, without)
    return Scorer(lexicon, heads)


@cache
def default_scorer() -> Scorer:
    return Scorer.of(load_model(DEFAULT_MODEL))


def scorer_for(collection: Collection) -> Scorer:
    """The collection's own model, or else the one that ships."""
    stored = read_model(collection, MODEL)
    return Scorer.of(stored) if stored else default_scorer()
